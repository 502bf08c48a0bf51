"""Volleys, standing orders, the help for a player, and whole games."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Decision
from pbem.rules.karelia44 import GAME
from tests.karelia44.drill import DRILL, GUARDS, PACK, RIFLES, Drill, drill, with_cell

TANKS = ("1Tk", "152Tk", "30GdTk")
TWO_FIGHTS = {"25.14": TANKS, "25.15": "1/10", "35.14": GUARDS, "35.15": "58/10"}


def test_a_volley_asks_for_all_its_dice_at_once():
    game = drill("soviet combat", TWO_FIGHTS)
    game.do("attack 25.15", "attack 35.15")
    declared = game.copy()
    game.do("end")
    assert [roll.key for roll in game.rolls()] == [("attack", "25.15"), ("attack", "35.15")]
    game.refuses("", "roll", "dice are needed", unless=declared)


def test_without_volleys_each_attack_has_its_own_dice():
    game = drill("soviet combat", TWO_FIGHTS, options={"volleys": "off"})
    game.do("attack 25.15")
    game.dice(9)
    game.do("attack 35.15")
    game.dice(9)
    assert game.phase.id != "combat"


def test_the_defender_makes_all_his_choices_of_a_volley_together():
    game = drill("soviet combat", TWO_FIGHTS, options={"standing": "off"})
    game.do("attack 25.15", "attack 35.15", "end")
    game.dice(10, 10)
    sides = []
    while game.state.pending:
        sides.append(game.deciding)
        game.do(game.options()[-1].order if game.deciding == "soviet" else game.options()[0].order)
    assert sides == ["finnish", "finnish", "soviet", "soviet"]


def test_no_retreat_of_a_volley_takes_back_a_hex_lost_in_it():
    stacks = {"25.14": TANKS, "25.15": "9/10", "26.13": GUARDS, "26.14": "58/10"}
    game = drill("soviet combat", stacks, options={"standing": "off"})
    game.do("attack 25.15", "attack 26.14", "end")
    game.dice(12, 10)
    game.refuses("SCS retreat", "retreat to 25.15", "just won", unless="retreat to 26.15")


def test_a_barrage_is_rolled_before_its_hex_is_overrun():
    game = drill("finnish movement", {"25.05": RIFLES[0], "25.08": ("303AG", "9/10")})
    game.do("barrage 25.05")
    game.refuses("3.4", "overrun 25.05 with 303AG", "`roll`", unless=game.but(attacks=[]))


@pytest.mark.parametrize(("policy", "left"), [("sparing", 1), ("defend", 1), ("save", 3)])
def test_the_standing_order_for_air(policy, left):
    game = drill("finnish combat", {"25.05": RIFLES[0], "25.06": ("1/10", "303AG")}, air={"soviet": 3})
    game.state.standing = {"soviet": {"air": policy}}
    game.do("attack 25.05", "end")
    assert (isinstance(game.node(), Chance), game.state.air) == (True, {"soviet": left})


def test_the_standing_order_for_no_reaction():
    game = drill("finnish movement", {"25.02": "1Tk", "25.15": "1/10"})
    for order, phase in (("standing reaction none", "exploitation"), ("standing reaction ask", "reaction")):
        game.enter("finnish movement")
        game.do(order)
        game.enter("soviet combat")
        game.do("end")
        assert game.phase.id == phase


@pytest.mark.parametrize(
    ("standing", "then", "hex"),
    [
        ("always", "", "25.15"),
        ("never", "", "25.14"),
        ("always", " then hold", "25.14"),
        ("ask", " then advance", "25.15"),
    ],
)
def test_an_attack_may_override_the_standing_order_for_advances(standing, then, hex):
    game = drill("soviet combat", TWO_FIGHTS)
    game.do(f"standing advance {standing}", f"attack 25.15{then}", "end")
    game.dice(9)
    assert (game.at("1Tk"), game.state.pending) == (hex, [])


def test_orders_are_read_as_a_player_would_type_them():
    game = drill("soviet combat", TWO_FIGHTS, air={"soviet": 1})
    signed = game.do("ATTACK on 25.15 with 1 tk and 30 Gd Air 1 then Hold")
    assert signed == "attack 25.15 with 1Tk, 30GdTk air 1 then hold"
    game.refuses("", "attack 35.15 then run", "advance or hold", unless="attack 35.15 then hold")
    game.refuses("", "attack 35.15 with 36.14", "no unit of yours", unless="attack 35.15 with 35.14")


def test_odds_give_the_chance_of_each_result_and_change_nothing():
    game = drill("soviet combat", TWO_FIGHTS, air={"finnish": 1})
    before, lines = game.save(), game.odds("attack 25.15")
    assert lines[0] == "Attack on 25.15 by 1Tk, 152Tk and 30GdTk: 19 against 5, column 4:1."
    assert lines[1] == "  3%  [A2]"
    assert "may shift it left with 1 air point" in lines[-1]
    assert game.odds("massive 25.15")[1:] == [" 58%  DG", " 33%  1 step and DG", "  8%  2 steps and DG"]
    assert game.save() == before


def test_a_drag_means_what_the_phase_and_the_place_suggest():
    game = drill("soviet movement", {"25.12": "1Tk", "25.15": "1/10"})
    assert game.drag(["1Tk"], ["25.13"]) == "move 1Tk to 25.13"
    assert game.drag(["1Tk"], ["withdrawn"]) == "withdraw 1Tk"
    assert game.do(game.drag(["1Tk"], ["25.13", "25.15"])) == "overrun 25.15 with 1Tk via 25.13 25.14"


def test_every_order_that_is_no_drag_has_a_menu():
    assert [verb.name for verb in GAME.verbs if not verb.menus] == ["place", "move", "retreat", "advance"]


def test_all_that_is_listed_for_a_unit_is_legal():
    game = drill("finnish movement", {"25.05": RIFLES[0], "25.08": ("Hame/Cav", "9/10")})
    before, options = game.save(), game.options("25.08")
    assert {option.order.split()[0] for option in options} == {"move", "overrun", "barrage"}
    for option in options:
        game.order(option.order)
        game.restore(before)


def test_an_impossible_position_is_a_breach():
    game = drill(
        "soviet movement", {"44.05": "1Tk", "10.25": "1/10"}, {"1Tk": "wave"}, held=["10.25"], boss_points=0
    )
    assert len(game.breaches()) == 4


def test_an_owners_slips_are_named():
    pack = with_cell(with_cell(PACK, "combat", "7", "3:1", "D1 back"), "terrain", "marsh", "Leg", "two")
    pack = replace(pack, units=pack.units[1:])
    faults = "\n".join(GAME.pack_faults(pack))
    assert all(words in faults for words in ("row 7, column 3:1", "row marsh, column Leg", "names 21HQ"))
    assert GAME.pack_faults(PACK) == []


def test_an_owners_table_may_make_the_attacker_retreat():
    game = drill("soviet combat", TWO_FIGHTS, pack=with_cell(DRILL, "combat", "7", "4:1", "A1r1"))
    game.do("attack 25.15", "end")
    game.dice(7)
    assert game.at("1Tk") in ("24.13", "25.13", "26.13")
    assert game.forces.steps("30GdTk") == 2


@pytest.mark.parametrize("scenario", "123")
def test_the_built_in_player_fights_to_a_result_in_16_files_a_turn(scenario):
    luck, game = random.Random(scenario), Drill(PACK, scenario)
    game.start()
    files, writer, is_drawing = Counter[int](), "", False
    while isinstance(node := game.node(), Chance | Decision):
        # A file ends when the other side must decide, or must give its half of the dice.
        if isinstance(node, Chance):
            side = writer if is_drawing else game.enemy(writer)
            game.dice(*(sum(luck.randint(1, 6) for _ in range(roll.dice)) for roll in node.rolls))
        else:
            side = node.side
            game.do(game.suggest(Enclosure()))
        files[game.state.turn] += side != writer
        writer, is_drawing = side, isinstance(node, Chance)
    assert max(files.values()) <= 16
    assert all(
        words in game.log
        for words in ("the defender loses", "Overrun of", "VP star", "out of supply", "side wins")
    )
    assert game.breaches() == []
