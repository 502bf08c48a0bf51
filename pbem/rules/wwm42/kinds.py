"""The kinds of counter, by the `type` column of the unit spreadsheet."""

from collections.abc import Iterable, Mapping

from pbem.engine.grid import Grid, Hex
from pbem.engine.hexwar.forces import Forces
from pbem.engine.hexwar.state import Counter
from pbem.engine.pack import Unit
from pbem.engine.position import Piece
from pbem.rules.wwm42.state import BUILDING

ARMOUR, MOTORIZED, MOUNTAIN, AIRBORNE, ARTILLERY = "armour", "motorized", "mountain", "airborne", "artillery"
FIGHTER, AIR_TRANSPORT = "fighter", "air transport"
FORT, MAJOR_FORT, AIRFIELD = "fort", "major fort", "airfield"
LEADER, PARTISAN = "leader", "partisan"

MOTOR = (ARMOUR, MOTORIZED)
GROUND = (*MOTOR, "infantry", "cavalry", MOUNTAIN, AIRBORNE, ARTILLERY)
BOMBERS = ("attack aircraft", "bomber")
WINGS = (FIGHTER, *BOMBERS, AIR_TRANSPORT)
SHIPS = ("fleet", "naval transport")
WORKS = (FORT, MAJOR_FORT, AIRFIELD)
KINDS = (*GROUND, *WINGS, *SHIPS, *WORKS, LEADER, PARTISAN)

CORPS = 2
"""A corps counts as this many divisions, in a stack, on a train or aboard ship."""


class Armies(Forces):
    """Forces in which only ground units hold a hex. Wings, ships, works, leaders and partisans do not."""

    def __init__(self, units: Mapping[str, Unit], counters: dict[str, Counter], grid: Grid) -> None:
        super().__init__(units, counters, grid)
        self.kind = {id: unit.type for id, unit in units.items()}
        self._of_kind: dict[tuple[str, ...], tuple[str, ...]] = {}

    def on_map(self, side: str) -> list[str]:
        return self.in_play(side, *GROUND)

    def enemies_at(self, place: str, side: str) -> list[str]:
        return [id for id in self.at(place) if self.unit[id].side != side and self.kind[id] in GROUND]

    def is_held(self, hex: Hex, side: str) -> bool:
        return bool(self.only(self.friends_at(hex, side), *GROUND))

    def of_kind(self, side: str, *kinds: str) -> tuple[str, ...]:
        """A side's counters of these kinds, on the map or off it."""
        if (side, *kinds) not in self._of_kind:
            units = (id for id, unit in self.unit.items() if unit.side == side and unit.type in kinds)
            self._of_kind[(side, *kinds)] = tuple(units)
        return self._of_kind[(side, *kinds)]

    def in_play(self, side: str, *kinds: str) -> list[str]:
        return [id for id in self.of_kind(side, *kinds) if self.counters[id].place in self._hexes]

    def only(self, units: Iterable[str], *kinds: str) -> list[str]:
        return [id for id in units if self.kind[id] in kinds]

    def has_work(self, hex: Hex, kind: str) -> bool:
        """Whether a finished fort or airfield is in the hex."""
        return any(self.kind[id] == kind and not self.has(id, BUILDING) for id in self.at(hex))

    def pieces(self) -> tuple[Piece, ...]:
        """Works lie at the bottom of a stack, and the ground units that hold the hex on top."""

        def height(piece: Piece) -> tuple[bool, bool]:
            return self.kind[piece.unit] in GROUND, self.kind[piece.unit] not in WORKS

        return tuple(sorted(super().pieces(), key=height))

    def nation(self, id: str) -> str:
        return self.unit[id].extra.get("nation", "")

    def is_corps(self, id: str) -> bool:
        return self.kind[id] in GROUND and self.unit[id].size != "XX"

    def divisions(self, units: Iterable[str]) -> int:
        return sum(CORPS if self.is_corps(id) else 1 for id in units if self.kind[id] in GROUND)
