"""Outlines and paths as lists of points."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import atan2, cos, dist, radians, sin, tau
from zlib import crc32

from exporters.art.records import Box, Point

_LONGEST_CUT = 24


def scatter(*key: object) -> float:
    """A number from 0 to 1 that looks random and is always the same for one key."""
    return crc32(repr(key).encode()) ** 2 * 2654435761 % 1000003 / 1000003


def bounds(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True) if points else ((0,), (0,))
    return min(xs), min(ys), max(xs), max(ys)


def overlap(a: Box, b: Box) -> float:
    """The area that two boxes share."""
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))


def holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def between(a: Point, b: Point, share: float = 0.5) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def polar(centre: Point, radius: float, angle: float) -> Point:
    return centre[0] + radius * cos(angle), centre[1] + radius * sin(angle)


def placed(points: Sequence[Point], at: Point, zoom: float = 1, angle: float = 0) -> list[Point]:
    """Points about the origin, enlarged, turned clockwise and moved to `at`."""
    c, s = zoom * cos(angle), zoom * sin(angle)
    return [(at[0] + x * c - y * s, at[1] + x * s + y * c) for x, y in points]


def mirrored(half: Sequence[Point]) -> list[Point]:
    """A whole outline from its right half."""
    return [*half, *((-x, y) for x, y in reversed(half))]


def corners(box: Box) -> list[Point]:
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def arc(centre: Point, across: float, down: float, start: float, end: float) -> list[Point]:
    """Part of an ellipse, between angles in degrees clockwise from the right."""
    steps = max(3, round(abs(end - start) / 9))
    angles = (radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(centre[0] + across * cos(angle), centre[1] + down * sin(angle)) for angle in angles]


def ellipse(centre: Point, across: float, down: float) -> list[Point]:
    return arc(centre, across, down, 0, 360)


def rounded(box: Box, radius: float) -> list[Point]:
    inner = corners((box[0] + radius, box[1] + radius, box[2] - radius, box[3] - radius))
    return [p for i, c in enumerate(inner) for p in arc(c, radius, radius, 180 + 90 * i, 270 + 90 * i)]


def star(centre: Point, radius: float, waist: float = 0.42) -> list[Point]:
    return [polar(centre, radius * (waist if i % 2 else 1), tau * (i / 10 - 0.25)) for i in range(10)]


def blob(centre: Point, radius: float, key: object, roughness: float = 0.1) -> list[Point]:
    """An uneven disc."""
    radii = (radius * (1 + roughness * (2 * scatter(key, i) - 1)) for i in range(14))
    return smoothed([polar(centre, r, tau * i / 14) for i, r in enumerate(radii)], closed=True)


def smoothed(points: Sequence[Point], rounds: int = 2, *, closed: bool = False) -> list[Point]:
    """A path with its corners cut off, by Chaikin's method but never by much. Its ends stay put."""
    path = list(points)
    for _ in range(rounds if len(path) > 2 else 0):
        cut = []
        for a, b in pairwise(path + path[:closed]):
            share = min(0.25, _LONGEST_CUT / (dist(a, b) or 1))
            cut += [between(a, b, share), between(a, b, 1 - share)]
        path = cut if closed else [path[0], *cut[1:-1], path[-1]]
    return path


def stations(path: Sequence[Point], spacing: float) -> Iterator[tuple[Point, float]]:
    """Evenly spaced points along a path, each with the path's direction there."""
    ahead = spacing / 2
    for start, end in pairwise(path):
        length = dist(start, end)
        while ahead < length:
            yield between(start, end, ahead / length), atan2(end[1] - start[1], end[0] - start[0])
            ahead += spacing
        ahead -= length


def encloses(outline: Sequence[Point], point: Point) -> bool:
    x, y = point
    edges = pairwise([*outline, *outline[:1]])
    crossed = (
        x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in edges if (ay > y) != (by > y)
    )
    return sum(crossed) % 2 == 1
