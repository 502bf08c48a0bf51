"""A table has no hexes to list. These find sample points and rectangles that stand for its regions."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, product

from pbem.engine.tabletop.geometry import INCH, Outline, Point, distance, length
from pbem.engine.tabletop.table import Table

STEP = 2 * INCH
"""Between the points that are offered as destinations."""

Corners = tuple[Point, ...]


def lattice(table: Table) -> list[Point]:
    return list(product(range(0, table.width + 1, STEP), range(0, table.depth + 1, STEP)))


def find_ways(
    start: Point, points: Iterable[Point], reach: int, is_legal: Callable[[Corners], bool]
) -> dict[Point, Corners]:
    """A legal way to each point that one is found for: straight, or else by the way to a neighbour."""
    ways: dict[Point, Corners] = {}
    near = sorted((p for p in points if 0 < distance(start, p) <= reach), key=lambda p: distance(start, p))
    for point in near:
        if is_legal((point,)):
            ways[point] = (point,)
    tried = set[Corners]()
    hidden, is_growing = set(near) - set(ways), True
    while is_growing:
        found = {}
        for point in sorted(hidden):
            known = [ways[other] for other in _neighbours(point) if other in ways]
            detours = {(*way, point) for way in known} | {(*way[:-1], point) for way in known if len(way) > 1}
            for size, way in sorted((length([start, *way]), way) for way in detours - tried):
                tried.add(way)
                if size <= reach and is_legal(way):
                    found[point] = way
                    break
        ways |= found
        hidden, is_growing = hidden - set(found), bool(found)
    return ways


def _neighbours(point: Point) -> Iterator[Point]:
    return ((point[0] + across, point[1] + down) for across, down in product((-STEP, 0, STEP), repeat=2))


def tile(table: Table, holds: Callable[[Point], bool]) -> list[Outline]:
    """Rectangles, to the inch, that cover a region from within."""

    def is_inside(x: int, y: int) -> bool:
        return all(map(holds, product((x + 1, x + INCH - 1), (y + 1, y + INCH - 1))))

    def spans(y: int) -> Iterator[tuple[int, int]]:
        for inside, run in groupby(range(0, table.width - INCH + 1, INCH), lambda x: is_inside(x, y)):
            if inside:
                columns = list(run)
                yield columns[0], columns[-1] + INCH

    rectangles: list[Outline] = []
    begun: dict[tuple[int, int], int] = {}
    for y in range(0, table.depth + 1, INCH):
        row = list(spans(y)) if y + INCH <= table.depth else []
        for (west, east), north in begun.items():
            if (west, east) not in row:
                rectangles.append(Outline(((west, north), (east, north), (east, y), (west, y))))
        begun = {span: begun.get(span, y) for span in row}
    return rectangles
