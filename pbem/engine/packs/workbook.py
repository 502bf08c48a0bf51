"""Excel workbooks, read as the text that their cells stand for and written as text alone."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import openpyxl
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from pbem.engine.packs.faults import BadPack, BadValue, Fault, Origin
from pbem.engine.packs.mangled import MONTHS
from pbem.engine.packs.stars import unstar

LARGEST_UNPACKED = 24 * 2**20
MOST_CELLS = 500_000
MOST_PACKING = 40
"""A real sheet packs to a tenth or a twentieth of its size."""

_READERS_OWN_DATE = "mm-dd-yy"
"""The name of the format that shows a date in the order of whoever opens the file."""

Rows = list[tuple[int, Sequence[str]]]


class Workbook(NamedTuple):
    tabs: list[tuple[str, Rows]]
    """The name and the numbered rows of each that is visible."""
    hidden: list[str]


def read_workbook(data: bytes, file: str, most_rows: int, most_columns: int) -> Workbook:
    """The tabs of a workbook.

    Reading stops one row past `most_rows`, and short rows are filled out no further than `most_columns`.
    """
    try:
        _check_container(data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            visible = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            hidden = [tab.title for tab in book.worksheets if tab.sheet_state != "visible"]
            return Workbook(_read_tabs(visible, most_rows, most_columns), hidden)
    except BadValue as error:
        raise BadPack([Fault(Origin(file), error.problem, error.fix)]) from None
    except Exception as error:  # A damaged file makes openpyxl raise nearly any kind.
        problem = "this is not an .xlsx workbook, or it is damaged or has a password"
        fix = "Open it in your spreadsheet program and save it as .xlsx or CSV, with no password."
        raise BadPack([Fault(Origin(file), problem, fix)]) from error


def write_workbook(tabs: Mapping[str, Sequence[Sequence[str]]]) -> bytes:
    """A workbook in which every cell is text, so that it stays as typed. Stand-ins are shaded."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    bold, shade = Font(bold=True), PatternFill("solid", start_color="FFF2CC")
    for name, rows in tabs.items():
        tab = book.create_sheet(name[:31])
        tab.freeze_panes = "B2"
        for number, texts in enumerate(zip(*rows, strict=True), 1):
            column = tab.column_dimensions[get_column_letter(number)]
            column.number_format = "@"
            column.width = min(60, max(map(len, texts)) + 3)
            for row, text in enumerate(texts, 1):
                cell = tab.cell(row, number, text)
                cell.data_type, cell.number_format = "s", "@"
                if row == 1:
                    cell.font = bold
                elif unstar(text)[1]:
                    cell.fill = shade
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _check_container(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    is_bomb = sum(max(0, m.file_size - MOST_PACKING * m.compress_size) for m in members) > 2**19
    if unpacked > LARGEST_UNPACKED or is_bomb:
        problem = f"the workbook unpacks to {unpacked / 2**20:,.0f} MB, which is too much"
        raise BadValue(problem, "Copy the game's cells to a new workbook, or save them as CSV.")


def _read_tabs(tabs: Sequence[Any], most_rows: int, most_columns: int) -> list[tuple[str, Rows]]:
    found = []
    cells_read = 0
    for tab in tabs:
        tab.reset_dimensions()  # Some programs state the size wrongly.
        rows = []
        for number, cells in enumerate(tab.iter_rows(max_row=most_rows + 1), 1):
            cells_read += len(cells)
            if cells_read > MOST_CELLS:
                raise BadValue(f"the workbook has more than {MOST_CELLS:,} cells", "Delete the unused ones.")
            if any(texts := [_text(cell.value, cell.number_format or "") for cell in cells]):
                rows.append((number, texts))
        width = min(most_columns, max((len(texts) for _, texts in rows), default=0))
        padded: Rows = [(number, texts + [""] * (width - len(texts))) for number, texts in rows]
        found.append((tab.title, padded))
    return found


def _text(value: object, style: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return _number(value, style)
        case datetime.date():
            return _date(value, style)
        case datetime.time():
            return f"{value.hour}:{value.minute:02}"
        case datetime.timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    return str(value)


def _number(value: float, style: str) -> str:
    """With the zeros that its format shows, since `0000` and `0.00` are how hexes are kept whole."""
    if style.endswith("%"):
        return f"{value * 100:.12g}%"
    if zeros := re.fullmatch(r"(0{1,9})(?:\.(0{1,9}))?", style):
        shown = f"{value:0{len(style)}.{len(zeros[2] or '')}f}"
        if float(shown) == value:
            return shown
    return f"{value:.15g}"


def _date(value: datetime.date, style: str) -> str:
    """In the order in which it was typed if the format tells that, and otherwise in a form that does not."""
    letters = re.sub(r'\[.*?\]|".*?"|h.*', "", style.lower())
    order = "".join(dict.fromkeys(re.findall("[dmy]", letters)))
    if (
        order in ("dmy", "mdy")
        and "mmm" not in letters
        and not style.startswith((_READERS_OWN_DATE, "m/d/yy h"))
    ):
        first, second = (value.day, value.month) if order == "dmy" else (value.month, value.day)
        return f"{first}/{second}/{value.year}"
    if order in ("dm", "md"):
        return f"{value.day}-{MONTHS[value.month - 1].title()}"
    if order == "my":
        return f"{MONTHS[value.month - 1].title()}-{value.year % 100:02}"
    return f"{value.year:04}-{value.month:02}-{value.day:02}"
