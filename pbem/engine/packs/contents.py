"""What each spreadsheet and tab of a pack holds, told by its name or else by its headings."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pbem.engine.packs.cards import is_cards
from pbem.engine.packs.colours import kind_named, usual_sheet
from pbem.engine.packs.faults import Faults, Origin
from pbem.engine.packs.folder import read_tables, spreadsheets
from pbem.engine.packs.laid_out import layout_of
from pbem.engine.packs.map_sheets import SHEETS, has_hexes
from pbem.engine.packs.sheets import Table, squash
from pbem.engine.packs.unit_columns import FACTORS, OWN_COLUMNS, is_placings, own_columns
from pbem.errors import PbemError
from pbem.next_steps import Action

_OWN_NAMES = {name: name for name in ("units", *SHEETS)} | {"terrain": "hexes"}
_MAP_NAME = re.compile(r"\b(map|terrain|hexes|board|grid)\b", re.IGNORECASE)
_CHART_NAME = re.compile(r"\b(crt|tec|chart|table|results|effects)s?\b", re.IGNORECASE)
_PLACES_NAME = re.compile(r"\b(vps?|victory|objectives?|places)\b", re.IGNORECASE)
_DIE = re.compile(r"\b(die|dice|roll|dr|[0-9]?d[0-9]+)\b", re.IGNORECASE)
_CONTENTS = {"units": "units", "hexes": "terrain", "routes": "routes", "hexsides": "hexsides"}
_RENAME = "Call the one that is `units`, keeping its suffix."
_NAME_IT = (
    "If it is part of the game, call it units, hexes, routes or hexsides, or end its name with `chart`."
)


@dataclass
class Contents:
    tables: dict[str, list[Table]] = field(
        default_factory=lambda: {sheet: [] for sheet in ("units", *SHEETS, "charts", "cards")}
    )
    optional: set[str] = field(default_factory=set)
    """The tables that nothing but their look makes part of the pack, each as its faults call it."""

    def without(self, files: Collection[str]) -> dict[str, list[Table]]:
        return {sheet: [t for t in tables if t.file not in files] for sheet, tables in self.tables.items()}


def find_contents(
    source: Path, faults: Faults, *, charts: Collection[str], is_described: bool, guesses: bool
) -> Contents:
    """`charts` are those that `pack.toml` names. Without `guesses`, only units are told by their look."""
    folder, paths = (source, spreadsheets(source)) if source.is_dir() else (source.parent, [source])
    if not paths and not is_described:
        hint = "Save your units there as units.xlsx or units.csv," + Action.NEW_PACK("or start a new pack.")
        raise PbemError(f"{source} has no pack.toml and no spreadsheet.", hint, reason="no-such-game")
    named = [path for path in paths if path.stem.lower() in _OWN_NAMES]
    others = [path for path in paths if path not in named]
    if len(others) == 1 and not any(path.stem.lower() == "units" for path in named):
        named, others = named + others, []
    contents, rest = Contents(), []
    for table in read_tables(named, folder, faults):
        sheet = _OWN_NAMES.get(table.name.lower())
        if sheet and not (guesses and table.name.lower() == "terrain" and _is_effects_chart(table)):
            contents.tables[sheet].append(table)
        else:
            rest.append(table)
    looks = [(table, _looks_like(table, charts)) for table in (*rest, *_read_others(others, folder, faults))]
    taken = {sheet for sheet, tables in contents.tables.items() if tables}
    if "units" not in taken and not any(path.stem.lower() == "units" for path in named):
        contents.tables["units"] = _unit_tables(looks, rest, faults)
    for table, sheet in looks:
        if table not in contents.tables["units"]:
            _add(contents, table, sheet if guesses else None, taken, faults)
    return contents


def _read_others(paths: Sequence[Path], folder: Path, faults: Faults) -> list[Table]:
    """Spreadsheets that may only be lying in the folder, so that one which cannot be read is no fault."""
    tables = []
    for path in paths:
        apart = Faults()
        try:
            tables += read_tables([path], folder, apart)
        except PbemError as error:
            apart.add(Origin(path.name), error.message.rstrip("."), error.hint)
        faults.remarks += apart.remarks
        for origin, problem, fix in apart.found:
            faults.leave_out(origin, f"the whole file, since {problem}", fix)
    return tables


def _unit_tables(
    looks: Sequence[tuple[Table, str | None]], own: Sequence[Table], faults: Faults
) -> list[Table]:
    """The tabs that look like units; failing that the first that looks like nothing, to say what it lacks."""
    tables = [table for table, sheet in looks if sheet == "units"]
    main = [table for table in tables if not _adds_to_units(table)] or tables
    files = list(dict.fromkeys(table.file.partition(" [")[0] for table in main))
    if len(files) > 1:
        faults.add(Origin(files[0]), f"either this or {files[1]} could be the units", _RENAME)
        return main[:1]
    unknown = [table for table, sheet in looks if sheet is None]
    if not tables and not own and len(unknown) > 1:
        faults.add(Origin(unknown[0].file), f"either this or {unknown[1].file} could be the units", _RENAME)
    return tables or unknown[:1]


def _add(contents: Contents, table: Table, sheet: str | None, taken: Collection[str], faults: Faults) -> None:
    origin = Origin(table.file)
    adds = (
        _adds_to_units(table)
        if sheet == "units"
        else kind_named(table.name) or _PLACES_NAME.search(table.name)
    )
    if sheet is None:
        faults.leave_out(origin, "the whole sheet", _NAME_IT)
    elif sheet in taken and not adds:
        advice = f"If it is part of the game, move its rows to {contents.tables[sheet][0].file}."
        faults.leave_out(origin, f"the whole sheet, since another has the {sheet}", advice)
    else:
        contents.tables[sheet].append(table)
        contents.optional.add(table.file)
        is_named = (
            _CHART_NAME.search(table.name) if sheet == "charts" else adds or _MAP_NAME.search(table.name)
        )
        if not is_named and sheet != "cards":
            faults.guess(origin, f"the sheet holds {_CONTENTS.get(sheet, 'a chart')}")


def _looks_like(table: Table, charts: Collection[str]) -> str | None:
    if not table.lines:
        return None
    if squash(table.name) in map(squash, charts):
        return "charts"
    if is_cards(table):
        return "cards"
    layout = layout_of(table)
    if layout and (layout.is_mostly_terrain() or _MAP_NAME.search(table.name)):
        return "hexes"
    unit_keys = OWN_COLUMNS.keys() & set(table.header(own_columns(table))[1])
    has_values = bool(unit_keys & {"front", "back", "size", "sp", *FACTORS})
    if not has_values and (sheet := _map_sheet(table)):
        return sheet
    if "hex" in unit_keys and not has_values and _PLACES_NAME.search(table.name):
        return "hexes"
    is_units = bool(unit_keys & {"id", "name"}) and len(unit_keys) > 1
    if _CHART_NAME.search(table.name) and not (is_units and unit_keys & {"side", "front", "size", "hex"}):
        return "charts"
    if is_units:
        return "units"
    is_rolled_on = any(
        _DIE.search(line.cells[0]) and sum(map(bool, line.cells)) > 1 for line in table.lines[:5]
    )
    return "charts" if is_rolled_on or _is_effects_chart(table) else None


def _map_sheet(table: Table) -> str | None:
    if kind := kind_named(table.name):
        sheet = usual_sheet(kind)
        return sheet if sheet and has_hexes(sheet, table) else None
    if "terrain" in table.header(SHEETS["hexes"])[1] and has_hexes("hexes", table):
        return "hexes"
    sheet = "hexsides" if "side" in table.name.lower() else "routes"
    return sheet if "kind" in table.header(SHEETS[sheet])[1] and has_hexes(sheet, table) else None


def _is_effects_chart(table: Table) -> bool:
    """Kinds of terrain down the side, and no hexes."""
    kinds = sum(bool(usual_sheet(next(filter(None, line.cells)))) for line in table.lines)
    return 2 * kinds >= len(table.lines) > 1 and not has_hexes("hexes", table) and not layout_of(table)


def _adds_to_units(table: Table) -> bool:
    """Whether it lists reinforcements or a set-up, and so goes with another sheet of units."""
    keys = table.header(OWN_COLUMNS)[1]
    return is_placings(keys) or ("turn" in keys and "hex" not in keys)
