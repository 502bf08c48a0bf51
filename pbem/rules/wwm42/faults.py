"""Why these rules could not be played with a pack, such as one with an owner's values in it."""

from collections.abc import Iterator

import msgspec

from pbem.engine.hexwar.factors import factor_faults
from pbem.engine.hexwar.forms import ANYTHING, COST, COUNT, Form, by_column, chart_faults, matching, one_of
from pbem.engine.hexwar.terrain import kinds_in_hexes
from pbem.engine.pack import Map, Pack, Scenario
from pbem.engine.wording import listed
from pbem.rules.wwm42.deployment import box
from pbem.rules.wwm42.kinds import KINDS, PARTISAN, WORKS
from pbem.rules.wwm42.scenario import (
    CRIMEA,
    LANDMARKS,
    LEND_LEASE,
    RESERVE,
    TURNS,
    WEATHERS,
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
    yield from chart_faults(pack, _forms(pack, pack.map))
    for scenario in pack.scenarios:
        yield from (
            f"Scenario {scenario.id}: {fault}." for fault in _scenario_faults(pack, pack.map, scenario)
        )


def _forms(pack: Pack, map: Map) -> dict[str, Form]:
    owners = (*(side.name for side in pack.sides), LEND_LEASE)
    accounts = [f"{owner} {arm}" for owner in owners for arm in ARMS]
    accounts.append(f"{LENINGRAD.owner.capitalize()} {LENINGRAD.kind}")
    return {
        "combat": Form("odds", matching("(?=.)(A[1-9])? ?(D[1-9])? ?R?|-", "a result such as A1 D2 R")),
        "air": Form("dice", one_of(*_AIR_RESULTS)),
        "victory": by_column("dice", {"Winner": one_of(*SIDES), "Level": ANYTHING}),
        "weather": Form("name", one_of(*WEATHERS), list("123456"), TURNS),
        "replacements": Form("name", COUNT, accounts, [turn.split()[0] for turn in TURNS]),
        "terrain": by_column("name", {"Foot": COST, "Motor": COST, "Attack": COUNT}, kinds_in_hexes(map)),
    }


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
