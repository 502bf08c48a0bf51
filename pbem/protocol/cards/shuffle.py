"""Terelius and Wikström's proof of shuffle: the new pile holds the old one's cards, in an order kept secret.

It follows Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable Re-Encryption Mix-Nets".
The shuffler commits to a permutation. A hash then gives each card a weight, and the shuffler proves that the
commitment moves the weights without changing their product, and that both piles have the same weighted sum.
"""

import secrets
from collections.abc import Sequence
from math import prod

from pbem.protocol.cards.group import (
    BASE,
    IDENTITY,
    SIZE,
    Point,
    combine,
    hash_to_point,
    hash_to_scalar,
    minus,
    plus,
    random_scalar,
    read_points,
    times,
    write_scalars,
)
from pbem.protocol.cards.masks import Mask, read_masks, write_masks
from pbem.protocol.cards.proofs import Author, Claim
from pbem.protocol.faults import Foul

_FIRST_WEIGHT = 4
"""The secrets are four sums of randomness, then each moved weight, then each link's randomness."""


def shuffle(author: Author, key: Point, pile: Sequence[Mask]) -> tuple[bytes, bytes]:
    """The pile in a random order under fresh randomness, and the proof."""
    order = secrets.SystemRandom().sample(range(len(pile)), len(pile))
    randomness = [random_scalar() for _ in pile]
    shuffled = [pile[old].remasked(key, randomness[old]) for old in order]
    return write_masks(shuffled), prove_shuffle(author, key, pile, shuffled, order, randomness)


def prove_shuffle(
    author: Author,
    key: Point,
    pile: Sequence[Mask],
    shuffled: Sequence[Mask],
    order: Sequence[int],
    randomness: Sequence[int],
) -> bytes:
    """`order` gives the old place of each new card, and `randomness` what was added to each old one."""
    start, *generators = _generators(len(pile))
    blinds = [random_scalar() for _ in pile]
    commitments = [times(blind, BASE) for blind in blinds]
    for generator, old in zip(generators, order, strict=True):
        commitments[old] = plus(commitments[old], generator)
    statement = key + write_masks([*pile, *shuffled]) + b"".join(commitments)
    weights = _weights(author, statement, len(pile))
    moved = [weights[old] for old in order]

    links, link_blinds, chain_blind = [start], [random_scalar() for _ in pile], 0
    for weight, blind in zip(moved, link_blinds, strict=True):
        links.append(plus(times(blind, BASE), times(weight, links[-1])))
        chain_blind = blind + weight * chain_blind
    chain = links[1:]

    sums = [sum(blinds), chain_blind, _weighted(weights, blinds), _weighted(weights, randomness)]
    proof = _claim(author, key, shuffled, statement, chain).prove([*sums, *moved, *link_blinds])
    return b"".join((*commitments, *chain, proof))


def check_shuffle(author: Author, key: Point, pile: Sequence[Mask], masks: bytes, proof: bytes) -> None:
    size = len(pile)
    shuffled = read_masks(masks, size)
    points = read_points(proof[: 2 * size * SIZE], 2 * size)
    commitments, chain = points[:size], points[size:]
    start, *generators = _generators(size)
    statement = key + write_masks(pile) + masks + b"".join(commitments)
    weights = _weights(author, statement, size)
    totals = [
        minus(plus(*commitments), plus(*generators)),
        minus(chain[-1], times(prod(weights), start)),
        combine(weights, commitments),
        combine(weights, (mask.handle for mask in pile)),
        combine(weights, (mask.body for mask in pile)),
        *chain,
    ]
    if not _claim(author, key, shuffled, statement, chain).is_proved(totals, proof[2 * size * SIZE :]):
        raise Foul("false-shuffle", "A shuffle does not prove that it kept the same cards.")


def _claim(
    author: Author, key: Point, shuffled: Sequence[Mask], statement: bytes, chain: Sequence[Point]
) -> Claim:
    size = len(shuffled)
    start, *generators = _generators(size)
    moved = range(_FIRST_WEIGHT, _FIRST_WEIGHT + size)
    handles, bodies = zip(*shuffled, strict=True)
    sums = [
        {0: BASE},
        {1: BASE},
        {2: BASE, **dict(zip(moved, generators, strict=True))},
        {3: minus(IDENTITY, BASE), **dict(zip(moved, handles, strict=True))},
        {3: minus(IDENTITY, key), **dict(zip(moved, bodies, strict=True))},
        *({weight: link, weight + size: BASE} for weight, link in zip(moved, [start, *chain], strict=False)),
    ]
    return Claim(b"card shuffle", author, statement + b"".join(chain), sums)


def _generators(size: int) -> list[Point]:
    """The start of the chain, and then one for each place in the pile."""
    return [hash_to_point(b"card generator", index.to_bytes(4, "big")) for index in range(size + 1)]


def _weights(author: Author, statement: bytes, size: int) -> list[int]:
    seed = write_scalars([hash_to_scalar(b"card weights", *author, statement)])
    return [hash_to_scalar(b"card weight", seed, index.to_bytes(4, "big")) for index in range(size)]


def _weighted(weights: Sequence[int], scalars: Sequence[int]) -> int:
    return sum(weight * scalar for weight, scalar in zip(weights, scalars, strict=True))
