"""The changes that can be made to a map. Each gives a new map, and touches no file."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from math import dist

from msgspec.structs import replace

from pbem.app.editor.strokes import Link
from pbem.engine.grid import Grid, Hex, Sheet
from pbem.engine.pack import Hexside, Map, Picture, Place, Route
from pbem.engine.packs.anchors import outermost, projection_of
from pbem.engine.packs.check_map import grid_flaws
from pbem.engine.packs.extent import pieces_of, with_grid
from pbem.engine.packs.stand_ins import is_stand_in
from pbem.errors import PbemError


def is_entered(map: Map, hex: Hex) -> bool:
    """Whether the owner has said what the hex's terrain is."""
    place = map.places.get(hex)
    return place is not None and not is_stand_in(map, place) and bool(place.terrain or place.provenance)


def painted(map: Map, terrain: Mapping[Hex, tuple[str, ...]]) -> Map:
    """A stand-in's name and stars stay only where its terrain turns out to be the picture's."""
    places = dict(map.places)
    for hex, kinds in terrain.items():
        place = places.get(hex, Place())
        if map.picture and is_stand_in(map, place) and kinds != map.terrain(hex):
            place = replace(place, name="", stars=0)
        if kinds != map.terrain(hex) or not is_entered(map, hex):
            places[hex] = replace(place, terrain=kinds, provenance="owner")
    return replace(map, places=places)


def described(map: Map, hex: Hex, place: Place) -> Map:
    return replace(map, places=map.places | {hex: replace(place, provenance="owner")})


def with_route(map: Map, kind: str, links: Sequence[Link]) -> Map:
    """A stroke that goes on from the end of a route lengthens it, and one over a stand-in replaces that."""
    entered = [route for route in map.routes if route.kind == kind and not is_stand_in(map, route)]
    known = {frozenset(link) for route in entered for link in pairwise(route.hexes)}
    new = list({frozenset(link): link for link in links if frozenset(link) not in known}.values())
    names = {route.name for route in map.routes if route.kind == kind}
    name = names.pop() if len(names) == 1 else ""
    routes = list(without_links(map, [kind], new).routes)
    for a, b in new:
        ends = (it for it in routes if it.kind == kind and not is_stand_in(map, it))
        route = next((it for it in ends if a in (*it.hexes[:1], *it.hexes[-1:])), None)
        if route is None:
            routes.append(Route(kind, (a, b), name, "owner"))
        else:
            hexes = (*route.hexes, b) if a == route.hexes[-1] else (b, *route.hexes)
            routes[routes.index(route)] = replace(route, hexes=hexes)
    return replace(map, routes=tuple(routes))


def with_hexsides(map: Map, kind: str, links: Sequence[Link]) -> Map:
    entered = (side for side in map.hexsides if side.kind == kind and not is_stand_in(map, side))
    known = {frozenset(side.hexes) for side in entered}
    new = list({frozenset(link): link for link in links if frozenset(link) not in known}.values())
    kept = without_links(map, [kind], new).hexsides
    return replace(map, hexsides=(*kept, *(Hexside(kind, link, "owner") for link in new)))


def without_links(map: Map, kinds: Collection[str], links: Sequence[Link]) -> Map:
    erased = {frozenset(link) for link in links}
    routes = (
        pieces_of(route, lambda *link: frozenset(link) not in erased) if route.kind in kinds else [route]
        for route in map.routes
    )
    return replace(
        map,
        routes=tuple(piece for pieces in routes for piece in pieces),
        hexsides=tuple(
            it for it in map.hexsides if it.kind not in kinds or frozenset(it.hexes) not in erased
        ),
    )


def links_of(map: Map, kind: str) -> set[frozenset[Hex]]:
    lines: tuple[Route | Hexside, ...] = (*map.routes, *map.hexsides)
    return {frozenset(link) for line in lines if line.kind == kind for link in pairwise(line.hexes)}


def without_stand_in_lines(map: Map) -> Map:
    return replace(
        map,
        routes=tuple(route for route in map.routes if not is_stand_in(map, route)),
        hexsides=tuple(side for side in map.hexsides if not is_stand_in(map, side)),
    )


def with_cut(map: Map, hexes: Collection[Hex], *, is_cut: bool) -> Map:
    cut = set(map.grid.cut) | set(hexes) if is_cut else set(map.grid.cut) - set(hexes)
    return regridded(map, replace(map.grid, cut=tuple(hex for hex in map.grid.uncut.cells if hex in cut)))


def grown(map: Map, left: int, top: int, right: int, bottom: int) -> Map:
    """With so many more columns or rows at each edge, or fewer. Each hex keeps its number and its place."""
    grid, (columns, rows) = map.grid, map.grid.size

    def grow(sheet: Sheet) -> Sheet:
        before, above = (left if sheet.left == 0 else 0), (top if sheet.top == 0 else 0)
        return replace(
            sheet,
            columns=sheet.columns + before + (right if sheet.left + sheet.columns == columns else 0),
            rows=sheet.rows + above + (bottom if sheet.top + sheet.rows == rows else 0),
            left=sheet.left + left - before,
            top=sheet.top + top - above,
            first_column=sheet.first_column - before * sheet.column_step,
            first_row=sheet.first_row - above * sheet.row_step,
        )

    wider = replace(grid, sheets=tuple(grow(sheet) for sheet in grid.sheets), cut=())
    wider = _other_way(wider) if (top if grid.pointy else left) % 2 else wider
    _refuse_flaws(wider)
    return regridded(map, replace(wider, cut=tuple(hex for hex in grid.cut if hex in wider.cells)))


def shifted_the_other_way(map: Map) -> Map:
    """For a map on which every other column, or row, has its numbers one hex out."""
    return regridded(map, _other_way(map.grid))


def regridded(map: Map, grid: Grid) -> Map:
    _refuse_flaws(grid)
    picture = map.picture and _reanchored(map.picture, map.grid.uncut, grid.uncut)
    return replace(with_grid(map, grid), picture=picture)


def _reanchored(picture: Picture, old: Grid, new: Grid) -> Picture:
    """An anchor that would be lost or moved gives way to hexes at the corners of what the grids share."""
    shared = [hex for hex in old.cells if hex in new.cells]
    if not shared:
        raise PbemError("No hex of the map would be left.", "Choose another size.")
    # Where the lanes are shifted the other way, those of the first anchor stay put.
    fixed = next((hex for hex in picture.anchors if hex in shared), shared[0])
    dx, dy = (a - b for a, b in zip(old.centre(fixed), new.centre(fixed), strict=True))
    lies = {hex: (new.centre(hex)[0] + dx, new.centre(hex)[1] + dy) for hex in shared}
    if all(hex in lies and dist(lies[hex], old.centre(hex)) < 0.01 for hex in picture.anchors):
        return picture
    projection = projection_of(old, picture.anchors)
    pixels = {
        hex: (round(x), round(y)) for hex in shared for x, y in [projection(lies[hex])] if min(x, y) >= 0
    }
    return replace(picture, anchors={hex: pixels[hex] for hex in outermost(pixels)})


def _other_way(grid: Grid) -> Grid:
    return replace(grid, shifted="first" if grid.shifted == "second" else "second")


def _refuse_flaws(grid: Grid) -> None:
    for _, problem, _ in grid_flaws(grid):
        raise PbemError(f"That cannot be done: {problem}.", "Choose another size.")
