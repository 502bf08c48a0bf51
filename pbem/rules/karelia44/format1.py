"""The words that format 1 signs: rolls, endings, and the captions of a declared attack. Never reword them."""

from fractions import Fraction

from pbem.engine.editions import Wording
from pbem.engine.pack import Pack


def _stars(game: object, turn: int, stars: int, needed: int) -> str:
    noun = "star" if stars == 1 else "stars"
    return f"The Boss's patience ran out in turn {turn}. The Soviets hold {stars} {noun} and need {needed}."


FORMAT_1: Wording = {
    "patience": "The Boss's patience",
    "soviet-air": "Soviet air points",
    "finnish-air": "Finnish air points",
    "arrival": "Finnish reinforcements",
    "massive": "Massive barrage on {0}",
    "barrage": "Barrage on {0}",
    "attack": "Attack on {0}",
    "overrun": "Overrun of {0}",
    "line-occupied": "The Soviets occupy every star of the {0} line.",
    "line-captured": "The Soviets have captured every star of the {0} line.",
    "stars": _stars,
    "points": "The Boss's patience ran out in turn {0}. Soviet {1} VP, Finnish {2} VP; {3} win.",
}


def cause(pack: Pack, key: str) -> str:
    """What an attack's shift is kept under."""
    fixed = {"offensive": "the offensive", "fortified": "the line", "MLR": "MLR", "VT": "VT", "VKT": "VKT"}
    return fixed.get(key) or (pack.terrain[key].name.lower() if key in pack.terrain else key)


def strengths(*totals: Fraction) -> str:
    return " against ".join(map(_number, totals))


def _number(number: Fraction) -> str:
    whole, part = divmod(number, 1)
    return f"{whole} {part}" if whole and part else str(part or whole)
