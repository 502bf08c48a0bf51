"""A declared attack or barrage: as the state keeps it, and as a player reads it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import as_modifiers
from pbem.engine.odds import Modifier, Number, show_shift
from pbem.engine.wording import listed, show_number
from pbem.rules.karelia44 import format1
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.scenario import LINES
from pbem.rules.karelia44.state import SOVIET, Attack

OFFENSIVE = "offensive"
FORTIFIED = "fortified"
"""The two causes of a shift that are no row of the terrain chart."""

LEAST_SOVIET_ODDS = 2
KINDS = {
    "massive": "Massive barrage on",
    "barrage": "Barrage on",
    "attack": "Attack on",
    "overrun": "Overrun of",
}

_CAUSES = {OFFENSIVE: "the offensive", FORTIFIED: "the line"} | {line: line for line in LINES}


def keep_strengths(game: KareliaRules, *totals: Number) -> str | list[tuple[int, int]]:
    if game.edition.is_format_1:
        return format1.strengths(*map(Fraction, totals))
    return [total.as_integer_ratio() for total in totals]


def keep_shifts(game: KareliaRules, shifts: Mapping[str, int]) -> dict[str, int]:
    if game.edition.is_format_1:
        return {format1.cause(game.pack, cause): shift for cause, shift in shifts.items()}
    return dict(shifts)


def is_too_low(game: KareliaRules, side: str, rounded_down: int, shift: int) -> bool:
    """Whether the low odds restriction makes an attack void."""
    table, is_restricted = game.combat.table, side == SOVIET and not game.state.is_offensive
    return is_restricted and table.ratios[table.shifted(rounded_down, shift)] < LEAST_SOVIET_ODDS


def final_column(game: KareliaRules, attack: Attack, more_air: int = 0) -> int | None:
    """The column that an attack is fought on, or None if it is void."""
    shift = attack.shift + attack.air + more_air
    if is_too_low(game, game.phase.side, attack.rounded_down, shift):
        return None
    return game.combat.table.shifted(attack.column, shift)


# In words


def name_cause(game: KareliaRules, key: str) -> str:
    return _CAUSES.get(key) or game.map.chart.name(key)


def title(game: KareliaRules, kind: str, hex: Hex, units: Sequence[str]) -> str:
    return f"{KINDS[kind]} {game.board.name(hex)}" + (f" by {listed(units)}" if units else "")


def describe(game: KareliaRules, attack: Attack) -> str:
    return f"{title(game, attack.kind, attack.hex, attack.units)}: {show_odds(game, attack)}"


def show_odds(game: KareliaRules, attack: Attack) -> str:
    strengths = attack.strengths
    if not isinstance(strengths, str):
        strengths = " against ".join(show_number(Fraction(*ratio)) for ratio in strengths)
    if attack.is_barrage:
        return word_barrage(strengths, game.barrage_table.columns[attack.column], shifts_of(game, attack))
    headings, column = game.combat.table.columns, final_column(game, attack)
    final = "" if column is None else headings[column]
    return word_attack(strengths, headings[attack.column], shifts_of(game, attack), final)


def shifts_of(game: KareliaRules, attack: Attack) -> tuple[Modifier, ...]:
    """Format 1 keeps them under their names already."""
    named = {
        key if game.edition.is_format_1 else name_cause(game, key): n for key, n in attack.shifts.items()
    }
    return as_modifiers({**named, "air": attack.air})


def word_attack(strengths: str, base_column: str, shifts: Sequence[Modifier], column: str) -> str:
    """`15 against 5, column 3:1, 1L for marsh, 2R for air: 4:1`."""
    text = ", ".join([strengths, f"column {base_column}", *map(show_shift, shifts)])
    if not column:
        return f"{text}: less than 2:1 before rounding"
    return f"{text}: {column}" if shifts else text


def word_barrage(strength: str, column: str, modifiers: Sequence[Modifier]) -> str:
    """`strength 16, column 15-19, -1 for the line`. A massive one has no strength."""
    text = ", ".join([f"column {column}", *(f"{it.amount} for {it.cause}" for it in modifiers)])
    return f"strength {strength}, {text}" if strength else text
