"""A chart as a picture."""

from itertools import accumulate

from PIL import Image

from exporters.art.colours import AMBER, FRAME, INK, PAPER, WHITE, mix
from exporters.art.lettering import Font, Fonts
from exporters.art.pen import Pen
from exporters.art.records import Cell, Table

_SIZE, _LEADING, _PAD, _EDGE = 11, 18, 11, 16
_WIDEST_CELL = 300
_TITLE = 44
_STAND_IN = "#fbe7b9"
_KEY = "* Stand-in: our own value, not a published one."


def draw_chart(table: Table, fonts: Fonts, scale: float = 1) -> Image.Image:
    """Stand-in cells are tinted, slanted and starred, so that they show in grey too."""
    cells = [[_lines(cell, fonts.bold) for cell in row] for row in table.rows]
    widths = [_column_width(column, fonts.bold) for column in zip(*cells, strict=True)]
    least = min(max(fonts.bold.width(table.title, 16) + 8, 340), 700)
    widths = [width + int(max(0, least - sum(widths)) / len(widths)) for width in widths]
    xs = list(accumulate(widths, initial=_EDGE))
    ys = list(accumulate((_LEADING * max(map(len, row)) + 10 for row in cells), initial=_TITLE + _EDGE))
    notes = [(line, INK) for line in fonts.plain.wrap(table.notes, 10, sum(widths))]
    if any(cell.stand_in for row in table.rows for cell in row):
        notes.insert(0, (_KEY, AMBER))

    pen = Pen.blank(xs[-1] + _EDGE, ys[-1] + _EDGE + _LEADING * len(notes) + 4, scale, PAPER)
    pen.rectangle((0, 0, xs[-1] + _EDGE, _TITLE), FRAME)
    pen.text(table.title, (_EDGE, _TITLE / 2), fonts.bold, 16, PAPER, width=sum(widths), align="left")
    for r, row in enumerate(table.rows):
        for c, cell in enumerate(row):
            fill, ink, font = _look(cell, r, c, fonts)
            box = (xs[c], ys[r], xs[c + 1] + 1, ys[r + 1] + 1)
            pen.rectangle(box, fill)
            pen.frame(box, mix(FRAME, PAPER, 0.65))
            for index, line in enumerate(cells[r][c]):
                y = (ys[r] + ys[r + 1]) / 2 + _LEADING * (index - (len(cells[r][c]) - 1) / 2)
                pen.text(line, ((xs[c] + xs[c + 1]) / 2, y), font, _SIZE, ink, width=widths[c] - _PAD)
    pen.frame((xs[0], ys[0], xs[-1] + 1, ys[-1] + 1), FRAME)
    for index, (line, ink) in enumerate(notes):
        at = (_EDGE, ys[-1] + _LEADING * (index + 1))
        pen.text(line, at, fonts.plain, 10, ink, width=sum(widths) + 2, align="left")
    return pen.image


def _lines(cell: Cell, font: Font) -> list[str]:
    text = f"{cell.text}*" if cell.stand_in else cell.text
    return font.wrap(text, _SIZE, _WIDEST_CELL) or [""]


def _column_width(column: tuple[list[str], ...], font: Font) -> int:
    widest = max(font.width(line, _SIZE) for lines in column for line in lines)
    return round(min(max(widest, 30), _WIDEST_CELL)) + 2 * _PAD


def _look(cell: Cell, row: int, column: int, fonts: Fonts) -> tuple[str, str, Font]:
    if row == 0:
        return mix(FRAME, PAPER, 0.2), WHITE, fonts.bold
    if column == 0:
        return mix(FRAME, PAPER, 0.85), INK, fonts.bold
    if cell.stand_in:
        return _STAND_IN if row % 2 else mix(_STAND_IN, WHITE, 0.4), mix(AMBER, INK, 0.45), fonts.italic
    return WHITE if row % 2 else mix(WHITE, PAPER, 0.6), INK, fonts.plain
