"""Proofs that their author knows scalars which satisfy linear equations over points, and show nothing else.

Schnorr's proof, Chaum and Pedersen's, and the last stage of a proof of shuffle are all of this one kind.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pbem.protocol.cards.group import (
    Point,
    combine,
    hash_to_scalar,
    plus,
    random_scalar,
    read_scalars,
    times,
    write_scalars,
)

Sum = dict[int, Point]
"""One side of an equation: the point that each secret multiplies, by the secret's index."""


class Author(NamedTuple):
    """Whose a proof is, and in which match. It is worthless to anyone else, or anywhere else."""

    match: bytes
    signing_key: bytes


@dataclass(frozen=True)
class Claim:
    purpose: bytes
    author: Author
    statement: bytes
    """Every point from which the equations and their totals are worked out."""
    sums: Sequence[Sum]

    def prove(self, secrets: Sequence[int]) -> bytes:
        blinds = [random_scalar() for _ in secrets]
        challenge = self._challenge([_evaluate(terms, blinds) for terms in self.sums])
        responses = (blind - challenge * secret for blind, secret in zip(blinds, secrets, strict=True))
        return write_scalars([challenge, *responses])

    def is_proved(self, totals: Sequence[Point], proof: bytes) -> bool:
        """Whether the proof's author knows secrets that make each sum its total."""
        secrets = 1 + max(index for terms in self.sums for index in terms)
        challenge, *responses = read_scalars(proof, 1 + secrets)
        commitments = [
            plus(_evaluate(terms, responses), times(challenge, total))
            for terms, total in zip(self.sums, totals, strict=True)
        ]
        return challenge == self._challenge(commitments)

    def _challenge(self, commitments: Sequence[Point]) -> int:
        return hash_to_scalar(self.purpose, *self.author, self.statement, b"".join(commitments))


def _evaluate(terms: Sum, scalars: Sequence[int]) -> Point:
    return combine((scalars[index] for index in terms), terms.values())
