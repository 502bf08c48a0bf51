"""The look of each kind of ground, on a hex map and on a tabletop alike."""

from collections.abc import Callable
from functools import lru_cache
from math import tau

from PIL import Image

from exporters.art.colours import BLACK, INK, RED, WHITE, darker, legible, lighter, mix
from exporters.art.curves import arc, blob, corners, ellipse, placed, polar, scatter
from exporters.art.pen import Pen
from exporters.art.records import Kind
from exporters.art.symbols import ANCHOR

AREA_COLOURS = {
    "clear": "#ece5c6",
    "woods": "#b9cc98",
    "swamp": "#c9dbc6",
    "rough": "#d8c9a0",
    "hills": "#dcc391",
    "mountain": "#bda37c",
    "water": "#9cc7e2",
    "ice": "#dcebf2",
    "snow": "#f1f4f5",
    "mud": "#a8916e",
    "field": "#dccf8e",
    "rubble": "#b9b2a6",
    "crater": "#b5a688",
    "minefield": "#d9c7a0",
    "building": "#9a7660",
    "ruin": "#a9a297",
    "town": "#e6dcc2",
    "city": "#d3c6b0",
    "fort": "#4a453f",
    "port": "#1f5682",
}
WORKS = ("town", "city", "fort", "port")
"""On a hex map these stand on the ground, and do not colour it."""

VARIETIES = 12
_RINGS = {"town": 25, "city": 38, "fort": 13}
"""Rings of this radius tell a second kind of town, city or fort from the first."""
_ROOFS = ("#5b524b", "#9b4f38", "#756b62")


def area_colour(kind: Kind) -> str:
    return kind.colour or AREA_COLOURS.get(kind.pattern, AREA_COLOURS["clear"])


@lru_cache(maxsize=512)
def motif(kind: Kind, variety: int, scale: float) -> Image.Image | None:
    """One tree, tuft or rock of the kind's pattern, if it has such a thing."""
    if kind.pattern not in _MOTIFS:
        return None
    pen = Pen.centred(32, 32, scale)
    _MOTIFS[kind.pattern][0](pen, area_colour(kind), variety)
    return pen.image


@lru_cache(maxsize=256)
def hex_pattern(kind: Kind, variety: int, scale: float) -> Image.Image | None:
    """What a hex of this kind shows, on a transparent ground."""
    pen = Pen.centred(96, 96, scale)
    if kind.pattern == "port":
        _port(pen.at((-24, -8)), area_colour(kind), kind.variant)
        return pen.image
    if kind.pattern in WORKS:
        {"town": _town, "city": _city, "fort": _fort}[kind.pattern](pen, area_colour(kind), variety)
        for ring in range(min(kind.variant, 3)):
            radius = _RINGS[kind.pattern] - 4 * ring
            pen.line(ellipse((0, 2), radius, radius), RED, 2.2)
        return pen.image
    if kind.pattern not in _MOTIFS:
        return None
    count, turn = _MOTIFS[kind.pattern][1], tau * scatter(variety)
    # A sunflower's spiral is even without looking planted.
    spots = [polar((0, 3), 37 * ((i + 0.3) / count) ** 0.5, turn + 2.4 * i) for i in range(count)]
    for index, (x, y) in enumerate(sorted(spots, key=lambda spot: spot[1])):
        if (picture := motif(kind, (variety + index) % VARIETIES, scale)) and not (y < -24 and abs(x) < 22):
            pen.stamp(picture, (x, y))
    return pen.image


def _tree(pen: Pen, ground: str, key: int) -> None:
    leaf, radius = mix(ground, "#3f6b35", 0.2 + 0.2 * scatter(key)), 4.6 + 3 * scatter(key, "size")
    pen.fill(blob((1.1, 1.4), radius, key, 0.2), darker(leaf, 0.45), 0.3)
    pen.fill(blob((0, 0), radius, key, 0.2), leaf)
    pen.fill(blob((-1.2, -1.4), radius * 0.55, key + 1, 0.3), mix(leaf, "#eef3c8", 0.25))


def _reeds(pen: Pen, ground: str, key: int) -> None:
    water, reed = mix(ground, "#3c7fae", 0.6), mix(ground, "#2f5a3a", 0.7)
    pen.line([(-9, 3), (9, 3)], water, 1.1)
    pen.line([(-5 + key % 3, 6), (4 + key % 3, 6)], water, 1)
    for x, height in ((-4.5, 3.5), (-2, 6), (0, 7.5), (2, 6), (4.5, 3.5)):
        pen.line([(x * 0.45, 2), (x, 2 - height)], reed, 0.9)


def _stones(pen: Pen, ground: str, key: int) -> None:
    for index in range(3):
        centre, radius = polar((0, 0), 5.5, key + 2.2 * index), 1.4 + 1.8 * scatter(key, index)
        pen.fill(blob((centre[0] + 0.7, centre[1] + 0.8), radius, index, 0.3), darker(ground, 0.42))
        pen.fill(blob(centre, radius * 0.85, index, 0.3), darker(ground, 0.16))


def _hill(pen: Pen, ground: str, key: int) -> None:
    across = 10 + 3 * scatter(key)
    pen.fill([*arc((0, 5), across, 9, 270, 360), (3, 5)], darker(ground, 0.12))
    pen.line(arc((0, 5), across, 9, 185, 355), darker(ground, 0.38), 1.2)


def _peak(pen: Pen, ground: str, key: int) -> None:
    top = (3 * scatter(key) - 1.5, -10 - 3 * scatter(key, 1))
    pen.fill([(-13, 9), top, (13, 9)], lighter(ground, 0.35))
    pen.fill([(1, 9), (3, 1), (-1, -3), top, (13, 9)], darker(ground, 0.28))
    pen.line([(-13, 9), top, (13, 9)], darker(ground, 0.5), 1.1)


def _wave(pen: Pen, ground: str, key: int) -> None:
    crests = [point for x in (-6, 0, 6) for point in arc((x, -1), 3, 2.4, 170, 10)]
    pen.line(crests, mix(ground, "#2f6f9f", 0.35), 1)


def _crack(pen: Pen, ground: str, key: int) -> None:
    for path in ([(-11, 0), (-3, -2), (2, 2), (11, 0)], [(-3, -2), (0, -8)]):
        pen.line(placed(path, (0, 0), 1, key), mix(ground, "#4d86ad", 0.35), 0.7)


def _drift(pen: Pen, ground: str, key: int) -> None:
    pen.line(arc((0, 4), 8 + 5 * scatter(key), 4, 205, 325), mix(ground, "#7f9db5", 0.25), 0.9)


def _puddle(pen: Pen, ground: str, key: int) -> None:
    pen.fill([(x, y * 0.5) for x, y in blob((0, 0), 5 + 5 * scatter(key), key, 0.35)], darker(ground, 0.15))


def _crop(pen: Pen, ground: str, key: int) -> None:
    for y in (-4, 0, 4):
        pen.line([(-8, y + 1), (8, y - 1)], darker(ground, 0.2), 1)


def _crater(pen: Pen, ground: str, key: int) -> None:
    radius = 5 + 4 * scatter(key)
    pen.fill(blob((0, 0), radius + 2, key), lighter(ground, 0.2))
    pen.fill(blob((0, 0), radius, key), darker(ground, 0.4))
    pen.fill(blob((1, 1), radius * 0.7, key), darker(ground, 0.22))


def _mine(pen: Pen, ground: str, key: int) -> None:
    pen.disc((0, 0), 3.6, darker(ground, 0.6))
    pen.disc((0, 0), 1.2, lighter(ground, 0.3))


def _house(pen: Pen, colour: str, at: tuple[float, float], angle: float, length: float) -> None:
    walls = corners((-length, -3.2, length, 3.2))
    pen.fill(placed(walls, (at[0] + 1.2, at[1] + 1.2), 1, angle), BLACK, 0.3)
    pen.fill(placed(walls, at, 1, angle), darker(colour, 0.25))
    pen.fill(placed(corners((-length, -3.2, length, 0)), at, 1, angle), lighter(colour, 0.12))


def _town(pen: Pen, colour: str, key: int) -> None:
    pen.fill(blob((0, 1), 24, key, 0.14), lighter(colour, 0.35))
    turn = scatter(key) * tau
    for index, plot in enumerate(
        placed([(-7, -7), (6, -8), (-13, 4), (0, 3), (12, 3), (-3, 13)], (0, 0), 1, turn)
    ):
        facing = turn + tau / 4 if index % 3 == 1 else turn
        _house(pen, _ROOFS[index % 2], plot, facing, 3.6 + 1.2 * scatter(key, index))


def _city(pen: Pen, colour: str, key: int) -> None:
    pen.shape(blob((0, 2), 38, key, 0.08), lighter(colour, 0.35), darker(colour, 0.3), 0.8)
    turn = scatter(key) * tau
    plots = [(x, y) for x in range(-24, 25, 12) for y in range(-25, 26, 10) if x * x + y * y < 900]
    for index, plot in enumerate(placed(plots, (0, 2), 1, turn)):
        _house(pen, _ROOFS[int(scatter(key, index) * 3)], plot, turn, 4.8)


def _fort(pen: Pen, colour: str, key: int) -> None:
    bastion = ((19, -0.3), (24, -0.3), (30, 0), (24, 0.3), (19, 0.3))
    walls = [polar((0, 2), r, tau * (i / 5 - 0.25) + side) for i in range(5) for r, side in bastion]
    pen.fill(walls, mix(colour, INK, 0.5), 0.22)
    pen.line(walls, WHITE, 4.6, closed=True)
    pen.line(walls, mix(colour, INK, 0.5), 2.6, closed=True)


def _port(pen: Pen, colour: str, rank: int) -> None:
    """An anchor: on white for the first kind of port, on colour for the second, and ringed for any other."""
    if rank > 1:
        pen.shape(ellipse((0, 0), 14, 14), WHITE, colour, 1.6)
    pen.shape(ellipse((0, 0), 11, 11), colour if rank else WHITE, colour, 1.2)
    for line in ANCHOR:
        pen.line(line, legible(colour, WHITE) if rank else darker(colour, 0.4), 1.5)


# How each pattern's motif is drawn, and how many of it a hex shows.
_MOTIFS: dict[str, tuple[Callable[[Pen, str, int], None], int]] = {
    "woods": (_tree, 15),
    "swamp": (_reeds, 7),
    "rough": (_stones, 8),
    "rubble": (_stones, 14),
    "ruin": (_stones, 10),
    "hills": (_hill, 5),
    "mountain": (_peak, 6),
    "water": (_wave, 1),
    "ice": (_crack, 3),
    "snow": (_drift, 3),
    "mud": (_puddle, 6),
    "field": (_crop, 8),
    "crater": (_crater, 4),
    "minefield": (_mine, 8),
}
