"""The odds of an attack, as data. Every sentence about them is worded from these records."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from pbem.engine.orders import Ban

Number = Fraction | int

DASHES = ("-", "\u2014")
"""What a table prints for no effect."""


class Change(Struct, frozen=True):
    """One thing that alters a strength: it is multiplied by `times`, and then `plus` is added."""

    cause: str
    """To follow "for": `the river`, `being out of supply`."""
    times: Number = 1
    plus: Number = 0


class Strength(Struct, frozen=True):
    """What one unit, or one of its weapons, brings to an attack or a defence."""

    unit: str
    printed: Number
    """A combat factor, or a number of shots."""
    changes: tuple[Change, ...] = ()
    weapon: str = ""

    @property
    def value(self) -> Number:
        value = self.printed
        for change in self.changes:
            value = value * change.times + change.plus
        return value


class Modifier(Struct, frozen=True):
    """Columns to the right, or pips added to the dice."""

    cause: str
    amount: int
    weapon: str = ""
    """The only one that it applies to, if not all."""


class Outcome(Struct, frozen=True):
    result: str
    """As the chart has it, such as `D2r3`, or in a few words."""
    chance: Fraction
    meaning: str = ""


class Odds(Struct, frozen=True):
    """An attack as it would be if it were ordered now."""

    target: str
    """A place, or on a tabletop a unit."""
    attackers: tuple[Strength, ...]
    defenders: tuple[Strength, ...] = ()
    verb: str = "attack"
    base_column: str = ""
    """The heading that the strengths give, in a game that has a table."""
    shifts: tuple[Modifier, ...] = ()
    column: str = ""
    """The heading that the dice are read under. There is none if the attack is void, and needs no dice."""
    modifiers: tuple[Modifier, ...] = ()
    """Of the dice. A limit on their sum is one more of them."""
    outcomes: tuple[Outcome, ...] = ()
    """Every result that can come of it. Their chances add up to 1."""
    stages: tuple[Outcome, ...] = ()
    """Chances on the way there, which `outcomes` allows for: that a shot hits, that bombers turn back."""
    notes: tuple[str, ...] = ()
    """Sentences on what may yet change the odds, and is not allowed for."""
    ban: Ban | None = None
    """Why it could not be ordered as it stands, as when the odds are too low."""

    @property
    def attack(self) -> Number:
        return total(self.attackers)

    @property
    def defence(self) -> Number:
        return total(self.defenders)

    @property
    def shift(self) -> int:
        return sum(shift.amount for shift in self.shifts)

    @property
    def modifier(self) -> int:
        return sum(modifier.amount for modifier in self.modifiers)


def total(strengths: Iterable[Strength]) -> Number:
    return sum(strength.value for strength in strengths)


def percent(chance: Fraction) -> int:
    return round(chance * 100)


def show_shift(shift: Modifier) -> str:
    """`1L for marsh`."""
    return f"{abs(shift.amount)}{'R' if shift.amount > 0 else 'L'} for {shift.cause}"


def show_chance(chance: Fraction, what: str) -> str:
    """A line of a table: ` 17%  DR`."""
    return f"{percent(chance):>3}%  {what}"


def show_outcomes(outcomes: Iterable[Outcome]) -> list[str]:
    return [show_chance(outcome.chance, outcome.result) for outcome in outcomes]
