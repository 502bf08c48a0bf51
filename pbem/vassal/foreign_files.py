"""A player's own VASSAL file on its way into a match, and the files that they open in return."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from exporters.vassal.commands import UNDO_BEGINS, UNDO_ENDS, Chat
from exporters.vassal.foreign.logs import lines_of, roster_of
from exporters.vassal.saves import SavedGame, Step
from exporters.vassal.text import chat_line
from pbem.engine.nodes import Event
from pbem.engine.orders import fold

_VOICE = "[pbem]"
_END = f"{_VOICE} End of this file."
_TOLD = ("request", "roll", "cards", "seal", "reveal", "amendment", "cancelled")
"""The events that a VASSAL file does not itself show."""
_OUR_NAME = re.compile("pbem", re.IGNORECASE)
_UNVERIFIED = "That roll was made with VASSAL's own button, so it is NOT verifiable."


def without_replay(game: SavedGame) -> SavedGame:
    """The player's own steps. One who begins a log before stepping through ours logs its steps as well."""
    ends = [n for n, step in enumerate(game.steps, 1) if any(_END in c for c in step if c.startswith("CHAT"))]
    return _skip(game, ends[-1]) if ends else game


def at_end(game: SavedGame) -> SavedGame:
    """A file that opens where this one ends."""
    return _skip(game, len(game.steps))


def annotate(game: SavedGame, before: Sequence[Event], after: Sequence[Event], closing: str) -> SavedGame:
    """Add the fair dice and the sealed notes, which only pbem may speak of, and flag VASSAL's own dice."""
    steps = [_flagged(step) for step in game.steps]
    ending = (*_tell(after), _say(f"{_END} {closing}"))
    position = tuple(command for command in game.position if not command.startswith("CHAT"))
    return replace(game, position=position, steps=(*filter(None, [_tell(before)]), *steps, ending))


def holder_of(side: str, game: SavedGame) -> str | None:
    """The password under which the roster has the side at the end of the file."""
    return next(
        (player.password for player in roster_of(game).values() if fold(player.side) == fold(side)), None
    )


def _skip(game: SavedGame, count: int) -> SavedGame:
    """VASSAL runs what stands after a position as it opens the file."""
    done = (command for step in game.steps[:count] for command in step)
    kept = (c for c in done if c not in (UNDO_BEGINS, UNDO_ENDS) and not c.startswith(("CHAT", "AUDIO\t")))
    return replace(game, position=(*game.position, *kept), steps=game.steps[count:])


def _flagged(step: Step) -> Step:
    commands = [
        str(Chat(_OUR_NAME.sub("p.b.e.m.", command.removeprefix("CHAT"))))
        if command.startswith("CHAT")
        else command
        for command in step
    ]
    if any(line.roll for line in lines_of(step)):
        commands.append(_say(f"{_VOICE} {_UNVERIFIED}"))
    return tuple(commands)


def _tell(events: Iterable[Event]) -> Step:
    told = (event for event in events if event.kind in _TOLD)
    return tuple(_say(f"{_VOICE} {'Fair dice: ' * (event.kind == 'roll')}{event.text}") for event in told)


def _say(text: str) -> str:
    return str(Chat(chat_line(text, bold=True)))
