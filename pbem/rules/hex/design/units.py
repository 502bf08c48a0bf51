"""Phrases that pick out units: `French cavalry, guard except reduced`."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from pbem.engine.packs.faults import BadValue, choose, quote
from pbem.rules.hex.design.scene import Scene
from pbem.rules.hex.design.words import UNITS_TO_A_TERM, Words, items, key, look_up, plain
from pbem.rules.hex.state import UNSUPPLIED

Test = Callable[[Scene, str, str], bool]
"""Of a position, a unit, and the side that the phrase is read for."""

_LONGEST_NAME = 8
_TESTS: dict[str, Test] = {
    "friendly": lambda scene, id, side: scene.forces.side(id) == side,
    "enemy": lambda scene, id, side: scene.forces.side(id) != side,
    "reduced": lambda scene, id, side: scene.forces.counters[id].losses > 0,
    "full strength": lambda scene, id, side: scene.forces.counters[id].losses == 0,
    "attack capable": lambda scene, id, side: scene.forces.factors(id).attack > 0,
    "supplied": lambda scene, id, side: not scene.forces.has(id, UNSUPPLIED),
}


class _Group(NamedTuple):
    """Words side by side, all of which must fit."""

    ids: frozenset[str]
    tests: frozenset[tuple[Test, bool]]

    def has(self, scene: Scene, id: str, side: str) -> bool:
        return id in self.ids and all(test(scene, id, side) == wanted for test, wanted in self.tests)


class Units(NamedTuple):
    text: str
    groups: tuple[_Group, ...]
    exceptions: tuple[_Group, ...] = ()

    def has(self, scene: Scene, id: str, side: str = "") -> bool:
        """Whether it fits a unit now. `side` is who is friendly, if not the unit's own."""
        side = side or scene.forces.side(id)
        return any(group.has(scene, id, side) for group in self.groups) and not any(
            group.has(scene, id, side) for group in self.exceptions
        )

    def among(self, scene: Scene, side: str) -> list[str]:
        return [id for id in scene.forces.counters if self.has(scene, id, side)]

    @property
    def ids(self) -> frozenset[str]:
        """Every unit that it could ever fit."""
        never = (group.ids for group in self.exceptions if not group.tests)
        return frozenset[str]().union(*(group.ids for group in self.groups)).difference(*never)

    def is_same_as(self, other: "Units") -> bool:
        """However each is worded."""
        return ({*self.groups}, {*self.exceptions}) == ({*other.groups}, {*other.exceptions})

    @property
    def is_fixed(self) -> bool:
        """Whether it fits the same units all through a game."""
        return not any(group.tests for group in (*self.groups, *self.exceptions))


def read_units(text: str, words: Words) -> Units:
    wanted, _, unwanted = plain(text).partition(" except ")
    if not items(wanted):
        raise BadValue("no units are named", "Name some, or write all or none.")
    return Units(text, _groups(wanted, words), _groups(unwanted, words))


def _groups(text: str, words: Words) -> tuple[_Group, ...]:
    names = [text] if key(text) in words.units else items(text)
    return tuple(_group(name, words) for name in names)


def _group(text: str, words: Words) -> _Group:
    ids, tests, wanted = words.units["all"], [], True
    rest = key(text).split()
    while rest:
        words.spend(1 + len(words.pack.units) // UNITS_TO_A_TERM)
        meaning, length = _first_name(rest, words)
        if isinstance(meaning, frozenset):
            ids = ids & meaning if wanted else ids - meaning
        elif meaning:
            tests.append((meaning, wanted))
        elif rest[0] not in ("not", "the"):
            known = (*words.units, *_TESTS, *words.markers)
            raise BadValue(f"no unit is, or is called, {quote(rest[0])}", choose(rest[0], known))
        wanted = meaning is not None or rest[0] != "not"
        del rest[:length]
    if not wanted or not key(text):
        raise BadValue(f"{quote(text)} names no units", "Write words such as: French cavalry.")
    return _Group(ids, frozenset(tests))


def _first_name(rest: list[str], words: Words) -> tuple[frozenset[str] | Test | None, int]:
    """What the longest name that these words begin with means, and how many words it has."""
    for length in range(min(len(rest), _LONGEST_NAME), 0, -1):
        name = " ".join(rest[:length])
        if name in _TESTS:
            return _TESTS[name], length
        if (ids := look_up(words.units, name)) is not None:
            words.used.add(name)
            return ids, length
        if name in words.markers:
            return _carries(words.markers[name]), length
    return (frozenset() if words.is_lenient and rest[0] != "not" else None), 1


@cache
def _carries(marker: str) -> Test:
    return lambda scene, id, side: scene.forces.has(id, marker)
