"""A map's data, drawn over a picture of that map so that the two can be compared."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist

from PIL import Image

from exporters.art.areas import area_colour
from exporters.art.colours import INK, WHITE, legible
from exporters.art.layout import HEX, HexGrid
from exporters.art.lettering import Fonts
from exporters.art.lines import chains, draw_lines
from exporters.art.map_names import draw_star
from exporters.art.pen import Pen
from exporters.art.records import Feature, HexMap, Kind, Pixel, Point

_LABEL = (46, 17)
_ASIDE = (0, 9, -9, 18, -18)
"""Each kind of route runs this far beside the hexes' centres, so that none hides another."""


def draw_tracing(pen: Pen, board: HexMap, grid: HexGrid, fonts: Fonts, stand_ins: Collection[Pixel]) -> None:
    """A hex of the base terrain is left bare, unless its centre is among the `stand_ins`."""
    zoom = grid.dy / HEX
    pen = pen.at((0, 0), zoom)

    def scaled(point: Point) -> Point:
        return round(point[0] / zoom), round(point[1] / zoom)

    for kind in dict.fromkeys(side.kind for side in board.hexsides):
        edges = (_edge(side, grid) for side in board.hexsides if side.kind == kind)
        _draw_cased(pen, kind, [list(map(scaled, path)) for path in chains(edges)])
    for index, kind in enumerate(dict.fromkeys(route.kind for route in board.routes)):
        aside = _ASIDE[index % len(_ASIDE)]
        links = (link for route in board.routes if route.kind == kind for link in _links(route))
        paths = [[(x + aside, y + aside / 4) for x, y in map(scaled, path)] for path in chains(links)]
        _draw_cased(pen, kind, paths)
    for hex in board.hexes:
        (x, y), mark = scaled(hex.centre), "*" if hex.centre in stand_ins else ""
        if mark or hex.terrain != (board.base,):
            for row, kind in enumerate(hex.terrain):
                pen.stamp(_label(kind, mark, fonts, pen.scale), (x, y + 30 - row * _LABEL[1]))
        if hex.stars:
            draw_star(pen, (x + 24, y - 10), f"{hex.stars}{mark}", fonts)


def _draw_cased(pen: Pen, kind: Kind, paths: Sequence[Sequence[Point]]) -> None:
    width = 15 if kind.pattern in ("major-river", "water") else 10
    for colour, coat in ((INK, width + 2), (WHITE, width)):
        for path in paths:
            pen.line(path, colour, coat)
    draw_lines(pen, kind, paths)


def _links(route: Feature) -> list[tuple[Point, Point]]:
    x, y = route.points[0]
    return list(pairwise(route.points)) or [((x - 20, y), (x + 20, y))]


def _edge(side: Feature, grid: HexGrid) -> tuple[Point, Point]:
    (x, y), other = side.points
    ends = sorted(((round(x + dx), round(y + dy)) for dx, dy in grid.corners()), key=lambda p: dist(p, other))
    return ends[0], ends[1]


@lru_cache(maxsize=64)
def _label(kind: Kind, mark: str, fonts: Fonts, scale: float) -> Image.Image:
    (width, height), colour = _LABEL, area_colour(kind)
    pen = Pen.centred(width, height, scale)
    box = (-width / 2, -height / 2, width / 2, height / 2)
    pen.rectangle(box, colour)
    pen.frame(box, INK)
    pen.text(kind.name.split(" or ")[0] + mark, (0, 0), fonts.bold, 9, legible(colour), width=width - 4)
    return pen.image
