"""What the journal keeps beside the messages."""

from msgspec import Struct

from pbem.engine.nodes import Event
from pbem.protocol.messages import Answer, Cards, KeeperAnswer, Opening, Referee, Seat, Standing, Step


class Person(Struct, frozen=True):
    name: str
    email: str
    fingerprint: str = ""
    """Empty until an invitation is accepted."""


class Header(Struct, frozen=True):
    """What a match is, so that finding and listing matches need not open their packs."""

    invitation: bytes
    game: str
    title: str
    scenario: str
    scenario_title: str
    side_names: dict[str, str]
    seat: Seat
    me: Person
    opponent: Person
    match: bytes = b""
    is_in_words: bool = False
    """It has no map, counters or module."""
    referee: Referee | None = None

    @property
    def names(self) -> tuple[str, str]:
        """The players', by seat."""
        return (self.opponent.name, self.me.name) if self.seat else (self.me.name, self.opponent.name)


class Scene(Struct, frozen=True):
    """A position in a few words, so that `status` need not load the rules."""

    seats: tuple[str, ...]
    turn: str
    phase: str
    prompt: str
    result: str = ""
    """How the rules word the ending, once there is one."""


class SavedDraft(Struct, frozen=True):
    """A turn that is not yet signed."""

    basis: str
    """The position and draw that it starts from."""
    answer: Answer | None
    steps: tuple[Step, ...]
    given: tuple[int, ...]
    """Which of the steps the player gave; the rest were automatic."""
    secrets: dict[str, Opening]
    """What the steps seal, by commitment."""
    events: tuple[Event, ...]
    end: Standing
    scene: Scene
    keeper_answer: KeeperAnswer | None = None
    needs_dice: bool = False
    replies: Cards | None = None
    """What it begins with, where the match has cards."""
    remarks: tuple[tuple[int, str], ...] = ()
    """Words for the opponent, each with the number of orders that had been given when it was said."""

    @property
    def dice(self) -> Answer | KeeperAnswer | None:
        return self.answer or self.keeper_answer


class Arrived(Struct, frozen=True):
    """When the opponent's last message in the chain was taken in, by this computer's clock."""

    head: bytes
    time: int


class KeptReceipt(Struct, frozen=True):
    """The keeper's answer to the player's last turn, until their next one shows it."""

    turn: bytes
    receipt: bytes


class Challenge(Struct, frozen=True):
    """A question for a keeper's count."""

    moment: int
    head: bytes
    salt: bytes
    after: int
    last: bytes
    is_final: bool
    """The appointment had ended."""


class KeptCount(Struct, frozen=True, forbid_unknown_fields=True):
    """A keeper's count, as a record holds it: what the challenge was made of, and the later receipts."""

    head: bytes
    salt: bytes
    count: bytes
    receipts: tuple[bytes, ...]


class Dropped(Struct, frozen=True):
    """The opponent was found to have dropped a roll, when the chain ended at `head`."""

    head: bytes
    sequence: int


class LostSitting(Struct, frozen=True):
    """Turns that another copy of the match signed and never sent, known only by their requests."""

    first: int
    requests: tuple[bytes, ...]
