"""The charts as tables, in which a stand-in ends in `*` as it does in a spreadsheet of values."""

from contextlib import suppress

from msgspec import Struct

from pbem.app.editor.project import Draft, Project, no_new_fault
from pbem.app.editor.spreadsheets import Sheet, Spreadsheets
from pbem.engine.pack import Chart
from pbem.engine.packs.charts import chart_lines
from pbem.engine.packs.faults import BadValue, Faults
from pbem.engine.packs.overlay import heading_meant, subject_of
from pbem.engine.packs.stars import star
from pbem.errors import PbemError


class ChartTable(Struct, frozen=True):
    id: str
    title: str
    notes: str
    rows: list[list[str]]
    """The first row and the first column are the headings."""


def chart_tables(project: Project) -> list[ChartTable]:
    pack = project.draft().pack
    return [ChartTable(id, it.title, it.notes, _rows(project, it)) for id, it in pack.charts.items()]


def change_cell(project: Project, id: str, row: str, column: str, text: str) -> None:
    """A row of a new name is added, and its other cells are as the chart's first row has them."""
    draft, sheets = project.draft(), Spreadsheets(project.folder)
    chart, text, row = draft.pack.charts.get(id), text.strip(), row.strip()
    if chart is None or column not in chart.columns or not row:
        raise PbemError("There is no such cell.", "Give the row a name, or load the page again.")
    heading, *body = _rows(project, chart)
    cells = next((it for it in body if it[0] == row), [row, *body[0][1:]])
    cells[chart.columns.index(column) + 1] = text
    sheet = _sheet_of(project, draft, sheets, id)
    if project.game:
        _write_whole(sheets, sheet, id, [heading, *body, *([] if row in chart.rows else [cells])])
    elif sheet:
        _write_row(sheet, chart, row, column, cells)

    def objection(after: Draft) -> str:
        rows = after.pack.charts.get(id, chart).rows
        is_there = row in rows and (not text or rows[row][chart.columns.index(column)].text)
        return no_new_fault(draft)(after) or ("" if is_there else "Change this chart in its spreadsheet.")

    project.save(sheets.changed_files(), objection)


def _rows(project: Project, chart: Chart) -> list[list[str]]:
    has_stars = project.marks_stand_ins
    body = (
        [name, *(star(it.text, it.provenance) if has_stars and it.text else it.text for it in row)]
        for name, row in chart.rows.items()
    )
    return [[chart.corner, *chart.columns], *body]


def _sheet_of(project: Project, draft: Draft, sheets: Spreadsheets, id: str) -> Sheet | None:
    if not project.game:
        return sheets.sheets[draft.origins["charts", id].file]
    for sheet in reversed(sheets.sheets.values()):
        with suppress(BadValue):
            if subject_of(draft.pack, sheet.table) == f"charts/{id}":
                return sheet
    return None


def _write_row(sheet: Sheet, chart: Chart, row: str, column: str, cells: list[str]) -> None:
    head, *lines = chart_lines(sheet.table, Faults())
    margin = _margin(sheet, head.number, head.cells)
    if row not in chart.rows:
        sheet.added.append(dict(enumerate(cells, margin)))
    elif line := next((it for it in lines if heading_meant(it.cells[0], list(chart.rows)) == row), None):
        index = chart.columns.index(column) + 1
        sheet.put(line.number, margin + index, cells[index])


def _write_whole(sheets: Spreadsheets, sheet: Sheet | None, id: str, rows: list[list[str]]) -> None:
    """An owner's sheet may have only a part of the chart, in any order. It is given the rest."""
    heading, *body = rows
    sheet = sheet or sheets.sheets[sheets.create(f"charts/{id}", heading)]
    head, *lines = chart_lines(sheet.table, Faults())
    margin = _margin(sheet, head.number, head.cells)
    columns = [heading_meant(cell, heading[1:]) for cell in head.cells[1:]]
    for column in heading[1:]:
        if column not in columns:
            columns.append(column)
            sheet.put(head.number, margin + len(columns), column)
    listed = {heading_meant(line.cells[0], [it[0] for it in body]): line for line in lines}
    for name, *texts in body:
        cells = {columns.index(it) + 1: text or "none" for it, text in zip(heading[1:], texts, strict=True)}
        if line := listed.get(name):
            for index, text in cells.items():
                if line.cells[index : index + 1] != (text,):
                    sheet.put(line.number, margin + index, text)
        else:
            sheet.added.append({margin: name} | {margin + index: text for index, text in cells.items()})


def _margin(sheet: Sheet, line: int, head: tuple[str, ...]) -> int:
    """How many columns stand to the left of the chart."""
    cells = sheet.lines[line]
    return next((at for at in range(len(cells)) if cells[at + 1 : at + len(head)] == head[1:]), 0)
