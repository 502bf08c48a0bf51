"""Shooting, by day and night, and assaults."""

from fractions import Fraction

import pytest

from pbem.rules.ostfront.aiming import ONE, FireMode, aim, harm
from tests.ostfront.drill import HEER, Drill, box, line

MISSES = (1,) * 5
SHOT, ASSAULT = "fire S1 at A1", "assault S1 at A1"


def test_6_1_a_rifleman_kills_with_a_third():
    drill = Drill().soviet().axis()
    assert Fraction(harm(drill.game.skirmish, drill["S1"], drill["A1"], FireMode()), ONE) == Fraction(5, 3)
    assert "each hits with 2/3, and a hit damages with 1/2" in drill.game.odds("fire S1 at A1")[1]


@pytest.mark.parametrize(
    ("firer", "target", "needs"),
    [({}, {"at": "31,24"}, 2), ({}, {"at": "24.99,24"}, 4), ({"pins": 2}, {}, 5), ({}, {"order": "down"}, 4)],
)
def test_6_1_modifiers(firer, target, needs):
    assert Drill().soviet(**firer).axis(**target).needs() == needs


def test_6_1_a_shot_needs_range_sight_and_arc():
    Drill().soviet().axis(at="12.99,24").refuses(
        "6.1", SHOT, "reaches", unless=Drill().soviet().axis(at="13,24")
    )
    in_the_open = Drill().soviet().axis()
    Drill(box("woods", "32,0", "34,48")).soviet().axis().refuses(
        "6.1", SHOT, "out of sight", unless=in_the_open
    )
    Drill().soviet("mmg", facing=0).axis().refuses("6.1", SHOT, "arc", unless=Drill().soviet("mmg").axis())
    Drill().soviet().axis("panzer-iii").refuses("6.1", SHOT, "armour", unless=in_the_open)


def test_6_1_a_seven_is_a_six_and_then_a_six():
    drill = Drill(line("wall", "30,0 30,48")).soviet().axis(at="20,24", order="down")
    assert len(drill.give("fire S1 at A1", 6, 6, 5, 5, 5, 6, 5, 4)["A1"].men) == 4


def test_6_1_fire_can_be_split_between_heavy_and_light_weapons():
    drill = (
        Drill()
        .soviet("t-34")
        .axis("panzer-iii")
        .axis(at="27,28")
        .give("fire S1 at A1 also A2", 1, 3, 1, 1, 1, 4)
    )
    assert len(drill["A2"].men) == 4


def test_2_6_a_hidden_unit_is_found_by_a_hit_or_by_closeness():
    drill = Drill(box("rough", "10,20", "20,28")).soviet().axis(at="15,24", marks=["hidden"])
    assert drill.needs() == 8
    assert drill.give("advance S1 to 34,24")["A1"].marks == ["hidden"]
    assert drill.again().give("advance S1 to 30,24")["A1"].marks == []


def test_6_2_a_target_without_an_order_may_go_down():
    drill = Drill().soviet().axis().standing("axis", down="ask").give("fire S1 at A1")
    drill.order("down A1")
    assert drill.roll(3, 3, 3, 3, 3)["A1"].pins == 0
    assert (
        Drill()
        .soviet()
        .axis(order="run")
        .standing("axis", down="always")
        .give("fire S1 at A1", *MISSES)["A1"]
        .order
        == "run"
    )


def test_6_2_a_recce_vehicle_escapes_out_of_sight():
    drill = Drill(box("woods", "20,10", "40,20")).soviet("light-at-gun").axis("sdkfz-222", "18,22")
    assert "has no shot" in drill.give("fire S1 at A1").log
    assert drill["A1"].order == "down"


@pytest.mark.parametrize(("facing", "penetration"), [(90, 4), (0, 5), (270, 6)])
def test_6_3_armour_is_thinner_at_the_side_and_rear(facing, penetration):
    drill = Drill().soviet("light-at-gun").axis("panzer-iii", facing=facing)
    assert aim(drill.game.skirmish, drill["S1"], drill["A1"], FireMode())[0].hit.penetration == penetration


def test_6_4_an_ambush_fires_during_the_move():
    drill = (
        Drill()
        .soviet(order="ambush")
        .axis(at="20,24")
        .standing("soviet", ambush="ask")
        .give("run A1 to 30,24")
    )
    assert drill.game.node().side == "soviet"
    drill.order("fire S1")
    drill.roll(3, 1, 1, 1, 1, 4)
    assert (drill["S1"].order, len(drill["A1"].men), drill.place_of("A1")) == ("fire", 4, "30,24")


@pytest.mark.parametrize(
    ("state", "hits"), [({}, 4), ({"marks": ["dug-in"]}, 2), ({"marks": ["dug-in"], "order": "down"}, 1)]
)
def test_6_5_and_10_1_keeping_low_halves_a_burst(state, hits):
    drill = (
        Drill()
        .soviet("light-howitzer")
        .axis(f"{HEER}, 10 men", **state)
        .give("fire S1 at A1", 6, 4, *[2] * hits)
    )
    assert len(drill["A1"].men) == 10 - hits


def test_6_6_indirect_fire_ranges_in_until_the_target_moves():
    drill = Drill().soviet("medium-mortar", "60,24").axis()
    assert [drill.needs(), drill.give("fire S1 at A1", 5).needs()] == [6, 5]
    assert drill.again().give("fire S1 at A1", 5, 1, 1).needs() == 2
    assert drill.give("advance A1 to 28,24", 1, 1).needs() == 6


def test_6_7_the_owner_picks_casualties_unless_two_sixes_are_rolled():
    drill = (
        Drill()
        .soviet()
        .axis(f"{HEER}, lmg")
        .standing("axis", casualties="ask")
        .give("fire S1 at A1", 3, 1, 1, 1, 1, 4)
    )
    drill.refuses("6.7", "lose smg", unless="lose lmg")
    drill.order("lose lmg")
    assert "lmg" not in drill["A1"].men
    assert "rifle+nco" not in drill.again().give("fire S1 at A1", 3, 1, 1, 1, 1, 6, 6)["A1"].men


@pytest.mark.parametrize(
    ("dice", "where", "marks"),
    [((5, 2), "table", ["immobilised"]), ((5, 4), "eliminated", []), ((4, 4), "table", [])],
)
def test_6_8_vehicle_damage(dice, where, marks):
    tank = Drill().soviet("light-at-gun").axis("panzer-iii").give("fire S1 at A1", 3, *dice)["A1"]
    assert (tank.where, tank.marks) == (where, marks)


def test_7_1_an_observer_calls_a_barrage_and_at_kursk_a_second():
    drill = Drill().soviet("artillery-observer", "60,24").axis().give("call S1 at 27,24")
    drill.refuses("7.1", "call A1 at S1", "no observer", unless=Drill().soviet().axis("artillery-observer"))
    drill.stage("turn").roll(4, 1, 3, 2)
    assert drill["A1"].pins == 2
    once = Drill().soviet("artillery-observer", "60,24", calls=1).axis()
    drill.again().give("call S1 at A1").again().refuses("7.1", "call S1 at A1", "2 calls", unless=once)


def test_8_1_the_side_that_loses_more_is_destroyed():
    drill = Drill().soviet(pins=1).axis(at="32,24").give("assault S1 at A1", 1, 1, 4, 4, 1, 1, 1, 4, 1, 1)
    assert (len(drill["S1"].men), drill["S1"].pins, drill["A1"].where) == (4, 0, "eliminated")
    Drill().soviet("medic").axis(at="32,24").refuses(
        "8.1", ASSAULT, unless=Drill().soviet("lieutenant").axis(at="32,24")
    )


def test_8_1_a_charge_from_afar_is_shot_at():
    drill = Drill().soviet().axis().give("assault S1 at A1", 3, 3, 3, 3, 3, 4, 4, 4, 4, 4)
    assert (drill["S1"].where, drill["A1"].order) == ("eliminated", "fire")


def test_8_2_infantry_must_steel_itself_to_attack_a_tank():
    running, advancing = (Drill().soviet().axis("panzer-iii", "32,24", order=o) for o in ("run", "advance"))
    running.refuses("8.2", ASSAULT, unless=advancing)
    assert Drill().soviet().axis("panzer-iii", "32,24").give("assault S1 at A1", 3, 4)["S1"].order == "down"
    drill = (
        Drill().soviet("tank-hunters").axis("panzer-iii", "33,24").give("assault S1 at A1", 4, 4, 4, 1, 6, 4)
    )
    assert drill["A1"].where == "eliminated"


def test_8_3_a_tank_crushes_a_gun():
    drill = Drill().soviet("t-34").soviet("truck", "40,30").axis("light-at-gun", order="fire")
    drill.refuses("8.3", "assault S2 at A1", unless=ASSAULT)
    assert drill.give("assault S1 at A1")["A1"].where == "eliminated"


def test_11_1_the_chance_that_dawn_has_broken():
    dark, broken = Fraction(1), []
    for turn in range(1, 7):
        stays = 0
        for face in range(1, 7):
            drill = Drill(light="dawn")
            drill.state.turn = turn
            stays += drill.stage("turn").roll(face).state.dark
        dark *= Fraction(stays, 6)
        broken.append(round(100 * float(1 - dark), 1))
    assert broken == [16.7, 44.4, 72.2, 90.7, 98.5, 100]


def test_11_1_dusk_and_flares():
    assert Drill(light="dusk").stage("turn").roll(6).state.dark
    assert Drill(light="night").stage("turn").roll().state.dark
    storm = Drill(scenario=2)
    storm.state.turn = 0
    assert [storm.stage("turn").roll(face).state.dark for face in (4, 3)] == [False, True]


def test_11_2_in_the_dark_a_target_must_be_spotted():
    assert Drill(light="night").soviet().axis().give("fire S1 at A1", 4, 5)["S1"].marks == []
    drill = Drill(light="night").soviet().axis().give("fire S1 at A1", 5, 5, *MISSES)
    assert "muzzle flashes +6" in drill.give("fire A1 at S1", 1, 1, *MISSES).log


def test_11_3_a_searchlight_lights_a_target_for_infrared_sights():
    Drill().soviet().axis("uhu").refuses(
        "11.3", "fire A1 at S1", unless=Drill(light="night").soviet().axis("uhu")
    )
    drill = Drill(light="night").soviet("t-34", "65,24").axis("uhu", "5,20").axis("panther-ir", "5,24")
    assert "infrared +60" in drill.give("fire A1 at S1", 1, 1).give("fire A2 at S1", 1, 1, 1).log


@pytest.mark.parametrize(("order", "needs"), [("", 6), ("down", 7), ("fire", 5), ("advance", 4)])
def test_13_2_rubble_covers_by_order(order, needs):
    assert Drill(box("rubble", "24,20", "30,28")).soviet().axis(order=order).needs() == needs


def test_13_2_open_ground_in_a_city_is_deadlier():
    men = [
        len(Drill(scenario=n).soviet().axis().give("fire S1 at A1", 3, 1, 1, 1, 1, 3)["A1"].men)
        for n in (10, 8)
    ]
    assert men == [5, 4]


def test_14_1_riders_jump_off_under_fire_and_a_goliath_needs_a_still_target():
    drill = Drill().soviet("light-at-gun").axis("stug-iii").axis("begleit", "aboard", carrier="A1")
    assert drill.give("fire S1 at A1", 1)["A2"].order == "down"
    still = Drill().soviet("t-34").axis("goliath")
    Drill().soviet("t-34", order="run").axis("goliath").refuses("6.1", "fire A1 at S1", unless=still)
    assert Drill().soviet("t-34").axis("goliath").give("fire A1 at S1", 5, 3, 4)["S1"].where == "eliminated"
