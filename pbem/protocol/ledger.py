"""Where a match stands after a message. Both players hold the same ledger."""

from pbem.protocol.messages import (
    DiceCommitment,
    Draw,
    Keys,
    Part,
    Sealed,
    Seat,
    Standing,
    digest,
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

    def seat_of(self, author: bytes) -> Seat | None:
        return 0 if author == self.keys[0].signing else 1 if author == self.keys[1].signing else None

    @property
    def position_hash(self) -> str:
        return position_hash(self.standing, self.sealed)


def position_hash(standing: Standing, sealed: Sealed) -> str:
    commitments = b"".join(sorted(commitment for items in sealed for commitment in items.values()))
    return digest(b"position", digest(b"sealed", commitments), standing.state.encode()).hex()
