"""Nobody must unlock a card, and neither declining nor undoing gives anyone another card."""

import pytest
from msgspec.structs import replace

from pbem.match.draft import Draft
from pbem.protocol.cards import acts
from tests.cards.players import cards, check_in_step, dealt, deck_of, declare, hand, list_of, refused, told
from tests.cards.table import Pair
from tests.cards.test_cheats import is_accepted, why_refused, with_acts
from tests.cards.test_undoing import void
from tests.keeper.club import begin_in_words
from tests.match.cheat import forge

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def decline(pair, seat):
    return [(fact.kind, fact.count, fact.pile) for fact in pair.act(seat, acts.Decline("D"))]


def test_a_claim_on_a_whole_hand_falls_with_its_turn_though_a_later_deal_stands(players):
    blue, red = players
    cards(blue, "take-random", "Events", 3)
    cards(blue, "deal", "Events", 1, "--to", "opponent")
    held = hand(red)
    blue.send_to(red)
    (dealt,) = hand(red)
    assert "1 card of Events in Opponent's hand may have been seen, so that deal stands" in void(blue, red)
    assert (hand(red), len(hand(blue)), red.status["cards_await"]) == ([*held, dealt], 3, [])
    check_in_step(blue, red)


@pytest.mark.parametrize("declines", [True, False])
def test_a_claim_on_a_hand_is_declined_in_a_turn_that_only_answers(players, declines):
    blue, red = players
    held = hand(red)
    cards(blue, "take-random", "Events", 3, "--wait")
    blue.send_to(red)
    assert red.status["cards_await"] == [
        "Your next file unlocks 3 cards of Events for blue, 3 of them from your hand."
    ]
    assert "pbem cards decline" in red.status["next"]
    assert refused(red, "decline", "Events", "--undo")["reason"] == "illegal-card"
    cards(red, "decline", "Events")
    if not declines:
        cards(red, "decline", "Events", "--undo")
    said = told(red.send_to(blue))
    assert ("declines to unlock 3 cards of Events, now back in Opponent's hand" in said) == declines
    assert (hand(red), hand(blue)[3:]) == ((held, []) if declines else ([], held))
    seen = blue.run("cards", "journal").stdout + blue.run("cards", "table").stdout
    assert [title in seen for title in held] == [not declines] * 3
    assert (
        'red DECLINED a demand for cards of "Events"' in " ".join(blue.json("audit")["findings"])
    ) == declines
    check_in_step(blue, red)


def test_a_void_of_a_decline_brings_back_the_demand_for_the_card_that_dice_picked(players):
    blue, red = players
    held = hand(red)
    cards(blue, "take-random", "Events", 1, "--wait")
    blue.send_to(red)
    (picked,) = set(held) - set(hand(red))
    cards(red, "decline", "Events")
    assert "could already see 1 of them" in told(red.send_to(blue))
    void(red, blue)
    red.send_to(blue)
    assert hand(blue)[3:] == [picked]
    check_in_step(blue, red)


def test_a_decline_comes_before_other_acts_with_cards_and_needs_something_to_decline(players):
    blue, red = players
    assert "nothing to decline" in refused(blue, "decline", "Events")["message"]
    cards(blue, "look", "Events", 4)
    blue.send_to(red)
    red.json("say", "You may not look.")
    cards(red, "play", hand(red)[0])
    assert "must come before them" in refused(red, "decline", "Events")["message"]
    red.json("undo")
    cards(red, "decline", "Events")
    cards(red, "play", hand(red)[0])
    assert "You may not look." in told(red.send_to(blue))
    assert hand(blue, "top") == []
    check_in_step(blue, red)


def test_a_decline_that_is_not_told_or_a_share_kept_back_without_one(players):
    blue, red = players
    cards(blue, "draw", "Events", 1, "--wait")
    blue.send_to(red)
    giving = Draft(red.match).turn()
    cards(red, "decline", "Events")
    turn = Draft(red.match).turn()
    assert is_accepted(blue, forge(red.match, turn))
    untold = with_acts(giving.cards, acts.Decline("Events"))
    assert why_refused(red, blue, replace(turn, cards=untold)) == "false-card"
    assert why_refused(red, blue, replace(turn, cards=with_acts(turn.cards))) == "cards-owed"


def test_a_claim_that_waits_for_a_keepers_dice_is_declined_before_they_pick(tmp_path, club, monkeypatch):
    blue, red = dealt(tmp_path, "--keeper", club.url)
    held = hand(red)
    cards(blue, "take-random", "Events", 2, "--queue")
    with monkeypatch.context() as patch:  # Blue leaves the dice to come with Red's own.
        patch.setattr(Draft, "_cards_await", lambda _: "")
        blue.send_to(red)
    assert "pbem cards decline" in red.status["next"]
    cards(red, "decline", "Events")
    red.json("roll", "d6", "weather")
    assert "declines what was still to be dealt or picked of Events: 2 cards" in told(red.send_to(blue))
    assert (hand(red), len(hand(blue))) == (held, 3)
    check_in_step(blue, red)


def test_declined_cards_go_back_on_top_in_their_order():
    pair = Pair()
    order = pair.opens([0, 1], "stock")
    for want, count in (("draw", 1), ("flip", 2), ("look", 2), ("draw", 1)):
        pair.act(0, acts.Ask("D", want, 0, count))
    assert decline(pair, 1) == [("decline", 5, "stock"), ("decline-knowing", 2, "")]
    assert pair.opens([0, 1], "stock") == order
    assert pair.opens([0], "stock") == [None] * 6
    assert not pair.table.waits_for(1)


def test_a_hand_that_is_taken_and_then_discarded_still_goes_back_to_its_holder():
    pair = Pair(hand=2)
    held = pair.sees(1, "hand1")
    pair.act(0, acts.Ask("D", "take-random", 0, 2))
    pair.act(0, acts.Ask("D", "discard-random", 0, 4))
    decline(pair, 1)
    assert (pair.sees(1, "hand1"), pair.opens([0], "hand1")) == (held, [None, None])


def test_a_hidden_discard_need_not_be_unlocked_for_the_other_players_own_deck():
    pair = Pair(owner=0, hand=3)
    pair.move(0, "give", "hand0", 0, 1)
    pair.move(1, "discard", "hand1", 0, face_down=True)
    pair.act(0, acts.Reshuffle("D", with_discards=True))
    pair.act(0, acts.Ask("D", "draw", 0, 4))
    assert decline(pair, 1) == [
        ("decline", 1, "discards"),
        ("decline-knowing", 1, ""),
        ("decline-waiting", 4, ""),
    ]
    pair.settle()
    assert (pair.opens([0], "discards"), len(pair.deck.piles["stock"])) == ([None], 3)


def test_the_owner_who_declines_to_turn_up_what_dice_picked_gets_the_same_cards_again():
    pair = Pair(owner=0)
    pair.act(0, acts.Ask("D", "flip", 0, 3))
    pair.roll()
    picked = pair.sees(0, "discards")
    decline(pair, 0)
    pair.act(0, acts.Ask("D", "draw", 0, 3))
    assert pair.sees(0, "hand0") == picked


def test_an_unseen_draw_and_a_stolen_discard_are_undone_around_a_deal_that_stands(players):
    blue, red = players
    held, table = hand(blue), Draft(blue.match).card_table()
    cards(blue, "play", held[0])
    cards(blue, "draw", "Events", 2)
    cards(blue, "take", held[0])
    cards(blue, "deal", "Events", 1, "--to", "opponent")
    blue.send_to(red)
    theirs = hand(red)
    void(blue, red)
    first, second, _, last = table.decks["Events"].piles["stock"]
    assert Draft(blue.match).card_table().decks["Events"].piles["stock"] == [first, second, last]
    assert (hand(blue), hand(red)) == (held, theirs)
    check_in_step(blue, red)


def test_a_take_back_leaves_what_was_looked_at_on_top_of_an_own_deck(tmp_path, club):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url)
    declare(blue, "--own")
    blue.send_to(red)
    red.json("say", "Go on.")
    red.send_to(blue)
    cards(blue, "look", "Events", 3)
    first, second, third = hand(blue, "top")
    cards(blue, "discard", second)
    cards(blue, "draw", "Events")
    cards(blue, "add", "Events", "--from", list_of(blue, ["Victory"]))
    blue.send_to(red)
    blue.json("propose", "take-back", 3)
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    assert (hand(blue), hand(blue, "top")) == ([first], [second, third])
    assert "Victory" not in deck_of(red)["cards"]
    check_in_step(blue, red)
