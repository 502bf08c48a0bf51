"""The codes of a combat results table, and what each does to either side."""

import re
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from pbem.engine.hexwar.charts import BLANK

_FATE = r"(E)?([0-9])?\]?(?:(R)([1-6])?)?\]?"
_RESULT = re.compile(rf"(?:(\[?A\[?){_FATE})?(?:D{_FATE})?")


class Fate(NamedTuple):
    """What a result does to one side."""

    losses: int = 0
    """In steps, or in whatever else the game counts them."""
    retreat: int = 0
    """In hexes."""
    is_eliminated: bool = False
    share: Fraction = Fraction(0)
    """The part of its strength that it loses, rounded up."""


class Result(NamedTuple):
    attacker: Fate = Fate()
    defender: Fate = Fate()
    exchange: Fraction = Fraction(0)
    """If it is one, the stronger side escapes its fate and loses this part of the weaker's strength."""
    is_bracketed: bool = False
    """The attacker's part is printed in brackets, which each game reads in its own way."""

    def between(self, attack: int, defence: int) -> "Result":
        """With its shares and exchange counted out as losses, for sides of these strengths."""

        def counted_out(fate: Fate, own: int, other: int) -> Fate:
            if self.exchange and own > other:
                return Fate(ceil(other * self.exchange))
            return Fate(fate.losses + ceil(own * fate.share), fate.retreat, fate.is_eliminated)

        attacker, defender = (
            counted_out(self.attacker, attack, defence),
            counted_out(self.defender, defence, attack),
        )
        return self._replace(attacker=attacker, defender=defender)


@lru_cache(maxsize=256)
def parse_result(code: str, retreat: int = 1) -> Result | None:
    """Read a code such as `A1`, `[A2] D1`, `D2r3` or `DE`. A bare `R` is a retreat of `retreat` hexes."""
    text = re.sub(r"[\s,/]", "", code.upper())
    found = _RESULT.fullmatch("" if text in BLANK else text)
    if not found:
        return None

    def fate(eliminated: str | None, losses: str | None, retreats: str | None, hexes: str | None) -> Fate:
        return Fate(int(losses or 0), int(hexes or retreat) if retreats else 0, bool(eliminated))

    opening, *parts = found.groups()
    return Result(fate(*parts[:4]), fate(*parts[4:]), is_bracketed="[" in (opening or ""))
