"""The time that each player has used, by the dates on the chain's messages. No verdict depends on it."""

from msgspec.structs import replace

from pbem.protocol.messages import Amendment, Limits, Part, Proposal, Seat, Turn

_LAST_TIME = 2**37 - 1


class Spent(Part, frozen=True):
    """One player's time, in seconds."""

    used: int = 0
    longest: int = 0
    """The longest that they held the move at one stretch."""
    unseen: int = 0
    """How much of `used` went, by their own word, before their pbem had the opponent's file."""
    misdated: int = 0
    """The most by which a date of theirs comes before one that it follows."""
    voided: int = 0
    """How long went by, charged to nobody, between the date of a turn of theirs and its voiding."""
    by_keeper: int = 0
    """How many of their turns show a keeper's receipt, and so cannot count as earlier than it."""


class Clock(Part, frozen=True):
    at: int
    """The latest date so far. All time up to it is counted."""
    limits: Limits | None = None
    spent: tuple[Spent, Spent] = (Spent(), Spent())
    wait: int = 0
    """How long the holder had held the move by `at`."""
    paused_until: int = 0

    @property
    def runs_from(self) -> int:
        return max(self.at, self.paused_until)

    def run(self, holder: Seat | None, until: int) -> "Clock":
        """Charge the holder up to a date. A clock never runs backwards, so an early date costs nobody."""
        clock = replace(self, at=max(self.at, until))
        if holder is None:
            return clock
        elapsed, spent = max(0, until - self.runs_from), self.spent[holder]
        wait = self.wait + elapsed
        spent = replace(spent, used=spent.used + elapsed, longest=max(spent.longest, wait))
        return replace(clock.with_spent(holder, spent), wait=wait)

    def with_spent(self, seat: Seat, spent: Spent) -> "Clock":
        return replace(self, spent=(self.spent[0], spent) if seat else (spent, self.spent[1]))

    def passed(self, holder: Seat | None, next_holder: Seat | None) -> "Clock":
        """A wait goes on for as long as one player keeps the move."""
        return self if holder == next_holder else replace(self, wait=0)


def start_clock(invited_at: int, accepted_at: int, limits: Limits | None) -> Clock:
    guest = Spent(misdated=max(0, invited_at - accepted_at))
    return Clock(max(invited_at, accepted_at), limits, (Spent(), guest))


def clock_after(
    clock: Clock,
    holder: Seat | None,
    author: Seat,
    message: Turn | Amendment,
    *,
    receipt_at: int | None = None,
    pause: Proposal | None = None,
    held_until: int = _LAST_TIME,
) -> Clock:
    """`holder` had the move before the message. `receipt_at` is the date of a receipt that it shows.

    The time after `held_until` is nobody's.
    """
    date = max(message.time, clock.at, min(receipt_at or 0, _LAST_TIME))
    after = clock
    if pause:
        after = replace(clock.run(holder, min(pause.time, date)), paused_until=pause.until)
    after = after.run(holder, min(held_until, date))
    if holder is not None:
        held = after.spent[holder]
        after = after.with_spent(holder, replace(held, voided=held.voided + max(0, date - after.runs_from)))
    after = after.run(None, date)
    spent = after.spent[author]
    charged = spent.used - clock.spent[author].used
    spent = replace(
        spent,
        unseen=spent.unseen + min(charged, max(0, message.seen - clock.runs_from)),
        misdated=max(spent.misdated, date - message.time),
        by_keeper=spent.by_keeper if receipt_at is None else spent.by_keeper + 1,
    )
    return after.with_spent(author, spent)
