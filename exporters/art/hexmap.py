"""A hex map, from the ground up: terrain, water, the grid, rivers and routes, towns, then lettering."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist

from PIL import Image

from exporters.art.areas import VARIETIES, WORKS, area_colour, hex_pattern
from exporters.art.colours import PAPER, darker
from exporters.art.curves import between, blob, bounds, holds, scatter, smoothed
from exporters.art.layout import HEX, HexGrid
from exporters.art.lettering import Fonts
from exporters.art.lines import LINE_COLOURS, chains, draw_coats, draw_ornaments
from exporters.art.map_names import letter_map
from exporters.art.pen import Pen
from exporters.art.records import Box, Feature, HexMap, Kind, MapHex, Pixel, Point
from exporters.art.rivers import (
    CROSSINGS,
    WIDTHS,
    Reach,
    crossing_place,
    draw_banks,
    draw_crossing,
    draw_streams,
    reaches,
)
from exporters.art.waters import Waters

_WAYS = ("road", "track", "rail")
_WORKS_VARIETIES = 5
"""Towns lie far apart, so few need differ."""
_BORDER = "border"
"""Its band goes under water and only its dashes over, so that it hides no river."""
_ASIDE = {"rail": (9, 8), "line": (-5, -7)}
"""Routes of these patterns run beside the hexes' centres, so that a road does not hide them."""


def draw_hex_map(pen: Pen, board: HexMap, grid: HexGrid, fonts: Fonts, field: Box) -> None:
    """Paint `field`. Features may spill beyond it, so the margin is painted afterwards."""
    hexes = {hex.centre: hex for hex in board.hexes}
    waters = Waters(board.shapes)
    has_coast = bool(waters.colour)
    view = pen.view(2 * HEX)
    seen = [hex for hex in board.hexes if holds(view, hex.centre)]
    pen.rectangle(field, area_colour(board.base))
    _paint_ground(pen, board, seen, grid, has_coast)
    _stamp_patterns(pen, seen, [name for name in _patterns(seen) if name not in (*WORKS, "water")])
    rivers = _rivers(board, hexes, grid, waters)
    lines = _paths(board, hexes, grid)
    for kind in (kind for kind in lines if kind.pattern == _BORDER):
        draw_coats(pen, kind, lines[kind])
    draw_banks(pen, rivers)
    waters.paint(pen)
    _stamp_patterns(pen, seen, ["water"])
    for side, (dx, dy) in _hex_sides(grid, pen.scale):
        for x, y in (hex.centre for hex in seen):
            pen.stamp(side, (x + dx, y + dy))
    draw_streams(pen, rivers)
    _draw_ways(pen, board, lines, rivers)
    _stamp_patterns(pen, seen, WORKS)
    _blank_the_rest(pen, hexes, grid, field)
    letter_map(pen, board, grid, fonts, field, lambda hex: area_colour(_ground(hex, board.base, False)))


def _draw_ways(
    pen: Pen, board: HexMap, lines: dict[Kind, list[Sequence[Point]]], rivers: Sequence[Reach]
) -> None:
    """The crossings of rivers, and over them all other lines."""
    ways = [path for pattern in _WAYS for kind in lines if kind.pattern == pattern for path in lines[kind]]
    for crossing in _crossings(board):
        start, end = crossing.points
        draw_crossing(pen, crossing.kind, *crossing_place((start, end), rivers, ways))
    for kind, paths in lines.items():
        if kind.pattern != _BORDER:
            draw_coats(pen, kind, paths)
        draw_ornaments(pen, kind, paths)


def _patterns(hexes: Sequence[MapHex]) -> list[str]:
    return list(dict.fromkeys(kind.pattern for hex in hexes for kind in hex.terrain))


def _ground(hex: MapHex, base: Kind, has_coast: bool) -> Kind:
    """The kind that colours a hex. Where the map has true coasts, they show its water."""
    unseen = (*WORKS, "water") if has_coast else WORKS
    return next((kind for kind in hex.terrain if kind.pattern not in unseen), base)


def _paint_ground(pen: Pen, board: HexMap, hexes: Sequence[MapHex], grid: HexGrid, has_coast: bool) -> None:
    """Each hex is an uneven patch, and smaller ones weld it to its neighbours of the same kind."""
    ground = {hex.centre: _ground(hex, board.base, has_coast) for hex in hexes}
    kinds = dict.fromkeys(_ground(hex, board.base, has_coast) for hex in board.hexes)
    patches: dict[Kind, list[tuple[Point, int]]] = {
        kind: [] for kind in kinds
    }  # Layered alike in every part.
    steps = [(round(x), round(y)) for x, y in grid.steps()]
    for (x, y), kind in ground.items():
        if kind == board.base:
            continue
        spots = patches[kind]
        spots.append(((x, y), 46))
        for dx, dy in steps:
            if ground.get((x + dx, y + dy)) == kind and (dx, dy) > (0, 0):
                spots.append(((x + dx / 2, y + dy / 2), 35))
    for kind, spots in patches.items():
        colour = area_colour(kind)
        rim = darker(colour, 0.25) if kind.pattern == "water" else ""
        for coat, spread in ((rim, 2), (colour, 0)):
            for spot, radius in spots if coat else ():
                pen.stamp(_patch(coat, radius + spread, int(scatter(spot) * 6), pen.scale), spot)


@lru_cache(maxsize=256)
def _patch(colour: str, radius: int, variety: int, scale: float) -> Image.Image:
    pen = Pen.centred(2.3 * radius, 2.3 * radius, scale)
    pen.fill(blob((0, 0), radius, variety, 0.11), colour)
    return pen.image


def _stamp_patterns(pen: Pen, hexes: Sequence[MapHex], patterns: Sequence[str]) -> None:
    for hex in hexes:
        for kind in hex.terrain:
            if kind.pattern in patterns:
                varieties = _WORKS_VARIETIES if kind.pattern in WORKS else VARIETIES
                variety = int(scatter(hex.centre) * varieties)
                if not (picture := hex_pattern(kind, variety, pen.scale)):
                    continue
                if len(hex.terrain) == 1 and kind.pattern not in (*WORKS, "water"):
                    flat, stencil = _on_its_ground(kind, variety, pen.scale)
                    pen.stamp(flat, hex.centre, stencil)
                else:
                    pen.stamp(picture, hex.centre)


@lru_cache(maxsize=256)
def _on_its_ground(kind: Kind, variety: int, scale: float) -> tuple[Image.Image, Image.Image]:
    """A pattern that is blended once, and not in each of a thousand hexes; and where it has any ink."""
    picture = hex_pattern(kind, variety, scale)
    assert picture
    flat = Image.new("RGB", picture.size, area_colour(kind))
    flat.paste(picture, mask=picture)
    return flat, picture.getchannel("A").point(lambda level: 255 if level else 0, "1")


def _is_water(hex: MapHex) -> bool:
    return any(kind.pattern == "water" for kind in hex.terrain)


def _is_crossing(feature: Feature) -> bool:
    return feature.kind.pattern in CROSSINGS and len(feature.points) == 2


def _crossings(board: HexMap) -> list[Feature]:
    return [feature for feature in (*board.hexsides, *board.routes) if _is_crossing(feature)]


def _rivers(board: HexMap, hexes: dict[Pixel, MapHex], grid: HexGrid, waters: Waters) -> list[Reach]:
    """A river runs on beneath a crossing, also where that hexside is not listed as a river too."""
    kinds = {_edge(side, grid): side.kind for side in board.hexsides if side.kind.pattern in WIDTHS}
    touching = {end: kind for edge, kind in kinds.items() for end in edge}
    for edge in (_edge(crossing, grid) for crossing in _crossings(board)):
        if kind := touching.get(edge[0]) or touching.get(edge[1]):
            kinds.setdefault(edge, kind)

    def outlet(corner: Point) -> Point | None:
        around = (grid.nearest((corner[0] + dx / 2, corner[1] + dy / 2)) for dx, dy in grid.corners())
        return next((centre for centre in around if centre not in hexes or _is_water(hexes[centre])), None)

    def is_on_a_patch(point: Point) -> bool:
        centre = grid.nearest(point)
        return centre in hexes and _is_water(hexes[centre]) and dist(centre, point) < 0.46 * HEX

    is_wet = waters.covers if waters.colour else is_on_a_patch
    return reaches([(kind, *edge) for edge, kind in kinds.items()], outlet, is_wet)


@lru_cache(maxsize=4)
def _hex_sides(grid: HexGrid, scale: float) -> list[tuple[Image.Image, Pixel]]:
    """Three sides of a hex in two pictures, each with the way to its middle. Neighbours draw the others."""
    sides, corners = [], grid.corners()
    for path in (corners[5], *corners[:2]), corners[1:3]:
        picture, middle = _line_to_stamp(path, "#3a3a2c", 1, scale)
        picture.putalpha(picture.getchannel("A").point(lambda level: level * 3 // 7))
        sides.append((picture, middle))
    return sides


def _line_to_stamp(
    path: Sequence[Point], colour: str, width: float, scale: float
) -> tuple[Image.Image, Pixel]:
    """A picture of it, and where its middle belongs."""
    left, top, right, bottom = bounds(path)
    x, y = round((left + right) / 2), round((top + bottom) / 2)
    pen = Pen.centred(right - left + width + 2, bottom - top + width + 2, scale)
    pen.line([(u - x, v - y) for u, v in path], colour, width)
    return pen.image, (x, y)


def _paths(board: HexMap, hexes: dict[Pixel, MapHex], grid: HexGrid) -> dict[Kind, list[Sequence[Point]]]:
    """Every line of the map but its rivers and their crossings, by kind, lowest first."""
    paths: dict[Kind, list[Sequence[Point]]] = {}
    for shape in board.shapes:
        if len(shape.points) > 1 and shape.kind.pattern not in ("label", "land"):
            if not shape.closed:
                paths.setdefault(shape.kind, []).append(smoothed(shape.points, 1))
            elif shape.kind.pattern != "water":
                paths.setdefault(shape.kind, []).append([*shape.points, shape.points[0]])
    for kind in dict.fromkeys(side.kind for side in board.hexsides):
        if kind.pattern not in (*WIDTHS, *CROSSINGS):
            edges = [_edge(side, grid) for side in board.hexsides if side.kind == kind]
            paths.setdefault(kind, []).extend(chains(edges))
    for kind in dict.fromkeys(route.kind for route in board.routes):
        routes = [route for route in board.routes if route.kind == kind and not _is_crossing(route)]
        links = [link for route in routes for link in pairwise(_carried_on(route, hexes, grid))]
        paths.setdefault(kind, []).extend(_relaxed(path, kind) for path in chains(links))
    order = list(LINE_COLOURS)
    return dict(
        sorted(paths.items(), key=lambda i: order.index(i[0].pattern) if i[0].pattern in order else -1)
    )


def _edge(side: Feature, grid: HexGrid) -> tuple[Point, Point]:
    """The ends of the hexside between two centres."""
    (x, y), other = side.points
    ends = sorted(((round(x + dx), round(y + dy)) for dx, dy in grid.corners()), key=lambda p: dist(p, other))
    return min(ends[:2]), max(ends[:2])


def _carried_on(route: Feature, hexes: dict[Pixel, MapHex], grid: HexGrid) -> list[Point]:
    """A route's centres. One that ends at the edge of the map runs off it; one of a single hex crosses it."""
    points = list(route.points)
    if len(points) == 1:
        return [(points[0][0] + reach, points[0][1]) for reach in (-30, 30)]
    for _ in range(2 if points and route.kind.pattern != "line" else 0):
        (x, y), behind = points[-1], points[-2]
        around = [(round(x + dx), round(y + dy)) for dx, dy in grid.steps()]
        if beyond := [centre for centre in around if centre not in hexes]:
            points.append(max(beyond, key=lambda centre: dist(centre, behind)))
        points.reverse()
    return points


def _relaxed(path: Sequence[Point], kind: Kind) -> list[Point]:
    """A route that keeps to its hexes without swerving to each centre."""
    if path[0] > path[-1]:  # West to east, so that a defensive line's teeth stay on one side.
        path = path[::-1]
    eased = [between(b, between(a, c), 0.3) for a, b, c in zip(path, path[1:], path[2:], strict=False)]
    dx, dy = _ASIDE.get(kind.pattern, (0, 0))
    return smoothed([(x + dx, y + dy) for x, y in (path[0], *eased, path[-1])])


def _blank_the_rest(pen: Pen, hexes: dict[Pixel, MapHex], grid: HexGrid, field: Box) -> None:
    """Cover every cell of the field that is no hex of the map."""
    cover = Pen.centred(1.25 * HEX, 1.25 * HEX, pen.scale)
    cover.shape(grid.corners(), PAPER, PAPER, 1)
    view, reach = pen.view(HEX), 0.65 * HEX
    near_field = field[0] - reach, field[1] - reach, field[2] + reach, field[3] + reach
    for centre in _lattice(grid, field):
        if centre not in hexes and holds(view, centre) and holds(near_field, centre):
            pen.stamp(cover.image, centre)
    seen = [centre for centre in hexes if holds(view, centre)]
    for (dx, dy), side in zip(grid.steps(), pairwise([*grid.corners(), grid.corners()[0]]), strict=True):
        edge, (u, v) = _line_to_stamp(side, "#55584a", 1.5, pen.scale)
        for x, y in seen:
            if (round(x + dx), round(y + dy)) not in hexes:
                pen.stamp(edge, (x + u, y + v))


def _lattice(grid: HexGrid, field: Box) -> Iterator[Pixel]:
    along, across = (field[3], field[2]) if grid.sideways else (field[2], field[3])
    for column in range(-2, ceil(along / grid.dx) + 1):
        for row in range(-2, ceil(across / grid.dy) + 1):
            yield grid.centre(column, row)
