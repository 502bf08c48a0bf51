"""Which units each side starts a scenario with, and which come later."""

from typing import NamedTuple

from pbem.engine.pack import Pack, Unit
from pbem.engine.packs.check import has_rules
from pbem.engine.position import Piece
from pbem.vassal.setups import set_up


class Listed(NamedTuple):
    unit: Unit
    face: int
    caption: str
    """Where it starts or enters, if that is known; or what a figure is."""


def order_of_battle(pack: Pack, scenario: str) -> dict[str, dict[str, list[Listed]]]:
    """By side, and then under headings: at the start, each turn of arrival, and each box."""
    game = set_up(pack, scenario)
    units = {unit.id: unit for unit in game.units()}
    pieces = {piece.unit: piece for piece in game.position().pieces}
    listed = [(unit, pieces[id]) for id, unit in units.items() if id in pieces]
    sides: dict[str, dict[str, list[Listed]]] = {side.id: {} for side in pack.sides}
    for unit, piece in sorted(listed, key=lambda pair: _heading(pack, *pair)):
        place = piece.place if _is_placed(pack, piece) else unit.extra.get("entry", "")
        entry = Listed(unit, unit.face(piece.losses), unit.name if game.tabletop() else place)
        sides[unit.side].setdefault(_heading(pack, unit, piece)[2], []).append(entry)
    return {side: forces for side, forces in sides.items() if forces}


def _is_placed(pack: Pack, piece: Piece) -> bool:
    return piece.place in pack.map.grid.cells if pack.map else "," in piece.place


def _heading(pack: Pack, unit: Unit, piece: Piece) -> tuple[int, int, str]:
    """It comes last, after two numbers that put it in order."""
    if _is_placed(pack, piece):
        if has_rules(pack.system) and "hex" not in unit.extra:
            return 0, 1, "At the start, as the built-in player sets up"
        return 0, 0, "At the start"
    if turn := unit.extra.get("turn"):
        return (1, int(turn), f"Turn {turn}") if turn.isdecimal() else (2, 0, turn)
    return 3, 0, pack.boxes.get(piece.place, "Not in play")
