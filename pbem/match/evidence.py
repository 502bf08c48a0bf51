"""What signed messages prove, whichever record holds them and whether or not its chain does."""

from typing import NamedTuple

from pbem.protocol.amendments import proposal_in, ruling_in
from pbem.protocol.chain import author_of
from pbem.protocol.endings import LastWords
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Closing, Note, Refusal, Resignation, Ruling, Seat, Turn
from pbem.protocol.rulings import read_ruling
from pbem.protocol.signed import Signed
from pbem.protocol.stances import Stance, stances_of


class Place(NamedTuple):
    seat: Seat
    sequence: int


class Double(NamedTuple):
    place: Place
    what: str
    """Words to follow "signed"."""


class Evidence:
    def __init__(self, ledger: Ledger, acceptance: bytes) -> None:
        self.chain = {ledger.match: 0}
        """The number of each message in force, by its hash."""
        self.voided: set[bytes] = set()
        self.last_words = LastWords()
        self.refusals: list[tuple[Seat, Refusal]] = []
        self.signers: set[Seat] = set()
        """Who has signed anything since the acceptance."""
        self._opening = ledger
        self._places: dict[Place, set[bytes]] = {Place(1, 0): {acceptance}}
        self._stances: dict[tuple[Seat, Stance], int] = {}
        self._weighed: set[bytes] = set()

    @property
    def doubles(self) -> list[Double]:
        twice = [
            Double(place, f"two different messages numbered {place.sequence}")
            for place, hashes in self._places.items()
            if len(hashes) > 1
        ]
        return twice + [
            Double(Place(seat, sequence), f"{stance.contradiction}, at {sequence}")
            for (seat, stance), sequence in self._stances.items()
            if stance.is_for and (seat, stance.opposite) in self._stances
        ]

    @property
    def set_aside(self) -> list[Place]:
        """Turns and amendments that are neither in force nor voided by agreement."""
        accounted_for = self.chain.keys() | self.voided
        places = (
            place for place, hashes in self._places.items() if place.sequence and hashes - accounted_for
        )
        return sorted(places, key=lambda place: place.sequence)

    def is_in_chain(self, hash: bytes) -> bool:
        return hash in self.chain

    def voids_next_turn(self, ledger: Ledger) -> bool:
        """Whether a ruling waits to be carried out on the chain so far."""
        return self.last_words.due_ruling(ledger, self.is_in_chain) is not None

    def beyond(self, other: "Evidence") -> set[bytes]:
        """The messages of this chain that the other neither has in force nor has voided."""
        return self.chain.keys() - other.chain.keys() - other.voided

    def backers(self, messages: set[bytes]) -> set[Seat]:
        """Who has signed one of these, or closed the match at one."""
        authors = {place.seat for place, hashes in self._places.items() if hashes & messages}
        if self._opening.match in messages:  # It stands for the acceptance, on which every message rests.
            return self.signers | {1}
        return authors | {seat for seat, note in self.last_words.closings if note.head in messages}

    def follow(self, signed: Signed) -> None:
        """Take a message that has passed as the next of the chain."""
        self.chain[signed.hash] = getattr(signed.message, "sequence", 0)
        self.weigh(signed)
        if isinstance(signed.message, Amendment):
            if ruled := ruling_in(signed.message):
                self.weigh(ruled)
            for turn in map(Signed, proposal_in(signed.message).voided):
                self.voided.add(turn.hash)
                self.weigh(turn)

    def weigh_acceptance(self, signed: Signed) -> None:
        self._places[Place(1, 0)].add(signed.hash)

    def weigh(self, signed: Signed) -> None:
        """Take any message whose signature is good. Raises `BadFile` unless it is of this match."""
        if signed.hash in self._weighed:
            return
        if isinstance(signed.message, Ruling):
            self.last_words.rulings.append(read_ruling(self._opening, signed))
        else:
            self._weigh_players(author_of(self._opening, signed), signed)
        self._weighed.add(signed.hash)

    def _weigh_players(self, seat: Seat, signed: Signed) -> None:
        message = signed.message
        self.signers.add(seat)
        if isinstance(message, Turn | Amendment):
            self._places.setdefault(Place(seat, message.sequence), set()).add(signed.hash)
        elif isinstance(message, Resignation):
            self.last_words.resigned.add(seat)
        elif isinstance(message, Closing):
            self.last_words.closings.append((seat, message))
        elif isinstance(message, Refusal):
            self.refusals.append((seat, message))
        if isinstance(message, Note | Amendment):
            self._stances |= {(seat, stance): message.sequence for stance in stances_of(message)}
