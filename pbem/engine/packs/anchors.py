"""Where a grid lies in a picture that may be turned, stretched or photographed at a slant."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import cos, dist, hypot, radians, sin, sqrt
from typing import NamedTuple

from pbem.engine.grid import Grid, Hex
from pbem.engine.packs.faults import BadValue

Point = tuple[float, float]
Anchors = Mapping[Hex, tuple[int, int]]
"""The pixels at which some hexes have their centres."""

MOST_ANCHORS = 24

_MOST_STRAY = 0.15
"""How far an anchor may lie from where all of them together put it, in hexes."""
_MOST_DISTORTION = 0.2
_SPREAD_OUT = "Choose hexes near three or four corners of the map."
_CHECK_NUMBERS = "Check each anchor's number, and that its pixel is x and then y."


class Projection(NamedTuple):
    """From one plane to another, keeping lines straight. The coefficients are in Pillow's order."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    g: float = 0
    h: float = 0

    def __call__(self, point: Point) -> Point:
        (x, y), depth = point, self.depth(point)
        return (self.a * x + self.b * y + self.c) / depth, (self.d * x + self.e * y + self.f) / depth

    def depth(self, point: Point) -> float:
        """How much smaller things are drawn there than at the origin."""
        return self.g * point[0] + self.h * point[1] + 1

    def inverse(self) -> "Projection":
        a, b, c, d, e, f, g, h = self
        rows = (e - f * h, c * h - b, b * f - c * e, f * g - d, a - c * g, c * d - a * f)
        return Projection(*(n / (a * e - b * d) for n in (*rows, d * h - e * g, b * g - a * h)))

    def seen_from(self, origin: Point, unit: Point) -> "Projection":
        """The same, for points that are measured from `origin` in steps of `unit`."""
        (x, y), depth = self(origin), self.depth(origin)
        across, down = unit[0] / depth, unit[1] / depth
        a, b, _, d, e, _, g, h = self
        return Projection(a * across, b * down, x, d * across, e * down, y, g * across, h * down)

    def steps(self, point: Point) -> tuple[Point, Point]:
        """What becomes of a step to the right and of a step down."""
        (x, y), (u, v) = point, self(point)
        right, down = self((x + 1, y)), self((x, y + 1))
        return (right[0] - u, right[1] - v), (down[0] - u, down[1] - v)

    def scale(self, point: Point) -> float:
        (a, b), (c, d) = self.steps(point)
        return sqrt(abs(a * d - b * c))

    def distortion(self, point: Point) -> float:
        """0 where it only turns and enlarges; over 1 where it mirrors."""
        (a, b), (c, d) = self.steps(point)
        return hypot(a - d, b + c) / (hypot(a + d, b - c) or 1e-9)


def middle_of(grid: Grid) -> Point:
    columns, rows = grid.size
    narrow = sqrt(3) / 2
    return (columns / 2, rows * narrow / 2) if grid.pointy else (columns * narrow / 2, rows / 2)


def projection_of(grid: Grid, anchors: Anchors) -> Projection:
    """From `Grid.centre`'s units to pixels, or `BadValue`. Four anchors also undo a slant."""
    if len(anchors) == 2:
        return turned_projection(grid, anchors)
    points, pixels = [grid.centre(hex) for hex in anchors], list(anchors.values())
    if _breadth(points) < 0.05 or _breadth(pixels) < 0.05:
        raise BadValue("the anchors lie along one line", _SPREAD_OUT)
    slants = _is_quadrangle(dict(zip(anchors, points, strict=True)))
    projection, middle = _fit(points, pixels, slants=slants), middle_of(grid)
    corners = [(x * middle[0], y * middle[1]) for x in (0, 2) for y in (0, 2)]
    if not (
        all(0.5 < projection.depth(corner) < 2 for corner in corners)
        and 10 <= projection.scale(middle) <= 2000
        and projection.distortion(middle) <= _MOST_DISTORTION
    ):
        raise BadValue("the anchors do not lie in the picture as they do on the grid", _CHECK_NUMBERS)
    worst = max(dist(projection(point), pixel) for point, pixel in zip(points, pixels, strict=True))
    if worst > _MOST_STRAY * projection.scale(middle):
        raise BadValue(f"the anchors disagree by {worst:.0f} pixels", _CHECK_NUMBERS)
    return projection


def turned_projection(grid: Grid, anchors: Anchors, degrees: float = 0) -> Projection:
    """Through two anchors, which cannot tell how far clockwise the picture is turned."""
    (a, (u, v)), (b, far) = anchors.items()
    (x, y), (right, bottom) = grid.centre(a), grid.centre(b)
    c, s = cos(radians(degrees)), sin(radians(degrees))
    across = ((far[0] - u) * c + (far[1] - v) * s) / (right - x)
    down = ((far[1] - v) * c - (far[0] - u) * s) / (bottom - y)
    return Projection(across * c, -down * s, u, across * s, down * c, v).seen_from((-x, -y), (1, 1))


def outermost(points: Mapping[Hex, Point]) -> list[Hex]:
    """Those that lie furthest toward each of the four corners."""
    ways = [(x, y) for y in (-1, 1) for x in (-1, 1)]
    return [max(points, key=lambda hex: x * points[hex][0] + y * points[hex][1]) for x, y in ways]


def _fit(points: Sequence[Point], pixels: Sequence[Point], *, slants: bool) -> Projection:
    """By least squares."""
    equations = []
    for (x, y), (u, v) in zip(points, pixels, strict=True):
        equations += [([x, y, 1, 0, 0, 0, -x * u, -y * u], u), ([0, 0, 0, x, y, 1, -x * v, -y * v], v)]
    unknowns = range(8 if slants else 6)
    rows = [
        [sum(terms[i] * terms[j] for terms, _ in equations) for j in unknowns]
        + [sum(terms[i] * total for terms, total in equations)]
        for i in unknowns
    ]
    for i in unknowns:  # The matrix is positive definite, and so needs no choice of pivots.
        if rows[i][i] <= 0:
            raise BadValue("the anchors lie along one line", _SPREAD_OUT)
        pivot = rows[i] = [n / rows[i][i] for n in rows[i]]
        for j in unknowns:
            if j != i:
                rows[j] = [n - rows[j][i] * p for n, p in zip(rows[j], pivot, strict=True)]
    return Projection(*(row[-1] for row in rows))


def _area(a: Point, b: Point, c: Point) -> float:
    return abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2


def _breadth(points: Sequence[Point]) -> float:
    """Their width across, as a share of their length."""
    length = max(dist(a, b) for a, b in combinations(points, 2))
    return 2 * max(_area(*three) for three in combinations(points, 3)) / length**2 if length else 0


def _is_quadrangle(points: Mapping[Hex, Point]) -> bool:
    """Whether the outermost are four, no three of which are nearly in line."""
    areas = [_area(*three) for three in combinations((points[hex] for hex in outermost(points)), 3)]
    return min(areas) > 0.3 * max(areas)
