"""Why these rules could not be played with a pack, such as one with an owner's values in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from pbem.engine.hexwar.combat import combat_table_faults, dice_table_faults
from pbem.engine.hexwar.factors import factor_faults, listed
from pbem.engine.pack import Map, Pack, Scenario
from pbem.rules.wwm42.deployment import box
from pbem.rules.wwm42.kinds import KINDS, PARTISAN, WORKS
from pbem.rules.wwm42.scenario import (
    CRIMEA,
    LANDMARKS,
    RESERVE,
    TURNS,
    WEATHERS,
    parse_result,
    read_situation,
)
from pbem.rules.wwm42.state import ARMS, LENINGRAD, SIDES

_AIR_RESULTS = ("no effect", "abort", "A1", "D1", "A1 D1", "A1 abort", "D1 abort", "A1 D1 abort")


def generate_faults(pack: Pack) -> Iterator[str]:
    if pack.map is None or tuple(side.id for side in pack.sides) != SIDES:
        yield "The pack needs a map, and the two sides axis and soviet, in that order."
        return
    for unit in pack.units:
        if unit.type not in KINDS:
            yield f"Unit {unit.id}: its type is {unit.type!r}. Choose from: {', '.join(KINDS)}."
        if unit.parent and box(unit) not in pack.boxes:
            yield f"Unit {unit.id}: its parent {unit.parent!r} is not a sector with a set-up box."
    yield from factor_faults(unit for unit in pack.units if unit.type not in (*WORKS, PARTISAN))
    yield from _chart_faults(pack, pack.map)
    for scenario in pack.scenarios:
        yield from (
            f"Scenario {scenario.id}: {fault}." for fault in _scenario_faults(pack, pack.map, scenario)
        )


def _chart_faults(pack: Pack, map: Map) -> Iterator[str]:
    def check(
        id: str,
        rows: Iterable[str],
        columns: Sequence[str],
        form: str,
        is_sound: Callable[[str, str], object],
    ) -> Iterator[str]:
        if not (chart := pack.charts.get(id)):
            yield f"The chart {id} is missing or empty."
            return
        if missing := [n for n in rows if n not in chart.rows] + [
            n for n in columns if n not in chart.columns
        ]:
            yield f"Chart {id} needs a row or a column for {listed(missing)}."
        for row, entries in chart.rows.items():
            for column, entry in zip(chart.columns, entries, strict=True):
                if not is_sound(column, entry.text):
                    yield f"Chart {id}: row {row}, column {column} is {entry.text!r}. Write {form}."

    def is_number(text: str) -> bool:
        return text.isascii() and text.isdigit() and len(text) <= 3

    def is_going(column: str, text: str) -> bool:
        return is_number(text) or (text == "P" and column != "Attack")

    names = (*(side.name for side in pack.sides), "LL")
    accounts = [
        *(f"{name} {arm}" for name in names for arm in ARMS),
        f"{LENINGRAD.owner.capitalize()} {LENINGRAD.kind}",
    ]
    ground = dict.fromkeys(kind for hex in map.grid.cells for kind in map.terrain(hex))
    months = dict.fromkeys(turn.split()[0] for turn in TURNS)
    faults = [
        *combat_table_faults("combat", pack.charts.get("combat")),
        *(fault for id in ("air", "victory") for fault in dice_table_faults(id, pack.charts.get(id))),
        *check("combat", (), (), "a result such as A1 D2 R", lambda _, text: text and parse_result(text)),
        *check("air", (), (), f"one of: {', '.join(_AIR_RESULTS)}", lambda _, text: text in _AIR_RESULTS),
        *check(
            "victory", (), ("Winner", "Level"), "axis or soviet", lambda c, t: c != "Winner" or t in SIDES
        ),
        *check(
            "weather", TURNS, list("123456"), f"one of: {', '.join(WEATHERS)}", lambda _, t: t in WEATHERS
        ),
        *check("replacements", months, accounts, "a whole number", lambda _, text: is_number(text)),
        *check("terrain", ground, ("Foot", "Motor", "Attack"), "a whole number, or P for a cost", is_going),
    ]
    yield from dict.fromkeys(faults)


def _scenario_faults(pack: Pack, map: Map, scenario: Scenario) -> Iterator[str]:
    try:
        it = read_situation(scenario)
    except msgspec.ValidationError as error:
        yield str(error)
        return
    if unset := [side for side in SIDES if side not in it.sectors or side not in it.sources]:
        yield f"it needs sectors and sources for {listed(unset)}"
        return
    fronts = [hex for sectors in it.sectors.values() for sector in sectors.values() for hex in sector.front]
    for hex in dict.fromkeys((*fronts, *it.relaxed, *it.pocket)):
        if hex not in map.grid.cells:
            yield f"the hex {hex} is not on the map"
    names = {place.name for place in map.places.values()}
    spots = [*LANDMARKS, it.relaxed_from_row, *it.reserve_cities, *it.replacement_cities, *it.garrisons]
    spots += [spot for group in (*it.lend_lease.values(), *it.sources.values()) for spot in group]
    spots += [*it.approaches, *it.approaches.values(), *(repair.port for repair in it.repairs)]
    for spot in dict.fromkeys(spots):
        if spot not in map.grid.cells and spot not in names:
            yield f"{spot} is neither a hex nor the name of one"
    units = [id for group in (it.reduced, *it.garrisons.values(), *it.arrivals.values()) for id in group]
    for id in (*units, *(repair.unit for repair in it.repairs)):
        if id not in pack.unit:
            yield f"there is no unit {id}"
        elif id in it.reduced and pack.unit[id].steps < 2:
            yield f"{id} begins reduced, and so needs two steps"
    for turn in (*it.arrivals, *it.amphibious_points.values(), *(repair.turn for repair in it.repairs)):
        if turn not in TURNS:
            yield f"{turn!r} is not a turn from {TURNS[0]} to {TURNS[-1]}"
    for unit in pack.units:
        if unit.parent not in ("", RESERVE, CRIMEA, *it.sectors.get(unit.side, ())):
            yield f"{unit.id} belongs to {unit.parent}, which is not one of its side's sectors"
