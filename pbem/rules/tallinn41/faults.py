"""Whether a pack, perhaps with an owner's values in it, can be played under these rules."""

from collections.abc import Iterator

from pbem.engine.hexwar.forms import COST, COUNT, MODIFIER, POSITIVE, Form, chart_faults, matching, one_of
from pbem.engine.hexwar.state import ELIMINATED, POOL, UNPLACED
from pbem.engine.pack import Map, Pack
from pbem.rules.tallinn41 import scenario
from pbem.rules.tallinn41.charts import GROUP_COLUMNS, MOVERS, PORTS, ROADS, VALUE_ROWS
from pbem.rules.tallinn41.scenario import (
    AXIS,
    DRY,
    FIRST_TURN,
    GROUPS,
    LAST_TURN,
    MUD,
    RING,
    SOVIET,
    STORM,
    TALLINN,
)
from pbem.rules.tallinn41.troops import troop_faults

_GROUPS = (*GROUPS[SOVIET], *GROUPS[AXIS])
_AIR_BOXES = (scenario.READY, scenario.FLOWN, scenario.DAMAGED)
_BOXES = (UNPLACED, POOL, *_GROUPS, scenario.ARRIVING, *_AIR_BOXES, scenario.WITHDRAWN, ELIMINATED)

_FATE = "(?:E|[1-9]R?|R)"
_HITS = one_of("Aborted", "Damaged", "Destroyed", "-")
_READINESS = ("Axis flown", "Axis damaged", "Soviet flown", "Soviet damaged")
_VALUES = {
    "Axis steps per point": POSITIVE,
    "Retreat length": matching("[1-4]", "a whole number from 1 to 4"),
}
_FORMS = {
    "combat": Form("odds", matching(f"-|[AD]{_FATE}|A{_FATE} D{_FATE}", "-, A1, DR, A1 D2R or DE")),
    "weather": Form("dice", one_of(DRY, STORM, MUD), ["Weather"]),
    "readiness": Form("dice", one_of("Ready", "Flown", "-"), _READINESS),
    "air-combat": Form("dice", _HITS),
    "anti-aircraft": Form("dice", _HITS, ["Result"]),
    "untried": Form("dice", one_of("Shaky", "Steady", "-"), ["Result"]),
    "sea-loss": Form("dice", matching("[0-9]", "the steps lost, from 0 to 9"), [DRY, STORM, MUD]),
    "surrender": Form("dice", one_of("Surrender", "-"), ["Open", "Fortified"]),
    "ports": Form(
        "name", matching("[0-9]{1,3}|unlimited", "a whole number, or unlimited"), ["Capacity"], PORTS
    ),
    "groups": Form("name", COUNT, GROUP_COLUMNS, _GROUPS),
    "victory": Form("name", COUNT, ["Points"], [str(turn) for turn in range(FIRST_TURN, LAST_TURN + 1)]),
    "values": Form("name", COUNT, ["Value"], VALUE_ROWS, _VALUES),
    "terrain": Form("name", COST, [*MOVERS, "Combat"], ["strongpoint", *ROADS], {"Combat": MODIFIER}),
}


def pack_faults(pack: Pack) -> list[str]:
    if pack.map is None or sorted(side.id for side in pack.sides) != [AXIS, SOVIET]:
        return ["The pack needs a map, and the two sides soviet and axis."]
    boxes = [f"The pack needs a box {box!r}." for box in _BOXES if box not in pack.boxes]
    return [*boxes, *_map_faults(pack.map), *troop_faults(pack, pack.map.grid), *chart_faults(pack, _FORMS)]


def _map_faults(map: Map) -> Iterator[str]:
    for hex in TALLINN, *RING:
        if hex not in map.grid.cells or "water" in map.terrain(hex):
            yield f"The scenario names {hex}, so the map needs land there."
    if TALLINN in map.grid.cells and "major-port" not in map.terrain(TALLINN):
        yield f"Tallinn is {TALLINN}, so its terrain must include major-port."
