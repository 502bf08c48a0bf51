"""Reading a pack's folder."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from pbem.engine.pack import Art, Chart, Marker, Pack, Provenance, Side, Style, Terrain, Track
from pbem.engine.packs.board import read_map
from pbem.engine.packs.charts import read_chart
from pbem.engine.packs.check import flaws, has_rules
from pbem.engine.packs.faults import BadPack, Fault, Faults, Flaw, Origin, choose, quote
from pbem.engine.packs.folder import chart_files, read_tables, spreadsheets
from pbem.engine.packs.images import child, missing_images
from pbem.engine.packs.map_sheets import SHEETS
from pbem.engine.packs.own_units import OwnUnits
from pbem.engine.packs.rules_file import with_furniture, with_rules_file
from pbem.engine.packs.scenarios import read_scenarios, with_setups
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import OTHER_SUFFIXES, SUFFIXES, Table
from pbem.engine.packs.stars import read_provenance
from pbem.engine.packs.unit_columns import OWN_COLUMNS
from pbem.engine.packs.units import read_units
from pbem.engine.systems import HEX, ONE_GAME_SYSTEMS, SYSTEMS
from pbem.errors import PbemError
from pbem.files import slug
from pbem.next_steps import Action
from pbem.resources import ASSETS

FORMAT = 1

RulesFaults = Callable[[Pack], Sequence[str | Flaw]]
"""Says why the rules system that a pack names cannot be played with it."""

_GAMES = ASSETS / "games"
_SHEET_NAMES = {name: name for name in ("units", *SHEETS)} | {"terrain": "hexes"}
_SETTINGS = ("format", *(field for field in Pack.__struct_fields__ if field not in ("units", "scenarios")))


def bundled_packs() -> list[str]:
    return sorted(path.parent.name for path in _GAMES.glob("*/pack.toml"))


def pack_folder(id_or_folder: str | Path) -> Path:
    """The folder of a bundled game, of a pack, or of a spreadsheet that stands for one."""
    source = _source(id_or_folder)
    return source if source.is_dir() else source.parent


def picture_folders(id_or_folder: str | Path, overlay: str | Path | None = None) -> list[Path]:
    """Where the pictures that a pack names may be, an owner's own first."""
    own = [] if overlay is None else [Path(overlay) if Path(overlay).is_dir() else Path(overlay).parent]
    return [*own, pack_folder(id_or_folder)]


def load_pack(
    id_or_folder: str | Path, overlay: str | Path | None = None, *, rules_faults: RulesFaults | None = None
) -> Pack:
    """A sound pack, with an owner's values from `overlay` in place of its own; or `BadPack`.

    Text is a bundled game's id if there is such a game. A `Path` is always a folder or a spreadsheet.
    """
    source = _source(id_or_folder)
    faults = Faults()
    pack = original = _checked(lambda faults: _read(source, faults), faults)
    if overlay is not None:
        from pbem.engine.packs.overlay import apply_overlay

        pack = _checked(lambda faults: apply_overlay(original, Path(overlay), faults), Faults())
    if rules_faults and has_rules(pack.system) and (problems := rules_faults(pack)):
        origin = Origin(Path(overlay or source).name)
        faults.add_flaws(problem for problem in problems if isinstance(problem, Flaw))
        faults.found += [Fault(origin, it.rstrip("."), "") for it in problems if isinstance(it, str)]
        faults.refuse_if_any()
    return pack


def _source(id_or_folder: str | Path) -> Path:
    if isinstance(id_or_folder, str) and id_or_folder.lower() in bundled_packs():
        return _GAMES / id_or_folder.lower()
    path = Path(id_or_folder)
    if path.name.lower() == "pack.toml" and path.is_file():
        return path.parent
    if id_or_folder and (
        path.is_dir() or (path.is_file() and path.suffix.lower() in SUFFIXES + OTHER_SUFFIXES)
    ):
        return path
    raise PbemError(
        f"{id_or_folder} is not a bundled game, a pack's folder or a spreadsheet.",
        choose(str(id_or_folder), bundled_packs()) + Action.NEW_PACK("Or start a game of your own."),
        reason="no-such-game",
    )


def _checked(read: Callable[[Faults], Pack], faults: Faults) -> Pack:
    try:
        pack = read(faults)
    except BadPack as error:
        raise BadPack([*faults.found, *error.faults]) from None
    faults.add_flaws(flaws(pack))
    faults.refuse_if_any()
    return pack


def _read(source: Path, faults: Faults) -> Pack:
    is_folder = source.is_dir()
    folder = source if is_folder else source.parent
    settings = _settings(folder if is_folder else None, faults)
    pack = _described(settings, source.resolve().name if is_folder else source.stem)
    if is_folder:
        pack = with_rules_file(pack, folder, faults)
    is_own = pack.system not in ONE_GAME_SYSTEMS
    if pack.system and pack.system not in SYSTEMS:
        fix = f"{choose(pack.system, SYSTEMS)} Delete the line to play with no rules checked."
        settings.fault(("system",), f"there is no rules system {quote(pack.system)}", fix)
        faults.refuse_if_any()
    # A pack that borrows a game's rules is not that game, so its values are its author's.
    usual: Provenance = "printed" if pack.id == pack.system else "owner"
    tables = _tables(source, faults, is_described=bool(settings.values))
    map, terrain = read_map(settings, tables, pack.terrain, faults, is_own=is_own)
    pack = replace(pack, map=map, terrain=terrain)
    if is_folder:
        charts = _charts(folder, settings, usual, faults, is_own)
        pack = replace(pack, charts=charts, scenarios=read_scenarios(folder, faults))
    if is_own:
        own = OwnUnits(pack.sides, pack.styles, faults)
        own.read(tables["units"])
        pack = replace(pack, sides=tuple(own.sides), styles=own.styles, units=tuple(own.units))
        pack = with_furniture(pack) if pack.system == HEX else with_setups(pack, own.places, faults)
    else:
        pack = replace(pack, units=tuple(read_units(tables["units"], pack.sides, usual, faults)))
    faults.add_flaws(missing_images(pack, folder))
    return pack


def _settings(folder: Path | None, faults: Faults) -> Settings:
    path = folder and child(folder, "pack.toml")
    if folder and not path and child(folder, "pack.toml.txt"):
        faults.add(Origin("pack.toml.txt"), "an editor has added .txt to the name", "Rename it pack.toml.")
    settings = Settings(path, "pack.toml", faults)
    if (format := settings.get(("format",), int)) not in (None, FORMAT):
        problem = f"the pack is in format {format}, and this pbem reads format {FORMAT}"
        settings.fault(("format",), problem, "Upgrade pbem.")
        faults.refuse_if_any()
    settings.allow((), _SETTINGS)
    return settings


def _described(settings: Settings, name: str) -> Pack:
    """All that `pack.toml` says by itself."""
    title = settings.text("title") or name or "My game"
    return Pack(
        settings.text("id") or slug(title) or "game",
        title,
        settings.array("sides", Side),
        settings.text("system"),
        settings.text("about"),
        settings.text("credits"),
        styles=settings.table("styles", Style),
        markers=settings.array("markers", Marker),
        terrain=settings.table("terrain", Terrain),
        tracks=settings.array("tracks", Track),
        boxes=settings.table("boxes", str),
        data=settings.get(("data",), dict) or {},
        art=settings.get(("art",), Art) or Art(),
    )


def _tables(source: Path, faults: Faults, *, is_described: bool) -> dict[str, list[Table]]:
    """The spreadsheets by what they hold. One that is named for nothing else is taken for the units."""
    folder, paths = (source, spreadsheets(source)) if source.is_dir() else (source.parent, [source])
    named = [path for path in paths if path.stem.lower() in _SHEET_NAMES]
    others = [path for path in paths if path not in named]
    if others and not any(path.stem.lower() == "units" for path in named):
        if len(others) > 1:
            faults.add(Origin(others[0].name), f"either this or {others[1].name} could be the units", _RENAME)
        named += others[:1]
    if not named and not is_described:
        hint = "Save your units there as units.xlsx or units.csv," + Action.NEW_PACK("or start a new pack.")
        raise PbemError(f"{source} has no pack.toml and no spreadsheet.", hint, reason="no-such-game")
    found = read_tables(named, folder, faults)
    tables: dict[str, list[Table]] = {sheet: [] for sheet in _SHEET_NAMES.values()}
    for table in found:
        if table.name.lower() in _SHEET_NAMES:
            tables[_SHEET_NAMES[table.name.lower()]].append(table)
    tables["units"] = tables["units"] or _unit_tabs(t for t in found if t.name.lower() not in _SHEET_NAMES)
    if tables["units"]:
        faults.origins["units",] = Origin(tables["units"][0].file)
    return tables


_RENAME = "Call the one that is `units`, keeping its suffix."


def _unit_tabs(tabs: Iterable[Table]) -> list[Table]:
    """The tabs that look like units and not like notes; failing that the first, to say what it lacks."""
    every = list(tabs)
    return [tab for tab in every if _is_unit_header(tab.header(OWN_COLUMNS)[1])] or every[:1]


def _is_unit_header(keys: Sequence[str]) -> bool:
    return ("id" in keys or "name" in keys) and len(OWN_COLUMNS.keys() & set(keys)) > 1


def _charts(
    folder: Path, settings: Settings, usual: Provenance, faults: Faults, is_own: bool
) -> dict[str, Chart]:
    described = list(settings.get(("charts",), dict) or {})
    paths = chart_files(folder)
    charts = {}
    for table in read_tables(paths, folder, faults):
        id = next((id for id in described if id.lower() == table.name.lower()), slug(table.name) or "chart")
        settings.allow(("charts", id), ("title", "notes", "provenance"))
        source = usual
        with faults.at(faults.origin(("charts", id, "provenance"))):
            source = read_provenance(settings.text("charts", id, "provenance")) or usual
        if id in charts:
            faults.add(Origin(table.file), f"two charts are called {quote(id)}", "Rename one.")
        elif chart := read_chart(table, id, source, faults, has_stars=not is_own):
            title = settings.text("charts", id, "title") or table.name
            charts[id] = replace(chart, title=title, notes=settings.text("charts", id, "notes"))
    for id in described:
        if id not in charts and not any(path.stem.lower() == id.lower() for path in paths):
            settings.fault(("charts", id), f"the chart {quote(id)} has no file", f"Add charts/{id[:40]}.csv.")
    return {id: charts[id] for id in (*described, *charts) if id in charts}
