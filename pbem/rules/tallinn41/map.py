"""The lie of the land: what each step costs, and where the ports and roads are."""

from collections.abc import Sequence
from functools import cached_property

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.paths import MP
from pbem.engine.hexwar.regions import Distances, Region
from pbem.engine.hexwar.terrain import HexMap, TerrainChart
from pbem.engine.orders import Ban
from pbem.rules.tallinn41.charts import MOVERS, PORTS, ROADS
from pbem.rules.tallinn41.scenario import TALLINN

_AT_SEA = Ban("S11", "ground units cannot put to sea, and there are no invasions", "Keep to the land.")
_AGROUND = Ban("S28", "the flotilla keeps to the sea and to Soviet ports")


class TallinnMap(HexMap):
    roads = ROADS

    def __init__(self, board: Board, chart: TerrainChart) -> None:
        super().__init__(board, chart)
        places = board.map.places
        self.ports = {hex: kind for hex, place in places.items() for kind in place.terrain if kind in PORTS}
        self.sea = frozenset(hex for hex in board.grid.cells if "water" in board.terrain(hex))

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        return _AT_SEA if end in self.sea else super().price(start, end, mover)

    def obstacles(self, start: Hex, end: Hex, mover: int) -> Sequence[str]:
        """Of the things along one hexside, only the worst counts."""
        kinds = self.board.hexside(start, end)
        if len(kinds) < 2 or self.chart.prohibited(kinds, mover):
            return kinds
        return [max(kinds, key=lambda kind: self.chart.costs([kind], mover))]

    def terrain_ban(self, kind: str, mover: int) -> Ban:
        why = f"{kind.replace('-', ' ')} is prohibited ({MOVERS[mover].lower()})"
        return Ban("E4", why, "Go round, or take a road.")

    def sailing_cost(self, start: Hex, end: Hex) -> int | Ban:
        return MP if end in self.sea or (end in self.ports and start in self.sea) else _AGROUND

    @cached_property
    def play_area(self) -> Region:
        return self.regions.everywhere & ~self.regions.of(self.sea)

    def is_wall(self, kind: str, a: Hex, b: Hex) -> bool:
        """Supply needs a bridge over a major river."""
        return self._is_wide_water(a, b) and not self.is_along_road(a, b)

    def measure_from(self, sources: Region) -> Distances:
        return Distances(self.regions, sources, self.play_area | sources, self.walls)

    def controlled_from(self, hex: Hex) -> list[Hex]:
        around = self.board.grid.neighbours(hex)
        return [near for near in around if near not in self.sea and not self._is_wide_water(hex, near)]

    def edge(self, compass: str) -> list[Hex]:
        """The mainland along a map edge, main roads first."""
        land = (hex for hex in self.board.edge(compass) if hex in self._mainland)
        return sorted(land, key=lambda hex: "main-road" not in self.board.routes_in(hex))

    @cached_property
    def axis_roadheads(self) -> list[Hex]:
        edges = dict.fromkeys([*self.edge("east"), *self.edge("south")])
        return [hex for hex in edges if "main-road" in self.board.routes_in(hex)]

    @cached_property
    def _mainland(self) -> dict[Hex, int]:
        return self.board.spread([TALLINN], lambda _, hex: hex not in self.sea)

    def _is_wide_water(self, a: Hex, b: Hex) -> bool:
        kinds = self.board.hexside(a, b)
        return "major-river" in kinds or "water" in kinds
