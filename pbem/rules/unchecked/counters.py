"""Moving a pack's counters as told. Names and places must exist; nothing else is checked."""

import re
from typing import Any

from pbem.engine.facing import facings, read_facing
from pbem.engine.nodes import Event
from pbem.engine.orders import (
    Illegal,
    Roster,
    Unreadable,
    fold,
    parse_hexes,
)
from pbem.engine.pack import Pack, Scenario, Unit
from pbem.engine.position import Mark, Piece
from pbem.rules.unchecked.state import UncheckedState

ELIMINATED = "eliminated"
POOL = "pool"
MOST_MARKS = 2000


def setup_faults(pack: Pack, scenario: Scenario) -> list[str]:
    setup: Any = scenario.data.get("setup", {})
    if not isinstance(setup, dict):
        return [f"scenario {scenario.id}: `setup` must be a table of unit ids and places"]
    faults = []
    for unit, place in setup.items():
        if unit not in pack.unit:
            faults.append(f"scenario {scenario.id}: the set-up names {unit!r}, which is no unit")
        elif _find_place(pack, str(place)) is None:
            faults.append(f"scenario {scenario.id}: {unit} starts in {place!r}, which is no hex or box")
    return faults


class Counters:
    """Each method obeys one order, and returns it in full with the event to report."""

    def __init__(self, pack: Pack, scenario: Scenario, state: UncheckedState) -> None:
        self.pack = pack
        self.state = state
        self.roster = Roster(pack.units)
        setup = scenario.data.get("setup")
        given = setup if isinstance(setup, dict) else {}
        self.start = {u.id: _find_place(pack, str(given.get(u.id, ""))) or POOL for u in pack.units}

    def place(self, unit: str) -> str:
        return self.state.places.get(unit) or self.start[unit]

    def pieces(self) -> tuple[Piece, ...]:
        state = self.state
        units = [*(unit for unit in self.start if unit not in state.places), *state.places]
        return tuple(
            Piece(
                unit,
                self.place(unit),
                state.losses.get(unit, 0),
                tuple(state.marks.get(f"on {unit}", ())),
                facing=self._facing(unit) if self.pack.facing else 0,
            )
            for unit in units
        )

    def marks(self) -> tuple[Mark, ...]:
        return tuple(
            Mark(marker, where.removeprefix("at "))
            for where, markers in self.state.marks.items()
            if where.startswith("at ")
            for marker in markers
        )

    def move(self, side: str, text: str) -> tuple[str, Event]:
        found = re.fullmatch(r"(.*) (?:to|at) (.*)", text, re.IGNORECASE)
        if not found:
            raise Unreadable("the order does not say where to")
        units = self.roster.find_all(found[1], side)
        path = self._path(found[2])
        starts = list(dict.fromkeys(self.place(unit.id) for unit in units))
        for unit in units:
            self._put(unit.id, path[-1])
        by = f" by {' '.join(path[:-1])}" if len(path) > 1 else ""
        told = f"moves {_ids(units)} from {', '.join(starts)} to {path[-1]}{by}"
        return f"move {_ids(units)} to {' '.join(path)}", self._event(
            "move", side, told, units, starts[0], *path
        )

    def lose(self, side: str, text: str) -> tuple[str, Event]:
        units = self._living(side, text)
        for unit in units:
            lost = self.state.losses.get(unit.id, 0) + 1
            if lost < unit.steps:
                self.state.losses[unit.id] = lost
            else:
                self._put(unit.id, ELIMINATED)
        gone = [unit for unit in units if self.place(unit.id) == ELIMINATED]
        told = f"takes a step from {_ids(units)}" + (f", eliminating {_ids(gone)}" if gone else "")
        return f"lose {_ids(units)}", self._event("loss", side, told, units)

    def eliminate(self, side: str, text: str) -> tuple[str, Event]:
        units = self._living(side, text)
        for unit in units:
            self._put(unit.id, ELIMINATED)
        return f"eliminate {_ids(units)}", self._event("loss", side, f"eliminates {_ids(units)}", units)

    def restore(self, side: str, text: str) -> tuple[str, Event]:
        units = self.roster.find_all(text, side)
        if whole := [unit for unit in units if unit.id not in self.state.losses]:
            raise Illegal("", f"no step has been lost by {_ids(whole)}")
        for unit in units:
            if lost := self.state.losses.pop(unit.id) - 1:
                self.state.losses[unit.id] = lost
        return f"restore {_ids(units)}", self._event(
            "restore", side, f"restores a step to {_ids(units)}", units
        )

    def face(self, side: str, text: str) -> tuple[str, Event]:
        if not (directions := facings(self.pack)):
            raise Illegal("", "this game's counters have no facing")
        names, _, last = text.rpartition(" ")
        if not (direction := read_facing(self.pack, last)):
            raise Unreadable(
                f"a counter cannot face {last[:40]!r}", f"End the order with one of: {', '.join(directions)}."
            )
        units = self._living(side, names.removesuffix(" to"))
        self.state.facings |= {unit.id: directions[direction] for unit in units}
        told = f"turns {_ids(units)} to face {direction}"
        return f"face {_ids(units)} {direction}", self._event("face", side, told, units)

    def mark(self, side: str, text: str) -> tuple[str, Event]:
        marker, where = self._marker(side, text)
        if marker in self.state.marks.get(where, ()):
            raise Illegal("", f"{marker} is already {where}")
        if sum(map(len, self.state.marks.values())) >= MOST_MARKS:
            raise Illegal("", f"{MOST_MARKS:,} markers are in play already", "Take some off with `unmark`.")
        self.state.marks.setdefault(where, []).append(marker)
        return f"mark {marker} {where}", self._event("mark", side, f"puts {marker} {where}", [])

    def unmark(self, side: str, text: str) -> tuple[str, Event]:
        marker, where = self._marker(side, text)
        if marker not in self.state.marks.get(where, ()):
            raise Illegal("", f"there is no {marker} {where}")
        self.state.marks[where].remove(marker)
        if not self.state.marks[where]:
            del self.state.marks[where]
        return f"unmark {marker} {where}", self._event("mark", side, f"removes {marker} {where}", [])

    def _facing(self, unit: str) -> int:
        directions = facings(self.pack)
        at_first = read_facing(self.pack, self.pack.unit[unit].extra.get("facing", ""))
        return self.state.facings.get(unit, directions[at_first] if at_first else min(directions.values()))

    def _put(self, unit: str, place: str) -> None:
        self.state.places.pop(unit, None)
        self.state.places[unit] = place

    def _living(self, side: str, text: str) -> list[Unit]:
        units = self.roster.find_all(text, side)
        if gone := [unit for unit in units if self.place(unit.id) == ELIMINATED]:
            raise Illegal("", f"already eliminated: {_ids(gone)}")
        return units

    def _path(self, text: str) -> list[str]:
        words = [text] if _find_place(self.pack, text) else text.split()
        places = [place for word in words if (place := _find_place(self.pack, word))]
        if places and len(places) == len(words):
            return places
        if self.pack.map is None:
            boxes = ", ".join(dict.fromkeys((*self.pack.boxes, POOL, ELIMINATED)))
            raise Unreadable(f"there is no place {text[:40]!r}", f"This game has no map, only: {boxes}.")
        return parse_hexes(self.pack.map.grid, text)

    def _marker(self, side: str, text: str) -> tuple[str, str]:
        found = re.fullmatch(r"(.*?) (on|at) (.*)", text, re.IGNORECASE)
        if not found:
            raise Unreadable("the order does not say where the marker is")
        markers = {fold(m.name): m.id for m in self.pack.markers} | {
            fold(m.id): m.id for m in self.pack.markers
        }
        if fold(found[1]) not in markers:
            known = ", ".join(marker.id for marker in self.pack.markers) or "none"
            raise Unreadable(f"there is no marker {found[1][:40]!r}", f"This game has: {known}.")
        if found[2].lower() == "on":
            return markers[fold(found[1])], f"on {self.roster.find(found[3], side).id}"
        return markers[fold(found[1])], f"at {self._path(found[3])[-1]}"

    def _event(self, kind: str, side: str, told: str, units: list[Unit], *path: str) -> Event:
        text = f"{self.pack.side_name(side)} {told}."
        return Event(kind, text, side, tuple(unit.id for unit in units), path, declared=True)


def _find_place(pack: Pack, text: str) -> str | None:
    boxes = {POOL: "", ELIMINATED: ""} | pack.boxes
    for box, title in boxes.items():
        if text and fold(text) in (fold(box), fold(title)):
            return box
    return pack.map.grid.find(text) if pack.map else None


def _ids(units: list[Unit]) -> str:
    return ", ".join(unit.id for unit in units)
