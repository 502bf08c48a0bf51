"""Whether a map or a tabletop is sound. A grid's bounds are judged before any of its hexes is listed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist

from pbem.engine.grid import Grid, Hex, Sheet
from pbem.engine.pack import Map, Pack, Picture, Shape, Tabletop
from pbem.engine.packs.anchors import MOST_ANCHORS, projection_of
from pbem.engine.packs.faults import BadValue, Flaw, Part, quote
from pbem.engine.packs.images import image_name_flaws

MOST_HEXES = 30_000
MOST_KINDS = 12
LONGEST_EDGE = 300
LONGEST_TABLE = 240 * 100
"""In hundredths of an inch."""
LARGEST_PIXEL = 30_000
MOST_SHAPES = 5000
LONGEST_OUTLINES = 150
"""Of all shapes together, in lengths of the board."""


def map_flaws(pack: Pack, map: Map) -> Iterator[Flaw]:
    if unsound := list(grid_flaws(map.grid)):
        yield from unsound
        return
    grid = map.grid
    yield from _kind_flaws(pack, [map.base], ("map", "base"))
    for hex, place in map.places.items():
        part: Part = ("map", "places", hex)
        yield from _chain_flaws(grid, [hex], part)
        yield from _kind_flaws(pack, place.terrain, part)
        if not 0 <= place.stars <= 999 or len(place.terrain) > MOST_KINDS:
            yield Flaw(part, f"a hex has at most 999 stars and {MOST_KINDS} kinds of terrain", "Correct it.")
    if sum(len(route.hexes) for route in map.routes) + len(map.hexsides) > 6 * len(grid.cells) + 100:
        yield Flaw(
            ("map", "routes"), "the map has more routes and hexsides than it has room for", "Use fewer."
        )
        return
    for index, route in enumerate(map.routes):
        part = ("map", "routes", index)
        yield from _kind_flaws(pack, [route.kind], part)
        yield from _chain_flaws(grid, route.hexes, part)
    for index, hexside in enumerate(map.hexsides):
        part = ("map", "hexsides", index)
        yield from _kind_flaws(pack, [hexside.kind], part)
        yield from _chain_flaws(grid, hexside.hexes, part)
    yield from _shape_flaws(pack, map.shapes, 100 * max(grid.size), ("map", "shapes"))
    if map.picture:
        yield from picture_flaws(grid.uncut, map.picture)


def tabletop_flaws(pack: Pack, table: Tabletop, part: Part) -> Iterator[Flaw]:
    if not all(600 <= edge <= LONGEST_TABLE for edge in (table.width, table.depth)):
        yield Flaw(part, "a table's edges must be 6 to 240 inches", "Give them in hundredths of an inch.")
        return
    if (
        sum(_area(shape) * (len(shape.points) + 40) for shape in table.shapes)
        > 600 * table.width * table.depth
    ):
        yield Flaw(part, "the table's terrain is too intricate to draw", "Use fewer shapes, or fewer points.")
    yield from _shape_flaws(pack, table.shapes, max(table.width, table.depth), (*part, "shapes"))


def grid_flaws(grid: Grid) -> Iterator[Flaw]:
    part = ("map", "grid")
    if not 1 <= len(grid.sheets) <= 32:
        yield Flaw(part, "a grid needs 1 to 32 sheets", 'Give the map corners = ["0101", "2015"].')
    elif problem := next(filter(None, (_sheet_problem(grid, sheet) for sheet in grid.sheets)), ""):
        yield Flaw(part, problem, "Correct the grid's numbers.")
    elif max(grid.size[0] * grid.size[1], _hexes(grid)) > MOST_HEXES:
        yield Flaw(part, f"the map has more than {MOST_HEXES:,} hexes", "Check the hexes at its corners.")
    elif not (1 <= grid.column_digits <= 4 and 1 <= grid.row_digits <= 4):
        yield Flaw(part, "a column or a row is numbered with 1 to 4 digits", "Correct the number of digits.")
    elif grid.separator not in ("", ".", "-", ":", "/", "_"):
        yield Flaw(part, f"{quote(grid.separator)} cannot part column from row", "Use one of . - : / _")
    elif len(grid.uncut.cells) < _hexes(grid):
        yield Flaw(part, "two hexes have the same name", "Use more digits, a separator or sheet prefixes.")
    elif len(grid.uncut.hexes) < _hexes(grid):
        yield Flaw(part, "two sheets of the map overlap", "Correct their left and top.")
    elif strange := [hex for hex in grid.cut if hex not in grid.uncut.cells]:
        yield Flaw(part, f"there is no hex {quote(strange[0])} to cut out", "Write it as it is printed.")
    elif not grid.cells:
        yield Flaw(part, "every hex is cut out", "Keep some.")


def _hexes(grid: Grid) -> int:
    return sum(sheet.columns * sheet.rows for sheet in grid.sheets)


def _sheet_problem(grid: Grid, sheet: Sheet) -> str:
    if not re.fullmatch(r"[A-Za-z0-9:._-]{0,8}", sheet.prefix):
        return f"{quote(sheet.prefix)} cannot begin the name of a hex"
    for axis, offset, length, first, step in (
        ("columns", sheet.left, sheet.columns, sheet.first_column, sheet.column_step),
        ("rows", sheet.top, sheet.rows, sheet.first_row, sheet.row_step),
    ):
        if offset < 0 or length < 1 or offset + length > LONGEST_EDGE:
            return f"a map has 1 to {LONGEST_EDGE} {axis}"
        least, most = (1, 26 * 4) if grid.letters == axis else (0, 9999)
        if not all(least <= number <= most for number in (first, first + step * (length - 1))):
            return f"the {axis} must be numbered between {least} and {most}"
    return ""


def _kind_flaws(pack: Pack, kinds: Sequence[str], part: Part) -> Iterator[Flaw]:
    for kind in kinds:
        if kind not in pack.terrain:
            yield Flaw(part, f"there is no terrain {quote(kind)}", "Add it to pack.toml under [terrain].")


def _chain_flaws(grid: Grid, hexes: Sequence[Hex], part: Part) -> Iterator[Flaw]:
    if not hexes:
        yield Flaw(part, "no hex is named", "List the hexes, parted by spaces.")
    elif (unknown := next((hex for hex in hexes if hex not in grid.cells), None)) is not None:
        yield Flaw(part, f"the map has no hex {quote(unknown)}", "Write it as it is printed.")
    elif gap := next(((a, b) for a, b in pairwise(hexes) if b not in grid.neighbours(a)), None):
        fix = "List every hex on the way. If they touch on your map, change the grid's `shifted`."
        yield Flaw(part, f"{gap[0]} and {gap[1]} are not adjacent", fix)


def _shape_flaws(pack: Pack, shapes: Sequence[Shape], edge: int, part: Part) -> Iterator[Flaw]:
    if len(shapes) > MOST_SHAPES:
        yield Flaw(part, f"there are more than {MOST_SHAPES:,} shapes", "Use fewer.")
        return
    if sum(dist(a, b) for shape in shapes for a, b in pairwise(shape.points)) > LONGEST_OUTLINES * edge:
        yield Flaw(part, "the outlines of the shapes are too long to draw", "Use fewer shapes.")
    for index, shape in enumerate(shapes):
        yield from _kind_flaws(pack, [shape.kind], (*part, index))
        if not shape.points or not all(-edge <= n <= 2 * edge for point in shape.points for n in point):
            yield Flaw(
                (*part, index), "a shape has no points, or lies far off the map", "Correct its points."
            )


def _area(shape: Shape) -> int:
    """Of the box around it."""
    xs, ys = zip(*shape.points or [(0, 0)], strict=True)
    return int((max(xs) - min(xs)) * (max(ys) - min(ys))) if shape.closed else 0


def picture_flaws(grid: Grid, picture: Picture) -> Iterator[Flaw]:
    part = ("map", "picture")
    yield from image_name_flaws(picture.file or "?", (*part, "file"))
    part_anchors = (*part, "anchors")
    fix = "Name two hexes at opposite corners, each with the pixel of its centre."
    if len(picture.anchors) < 2 or not all(hex in grid.cells for hex in picture.anchors):
        yield Flaw(part_anchors, "the picture needs two reference hexes that are on the map", fix)
        return
    if len(picture.anchors) > MOST_ANCHORS:
        yield Flaw(part_anchors, f"there are more than {MOST_ANCHORS} anchors", "Four are usually enough.")
        return
    if not all(0 <= n <= LARGEST_PIXEL for pixel in picture.anchors.values() for n in pixel):
        yield Flaw(part_anchors, f"a pixel must lie between 0 and {LARGEST_PIXEL:,}", fix)
        return
    if len(picture.anchors) > 2:
        try:
            projection_of(grid, picture.anchors)
        except BadValue as error:
            yield Flaw(part_anchors, error.problem, error.fix)
        return
    (a, a_pixel), (b, b_pixel) = picture.anchors.items()
    for axis in (0, 1):
        hexes, pixels = grid.centre(b)[axis] - grid.centre(a)[axis], b_pixel[axis] - a_pixel[axis]
        if grid.cells[a][axis] == grid.cells[b][axis] or not hexes:
            yield Flaw(part_anchors, "the reference hexes are in the same row or column", fix)
        elif not 10 <= pixels / hexes <= 2000:
            yield Flaw(
                part_anchors, "the reference hexes do not lie in the picture as they do on the grid", fix
            )
