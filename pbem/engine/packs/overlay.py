"""An owner's values in place of a pack's own.

A blank cell changes nothing. A value becomes the owner's where it differs, or where it replaces a stand-in
and no longer has the stand-in's mark.
"""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from pbem.engine.orders import BadOrder, Roster, fold
from pbem.engine.pack import Chart, Entry, Pack, Unit
from pbem.engine.packs.charts import chart_lines
from pbem.engine.packs.compare import unit_cells, unit_provenance
from pbem.engine.packs.faults import BadValue, Faults, Origin, choose, quote, some
from pbem.engine.packs.folder import chart_files, files, read_tables, spreadsheets
from pbem.engine.packs.images import child, missing_images
from pbem.engine.packs.mangled import chart_text, could_have_been
from pbem.engine.packs.map_sheets import SHEETS
from pbem.engine.packs.overlay_map import NOTES, overlay_map
from pbem.engine.packs.overlay_settings import overlay_scenarios, overlay_settings, placed_like
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import Row, Table, squash
from pbem.engine.packs.stars import owners_cell, owners_provenance, unstar
from pbem.engine.packs.unit_columns import COLUMNS
from pbem.engine.packs.units import side_id, with_values
from pbem.errors import PbemError
from pbem.instructions import COPY_UNIT_ID
from pbem.next_steps import Action

HELP_TAB = "Read me"

UNIT_COLUMNS = COLUMNS | {
    "id": ("unit", "unit id"),
    "front": ("factors",),
    "back": ("reduced", "reverse"),
    "copy_of": (),
}


def apply_overlay(pack: Pack, source: Path, faults: Faults) -> Pack:
    folder = source if source.is_dir() else source.parent
    paths = [*spreadsheets(source), *chart_files(source)] if source.is_dir() else [source]
    settings = child(source, "pack.toml") if source.is_dir() else None
    scenarios = files(child(source, "scenarios"), (".toml",)) if source.is_dir() else []
    if not source.exists() or not (paths or settings or scenarios):
        hint = Action.EXPORT_VALUES("Write one to fill in.")
        raise PbemError(f"There is no spreadsheet of values at {source}.", hint, reason="no-such-file")
    original = pack
    pack = overlay_settings(
        pack, Settings(settings, "pack.toml" if settings else source.name, faults), faults
    )
    pack = overlay_scenarios(pack, scenarios, faults)
    tables: dict[str, list[Table]] = {}
    for table in read_tables(paths, folder, faults):
        if table.name != HELP_TAB:
            with faults.at(Origin(table.file)):
                tables.setdefault(subject_of(pack, table), []).append(table)
    if pack.map:
        pack = replace(pack, map=overlay_map(pack.map, pack.terrain, tables, faults))
    charts = dict(pack.charts)
    for id in charts:
        for table in tables.get(f"charts/{id}", ()):
            charts[id] = _overlay_chart(charts[id], table, faults)
    pack = _overlay_units(replace(pack, charts=charts), tables.get("units", ()), faults)
    faults.add_flaws(missing_images(pack, folder, known=original))
    return pack


def subject_of(pack: Pack, table: Table) -> str:
    """What a table replaces, by its name or failing that by its headings."""
    names = {squash(name): f"charts/{id}" for id, chart in pack.charts.items() for name in (chart.title, id)}
    names |= {squash(f"chart {id}"[:31]): f"charts/{id}" for id in pack.charts}
    if not table.file.lower().startswith("charts/"):
        names |= {sheet: sheet for sheet in ("units", *(SHEETS if pack.map else ()))}
    if pack.map and "hex" in table.header(SHEETS["hexes"])[1] and "id" not in table.header(UNIT_COLUMNS)[1]:
        names["terrain"] = "hexes"
    if squash(table.name) in names:
        return names[squash(table.name)]
    if "id" in table.header(UNIT_COLUMNS)[1]:
        return "units"
    if pack.map and "hex" in table.header(SHEETS["hexes"])[1]:
        return "hexes"
    headed = [
        id
        for id, chart in pack.charts.items()
        if any(_is_heading(chart, line.cells) for line in table.lines[:30])
    ]
    if len(headed) == 1:
        return f"charts/{headed[0]}"
    subjects = some(["units", *(list(SHEETS)[:3] if pack.map else ()), *pack.charts], 70)
    raise BadValue("it is not clear which values these are", f"Name the file or the tab one of: {subjects}.")


def _is_heading(chart: Chart, cells: Sequence[str]) -> bool:
    headings = [cell for cell in cells[1:] if cell]
    return bool(headings) and all(heading_meant(cell, chart.columns) for cell in headings)


def _overlay_units(pack: Pack, tables: Sequence[Table], faults: Faults) -> Pack:
    units, roster = dict(pack.unit), Roster(pack.units)
    indexes = {id: index for index, id in enumerate(units)}
    extra = dict.fromkeys((column for unit in pack.units for column in unit.extra), ())
    columns = extra | UNIT_COLUMNS
    for table in tables:
        index, keys = table.header(columns)
        for key in (key for key in keys if key and "id" in keys and key not in (*columns, *NOTES)):
            origin = Origin(table.file, table.lines[index].number)
            faults.add(origin, f"units have no column {quote(key)}", choose(key, (*columns, "notes")))
        for row in table.rows(columns, faults, needs=("id",)):
            with faults.at(row.origin):
                if "copy_of" in row.cells:
                    model = _find_unit(roster, row.cells.pop("copy_of"))
                    unit = _new_unit(pack, model, row.cells.get("id", ""))
                    pack = pack if unit.id in indexes else placed_like(pack, model.id, unit.id)
                else:
                    unit = _find_unit(roster, row.cells.get("id", ""))
                first = faults.origins.setdefault(
                    ("units", indexes.setdefault(unit.id, len(units))), row.origin
                )
                if first != row.origin:
                    raise BadValue(f"{unit.id} is also at {first}", "Keep one of the two lines.")
                cells = {key: cell for key, cell in row.cells.items() if key in columns}
                units[unit.id] = _overlay_unit(pack, unit, Row(row.origin, cells), faults)
    return replace(pack, units=tuple(units.values()))


def _new_unit(pack: Pack, model: Unit, id: str) -> Unit:
    if not id or fold(id) in map(fold, pack.unit):
        raise BadValue(f"a copy of {model.id} needs an id of its own", "Give it one, or leave copy_of blank.")
    stand_ins = {column: source for column, source in model.provenance.items() if source == "stand-in"}
    return replace(model, id=id, provenance={"unit": "owner"} | stand_ins)


def _find_unit(roster: Roster, text: str) -> Unit:
    if not text:
        raise BadValue("the line names no unit", "Fill in its id, or delete the line.")
    try:
        return roster.find(text)
    except BadOrder as error:
        hint = COPY_UNIT_ID if Action.SHOW in error.next_step.actions else error.hint
        raise BadValue(error.message, hint) from None


def _overlay_unit(pack: Pack, unit: Unit, row: Row, faults: Faults) -> Unit:
    cells = {key: owners_cell(cell) for key, cell in row.cells.items() if key not in ("id", "provenance")}
    old = unit_cells(unit)
    values = {key: text for key, (text, _) in cells.items() if text != old.get(key, "")}
    if "side" in values:
        values["side"] = side_id(pack.sides, values["side"])
    changed = with_values(unit, values, unit.front, row.origin, faults)
    new, sources = unit_cells(changed), dict(unit.provenance)
    for column, (_, marked) in cells.items():
        was = unit_provenance(unit, column)
        if (now := owners_provenance(was, old.get(column, "") != new.get(column, ""), marked)) != was:
            sources[column] = now
    return replace(changed, provenance=sources)


def _overlay_chart(chart: Chart, table: Table, faults: Faults) -> Chart:
    """The chart with the table's cells; or, from a table as large but otherwise headed, a whole new one."""
    lines = chart_lines(table, faults)
    if not lines:
        return chart
    head, *body = lines
    columns = [heading_meant(cell, chart.columns) or cell for cell in head.cells[1:]]
    names = [heading_meant(line.cells[0], list(chart.rows)) or line.cells[0] for line in body]
    strange = [(head, name, chart.columns) for name in columns if name not in chart.columns]
    strange += [
        (line, name, tuple(chart.rows))
        for line, name in zip(body, names, strict=True)
        if name not in chart.rows
    ]
    if len(set(columns)) < len(columns):
        faults.add(Origin(table.file, head.number), "two columns have the same heading", "Delete one.")
        return chart
    if strange and (len(columns) < len(chart.columns) or len(names) < len(chart.rows)):
        for line, name, known in strange:
            problem = f"{chart.title} has no row or column {quote(name)}"
            faults.add(Origin(table.file, line.number), problem, choose(name, known))
        return chart
    cells = {
        (row, c): e
        for row, entries in chart.rows.items()
        for c, e in zip(chart.columns, entries, strict=True)
    }
    for line, row in zip(body, names, strict=True):
        for column, cell in zip(columns, line.cells[1:], strict=True):
            with faults.at(Origin(table.file, line.number)):
                cells[row, column] = _overlay_entry(cells.get((row, column)), cell)
    if not strange:
        columns, names = list(chart.columns), list(chart.rows)
    rows = {row: tuple(cells.get((row, column), Entry("")) for column in columns) for row in names}
    return replace(chart, columns=tuple(_heading(column) for column in columns), rows=rows)


def _overlay_entry(old: Entry | None, cell: str) -> Entry:
    if not cell:
        if old is None:
            raise BadValue("a cell of a new row or column is blank", "Fill it in, or write none.")
        return old
    text, marked = owners_cell(cell)
    if old is None:
        return Entry(chart_text(text), "owner")
    text = chart_text(text, old.text)
    return Entry(text, owners_provenance(old.provenance, text != old.text, marked))


def heading_meant(cell: str, headings: Sequence[str]) -> str | None:
    """The heading that a cell means, whatever its case and whatever a spreadsheet made of it."""
    text = unstar(cell)[0]
    if text in headings:
        return text
    meant = {typed.casefold() for typed in (text, f"+{text}", _heading(text), *could_have_been(text))}
    found = [heading for heading in headings if heading.casefold() in meant]
    return found[0] if len(found) == 1 else None


def _heading(text: str) -> str:
    return text if could_have_been(text) else chart_text(text)
