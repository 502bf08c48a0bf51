"""The prime-order subgroup of Ed25519, written additively. libsodium does the arithmetic on points."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import count

from nacl import bindings, exceptions

from pbem.protocol.faults import Foul
from pbem.protocol.messages import digest

Point = bytes

SIZE = 32
"""Of a point or a scalar, in bytes."""
ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY: Point = (1).to_bytes(SIZE, "little")
BASE: Point = bytes.fromhex("58" + "66" * 31)


def random_scalar() -> int:
    return 1 + secrets.randbelow(ORDER - 1)


def times(scalar: int, point: Point) -> Point:
    scalar %= ORDER
    if scalar == 0 or point == IDENTITY:  # libsodium refuses both, and a false proof may hold either.
        return IDENTITY
    if point == BASE:
        return bindings.crypto_scalarmult_ed25519_base_noclamp(write_scalars([scalar]))
    return bindings.crypto_scalarmult_ed25519_noclamp(write_scalars([scalar]), point)


def plus(*points: Point) -> Point:
    return reduce(bindings.crypto_core_ed25519_add, points)


def minus(point: Point, taken: Point) -> Point:
    return bindings.crypto_core_ed25519_sub(point, taken)


def combine(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    return plus(*(times(scalar, point) for scalar, point in zip(scalars, points, strict=True)))


def hash_to_scalar(label: bytes, *parts: bytes) -> int:
    """Each part is hashed with its length, so that no two lists of parts give the same bytes."""
    framed = b"".join(len(part).to_bytes(4, "big") + part for part in parts)
    return int.from_bytes(hashlib.sha512(b"pbem v1 " + label + b"\0" + framed).digest(), "little") % ORDER


@lru_cache(maxsize=4096)
def hash_to_point(label: bytes, data: bytes) -> Point:
    """A point whose logarithm nobody knows: eight times the first hash that lies on the curve."""
    for attempt in count():
        point = digest(label, attempt.to_bytes(4, "big"), data)
        with suppress(exceptions.RuntimeError):
            for _ in range(3):
                point = plus(point, point)
            return point
    raise AssertionError("half of all hashes lie on the curve")


def read_points(data: bytes, number: int) -> list[Point]:
    """Points from outside. Each must be canonical, in the subgroup, and not the identity."""
    points = _split(data, number)
    if not all(map(bindings.crypto_core_ed25519_is_valid_point, points)):
        raise Foul("bad-point", "The cards hold a point that is not in the group.")
    return points


def read_scalars(data: bytes, number: int) -> list[int]:
    scalars = [int.from_bytes(part, "little") for part in _split(data, number)]
    if any(scalar >= ORDER for scalar in scalars):
        raise Foul("malformed", "A proof about cards holds a number that is not reduced.")
    return scalars


def write_scalars(scalars: Iterable[int]) -> bytes:
    return b"".join((scalar % ORDER).to_bytes(SIZE, "little") for scalar in scalars)


def _split(data: bytes, number: int) -> list[bytes]:
    if len(data) != number * SIZE:
        raise Foul("malformed", "Some cards, or a proof about them, have the wrong length.")
    return [data[start : start + SIZE] for start in range(0, len(data), SIZE)]
