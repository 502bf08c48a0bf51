"""The force tables, the map and the opening score, against the scenario's own figures."""

from collections import Counter
from fractions import Fraction

import pytest

from pbem.rules.wwm42.kinds import GROUND, WINGS
from pbem.rules.wwm42.scenario import TURNS
from pbem.rules.wwm42.victory import victory_points
from tests.wwm42.drill import PACK, at_step


def opening(side, *kinds):
    """The units of these kinds that the set-up puts on the map."""
    return [PACK.unit[id] for id in at_step(6).forces.in_play(side, *kinds)]


def table(side, *kinds):
    """By sector, each kind's count as the scenario prints it: `5(3)` is five corps, three reduced."""
    counters, found = at_step(6).state.counters, {}
    for unit in opening(side, *kinds):
        kind = unit.style if unit.style in ("guards", "ss") and unit.type in GROUND else unit.type
        nation = unit.extra["nation"]
        name = kind if nation in ("german", "soviet") else f"{nation} {kind}"
        found.setdefault(unit.parent, {}).setdefault(name, []).append(counters[unit.id].losses)
    return {
        sector: {name: f"{len(ls)}({sum(ls)})" if sum(ls) else len(ls) for name, ls in row.items()}
        for sector, row in found.items()
    }


def test_33_52_soviet_ground_forces():
    assert table("soviet", *GROUND) == {
        "FIN": {"infantry": 7},
        "LEN": {"infantry": 7},
        "NOR": {"armour": "2(2)", "guards": "2(1)", "infantry": 18, "cavalry": 1},
        "CEN": {"armour": 6, "motorized": 2, "guards": "5(2)", "infantry": 27, "cavalry": 3},
        "SOU": {"armour": 4, "motorized": 1, "guards": "2(1)", "infantry": 12, "cavalry": 3, "mountain": 2},
        "CAU": {"infantry": 3, "mountain": 2},
        "RES": {"armour": 3, "guards": 2, "infantry": 4, "cavalry": 2},
        "": {"infantry": 3, "airborne": 1},
    }


def test_33_52_soviet_wings_and_works():
    assert table("soviet", *WINGS, "fort", "major fort", "airfield") == {
        "FIN": {"fighter": 1, "fort": 1, "airfield": 1},
        "LEN": {"fighter": 1, "fort": 3},
        "NOR": {"fighter": 2, "fort": 6, "airfield": 2},
        "CEN": {"fighter": 4, "attack aircraft": 2, "bomber": 1, "fort": 16, "airfield": 3},
        "SOU": {"fighter": 2, "attack aircraft": 3, "bomber": 1, "fort": 6, "airfield": 2},
        "CAU": {"fighter": 1, "attack aircraft": 1},
        "": {"fighter": 1, "bomber": 1, "air transport": 1, "major fort": 2},
    }


def test_33_53_axis_ground_forces():
    southern_allies = {
        "italian infantry": 1,
        "hungarian infantry": 2,
        "rumanian infantry": 1,
        "rumanian cavalry": 1,
    }
    assert table("axis", *GROUND) == {
        "FIN": {"mountain": "1(1)", "infantry": 1, "finnish infantry": "6(1)"},
        "AGN": {"armour": "1(1)", "motorized": "1(1)", "infantry": "12(3)", "spanish infantry": 1},
        "AGC": {"armour": "5(3)", "ss": 1, "motorized": "1(1)", "infantry": "18(6)"},
        "AGS": {"armour": 5, "ss": 1, "motorized": 2, "mountain": 1, "infantry": "11(1)", **southern_allies},
        "CRI": {"infantry": "3(1)", "artillery": 2, "rumanian infantry": 1, "rumanian mountain": 1},
        "RES": {"infantry": 1},
        "": {"rumanian infantry": 2, "slovak infantry": 1},
    }
    assert [unit.parent for unit in opening("axis", "armour") if unit.front == "20-20-6"] == ["AGS"]


def test_33_53_axis_wings_works_and_leaders():
    allies = {"rumanian fighter": 1, "rumanian bomber": 1, "hungarian bomber": 1}
    assert table("axis", *WINGS, "fort", "airfield", "leader") == {
        "FIN": {"finnish fighter": 1, "bomber": 1, "fort": 2, "airfield": 1},
        "AGN": {"fighter": 1, "bomber": 2, "air transport": 1, "fort": 8, "airfield": 2},
        "AGC": {"fighter": 2, "bomber": 2, "fort": 10, "airfield": 2},
        "AGS": {
            "leader": 2,
            "fighter": 3,
            "attack aircraft": 1,
            "bomber": 2,
            "fort": 4,
            "airfield": 3,
            **allies,
        },
        "CRI": {"fighter": 1, "attack aircraft": 1, "bomber": 2, "airfield": 2},
    }


@pytest.mark.parametrize(
    ("side", "sectors", "totals"),
    [
        (
            "soviet",
            {"FIN": 7, "LEN": 7, "NOR": 23, "CEN": 43, "SOU": 24, "CAU": 5, "RES": 11},
            (124, 6, 22, 32, 8),
        ),
        ("axis", {"FIN": 8, "AGN": 15, "AGC": 25, "AGS": 25, "CRI": 7, "RES": 1}, (84, 19, 23, 24, 10)),
    ],
)
def test_the_totals(side, sectors, totals):
    ground = opening(side, *GROUND)
    assert Counter(unit.parent for unit in ground if unit.parent) == sectors
    reduced = sum(at_step(6).state.counters[unit.id].losses for unit in ground)
    others = (len(opening(side, *kinds)) for kinds in (WINGS, ["fort"], ["airfield"]))
    assert (len(ground), reduced, *others) == totals


@pytest.mark.parametrize(
    ("place", "counters"),
    [
        ("Leningrad", ["infantry 2-4-2"]),
        ("Kronstadt", ["major fort", "fleet"]),
        ("Moscow", ["infantry 2-4-2", "airborne 2-2-3", "leader", "fighter", "bomber", "air transport"]),
        ("Sevastopol", ["infantry 4-6-3", "major fort"]),
        ("Novorossiysk", ["fleet"]),
        ("Kiev", ["infantry 4-6-3"]),
        ("Odessa", ["infantry 2-4-3"]),
        ("Bucharest", ["infantry 4-6-3"]),
        *((port, ["fleet"]) for port in ("Helsinki", "Königsberg", "Constanta")),
    ],
)
def test_33_52_and_33_53_named_garrisons(place, counters):
    game = at_step(1)
    units = [PACK.unit[id] for id in game.forces.at(game.map.hex(place))]
    assert sorted(f"{u.type} {u.front}" if u.type in GROUND else u.type for u in units) == sorted(counters)


def test_33_52_and_33_53_each_front_runs_between_its_printed_hexes():
    ends = {
        side: {name: f"{sector.front[0]} {sector.front[-1]}" for name, sector in sectors.items()}
        for side, sectors in at_step(1).situation.sectors.items()
    }
    assert ends["axis"] == {"FIN": "1030 2632", "AGN": "2832 3632", "AGC": "3731 4623", "AGS": "4722 S2320"}
    assert ends["soviet"] == {
        "FIN": "1029 2628",
        "LEN": "2630 2731",
        "NOR": "2728 3431",
        "CEN": "3531 S1122",
        "SOU": "S1223 S2220",
        "CAU": "S2723 S2723",
    }


def test_the_two_front_lines_face_each_other():
    game = at_step(1)
    for side, sectors in game.situation.sectors.items():
        for hex in (hex for sector in sectors.values() for hex in sector.front):
            assert game.holder(hex) == side
            assert game.held_by(game.enemy(side), game.grid.neighbours(hex)), hex


def test_the_east_edge_is_land_as_far_south_as_the_caspian():
    game = at_step(1)
    assert not any(game.map.is_water(hex) for hex in game.board.edge("east") if not hex.startswith("S"))
    east = max(x for shape in PACK.map.shapes for x, _ in shape.points)
    seas = (shape for shape in PACK.map.shapes if shape.kind == "water")
    assert not [(x, y) for sea in seas for x, y in sea.points if x > east - 100 and y < 4000]


def test_every_port_opens_on_the_water():
    map = at_step(1).map
    assert [port for port in map.ports if not map.is_coast(port)] == [map.hex("Leningrad")]
    assert map.approaches[map.hex("Leningrad")] == "2731"


def test_33_7_the_cities_worth():
    worth = {place.name: place.stars for place in PACK.map.places.values() if place.stars > 1}
    assert worth == {
        "Moscow": 6,
        **dict.fromkeys(("Leningrad", "Stalingrad", "Baku"), 4),
        **dict.fromkeys(("Kiev", "Kharkov", "Rostov", "Gorki", "Grozny", "Sevastopol"), 2),
    }
    assert sum(worth.values()) == 30


def test_33_7_the_opening_score_is_28_and_a_half():
    game = at_step(6)
    assert victory_points(game) == Fraction(57, 2)
    assert game.facts()["Axis victory points"] == "28 1/2"
    assert (
        sum(game.board.stars[h] for h in game.held_by("axis", game.board.stars) if is_soviet(game, h)) == 25
    )


def is_soviet(game, hex):
    return game.map.country[hex] in ("ussr", "annexed")


def test_r1_fourteen_turns():
    assert (at_step(6).turn_name(), len(TURNS), TURNS[-1]) == ("JUN 1", 14, "DEC 2")
