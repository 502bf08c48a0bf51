"""Each correction, and what revision 1 still does."""

import pytest

from pbem.engine.editions import Edition
from pbem.rules.tallinn41 import victory
from tests.tallinn41.drill import drill

OLD, NEW, MOVED = Edition(1, True), Edition(2), Edition(2, True)
AT_THE_GATES = {"B2205": "151/61", "B2105": "162/61", "B2206": "176/61"}


@pytest.mark.parametrize(("edition", "points"), [(OLD, 0), (NEW, 2), (MOVED, 2)])
def test_taking_tallinn_does_not_cost_the_evacuations_points(edition, points):
    game = drill("axis movement", AT_THE_GATES, edition=edition)
    game.do("move 151/61 to 2204")
    assert bool(game.state.outcome) == (edition == OLD)
    if edition != OLD:
        game.do("end turn")
    assert (game.node().winner, victory.score(game).evacuation) == ("axis", points)


@pytest.mark.parametrize(("die", "is_over"), [(1, False), (10, True)])
def test_the_soviets_get_one_counterattack_on_tallinn(die, is_over):
    game = drill("axis movement", {"B2205": "402Bic", "B2303": "156/16 1Naval"})
    game.do("move 402Bic to 2204", "end turn")
    game.fight("attack 2204")
    game.dice(die)
    assert (bool(game.state.outcome), "Tallinn falls" in game.log) == (is_over, is_over)


def after_an_attack(side, stacks, hex, edition=NEW, **more):
    game = drill(f"{side} declaration", stacks, edition=edition, **more)
    game.fight(f"attack {hex}")
    game.dice(1)
    return game


@pytest.mark.parametrize(("edition", "hex"), [(OLD, "B2207"), (NEW, "B2206")])
def test_nobody_leaves_the_ring_unasked(edition, hex):
    game = after_an_attack("soviet", {"B2206": "156/16 1Naval", "B2207": "402Bic"}, "B2207", edition)
    assert (game.at("156/16"), game.at("1Naval")) == (hex, hex)


@pytest.mark.parametrize(("edition", "held"), [(OLD, ["B2305"]), (NEW, ["B2206", "B2305"])])
def test_an_advance_along_the_ring_leaves_a_guard_behind(edition, held):
    game = after_an_attack("axis", {"B2206": "151/61 162/61", "B2305": "10Tk"}, "B2305", edition)
    assert game.breaches_of_the_ring() == held


@pytest.mark.parametrize(("more", "hex"), [({}, "B2204"), ({"B2206": "162/61"}, "B2304")])
def test_a_guard_enters_tallinn_unless_that_would_mend_the_ring(more, hex):
    game = after_an_attack("axis", {"B2304": "151/61", "B2204": "10Tk", **more}, "B2204")
    assert game.at("151/61") == hex


@pytest.mark.parametrize("policy", ["always", "ask"])
def test_a_player_may_still_advance_out_of_the_ring(policy):
    stacks = {"B2206": "156/16 1Naval", "B2207": "402Bic"}
    game = after_an_attack("soviet", stacks, "B2207", standing={"soviet": {"advance": policy}})
    if policy == "ask":
        game.do("advance 156/16")
    assert game.at("156/16") == "B2207"


def test_revision_1_has_no_guarded_advance():
    old, new = (drill("axis movement", {}, edition=edition) for edition in (OLD, NEW))
    old.refuses("", "standing advance guarded", "always, never, ask", unless=new)
