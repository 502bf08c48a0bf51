"""Pieces for a built-in player. It keeps no memory: each order is worked out from the position."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.movement import Move, generate_moves


def routine_order(game: HexGame[Any]) -> str | None:
    """The order for a combat result or a set-up, if that is what the game waits for."""
    if pending := game.results.asked:
        return game.results.options(pending)[0].order
    if game.phase.setup and game.unplaced():
        return "auto"
    return None


def reinforcement(game: HexGame[Any], units: Iterable[str], worth: Callable[[Hex], int]) -> str | None:
    """The order that brings on the first of these units that can enter, in the hex of most worth."""
    for id in units:
        if hexes := list(placing.generate_places(game, id)):
            return f"place {id} at {max(hexes, key=worth)}"
    return None


def best_move(game: HexGame[Any], units: Sequence[str], worth: Callable[[Hex], int]) -> Move | None:
    """The move to the hex of most worth, if that beats staying. `Board.spread` gives distances to rank by."""
    moves = generate_moves(game, units)
    best = max(moves, key=lambda move: worth(move.path[-1]), default=None)
    return best if best and worth(best.path[-1]) > worth(game.forces.place(units[0])) else None


def yet_to_move(game: HexGame[Any], units: Sequence[str]) -> Sequence[str]:
    """Those after the last one moved, so that a unit that chose to stay is not thought about twice."""
    moved = [rank for rank, id in enumerate(units, 1) if id in game.state.moved]
    return units[max(moved, default=0) :]
