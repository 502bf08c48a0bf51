"""Calling a keeper, and believing only what it has signed."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from pbem.errors import TryAgain
from pbem.keeper.calls import Ask, Call, Check, Hello, Reply, encode, read_reply
from pbem.protocol.faults import BadFile
from pbem.protocol.messages import MOST_REQUESTS, Keeper
from pbem.protocol.receipts import Book, Count, Receipt, Request

T = TypeVar("T")

Line = Callable[[bytes], Iterable[bytes]]
"""Carries a call to one address, and gives whatever comes back. By mail, anyone may have sent that."""


class KeeperSilent(TryAgain):
    """The keeper could not be reached, refused, or said something that it had not signed."""

    reason = "keeper-silent"


class Counted(Struct, frozen=True):
    count: Count
    receipts: list[Receipt]
    """Those past the number that was asked about, in order."""


def introduce(address: str, line: Line) -> Keeper:
    """Who answers at an address."""
    challenge = os.urandom(32)

    def genuine(reply: Reply) -> Keeper | None:
        card = reply.card
        return Keeper(card.name, card.keys, address) if card and card.answers(challenge) else None

    return _call(address, line, Hello(challenge), genuine)


def ask(keeper: Keeper, line: Line, request: Request, last: bytes, cancel: bytes = b"") -> Receipt:
    """The receipt for the request's number, which another request may have had first."""

    def genuine(reply: Reply) -> Receipt | None:
        for data in reply.receipts[:1]:
            receipt = Receipt.read(data, keeper.keys.signing)
            if (receipt.request.book, receipt.request.number) == (request.book, request.number):
                return receipt
        return None

    return _call(keeper.address, line, Ask(request.data, last, cancel), genuine)


def check(keeper: Keeper, line: Line, book: Book, after: int, last: bytes, challenge: bytes) -> Counted:
    def genuine(reply: Reply) -> Counted | None:
        count = Count.read(reply.count, keeper.keys.signing)
        if (count.book, count.challenge) != (book.id, challenge) or count.receipts < after:
            return None
        numbers = range(after + 1, min(count.receipts, after + MOST_REQUESTS) + 1)
        receipts = [Receipt.read(data, keeper.keys.signing) for data in reply.receipts]
        given = [(receipt.request.book, receipt.request.number) for receipt in receipts]
        return Counted(count, receipts) if given == [(book, number) for number in numbers] else None

    return _call(keeper.address, line, Check(book.id, after, challenge, last), genuine)


def _call(address: str, line: Line, call: Call, genuine: Callable[[Reply], T | None]) -> T:
    why = "has not answered"
    for data in line(encode(call)):
        reply = read_reply(data)
        with suppress(BadFile):
            if reply and (answer := genuine(reply)):
                return answer
        why = "does not answer as the keeper that was named"
        if reply and reply.refused:
            why = f"refuses: {' '.join(reply.message.split())[:200].rstrip('.')}"
    raise KeeperSilent(f"The dice keeper at {address} {why}.", "Try again later.")
