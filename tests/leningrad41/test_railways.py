"""Rail movement, its capacity, the engineers, and supply."""

import pytest

from pbem.engine.hexwar.paths import MP
from pbem.rules.leningrad41 import railways
from pbem.rules.leningrad41.rules import RE
from pbem.rules.leningrad41.state import AUG_I, JUL_I, JUL_II, JUN_II
from pbem.rules.leningrad41.supply import Lines
from tests.leningrad41.drill import REAL, drill

LINE = "2724 2723 2722 2721 2720"


def is_supplied(game, side, hex):
    return bool(Lines(game, side).supplied() & game.map.regions.bit[f"1B:{hex}"])


def test_7a_a_train_keeps_to_its_gauge_and_out_of_enemy_zocs():
    game = drill("axis movement", {"2733": "1Inf"}, axis=LINE)
    game.refuses("7A1", "rail 1Inf to 2722 2721", "your gauge", unless=game.but(regauged=["1B:2721"]))
    game.forces.put("10R", "1B:2823")
    game.refuses("7A", "rail 1Inf to 2724 2723", "ZOC of 10R", unless=game.but(at={"10R": "2923"}))


def test_7a1_entraining_is_free_and_a_train_has_no_zoc():
    game = drill("axis movement", {"2733": "1Inf"}, axis=LINE)
    game.do("rail 1Inf to 2723")
    assert (game.state.spent["1Inf"], game.owner("1B:2623")) == (MP, "soviet")
    assert "1B:2623" in game.enemy_zoc("soviet")


def test_7a1_a_hex_taken_in_this_turn_carries_no_train():
    game = drill("axis movement", {"2725": "1Inf 11Inf"})
    game.do("move 1Inf to 2724 2723")
    game.refuses("7A1", "rail 11Inf to 2724", "did not own", unless=game.but(fresh=[]))
    game.enter("axis initial")
    game.enter("axis movement")
    game.do("rail 11Inf to 2723")


def test_7a1_a_unit_counts_once_however_often_it_rides():
    game = drill("axis movement", {"2733": "1Inf"})
    game.do("rail 1Inf to 2731", "move 1Inf to 2730", "rail 1Inf to 2727")
    assert railways.capacity_left(game) == 10 - 3


def test_7a4_capacity_is_counted_in_res():
    game = drill("axis movement", {"2733": "1Inf 11Inf 21Inf 1RR 185StuG AxRes1"})
    game.do("rail 1Inf to 2732", "rail 11Inf to 2731", "rail 21Inf to 2730", "rail 185StuG to 2730")
    game.refuses("7A4", "rail 1RR to 2730", "1/2 of this turn's 10", unless=game.but(rail_load=9 * RE))
    game.do("spend AxRes1", "rail 1RR to 2730")
    assert game.at("AxRes1") == "removed"


@pytest.mark.parametrize(
    ("side", "turn", "usual", "most"),
    [
        ("soviet", JUN_II, 6, 6),
        ("soviet", JUL_I, 12, 22),
        ("axis", JUN_II, 10, 30),
        ("axis", JUL_II, 10, 30),
        ("axis", AUG_I, 10, 20),
    ],
)
def test_7a4_the_capacities(side, turn, usual, most):
    stacks = {"2733": "AxRes1 AxRes2 AxRes3", "2709": "SovRes1 SovRes2 SovRes3"}
    game = drill(f"{side} movement", stacks, turn=turn)
    points = game.forces.on_map(side)
    assert railways.capacity(game) == usual
    for _ in range((most - usual) // 10):
        game.do(f"spend {points.pop()}")
    twin = game.but(boosts=game.state.boosts - 1) if most > usual else game.but(turn=JUL_I)
    game.refuses("7A4", f"spend {points.pop()}", "you may spend", unless=twin)
    assert railways.capacity(game) == most


def test_7a4_bombing_a_yard_lowers_soviet_capacity_and_losing_a_city_does_not():
    game = drill("axis air", {"2728": "Ju88-1", "1210": "1Inf", "2709": "10R"}, turn=JUN_II)
    game.refuses("7A4", "fly yard 1818 with Ju88-1", unless="fly yard 2712 with Ju88-1")
    game.do("fly yard 2712 with Ju88-1", "end")
    game.dice(6)
    assert (game.deciding, railways.capacity(game)) == ("soviet movement", 5)


def test_14a4_regauging_costs_one_mp_and_opens_the_line():
    game = drill("axis movement", {"2721": "1RR 32Bau", "2733": "1Inf 3RR"}, axis=LINE)
    game.refuses("14A4", "regauge 32Bau", unless="regauge 1RR")
    game.refuses("14A4", "regauge 3RR", unless=game.but(at={"3RR": "2721"}))
    game.do("regauge 1RR", "rail 1Inf to 2721")
    assert game.state.spent["1RR"] == MP
    assert not railways.is_track(game, "soviet", "1B:2721", "1B:2720")


def test_14a4_regauging_needs_supply():
    game = drill("axis movement", {"2721": "1RR"}, {"1RR": "unsupplied-1"})
    game.refuses("14A4", "regauge 1RR", "supply", unless=game.but(fit="1RR"))


def test_14a4_a_broken_line_is_repaired_first_for_four_mps():
    game = drill("axis movement", {"2721": "1RR"}, broken=["1B:2721"])
    game.refuses("14A4", "regauge 1RR", "broken", unless=game.but(broken=[]))
    game.do("repair 1RR", "regauge 1RR")
    assert game.state.spent["1RR"] == 5 * MP


@pytest.mark.parametrize(("unit", "cost"), [("1RR", 1), ("11Inf", 3)])
def test_14a4_a_railroad_engineer_demolishes_faster(unit, cost):
    game = drill("axis movement", {"2730": unit, "2733": "1Inf"})
    game.do(f"demolish {unit}")
    assert game.state.spent[unit] == cost * MP
    game.refuses("7A1", "rail 1Inf to 2728", unless=game.but(broken=[]))


def test_14a4_an_engineer_clears_the_rails_that_join_an_open_line():
    game = drill("axis movement", {"2725": "1RR", "2733": "1Inf"})
    game.do("move 1RR to 2724 2723 2722", "rail 1Inf to 2722")


def test_14a4_a_stretch_that_joins_no_open_line_is_not_cleared():
    game = drill("axis movement", {"2823": "1RR", "2725": "1Inf", "2733": "11Inf"})
    game.do("move 1RR to 2723 2722", "move 1Inf to 2724")
    game.refuses("7A1", "rail 11Inf to 2722", unless=game.but(fresh=[]))


def test_38c2_an_upgrade_takes_a_resource_point_and_eight_mps_over_two_turns():
    game = drill("axis movement", {"2625": "1RR 32Bau", "2728": "AxRes1 AxRes2"})
    game.refuses("38C2", "upgrade 32Bau", unless="upgrade 1RR")
    game.do("upgrade 1RR")
    assert (game.state.roadwork, game.at("AxRes1")) == ({"1B:2625": 6 * MP}, "removed")
    game.state.spent = {}
    game.do("upgrade 1RR")
    assert (game.state.upgraded, game.state.spent["1RR"], game.at("AxRes2")) == (["1B:2625"], 2 * MP, "2728")


def test_38c2_the_road_in_a_railway_hex_needs_its_own_upgrade():
    game = drill("axis movement", {"2733": "1Inf"}, upgraded=["1B:2625"])
    game.refuses("7A1", "rail 1Inf to 2625", unless=game.but(upgraded=["1B:2625", "1B:2725"]))
    game.state.upgraded.append("1B:2725")
    game.do("rail 1Inf to 2625")


def test_38c2_the_engineer_needs_supply_and_a_line_to_the_resource_point():
    stacks = {"2625": "1RR 3RR", "2733": "AxRes1"}
    game = drill("axis movement", stacks, {"3RR": "unsupplied-1"})
    stocked = game.but(at={"AxRes1": "2732"})
    game.refuses("38C2", "upgrade 1RR", "no overland line", unless=stocked)
    stocked.refuses("38C2", "upgrade 3RR", "out of supply", unless=stocked.but(fit="3RR"))


def test_12c_the_supply_hexes():
    assert REAL.data["supply"] == {
        "axis": ["1B:2733", "1B:2933"],
        "soviet": ["1B:2609", "1B:2408", "1B:2202", "2A:2224", "2A:2218", "2A:1518"],
    }


@pytest.mark.parametrize(("side", "hex", "raider"), [("axis", "2725", "10R"), ("soviet", "1705", "1Inf")])
def test_12c_supply_comes_through_any_of_them_and_no_other_hex(side, hex, raider):
    game = drill("axis movement", {}, pack=REAL)
    for source in REAL.data["supply"][side]:
        assert is_supplied(game, side, hex)
        game.state.owners[source] = game.enemy(side)
    assert not is_supplied(game, side, hex)


def test_12_a_line_goes_by_rail_then_ten_hexes_as_road_then_seven_overland():
    game = drill("axis movement", {}, axis=" ".join(f"27{column:02}" for column in range(1, 25)))
    assert (is_supplied(game, "axis", "2705"), is_supplied(game, "axis", "2704")) == (True, False)
    game.state.regauged.append("1B:2721")
    assert is_supplied(game, "axis", "2704")


def test_12_a_unit_weakens_turn_by_turn_and_gives_up_if_isolated():
    game = drill("axis movement", {"2A:1020": "1Inf", "2A:1019": "3Bde"})
    found = []
    for _ in range(2):
        game.enter("axis initial")
        found.append((game.odds_of("2A:1019").partition(" to")[0], game.allowance("1Inf") // MP))
    assert found == [("4", 6), ("4", 3)]
    game.enter("axis initial")
    assert game.asked == []
    for id, hex in zip(("10R", "11R"), ("2A:1021", "2A:1019"), strict=True):
        game.forces.put(id, hex)
    game.enter("axis initial")
    game.dice(3)
    assert game.at("1Inf") == "eliminated"


def test_33_without_its_garrison_pskov_carries_no_axis_train():
    line = {"pack": REAL, "axis": "1705", "regauged": ["1B:1706", "1B:1705"]}
    game = drill("axis movement", {"1706": "1Inf"}, **line)
    for garrison in "207Sec", "SS-T", "SS-Pol":
        game.refuses("33", "rail 1Inf to 1705", unless=game.but(at={garrison: "1705"}))


def test_12c_no_one_landing_in_germany_cuts_off_the_front():
    game = drill("axis movement", {}, pack=REAL, axis="2523 2522 2421 2420 2320 2319 2218 2118 2017")
    beaches = [hex for hex in game.map.germany if hex in game.map.coast]
    assert "1B:2731" in beaches
    for hex in beaches:
        landed = game.but(at={"16R": hex})
        landed.entered(["16R"], [hex])
        assert is_supplied(landed, "axis", "2017"), hex
