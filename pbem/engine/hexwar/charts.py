"""Charts that are read with dice."""

import re
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from pbem.engine.odds import Number
from pbem.engine.pack import Chart

BLANK = ("", "-", "NE")
"""The ways in which a cell says that there is no effect."""

_RATIO = re.compile(r"([0-9]{1,3}(?:\.[0-9])?) ?[:-] ?([1-9][0-9]{0,2}(?:\.[0-9])?)")
_NUMBER = re.compile(r"-?[0-9]{1,4}")


def parse_ratio(heading: str) -> Fraction | None:
    """The odds in a column heading such as `1:3 or less`, `1.5:1` or `7:1+`."""
    found = _RATIO.search(heading)
    return Fraction(found[1]) / Fraction(found[2]) if found else None


@lru_cache(maxsize=256)
def parse_first_number(heading: str) -> int | None:
    """The number in a heading such as `4 or less`, `5-7` or `16+`."""
    found = _NUMBER.search(heading)
    return int(found[0]) if found else None


def rounded_odds(attack: Number, defence: Number) -> Fraction:
    """The larger strength over the smaller, to the nearest whole number with halves up. Neither is 0."""
    smaller, larger = sorted((attack, defence))
    whole = (2 * larger + smaller) // (2 * smaller)
    return Fraction(whole) if attack >= defence else Fraction(1, whole)


@lru_cache(maxsize=16)
def dice_totals(dice: int, faces: int) -> dict[int, Fraction]:
    """The chance of each total, from the lowest."""
    ways = Counter(map(sum, product(range(1, faces + 1), repeat=dice)))
    return {total: Fraction(ways[total], faces**dice) for total in sorted(ways)}


class DiceTable:
    """A chart whose rows are dice totals. A total beyond the chart is read on its first or last row."""

    def __init__(self, chart: Chart) -> None:
        self.columns = chart.columns
        self._rows = [(parse_first_number(row) or 0, entries) for row, entries in chart.rows.items()]

    def result(self, column: int, total: int) -> str:
        reached = [entries for least, entries in self._rows if least <= total]
        return (reached[-1] if reached else self._rows[0][1])[column].text

    def under(self, heading: str, total: int) -> str:
        return self.result(self.columns.index(heading), total)

    def count(self, column: int, total: int) -> int:
        """A result that is a number, or else blank."""
        result = self.result(column, total)
        return 0 if result in BLANK else int(result)

    def column_of(self, strength: Number, columns: int | None = None) -> int:
        """Where each heading, or each of the first so many, is the least strength that uses its column."""
        reached = [h for h in self.columns[:columns] if (parse_first_number(h) or 0) <= strength]
        return max(0, len(reached) - 1)

    def at_strength(self, strength: Number, total: int) -> str:
        return self.result(self.column_of(strength), total)

    def chances(self, column: int, dice: int = 1, faces: int = 6, modifier: int = 0) -> dict[str, Fraction]:
        """The chance of each result in a column, from the lowest roll to the highest."""
        chances: dict[str, Fraction] = {}
        for total, chance in dice_totals(dice, faces).items():
            result = self.result(column, total + modifier)
            chances[result] = chances[result] + chance if result in chances else chance
        return chances


class CombatTable(DiceTable):
    """A combat results table, whose columns are odds that rise to the right."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.ratios = [parse_ratio(heading) or Fraction(0) for heading in chart.columns]
        self._pairs = [ratio.as_integer_ratio() for ratio in self.ratios]

    def column(self, attack: Number, defence: Number, *, nearest: bool = False) -> int:
        """The column for these strengths, rounded down unless `nearest`; beyond the table, its end."""
        if not attack or not defence:
            return len(self.ratios) - 1 if attack else 0
        odds = rounded_odds(attack, defence) if nearest else Fraction(attack) / defence
        over, under = odds.as_integer_ratio()
        return max(0, sum([a * under <= over * d for a, d in self._pairs]) - 1)

    def shifted(self, column: int, shift: int) -> int:
        return min(max(column + shift, 0), len(self.ratios) - 1)

    def ratio(self, heading: str) -> Fraction:
        return self.ratios[self.columns.index(heading)]
