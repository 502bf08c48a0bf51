"""Who wins each scenario, in seeded games of the built-in player against itself."""

import argparse
import random
from collections import Counter
from collections.abc import Mapping

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Over
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack
from pbem.errors import PbemError
from pbem.rules import rules_system

GAMES = 12


def play(pack: Pack, scenario: str, seed: int, options: Mapping[str, str] | None = None) -> Over:
    dice = random.Random(f"{pack.id} {scenario} {seed}")
    game = rules_system(pack.system)(pack, scenario, options)
    game.start()
    enclosures = {side.id: Enclosure() for side in pack.sides}
    while not isinstance(node := game.node(), Over):
        if isinstance(node, Chance):
            game.roll([tuple(dice.randint(1, roll.faces) for _ in range(roll.dice)) for roll in node.rolls])
        else:
            enclosure = enclosures[node.side]
            game.order(game.automatic(enclosure) or game.suggest(enclosure), enclosure)
    return node


def count(pack: Pack, only: str = "", games: int = GAMES, options: Mapping[str, str] | None = None) -> None:
    for scenario in [pack.scenario(only)] if only else pack.scenarios:
        winners = Counter(play(pack, scenario.id, seed, options).winner for seed in range(games))
        wins = "".join(f"{side.name:>10}{winners[side.id]:4}" for side in pack.sides)
        print(f"{pack.id:12} scenario {scenario.id:3}{wins}     draws{winners[None]:4}", flush=True)


def run() -> None:
    for game in bundled_packs():
        count(load_pack(game))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wins", description=__doc__)
    parser.add_argument("game")
    parser.add_argument("scenario", nargs="?", default="", help="all, if none is named")
    parser.add_argument("--games", type=int, default=GAMES, help="for each scenario; the seeds count from 0")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    given = parser.parse_args()
    options = {name: value for name, _, value in (option.partition("=") for option in given.option)}
    try:
        count(load_pack(given.game), given.scenario, given.games, options)
    except PbemError as error:
        parser.error(f"{error.message} {error.hint}")


if __name__ == "__main__":
    main()
