"""What both players are told of a VASSAL file. None of it is signed."""

from collections.abc import Iterable, Iterator

from exporters.vassal.foreign.account import Account
from pbem.engine.nodes import Event
from pbem.engine.orders import Illegal
from pbem.instructions import MORE_CHANGES
from pbem.next_steps import Action

FROM_THE_LOG = "Log: "
"""Begins each line whose words come from the file, so that none of them can pass for pbem's own."""

_MOST_LISTED = 15
_MOST_EVENTS = 2_000


def account_events(account: Account, side: str) -> list[Event]:
    """Each kind is cut short by itself, so that a flood of one cannot hide another."""
    moves = (
        Event("move", f"{FROM_THE_LOG}{c}.", side, (c.piece,), (c.origin, c.destination), declared=True)
        for c in account.changes
    )
    return [
        *_at_most(moves, side),
        *told("move", (f"{FROM_THE_LOG}{other}." for other in account.others), side),
        *told("remark", _chat(account), side),
        *told("warning", (f"{FROM_THE_LOG}{warning}." for warning in account.warnings), side),
        *told("warning", _chance(account), side),
    ]


def mismatch_events(mismatches: Iterable[str], side: str) -> list[Event]:
    return told("warning", (f"Not where the game stood: {text}." for text in mismatches), side)


def told(kind: str, texts: Iterable[str], side: str) -> list[Event]:
    return _at_most((Event(kind, text, side, declared=True) for text in texts), side)


def begins_elsewhere(mismatches: list[str]) -> Illegal:
    more = f"; and {len(mismatches) - _MOST_LISTED:,} more" if len(mismatches) > _MOST_LISTED else ""
    return Illegal(
        "logs",
        f"the log does not begin where the game stands: {'; '.join(mismatches[:_MOST_LISTED])}{more}",
        "In VASSAL, step to the end of the file that pbem wrote, and begin the log before you move."
        + Action.PLAY_SAVED_GAME("Or save the game as you have it and play that:")
        + "your opponent then sees what differs.",
    )


def _chat(account: Account) -> Iterator[str]:
    for line in account.lines:
        if line.typed:
            yield f"In the chat, {line.text}"
        elif not line.roll:
            yield f"VASSAL reports: {line.text}"


def _chance(account: Account) -> Iterator[str]:
    for line in account.lines:
        if line.roll:
            yield f"Rolled with VASSAL's own button, so NOT verifiable: {line.text}"
    for chance in account.chances:
        yield f"VASSAL's own chance, so NOT verifiable: {chance}."


def _at_most(events: Iterable[Event], side: str) -> list[Event]:
    listed = list(events)
    if len(listed) <= _MOST_EVENTS:
        return listed
    text = MORE_CHANGES.format(number=len(listed) - _MOST_EVENTS)
    return [*listed[:_MOST_EVENTS], Event("warning", text, side, declared=True)]
