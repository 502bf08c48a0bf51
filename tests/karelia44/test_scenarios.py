"""Setting up, winning, and the figures that can be worked out from the printed scenarios."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pbem.engine.nodes import Over
from pbem.rules.karelia44.supply import supplied
from tests.karelia44.drill import PACK, RIFLES, Drill, drill, set_up


def start(scenario: str) -> Drill:
    game = Drill(PACK, scenario)
    game.start()
    return game


def test_set_up_keeps_to_the_zone_the_line_and_the_stacking_limit():
    game = start("1")
    game.refuses("set-up", "place 381/109 at 45.01", "within 1 hex of 43.01", unless="place 381/109 at 44.01")
    game.refuses("set-up", "place 1Tk at 44.03", "south of the MLR", unless="place 1Tk at 44.02")
    game.refuses("set-up", "place 30GdTk at 47.01", unless="place 1Tk at 47.01")
    ready = game.copy()
    ready.do("auto")
    game.refuses("set-up", "end", "must still be placed", unless=ready)
    game.do("place 381/109, 456/109, 602/109 at 43.01", "place 381/109 at 43.02", "place 1Tk at 43.01")
    game.refuses("1.1", "place 152Tk at 43.01", unless="place 152Tk at 43.02")
    game.do("auto", "end")
    assert game.at("381/109") == "43.02"


def test_set_up_puts_the_regiments_in_the_mlr_in_the_campaign_alone():
    campaign, opening = start("1"), start("2")
    for game in (campaign, opening):
        game.do("auto", "end")
    campaign.refuses("set-up", "place 1/10 at 43.06", "in a hex of the MLR", unless="place 1/10 at 44.03")
    campaign.refuses("set-up", "place 11/3 at 33.10", "on or north of the VT", unless="place 11/3 at 33.11")
    opening.do("place 1/10 at 43.06")


def test_set_up_keeps_the_army_artillery_with_the_army():
    game = start("1")
    game.refuses("set-up", "place Arty1 at 61.03", unless=game.but({"1Tk": "61.02"}))
    game.do("place 1Tk at 61.02", "place Arty1 at 61.03", "place 1Tk at 47.02", "auto", "end")
    assert game.at("Arty1") != "61.03"


def test_set_up_makes_room_in_a_zone_that_others_have_filled():
    game = start("2")
    game.do("place 994/286, 996/286, 998/286 at 51.05", "place 1Tk, 152Tk, SP2 at 51.06", "auto", "end")
    assert {game.at(id) for id in ("1187/358", "1189/358", "1191/358", "919/358")} == {"51.05", "51.06"}


def test_set_up_takes_the_starting_losses_as_the_owner_likes():
    game = start("3")
    assert game.deciding == "finnish"
    game.refuses("set-up", "lose I/20Bde", "owes no", unless="lose I/3Bde")
    game.refuses("set-up", "lose I/3Bde, II/3Bde", "only 1 step", unless="lose I/3Bde")
    game.refuses("set-up", "lose 9/10, 9/10", "has only 1 step", unless="lose 9/10")
    game.do("lose 1/10, 1/10, 1/10, 9/10")
    assert game.at("1/10") == game.at("9/10") == "eliminated"
    game.refuses("set-up", "place 1/10 at 3.34", unless="place 58/10 at 3.34")
    game.do("auto", "end")
    assert sum(game.forces.counters[id].losses for id in game.forces.on_map("finnish")) == 10


def test_play_area_bounds_moves_and_moves_the_finnish_edge():
    game = drill("soviet movement", {"51.03": RIFLES[0]}, pack=PACK, scenario="2")
    game.refuses(
        "play area", "move 381/109 to 52.03", unless=drill("soviet movement", {"51.03": RIFLES[0]}, pack=PACK)
    )
    game.do("move 381/109 to 50.03")
    assert {hex[-2:] for hex in game.map.sources["finnish"]} == {"23"}


@pytest.mark.parametrize(
    ("scenario", "figures"),
    [("1", (80, 38, 55, 21, 0, 0)), ("2", (52, 28, 36, 21, 0, 0)), ("3", (69, 12, 35, 12, 24, 14))],
)
def test_the_forces_of_the_suggested_set_up(scenario, figures):
    game = set_up(scenario)
    soviet, finnish = game.forces.on_map("soviet"), game.forces.on_map("finnish")
    to_come = sum(piece.place.startswith("group") for piece in game.position().pieces)
    lost = [sum(game.forces.counters[id].losses for id in side) for side in (soviet, finnish)]
    assert (len(soviet), len(game.forces.at("pool")), len(finnish), to_come, *lost) == figures
    assert all(supplied(game, "finnish").values())
    assert game.breaches() == []


@pytest.mark.parametrize("scenario", "123")
def test_the_suggested_set_up_passes_as_a_players_own(scenario):
    suggested, game = set_up(scenario), start(scenario)
    while game.phase.setup:
        units = suggested.forces.on_map(game.phase.side)
        game.do(*(f"place {id} at {suggested.at(id)}" for id in sorted(units, key=game.set_up.is_escorted)))
        game.do(*(f"lose {id}" for id in units for _ in range(suggested.forces.counters[id].losses)), "end")
    assert game.save() == suggested.save()


def test_the_far_side_of_372_divs_zone_is_out_of_range():
    game = drill("soviet supply", {"47.01": "21HQ", "59.03": "1236/372", "60.03": "1238/372"}, pack=PACK)
    assert game.marked("oos") == {"1238/372"}


@pytest.mark.parametrize(("groups", "least"), [(0, -1), (1, -3)])
def test_the_net_air_points_in_36_rolls(groups, least):
    game, net = drill("air", {}, groups=groups), Counter[int]()
    for dice in product(range(1, 7), repeat=2):
        game.enter("air")
        game.dice(*dice)
        net[game.state.air.get("soviet", 0) - game.state.air.get("finnish", 0)] += 1
    assert [net[least + n] for n in range(6)] == [1, 4, 7, 10, 10, 4]


@pytest.mark.parametrize(("points", "turns", "chance"), [(5, 5, "1/32"), (3, 3, "1/8"), (3, 5, "1/2")])
def test_the_chance_that_the_boss_runs_out_of_patience(points, turns, chance):
    game, ended = drill("boss", {}), 0
    for dice in product((3, 4), repeat=turns):
        game.state.boss_points, game.state.outcome = points, None
        for die in dice:
            if not game.state.outcome:
                game.enter("boss")
                game.dice(die)
        ended += isinstance(game.node(), Over)
    assert Fraction(ended, 2**turns) == Fraction(chance)


@pytest.mark.parametrize(
    ("scenario", "held", "winner"),
    [
        ("1", "44.03 49.06 55.15 30.04 30.09 35.12 42.16 50.20 40.23 5.31 6.30", "finnish"),
        ("1", "44.03 49.06 30.04 30.09 35.12 42.16 50.20 40.23 5.31 6.30 10.32", "soviet"),
        ("3", "5.31 6.30 10.32", "finnish"),
        ("3", "5.31 10.32 9.35", "soviet"),
    ],
)
def test_victory_on_either_side_of_the_mark(scenario, held, winner):
    game = drill("boss", {}, pack=PACK, scenario=scenario, held=held.split(), boss_points=1)
    game.dice(1)
    assert game.state.outcome and game.state.outcome.winner == winner


def test_victory_comes_at_once_with_the_vt_line_in_scenario_2_alone():
    stacks = dict(zip(("30.04", "30.09", "35.12", "42.15"), RIFLES, strict=False))
    for scenario, winner in (("2", "soviet"), ("1", None)):
        game = drill("soviet movement", stacks, pack=PACK, scenario=scenario)
        game.do("move 14/72 to 42.16")
        assert (game.state.outcome and game.state.outcome.winner) == winner


def test_victory_points_go_to_the_last_side_to_enter():
    game = drill("soviet movement", {"10.24": RIFLES[0], "10.28": "1/10"})
    game.do("move 381/109 to 10.25 10.22")
    assert game.facts()["Score"].startswith("Soviet 16 VP, Finnish 23 VP")
    game.enter("reaction")
    game.do("move 1/10 to 10.25")
    assert game.facts()["Score"].startswith("Soviet 0 VP")
