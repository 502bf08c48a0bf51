"""What a position shows besides its units, and what no position should."""

from collections.abc import Iterator

from pbem.engine.hexwar.factors import listed
from pbem.engine.position import Mark
from pbem.rules.tallinn41 import combat, victory
from pbem.rules.tallinn41.ground import Ground
from pbem.rules.tallinn41.scenario import AXIS, GROUPS, RING, SOVIET, TALLINN


def marks(game: Ground) -> list[Mark]:
    state = game.state
    return [
        *(Mark("axis-control", hex) for hex in state.captured if not game.forces.at(hex)),
        *(Mark("strongpoint", hex) for hex in state.strongpoints),
        *(Mark("digging", hex) for hex in state.digging),
        *(Mark("interdiction", hex) for hex in state.interdicted),
        *(Mark("attack", hex) for hex in state.battles),
        *(Mark(battle.order, hex) for hex, battle in state.battles.items() if battle.order),
    ]


def tracks(game: Ground) -> dict[str, str]:
    boxes = {"turn": str(game.state.turn), "weather": game.state.weather}
    return {track.id: boxes[track.id] for track in game.pack.tracks if boxes.get(track.id) in track.boxes}


def facts(game: Ground) -> dict[str, str]:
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
    for hex, battle in state.battles.items():
        ours = game.of_side(battle.support, game.forces.side(battle.attackers[0]))
        theirs = [id for id in battle.support if id not in ours]
        support = f", supported by {listed(ours)}" if ours else ""
        support += f", against support from {listed(theirs)}" if theirs else ""
        odds = combat.odds_of(game, hex, battle).show(game)
        found[f"Attack on {hex}"] = f"{listed(battle.attackers)}{support}: {odds}"
    return found


def generate_breaches(game: Ground) -> Iterator[str]:
    for side in SOVIET, AXIS:
        for hex, stack in game.forces.stacks(side).items():
            if ban := game.stacking_ban(stack, hex):
                yield f"In {hex}, {ban.why}."
            if game.state.turn and hex in game.terrain.ports and hex not in game.ports_of(side):
                yield f"{stack[0]} is in the port of {hex}, which counts for the other side."
            for id in stack:
                if game.is_a(id, "air") or (hex in game.terrain.sea and not game.troop[id].is_afloat):
                    yield f"{id} is in {hex}, where it cannot be."
                if game.is_a(id, "naval") and hex != TALLINN:
                    yield f"{id} has left Tallinn."
    committed = [id for battle in game.state.battles.values() for id in (*battle.attackers, *battle.support)]
    yield from (f"{id} is in two battles." for id in dict.fromkeys(committed) if committed.count(id) > 1)
