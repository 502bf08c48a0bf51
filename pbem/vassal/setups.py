"""Suggested set-ups, worked out on a copy of the game."""

from collections import defaultdict
from random import Random
from typing import Any

from exporters.vassal.text import plain
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Chance, Decision
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Pack
from pbem.engine.position import Piece
from pbem.rules import rules_system

SETUP = "Set-up"
"""What `Position.turn` is until play begins."""

_MOST_STEPS = 5_000


def suggestion(game: Game[Any]) -> dict[str, Piece]:
    """Where `auto` would put the units that wait to be set up now. They are shown there, to be adjusted."""
    position = game.position()
    if position.turn != SETUP or not any(verb.name == "auto" for verb in game.verbs):
        return {}
    copy = game.copy()
    try:
        copy.order("auto")
    except BadOrder:
        return {}
    waiting = {piece.unit for piece in position.pieces if piece.place in game.pack.boxes}
    placed = (piece for piece in copy.position().pieces if piece.place not in game.pack.boxes)
    return {piece.unit: piece for piece in placed if piece.unit in waiting}


def ending(game: Game[Any], order: str) -> list[str]:
    """The orders that end a phase. In a set-up, the suggestion is taken for whatever is left undone."""
    if game.position().turn != SETUP:
        return [order]
    verbs = {option.verb for option in game.options()}
    return ["auto", order] if "auto" in verbs and "end" not in verbs else [order]


def setup_title(game: Game[Any]) -> str:
    return plain(f"{game.scenario.id}. {game.scenario.title}")


def set_up(pack: Pack, scenario: str) -> Game[Any]:
    """A scenario as the built-in player sets it up for both sides."""
    game = rules_system(pack.system)(pack, scenario)
    game.start()
    enclosures: dict[str, Enclosure] = defaultdict(Enclosure)
    dice = Random(0)  # Only `random()` is promised to give the same numbers in every Python.
    for _ in range(_MOST_STEPS):
        node = game.node()
        if game.position().turn != SETUP:
            break
        if isinstance(node, Chance):
            game.roll([tuple(1 + int(dice.random() * r.faces) for _ in range(r.dice)) for r in node.rolls])
        elif isinstance(node, Decision):
            enclosure = enclosures[node.side]
            game.order(game.automatic(enclosure) or game.suggest(enclosure), enclosure)
    return game
