"""What a stroke of the pointer means: the hexes that it crosses, or the hexsides that it follows.

Points are in `Grid.centre`'s units. A stroke may stray off the map, so the lattice here has no edge.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import ceil, dist, floor, sqrt
from statistics import fmean

from pbem.engine.grid import Cell, Grid, Hex
from pbem.engine.packs.anchors import Point

Link = tuple[Hex, Hex]
"""Two adjacent hexes."""

_STEP = 0.04
_MOST_SAMPLES = 50_000
_CLIPPED = 0.3
"""A route that cuts a hex's corner, and comes no nearer its centre than this, does not go through it."""


def hexes_under(grid: Grid, points: Sequence[Point]) -> list[Hex]:
    """With those that are cut out."""
    cells = dict.fromkeys(_nearest(grid, point)[0] for point in _samples(points))
    return [grid.uncut.hexes[cell] for cell in cells if cell in grid.uncut.hexes]


def route_along(grid: Grid, points: Sequence[Point]) -> list[Link]:
    """From centre to centre. A stroke of two points runs between the centres nearest to them."""
    if len(points) == 2:
        points = [grid.centre_of(_nearest(grid, point)[0]) for point in points]
    path: list[Cell] = []
    nearest: dict[Cell, float] = {}
    for point in _samples(points):
        cell = _nearest(grid, point)[0]
        nearest[cell] = min(nearest.get(cell, 1), dist(point, grid.centre_of(cell)))
        if path[-1:] == [cell]:
            continue
        if len(path) > 1 and nearest[path[-1]] > _CLIPPED and _apart(grid, path[-2], cell) < 1.1:
            path.pop()
        if path[-1:] != [cell]:
            path.append(cell)
    return _on_map(grid, list(pairwise(path)))


def hexsides_along(grid: Grid, points: Sequence[Point]) -> list[Link]:
    """From corner to corner. A corner is known by the three hexes that meet there."""
    if len(points) == 2:
        points = [_between(grid, _nearest(grid, point)[:3]) for point in points]
    path: list[frozenset[Cell]] = []
    for point in _samples(points):
        corner = frozenset(_nearest(grid, point)[:3])
        if path[-2:-1] == [corner]:
            path.pop()
        elif path[-1:] != [corner]:
            path.append(corner)
    sides = (sorted(a & b) for a, b in pairwise(path))
    return _on_map(grid, [(side[0], side[1]) for side in sides if len(side) == 2])


def links_near(grid: Grid, point: Point) -> list[Link]:
    """Those round a point, nearest first. A route's link and a hexside have the same middle."""
    pairs = [(a, b) for a, b in combinations(_nearest(grid, point)[:5], 2) if _apart(grid, a, b) < 1.1]
    return _on_map(grid, sorted(pairs, key=lambda pair: dist(point, _between(grid, pair))))


def _on_map(grid: Grid, pairs: Sequence[tuple[Cell, Cell]]) -> list[Link]:
    hexes = grid.hexes
    return [(hexes[a], hexes[b]) for a, b in pairs if a in hexes and b in hexes and _apart(grid, a, b) < 1.1]


def _samples(points: Sequence[Point]) -> Iterator[Point]:
    """A hair aside, so that a stroke exactly between two hexes keeps to one of them."""
    step = max(_STEP, sum(dist(a, b) for a, b in pairwise(points)) / _MOST_SAMPLES)
    for (x, y), (u, v) in pairwise([*points, *points[-1:]]):
        steps = max(1, ceil(dist((x, y), (u, v)) / step))
        yield from ((x + (u - x) * n / steps + 1e-4, y + (v - y) * n / steps + 2e-4) for n in range(steps))


def _nearest(grid: Grid, point: Point) -> list[Cell]:
    along, across = point[::-1] if grid.pointy else point
    lane, place = round((along * sqrt(3) - 1) / 1.5), floor(across)
    cells = [(lane + i, place + j) for i in (-1, 0, 1) for j in (-2, -1, 0, 1)]
    cells = [(j, i) for i, j in cells] if grid.pointy else cells
    return sorted(cells, key=lambda cell: dist(point, grid.centre_of(cell)))


def _between(grid: Grid, cells: Sequence[Cell]) -> Point:
    xs, ys = zip(*(grid.centre_of(cell) for cell in cells), strict=True)
    return fmean(xs), fmean(ys)


def _apart(grid: Grid, a: Cell, b: Cell) -> float:
    return dist(grid.centre_of(a), grid.centre_of(b))
