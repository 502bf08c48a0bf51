"""A pack's map, from its settings and its spreadsheets."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Picture, Provenance, Terrain
from pbem.engine.packs.check_map import grid_flaws
from pbem.engine.packs.faults import Faults, Origin
from pbem.engine.packs.map_sheets import SHEETS, MapSheets, map_rows
from pbem.engine.packs.numbering import grid_around, grid_between, grid_of_picture
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import Row, Table
from pbem.engine.packs.stars import read_provenance

T = TypeVar("T")


def read_map(
    settings: Settings,
    tables: Mapping[str, Sequence[Table]],
    terrain: dict[str, Terrain],
    faults: Faults,
    *,
    is_own: bool,
) -> tuple[Map | None, dict[str, Terrain]]:
    """The map, and `terrain` with any kinds that a player's own game uses without describing them."""
    if settings.raw("map") is None and not any(tables.get(sheet) for sheet in SHEETS):
        return None, terrain
    settings.allow(("map",), ("base", "provenance", "corners", "grid", "picture"))
    rows = {sheet: map_rows(sheet, tables.get(sheet, ()), faults) for sheet in SHEETS}
    picture = read_picture(settings)
    grid = _grid(settings, picture, rows["hexes"], faults)
    if grid is None:
        return None, terrain
    sheets = MapSheets(grid, terrain, faults, invents=is_own)
    base = settings.text("map", "base") or "clear"
    source: Provenance = "owner" if is_own else "stand-in"
    with faults.at(faults.origin(("map", "base"))):
        base = sheets.kind(base, "hexes") if is_own else base
    with faults.at(faults.origin(("map", "provenance"))):
        source = read_provenance(settings.text("map", "provenance")) or source
    map = Map(
        grid,
        base,
        source,
        sheets.places(rows["hexes"]),
        located("routes", sheets.routes(rows["routes"]), faults),
        located("hexsides", sheets.hexsides(rows["hexsides"]), faults),
        located("shapes", sheets.shapes(rows["shapes"]), faults),
        picture and on_grid(picture, grid),
    )
    return map, sheets.terrain


def read_picture(settings: Settings) -> Picture | None:
    picture = settings.get(("map", "picture"), dict)
    if picture is None:
        return None
    if isinstance(picture.get("anchors"), dict):
        picture = picture | {"anchors": undotted(picture["anchors"])}
    return settings.convert(picture, ("map", "picture"), Picture)


def undotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """Undo TOML's reading of the bare key 47.10 as a key 10 inside a table 47."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def on_grid(picture: Picture, grid: Grid) -> Picture:
    return replace(
        picture, anchors={grid.uncut.find(name) or name: pixel for name, pixel in picture.anchors.items()}
    )


def located(field: str, records: Sequence[tuple[Origin, T]], faults: Faults) -> tuple[T, ...]:
    """The records, with the origin of each noted under its place in the map."""
    faults.origins |= {("map", field, index): origin for index, (origin, _) in enumerate(records)}
    return tuple(record for _, record in records)


def _grid(settings: Settings, picture: Picture | None, hexes: Sequence[Row], faults: Faults) -> Grid | None:
    before = len(faults.found)
    stated = settings.get(("map", "grid"), dict) or {}
    style = settings.convert({"sheets": []} | stated, ("map", "grid"), Grid)
    corners: Sequence[Hex] = settings.get(("map", "corners"), tuple[Hex, Hex]) or ()
    if style is None or faults.found[before:] or (settings.raw("map", "picture") and not picture):
        return None
    if "sheets" in stated:
        if corners:
            settings.fault(("map", "corners"), "the map has both corners and sheets", "Keep one of the two.")
        faults.add_flaws(grid_flaws(style))
        return None if faults.found[before:] else style
    origin = faults.origin(("map", "corners") if corners else ("map", "picture", "anchors"))
    with faults.at(Origin(hexes[0].origin.file) if hexes and not corners and not picture else origin):
        if picture:
            return grid_of_picture(picture.anchors, corners, style, stated)
        if corners:
            return grid_between(corners[0], corners[1], style, stated)
        return grid_around((row.cells.get("hex", "") for row in hexes), style, stated)
    return None
