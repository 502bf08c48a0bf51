"""A match's clock in plain words, with whose word each figure rests on."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pbem.engine.wording import counted
from pbem.match.durations import DAY, HOUR, show_date, show_duration
from pbem.protocol.clock import Clock, Spent
from pbem.protocol.messages import Limits, Seat

_EARLIEST_WARNING = 7 * DAY


class Deadline(NamedTuple):
    of: Literal["move", "match"]
    at: int
    warn_at: int
    """When a quarter of the limit is left, or a week if that is less."""


def deadline_of(clock: Clock, holder: Seat) -> Deadline | None:
    """When the holder's time runs out, by whichever limit comes first."""
    limits = clock.limits or Limits()
    budgets: dict[Literal["move", "match"], tuple[int, int]] = {
        "move": (limits.move, clock.wait),
        "match": (limits.match, clock.spent[holder].used),
    }
    deadlines = []
    for of, (limit, used) in budgets.items():
        if limit:
            at = (clock.runs_from if used <= limit else clock.at) + limit - used
            deadlines.append(Deadline(of, at, at - min(limit // 4, _EARLIEST_WARNING)))
    return min(deadlines, key=lambda deadline: deadline.at, default=None)


def describe_limits(limits: Limits) -> str:
    parts = ((limits.move, "for a move"), (limits.match, "each for the match"))
    return ", and ".join(f"{show_duration(seconds)} {what}" for seconds, what in parts if seconds) or "none"


def describe_spent(spent: Spent) -> str:
    if spent.used < HOUR:
        return show_duration(spent.used)
    return f"{show_duration(spent.used)}, with a longest wait of {show_duration(spent.longest)}"


def overruns(spent: Spent, limits: Limits | None) -> list[str]:
    """Which of the limits, `move` and `match`, a player has gone over."""
    limits = limits or Limits()
    budgets = (("move", limits.move, spent.longest), ("match", limits.match, spent.used))
    return [of for of, limit, used in budgets if 0 < limit < used]


def generate_doubts(clock: Clock, names: Sequence[str]) -> Iterator[str]:
    """Where the players' clocks tell different stories. Neither says who is right."""
    for name, opponent, spent in zip(names, reversed(names), clock.spent, strict=True):
        if spent.unseen >= HOUR:
            yield (
                f"By {name}'s clock alone, {show_duration(spent.unseen)} of {name}'s time went before "
                f"{opponent}'s files were taken in: they were slow, lay unread, or were dated too early."
            )
        if spent.voided >= DAY:
            yield (
                f"Nobody is charged for {show_duration(spent.voided)} that went by between {name}'s "
                "own dates for turns and the voiding of those turns."
            )
        if spent.misdated >= HOUR:
            yield (
                f"A file of {name}'s is dated {show_duration(spent.misdated)} before a file or receipt that "
                "it follows, so one of those clocks was wrong. The later date counts."
            )


def time_findings(clock: Clock, holder: Seat | None, names: Sequence[str]) -> Iterator[str]:
    """For an audit. They do not depend on when it is made."""
    for name, spent in zip(names, clock.spent, strict=True):
        over = " and ".join(f"the {of}" for of in overruns(spent, clock.limits))
        used = f"Time: {name} used {describe_spent(spent)}."
        yield f"{used} That is OVER the limit for {over}." if over else used
    basis = "Each wait runs from one player's date to the other's, by their own clocks, which nothing checks."
    if receipts := sum(spent.by_keeper for spent in clock.spent):
        basis += f" The keeper's clock gives the earliest date for {counted(receipts, 'turn')}."
    yield basis
    yield from generate_doubts(clock, names)
    if clock.limits:
        yield f"The time limit is {describe_limits(clock.limits)}."
    if holder is not None:
        since = show_date(clock.at)
        wait = f"Waiting: {names[holder]} has the move, and no time after {since} is counted above."
        if clock.paused_until > clock.at:
            wait += f" Both clocks are stopped until {show_date(clock.paused_until)}."
        if deadline := deadline_of(clock, holder):
            wait += f" Their time for the {deadline.of} ends at {show_date(deadline.at)}."
        yield wait
