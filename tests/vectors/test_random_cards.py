"""Random acts and amendments, followed by pbem and by the stand-alone checker, which must agree."""

import random
from collections import Counter
from contextlib import suppress
from functools import partial

import msgspec
import pytest

from pbem.protocol.cards import acts, history
from pbem.protocol.cards.history import CardHistory
from pbem.protocol.cards.table import PILES
from pbem.protocol.dice import Cup
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Draw, Proposal, Standing, Step, Turn, digest
from tests.cards.table import TITLES, Pair
from tests.needs import on_demand
from tools import check_cards, check_record

WORDS = (*acts.Verb.__args__, *acts.Want.__args__ * 2, "deal", "reshuffle")


class Match:
    """The proofs are made, and neither reader checks them."""

    def __init__(self, owner, chance):
        self.pair, self.chance, self.sequence, self.cup = Pair(owner, hand=2), chance, 0, None
        self.ours = CardHistory(self.pair.table)
        table, self.theirs = self.pair.table, check_cards.Table(self.pair.table.match, [])
        self.theirs.provers = [
            check_cards.Prover(table.match, *keys)
            for keys in zip(table.signing_keys, table.keys, strict=True)
        ]
        self.theirs.decks = {"D": translated(self.pair.deck)}

    def turn(self, seat):
        player = self.pair.player(seat)
        if self.cup:
            player.dealing.pick(self.cup)
        if self.chance.random() < 0.3:
            with suppress(Foul):
                player.act(acts.Decline("D"))
        replies, self.pair.table = player.finish(), player.table
        steps = tuple(Step("cards", cards=cards) for _ in range(3) if (cards := self.act(seat)))
        self.sequence += 1
        draw = Draw(bytes(32), ()) if self.chance.random() < 0.8 else None
        turn = Turn(self.sequence, bytes(32), Standing("", 0), steps=steps, draw=draw, cards=replies)
        self.ours.follow_turn(self.cup, seat, turn, is_trusted=True)
        salt = digest(b"card picks", self.pair.table.match)
        die = self.cup and partial(check_record.Ledger.die, None, salt, b"".join(self.cup.halves), 1)
        self.theirs.turn(seat, msgspec.json.decode(msgspec.json.encode(turn)), die)
        self.cup = draw and Cup(self.pair.table.match, 1, (self.chance.randbytes(32), bytes(32)))
        self.pair.table = self.ours.table

    def act(self, seat):
        player, word, count = self.pair.player(seat), self.chance.choice(WORDS), self.chance.randint(1, 2)
        try:
            if word == "reshuffle":
                player.act(acts.Reshuffle("D", with_discards=True))
            elif word == "deal":
                player.act(acts.Ask("D", "draw", 1 - seat, count))
            elif word in acts.Want.__args__:
                player.act(acts.Ask("D", word, seat, count))
            elif self.pair.sees(seat, pile := self.chance.choice(acts.route(word, seat).sources))[:1] not in (
                [],
                [None],
            ):
                player.move(player.table.decks["D"], word, pile, [0], face_down=self.chance.random() < 0.4)
        except Foul:
            return None
        cards, self.pair.table = player.finish(), player.table
        return cards

    def take_back(self, first):
        facts = self.ours.follow_amendment(
            None, Proposal(self.sequence, bytes(32), "take-back", back_to=first)
        )
        self.sequence += 1
        self.theirs.undo(first, self.sequence)
        self.pair.table, self.cup = self.ours.table, None
        return facts


def translated(deck):
    def card(ours):
        demands = {demand.seat: (demand.pile, demand.height) for demand in ours.demands}
        mask = tuple(ours.mask or (b"", b""))
        return check_cards.Card(ours.face, mask, frozenset(ours.locks), frozenset(ours.readers), demands)

    piles = {pile: list(map(card, cards)) for pile, cards in deck.piles.items()}
    requests = tuple(check_cards.Request(*msgspec.structs.astuple(request)) for request in deck.requests)
    return check_cards.Deck(
        deck.name, deck.owner, TITLES, piles, frozenset(deck.unshuffled_by), requests, deck.pinned
    )


@on_demand
@pytest.mark.parametrize("owner", [None, 0])
def test_both_readers_agree_and_no_card_is_lost_or_shown_to_the_wrong_player(monkeypatch, owner):
    monkeypatch.setattr(history, "cup_of", lambda cup, _: cup)
    monkeypatch.setattr(check_cards, "read_points", check_cards.pieces)
    monkeypatch.setattr(check_cards.Prover, "proves", lambda *_: True)
    monkeypatch.setattr(
        check_cards.Prover, "shuffled", lambda _, key, old, new, proof: check_cards.read_masks(new, len(old))
    )
    chance, told = random.Random(1), Counter()
    for _ in range(25):
        match = Match(owner, chance)
        for number in range(24):
            if number % 6 == 5:
                told.update(fact.kind for fact in match.take_back(chance.randint(1, match.sequence)))
            else:
                match.turn(number % 2)
            pair = match.pair
            assert match.theirs.decks["D"] == translated(pair.deck)
            assert sorted(title for pile in PILES for title in pair.opens([0, 1], pile)) == sorted(TITLES)
            for seat, pile in ((seat, pile) for seat in (0, 1) for pile in PILES[1:]):
                for card, title in zip(pair.deck.piles[pile], pair.opens([seat], pile), strict=True):
                    assert title is None or card.mask is None or seat in card.readers
    assert {"stands", "stays", "undone", "unpicked", "seen"} <= set(told)
