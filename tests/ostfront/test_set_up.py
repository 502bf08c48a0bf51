"""From the table to the first turn."""

import pytest

from pbem.rules.ostfront.placement import units_in, units_in_area
from pbem.rules.ostfront.scenario import share_of
from tests.ostfront.drill import Drill, Table, asked, deploying

MINES = "mines anti-tank at 10,24"
FLANKS = [f"outflank S{number} by north" for number in (5, 6, 7, 8)]


@pytest.mark.parametrize(("answer", "more"), [("agree", 1), ("pass", 0)])
def test_2_1_the_table_changes_only_by_agreement(answer, more):
    table = Table(4)
    before = len(table.game.tabletop().shapes)
    table.refuses("2.1", "terrain remove 36,24", "needs that", unless="terrain remove 8,12")
    table.refuses("2.1", "terrain woods 1,1 2,2", "corners", unless="terrain woods 1,1 2,2 1,2")
    table.order("terrain building 1,1 5,1 5,5 1,5")
    table.order("army ready")
    assert table.game.node().side == "soviet"
    table.order(answer)
    assert len(table.game.tabletop().shapes) == before + more


def test_2_2_the_winner_of_the_roll_off_picks_an_edge_and_one_hill():
    table = Table(1)
    table.order("army ready")
    table.order("army ready")
    table.roll(3, 3, 2, 5)
    table.refuses("2.2", "edge east", unless="edge north")
    table.order("edge north")
    assert table.state.edges == {"soviet": "south", "axis": "north"}
    table.refuses("2.2", "hill at 36,18", unless="hill at 36,19")
    table.order("hill at 36,19")
    table.refuses("2.2", "hill at 51,19", unless="hill at 52,19")
    table.order("hill at 52,19")
    assert table.game.node().side == "soviet"


def test_2_2_berlin_has_one_objective_at_the_centre_and_two_in_the_far_quarters():
    table = Table(12).play_until(asked("Place one objective"))
    for wrong, right in (("43,24", "42,24"), ("40,10", "10,10"), ("20,12", "20,40")):
        table.refuses("2.2", f"objective at {wrong}", unless=f"objective at {right}")
        table.order(f"objective at {right}")
    assert len(table.state.objectives) == 3


def test_2_3_each_finnish_line_has_one_bunker_and_three_obstacles():
    table = deploying(3, "axis")
    table.refuses("2.3", "end", "0 of your 3 bunkers", unless=deploying(3, "axis").do(MINES, "auto"))
    table.refuses("2.3", "build bunker at 30,24", unless="build bunker at 30,30")
    for work in (
        "bunker at 30,30",
        "wall-ew at 10,30",
        "wall-ew at 20,30",
        "wire-ew at 40,30",
        "wire-ew at 50,30",
    ):
        table.order(f"build {work}")
    table.refuses("2.3", "build bunker at 60,30", unless="build bunker at 60,20")
    table.refuses("2.3", "build wire-ew at 60,30", unless="build wire-ew at 60,20")


def test_2_4_seven_finnish_units_put_two_in_each_line_with_one_spare():
    table = deploying(3, "axis")
    skirmish = table.game.skirmish
    assert len(skirmish.force_of("axis")) == 7
    assert share_of("third", 7)[0] == 2
    table.order("reserve A1")
    table.order("auto")
    assert [
        len(units_in_area(skirmish, "axis", area)) for area in skirmish.scenario.forces["axis"].areas
    ] == [
        2,
        2,
        2,
    ]
    table.order("reserve A2")
    table.do(MINES).refuses(
        "2.4", "end", "needs at least 2", unless=deploying(3, "axis").do(MINES, "reserve A1", "auto")
    )


def test_2_4_a_unit_sets_up_in_its_area():
    table = deploying(2, "soviet")
    table.refuses("2.4", "place S2 at 30,12.01", unless="place S2 at 30,12")
    table.refuses("2.4", "place A2 at 30,12", unless="place S2 at 30,12")
    assert table.order("place S2 at 30,12") == "place S2 at 30,12 facing 180"


def test_2_4_the_bridge_guard_includes_the_commissar():
    table = deploying(5, "soviet")
    table.order("auto")
    assert table["S2"].where == "table"
    table.order("reserve S2")
    table.order("place S9 at 30,45")
    other_swap = deploying(5, "soviet").do(
        "auto", "reserve S1", "place S9 at 30,45", *FLANKS, "outflank S1 by north"
    )
    table.do(*FLANKS, "outflank S2 by north").refuses("2.4", "end", "commissar must start", unless=other_swap)


def test_2_4_auto_begins_again_when_the_players_choices_leave_no_way():
    table = deploying(4, "soviet")
    table.order("reserve S1")
    table.order("auto")
    table.order("end")
    assert len(units_in(table.game.skirmish, "soviet", "table")) == 10


def test_2_5_the_first_wave_is_the_scenarios_share():
    table = deploying(3, "soviet")
    table.order("wave S1, S2, S3, S4, S5, S6, S7, S8, S9")
    table.refuses("2.5", "end", unless=deploying(3, "soviet").do("wave S1, S2, S3, S4, S5, S6, S7, S8"))
    table.order("reserve S9")
    table.order("end")
    assert len(units_in(table.game.skirmish, "soviet", "wave")) == 8


def test_2_5_the_spearhead_rides_and_the_cavalrys_guns_are_limbered():
    table = deploying(5, "axis")
    table.order("wave A1")
    table.refuses("2.5", "end", "would walk: A1", unless=deploying(5, "axis").do("wave A5"))
    table = deploying(1, "soviet")
    table.order("wave S9")
    table.refuses("2.5", "end", "limbered", unless=deploying(1, "soviet").do("wave S8", "board S9 on S8"))


def test_2_5_the_first_wave_must_come_on_and_takes_no_test():
    drill = Drill().axis(at="wave", pins=2)
    drill.refuses("2.5", "down A1", unless=Drill().axis(at="reserve", pins=2).axis())
    assert drill.give("run A1 to 12,20").place_of("A1") == "12,20"


def test_2_6_only_a_hidden_unit_starts_in_ambush():
    table = deploying(4, "soviet")
    table.order("auto")
    table.refuses("2.6", "ambush S3", unless=deploying(2, "soviet").do("auto"))
    table.order("end")
    table.order("auto")
    table.order("ambush A2")
    assert (table["A2"].order, table["A2"].marks) == ("ambush", ["hidden", "dug-in"])


def test_2_7_an_observer_may_start_forward_in_its_own_half():
    table = deploying(9, "soviet")
    table.refuses("2.7", "place S10 at 30,25", unless="place S10 at 30,23")
    table.order("place S10 at 30,23")
    table.refuses("2.4", "place S2 at 40,23", unless="place S10 at 40,23")


def test_2_8_the_bombardment_pins_and_hits_whoever_is_dug_in():
    drill = Drill().soviet(marks=["dug-in"]).soviet(at="50,10").soviet(at="reserve")
    drill.stage("ordeal soviet").roll(6, 2, 2)
    assert [(len(troop.men), troop.pins) for troop in drill.state.troops] == [(4, 2), (5, 1), (5, 0)]


def test_9_4_frostbite_strikes_twice_out_of_doors():
    drill = Drill(scenario=6).axis().axis("panzer-iii", "20,40").axis("truck", "reserve")
    drill.stage("ordeal axis").roll(5, 5, 5, 6, 6, 6, 1, 1, 5, 5)
    assert (len(drill["A1"].men), drill["A2"].marks, drill["A3"].where) == (2, ["immobilised"], "eliminated")


def test_10_1_in_breakout_infantry_digs_in_on_a_4():
    drill = (
        Drill(scenario=11)
        .soviet(at="pool")
        .soviet(at="pool")
        .stage("spades soviet", "deploy soviet")
        .roll(3, 4)
    )
    drill.order("place S1 at 5,5")
    drill.order("place S2 at 5,10")
    assert ["dug-in" in troop.marks for troop in drill.state.troops] == [False, True]
    drill.refuses("10.1", "dig S1", unless="dig S2")
