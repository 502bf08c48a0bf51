"""What the ground costs and does, before any unit is on it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, product

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board, Kinds
from pbem.engine.hexwar.paths import MP
from pbem.engine.hexwar.regions import Distances, Region
from pbem.engine.hexwar.terrain import HexMap
from pbem.engine.orders import Ban
from pbem.rules.hex.design.design import Design
from pbem.rules.hex.design.switches import Movement
from pbem.rules.hex.design.terrain import Cost, DesignedTerrain

COMPASS = ("north", "south", "east", "west")
_ZONES_KEPT = 256


class DataMap(HexMap):
    chart: DesignedTerrain

    def __init__(self, board: Board, design: Design) -> None:
        super().__init__(board, design.terrain)
        self.ordinary = len(self.chart.movers) - 1
        """The mover of units that have no column of their own."""
        self._rule = design.settings.cites["movement"]
        self._adds_up = design.settings.fixed(Movement.mixed_hex) == "sum"
        self._roads_bridge = design.settings.fixed(Movement.roads_bridge)
        self._aims = design.words.watched
        self._standing: dict[int, list[Hex]] = {}
        self.set_up_hexes = lru_cache(_ZONES_KEPT)(self._set_up_hexes)

    def kinds(self, hex: Hex) -> Kinds:
        """The chart's rows for a hex: its own if it is mixed and has one."""
        kinds = self.board.terrain(hex)
        mixed = "+".join(sorted(kinds))
        return (mixed,) if mixed in self.chart.rows else kinds

    def cells(self, kinds: Sequence[str], mover: int) -> list[Cost]:
        return [self.chart.cell(kind, mover) for kind in kinds]

    def terrain_ban(self, kind: str, mover: int) -> Ban:
        units = self.chart.movers[mover].units
        whom = f" to {units.text}" if units and not self.chart.cell(kind, self.ordinary).is_closed else ""
        return self._ban(kind, f"{self.chart.name(kind)} is closed{whom}")

    def _ban(self, kind: str, why: str) -> Ban:
        return Ban(self.chart.rule(kind) or self._rule, why)

    def roads_between(self, start: Hex, end: Hex, mover: int) -> list[Cost]:
        cells = self.cells(self.board.routes_between(start, end), mover)
        return [cell for cell in cells if cell.opens or cell.points is not None]

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        return self.price_by(start, end, mover, self.roads_between(start, end, mover))

    def price_by(self, start: Hex, end: Hex, mover: int, roads: Sequence[Cost]) -> int | Ban:
        """With the help of these roads."""
        if kind := self.chart.prohibited(self.kinds(end), mover):
            return self.terrain_ban(kind, mover)
        for kind in () if roads else (*self.kinds(end), *self.kinds(start)):
            if self.chart.cell(kind, mover).needs_road:
                return self._ban(kind, f"{self.chart.name(kind)} is entered and left only along a road")
        obstacles = self.unbridged(start, end, mover, roads)
        if kind := self.chart.prohibited(obstacles, mover):
            return self.terrain_ban(kind, mover)
        bridges = [cell for cell in self.cells(self.board.hexside(start, end), mover) if cell.opens]
        tolls = sum(cell.points or 0 for cell in (*self.cells(obstacles, mover), *bridges))
        ground = self.ground(end, mover)
        by_road = [
            min(it.points, ground) if it.is_cap else it.points for it in roads if it.points is not None
        ]
        return min(by_road, default=ground) + tolls

    def ground(self, hex: Hex, mover: int) -> int:
        """A hex whose rows give no cost costs 1."""
        costs = [cell.points for cell in self.cells(self.kinds(hex), mover) if cell.points is not None]
        return MP if not costs else sum(costs) if self._adds_up else max(costs)

    def unbridged(self, start: Hex, end: Hex, mover: int, roads: Sequence[Cost] | None = None) -> Kinds:
        """The kinds on a hexside, unless a bridge, a ford or a road crosses it."""
        kinds = self.board.hexside(start, end)
        if not kinds or any(cell.opens for cell in self.cells(kinds, mover)):
            return ()
        roads = self.roads_between(start, end, mover) if roads is None else roads
        return () if roads and self._roads_bridge else kinds

    def stopper(self, start: Hex, end: Hex, mover: int) -> str | None:
        """The kind that ends a move with this step. A road with a cost of its own spares a unit that."""
        if any(road.points is not None for road in self.roads_between(start, end, mover)):
            return None
        kinds = (*self.kinds(end), *self.unbridged(start, end, mover))
        return next((kind for kind in kinds if self.chart.cell(kind, mover).stops), None)

    @cached_property
    def has_stoppers(self) -> bool:
        return any(cell.stops for cell in self.chart.cells.values())

    def can_stand(self, hex: Hex, mover: int) -> bool:
        cells = self.cells(self.kinds(hex), mover)
        if any(cell.needs_road for cell in cells):
            around = self.grid.neighbours(hex)
            if not any(self.roads_between(hex, near, mover) for near in around):
                return False
        return not any(cell.is_closed for cell in cells)

    @cached_property
    def play_area(self) -> Region:
        movers = range(len(self.chart.movers))
        return self.regions.of(
            hex for hex in self.grid.cells if any(self.can_stand(hex, it) for it in movers)
        )

    def is_wall(self, kind: str, a: Hex, b: Hex) -> bool:
        return bool(self.chart.prohibited(self.unbridged(a, b, self.ordinary), self.ordinary))

    def measure_from(self, sources: Region) -> Distances:
        return Distances(self.regions, sources, self.play_area | sources, self.walls)

    @cached_property
    def edges(self) -> list[Region]:
        return [self.regions.of(self.board.edge(way)) for way in COMPASS]

    def in_order(self, region: Region) -> list[Hex]:
        return sorted(self.regions.hexes(region), key=self.grid.cells.__getitem__)

    def _set_up_hexes(self, region: Region, mover: int) -> tuple[Hex, ...]:
        """Those that a unit can stand in, the nearest first to a hex whose holder matters."""
        if mover not in self._standing:
            aims = self.distances(self.regions.hexes(self._aims))
            hexes = (hex for hex in self.in_order(self.regions.everywhere) if self.can_stand(hex, mover))
            self._standing[mover] = sorted(hexes, key=lambda hex: aims.get(hex, 0))
        bit = self.regions.bit
        return tuple(hex for hex in self._standing[mover] if region & bit[hex])

    def between(self, start: Hex, end: Hex) -> list[list[Hex]]:
        """The hexes that a line of sight crosses: at each step one, or the two whose side it runs along."""
        length, crossed = self.grid.distance(start, end), []
        (x0, y0), (x1, y1), last = self._point(start), self._point(end), [start]
        for step in range(1, length):
            x, y = x0 * (length - step) + x1 * step, y0 * (length - step) + y1 * step
            points = {near: self._point(near) for hex in last for near in self.grid.neighbours(hex)}
            offsets = {
                hex: 3 * (u * length - x) ** 2 + (v * length - y) ** 2 for hex, (u, v) in points.items()
            }
            last = [hex for hex, offset in offsets.items() if offset == min(offsets.values())]
            crossed.append(last)
        return crossed

    def kinds_between(self, start: Hex, end: Hex) -> set[str]:
        """Of the hexes and hexsides that a line of sight crosses. Between two hexes, it counts as in both."""
        crossed = self.between(start, end)
        steps = pairwise([[start], *crossed, [end]])
        sides = (self.board.hexside(a, b) for near, far in steps for a, b in product(near, far))
        ground = (self.board.terrain(hex) for hexes in crossed for hex in hexes)
        return {kind for kinds in (*sides, *ground) for kind in kinds}

    def _point(self, hex: Hex) -> tuple[int, int]:
        """In lanes across, and in half hexes along."""
        lane, along = self.grid.cells[hex][::-1] if self.grid.pointy else self.grid.cells[hex]
        return lane, 2 * along + (lane % 2 == (self.grid.shifted == "second"))
