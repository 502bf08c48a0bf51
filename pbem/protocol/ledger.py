"""Where a match stands after a message. Both players hold the same ledger."""

from pbem.protocol.clock import Clock
from pbem.protocol.messages import (
    DiceCommitment,
    Draw,
    Keeper,
    KeeperDraw,
    Keys,
    Message,
    Part,
    Proposal,
    Sealed,
    Seat,
    Standing,
    digest,
    other,
)

LINKS = 65_536
"""The length of a dice chain."""


class Links(Part, frozen=True):
    """What is public of one player's dice chain."""

    nonce: bytes
    start: int
    shown: int
    """The draw that `link` belongs to."""
    link: bytes

    @classmethod
    def begin(cls, commitment: DiceCommitment, start: int = 0) -> "Links":
        return cls(commitment.nonce, start, start, commitment.anchor)


class OpenDraw(Part, frozen=True):
    number: int
    opener: Seat
    draw: Draw

    def links(self, answer: bytes) -> tuple[bytes, bytes]:
        """Both links, by seat."""
        return (answer, self.draw.link) if self.opener else (self.draw.link, answer)


class Appointment(Part, frozen=True):
    """One term of a keeper's service."""

    keeper: Keeper
    id: bytes
    """The hash of the invitation or proposal that made it. A second answer to that opens no new book."""
    count: int = 0
    receipt: bytes = b""
    """The last that the chain has shown, whose number is `count`."""
    has_ended: bool = False
    voided: tuple[tuple[int, bytes], ...] = ()
    """The numbers and hashes of turns that asked it for dice, and were voided by agreement."""


class OpenKeeperDraw(Part, frozen=True):
    appointment: int
    """An index into the ledger's appointments."""
    opener: Seat
    sequence: int
    turn: bytes
    draw: KeeperDraw


class Ledger(Part, frozen=True):
    match: bytes
    keys: tuple[Keys, Keys]
    links: tuple[Links, Links]
    revision: int
    sequence: int
    head: bytes
    standing: Standing
    sealed: Sealed
    draws: int = 0
    """How many draws have been opened or spent. It never goes down."""
    open: OpenDraw | None = None
    format: int = 1
    appointments: tuple[Appointment, ...] = ()
    at_keeper: OpenKeeperDraw | None = None
    """The draw that waits for its receipt to be shown. It and `open` are never both there."""
    cards: bytes = b""
    """The hash of the card table, once there is one. `pbem.protocol.cards` follows the table itself."""
    clock: Clock | None = None
    """Format 1 has no dates, and so none."""
    referee: str = ""
    """The fingerprint of the one whom the terms name."""
    rulings: int = 0
    """The number of the last ruling that was carried out."""
    writer: Seat | None = None
    """Who signed the head. It is kept only where there is a referee."""

    @property
    def next_writer(self) -> Seat:
        """Who would carry out a ruling: the holder or, once the game is over, the reader of the head."""
        holder = self.standing.holder
        return other(self.writer or 0) if holder is None else holder

    @property
    def appointment(self) -> Appointment | None:
        """The one in force."""
        return next((last for last in self.appointments[-1:] if not last.has_ended), None)

    def seat_of(self, author: bytes) -> Seat | None:
        return 0 if author == self.keys[0].signing else 1 if author == self.keys[1].signing else None

    @property
    def position_hash(self) -> str:
        return position_hash(self.standing, self.sealed)


def lapsed_appointment(ledger: Ledger, hash: bytes, note: Message) -> Appointment | None:
    """The one that a note proposed, if the chain has gone on without it."""
    if not (isinstance(note, Proposal) and note.keeper and note.sequence < ledger.sequence):
        return None
    was_made = any(appointment.id == hash for appointment in ledger.appointments)
    return None if was_made else Appointment(note.keeper, hash, has_ended=True)


def position_hash(standing: Standing, sealed: Sealed) -> str:
    commitments = b"".join(sorted(commitment for items in sealed for commitment in items.values()))
    return digest(b"position", digest(b"sealed", commitments), standing.state.encode()).hex()
