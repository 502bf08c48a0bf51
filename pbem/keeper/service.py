"""Answering calls. No receipt leaves here before it is on the disk."""

import os
import time
from collections.abc import Callable, Sequence

from pbem.errors import PbemError, TryAgain
from pbem.keeper.calls import Ask, Call, Card, Check, Hello, Reason, Reply
from pbem.keeper.limits import Allowance, Limits
from pbem.keeper.store import Stopped, Store
from pbem.protocol.faults import BadFile
from pbem.protocol.keys import Secret
from pbem.protocol.messages import MOST_REQUESTS
from pbem.protocol.receipts import Count, Receipt, Request, receipt_hash

TOO_OFTEN = Reply(refused="busy", message="You are calling this keeper too often. Wait a minute.")


class _LostReceipt(Exception):
    pass


class Service:
    def __init__(
        self,
        secret: Secret,
        name: str,
        store: Store,
        limits: Limits,
        tell: Callable[[PbemError], None] = lambda _: None,
    ) -> None:
        """`tell` hears of each new trouble with the store, which callers are told of only in outline."""
        self.name, self.keys = name, secret.keys
        self._secret, self._store, self._limits, self._tell = secret, store, limits, tell
        self._calls = Allowance(limits.burst, limits.calls_a_second)
        self._receipts = Allowance.daily(limits.receipts_a_day)
        self._trouble = ""

    def admits(self, caller: str) -> bool:
        """Ask before reading a call, so that a flood costs little."""
        return self._calls.take(caller)

    def answer(self, calls: Sequence[tuple[Call, str]]) -> list[Reply]:
        """Each call with its caller. They share one write to the disk."""
        try:
            try:
                with self._store.serving():
                    replies = [self._answer(call, caller) for call, caller in calls]
            except _LostReceipt:
                self._store.stop()
                self._store.check()
                raise
        except (Stopped, TryAgain) as error:
            return [self._out_of_service(error)] * len(calls)
        self._trouble = ""
        return replies

    def _answer(self, call: Call, caller: str) -> Reply:
        if isinstance(call, Hello):
            return Reply(card=Card.write(self._secret, self.name, call.challenge))
        try:
            if call.last:
                self._recognise(call.last)
            return self._ask(call, caller) if isinstance(call, Ask) else self._check(call)
        except BadFile as error:
            return _refuse("forged" if error.reason == "forged" else "malformed", error.message)

    def _recognise(self, shown: bytes) -> None:
        request = Receipt.parse(shown).request
        if self._store.receipt(request.book.id, request.number) != shown:
            Receipt.read(shown, self.keys.signing)
            raise _LostReceipt

    def _ask(self, call: Ask, caller: str) -> Reply:
        request = Request.read(call.request)
        book, number = request.book.id, request.number
        if first := self._store.receipt(book, number):
            if Receipt.parse(first).request.data == request.data:
                return Reply(receipts=(first,))
            return Reply(receipts=(first,), refused="taken", message=f"Another request has number {number}.")
        if call.cancel and not request.is_cancelled_by(call.cancel):
            return _refuse("forged", "Neither player has signed the cancellation.")
        before = self._store.receipt(book, number - 1) if number > 1 else b""
        if before is None or receipt_hash(before) != request.previous:
            return _refuse("out-of-order", f"The request does not follow receipt {number - 1}.")
        if refusal := self._no_room(number, caller):
            return refusal
        receipt = Receipt.write(self._secret, request, None if call.cancel else os.urandom(32), _now())
        self._store.add(book, number, receipt.data)
        return Reply(receipts=(receipt.data,))

    def _check(self, call: Check) -> Reply:
        count = Count.write(self._secret, call.book, call.challenge, self._store.count(call.book), _now())
        return Reply(count=count.data, receipts=self._store.receipts(call.book, call.after, MOST_REQUESTS))

    def _no_room(self, number: int, caller: str) -> Reply | None:
        limits, size = self._limits, self._store.size
        if size >= limits.receipts:
            return _refuse("full", "This keeper has no room for more receipts.")
        if number == 1 and size >= limits.receipts * 9 // 10:
            return _refuse("full", "This keeper is nearly full, and takes no new match.")
        if number > limits.receipts_a_book:
            return _refuse("full", f"One appointment has at most {limits.receipts_a_book:,} receipts.")
        if not self._receipts.take(caller):
            return _refuse("busy", f"One caller gets at most {limits.receipts_a_day:,} receipts a day.")
        return None

    def _out_of_service(self, error: PbemError) -> Reply:
        if error.message != self._trouble:
            self._trouble = error.message
            self._tell(error)
        if isinstance(error, Stopped):
            return _refuse("stopped", "This keeper has stopped, since it may have lost receipts.")
        return _refuse("busy", "This keeper cannot write to its disk just now.")


def _refuse(reason: Reason, message: str) -> Reply:
    return Reply(refused=reason, message=message)


def _now() -> int:
    return int(time.time())
