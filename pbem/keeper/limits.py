"""How much a keeper does for anyone who asks."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

_DAY = 24 * 3600
_MOST_CALLERS = 100_000


@dataclass(frozen=True)
class Limits:
    """A caller is a network address, or the sender of an email."""

    burst: int = 600
    """The calls that one caller may make at once."""
    calls_a_second: float = 20
    receipts_a_day: int = 20_000
    """For one caller."""
    receipts_a_book: int = 100_000
    receipts: int = 2_000_000
    """In all, at about 500 bytes each. The last tenth is kept for matches that have begun."""


BY_MAIL = Limits(burst=200, calls_a_second=0.2, receipts_a_day=2000)


class Allowance:
    """A token bucket for each caller. Only the most recent callers are remembered."""

    def __init__(self, most: float, a_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._a_second, self._clock = most, a_second, clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    @classmethod
    def daily(cls, most: int) -> "Allowance":
        return cls(most, most / _DAY)

    def take(self, caller: str) -> bool:
        now = self._clock()
        left, then = self._buckets.pop(caller, (self._most, now))
        left = min(self._most, left + (now - then) * self._a_second)
        is_allowed = left >= 1
        self._buckets[caller] = (left - 1 if is_allowed else left, now)
        if len(self._buckets) > _MOST_CALLERS:
            self._buckets.popitem(last=False)
        return is_allowed
