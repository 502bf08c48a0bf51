"""Rules 2.1 to 2.7, with the erratum on withdrawals."""

from pbem.engine.nodes import Chance, Over
from pbem.rules.karelia44.supply import supplied
from tests.karelia44.drill import GUARDS, PACK, RIFLES, Drill, drill, set_up

PLAIN = [u.id for u in PACK.units if u.front == "4-3-5"]
TWELVE = {f"{25 + n}.02": tuple(PLAIN[3 * n : 3 * n + 3]) for n in range(4)}
"""Twelve regiments: 24 steps."""


def pass_turn(game: Drill) -> None:
    """On to the next Prepared Offensive Phase, with a patient Boss."""
    game.enter("boss")
    game.dice(6)
    game.dice(1, 1)


def test_2_1a_each_scenario_starts_with_its_boss_points():
    assert [set_up(id).position().tracks["boss"] for id in "123"] == ["3", "3", "2"]


def test_2_1b_one_to_three_costs_a_point_even_in_turn_1():
    for die, left in ((3, 2), (4, 3)):
        game = set_up("2")
        game.dice(die)
        assert (game.state.turn, game.state.boss_points) == (1, left)


def test_2_1c_a_line_is_taken_when_all_its_stars_are_occupied_at_once():
    game = drill("soviet movement", {"10.09": RIFLES[0], "12.09": RIFLES[1], "11.09": RIFLES[2]})
    game.do("move 381/109 to 10.10 10.11", "move 456/109 to 12.10")
    assert game.state.boss_points == 3
    game.do("move 602/109 to 10.10")
    assert game.state.boss_points == 4
    game.enter("soviet movement")
    game.do("move 602/109 to 10.09", "move 381/109 to 10.10")
    assert game.state.boss_points == 4


def test_2_1c_a_sixth_point_is_wasted():
    game = drill("soviet movement", {"10.20": RIFLES[0], "12.19": RIFLES[1]}, boss_points=5)
    game.do("move 456/109 to 12.20")
    assert (game.state.boss_points, "VT" in game.state.awards) == (5, False)


def test_2_1c_24_steps_buy_a_point_once_and_never_come_back():
    game = drill("soviet movement", TWELVE | {"35.02": "1Tk"})
    game.do("withdraw 25.02, 26.02")
    game.refuses("2.1c", "move 1Tk to 35.03", "only 12 of the 24", unless=game.but(withdrawn_steps=0))
    game.refuses("2.1c", "end", unless=game.but(withdrawn_steps=0))
    game.do("withdraw 27.02 28.02")
    assert game.state.boss_points == 4
    second = game.but(dict.fromkeys(PLAIN[12:24], "36.02"))
    second.refuses("2.1c", "withdraw 1Tk", "only once", unless=second.but(awards=["steps"]))
    game.enter("soviet reinforcement")
    game.refuses("2.1c", "place 381/109 at 20.01", unless=game.but({RIFLES[0]: "pool"}))


def test_2_1c_too_few_steps_cannot_be_withdrawn():
    game = drill("soviet movement", TWELVE)
    enough = game.copy()
    game.lose_step(PLAIN[1])
    game.refuses("2.1c", "withdraw 381/109", "not 24 steps", unless=enough)


def test_2_1c_all_guards_must_be_on_the_map_to_go():
    game = drill("soviet movement", {"25.02": GUARDS, "eliminated": "30GdTk"})
    game.but({"30GdTk": "pool"}).refuses("2.1c", "withdraw guards", "30GdTk", unless=game)
    game.refuses("2.1c", "withdraw 129/45Gd", unless="withdraw 25.02")
    game.do("withdraw all Guards")
    assert (game.state.boss_points, game.forces.at("withdrawn")) == (4, GUARDS)


def test_2_1c_erratum_a_withdrawal_opens_the_movement_phase():
    game = drill("soviet movement", {"25.02": GUARDS, "35.02": "1Tk"})
    game.do("move 1Tk to 35.03")
    game.refuses("2.1c", "withdraw guards", "before any move", unless=game.but(moved=[]))
    game.enter("soviet exploitation")
    game.refuses("2.1c", "withdraw guards", unless=game.but(phase="soviet movement"))


def test_2_1c_scenario_2_has_no_withdrawals():
    campaign, opening = (drill("soviet movement", {"25.02": GUARDS}, scenario=id) for id in "12")
    opening.refuses("2.1c", "withdraw guards", "scenario", unless=campaign)


def test_2_1d_the_last_point_ends_the_game_at_once():
    game, spared = (drill("boss", {}, boss_points=points) for points in (1, 2))
    game.dice(1)
    spared.dice(1)
    spared.dice(1, 1)
    assert isinstance(game.node(), Over)
    game.refuses("", "end", "over", unless=spared)


def test_2_2a_an_hq_defends_and_stacks_like_any_unit():
    game = drill("finnish combat", {"20.05": "21HQ", "20.06": "1/10", "20.07": RIFLES[0]})
    assert game.odds_of("20.05").startswith("3 against 1")
    game.enter("soviet combat")
    game.refuses("2.2c", "attack 20.06 with 21HQ", unless="attack 20.06 with 381/109")


def test_2_2b_a_lost_hq_returns_to_its_army_on_a_road():
    stacks = {"eliminated": ("21HQ", "23HQ", "1Tk"), "20.15": RIFLES[0], "25.05": RIFLES[1], "35.05": "62/10"}
    game = drill("soviet reinforcement", stacks)
    game.refuses("2.2b", "end", "21HQ must return", unless=game.but({"21HQ": "20.15"}))
    game.refuses("2.2b", "place 21HQ at 25.05", unless="place 21HQ at 20.15")
    game.refuses("2.2b", "place 23HQ at 20.15", unless=game.but({RIFLES[0]: "25.05", "62/10": "20.15"}))
    game.refuses("2.3", "place 1Tk at 20.01", unless=game.but({"1Tk": "pool"}))
    game.do("place 21HQ at 20.15", "end")


def test_2_2c_range_is_in_hexes_over_any_terrain():
    game = drill("soviet combat", {"20.05": "21HQ", "20.17": RIFLES[0], "20.18": RIFLES[1]}, {"21HQ": "dg"})
    assert supplied(game, "soviet") == {"21HQ": True, RIFLES[0]: True, RIFLES[1]: False}


def test_2_2c_a_zone_of_control_lengthens_the_trace_unless_a_friend_is_in_it():
    stacks = {"20.05": "21HQ", "20.17": RIFLES[0], "21.08": "1/10"}
    assert not supplied(drill("soviet combat", stacks), "soviet")[RIFLES[0]]
    friends = {"20.07": RIFLES[1], "20.08": RIFLES[2]}
    assert supplied(drill("soviet combat", stacks | friends), "soviet")[RIFLES[0]]


def test_2_2d_no_move_overrun_or_advance_leaves_the_range():
    game = drill("soviet movement", {"20.05": "21HQ", "31.05": ("1Tk", "152Tk"), "33.05": "9/10"})
    game.refuses("2.2d", "move 1Tk to 33.07", unless=game.but({"21HQ": "30.05"}))
    game.refuses("2.2d", "overrun 33.05 with 1Tk", unless=game.but({"21HQ": "21.05"}))
    game.do("move 1Tk to 32.05", "end", "attack 33.05", "end")
    game.dice(12)
    assert (game.at("9/10"), game.at("1Tk")) == ("eliminated", "32.05")


def test_2_2d_a_unit_left_behind_may_stay_or_close_up():
    game = drill("soviet movement", {"20.05": "21HQ", "40.02": RIFLES[:2]})
    game.refuses("2.2d", "move 381/109 to 41.02", "toward 21HQ", unless="move 381/109 to 39.02")
    game.do("move 381/109 to 39.02", "end")


def test_2_2d_a_unit_forced_out_must_come_back():
    stacks = {"20.05": "21HQ", "32.05": GUARDS[0], "31.05": ("303AG", "AG/Pz", "Pz/Pz"), "31.06": "9/10"}
    game = drill("finnish combat", stacks | {"20.17": RIFLES[0]}, options={"standing": "off"})
    game.relocate("retreat", [RIFLES[0]], ["20.17", "20.18", "20.19"])
    game.enter("soviet movement")
    game.refuses("2.2d", "end", "381/109 was forced out", unless=game.but(strays=[]))
    game.refuses("2.2d", "move 381/109 to 20.18", unless=game.but(strays=[]))
    game.do("move 381/109 to 20.17", "end")


def test_2_2e_an_hq_keeps_to_the_road_and_may_leave_its_units():
    game = drill("soviet movement", {"20.05": "21HQ", "32.04": RIFLES[0]})
    assert supplied(game, "soviet")[RIFLES[0]]
    game.refuses("2.2e", "move 21HQ to 21.05", unless="move 21HQ to 20.06")
    game.do("move 21HQ to 20.11")
    assert not supplied(game, "soviet")[RIFLES[0]]


def test_2_2e_an_hq_forced_off_the_road_goes_straight_back():
    game = drill("finnish combat", {"20.05": "21HQ"})
    game.relocate("retreat", ["21HQ"], ["20.05", "21.05", "22.04"])
    game.enter("soviet movement")
    game.refuses("2.2e", "end", unless=game.but(strays=[]))
    game.refuses("2.2e", "move 21HQ to 21.05", unless=game.but(strays=[]))
    game.do("move 21HQ to 20.04", "end")


def test_2_3_six_units_a_turn_enter_by_road_or_rail():
    game = drill("soviet reinforcement", {"pool": (*RIFLES, "1Tk")})
    game.refuses("2.3", "place 1Tk at 60.01", unless="place 1Tk at 30.01")
    game.refuses("2.3", "place 1Tk at 20.35", unless="place 1Tk at 20.01")
    game.refuses(
        "2.3", f"place 1Tk, {', '.join(RIFLES)} at 20.01", unless=f"place {', '.join(RIFLES)} at 20.01"
    )
    game.do(f"place {', '.join(RIFLES[:5])} at 20.01", "place 1Tk at 30.01")
    game.refuses("2.3", "place 187/72 at 30.01", "six", unless=game.but(moved=list(RIFLES[:5])))
    game.refuses("2.3", "place 1Tk at 20.01", unless=game.but({"1Tk": "pool"}, moved=list(RIFLES[:5])))


def test_2_3_entry_is_voluntary_and_scenario_3_has_its_own_hex():
    game = drill("soviet reinforcement", {"pool": RIFLES}, pack=PACK, scenario="3")
    assert [option.order for option in game.options("381/109")] == ["place 381/109 at 17.25"]
    game.do("end")


def test_2_4a_the_armies_neither_stack_nor_attack_together():
    stacks = {"25.05": RIFLES[0], "25.07": RIFLES[1], "25.04": "62/10", "26.06": "98/10", "25.06": "9/10"}
    game = drill("soviet movement", stacks)
    game.refuses("2.4a", "move 62/10 to 25.05", unless=game.but({RIFLES[0]: "24.05"}))
    game.do("move 62/10 to 25.05 24.04", "end")
    game.refuses("2.4a", "attack 25.06 with 381/109, 98/10", unless="attack 25.06 with 381/109, 456/109")
    assert game.do("attack 25.06") == "attack 25.06 with 456/109, 381/109"


def test_2_4a_a_barrage_is_no_attack_so_the_guns_of_both_armies_may_join_in_it():
    game = drill("soviet barrage", {"25.04": "Arty1", "26.04": "30/10", "25.06": "1/10"})
    assert game.do("barrage 25.06") == "barrage 25.06 with Arty1, 30/10"


def test_2_4a_armies_forced_together_are_disorganized():
    stacks = {"25.05": GUARDS[0], "25.06": ("303AG", "AG/Pz", "1/10"), "25.04": "62/10"}
    game = drill("finnish combat", stacks, options={"standing": "off"})
    game.do("attack 25.05", "end")
    game.dice(6)
    game.do("retreat to 25.04")
    assert game.marked("dg") == {GUARDS[0], "62/10"}


def test_2_4b_an_hq_supplies_only_its_own_army():
    assert drill("soviet supply", {"20.05": "23HQ", "21.05": RIFLES[0], "22.05": "62/10"}).marked("oos") == {
        RIFLES[0]
    }


def test_2_5a_two_hexes_and_any_that_hold_only_guards():
    around = {"25.05": RIFLES[0], "26.05": RIFLES[1], "26.06": (GUARDS[0], RIFLES[2]), "25.07": GUARDS[1]}
    game = drill("soviet combat", around | {"24.06": GUARDS[2], "25.06": "1/10"})
    game.refuses(
        "2.5a",
        "attack 25.06 with 25.05, 26.05, 129/45Gd",
        "25.05, 26.05 and 26.06",
        unless=game.but({RIFLES[2]: "25.01"}),
    )
    assert game.odds_of("25.06").startswith("23 against 5")
    game.do("attack 25.06 with 25.05, 26.05, 25.07, 24.06")


def test_2_5b_three_soviet_guns_fire_together_and_any_number_of_finnish():
    stacks = {
        "25.04": ("Arty1", "Arty2"),
        "25.03": ("Arty3", "Arty4"),
        "25.06": ("9/10", "15/2"),
        "25.07": ("Grp1", "Grp2"),
    }
    game = drill("soviet barrage", stacks)
    game.refuses("2.5b", "barrage 25.06 with 25.04, 25.03", unless=game.but({"Arty4": "25.02"}))
    game.do("barrage 25.06 with Arty1, Arty2, Arty3")
    drill("finnish movement", stacks).do("barrage 25.04 with 25.06, 25.07")


def test_2_5c_only_guards_and_exploiters_overrun_even_in_the_2nd_wave():
    stacks = {"25.04": (RIFLES[0], GUARDS[0]), "25.06": "1/10"}
    game = drill("soviet movement", stacks)
    game.refuses("2.5c", "overrun 25.06 with 381/109", unless="overrun 25.06 with 129/45Gd")
    game = drill("soviet exploitation", stacks, {RIFLES[0]: "wave", GUARDS[0]: "wave"})
    game.refuses("2.5c", "overrun 25.06 with 381/109", unless="overrun 25.06 with 129/45Gd")
    game.do("overrun 25.06 with 129/45Gd")


FIFTEEN_TO_TEN = {"25.05": GUARDS, "25.06": ("1/10", "58/10")}


def test_2_5d_fifteen_against_ten_has_no_effect_and_needs_no_dice():
    game = drill("soviet combat", FIFTEEN_TO_TEN)
    game.do("attack 25.06", "roll")
    assert "No effect (2.5d)" in game.log
    assert not isinstance(game.node(), Chance) or game.phase.id != "combat"


def test_2_5d_with_an_air_point_it_is_fought_at_3_to_1():
    game = drill("soviet combat", FIFTEEN_TO_TEN, air={"soviet": 1})
    game.do("attack 25.06 air 1", "roll")
    game.dice(2)
    assert "3:1. Rolled 2" in game.log


def test_2_5d_air_points_that_fall_short_are_wasted():
    game = drill("soviet combat", {"25.05": RIFLES[0], "25.06": ("1/10", "58/10")}, air={"soviet": 2})
    game.do("attack 25.06 air 2", "roll")
    assert "No effect (2.5d)" in game.log
    assert game.state.air == {"soviet": 0}


def test_2_6a_both_tracks_move_with_an_offensive():
    game = drill("offensive", {})
    assert [game.tracks()[id] for id in ("prep", "offensives")] == ["Ready", "3"]
    game.do("offensive", "end")
    assert [game.tracks()[id] for id in ("prep", "offensives")] == ["3", "2"]


def test_2_6b_an_offensive_in_turn_1_allows_the_next_in_turn_5():
    game = drill("offensive", {"25.02": RIFLES[0]})
    game.do("offensive")
    game.refuses("2.6b", "offensive", unless=game.but(is_offensive=False))
    game.do("end")
    for box in ("2", "1", "Ready"):
        pass_turn(game)
        game.refuses("2.6b", "offensive", unless=game.but(phase="offensive", preparation=0))
        assert game.tracks()["prep"] == box
    pass_turn(game)
    game.do("end")
    pass_turn(game)
    game.do("offensive")


def test_2_6c_there_is_none_after_the_last():
    game = drill("offensive", {"25.02": RIFLES[0]}, offensives=0)
    pass_turn(game)
    game.refuses("2.6c", "offensive", unless=game.but(offensives=1, phase="offensive"))


def test_2_6d_the_shift_is_for_soviet_attacks_in_that_turn():
    game = drill("soviet combat", FIFTEEN_TO_TEN, is_offensive=True)
    assert game.odds_of("25.06") == "15 against 10, column 2:1, 1R for the offensive: 3:1."
    game.enter("finnish combat")
    assert "offensive" not in game.odds_of("25.05")
    pass_turn(game)
    game.enter("soviet combat")
    assert "offensive" not in game.odds_of("25.06")


def test_2_6e_an_offensive_lifts_the_low_odds_restriction():
    game = drill("soviet combat", {"25.05": RIFLES[0], "25.06": ("1/10", "58/10")}, is_offensive=True)
    game.do("attack 25.06", "end")
    game.dice(2)
    assert game.at(RIFLES[0]) == "eliminated"


def test_2_6f_six_massive_barrages_two_to_a_hex_and_no_other():
    finns = {"25.06": "1/10", "26.05": "58/10", "24.05": "7/2", "25.04": "49/2"}
    game = drill("offensive", {"25.05": (RIFLES[0], "Arty1"), **finns})
    game.refuses("2.6f", "massive 25.06", unless=game.but(is_offensive=True))
    game.do("offensive")
    game.refuses("2.6f", "massive 25.06 25.06 25.06", "at most two", unless="massive 25.06 25.06")
    game.do("massive 25.06 25.06 26.05 26.05 24.05 24.05")
    game.refuses("2.6f", "massive 25.04", "six", unless=game.but(massive=game.state.massive[:5]))
    game.do("end")
    game.dice(8, 8, 2, 2, 2, 2)
    assert (game.forces.steps("1/10"), game.marked("dg")) == (1, {"1/10", "58/10", "7/2"})
    assert game.phase.id == "movement"
    game.enter("soviet barrage")
    game.refuses("2.6f", "barrage 25.04 with Arty1", unless=game.but(is_offensive=False))


def test_2_7a_the_wave_is_formed_in_an_offensive_outside_enemy_zones_within_the_markers():
    rear = {f"{30 + n}.02": id for n, id in enumerate(PLAIN[:7])}
    game = drill("offensive", rear | {"25.05": GUARDS[0], "25.06": "1/10"})
    game.refuses("2.7", "wave 30.02", unless=game.but(is_offensive=True))
    game.do("offensive")
    game.refuses("2.7a", "wave 25.05", "zone of control", unless=game.but({"1/10": "25.07"}))
    game.refuses("2.7a", f"wave {PLAIN[0]}, {PLAIN[1]}", "one hex", unless=game.but({PLAIN[1]: "30.02"}))
    game.do(*(f"wave {30 + n}.02" for n in range(6)))
    game.refuses("2.7a", "wave 36.02", "6 markers", unless=game.but(waves=5))
    game.do("end")
    game.refuses("2.7a", "wave 36.02", unless=game.but(phase="offensive", waves=5))


def test_2_7b_the_wave_moves_but_keeps_out_of_the_fight():
    stacks = {"25.03": (GUARDS[0], "Arty1"), "25.06": "1/10", "26.03": "9/10"}
    game = drill("soviet movement", stacks, {GUARDS[0]: "wave", "Arty1": "wave"})
    game.refuses("2.7b", "move 129/45Gd to 25.05", unless=game.but(unmarked=GUARDS[0]))
    game.refuses("2.7b", "overrun 26.03 with 129/45Gd", unless=game.but(unmarked=GUARDS[0]))
    game.do("move 129/45Gd to 25.04")
    game.enter("soviet combat")
    game.refuses("2.7b", "attack 26.03 with 129/45Gd", unless=game.but(unmarked=GUARDS[0]))
    game.enter("soviet barrage")
    game.refuses("2.7b", "barrage 25.06 with Arty1", unless=game.but(unmarked="Arty1"))


def test_2_7c_the_wave_is_released_to_exploit_and_then_disbanded():
    game = drill(
        "soviet exploitation",
        {"25.03": (RIFLES[0], "Arty1"), "25.06": "1/10"},
        {RIFLES[0]: "wave", "Arty1": "wave"},
    )
    game.refuses(
        "sequence", "barrage 25.06 with Arty1", unless=game.but(unmarked="Arty1", phase="soviet barrage")
    )
    game.do("move 381/109 to 25.05", "move Arty1 to 25.04", "end")
    assert not game.marked("wave")


def test_2_7d_the_wave_keeps_its_factors():
    game = drill("finnish combat", {"25.05": RIFLES[:2], "25.06": "1/10"}, {RIFLES[0]: "wave"})
    assert game.allowance(RIFLES[0]) == game.allowance(RIFLES[1])
    assert game.odds_of("25.05").startswith("3 against 6")


def test_2_7e_a_passing_finnish_zone_of_control_removes_the_marker():
    stacks = {"25.03": RIFLES[0], "35.03": RIFLES[1], "25.06": "1/10", "35.06": "9/10"}
    game = drill("reaction", stacks, dict.fromkeys(RIFLES[:2], "wave"), waves=2)
    game.do("move 1/10 to 25.05 25.04 26.04", "move 9/10 to 35.04")
    assert game.marked("wave") == {RIFLES[1]}
