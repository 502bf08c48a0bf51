"""What each act does to the table, who can then read which card, and what is refused."""

import random
from collections import Counter

import pytest

from pbem.protocol.cards import acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.group import BASE
from pbem.protocol.cards.masks import give_shares
from pbem.protocol.cards.requests import set_rolling
from pbem.protocol.cards.table import HANDS, PILES, Face
from pbem.protocol.dice import Cup
from pbem.protocol.faults import Foul
from tests.cards.table import TITLES, Pair


def reason(work, *arguments, **more):
    with pytest.raises(Foul) as caught:
        work(*arguments, **more)
    return caught.value.reason


def test_a_shared_deck_is_dealt_only_after_both_shuffles_and_each_reads_one_hand():
    pair = Pair()
    pair.act(0, acts.Reshuffle("D", with_discards=False))
    for seat in (0, 1):
        pair.act(0, acts.Ask("D", "draw", seat, 2))
    assert len(pair.deck.piles["stock"]) == 6
    pair.reply(1)
    assert all(pair.sees(0, "hand0"))
    assert pair.opens([1], "hand1") == [None, None]
    pair.reply(0)
    assert len({*pair.sees(0, "hand0"), *pair.sees(1, "hand1")} & set(TITLES)) == 4
    for seat, pile in ((0, "hand1"), (1, "hand0"), (0, "stock"), (1, "stock")):
        assert pair.opens([seat], pile) == [None, None]


def test_an_own_deck_is_drawn_by_dice_and_by_its_owner_alone():
    pair = Pair(owner=1)
    assert reason(pair.act, 0, acts.Ask("D", "draw", 0, 1)) == "illegal-card"
    assert reason(pair.act, 0, acts.Ask("D", "flip", 1, 1)) == "illegal-card"
    pair.act(0, acts.Ask("D", "draw", 1, 1))
    assert pair.table.waits_for_dice
    assert pair.sees(1, "stock") == [None] * 6
    start, drawn = pair.table, set()
    for _ in range(150):
        pair.table = start.copy()
        pair.roll()
        drawn.update(pair.sees(1, "hand1"))
    assert drawn == set(TITLES)
    assert pair.opens([0], "hand1") == [None]


@pytest.mark.parametrize("is_shuffled", [True, False])
def test_dice_pick_only_from_a_deck_that_was_shuffled_before_they_were_asked_for(is_shuffled):
    pair = Pair(owner=1)
    pair.act(0, acts.Reshuffle("D", with_discards=False))
    pair.act(0, acts.Ask("D", "draw", 1, 1))
    if is_shuffled:
        pair.reply(1)
    set_rolling(pair.deck, is_rolling=True)
    pair.reply(1)
    dealing = Dealing(pair.table, 1)
    dealing.pick(Cup(pair.table.match, 1, (b"a", b"b")))
    assert len(dealing.table.decks["D"].piles["hand1"]) == (1 if is_shuffled else 0)


@pytest.mark.parametrize("owner", [None, 0])
def test_the_top_cards_that_were_looked_at_are_the_next_drawn(owner):
    pair = Pair(owner)
    pair.act(0, acts.Ask("D", "look", 0, 3))
    pair.settle()
    first, second, third, *rest = pair.sees(0, "stock")
    assert all((first, second, third)) and rest == [None] * 3
    assert pair.opens([1], "stock") == [None] * 6
    assert reason(pair.move, 0, "discard", "stock", 3, face_down=True) == "not-held"
    assert reason(pair.move, 1, "discard", "stock", 1, face_down=True) == "not-held"
    pair.move(0, "discard", "stock", 1)
    pair.act(0, acts.Ask("D", "draw", 0, 2))
    assert (pair.sees(1, "discards"), pair.sees(0, "hand0")) == ([second], [first, third])
    assert pair.sees(0, "stock") == [None] * 3


def test_a_pile_cannot_change_between_the_asking_and_the_picking():
    pair = Pair(hand=3)
    pair.act(1, acts.Ask("D", "take-random", 1, 1))
    assert reason(pair.move, 0, "play", "hand0", 0) == "illegal-card"
    assert reason(pair.move, 0, "lay", "hand0", 0, face_down=True) == "illegal-card"
    pair.settle()
    pair.move(0, "play", "hand0", 0)
    assert pair.sees(0, "hand1")[-1] == pair.sees(1, "hand1")[-1] is not None


def test_no_more_can_be_asked_for_than_is_left():
    pair = Pair(owner=0)
    pair.act(0, acts.Ask("D", "draw", 0, 4))
    assert reason(pair.act, 0, acts.Ask("D", "draw", 0, 3)) == "too-few-cards"
    pair.act(0, acts.Ask("D", "draw", 0, 2))


def test_drawing_all_that_is_left_of_an_own_deck_takes_no_dice_but_turning_it_up_in_order_does():
    pair = Pair(owner=0)
    start = pair.table
    pair.act(0, acts.Ask("D", "flip", 0, 6))
    assert pair.table.waits_for_dice
    pair.table = start
    pair.act(0, acts.Ask("D", "draw", 0, 6))
    assert sorted(pair.sees(0, "hand0")) == sorted(TITLES)


def test_a_known_card_that_goes_face_down_cannot_be_told_from_the_others():
    pair = Pair(hand=3)
    pair.move(0, "show", "hand0", 0)
    shown, before = pair.sees(1, "hand0")[0], pair.deck.piles["hand0"]
    (_, laid) = pair.move(0, "lay", "hand0", 0, face_down=True)
    assert (laid.titles, pair.sees(0, "table0")) == ((), [shown])
    assert pair.opens([1], "table0") + pair.opens([1], "hand0") == [None] * 3
    assert not {card.mask for card in before} & {card.mask for card in pair.deck.piles["hand0"]}


def test_either_player_can_begin_the_reshuffle_of_both_players_hidden_discards():
    pair = Pair(hand=3)
    for seat in (0, 1):
        pair.move(seat, "discard", HANDS[seat], 0, face_down=True)
    pair.move(0, "play", "hand0", 0)
    discards = pair.opens([0, 1], "discards")
    pair.act(1, acts.Reshuffle("D", with_discards=True))
    pair.act(1, acts.Ask("D", "draw", 1, 1))
    assert (pair.deck.unshuffled_by, len(pair.deck.piles["stock"])) == ((0,), 3)
    assert pair.opens([0], "stock") == pair.opens([1], "stock") == [None] * 3
    assert sorted(pair.opens([0, 1], "stock")) == sorted(discards)


def test_a_hidden_card_goes_into_the_other_players_own_deck_only_once_they_can_read_it():
    pair = Pair(owner=0, hand=3)
    pair.move(0, "give", "hand0", 0, 1)
    pair.move(1, "discard", "hand1", 0, face_down=True)
    pair.act(0, acts.Reshuffle("D", with_discards=True))
    assert (pair.table.waits_for(0), pair.table.waits_for(1)) == (False, True)
    pair.settle()
    assert all(pair.opens([0], "stock"))
    assert pair.opens([1], "stock") == [None] * 4


def test_only_a_card_that_one_holds_can_be_moved():
    pair = Pair(hand=2)

    def play(verb, pile, *places):
        masks = [card.mask for card in (pair.deck.piles[pile] * 2)[: len(places)]]
        shares = give_shares(Dealing(pair.table, 0).author, pair.secrets[0], masks)
        return pair.check(0, [acts.Move("D", verb, pile, places, False, *shares)])

    assert reason(play, "play", "hand1", 0) == "illegal-card"
    assert reason(play, "play", "stock", 0) == "illegal-card"
    assert reason(play, "take", "hand1", 0) == "not-held"
    assert reason(play, "take", "stock", 0) == "not-held"
    assert reason(play, "play", "hand0", 2) == "not-held"
    assert reason(play, "play", "hand0", 0, 0) == "not-held"
    assert reason(play, "play", "hand0", 1) == "false-share"
    assert reason(pair.check, 0, [acts.Move("D", "play", "hand0", (0,), face_down=True)]) == "illegal-card"
    title = pair.sees(0, "hand0")[0]
    assert play("play", "hand0", 0)[0].titles == (title,)


def test_nobody_shuffles_out_of_turn():
    pair = Pair()
    pair.act(0, acts.Reshuffle("D", with_discards=False))
    player = pair.player(1)
    (shuffle,) = acts.read_acts(player.finish().acts)
    assert reason(pair.check, 0, [shuffle]) == "illegal-card"
    assert reason(pair.check, 1, [acts.Shuffle("D", "hand0", b"", b"")]) == "illegal-card"
    pair.check(1, [shuffle])
    assert reason(pair.check, 1, [shuffle]) == "illegal-card"


@pytest.mark.parametrize("name", ["two\nlines", " padded", "bell\x07", "d"])
def test_a_name_is_new_and_one_plain_line(name):
    pair = Pair()
    assert reason(pair.act, 0, acts.Declare(name, (Face("A"),))) == "illegal-card"
    pair.act(0, acts.Declare("E", (Face("War: Korea, 1950"), Face("War: Korea, 1950"))))


@pytest.mark.parametrize("owner", [None, 0])
def test_any_act_at_all_is_applied_or_is_a_foul(owner):
    pair, chance, outcomes = Pair(owner, hand=2), random.Random(2), Counter()
    pair.move(0, "discard", "hand0", 0, face_down=True)
    values = {
        "deck": ["D", "D", "D", "E"],
        "faces": [(Face("X"),)],
        "owner": [None, 0, 1],
        "want": acts.Want.__args__,
        "verb": acts.Verb.__args__,
        "pile": PILES,
        "places": [(0,), (1, 0), (9,)],
        **dict.fromkeys(("seat", "recipient", "with_discards", "face_down"), (0, 1)),
        "count": [1, 2, 500],
        **dict.fromkeys(("shares", "masks", "proof"), (b"", b"", BASE, BASE * 2, bytes(64), BASE * 4)),
    }
    start = pair.table
    for attempt in range(4000):
        pair.table = start if attempt % 20 == 0 else pair.table
        kind = chance.choice(acts.Act.__args__)
        act = kind(**{field: chance.choice(values[field]) for field in kind.__struct_fields__})
        try:
            pair.check(chance.randrange(2), [act])
            outcomes["applied"] += 1
        except Foul as foul:
            outcomes[foul.reason] += 1
    assert {"applied", "illegal-card", "not-held", "malformed", "too-few-cards"} <= set(outcomes)


@pytest.mark.parametrize("owner", [None, 1])
def test_random_acts_keep_each_card_once_and_show_it_only_to_those_with_the_right(owner):
    pair, chance, done = Pair(owner, TITLES[:5], hand=2), random.Random(1), Counter()
    for _ in range(5000):
        if len(done) == 15 and min(done.values()) >= 3:
            break
        seat, count = chance.randrange(2), chance.randint(1, 2)
        pair.reply(seat)
        verb = chance.choice([*acts.Verb.__args__, *acts.Want.__args__, "reshuffle", "roll"])
        try:
            if verb == "roll":
                pair.roll()
            elif verb == "reshuffle":
                pair.act(seat, acts.Reshuffle("D", with_discards=True))
            elif verb in acts.Want.__args__:
                pair.act(seat, acts.Ask("D", verb, seat, count))
            elif readable := [
                (pile, place)
                for pile in acts.route(verb, seat).sources
                for place, title in enumerate(pair.sees(seat, pile))
                if title
            ]:
                pair.move(seat, verb, *chance.choice(readable), face_down=chance.random() < 0.4)
            else:
                continue
        except Foul as foul:
            assert foul.reason in ("illegal-card", "too-few-cards"), foul.message
            continue
        done[verb] += 1
        assert sorted(title for pile in PILES for title in pair.opens([0, 1], pile)) == sorted(TITLES[:5])
        for pile in PILES:
            for card, title in zip(pair.deck.piles[pile], pair.opens([seat], pile), strict=True):
                assert title is None or card.mask is None or seat in card.readers
    assert len(done) == 15
