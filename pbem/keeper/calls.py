"""What a keeper is asked and what it replies, by HTTP or by mail. docs/protocol.md specifies them."""

from typing import Literal

import msgspec
from msgspec import Struct

from pbem.protocol.keys import Secret, is_signed_by
from pbem.protocol.messages import Count, Hash, Keys, Text, Word, digest

LARGEST_CALL = 4096
LARGEST_REPLY = 400_000


class _Call(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag=str.lower):
    pass


class Hello(_Call, frozen=True):
    """Who are you?"""

    challenge: Hash


class Ask(_Call, frozen=True):
    """Give me the receipt for this request's number."""

    request: bytes
    last: bytes = b""
    """The receipt before, by which a keeper can tell that it has lost it."""
    cancel: bytes = b""
    """A player's signature. If the number has no receipt yet, it gets one with no share."""


class Check(_Call, frozen=True):
    """How many receipts has this book, and which come after these?"""

    book: Hash
    after: Count
    challenge: Hash
    last: bytes = b""


Call = Hello | Ask | Check

Reason = Literal["malformed", "forged", "too-large", "out-of-order", "taken", "busy", "full", "stopped"]


class Card(Struct, frozen=True):
    name: Word
    keys: Keys
    signature: bytes

    @classmethod
    def write(cls, secret: Secret, name: str, challenge: bytes) -> "Card":
        return cls(name, secret.keys, secret.sign(_card_hash(challenge, name, secret.keys)))

    def answers(self, challenge: bytes) -> bool:
        return is_signed_by(self.keys.signing, self.signature, _card_hash(challenge, self.name, self.keys))


class Reply(Struct, frozen=True, omit_defaults=True):
    """Only what is signed in it can be believed."""

    card: Card | None = None
    count: bytes = b""
    receipts: tuple[bytes, ...] = ()
    refused: Reason | None = None
    message: Text = ""


def encode(message: Call | Reply) -> bytes:
    return msgspec.json.encode(message)


def read_call(data: bytes) -> Call | Reply:
    """The call, or else the reply that refuses it."""
    if len(data) > LARGEST_CALL:
        return Reply(refused="too-large", message=f"A call has at most {LARGEST_CALL:,} bytes.")
    try:
        call: Call = msgspec.json.decode(data, type=Call)
    except (ValueError, RecursionError):
        return Reply(refused="malformed", message="That is not a call that this keeper knows.")
    return call


def read_reply(data: bytes) -> Reply | None:
    try:
        return msgspec.json.decode(data, type=Reply) if len(data) <= LARGEST_REPLY else None
    except (ValueError, RecursionError):
        return None


def _card_hash(challenge: bytes, name: str, keys: Keys) -> bytes:
    return digest(b"card", challenge, keys.signing, keys.encryption, name.encode())
