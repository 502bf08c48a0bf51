"""A void or a take-back puts cards back, but never lets a deal that someone may have seen be made again."""

import pytest

from tests.cards.players import (
    cards,
    check_in_step,
    deck_of,
    declare,
    hand,
    is_answered_unattended,
    rebuilt,
    there_and_back,
    told,
)
from tests.keeper.club import begin_in_words

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def void(author, reader):
    """The reader disputes the author's last turn. Gives what they are told before they agree."""
    reader.json("refuse", "That is against the rules.")
    reader.send_to(author)
    author.json("propose", "void")
    proposal = told(author.send_to(reader))
    reader.json("agree")
    reader.send_to(author)
    return proposal


def take_back(proposer, other, turn):
    proposer.json("propose", "take-back", turn)
    proposal = told(proposer.send_to(other))
    other.json("agree")
    other.send_to(proposer)
    if proposer.status["outbox"]:
        proposer.send_to(other)
    return proposal


@pytest.mark.parametrize("undo", [void, lambda blue, red: take_back(blue, red, 4)], ids=["void", "take-back"])
def test_a_played_card_goes_back_and_is_listed_as_seen(players, undo):
    blue, red = players
    held = hand(blue)
    cards(blue, "play", held[0])
    cards(blue, "reshuffle", "Events")
    cards(blue, "draw", "Events", 4)
    blue.send_to(red)
    seen = f'Both players have seen "{held[0]}" (Events).'
    assert seen in undo(blue, red)
    assert (hand(blue), deck_of(red)["stock"]["size"], red.status["cards_await"]) == (held, 4, [])
    assert seen in " ".join(red.json("audit")["findings"])
    cards(blue, "play", held[1])
    blue.send_to(red)
    check_in_step(blue, red, rebuilt(red, "again"))


def test_voiding_the_turn_that_dealt_a_hand_gives_no_new_one(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue)
    cards(blue, "deal", "Events", 3)
    blue.send_to(red)
    red.json("say", "Something that is disputed.")
    red.send_to(blue)
    held = hand(blue)
    void(red, blue)
    assert hand(blue) == held
    red.json("say", "Something else.")
    red.send_to(blue)
    assert hand(blue) == held
    assert len(held) == 3
    check_in_step(blue, red)


def test_a_share_given_in_a_voided_order_stands(players):
    blue, red = players
    cards(blue, "deal", "Events", 1, "--to", "opponent")
    played = hand(blue)[0]
    cards(blue, "play", played)
    blue.send_to(red)
    held = hand(red)
    assert "so that deal stands" in void(blue, red)
    assert (hand(red), len(held), hand(blue)[0]) == (held, 4, played)
    check_in_step(blue, red)


def test_a_take_back_leaves_an_unattended_deal_made_and_its_allowance_spent(players):
    blue, red = players
    cards(blue, "allow", "Events", 1)
    blue.send_to(red)
    cards(red, "draw", "Events", "--wait")
    red.send_to(blue)
    assert is_answered_unattended(blue)
    blue.send_to(red)
    held = hand(red)
    assert "so that deal stands" in take_back(blue, red, 5)
    assert hand(red) == held
    cards(red, "draw", "Events", "--wait")
    red.send_to(blue)
    assert not is_answered_unattended(blue)
    check_in_step(blue, red)


def test_a_take_back_leaves_a_draw_from_an_own_deck(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue, "--own")
    cards(blue, "draw", "Events", 3, "--wait")
    there_and_back(blue, red)
    held = hand(blue)
    take_back(blue, red, 1)
    assert (hand(blue), len(held)) == (held, 3)
    check_in_step(blue, red)


def test_a_deck_that_was_declared_wrongly_can_be_declared_again(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue, titles=["Ace", "Ace"])
    cards(blue, "deal", "Events", 1)
    blue.send_to(red)
    void(blue, red)
    assert cards(red, "table")["decks"] == []
    declare(blue, titles=["Ace", "King"])
    blue.send_to(red)
    assert deck_of(red)["cards"] == ["Ace", "King"]
    check_in_step(blue, red)


def test_a_draw_whose_keeper_is_gone_is_voided_and_made_by_links(tmp_path, club, monkeypatch):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url)
    declare(blue, "--own")
    first = cards(blue, "draw", "Events")["hand"]
    with monkeypatch.context() as patch:
        patch.setattr("pbem.app.rolling._fetch", lambda match: club.stop())
        blue.run("cards", "draw", "Events", code=1)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    blue.send_to(red, "--links")
    red.send_to(blue)
    assert cards(blue, "hand")["hand"][:1] == first
    assert len(hand(blue)) == 2
    check_in_step(blue, red)
