"""The numbers on a counter."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pbem.engine.pack import Unit

_FACTORS = re.compile(r"(?:(?:\(([0-9]{1,3})\)|([0-9]{1,3}))-)?([0-9]{1,3})-([0-9]{1,3})")


class Factors(NamedTuple):
    attack: int
    defence: int
    move: int
    bracketed: int = 0
    """A first factor in brackets, such as a barrage strength. Such a unit has no attack strength."""


@lru_cache(maxsize=1024)
def parse_factors(text: str) -> Factors | None:
    """Read `3-5-6`, `(8)-1-2`, or `4-6` for a unit that attacks and defends alike."""
    found = _FACTORS.fullmatch(text.strip())
    if not found:
        return None
    bracketed, attack, defence, move = found.groups()
    if bracketed:
        return Factors(0, int(defence), int(move), int(bracketed))
    return Factors(int(attack or defence), int(defence), int(move))


def factor_faults(units: Iterable[Unit]) -> list[str]:
    """For `Game.pack_faults`: the counters whose factors cannot be read."""
    return [
        f"Unit {unit.id}: its {face} is {text!r}. Write factors such as 3-5-6 or (8)-1-2."
        for unit in units
        for face, text in (
            ("front", unit.front),
            ("back", unit.back or "0-0"),
            *((f"face {n}", factors or "0-0") for n, (factors, _) in enumerate(unit.faces[2:], 3)),
        )
        if parse_factors(text) is None
    ]
