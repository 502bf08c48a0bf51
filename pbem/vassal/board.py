"""Where every hex, track box and point of a table lies on the board's picture. Nothing is painted here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path

from exporters.art.layout import HEX, INCH, MARGIN, NARROWEST_PANEL, TRACK_BOX, HexGrid, Panel, lay_out_panel
from exporters.art.records import COUNTER, MOST_PIXELS, ArtError, Legend, Pixel
from pbem.engine.grid import Cell, Grid, Hex
from pbem.engine.pack import Pack, Picture, Tabletop
from pbem.engine.packs import pack_image
from pbem.engine.packs.anchors import Projection, middle_of, projection_of
from pbem.errors import PbemError
from pbem.vassal.legend import legend_of

SAVE_AGAIN = "Save it again as a PNG or JPEG, smaller if need be."

_COLUMN = round(HEX * sqrt(3) / 2)
_SMALLEST_COUNTER, _LARGEST_COUNTER = 40, 240
_BARE_TABLE = (2400, 1500)
_INCHES = re.compile(r"(-?\d{1,4}(?:\.\d{1,9})?), ?(-?\d{1,4}(?:\.\d{1,9})?)", re.ASCII)


@dataclass(frozen=True)
class Board:
    """All in pixels of the board's picture."""

    size: Pixel
    field: tuple[int, int, int, int]
    """The playing area: left, top, right and bottom."""
    counter: int
    grid: HexGrid | None
    cells: dict[Hex, Cell]
    """Each hex's column and row in `grid`."""
    centres: dict[Hex, Pixel]
    tracks: dict[str, dict[str, Pixel]]
    track_box: int
    pixels_per_inch: int
    """Of a tabletop; 0 on any other board."""
    picture: Path | None
    """The pack's own image of the map, if it is on this computer."""
    straightening: Projection | None
    """From the board to that image, unless it lies on the board as it is."""
    legend: Legend
    panel: Panel
    panel_top: int

    @property
    def origin(self) -> Pixel:
        return self.field[:2]

    def locate(self, place: str) -> Pixel | None:
        """The pixel of a hex, or of `x,y` in inches on a tabletop; None for a place off the board."""
        if self.pixels_per_inch and (inches := _INCHES.fullmatch(place)):
            x, y = (round(float(number) * self.pixels_per_inch) for number in inches.groups())
            return self.origin[0] + x, self.origin[1] + y
        return self.centres.get(place)


def lay_out(
    pack: Pack, folders: Sequence[Path] = (), tabletop: Tabletop | None = None, *, shows_data: bool = False
) -> Board:
    """The board of a tabletop if one is given, else of the pack's map, else a bare table."""
    board = None if tabletop else pack.map
    cells = cells_of(board.grid) if board else {}
    picture = pack_image(folders, board.picture.file) if board and board.picture else None
    grid, counter, straightening = None, COUNTER, None
    if board and board.picture and picture:
        from exporters.art.images import picture_size

        with explained():
            size = picture_size(picture)
        if len(board.picture.anchors) > 2:
            grid, size, straightening = _straightened_grid(board.grid.uncut, board.picture, size)
        else:
            grid = _fitted_grid(board.picture, cells_of(board.grid.uncut), board.grid.pointy)
        field = (0, 0, *size)
        counter = min(max(round(grid.dy * COUNTER / HEX), _SMALLEST_COUNTER), _LARGEST_COUNTER)
    elif board:
        grid, field = _drawn_grid(board.grid)
    else:
        width, depth = (_pixels(tabletop.width), _pixels(tabletop.depth)) if tabletop else _BARE_TABLE
        field = (MARGIN, MARGIN + 24, MARGIN + width, MARGIN + 24 + depth)

    scale = counter / COUNTER
    legend = legend_of(pack, tabletop, folders, own_picture=picture is not None, shows_data=shows_data)
    width = max(field[2] + field[0], ceil(NARROWEST_PANEL * scale))
    panel = lay_out_panel(int(width / scale), [len(track.boxes) for track in pack.tracks], legend.entries)
    top = field[3] + (44 if tabletop else 20)
    size = width, top + ceil(panel.height * scale)
    if size[0] * size[1] > MOST_PIXELS * 1.25:
        raise PbemError(
            f"The board of {pack.title} would be {size[0]:,} by {size[1]:,} pixels: too large to draw.",
            "Use fewer hexes, or give the pack a smaller picture of the map.",
            reason="too-large",
        )
    tracks = {
        track.id: {
            box: (round(block.centre(index)[0] * scale), top + round(block.centre(index)[1] * scale))
            for index, box in enumerate(track.boxes)
        }
        for track, block in zip(pack.tracks, panel.tracks, strict=True)
    }
    return Board(
        size=size,
        field=field,
        counter=counter,
        grid=grid,
        cells=cells,
        centres={hex: grid.centre(*cell) for hex, cell in cells.items()} if grid else {},
        tracks=tracks,
        track_box=round(TRACK_BOX * scale),
        pixels_per_inch=INCH if tabletop else 0,
        picture=picture,
        straightening=straightening,
        legend=legend,
        panel=panel,
        panel_top=top,
    )


@contextmanager
def explained(hint: str = SAVE_AGAIN) -> Iterator[None]:
    """Turn the failure to read or make a picture into advice."""
    try:
        yield
    except ArtError as error:
        raise PbemError(f"{error}.", hint, reason="image") from error


def _pixels(hundredths: int) -> int:
    return max(1, hundredths * INCH // 100)


def cells_of(grid: Grid) -> dict[Hex, Cell]:
    """VASSAL's odd columns are always the lower ones, so a board whose first is lower starts at column 1."""
    skip = int(grid.shifted == "first")
    if grid.pointy:
        return {hex: (row + skip, column) for hex, (column, row) in grid.cells.items()}
    return {hex: (column + skip, row) for hex, (column, row) in grid.cells.items()}


def _drawn_grid(grid: Grid) -> tuple[HexGrid, tuple[int, int, int, int]]:
    lanes, length = grid.size[::-1] if grid.pointy else grid.size
    x0 = MARGIN + _COLUMN * 2 // 3 - _COLUMN * (grid.shifted == "first")
    along, across = MARGIN + lanes * _COLUMN + _COLUMN // 3, MARGIN + length * HEX + HEX // 2
    field = (MARGIN, MARGIN, across, along) if grid.pointy else (MARGIN, MARGIN, along, across)
    return HexGrid(x0, MARGIN + HEX // 2, _COLUMN, HEX, grid.pointy), field


def _straightened_grid(grid: Grid, picture: Picture, size: Pixel) -> tuple[HexGrid, Pixel, Projection]:
    """A regular grid, the size of the picture once it fits that grid, and the way back to the picture."""
    projection, middle = projection_of(grid, picture.anchors), middle_of(grid)
    dy = 2 * round(projection.scale(middle) / 2)  # VASSAL halves it, and drops any fraction.
    upright = HexGrid(0, 0, round(dy * sqrt(3) / 2), dy, grid.pointy)
    scale, back = _hex_size(upright), projection.inverse()
    corners = [back((x, y)) for x in (0, size[0]) for y in (0, size[1]) if back.depth((x, y)) > 0]
    # The table in the background of a photograph can stretch far away.
    left, top = (max(min(0, *(at[i] for at in corners)), -2 * middle[i] - 9) for i in (0, 1))
    right, bottom = (min(max(2 * middle[i], *(at[i] for at in corners)), 4 * middle[i] + 9) for i in (0, 1))
    hex, cell = next(iter(cells_of(grid).items()))
    centre = grid.centre(hex)
    x, y = round((centre[0] - left) * scale[0]), round((centre[1] - top) * scale[1])
    x0, y0 = x - upright.centre(*cell)[0], y - upright.centre(*cell)[1]
    origin = centre[0] - x / scale[0], centre[1] - y / scale[1]
    return (
        HexGrid(*((y0, x0) if grid.pointy else (x0, y0)), upright.dx, dy, grid.pointy),
        (ceil((right - left) * scale[0]), ceil((bottom - top) * scale[1])),
        projection.seen_from(origin, (1 / scale[0], 1 / scale[1])),
    )


def _hex_size(grid: HexGrid) -> tuple[float, float]:
    """The pixels in one of `Grid.centre`'s units, across and down."""
    between_lanes = grid.dx * 2 / sqrt(3)
    return (grid.dy, between_lanes) if grid.sideways else (between_lanes, grid.dy)


def _fitted_grid(picture: Picture, cells: dict[Hex, Cell], pointy: bool) -> HexGrid:
    """The grid through the picture's reference hexes. Scans are stretched, so each axis has its own scale."""
    marks = [(cells[hex], at[::-1] if pointy else at) for hex, at in picture.anchors.items() if hex in cells]
    columns = sorted((column, at[0]) for (column, _), at in marks)
    rows = sorted((row + column % 2 / 2, at[1]) for (column, row), at in marks)
    dx, dy = _slope(columns), _slope(rows)
    if dy is None or (dx and rows[-1][0] - rows[0][0] < 1):
        dy = (dx or 0) * 2 / sqrt(3)
    if dx is None:
        dx = dy * sqrt(3) / 2
    if min(dx, dy) < 8:
        raise PbemError(
            f"The reference hexes of {picture.file} do not fit the map's grid.",
            "Give the pixel centres of two hexes far apart, counted from the picture's top left corner, "
            "and check which way the hexes are numbered.",
            reason="image",
        )
    x0, y0 = columns[0][1] - columns[0][0] * dx, rows[0][1] - rows[0][0] * dy
    return HexGrid(round(x0), round(y0), dx, dy, pointy)


def _slope(marks: Sequence[tuple[float, int]]) -> float | None:
    if not marks or marks[0][0] == marks[-1][0]:
        return None
    return (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])
