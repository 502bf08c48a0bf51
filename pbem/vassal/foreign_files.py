"""A player's own VASSAL file on its way into a match, and the files that they open in return."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from exporters.vassal.commands import Chat
from exporters.vassal.foreign.logs import Played, roster_of
from exporters.vassal.foreign.voice import as_a_report
from exporters.vassal.saves import SavedGame, Step, skip_steps
from exporters.vassal.text import chat_line
from pbem.engine.nodes import Event
from pbem.engine.orders import fold

_NAME = "pbem"
_VOICE = f"[{_NAME}]"
_END = f"{_VOICE} End of this file."
_TOLD = ("request", "roll", "cards", "seal", "reveal", "amendment", "cancelled", "interrupt")
"""The events that a VASSAL file does not itself show."""
_OWN_ROLL = "That roll was made with VASSAL's own button, so it is NOT verifiable."
_OWN_CHANCE = "That was left to VASSAL's own chance, so it is NOT verifiable."


def without_replay(game: SavedGame) -> SavedGame:
    """The player's own steps. One who begins a log before stepping through ours logs its steps as well."""
    ends = [n for n, step in enumerate(game.steps, 1) if any(_END in c for c in step if c.startswith("CHAT"))]
    return skip_steps(game, ends[-1]) if ends else game


def annotate(
    game: SavedGame,
    before: Sequence[Event],
    after: Sequence[Event],
    closing: str,
    played: Sequence[Played],
) -> SavedGame:
    """Add the fair dice and the sealed notes, which only pbem may speak of, and flag VASSAL's own chance.

    `played` is what each step does, as far as that is known.
    """
    steps = [_flagged(step, told) for step, told in zip_longest(game.steps, played)]
    ending = (*_tell(after), _say(f"{_END} {closing}"))
    position = tuple(command for command in game.position if not command.startswith("CHAT"))
    return replace(game, position=position, steps=(*filter(None, [_tell(before)]), *steps, ending))


def holder_of(side: str, game: SavedGame) -> str | None:
    """The password under which the roster has the side at the end of the file."""
    return next(
        (player.password for player in roster_of(game).values() if fold(player.side) == fold(side)), None
    )


def _flagged(step: Step, played: Played | None) -> Step:
    commands = [
        str(Chat(as_a_report(command[4:], _NAME).rstrip("\\"))) if command.startswith("CHAT") else command
        for command in step
    ]
    if played and played.used_chance:
        commands.append(_say(f"{_VOICE} {_OWN_CHANCE if played.chances else _OWN_ROLL}"))
    return tuple(commands)


def _tell(events: Iterable[Event]) -> Step:
    told = (event for event in events if event.kind in _TOLD)
    return tuple(_say(f"{_VOICE} {'Fair dice: ' if e.kind == 'roll' else ''}{e.text}") for e in told)


def _say(text: str) -> str:
    return str(Chat(chat_line(text, bold=True)))
