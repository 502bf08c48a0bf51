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
"""The millimetres that colour runs on past the outer cuts, to hide a cut or a back that is a little off."""

_GUTTER = 9
_BETWEEN_COLOURS = 2 * BLEED + 1
_SIDE = 10
"""The margin to the left and right, which leaves room for three cards."""
_LARGE = 60
_MARK = (1.6, 4)


@dataclass(frozen=True)
class Cutout:
    """A piece's size in millimetres, and how to draw each side. It is drawn only when its page is."""

    size: Point
    front: Callable[[], Image.Image]
    back: Callable[[], Image.Image] | None = None
    colour: str = ""
    """Pieces share a cut only if they have the same."""


@dataclass(frozen=True)
class Strip:
    """A few rows of pieces of one size and colour that share their cuts, as on a die-cut sheet."""

    corner: Point
    columns: int
    pieces: Sequence[Cutout]

    @property
    def cells(self) -> tuple[int, int]:
        return self.columns, ceil(len(self.pieces) / self.columns)


def fits(size: Point, paper: Point) -> bool:
    left, top, right, bottom = usable(paper)
    return size[0] <= right - left and size[1] <= bottom - top


def lay_out_sheets(pieces: Sequence[Cutout], paper: Point) -> list[list[list[Strip]]]:
    """Each sheet as bands, and each band as strips side by side, in the order given. Every piece must fit."""
    _, top, _, bottom = usable(paper)
    sheets: list[list[list[Strip]]] = []
    y = bottom
    for (_, height), run in groupby(pieces, lambda piece: piece.size):
        waiting = list(run)
        while waiting:
            if y + height > bottom:
                sheets.append([])
                y = top
            rows = min(int((bottom - y) / height), 3 if height > _LARGE else 2)
            band = _take_band(waiting, y, rows, paper[0])
            sheets[-1].append(band)
            y += max(strip.cells[1] for strip in band) * height + _GUTTER
    return sheets


def _take_band(waiting: list[Cutout], y: float, rows: int, paper: float) -> list[Strip]:
    band, x, width = [], float(_SIDE), waiting[0].size[0]
    while waiting and (room := int((paper - _SIDE - x) / width)) > 0:
        alike = list(next(groupby(waiting[: room * rows], lambda piece: piece.colour))[1])
        band.append(Strip((x, y), ceil(len(alike) / rows), alike))
        del waiting[: len(alike)]
        x += band[-1].columns * width + _BETWEEN_COLOURS
    return band


def sheet_pages(title: str, pieces: Sequence[Cutout], paper: Point, fonts: Fonts) -> Iterator[Page]:
    """Each sheet's fronts and then, if any piece has a back, its backs in mirror order."""
    sheets = lay_out_sheets(pieces, paper)
    two_sided = any(piece.back for piece in pieces)
    advice = "Cut from mark to mark."
    if two_sided:
        advice = f"Print on both sides, flipped on the long edge. {advice}"
    for number, bands in enumerate(sheets, 1):
        for back in (False, True) if two_sided else (False,):
            heading = f"{title} · sheet {number} of {len(sheets)}" + (", back" if back else "")
            page = new_page(paper, heading, advice, fonts)
            for band in bands:
                _place_band(page, band, back)
            yield page


def _place_band(page: Page, band: Sequence[Strip], back: bool) -> None:
    (width, height), top = band[0].pieces[0].size, band[0].corner[1]
    rows, (near, far) = max(strip.cells[1] for strip in band), _MARK
    bottom, cuts = top + rows * height, []
    for strip in band:
        left = page.size[0] - strip.corner[0] - strip.columns * width if back else strip.corner[0]
        _place_strip(page, strip, left, back)
        cuts += [left + column * width for column in range(strip.columns + 1)]
    for x in cuts:
        page.lines += [((x, top - near), (x, top - far)), ((x, bottom + near), (x, bottom + far))]
    left, right = min(cuts), max(cuts)
    for y in (top + row * height for row in range(rows + 1)):
        page.lines += [((left - near, y), (left - far, y)), ((right + near, y), (right + far, y))]


def _place_strip(page: Page, strip: Strip, left: float, back: bool) -> None:
    """The pictures side by side, with their bleed all round."""
    (columns, rows), size, top = strip.cells, strip.pieces[0].size, strip.corner[1]
    pictures = {}
    for index, piece in enumerate(strip.pieces):
        row, column = divmod(index, columns)
        if draw := piece.back if back else piece.front:
            pictures[columns - 1 - column if back else column, row] = draw()
    if not pictures:
        return
    width, height = next(iter(pictures.values())).size
    pen = Pen.blank(columns * width, rows * height, colour=strip.pieces[0].colour or WHITE)
    for (column, row), picture in pictures.items():
        pen.stamp(picture.resize((width, height)), ((column + 0.5) * width, (row + 0.5) * height))
    bleed = round(BLEED * width / size[0])
    across, down = bleed * size[0] / width, bleed * size[1] / height
    box = left - across, top - down, left + columns * size[0] + across, top + rows * size[1] + down
    page.pictures.append((_extended(pen.image, bleed), box))


def _extended(picture: Image.Image, reach: int) -> Image.Image:
    """The picture with its outermost pixels repeated on every side."""
    for _ in range(2):
        width, height = picture.size
        wide = picture.crop((-reach, 0, width + reach, height))
        wide.paste(picture.crop((0, 0, 1, height)).resize((reach, height)), (0, 0))
        wide.paste(picture.crop((width - 1, 0, width, height)).resize((reach, height)), (width + reach, 0))
        picture = wide.transpose(Image.Transpose.TRANSPOSE)
    return picture
