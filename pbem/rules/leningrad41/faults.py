"""Whether a pack, perhaps with an owner's values in it, can be played under these rules."""

from collections.abc import Iterator, Sequence

import msgspec

from pbem.engine.hexwar.factors import factor_faults
from pbem.engine.hexwar.forms import COST, COUNT, MODIFIER, POSITIVE, Form, by_column, chart_faults, one_of
from pbem.engine.hexwar.terrain import kinds_in_hexes
from pbem.engine.pack import Map, Pack, Scenario
from pbem.rules.leningrad41.charts import FIGURES
from pbem.rules.leningrad41.combat import RESULTS
from pbem.rules.leningrad41.scenario import Landmarks, Schedule, parse_rating
from pbem.rules.leningrad41.state import AXIS, JUN_II, SOVIET, TURNS

_AIR = Form("strength", one_of("-", "R", "A", "K"))
_TERRAIN = {
    "Foot": COST,
    "Motorized": COST,
    "Attack": POSITIVE,
    "Die": MODIFIER,
    "Armour": one_of("yes", "no"),
    "Drop": MODIFIER,
    "Airbase": COUNT,
}
_ROLLS = {
    "Surprise": one_of("-", "inoperative", "eliminated"),
    "Repair": one_of("-", "repaired"),
    "Raid": one_of("-", "eliminated"),
    "Isolation": one_of("-", "eliminated"),
    "Drop": one_of("-", "disrupted", "badly disrupted"),
    "Passage": one_of("-", "returns", "hit", "sunk"),
}
_FORMS = {
    "combat": Form("odds", one_of(*RESULTS)),
    **dict.fromkeys(("patrol", "air-combat", "aa"), _AIR),
    "bombing": Form("strength", one_of("-", "H")),
    "figures": by_column("name", {"Value": POSITIVE}, FIGURES),
    "rolls": by_column("dice", _ROLLS),
}


def pack_faults(pack: Pack) -> list[str]:
    if pack.map is None or [side.id for side in pack.sides] != [AXIS, SOVIET]:
        return ["The pack needs a map, and the sides axis and soviet in that order."]
    hexsides = (side.kind for side in pack.map.hexsides if side.kind != "border")
    terrain = by_column("name", _TERRAIN, ("road", "river", "city", *kinds_in_hexes(pack.map), *hexsides))
    faults = [*chart_faults(pack, {**_FORMS, "terrain": terrain}), *_unit_faults(pack)]
    faults += _landmark_faults(pack, pack.map)
    return faults + [fault for it in pack.scenarios for fault in _scenario_faults(pack, pack.map, it)]


def _unit_faults(pack: Pack) -> Iterator[str]:
    yield from factor_faults(unit for unit in pack.units if not {"air", "ship"} & set(unit.flags))
    for unit in pack.units:
        if "air" in unit.flags and not parse_rating(unit.front):
            yield f"Unit {unit.id}: its front is {unit.front!r}. Write an air unit's ratings as 4B5 4/22."
        if "ship" in unit.flags and not COUNT.is_sound(unit.front):
            yield f"Unit {unit.id}: its front is {unit.front!r}. Write a ship's gunfire as a whole number."
        if not COUNT.is_sound(unit.extra.get("aa") or "0"):
            yield f"Unit {unit.id}: its aa must be a whole number."


def _landmark_faults(pack: Pack, map: Map) -> Iterator[str]:
    try:
        it = msgspec.convert(pack.data, Landmarks)
    except msgspec.ValidationError as error:
        yield f"The [data] of pack.toml cannot be read: {error}."
        return
    if not (it.leningrad and it.supply.get(AXIS) and it.supply.get(SOVIET)):
        yield "The [data] of pack.toml must give Leningrad's hexes and each side's supply hexes."
    single = (it.kronshtadt, it.tallinn, it.voybokalo, it.pskov, it.gated_entry, it.gate, it.saaremaa)
    lists = (it.leningrad, it.moscow_line, it.strategic_entries, it.irbe_shore, *it.supply.values())
    yield from _hex_faults(map, "pack.toml", [*single, *(hex for hexes in lists for hex in hexes)])
    if not any(set(it.moscow_line) <= set(route.hexes) for route in map.routes if route.kind == "rail"):
        yield f"One railway in routes.csv must run through both {' and '.join(it.moscow_line)}."


def _scenario_faults(pack: Pack, map: Map, scenario: Scenario) -> Iterator[str]:
    where = f"Scenario {scenario.id}"
    try:
        schedule = msgspec.convert(scenario.data, Schedule)
    except msgspec.ValidationError as error:
        yield f"{where} cannot be read: {error}."
        return
    units = [id for force in schedule.forces for id in force.units]
    units += (id for arrival in schedule.arrivals for id in arrival.units)
    yield from (f"{where} names {id}, which is no unit." for id in units if id not in pack.unit)
    yield from (f"{where} names {id} twice." for id in dict.fromkeys(units) if units.count(id) > 1)
    for force in schedule.forces:
        yield from _hex_faults(map, where, list(force.units.values()))
    for arrival in schedule.arrivals:
        yield from _hex_faults(map, where, (*arrival.hexes, *arrival.city))
        if arrival.turn not in TURNS[JUN_II:]:
            yield f"{where}: {arrival.turn!r} must be one of the turns {', '.join(TURNS[JUN_II:])}."


def _hex_faults(map: Map, where: str, hexes: Sequence[str]) -> Iterator[str]:
    return (f"{where} names {hex}, which is not on the map." for hex in hexes if hex not in map.grid.cells)
