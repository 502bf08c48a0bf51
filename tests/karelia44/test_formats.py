"""What is signed: keys and numbers, but in format 1 the words of the first release."""

import pytest

from pbem.engine.editions import Edition
from tests.karelia44.drill import GUARDS, PACK, Drill, drill


@pytest.mark.parametrize(
    ("edition", "strengths", "shifts", "label"),
    [
        (Edition(2), [(25, 2), (5, 1)], {"town": -1, "offensive": 1}, "attack 42.05"),
        (Edition(2, True), "12 1/2 against 5", {"village": -1, "the offensive": 1}, "Attack on 42.05"),
    ],
)
def test_a_declared_attack_is_kept_by_format_and_reads_the_same(edition, strengths, shifts, label):
    stacks = {"42.04": GUARDS, "42.05": "1/10"}
    game = drill("soviet combat", stacks, {GUARDS[0]: "dg"}, edition=edition, is_offensive=True)
    game.do("attack 42.05", "end")
    game = game.copy()
    (attack,) = game.state.attacks
    assert (attack.strengths, attack.shifts, game.signed_label(*game.rolls())) == (strengths, shifts, label)
    game.dice(7)
    assert "12 1/2 against 5, column 3:1, 1L for village, 1R for the offensive: 3:1" in game.log


def test_an_ending_is_kept_as_its_key():
    game = drill("boss", {}, boss_points=1, held=["10.25"])
    game.dice(1)
    assert (game.state.outcome.reason, game.state.outcome.key) == ("", ("points", 2, 16, 23, 20))
    assert game.node().reason.endswith("Soviet 16 VP, Finnish 23 VP; 20 win.")


@pytest.mark.parametrize("scenario", "123")
def test_auto_is_signed_as_the_orders_that_it_stood_for(scenario):
    game, opponent, old = (Drill(PACK, scenario, None, e) for e in (None, None, Edition(1, True)))
    for each in (game, opponent, old):
        each.start()
    while game.phase.setup:
        signed = game.do("auto")
        opponent.do(*signed.removeprefix("auto ").split("; "), "end")
        assert old.do("auto") == "auto"
        game.do("end")
        old.do("end")
    assert game.save() == opponent.save() == old.save()
