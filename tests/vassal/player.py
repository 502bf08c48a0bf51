"""The built-in player at VASSAL: each of its orders is found again as a drag or a command."""

import re
from collections.abc import Iterator
from typing import Any

from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Applied, Chance, Decision, Menu
from pbem.engine.orders import BadOrder, Illegal
from pbem.vassal.incoming.acts import Aim
from pbem.vassal.incoming.intents import Intent
from pbem.vassal.menus import TARGET, Menus, takes_drag
from pbem.vassal.setups import suggestion
from tests.vassal.mouse import Mouse


class Table:
    """A draft with no match behind it: one side gives orders until dice or the other side are needed."""

    def __init__(self, game: Game[Any], enclosure: Enclosure | None = None) -> None:
        node = game.node()
        assert isinstance(node, Decision)
        self.game, self.side, self._enclosure = game, node.side, enclosure or Enclosure()

    @property
    def is_finished(self) -> bool:
        node = self.game.node()
        return not isinstance(node, Decision) or node.side != self.side

    def order(self, text: str) -> Applied:
        if self.is_finished:
            raise Illegal("", "your turn has ended")
        applied = self.game.order(text, self._enclosure)
        while not self.is_finished and (forced := self.game.automatic(self._enclosure)):
            self.game.order(forced, self._enclosure)
        return applied

    def remark(self, words: str) -> bool:
        return True

    def enclosure(self) -> Enclosure:
        return self._enclosure


def roll(game: Game[Any], luck: Iterator[float]) -> None:
    while isinstance(node := game.node(), Chance):
        game.roll([tuple(1 + int(next(luck) * r.faces) for _ in range(r.dice)) for r in node.rolls])


def outline(game: Game[Any]) -> object:
    """A game as it stands, whatever the order in which its units were stacked."""
    position = game.position()
    return game.node(), position.phase, {piece.unit: piece for piece in position.pieces}


def play_at_vassal(
    game: Game[Any], mouse: Mouse, enclosure: Enclosure | None = None
) -> tuple[Game[Any], str]:
    """Act out the built-in player's turn. Returns where that leads, and any order that it had to stop at."""
    table, trial = Table(game.copy(), Enclosure(dict(enclosure.secrets) if enclosure else {})), game.copy()
    shown = set(suggestion(game))
    while not table.is_finished:
        before, secrets = table.game.save(), dict(table.enclosure().secrets)
        waiting = suggestion(table.game)
        asked = table.game.suggest(table.enclosure())
        order = table.order(asked).order
        if asked == "auto" and waiting:
            for unit in (unit for unit in waiting if unit not in shown):
                mouse.drag(unit, waiting[unit].place)
            continue
        trial.restore(before)
        ways = list(_ways(trial, mouse.menus, f"{order} {asked}"))
        intent = next((way for way in ways if _leads_to(trial, before, secrets, way, table.game)), None)
        if intent is None:
            trial.restore(before)
            return trial, order
        _act(mouse, intent)
    return table.game, ""


def _leads_to(
    game: Game[Any], before: bytes, secrets: dict[str, str], intent: Intent, goal: Game[Any]
) -> bool:
    game.restore(before)
    try:
        Table(game, Enclosure(dict(secrets))).order(intent.word(game))
    except BadOrder:
        return False
    return game.save() == goal.save()


def _ways(game: Game[Any], menus: Menus, orders: str) -> Iterator[Intent]:
    """Every gesture that could be made of the units and places that the order names."""
    node, position = game.node(), game.position()
    assert isinstance(node, Decision)
    words = list(dict.fromkeys(re.split(r",? ", orders)))
    sides = {unit.id: unit.side for unit in game.units()}
    steered = pending.units if (pending := game.pending_choice()) else ()
    own = tuple(word for word in words if sides.get(word) == node.side or word in steered)
    grid = game.pack.map.grid.cells if game.pack.map else {}
    places = tuple(w for w in words if w in grid or w in game.pack.boxes or re.fullmatch(r"[\d.]+,[\d.]+", w))
    aims = [Aim(piece.place, piece.unit) for piece in position.pieces if piece.unit in words]
    enemies = {piece.place: piece.unit for piece in position.pieces if sides[piece.unit] != node.side}
    aims += [Aim(place, enemies.get(place, "")) for place in places]
    paths = list(dict.fromkeys((places[-1:], places, places[1:], places[:-1], ())))
    for units in dict.fromkeys((own, own[:1]) if own else ()):
        yield from (Intent(units, path) for path in (*paths, *((aim.place,) for aim in aims)) if path)
    for menu in (*menus.commands, *menus.after_drag.values(), *menus.buttons.values()):
        if menu is not TARGET and _may_mean(menu, words):
            for units in [()] if menu in menus.buttons.values() else dict.fromkeys((own, own[:1])):
                for aim in aims if "{target" in menu.template else [None]:
                    for path in paths if takes_drag(menu) else [()]:
                        for text in words[1:] if "{text}" in menu.template else [""]:
                            yield Intent(units, path, menu, text, aim)


def _may_mean(menu: Menu, words: list[str]) -> bool:
    return menu.template.partition(" ")[0] in (words[0], "{drag}")


def _act(mouse: Mouse, intent: Intent) -> None:
    mouse.drag(intent.units, *filter(None, intent.drops))
    if intent.aim and intent.aim.unit:
        mouse.click(intent.aim.unit, TARGET.label)
    elif intent.aim and intent.aim.place:
        mouse.aim(intent.aim.place)
    if intent.menu and not intent.units:
        mouse.press(intent.menu.label, intent.text)
    elif intent.menu:
        mouse.click(intent.units, intent.menu.label, intent.text)
