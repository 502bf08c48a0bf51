"""Looking at a match's cards: the player's own, what both know, and what the cards wait for."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.card_draft import declined_decks, present_table, unsent_shares
from pbem.match.card_events import KIND, several_cards
from pbem.match.cards import check_has_keys, own_card_secret
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.cards.player import read_card
from pbem.protocol.cards.table import BOTH, HANDS, TABLES, Deck, Pile, Table
from pbem.protocol.messages import Seat, other

Who = Literal["me", "opponent"]

_REQUESTS = {
    "draw": "draw of",
    "look": "look at",
    "flip": "turning up of",
    "take-random": "random take of",
    "discard-random": "random discard of",
}


class HeldCard(Struct, frozen=True):
    deck: str
    card: str
    picture: str


class Hand(Struct, frozen=True):
    """All that only the player can see, and any cards of their hand that the opponent has seen."""

    hand: list[HeldCard]
    face_down: list[HeldCard]
    """Laid on the table."""
    top: list[HeldCard]
    """The top cards of a deck that they have looked at, in order."""


class PileView(Struct, frozen=True):
    size: int
    known: list[str]
    """The cards in it that both players know."""


class DeckView(Struct, frozen=True):
    name: str
    owner: Who | None
    cards: list[str]
    """Every card that it has been given."""
    stock: PileView
    discards: PileView
    removed: PileView
    hands: dict[Who, PileView]
    tables: dict[Who, PileView]
    allowances: dict[Who, int]
    """How many more cards each player's unattended answers may deal the other."""


class Wait(Struct, frozen=True):
    deck: str
    need: Literal["shuffle", "shares", "decline", "dice"]
    by: Who | None
    """Who is to give it. Dice come from the keeper, or from both."""
    cards: int
    """How many cards it keeps the player from seeing."""
    text: str
    from_hand: int = 0
    """How many cards of the player's hand the opponent is to get or see."""


def hand_of(match: Match) -> Hand:
    table, seat = table_of(match), match.seat
    secret = own_card_secret(match) if table.decks else 0

    def cards_in(pile: Pile, *, hidden_only: bool = False) -> list[HeldCard]:
        return [
            HeldCard(deck.name, face.title, face.picture)
            for deck in table.decks.values()
            for slot in deck.slots(pile)
            if (face := read_card(table, seat, secret, deck, slot))
            and (deck.card(slot).mask or not hidden_only)
        ]

    return Hand(cards_in(HANDS[seat]), cards_in(TABLES[seat], hidden_only=True), cards_in("stock"))


def decks_of(match: Match, name: str | None = None) -> list[DeckView]:
    table = table_of(match)
    decks = table.decks.values() if name is None else [find_deck(table, name)]
    return [_view(table, deck, match.seat) for deck in decks]


def waits_of(match: Match) -> list[Wait]:
    waits = [wait for deck in table_of(match).decks.values() for wait in _waits(match, deck)]
    return [*_unsent_shares(match), *waits]


def journal_of(match: Match) -> list[tuple[int | None, Event]]:
    """Every act with the number of its turn, which is None in the draft."""
    check_has_keys(match)
    draft = match.draft if match.is_my_move else None
    signed = [
        (entry.sequence, event) for entry in match.journal.shelf("chain") for event in match.events(entry)
    ]
    drafted = [(None, event) for event in (draft.events if draft else ())]
    return [(number, event) for number, event in (*signed, *drafted) if event.kind == KIND]


def table_of(match: Match) -> Table:
    check_has_keys(match)
    return present_table(match)


def find_deck(table: Table, name: str) -> Deck:
    """By its name in any case, or by a part of it that no other has."""
    asked = " ".join(name.split()).casefold()
    decks = list(table.decks.values())
    found = [deck for deck in decks if asked == deck.name.casefold()]
    found = found or [deck for deck in decks if asked and asked in deck.name.casefold()]
    if len(found) == 1:
        return found[0]
    raise PbemError(
        f"Several decks fit {name[:60]!r}." if found else f"There is no deck {name[:60]!r}.",
        f"Choose one of: {'; '.join(deck.name for deck in found or decks)}."
        if decks
        else Action.DECLARE_DECK("Declare one."),
        reason="no-such-deck",
    )


def _view(table: Table, deck: Deck, me: Seat) -> DeckView:
    def pile(name: Pile) -> PileView:
        cards = deck.piles[name]
        return PileView(len(cards), [deck.faces[card.face].title for card in cards if card.face is not None])

    seats: dict[Who, Seat] = {"me": me, "opponent": other(me)}
    return DeckView(
        deck.name,
        None if deck.owner is None else _who(deck.owner, me),
        [face.title for face in deck.faces],
        PileView(len(deck.piles["stock"]), []) if deck.unshuffled_by else pile("stock"),
        pile("discards"),
        pile("removed"),
        {who: pile(HANDS[seat]) for who, seat in seats.items()},
        {who: pile(TABLES[seat]) for who, seat in seats.items()},
        {who: table.allowances[seat].get(deck.name, 0) for who, seat in seats.items()},
    )


def _unsent_shares(match: Match) -> Iterator[Wait]:
    """They are in the draft from the start, so the player is told that they have yet to go."""
    draft = match.draft if match.is_my_move else None
    if not (draft and draft.replies):
        return
    for deck, counts in unsent_shares(match, draft.dice, draft.replies).items():
        cards, held = f"{several_cards(counts.total())} of {deck}", counts[HANDS[match.seat]]
        whence = f", {held} of them from your hand" if held else ""
        text = f"Your next file unlocks {cards} for {match.header.opponent.name}{whence}."
        yield Wait(deck, "shares", "me", 0, text, held)
    for deck in declined_decks(draft.replies):
        yield Wait(deck, "decline", "me", 0, f"Your next file declines what was asked of {deck}.")


def _waits(match: Match, deck: Deck) -> Iterator[Wait]:
    me, opponent = match.seat, match.header.opponent.name
    whose = {me: "your", other(me): f"{opponent}'s"}
    asked = " and ".join(
        f"{whose[request.seat]} {_REQUESTS[request.want]} {several_cards(request.count)}"
        for request in deck.requests
    )
    wanted = sum(request.count for request in deck.requests if request.seat == me)
    for seat in deck.unshuffled_by:
        then = f", before {asked}" if asked else ""
        text = f"{deck.name} waits for a shuffle in {whose[seat]} next file{then}."
        yield Wait(deck.name, "shuffle", _who(seat, me), wanted, text)
    if deck.waits_for_dice:
        claimed = sum(each.count for each in deck.requests if each.source == HANDS[me] and each.seat != me)
        yield Wait(deck.name, "dice", None, wanted, f"{deck.name} waits for dice, for {asked}.", claimed)
    places = {HANDS[seat]: f"{whose[seat]} hand" for seat in BOTH}
    for seat in BOTH:
        for pile, number in Counter(slot.pile for slot in deck.shares_owed(seat)).items():
            cards = f"{several_cards(number)} in {places.get(pile, f'its {pile}')}"
            text = f"{deck.name} waits for {whose[seat]} next file to unlock {cards}."
            yield Wait(deck.name, "shares", _who(seat, me), number, text)


def _who(seat: Seat, me: Seat) -> Who:
    return "me" if seat == me else "opponent"
