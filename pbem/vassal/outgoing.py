"""Positions and turns as files for VASSAL. They come from `Position` and `Event`, which hold no secret."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from exporters.vassal.commands import Chat, SetProperty
from exporters.vassal.saves import SavedGame, Step, write_saved_game
from exporters.vassal.text import typed_line
from pbem.engine.game import Game
from pbem.engine.nodes import Event
from pbem.engine.position import Position
from pbem.vassal.briefing import HEADING, RESULT, brief, invite_replay, say
from pbem.vassal.identity import module_metadata
from pbem.vassal.scene import STAMP, Scene, stamp
from pbem.vassal.setups import suggestion

Happening = tuple[Sequence[Event], Position]
"""What one order or one set of dice brought about, and the position after it."""

_HEADINGS = ("turn", "phase")
_RESULTS = ("loss", "retreat", "result", "warning")
_FOLDED = ("place",)
"""Events that take one step together, so that a set-up is not a hundred presses of a key."""


def write_position(game: Game[Any], folders: Sequence[Path] = (), *, suggest: bool = False) -> bytes:
    """A `.vsav` of the game as it stands. With `suggest`, units that wait to be set up stand as suggested."""
    scene, suggested = Scene(game, folders), suggestion(game) if suggest else {}
    opening = scene.begin(game.position(), suggested)
    commands = (*opening, *brief(game, scene, is_to_decide=suggest, is_suggested=bool(suggested)))
    return write_saved_game(SavedGame(commands, (), module_metadata(game.pack, folders, game)))


def write_log(
    game: Game[Any],
    start: Position,
    happenings: Sequence[Happening],
    folders: Sequence[Path] = (),
    comments: Sequence[tuple[str, str]] = (),
    *,
    suggest: bool = False,
) -> bytes:
    """A `.vlog` that steps from `start` to where `game` now stands. `comments` are by author."""
    scene, end = Scene(game, folders), game.position()
    opening = (*scene.begin(start), *invite_replay(game, scene))
    steps = [step for events, after in _fold(happenings) for step in _steps(scene, events, after) if step]
    suggested = suggestion(game) if suggest else {}
    talk = (Chat(typed_line(name, line)) for name, words in comments for line in words.splitlines() if line)
    steps.append([*scene.settle(end, suggested), *scene.clear_trails(), *map(str, talk)])
    steps[-1] += brief(game, scene, is_to_decide=suggest, is_suggested=bool(suggested))
    stamps = [stamp(start), *(f"step {n}" for n in range(1, len(steps))), stamp(end)]
    stamped: list[Step] = [
        (*step, str(SetProperty(STAMP, new, old)))
        for step, old, new in zip(steps, stamps, stamps[1:], strict=False)
    ]
    about = module_metadata(game.pack, folders, game)
    return write_saved_game(SavedGame(opening, tuple(stamped), about))


def _fold(happenings: Sequence[Happening]) -> Iterator[Happening]:
    held: list[Event] = []
    for n, (events, after) in enumerate(happenings, 1):
        held += events
        following = happenings[n][0] if n < len(happenings) else ()
        if not (following and all(event.kind in _FOLDED for event in (*events, *following))):
            yield held, after
            held = []


def _steps(scene: Scene, events: Sequence[Event], after: Position) -> list[list[str]]:
    """A step for each event. Only the outcome of them all is known, so a unit changes at its last one."""
    pieces = {piece.unit: piece for piece in after.pieces}
    last = {unit: n for n, event in enumerate(events) for unit in event.units}
    paths = {unit: event.path for event in events if len(event.path) > 1 for unit in event.units}
    steps: list[list[str]] = [[]]
    for n, event in enumerate(events):
        if n and not (event.kind in _FOLDED and events[n - 1].kind in _FOLDED):
            steps.append([])
        done = [pieces[unit] for unit in event.units if last[unit] == n and unit in pieces]
        steps[-1] += [_tell(event), *scene.show(done, paths)]
    steps[-1] += scene.settle(after)
    return steps


def _tell(event: Event) -> str:
    text = f"{event.text} (Declared, not checked.)" if event.declared else event.text
    if event.dice or event.result or event.kind in _RESULTS:
        return say(text, RESULT, bold=bool(event.dice or event.result))
    return say(text, HEADING, bold=True) if event.kind in _HEADINGS else say(text)
