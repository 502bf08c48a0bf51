"""The rules of the card table: what each signed act must prove, and what it does."""

from collections.abc import Sequence
from typing import assert_never

from msgspec.structs import replace

from pbem.protocol.cards import acts
from pbem.protocol.cards.group import SIZE, Point
from pbem.protocol.cards.masks import Mask, check_rekey, check_shares
from pbem.protocol.cards.proofs import Author
from pbem.protocol.cards.requests import ask, decline, serve
from pbem.protocol.cards.shuffle import check_shuffle
from pbem.protocol.cards.table import (
    BOTH,
    HANDS,
    MOST_CARDS,
    PILES,
    Card,
    Deck,
    Face,
    Pile,
    Sighting,
    Slot,
    Table,
    cards_left,
    illegal,
    is_plain_name,
)
from pbem.protocol.dice import Cup
from pbem.protocol.faults import Foul
from pbem.protocol.messages import CardFact, Seat, digest, other

MOST_DECKS = 40
MOST_CARDS_IN_MATCH = 2000


class Dealing:
    """One player's acts, applied to a copy of the table. Each raises `Foul` or adds to the facts."""

    def __init__(
        self, table: Table, seat: Seat, *, is_trusted: bool = False, is_unattended: bool = False
    ) -> None:
        """Trusted acts have been checked before, or are the player's own: their proofs are passed over."""
        self.table = table.copy()
        self.seat = seat
        self.author = Author(table.match, table.signing_keys[seat])
        self.facts: list[CardFact] = []
        self.sightings: list[Sighting] = []
        self._is_trusted = is_trusted
        self._is_unattended = is_unattended

    def pick(self, cup: Cup) -> None:
        """Let a draw pick the cards that were asked for before it."""
        picker = Cup(digest(b"card picks", self.table.match), cup.draw, cup.halves)
        for deck in self.table.decks.values():
            self._serve(deck, picker)

    def apply(self, act: acts.Act) -> None:
        if isinstance(act, acts.Declare):
            self._declare(act)
            return
        deck = self.table.decks.get(act.deck)
        if deck is None:
            raise illegal(f"There is no deck {act.deck!r}.")
        match act:
            case acts.Add():
                self._add(deck, act.faces)
                self._tell("add", deck, len(act.faces), titles=[face.title for face in act.faces])
            case acts.Reshuffle():
                self._reshuffle(deck, act)
            case acts.Ask():
                self.facts.append(ask(deck, self.seat, act))
            case acts.Move():
                self._move(deck, act)
            case acts.Allow():
                self._allow(deck, act)
            case acts.Decline():
                self.facts += decline(deck, self.seat)
            case acts.Shuffle():
                self._shuffle(deck, act)
            case acts.Shares():
                self._give_shares(deck, act)
            case acts.Relock():
                self._relock(deck, act)
            case acts.Rekey():
                self._rekey(deck, act)
            case _:
                assert_never(act)
        self._serve(deck, None)

    def _serve(self, deck: Deck, cup: Cup | None) -> None:
        for request, cards in serve(deck, cup):
            self.facts.append(CardFact(request.want, request.seat, deck.name, request.count))
            if request.source == "stock" and deck.owner is not None:
                self.sightings += (
                    Sighting(deck.name, card.mask, request.target, card) for card in cards if card.mask
                )

    # Decks

    def _declare(self, act: acts.Declare) -> None:
        decks = self.table.decks
        if not all(self.table.keys):
            raise illegal("This match began without keys for cards.")
        if any(name.casefold() == act.deck.casefold() for name in decks):
            raise illegal(f"There is a deck {act.deck!r} already.")
        if len(decks) >= MOST_DECKS:
            raise illegal(f"A match has at most {MOST_DECKS} decks.")
        _check_one_line(act.deck)
        deck = decks[act.deck] = Deck(act.deck, act.owner, (), {pile: [] for pile in PILES})
        self._add(deck, act.faces)
        self._tell("declare", deck, len(act.faces), "" if act.owner is None else HANDS[act.owner])

    def _add(self, deck: Deck, faces: tuple[Face, ...]) -> None:
        for face in faces:
            _check_one_line(face.title)
        first = len(deck.faces)
        deck.faces += faces
        if len(deck.faces) > MOST_CARDS:
            raise illegal(f"A deck has at most {MOST_CARDS} cards.")
        if sum(len(each.faces) for each in self.table.decks.values()) > MOST_CARDS_IN_MATCH:
            raise illegal(f"A match has at most {MOST_CARDS_IN_MATCH:,} cards.")
        self._restock(deck, [Card(face) for face in range(first, len(deck.faces))], "stock")

    def _reshuffle(self, deck: Deck, act: acts.Reshuffle) -> None:
        discards = deck.piles["discards"] if act.with_discards else []
        if not (discards or deck.piles["stock"]):
            raise illegal(f"{deck.name} has no cards to shuffle.")
        self._restock(deck, discards, "discards")
        self._tell("reshuffle", deck, len(discards))
        discards.clear()

    def _restock(self, deck: Deck, cards: Sequence[Card], source: Pile) -> None:
        """Put cards into the stock, none of which is dealt before a whole new shuffle."""
        self._check_still(deck, "stock")
        stock = [*deck.piles["stock"], *cards]
        if any(card.needs_share_of(other(self.seat)) for card in stock):
            raise illegal(f"Cards of {deck.name} wait to be seen, so it cannot be shuffled yet.")
        readers = () if deck.owner is None else deck.holders
        deck.piles["stock"] = [card.with_readers(readers, source) for card in stock]
        deck.unshuffled_by, deck.pinned = deck.holders, 0

    def _check_still(self, deck: Deck, pile: Pile) -> None:
        """Nothing may change a pile between the asking and the picking."""
        if any(request.source == pile for request in deck.requests):
            raise illegal(f"Cards of {deck.name} that were asked for have yet to be picked from that pile.")

    def _allow(self, deck: Deck, act: acts.Allow) -> None:
        if act.recipient != other(self.seat) or deck.owner is not None:
            raise illegal("An allowance is for the other player, and a shared deck.")
        self.table.allowances[self.seat][deck.name] = act.count
        self._tell("allow", deck, act.count)

    # Moving cards

    def _move(self, deck: Deck, act: acts.Move) -> None:
        route = acts.route(act.verb, self.seat)
        slots = [Slot(act.pile, place) for place in act.places]
        if act.pile not in route.sources or (act.face_down and not route.may_be_face_down):
            raise illegal(f"No card is moved in that way by {act.verb!r}.")
        if len(set(slots)) < len(slots) or not all(self._may_move(deck, slot) for slot in slots):
            raise Foul("not-held", f"A card of {deck.name} is moved by a player who does not hold it.")
        hidden = [] if act.face_down else [slot for slot in slots if deck.card(slot).mask]
        if hidden:
            self._unlock(deck, hidden, act.shares, act.proof)
        elif act.shares or act.proof:
            raise Foul("malformed", "A move holds shares, and turns no card up.")
        cards = [deck.card(slot) for slot in slots]
        self._tell(act.verb, deck, len(cards), act.pile, _titles(deck, cards))
        if route.target:
            self._carry(deck, act.pile, act.places, route.target)

    def _may_move(self, deck: Deck, slot: Slot) -> bool:
        if slot.place >= len(deck.piles[slot.pile]):
            return False
        if slot.pile == "stock":
            return deck.owner != other(self.seat) and deck.is_looked_at(self.seat, slot.place)
        return deck.card(slot).is_readable_by(self.seat)

    def _carry(self, deck: Deck, source: Pile, places: Sequence[int], target: Pile) -> None:
        self._check_still(deck, source)
        self._check_still(deck, target)
        cards = [deck.piles[source][place] for place in places]
        deck.piles[source] = cards_left(deck.piles[source], places)
        if source == "stock" and deck.owner is not None:
            deck.pinned -= len(cards)
        if target == "stock":
            self._restock(deck, cards, source)
        else:
            deck.put(target, cards)

    # Shuffles and shares

    def _shuffle(self, deck: Deck, act: acts.Shuffle) -> None:
        seat, slots = self.seat, deck.shuffled_slots(self.seat, act.pile)
        if act.pile == "stock":
            if not deck.owes_shuffle(seat) or deck.stock_under(0) or deck.stock_under(1):
                raise illegal(f"{deck.name} is not ready for this player's shuffle.")
            holders, readers = deck.holders, () if deck.owner is None else deck.holders
            deck.unshuffled_by = tuple(each for each in deck.unshuffled_by if each != seat)
        elif act.pile == HANDS[seat] and slots:
            self._check_still(deck, act.pile)
            if any(deck.card(slot).needs_share_of(seat) for slot in slots):
                raise illegal(f"Cards of {deck.name} wait to be seen, so that hand cannot be shuffled yet.")
            holders = readers = (seat,)
            deck.unmixed = tuple(each for each in deck.unmixed if each != seat)
        else:
            raise illegal("A player shuffles only a stock or their own hand.")
        if not self._is_trusted:
            key = self.table.key_of(holders)
            check_shuffle(self.author, key, self.table.masked(deck, slots, key), act.masks, act.proof)
        for slot, mask in zip(slots, _masks(act.masks), strict=True):
            deck.piles[slot.pile][slot.place] = Card(None, mask, holders, readers)
        self._tell("shuffle", deck, len(slots), act.pile)

    def _give_shares(self, deck: Deck, act: acts.Shares) -> None:
        slots = deck.shares_owed(self.seat)
        if not slots:
            raise illegal(f"No share of {deck.name} is owed.")
        if self._is_unattended:
            self._spend_allowance(deck, slots)
        unseen = [slot for slot in slots if deck.card(slot).locks == BOTH]
        masks = deck.masks(unseen)
        self._unlock(deck, slots, act.shares, act.proof)
        for slot, mask in zip(unseen, masks, strict=True):
            self.sightings.append(Sighting(deck.name, mask, slot.pile, deck.card(slot)))
        self._tell("shares", deck, len(slots))
        for pile in PILES:
            if titles := _titles(deck, [deck.card(slot) for slot in slots if slot.pile == pile]):
                self._tell("turn-up", deck, len(titles), pile, titles)

    def _spend_allowance(self, deck: Deck, slots: list[Slot]) -> None:
        left = self.table.allowances[self.seat].get(deck.name, 0)
        are_dealt = all(
            slot.pile == HANDS[other(self.seat)] and deck.card(slot).readers == (other(self.seat),)
            for slot in slots
        )
        if not are_dealt or len(slots) > left:
            raise Foul("not-allowed", f"An unattended answer opens cards of {deck.name} past its allowance.")
        self.table.allowances[self.seat][deck.name] = left - len(slots)

    def _unlock(self, deck: Deck, slots: list[Slot], shares: bytes, proof: bytes) -> None:
        masks = deck.masks(slots)
        for slot, mask, layer in zip(slots, masks, self._layers(masks, shares, proof), strict=True):
            card, bare = deck.card(slot), mask.without(layer)
            locks = tuple(seat for seat in card.locks if seat != self.seat)
            deck.piles[slot.pile][slot.place] = (
                replace(card, mask=bare, locks=locks).with_readers(card.readers, slot.pile)
                if locks
                else Card(self.table.face_at(deck, bare.body))
            )

    def _relock(self, deck: Deck, act: acts.Relock) -> None:
        slots = self._half_locked(deck, other(self.seat))
        masks = deck.masks(slots)
        for slot, mask, layer in zip(slots, masks, self._layers(masks, act.shares, act.proof), strict=True):
            deck.piles["stock"][slot.place] = Card(None, mask.under(layer), deck.holders)

    def _rekey(self, deck: Deck, act: acts.Rekey) -> None:
        slots = self._half_locked(deck, self.seat)
        if not self._is_trusted:
            key, joint = self.table.keys[self.seat], self.table.key_of(deck.holders)
            check_rekey(self.author, key, joint, deck.masks(slots), act.masks, act.proof)
        for slot, mask in zip(slots, _masks(act.masks), strict=True):
            deck.piles["stock"][slot.place] = Card(None, mask, deck.holders)

    def _half_locked(self, deck: Deck, holder: Seat) -> list[Slot]:
        slots = deck.stock_under(holder)
        if not (slots and deck.owes_shuffle(self.seat)):
            raise illegal(f"No card of {deck.name} waits to go back under both keys.")
        return slots

    def _layers(self, masks: list[Mask], shares: bytes, proof: bytes) -> list[Point]:
        if not self._is_trusted:
            check_shares(self.author, self.table.keys[self.seat], masks, shares, proof)
        return _points(shares)

    def _tell(self, kind: str, deck: Deck, count: int, pile: str = "", titles: Sequence[str] = ()) -> None:
        self.facts.append(CardFact(kind, self.seat, deck.name, count, pile, tuple(titles)))


def _titles(deck: Deck, cards: Sequence[Card]) -> list[str]:
    return [deck.faces[card.face].title for card in cards if card.face is not None]


def _points(checked: bytes) -> list[Point]:
    return [checked[start : start + SIZE] for start in range(0, len(checked), SIZE)]


def _masks(checked: bytes) -> list[Mask]:
    points = _points(checked)
    return list(map(Mask, points[::2], points[1::2]))


def _check_one_line(name: str) -> None:
    if not is_plain_name(name):
        raise illegal(f"{name[:60]!r} is no name for a card or a deck: write it plainly, on one line.")
