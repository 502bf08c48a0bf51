"""Positions of Karelia '44 that the built-in player reaches, for tests to start from."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Decision
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack
from pbem.rules import rules_system
from pbem.vassal.incoming import Reading, play_file
from pbem.vassal.outgoing import write_position
from pbem.vassal.places import Places
from tests.vassal.mouse import Mouse
from tests.vassal.player import Table, roll

SET_UP = "Set-up:"
BARRAGE = "Soviet Barrage Phase"
MOVEMENT = "Soviet Movement Phase"
COMBAT = "Soviet Combat Phase"
ADVANCE = "Advance any of"
RETREAT = "Retreat "


@cache
def karelia() -> Pack:
    return load_pack("karelia44")


def game_at(moment: str, test: Callable[[Game[Any]], bool] | None = None) -> Game[Any]:
    """Scenario 2 at the first decision whose turn, phase or prompt has these words, and passes the test."""
    game = _new_game()
    game.restore(_state_at(moment, test))
    return game


def mouse_at(game: Game[Any]) -> Mouse:
    return Mouse(game, write_position(game, suggest=True))


def play(game: Game[Any], data: bytes) -> Reading:
    return play_file(Table(game), data, Places(game.pack, (), game.tabletop()))


def orders(reading: Reading) -> list[str]:
    assert [fault.message for fault in reading.faults] == []
    return [applied.order for applied in reading.applied]


def place_of(game: Game[Any], unit: str) -> str:
    return next(piece.place for piece in game.position().pieces if piece.unit == unit)


def _new_game() -> Game[Any]:
    return rules_system("karelia44")(karelia(), "2", {"standing": "off"})


@cache
def _state_at(moment: str, test: Callable[[Game[Any]], bool] | None) -> bytes:
    game, luck = _new_game(), iter(Random(1).random, None)
    game.start()
    while True:
        roll(game, luck)
        node, position = game.node(), game.position()
        assert isinstance(node, Decision), f"the game ended before {moment!r}"
        if moment in f"{position.turn}: {position.phase}: {node.prompt}" and (test is None or test(game)):
            return game.save()
        game.order(game.suggest(Enclosure()))
