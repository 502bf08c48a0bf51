"""A pack's rules as sentences, under the designer's own numbers, for refusals and `pbem rules` to quote."""

from collections.abc import Iterator, Sequence

from pbem.engine.nodes import Rule
from pbem.engine.wording import counted
from pbem.rules.hex.design.design import Design
from pbem.rules.hex.design.switches import SECTION_OF, Stacking, Zones

_ALWAYS_TOLD = (Zones.entering, Zones.zone_to_zone, Zones.retreat, Stacking.limit)
"""Their defaults are rules that a player must know."""


def rules_of(designs: Sequence[Design]) -> tuple[Rule, ...]:
    sentences: dict[str, dict[str, None]] = {}
    for design in designs:
        for number, sentence in _generate_sentences(design):
            sentences.setdefault(number, {})[sentence] = None
    declared = {id: rule for design in designs for id, rule in design.declared.items()}
    return (
        *(Rule(number, " ".join(said)) for number, said in sentences.items()),
        *(Rule(it.rule, f"`declare {id}`: {it.text or it.name}", "declared") for id, it in declared.items()),
    )


def _generate_sentences(design: Design) -> Iterator[tuple[str, str]]:
    name, settings = design.words.pack.side_name, design.settings
    phases = ", ".join(f"{name(step.side)} {step.name}" for step in design.steps)
    yield design.rule, f"{counted(design.turns, 'turn')}, each of: {phases}."
    for step in (step for step in design.steps if step.units or step.when.text):
        limits = filter(
            None, (step.units and f"for {step.units.text}", step.when.text and f"when {step.when.text}")
        )
        yield step.rule or design.rule, f"The {step.name} Phase is {', '.join(limits)}."
    for named in design.conditions.values():
        yield "conditions", f"{named.name}: {'once ' if named.lasts else ''}{named.condition.text}."
    yield settings.cites["movement"], "A unit moves once in a phase, and pays the terrain chart's costs."
    for kind in filter(design.terrain.rule, design.terrain.rows):
        yield (
            design.terrain.rule(kind),
            f"{design.terrain.name(kind).capitalize()}: {design.terrain.describe(kind)}.",
        )
    for switch in SECTION_OF:
        for setting in settings.of(switch):
            whom = [*(units.text for units in setting.units), *map(name, setting.sides)]
            whom += [] if setting.special is None else [settings.specials[setting.special].name]
            if setting.part or switch in _ALWAYS_TOLD:
                about = f" ({', '.join(dict.fromkeys(whom))})" if whom else ""
                yield settings.rule(switch, setting), f"{switch.meaning}{about}: {setting.text}."
    codes = (entry.text for table in design.tables.values() for row in table.rolls.values() for entry in row)
    for code in filter(None, sorted(set(codes))):
        yield design.results[code].rule or "results", f"{code}: {design.results[code]}."
    for points in design.points:
        who = f"The {name(points.side)} side" if points.side else "Each side"
        when = (" each turn" if points.is_banked else "") + (points.when.text and f", if {points.when.text}")
        yield points.rule or "victory", f"{who} scores {points.each} for {points.tally.text}{when}."
    for victory in design.victories:
        result = f"The {name(victory.winner)} side wins" if victory.winner else "It is a draw"
        running = f" for {victory.turns_running} turns running" if victory.turns_running > 1 else ""
        condition = victory.when.text and f" if {victory.when.text}{running}"
        yield victory.rule or "victory", f"{result}{condition}, tested {victory.tested}."
    tie = f"the {name(design.tie)} side wins a tie" if design.tie else "a tie is a draw"
    yield "victory", f"After the last turn the side with more points wins, and {tie}."
