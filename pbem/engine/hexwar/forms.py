"""What a game's charts must look like, and what an owner has mistyped in them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from pbem.engine.hexwar.charts import parse_first_number, parse_ratio
from pbem.engine.pack import Chart, Pack


class Cell(NamedTuple):
    """What a cell may hold."""

    is_sound: Callable[[str], object]
    wanted: str
    """To follow "Write"."""


def matching(pattern: str, wanted: str) -> Cell:
    return Cell(re.compile(pattern).fullmatch, wanted)


def one_of(*words: str) -> Cell:
    *most, last = words
    return Cell(words.__contains__, f"{', '.join(most)} or {last}")


ANYTHING = Cell(lambda text: True, "anything")
COUNT = matching("[0-9]{1,3}", "a whole number")
POSITIVE = matching("[1-9][0-9]?", "a whole number from 1 to 99")
MODIFIER = matching("[-+]?[0-9]", "a whole number from -9 to 9")
COST = matching(
    r"[Pp]|-|NE|\+?[0-9]{1,3}(?:\.[0-9]{1,2}|/[1-9])?|", "a cost such as 1, +2 or 0.5, or P for prohibited"
)


class Form(NamedTuple):
    """What a chart must look like."""

    read_by: Literal["odds", "strength", "dice", "name"]
    """Its rows are dice totals, unless it is read by name; its columns may be odds or strengths."""
    cells: Cell = ANYTHING
    columns: Sequence[str] = ()
    """The headings that it needs."""
    rows: Sequence[str] = ()
    special: Mapping[str, Cell] = {}
    """By heading, the columns and rows whose cells differ from the rest."""
    least_columns: int = 1


def by_column(read_by: Literal["dice", "name"], cells: Mapping[str, Cell], rows: Sequence[str] = ()) -> Form:
    """A chart that needs these columns, each with its own kind of cell."""
    return Form(read_by, columns=tuple(cells), rows=rows, special=cells)


def chart_faults(pack: Pack, forms: Mapping[str, Form]) -> Iterator[str]:
    """For `Game.pack_faults`."""
    for id, form in forms.items():
        chart = pack.charts.get(id)
        if chart is None or not chart.rows or not chart.columns:
            yield f"The chart {id} is missing or empty."
        else:
            yield from (f"Chart {id}{fault}." for fault in _shape_faults(chart, form))
            yield from (f"Chart {id}{fault}." for fault in _cell_faults(chart, form))


def _shape_faults(chart: Chart, form: Form) -> Iterator[str]:
    if form.read_by != "name" and not _rises(map(parse_first_number, chart.rows)):
        yield ": its rows must be dice totals, from the lowest to the highest"
    if form.read_by == "odds" and not _rises(map(parse_ratio, chart.columns)):
        yield ": its columns must be odds such as 1:2 and 3:1, from the lowest to the highest"
    if form.read_by == "strength" and None in map(parse_first_number, chart.columns):
        yield ": its columns must be numbers, from the lowest to the highest"
    if len(chart.columns) < form.least_columns:
        yield f" needs at least {form.least_columns} columns"
    yield from (f" needs a column {name!r}" for name in form.columns if name not in chart.columns)
    yield from (f" needs a row {name!r}" for name in dict.fromkeys(form.rows) if name not in chart.rows)


def _cell_faults(chart: Chart, form: Form) -> Iterator[str]:
    for row, entries in chart.rows.items():
        for column, entry in zip(chart.columns, entries, strict=False):
            cell = form.special.get(column) or form.special.get(row) or form.cells
            if not cell.is_sound(entry.text):
                yield f", row {row}, column {column}: {entry.text!r} cannot be read. Write {cell.wanted}"


def _rises(headings: Iterable[Fraction | int | None]) -> bool:
    values = list(headings)
    return values == sorted({value for value in values if value is not None})
