"""The map as one scenario uses it. Nothing here changes in play."""

from collections.abc import Sequence
from functools import cache, cached_property

from pbem.engine.grid import Cell, Grid, Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.terrain import Effect, HexMap, TerrainChart, parse_effect
from pbem.engine.orders import Ban
from pbem.engine.pack import Pack
from pbem.rules.karelia44.scenario import LINES, Bounds, Campaign, Terms
from pbem.rules.karelia44.state import FINNISH, SOVIET

ROADS = ("road", "track", "rail")
MAIN_ROADS = ("road", "rail")

_OUT_OF_PLAY = Ban("play area", "it is outside this scenario's part of the map", "Choose another hex.")


def printed_corner(grid: Grid) -> Cell:
    """The numbers of the south-west hex, on a map that is numbered the way the published one is."""
    sheet, *others = grid.sheets
    if others or (sheet.column_step, sheet.row_step) != (1, -1):
        return 1, 1
    return sheet.first_column, sheet.first_row - sheet.rows + 1


class KareliaMap(HexMap):
    roads = ROADS

    def __init__(self, pack: Pack, board: Board, campaign: Campaign, terms: Terms, corner: Cell) -> None:
        """`corner` is the column and row that scenarios give to the south-west hex."""
        *movers, combat = pack.charts["terrain"].columns
        super().__init__(board, TerrainChart(pack, movers))
        self._campaign, self._terms = campaign, terms
        (west, south), (width, height) = corner, self.grid.size
        # A column or row that an owner has added before the first is in play wherever the first is.
        self._columns = [max(west + column, 1) for column in range(width)]
        self._rows = [max(south + row, 1) for row in reversed(range(height))]
        self.effects = {kind: parse_effect(row[combat]) or Effect() for kind, row in self.chart.rows.items()}
        self.line = {hex: line for line in LINES for hex in board.on_routes(line)}
        self.road_hexes = frozenset(board.on_routes(*ROADS))
        self.area = self.block(terms.area.columns, terms.area.rows)
        self.stars = {
            hex: worth
            for hex, worth in sorted(board.stars.items())
            if self.is_in(self.area, hex) and hex not in terms.ignored_stars
        }
        self._line_stars = {line: [h for h in self.stars if self.line.get(h) == line] for line in LINES}

    def numbers(self, hex: Hex) -> tuple[int, int]:
        """A hex's column and row, which rise to the east and the north."""
        column, row = self.grid.cells[hex]
        return self._columns[column], self._rows[row]

    def block(self, columns: tuple[int, int], rows: tuple[int, int]) -> Region:
        (west, east), (south, north) = columns, rows
        across = {index for index, number in enumerate(self._columns) if west <= number <= east}
        down = {index for index, number in enumerate(self._rows) if south <= number <= north}
        outside = [hex for hex, (c, r) in self.grid.cells.items() if c not in across or r not in down]
        return self.regions.everywhere & ~self.regions.of(outside)

    # Movement

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        """By road where that is cheaper."""
        cost = self.cross_country(start, end, mover)
        if cost is _OUT_OF_PLAY or end not in self.road_hexes:
            return cost
        if not (by_road := [it for it in self.by_road(start, end, mover) if it]):
            return cost
        return min(by_road) if isinstance(cost, Ban) else min(cost, *by_road)

    def cross_country(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        return super().cross_country(start, end, mover) if self.is_in(self.area, end) else _OUT_OF_PLAY

    def obstacles(self, start: Hex, end: Hex, mover: int) -> Sequence[str]:
        hexside = self.board.hexside(start, end)
        return (*hexside, self.line[end]) if end in self.line else hexside

    def terrain_ban(self, kind: str, mover: int) -> Ban:
        who = "motorized units" if mover else "units on foot"
        return Ban("1.3a", f"{self.chart.name(kind)} is closed to {who}", "Choose another way.")

    # Regions

    @cached_property
    def land(self) -> Region:
        """Where a unit on foot can stand, on the whole map."""
        is_water = cache(lambda kinds: self.chart.prohibited(kinds, 0))
        water = [hex for hex, place in self.board.map.places.items() if is_water(place.terrain)]
        return self.regions.everywhere & ~self.regions.of(hex for hex in water if hex not in self.road_hexes)

    @cached_property
    def play_area(self) -> Region:
        return self.land & self.area

    def on_line(self, line: str) -> Region:
        return self.regions.of(self.board.on_routes(line))

    def south_of(self, line: str) -> Region:
        return self.regions.flood(
            self.regions.bit[self._campaign.southern_hex], self.land & ~self.on_line(line)
        )

    def inside(self, bounds: Bounds) -> Region:
        region = self.play_area
        if bounds.south_of:
            region &= self.south_of(bounds.south_of)
        if bounds.on_or_north_of:
            region &= ~self.south_of(bounds.on_or_north_of)
        if bounds.north_of:
            region &= ~self.south_of(bounds.north_of) & ~self.on_line(bounds.north_of)
        return region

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
        (west, _), (_, north) = self._terms.area.columns, self._terms.area.rows
        exits = [hex for hex in self._ends(kinds) if 0 in self.grid.cells[hex]]
        numbered = ((hex, *self.numbers(hex)) for hex in self.road_hexes)
        beyond = {hex for hex, column, row in numbered if column < west or row > north}
        for a, b in self.board.links(*kinds) if beyond else ():
            exits += (inner for inner, outer in ((a, b), (b, a)) if outer in beyond)
        return sorted({hex for hex in exits if self.is_in(self.area, hex)})

    def _ends(self, kinds: tuple[str, ...]) -> list[Hex]:
        routes = (route for route in self.board.map.routes if route.kind in kinds and route.hexes)
        return sorted({hex for route in routes for hex in (route.hexes[0], route.hexes[-1])})
