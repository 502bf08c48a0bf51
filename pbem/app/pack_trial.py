"""Trying a pack that has been read: whether its rules can play it, and what nothing will use."""

from collections.abc import Iterator

from exporters.art.silhouettes import periods_with, silhouette
from exporters.art.symbols import marks_of
from pbem.engine.pack import Pack, Scenario
from pbem.engine.packs import load_pack
from pbem.engine.packs.check import has_rules
from pbem.engine.packs.faults import BadPack, Fault, Flaw, Origin, Part, Remark, name_columns, quote
from pbem.engine.packs.images import icon_of
from pbem.engine.packs.loader import Reading
from pbem.engine.packs.unit_columns import PLACING
from pbem.engine.systems import ONE_GAME_SYSTEMS
from pbem.engine.wording import listed
from pbem.errors import PbemError
from pbem.rules import rules_system
from pbem.vassal.setups import set_up


def try_rules(reading: Reading, whole: Origin) -> None:
    """Raises `BadPack` unless the pack's rules can read it and set up each scenario."""
    pack = reading.pack
    if not has_rules(pack.system):
        return
    problems = rules_system(pack.system).located_faults(pack)
    faults = [
        Fault(reading.origin(found.part), found.problem, found.fix)
        if isinstance(found, Flaw)
        else Fault(whole, found.rstrip("."), "")
        for found in problems
    ]
    if faults:
        raise BadPack(faults)
    for scenario in pack.scenarios:
        try:
            set_up(pack, scenario.id)
        except PbemError as error:
            problem = f"scenario {scenario.id} cannot be set up ({error.message.rstrip('.')})"
            faults.append(Fault(whole, problem, "Check the terrain and the units where it sets up."))
    if faults:
        raise BadPack(faults)


def generate_remarks(reading: Reading) -> Iterator[Remark]:
    """Those that need more than the files: the rules, the counters' symbols, or a whole set-up."""
    yield from _idle_columns(reading)
    if reading.pack.system not in ONE_GAME_SYSTEMS:
        yield from _unknown_types(reading)
    if not has_rules(reading.pack.system):
        for index, scenario in enumerate(reading.pack.scenarios):
            yield from _odd_set_up(reading, scenario, reading.origin(("scenarios", index)))


def _idle_columns(reading: Reading) -> Iterator[Remark]:
    pack = reading.pack
    if pack.system in ONE_GAME_SYSTEMS:
        used = set(_further_columns(load_pack(pack.system)))
    else:
        used = {*PLACING, *rules_system(pack.system).for_pack(pack).further_columns}
    idle: dict[str, list[str]] = {}
    for column, part in _further_columns(pack).items():
        if column not in used:
            idle.setdefault(reading.origin(part).file, []).append(column)
    for file, columns in idle.items():
        yield Remark(
            "unused",
            Origin(file),
            name_columns(columns),
            "The values are kept, but no rule or picture has them.",
        )


def _further_columns(pack: Pack) -> dict[str, Part]:
    """Each column that is no field of a unit or a hex, with a part of the pack that has it."""
    columns: dict[str, Part] = {}
    for index, unit in enumerate(pack.units):
        columns |= dict.fromkeys(unit.extra, ("units", index))
    for hex, place in pack.map.places.items() if pack.map else ():
        columns |= dict.fromkeys(place.extra, ("map", "places", hex))
    return columns


def _unknown_types(reading: Reading) -> Iterator[Remark]:
    pack = reading.pack
    for index, unit in enumerate(pack.units):
        if unit.image or icon_of(pack, unit) or marks_of(unit.type) or silhouette(unit.type):
            continue
        origin, periods = reading.origin(("units", index)), periods_with(unit.type)
        if not periods:
            text = f"the type {quote(unit.type)} has no symbol, so its initials stand for it"
            yield Remark("guessed", origin, text, "")
        elif pack.art.symbols not in periods:
            text = f"the type {quote(unit.type)} has no {pack.art.symbols} symbol, so one is borrowed"
            choices = listed((f'"{period}"' for period in periods), "or")
            yield Remark("guessed", origin, text, f"Under [art] in pack.toml, symbols = {choices} has it.")


def _odd_set_up(reading: Reading, scenario: Scenario, origin: Origin) -> Iterator[Remark]:
    pack = reading.pack
    for key in scenario.data:
        if key != "setup":
            yield Remark("unused", origin, quote(key), "With no rules checked, only [setup] is read.")
    if not pack.map:
        return
    first_side: dict[str, str] = {}
    for index, unit in enumerate(pack.units):
        hex, at = scenario.data["setup"][unit.id], reading.origin(("units", index))
        if hex not in pack.map.grid.cells:
            continue
        if first_side.setdefault(hex, unit.side) != unit.side and len(pack.sides) == 2:
            yield Remark("guessed", at, f"both sides are meant to start in {hex}", "")
        if all(pack.terrain[kind].pattern == "water" for kind in pack.map.terrain(hex)):
            yield Remark("guessed", at, "the unit is meant to start on water", "")
