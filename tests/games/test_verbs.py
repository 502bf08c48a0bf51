"""A rule can be wrong in a way that no refusal shows: by never allowing something at all."""

import pytest

from pbem.engine.editions import Edition
from pbem.engine.packs import bundled_packs, load_pack
from tests.games.verb_search import Trial, VerbSearch
from tests.needs import slow_on_demand
from tests.page.pointing import can_point

HAVE_A_FORM = ("army", "bid", "standing")
"""They are given in a form of their own, which `tests.page.test_board_screen` fills in."""


@pytest.mark.parametrize("game", slow_on_demand(bundled_packs(), "leningrad41"))
def test_every_verb_is_legal_at_some_time_for_each_side_that_has_it_and_needs_no_typing(game):
    search = VerbSearch(load_pack(game)).run()
    assert search.missing() == {}
    for side, lacks in search.lacks.items():
        assert set(lacks) <= search.due[side] - search.accepted[side], f"a needless excuse for {side}"
    for verb, (play, position, secrets, order) in search.examples.items():
        play.restore(position)
        assert verb in HAVE_A_FORM or can_point(play, secrets, order), order


def test_the_search_finds_that_revision_1_of_karelia_bars_soviet_overruns():
    search = VerbSearch(load_pack("karelia44"), Edition(1, True)).run([Trial("1", beats=350)])
    assert "overrun" in search.missing()["soviet"]
    assert "overrun" in search.accepted["finnish"]
