"""Phrases that count something, and phrases that are true or false: `French strength lost at least 40`."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from pbem.engine.packs.faults import BadValue, choose, quote
from pbem.rules.hex.design.places import read_hexes, read_places
from pbem.rules.hex.design.scene import Places, Scene
from pbem.rules.hex.design.units import Units, read_units
from pbem.rules.hex.design.words import Words, key, look_up, plain
from pbem.rules.hex.state import EXITED

_COMPARISONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "more than": operator.gt,
    "less than": operator.lt,
    "fewer than": operator.lt,
    "exactly": operator.eq,
}
_COMPARISON = re.compile(
    rf"(.+?)(?: is| are)? ({'|'.join(_COMPARISONS)}) (?:([0-9]{{1,3}}(?:\.[0-9])?) times )?(.+)"
)
_TURNS = re.compile(r"(from |until )?turns? ([0-9][0-9 ,+-]*)")
_TURN_RANGE = re.compile(r"([0-9]{1,3})(?:(\+)| ?- ?([0-9]{1,3}))?")
_OF_UNITS = re.compile(r"(.+?)(?: (steps|strength))? (?:(lost|eliminated|exited|on the map)|in (.+))")
_HOLDING = re.compile(r"(.+?) holds? (.+)")
_HELD = re.compile(r"(.+) held(?: by (.+))?")
_TALLIES = (
    "UNITS lost, UNITS strength lost, UNITS exited, UNITS in PLACES, PLACES held by SIDE or SIDE points"
)


class Tally(NamedTuple):
    text: str
    total: Callable[[Scene, str], int]
    """Of a position, and the side that it is read for."""
    kind: str = ""
    """What it counts, for the built-in player: `held`, `stars`, `in`, `exited`, `lost` or `points`."""
    units: Units | None = None
    places: Places | None = None


class Condition(NamedTuple):
    text: str
    holds: Callable[[Scene, str], bool]
    tallies: tuple[Tally, ...] = ()


ALWAYS = Condition("", lambda scene, side: True)


def read_condition(text: str, words: Words) -> Condition:
    """`and` binds more tightly than `or`; but `French holds Ligny or Brye` is one statement."""
    parts, holder = re.split(" (and|or) ", plain(text)), ""
    statements: list[tuple[str, list[tuple[str, Condition]]]] = []
    for join, term in zip(("or", *parts[1::2]), parts[::2], strict=True):
        if holder and _is_place(term, words):
            statements[-1][1].append((join, _term(f"{holder} holds {term}", words)))
        else:
            statements.append((join, [("or", _term(term, words))]))
            holding = _HOLDING.fullmatch(term)
            holder = holding[1] if holding and not term.startswith("not ") else ""
    return _joined(text, [(join, _joined("", terms)) for join, terms in statements])


def _joined(text: str, terms: list[tuple[str, Condition]]) -> Condition:
    """Each comes with the word before it, and the first with `or`."""
    if len(terms) == 1:
        return terms[0][1]._replace(text=text)
    ways: list[list[Condition]] = []
    for join, term in terms:
        if join == "or":
            ways.append([])
        ways[-1].append(term)

    def holds(scene: Scene, side: str) -> bool:
        return any(all(term.holds(scene, side) for term in way) for way in ways)

    return Condition(text, holds, tuple(tally for way in ways for term in way for tally in term.tallies))


def _is_place(text: str, words: Words) -> bool:
    is_named = look_up(words.places, text) or look_up(words.ground, text)
    return key(text) not in words.conditions and bool(is_named or read_hexes(text, words))


def _term(text: str, words: Words) -> Condition:
    if not text.startswith("not "):
        return _statement(text, words)
    denied = _statement(text.removeprefix("not "), words)
    return denied._replace(holds=lambda scene, side: not denied.holds(scene, side))


def _statement(text: str, words: Words) -> Condition:
    words.spend()
    if name := words.conditions.get(key(text)):
        return Condition(text, lambda scene, side: name in scene.state.true)
    if turns := _TURNS.fullmatch(text):
        return _on_turns(text, turns[1], turns[2])
    if text.endswith(" phase"):
        phase = words.one_of(words.phases, text.removesuffix(" phase"), "phase")
        return Condition(text, lambda scene, side: scene.is_in_phase(phase, ""))
    if text.endswith(" turn"):
        player = words.side(text.removesuffix(" turn"))
        return Condition(text, lambda scene, side: scene.is_in_phase("", player))
    if compared := _COMPARISON.fullmatch(text):
        left, right = read_tally(compared[1], words), read_tally(compared[4], words)
        compare, times = _COMPARISONS[compared[2]], Fraction(compared[3] or 1)
        return Condition(
            text,
            lambda scene, side: compare(left.total(scene, side), times * right.total(scene, side)),
            (left, right),
        )
    if holding := _HOLDING.fullmatch(text):
        tally = _held(text, holding[2], holding[1], words)
        places, holder = tally.places, words.side(holding[1])
        assert places
        return Condition(text, lambda scene, _: _holds_all(scene, holder, places), (tally,))
    if _OF_UNITS.fullmatch(text) or _HELD.fullmatch(text):
        tally = read_tally(text, words)
        return Condition(text, lambda scene, side: tally.total(scene, side) > 0, (tally,))
    near = choose(text, words.conditions) if words.conditions else ""
    forms = "Write turn 3, SIDE holds PLACES, a count with `at least`, or a name from [conditions]."
    fix = near if near.startswith("Did") else f"{forms} Part the items of a list with commas."
    raise BadValue(f"{quote(text)} is not a condition", fix)


def _holds_all(scene: Scene, side: str, places: Places) -> bool:
    """Nobody holds a place that has no hexes."""
    hexes = places.find(scene, side)
    return bool(hexes) and not hexes & ~scene.held(side)


def _on_turns(text: str, prefix: str | None, numbers: str) -> Condition:
    spans = []
    for part in numbers.split(","):
        span = _TURN_RANGE.fullmatch(part.strip())
        if not span or int(span[3] or span[1]) < int(span[1]):
            raise BadValue(
                f"{quote(text)} names no turns", "Write turn 3, turns 3-5, turns 3, 6 or from turn 3."
            )
        last = 999 if span[2] or prefix == "from " else int(span[3] or span[1])
        spans.append(range(0 if prefix == "until " else int(span[1]), last + 1))
    return Condition(text, lambda scene, side: any(scene.state.turn in span for span in spans))


def read_tally(text: str, words: Words) -> Tally:
    words.spend()
    text = plain(text)
    if re.fullmatch("[0-9]{1,6}", text):
        return Tally(text, lambda scene, side: int(text))
    if text.endswith(" points"):
        scorer = words.side(text.removesuffix(" points"))
        return Tally(text, lambda scene, side: scene.points(scorer), "points")
    if text.endswith(" roll"):
        roll = words.one_of(words.rolls, text.removesuffix(" roll"), "roll")
        return Tally(text, lambda scene, side: scene.state.rolled.get(roll, 0))
    if text.startswith("hexes in "):
        hexes = read_places(text.removeprefix("hexes in "), words)
        return Tally(text, lambda scene, side: hexes.find(scene, side).bit_count(), "hexes")
    if counted := _OF_UNITS.fullmatch(text):
        words.spend_on_every_unit()
        places = read_places(counted[4], words) if counted[4] else None
        return _of_units(text, read_units(counted[1], words), counted[2] or "units", counted[3], places)
    if held := _HELD.fullmatch(text):
        return _held(text, held[1], held[2], words)
    raise BadValue(f"{quote(text)} is nothing that can be counted", f"Write {_TALLIES}.")


def _of_units(text: str, units: Units, measure: str, fate: str | None, places: Places | None) -> Tally:
    def lost(scene: Scene, side: str) -> int:
        records = scene.state.lost.items()
        return sum(getattr(losses, measure) for id, losses in records if units.has(scene, id, side))

    def is_counted(scene: Scene, id: str, side: str) -> bool:
        if fate == "exited":
            return scene.forces.place(id) == EXITED
        return scene.forces.is_on_map(id) and (not places or places.has(scene, scene.forces.place(id), side))

    def present(scene: Scene, side: str) -> int:
        found = [id for id in units.among(scene, side) if is_counted(scene, id, side)]
        if measure == "units":
            return len(found)
        return sum(map(scene.strength if measure == "strength" else scene.forces.steps, found))

    if fate in ("lost", "eliminated"):
        return Tally(text, lost, "lost", units)
    return Tally(text, present, fate or "in", units, places)


def _held(text: str, where: str, holder: str | None, words: Words) -> Tally:
    """Hexes count one each; `stars` count as many as are printed in them."""
    places = read_places(where, words)
    by, is_stars = (
        words.side(holder) if holder else "",
        bool(re.match(r"(the )?stars?( that | except |$)", where)),
    )
    words.watched |= places.bound

    def count(scene: Scene, side: str) -> int:
        region = places.find(scene, by or side) & scene.held(by or side)
        if is_stars:
            return words.stars_in(region)
        return region.bit_count()

    return Tally(text, count, "stars" if is_stars else "held", places=places)
