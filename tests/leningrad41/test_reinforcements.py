"""Reinforcements, replacements and conversions."""

import pytest

from pbem.engine.hexwar.paths import MP
from pbem.rules.leningrad41 import railways, replacements
from pbem.rules.leningrad41.state import AUG_I, AUG_II, JUL_I, JUL_II, JUN_II, SEP_I
from tests.leningrad41.drill import REAL, drill

SIEGE = {"0811": "1Inf", "0812": "11Inf", "0810": "21Inf"}
ORDINARY = {"axis": "InfRgt1", "soviet": "3Bde"}


def arriving(side, stacks, **terms):
    return drill(f"{side} reinforcement", stacks, pack=REAL, **terms)


def rich(side, lost, stacks=None, **terms):
    return arriving(side, {"eliminated": lost, **(stacks or {})}, points={side: 90}, **terms)


def test_34a_a_reinforcement_has_spent_some_mps_and_its_rail_is_paid_for():
    game = arriving("axis", {"pool": "254Inf 93Inf"})
    game.refuses("34A", "place 254Inf at 2627", unless="place 254Inf at 2933")
    game.refuses("34A", "place 93Inf at 2733", "Jul II", unless=game.but(turn=JUL_II))
    game.do("place 254Inf at 2733", "end")
    assert game.allowance("254Inf") == 5 * MP
    game.do("rail 254Inf to 2623")
    assert railways.capacity_left(game) == 10


def test_34a_a_delayed_unit_has_all_its_mps_and_is_not_entrained():
    game = arriving("axis", {"pool": "254Inf", "2733": "10R", "2933": "11R"})
    game.refuses(
        "34A", "place 254Inf at 2733", "delayed", unless=arriving("axis", {"pool": "254Inf", "2933": "11R"})
    )
    game = arriving("axis", {"pool": "254Inf"}, turn=JUL_II)
    game.do("end")
    assert (game.at("254Inf"), game.allowance("254Inf"), game.state.railed) == ("2733", 6 * MP, [])


def test_34a_a_unit_due_in_an_enemy_city_is_eliminated():
    assert arriving("soviet", {"pool": "1Est"}, turn=JUL_II, axis="0711").at("1Est") == "eliminated"


def test_34a_entry_at_2224_depends_on_2125():
    game = arriving("soviet", {"pool": "245R 111R"}, turn=AUG_I, axis="2A:2125")
    for order in "place 245R at 2A:2125", "place 111R at 2A:2224":
        game.refuses("34A", order, unless=game.but(owners={}))
    game.refuses("34A", "place 245R at 2A:2218", "delayed", unless="place 111R at 2A:2218")


def test_34a_strategic_rail_goes_any_distance_and_takes_no_capacity():
    game = arriving("soviet", {"pool": "111R"}, turn=JUN_II)
    game.refuses("34A", "place 111R at 2609", "2A:1518 or 2A:2218 or 2A:2224", unless="place 111R at 2A:2218")
    game.do("place 111R at 2A:1518", "end", "rail 111R to 1724 2818 1002")
    assert (railways.capacity_left(game), game.allowance("111R")) == (6, 0)


@pytest.mark.parametrize(
    ("side", "allowed", "barred"),
    [
        ("axis", "667Pio 541Pio", "519Pio"),
        ("axis", "110Ar 782Ar", "785Ar"),
        ("axis", "1Brand", "2Brand"),
        ("axis", "", "1FJ"),
        ("soviet", "25Cav 27Cav", "25Cav"),
        ("soviet", "21NKVD", "22NKVD"),
        ("soviet", "1Mtn 1Mtn 1Mtn", "1Mtn"),
        ("soviet", "9Para", "9Para"),
        ("soviet", "4Eng 12Eng", "4Eng"),
        ("soviet", "", "PosAA1"),
    ],
)
def test_34b1_34b2_the_limits_for_the_whole_game(side, allowed, barred):
    game = rich(side, f"{allowed} {barred} {ORDINARY[side]}")
    for id in allowed.split():
        game.do(f"replace {id}")
        game.forces.remove(id)
    twin = game.but(replaced=game.state.replaced[1:]) if allowed else f"replace {ORDINARY[side]}"
    game.refuses("34B1" if side == "axis" else "34B2", f"replace {barred}", "cannot be replaced", unless=twin)


def test_34b1_a_replacement_costs_its_strength_and_a_cadre_the_difference():
    stacks = {"eliminated": "1Inf", "2627": "61Inf"}
    game = arriving("axis", stacks, marks={"61Inf": "cadre"}, points={"axis": 4})
    game.refuses("34B1", "replace 1Inf", "costs 8", unless=game.but(points={"axis": 8}))
    game.do("replace 61Inf")
    assert (game.forces.steps("61Inf"), game.state.points["axis"]) == (2, 4 + 3 - 4)


def test_34b2_special_replacements_have_no_ceiling():
    assert arriving("soviet", {}, turn=JUN_II, salvage={"soviet": 60}).state.points["soviet"] == 12


def test_34b2_at_most_half_of_the_units_appear_at_tallinn():
    game = rich("soviet", "10R 11R 16R")
    game.refuses("34B2", "replace 10R at 1705", "centres", unless="replace 10R at 2A:0931")
    game.refuses("34B2", "replace 10R at 0711", "half", unless=game.after("replace 11R at 2A:0931"))
    game.do("replace 10R at 2A:0931", "replace 11R at 0711")
    game.refuses("34B2", "replace 16R at 0711", "half", unless=game.but(centres=["2A:0931"]))


def test_34b2_an_isolated_tallinn_spends_only_its_own_points():
    game = rich("soviet", "10R 3Bde", {"0711": "16R 11R 5R", **SIEGE})
    game.refuses("34B2", "replace 3Bde at 0711", "you can spend 1", unless=game.but(points={"tallinn": 2}))
    game.eliminate("16R")
    game.eliminate("11R")
    replacements.collect(game)
    game.do("replace 3Bde at 0711", "replace 10R at 2A:0931")
    assert game.state.points["tallinn"] == 1 + 1 + 1 - 2


def test_34f4_only_a_3_6_rifle_division_converts():
    game = arriving("soviet", {"1705": "179R 10R"}, turn=AUG_I)
    game.refuses("34F4", "convert 10R", "3-6", unless="convert 179R")


def test_34f4_one_conversion_a_turn_from_aug_i_makes_three_in_all():
    game = arriving("soviet", {"1705": "179R 181R 183R", "1704": "180R 10R"})
    converted = []
    for turn in JUL_I, JUL_II, AUG_I, AUG_II, SEP_I:
        game.state.turn = turn
        game.enter("soviet reinforcement")
        for id in "179R", "181R", "183R", "180R":
            if game.can(f"convert {id}"):
                game.do(f"convert {id}")
                converted.append(turn)
    assert converted == [AUG_I, AUG_II, SEP_I]
    assert [REAL.unit[id].front for id in game.forces.at("1B:1705")] == ["4-6"] * 3


def test_34b1_a_cadre_is_rebuilt_in_supply_and_out_of_contact():
    game = rich("axis", "", {"2627": "61Inf"}, marks={"61Inf": "cadre"})
    game.but(at={"10R": "2628"}).refuses("34B1", "replace 61Inf", "where it stands", unless=game)
    game.forces.mark("61Inf", "unsupplied-1")
    game.refuses("34B1", "replace 61Inf", "where it stands", unless=game.but(fit="61Inf"))
