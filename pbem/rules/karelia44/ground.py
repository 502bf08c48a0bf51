"""The map as one scenario uses it. Nothing here changes in play."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.paths import Ban
from pbem.engine.hexwar.regions import Distances, Region, Regions, Walls
from pbem.engine.pack import Pack
from pbem.rules.karelia44.charts import parse_cost, parse_effect
from pbem.rules.karelia44.scenario import LINES, Bounds, Campaign, Terms
from pbem.rules.karelia44.state import FINNISH, SOVIET

ROADS = ("road", "track", "rail")
MAIN_ROADS = ("road", "rail")

_OUT_OF_PLAY = Ban("play area", "it is outside this scenario's part of the map", "Choose another hex.")


class Ground:
    def __init__(self, pack: Pack, board: Board, campaign: Campaign, terms: Terms) -> None:
        self.board = board
        self.grid = board.grid
        self.regions = Regions(board.grid)
        self._pack, self._campaign, self._terms = pack, campaign, terms
        rows = pack.charts["terrain"].rows
        self._costs = [{kind: parse_cost(row[n].text) for kind, row in rows.items()} for n in (0, 1)]
        self.effects = {kind: parse_effect(row[2].text)._replace(cause=kind) for kind, row in rows.items()}
        self.line = {hex: line for line in LINES for hex in board.on_routes(line)}
        self.roads = frozenset(board.on_routes(*ROADS))
        self.area = self.block(terms.area.columns, terms.area.rows)
        self.stars = {
            hex: worth
            for hex, worth in sorted(board.stars.items())
            if self.is_in(self.area, hex) and hex not in terms.ignored_stars
        }
        self._line_stars = {line: [h for h in self.stars if self.line.get(h) == line] for line in LINES}
        self._steps: list[dict[tuple[Hex, Hex], int | Ban]] = [{}, {}]
        self._zones: dict[tuple[Hex, bool], tuple[Hex, ...]] = {}
        self._distances: dict[Region, Distances] = {}

    def is_in(self, region: Region, hex: Hex) -> bool:
        return bool(region & self.regions.bit[hex])

    def numbers(self, hex: Hex) -> tuple[int, int]:
        """A hex's column from the west and its row from the south, as printed."""
        column, row = self.grid.cells[hex]
        return column + 1, self.grid.size[1] - row

    def block(self, columns: tuple[int, int], rows: tuple[int, int]) -> Region:
        (west, east), (south, north), height = columns, rows, self.grid.size[1]
        cells = self.grid.cells.items()
        return self.regions.of(
            h for h, (c, r) in cells if west <= c + 1 <= east and south <= height - r <= north
        )

    def name(self, kind: str) -> str:
        return self._pack.terrain[kind].name.lower() if kind in self._pack.terrain else kind

    # Movement

    def step(self, start: Hex, end: Hex, is_motorized: bool) -> int | Ban:
        """What the terrain charges for a step, by road where that is cheaper."""
        known = self._steps[is_motorized]
        cost = known.get((start, end))
        if cost is None:
            cost = self.cross_country(start, end, is_motorized)
            for kind in self.board.routes_between(start, end):
                by_road = self._costs[is_motorized][kind] if kind in ROADS else None
                if by_road and cost is not _OUT_OF_PLAY and (isinstance(cost, Ban) or by_road < cost):
                    cost = by_road
            known[start, end] = cost
        return cost

    def cross_country(self, start: Hex, end: Hex, is_motorized: bool) -> int | Ban:
        """The dearest terrain in the hex, and what its line and the hexside add."""
        if not self.is_in(self.area, end):
            return _OUT_OF_PLAY
        costs, terrain = self._costs[is_motorized], self.board.terrain(end)
        extras = (*self.board.hexside(start, end), *([self.line[end]] if end in self.line else []))
        for kind in (*terrain, *extras):
            if costs[kind] is None:
                who = "motorized units" if is_motorized else "units on foot"
                return Ban("1.3a", f"{self.name(kind)} is closed to {who}", "Choose another way.")
        return max(costs[kind] or 0 for kind in terrain) + sum(costs[kind] or 0 for kind in extras)

    def open_neighbours(self, hex: Hex, is_motorized: bool) -> tuple[Hex, ...]:
        """Where the terrain lets a unit step, and so attack and exert a zone of control."""
        zone = self._zones.get((hex, is_motorized))
        if zone is None:
            around = self.grid.neighbours(hex)
            zone = tuple(n for n in around if not isinstance(self.step(hex, n, is_motorized), Ban))
            self._zones[hex, is_motorized] = zone
        return zone

    def is_along_road(self, start: Hex, end: Hex) -> bool:
        return any(kind in ROADS for kind in self.board.routes_between(start, end))

    # Regions

    @cached_property
    def land(self) -> Region:
        """Where a unit on foot can stand, on the whole map."""
        closed = {kind for kind, cost in self._costs[False].items() if cost is None}
        places = self.board.map.places.items()
        water = (hex for hex, place in places if not closed.isdisjoint(place.terrain))
        return self.regions.everywhere & ~self.regions.of(hex for hex in water if hex not in self.roads)

    @cached_property
    def walls(self) -> Walls:
        """The hexsides that no unit on foot, and so no supply, can cross."""
        closed = (side.hexes for side in self.board.map.hexsides if self._costs[False][side.kind] is None)
        return self.regions.walls(hexes for hexes in closed if not self.is_along_road(*hexes))

    def on_line(self, line: str) -> Region:
        return self.regions.of(self.board.on_routes(line))

    def south_of(self, line: str) -> Region:
        return self.regions.flood(
            self.regions.bit[self._campaign.southern_hex], self.land & ~self.on_line(line)
        )

    def inside(self, bounds: Bounds) -> Region:
        region = self.land & self.area
        if bounds.south_of:
            region &= self.south_of(bounds.south_of)
        if bounds.on_or_north_of:
            region &= ~self.south_of(bounds.on_or_north_of)
        if bounds.north_of:
            region &= ~self.south_of(bounds.north_of) & ~self.on_line(bounds.north_of)
        return region

    def distances(self, hexes: Iterable[Hex]) -> Distances:
        """How far each hex of the play area is, over land, from the nearest of these."""
        sources = self.regions.of(hexes)
        if sources not in self._distances:
            self._distances[sources] = Distances(self.regions, sources, self.land & self.area)
        return self._distances[sources]

    def line_stars(self, line: str) -> list[Hex]:
        return self._line_stars.get(line, [])

    # The edges of the map

    @cached_property
    def sources(self) -> dict[str, list[Hex]]:
        """Each side's sources of supply."""
        return {SOVIET: self._soviet_exits(ROADS), FINNISH: self._finnish_exits(ROADS)}

    @cached_property
    def entries(self) -> dict[str, list[Hex]]:
        """The edge hexes by which each side's reinforcements may come."""
        return {SOVIET: self._soviet_exits(MAIN_ROADS), FINNISH: self._finnish_exits(MAIN_ROADS)}

    def _soviet_exits(self, kinds: tuple[str, ...]) -> list[Hex]:
        south = self.south_of("MLR") & self.area
        exits = (hex for hex in self._ends(kinds) if len(self.grid.neighbours(hex)) < 6)
        return list(self._terms.soviet_entry) or [hex for hex in exits if self.is_in(south, hex)]

    def _finnish_exits(self, kinds: tuple[str, ...]) -> list[Hex]:
        """Where a route leaves the map, or else the play area, to the north or the west."""
        top, area = self.grid.size[1], self._terms.area
        exits = [hex for hex in self._ends(kinds) if self.numbers(hex)[0] == 1 or self.numbers(hex)[1] == top]
        for route in self.board.map.routes:
            for step in pairwise(route.hexes if route.kind in kinds else ()):
                for inner, outer in (step, step[::-1]):
                    column, row = self.numbers(outer)
                    if column < area.columns[0] or row > area.rows[1]:
                        exits.append(inner)
        return sorted({hex for hex in exits if self.is_in(self.area, hex)})

    def _ends(self, kinds: tuple[str, ...]) -> list[Hex]:
        routes = (route for route in self.board.map.routes if route.kind in kinds and route.hexes)
        return sorted({hex for route in routes for hex in (route.hexes[0], route.hexes[-1])})
