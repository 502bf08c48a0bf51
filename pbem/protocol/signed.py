"""A message as its author signed it."""

import zlib
from functools import cached_property

import msgspec
from msgspec import Struct

from pbem.next_steps import Action, Hint
from pbem.protocol.faults import ASK_AGAIN, BadFile
from pbem.protocol.keys import Secret, is_signed_by
from pbem.protocol.messages import Message, digest

NO_MATCH = bytes(32)
LARGEST_MESSAGE = 16 * 2**20

_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


class Signed(Struct, frozen=True, dict=True):
    """Match id, author's key, signature and compressed body, end to end. These bytes are never re-encoded."""

    data: bytes

    @classmethod
    def write(cls, secret: Secret, match: bytes, message: Message) -> "Signed":
        """Sign. An invitation's `match` is `NO_MATCH`, and an acceptance's is the invitation's hash."""
        plain = msgspec.json.encode(message)
        if len(plain) > LARGEST_MESSAGE:
            raise _too_large(Action.UNDO("Take some orders back,") + "and send the turn in parts.")
        return cls.write_bytes(secret, match, zlib.compress(plain, 9))

    @classmethod
    def write_bytes(cls, secret: Secret, match: bytes, body: bytes) -> "Signed":
        head = match + secret.author
        return cls(head + secret.sign(digest(b"message", head, body)) + body)

    @classmethod
    def read(cls, data: bytes) -> "Signed":
        """Check the signature on bytes from outside."""
        signed = cls(data)
        if len(data) < 128 or not is_signed_by(signed.author, data[64:128], signed.hash):
            raise BadFile(
                "The signature does not fit: the file was forged, or altered after it was signed.",
                ASK_AGAIN,
                reason="forged",
            )
        return signed

    @property
    def match(self) -> bytes:
        return self.data[:32]

    @property
    def author(self) -> bytes:
        return self.data[32:64]

    @cached_property
    def hash(self) -> bytes:
        return digest(b"message", self.data[:64], self.data[128:])

    @cached_property
    def message(self) -> Message:
        inflater = zlib.decompressobj()
        try:
            plain = inflater.decompress(self.data[128:], LARGEST_MESSAGE + 1)
            if len(plain) > LARGEST_MESSAGE:
                raise _too_large("No real turn is that large. Talk to your opponent.")
            if not inflater.eof or inflater.unused_data:
                raise ValueError("the compressed data does not end with the message")
            return _DECODER.decode(plain)
        except (zlib.error, ValueError, RecursionError) as error:
            raise BadFile(
                f"The file is signed, but this pbem cannot read what it says ({str(error)[:200]}).",
                "Upgrade pbem, or ask your opponent which program wrote it.",
                reason="malformed",
            ) from error


def _too_large(hint: Hint) -> BadFile:
    return BadFile(f"The message is larger than {LARGEST_MESSAGE // 2**20} MB.", hint, reason="too-large")
