"""Proposals to void turns that asked a keeper for dice, from a cheat and from an honest player."""

import os

import pytest
from msgspec.structs import replace

from pbem.match.receiving import receive
from pbem.protocol.envelope import bundle_file
from pbem.protocol.messages import Proposal, Resignation, Step
from tests.keeper.cheat import asking_turn, call, dropped, end_turn, request, sign, voiding
from tests.match.cheat import forge

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def give(cheat, victim, *messages):
    """Says what came of the last, which no check of the count has followed."""
    return receive(victim.match.home, [bundle_file(messages, cheat.match.ledger.keys)])[-1]


@pytest.mark.parametrize("has_rolled", [True, False])
def test_voiding_a_sent_turn_whose_dice_only_its_author_has_seen(players, club, has_rolled):
    blue, red = players
    asking = asking_turn(blue)
    if has_rolled:
        call(blue.match, club, 1, 1, asking.hash)
    offer = give(blue, red, asking, sign(blue.match, Proposal(1, asking.hash, "void", voided=(asking.data,))))
    agreed = red.json("agree", code=1 if has_rolled else 0)
    assert agreed.get("error", {}).get("reason") == ("voided-roll" if has_rolled else None)
    assert "may know the dice" in " ".join(offer.details)


def test_a_refused_turn_that_had_dice_can_be_voided(players, club):
    blue, red = players
    asking = sign(blue.match, replace(asking_turn(blue).message, steps=(Step("fly"),)))
    call(blue.match, club, 1, 1, asking.hash)
    assert give(blue, red, asking).error.reason == "illegal-order"
    give(blue, red, sign(blue.match, Proposal(1, asking.hash, "void", voided=(asking.data,))))
    assert red.refused("agree")["reason"] == "voided-roll"
    red.json("agree")
    assert (red.status["sequence"], dropped(red)) == (2, [])


def test_dropping_a_roll_after_its_void_was_declined(players, club):
    blue, red = players
    receipt = call(blue.match, club, 1, 1, asking_turn(blue).hash)
    give(blue, red, sign(blue.match, voiding(receipt.request)))
    assert red.refused("agree")["reason"] == "voided-roll"
    red.json("refuse", "your dice stand")
    assert red.refused("receive", *end_turn(blue))["reason"] == "dropped-roll"


@pytest.fixture
def after_two_turns(players):
    for writer, reader in (players, reversed(players)):
        writer.play("end")
        writer.send_to(reader)
    return players


@pytest.mark.parametrize("named", [0, 1], ids=["the acceptance", "an old turn"])
def test_a_request_that_names_another_message_does_not_take_it_out_of_the_record(after_two_turns, named):
    blue, red = after_two_turns
    chain = red.match.journal.shelf("chain")
    give(blue, red, sign(blue.match, voiding(request(blue.match, 1, 3, chain[named].hash))))
    red.json("agree")
    assert red.match.journal.shelf("chain")[:3] == chain
    assert red.json("audit")["sequence"] == 4


def test_a_request_that_names_a_resignation_does_not_withdraw_it(players):
    blue, red = players
    resignation = sign(blue.match, Resignation(1, bytes(32)))
    give(blue, red, resignation, sign(blue.match, voiding(request(blue.match, 1, 1, resignation.hash))))
    assert red.refused("agree")["reason"] == "over"
    assert red.status["over"]


@pytest.mark.parametrize(("first", "outcome"), [(1, "lapsed"), (3, "applied")])
def test_requests_cannot_wind_back_turns_that_were_answered(after_two_turns, first, outcome):
    """That would bring back dice links which the cheat has seen."""
    blue, red = after_two_turns
    blue.play("end")
    blue.send_to(red)
    turns = red.match.journal.shelf("chain", first)
    requests = [request(blue.match, n, turn.sequence, turn.hash) for n, turn in enumerate(turns, 1)]
    assert give(blue, red, sign(blue.match, voiding(*requests))).outcome == outcome


def test_a_later_void_does_not_excuse_a_dropped_roll(players, club):
    blue, red = players
    kept_back = call(blue.match, club, 1, 1, asking_turn(blue).hash).request.turn
    club.stop()
    for writer, reader in ((blue, red), (red, blue)):
        reader.json("receive", *end_turn(writer))
    give(blue, red, sign(blue.match, voiding(request(blue.match, 1, 3, kept_back))))
    red.json("agree")
    club.start()
    assert dropped(red) == [(0, 1)]


def test_a_void_that_becomes_current_unchecked_is_refused_plainly(players):
    blue, red = players
    stale = request(blue.match, 1, 1, os.urandom(32))
    red.json("propose", "keeper", "none")
    red.send_to(blue)
    blue.json("agree")
    blue.send_to(red)
    files = end_turn(blue)
    head = blue.match.ledger.head
    early = Proposal(1, head, "void", requests=(stale.data,))
    assert receive(red.match.home, [forge(blue.match, early)])[0].outcome == "lapsed"
    red.json("receive", *files)
    assert red.json("agree", code=1)["error"]["message"]
    assert red.status["sequence"] == 2
