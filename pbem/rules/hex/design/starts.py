"""The numbers on each counter, and where and when it comes into play."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from pbem.engine.hexwar.factors import Factors
from pbem.engine.hexwar.state import ELIMINATED, POOL, UNPLACED
from pbem.engine.pack import Unit
from pbem.engine.packs.faults import BadValue, Part, quote
from pbem.rules.hex.design.conditions import ALWAYS, Condition, read_condition
from pbem.rules.hex.design.forms import split_rule
from pbem.rules.hex.design.places import read_places
from pbem.rules.hex.design.reading import Reader, Source, as_text
from pbem.rules.hex.design.scene import Places
from pbem.rules.hex.design.settings import Settings
from pbem.rules.hex.design.switches import Counters, Movement
from pbem.rules.hex.design.units import read_units
from pbem.rules.hex.design.words import HEXES_TO_A_TERM, Words, key, plain

_USUAL = {1: ("strength",), 2: ("strength", "move"), 3: ("attack", "defence", "move")}
_ABSENT = ("absent", "-")
_FROM_THE_START = ("", "0", "s", "start", "at start", "setup", "set up", "initial", "on map", "none")
_DASHES = ("", "-")
_PAIRS_TO_A_TERM = 50
"""Of units that the players set up, since each may be in the way of any other."""


class Face(NamedTuple):
    factors: Factors
    barrage: int
    fire: int
    range: int


class Start(NamedTuple):
    box: str
    """Where the counter waits: to be set up, to arrive, or to be rebuilt."""
    where: Places | None = None
    when: Condition = ALWAYS
    is_reduced: bool = False
    rule: str = ""
    part: Part = ()


def read_faces(reader: Reader, settings: Settings) -> dict[str, list[Face]]:
    """Each unit's, from the front. One that has only a picture has the numbers of the one before."""
    faces = {}
    named = [(it.value, [units.ids for units in it.units]) for it in settings.of(Counters.factors)]
    is_common = any(value is not None for value in settings.values(Movement.allowance))
    for index, unit in enumerate(reader.words.pack.units):
        names = next(value for value, whom in reversed(named) if all(unit.id in ids for ids in whom))
        with reader.at(("units", index)):
            texts = accumulate([text for text, _ in unit.faces], _or_the_one_before)
            faces[unit.id] = [_face(text, names, is_common) for text in texts]
    return faces


def _or_the_one_before(before: str, text: str) -> str:
    return text or before


def _face(text: str, names: tuple[str, ...] | None, has_common_allowance: bool) -> Face:
    numbers = [int(number) for number in re.findall("[0-9]{1,3}", text)]
    if names is None and re.match(r"[(\[]", text) and len(numbers) == 3:
        names = ("barrage", "defence", "move")
    names = names or _USUAL.get(len(numbers), ())
    if len(names) != len(numbers) or re.search(r"[^\W\d]|[0-9]{4}", text):
        fix = 'Write such as 4-6 or 3-5-6, or say what they are: [counters] factors = "strength-range-move".'
        raise BadValue(f"the factors {quote(text)} are not {'-'.join(names) or 'the usual ones'}", fix)
    if numbers and "move" not in names and not has_common_allowance:
        fix = "Add one to the factors, or give all units one: [movement] allowance = 6."
        raise BadValue(f"the factors {quote(text)} have no movement allowance", fix)
    value = dict(zip(names, numbers, strict=True))
    attack, defence = (value.get(name, value.get("strength", 0)) for name in ("attack", "defence"))
    barrage = value.get("barrage", attack)
    factors = Factors(attack, defence, value.get("move", 0))
    return Face(factors, barrage, value.get("fire", barrage), value.get("range", 0))


def read_starts(reader: Reader, scenario: Source) -> dict[str, Start]:
    """Of the units that are in a scenario: as its `[setup]` says, or else as the unit sheet does."""
    words = reader.words
    stated: dict[str, Start | None] = {}
    for name, text, part in _lines(reader.table(scenario, "setup", most=5000)):
        with reader.at(part, quote(name)[1:-1]):
            exact = [name] if name in words.pack.unit else None
            stated |= dict.fromkeys(exact or read_units(name, words).ids, _start(as_text(text), part, words))
    known: dict[str, Start | None] = {}
    starts = {}
    for index, unit in enumerate(words.pack.units):
        with reader.at(("units", index)):
            if unit.id not in stated:
                text = _from_columns(unit)
                known[text] = known[text] if text in known else _start(text, (), words)
                stated[unit.id] = (start := known[text]) and start._replace(part=("units", index))
            if start := stated[unit.id]:
                words.spend(start.where.bound.bit_count() // HEXES_TO_A_TERM if start.where else 0)
                starts[unit.id] = start
    chosen = sum(
        it.box == UNPLACED and bool(it.where and it.where.bound.bit_count() > 1) for it in starts.values()
    )
    words.spend(chosen**2 // _PAIRS_TO_A_TERM)
    return starts


def _lines(setup: Source) -> Iterator[tuple[str, object, Part]]:
    return ((name, text, (*setup.part, name)) for name, text in setup.values.items())


def _from_columns(unit: Unit) -> str:
    hex, turn, entry = (unit.extra.get(column, "").strip() for column in ("hex", "turn", "entry"))
    where = hex if entry in _DASHES else entry
    if key(turn) in _FROM_THE_START or (turn == "1" and entry in _DASHES):
        if not where:
            fix = "Fill in its Hex, or its Turn and Entry; or write absent as its Hex."
            raise BadValue("the unit has no place to start", fix)
        return where
    if where in _DASHES:
        raise BadValue("the unit has a turn, but nowhere to enter", "Fill in its Entry, such as: west edge.")
    return f"turn {turn}: {where}" if turn.isdigit() else f"{turn}: {where}"


def _start(text: str, part: Part, words: Words) -> Start | None:
    """`0505`, `within 2 of 0505, reduced`, `turn 3: north edge`, `eliminated` or `absent`."""
    text, rule = split_rule(plain(text))
    if text in _ABSENT:
        return None
    if key(text) == ELIMINATED:
        return Start(ELIMINATED, part=part)
    when, _, where = re.sub(",? reduced$", "", text).rpartition(": ")
    places, is_reduced = read_places(where, words), text.endswith(" reduced")
    if not places.bound:
        raise BadValue(f"the map has no hex that is {quote(where)}", "Name another place.")
    if not when:
        return Start(UNPLACED, places, ALWAYS, is_reduced, rule, part)
    due = read_condition(f"from {when}" if re.fullmatch("turn [0-9]+", when) else when, words)
    return Start(POOL, places, due._replace(text=when), is_reduced, rule, part)
