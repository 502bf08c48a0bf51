"""What a position shows besides its units, and what no position should."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.areas import area
from pbem.engine.position import Mark
from pbem.engine.queries import Area, Feature
from pbem.engine.wording import counted, listed
from pbem.rules.tallinn41 import victory
from pbem.rules.tallinn41.phases import TallinnPhases
from pbem.rules.tallinn41.scenario import AXIS, GROUPS, RING, SOVIET, TALLINN


def marks(game: TallinnPhases) -> list[Mark]:
    state = game.state
    return [
        *(Mark("axis-control", hex) for hex in state.captured if not game.forces.at(hex)),
        *(Mark("strongpoint", hex) for hex in state.strongpoints),
        *(Mark("digging", hex) for hex in state.digging),
        *(Mark("interdiction", hex) for hex in state.interdicted),
        *(Mark("attack", hex) for hex in state.attacks),
        *(Mark(attack.order, hex) for hex, attack in state.attacks.items() if attack.order),
    ]


def command_ranges(game: TallinnPhases) -> Iterator[Area]:
    regions = game.map.regions
    for hq in game.flagged(game.forces.on_map(SOVIET), "hq"):
        reach = regions.flood(regions.bit[game.forces.place(hq)], limit=game.command_range(hq))
        yield area(game, "command", f"Range of {hq}", SOVIET, reach)


def hex_status(game: TallinnPhases, hex: Hex) -> Iterator[Feature]:
    if hex in game.map.ports:
        holder = game.pack.side_name(AXIS if hex in game.state.captured else SOVIET)
        capacity = game.charts.capacity(game.map.ports[hex])
        effect = (
            "supplies any number" if capacity is None else f"supplies {counted(capacity, 'stacking point')}"
        )
        yield Feature("status", "port", f"{holder} port", effect=effect)
    if hex in RING:
        yield Feature("status", "ring", "Last ring", effect="the Axis in two of these forces the evacuation")


def tracks(game: TallinnPhases) -> dict[str, str]:
    boxes = {"turn": str(game.state.turn), "weather": game.state.weather}
    return {track.id: boxes[track.id] for track in game.pack.tracks if boxes.get(track.id) in track.boxes}


def facts(game: TallinnPhases) -> dict[str, str]:
    state = game.state
    found = {"Axis score": victory.show_score(game)}
    if state.turn and not state.outcome:
        found["Tallinn is worth"] = f"{game.charts.tallinn_points(state.turn)} VP in this turn"
    if hexes := game.breaches_of_the_ring():
        found["Last ring"] = (
            f"The Axis holds {listed(hexes)}; two of its {len(RING)} hexes force the evacuation"
        )
    if at_sea := [
        game.pack.boxes[group] for group in GROUPS[SOVIET] if state.called.get(group) == state.turn
    ]:
        found["At sea"] = listed(at_sea)
    if state.replacements:
        found["Soviet replacement points"] = str(state.replacements)
    for hex, attack in state.attacks.items():
        ours = game.of_side(attack.support, game.forces.side(attack.attackers[0]))
        theirs = [id for id in attack.support if id not in ours]
        support = f", supported by {listed(ours)}" if ours else ""
        support += f", against support from {listed(theirs)}" if theirs else ""
        odds = game.combat.summary(game.combat.work_out_odds(game.combat.declared(hex)))
        found[f"Attack on {hex}"] = f"{listed(attack.attackers)}{support}: {odds}"
    return found


def generate_breaches(game: TallinnPhases) -> Iterator[str]:
    for side in SOVIET, AXIS:
        for hex, stack in game.forces.stacks(side).items():
            if ban := game.stacking_ban(stack, hex):
                yield f"In {hex}, {ban.why}."
            if game.state.turn and hex in game.map.ports and hex not in game.ports_of(side):
                yield f"{stack[0]} is in the port of {hex}, which counts for the other side."
            for id in stack:
                if game.is_a(id, "air") or (hex in game.map.sea and not game.troop[id].is_afloat):
                    yield f"{id} is in {hex}, where it cannot be."
                if game.is_a(id, "naval") and hex != TALLINN:
                    yield f"{id} has left Tallinn."
    committed = [id for attack in game.state.attacks.values() for id in (*attack.attackers, *attack.support)]
    yield from (f"{id} is in two battles." for id in dict.fromkeys(committed) if committed.count(id) > 1)
