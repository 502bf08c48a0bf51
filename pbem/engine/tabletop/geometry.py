"""Points, paths, outlines and bearings. Lengths are hundredths of an inch; x runs east and y runs south."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isqrt

INCH = 100

Point = tuple[int, int]
Path = Sequence[Point]
Segment = tuple[Point, Point]


def distance(a: Point, b: Point) -> int:
    """Rounded up, which makes `distance(a, b) <= reach` exact for any whole `reach`."""
    square = (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
    return isqrt(square - 1) + 1 if square else 0


def length(path: Path) -> int:
    return sum(distance(a, b) for a, b in pairwise(path))


def towards(a: Point, b: Point, reach: int) -> Point:
    """The point at `reach` from `a` on the line to `b`. Rounding never makes it further from `a`."""
    whole = distance(a, b)
    if not whole:
        return a
    return a[0] + _scale(b[0] - a[0], reach, whole), a[1] + _scale(b[1] - a[1], reach, whole)


def split(path: Path, reach: int) -> tuple[list[Point], list[Point]]:
    """The part of a path within `reach` of its start, and the corners that are still to come."""
    for index, (a, b) in enumerate(pairwise(path), 1):
        leg = distance(a, b)
        if reach < leg:
            return [*path[:index], *([towards(a, b, reach)] if reach > 0 else [])], list(path[index:])
        reach -= leg
    return list(path), []


def is_near(point: Point, segment: Segment, reach: int) -> bool:
    """Whether any of the segment is within `reach` of the point."""
    (ax, ay), (bx, by) = segment
    dx, dy, px, py = bx - ax, by - ay, point[0] - ax, point[1] - ay
    along, square = px * dx + py * dy, dx * dx + dy * dy
    if along <= 0:
        return px * px + py * py <= reach * reach
    if along >= square:
        return (px - dx) ** 2 + (py - dy) ** 2 <= reach * reach
    return (px * dy - py * dx) ** 2 <= reach * reach * square


def locate(path: Path, point: Point) -> tuple[int, int]:
    """How far along a path it comes nearest to a point, and how near that is."""
    found, gone = [(distance(path[0], point), 0)], 0
    for a, b in pairwise(path):
        if leg := distance(a, b):
            along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) // leg
            along = min(max(along, 0), leg)
            found.append((distance(towards(a, b, along), point), gone + along))
        gone += leg
    aside, along = min(found)
    return along, aside


def clip(corners: Path, axis: int, least: int, most: int) -> list[Point]:
    """The part of an area whose x (axis 0) or y (axis 1) lies between two limits."""
    for limit, sign in ((least, 1), (most, -1)):
        kept = []
        for a, b in pairwise((*corners, *corners[:1])):
            a_within, b_within = sign * (a[axis] - limit), sign * (b[axis] - limit)
            if a_within >= 0:
                kept.append(a)
            if a_within * b_within < 0:
                part, whole = abs(a_within), abs(a_within - b_within)
                across, down = (_scale(end - start, part, whole) for start, end in zip(a, b, strict=True))
                kept.append((a[0] + across, a[1] + down))
        corners = kept
    return list(corners)


class Outline:
    """An area, whose border is part of it, or a line."""

    def __init__(self, points: Path, closed: bool = True) -> None:
        self.points = tuple(points)
        self.closed = closed
        self.edges = tuple(pairwise((*points, points[0]) if closed or len(points) == 1 else points))
        xs, ys = zip(*points, strict=True)
        self.west: int = min(xs)
        self.east: int = max(xs)
        self.north: int = min(ys)
        self.south: int = max(ys)

    @classmethod
    def rectangle(cls, centre: Point, width: int, depth: int) -> "Outline":
        west, north = centre[0] - width // 2, centre[1] - depth // 2
        east, south = west + width, north + depth
        return cls(((west, north), (east, north), (east, south), (west, south)))

    @property
    def centre(self) -> Point:
        return (self.west + self.east) // 2, (self.north + self.south) // 2

    def contains(self, point: Point) -> bool:
        x, y = point
        if not (self.closed and self.west <= x <= self.east and self.north <= y <= self.south):
            return False
        inside = False
        for (ax, ay), (bx, by) in self.edges:
            side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
            if side == 0 and (ax - x) * (bx - x) <= 0 and (ay - y) * (by - y) <= 0:
                return True
            if (ay > y) != (by > y) and (side > 0) == (by > ay):
                inside = not inside
        return inside

    def is_near(self, point: Point, reach: int) -> bool:
        x, y = point
        if x < self.west - reach or x > self.east + reach or y < self.north - reach or y > self.south + reach:
            return False
        return self.contains(point) or any(is_near(point, edge, reach) for edge in self.edges)

    def divide(self, most: int) -> list[list[Point]]:
        """The area cut by as few equal rows and columns as leave no part more than `most` across."""
        parts = [list(self.points)]
        for axis, start, size in (
            (1, self.north, self.south - self.north),
            (0, self.west, self.east - self.west),
        ):
            count = max(1, (size + most - 1) // most)
            cuts = [start + size * index // count for index in range(count + 1)]
            parts = [clip(part, axis, *limits) for part in parts for limits in pairwise(cuts)]
        return [part for part in parts if _has_area(part)]

    def overlaps(self, other: "Outline") -> bool:
        """Whether the two bounding boxes share more than a border."""
        across = self.west < other.east and other.west < self.east
        return across and self.north < other.south and other.north < self.south

    def generate_crossings(self, a: Point, b: Point) -> Iterator[tuple[int, int]]:
        """Where the line from `a` to `b` meets an edge, each as a numerator and denominator of the way."""
        (ax, ay), dx, dy = a, b[0] - a[0], b[1] - a[1]
        for (cx, cy), (ex, ey) in self.edges:
            fx, fy = ex - cx, ey - cy
            whole = dx * fy - dy * fx
            part, edge_part = (cx - ax) * fy - (cy - ay) * fx, (cx - ax) * dy - (cy - ay) * dx
            if whole < 0:
                whole, part, edge_part = -whole, -part, -edge_part
            if whole and 0 <= part <= whole and 0 <= edge_part <= whole:
                yield part, whole

    def is_crossed(self, a: Point, b: Point) -> bool:
        return next(self.generate_crossings(a, b), None) is not None

    def entry(self, path: Path) -> int | None:
        """How far along a path it is first touched."""
        if self.contains(path[0]):
            return 0
        gone = 0
        for a, b in pairwise(path):
            leg = distance(a, b)
            if met := [leg * part // whole for part, whole in self.generate_crossings(a, b)]:
                return gone + min(met)
            gone += leg
        return None


def bearing(a: Point, b: Point) -> int:
    """The direction from `a` to `b`, to the nearest degree clockwise from north."""
    east, north = b[0] - a[0], a[1] - b[1]
    if not east and not north:
        return 0
    angle = bisect_left(
        range(90), True, key=lambda d: abs(east) * _SINES[179 - 2 * d] < abs(north) * _SINES[2 * d + 1]
    )
    if north < 0:
        angle = 180 - angle
    return angle if east >= 0 else -angle % 360


def ahead(point: Point, facing: int, reach: int) -> Point:
    """The point at `reach` in a direction. Rounding never makes it further away."""
    return point[0] + _scale(reach, _sine(facing), _ONE), point[1] - _scale(reach, _sine(facing + 90), _ONE)


def turn(a: int, b: int) -> int:
    """The degrees between two directions, the shorter way round."""
    return abs((a - b + 180) % 360 - 180)


def arc(at: Point, facing: int, other: Point) -> str:
    """In which quarter `other` lies: `front`, `side` or `rear`. A diagonal belongs to the front or rear."""
    angle = turn(facing, bearing(at, other))
    return "front" if angle <= 45 else "rear" if angle >= 135 else "side"


def _has_area(corners: Path) -> bool:
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise((*corners, *corners[:1]))) != 0


def _scale(value: int, times: int, over: int) -> int:
    """Rounded towards zero, so that a mirrored table gives mirrored results."""
    product = value * times
    return product // over if product >= 0 else -(-product // over)


def _sine(degrees: int) -> int:
    degrees %= 360
    size = _SINES[2 * min(degrees % 180, 180 - degrees % 180)]
    return size if degrees < 180 else -size


def _series_sine(half_degrees: int) -> int:
    """By Taylor's series in integers, since a platform's own sine may differ in its last digit."""
    unit, pi = 10**20, 314159265358979323846
    angle = pi * half_degrees // 360
    total, term = 0, angle
    for power in range(1, 30, 2):
        total += term
        term = -term * angle * angle // (unit * unit * (power + 1) * (power + 2))
    return (total * _ONE + unit // 2) // unit


_ONE = 10**12
_SINES = tuple(_series_sine(half_degrees) for half_degrees in range(181))
