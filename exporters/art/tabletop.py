"""A miniatures table seen from above, with a ruler along its edges."""

from collections.abc import Sequence
from math import ceil, cos, dist, sin, tau

from PIL import Image

from exporters.art.areas import VARIETIES, area_colour, motif
from exporters.art.colours import BLACK, FRAME, INK, WHITE, darker, lighter
from exporters.art.curves import between, blob, bounds, corners, encloses, scatter
from exporters.art.layout import INCH
from exporters.art.lettering import Fonts
from exporters.art.lines import LINE_COLOURS, draw_lines
from exporters.art.pen import Pen
from exporters.art.records import Box, Feature, Kind, Point
from exporters.art.table_pieces import draw_hill, draw_minefield

# How much larger than on a hex map each pattern's motif is, and how far apart two of them stand.
_PLANTING = {
    "woods": (4.2, 46),
    "swamp": (1.7, 46),
    "rough": (2, 46),
    "rubble": (2, 26),
    "ruin": (1.8, 30),
    "water": (1.8, 80),
    "minefield": (1.3, 26),
    "field": (1.8, 34),
}
_SPARSE = (2.6, 96)
_LABEL, _LEADING = 24, 36
"""Names must be read with the whole table in view."""
_BUILT = ("building", "town", "city", "fort")


def draw_tabletop(pen: Pen, base: Kind, shapes: Sequence[Feature], fonts: Fonts, field: Box) -> None:
    """Paint `field`. The rules measure to the outlines, so they are exact, but for the rounding of hills."""
    pen.rectangle(field, area_colour(base))
    _weather(pen, area_colour(base), field)
    _plant(pen, base, corners(field))
    for shape in shapes:
        draw_feature(pen, shape)
    for x in range(12 * INCH, int(field[2] - field[0]), 12 * INCH):
        pen.rectangle((field[0] + x, field[1], field[0] + x + 1, field[3]), BLACK, 0.14)
    for y in range(12 * INCH, int(field[3] - field[1]), 12 * INCH):
        pen.rectangle((field[0], field[1] + y, field[2], field[1] + y + 1), BLACK, 0.14)
    for shape in shapes:
        if shape.name and shape.points:
            box = bounds(shape.points)
            at = (box[0] + box[2]) / 2, box[1] + 0.3 * (box[3] - box[1])  # Pieces lie in its middle.
            width = min(max(box[2] - box[0] - 8, 260 if len(shape.points) < 3 else 110), 600)
            pen.text(shape.name, at, fonts.bold, _LABEL, INK, width=width, halo=WHITE)


def draw_rulers(pen: Pen, field: Box, fonts: Fonts) -> None:
    """Inches from the top left corner, which is how orders name a place."""
    left, top, right, bottom = field
    pen.frame((left - 2, top - 2, right + 2, bottom + 2), FRAME, 2)
    for inch in range(int(max(right - left, bottom - top)) // INCH + 1):
        x, y = left + inch * INCH, top + inch * INCH
        reach, font, size = (9, fonts.bold, 17) if inch % 6 == 0 else (6, fonts.plain, 10)
        for edge, way in ((top, -1), (bottom, 1)) if x <= right else ():
            pen.line([(x, edge), (x, edge + way * reach)], FRAME, 1.2)
            pen.text(str(inch), (x, edge + way * 23), font, size, FRAME)
        for edge, way in ((left, -1), (right, 1)) if y <= bottom else ():
            pen.line([(edge, y), (edge + way * reach, y)], FRAME, 1.2)
            pen.text(str(inch), (edge + way * 24, y), font, size, FRAME)


def draw_feature(pen: Pen, shape: Feature) -> None:
    kind, points = shape.kind, shape.points
    if len(points) < 2:
        return
    if not shape.closed or len(points) < 3:
        zoom = 2.2
        draw_lines(pen.at((0, 0), zoom), kind, [[(x / zoom, y / zoom) for x, y in points]])
    elif kind.pattern in _BUILT:
        _draw_building(pen, area_colour(kind), points)
    elif kind.pattern in ("hills", "mountain"):
        draw_hill(pen, area_colour(kind), points, (shape.name, round(points[0][0]), round(points[0][1])))
    else:
        colour = kind.colour or LINE_COLOURS.get(kind.pattern) or area_colour(kind)
        pen.shape(points, colour, darker(colour, 0.22), 1.6)
        _plant(pen, kind, points)
        if kind.pattern == "ruin":
            pen.line(points, darker(colour, 0.5), 6, closed=True)


def draw_terrain_piece(
    kind: Kind, text: str, size: Point, fonts: Fonts, scale: float = 1, *, is_cleared: bool = False
) -> Image.Image:
    """A piece of terrain that players place, `size` pixels at 100%."""
    width, depth = max(size[0], 22), max(size[1], 22)
    pen = Pen.centred(width + 6, depth + 6, scale)
    if kind.pattern in LINE_COLOURS:
        x, y = (width / 2 - 3, 0.0) if width > depth else (0.0, depth / 2 - 3)
        draw_feature(pen, Feature(kind, ((-x, -y), (x, y))))
        return pen.image
    outline = corners((-width / 2, -depth / 2, width / 2, depth / 2))
    if kind.pattern == "hills":
        ways = (tau * eighth / 8 for eighth in range(8))
        outline = [(cos(way) * width / 2, sin(way) * depth / 2) for way in ways]
    if kind.pattern == "minefield":
        draw_minefield(pen, area_colour(kind), bounds(outline), is_cleared=is_cleared)
    else:
        draw_feature(pen, Feature(kind, tuple(outline), text, closed=True))
    room = min(width - 40, 230), min(depth - 8, 110)
    lines = fonts.bold.wrap(text, _LABEL, room[0])[: max(1, int(room[1] / _LEADING))]
    for row, line in enumerate(lines):
        y = (row - (len(lines) - 1) / 2) * _LEADING
        pen.text(line, (0, y), fonts.bold, _LABEL, INK, width=max(room[0], 20), halo=WHITE)
    return pen.image


def _weather(pen: Pen, ground: str, field: Box) -> None:
    """Faint patches and specks, as on a gaming mat. They are too slight to be taken for terrain."""
    patches = []
    for variety in range(6):
        patch = Pen.centred(460, 460, pen.scale)
        shade = BLACK if variety % 2 else WHITE
        for radius in (170, 110):
            patch.fill(blob((0, 0), radius, (variety, radius), 0.3), shade, 0.012 if variety % 2 else 0.03)
        for speck in range(9):
            x, y = (400 * scatter(variety, speck, axis) - 200 for axis in "xy")
            for lean in (-4, 0, 4):
                patch.line([(x + lean / 2, y), (x + lean, y - 7 + abs(lean) / 2)], darker(ground, 0.13), 1.2)
        patches.append(patch.image)
    for x in range(int(field[0]), int(field[2]) + 150, 300):
        for y in range(int(field[1]), int(field[3]) + 150, 300):
            at = x + 240 * (scatter(x, y) - 0.5), y + 240 * (scatter(y, x, "y") - 0.5)
            pen.stamp(patches[int(scatter(at) * len(patches))], at)


def _plant(pen: Pen, kind: Kind, outline: Sequence[Point]) -> None:
    zoom, spacing = _PLANTING.get(kind.pattern, _SPARSE)
    if motif(kind, 0, pen.scale * zoom) is None:
        return
    left, top, right, bottom = bounds(outline)
    columns, rows = (min(ceil(length / spacing), 200) for length in (right - left, bottom - top))
    reach = zoom * (4 if kind.pattern in ("woods", "minefield") else 9)
    sway = 0 if kind.pattern in ("field", "minefield") else 0.7
    for row in range(rows):
        for column in range(columns):
            x = left + (column + 0.5 + sway * (scatter(row, column, left) - 0.5)) * (right - left) / columns
            y = top + (row + 0.5 + sway * (scatter(column, row, top) - 0.5)) * (bottom - top) / rows
            around = ((x - reach, y), (x + reach, y), (x, y - reach), (x, y + reach))
            picture = motif(kind, int(scatter(x, y) * VARIETIES), pen.scale * zoom)
            if picture and all(encloses(outline, point) for point in around):
                pen.stamp(picture, (x, y))


def _draw_building(pen: Pen, colour: str, outline: Sequence[Point]) -> None:
    pen.fill([(x + 6, y + 6) for x, y in outline], BLACK, 0.25)
    pen.fill(outline, colour)
    if len(outline) == 4:
        a, b, c, d = outline if dist(*outline[:2]) >= dist(*outline[1:3]) else (*outline[1:], outline[0])
        hip = min(0.5, dist(b, c) / (dist(a, b) or 1) * 0.4)
        near, far = (between(between(a, d), between(b, c), share) for share in (hip, 1 - hip))
        slopes = (
            ([a, b, far, near], 0.2),
            ([d, a, near], 0.08),
            ([b, c, far], -0.12),
            ([c, d, near, far], -0.2),
        )
        for slope, light in slopes:
            shade = lighter(colour, light) if light > 0 else darker(colour, -light)
            pen.shape(slope, shade, darker(colour, 0.35), 1)
    pen.line(outline, darker(colour, 0.6), 2, closed=True)
