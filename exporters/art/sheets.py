"""Counter sheets to print on both sides and cut out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from PIL import Image

from exporters.art.colours import WHITE
from exporters.art.lettering import Fonts
from exporters.art.paper import new_page, usable
from exporters.art.pdf import Page
from exporters.art.pen import Pen
from exporters.art.records import Point

BLEED = 1.0
"""The millimetres that colour runs on past the outer cuts, to hide a back that is printed a little off."""

_GUTTER = 9
_MARK = (1.6, 4)


@dataclass(frozen=True)
class Cutout:
    """A piece's size in millimetres, and how to draw each side. It is drawn only when its page is."""

    size: Point
    front: Callable[[], Image.Image]
    back: Callable[[], Image.Image] | None = None


@dataclass(frozen=True)
class Strip:
    """One or two rows of equal pieces that share their cuts, as on a die-cut sheet."""

    corner: Point
    columns: int
    pieces: Sequence[Cutout]

    @property
    def cells(self) -> tuple[int, int]:
        return self.columns, ceil(len(self.pieces) / self.columns)


def fits(size: Point, paper: Point) -> bool:
    left, top, right, bottom = usable(paper)
    return size[0] <= right - left and size[1] <= bottom - top


def lay_out_sheets(pieces: Sequence[Cutout], paper: Point) -> list[list[Strip]]:
    """The strips of each sheet, in the order given. Every piece must fit."""
    left, top, right, bottom = usable(paper)
    sheets: list[list[Strip]] = []
    y = bottom
    for (width, height), run in groupby(pieces, lambda piece: piece.size):
        waiting = list(run)
        columns = int((right - left) / width)
        while waiting:
            if y + height > bottom:
                sheets.append([])
                y = top
            rows = 2 if y + 2 * height <= bottom else 1
            strip = Strip(((paper[0] - columns * width) / 2, y), columns, waiting[: columns * rows])
            sheets[-1].append(strip)
            del waiting[: columns * rows]
            y += strip.cells[1] * height + _GUTTER
    return sheets


def sheet_pages(title: str, pieces: Sequence[Cutout], paper: Point, fonts: Fonts) -> Iterator[Page]:
    """Each sheet's fronts and then, if any piece has a back, its backs in mirror order."""
    sheets = lay_out_sheets(pieces, paper)
    two_sided = any(piece.back for piece in pieces)
    advice = "Cut from mark to mark."
    if two_sided:
        advice = f"Print on both sides, flipped on the long edge. {advice}"
    for number, strips in enumerate(sheets, 1):
        for back in (False, True) if two_sided else (False,):
            heading = f"{title} · sheet {number} of {len(sheets)}" + (", back" if back else "")
            page = new_page(paper, heading, advice, fonts)
            for strip in strips:
                _place(page, strip, back)
            yield page


def _place(page: Page, strip: Strip, back: bool) -> None:
    (width, height), rows = strip.pieces[0].size, strip.cells[1]
    columns = min(strip.columns, len(strip.pieces))
    left, top = strip.corner
    if back:
        left = page.size[0] - left - columns * width
    right, bottom = left + columns * width, top + rows * height
    pictures = {}
    for index, piece in enumerate(strip.pieces):
        row, column = divmod(index, columns)
        if draw := piece.back if back else piece.front:
            pictures[columns - 1 - column if back else column, row] = draw()
    if pictures:
        picture, (across, down) = _joined(pictures, (columns, rows), (width, height))
        page.pictures.append((picture, (left - across, top - down, right + across, bottom + down)))
    near, far = _MARK
    for x in (left + column * width for column in range(columns + 1)):
        page.lines += [((x, top - near), (x, top - far)), ((x, bottom + near), (x, bottom + far))]
    for y in (top + row * height for row in range(rows + 1)):
        page.lines += [((left - near, y), (left - far, y)), ((right + near, y), (right + far, y))]


def _joined(
    pictures: dict[tuple[int, int], Image.Image], cells: tuple[int, int], size: Point
) -> tuple[Image.Image, Point]:
    """The pictures side by side, and the millimetres of bleed around them."""
    width, height = next(iter(pictures.values())).size
    bleed = round(BLEED * width / size[0])
    pen = Pen.blank(cells[0] * width, cells[1] * height, colour=WHITE)
    for (column, row), picture in pictures.items():
        pen.stamp(picture.resize((width, height)), ((column + 0.5) * width, (row + 0.5) * height))
    return _extended(pen.image, bleed), (bleed * size[0] / width, bleed * size[1] / height)


def _extended(picture: Image.Image, reach: int) -> Image.Image:
    """The picture with its outermost pixels repeated on every side."""
    for _ in range(2):
        width, height = picture.size
        wide = picture.crop((-reach, 0, width + reach, height))
        wide.paste(picture.crop((0, 0, 1, height)).resize((reach, height)), (0, 0))
        wide.paste(picture.crop((width - 1, 0, width, height)).resize((reach, height)), (width + reach, 0))
        picture = wide.transpose(Image.Transpose.TRANSPOSE)
    return picture
