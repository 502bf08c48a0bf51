"""Asking for dice: those that the rules need or, where none are checked, any that the player names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from pbem.app.played import Played
from pbem.engine.nodes import Chance
from pbem.errors import PbemError
from pbem.match.draft import check_my_move
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.rules import UNCHECKED

if TYPE_CHECKING:
    from pbem.app.rolling import Rolls
    from pbem.match.order_file import NumberedOrder


class Asked(Struct, frozen=True):
    played: Played
    rolls: "Rolls | None"
    """None while the dice have yet to come."""


def ask(
    match: Match, requests: "Sequence[NumberedOrder]", *, wait: bool, queue: bool, now: bool = False
) -> Asked:
    """Add the requests to the turn. A keeper answers them at once, unless they are to `queue` for more.

    Without one they go with the turn, and `wait` keeps the move for when they come back.
    """
    check_my_move(match)
    is_at_once = has_keeper(match) and not queue
    played = Played()
    if requests or (is_at_once and _has_queued_requests(match)):
        played = _add(match, requests, is_at_once=is_at_once, then_wait=is_at_once or (wait and not queue))
    if requests and not is_at_once:
        return Asked(played, None)

    from pbem.app.rolling import get_dice

    return Asked(played, get_dice(match, now=now))


def has_keeper(match: Match) -> bool:
    return match.keeper is not None


def _add(match: Match, requests: "Sequence[NumberedOrder]", *, is_at_once: bool, then_wait: bool) -> Played:
    from pbem.app.dice_requests import add_requests
    from pbem.app.playing import check_unchecked, play_order

    if not requests:
        return play_order(match, "wait")
    check_unchecked(match)
    if is_at_once and _were_just_asked(match, requests):
        return Played()
    return add_requests(match, requests, then_wait=then_wait)


def _queued(match: Match) -> list[str]:
    if match.rules.pack.system not in ("", UNCHECKED):
        return []
    return list(match.game().state.requests)


def _has_queued_requests(match: Match) -> bool:
    return bool(_queued(match)) and not isinstance(match.game().node(), Chance)


def _were_just_asked(match: Match, requests: "Sequence[NumberedOrder]") -> bool:
    """A player whose keeper did not answer will give the same command again."""
    from pbem.rules.unchecked.dice import parse_request

    if not isinstance(match.game().node(), Chance):
        return False
    if _queued(match)[-len(requests) :] == [parse_request(order).order for _, order in requests]:
        return True
    raise PbemError(
        "Other dice have been asked for, and must come first.", Action.ROLL("Get them."), reason="needs-dice"
    )
