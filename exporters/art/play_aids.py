"""Pages to keep beside the map: charts, and orders of battle. Lengths are in millimetres."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PIL import Image

from exporters.art.charts import draw_chart
from exporters.art.colours import FRAME, INK, PAPER, WHITE
from exporters.art.lettering import Fonts
from exporters.art.paper import new_page, usable
from exporters.art.pdf import Page
from exporters.art.pen import Pen
from exporters.art.records import Point, Table

_CHART_PIXEL = 0.2
_CHART_ZOOM = 2.4
_MOST_ROWS = 32
"""A longer chart is printed in parts, each with the headings."""
_GAP = 5

_PER_MM = 12
_TITLE, _HEADING, _CAPTION = 11, 7.5, 5.5


@dataclass(frozen=True)
class Force:
    """Units that start or arrive together: how to draw each, and what to write beneath it."""

    heading: str
    units: Sequence[tuple[Callable[[], Image.Image], str]]


def chart_pages(title: str, tables: Iterable[Table], paper: Point, fonts: Fonts) -> Iterator[Page]:
    """In the order given, side by side where there is room. One that is too large is made smaller."""
    left, top, right, bottom = usable(paper)
    page, x, y, below = new_page(paper, title, "", fonts), left, top, top
    for part in (part for table in tables for part in _parts(table)):
        picture = draw_chart(part, fonts, _CHART_ZOOM)
        pixel = min(
            _CHART_PIXEL / _CHART_ZOOM, (right - left) / picture.width, (bottom - top) / picture.height
        )
        width, height = picture.width * pixel, picture.height * pixel
        if x > left and (x + width > right or y + height > bottom):
            x, y = left, below + _GAP
        if y > top and y + height > bottom:
            yield page
            page, y, below = new_page(paper, title, "", fonts), top, top
        page.pictures.append((picture, (x, y, x + width, y + height)))
        x, below = x + width + _GAP, max(below, y + height)
    yield page


def force_pages(
    title: str, side: str, forces: Sequence[Force], counter: float, paper: Point, fonts: Fonts
) -> Iterator[Page]:
    """One side's units at true size, so that the counters can be sorted onto them."""
    left, top, right, bottom = usable(paper)
    width, cell = right - left, (counter + 2.6, counter + _CAPTION)
    columns = int(width / cell[0])

    def begin() -> Pen:
        pen = Pen.blank(width, bottom - top, _PER_MM, WHITE)
        pen.text(side, (0, 3.5), fonts.bold, 6, FRAME, width=width, align="left")
        return pen

    def finish(pen: Pen) -> Page:
        page = new_page(paper, title, "", fonts)
        page.pictures.append((pen.image, (left, top, right, bottom)))
        return page

    pen, y = begin(), float(_TITLE)
    for force in forces:
        for first in range(0, len(force.units), columns):
            if y + cell[1] + (_HEADING if first == 0 else 0) > bottom - top:
                yield finish(pen)
                pen, y = begin(), _TITLE
            if first == 0 or y == _TITLE:
                pen.rectangle((0, y, width, y + _HEADING - 2), FRAME)
                pen.text(force.heading, (2, y + 2.75), fonts.bold, 2.6, PAPER, width=width - 4, align="left")
                y += _HEADING
            for column, (draw, caption) in enumerate(force.units[first : first + columns]):
                x, size = (column + 0.5) * cell[0], round(counter * _PER_MM)
                pen.stamp(draw().resize((size, size), Image.Resampling.LANCZOS), (x, y + counter / 2))
                _caption(pen.at((x, y + counter), 0.25), caption, (cell[0] - 0.6) * 4, fonts)
            y += cell[1]
    yield finish(pen)


def _caption(pen: Pen, text: str, width: float, fonts: Fonts) -> None:
    first, *rest = fonts.plain.wrap(text, 6, width) or [""]
    pen.text(first, (0, 6 if rest else 8), fonts.plain, 6 if rest else 8, INK, width=width)
    pen.text(" ".join(rest), (0, 15), fonts.plain, 6, INK, width=width)


def _parts(table: Table) -> Iterator[Table]:
    headings, *rows = table.rows
    for first in range(0, len(rows), _MOST_ROWS):
        notes = table.notes if first + _MOST_ROWS >= len(rows) else ""
        yield replace(table, rows=(headings, *rows[first : first + _MOST_ROWS]), notes=notes)
