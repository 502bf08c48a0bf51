"""Staying connected to a mailbox through whatever outages will pass."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import TypeVar

from pbem.errors import PbemError, TryAgain
from pbem.mail.account import Account
from pbem.mail.imap import Mailbox, open_mailbox

T = TypeVar("T")

_LONGEST_PAUSE = 300


@dataclass(frozen=True)
class Outage:
    """The mailbox cannot be used for now."""

    error: PbemError | OSError
    pause: float
    """Seconds until it is tried again."""


class BackOff:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._pause = 1.0

    def next_pause(self) -> float:
        pause, self._pause = self._pause, min(self._pause * 2, _LONGEST_PAUSE)
        return pause


def keep_watching(
    account: Account, rounds: Callable[[Mailbox], Iterator[T]], back_off: BackOff
) -> Generator[T | Outage, None, None]:
    """What `rounds` gives on one connection after another, until the caller closes this."""
    while True:
        try:
            with open_mailbox(account) as mailbox:
                yield from rounds(mailbox)
        except (PbemError, OSError) as error:
            # Trying a refused password again and again would have the account locked.
            if isinstance(error, PbemError) and not may_pass(error):
                raise
            outage = Outage(error, back_off.next_pause())
            yield outage
            time.sleep(outage.pause)


def may_pass(error: PbemError) -> bool:
    """A public network's sign-in page gives an untrusted certificate for a while."""
    return isinstance(error, TryAgain) or error.reason == "certificate"
