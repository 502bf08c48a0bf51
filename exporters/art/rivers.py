"""Rivers, which rise as a thread and run out into open water; and their bridges, fords and ferries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import dist

from exporters.art.colours import WHITE, darker, lighter
from exporters.art.curves import between, corners, ellipse, placed, scatter, smoothed, stations
from exporters.art.lines import LINE_COLOURS, chains
from exporters.art.pen import Pen
from exporters.art.records import Kind, Point
from exporters.art.waters import shore_colours

WIDTHS = {"river": 5.4, "major-river": 12, "water": 17}
"""The patterns that are drawn as rivers, from bank to bank."""
CROSSINGS = ("bridge", "ford", "ferry")

_BANK = 1.2
_SPRING = 1.3
_INLET = 5
_NARROWING = 120
"""The length over which a river grows from its source, or from a lesser river."""

_Path = Sequence[Point]


@dataclass(frozen=True)
class Reach:
    """A river from one fork or end to the next."""

    kind: Kind
    path: _Path
    stretches: Sequence[tuple[_Path, float]]
    """The path in parts that each have one width."""
    is_strait: bool
    """It lies wholly in open water."""


def reaches(
    edges: Sequence[tuple[Kind, Point, Point]],
    outlet: Callable[[Point], Point | None],
    is_wet: Callable[[Point], bool],
) -> list[Reach]:
    """Join hexsides into rivers. `outlet` gives the water, or the cell off the map, that a corner touches."""
    meeting: dict[Point, list[Kind]] = {}
    for kind, *ends in edges:
        for end in ends:
            meeting.setdefault(end, []).append(kind)

    def width_at(end: Point, kind: Kind) -> float:
        others = list(meeting[end])
        others.remove(kind)
        if others:
            return min(WIDTHS[kind.pattern], max(WIDTHS[other.pattern] for other in others))
        if outlet(end) or is_wet(end):
            return WIDTHS[kind.pattern]
        return _INLET if kind.pattern == "water" else _SPRING

    found = []
    for kind in sorted(dict.fromkeys(kind for kind, _, _ in edges), key=lambda kind: WIDTHS[kind.pattern]):
        for chain in chains((a, b) for other, a, b in edges if other == kind):
            first, last = chain[0], chain[-1]
            before, after = (
                [out] if len(meeting[e]) == 1 and (out := outlet(e)) else [] for e in (first, last)
            )
            path = _meander([*before, *chain, *after])
            ashore = _ashore(path, is_wet)
            if ashore or kind.pattern != "water":  # Open water needs no drawing on open water.
                path, widths = ashore or path, (width_at(first, kind), width_at(last, kind))
                found.append(Reach(kind, path, _by_width(path, WIDTHS[kind.pattern], widths), not ashore))
    return found


def draw_banks(pen: Pen, rivers: Sequence[Reach]) -> None:
    """They go under seas and lakes, and `draw_streams` goes over, so that no bank lies across a mouth."""
    for reach in rivers:
        for path, width in reach.stretches:
            pen.line(path, _colours(reach.kind)[0], width)


def draw_streams(pen: Pen, rivers: Sequence[Reach]) -> None:
    draw_banks(pen, [reach for reach in rivers if reach.is_strait])
    for reach in rivers:
        for path, width in reach.stretches:
            if width > 2.4 * _BANK:
                pen.line(path, _colours(reach.kind)[1], width - 2 * _BANK)


def crossing_place(
    centres: tuple[Point, Point], rivers: Sequence[Reach], ways: Sequence[_Path]
) -> tuple[Point, float, float]:
    """Where a crossing between two hexes lies, its direction and the river's width. It follows a road."""
    middle, span = between(*centres), dist(*centres)

    def near(path: _Path) -> list[tuple[Point, float]]:
        links = (link for link in pairwise(path) if dist(link[0], middle) < span)
        return [spot for link in links for spot in stations(link, 1.5) if dist(spot[0], middle) < span * 0.3]

    water = [(point, WIDTHS[reach.kind.pattern]) for reach in rivers for point, _ in near(reach.path)]
    point, width = min(water or [(middle, WIDTHS["river"])], key=lambda spot: dist(spot[0], middle))
    for way in ways:
        if road := near(way):
            banks = [spot for spot, _ in water] or [middle]
            return *min(road, key=lambda spot: min(dist(spot[0], bank) for bank in banks)), width
    return point, next(stations(centres, span))[1], width


def draw_crossing(pen: Pen, kind: Kind, at: Point, angle: float, width: float) -> None:
    """It is wider than a road, which may be drawn over it."""
    colour, half = _colour(kind), width / 2 + 7

    def here(points: _Path) -> list[Point]:
        return placed(points, at, 1, angle)

    if kind.pattern == "bridge":
        pen.fill(here(corners((-half, -6.5, half, 6.5))), colour)
        for side in (-1, 1):
            parapet = [(-half - 4, side * 11), (-half, side * 6.5), (half, side * 6.5), (half + 4, side * 11)]
            pen.line(here(parapet), darker(colour, 0.78), 2.3)
    elif kind.pattern == "ford":
        pen.fill(here(ellipse((0, 0), half + 3, 10)), lighter(colour, 0.62), 0.5)
        for step in range(-2, 3):
            for stone in here([(step * half / 2.2, side) for side in (-5.6, 5.6)]):
                pen.disc(stone, 1.8, darker(colour, 0.35))
    else:
        pen.line(here([(-half - 3, 0), (half + 3, 0)]), colour, 1.3)
        for side in (-1, 1):
            pen.line(here([(side * (half + 3), -5), (side * (half + 3), 5)]), colour, 2.6)
        pen.shape(
            here(smoothed([(0, -14), (5, -4), (5, 4), (0, 14), (-5, 4), (-5, -4)], closed=True)),
            WHITE,
            colour,
            1.4,
        )


def _colour(kind: Kind) -> str:
    return kind.colour or LINE_COLOURS.get(kind.pattern, LINE_COLOURS["river"])


def _colours(kind: Kind) -> tuple[str, str]:
    """Of the banks, and of the water between them."""
    colour = _colour(kind)
    return shore_colours(colour) if kind.pattern == "water" else (darker(colour, 0.18), lighter(colour, 0.5))


def _meander(path: _Path) -> list[Point]:
    bends = [path[0]]
    for a, b in pairwise(path):
        (x, y), sway = between(a, b), 0.22 * (scatter(a, b) - 0.5)
        bends += [(x + (b[1] - a[1]) * sway, y - (b[0] - a[0]) * sway), b]
    return smoothed(bends)


def _ashore(path: _Path, is_wet: Callable[[Point], bool]) -> list[Point]:
    """The path without what lies beyond the shore at each end; nothing, if it is all wet."""
    first = next((index for index, point in enumerate(path) if not is_wet(point)), None)
    if first is None:
        return []
    last = next(index for index in reversed(range(len(path))) if not is_wet(path[index]))
    before = [_shore(path[first], path[first - 1], is_wet)] if first > 0 else []
    after = [_shore(path[last], path[last + 1], is_wet)] if last < len(path) - 1 else []
    return [*before, *path[first : last + 1], *after]


def _shore(dry: Point, wet: Point, is_wet: Callable[[Point], bool]) -> Point:
    return next((point for point, _ in stations((dry, wet), 1) if is_wet(point)), wet)


def _by_width(path: _Path, full: float, ends: tuple[float, float]) -> list[tuple[list[Point], float]]:
    along = list(accumulate((dist(a, b) for a, b in pairwise(path)), initial=0.0))
    narrowing = min(_NARROWING, along[-1] / (2 if max(ends) < full else 1)) or 1
    stretches: list[tuple[list[Point], float]] = []
    for (a, b), (near, far) in zip(pairwise(path), pairwise(along), strict=True):
        gone = (near + far) / 2
        width = min(
            end + (full - end) * min(1, length / narrowing) ** 0.7
            for end, length in zip(ends, (gone, along[-1] - gone), strict=True)
        )
        width = round(width * 4) / 4
        if stretches and stretches[-1][1] == width:
            stretches[-1][0].append(b)
        else:
            stretches.append(([a, b], width))
    return stretches
