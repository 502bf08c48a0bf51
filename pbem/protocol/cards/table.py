"""Where every card lies. Both players hold the same table, and nothing in it is secret."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from pbem.protocol.cards.group import Point, plus
from pbem.protocol.cards.masks import Mask, face_point
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Part, Seat, Word, digest, other

MOST_CARDS = 500
"""In one deck."""
LONGEST_TITLE = 254

Pile = Literal["stock", "discards", "removed", "hand0", "hand1", "table0", "table1"]
"""The stock is the face-down pile to draw from, top card first. Each seat has a hand and a table."""

HANDS: tuple[Pile, Pile] = ("hand0", "hand1")
TABLES: tuple[Pile, Pile] = ("table0", "table1")
PILES: tuple[Pile, ...] = ("stock", "discards", "removed", *HANDS, *TABLES)
BOTH: tuple[Seat, ...] = (0, 1)

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

Want = Literal["draw", "look", "flip", "take-random", "discard-random"]


class Face(Part, frozen=True):
    title: Annotated[str, Meta(min_length=1, max_length=LONGEST_TITLE)]
    picture: Word = ""
    """The name of an image in the match's module."""


class Demand(Part, frozen=True):
    """A share that a seat owes, and where the card goes back to if they decline."""

    seat: Seat
    pile: Pile
    height: int
    """Of cards that left one pile, the first to leave has the greatest."""


class Card(Part, frozen=True):
    """It is either known to both by its face, or masked."""

    face: int | None = None
    """An index into its deck's faces."""
    mask: Mask | None = None
    locks: tuple[Seat, ...] = ()
    """Whose keys the mask is under."""
    readers: tuple[Seat, ...] = ()
    """Who has the right to see it."""
    demands: tuple[Demand, ...] = ()

    def is_readable_by(self, seat: Seat) -> bool:
        return other(seat) not in self.locks

    def needs_share_of(self, seat: Seat) -> bool:
        return seat in self.locks and other(seat) in self.readers

    def demand_on(self, seat: Seat) -> Demand | None:
        return next((demand for demand in self.demands if demand.seat == seat), None)

    def with_readers(self, readers: Iterable[Seat], source: Pile, height: int = 0) -> "Card":
        """Any share that this makes owed is demanded of a card in `source`."""
        if not self.mask:
            return self
        card = replace(self, readers=tuple(sorted(set(readers))))
        debtors = filter(card.needs_share_of, BOTH)
        demands = (self.demand_on(seat) or Demand(seat, source, height) for seat in debtors)
        return replace(card, demands=tuple(demands))


class Request(Part, frozen=True):
    """Cards that a player is to get, once the stock is shuffled or dice have picked them."""

    want: Want
    seat: Seat
    count: int
    is_rolling: bool = False
    """The open draw was asked for after this, so its dice are the ones that pick."""

    @property
    def source(self) -> Pile:
        if self.want == "take-random":
            return HANDS[other(self.seat)]
        return HANDS[self.seat] if self.want == "discard-random" else "stock"

    @property
    def target(self) -> Pile:
        if self.want == "look":
            return "stock"
        return HANDS[self.seat] if self.want in ("draw", "take-random") else "discards"


class Slot(NamedTuple):
    pile: Pile
    place: int


class Sighting(NamedTuple):
    """Someone may have seen a card that nobody had chosen. No amendment has it dealt anew."""

    deck: str
    mask: Mask
    """As it was before."""
    pile: Pile
    card: Card


class Deck(Struct):
    name: str
    owner: Seat | None
    """None if it is shared."""
    faces: tuple[Face, ...]
    piles: dict[Pile, list[Card]]
    unshuffled_by: tuple[Seat, ...] = ()
    """Who must shuffle the stock before a card leaves it."""
    requests: tuple[Request, ...] = ()
    pinned: int = 0
    """Of an own deck, how many top cards dice have already picked."""
    unmixed: tuple[Seat, ...] = ()
    """Whose hands hold cards that came at different times, so that a card's place tells when it came."""

    @property
    def holders(self) -> tuple[Seat, ...]:
        """Whose keys the stock is under."""
        return BOTH if self.owner is None else (self.owner,)

    @property
    def waits_for_dice(self) -> bool:
        return bool(self.requests) and not self.unshuffled_by

    def copy(self) -> "Deck":
        return replace(self, piles={pile: list(cards) for pile, cards in self.piles.items()})

    def card(self, slot: Slot) -> Card:
        return self.piles[slot.pile][slot.place]

    def masks(self, slots: list[Slot]) -> list[Mask]:
        return [mask for slot in slots if (mask := self.card(slot).mask)]

    def slots(self, *piles: Pile) -> Iterator[Slot]:
        return (Slot(pile, place) for pile in piles for place in range(len(self.piles[pile])))

    def put(self, pile: Pile, cards: Iterable[Card]) -> None:
        if pile in HANDS and self.piles[pile]:
            self.unmixed = tuple(seat for seat in BOTH if seat in self.unmixed or pile == HANDS[seat])
        self.piles[pile] += cards

    def shares_owed(self, seat: Seat) -> list[Slot]:
        return [slot for slot in self.slots(*PILES) if self.card(slot).needs_share_of(seat)]

    def owes_shuffle(self, seat: Seat) -> bool:
        """An own deck's shuffle waits for any card in it that only the other player can read."""
        is_ready = self.owner is None or all(card.is_readable_by(seat) for card in self.piles["stock"])
        return seat in self.unshuffled_by and is_ready

    def stock_under(self, seat: Seat) -> list[Slot]:
        """The cards of a shared stock that are under this key alone."""
        slots = self.slots("stock") if self.owner is None else ()
        return [slot for slot in slots if self.card(slot).locks == (seat,)]

    def shuffled_slots(self, seat: Seat, pile: Pile) -> list[Slot]:
        """What a shuffle takes in: a whole stock, or the cards of a hand that its holder can read."""
        return [slot for slot in self.slots(pile) if pile == "stock" or self.card(slot).is_readable_by(seat)]

    def is_looked_at(self, seat: Seat, place: int) -> bool:
        """Whether the player has seen the card at this place in the stock."""
        card = self.piles["stock"][place]
        is_fixed = not self.unshuffled_by and (self.owner is None or place < self.pinned)
        return is_fixed and card.is_readable_by(seat)


class Table(Struct):
    match: bytes
    signing_keys: tuple[bytes, bytes]
    keys: tuple[Point, Point]
    """Empty in a match that can have no cards."""
    decks: dict[str, Deck] = {}
    allowances: tuple[dict[str, int], dict[str, int]] = msgspec.field(default_factory=lambda: ({}, {}))
    """By seat and deck, how many more cards that player's unattended answers may deal the other."""

    @property
    def hash(self) -> bytes:
        """Empty while there is no deck."""
        return digest(b"card table", msgspec.json.encode(self)) if self.decks else b""

    @property
    def waits_for_dice(self) -> bool:
        return any(deck.waits_for_dice for deck in self.decks.values())

    def waits_for(self, seat: Seat) -> bool:
        return any(deck.owes_shuffle(seat) or deck.shares_owed(seat) for deck in self.decks.values())

    def copy(self) -> "Table":
        decks = {name: deck.copy() for name, deck in self.decks.items()}
        return replace(self, decks=decks, allowances=(dict(self.allowances[0]), dict(self.allowances[1])))

    def key_of(self, holders: tuple[Seat, ...]) -> Point:
        return plus(*(self.keys[seat] for seat in holders))

    def point(self, deck: Deck, face: int) -> Point:
        return face_point(self.match, deck.name, face)

    def face_at(self, deck: Deck, point: Point) -> int:
        """The proofs leave no way for a bare card to be anything but one of its deck's."""
        return next(face for face in range(len(deck.faces)) if self.point(deck, face) == point)

    def masked(self, deck: Deck, slots: list[Slot], key: Point) -> list[Mask]:
        """The cards as they go into a shuffle."""
        cards = map(deck.card, slots)
        return [card.mask or Mask.of(self.point(deck, card.face or 0), key) for card in cards]


def cards_left(pile: list[Card], taken: Iterable[int]) -> list[Card]:
    places = set(taken)
    return [card for place, card in enumerate(pile) if place not in places]


def illegal(message: str, reason: str = "illegal-card") -> Foul:
    return Foul(reason, message)


def is_plain_name(name: str) -> bool:
    """It cannot pass for a line of pbem's own, and a player can type it."""
    return name == " ".join(name.split()) and not _CONTROLS.search(name)
