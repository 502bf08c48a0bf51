"""Reading a pack's folder."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from pbem.engine.pack import USUAL_ART, Art, Facing, Marker, Pack, Provenance, Side, Style, Terrain, Track
from pbem.engine.packs.arrivals import with_entries
from pbem.engine.packs.board import read_map
from pbem.engine.packs.cards import read_cards
from pbem.engine.packs.charts import read_charts
from pbem.engine.packs.check import flaws, has_rules
from pbem.engine.packs.contents import find_contents
from pbem.engine.packs.faults import BadPack, Faults, Origin, Part, Remark, choose, quote
from pbem.engine.packs.folder import chart_files, read_tables
from pbem.engine.packs.images import child, missing_images
from pbem.engine.packs.own_units import OwnUnits
from pbem.engine.packs.rules_file import with_furniture, with_rules_file
from pbem.engine.packs.scenarios import read_scenarios, with_setups
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import OTHER_SUFFIXES, SUFFIXES, Table
from pbem.engine.packs.units import read_units
from pbem.engine.systems import HEX, ONE_GAME_SYSTEMS, SYSTEMS
from pbem.errors import PbemError
from pbem.files import slug
from pbem.next_steps import Action
from pbem.resources import ASSETS

FORMAT = 1

FIRST_GAME = "amsel"
"""A small game of our own, for a newcomer to practise on and for a designer to start from."""

_GAMES = ASSETS / "games"
_MOST_CAUSES = 10
_SETTINGS = (
    "format",
    *(field for field in Pack.__struct_fields__ if field not in ("units", "scenarios", "cards")),
)


class Reading(NamedTuple):
    pack: Pack
    remarks: list[Remark]
    origin: Callable[[Part], Origin]
    """Where a part of the pack was written."""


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


def load_pack(id_or_folder: str | Path, overlay: str | Path | None = None) -> Pack:
    """A sound pack, with an owner's values from `overlay` in place of its own; or `BadPack`.

    Text is a bundled game's id if there is such a game. A `Path` is always a folder or a spreadsheet.
    """
    return read_pack(id_or_folder, overlay).pack


def read_pack(id_or_folder: str | Path, overlay: str | Path | None = None) -> Reading:
    """As `load_pack`, with what was not used or had to be guessed."""
    pack, own = _read(_source(id_or_folder))
    if overlay is None:
        return Reading(pack, own.remarks, own.origin)
    from pbem.engine.packs.overlay import apply_overlay

    owners = Faults()
    pack = _checked(partial(apply_overlay, pack, Path(overlay)), owners)
    own.origins |= {part: origin for part, origin in owners.origins.items() if part and origin.line}
    return Reading(pack, [*own.remarks, *owners.remarks], own.origin)


def read_leniently(folder: Path, faults: Faults) -> Pack:
    """As much of a pack as can be read, for an editor. It may be unsound, and is not to be played."""
    return _Folder(folder).read(faults)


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


def _read(source: Path) -> tuple[Pack, Faults]:
    """With no rules to miss it, a sheet that only looks like part of the game is left out if it is faulty."""
    folder, faults = _Folder(source), Faults()
    try:
        return _checked(folder.read, faults), faults
    except BadPack as error:
        blamed = folder.optional & {fault.origin.file for fault in error.faults}
        for left_out in filter(None, (blamed, folder.optional)):
            faults = Faults()
            with suppress(BadPack):
                pack = _checked(_Folder(source, left_out).read, faults)
                faults.remarks = [remark for remark in faults.remarks if remark.origin.file not in left_out]
                for file in left_out:
                    causes = [fault for fault in error.faults if fault.origin.file == file] or error.faults
                    for (where, line), problem, fix in causes[:_MOST_CAUSES]:
                        cause = problem if where == file else f"with it, in {Origin(where, line)}, {problem}"
                        origin = Origin(file, line if where == file else 0)
                        faults.leave_out(origin, f"the whole sheet, since {cause}", fix)
                return pack, faults
        raise


class _Folder:
    """One reading of a pack's folder, or of the workbook that stands for one."""

    def __init__(self, source: Path, left_out: Collection[str] = ()) -> None:
        self.optional: set[str] = set()
        """The sheets that the pack could do without."""
        self._source = source
        self._left_out = left_out

    def read(self, faults: Faults) -> Pack:
        source, is_folder = self._source, self._source.is_dir()
        settings = _settings(source if is_folder else None, faults)
        pack = _described(settings, source.resolve().name if is_folder else source.stem)
        if is_folder:
            pack = with_rules_file(pack, source, faults)
        if pack.system and pack.system not in SYSTEMS:
            fix = f"{choose(pack.system, SYSTEMS)} Delete the line to play with no rules checked."
            settings.fault(("system",), f"there is no rules system {quote(pack.system)}", fix)
            faults.refuse_if_any()
        is_own = pack.system not in ONE_GAME_SYSTEMS
        # A pack that borrows a game's rules is not that game, so its values are its author's.
        usual: Provenance = "printed" if pack.id == pack.system and not is_own else "owner"
        tables = self._tables(settings, pack.system, faults)
        chart_tables = read_tables(chart_files(source), source, faults) if is_folder else []
        charts = read_charts(chart_tables, tables["charts"], settings, usual, faults, has_stars=not is_own)
        pack = replace(pack, charts=charts, scenarios=read_scenarios(source, faults) if is_folder else ())
        if is_own:
            own = OwnUnits(pack.sides, pack.styles, faults)
            own.read(tables["units"])
            occupied = [
                unit.extra[key] for unit in own.units for key in ("hex", "entry") if key in unit.extra
            ]
            map, terrain = read_map(settings, tables, pack.terrain, faults, is_own=True, occupied=occupied)
            pack = replace(pack, sides=tuple(own.sides), styles=own.styles, units=tuple(own.units))
            pack = with_entries(replace(pack, map=map, terrain=terrain), faults)
            pack = with_furniture(pack) if pack.system == HEX else with_setups(pack, own.places, faults)
        else:
            map, terrain = read_map(settings, tables, pack.terrain, faults, is_own=False)
            units = tuple(read_units(tables["units"], pack.sides, usual, faults))
            pack = replace(pack, map=map, terrain=terrain, units=units)
        pack = replace(pack, cards=read_cards(tables["cards"], faults))
        faults.add_flaws(missing_images(pack, source if is_folder else source.parent))
        return pack

    def _tables(self, settings: Settings, system: str, faults: Faults) -> dict[str, list[Table]]:
        contents = find_contents(
            self._source,
            faults,
            charts=settings.get(("charts",), dict) or {},
            is_described=bool(settings.values),
            guesses=system not in ONE_GAME_SYSTEMS,
        )
        self.optional = set() if has_rules(system) else contents.optional
        tables = contents.without(self._left_out)
        if tables["units"]:
            faults.origins["units",] = Origin(tables["units"][0].file)
        return tables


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
    title = settings.text("title") or name.encode("utf-8", "replace").decode() or "My game"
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
        art=settings.get(("art",), Art) or USUAL_ART,
        facing=settings.get(("facing",), cast(Any, Facing)),
    )
