"""The sentences that format 1 signs. Never reword them."""

from pbem.engine.editions import Wording
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.victory import score

_SCORED_FOR = ("Tallinn", "evacuation", "other ports", "groups and garrison", "Axis losses")


def _result(game: TallinnRules, how: str) -> str:
    parts = score(game)
    working = ", ".join(f"{why} {points:+}" for why, points in zip(_SCORED_FOR, parts, strict=True) if points)
    total = f"{sum(parts)} VP ({working})" if working else f"{sum(parts)} VP"
    return f"{how}. The Axis has {total}, with {game.values.points_to_win} needed to win."


def _evacuation(game: TallinnRules, turn: int, *hexes: str) -> str:
    where = f"{', '.join(hexes[:-1])} and {hexes[-1]}"
    return _result(game, f"With the Axis in {where}, the Soviets evacuate Tallinn on GT{turn}")


FORMAT_1: Wording = {
    "weather": "Weather",
    "sea-loss": "Sea loss for {0}",
    "sea-loss-replacement": "Sea loss for the replacement point",
    "garrison": "Garrison release on 3 or less",
    "readiness": "Readiness of {0} ({1})",
    "air-combat": "Air combat over {1}, {0} against {2}",
    "anti-aircraft": "Anti-aircraft fire at {1} over {0}",
    "untried": "First combat of {0}",
    "combat": "Attack on {0}",
    "surrender": "Surrender in {0}",
    "evacuation": _evacuation,
    "fall": lambda game, turn: _result(game, f"Tallinn falls on GT{turn}"),
    "last-turn": lambda game: _result(game, "Tallinn still holds at the end of GT36"),
    "illegal-seal": lambda game, side, hex: (
        f"The {game.pack.side_name(side)} order sealed for {hex} was no order, which forfeits (E10)."
    ),
}
