"""Checking that a file begins where the match stands, in the match's own module."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from exporters.vassal.archive import Metadata
from exporters.vassal.saves import Step
from pbem.engine.game import Game
from pbem.engine.position import Piece, Position
from pbem.errors import PbemError
from pbem.next_steps import Action
from pbem.vassal.identity import module_name
from pbem.vassal.incoming.screen import Screen, Sight
from pbem.vassal.menus import BUTTON
from pbem.vassal.scene import STAMP, stamp, stamped_moment
from pbem.vassal.setups import SETUP

_STAMPING = f"MutableProperty\t{STAMP}\t"
_MOST_DIFFERENCES = 12


def check_module(found: Metadata, game: Game[Any]) -> None:
    if found.name and found.name != module_name(game.pack):
        raise PbemError(
            f"The file was made with the module {found.name[:80]!r}, and this match is {game.pack.title}.",
            "Check that it is the file that you meant," + Action.CHOOSE_MATCH("or pick another match."),
            reason="other-module",
        )


def count_replayed(steps: Sequence[Step]) -> int:
    """How many steps of a log are the opponent's: a player may begin logging before stepping through them."""
    return max((n for n, step in enumerate(steps, 1) if is_replayed(step)), default=0)


def is_replayed(step: Step) -> bool:
    """Whether it comes from a log that pbem wrote."""
    return any(command.startswith(_STAMPING) for command in step)


def check_start(screen: Screen, game: Game[Any], earlier: Iterable[Position], *, is_log: bool) -> None:
    """`earlier` are the draft's positions before the present one, from the latest back.

    A player who has played one file and carried on in VASSAL still has the stamp of an earlier position.
    """
    position, found = game.position(), screen.table.properties.get(STAMP, "")
    differences = list(_differences(screen, position)) if is_log else list(_strangers(screen, position))
    if found == stamp(position) or (position.turn == stamped_moment(found).partition(",")[0] == SETUP):
        if not differences:
            return
    else:
        for back, before in enumerate(earlier, 1):
            if found != stamp(before):
                continue
            if is_log and _is_untouched(screen) and not any(_differences(screen, before)):
                raise PbemError(
                    f"The log begins before the last {back} of your draft's orders: was it played already?",
                    Action.UNDO("To play it in their place, first take them back.", back),
                    reason="wrong-position",
                )
            if not differences:
                return
        differences.insert(0, _wrong_moment(found, position))
    raise _wrong_start(list(filter(None, differences)), is_log)


def _wrong_moment(found: str, position: Position) -> str:
    there, here = stamped_moment(found)[:120], stamped_moment(stamp(position))
    if not there:
        return "It comes before the last step of the log that you opened, or from no file that pbem wrote."
    return f"It comes from another position in {here}." if there == here else f"It is at {there}, not {here}."


def _wrong_start(differences: Sequence[str], is_log: bool) -> PbemError:
    more = len(differences) - _MOST_DIFFERENCES
    lines = [*differences[:_MOST_DIFFERENCES], *([f"... and {more} more."] if more > 0 else [])]
    what = "The log does not begin" if is_log else "The saved game was not played from"
    return PbemError(
        "\n  ".join((f"{what} where the match stands.", *lines)),
        Action.EXPORT_POSITION("Write the position,") + "open it, begin a log, and play from there.",
        reason="wrong-position",
    )


def _differences(screen: Screen, position: Position) -> Iterator[str]:
    yield from _strangers(screen, position)
    units, places = screen.units(), screen.places
    for piece in position.pieces:
        sights = units.get(piece.unit, [])
        # A set-up is shown as suggested, so a unit that waits to be placed may lie anywhere.
        is_waiting = position.turn == SETUP and piece.place in places.displays
        if is_waiting or not places.spot(piece.place):
            continue
        sight = next((sight for sight in sights if places.is_at(sight.spot, piece.place)), None)
        if sight is None:
            seen = places.describe(sights[0].place) if sights else "missing"
            yield f"{piece.unit} is {seen}, and should be {places.describe(piece.place)}."
        elif _has_other_losses(sight, piece) and piece.place not in places.displays:
            yield f"{piece.unit} shows steps lost: {sight.face.losses}, and should show {piece.losses}."


def _strangers(screen: Screen, position: Position) -> Iterator[str]:
    known = {piece.unit for piece in position.pieces}
    yield from (f"{unit} is not in this scenario." for unit in screen.units() if unit not in known)


def _has_other_losses(sight: Sight, piece: Piece) -> bool:
    return sight.face.losses is not None and sight.face.losses != piece.losses


def _is_untouched(screen: Screen) -> bool:
    """Whether no command or button has been used since the position was opened."""
    pressed = (v not in ("", "0") for name, v in screen.table.properties.items() if name.startswith(BUTTON))
    return not any(pressed) and not any(sight.face.orders_given for sight in screen.sights.values())
