"""A declared fight's strengths and shifts: as the state keeps them, and as a player reads them."""

from collections.abc import Mapping
from fractions import Fraction

from pbem.engine.hexwar.factors import show_number
from pbem.rules.karelia44 import format1
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.scenario import LINES
from pbem.rules.karelia44.state import Fight

OFFENSIVE = "offensive"
FORTIFIED = "fortified"
"""The two causes of a shift that are no row of the terrain chart."""

_CAUSES = {OFFENSIVE: "the offensive", FORTIFIED: "the line"} | {line: line for line in LINES}


def keep_strengths(game: KareliaRules, *totals: Fraction) -> str | list[tuple[int, int]]:
    if game.edition.is_format_1:
        return format1.strengths(*totals)
    return [total.as_integer_ratio() for total in totals]


def keep_shifts(game: KareliaRules, shifts: Mapping[str, int]) -> dict[str, int]:
    if game.edition.is_format_1:
        return {format1.cause(game.pack, cause): shift for cause, shift in shifts.items()}
    return dict(shifts)


def show_strengths(fight: Fight) -> str:
    if isinstance(fight.strengths, str):
        return fight.strengths
    return " against ".join(show_number(Fraction(*ratio)) for ratio in fight.strengths)


def show_shifts(game: KareliaRules, fight: Fight) -> dict[str, int]:
    """The shifts by the names of their causes."""
    if game.edition.is_format_1:
        return fight.shifts
    return {_CAUSES.get(cause) or game.ground.name(cause): shift for cause, shift in fight.shifts.items()}
