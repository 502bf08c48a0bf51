"""Exact chances of counts, such as the hits that some dice come to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import comb
from typing import TypeVar

Chances = Mapping[int, Fraction]
"""By count. They add up to 1, and none is 0."""

T = TypeVar("T", bound=Hashable)


def at_least(face: int) -> Fraction:
    """Of one die."""
    return Fraction(min(max(7 - face, 0), 6), 6)


def successes(dice: int, each: Fraction) -> Chances:
    chances = {n: comb(dice, n) * each**n * (1 - each) ** (dice - n) for n in range(dice + 1)}
    return {count: chance for count, chance in chances.items() if chance}


def compound(first: Chances, then: Callable[[int], Mapping[T, Fraction]]) -> dict[T, Fraction]:
    """The chances of what follows, whatever the first count is."""
    chances: dict[T, Fraction] = defaultdict(Fraction)
    for count, chance in first.items():
        for result, further in then(count).items():
            chances[result] += chance * further
    return dict(chances)


def added(parts: Iterable[Chances]) -> Chances:
    """Of the sum of independent counts."""
    whole: Chances = {0: Fraction(1)}
    for part in parts:
        whole = _add(whole, part)
    return whole


def _add(one: Chances, other: Chances) -> Chances:
    return compound(one, lambda count: {count + more: chance for more, chance in other.items()})


def mean(chances: Chances) -> Fraction:
    return sum((count * chance for count, chance in chances.items()), Fraction(0))
