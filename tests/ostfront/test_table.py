"""The geometry of a table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.engine.orders import Unreadable
from pbem.engine.pack import Tabletop
from pbem.engine.tabletop.geometry import Outline, ahead, arc, bearing, distance, locate
from pbem.engine.tabletop.notation import format_point, parse_path, parse_point
from pbem.engine.tabletop.table import Footprint, Table
from tests.ostfront.drill import Drill, box, line

SHAPES = (box("woods", "20,20", "30,30"), line("wall", "50,10 50,30"), box("hill", "5,35", "15,45"))
TABLE = Table(Tabletop(7200, 4800, "open", SHAPES), Drill().game.charts.terrain_effects)

points = st.tuples(st.integers(0, 7200), st.integers(0, 4800))


def cover(viewer, target, radius=150):
    return TABLE.cover(Footprint(parse_point(viewer), radius), Footprint(parse_point(target), radius))


def test_a_range_is_never_rounded_down():
    assert distance((0, 0), (300, 400)) == 500
    assert distance((0, 0), (2400, 1)) == 2401


def test_every_whole_bearing_comes_back():
    assert [bearing((0, 0), ahead((0, 0), way, 2000)) for way in range(360)] == list(range(360))


def test_a_diagonal_belongs_to_the_front_or_the_rear():
    assert [arc((0, 0), 0, to) for to in ((99, -99), (99, -90), (99, 99))] == ["front", "side", "rear"]


def test_woods_are_seen_into_and_out_of_but_not_through():
    assert [cover("10,25", "25,25"), cover("25,25", "10,25"), cover("10,25", "40,25")] == [1, 0, None]


def test_a_unit_that_shows_past_a_corner_has_cover():
    assert cover("10,20.5", "40,20.5") == 1
    assert cover("10,20.5", "40,20.5", radius=25) is None


def test_a_wall_covers_all_but_the_target_of_one_who_leans_on_it():
    assert [cover("40,15", "60,15"), cover("48,15", "60,15")] == [2, 0]


@given(points, points)
def test_sight_is_mutual(a, b):
    one, other = Footprint(a, 150), Footprint(b, 75)
    assert (TABLE.cover(one, other) is None) == (TABLE.cover(other, one) is None)


@given(points)
def test_a_place_reads_back(point):
    assert parse_point(format_point(point)) == point


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        *((text, "12,4") for text in ("", "12", "12,")),
        ("-1,4", "1,4"),
        ("1,2,3", "1,2"),
        ("1e3,4", "103,4"),
        ("1,1 " * 25, "1,1 " * 24),
    ],
)
def test_what_is_no_path_is_refused(wrong, right):
    assert parse_path(right)
    with pytest.raises(Unreadable):
        parse_path(wrong)


def test_a_point_is_located_along_the_nearest_leg_of_a_path():
    path = parse_path("0,0 10,0 10,10")
    places = ("4,1", "10,5", "13,14")
    assert [locate(path, parse_point(place)) for place in places] == [(400, 100), (1500, 0), (2000, 500)]


def test_an_area_is_divided_into_parts_that_leave_out_what_it_does_not_cover():
    parts = Outline(parse_path("0,0 16,0 0,16")).divide(800)
    assert [set(map(format_point, part)) for part in parts] == [
        {"0,0", "8,0", "8,8", "0,8"},
        {"8,0", "16,0", "8,8"},
        {"0,8", "8,8", "0,16"},
    ]
