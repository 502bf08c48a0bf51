"""Rules 3.1 to 3.6, with the erratum on ghosts."""

from pbem.engine.nodes import Chance
from tests.karelia44.drill import GUARDS, PACK, RIFLES, drill, set_up

GROUP_1 = ("I/20Bde", "II/20Bde", "Arty/20Bde", "13Inf")


def test_3_1a_finns_germans_and_estonians_stack_and_attack_together():
    game = drill("finnish movement", {"25.06": "1/10", "25.07": ("303AG", "I/200"), "25.05": RIFLES[0]})
    game.do("move 25.07 to 25.06", "end", "attack 25.05 with 25.06")
    assert "10 against 3" in game.log


def test_3_1b_the_estonians_go_on_foot():
    game = drill("finnish movement", {"48.05": ("I/200", "II/200")})
    assert game.do("move 48.05 to 48.04") == "move I/200, II/200 to 48.04"


def test_3_2a_a_five_or_six_brings_the_next_group():
    game = drill("arrival", {"group-1": GROUP_1, "group-2": "30/11"})
    game.dice(4)
    assert game.state.groups == 0
    game.enter("arrival")
    game.dice(5)
    game.refuses("3.2a", "place 30/11 at 20.35", unless=game.but(groups=2))
    game.refuses("3.2a", "place 13Inf at 60.35", unless="place 13Inf at 30.35")
    game.refuses("3.2a", "place 13Inf at 20.01", unless="place 13Inf at 20.35")
    game.do("place 13Inf at 6.30", "place I/20Bde at 1.25", "place II/20Bde at 30.35")


def test_3_2a_viipuri_is_closed_while_the_soviets_hold_it():
    game = drill("finnish reinforcement", {"group-1": GROUP_1}, groups=1, held=["6.30"])
    game.refuses("3.2a", "place 13Inf at 6.30", unless=game.but(held=[]))
    game.do("place 13Inf at 5.31")


def test_3_2b_scenario_3_goes_on_with_group_3():
    assert [set_up(id).state.groups for id in "123"] == [0, 0, 2]
    game = set_up("3")
    assert "30/11" not in game.forces.counters
    game.enter("arrival")
    game.dice(6)
    assert "Group 3 arrives with 12/6" in game.log


def test_3_2b_an_option_lets_11_div_enter_scenario_3():
    game = set_up("3", {"group-2": "enters"})
    game.enter("finnish reinforcement")
    game.do("place 30/11 at 9.35")


def test_3_2c_nothing_is_rolled_after_the_last_group():
    assert isinstance(drill("arrival", {}, groups=3).node(), Chance)
    assert not drill("arrival", {}, groups=4).rolls()


def test_3_3a_a_line_helps_only_finns():
    game = drill("soviet combat", {"25.10": "1/10", "26.10": GUARDS})
    assert "1L for MLR" in game.odds_of("25.10")
    game.enter("finnish combat")
    assert "MLR" not in game.odds_of("26.10")


def test_3_3a_finns_in_a_line_may_retreat_one_hex_less():
    for hex, start, steps in (("25.10", "25.09", 2), ("25.15", "25.14", 1)):
        game = drill(
            "soviet combat", {hex: "1/10", start: ("1Tk", "152Tk", "30GdTk")}, is_offensive=hex == "25.10"
        )
        game.state.standing = {"finnish": {"retreat": "hold"}}
        game.do(f"attack {hex}", "end")
        game.dice(6)
        assert (game.at("1/10"), game.forces.steps("1/10")) == (hex, steps)


def test_3_3b_the_soviets_cannot_overrun_a_line_and_the_finns_can():
    game = drill("soviet movement", {"25.07": "1Tk", "25.10": "9/10", "26.09": "15/2"})
    game.refuses("3.3b", "overrun 25.10 with 1Tk", unless="overrun 26.09 with 1Tk")
    drill("finnish movement", {"25.10": "1Tk", "25.13": "303AG"}).do("overrun 25.10 with 303AG")


def test_3_3c_ghosts_bar_the_empty_line_beside_a_finn_even_if_he_is_dg():
    game = drill("soviet movement", {"25.10": "1/10", "26.09": RIFLES[0]}, {"1/10": "dg"})
    assert set(game.ghosts()) == {"24.10", "26.10"}
    game.refuses("3.3c", "move 381/109 to 26.10", unless=game.but({"1/10": "25.11"}))
    game.do("move 381/109 to 27.10")
    game.enter("soviet combat")
    game.refuses("3.3c", "attack 26.10", unless=game.but({"1/10": "26.10"}))


def test_3_3c_a_the_finn_must_be_in_the_line_and_have_a_zone():
    assert not drill("soviet movement", {"25.11": "1/10", "35.10": "9/10"}).ghosts()


def test_3_3c_b_a_hex_once_entered_has_no_ghost_until_a_finn_passes():
    game = drill("soviet movement", {"26.09": RIFLES[0], "25.12": ("1/10", "58/10")})
    game.do("move 381/109 to 26.10 26.09 26.08")
    game.enter("finnish movement")
    game.do("move 1/10 to 25.10")
    assert set(game.ghosts()) == {"24.10"}
    game.do("move 58/10 to 26.10 26.11")
    assert set(game.ghosts()) == {"24.10", "26.10"}


def test_3_3c_c_ghosts_do_not_stop_an_advance():
    game = drill("soviet combat", {"25.10": "1/10", "26.10": "9/10", "26.09": "1Tk"})
    game.do("attack 26.10", "end")
    game.dice(12)
    assert game.at("1Tk") == "26.10"


def test_3_3c_d_ghosts_go_with_their_unit():
    game = drill("soviet combat", {"25.10": "1/10"})
    assert [mark.marker for mark in game.marks()] == ["ghost", "ghost"]
    game.relocate("retreat", ["1/10"], ["25.10", "25.11"])
    assert not game.ghosts()


def test_3_3d_viipuri_is_in_no_line():
    game = drill("soviet movement", {"5.31": "1/10", "7.29": "1Tk", "6.30": "9/10"}, pack=PACK)
    assert not game.ghosts()
    game.forces.remove("1/10")
    game.do("overrun 6.30 with 1Tk")


GUNS = {"25.08": "9/10", "26.08": "15/2", "35.08": "1/10", "25.05": RIFLES[0], "26.05": RIFLES[1]}


def test_3_4_a_gun_fires_and_moves_in_either_order():
    game = drill("finnish movement", GUNS)
    game.do("barrage 25.05 with 9/10", "roll")
    game.dice(2)
    game.do("move 9/10 to 25.12", "move 15/2 to 26.07", "barrage 26.05 with 15/2")
    game.refuses("SCS movement", "move 15/2 to 26.08", unless=game.but(moved=["9/10"]))


def test_3_4_each_unit_finishes_before_the_next_starts():
    game = drill("finnish movement", GUNS)
    game.do("barrage 25.05 with 9/10", "move 15/2 to 26.07")
    game.refuses("3.4", "move 9/10 to 25.12", unless=game.but(acting=["9/10"]))
    game.do("move 1/10 to 35.09")
    game.refuses("3.4", "barrage 26.05 with 15/2", unless=game.but(acting=["15/2"]))


def test_3_4_only_capable_guns_fire_in_exploitation():
    game = drill("finnish exploitation", {"25.08": ("9/10", "Grp1"), "25.05": RIFLES[0]})
    game.refuses("1.8", "barrage 25.05 with 9/10", unless=game.but(phase="finnish movement"))
    game.do("barrage 25.05 with Grp1")


def test_3_4a_guns_that_combine_all_move_before_or_all_after():
    drill("finnish movement", GUNS).do(
        "barrage 25.05 with 9/10, 15/2", "move 9/10 to 25.12", "move 15/2 to 27.12"
    )
    game = drill("finnish movement", GUNS)
    game.do("move 9/10 to 25.07")
    game.refuses("3.4a", "barrage 25.05 with 9/10, 15/2", unless=game.but(moved=[]))
    game.do("move 15/2 to 26.07", "barrage 25.05 with 9/10, 15/2")


def test_3_4b_a_hex_takes_one_barrage_in_each_phase():
    game = drill("reaction", GUNS)
    game.do("barrage 25.05 with 9/10", "roll")
    game.dice(2)
    game.refuses("3.4b", "barrage 25.05 with 15/2", unless="barrage 26.05 with 15/2")
    game.enter("finnish movement")
    game.do("barrage 25.05 with 9/10")


def test_3_4c_a_barrage_frees_a_unit_to_overrun():
    game = drill("finnish movement", {"25.05": RIFLES[0], "25.06": "303AG", "25.08": "9/10"})
    game.refuses("3.4c", "overrun 25.05 with 303AG", unless=game.but({"303AG": "25.07"}))
    game.do("barrage 25.05", "roll")
    game.dice(8)
    game.do("overrun 25.05 with 303AG")


def test_3_5_any_finn_outside_a_soviet_zone_reacts():
    stacks = {"25.05": RIFLES[0], "25.06": ("1/10", "15/2"), "25.08": ("58/10", "7/2", "9/10")}
    game = drill("reaction", stacks, {"58/10": "dg oos"})
    game.refuses("3.5", "move 1/10 to 25.07", unless=game.but({RIFLES[0]: "25.04"}))
    game.refuses("3.5", "barrage 25.05 with 15/2", unless=game.but({"15/2": "25.07"}))
    game.do("move 58/10 to 25.09", "barrage 25.05 with 9/10", "roll")
    game.dice(8)
    game.do("move 1/10 to 25.07", "overrun 25.05 with 7/2")


def test_3_6a_kuhlmey_comes_with_the_first_group():
    game = drill("arrival", {})
    assert game.tracks()["kuhlmey"] == "Not arrived"
    game.dice(6)
    assert game.tracks()["kuhlmey"] == set_up("3").tracks()["kuhlmey"] == "Arrived"


def test_3_6b_kuhlmey_changes_the_column():
    for groups, air in ((0, {"soviet": 1}), (1, {"finnish": 1})):
        game = drill("air", {}, groups=groups)
        game.dice(1, 1)
        assert game.state.air == air
