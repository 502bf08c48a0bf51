"""The bids, the set-up, the surprise turn, the length of the game and victory."""

from fractions import Fraction

import pytest

from pbem.engine.bidding import with_bids
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS
from pbem.engine.nodes import Over
from pbem.rules.leningrad41 import victory
from pbem.rules.leningrad41.state import JUL_I, JUN_II, SEP_II
from tests.leningrad41.drill import REAL, Drill, drill

LENINGRAD = "2A:0831 2A:0931 2A:1031"


def bid(host, guest):
    game, enclosures = with_bids(Drill)(REAL, "1"), (Enclosure(), Enclosure())
    game.start(BIDDERS)
    game.refuses("36", "auto", "not settled", unless=started())
    assert (
        game.do(f"bid {guest}", enclosure=enclosures[1])
        == game.do(f"bid {host}", enclosure=enclosures[0])
        == "bid"
    )
    assert game.state.bids.shown == {}
    for enclosure in enclosures:
        game.do(game.automatic(enclosure), enclosure=enclosure)
    return game


def started(*orders, enclosure=None):
    game = Drill(REAL, "1")
    game.start()
    if orders:
        game.do(*orders, enclosure=enclosure)
    return game


def final_score(stacks=None, axis=""):
    game = drill("axis exploitation", stacks or {}, pack=REAL, axis=axis, turn=SEP_II)
    game.do("end")
    assert isinstance(game.node(), Over)
    return victory.points(game, "soviet"), victory.points(game, "axis")


@pytest.fixture(scope="module")
def quiet_game():
    """Nobody moves or fights."""
    game = started("auto", "end", "auto", "end", "auto", "end")
    turns, rolls = [], []
    while not isinstance(game.node(), Over):
        if game.asked:
            rolls += game.asked
            game.dice(*[1] * len(game.asked))
        else:
            turns.append((game.node().side, game.position().turn))
            game.do("end turn")
    return game, turns, rolls


def test_36_the_higher_bidder_plays_the_soviets():
    game = bid(host=30, guest=32)
    assert (game.state.seats, victory.victory_point(game)) == (["axis", "soviet"], 32)
    assert game.deciding == "soviet baltic-setup"


def test_36_tied_bids_roll_for_sides():
    game = bid(host=25, guest=25)
    game.dice(2)
    assert (game.state.seats, victory.victory_point(game)) == (["soviet", "axis"], 25)
    assert game.deciding == "soviet baltic-setup"


def test_36_the_baltic_md_sets_up_then_the_axis_then_the_other_soviets():
    game = started()
    game.refuses(
        "36", "place 70R at 2A:0831", "another step", unless=game.after("auto", "end", "auto", "end")
    )
    game.refuses("36", "end", "must still be placed", unless=game.after("auto"))
    game.refuses("36", "place 10R at 0711", "within 2 hexes", unless="place 10R at 2024")
    game.do("place 10R at 2024", "auto", "end")
    game.refuses("36", "place 1Inf at 2122", "Germany", unless="place 1Inf at 2224")
    game.do("auto", "end")
    game.refuses("36", "place 10R at 2124", "another step", unless=started())
    game.do("auto", "end")
    assert (game.position().turn, game.at("10R"), game.breaches()) == ("Surprise", "2024", [])


@pytest.mark.parametrize(("steps", "unit"), [(0, "SovRes1"), (1, "2Brand"), (2, "1Mar")])
def test_36_no_step_of_the_set_up_ends_with_a_unit_left_out(steps, unit):
    whole = started(*["auto", "end"] * steps, "auto")
    whole.but(at={unit: "setup"}).refuses("36", "end", f"{unit} must still be placed", unless=whole)


def test_36_nothing_sets_up_in_the_western_md():
    game = started()
    hex = next(hex for hex in game.map.land if game.map.district(hex) == "western")
    game.refuses("36", f"place 179R at {hex}", "Western MD", unless="place 179R at 3015")


def test_36_a_special_operation_is_sealed_until_the_soviets_have_set_up():
    enclosure = Enclosure()
    game = started("auto", "end")
    game.refuses("36", "plan 1Inf at 2017", unless="plan 1Brand at 2017")
    game.refuses("36", "plan 1Brand at 1705", "within 8 hexes", unless="plan 1Brand at 2017")
    assert game.do("plan 1Brand at 2017", enclosure=enclosure) == "plan 1Brand"
    game.do("auto", "end", "auto", "end")
    assert game.state.planned == {"1Brand": ""}
    game.refuses("36", "end", "still sealed", unless=game.but(planned={"1Brand": "1B:2017"}))
    game.do(game.automatic(enclosure), enclosure=enclosure)
    game.dice(*[1] * 13)
    game.do("end")
    game.dice(6)
    assert (game.at("1Brand"), game.owner("1B:2017")) == ("2017", "axis")


def test_36_an_illegal_sealed_target_forfeits():
    enclosure = Enclosure()
    game = started("auto", "end", "plan 1Brand at 2017", "auto", "end", "auto", "end", enclosure=enclosure)
    game.do("reveal", enclosure=Enclosure(dict.fromkeys(enclosure.secrets, "2A:0931")))
    assert game.node().winner == "soviet"


def test_31f2_thirteen_air_units_are_held_for_the_surprise_attack():
    game = started("auto", "end", "auto", "end", "auto", "end")
    held = game.air.at("held")
    assert len(held) == len(game.asked) == 11 + 2
    assert [game.state.bases[id] for id in held[11:]] == ["1B:1724", "1B:1421"]
    game.dice(1, 2, 6, *[1] * 10)
    game.do("place I153-1 at 2319", "end")
    assert [game.at(id) for id in held[:3]] == ["2319", "2319", "eft"]
    assert (game.marks_of(held[0]), game.marks_of(held[1])) == ((), ("inoperative",))
    assert game.deciding == "axis movement"


def test_29_no_die_is_rolled_for_the_weather(quiet_game):
    _, _, rolls = quiet_game
    assert [label for label in rolls if not label.startswith("Surprise air")] == ["Axis naval transports"] * 7


def test_37a_the_axis_has_the_surprise_turn_and_seven_more_and_the_soviets_six(quiet_game):
    _, turns, _ = quiet_game
    months = ["Jun II", "Jul I", "Jul II", "Aug I", "Aug II", "Sep I"]
    whole = [(side, turn) for turn in months for side in ("axis", "soviet")]
    assert turns == [("soviet", "Surprise"), ("axis", "Surprise"), *whole, ("axis", "Sep II")]


def test_37b_the_soviet_ceiling_without_transports_is_52(quiet_game):
    game, _, _ = quiet_game
    assert (victory.points(game, "soviet"), victory.points(game, "axis")) == (3 * 8 + 8 + 5 * 4, 0)


def test_37b_each_hex_of_leningrad_and_kronshtadt_scores_for_its_holder():
    assert final_score(axis="2A:1031") == (24, 8)
    assert final_score(axis=f"{LENINGRAD} 2A:0832") == (0, 32)


def test_37b_voybokalo_counts_only_if_leningrad_is_isolated_and_then_leningrad_counts_half():
    assert final_score(axis="2A:1027") == (32, 0)
    ring = {"2A:1132": "1Inf", "2A:1030": "11Inf", "2A:0930": "21Inf", "2A:0830": "12Inf", "2A:0731": "32Inf"}
    assert final_score(ring) == (16 + 8, 8)
    assert final_score(ring | {"2A:1027": "61Inf"}) == (16, 8 + 8)


def test_37b_the_railway_to_moscow():
    assert final_score(axis="2A:1627") == (32, 8)
    assert final_score(axis="2A:1626") == (32, 0)


@pytest.mark.parametrize(
    ("turn", "stacks", "earned"),
    [
        (JUN_II, {}, 0),
        (JUL_I, {}, 4),
        (JUL_I, {"0711": "1Inf"}, 0),
        (JUL_I, {"0711": "16R", "0811": "1Inf", "0812": "11Inf", "0810": "21Inf"}, 2),
    ],
)
def test_37b_tallinn_scores_in_each_soviet_initial_phase(turn, stacks, earned):
    game = drill("soviet initial", stacks, pack=REAL, turn=turn)
    assert (victory.points(game, "soviet"), victory.points(game, "axis")) == (earned, 0)


def test_37b_the_reference_cities_of_the_leningrad_md_score_for_the_axis():
    assert victory.points(drill("axis initial", {}, pack=REAL, axis="1905 1801 1705 1308"), "axis") == 2
    ringed = {"2A:1431": "10R", "1401": "11R", "2A:1333": "16R", "2A:1533": "5R", "2A:1432": "23R"}
    assert victory.points(drill("axis initial", ringed, pack=REAL, axis="2A:1433"), "axis") == Fraction(1, 2)


@pytest.mark.parametrize(("axis", "winner"), [(8, "axis"), (7, "soviet")])
def test_37c_the_printed_example_in_which_equalling_the_bid_loses(axis, winner):
    game = bid(host=30, guest=32)
    victory.award(game, "soviet", 8, "Tallinn")
    victory.award(game, "axis", axis, "reference cities")
    victory.finish(game)
    assert game.node().winner == winner
    assert game.node().reason.startswith(f"Soviet 40 VP less Axis {axis} is {40 - axis}")
