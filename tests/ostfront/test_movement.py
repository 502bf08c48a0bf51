"""Moving, riding and arriving, and the ground of the eastern front."""

import pytest

from tests.ostfront.drill import HEER, Drill, box, deploying, line


def across(kind, **options):
    """A belt from 30 to 38 inches east."""
    return Drill(box(kind, "30,0", "38,48"), **options)


def test_5_1_rates_and_roads():
    drill = Drill(box("road", "0,0", "72,6")).soviet().soviet("t-34", "60,3").soviet("t-34", "60,40")
    drill.refuses("5.1", "advance S1 to 33.99,24", unless="advance S1 to 34,24")
    drill.refuses("5.1", "run S1 to 40,30 33,30", unless="run S1 to 40,30 34,30")
    drill.refuses("5.1", "advance S3 to 50,40", unless="advance S2 to 50,3")
    assert drill.give("advance S1 to 34,24").give("run S2 to 24,3").place_of("S2") == "24,3"


def test_5_2_rough_ground_and_obstacles():
    drill = across("woods").soviet().soviet("truck", "42,5")
    drill.refuses("5.2", "run S1 to 35,24", unless="advance S1 to 35,24")
    drill.refuses("5.2", "advance S2 to 35,5", unless="advance S2 to 39,5")
    assert drill.give("advance S1 to 35,24").place_of("S1") == "35,24"
    Drill(line("wall", "38,0 38,48")).soviet().refuses("5.2", "run S1 to 35,24", unless="advance S1 to 35,24")


def test_5_3_units_need_room_and_keep_an_inch_from_the_enemy():
    drill = Drill().soviet().soviet(at="44,24").axis()
    drill.refuses("5.3", "run S1 to 30.99,24", unless="run S1 to 31,24")
    drill.refuses("5.3", "advance S1 to 42,24", unless="advance S1 to 41,24")
    assert drill.give("run S1 to 31,24").place_of("S1") == "31,24"


def test_5_4_a_vehicle_turns_and_reverses_within_limits():
    drill = Drill().soviet("t-34")
    drill.refuses("5.4", "run S1 to 45,24", unless="advance S1 to 45,24")
    drill.refuses("5.4", "reverse S1 to 45,24", unless="reverse S1 to 44.5,24")
    assert drill.give("reverse S1 to 44,24")["S1"].facing == 270
    assert drill.again().give("advance S1 to 48,24")["S1"].facing == 90


def test_5_5_a_building_holds_one_unit_and_can_be_brought_down():
    drill = (
        Drill(box("building", "30,20", "36,28", "B1"))
        .soviet()
        .soviet(at="40,20")
        .axis("heavy-howitzer", "10,24")
    )
    drill.refuses("5.5", "run S1 to 29,24", unless="run S1 to 31,24")
    empty = Drill(box("building", "30,20", "36,28", "B1")).soviet().soviet(at="40,20")
    drill.give("run S1 to 34,26").refuses("5.3", "run S2 to 34,21", "holds one unit", unless=empty)
    drill.give("fire A1 at B1", 6, 4, 4, 4)
    assert (drill["S1"].where, drill.game.skirmish.going((3300, 2400))) == ("eliminated", "rubble")


def test_5_6_men_board_ride_and_get_off():
    drill = Drill().soviet().soviet("truck", "45,24").soviet("t-34", "40,30")
    drill.refuses("5.6", "board S1 on S3", unless="board S1 on S2")
    drill.give("board S1 on S2").give("advance S2 to 35,24").again()
    drill.refuses("5.6", "ambush S1", unless="rally S1")
    assert drill.give("advance S1 to 28,24")["S1"].where == "table"


def test_5_6_a_gun_is_lost_with_its_tow():
    drill = Drill().soviet("limber").soviet("light-at-gun", "aboard", carrier="S1").axis()
    assert drill.give("fire A1 at S1", 3, 1, 1, 1, 1, 3, 4)["S2"].where == "eliminated"


def test_5_7_cavalry_is_fast_until_it_dismounts():
    drill = (
        Drill().soviet("cavalry-squad, mounted").give("run S1 to 22,24").again().give("dismount S1").again()
    )
    riding = Drill().soviet("cavalry-squad, mounted", "22,24")
    drill.refuses("5.1", "run S1 to 4,24", unless=riding)
    drill.refuses("5.7", "dismount S1", unless=riding)


def test_5_8_reserves_come_on_from_turn_2_at_minus_1():
    drill = Drill().soviet(at="reserve").soviet()
    drill.refuses("5.8", "advance S1 to 68,10", unless=Drill().soviet(at="reserve").soviet().on_turn(2))
    drill.state.turn = 2
    assert drill.give("advance S1 to 68,10", 4, 5)["S1"].where == "reserve"
    assert drill.again().give("advance S1 to 68,10", 4, 4).place_of("S1") == "68,10"


def outflanking(edge="north", unit="rifle-squad", **options):
    drill = Drill(**options).soviet(unit, "pool").stage("deploy soviet")
    signed = drill.order(f"outflank S1 by {edge}")
    drill.state.turn = 3
    return drill, signed


def test_5_9_a_flank_is_shown_only_when_the_unit_comes_on():
    drill, signed = outflanking()
    assert signed == "outflank S1"
    drill.stage().refuses("5.9", "run S1 to 60,5", unless="arrive S1")
    assert "north" not in drill.give("arrive S1", 5, 5).log
    assert "north" in drill.again().give("arrive S1", 1, 1).log
    drill.refuses("5.9", "run S1 to 47,5", unless="run S1 to 48,5")
    drill.refuses("5.1", "run S1 to 60,44", unless="run S1 to 60,4")
    drill.order("run S1 to 48,5")
    assert drill.place_of("S1") == "48,5"


def test_5_9_a_sealed_edge_that_is_no_flank_forfeits():
    drill, _ = outflanking()
    drill.enclosures["soviet"].secrets["flank-1"] = "west"
    assert drill.give("arrive S1", 1, 1).game.node().winner == "axis"


def test_5_9_a_scenario_may_forbid_or_demand_outflanking():
    deploying(9, "soviet").refuses("5.9", "outflank S2 by east", unless=deploying(2, "soviet"))
    table = deploying(11, "soviet")
    table.order("auto")
    pool = [troop.id for troop in table.game.skirmish.force_of("soviet") if troop.where == "pool"]
    outflanked = deploying(11, "soviet").do("auto", *(f"outflank {id} by north" for id in pool))
    table.refuses("5.9", "end", unless=outflanked)


def test_5_10_only_a_breakthrough_leaves_the_table():
    Drill().axis(at="6,24").refuses("5.10", "exit A1", unless=Drill(scenario=11).axis(at="6,24"))
    drill = Drill(scenario=11).axis(at="12,24").axis(at="13,10")
    drill.refuses("5.1", "exit A2", unless="exit A1")
    assert drill.give("exit A1")["A1"].where == "exited"


def test_9_1_snow_is_open_to_skis_and_soviet_tanks():
    drill = (
        across("snow")
        .soviet()
        .soviet("ski-squad", "40,5")
        .soviet("t-34", "40,10")
        .axis("panzer-iii", "28,40")
    )
    drill.refuses("9.1", "run S1 to 32,24", unless="run S2 to 32,5")
    drill.refuses("9.1", "run A1 to 36,40", unless="run S3 to 32,10")
    assert drill.give("run S2 to 32,5").give("run S3 to 32,10").place_of("S3") == "32,10"


@pytest.mark.parametrize(
    ("face", "place", "marks"),
    [(1, "37.75,24", ["immobilised"]), (3, "37.75,24", ["bogged"]), (4, "32,24", []), (6, "20,24", [])],
)
def test_9_2_the_deep_mud_table(face, place, marks):
    drill = across("mud").soviet("truck").give("run S1 to 20,24", face)
    assert (drill.place_of("S1"), drill["S1"].marks) == (place, marks)


def test_9_2_without_the_table_mud_is_rough():
    across("mud", mud="off").soviet("truck").refuses(
        "9.2", "advance S1 to 35,24", unless=across("mud").soviet("truck")
    )


def test_9_3_the_thin_ice_table():
    assert across("ice").soviet("kv-1").give("run S1 to 29,24", 1)["S1"].where == "eliminated"
    assert across("ice").soviet().give("run S1 to 29,24", 3, 2).place_of("S1") == "36,24"
    drill = across("ice").soviet().soviet("t-34", "44,24").give("run S1 to 28.5,24", 6)
    assert drill.give("advance S2 to 35,24").place_of("S2") == "35,24"


def test_10_1_foxholes_stay_for_whoever_comes():
    drill = Drill().soviet(marks=["dug-in"]).axis(at="30,24").give("run S1 to 50,24").give("run A1 to 40,24")
    assert (drill["S1"].marks, drill["A1"].marks) == ([], ["dug-in"])


def test_10_2_a_dug_in_vehicle_has_hard_cover_and_stays():
    drill = Drill().soviet("light-at-gun").axis("panzer-iii", marks=["dug-in"])
    assert drill.needs() == 5
    drill.refuses("10.2", "advance A1 to 30,24", unless=Drill().soviet("light-at-gun").axis("panzer-iii"))


@pytest.mark.parametrize(("dice", "place"), [((2, 3), "35,24"), ((4, 1), "37,24"), ((6,), "31,24")])
def test_13_1_the_rubble_table(dice, place):
    drill = across("high-rubble").soviet("t-34").give("advance S1 to 31,24", *dice)
    assert (drill.place_of("S1"), "bellied" in drill["S1"].marks) == (place, dice[0] == 2)


def test_13_3_the_sewers_lead_anywhere_six_inches_from_the_enemy():
    country, city = (Drill(scenario=n).soviet(at="pool").stage("deploy soviet") for n in (10, 8))
    country.refuses("13.3", "outflank S1 by sewer", unless=city)
    drill, _ = outflanking("sewer", scenario=8)
    assert drill.axis(HEER, "10,10").give("arrive S1", 4, 4)["S1"].order == "down"
    drill.again().give("arrive S1", 3, 4).refuses("13.3", "advance S1 to 18,10", unless="advance S1 to 20,10")
    drill.order("advance S1 to 20,10 16,10")
    assert drill.place_of("S1") == "16,10"
    assert outflanking("sewer", scenario=8)[0].give("arrive S1", 6, 6)["S1"].where == "eliminated"
