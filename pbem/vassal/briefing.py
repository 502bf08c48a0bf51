"""What a file tells the player who opens it: in the chat, on the toolbar and on the map."""

from collections.abc import Iterator, Sequence
from typing import Any

from exporters.vassal.commands import Chat, SetProperty
from exporters.vassal.text import chat_line
from pbem.engine.game import Game
from pbem.engine.nodes import Chance, Decision
from pbem.engine.wording import listed
from pbem.vassal.guides import Outline, outlines
from pbem.vassal.outlook import SIGN, Stage, caption, sign_properties, stages_ahead
from pbem.vassal.scene import Scene

HEADING, RESULT = "#003c8f", "#a00000"

_REPLAYING = "Press Page Down to see each move"
_MOST_NAMED = 12


def say(text: str, colour: str = "#000000", *, bold: bool = False) -> str:
    return str(Chat(chat_line(text, bold=bold, colour=colour)))


def invite_replay(game: Game[Any], scene: Scene) -> list[str]:
    sign = str(SetProperty(SIGN, _REPLAYING))
    return [sign, *scene.look(game), say(f"{_REPLAYING}, or use the step button.", HEADING, bold=True)]


def brief(game: Game[Any], scene: Scene, *, is_to_decide: bool, is_suggested: bool) -> list[str]:
    """Commands that say where the game stands and what it waits for."""
    position, stages = game.position(), stages_ahead(game) if is_to_decide else []
    lines = outlines(game, scene.places.board, with_zones=is_to_decide)
    sign = sign_properties(stages, f"{caption(position)}: nothing to play now")
    shown = {mark.marker for mark in position.marks}
    reminders = (it for it in game.pack.markers if it.id in shown and it.id in game.reminders)
    return [
        *(str(SetProperty(name, value, "")) for name, value in sign.items()),
        *scene.draw(lines),
        *scene.look(game, lines),
        *(say(f"{marker.name}: {game.reminders[marker.id]}.") for marker in reminders),
        *_explain(lines),
        *(say(f"{name}: {fact}") for name, fact in position.facts.items()),
        say(f"{caption(position)}. {_waiting(game, is_suggested)}", HEADING, bold=True),
        *(say(words, RESULT, bold=True) for words in _where_to_stop(game, stages)),
    ]


def _explain(lines: Sequence[Outline]) -> Iterator[str]:
    for outline in (outline for outline in lines if outline.about):
        more = len(outline.units) - _MOST_NAMED
        units = [*outline.units[:_MOST_NAMED], *([f"{more} more"] if more > 0 else [])]
        who = f": {listed(units)}" if units else ""
        yield say(f"{outline.caption}. {outline.about}{who}.", outline.colour)


def _waiting(game: Game[Any], is_suggested: bool) -> str:
    node = game.node()
    if isinstance(node, Chance):
        return "Dice are needed: nothing more can be done until they come."
    if not isinstance(node, Decision):
        return f"{game.side_name(node.winner) + ' wins' if node.winner else 'A draw'}: {node.reason}"
    if is_suggested:
        return "Your units stand as suggested: drag any that you want elsewhere, then end the phase."
    prompt = node.prompt.replace("`", "").removeprefix(f"{game.position().phase}: ")
    return f"{game.side_name(node.side)} to play: {prompt}"


def _where_to_stop(game: Game[Any], stages: Sequence[Stage]) -> Iterator[str]:
    if not (stages and game.dice_verbs):
        return
    verbs = [verb.name for verb in game.verbs if verb.name in game.dice_verbs]
    if len(stages) > 1:
        yield f"This log can go on to the end of: {stages[-1].name}."
        yield f"STOP sooner, after a phase with any of these: {', '.join(verbs)}. The toolbar says when."
    else:
        yield "End your log after this phase: dice, or your opponent, come next."
