"""How long a game takes to answer a front end, in a process that has the match open."""

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from pbem.engine.enclosure import Enclosure
from pbem.engine.hexwar.game import HexGame
from pbem.engine.nodes import Chance
from pbem.engine.packs import bundled_packs, load_pack
from pbem.rules import rules_system

TURN = 2


def run() -> None:
    print(f"{'ms, median and worst':<14} {'a unit':>13} {'a stack':>13} {'areas':>13} {'a hex':>13}")
    for pack in map(load_pack, bundled_packs()):
        game = rules_system(pack.system)(pack, pack.scenarios[0].id)
        if isinstance(game, HexGame):
            _play_to_movement(game)
            side = game.phase.side
            stacks = game.forces.stacks(side)
            questions = (
                [partial(game.unit_options, [id]) for id in _units_on_map(game)],
                [partial(game.unit_options, stack) for stack in stacks.values() if len(stack) > 1],
                [game.areas],
                [partial(game.features, hex) for hex in list(stacks)[:10]],
            )
            print(f"{pack.id:<20}", *map(_time, questions))


def _play_to_movement(game: HexGame[Any]) -> None:
    """The built-in player's game, as far as the first Movement Phase of `TURN`."""
    chance, enclosures = random.Random(0), (Enclosure(), Enclosure())
    game.start()
    while game.state.turn < TURN or game.phase.id != "movement":
        if isinstance(node := game.node(), Chance):
            game.roll([tuple(chance.randint(1, roll.faces) for _ in range(roll.dice)) for roll in node.rolls])
        else:
            enclosure = enclosures[game.state.seats.index(getattr(node, "side", ""))]
            game.order(game.automatic(enclosure) or game.suggest(enclosure), enclosure)


def _units_on_map(game: HexGame[Any]) -> list[str]:
    pieces = (piece for piece in game.position().pieces if piece.place in game.grid.cells)
    return [piece.unit for piece in pieces if game.pack.unit[piece.unit].side == game.phase.side]


def _time(questions: list[Callable[[], object]]) -> str:
    """Processor time, since other work on the machine would lengthen the clock's."""
    times = []
    for ask in questions:
        began = time.process_time()
        ask()
        times.append(1000 * (time.process_time() - began))
    return f"{median(times):6.0f} {max(times):6.0f}"
