"""Gestures gathered into the orders that they stand for, each still to be worded and checked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pbem.engine.game import Game
from pbem.engine.nodes import Menu
from pbem.engine.orders import Illegal
from pbem.vassal.incoming.acts import Aim, Click, Drop, Gesture, Rotate
from pbem.vassal.menus import TARGET, Menus, is_end, takes_drag

_FIELD = re.compile(r"\{(\w+)\}")
_MOST_NAMED = 4


@dataclass(frozen=True)
class Intent:
    """A drag of some units or, with a menu, a command."""

    units: tuple[str, ...] = ()
    drops: tuple[str | None, ...] = ()
    menu: Menu | None = None
    text: str = ""
    aim: Aim | None = None
    facing: int | None = None
    rotation: Menu | None = None
    """How a drag is worded when the unit was also turned."""

    def word(self, game: Game[Any]) -> str:
        """The order, as the game now stands. It is empty if the units are there already."""
        if self.menu and not self.units:
            return self._fill(self.menu, game, {})
        piece = next((p for p in game.position().pieces if p.unit == self.units[0]), None)
        if piece is None:
            raise Illegal("", f"{self.units[0]} is not in this scenario", "Undo that step.")
        if self.drops and self.drops[-1] is None:
            raise Illegal("", "that is off the edge of the map", "Drop it on the map, or in a display.")
        path = _path(piece.place, self.drops, game.pack.boxes)
        if self.menu is None:
            return game.drag(self.units, path) if path else ""
        path = path or [piece.place]
        facing = piece.facing if self.facing is None else self.facing
        values = {"place": path[-1], "path": " ".join(path), "facing": str(facing)}
        if "{drag}" in self.menu.template:
            values["drag"] = game.drag(self.units, path)
            if self.rotation and "{facing}" not in self.menu.template:
                values["drag"] = self._fill(self.rotation, game, values)
        return self._fill(self.menu, game, values)

    def divisions(self, game: Game[Any]) -> Iterator[list["Intent"]]:
        """The same intent for each stack, and for each unit alone."""
        places = {piece.unit: piece.place for piece in game.position().pieces}
        stacks: dict[str | None, list[str]] = {}
        for unit in self.units:
            stacks.setdefault(places.get(unit), []).append(unit)
        if 1 < len(stacks) < len(self.units):
            yield [replace(self, units=tuple(stack)) for stack in stacks.values()]
        if len(self.units) > 1:
            yield [replace(self, units=(unit,)) for unit in self.units]

    def describe(self, starts: Mapping[str, str]) -> str:
        more = len(self.units) - _MOST_NAMED
        names = ", ".join(self.units[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
        if self.menu:
            target = f" (target: {self.aim.unit or self.aim.place})" if self.aim else ""
            return f"{self.menu.label}{target}" + (f" for {names}" if names else "")
        *way, end = (place or "the margin" for place in self.drops)
        start = f" from {starts[self.units[0]]}" if self.units[0] in starts else ""
        return f"Dragging {names}{start}" + (f" by {' '.join(way[:12])}" if way else "") + f" to {end}"

    def _fill(self, menu: Menu, game: Game[Any], values: dict[str, str]) -> str:
        values |= {"units": ", ".join(self.units), "text": self.text}
        if "{target" in menu.template:
            if not (self.aim and self.aim.place):
                fix = (
                    f"First right-click the enemy and choose {TARGET.label}, or drop the Target marker there."
                )
                raise Illegal("", "no target has been marked", fix)
            values["target"] = self.aim.place
        if self.aim and "{target_unit}" in menu.template:
            there = (
                piece.unit for piece in reversed(game.position().pieces) if piece.place == values["target"]
            )
            values["target_unit"] = self.aim.unit or next(there, "")
            if not values["target_unit"]:
                raise Illegal("", "the target must be a unit", f"Right-click it and choose {TARGET.label}.")
        return _FIELD.sub(lambda found: values.get(found[1], found[0]), menu.template)


def gather(gestures: Sequence[Gesture], menus: Menus) -> list[list[Intent]]:
    """Runs of drags and runs of commands, in turn. The end of a phase is a run of its own."""
    gatherer = _Gatherer(menus)
    for number, gesture in enumerate(gestures):
        for act in gesture.acts:
            match act:
                case Drop(unit, place):
                    gatherer.drops.setdefault(unit, []).append((number, place))
                case Rotate(unit, facing):
                    gatherer.facings[unit] = facing
                case Aim():
                    gatherer.aim = act
        gatherer.take([act for act in gesture.acts if isinstance(act, Click)])
    gatherer.flush()
    return gatherer.runs


def ends_phase(run: Sequence[Intent]) -> bool:
    return run[0].menu is not None and is_end(run[0].menu)


class _Gatherer:
    def __init__(self, menus: Menus) -> None:
        self.runs: list[list[Intent]] = []
        self.drops: dict[str, list[tuple[int, str | None]]] = {}
        """Where each unit has been dropped since the last command, and by which gesture."""
        self.facings: dict[str, int] = {}
        self.aim: Aim | None = None
        self._menus = menus

    def take(self, clicks: Sequence[Click]) -> None:
        intents = [self._intent(c) for c in clicks if c.text.strip() or "{text}" not in c.menu.template]
        if intents:
            self.flush()
        for intent in intents:
            self._add(intent)
            if ends_phase([intent]):
                self.aim = None

    def flush(self) -> None:
        """Units that were dragged together, all the way, make one intent."""
        rotation = self._menus.rotation
        turns = {unit: self._intent(Click(rotation, unit)) for unit in list(self.facings)} if rotation else {}
        stacks: dict[tuple[tuple[int, str | None], ...], list[str]] = {}
        for unit, drops in self.drops.items():
            stacks.setdefault(tuple(drops), []).append(unit)
        run = [Intent(tuple(units), tuple(place for _, place in drops)) for drops, units in stacks.items()]
        if run or turns:
            self.runs.append([*run, *turns.values()])
        self.drops, self.facings = {}, {}

    def _intent(self, click: Click) -> Intent:
        menu, unit, rotation = click.menu, click.unit, self._menus.rotation
        if unit in self.drops or unit in self.facings:
            menu = self._menus.after_drag.get(menu.label, menu)
        turns_too = "{drag}" in menu.template and rotation and "{drag}" in rotation.template
        facing = self.facings.pop(unit, None) if turns_too or "{facing}" in menu.template else None
        return Intent(
            (unit,) if unit else (),
            tuple(place for _, place in self.drops.pop(unit, ())) if takes_drag(menu) else (),
            menu,
            click.text if "{text}" in menu.template else "",
            self.aim if "{target" in menu.template else None,
            facing,
            rotation if turns_too and facing is not None else None,
        )

    def _add(self, intent: Intent) -> None:
        """Units that are given the same command, together or in turn, join in one order."""
        run = self.runs[-1] if self.runs else []
        if not (run and run[-1].menu) or ends_phase(run) or ends_phase([intent]):
            self.runs.append([intent])
        elif _is_alike(run[-1], intent):
            run[-1] = replace(intent, units=(*run[-1].units, *intent.units))
        else:
            run.append(intent)


def _is_alike(first: Intent, second: Intent) -> bool:
    is_new = bool(first.units and second.units) and second.units[0] not in first.units
    return is_new and replace(first, units=second.units) == second


def _path(start: str, drops: Sequence[str | None], boxes: Mapping[str, str]) -> list[str]:
    """The drops that count. Back at its start a counter begins afresh, and a rest off the map is no step."""
    path: list[str] = []
    for number, place in enumerate(drops, 1):
        if place == start:
            path = []
        elif place and place not in path[-1:] and (place not in boxes or number == len(drops)):
            path.append(place)
    return path
