"""Charts from spreadsheets: column headings across the top, row names down the side."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from pbem.engine.pack import Chart, Entry, Provenance
from pbem.engine.packs.faults import Faults, Origin, quote
from pbem.engine.packs.mangled import AS_TEXT, chart_text
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import Line, Table, check_formulas, squash
from pbem.engine.packs.stars import read_provenance, unstar
from pbem.files import slug

_USUAL_IDS = {"combat": r"crt|combatresults?(table|chart)?", "terrain": r"tec|terraineffects?(table|chart)?"}


def read_charts(
    files: Sequence[Table],
    tabs: Sequence[Table],
    settings: Settings,
    usual: Provenance,
    faults: Faults,
    *,
    has_stars: bool,
) -> dict[str, Chart]:
    """The charts of the `charts` folder, and those that lie among the other sheets."""
    described = list(settings.get(("charts",), dict) or {})
    charts: dict[str, Chart] = {}
    named = set()
    for table in (*files, *tabs):
        id = _chart_id(table.name, described, is_tab=table in tabs)
        named.add(id)
        settings.allow(("charts", id), ("title", "notes", "provenance"))
        source = usual
        with faults.at(faults.origin(("charts", id, "provenance"))):
            source = read_provenance(settings.text("charts", id, "provenance")) or usual
        if id in charts:
            faults.add(Origin(table.file), f"two charts are called {quote(id)}", "Rename one.")
        elif chart := read_chart(table, id, source, faults, has_stars=has_stars):
            title, notes = (settings.text("charts", id, key) for key in ("title", "notes"))
            charts[id] = replace(
                chart, title=title or chart.title, notes="\n".join(filter(None, (notes, chart.notes)))
            )
    unreadable = {Path(fault.origin.file).stem.lower() for fault in faults.found}
    for id in described:
        if id not in named and id.lower() not in unreadable:
            settings.fault(("charts", id), f"the chart {quote(id)} has no file", f"Add charts/{id[:40]}.csv.")
    return {id: charts[id] for id in (*described, *charts) if id in charts}


def _chart_id(name: str, described: Sequence[str], *, is_tab: bool) -> str:
    """A tab called CRT or TEC is the chart that a rules system knows as `combat` or `terrain`."""
    own = (id for id in described if id.lower() == name.lower() or (is_tab and squash(id) == squash(name)))
    usual = (id for id, names in _USUAL_IDS.items() if is_tab and re.fullmatch(names, squash(name)))
    return next(own, None) or next(usual, None) or slug(name) or "chart"


def chart_lines(table: Table, faults: Faults) -> list[Line]:
    """The heading and then the rows, all of one length, without any title above or margin beside them."""
    if not any(any(line.cells[1:]) for line in table.lines):
        faults.add(
            Origin(table.file), "there is no chart here", "Put headings across the top and down the side."
        )
        return []
    widths = list(map(_width, table.lines))
    top = next(i for i, width in enumerate(widths) if 2 * width > max(widths) and width > 1)
    lines, width = table.lines[top:], widths[top]
    for line in table.lines[:top]:
        faults.leave_out(Origin(table.file, line.number), "what stands above the headings")
    margin = min(next(i for i, cell in enumerate(line.cells) if cell) for line in lines)
    names = set()
    for line in lines:
        origin = Origin(table.file, line.number)
        check_formulas(line.cells, origin, faults)
        if any(line.cells[width:]):
            faults.add(
                origin, "the row has more cells than there are headings", "Give each column a heading."
            )
        if line is not lines[0] and (not line.cells[margin] or line.cells[margin] in names):
            name = quote(line.cells[margin])
            faults.add(origin, f"the row's name {name} is blank or repeated", "Give each row its own name.")
        names.add(line.cells[margin] if line is not lines[0] else "")
    return [Line(line.number, (line.cells + ("",) * width)[margin:width]) for line in lines]


def read_chart(table: Table, id: str, usual: Provenance, faults: Faults, *, has_stars: bool) -> Chart | None:
    """A chart whose unmarked cells have the `usual` provenance."""
    table, title, notes = _trimmed(table, faults)
    lines = [_recovered(line, table, faults, has_stars) for line in chart_lines(table, faults)]
    if not lines:
        return None
    (origin, (corner, *columns)), *rows = lines
    faults.origins["charts", id] = origin
    faults.origins |= {("charts", id, "rows", cells[0][0]): origin for origin, cells in rows}
    if all(re.fullmatch(r"-?[0-9]+[.,]0", cells[0][0]) for _, cells in rows):  # Die rolls, shown as 1.0.
        rows = [(at, [(name[:-2], marked), *cells]) for at, ((name, marked), *cells) in rows]
    entries = {
        name: tuple(Entry(text, "stand-in" if marked else usual) for text, marked in cells)
        for _, ((name, _), *cells) in rows
    }
    return Chart(title or table.name, corner[0], tuple(text for text, _ in columns), entries, notes)


def _trimmed(table: Table, faults: Faults) -> tuple[Table, str, str]:
    """The chart alone, the title above it, and the key or footnotes below it."""
    filled = [[cell for cell in line.cells if cell] for line in table.lines]
    most = max(map(len, filled), default=0)
    if most < 3:
        return table, "", ""
    top = next(at for at, cells in enumerate(filled) if 2 * len(cells) > most or len(cells) >= most - 1)
    if _width(table.lines[0]) == max(map(_width, table.lines)):
        top = 0
    end = len(filled)
    for at in range(len(filled) - 1, top + 1, -1):
        if len(filled[at]) > 2:
            break
        is_apart = table.lines[at].number > table.lines[at - 1].number + 1
        if is_apart or (len(filled[at]) == 1 and re.search(r"[=:] |^\*|(\S{1,30} ){4}", filled[at][0])):
            end = at
    lines, above = list(table.lines[top:end]), list(table.lines[:top])
    title = filled[0][0] if above and len(filled[0]) == 1 and len(filled[0][0]) <= 80 else ""
    for line in above[1:] if title else above:
        faults.leave_out(Origin(table.file, line.number), "what stands above the headings")
    if above and len(filled[top - 1]) > 1 and not lines[0].cells[0]:  # A corner that is two lines tall.
        lines[0] = Line(lines[0].number, (above[-1].cells[0], *lines[0].cells[1:]))
    notes = "\n".join(": ".join(cells) for cells in filled[end:])
    return table._replace(lines=tuple(lines)), title, notes


def _width(line: Line) -> int:
    return max(at for at, cell in enumerate(line.cells, 1) if cell)


def _recovered(
    line: Line, table: Table, faults: Faults, has_stars: bool
) -> tuple[Origin, list[tuple[str, bool]]]:
    origin = Origin(table.file, line.number)
    cells = [unstar(cell) if has_stars else (cell, False) for cell in line.cells]
    for index, (text, marked) in enumerate(cells):
        with faults.at(origin):
            cells[index] = (chart_text(text), marked)
            if cells[index][0] != text:
                faults.guess(origin, "a time or a date is the odds or result that was typed", AS_TEXT)
    return origin, cells
