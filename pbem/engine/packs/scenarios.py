"""A pack's scenarios, and the set-up of a game that has no rules system to read them."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Scenario, Tabletop
from pbem.engine.packs.arrivals import Places, named_hexes, with_arrivals
from pbem.engine.packs.board import undotted
from pbem.engine.packs.faults import BadValue, Faults, choose, quote
from pbem.engine.packs.folder import files
from pbem.engine.packs.images import child
from pbem.engine.packs.mangled import HexColumn
from pbem.engine.packs.settings import Settings
from pbem.engine.packs.sheets import squash

_BOXES = {"pool": "Force pool", "eliminated": "Eliminated"}


def read_scenarios(folder: Path, faults: Faults) -> tuple[Scenario, ...]:
    paths = sorted(files(child(folder, "scenarios"), (".toml",)), key=_by_number)
    return tuple(_scenario(path, index, faults) for index, path in enumerate(paths))


def with_setups(pack: Pack, listed: Places, faults: Faults) -> Pack:
    """Give every scenario a place for every unit: its own, or the spreadsheet's, or the force pool."""
    pack = replace(pack, boxes=_BOXES | pack.boxes, scenarios=pack.scenarios or (Scenario("1", "Set-up"),))
    pack, listed = with_arrivals(pack, listed, faults)
    usual = dict.fromkeys(pack.unit, "pool") | _places(pack, listed, faults)
    scenarios = []
    for index, scenario in enumerate(pack.scenarios):
        setup = scenario.data.get("setup", {})
        if isinstance(setup, dict):
            setup = usual | _places(pack, _stated(pack, undotted(setup), index, faults), faults, strict=True)
        scenarios.append(replace(scenario, data=scenario.data | {"setup": setup}))
    return replace(pack, scenarios=tuple(scenarios))


def _by_number(path: Path) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), path.stem), path.name


def _scenario(path: Path, index: int, faults: Faults) -> Scenario:
    settings = Settings(path, f"scenarios/{path.name}", faults, ("scenarios", index))
    return Scenario(
        path.stem,
        settings.text("title") or path.stem,
        settings.text("about"),
        settings.get(("tabletop",), Tabletop),
        {key: value for key, value in settings.values.items() if key not in ("title", "about", "tabletop")},
    )


def _stated(pack: Pack, setup: Mapping[str, object], index: int, faults: Faults) -> Places:
    ids = {fold(id): id for id in pack.unit}
    places = {}
    for name, place in setup.items():
        origin = faults.origin(("scenarios", index, "setup", name))
        if fold(name) in ids:
            places[ids[fold(name)]] = (str(place), origin)
        else:
            faults.add(origin, f"there is no unit {quote(name)}", choose(name, pack.unit))
    return places


def _places(pack: Pack, written: Places, faults: Faults, *, strict: bool = False) -> dict[str, str]:
    """Without a map, a spreadsheet's hexes are no fault: it is still good for counters."""
    boxes = {squash(name): id for id, title in pack.boxes.items() for name in (title, id)}
    column = pack.map and HexColumn(pack.map.grid, (text for text, _ in written.values()))
    named = named_hexes(pack)
    places = {}
    for unit, (text, origin) in written.items():
        with faults.at(origin):
            if not squash(text):  # A dash, as many write for no place.
                continue
            if squash(text) in boxes:
                places[unit] = boxes[squash(text)]
            elif squash(text) in named:
                places[unit] = named[squash(text)]
            elif column and not re.search(r"[^\W\d]{5}|[^\W\d]{2} ", text):
                places[unit] = column.find(text)
            elif column or strict:
                fix = (
                    f'For units off the map, add a box to pack.toml: [boxes] and then later = "{text[:40]}".'
                )
                raise BadValue(f"{quote(text)} is neither a hex nor a box", fix)
            else:
                faults.leave_out(origin, "the unit's hex, since the game has no map")
    return places
