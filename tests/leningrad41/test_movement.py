"""Marching, administrative movement, stacking, overruns and breakdowns."""

import pytest

from pbem.engine.hexwar.paths import MP
from pbem.rules.leningrad41.state import JUN_II, SURPRISE
from tests.leningrad41.drill import REAL, drill


def test_4_each_phase_takes_its_own_orders():
    game = drill("axis movement", {"1520": "1Inf 1Pz", "1519": "10R"})
    game.refuses("4", "attack 1519 with 1Inf", "Axis Combat Phase", unless=game.after("end"))
    before = game.copy()
    game.do("end")
    assert game.deciding == "axis combat"
    game.refuses("4", "move 1Inf to 1521", unless=before)


def test_4_only_motorized_units_exploit_and_with_all_their_mps():
    game = drill("axis movement", {"1530": "1Inf 1Pz"})
    game.do("move 1Pz to 1520", "end")
    assert game.deciding == "axis exploitation"
    game.refuses("4", "move 1Inf to 1529", unless="move 1Pz to 1519")
    game.do("move 1Pz to 1510")


@pytest.mark.parametrize(
    ("start", "end", "cost"),
    [("1216", "1215", 2), ("1506", "1505", 3), ("1412", "1411", 2), ("2016", "2015", 1), ("2012", "2011", 1)],
)
def test_6_terrain_costs_and_roads_cancel_them(start, end, cost):
    game = drill("soviet movement", {start: "10R"})
    game.do(f"move 10R to {end}")
    assert game.state.spent["10R"] == cost * MP


def test_6_a_unit_may_move_in_stages_within_its_allowance():
    game = drill("axis movement", {"1030": "1Inf"})
    game.do("move 1Inf to 1026")
    game.refuses("6", "move 1Inf to 1023", "has 2 MP", unless="move 1Inf to 1024")
    game.do("move 1Inf to 1024")


@pytest.mark.parametrize(("enemy", "leaving", "slipping"), [("10R", 2, 4), ("3Bde", 1, 1)])
def test_6_only_a_division_has_a_zoc_and_leaving_it_costs(enemy, leaving, slipping):
    game = drill("axis movement", {"1020": "1Inf 11Inf", "1019": enemy})
    beside = next(h for h in game.grid.neighbours("1B:1020") if h in game.grid.neighbours("1B:1019"))
    game.refuses("6", "move 1Inf to 1019", "the enemy is there", unless=game.but(at={enemy: "1010"}))
    game.do("move 1Inf to 1021", f"move 11Inf to {beside}")
    assert game.state.spent == {"1Inf": leaving * MP, "11Inf": slipping * MP}


def test_5_a_unit_that_has_lost_its_zoc_has_none_until_the_phase_ends():
    game = drill("axis movement", {"1030": "1Inf"})
    game.do("admin 1Inf to 1025")
    assert not game.enemy_zoc("soviet")
    assert game.owner("1B:1024") == "soviet"
    game.do("end")
    assert "1B:1024" in game.enemy_zoc("soviet")


def test_6b_administrative_movement_doubles_the_distance():
    game = drill("soviet movement", {"1020": "10R"})
    game.refuses("6", "admin 10R to 1007", "has 6 MP", unless="admin 10R to 1008")
    game.do("admin 10R to 1008")


def test_6b_it_keeps_to_clear_hexes_roads_and_bridges():
    game = drill("soviet movement", {"1216": "10R", "1412": "11R", "2016": "16R"})
    game.refuses("6B", "admin 10R to 1215", unless="admin 10R to 1217")
    assert game.do("admin 11R to 1411") != "admin 11R to 1B:1411", "it must go round the river"
    assert game.do("admin 16R to 2015 2014 2013 2012 2011").count("1B:") == 5


def test_6b_it_neither_starts_nor_comes_next_to_the_enemy():
    game = drill("soviet movement", {"1020": "667Pio", "1019": "10R", "1017": "11R"})
    game.refuses(
        "6B", "admin 10R to 1018", unless=drill("soviet movement", {"1021": "667Pio", "1019": "10R"})
    )
    game.refuses("6B", "admin 11R to 1018 1019", "next to the enemy", unless="admin 11R to 1018")
    game.do("admin 11R to 1018")


def test_6b_it_enters_no_enemy_hex():
    game = drill("axis movement", {"1025": "1Inf"})
    game.refuses("6B", "admin 1Inf to 1024", "the enemy owns", unless=game.but(owners={"1B:1024": "axis"}))


def test_6b_it_mixes_with_rail_movement_and_with_nothing_else():
    game = drill("axis movement", {"2831": "1RR 3RR"})
    game.do("admin 1RR to 2731", "rail 1RR to 2729", "admin 1RR to 2728", "move 3RR to 2731")
    game.refuses("6B", "move 1RR to 2727", unless=game.but(fit="1RR"))
    game.refuses("6B", "demolish 1RR", unless=game.but(fit="1RR"))
    game.refuses("6B", "admin 3RR to 2730", unless=game.but(no_admin=[]))


def test_8_stacking():
    units = "1Inf 11Inf 21Inf 667Pio 541Pio 519Pio 110Ar AxRes1"
    game = drill("axis movement", {"1030": units, "1031": "58Inf 1RR 782Ar 785Ar"})
    game.refuses("8", "move 58Inf to 1030", unless=game.but(at={"21Inf": "1029"}))
    game.refuses("8", "move 1RR to 1030", unless=game.but(at={"519Pio": "1029"}))
    game.do("move 782Ar to 1030")
    game.refuses("8", "move 785Ar to 1030", unless=game.but(at={"782Ar": "1029"}))
    game.do("move 58Inf to 1030 1029")


def test_13_an_overrun_needs_ten_to_one_and_two_more_mps():
    game = drill("axis movement", {"1021": "6Pz 1Pz 8Pz 185StuG", "1019": "2Tk"})
    game.refuses(
        "13",
        "overrun 1019 with 6Pz, 1Pz, 8Pz via 1020",
        "39 to 4",
        unless="overrun 1019 with 6Pz, 1Pz, 8Pz, 185StuG via 1020",
    )
    game.forces.mark("2Tk", "unsupplied-2")
    game.do("overrun 1019 with 6Pz, 1Pz via 1020")
    assert (game.at("2Tk"), game.at("6Pz"), game.state.spent["6Pz"]) == ("eliminated", "1019", 4 * MP)


def test_13_an_overrun_must_be_paid_for():
    game = drill("axis movement", {"1020": "6Pz", "1019": "4Eng"}, spent={"6Pz": 8 * MP})
    game.refuses("13", "overrun 1019 with 6Pz", "needs 3 MP", unless=game.but(spent={"6Pz": 7 * MP}))


def test_15_only_the_counter_mix_limits_breakdowns():
    game = drill("axis movement", {"1030": "1Inf", "1130": "11Inf", "1230": "21Inf 1Pz"})
    game.refuses("15", "split 1Pz", "breakdown counters", unless="split 21Inf")
    game.do("split 1Inf", "split 11Inf")
    game.refuses("15", "split 21Inf", "counter mix", unless=game.after("combine InfRgt1, InfRgt2, InfRgt3"))
    game.refuses("15", "combine InfRgt1, InfRgt2", unless="combine InfRgt1, InfRgt2, InfRgt3")
    game.do("combine InfRgt1, InfRgt2, InfRgt3 into 1Inf", "split 21Inf")
    assert (game.at("1Inf"), game.at("21Inf"), game.at("InfRgt1")) == ("1030", "spare", "1230")


def test_31f_the_surprise_turn_has_half_the_mps_and_marching_alone():
    game = drill("axis movement", {"2731": "1Inf"}, pack=REAL, turn=SURPRISE, transports=1)
    for order in "admin 1Inf to 2730", "rail 1Inf to 2730", "sail 1Inf to 2224":
        game.refuses("31F", order, unless=game.but(turn=JUN_II))
    game.refuses("6", "move 1Inf to 2727", "has 3 MP", unless="move 1Inf to 2728")


@pytest.mark.parametrize("shore", ["1319", "1320"])
def test_31l2_nobody_marches_to_saaremaa_from_courland(shore):
    game = drill("soviet movement", {shore: "10R", "1219": "11R"}, pack=REAL)
    game.refuses("31L2", "move 10R to 1219", unless=f"move 11R to {shore}")


def test_33_the_pskov_garrison_may_not_leave_until_it_is_relieved():
    game = drill("axis movement", {"1705": "207Sec 1Inf", "1706": "SS-Pol"}, pack=REAL)
    game.do("move 1Inf to 1706")
    game.refuses("33", "move 207Sec to 1706", unless=game.after("move SS-Pol to 1705"))
    game.do("move SS-Pol to 1705", "move 207Sec to 1706")


def test_36_no_unit_leaves_the_playing_area():
    game = drill("soviet movement", {"2A:2224": "10R"}, pack=REAL)
    outside = next(hex for hex in game.grid.neighbours("2A:2224") if game.map.is_a(hex, "outside"))
    game.refuses("36", f"move 10R to {outside}", unless="move 10R to 2A:2125")
