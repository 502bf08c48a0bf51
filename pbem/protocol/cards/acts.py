"""What a player signs about cards."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from pbem.protocol.cards.table import HANDS, MOST_CARDS, TABLES, Face, Pile, Want
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Count, Part, Seat, other

MOST_ACTS = 2000
"""In one turn."""
LONGEST_NAME = 60

Faces = Annotated[tuple[Face, ...], Meta(min_length=1, max_length=MOST_CARDS)]
Verb = Literal["play", "lay", "discard", "remove", "show", "give", "take", "return"]


class OnDeck(Part, frozen=True, tag_field="act", tag=str.lower):
    deck: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]


class Declare(OnDeck, frozen=True):
    faces: Faces
    owner: Seat | None = None


class Add(OnDeck, frozen=True):
    """New cards, which are shuffled into the stock."""

    faces: Faces


class Reshuffle(OnDeck, frozen=True):
    with_discards: bool


class Ask(OnDeck, frozen=True):
    want: Want
    seat: Seat
    """Who is to get the cards."""
    count: Annotated[int, Meta(ge=1, le=MOST_CARDS)]


class Move(OnDeck, frozen=True):
    """Cards that their mover can read. Face up, they come with the mover's shares."""

    verb: Verb
    pile: Pile
    places: Annotated[tuple[Count, ...], Meta(min_length=1, max_length=MOST_CARDS)]
    face_down: bool = False
    shares: bytes = b""
    proof: bytes = b""


class Allow(OnDeck, frozen=True):
    """From now, the author's unattended answers may deal the recipient this many cards in all."""

    recipient: Seat
    count: Count


class Decline(OnDeck, frozen=True):
    """The author gives none of the shares that they owe in the deck, and its waiting requests are dropped."""


class Shuffle(OnDeck, frozen=True):
    pile: Pile
    masks: bytes
    proof: bytes


class Shares(OnDeck, frozen=True):
    """All that the author owes in the deck. It names no card, so it can be for none but the table's."""

    shares: bytes
    proof: bytes


class Relock(OnDeck, frozen=True):
    """The author's layer, added to each card of a shared stock that is under the other key alone."""

    shares: bytes
    proof: bytes


class Rekey(OnDeck, frozen=True):
    """Each card of a shared stock that is under the author's key alone, now under both."""

    masks: bytes
    proof: bytes


Reply = Shuffle | Shares | Decline | Relock | Rekey
Act = Declare | Add | Reshuffle | Ask | Move | Allow | Reply

_DECODER: msgspec.json.Decoder[list[Act]] = msgspec.json.Decoder(
    Annotated[list[Act], Meta(max_length=MOST_ACTS)]
)


class Route(NamedTuple):
    """Where a verb may take cards from, and where it puts them."""

    sources: tuple[Pile, ...]
    target: Pile | None
    """None leaves them where they are."""
    may_be_face_down: bool = False


def route(verb: Verb, seat: Seat) -> Route:
    hand, table, their_hand = HANDS[seat], TABLES[seat], HANDS[other(seat)]
    return {
        "play": Route((hand, table), "discards"),
        "lay": Route((hand,), table, may_be_face_down=True),
        "discard": Route((hand, table, "stock"), "discards", may_be_face_down=True),
        "remove": Route((hand, table, "discards"), "removed", may_be_face_down=True),
        "show": Route((hand, table, "discards", "removed"), None),
        "give": Route((hand,), their_hand),
        "take": Route((their_hand, "discards", table, "stock", "removed"), hand, may_be_face_down=True),
        "return": Route((hand, table, "discards", "removed"), "stock", may_be_face_down=True),
    }[verb]


def read_acts(data: msgspec.Raw) -> list[Act]:
    try:
        return _DECODER.decode(data)
    except (ValueError, RecursionError) as error:
        raise Foul("malformed", f"The acts with cards cannot be read ({str(error)[:200]}).") from error


def write_acts(acts: list[Act]) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(acts))
