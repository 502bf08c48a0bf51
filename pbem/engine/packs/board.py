"""A pack's map, from its settings and its spreadsheets."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Picture, Provenance, Terrain
from pbem.engine.packs.check_map import grid_flaws
from pbem.engine.packs.faults import Faults, Origin, quote
from pbem.engine.packs.hex_lists import name_at, names_in
from pbem.engine.packs.laid_out import layout_of
from pbem.engine.packs.map_sheets import SHEETS, MapSheets, has_hexes, map_rows
from pbem.engine.packs.misplaced import put_in_place
from pbem.engine.packs.numbering import grid_around, grid_between, grid_of_picture
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import Row, Table
from pbem.engine.packs.stars import read_provenance

T = TypeVar("T")


class _Clues(NamedTuple):
    """What tells the size of a map whose corners are not given."""

    tables: Sequence[Table]
    rows: Mapping[str, Sequence[Row]]
    occupied: Iterable[str]


def read_map(
    settings: Settings,
    tables: Mapping[str, Sequence[Table]],
    terrain: dict[str, Terrain],
    faults: Faults,
    *,
    is_own: bool,
    occupied: Iterable[str] = (),
) -> tuple[Map | None, dict[str, Terrain]]:
    """The map, and `terrain` with any kinds that a player's own game uses without describing them.

    `occupied` is where the units start, which a map of no stated size must reach.
    """
    if settings.raw("map") is None and not any(tables.get(sheet) for sheet in SHEETS):
        return None, terrain
    settings.allow(("map",), ("base", "provenance", "corners", "grid", "picture"))
    rows = {sheet: map_rows(sheet, tables.get(sheet, ()), faults) for sheet in SHEETS}
    picture = read_picture(settings)
    grid = _grid(settings, picture, _Clues(tables.get("hexes", ()), rows, occupied), faults)
    if grid is None:
        return None, terrain
    if is_own:
        grid = grid if picture else _fitted(grid, settings.raw("map", "grid") or {}, rows, terrain, faults)
        rows = put_in_place(rows, grid, terrain, faults)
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
    for id, sheet in sheets.unknown.items():
        advice = f"To choose another, add [terrain.{id}] to pack.toml, with a name and a pattern."
        origin = Origin(rows[sheet][0].origin.file) if rows[sheet] else faults.origin(("map", "base"))
        faults.guess(origin, f"{quote(id)} is drawn with the pattern `{sheets.terrain[id].pattern}`", advice)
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


def _grid(settings: Settings, picture: Picture | None, clues: _Clues, faults: Faults) -> Grid | None:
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
    first = next((row for sheet in ("hexes", "routes", "hexsides") for row in clues.rows[sheet]), None)
    origin = Origin(first.origin.file) if first and not corners and not picture else origin
    with faults.at(origin):
        if picture:
            return grid_of_picture(picture.anchors, corners, style, stated)
        if corners:
            return grid_between(corners[0], corners[1], style, stated)
        return _grid_of_clues(clues, style, stated, origin, faults)
    return None


def _grid_of_clues(
    clues: _Clues, style: Grid, stated: Mapping[str, Any], origin: Origin, faults: Faults
) -> Grid:
    for table in clues.tables:
        if not has_hexes("hexes", table) and (layout := layout_of(table)):
            first, last = (name_at(column, row, style) for column, row in layout.corners)
            return grid_between(first, last, style, stated)
    names = []
    for _, cells in (row for sheet in ("hexes", "routes", "hexsides") for row in clues.rows[sheet]):
        if "hex" in cells:
            names += names_in(cells["hex"])
        elif "column" in cells and "row" in cells:
            names.append(name_at(cells["column"], cells["row"], style))
        else:
            names += [name for key in ("hexes", "from", "via", "to") for name in names_in(cells.get(key, ""))]
    grid = grid_around(names, clues.occupied, style, stated)
    first, *_, last = [*grid.cells] * 2
    if len(set(names)) < len(grid.cells):
        advice = "If it is larger, list its corner hexes too, or give `corners` under [map] in pack.toml."
        faults.guess(origin, f"the map runs from {first} to {last}", advice)
    return grid


def _fitted(
    grid: Grid,
    stated: Mapping[str, Any],
    rows: Mapping[str, Sequence[Row]],
    terrain: dict[str, Terrain],
    faults: Faults,
) -> Grid:
    """The grid on which the routes and hexsides join up, if they do not on the usual one and nothing says."""

    def is_whole(way: Grid) -> bool:
        apart = Faults()
        placed, sheets = put_in_place(rows, way, terrain, apart), MapSheets(way, terrain, apart, invents=True)
        lines = [route.hexes for _, route in sheets.routes(placed["routes"])]
        lines += [hexside.hexes for _, hexside in sheets.hexsides(placed["hexsides"])]
        return not apart.found and all(way.distance(a, b) == 1 for line in lines for a, b in pairwise(line))

    if "shifted" in stated or is_whole(grid):
        return grid
    other = replace(grid, shifted="first")
    if not is_whole(other):
        return grid
    lane = "row is further right" if grid.pointy else "column is lower"
    origin = Origin([*rows["routes"], *rows["hexsides"], *rows["hexes"]][0].origin.file)
    faults.guess(origin, f"the map's first {lane} than its second, since only then do the lines join up")
    return other
