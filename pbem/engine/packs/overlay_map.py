"""An owner's hexes, routes and hexsides in place of a map's own."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.pack import Hexside, Map, Place, Route, Shape, Terrain
from pbem.engine.packs.board import located
from pbem.engine.packs.faults import Faults, Origin
from pbem.engine.packs.mangled import whole_number
from pbem.engine.packs.map_sheets import SHEETS, MapSheets, map_rows
from pbem.engine.packs.sheets import Row, Table
from pbem.engine.packs.stand_ins import is_stand_in
from pbem.engine.packs.stars import owners_cell, owners_provenance

L = TypeVar("L", Route, Hexside)

NOTES = ("notes", "note", "remarks", "remark", "comments", "comment")
"""The headings of columns that an owner keeps for themselves."""


def overlay_map(
    map: Map, terrain: dict[str, Terrain], tables: Mapping[str, Sequence[Table]], faults: Faults
) -> Map:
    sheets = MapSheets(map.grid, terrain, faults)
    rows = {sheet: map_rows(sheet, tables.get(sheet, ()), faults) for sheet in SHEETS}
    places = dict(map.places)
    for hex, row in sheets.hexes(rows["hexes"]):
        with faults.at(row.origin):
            if (place := _overlay_place(map, hex, row, sheets)) != map.places.get(hex, Place()):
                places[hex] = place
    routes = _overlay_lines(map, map.routes, sheets.routes([_unmarked(row) for row in rows["routes"]]))
    nones = [_unmarked(row) for row in rows["hexsides"] if _is_none(row)]
    emptied = [route.kind for _, route in sheets.routes(nones)]
    listed = sheets.hexsides([_unmarked(row) for row in rows["hexsides"] if not _is_none(row)])
    hexsides = _overlay_lines(map, [side for side in map.hexsides if side.kind not in emptied], listed)
    changed = replace(
        map,
        places=places,
        routes=located("routes", routes, faults),
        hexsides=located("hexsides", hexsides, faults),
    )
    if "shapes" in tables:
        return replace(changed, shapes=located("shapes", sheets.shapes(rows["shapes"]), faults))
    return replace(changed, shapes=_still_true(map, changed, terrain))


def _overlay_place(map: Map, hex: Hex, row: Row, sheets: MapSheets) -> Place:
    old = map.places.get(hex, Place())
    cells = {
        key: owners_cell(cell) for key, cell in row.cells.items() if key not in ("hex", "provenance", *NOTES)
    }
    texts = {key: text for key, (text, _) in cells.items()}
    terrain = sheets.areas(texts.pop("terrain", " ".join(map.terrain(hex)))) or (map.base,)
    new = Place(
        old.terrain if terrain == map.terrain(hex) else terrain,
        texts.pop("name", old.name),
        whole_number(texts.pop("stars", str(old.stars)) or "0", "stars", 0, 999),
        {column: text for column, text in (old.extra | texts).items() if text},
        old.provenance,
    )
    was = old.provenance or map.provenance
    is_marked = not cells or any(marked for _, marked in cells.values())
    now = owners_provenance(was, new != old, is_marked)
    return new if now == was else replace(new, provenance=now)


def _is_none(row: Row) -> bool:
    return "hexes" in row.cells and not owners_cell(row.cells["hexes"])[0]


def _unmarked(row: Row) -> Row:
    """The row with the mark after its kind turned into its provenance."""
    kind, is_marked = owners_cell(row.cells.get("kind", ""))
    hexes = owners_cell(row.cells.get("hexes", ""))[0]
    return Row(
        row.origin, row.cells | {"kind": kind, "hexes": hexes, "provenance": "stand-in" if is_marked else ""}
    )


def _overlay_lines(map: Map, old: Sequence[L], listed: Sequence[tuple[Origin, L]]) -> list[tuple[Origin, L]]:
    """The listed lines replace all that are of their kinds: that is how one is taken away."""
    kinds = {line.kind for _, line in listed}
    stated = {_identity(line): (origin, line) for origin, line in listed if line.hexes}
    known = {_identity(line) for line in old}
    lines = []
    for line in old:
        if line.kind not in kinds:
            lines.append((Origin("the pack"), line))
        elif _identity(line) in stated:
            origin, same = stated[_identity(line)]
            was = line.provenance or map.provenance
            now = owners_provenance(was, False, same.provenance == "stand-in")
            lines.append((origin, line if now == was else replace(line, provenance=now)))
    added = (entry for identity, entry in stated.items() if identity not in known)
    return lines + [(origin, line if _is_remnant(map, old, line) else _owned(line)) for origin, line in added]


def _owned(line: L) -> L:
    return replace(line, provenance="owner")


def _is_remnant(map: Map, old: Sequence[L], line: L) -> bool:
    """Whether it is marked as a stand-in, and is only a part of one."""
    return line.provenance == "stand-in" and any(
        it.kind == line.kind
        and is_stand_in(map, it)
        and f" {' '.join(line.hexes)} " in f" {' '.join(it.hexes)} "
        for it in old
    )


def _identity(line: Route | Hexside) -> tuple[object, ...]:
    return (line.kind, line.name, line.hexes) if isinstance(line, Route) else (line.kind, *sorted(line.hexes))


def _still_true(old: Map, new: Map, terrain: dict[str, Terrain]) -> tuple[Shape, ...]:
    """The shapes, less the drawn shores and rivers once the hexes and hexsides no longer follow them."""

    def is_water(map: Map, hex: Hex) -> bool:
        return any(terrain[kind].pattern == "water" for kind in map.terrain(hex) if kind in terrain)

    stale = []
    if any(is_water(old, hex) != is_water(new, hex) for hex in new.places):
        stale += ["water", "land"]
    if list(map(_identity, old.hexsides)) != list(map(_identity, new.hexsides)):
        stale.append("river")
    return tuple(shape for shape in old.shapes if terrain[shape.kind].pattern not in stale)
