"""What a player and a dice keeper sign for each other. Each is a fixed run of bytes and a signature."""

import struct

from msgspec import Struct
from msgspec.structs import astuple

from pbem.protocol.faults import BadFile
from pbem.protocol.keys import Secret, is_signed_by
from pbem.protocol.messages import Seat, digest

NO_RECEIPT = bytes(32)
"""Stands for the hash of the receipt before the first."""

_SIGNATURE = 64
_BOOK = struct.Struct(">32s32s32s")
_REQUEST = struct.Struct(f">{_BOOK.size}sBII32s32s")
_RECEIPT = struct.Struct(f">{_REQUEST.size + _SIGNATURE}s?32sQ")
_COUNT = struct.Struct(">32s32sIQ")


class Book(Struct, frozen=True):
    """Where a keeper files one appointment's requests. Nobody but its two players can write in it."""

    appointment: bytes
    inviter: bytes
    invited: bytes

    @property
    def data(self) -> bytes:
        return _BOOK.pack(*astuple(self))

    @property
    def id(self) -> bytes:
        return digest(b"book", self.data)

    def key(self, seat: Seat) -> bytes:
        return self.invited if seat else self.inviter


class Request(Struct, frozen=True):
    """A player asks for the dice of a turn that they have signed, and that the keeper never sees."""

    data: bytes
    book: Book
    seat: Seat
    number: int
    sequence: int
    turn: bytes
    previous: bytes
    """The hash of the receipt before."""

    @classmethod
    def write(
        cls, secret: Secret, book: Book, seat: Seat, number: int, sequence: int, turn: bytes, previous: bytes
    ) -> "Request":
        body = _REQUEST.pack(book.data, seat, number, sequence, turn, previous)
        return cls(_sign(secret, b"request", body), book, seat, number, sequence, turn, previous)

    @classmethod
    def read(cls, data: bytes) -> "Request":
        request = cls.parse(data)
        _check(request.book.key(request.seat), b"request", data)
        return request

    @classmethod
    def parse(cls, data: bytes) -> "Request":
        """Without checking the signature."""
        book, seat, number, sequence, turn, previous = _REQUEST.unpack(_body(_REQUEST, data, "request"))
        if seat > 1 or not number:
            raise _malformed("request")
        return cls(data, Book(*_BOOK.unpack(book)), seat, number, sequence, turn, previous)

    @property
    def place(self) -> tuple[int, bytes]:
        """The number and hash that its author gives for their turn. Nothing proves that there is one."""
        return self.sequence, self.turn

    def cancellation(self, secret: Secret) -> bytes:
        """Either player's signature that asks the keeper to give this request no dice."""
        return secret.sign(digest(b"cancel", self.data))

    def is_cancelled_by(self, signature: bytes) -> bool:
        signed = digest(b"cancel", self.data)
        return any(is_signed_by(key, signature, signed) for key in (self.book.inviter, self.book.invited))


class Receipt(Struct, frozen=True):
    """The keeper's only answer, for ever, to one number of a book."""

    data: bytes
    request: Request
    share: bytes | None
    """The keeper's half of the dice. None if the request was cancelled before it had any."""
    time: int

    @classmethod
    def write(cls, secret: Secret, request: Request, share: bytes | None, time: int) -> "Receipt":
        body = _RECEIPT.pack(request.data, share is not None, share or b"", time)
        return cls(_sign(secret, b"receipt", body), request, share, time)

    @classmethod
    def read(cls, data: bytes, keeper: bytes) -> "Receipt":
        receipt = cls.parse(data)
        _check(keeper, b"receipt", data)
        Request.read(receipt.request.data)
        return receipt

    @classmethod
    def parse(cls, data: bytes) -> "Receipt":
        """Without checking the signatures."""
        request, has_share, share, time = _RECEIPT.unpack(_body(_RECEIPT, data, "receipt"))
        return cls(data, Request.parse(request), share if has_share else None, min(time, 2**37))

    @property
    def hash(self) -> bytes:
        return receipt_hash(self.data)


class Count(Struct, frozen=True):
    """The keeper says how many receipts a book holds, at some time after the challenge was made."""

    data: bytes
    book: bytes
    challenge: bytes
    receipts: int
    time: int

    @classmethod
    def write(cls, secret: Secret, book: bytes, challenge: bytes, receipts: int, time: int) -> "Count":
        body = _COUNT.pack(book, challenge, receipts, time)
        return cls(_sign(secret, b"count", body), book, challenge, receipts, time)

    @classmethod
    def read(cls, data: bytes, keeper: bytes) -> "Count":
        book, challenge, receipts, time = _COUNT.unpack(_body(_COUNT, data, "count"))
        _check(keeper, b"count", data)
        return cls(data, book, challenge, receipts, min(time, 2**37))


def receipt_hash(data: bytes) -> bytes:
    return digest(b"receipt hash", data) if data else NO_RECEIPT


def challenge_for(head: bytes, salt: bytes) -> bytes:
    """Fresh by its salt. By its head, it shows a referee how far the match had got."""
    return digest(b"challenge", head, salt)


def _sign(secret: Secret, label: bytes, body: bytes) -> bytes:
    return body + secret.sign(digest(label, body))


def _check(key: bytes, label: bytes, data: bytes) -> None:
    if not is_signed_by(key, data[-_SIGNATURE:], digest(label, data[:-_SIGNATURE])):
        raise BadFile(f"The {label.decode()} does not bear the right signature.", reason="forged")


def _body(layout: struct.Struct, data: bytes, what: str) -> bytes:
    if len(data) != layout.size + _SIGNATURE:
        raise _malformed(what)
    return data[:-_SIGNATURE]


def _malformed(what: str) -> BadFile:
    return BadFile(f"That is not a {what}.", reason="malformed")
