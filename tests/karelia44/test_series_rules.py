"""The series rules, and the sequence of play."""

import re
from pathlib import Path

from pbem.rules.karelia44 import GAME
from tests.karelia44.drill import DRILL, GUARDS, RIFLES, drill, with_cell

ASKING = {"standing": "off"}
TANKS = ("1Tk", "152Tk", "30GdTk")


def test_every_rule_has_a_test_named_for_it():
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    names = (re.sub(r"\W", "_", rule.number.lower()) for rule in GAME.rules)
    assert [name for name in names if f"def test_{name}_" not in sources] == []


def test_sequence_a_phase_takes_only_its_own_orders():
    game = drill("soviet movement", {"25.05": RIFLES[0], "25.06": "1/10"})
    game.refuses(
        "sequence", "attack 25.06", "until the Soviet Combat Phase", unless=game.but(phase="soviet combat")
    )
    game.refuses("sequence", "end combat", unless="end movement")
    declared = game.but({"1Tk": "25.03"})
    declared.do("overrun 25.06 with 1Tk")
    game.refuses("sequence", "roll", unless=declared)
    game.refuses("", "move 1/10 to 25.07", "not a Soviet unit", unless=game.but(phase="finnish movement"))
    game.do("end movement", "attack 25.06")


def test_scs_zones_stop_at_terrain_that_the_unit_cannot_cross():
    assert "48.05" in drill("finnish movement", {"48.04": RIFLES[0]}).enemy_zoc("finnish")
    assert "48.05" not in drill("finnish movement", {"48.04": "1Tk"}).enemy_zoc("finnish")


def test_scs_movement_is_once_a_phase_within_the_allowance():
    game = drill("soviet movement", {"25.02": RIFLES[:2], "25.03": "9/10"})
    game.refuses("SCS movement", "move 381/109 to 31.02", "has 5 MP", unless="move 381/109 to 30.02")
    game.refuses("SCS movement", "move 381/109 to 25.03", "enemy", unless=game.but({"9/10": "25.08"}))
    game.do("move 381/109 to 26.02")
    game.refuses("SCS movement", "move 381/109 to 27.02", "already moved", unless="move 456/109 to 27.02")


def test_scs_movement_finds_the_road_and_always_allows_one_hex():
    game = drill("soviet movement", {"21.01": RIFLES[0], "40.04": "Arty1"})
    assert game.do("move 381/109 to 20.09") == "move 381/109 to " + " ".join(f"20.0{n}" for n in range(1, 10))
    game.do("move Arty1 to 40.05")


def test_scs_overrun_starts_free_ends_the_move_and_leaves_the_combat_phase():
    game = drill("soviet movement", {"25.03": ("1Tk", "152Tk"), "25.07": "30GdTk", "25.06": "1/10"})
    game.refuses(
        "SCS overrun",
        "overrun 25.06 with 30GdTk",
        unless=game.but({"30GdTk": "25.08"}, phase="soviet movement"),
    )
    game.do("overrun 25.06 with 1Tk")
    game.refuses("SCS movement", "move 1Tk to 25.04", unless="move 152Tk to 25.04")
    game.refuses("SCS combat", "overrun 25.06 with 152Tk", unless=game.but(fought=["1Tk"], attacks=[]))
    game.do("end")
    assert "No effect" in game.log
    game.do("attack 25.06 with 1Tk, 30GdTk")


def test_scs_overrun_may_follow_its_move_at_once_and_not_later():
    stacks = {"25.03": ("1Tk", "152Tk"), "25.02": GUARDS[0], "25.06": "1/10"}
    game = drill("soviet movement", stacks)
    game.do("move 152Tk to 25.05", "move 129/45Gd to 25.05")
    game.refuses(
        "1.3c", "overrun 25.06 with 129/45Gd", "1 MP left", unless=game.but(trail=["25.03", "25.04", "25.05"])
    )
    game.refuses(
        "SCS movement",
        "overrun 25.06 with 152Tk",
        "already moved",
        unless=game.but(party=["152Tk"], trail=["25.03", "25.04", "25.05"]),
    )
    assert game.do("move 1Tk to 25.05", "overrun 25.06 with 1Tk via 25.05") == "overrun 25.06 with 1Tk"


def test_scs_combat_is_once_for_each_unit_and_hex():
    game = drill("soviet combat", {"25.05": GUARDS, "25.06": "9/10", "26.05": "15/2", "25.07": "1/10"})
    game.refuses(
        "SCS combat", "attack 25.07 with 129/45Gd", "not adjacent", unless=game.but({GUARDS[0]: "25.08"})
    )
    game.do("attack 25.06 with 129/45Gd")
    game.refuses("SCS combat", "attack 26.05 with 129/45Gd", unless="attack 26.05 with 131/45Gd")
    game.refuses("SCS combat", "attack 25.06 with 131/45Gd", unless="attack 26.05 with 131/45Gd")
    game.do("attack 26.05")


def test_scs_combat_takes_the_best_terrain_and_a_river_only_if_all_cross_it():
    stacks = {"42.04": GUARDS, "42.05": "1/10", "46.04": RIFLES[:3], "46.06": RIFLES[3], "46.05": "58/10"}
    game = drill("soviet combat", stacks | {"48.04": "1Tk", "48.05": "9/10"})
    assert game.odds_of("42.05") == "15 against 5, column 3:1, 1L for village: 2:1."
    assert "1L for river" in game.odds_of("46.05 with 46.04")
    assert "river" not in game.odds_of("46.05")
    game.refuses("1.3a", "attack 48.05 with 1Tk", unless=game.but({"1Tk": "48.06"}))


def test_scs_combat_reads_an_owners_multipliers():
    pack = with_cell(
        with_cell(DRILL, "terrain", "marsh", "Combat", "x2"), "terrain", "river", "Combat", "x1/2"
    )
    game = drill(
        "soviet combat", {"40.04": GUARDS, "40.05": "1/10", "46.04": RIFLES[:3], "46.05": "9/10"}, pack=pack
    )
    assert game.odds_of("40.05").startswith("15 against 10")
    assert game.odds_of("46.05").startswith("6 against 1")


def test_scs_losses_fall_on_the_strongest_and_then_on_each_in_turn():
    game = drill(
        "soviet combat", {"25.05": TANKS, "25.06": ("1/10", "Er20/10")}, options=ASKING, is_offensive=True
    )
    game.do("attack 25.06", "end")
    game.dice(12)
    assert (game.forces.steps("1/10"), game.forces.steps("Er20/10")) == (2, 1)


def test_scs_losses_leave_a_tie_to_the_owner():
    game = drill("soviet combat", {"25.05": (*GUARDS[:2], RIFLES[0]), "25.06": "1/10"}, options=ASKING)
    game.do("attack 25.06", "end")
    game.dice(2)
    game.refuses("SCS losses", "lose 381/109", unless="lose 129/45Gd")
    game.refuses("SCS losses", "lose 129/45Gd, 129/45Gd", unless="lose 129/45Gd, 131/45Gd")
    game.refuses("sequence", "end turn", unless=game.but(pending=[], ended=False))
    game.do("lose 131/45Gd, 381/109")


def test_scs_losses_in_brackets_are_one_less_for_finns():
    for phase, target, id, steps in (("finnish", "25.05", "1/10", 2), ("soviet", "25.06", GUARDS[0], 1)):
        enemy = {"25.05": "Arty1"} if phase == "finnish" else {"25.06": "9/10"}
        game = drill(f"{phase} combat", {"25.06" if phase == "finnish" else "25.05": id} | enemy)
        game.do(f"attack {target}", "end")
        game.dice(3)
        assert ("[A2]" in game.log, game.forces.steps(id)) == (True, steps)


def beaten(stacks, roll=9):
    """1/10 in 25.15, beaten by tanks at 4:1: D1r2 on a 9."""
    game = drill("soviet combat", {"25.14": TANKS, "25.15": "1/10"} | stacks, options=ASKING)
    game.do("attack 25.15 with 25.14", "end")
    game.dice(roll)
    return game


def test_scs_retreat_goes_the_distance_toward_supply():
    game = beaten({})
    game.refuses("SCS retreat", "retreat to 25.18", unless="retreat to 25.17")
    game.refuses("SCS retreat", "retreat to 26.13", "away from supply", unless="retreat to 26.16")
    game.do("retreat to 25.17")
    assert (game.at("1/10"), game.forces.steps("1/10")) == ("25.17", 2)


def test_scs_retreat_costs_a_step_for_each_hex_short_or_in_an_enemy_zone():
    short, pressed = beaten({}), beaten({"26.16": RIFLES[0]})
    short.do("retreat to 25.16")
    pressed.do("retreat to 25.16 24.16")
    assert short.forces.steps("1/10") == pressed.forces.steps("1/10") == 1


def test_scs_advance_is_one_hex_or_for_exploiters_as_far_as_the_retreat():
    game = drill("soviet combat", {"25.14": ("1Tk", "30GdTk", GUARDS[0]), "25.15": "1/10"}, options=ASKING)
    game.do("attack 25.15", "end")
    game.dice(9)
    game.do("retreat to 25.17")
    game.refuses("SCS advance", "advance 129/45Gd to 25.15 25.16", unless="advance 1Tk to 25.15 25.16")
    game.refuses("SCS advance", "advance 1Tk to 25.15 25.16 26.16", unless="advance 1Tk to 25.15 25.16")
    game.do("advance 1Tk to 25.16", "advance 129/45Gd", "hold")
    assert [game.at(id) for id in ("1Tk", GUARDS[0], "30GdTk")] == ["25.16", "25.15", "25.14"]


def test_scs_supply_marks_stay_until_the_owners_next_check():
    game = drill("soviet supply", {"25.15": "1/10"}, {"1/10": "oos"})
    assert game.marked("oos") == {"1/10"}
    game.enter("finnish supply")
    assert not game.marked("oos")
