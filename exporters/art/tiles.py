"""A map at true size, on as many pages as it takes."""

from collections.abc import Iterator
from math import ceil

from PIL import Image

from exporters.art.lettering import Fonts
from exporters.art.paper import new_page, usable
from exporters.art.pdf import Page
from exporters.art.records import Point

OVERLAP = 6
"""The millimetres that a page repeats of the next, to the right and below, for pasting."""

_ADVICE = (
    "Cut off the left and top margins at the marks; paste the edges to the inner marks of the pages before."
)


def tiling(size: Point, paper: Point) -> tuple[Point, int, int]:
    """The paper, upright or on its side, that takes fewest pages; and how many columns and rows of them."""
    ways = []
    for way in (paper, paper[::-1]):
        columns, rows = (
            max(1, ceil((whole - OVERLAP) / step)) for whole, step in zip(size, _steps(way), strict=True)
        )
        ways.append((way, columns, rows))
    return min(ways, key=lambda way: way[1] * way[2])


def tile_pages(title: str, picture: Image.Image, size: Point, paper: Point, fonts: Fonts) -> Iterator[Page]:
    """Row by row from the top left. `size` is the whole picture's, in millimetres."""
    paper, columns, rows = tiling(size, paper)
    (across, down), (left, top, _, _) = _steps(paper), usable(paper)
    per_mm = picture.width / size[0]
    for row in range(rows):
        for column in range(columns):
            heading = f"{title} · row {row + 1} of {rows}, column {column + 1} of {columns}"
            page = new_page(paper, heading, _ADVICE if columns * rows > 1 else "", fonts)
            x, y = column * across, row * down
            ends = min(x + across + OVERLAP, size[0]), min(y + down + OVERLAP, size[1])
            x0, y0, x1, y1 = (round(length * per_mm) for length in (x, y, *ends))
            right, bottom = left + ends[0] - x, top + ends[1] - y
            box = (
                left + x0 / per_mm - x,
                top + y0 / per_mm - y,
                left + x1 / per_mm - x,
                top + y1 / per_mm - y,
            )
            page.pictures.append((picture.crop((x0, y0, x1, y1)), box))
            is_last_column, is_last_row = column == columns - 1, row == rows - 1
            for cut in (left,) if is_last_column else (left, left + across):
                page.lines += [((cut, top - 1), (cut, top - 5)), ((cut, bottom + 1), (cut, bottom + 3))]
            for cut in (top,) if is_last_row else (top, top + down):
                page.lines += [((left - 1, cut), (left - 5, cut)), ((right + 1, cut), (right + 5, cut))]
            yield page


def _steps(paper: Point) -> Point:
    left, top, right, bottom = usable(paper)
    return right - left - OVERLAP, bottom - top - OVERLAP
