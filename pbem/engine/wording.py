"""Numbers and lists as a sentence gives them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

_SINGULAR = {"are": "is", "have": "has", "fly": "flies"}


def show_number(number: Fraction | int) -> str:
    """A strength or a cost as players write it: `7`, `7 1/2`, `1/3`."""
    if number.denominator == 1:
        return str(number)
    whole, part = divmod(number, 1)
    return f"{whole} {part}" if whole and part else str(part or whole)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 step`, `2 steps`."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """`A`, `A and B`, `A, B and C`."""
    *most, last = list(names) or ["nothing"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def agreeing(verb: str, names: Sequence[str]) -> str:
    """A verb, given in the plural, as it follows these names."""
    return verb if len(names) > 1 else _SINGULAR.get(verb, f"{verb}s")


def with_verb(names: Sequence[str], verb: str) -> str:
    """`A attacks`, `A and B attack`."""
    return f"{listed(names)} {agreeing(verb, names)}"
