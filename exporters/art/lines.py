"""The look of each kind of line: roads, railways, rivers, borders and defences."""

from collections.abc import Iterable, Sequence
from math import pi

from exporters.art.colours import INK, WHITE, darker, lighter
from exporters.art.curves import blob, bounds, corners, ellipse, holds, placed, polar, stations
from exporters.art.pen import Pen
from exporters.art.records import Kind, Point

# In the order of drawing, so that roads bridge rivers.
LINE_COLOURS = {
    "river": "#4f97c9",
    "major-river": "#4f97c9",
    "border": "#a3262a",
    "track": "#8a6a42",
    "road": "#d9a05b",
    "rail": "#2b2926",
    "bridge": "#c9b99c",
    "ford": "#8a6a42",
    "ferry": "#33302b",
    "trench": "#7a6248",
    "wire": "#3f3d3a",
    "hedge": "#55793f",
    "wall": "#8d8880",
    "line": "#b3261e",
}
_WIDEST = 20
"""How far from its path any line or ornament reaches."""
_TEETH: tuple[Sequence[Point], ...] = (
    [(-5, 0), (0, 9), (5, 0)],
    corners((-3.6, 0, 3.6, 7)),
    ellipse((0, 2.6), 4.4, 4.4),
)


def draw_lines(pen: Pen, kind: Kind, paths: Sequence[Sequence[Point]]) -> None:
    draw_coats(pen, kind, paths)
    draw_ornaments(pen, kind, paths)


def draw_coats(pen: Pen, kind: Kind, paths: Sequence[Sequence[Point]]) -> None:
    """All the paths of one kind, a coat at a time, so that they join cleanly."""
    paths = _in_view(pen, paths)
    for coat, width in _coats(kind.pattern, _colour(kind)):
        for path in paths:
            pen.line(path, coat, width)


def draw_ornaments(pen: Pen, kind: Kind, paths: Sequence[Sequence[Point]]) -> None:
    """The dashes, ties or teeth that go over the coats."""
    for path in _in_view(pen, paths):
        _ornament(pen, kind, _colour(kind), path)


def chains(links: Iterable[tuple[Point, Point]]) -> list[list[Point]]:
    """Join links end to end into the longest paths that pass no fork. A link given twice counts once."""
    ways: dict[Point, dict[Point, None]] = {}
    for a, b in links:
        if a != b:
            ways.setdefault(a, {})[b] = ways.setdefault(b, {})[a] = None
    ends = {point: None for point, onward in ways.items() if len(onward) != 2}
    paths = []
    for start in (*ends, *ways):
        while ways[start]:
            path = [start]
            while ways[path[-1]] and (len(path) == 1 or path[-1] not in ends):
                following, _ = ways[path[-1]].popitem()
                del ways[following][path[-1]]
                path.append(following)
            paths.append(path)
    return paths


def _colour(kind: Kind) -> str:
    return kind.colour or LINE_COLOURS.get(kind.pattern, INK)


def _in_view(pen: Pen, paths: Sequence[Sequence[Point]]) -> list[Sequence[Point]]:
    left, top, right, bottom = pen.view(_WIDEST)
    boxes = zip(paths, map(bounds, paths), strict=True)
    return [
        it for it, box in boxes if box[0] <= right and box[1] <= bottom and box[2] >= left and box[3] >= top
    ]


def _coats(pattern: str, colour: str) -> list[tuple[str, float]]:
    coats: dict[str, list[tuple[str, float]]] = {
        "river": [(darker(colour, 0.12), 5), (lighter(colour, 0.3), 2.6)],
        "major-river": [(darker(colour, 0.2), 12), (lighter(colour, 0.4), 9)],
        "water": [(darker(colour, 0.25), 15), (colour, 12.5)],
        "road": [(darker(colour, 0.5), 6), (lighter(colour, 0.12), 3.8)],
        "bridge": [(darker(colour, 0.6), 12), (colour, 9)],
        "ford": [(lighter(colour, 0.55), 9)],
        "rail": [(colour, 2)],
        "trench": [(lighter(colour, 0.35), 10), (darker(colour, 0.35), 4.5)],
        "wall": [(darker(colour, 0.5), 5.5), (lighter(colour, 0.2), 3.5)],
        "wire": [(colour, 0.7)],
        "line": [(WHITE, 5.4), (colour, 3.6)],
        "border": [(lighter(colour, 0.7), 7)],
        "track": [],
        "ferry": [],
        "hedge": [],
    }
    return coats.get(pattern, [(colour, 3.5)])


def _dash(middle: Point, reach: float, angle: float) -> tuple[Point, Point]:
    return polar(middle, -reach, angle), polar(middle, reach, angle)


def _ornament(pen: Pen, kind: Kind, colour: str, path: Sequence[Point]) -> None:
    view = pen.view(_WIDEST)

    def seen(spacing: float) -> Iterable[tuple[Point, float]]:
        return (station for station in stations(path, spacing) if holds(view, station[0]))

    match kind.pattern:
        case "rail":
            ties = min(kind.variant, 2) + 1
            spots = (
                (polar(at, 3.4 * n, angle), angle) for at, angle in seen(4 + 8 * ties) for n in range(ties)
            )
            pen.dashes((_dash(at, 3.8, angle + pi / 2) for at, angle in spots), colour, 1.3)
        case "track" | "border" | "ferry":
            pen.dashes((_dash(at, 3.3, angle) for at, angle in seen(13)), colour, 2.6)
        case "line":
            tooth = _TEETH[kind.variant % len(_TEETH)]
            pen.spots((placed(tooth, point, 1, angle) for point, angle in seen(17)), colour)
        case "wire":
            for point, angle in stations(path, 5):
                pen.line(placed(ellipse((0, 0), 3, 4.5), point, 1, angle + 0.3), colour, 0.7)
        case "hedge":
            for index, (point, _) in enumerate(stations(path, 5)):
                pen.fill(blob(point, 4.4, index % 9, 0.25), darker(colour, 0.25))
                pen.fill(blob((point[0] - 0.8, point[1] - 0.8), 3, index % 7, 0.25), colour)
        case "wall":
            for point, angle in stations(path, 7):
                pen.line([polar(point, side, angle + pi / 2) for side in (-2, 2)], darker(colour, 0.4), 0.6)
