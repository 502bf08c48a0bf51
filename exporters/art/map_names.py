"""The lettering of a hex map: numbers, victory stars, and the names of places and regions."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import dist

from PIL import Image

from exporters.art.colours import GOLD, INK, darker, legible, lighter, mix
from exporters.art.curves import between, holds, overlap, star
from exporters.art.layout import HEX, HexGrid
from exporters.art.lettering import Font, Fonts
from exporters.art.pen import Pen, glow
from exporters.art.records import COUNTER, Box, HexMap, MapHex, Point

_HALO = "#f8f4e6"
_MOST_LABELS = 300
_NUMBER, _WIDEST_NUMBER = 8, 52
_CLEAR = COUNTER / 2 + 5
"""From a hex's centre to beyond the stack that stands in it."""
_SIDES = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
_SIDES |= {"NE": (1, -1), "SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1)}


def letter_map(
    pen: Pen, board: HexMap, grid: HexGrid, fonts: Fonts, field: Box, ground: Callable[[MapHex], str]
) -> None:
    """`ground` gives the colour that a hex's number stands on."""
    stars = [(hex, (hex.centre[0] + 24, hex.centre[1] - 10)) for hex in board.hexes if hex.stars]
    taken: list[Box] = [(x - 15, y - 15, x + 15, y + 15) for _, (x, y) in stars]
    centres = {hex.number: hex.centre for hex in board.hexes}
    names = []
    for hex in _named(board.hexes):
        is_city = any(kind.pattern == "city" for kind in hex.terrain)
        name, size = (hex.name.upper(), 15) if is_city else (hex.name, 11)
        room = min(fonts.bold.width(name, size) + 3, 230), size + 6
        if elsewhere := centres.get(hex.name_side):
            box = _take_spot(elsewhere, room, [(0, 0)], taken, field)
            _point_out(pen, hex.centre, box)
        else:
            offsets = _offsets(room, hex.name_side.upper() or ("S" if is_city else ""), grid)
            box = _take_spot(hex.centre, room, offsets, taken, field)
        names.append((name, size, box))
    _number(pen, board, grid, fonts.plain, ground, [box for _, _, box in names])
    for hex, centre in stars:
        draw_star(pen, centre, str(hex.stars), fonts)
    view = pen.view(HEX)
    for name, size, box in names:
        if overlap(box, view):
            pen.text(
                name, between(box[:2], box[2:]), fonts.bold, size, INK, width=box[2] - box[0], halo=_HALO
            )
    _name_regions(pen, board, grid, fonts, taken, field)


def draw_star(pen: Pen, centre: Point, worth: str, fonts: Fonts) -> None:
    pen.shape(star(centre, 16, 0.52), GOLD, darker(GOLD, 0.65), 1.2)
    pen.text(worth, centre, fonts.bold, 10, INK, width=15)


def _point_out(pen: Pen, place: Point, name: Box) -> None:
    """A line to a place from its name, which stands in another hex."""
    start = min(max(place[0], name[0]), name[2]), min(max(place[1], name[1]), name[3])
    if dist(start, place) > _CLEAR:
        end = between(place, start, (_CLEAR - 10) / dist(start, place))
        pen.line([start, end], _HALO, 3.4)
        pen.line([start, end], INK, 1.2)


def _number(
    pen: Pen, board: HexMap, grid: HexGrid, font: Font, ground: Callable[[MapHex], str], names: Sequence[Box]
) -> None:
    """At the top of each hex, or its foot if a name is in the way. Each is two halves that others share."""
    rise, view = 28 if grid.sideways else 36, pen.view(HEX)
    crossed = {centre for route in board.routes for centre in route.points}
    covered = {centre for box in names for centre in _hexes_under(box, rise, grid)}
    halves = {half for hex in board.hexes for half in (hex.number[:-2], hex.number[-2:])}
    widths = {half: font.width(half, _NUMBER) for half in halves}
    for hex in (hex for hex in board.hexes if holds(view, hex.centre)):
        x, y = hex.centre[0], hex.centre[1] + (rise if hex.centre in covered else -rise)
        colour, first, last = ground(hex), hex.number[:-2], hex.number[-2:]
        size = _NUMBER * min(1, _WIDEST_NUMBER / (widths[first] + widths[last] or 1))
        ink, halo = _number_colours(colour)
        for half, aside in (first, -widths[last]), (last, widths[first]):
            at = x + aside * size / _NUMBER / 2, y
            if hex.centre in crossed:
                pen.stencil(_glow(half, font, size, pen.scale), at, halo)
            pen.stencil(_digits(half, font, size, pen.scale), at, ink)


@lru_cache(maxsize=64)
def _number_colours(ground: str) -> tuple[str, str]:
    """Of its ink, and of its halo where a route crosses it."""
    return mix(ground, legible(ground), 0.62), lighter(ground, 0.25)


@lru_cache(maxsize=1024)
def _digits(text: str, font: Font, size: float, scale: float) -> Image.Image:
    pen = Pen.centred(font.width(text, size) + 2, 14, scale)
    pen.text(text, (0, 0), font, size, INK)
    return pen.image.getchannel("A")


@lru_cache(maxsize=1024)
def _glow(text: str, font: Font, size: float, scale: float) -> Image.Image:
    return glow(_digits(text, font, size, scale), scale)


def _hexes_under(name: Box, rise: int, grid: HexGrid) -> Iterator[Point]:
    """Those whose numbers it would cover."""
    for left in range(round(name[0]), round(name[2]) + HEX // 2, HEX // 2):
        x, y = grid.nearest((left, (name[1] + name[3]) / 2 + rise))
        if overlap(name, (x - 20, y - rise - 4, x + 20, y - rise + 4)):
            yield x, y


def _name_regions(pen: Pen, board: HexMap, grid: HexGrid, fonts: Fonts, taken: list[Box], field: Box) -> None:
    for shape in [shape for shape in board.shapes if shape.name][:_MOST_LABELS]:
        if len(shape.points) == 1:
            point = shape.points[0]
            hex = min(board.hexes, key=lambda hex: dist(hex.centre, point))
            if any(kind.pattern == "water" for kind in hex.terrain):
                name, colour, halo = shape.name, shape.kind.colour or "#2a6591", "#dcebf3"
            else:
                name, colour, halo = shape.name.upper(), "#6b5a43", _HALO
            room = min(fonts.italic.width(name, 20) + 3, 520), 26
            y = hex.centre[1] + (8 if grid.sideways else -14)  # Between the rows of hex numbers.
            box = _take_spot((point[0], y - 28), room, _offsets(room, "", grid), taken, field)
            pen.text(name, between(box[:2], box[2:]), fonts.italic, 20, colour, width=room[0], halo=halo)


def _named(hexes: Sequence[MapHex]) -> list[MapHex]:
    """A place of several adjacent hexes is named once: at the first that has a side for it, or the first."""
    named: list[MapHex] = []
    seen: dict[str, list[Point]] = {}
    for hex in sorted((hex for hex in hexes if hex.name), key=lambda hex: not hex.name_side):
        others = seen.setdefault(hex.name, [])
        if all(dist(hex.centre, other) > 1.1 * HEX for other in others):
            named.append(hex)
        others.append(hex.centre)
    return named


def _offsets(room: Point, side: str, grid: HexGrid) -> list[Point]:
    """Where a name may go, best first. With a `side` it lies outside its hex, clear of any stack."""
    across, down = room[0] / 2, room[1] / 2
    inside: list[Point] = [(0, 28), (0, 38), (0, -20), (across - 20, 28), (20 - across, 28), (0, 14), (0, 0)]
    if side not in _SIDES:
        return inside
    x, y = _SIDES[side]
    if x and y:
        return [
            (x * (across + 4), y * (_CLEAR + down + 8)) if grid.sideways else (x * (across + _CLEAR), y * 34),
            *inside,
        ]
    above_numbers = 0 if y or grid.sideways else 3 + down
    return [(x * (across + _CLEAR), y * (down + _CLEAR) - above_numbers), *inside]


def _take_spot(centre: Point, room: Point, offsets: Sequence[Point], taken: list[Box], field: Box) -> Box:
    """The first of the places where a name hides least."""
    across, down = room[0] / 2, room[1] / 2
    choices = []
    for dx, dy in offsets:
        x = min(max(centre[0] + dx, field[0] + across + 4), field[2] - across - 4)
        y = min(max(centre[1] + dy, field[1] + down), field[3] - down)
        choices.append((x - across, y - down, x + across, y + down))
    near = [other for other in taken if abs(other[0] - centre[0]) < 800 and abs(other[1] - centre[1]) < 140]
    taken.append(min(choices, key=lambda choice: sum(overlap(choice, other) for other in near)))
    return taken[-1]
