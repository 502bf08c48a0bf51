"""What an unsteady hand's stroke is taken to mean."""

import random
from itertools import pairwise, product

import pytest

from pbem.app.editor.strokes import hexes_under, hexsides_along, route_along
from pbem.engine.grid import Grid, Sheet

GRIDS = [Grid((Sheet(30, 30),), *way) for way in product((False, True), ("first", "second"))]


def wobbled(points, chance, most):
    return [(x + chance.uniform(-most, most), y + chance.uniform(-most, most)) for x, y in points]


def wander(grid, chance):
    """A chain of hexes that never touches itself."""
    chain = ["1515"]
    for _ in range(12):
        clear = [
            it for it in grid.neighbours(chain[-1]) if all(grid.distance(it, old) > 1 for old in chain[:-1])
        ]
        chain += chance.sample(clear, min(1, len(clear)))
    return chain


@pytest.mark.parametrize("grid", GRIDS)
def test_a_road_is_followed(grid):
    chance = random.Random(1)
    for _ in range(5):
        chain = wander(grid, chance)
        assert route_along(grid, wobbled(map(grid.centre, chain), chance, 0.2)) == list(pairwise(chain))


@pytest.mark.parametrize("grid", GRIDS)
def test_a_river_is_followed(grid):
    chance, sides = random.Random(2), [("1515", grid.neighbours("1515")[0])]
    corners = []
    while len(sides) < 12:
        a, b = sides[-1]
        behind = set(sides[-2]) if len(sides) > 1 else set()
        c = next(it for it in grid.neighbours(a) if it in grid.neighbours(b) and it not in behind)
        corners.append(tuple(sum(axis) / 3 for axis in zip(*map(grid.centre, (a, b, c)), strict=True)))
        sides.append((a, c) if len(sides) % 4 < 2 else (c, b))
    found = hexsides_along(grid, wobbled(corners, chance, 0.12))
    assert [set(side) for side in found] == [set(side) for side in sides[1:-1]]


def test_a_stroke_may_leave_the_map():
    grid = GRIDS[0]
    stroke = [(grid.centre("0101")[0], -3), grid.centre("0101"), grid.centre("0103")]
    assert route_along(grid, stroke) == [("0101", "0102"), ("0102", "0103")]
    assert hexes_under(grid, stroke) == ["0101", "0102", "0103"]
