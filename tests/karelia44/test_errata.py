"""Each correction of revision 2, beside what a match under revision 1 still does."""

import pytest
from msgspec.structs import replace

from pbem.app.editor.map_edits import grown
from pbem.engine.editions import Edition
from pbem.engine.pack import Place
from pbem.rules.karelia44.game import Karelia
from tests.karelia44.drill import DRILL, GUARDS, PACK, RIFLES, drill

RELEASE = Edition(1, True)
ASKING = {"standing": "off"}
TANKS = ("1Tk", "152Tk", "30GdTk")


def old_and_new(*given, **named):
    return drill(*given, edition=RELEASE, **named), drill(*given, **named)


def winner(game):
    return game.state.outcome and game.state.outcome.winner


# 2.2d: overruns


@pytest.mark.parametrize(
    ("phase", "unit", "mark"),
    [("movement", "1Tk", ""), ("movement", GUARDS[0], ""), ("exploitation", GUARDS[0], "wave")],
)
def test_soviets_overrun_within_their_hqs_range(phase, unit, mark):
    old, new = old_and_new(
        f"soviet {phase}", {"20.02": "21HQ", "20.04": unit, "20.07": "Er20/10"}, {unit: mark}
    )
    old.refuses("2.2d", f"overrun 20.07 with {unit}", unless=new)
    assert f"overrun 20.07 with {unit} via 20.05 20.06" in [option.order for option in new.options(unit)]


def test_the_target_of_an_overrun_may_be_at_the_end_of_the_range_and_no_farther():
    game = drill("soviet movement", {"20.05": "21HQ", "30.05": "1Tk", "33.05": "9/10"})
    game.refuses("2.2d", "overrun 33.05 with 1Tk", "13 hexes", unless=game.but({"21HQ": "21.05"}))
    far = game.but({"9/10": "36.05"})
    far.refuses("2.2d", "overrun 36.05 with 1Tk", "16 hexes", unless=far.but({"21HQ": "24.05"}))


def test_a_stack_out_of_range_overruns_only_toward_its_hq():
    game = drill("soviet movement", {"20.05": "21HQ", "38.05": "1Tk", "37.05": "9/10", "39.05": "15/2"})
    game.refuses("2.2d", "overrun 39.05 with 1Tk", "toward 21HQ", unless="overrun 37.05 with 1Tk")


def test_a_move_back_toward_the_hq_is_paid_for_in_full_by_an_overrun_after_it():
    game = drill("soviet movement", {"20.05": "21HQ", "39.02": GUARDS[0], "34.02": "9/10"})
    nearer = game.but({GUARDS[0]: "38.02"})
    for each in (game, nearer):
        each.do("move 129/45Gd to 35.02")
    game.refuses("1.3c", "overrun 34.02 with 129/45Gd", unless=nearer)


# 2.2d: the whole way


def test_a_move_cannot_leave_the_range_to_take_a_star_and_come_back():
    old, new = old_and_new("soviet movement", {"44.01": "21HQ", "40.10": "1Tk"}, pack=PACK)
    new.refuses("2.2d", "move 1Tk to 35.12 40.10", unless=old)
    new.refuses("2.2d", "move 1Tk to 35.12 40.10", unless=new.but({"21HQ": "43.06"}))
    old.do("move 1Tk to 35.12 40.10")
    assert "35.12" in old.state.held


def test_nor_can_a_stack_that_starts_with_its_hq_unless_it_takes_it_along():
    game = drill("soviet movement", {"20.01": ("21HQ", "1Tk")})
    game.refuses("2.2d", "move 1Tk to 20.14 20.13", unless="move 1Tk to 20.13 20.12")
    assert game.do("move 21HQ, 1Tk to 20.03") == "move 21HQ, 1Tk to 20.02 20.03"


def test_a_unit_out_of_range_makes_no_trip_away_before_it_closes_up():
    old, new = old_and_new("soviet movement", {"20.05": "21HQ", "36.02": "1Tk"})
    new.refuses("2.2d", "move 1Tk to 37.02 35.02", "toward 21HQ", unless=old)
    new.refuses("2.2d", "move 1Tk to 32.02 33.02", unless="move 1Tk to 32.02")


def test_the_cheapest_path_is_sought_among_those_in_range():
    stacks = {"20.05": "21HQ", "32.02": "1Tk", "32.04": "9/10"}
    old, new = old_and_new("soviet movement", stacks | {"31.04": "15/2", "31.05": "Grp1"})
    assert "33.04" in old.do("move 1Tk to 32.05")
    assert "33.04" not in new.do("move 1Tk to 32.05")


def test_an_advance_cannot_pass_through_a_hex_out_of_range():
    old, new = old_and_new(
        "soviet combat", {"20.05": "21HQ", "32.05": TANKS, "33.05": "9/10"}, options=ASKING
    )
    for game in (old, new):
        game.do("attack 33.05", "end")
        game.dice(12)
    path = ["32.05", "33.05", "32.04"]
    assert (old.advance_ban(["1Tk"], path), new.advance_ban(["1Tk"], path).rule) == (None, "2.2d")


# 3.4c


def test_a_barrage_frees_finns_in_the_exploitation_phase():
    old, new = old_and_new("finnish exploitation", {"25.14": RIFLES[0], "25.15": "AG/Pz", "25.17": "Grp1"})
    pinned = new.copy()
    for game in (old, new):
        game.do("barrage 25.14", "roll")
        game.dice(9)
    for order in ("overrun 25.14 with AG/Pz", "move AG/Pz to 25.16"):
        pinned.refuses("3.4c", order, unless=new)
        old.but(phase="finnish exploitation", pinned=["AG/Pz"]).refuses("1.8", order, unless=new)


def test_soviets_who_begin_it_in_a_zone_of_control_stay_put():
    game = drill("soviet exploitation", {"25.14": "1Tk", "25.15": "1/10"}).but({"1/10": "25.18"})
    game.refuses("1.8", "move 1Tk to 25.13", unless=game.but(pinned=[]))


# Scenario 2


def test_capturing_the_last_star_of_the_vt_line_wins_though_the_others_are_empty():
    held = ["30.04", "30.09", "35.12"]
    old, new = old_and_new("soviet movement", {"42.15": RIFLES[0]}, pack=PACK, scenario="2", held=held)
    retaken = new.but(held=held[:2])
    for game in (old, new, retaken):
        game.do("move 381/109 to 42.16")
    assert [winner(game) for game in (old, new, retaken)] == [None, "soviet", None]
    assert new.node().reason == "The Soviets have captured every star of the VT line."


@pytest.mark.parametrize(
    ("fifth", "victor"), [("40.23", "soviet"), ("40.22", "finnish"), ("50.20", "finnish")]
)
def test_five_stars_must_be_occupied_when_the_boss_loses_patience(fifth, victor):
    stars = ["44.03", "49.06", "30.04", "30.09"]
    stacks = dict(zip([*stars, fifth], RIFLES, strict=False))
    old, new = old_and_new("boss", stacks, pack=PACK, scenario="2", held=[*stars, "40.23"], boss_points=1)
    for game in (old, new):
        game.dice(1)
    assert (winner(old), winner(new)) == ("soviet", victor)


# 2.2b


@pytest.mark.parametrize("hex", ["60.05", "30.05"], ids=["track", "railway"])
def test_an_hq_returns_only_to_a_road(hex):
    old, new = old_and_new("soviet reinforcement", {"eliminated": "21HQ", hex: RIFLES[0], "20.05": RIFLES[1]})
    new.refuses("2.2b", f"place 21HQ at {hex}", unless="place 21HQ at 20.05")
    old.do(f"place 21HQ at {hex}")


def test_an_hq_that_has_no_road_hex_in_the_next_turn_never_returns():
    old, new = old_and_new("soviet reinforcement", {"eliminated": "21HQ", "21.05": RIFLES[0]})
    for game in (old, new):
        game.do("end", "move 381/109 to 20.05")
        game.enter("soviet reinforcement")
    new.refuses("2.2b", "place 21HQ at 20.05", "never comes back", unless=old)
    assert "21HQ never returns" in new.log
    new.do("end")


def test_an_hq_must_return_even_to_a_full_hex():
    old, new = old_and_new("soviet reinforcement", {"eliminated": "21HQ", "20.05": RIFLES[:3]})
    new.refuses("2.2b", "end", "must return", unless=old)
    assert [option.order for option in new.options()] == ["place 21HQ at 20.05"]
    new.do("place 21HQ at 20.05", "end")


# 1.7


def test_an_attacker_cannot_add_air_points_once_he_has_the_odds():
    old, new = old_and_new("soviet combat", {"25.05": GUARDS, "25.06": "1/10"}, air={"soviet": 1})
    new.accepts("attack 25.06 air 1")
    for game in (old, new):
        game.do("attack 25.06")
    new.refuses("1.7", "air 1", "before the odds", unless=old)
    assert [option.order for option in new.options()] == ["roll", "end combat"]


def test_a_defender_is_asked_before_the_odds_are_given_and_so_may_waste_a_point():
    stacks = {"25.05": RIFLES[0], "25.06": "1/10"}
    old, new = old_and_new("soviet combat", stacks, options=ASKING, air={"finnish": 2})
    for game in (old, new):
        game.do("attack 25.06", "roll")
    assert "No effect (2.5d)" in old.log
    new.do("air 1")
    assert "4 against 5" not in f"{new.log} {new.options()} {new.facts()}"
    new.do("roll")
    assert "4 against 5" in new.log
    assert new.state.air == {"finnish": 1}


def test_a_defender_too_has_two_points_at_most_for_a_combat():
    game = drill("soviet combat", {"25.05": GUARDS, "25.06": "9/10"}, options=ASKING, air={"finnish": 3})
    game.do("attack 25.06", "roll", "air 1")
    game.refuses("1.7", "air 2", "at most two", unless="air 1")


# 1.1


@pytest.mark.parametrize(
    ("phase", "order"), [("combat", "attack 25.06"), ("movement", "overrun 25.06 with 1Tk")]
)
def test_a_fight_disorganizes_the_overstacks_of_both_sides_anywhere(phase, order):
    finns = ("1/10", "58/10", "7/2", "49/2")
    stacks = {"25.05": "1Tk", "25.06": "9/10", "35.02": RIFLES[:4], "35.15": finns, "37.02": GUARDS}
    old, new = old_and_new(f"soviet {phase}", stacks)
    for game in (old, new):
        game.do(order)
    assert (old.marked("dg"), new.marked("dg")) == (set(), {*RIFLES[:4], *finns})


# Terrain


@pytest.mark.parametrize(
    ("terrain", "was", "now"), [("town", -2, -1), ("city", -3, -2), ("clear", 0, -1), ("woods", -1, -1)]
)
def test_terrain_a_line_and_the_other_terrain_of_its_hex_do_not_add_up(terrain, was, now):
    pack = replace(DRILL, map=replace(DRILL.map, places={"25.20": Place((terrain,))}))
    old, new = old_and_new("soviet combat", {"25.19": GUARDS, "25.20": "1/10"}, pack=pack)
    for game in (old, new):
        game.do("attack 25.20")
    assert [game.state.attacks[0].shift for game in (old, new)] == [was, now]


# Standing orders


def attack(games, target, roll):
    for game in games:
        game.do(f"attack {target}", "end")
        game.dice(roll)


def test_the_new_standing_orders_are_not_those_of_revision_1():
    old, new = old_and_new("soviet movement", {"25.02": "1Tk"})
    for order in ("standing advance wary", "standing retreat stubborn", "standing air sparing"):
        old.refuses("", order, "cannot be", unless=new)


def test_wary_finns_stay_in_their_line():
    old, new = old_and_new("finnish combat", {"25.20": ("1/10", "58/10"), "25.19": "Arty1"})
    in_the_open = new.but({"1/10": "25.18", "58/10": "25.18"})
    attack((old, new, in_the_open), "25.19", 7)
    assert [len(game.forces.at("25.19")) for game in (old, new, in_the_open)] == [2, 0, 2]


def test_wary_finns_retake_a_hex_of_the_line_and_leave_a_garrison():
    game = drill("finnish combat", {"25.20": ("1/10", "Er20/10", "58/10"), "26.20": "Arty1"})
    attack([game], "26.20", 7)
    assert game.forces.at("25.20") == ("Er20/10",)


def test_a_wary_advance_leaves_a_star_only_for_a_better_one_or_by_order():
    old, new = old_and_new("soviet combat", {"10.25": TANKS[:2], "10.26": "9/10"})
    ordered = new.copy()
    ordered.do("attack 10.26 then advance", "end")
    ordered.dice(7)
    attack((old, new), "10.26", 7)
    assert [len(game.forces.at("10.25")) for game in (old, new, ordered)] == [0, 1, 0]
    better = drill("soviet combat", {"5.31": "1Tk", "6.30": "9/10"}, pack=PACK)
    attack([better], "6.30", 12)
    assert better.at("1Tk") == "6.30"


@pytest.mark.parametrize(
    ("hex", "defenders", "roll", "steps"),
    [
        ("10.25", ("1/10",), 7, 1),
        ("10.25", ("1/10",), 9, None),
        ("10.26", ("1/10",), 7, None),
        ("10.25", ("Er20/10", "I/200", "HP/2"), 12, None),
    ],
    ids=["a step for a star", "nobody would be left", "no star", "too dear"],
)
def test_the_stubborn_pay_steps_to_keep_a_star(hex, defenders, roll, steps):
    old, new = old_and_new("soviet combat", {f"10.{int(hex[-2:]) - 1}": TANKS, hex: defenders})
    attack((old, new), hex, roll)
    assert not old.forces.friends_at(hex, "finnish")
    assert (sum(map(new.forces.steps, new.forces.friends_at(hex, "finnish"))) or None) == steps


FEINT = {"25.14": RIFLES[0], "25.15": "Er20/10", "35.14": GUARDS, "35.15": "1/10"}


@pytest.mark.parametrize("feinting", [RIFLES[:1], RIFLES[:2]], ids=["one regiment", "two"])
def test_a_feint_leaves_the_air_point_for_the_main_attack(feinting):
    stacks = FEINT | {"25.14": feinting}
    old, new = old_and_new("soviet combat", stacks, options={"volleys": "off"}, air={"finnish": 1})
    for game in (old, new):
        game.do("attack 25.15")
    assert (old.state.air, new.state.air) == ({"finnish": 0}, {"finnish": 1})
    new.dice(2)
    new.do("attack 35.15")
    assert new.state.air == {"finnish": 0}


def test_even_a_lone_regiment_is_no_feint_on_a_star():
    for hex, start, left in (("10.25", "10.24", 0), ("11.25", "11.24", 1)):
        game = drill("soviet combat", {start: RIFLES[0], hex: "Er20/10"}, air={"finnish": 1})
        game.do(f"attack {hex}", "end")
        assert game.state.air == {"finnish": left}


# The play area


@pytest.mark.parametrize("scenario", ["2", "3"])
@pytest.mark.parametrize("added", [1, -1])
def test_moving_the_west_and_south_edges_leaves_the_play_area_where_it_is(scenario, added):
    resized = replace(PACK, map=grown(PACK.map, added, 0, 0, added))
    common = PACK.map.grid.cells.keys() & resized.map.grid.cells.keys()

    def in_play(pack, edition=None):
        map = Karelia(pack, scenario, edition=edition).map
        return {hex for hex in common if map.is_in(map.area, hex)}

    assert in_play(resized) == in_play(PACK) == in_play(PACK, RELEASE) != in_play(resized, RELEASE)
