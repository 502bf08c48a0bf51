"""A map on a larger or a smaller grid."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from msgspec.structs import replace

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Route, Shape


def with_grid(map: Map, grid: Grid) -> Map:
    """Each hex keeps its name and all that is in it. Whatever no longer fits the grid is left out."""
    if grid == map.grid:
        return map

    def is_linked(a: Hex, b: Hex) -> bool:
        return a in grid.cells and b in grid.neighbours(a)

    return replace(
        map,
        grid=grid,
        places={hex: place for hex, place in map.places.items() if hex in grid.cells},
        routes=tuple(
            piece
            for route in map.routes
            for piece in pieces_of(route, is_linked)
            if all(hex in grid.cells for hex in piece.hexes)
        ),
        hexsides=tuple(side for side in map.hexsides if is_linked(*side.hexes)),
        shapes=_moved_shapes(map, grid),
    )


def pieces_of(route: Route, is_kept: Callable[[Hex, Hex], bool]) -> Iterator[Route]:
    """What remains of a route when some of its links are taken out."""
    if len(route.hexes) < 2:
        yield route
    for is_piece, run in groupby(pairwise(route.hexes), lambda link: is_kept(*link)):
        if is_piece:
            links = list(run)
            yield replace(route, hexes=(links[0][0], *(end for _, end in links)))


def _moved_shapes(map: Map, grid: Grid) -> tuple[Shape, ...]:
    """Their points are measured from the top left corner, which may now be another."""
    common = next((hex for hex in map.grid.cells if hex in grid.cells), None)
    if common is None:
        return ()
    moves = zip(grid.centre(common), map.grid.centre(common), strict=True)
    dx, dy = (round(100 * (new - old)) for new, old in moves)
    return tuple(replace(it, points=tuple((x + dx, y + dy) for x, y in it.points)) for it in map.shapes)
