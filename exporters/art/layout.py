"""Where things are on a board: its hexes, and the panel below them with the title, tracks and legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, dist, floor

from exporters.art.records import Pixel, Point

HEX = 90
"""From the centre of a drawn hex to its neighbour's."""
INCH = 48
"""An inch of a tabletop."""
MARGIN = 48
TRACK_BOX = 84
LEGEND_ENTRY = (250, 62)
HEADING = 34
_TITLE = (760, 158)
_GAP = 44


@dataclass(frozen=True)
class HexGrid:
    """A grid as VASSAL defines one: odd columns lie lower, and `sideways` swaps the two axes."""

    x0: int
    y0: int
    dx: float
    dy: float
    sideways: bool = False

    def centre(self, column: int, row: int) -> Pixel:
        u = int(self.x0 + column * self.dx)
        v = int(self.y0 + row * self.dy + int(self.dy / 2) * (column % 2))
        return (v, u) if self.sideways else (u, v)

    def nearest(self, point: Point) -> Pixel:
        """The centre of the cell that a point is in."""
        u, v = point[::-1] if self.sideways else point
        left = floor((u - self.x0) / self.dx)
        cells = ((column, round((v - self.y0) / self.dy - column % 2 / 2)) for column in (left, left + 1))
        return min((self.centre(*cell) for cell in cells), key=lambda centre: dist(centre, point))

    def corners(self) -> list[Point]:
        """A hex's corners, from its centre. Side `i` runs from corner `i` to the next."""
        u, v = self.dx / 3, self.dy / 2
        return self._turned([(2 * u, 0), (u, v), (-u, v), (-2 * u, 0), (-u, -v), (u, -v)])

    def steps(self) -> list[Point]:
        """The way from a hex's centre to its neighbour's across each side."""
        u, v = self.dx, self.dy / 2
        return self._turned([(u, v), (0, 2 * v), (-u, v), (-u, -v), (0, -2 * v), (u, -v)])

    def _turned(self, points: list[Point]) -> list[Point]:
        return [(v, u) for u, v in points] if self.sideways else points


@dataclass(frozen=True)
class Block:
    """Equal cells in rows, under a heading."""

    left: int
    top: int
    cell: Pixel
    columns: int

    def centre(self, index: int) -> Pixel:
        row, column = divmod(index, self.columns)
        width, height = self.cell
        return self.left + column * width + width // 2, self.top + HEADING + row * height + height // 2


@dataclass(frozen=True)
class Panel:
    width: int
    height: int
    title: Block
    tracks: tuple[Block, ...]
    legend: Block


NARROWEST_PANEL = _TITLE[0] + 2 * _GAP


def lay_out_panel(width: int, tracks: Sequence[int], legend: int) -> Panel:
    """Set the title, tracks of so many boxes and a legend of so many entries side by side, as room allows."""
    wanted = [
        (_TITLE, 1, 1),
        *(((TRACK_BOX, TRACK_BOX), boxes, ceil(boxes / 2) if boxes > 8 else boxes) for boxes in tracks),
        (LEGEND_ENTRY, legend, ceil(legend / 3)),
    ]
    blocks = []
    left, top, bottom = _GAP, 0, 0
    for cell, count, columns in wanted:
        columns = max(1, min(columns, (width - 2 * _GAP) // cell[0]))
        if left + columns * cell[0] > width - _GAP:
            left, top = _GAP, bottom + _GAP // 2
        blocks.append(Block(left, top, cell, columns))
        left += columns * cell[0] + _GAP
        bottom = max(bottom, top + HEADING + ceil(count / columns) * cell[1])
    return Panel(width, bottom + _GAP, blocks[0], tuple(blocks[1:-1]), blocks[-1])
