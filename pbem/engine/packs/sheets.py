"""Spreadsheets as people save them: a workbook, or CSV in any encoding and with any separator."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pbem.engine.packs.faults import BadPack, Fault, Faults, Origin, quote, some
from pbem.files import decode_text, read_file

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
OTHER_SUFFIXES = (".xls", ".ods", ".numbers")
"""Spreadsheets that must be saved again before they can be read."""

LARGEST_FILE = 8 * 2**20
MOST_ROWS = 50_000
MOST_COLUMNS = 200

_SEPARATORS = ",;\t|"
_END = "\ue000"
_FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|N/A|ERROR!)|Err:5\d\d")
_TOTAL = re.compile(
    r"(\S+ ){0,3}\(?((sub-?)?total[es]?|gesamt|summe|итого)\b:?( \S+){0,3}\)?|sum:?", re.IGNORECASE
)
_DITTO = ('"', "''", "”", "〃", "ditto", "Ditto", "do.")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a"))


class Line(NamedTuple):
    number: int
    cells: tuple[str, ...]


class Row(NamedTuple):
    """A line under a header: the cells that are not blank, by column."""

    origin: Origin
    cells: dict[str, str]


class Table(NamedTuple):
    """A CSV file or one tab of a workbook, without its blank lines."""

    file: str
    """What a fault calls it."""
    name: str
    """The tab's name, or the file's without its suffix."""
    lines: tuple[Line, ...]

    def header(self, columns: Mapping[str, Sequence[str]]) -> tuple[int, list[str]]:
        """Which of the first lines names the most of `columns`, and the key of each of its cells."""
        candidates = [_keys(line.cells, columns) for line in self.lines[:30]] or [[]]
        keys = max(candidates, key=lambda keys: (len(columns.keys() & set(keys)), sum(map(bool, keys))))
        return candidates.index(keys), keys

    def rows(
        self, columns: Mapping[str, Sequence[str]], faults: Faults, *, needs: Sequence[str] = ()
    ) -> list[Row]:
        """The lines under the header.

        `columns` gives each known column's other names, which count only where its own is absent. Any other
        column is keyed by its heading in lower case.
        """
        index, keys = self.header(columns)
        header = self.lines[index] if self.lines else Line(0, ())
        origin = Origin(self.file, header.number)
        if missing := [name for name in needs if name not in keys]:
            fix = f"Put a row of headings above the data, such as: {some(list(columns), 6)}."
            faults.add(origin, f"no column is headed {' or '.join(missing)}", fix)
            return []
        for key, times in Counter(filter(None, keys)).items():
            if times > 1:
                faults.add(origin, f"{times} columns are headed {quote(key)}", "Rename or delete one.")
        for line in self.lines[:index]:
            faults.leave_out(Origin(self.file, line.number), "what stands above the headings")
        rows: list[Row] = []
        for line in self.lines[index + 1 :]:
            if _is_total(line):
                faults.leave_out(Origin(self.file, line.number), "a row of totals")
            elif line.cells != header.cells and (row := self._row(line, keys, faults)).cells:
                above = rows[-1].cells if rows else {}
                row.cells.update(
                    {k: above[k] for k, cell in row.cells.items() if cell in _DITTO and k in above}
                )
                rows.append(row)
        return rows

    def _row(self, line: Line, keys: Sequence[str], faults: Faults) -> Row:
        origin = Origin(self.file, line.number)
        if any(line.cells[len(keys) :]):
            fix = "Give each column a heading, and put quotes around a cell that holds the separator."
            faults.add(origin, "the line has more cells than the header", fix)
        check_formulas(line.cells, origin, faults)
        cells = list(zip(keys, line.cells, strict=False))
        if any(cell and not key for key, cell in cells):
            faults.leave_out(origin, "a cell with no heading above it")
        return Row(origin, {key: cell for key, cell in cells if key and cell})


def read_sheets(path: Path, file: str = "", faults: Faults | None = None) -> list[Table]:
    """The tables in a spreadsheet, or `BadPack`. Faults call it `file`, by default its name."""
    file = file or path.name
    data = read_file(path, LARGEST_FILE)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or path.suffix.lower() in (".xlsx", ".xlsm"):
        from pbem.engine.packs.workbook import read_workbook  # openpyxl takes long to import.

        book = read_workbook(data, file, MOST_ROWS, MOST_COLUMNS)
        if faults and book.hidden:
            faults.leave_out(Origin(file), f"hidden tabs: {some(list(map(quote, book.hidden)))}")
        tabs = [(name, _lines(rows, file)) for name, rows in book.tabs]
        tabs = [(name, lines) for name, lines in tabs if lines]
        return [Table(f"{file} [{name}]" if len(tabs) > 1 else file, name, lines) for name, lines in tabs]
    return [Table(file, path.stem, _lines(_read_csv(decode_text(data), file), file))]


def check_formulas(cells: Iterable[str], origin: Origin, faults: Faults) -> None:
    for cell in cells:
        if _FORMULA_ERROR.fullmatch(cell):
            fix = "Format the column as Text and type the value again."
            faults.add(origin, f"a cell holds {cell}: the spreadsheet took it for a formula", fix)


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """A heading or a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def write_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV that a spreadsheet opens with its accents intact and without running any cell as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A cell of a CSV file, such that no spreadsheet takes it for a formula."""
    return re.sub(r"^(?='*[=+@\t\r-].)", "'", cell)


def _is_total(line: Line) -> bool:
    """`Total` or `French total`, alone at its start or after a side, with only figures to follow."""
    cells = [cell for cell in line.cells if cell]
    at = next((at for at, cell in enumerate(cells[:3]) if _TOTAL.fullmatch(cell)), None)
    if at is None or any(re.search("[0-9]{3}", cell) for cell in cells[:at]):  # A hex, and a note on it.
        return False
    return at == 0 or (at + 1 < len(cells) and all(cell[0].isdecimal() for cell in cells[at + 1 :]))


def _keys(headings: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[str]:
    keys = ["_".join(heading.lower().split()) for heading in headings]
    squashed = [squash(heading) for heading in headings]
    for column, other_names in columns.items():
        name = next((name for name in map(squash, (column, *other_names)) if name in squashed), None)
        keys = [column if heading == name else key for heading, key in zip(squashed, keys, strict=True)]
    return keys


def _lines(rows: Iterable[tuple[int, Sequence[str]]], file: str) -> tuple[Line, ...]:
    lines = []
    for number, cells in rows:
        if number > MOST_ROWS or any(cells[MOST_COLUMNS:]):
            problem = f"the sheet has more than {MOST_ROWS:,} rows or {MOST_COLUMNS} columns"
            raise BadPack([Fault(Origin(file, number), problem, "Delete what the game does not need.")])
        tidy = tuple(map(_tidy, cells[:MOST_COLUMNS]))
        is_comment = bool(tidy) and tidy[0].startswith("# ") and len(tidy[0]) > 2
        if any(tidy) and not is_comment and not tidy[0].startswith("```"):
            lines.append(Line(number, tidy))
    return tuple(lines)


def _tidy(cell: str) -> str:
    if not cell.isascii() or "\x1a" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    cell = " ".join(cell.split())
    if cell.startswith(("'", "=")):
        # Two ways of telling a spreadsheet that a cell is text: '+1 or '0711, and ="0711".
        cell = re.sub(r"""^'(?='*[=+@-].|[\d.:/-]+$)|^="(.*)"$""", r"\1", cell)
    return cell


def _read_csv(text: str, file: str) -> list[tuple[int, Sequence[str]]]:
    if "\0" in text:
        raise BadPack([Fault(Origin(file), "this is not a spreadsheet", "Save it as .xlsx or CSV.")])
    if stated := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _evenness(text[:20_000], separator))
    # A quote that is never closed swallows the rest of the file, and this last line with it.
    source = io.StringIO(f"{text}\n{_END}", newline=None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    rows: list[tuple[int, Sequence[str]]] = []
    start = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return rows
            if any(cells):
                rows.append((start, cells))
            if len(rows) > MOST_ROWS:
                return rows
            start = reader.line_num + 1
    except csv.Error:
        pass
    problem = "a quotation mark opens here and never closes, or a cell is far too long"
    raise BadPack(
        [Fault(Origin(file, rows[-1][0] if rows and _END in rows[-1][1][-1] else start), problem, _QUOTES)]
    )


_QUOTES = 'Close it, or write "" for a quotation mark inside a quoted cell.'


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many of the first lines this separator cuts into equally many cells, and into how many."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(cells) for cells in islice(reader, 60) if len(cells) > 1)
    return max(((lines, width) for width, lines in widths.items()), default=(0, 0))
