"""What several commands say about a match."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from pbem.app.homes import Home, Match, has_other_matches
from pbem.app.status import Status, status_of
from pbem.cli.commands import spell
from pbem.cli.event_text import say_comment
from pbem.cli.output import count, emit, say, say_next

if TYPE_CHECKING:
    from pbem.app.open_disputes import Offered

_LONGEST_ORDER = 100
"""As it is shown. `auto` is signed with all that it did, which can fill a screen."""


def say_offer(opponent: str, offered: "Offered") -> None:
    say(f"Proposal {offered.id}, from {opponent}: {offered.summary}.")
    for line in offered.details:
        say(f"  {line}")
    say_comment(offered.comment)
    if offered.bar:
        say(f"  You cannot agree to it. {offered.bar}")


def say_dispute(match: Match) -> None:
    """The opponent's open proposals and the referee's latest ruling, in full."""
    from pbem.app.open_disputes import dispute_of

    dispute = dispute_of(match)
    if ruling := dispute.ruling:
        say(ruling.summary)
        say_comment(ruling.reason)
    for offered in dispute.offered:
        say_offer(status_of(match).opponent.name, offered)


def say_undone(orders: Sequence[str]) -> None:
    say(f"Took back {count(len(orders), 'order')}:")
    for order in orders:
        say(f"  {order}" if len(order) <= _LONGEST_ORDER else f"  {order[:_LONGEST_ORDER]}...")


def status_json(status: Status) -> dict[str, Any]:
    report: dict[str, Any] = msgspec.to_builtins(status)
    return report | {"next": spell(status.next)}


def moment(turn: str, phase: str) -> str:
    """Where no rules are checked, the phase only says who is to move, and the turn counts those moves."""
    if turn[:1].isdigit():
        turn = f"Move {turn}" if phase.endswith(" to move") else f"Game turn {turn}"
    return phase if turn in phase else ", ".join(filter(None, (turn, phase)))


def say_state(status: Status) -> None:
    """The result, or what the player has to decide."""
    if status.time and status.time.warning:
        say(status.time.warning)
    for wait in status.cards_await:
        say(wait)
    if status.over:
        outcome = {"me": "You win.", "opponent": f"{status.opponent.name} wins."}.get(str(status.winner))
        say(f"The match is over. {outcome or 'It is a draw.'} {status.result}")
        if status.claimed_by:
            signer = "you" if status.claimed_by == "me" else status.opponent.name
            is_format_1 = status.time is None
            lack = "format 1 has no closing notes" if is_format_1 else "the record lacks a closing note"
            say(f"To a referee it is not final, but claimed by {signer}: {lack}.")
        elif not status.provisional:
            say("The result is final.")
        if status.provisional:
            say("The result is provisional: the winner has sealed values that were never opened.")
    elif status.to_move == "me" and not (status.ready_to_send or status.needs_dice):
        prompt = status.prompt.removeprefix(f"{status.phase}: ")
        say(f"Your move. {moment(status.turn, status.phase)}: {prompt}")


def say_how_to_pick(home: Home, match: Match) -> None:
    """With a second match in play, the command that was just suggested needs `-m`."""
    if has_other_matches(home, match):
        say(f"You have several matches, so add `-m {match.name}` to commands for this one.")


def conclude(match: Match, report: dict[str, Any] | None = None) -> None:
    """End a command with where the match stands and what to do next."""
    status = status_of(match)
    emit({**(report or {}), "status": status_json(status)})
    if status.proposals:
        say_dispute(match)
    say_state(status)
    say_next(status.next)
