"""Gains from acts that are each sound: a share kept back, a hint, an untold act, a new hand."""

import pytest
from msgspec.structs import replace

from pbem.app import cards as playing
from pbem.match.card_draft import player_at, present_table
from pbem.match.draft import Draft
from pbem.protocol.cards import acts
from pbem.protocol.cards.shuffle import shuffle
from pbem.protocol.faults import Foul
from tests.cards.players import cards, check_in_step, declare, hand, list_of, told
from tests.cards.table import Pair
from tests.keeper.club import begin_in_words

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.mark.parametrize("gives_share", [True, False])
def test_shuffling_a_hand_does_not_end_the_other_players_right_to_see_a_card_in_it(gives_share):
    pair = Pair(hand=1)
    pair.act(0, acts.Ask("D", "look", 0, 1))
    pair.act(0, acts.Ask("D", "draw", 1, 1))
    if gives_share:
        pair.reply(1)
    key = pair.table.keys[1]
    masks = pair.table.masked(pair.deck, list(pair.deck.slots("hand1")), key)
    mixed = acts.Shuffle("D", "hand1", *shuffle(pair.player(1).dealing.author, key, masks))
    if gives_share:
        assert [fact.kind for fact in pair.check(1, [mixed])] == ["shuffle"]
    else:
        with pytest.raises(Foul, match="wait to be seen"):
            pair.check(1, [mixed])


def test_the_place_of_a_card_laid_face_down_does_not_tell_whether_its_like_is_held():
    pair, places = Pair(0, ("Blank", "Blank"), hand=2), set()
    for _ in range(30):
        player = pair.player(0)
        player.move(player.table.decks["D"], "lay", "hand0", [0], face_down=True)
        places.update(player.acts[-1].places)
    assert places == {0, 1}


def test_the_place_of_a_card_played_does_not_tell_whether_its_like_is_held(tmp_path):
    blue, _ = begin_in_words(tmp_path)
    declare(blue, "--own", titles=["Blank", "Blank"])
    cards(blue, "draw", "Events", 2)
    match = blue.match
    player = player_at(match, present_table(match))
    found = (playing._find_card(match, player, ["hand0"], None, "Blank") for _ in range(30))
    assert {slot.place for _, slot in found} == {0, 1}


@pytest.mark.parametrize("is_dealt", [True, False])
def test_a_void_names_each_act_that_it_leaves_standing(tmp_path, monkeypatch, is_dealt):
    """Blue's turn is made to be refused, so Red is never told what is in it."""
    blue, red = begin_in_words(tmp_path)
    declare(blue, "--own", titles=["Blank"])
    blue.send_to(red)
    red.json("say", "Go on.")
    red.send_to(blue)
    cards(blue, "add", "Events", "--from", list_of(blue, ["Victory"]))
    if is_dealt:
        cards(blue, "draw", "Events", 2)
    honest = Draft.turn

    def spoilt(*arguments, **more):
        turn = honest(*arguments, **more)
        return replace(turn, steps=(*turn.steps, replace(turn.steps[-1], order="nonsense")))

    with monkeypatch.context() as patch:
        patch.setattr(Draft, "turn", spoilt)
        patch.setattr("pbem.match.rules.MatchRules.judge", lambda *_: [])
        files = blue.post()
    assert red.refused("receive", *files)["reason"] in ("illegal-order", "out-of-turn")
    red.send_to(blue)
    blue.json("propose", "void")
    proposal = told(blue.send_to(red))
    red.json("agree")
    red.send_to(blue)

    assert ("Victory" in hand(blue)) == is_dealt
    journal = red.run("cards", "journal").stdout
    findings = " ".join(red.json("audit")["findings"])
    for text in (proposal, journal, findings):
        assert ('Allies adds 1 card to Events: "Victory".' in text) == is_dealt
    check_in_step(blue, red)


@pytest.mark.parametrize("is_dealt", [True, False])
def test_a_void_warns_that_a_hand_which_its_owner_has_seen_will_be_picked_anew(tmp_path, is_dealt):
    blue, red = begin_in_words(tmp_path)
    declare(blue, "--theirs")
    blue.send_to(red)
    red.json("say", "Go on.")
    red.send_to(blue)
    blue.json("say", "Something that is disputed.")
    if is_dealt:
        cards(blue, "deal", "Events", 3)
    blue.send_to(red)
    assert len(hand(red)) == (3 if is_dealt else 0)
    red.json("refuse", "That is against the rules.")
    red.send_to(blue)
    proposed = blue.run("propose", "void").stdout
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)

    assert hand(red) == []
    for text in (proposed, " ".join(blue.json("audit")["findings"])):
        assert ("cancels dice that were to pick cards of Events" in " ".join(text.split())) == is_dealt


@pytest.mark.parametrize("is_drawn_later", [True, False])
def test_the_place_of_a_card_played_does_not_tell_when_it_was_drawn(is_drawn_later):
    pair = Pair(titles="ABCDEFG", hand=3)
    if is_drawn_later:
        pair.act(0, acts.Ask("D", "draw", 0, 1))
        pair.settle()
    title = pair.sees(0, "hand0")[-1]
    *shuffled, played = pair.move(0, "play", "hand0", len(pair.deck.piles["hand0"]) - 1)
    assert ([fact.kind for fact in shuffled], played.titles) == (
        ["shuffle"] if is_drawn_later else [],
        (title,),
    )
    assert [fact.kind for fact in pair.move(0, "play", "hand0", 0)] == ["play"]
