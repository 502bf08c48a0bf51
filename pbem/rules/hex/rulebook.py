"""A pack's rules as sentences, under the designer's own numbers, for refusals and `pbem rules` to quote."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pbem.engine.nodes import Rule
from pbem.engine.wording import counted, listed
from pbem.rules.hex.design.design import Design
from pbem.rules.hex.design.entries import AT_ONCE, AT_THE_END, EACH_TURN, Points
from pbem.rules.hex.design.forms import BLANKS
from pbem.rules.hex.design.paths import NamedPath
from pbem.rules.hex.design.settings import Setting
from pbem.rules.hex.design.switches import (
    SECTION_OF,
    Advance,
    Artillery,
    Combat,
    Holding,
    Reinforcements,
    Retreat,
    Stacking,
    Switch,
    Zones,
)
from pbem.rules.hex.design.words import plain
from pbem.rules.hex.setting_words import word_setting

Numbered = tuple[str, str]
"""A sentence's rule number, or else its topic; and the sentence."""

_ALWAYS_TOLD = (
    *(Zones.exerted_by, Zones.entering, Zones.zone_to_zone, Zones.retreat, Stacking.limit),
    *(Combat.compulsory, Combat.once, Combat.odds, Advance.by, Advance.hexes, Reinforcements.cost),
)
"""Their defaults are rules that a player must know."""
_TOLD_WITH: dict[Switch[Any], Switch[Any]] = {
    Artillery.hindrance: Artillery.hindered_by,
    Retreat.shortened_by: Retreat.shortened_in,
}
"""Their defaults matter once another switch is set."""
_TESTED = {AT_ONCE: "at once", EACH_TURN: "at the end of a turn", AT_THE_END: "after the last turn"}


def rules_of(designs: Sequence[Design]) -> tuple[Rule, ...]:
    """What is not true of every scenario names those that it is true of."""
    scenarios: dict[Numbered, dict[str, None]] = {}
    for design in designs:
        for numbered in _generate_sentences(design):
            scenarios.setdefault(numbered, {})[design.scenario] = None
    sentences: dict[str, list[str]] = {}
    for (number, sentence), ids in scenarios.items():
        remark = "" if len(ids) == len(designs) else f" (in scenario {listed(ids, 'or')})"
        sentences.setdefault(number, []).append(f"{sentence.removesuffix('.')}{remark}.")
    declared = {id: rule for design in designs for id, rule in design.declared.items()}
    rules = (
        *(Rule(number, " ".join(said)) for number, said in sentences.items()),
        *(Rule(it.rule, f"`declare {id}`: {it.text or it.name}", "declared") for id, it in declared.items()),
    )
    return tuple(sorted(rules, key=_place_in_book))


def _place_in_book(rule: Rule) -> tuple[bool, list[str]]:
    """2.9 comes before 2.10. Topics that have no number come last, and keep their order."""
    parts = re.findall(r"[0-9]+|[^\W0-9]+", rule.number)
    if not any(map(str.isdigit, parts)):
        return True, []
    return False, [part.zfill(30) if part.isdigit() else part.casefold() for part in parts]


def _generate_sentences(design: Design) -> Iterator[Numbered]:
    yield from _sequence(design)
    yield design.settings.cites["movement"], "A unit moves once in a phase, paying the terrain chart's costs."
    for kind in filter(design.terrain.rule, design.terrain.rows):
        name = design.terrain.name(kind).capitalize()
        yield design.terrain.rule(kind), f"{name}: {design.terrain.describe(kind)}."
    told = (*_ALWAYS_TOLD, *(it for it, cause in _TOLD_WITH.items() if design.settings.is_set(cause)))
    for switch in (it for it, section in SECTION_OF.items() if section != "holding"):
        for setting in (it for it in design.settings.of(switch) if it.part or switch in told):
            yield design.settings.rule(switch, setting), _word(design, switch, setting)
    for named in design.paths.values():
        yield named.rule or design.settings.cites["supply"], _word_path(design, named)
    codes = {entry.text for table in design.tables.values() for row in table.rolls.values() for entry in row}
    for code in sorted(it for it in codes if plain(it) not in BLANKS or design.results[it].effects):
        yield design.results[code].rule or "results", f"On {code}, {design.results[code]}."
    yield from _victory(design)


def _sequence(design: Design) -> Iterator[Numbered]:
    phases = ", then ".join(f"{design.words.pack.side_name(it.side)} {it.name}" for it in design.steps)
    yield design.rule, f"The game lasts {counted(design.turns, 'turn')}."
    yield design.rule, f"The phases of a turn are {phases}."
    for step in design.steps:
        if step.units:
            yield step.rule or design.rule, f"The {step.name} Phase is only for {step.units.text}."
        if step.when.text:
            yield step.rule or design.rule, f"The {step.name} Phase is played only when: {step.when.text}."
    for named in design.conditions.values():
        span = "from the moment that" if named.lasts else "whenever"
        yield design.rule, f'"{named.name}" is in force {span} this is so: {named.condition.text}.'


def _word(design: Design, switch: Switch[Any], setting: Setting[Any]) -> str:
    """`Morning mist (turn 1), for cavalry: a unit may not enter woods.`"""
    measures = set(design.settings.values(Stacking.counted_in))
    sentence = word_setting(switch, setting, measures.pop() if len(measures) == 1 else "")
    sides = map(design.words.pack.side_name, setting.sides)
    whom = dict.fromkeys((*(units.text for units in setting.units), *sides))
    special = None if setting.special is None else design.settings.specials[setting.special]
    limits = []
    if special and (special.when.text or special.name not in whom):
        when = "" if special.when.text in ("", special.name) else f" ({special.when.text})"
        limits.append(special.name + when)
    if whom:
        limits.append(f"for {' that are '.join(whom)}")
    if not limits:
        return sentence
    opening = ", ".join(limits)
    return f"{opening[0].upper()}{opening[1:]}: {sentence[0].lower()}{sentence[1:]}"


def _word_path(design: Design, named: NamedPath) -> str:
    path = named.path
    tracer = f"the {design.words.pack.side_name(named.side)} side" if named.side else "a side"
    legs = [] if path.length == 0 and path.roads else [_word_length(path.length)]
    if path.roads:
        roads = listed(sorted(map(design.terrain.name, path.roads)), "or")
        legs.append(f"{_word_length(path.road_length)} along {roads}")
    bars = ["enemy units"]
    if path.is_barred_by_zones:
        bars.append("their zones of control")
    if path.blocked_by.bound:
        bars.append(path.blocked_by.text)
    line = f"{' and then '.join(legs)} to {path.sources.text}, clear of {listed(bars)}"
    return f'A hex is "{named.name}" if {tracer} can trace from it {line}.'


def _word_length(hexes: int | None) -> str:
    return "any distance" if hexes is None else f"up to {counted(hexes, 'hex', 'hexes')}"


def _victory(design: Design) -> Iterator[Numbered]:
    """What has no number of its own goes with the first rule of victory that has one."""
    name, settings = design.words.pack.side_name, design.settings
    numbers = [*(it.rule for it in design.points), *(it.rule for it in design.victories)]
    number = next(filter(None, numbers), "victory")
    for points in design.points:
        yield points.rule or number, _word_points(points, points.side and name(points.side))
    for victory in design.victories:
        result = f"The {name(victory.winner)} side wins" if victory.winner else "The game is drawn"
        running = f" for {victory.turns_running} turns running" if victory.turns_running > 1 else ""
        condition = victory.when.text and f" if {victory.when.text}{running}"
        yield victory.rule or number, f"{result} {_TESTED[victory.tested]}{condition}."
    tie = f"the {name(design.tie)} side wins a tie" if design.tie else "a tie is a draw"
    opening = "Failing that, after" if design.victories else "After"
    yield number, f"{opening} the last turn the side with more points wins, and {tie}."
    switches: tuple[Switch[Any], ...] = (Holding.by, Holding.at_start)
    for switch in switches if design.words.watched else ():
        for setting in (it for it in settings.of(switch) if it.part or switch is Holding.by):
            cited = settings.rule(switch, setting)
            yield number if cited == "holding" else cited, _word(design, switch, setting)


def _word_points(points: Points, side: str) -> str:
    tally = points.tally.text
    if tally.isdigit():
        score = counted(points.each * int(tally), "point")
    else:
        score = f"{counted(points.each, 'point')} apiece for {tally}"
    when = (" each turn" if points.is_banked else "") + (points.when.text and f", if {points.when.text}")
    return f"{f'The {side} side' if side else 'Each side'} scores {score}{when}."
