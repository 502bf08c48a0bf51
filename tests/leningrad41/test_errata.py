"""Each correction, beside the behaviour that revision 1 keeps."""

import pytest

from pbem.engine.editions import Edition
from pbem.rules.leningrad41 import railways
from pbem.rules.leningrad41.state import AUG_I, JUN_II, SEP_I, SEP_II, SURPRISE
from pbem.rules.leningrad41.victory import points
from tests.leningrad41.drill import REAL, RELEASED, Drill, drill

LATEST = Edition(Drill.revision)
SET_UP = ["auto", "end"] * 3
PSKOV = {"pack": REAL, "axis": "1705"}


def both(phase, stacks, **terms):
    """The same position under the latest revision and under the first."""
    return drill(phase, stacks, **terms), drill(phase, stacks, edition=RELEASED, **terms)


def started(edition):
    game = Drill(REAL, "1", edition=edition)
    game.start()
    return game


def test_7a4_the_axis_capacity_cannot_be_bombed():
    new, old = both("soviet air", {"1818": "SB2-1"})
    new.refuses("7A4", "fly yard 2728 with SB2-1", "cannot lower", unless=old)
    new, old = both("axis movement", {}, yard_hits={"axis": 2})
    assert (railways.capacity(new), railways.capacity(old)) == (10, 8)


@pytest.mark.parametrize(
    ("edition", "standing", "target", "ends_in"),
    [
        (LATEST, {}, "2A:1132", "2A:1031"),
        (LATEST, {}, "2A:0931", "2A:0931"),
        (LATEST, {"soviet": {"advance": "always"}}, "2A:1132", "2A:1132"),
        (RELEASED, {}, "2A:1132", "2A:1132"),
    ],
)
def test_9g_the_usual_standing_order_keeps_leningrad_manned(edition, standing, target, ends_in):
    stacks = {"2A:1031": "10R 11R", target: "1Brand"}
    game = drill("soviet combat", stacks, pack=REAL, edition=edition, standing=standing)
    game.do(f"attack {target}", "roll")
    game.dice(6)
    assert game.at("10R") == game.at("11R") == ends_in


def test_9g_revision_1_has_no_guarded_advance():
    new, old = both("soviet movement", {})
    old.refuses("", "standing advance guarded", unless=new)


@pytest.mark.parametrize(("edition", "score"), [(LATEST, (32, 0)), (RELEASED, (16 + 4 + 8 + 8, 0))])
def test_12_a_zoc_in_the_hex_itself_does_not_isolate_it(edition, score):
    stacks = {"2A:1132": "1Inf", "2A:0931": "10R", "2A:1030": "11R"}
    game = drill("axis exploitation", stacks, pack=REAL, turn=SEP_II, edition=edition)
    game.do("end")
    assert (points(game, "soviet"), points(game, "axis")) == score


@pytest.mark.parametrize(
    ("edition", "turn", "is_lost"),
    [(LATEST, SURPRISE, True), (LATEST, JUN_II, False), (RELEASED, SURPRISE, False)],
)
def test_20_no_aircraft_escapes_in_the_surprise_turn(edition, turn, is_lost):
    game = drill("axis movement", {"2420": "1Pz", "2319": "I153-2"}, pack=REAL, turn=turn, edition=edition)
    game.do("move 1Pz to 2319")
    assert game.air.is_on_map("I153-2") != is_lost


def test_25_no_drop_is_flown_at_extended_range():
    new, old = both("axis air", {"1828": "Ju52 1FJ"})
    new.refuses("25", "fly drop 1807 with Ju52, 1FJ", "range of 20", unless="fly drop 1808 with Ju52, 1FJ")
    new, old = both("axis air", {"2725": "Ju52 1FJ"}, pack=REAL, turn=SEP_I)
    new.refuses("25", "fly drop 2A:2224 with Ju52, 1FJ", "range of 20", unless=old)


def test_25_a_drop_in_the_last_turn_must_be_next_to_a_division():
    new, old = both("axis air", {"1705": "Ju52 1FJ", "2A:2125": "667Pio"}, pack=REAL, turn=SEP_II)
    for twin in new.but(turn=SEP_I), new.but(at={"1Pz": "2A:2125"}), old:
        new.refuses("25", "fly drop 2A:2224 with Ju52, 1FJ", "last turn", unless=twin)


def test_31f2_the_held_aircraft_are_not_placed_in_the_set_up():
    started(LATEST).refuses("31F2", "place I153-1 at 1308", "after the surprise", unless=started(RELEASED))


def test_31f2_the_survivors_are_placed_after_the_attack():
    game = started(LATEST).after(*SET_UP)
    game.dice(1, 2, 6, *[1] * 10)
    assert game.deciding == "soviet deployment"
    game.refuses("31F2", "place I153-3 at 1308", "if it survives", unless="place I153-2 at 1308")
    game.refuses("36", "place I153-1 at 1705", "Baltic MD", unless="place I153-1 at 1308")
    game.refuses("36", "place MBR2 at 1308", "in 1421", unless="place MBR2 at 1421")
    game.refuses("36", "place I16-3 at 1704", "another step", unless=started(LATEST).after(*SET_UP[:4]))
    game.do("place I153-2 at 1308", "end")
    assert (game.at("I153-2"), game.marks_of("I153-2"), game.at("I153-1")) == (
        "1308",
        ("inoperative",),
        "2818",
    )
    assert (game.deciding, game.air.at("held"), game.state.bases) == ("axis movement", (), {})


@pytest.mark.parametrize(("edition", "roll"), [(RELEASED, 1), (LATEST, 6)])
def test_31f2_nobody_is_asked_if_there_is_nothing_to_place(edition, roll):
    game = started(edition).after(*SET_UP)
    game.dice(*[roll] * 13)
    assert (game.deciding, game.air.at("held")) == ("axis movement", ())


def test_31m_the_pvo_does_not_transfer():
    new, old = both("soviet movement", {"2A:0931": "PVO1"}, pack=REAL)
    new.refuses("31M", "move PVO1 to 2A:1031", "only patrols", unless=old)


def test_31m_nor_does_it_escape():
    games = both("axis movement", {"2A:1031": "PVO1", "2A:1132": "1Inf"}, pack=REAL)
    assert [game.after("move 1Inf to 2A:1031").at("PVO1") for game in games] == ["removed", "2A:0931"]


def test_33_the_movement_phase_cannot_end_while_a_garrison_could_reach_pskov():
    new, old = both("axis movement", {"1707": "207Sec"}, **PSKOV)
    garrisoned, too_far = new.after("move 207Sec to 1705"), new.but(at={"207Sec": "2725"})
    for twin in garrisoned, too_far, new.but(fresh=["1B:1705"]), new.but(owners={}), old:
        new.refuses("33", "end", "move 207Sec to", unless=twin)


def test_33_ending_the_turn_early_does_not_skip_the_garrison():
    game = drill("axis reinforcement", {"1707": "207Sec"}, **PSKOV)
    game.do("end turn")
    assert game.deciding == "axis movement"


def test_33_the_garrison_may_come_by_rail_but_not_pass_through():
    line = {"pack": REAL, "axis": "1705 1704", "regauged": ["1B:1706", "1B:1705", "1B:1704"]}
    new, old = both("axis movement", {"1706": "207Sec"}, **line)
    old.refuses("33", "rail 207Sec to 1705", unless=new)
    new.refuses("33", "rail 207Sec to 1705 1704", unless=new.but(at={"SS-Pol": "1705"}))


def test_34a_the_entry_hex_from_moscow_is_2125():
    new, old = both("soviet reinforcement", {"pool": "245R"}, pack=REAL, turn=AUG_I)
    new.refuses("34A", "place 245R at 2A:2224", "in 2A:2125", unless=old)
    old.refuses("34A", "place 245R at 2A:2125", "in 2A:2224", unless=new)


def test_34a_it_is_open_whoever_owns_2224():
    games = both("soviet reinforcement", {"pool": "245R"}, pack=REAL, turn=AUG_I, axis="2A:2224")
    assert [game.after("end").at("245R") for game in games] == ["2A:2125", "pool"]


@pytest.mark.parametrize(
    ("edition", "more", "earned"), [(LATEST, "", 4), (LATEST, "2A:2025", 8), (RELEASED, "", 8)]
)
def test_37b_an_isolated_cut_in_the_railway_to_moscow_scores_half(edition, more, earned):
    stacks = {"2A:1627": "1FJ", "2A:1626": "10R", "2A:1628": "11R"}
    game = drill("axis exploitation", stacks, pack=REAL, axis=more, turn=SEP_II, edition=edition)
    game.do("end")
    assert points(game, "axis") == earned
