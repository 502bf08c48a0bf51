"""The playing area: what never changes about its hexes."""

from collections.abc import Sequence
from functools import cached_property

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.terrain import HexMap
from pbem.engine.orders import Ban
from pbem.rules.leningrad41.charts import Charts, Effects
from pbem.rules.leningrad41.scenario import Landmarks
from pbem.rules.leningrad41.state import AXIS, SOVIET

CITIES = ("town", "city", "major-city", "fortress")
RAILS = {AXIS: "standard-rail", SOVIET: "rail"}
"""Each side's gauge."""

_OUTSIDE = Ban("36", "that is outside the playing area")
_IMPASSABLE = Ban("6", "ground units cannot go there")
_IRBE = Ban("31L2", "no ground unit may cross the Irbe Strait to Saaremaa")


class LeningradMap(HexMap):
    def __init__(self, board: Board, charts: Charts, named: Landmarks) -> None:
        super().__init__(board, charts.terrain)
        self.charts, self.named = charts, named
        self._districts: dict[tuple[str, Hex], list[Hex]] = {}

    def district(self, hex: Hex) -> str:
        place = self.board.map.places.get(hex)
        return place.extra.get("district", "") if place else ""

    def first_owner(self, hex: Hex) -> str:
        return AXIS if self.district(hex) == "germany" else SOVIET

    def district_from(self, district: str, hex: Hex) -> list[Hex]:
        """A district's hexes, or with none those of this hex's, the nearest to it first."""
        key = district or self.district(hex), hex
        if key not in self._districts:
            hexes = (it for it in self.land if self.district(it) == key[0])
            self._districts[key] = sorted(hexes, key=lambda it: self.grid.distance(hex, it))
        return self._districts[key]

    def is_on_edge(self, hex: Hex) -> bool:
        around = self.grid.neighbours(hex)
        return len(around) < 6 or any(self.is_a(it, "outside") for it in around)

    def effects(self, hex: Hex) -> list[Effects]:
        return [self.charts.effects[kind] for kind in self.board.terrain(hex)]

    def obstacles(self, start: Hex, end: Hex, mover: int = 0) -> Sequence[str]:
        return [kind for kind in self.board.hexside(start, end) if kind != "border"]

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        """A railway serves as a road. No step is free."""
        if end not in self.land:
            return _OUTSIDE if self.is_a(end, "outside") else _IMPASSABLE
        if end == self.named.saaremaa and start in self.named.irbe_shore:
            return _IRBE
        is_road = bool(self.board.routes_between(start, end))
        ground, tolls = (("road",), ()) if is_road else (self.board.terrain(end), self.obstacles(start, end))
        if kind := self.chart.prohibited((*ground, *tolls), mover):
            return self.terrain_ban(kind, mover)
        return max(1, *self.chart.costs(ground, mover)) + sum(self.chart.costs(tolls, mover))

    def terrain_ban(self, kind: str, mover: int) -> Ban:
        return _IMPASSABLE

    def is_wall(self, kind: str, a: Hex, b: Hex) -> bool:
        return kind in ("open-water", "strait")

    def line(self, start: Hex, end: Hex) -> list[Hex]:
        """The hexes that a straight flight passes over, with both its ends."""
        length = self.grid.distance(start, end)
        (x0, y0), (x1, y1) = self._spot(start), self._spot(end)

        def stray(hex: Hex) -> tuple[int, int]:
            x, y = self._spot(hex)
            return self.grid.distance(hex, end), abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0))

        line = [start]
        for _ in range(length):
            line.append(min(self.grid.neighbours(line[-1]), key=stray))
        return line

    @cached_property
    def land(self) -> dict[Hex, None]:
        """Every hex that a ground unit can be in."""
        return {hex: None for hex in self.grid.cells if not self.chart.prohibited(self.board.terrain(hex), 0)}

    @cached_property
    def germany(self) -> list[Hex]:
        return [hex for hex in self.land if self.first_owner(hex) == AXIS]

    @cached_property
    def sea(self) -> frozenset[Hex]:
        return frozenset(self._hexes("water"))

    @cached_property
    def coast(self) -> frozenset[Hex]:
        return frozenset(near for hex in self.sea for near in self.grid.neighbours(hex) if near in self.land)

    @cached_property
    def cities(self) -> dict[Hex, None]:
        return dict.fromkeys(self._hexes(*CITIES))

    @cached_property
    def ports(self) -> list[Hex]:
        return [hex for hex in self.cities if hex in self.coast]

    @cached_property
    def airfields(self) -> list[Hex]:
        return [hex for hex, place in self.board.map.places.items() if place.extra.get("airfield") == "yes"]

    @cached_property
    def reference_cities(self) -> list[Hex]:
        """Those of the Leningrad Military District."""
        return [hex for hex in self.cities if self.is_a(hex, "town") and self.district(hex) == "leningrad"]

    @cached_property
    def saaremaa(self) -> list[Hex]:
        def is_dry(a: Hex, b: Hex) -> bool:
            return b in self.land and not {"strait", "open-water"} & set(self.board.hexside(a, b))

        return list(self.board.spread([self.named.saaremaa], is_dry))

    @cached_property
    def defended_coast(self) -> frozenset[Hex]:
        """Where coastal defences support the Soviets."""
        centres = (self.named.tallinn, self.named.kronshtadt, *self.named.leningrad)
        return self.coast.intersection(hex for centre in centres for hex in self.grid.within(centre, 1))

    @cached_property
    def moscow_line(self) -> tuple[Hex, ...]:
        ends = self.named.moscow_line
        hexes = next(r.hexes for r in self.board.map.routes if r.kind == "rail" and set(ends) <= set(r.hexes))
        first, last = sorted(map(hexes.index, ends))
        return hexes[first : last + 1]

    @cached_property
    def main_line(self) -> list[Hex]:
        """The railway from Germany to Leningrad that needs the least regauging."""

        def work(a: Hex, b: Hex) -> int | Ban:
            kinds = self.board.routes_between(a, b)
            return 0 if RAILS[AXIS] in kinds else 1 if RAILS[SOVIET] in kinds else _IMPASSABLE

        return reach(self.grid, self.named.supply[AXIS][0], work, None).path(self.named.leningrad[0])

    @cached_property
    def route_kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(route.kind for route in self.board.map.routes))

    @cached_property
    def first_owned(self) -> dict[str, Region]:
        germany = self.regions.of(hex for hex in self.grid.cells if self.first_owner(hex) == AXIS)
        return {AXIS: germany, SOVIET: ~germany}

    def _hexes(self, *kinds: str) -> list[Hex]:
        return [hex for hex in self.board.map.places if self.is_a(hex, *kinds)]

    def _spot(self, hex: Hex) -> tuple[int, int]:
        """In half hexes east, and rows south."""
        column, row = self.grid.cells[hex]
        return 2 * column + (row % 2 == (self.grid.shifted == "second")), row
