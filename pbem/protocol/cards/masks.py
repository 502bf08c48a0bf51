"""A card face down is an ElGamal ciphertext, with a layer for each key that it is under."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pbem.protocol.cards.group import (
    BASE,
    IDENTITY,
    Point,
    hash_to_point,
    minus,
    plus,
    random_scalar,
    read_points,
    times,
)
from pbem.protocol.cards.proofs import Author, Claim
from pbem.protocol.faults import Foul
from pbem.protocol.messages import digest


class Mask(NamedTuple):
    """`r·G` and `face + r·key`. A player's layer is their secret times the first."""

    handle: Point
    body: Point

    @classmethod
    def of(cls, face: Point, key: Point) -> "Mask":
        """A card that everyone knows, with 1 for its randomness."""
        return cls(BASE, plus(face, key))

    def remasked(self, key: Point, randomness: int) -> "Mask":
        return Mask(plus(self.handle, times(randomness, BASE)), plus(self.body, times(randomness, key)))

    def without(self, layer: Point) -> "Mask":
        return Mask(self.handle, minus(self.body, layer))

    def under(self, layer: Point) -> "Mask":
        return Mask(self.handle, plus(self.body, layer))


def face_point(match: bytes, deck: str, index: int) -> Point:
    return hash_to_point(b"card", match + digest(b"deck", deck.encode()) + index.to_bytes(4, "big"))


def write_masks(masks: Iterable[Mask]) -> bytes:
    return b"".join(point for mask in masks for point in mask)


def read_masks(data: bytes, number: int) -> list[Mask]:
    points = read_points(data, 2 * number)
    return list(map(Mask, points[::2], points[1::2]))


def give_shares(author: Author, secret: int, masks: Sequence[Mask]) -> tuple[bytes, bytes]:
    """The author's layer of each mask, and one proof for them all."""
    shares = b"".join(times(secret, mask.handle) for mask in masks)
    return shares, _share_claim(author, times(secret, BASE), masks, shares).prove([secret])


def check_shares(author: Author, key: Point, masks: Sequence[Mask], shares: bytes, proof: bytes) -> None:
    layers = read_points(shares, len(masks))
    if not _share_claim(author, key, masks, shares).is_proved([key, *layers], proof):
        raise Foul("false-share", "A share of a card is not the one that its author's key gives.")


def rekey(author: Author, secret: int, joint: Point, masks: Sequence[Mask]) -> tuple[bytes, bytes]:
    """Put cards that are under the author's key alone under both, without showing them. Gives a proof too."""
    randomness = [random_scalar() for _ in masks]
    rekeyed = write_masks(
        Mask(times(r, BASE), plus(mask.body, times(-secret, mask.handle), times(r, joint)))
        for mask, r in zip(masks, randomness, strict=True)
    )
    claim = _rekey_claim(author, times(secret, BASE), joint, masks, rekeyed)
    return rekeyed, claim.prove([secret, *randomness])


def check_rekey(
    author: Author, key: Point, joint: Point, masks: Sequence[Mask], rekeyed: bytes, proof: bytes
) -> None:
    totals = [key]
    for old, new in zip(masks, read_masks(rekeyed, len(masks)), strict=True):
        totals += [new.handle, minus(new.body, old.body)]
    if not _rekey_claim(author, key, joint, masks, rekeyed).is_proved(totals, proof):
        raise Foul("false-share", "A card that goes back into its deck is not the one that it was.")


def _share_claim(author: Author, key: Point, masks: Sequence[Mask], shares: bytes) -> Claim:
    sums = [{0: BASE}, *({0: mask.handle} for mask in masks)]
    return Claim(b"card shares", author, key + write_masks(masks) + shares, sums)


def _rekey_claim(author: Author, key: Point, joint: Point, masks: Sequence[Mask], rekeyed: bytes) -> Claim:
    sums = [{0: BASE}]
    for randomness, mask in enumerate(masks, 1):
        sums += [{randomness: BASE}, {0: minus(IDENTITY, mask.handle), randomness: joint}]
    return Claim(b"card rekey", author, key + joint + write_masks(masks) + rekeyed, sums)
