"""Two-party dice: each player commits to a chain of links, and a draw takes one link from each."""

import os
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import count

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pbem.protocol.keys import Secret, lock, unlock
from pbem.protocol.ledger import LINKS, Links
from pbem.protocol.messages import DiceCommitment

_LABEL = b"pbem v1 link\0"
_STRIDE = 256


def commit(secret: Secret, start: int = 0) -> DiceCommitment:
    """Make a fresh chain, for draws `start + 1` to `start + LINKS`."""
    nonce = os.urandom(32)
    return DiceCommitment(nonce, _own_link(secret, nonce, start, start))


def own_link(secret: Secret, links: Links, draw: int) -> bytes:
    return _own_link(secret, links.nonce, links.start, draw)


def make_shortcut(secret: Secret, links: Links, draw: int) -> bytes:
    """A link some way past `draw`, encrypted for its owner to store: walking a whole chain takes 50 ms."""
    ahead = min(draw + _STRIDE, links.start + LINKS)
    return lock(_shortcut_key(secret, links), ahead.to_bytes(4, "big") + own_link(secret, links, ahead))


def link_by_shortcut(secret: Secret, links: Links, draw: int, shortcut: bytes) -> bytes | None:
    """The same as `own_link`, unless the shortcut is another chain's or has been passed."""
    kept = unlock(_shortcut_key(secret, links), shortcut)
    if kept is None or draw > (ahead := int.from_bytes(kept[:4], "big")):
        return None
    return _descend(secret.author, kept[4:], ahead, draw)


def is_link(author: bytes, links: Links, draw: int, link: bytes) -> bool:
    """Whether this is the link that `author` committed to for `draw`."""
    return (
        links.shown < draw <= links.start + LINKS and _descend(author, link, draw, links.shown) == links.link
    )


class Cup:
    """The dice of one draw, in order."""

    def __init__(self, match: bytes, draw: int, halves: tuple[bytes, bytes]) -> None:
        """`halves` are the inviter's link and the invited's, or the roller's nonce and the keeper's share."""
        self.draw = draw
        self.halves = halves
        self._match = match
        self._seed = b"".join(halves)
        self._ordinals = count()

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        # Numbers in the last, partial run of `faces` would favour the low faces, so they are passed over.
        fair = 2**32 - 2**32 % faces
        return tuple(
            1 + next(number for number in self._numbers(next(self._ordinals)) if number < fair) % faces
            for _ in range(dice)
        )

    def _numbers(self, ordinal: int) -> Iterator[int]:
        for attempt in count():
            info = b"pbem v1 die\0" + b"".join(n.to_bytes(4, "big") for n in (self.draw, ordinal, attempt))
            yield int.from_bytes(HKDF(SHA256(), 4, self._match, info).derive(self._seed), "big")


def _shortcut_key(secret: Secret, links: Links) -> bytes:
    return secret.derive(b"shortcut " + links.nonce + links.start.to_bytes(4, "big"))


def _own_link(secret: Secret, nonce: bytes, start: int, draw: int) -> bytes:
    author = secret.author
    stops = _stops(author, secret.derive(b"dice " + nonce), start)
    stop = (start + LINKS - draw) // _STRIDE
    return _descend(author, stops[stop], start + LINKS - stop * _STRIDE, draw)


@lru_cache(maxsize=16)
def _stops(author: bytes, last_link: bytes, start: int) -> list[bytes]:
    """Every 256th link from the far end, so that a process walks a chain only once."""
    stops = [last_link]
    for draw in range(start + LINKS, start, -_STRIDE):
        stops.append(_descend(author, stops[-1], draw, draw - _STRIDE))
    return stops


def _descend(author: bytes, link: bytes, draw: int, earlier: int) -> bytes:
    """From the link for `draw`, the link for an earlier one."""
    prefix = _LABEL + author
    for index in range(draw, earlier, -1):
        link = sha256(prefix + index.to_bytes(4, "big") + link).digest()
    return link
