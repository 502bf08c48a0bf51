"""A cheat who would make an honest opponent look guilty, or leave them unable to play."""

import pytest
from msgspec.structs import replace

from pbem.match import notes
from pbem.match.audit import audit
from pbem.match.draft import sign_turn
from pbem.match.findings import findings_of
from pbem.match.record import record_of
from tests.keeper.cheat import dropped, end_turn
from tests.keeper.club import begin_in_words, copy_of

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def test_a_record_that_is_cut_short_proves_no_dropped_roll(players):
    blue, red = players
    blue.play("end")
    blue.send_to(red)
    earlier = copy_of(red, "earlier")
    red.play("end")
    red.send_to(blue)
    blue.json("roll", "d6", "honest")
    blue.send_to(red)
    earlier.json("confirm")
    earlier.match.journal.drop_fact("checks")
    assert dropped(earlier) == []
    assert "cut short" in " ".join(findings_of(audit(record_of(earlier.match))))
    assert "cut short" not in " ".join(red.json("audit")["findings"])


def test_agreeing_to_a_void_after_declining_it(players, club):
    blue, red = players
    blue.play("roll 9d6: attack", "wait")
    sign_turn(blue.match, by_keeper=True)
    notes.propose(blue.match, "void")
    blue.send_to(red)
    declining = copy_of(red, "declining")
    declining.json("refuse", "try the keeper again")
    declining.send_to(blue)
    blue.json("roll")
    blue.json("roll", "d6", "pursuit")
    notes.agree(red.match)
    assert dropped(red) == []
    assert blue.refused("receive", *red.post())["reason"] == "double-signed"
    assert [double["seat"] for double in blue.json("audit")["double_signed"]] == [1]


@pytest.mark.parametrize("address", ["ftp://127.0.0.1", "http://127.0.0.1:1/a b", "a@example.org\nBcc: b"])
def test_a_keeper_whose_address_is_unusable_never_blocks_play(tmp_path, club, address):
    blue, red = begin_in_words(tmp_path)
    notes.propose(blue.match, "keeper", keeper=replace(club.keeper, address=address))
    blue.send_to(red)
    red.json("agree")
    (check,) = red.send_to(blue)["keeper_checks"]
    assert not check["answered"]
    red.json("receive", *end_turn(blue))
    red.play("end")
    assert red.post()
