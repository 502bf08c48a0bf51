"""A sheet laid out like the map: a cell for each hex, under its column's number and beside its row's."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbem.engine.packs.colours import usual_sheet
from pbem.engine.packs.faults import Faults, Origin, quote
from pbem.engine.packs.numbering import line_number
from pbem.engine.packs.sheets import Line, Row, Table

_LABEL = re.compile(r"[0-9]{1,4}|([A-Za-z])\1{0,3}")
_KEY = re.compile(r"(\S{1,3}) ?[=:] ?([^\W\d][\w -]+)")
_NAMED = re.compile(r"(.{1,60}?) ?(?:: ?(.+)|\((.+)\))")
_BLANKS = (".", "-", "·")
_INITIALS = {"c": "clear", "w": "woods", "f": "forest", "t": "town", "v": "village", "h": "hills"}


class Layout(NamedTuple):
    table: Table
    heading: Line | None
    """None if the sheet's own columns and rows are the map's."""
    columns: dict[int, str]
    """The map's name for each column of the sheet."""
    rows: dict[int, str]
    """And for each line."""

    @property
    def corners(self) -> list[tuple[str, str]]:
        """The column and row at the top left, and those at the bottom right."""
        columns, rows = list(self.columns.values()), list(self.rows.values())
        return [(columns[0], rows[0]), (columns[-1], rows[-1])]

    def is_mostly_terrain(self) -> bool:
        key = _INITIALS | dict(self._key())
        kinds = [_kind_and_name(text)[0] for _, _, text in self._cells()]
        return 2 * sum(kind.lower() in key or usual_sheet(kind) == "hexes" for kind in kinds) > len(kinds)

    def read(self, faults: Faults) -> list[Row]:
        """As the rows of a sheet that is headed `column`, `row`, `terrain` and `name`."""
        file, key = self.table.file, dict(self._key())
        if not self.heading:
            faults.guess(Origin(file), "the sheet's first cell is the hex in column 1, row 1", _NUMBER_THEM)
        for line in self.table.lines:
            if (
                line is not self.heading
                and any(self._outside(line))
                and not any(_keys_in(self._outside(line)))
            ):
                faults.leave_out(Origin(file, line.number), "what lies outside the map's columns and rows")
        rows = []
        for line, index, text in self._cells():
            kind, name = _kind_and_name(text)
            if kind.lower() not in key and kind.lower() in _INITIALS:
                faults.guess(Origin(file), f"{quote(kind)} is {_INITIALS[kind.lower()]}", _ADD_A_KEY)
            cells = {"column": self.columns[index], "row": self.rows[line.number]}
            cells["terrain"] = (_INITIALS | key).get(kind.lower(), kind)
            rows.append(Row(Origin(file, line.number), cells | ({"name": name} if name else {})))
        return rows

    def _cells(self) -> Iterator[tuple[Line, int, str]]:
        for line in self.table.lines:
            for index, text in enumerate(line.cells if line.number in self.rows else ()):
                if text and text not in _BLANKS and index in self.columns:
                    yield line, index, text

    def _outside(self, line: Line) -> list[str]:
        if line.number not in self.rows and line is not self.heading:
            return list(line.cells)
        return list(line.cells[max(self.columns) + 1 :])

    def _key(self) -> Iterator[tuple[str, str]]:
        for line in self.table.lines:
            yield from _keys_in(self._outside(line))


_NUMBER_THEM = "If not, number the columns across the top and the rows down the side."
_ADD_A_KEY = "If not, add a key below the map, in cells such as `W = water`."


def layout_of(table: Table) -> Layout | None:
    """How the table lies over the map, if it is numbered like one or is a bare block of terrain."""
    for at, heading in enumerate(table.lines[:30]):
        if (columns := _run_of_labels(heading.cells)) and (
            rows := _rows(table.lines[at + 1 :], min(columns))
        ):
            return Layout(table, heading, columns, rows)
    if not table.lines:
        return None
    width, height = max(len(line.cells) for line in table.lines), table.lines[-1].number
    bare = Layout(
        table, None, {n: str(n + 1) for n in range(width)}, {n: str(n) for n in range(1, height + 1)}
    )
    has_digits = any(re.search("[0-9]{2}", cell) for line in table.lines for cell in line.cells)
    return bare if min(width, height) > 2 and not has_digits and bare.is_mostly_terrain() else None


def _kind_and_name(cell: str) -> tuple[str, str]:
    """From `town: Brye` or `town (Brye)`."""
    named = _NAMED.fullmatch(cell)
    return (named[1], named[2] or named[3]) if named else (cell, "")


def _run_of_labels(cells: Sequence[str]) -> dict[int, str]:
    """Three or more columns that count up or down, with one before them for the rows' numbers."""
    labels: dict[int, str] = {}
    for index, cell in enumerate(cells[1:], 1):
        if _LABEL.fullmatch(cell):
            labels[index] = cell
        elif labels:
            break
    return labels if len(labels) > 2 and _are_in_order(list(labels.values())) else {}


def _rows(lines: Sequence[Line], first_column: int) -> dict[int, str]:
    """A hex may be two lines tall, so that every other column can stand half a hex lower."""
    rows: dict[int, str] = {}
    labels: list[str] = []
    for line in lines:
        label = line.cells[first_column - 1] if len(line.cells) >= first_column else ""
        if _LABEL.fullmatch(label) and _are_in_order([*labels[-2:], label]):
            labels.append(label)
        elif label or line.number - 1 not in rows or any(_KEY.fullmatch(cell) for cell in line.cells):
            break
        rows[line.number] = labels[-1]
    return rows if len(labels) > 1 else {}


def _are_in_order(labels: Sequence[str]) -> bool:
    steps = {line_number(b.upper()) - line_number(a.upper()) for a, b in pairwise(labels)}
    return len({label.isdecimal() for label in labels}) == 1 and (steps <= {1} or steps == {-1})


def _keys_in(cells: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each `W = woods`, in one cell or in two."""
    for cell, following in pairwise([*cells, ""]):
        for text in (*re.split(r"[,;] ?", cell), f"{cell}={following}"):
            if (key := _KEY.fullmatch(text)) and key[1].lower() != "key":
                yield key[1].lower(), key[2]
