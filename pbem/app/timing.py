"""Both players' time as it stands now. It reads the last ledger and nothing else."""

import time

from msgspec import Struct

from pbem.match.durations import DAY, HOUR, show_date, show_duration
from pbem.match.match import Match
from pbem.match.time_used import Deadline, deadline_of, describe_limits, describe_spent, generate_doubts
from pbem.protocol.clock import Clock, Spent
from pbem.protocol.messages import Limits, Seat, other

_LONG_SILENCE = 7 * DAY
"""After which a reminder is offered, in a match with no limit."""


class PlayerTime(Struct, frozen=True):
    """In seconds."""

    used: int
    longest_wait: int
    unseen: int
    misdated: int

    @classmethod
    def of(cls, spent: Spent) -> "PlayerTime":
        return cls(spent.used, spent.longest, spent.unseen, spent.misdated)


class Timing(Struct, frozen=True):
    """The present wait counts in whole hours, by this computer's clock."""

    me: PlayerTime
    opponent: PlayerTime
    move_limit: int | None
    match_limit: int | None
    waited: int
    """How long the move has been with whoever has it."""
    due: int | None
    paused_until: int | None
    warning: str
    """That the time of whoever has the move is running out, or has."""
    is_opponent_slow: bool
    rows: tuple[tuple[str, str], ...]
    """All of it in words, each with its heading."""


def timing_of(match: Match, signed: Clock, holder: Seat | None) -> Timing:
    """`holder` is None once the match is over."""
    now, header, limits = int(time.time()), match.header, signed.limits or Limits()
    clock = signed.run(holder, signed.runs_from + max(0, now - signed.runs_from) // HOUR * HOUR)
    mine, theirs, opponent = clock.spent[match.seat], clock.spent[other(match.seat)], header.opponent.name
    deadline = None if holder is None else deadline_of(signed, holder)
    is_paused = holder is not None and signed.paused_until > now
    whose = "Your" if holder == match.seat else f"{opponent}'s"
    warning = _warning(deadline, whose, now) if deadline and not is_paused else ""
    rows = [
        ("Your time", describe_spent(mine)),
        ("Their time", describe_spent(theirs)),
        ("Time limit", describe_limits(limits) if signed.limits else ""),
        ("Paused", f"until {show_date(signed.paused_until)}" if is_paused else ""),
        ("Due", f"{whose} time for the {deadline.of} ends at {show_date(deadline.at)}" if deadline else ""),
        ("Timed by", f"your clock and {opponent}'s, which date your files and theirs. Nothing checks them"),
        *(("Note", doubt) for doubt in generate_doubts(signed, header.names)),
        ("Note", _ahead(signed.at - now)),
    ]
    is_long_silence = not deadline and not is_paused and clock.wait >= _LONG_SILENCE
    return Timing(
        me=PlayerTime.of(mine),
        opponent=PlayerTime.of(theirs),
        move_limit=limits.move or None,
        match_limit=limits.match or None,
        waited=0 if holder is None else clock.wait,
        due=deadline.at if deadline else None,
        paused_until=signed.paused_until if is_paused else None,
        warning=warning,
        is_opponent_slow=holder == other(match.seat) and bool(warning or is_long_silence),
        rows=tuple(row for row in rows if row[1]),
    )


def _warning(deadline: Deadline, whose: str, now: int) -> str:
    if now > deadline.at:
        return f"{whose} time for the {deadline.of} ran out {show_duration(now - deadline.at)} ago."
    if now >= deadline.warn_at:
        return f"{whose} time for the {deadline.of} runs out in {show_duration(deadline.at - now)}."
    return ""


def _ahead(seconds: int) -> str:
    if seconds < HOUR:
        return ""
    return (
        f"A file is dated {show_duration(seconds)} ahead of this computer's clock. No time counts until then."
    )
