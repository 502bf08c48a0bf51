"""The units as a table, in which a stand-in ends in `*` as it does in a spreadsheet of values."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from exporters.art.images import fitted, png, read_picture
from exporters.art.records import COUNTER
from pbem.app.editor.project import Draft, Project, bundled, no_new_fault
from pbem.app.editor.spreadsheets import Rows, Spreadsheets
from pbem.engine.packs import pack_image
from pbem.engine.packs.compare import UNIT_VALUES, unit_cells, unit_provenance
from pbem.engine.packs.overlay import UNIT_COLUMNS
from pbem.engine.packs.stars import star
from pbem.engine.packs.unit_columns import OWN_COLUMNS
from pbem.errors import PbemError
from pbem.vassal.board import explained

Cells = Mapping[str, str]

COUNTERS = "counters"
"""The folder for the counters' pictures."""


class UnitTable(Struct, frozen=True):
    columns: list[str]
    rows: dict[str, list[str]]
    """By id."""
    bundled: list[str]
    """Those that cannot be removed."""
    pictures: list[str]
    """Those of the folder `counters`."""


def unit_table(project: Project) -> UnitTable:
    pack, has_stars = project.draft().pack, project.marks_stand_ins
    extra = dict.fromkeys(column for unit in pack.units for column in unit.extra)
    columns = list(
        dict.fromkeys((*UNIT_VALUES, *extra, *([] if has_stars else ["hex"]), "image", "back_image"))
    )
    rows = {}
    for unit in pack.units:
        cells = unit_cells(unit)
        texts = [(cells.get(column, ""), unit_provenance(unit, column)) for column in columns]
        rows[unit.id] = [star(text, source) if text and has_stars else text for text, source in texts]
    held = sorted((project.folder / COUNTERS).glob("*"))
    pictures = [f"{COUNTERS}/{path.name}" for path in held if not path.name.startswith(".")]
    return UnitTable(columns, rows, _bundled_units(project), pictures)


def counter_picture(project: Project, name: str) -> bytes:
    if not (path := pack_image(project.picture_folders, name)):
        raise PbemError(f"There is no picture {name!r}.", "Put it in the folder.", reason="no-such-file")
    with explained():
        return png(fitted(read_picture(path), (COUNTER, COUNTER)))


def add_unit(project: Project, name: str, model: str, side: str) -> None:
    """A copy of the `model`, which in a bundled game sets up and arrives with it; or else a bare unit."""
    draft, name = project.draft(), name.strip()
    if not name:
        raise PbemError("The unit has no name.", "Give it one.")
    if project.game:
        change_units(project, {}, [{"id": "-".join(name.split()), "name": name, "copy_of": model}])
    elif model:
        rows, line = _row_of(draft, Spreadsheets(project.folder), model, OWN_COLUMNS)
        cells = rows.cells(line) | {"name": name, "count": "", "image": "", "back_image": ""}
        cells |= {"id": "-".join(name.split())} if "id" in cells else {}
        change_units(project, {}, [cells], rows.sheet.table.file)
    else:
        change_units(project, {}, [{"side": side, "name": name}])


def remove_unit(project: Project, id: str) -> None:
    """Its row is deleted, with any other copies that the row makes."""
    draft, sheets = project.draft(), Spreadsheets(project.folder)
    if id in _bundled_units(project):
        raise PbemError(f"{id} is one of the game's own units.", "Take it out of the set-ups under Settings.")
    rows, line = _row_of(draft, sheets, id, OWN_COLUMNS)
    rows.sheet.remove(line)
    project.save(sheets.changed_files())


def change_units(
    project: Project, changed: Mapping[str, Cells], added: Sequence[Cells] = (), sheet: str = ""
) -> None:
    """New rows go on the `sheet` of that name, or else on the first that has units."""
    draft, sheets = project.draft(), Spreadsheets(project.folder)
    columns = UNIT_COLUMNS if project.game else OWN_COLUMNS
    added = list(added)
    for id, cells in changed.items():
        cells = {column: text.strip() or ("none" if project.game else "") for column, text in cells.items()}
        if project.game and ("units", _index(draft, id)) not in draft.origins:
            added.append({"id": id} | cells)
        else:
            rows, line = _row_of(draft, sheets, id, columns)
            rows.update(line, cells)
    if added:
        used = (origin.file for part, origin in draft.origins.items() if part[:1] == ("units",))
        named = (name for name, it in sheets.sheets.items() if it.table.name.lower() == "units")
        name = next((it for it in (sheet, *used, *named) if it in sheets.sheets), None)
        rows = sheets.rows(
            name or sheets.create("units", ["id"] if project.game else ["side", "name"]), columns
        )
        for cells in added:
            rows.add(cells)
    project.save(sheets.changed_files(), no_new_fault(draft))


def _bundled_units(project: Project) -> list[str]:
    return list(bundled(project.game).unit) if project.game else []


def _index(draft: Draft, id: str) -> int:
    if id not in draft.pack.unit:
        raise PbemError(f"There is no unit {id!r}.", "Choose one from the list.")
    return list(draft.pack.unit).index(id)


def _row_of(
    draft: Draft, sheets: Spreadsheets, id: str, columns: Mapping[str, Sequence[str]]
) -> tuple[Rows, int]:
    origin = draft.origins["units", _index(draft, id)]
    return sheets.rows(origin.file, columns), origin.line
