"""The terrain effects chart, and the map as a game's rules use it. Nothing here changes in play."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board, Kinds
from pbem.engine.hexwar.charts import BLANK
from pbem.engine.hexwar.paths import MP
from pbem.engine.hexwar.regions import Distances, Region, Walls
from pbem.engine.odds import Number
from pbem.engine.orders import Ban
from pbem.engine.pack import Map, Pack

_SHIFT = re.compile(r"([0-9])([LR])")
_MULTIPLIER = re.compile(r"[X×]([0-9]{1,2}(?:\.[0-9]{1,2}|/[1-9])?)")


class Effect(NamedTuple):
    """What terrain does to a combat."""

    shift: int = 0
    times: Number = 1


def parse_cost(text: str) -> int | None:
    """Movement points such as `1`, `+2` or `1/2`, as `MP`s; None for `P`, which is prohibited."""
    if text.upper() == "P":
        return None
    return 0 if text in BLANK else round(Fraction(text) * MP)


def parse_effect(text: str) -> Effect | None:
    """A shift such as `1L`, or a multiplier such as `x2`."""
    text = text.upper().replace(" ", "")
    if shift := _SHIFT.fullmatch(text):
        return Effect(int(shift[1]) if shift[2] == "R" else -int(shift[1]))
    if multiplier := _MULTIPLIER.fullmatch(text):
        return Effect(times=Fraction(multiplier[1]))
    return Effect() if text in (*BLANK, "P") else None


def kinds_in_hexes(map: Map) -> list[str]:
    """The kinds of terrain that a map has, which its chart needs rows for."""
    listed = [place.terrain for place in map.places.values() if place.terrain]
    base = [map.base] if len(listed) < len(map.grid.cells) else []
    return list(dict.fromkeys([*base, *(kind for kinds in dict.fromkeys(listed) for kind in kinds)]))


class TerrainChart:
    """A row for each kind of terrain, route and hexside. A kind that has no row costs and does nothing.

    A *mover* is a way of moving, such as on foot, known by its place in the list of cost columns.
    """

    def __init__(self, pack: Pack, movers: Sequence[str]) -> None:
        self._names = {kind: terrain.name.lower() for kind, terrain in pack.terrain.items()}
        chart = pack.charts["terrain"]
        self.rows = {kind: {c: chart.cell(kind, c) for c in chart.columns} for kind in chart.rows}
        self._costs = [{kind: parse_cost(row[mover]) for kind, row in self.rows.items()} for mover in movers]

    def name(self, kind: str) -> str:
        return self._names.get(kind, kind)

    def describe(self, kind: str) -> str:
        """A whole row: `Leg 2, Motorized 4, Combat 1L`."""
        row = self.rows.get(kind, {})
        return ", ".join(f"{column} {text}" for column, text in row.items() if text not in BLANK)

    def number(self, kind: str, column: str, default: int = 0) -> int:
        return int(self.rows[kind][column]) if kind in self.rows else default

    def cost(self, kind: str, mover: int) -> int | None:
        """None if it is prohibited."""
        return self._costs[mover].get(kind, 0)

    def costs(self, kinds: Iterable[str], mover: int) -> list[int]:
        """Of those that are not prohibited."""
        return [cost for kind in kinds if (cost := self.cost(kind, mover)) is not None]

    def prohibited(self, kinds: Iterable[str], mover: int) -> str | None:
        """The first of these that is."""
        return next((kind for kind in kinds if self.cost(kind, mover) is None), None)


class HexMap(ABC):
    """What each step costs before any unit is in the way, and where the land lies."""

    roads: ClassVar[tuple[str, ...]] = ()
    """The kinds of route whose cost takes the place of the ground's."""

    def __init__(self, board: Board, chart: TerrainChart) -> None:
        self.board, self.chart = board, chart
        self.grid, self.regions = board.grid, board.regions
        self.step = cache(self.price)
        self.open_neighbours = cache(self._find_open_neighbours)
        self._ground_cost = cache(self._add_up)
        self._distances: dict[Region, Distances] = {}

    def is_a(self, hex: Hex, *kinds: str) -> bool:
        return any(kind in kinds for kind in self.board.terrain(hex))

    def is_in(self, region: Region, hex: Hex) -> bool:
        return bool(region & self.regions.bit[hex])

    # Steps

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        """What the ground asks for a step into an adjacent hex, in `MP`s. `step` is this, remembered."""
        by_road = self.by_road(start, end, mover)
        return min(by_road) if by_road else self.cross_country(start, end, mover)

    def by_road(self, start: Hex, end: Hex, mover: int) -> list[int]:
        """The cost of each road that leads that way and is open to the mover."""
        kinds = self.board.routes_between(start, end)
        return self.chart.costs((kind for kind in kinds if kind in self.roads), mover) if kinds else []

    def cross_country(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        """The dearest terrain in the hex, and what is added to it."""
        return self._ground_cost(self.board.terrain(end), tuple(self.obstacles(start, end, mover)), mover)

    def _add_up(self, terrain: Kinds, obstacles: Kinds, mover: int) -> int | Ban:
        if kind := self.chart.prohibited((*terrain, *obstacles), mover):
            return self.terrain_ban(kind, mover)
        return max(self.chart.costs(terrain, mover)) + sum(self.chart.costs(obstacles, mover))

    def obstacles(self, start: Hex, end: Hex, mover: int) -> Sequence[str]:
        """The kinds whose costs are added to a hex's."""
        return self.board.hexside(start, end)

    @abstractmethod
    def terrain_ban(self, kind: str, mover: int) -> Ban:
        """The refusal of a step that the chart prohibits."""

    def _find_open_neighbours(self, hex: Hex, mover: int = 0) -> tuple[Hex, ...]:
        """Where the ground lets a unit step."""
        around = self.grid.neighbours(hex)
        return tuple([near for near in around if not isinstance(self.step(hex, near, mover), Ban)])

    def is_along_road(self, start: Hex, end: Hex) -> bool:
        return any(kind in self.roads for kind in self.board.routes_between(start, end))

    # Regions

    @cached_property
    def play_area(self) -> Region:
        """Where a ground unit can stand."""
        closed = (hex for hex in self.grid.cells if self.chart.prohibited(self.board.terrain(hex), 0))
        return self.regions.everywhere & ~self.regions.of(closed)

    @cached_property
    def walls(self) -> Walls:
        """The hexsides that no supply line crosses."""
        sides = (side.hexes for side in self.board.map.hexsides if self.is_wall(side.kind, *side.hexes))
        return self.regions.walls(sides)

    def is_wall(self, kind: str, a: Hex, b: Hex) -> bool:
        return self.chart.cost(kind, 0) is None and not self.is_along_road(a, b)

    def distances(self, hexes: Iterable[Hex]) -> Distances:
        """How far each hex of the play area is from the nearest of these, whoever stands in the way."""
        sources = self.regions.of(hexes)
        if sources not in self._distances:
            self._distances[sources] = self.measure_from(sources)
        return self._distances[sources]

    def measure_from(self, sources: Region) -> Distances:
        return Distances(self.regions, sources, self.play_area)
