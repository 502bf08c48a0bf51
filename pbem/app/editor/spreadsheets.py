"""Changing some cells of a CSV file or a workbook, and leaving all else in it as its owner wrote it."""

import codecs
import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from pbem.app.editor.history import Files
from pbem.engine.packs.faults import BadPack, Faults
from pbem.engine.packs.folder import chart_files, read_tables, spreadsheets
from pbem.engine.packs.sheets import Line, Table, as_text
from pbem.files import decode_text

ORIGINALS = "before-editing"
"""The folder for a copy of any file that could not be changed without touching more than its cells."""

Columns = Mapping[str, Sequence[str]]


class Sheet:
    """The changes to one CSV file or tab. Lines count from 1, and columns from 0."""

    def __init__(self, file: str, table: Table) -> None:
        self.file, self.table = file, table
        self.lines = {line.number: line.cells for line in table.lines}
        self.changes: dict[int, dict[int, str] | None] = {}
        """By line: its new cells, or None if it is removed."""
        self.added: list[dict[int, str]] = []
        self.is_dropped = False

    def put(self, line: int, column: int, text: str) -> None:
        self.changes[line] = (self.changes.get(line) or {}) | {column: text}

    def remove(self, line: int) -> None:
        self.changes[line] = None


class Rows:
    """A sheet with a row of headings."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self.sheet = sheet
        index, self.keys = sheet.table.header(columns)
        self._header = sheet.table.lines[index].number

    def cells(self, line: int) -> dict[str, str]:
        return {
            key: cell for key, cell in zip(self.keys, self.sheet.lines[line], strict=False) if key and cell
        }

    def body(self) -> list[int]:
        return [line for line in self.sheet.lines if line > self._header]

    def update(self, line: int, cells: Mapping[str, str]) -> None:
        for column, text in self._by_column(cells).items():
            self.sheet.put(line, column, text)

    def add(self, cells: Mapping[str, str]) -> None:
        self.sheet.added.append(self._by_column(cells))

    def _by_column(self, cells: Mapping[str, str]) -> dict[int, str]:
        for key, text in cells.items():
            if text and key not in self.keys:
                width = max(len(self.keys), *map(len, self.sheet.lines.values()))
                self.keys += [""] * (width - len(self.keys)) + [key]
                self.sheet.put(self._header, width, key)
        return {self.keys.index(key): text for key, text in cells.items() if key in self.keys}


class Spreadsheets:
    """All that a folder has, each sheet under the name that faults give it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._faults = Faults()
        self._rows: dict[str, Rows] = {}
        self.sheets: dict[str, Sheet] = {}
        for path in (*spreadsheets(folder), *chart_files(folder)):
            for table in read_tables([path], folder, self._faults):
                if table.lines:
                    self.sheets[table.file] = Sheet(path.relative_to(folder).as_posix(), table)
        self._new: set[str] = set()

    def rows(self, name: str, columns: Columns) -> Rows:
        if name not in self._rows:
            self._rows[name] = Rows(self.sheets[name], columns)
        return self._rows[name]

    def create(self, stem: str, headings: Sequence[str]) -> str:
        """A new CSV file, or one in place of a file that is then kept among the originals. Gives its name."""
        file = f"{stem}.csv"
        if unreadable := [fault for fault in self._faults.found if fault.origin.file.lower() == file]:
            raise BadPack(unreadable)
        self._rows.pop(file, None)
        self._new.add(file)
        self.sheets[file] = Sheet(file, Table(file, Path(stem).name, (Line(1, tuple(headings)),)))
        return file

    def changed_files(self) -> Files:
        files: Files = {}
        touched = [it for it in self.sheets.values() if it.changes or it.added or it.is_dropped]
        for file in dict.fromkeys((*(sheet.file for sheet in touched), *self._new)):
            sheets, path = [it for it in self.sheets.values() if it.file == file], self._folder / file
            old = path.read_bytes() if path.exists() else b""
            is_workbook = old.startswith(b"PK\x03\x04")
            if file in self._new:
                files[file] = _changed_csv(
                    codecs.BOM_UTF8 + _csv_line(sheets[0].lines[1]).encode(), sheets[0]
                )
            elif all(sheet.is_dropped for sheet in sheets):
                files[file] = None
            else:
                files[file] = _changed_workbook(old, sheets) if is_workbook else _changed_csv(old, sheets[0])
            is_lossy = file in self._new or any(sheet.is_dropped for sheet in sheets)
            if old and (is_lossy or (is_workbook and not (self._folder / ORIGINALS / file).exists())):
                files[original_name(self._folder, file)] = old
        return files


def original_name(folder: Path, file: str) -> str:
    """Where a copy of the file can be kept."""
    name = Path(ORIGINALS, file)
    names = (name.with_stem(f"{name.stem}-{number}") if number > 1 else name for number in count(1))
    return next(it for it in names if not (folder / it).exists()).as_posix()


def _changed_csv(data: bytes, sheet: Sheet) -> bytes:
    text = decode_text(data).rstrip("\x1a")
    lines = io.StringIO(text, newline="").readlines()
    ending = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\r\n"
    widest = max(sheet.table.lines[:30], key=lambda line: len(line.cells))

    def read(start: int, separator: str) -> tuple[list[str], int]:
        """A row's cells and how many lines it takes."""
        reader = csv.reader(lines[start - 1 :], delimiter=separator, skipinitialspace=True)
        return next(reader), reader.line_num

    separator = next((it for it in ",;\t|" if len(read(widest.number, it)[0]) == len(widest.cells)), ",")
    for number, change in sorted(sheet.changes.items(), reverse=True):
        cells, length = read(number, separator)
        row = [] if change is None else [_csv_line(_filled(cells, change), separator, ending)]
        lines[number - 1 : number - 1 + length] = row
    if lines and not lines[-1].endswith(("\r", "\n")):
        lines.append(ending)
    lines += (_csv_line(_filled([], cells), separator, ending) for cells in sheet.added)
    text = "".join(lines)
    return text.encode("utf-8" if text.isascii() and data.isascii() else "utf-8-sig")


def _filled(cells: Sequence[str], change: Mapping[int, str]) -> list[str]:
    row = [*cells, *[""] * (max(change) + 1 - len(cells))]
    return [as_text(change[column]) if column in change else cell for column, cell in enumerate(row)]


def _csv_line(cells: Sequence[str], separator: str = ",", ending: str = "\r\n") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + ending


def _changed_workbook(data: bytes, sheets: Sequence[Sheet]) -> bytes:
    """A removed row is left blank, so that no formula comes to mean another cell."""
    import openpyxl  # It takes long to import.

    book = openpyxl.load_workbook(io.BytesIO(data), keep_vba=sheets[0].file.lower().endswith(".xlsm"))
    filled = [
        tab
        for tab in book.worksheets
        if tab.sheet_state == "visible" and any(it is not None for row in tab.values for it in row)
    ]
    for sheet in sheets:
        tab = filled[0] if sheet.table.file == sheet.file else book[sheet.table.name]
        if sheet.is_dropped:
            book.remove(tab)
            continue
        for line, change in (*sheet.changes.items(), *enumerate(sheet.added, tab.max_row + 1)):
            for column, text in (
                dict.fromkeys(range(tab.max_column), "") if change is None else change
            ).items():
                cell = tab.cell(line, column + 1)
                cell.value = text or None
                if text:
                    cell.data_type, cell.number_format = "s", "@"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
