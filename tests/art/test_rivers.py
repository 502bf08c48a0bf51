"""Rivers, and what crosses them."""

import pytest
from PIL import Image, ImageChops

from exporters.art.areas import AREA_COLOURS
from exporters.art.curves import between
from exporters.art.hexmap import draw_hex_map
from exporters.art.layout import HexGrid
from exporters.art.pen import Pen
from exporters.art.records import Feature, HexMap, Kind, MapHex
from exporters.art.rivers import CROSSINGS
from pbem.vassal.own_art import FONTS

GRID = HexGrid(60, 60, 78, 90, sideways=True)
"""Its hexes lie in rows, so the side between two of a row is upright."""
RIVER = [((0, 2), (1, 1)), ((1, 1), (1, 2)), ((1, 2), (2, 2)), ((2, 2), (2, 3)), ((2, 3), (3, 2))]
MIDDLE = RIVER[3]


def drawn(*hexsides, lake=None) -> Image.Image:
    clear, water = Kind("Clear", "clear"), Kind("Lake", "water")
    cells = [(row, column) for row in range(6) for column in range(5)]
    hexes = tuple(MapHex(GRID.centre(*cell), "", (water if cell == lake else clear,)) for cell in cells)
    sides = tuple(Feature(Kind(kind, kind), tuple(GRID.centre(*c) for c in pair)) for kind, pair in hexsides)
    pen = Pen.blank(540, 520, 1, AREA_COLOURS["clear"])
    draw_hex_map(pen, HexMap(clear, hexes, hexsides=sides), GRID, FONTS, (0, 0, 540, 520))
    return pen.image


def rivers(sides):
    return [("river", side) for side in sides]


def blue_near(picture, point, reach=7) -> int:
    x, y = map(round, point)
    colours = picture.crop((x - reach, y - reach, x + reach, y + reach)).getcolors(9999)
    return sum(count for count, (red, _, blue) in colours if blue > red + 20)


def middle(side):
    return between(*(GRID.centre(*cell) for cell in side))


@pytest.mark.parametrize("crossing", CROSSINGS)
def test_a_crossing_reaches_both_banks(crossing):
    change = ImageChops.difference(drawn(*rivers(RIVER)), drawn(*rivers(RIVER), (crossing, MIDDLE)))
    left, top, right, bottom = change.getbbox()
    x, _ = middle(MIDDLE)
    assert left < x - 8 and right > x + 8
    assert bottom - top < 32  # The hexside is 52 long.


def test_a_river_runs_on_under_a_bridge_that_is_listed_in_its_place():
    broken = rivers(side for side in RIVER if side != MIDDLE)
    assert drawn(*broken, ("bridge", MIDDLE)) == drawn(*rivers(RIVER), ("bridge", MIDDLE))
    assert drawn(*broken) != drawn(*rivers(RIVER))


def test_a_border_does_not_hide_the_river_that_it_follows():
    border = [("border", side) for side in RIVER]
    alone, both = (blue_near(drawn(*rivers(RIVER), *more), middle(MIDDLE), 20) for more in ([], border))
    assert both > alone / 2 > blue_near(drawn(*border), middle(MIDDLE), 20)


def test_a_river_rises_as_a_thread_but_is_whole_where_it_meets_a_lake():
    last = middle(RIVER[-1])
    source, mouth = drawn(*rivers(RIVER)), drawn(*rivers(RIVER), lake=(3, 3))
    just_ashore = (last[0] - 8, last[1] - 5)
    assert 0 < blue_near(source, just_ashore) < 0.8 * blue_near(mouth, just_ashore)
