"""What a position shows besides its units, and what no position should."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.position import Mark
from pbem.engine.queries import Feature
from pbem.engine.wording import listed, show_number
from pbem.rules.leningrad41 import railways, victory
from pbem.rules.leningrad41.airbases import basing_ban, capacity, full_capacity
from pbem.rules.leningrad41.missions import MISSIONS
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AXIS, SOVIET, SURPRISE, TALLINN


def marks(game: LeningradRules) -> list[Mark]:
    """Control is marked only on the cities that have changed hands and stand empty."""
    state = game.state
    taken = [hex for hex in state.owners if hex in game.map.cities and not game.forces.at(hex)]
    hexes = {
        "regauged": state.regauged,
        "upgraded": state.upgraded,
        "broken": state.broken,
        "airfield": [*game.map.airfields, *state.airfields],
        "hit": [hex for hex, count in state.hits.items() for _ in range(count)],
        "mission": list(dict.fromkeys(sortie.hex for sortie in state.sorties)),
        "attack": [attack.hex for attack in state.attacks],
    }
    control = [Mark(f"{game.owner(hex)}-control", hex) for hex in taken]
    return control + [Mark(marker, hex) for marker, places in hexes.items() for hex in places]


def hex_status(game: LeningradRules, hex: Hex) -> Iterator[Feature]:
    if hex not in game.map.land:
        return
    yield Feature("status", "owner", f"Owned by the {game.pack.side_name(game.owner(hex))} side")
    if district := game.map.district(hex):
        yield Feature("status", "district", f"District: {district.title()}")
    if hex in game.map.coast:
        yield Feature("status", "coast", "Port" if hex in game.map.ports else "Coast")
    if hex in game.map.defended_coast:
        yield Feature("status", "coastal-defences", "Coastal defences", effect="Soviet units need no support")
    if full_capacity(game, hex):
        yield Feature("status", "airbase", "Airbase", effect=f"holds {capacity(game, hex)}")


def facts(game: LeningradRules) -> dict[str, str]:
    state = game.state
    soviet, axis = (show_number(victory.points(game, side)) for side in (SOVIET, AXIS))
    pools = [f"{pool.title()} {state.points.get(pool, 0)}" for pool in (AXIS, SOVIET, TALLINN)]
    found = {
        "Score": f"Soviet {soviet} VP, Axis {axis} VP; the lead must exceed {victory.victory_point(game)}",
        "Replacement points": ", ".join(pools),
        "Missions": "; ".join(f"{it.unit}, {MISSIONS[it.mission]} at {it.hex}" for it in state.sorties),
        "Bound for": "; ".join(f"{id} to {hex}" for id, hex in state.bound.items()),
        "Held aircraft": "; ".join(f"{id} for {hex}" for id, hex in state.bases.items()),
        "Waiting for dice": "; ".join(f"{listed(it.units)} against {it.hex}" for it in state.attacks),
    }
    if game.phase.id == "movement" and state.turn > SURPRISE:
        found["Rail capacity"] = (
            f"{show_number(railways.capacity_left(game))} of {railways.capacity(game)} REs"
        )
        found["Naval transports"] = str(state.transports) if game.side == AXIS else ""
    return {caption: text for caption, text in found.items() if text}


def generate_breaches(game: LeningradRules) -> Iterator[str]:
    state = game.state
    for side in AXIS, SOVIET:
        for hex, stack in game.forces.stacks(side).items():
            if hex not in game.map.land or game.owner(hex) != side:
                yield f"{stack[0]} is in {hex}, which is not land that its side owns."
            if ban := game.stacking_ban(stack, hex):
                yield f"{ban.why}."
        for id in game.air.on_map(side):
            if ban := basing_ban(game, id, game.air.place(id)):
                yield f"{id} is wrongly based: {ban.why}."
        for hex, ships in game.fleet.stacks(side).items():
            if hex not in game.map.ports or game.owner(hex) != side:
                yield f"{ships[0]} is in {hex}, which is not a port of its side."
    if min(state.points.values(), default=0) < 0 or state.transports < 0:
        yield "More replacement points or transports were used than there were."
    if state.bound and game.phase.id in ("initial", "exploitation"):
        yield f"{listed(state.bound)} never came down."
