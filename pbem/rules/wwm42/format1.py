"""What format 1 signs for this game's rolls, results and saved states. Never reword any of it."""

from typing import Any

from pbem.engine.editions import Wording
from pbem.engine.format1 import BIDS
from pbem.engine.game import Game

_NETWORKS = {"main": "Axis main front", "finnish": "Axis Finnish front", "soviet": "Soviet"}
_FRONTIERS = {"turkey": "Turkey", "iran": "Iran"}


def _account(game: Game[Any], owner: str, kind: str) -> str:
    return "Leningrad infantry" if owner == "leningrad" else f"{game.pack.side_name(owner)} {kind}"


def _score(halves: int) -> str:
    score, half = divmod(halves, 2)
    if not half or halves < 0:
        return f"The Axis scores {score} victory points"
    exact = f"{score} 1/2" if score else "1/2"
    return f"The Axis scores {score} victory points ({exact}, less the fraction)"


def _level(game: Game[Any], halves: int, level: str, winner: str) -> str:
    return f"{_score(halves)}: a {level} {game.pack.side_name(winner)} victory."


def _weather(game: Game[Any], turn: int) -> str:
    month = ("JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")[(turn - 1) // 2]
    return f"Weather for {month} {2 - turn % 2}"


FORMAT_1: Wording = {
    **BIDS,
    # Rolls
    "weather": _weather,
    "u-boats": "U-boats: a Lend Lease armour point is lost on a 5 or 6",
    "voyage": "{0} sailed near a Soviet port: damaged on a 6",
    "air-combat": "Air combat over {0}",
    "attack": "Attack on {0}",
    # Results
    "score": _level,
    "score-against-bid": lambda game, halves, bid: f"{_score(halves)} against its bid of {bid}.",
    # Names in a saved state
    "account": _account,
    "network": lambda game, network: _NETWORKS[network],
    "frontier": lambda game, country: _FRONTIERS[country],
}
