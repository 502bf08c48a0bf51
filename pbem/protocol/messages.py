"""What players sign. These records are the turn-file format, which docs/protocol.md specifies."""

import hashlib
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

FORMAT = 2
"""That of new matches. A match keeps the format that it began in."""

DICE_SCHEME = "two-party-v1"
MOST_STEPS = 20_000
MOST_ROLLS = 20_000
MOST_REQUESTS = 500

Seat = Literal[0, 1]
"""0 is the inviter and 1 the invited, whichever sides they play."""

Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]
Word = Annotated[str, Meta(max_length=254)]
LONGEST_TEXT = 4000
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Time = Annotated[int, Meta(ge=0, lt=2**37)]
"""Seconds since 1970 began, in UTC."""


def other(seat: Seat) -> Seat:
    return 0 if seat else 1


def digest(label: bytes, *parts: bytes) -> bytes:
    """SHA-256 under a label. Only the last part may vary in length."""
    return hashlib.sha256(b"".join((b"pbem v1 ", label, b"\0", *parts))).digest()


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a message."""


class Keys(Part, frozen=True):
    signing: Hash
    encryption: Hash

    @property
    def fingerprint(self) -> str:
        """128 bits over both keys, in groups that can be read out over the phone."""
        return digest(b"fingerprint", self.signing, self.encryption)[:16].hex(" ", 2)


class DiceCommitment(Part, frozen=True):
    nonce: Hash
    """Fresh for each chain. With the player's secret it gives the chain again."""
    anchor: Hash
    """The hash of the chain's first link."""


class CardKey(Part, frozen=True):
    key: Hash
    proof: Annotated[bytes, Meta(min_length=64, max_length=64)]


class Player(Part, frozen=True):
    name: Word
    email: Word
    keys: Keys
    dice: DiceCommitment
    cards: CardKey | None = None
    """Where no rules are checked, so that the match can have cards."""


class Result(Part, frozen=True):
    winner: Seat | None
    reason: Text
    """The rules' key for the ending; in format 1, a sentence."""


class Standing(Part, frozen=True):
    """A position, and who must write next."""

    state: str
    """The rules system's own encoding."""
    holder: Seat | None
    result: Result | None = None


class Keeper(Part, frozen=True):
    """A third identity that answers draws at once. It sees only keys and hashes."""

    name: Word
    keys: Keys
    address: Word
    """A URL, or a mailbox."""


class Limits(Part, frozen=True):
    """The seconds that each player may use, or 0 for no limit. Only a referee enforces them."""

    move: Count = 0
    match: Count = 0


class Referee(Part, frozen=True):
    """A third person, whose rulings bind both players."""

    name: Word
    email: Word
    """This and the name are the inviter's word, and either may be empty."""
    fingerprint: Annotated[str, Meta(max_length=39, pattern="^[0-9a-f]{4}( [0-9a-f]{4}){7}$")]


class Terms(Part, frozen=True):
    pack: Raw
    scenario: Word
    sides: tuple[Word, Word] | None
    """By seat; None when a bid decides."""
    options: dict[Word, Word]
    revision: Count
    dice: Word
    format: Count = 1
    keeper: Keeper | None = None
    limits: Limits | None = None
    referee: Referee | None = None


class Asked(Part, frozen=True):
    """A roll that is needed."""

    label: Text
    """The rules' key for the roll; in format 1, a sentence."""
    dice: Annotated[int, Meta(ge=1, le=1000)]
    faces: Annotated[int, Meta(ge=1, le=1_000_000)]


class Rolled(Part, frozen=True):
    label: Text
    faces: Annotated[int, Meta(ge=1, le=1_000_000)]
    shown: Annotated[tuple[Count, ...], Meta(max_length=1000)]


class Draw(Part, frozen=True):
    """The writer's half of a draw: their link, and the first rolls that it is for."""

    link: Hash
    asked: Annotated[tuple[Asked, ...], Meta(max_length=MOST_ROLLS)]


class Answer(Part, frozen=True):
    """The other half, and every roll that the two links gave."""

    link: Hash
    rolled: Annotated[tuple[Rolled, ...], Meta(max_length=MOST_ROLLS)]


class KeeperDraw(Part, frozen=True):
    """The writer's half of a draw that a keeper answers."""

    number: Count
    """Counts the appointment's receipts from 1."""
    nonce: Hash
    asked: Annotated[tuple[Asked, ...], Meta(max_length=MOST_ROLLS)]


class KeeperAnswer(Part, frozen=True):
    """The keeper's half, and every roll that the two gave."""

    receipt: bytes
    rolled: Annotated[tuple[Rolled, ...], Meta(max_length=MOST_ROLLS)]


class Opening(Part, frozen=True):
    value: str
    salt: Hash


class CardFact(Part, frozen=True):
    """Something that both players know of the cards."""

    kind: Word
    seat: Seat
    deck: Word
    count: Count = 0
    pile: Word = ""
    titles: tuple[Word, ...] = ()


class Cards(Part, frozen=True):
    """Acts with cards, and what they come to. The reader works the facts out again, and compares."""

    acts: Raw
    facts: tuple[CardFact, ...]


class Step(Part, frozen=True):
    order: str
    seals: dict[Word, Hash] = {}
    opens: dict[Word, Opening] = {}
    attachment: bytes = b""
    cards: Cards | None = None


Sealed = tuple[dict[str, Hash], dict[str, Hash]]
"""By seat, the commitment of each item that is still sealed."""


class Body(Part, frozen=True, kw_only=True, tag_field="type", tag=str.lower):
    comment: Text = ""
    """A word to the opponent."""
    time: Time = 0
    """By its author's clock, which nothing checks. Format 1 has none."""


class Invitation(Body, frozen=True):
    player: Player
    to: Word
    terms: Terms
    start: Standing


class Acceptance(Body, frozen=True):
    player: Player


class Turn(Body, frozen=True):
    sequence: Count
    previous: Hash
    end: Standing
    answer: Answer | None = None
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)] = ()
    draw: Draw | None = None
    memo: bytes = b""
    """What this turn sealed, encrypted for its author alone, so that sent mail is a whole backup."""
    keeper_answer: KeeperAnswer | None = None
    keeper_draw: KeeperDraw | None = None
    link_only: bool = False
    """It answers a draw and nothing more: its author has not accepted the moves before it."""
    cards: Cards | None = None
    """Before any step: the cards that its dice pick, and the shuffles and shares that its author owed."""
    seen: Time = 0
    """When its author took in the message before it, if that is the opponent's. It is their word alone."""

    @property
    def dice(self) -> Answer | KeeperAnswer | None:
        """What it begins with, from either source."""
        return self.answer or self.keeper_answer

    @property
    def has_cards(self) -> bool:
        return bool(self.cards) or any(step.cards for step in self.steps)

    @property
    def rolled(self) -> tuple[Rolled, ...]:
        return self.dice.rolled if self.dice else ()

    @property
    def asked(self) -> tuple[Asked, ...] | None:
        draw = self.draw or self.keeper_draw
        return draw.asked if draw else None


Change = Literal["take-back", "position", "rules", "draw", "links", "void", "keeper", "module", "pause"]


class Note(Body, frozen=True):
    """Stands outside the numbering, and names the last message that its author knew."""

    sequence: Count
    head: Hash


class Refusal(Note, frozen=True):
    """Its head is the message refused."""

    reason: Text
    step: Count = 0
    rule: Word = ""


class Resignation(Note, frozen=True):
    pass


class Closing(Note, frozen=True):
    """Its author takes the match to have ended at its head, and will sign no amendment there."""

    winner: Seat | None = None
    """None for a draw. So a note that follows a resignation cannot be shown as accepting another result."""
    opens: dict[Word, Opening] = {}


Decision = Literal["position", "void", "forfeit", "win", "draw"]


class Ruling(Note, frozen=True):
    """The referee's. Its head is the last message that stays in force, and its comment the reason."""

    number: Count
    keys: Keys
    """The terms hold only their fingerprint."""
    decision: Decision
    end: Standing | None = None
    """The position to go on from, unless it decides the result."""
    sealed: Sealed | None = None
    winner: Seat | None = None


class Proposal(Note, frozen=True):
    change: Change
    end: Standing | None = None
    """The position to go on from, for a take-back, a correction or a new module."""
    sealed: Sealed | None = None
    """For a take-back, what was sealed then."""
    back_to: Count = 0
    """For a take-back, the first turn whose orders are undone."""
    revision: Count = 0
    dice: DiceCommitment | None = None
    voided: Annotated[tuple[bytes, ...], Meta(max_length=100)] = ()
    """The proposer's own last turns, as signed."""
    requests: Annotated[tuple[bytes, ...], Meta(max_length=MOST_REQUESTS)] = ()
    """For the proposer's unsent turns after those, what each asked of the keeper."""
    keeper: Keeper | None = None
    """The one to appoint; a change of keeper without one drops it."""
    until: Time = 0
    """When a pause ends. It begins at the proposal's `time`."""


class Agreement(Note, frozen=True):
    """Consent from the player who does not hold the move. The one who does then signs the amendment."""

    proposal: Hash
    dice: DiceCommitment | None = None


class Amendment(Body, frozen=True):
    """A change that both have signed, or that the referee has ruled. It is numbered like a turn."""

    sequence: Count
    previous: Hash
    proposal: bytes
    """As signed; or the ruling that it carries out."""
    agreement: bytes = b""
    """Needed when the proposal is the amender's own."""
    dice: DiceCommitment | None = None
    link: Hash | None = None
    """The amender's link for a draw that the change cancels, so that all can see what it would have been."""
    receipts: Annotated[tuple[bytes, ...], Meta(max_length=MOST_REQUESTS)] = ()
    """What the keeper answered for the requests that are voided, as far as it could be reached."""
    seen: Time = 0


Message = (
    Invitation
    | Acceptance
    | Turn
    | Amendment
    | Refusal
    | Resignation
    | Proposal
    | Agreement
    | Closing
    | Ruling
)
