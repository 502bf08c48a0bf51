"""Where a game's places lie in VASSAL's windows, and which place a pixel is in."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil, floor
from pathlib import Path

from exporters.vassal import module_maps as maps
from exporters.vassal.commands import Spot
from exporters.vassal.module_maps import Point
from exporters.vassal.text import plain
from pbem.engine.grid import Grid, Sheet
from pbem.engine.pack import Pack, Tabletop
from pbem.vassal.board import cells_of, lay_out

MAIN_MAP = "Map"
CARD_TABLE = "Map of the cards"
"""No box can have this name, since it starts as the main map's does."""
ELIMINATED = "eliminated"

_USUAL_BOXES = {"pool": "Not in play", ELIMINATED: "Eliminated"}
_COLUMNS = 12
_MOST_ROWS = 8
_TABLETOP_SLOT = 112
CORNERS = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
"""A hex's corners from its centre, in thirds of the way to the next lane and in half hexes along it."""


class Places:
    """The main map, with one display in a tab for each of the pack's boxes."""

    def __init__(self, pack: Pack, folders: Sequence[Path] = (), tabletop: Tabletop | None = None) -> None:
        """`folders` hold the pack's own pictures: the grid is fitted to its map."""
        self.pack = pack
        self.folders = folders
        self.tabletop = tabletop
        self.board = lay_out(pack, folders, tabletop)
        self.displays = _name_displays(pack.boxes if pack.system else _USUAL_BOXES | pack.boxes)
        """The name of each box's map, by the box's id."""
        self._boxes = {name: box for box, name in self.displays.items()}
        self._slot = _TABLETOP_SLOT if tabletop else self.board.counter + 14
        self._rows = max(2, min(_MOST_ROWS, ceil(len(pack.units) / _COLUMNS)))

    @property
    def board_name(self) -> str:
        if self.tabletop is None:
            return MAIN_MAP
        scenario = next((s for s in self.pack.scenarios if s.tabletop == self.tabletop), None)
        return plain(f"Table {scenario.id}") if scenario else "Agreed table"

    def spot(self, place: str, slot: int = 0) -> Spot | None:
        """Where a piece in this place lies. A box has many slots, and starts again when all are full."""
        if place in self.displays:
            row, column = divmod(slot % (_COLUMNS * self._rows), _COLUMNS)
            half = self._slot // 2
            return Spot(self.displays[place], column * self._slot + half, row * self._slot + half)
        pixel = self.board.locate(place)
        return Spot(MAIN_MAP, *pixel) if pixel else None

    def place(self, spot: Spot) -> str | None:
        """The hex, box or point of the table that a piece lies in. The margins are no place."""
        if spot.map != MAIN_MAP:
            return self._boxes.get(spot.map or "")
        return self._point(spot, self.tabletop) if self.tabletop else self._hex(spot)

    def is_at(self, spot: Spot, place: str) -> bool:
        """Whether a piece lies in a place. On a table, that is as near as pixels allow."""
        return self.place(spot) == place or self.spot(place) == spot

    def describe(self, place: str | None) -> str:
        return "off the map" if place is None else f"in {self.displays.get(place, place)}"

    def main_board(self, image: str) -> maps.Board:
        return maps.Board(self.board_name, self.board.size, image, [*self._field(), *self._track_boxes()])

    def display_windows(self) -> Iterator[maps.MapWindow]:
        size = (_COLUMNS * self._slot, self._rows * self._slot)
        for name in self.displays.values():
            zone = maps.Zone(name, maps.rectangle(0, 0, *size), maps.Slots(self._slot))
            yield maps.MapWindow(name, [maps.Board("Display", size, zones=[zone])])

    def _hex(self, spot: Spot) -> str | None:
        grid = self.board.grid
        if grid is None:
            return None
        u, v = (spot.y, spot.x) if grid.sideways else (spot.x, spot.y)
        lane = floor((u - grid.x0) / grid.dx + 0.5)
        return self._hexes.get((lane, floor((v - grid.y0) / grid.dy - lane % 2 / 2 + 0.5)))

    def _point(self, spot: Spot, tabletop: Tabletop) -> str | None:
        left, top = self.board.origin
        x, y = (round(100 * pixels / self.board.pixels_per_inch) for pixels in (spot.x - left, spot.y - top))
        if not (0 <= x <= tabletop.width and 0 <= y <= tabletop.depth):
            return None
        return f"{x / 100:g},{y / 100:g}"

    @cached_property
    def _hexes(self) -> dict[Point, str]:
        return {cell: hex for hex, cell in self.board.cells.items()}

    def _field(self) -> Iterator[maps.Zone]:
        if self.tabletop:
            inches = maps.Inches(self.board.origin, self.board.pixels_per_inch)
            yield maps.Zone("", maps.rectangle(*self.board.field), inches)
        elif self.pack.map:
            yield from (self._sheet(self.pack.map.grid, sheet) for sheet in self.pack.map.grid.sheets)

    def _track_boxes(self) -> Iterator[maps.Zone]:
        half = self.board.track_box // 2
        for track in self.pack.tracks:
            for box, (x, y) in self.board.tracks[track.id].items():
                outline = maps.rectangle(x - half, y - half, x + half, y + half)
                yield maps.Zone(plain(f"{track.name}: {box}"), outline)

    def _sheet(self, grid: Grid, sheet: Sheet) -> maps.Zone:
        """All sheets lie on one lattice. Each is a zone, since each is numbered in its own way."""
        lattice = self.board.grid
        assert lattice is not None
        columns, rows = (
            range(sheet.left, sheet.left + sheet.columns),
            range(sheet.top, sheet.top + sheet.rows),
        )
        every = cells_of(grid.uncut)
        cells = [every[grid.uncut.hexes[column, row]] for column in columns for row in rows]
        lane, along = cells[0]
        column_cell, row_cell = (along, lane) if grid.pointy else (lane, along)
        lines = [
            _numbering(
                column_cell, sheet.first_column, sheet.column_step, grid.column_digits, grid, "columns"
            ),
            _numbering(row_cell, sheet.first_row, sheet.row_step, grid.row_digits, grid, "rows"),
        ]
        lanes, hexes = lines[::-1] if grid.pointy else lines
        geometry = (lattice.x0, lattice.y0, lattice.dx, lattice.dy, lattice.sideways)
        numbered = maps.HexGrid(*geometry, lanes, hexes, grid.row_first == grid.pointy, grid.separator)
        corners = [
            (round(lattice.x0 + u * lattice.dx / 3), round(lattice.y0 + v * lattice.dy / 2))
            for u, v in _outline(cells)
        ]
        outline = [(v, u) for u, v in corners] if lattice.sideways else corners
        return maps.Zone(plain(sheet.prefix), outline, numbered)


def _numbering(cell: int, first: int, step: int, digits: int, grid: Grid, axis: str) -> maps.Numbering:
    lettered = grid.letters == axis
    return maps.Numbering(cell, first - lettered, step < 0, digits, lettered)


def _outline(cells: list[Point]) -> list[Point]:
    """The corners round a block of hexes: the sides that no two of them share, joined end to end."""
    sides: dict[tuple[Point, Point], None] = {}
    for lane, along in cells:
        corners = [(3 * lane + u, 2 * along + lane % 2 + v) for u, v in CORNERS]
        sides |= dict.fromkeys(zip(corners, corners[1:] + corners[:1], strict=True))
    following = {start: end for start, end in sides if (end, start) not in sides}
    outline = [min(following)]
    while (corner := following[outline[-1]]) != outline[0]:
        outline.append(corner)
    return outline


def _name_displays(boxes: dict[str, str]) -> dict[str, str]:
    """Saved games know a map by its name alone, so no two may share one."""
    names: dict[str, str] = {}
    for box, title in boxes.items():
        name = plain(title or box)
        is_taken = name in (MAIN_MAP, "null", *names.values()) or name.startswith(MAIN_MAP)
        names[box] = plain(f"Box {len(names) + 1}: {title}") if is_taken else name
    return names
