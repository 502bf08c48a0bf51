"""Odds, modifiers, losses and retreats."""

import pytest

from pbem.rules.leningrad41.state import JUL_I, JUN_II
from tests.leningrad41.drill import REAL, drill

ASKING = {"standing": "off"}


def fight(attackers, defenders, roll, more=None, **terms):
    game = drill("axis combat", {"1020": attackers, "1019": defenders, **(more or {})}, **terms)
    game.do(f"attack 1019 with {attackers.replace(' ', ', ')}", "roll")
    game.dice(roll)
    return game


def test_9a_odds_round_down_and_have_a_column_for_three_to_two():
    game = drill("axis combat", {"1020": "61Inf 1Inf", "1019": "10R"})
    assert game.odds_of("1019 with 61Inf") == "7 to 4 is 1.5:1"
    assert game.odds_of("attack 1019") == "15 to 4 is 3:1"


def test_9a_a_unit_attacks_and_a_hex_is_attacked_once():
    game = drill("axis combat", {"1020": "1Inf 11Inf", "1019": "10R", "1021": "11R", "1017": "21Inf"})
    game.refuses("9A", "attack 1019 with 21Inf", "not adjacent", unless=game.but(at={"21Inf": "1018"}))
    game.refuses("9A", "attack 1018", unless=game.but(at={"10R": "1018"}))
    game.do("attack 1019 with 1Inf")
    game.refuses("9A", "attack 1019 with 11Inf", "already been attacked", unless=game.but(fought=["1Inf"]))
    game.refuses("9A", "attack 1021 with 1Inf", "already attacked", unless="attack 1021 with 11Inf")
    game.do("attack 1021", "end")
    assert game.asked == ["Attack on 1B:1019 at 2:1", "Attack on 1B:1021 at 2:1"]


def test_9a_no_attack_is_worse_than_one_to_four():
    game = drill("soviet combat", {"1020": "3Bde", "1019": "InfRgt1 InfRgt2 InfRgt3 667Pio"})
    game.refuses("9A", "attack 1019", "1 against 4 1/2", unless=game.but(at={"InfRgt3": "spare"}))


def test_9a_without_volleys_each_attack_is_rolled_at_once():
    game = drill("axis combat", {"1020": "1Inf", "1019": "10R"}, options={"volleys": "off"})
    game.do("attack 1019")
    assert len(game.asked) == 1


def test_9c_attacker_stopped_changes_nothing():
    game = fight("1Inf", "10R", 1)
    assert "AS, attacker stopped" in game.log
    assert (game.at("1Inf"), game.at("10R"), game.forces.steps("1Inf")) == ("1020", "1019", 2)


def test_9c_an_eliminated_large_division_leaves_a_cadre_that_retreats():
    game = fight("1Inf 11Inf 21Inf", "2Tk", 6, marks={"2Tk": "unsupplied-2"})
    assert game.forces.factors("2Tk")[:3] == (2, 1, 8)
    assert game.at("2Tk") != "1019"


def test_9c_an_exchange_costs_the_stronger_side_as_much_and_no_more_than_it_must():
    game = fight("1Inf 667Pio 541Pio", "10R", 2)
    assert "EX, exchange" in game.log
    assert [game.at(id) for id in ("10R", "667Pio", "541Pio", "1Inf")] == [*["eliminated"] * 3, "1019"]


def test_9c_a_player_may_choose_his_losses():
    game = fight("1Inf 667Pio 541Pio", "10R", 2, options=ASKING)
    game.refuses("9C", "lose 1Inf, 667Pio", "only 4 strength points", unless="lose 1Inf")
    game.do("lose 1Inf")
    assert (game.forces.steps("1Inf"), game.at("667Pio")) == (1, "1020")


def test_9f_a_retreat_is_one_hex_clear_of_zocs():
    game = fight("1Inf", "10R", 5, options=ASKING)
    game.refuses("9F", "retreat to 1017", unless="retreat to 1018")
    game.refuses("9F", "retreat to 1020", unless="retreat to 1018")
    game.do("retreat to 1018")
    assert game.at("10R") == "1018"


def test_9f_a_retreat_into_a_zoc_reduces_every_unit():
    game = fight("1Inf 21Inf 12Inf", "2Tk 10R", 6, {"1018": "11Inf"})
    assert "DR" in game.log
    assert (game.at("10R"), game.forces.steps("2Tk")) == ("eliminated", 1)


def test_9g_only_the_attackers_advance():
    game = fight("1Inf 11Inf", "4Eng", 6, {"1018": "21Inf"}, options=ASKING)
    game.refuses("9G", "advance 21Inf", unless="advance 11Inf")
    game.do("advance 1Inf", "hold")
    assert (game.at("1Inf"), game.at("11Inf"), game.owner("1B:1019")) == ("1019", "1020", "axis")


@pytest.mark.parametrize(
    ("attackers", "defenders", "ending"),
    [
        ("1Pz", "10R", ":1, +3 for armour"),
        ("1Pz 1Inf", "10R", ":1, +2 for armour"),
        ("1Pz 1Inf 11Inf", "10R", ":1, +1 for armour"),
        ("1Pz", "10R 9AT", "+3 for armour, -1 for antitank"),
        ("1Pz", "23Tk PosAA1", "+3 for armour, -4 for antitank"),
        ("1Inf", "23Tk", ":1, -2 for defending armour"),
    ],
)
def test_10_armour_and_antitank(attackers, defenders, ending):
    assert drill("axis combat", {"1020": attackers, "1019": defenders}).odds_of("1019").endswith(ending)


@pytest.mark.parametrize(("defenders", "strength"), [("3Bde", 1), ("3Bde 47Art", 5), ("3Bde 10R", 6)])
def test_11_support(defenders, strength):
    assert f"8 to {strength} is" in drill("axis combat", {"1020": "1Inf", "1019": defenders}).odds_of("1019")


@pytest.mark.parametrize(
    ("target", "divisions", "helps"),
    [("1210", 2, True), ("1210", 3, False), ("1205", 2, True), ("1215", 2, False)],
)
def test_14a2_engineers_must_be_a_seventh_of_an_attack_on_a_city_or_fort(target, divisions, helps):
    units = " ".join(("667Pio", "1Inf", "11Inf", "21Inf")[: divisions + 1])
    game = drill("axis combat", {str(int(target) + 1): units, target: "10R"})
    assert ("+1 for engineers" in game.odds_of(target)) == helps


def test_22a3_position_aa_retreats():
    game = fight("1Inf", "10R PosAA1 SovRes1", 5)
    assert game.at("PosAA1") == game.at("10R") != "1019"
    assert game.at("SovRes1") == "removed"


def test_31a5a_only_soviets_in_kronshtadt_are_behind_a_river():
    game = drill("axis combat", {"2A:0831": "1Inf", "2A:0832": "10R"})
    assert game.odds_of("2A:0832").startswith("4 to 4")
    game = drill("soviet combat", {"2A:0831": "10R", "2A:0832": "1Inf"})
    assert game.odds_of("2A:0832").startswith("4 to 8")


def test_31a6_the_old_border_is_a_river():
    game = drill("axis combat", {}, pack=REAL)
    for hex in "1B:1906", "1B:2006":
        border = [near for near in game.grid.neighbours(hex) if "border" in game.board.hexside(hex, near)]
        assert border
        assert all("river" in game.board.hexside(hex, near) for near in border)


@pytest.mark.parametrize(("turn", "odds"), [(JUN_II, "8 to 4"), (JUL_I, "4 to 4")])
def test_31g_in_june_a_major_city_is_a_dot_city(turn, odds):
    assert drill("axis combat", {"1211": "1Inf", "1210": "10R"}, turn=turn).odds_of("1210").startswith(odds)


@pytest.mark.parametrize(
    ("hex", "origin", "strength"), [("0711", "0811", 2), ("2A:1031", "2A:1030", 2), ("1213", "1212", 1)]
)
def test_31l1_coastal_defences_support_the_soviets(hex, origin, strength):
    game = drill("axis combat", {origin: "1Inf", hex: "3Bde"}, pack=REAL)
    assert f" to {strength} is" in game.odds_of(hex)


def test_31l1_they_do_not_support_the_axis():
    game = drill("soviet combat", {"0811": "10R", "0711": "InfRgt1"}, pack=REAL)
    assert game.odds_of("0711").startswith("4 to 1 is")


def test_36_a_unit_driven_off_the_playing_area_is_gone_for_good():
    stacks = {"3033": "10R", "3032": "1Inf", "2933": "667Pio", "2932": "541Pio"}
    game = drill("axis combat", stacks)
    game.do("attack 3033 with 1Inf", "end")
    game.dice(5)
    assert game.at("10R") == "removed"
