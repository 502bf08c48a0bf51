"""The combat results table, and the barrage table: from strengths to a column, and from dice to a code."""

import re
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from msgspec.structs import replace

from pbem.engine.hexwar.charts import CombatTable, parse_first_number, parse_ratio, rounded_odds
from pbem.engine.odds import Number
from pbem.engine.pack import Chart
from pbem.engine.packs.faults import BadValue, Part, quote
from pbem.rules.hex.design.forms import DiceForm
from pbem.rules.hex.design.reading import Reader
from pbem.rules.hex.design.words import key, plain

COMBAT_NAMES = ("combat", "crt", "combat results", "combat results table")
BARRAGE_NAMES = ("barrage", "bombardment")

_BAND = re.compile(r"[+-]?[0-9]{1,3}(?: ?(?:-|to|,) ?[+-]?[0-9]{1,3})*")
_FAR = 99
"""Columns beyond a table, where one strength is nothing."""


class Heading(NamedTuple):
    text: str
    least: Fraction
    column: int
    most: int | None = None
    """Of a band of differences, unless it has no end."""

    def excess(self, difference: Number) -> int:
        """Each whole point over the band counts as a column."""
        return 0 if self.most is None else max(0, floor(difference - self.most))


class DesignedTable(CombatTable):
    """A row that is named in words, and not by a roll, is another line of headings."""

    def __init__(self, reader: Reader, part: Part, chart: Chart, dice: DiceForm, *, is_ratio: bool) -> None:
        self.part, self.is_ratio = part, is_ratio
        self.rolls = {name: row for name, row in chart.rows.items() if re.match(r"[^\w]*[0-9]", name)}
        super().__init__(replace(chart, rows={_as_roll(name): row for name, row in self.rolls.items()}))
        self.lines: dict[str, list[Heading]] = {}
        with reader.at(part):
            self.lines[""] = self._line(chart.columns)
            self._check_rolls(dice)
        for name in (name for name in chart.rows if name not in self.rolls):
            with reader.at((*part, "rows", name)):
                self.lines[key(name)] = self._line(tuple(entry.text for entry in chart.rows[name]))

    def place(self, attack: Number, defence: Number, line: str = "", *, nearest: bool = False) -> int:
        """Which of a line's headings these strengths reach. It may be before the first or after the last."""
        headings = self.lines[line]
        if not self.is_ratio:
            return sum(heading.least <= attack - defence for heading in headings) - 1
        if not attack or not defence:
            return _FAR if attack else -_FAR
        odds, first, last = Fraction(attack) / defence, headings[0].least, headings[-1].least
        if nearest:
            odds = max([rounded_odds(attack, defence), *(it.least for it in headings if it.least <= odds)])
        if odds < first:
            return -max(1, ceil(1 / odds - 1 / first))
        return sum(heading.least <= odds for heading in headings) - 1 + max(0, floor(odds - last))

    def _line(self, texts: tuple[str, ...]) -> list[Heading]:
        filled = ((text, column) for column, text in enumerate(texts) if text not in ("", "-"))
        headings = [Heading(text, self._least(text), column, self._most(text)) for text, column in filled]
        if not headings:
            raise BadValue("the row has no headings", "Fill it in, or delete it.")
        for before, after in pairwise(headings):
            if before.least >= after.least:
                problem = f"the column {quote(after.text)} comes after {quote(before.text)}"
                raise BadValue(problem, "Put the columns in order, with the attacker's worst on the left.")
        return headings

    def _least(self, heading: str) -> Fraction:
        text = plain(heading).replace("\u2212", "-")
        if self.is_ratio:
            if not (ratio := parse_ratio(text.replace(" to ", ":"))):
                fix = (
                    'Write odds such as 3:1 or 1-2. For a difference, set odds = "difference" under [combat].'
                )
                raise BadValue(f"the heading {quote(heading)} is not odds", fix)
            return ratio
        numbers = [int(number) for number in re.findall("[0-9]{1,3}", text)]
        if not numbers:
            raise BadValue(f"the heading {quote(heading)} has no number", "Write such as -2, 0, +1 or +6-8.")
        if re.match(r"[^\w-]*-", text):
            return Fraction(-max(map(int, re.findall("[0-9]{1,3}", text.partition("+")[0])), default=0))
        return Fraction(min(numbers))

    def _most(self, heading: str) -> int | None:
        text = plain(heading).replace("\u2212", "-")
        if self.is_ratio or not _BAND.fullmatch(text):
            return None
        numbers = [int(number) for number in re.findall("[0-9]{1,3}", text.rpartition("+")[2])]
        return -min(numbers) if text.startswith("-") and "+" not in text else max(numbers)

    def _check_rolls(self, dice: DiceForm) -> None:
        firsts = [parse_first_number(_as_roll(name)) or 0 for name in self.rolls]
        if not firsts or firsts != sorted(set(firsts)):
            raise BadValue("the rows are not rolls of the dice, in order", "Name them 1, 2, 3 down the side.")
        least, most = dice.number + dice.plus, dice.number * dice.faces + dice.plus
        top, *_, bottom = [*self.rolls] * 2
        lowest, highest = firsts[0], max(map(int, re.findall("[0-9]{1,4}", bottom)))
        is_short = (lowest > least and top.isdigit()) or (highest < most and bottom.isdigit())
        if is_short or (highest > most + 4 and lowest > least):
            fix = "Add rows, write `or less` or `or more` in an end row, or set dice under [combat]."
            raise BadValue(f"the rows run from {top} to {bottom}, but the dice from {least} to {most}", fix)


def _as_roll(name: str) -> str:
    return name.replace("\u2212", "-").replace("\u2013", "-")
