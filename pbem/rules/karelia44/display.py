"""What a position shows besides its units, and what no position should."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.areas import area
from pbem.engine.position import Mark
from pbem.engine.queries import Area, Feature
from pbem.rules.karelia44 import air, boss, volley
from pbem.rules.karelia44.reinforcements import has_kuhlmey
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE

_MARKERS = {"barrage": "barrage", "massive": "massive", "attack": "attack", "overrun": "attack"}

REMINDERS = {
    "ghost": "an empty hex of a line, which no Soviet unit may enter while Finns in the line are next to it "
    "(3.3c)",
    "breach": "a hex of a line that the Soviets have broken into, so that it has no ghost (3.3c)",
}


def marks(game: KareliaRules) -> list[Mark]:
    state, forces = game.state, game.forces
    posts = {hex for post in forces.stacks(FINNISH) for hex in game.grid.neighbours(post)}
    return [
        *(Mark("soviet-control", hex) for hex in state.held if not forces.at(hex)),
        *(Mark("ghost", hex) for hex in game.ghosts()),
        *(Mark("breach", hex) for hex in state.breached if hex in posts and not forces.at(hex)),
        *(Mark("massive", hex) for hex in state.massive),
        *(Mark(_MARKERS[attack.kind], attack.hex) for attack in state.attacks),
    ]


def command_ranges(game: KareliaRules) -> Iterator[Area]:
    for army, hq in game.headquarters.items():
        if game.forces.is_on_map(hq):
            units = [id for id in game.forces.on_map(SOVIET) if game.army(id) == army]
            yield area(
                game, "command", f"Range of {hq}", SOVIET, game.hq_range(hq, game.occupied(SOVIET)), units
            )


def hex_status(game: KareliaRules, hex: Hex) -> Iterator[Feature]:
    if hex in game.state.breached:
        yield Feature("status", "breached", "Breached", effect="it has no ghost")
    if hex in game.map.stars:
        holder = game.pack.side_name(SOVIET if hex in game.state.held else FINNISH)
        yield Feature("status", "holder", f"Held by the {holder} side")
    elif hex in game.board.stars:
        yield Feature("status", "ignored-star", "Its star does not count in this scenario")
    for side in game.pack.sides:
        if hex in game.map.entries[side.id]:
            yield Feature("status", "entry", f"{side.name} reinforcements enter here")


def tracks(game: KareliaRules) -> dict[str, str]:
    state = game.state
    boxes = {
        "boss": str(state.boss_points),
        "prep": str(state.preparation or "Ready"),
        "offensives": str(state.offensives),
        "air": next((f"{side.title()} {points}" for side, points in state.air.items() if points), "0"),
        "kuhlmey": "Arrived" if has_kuhlmey(game) else "Not arrived",
    }
    return {track.id: box for track in game.pack.tracks if (box := boxes.get(track.id, "")) in track.boxes}


def facts(game: KareliaRules) -> dict[str, str]:
    state = game.state
    found = {"Score": boss.show_score(game)}
    if state.is_offensive:
        found["Prepared Offensive"] = "Under way in this turn"
    if state.attacks:
        found["Waiting for dice"] = "; ".join(volley.describe(game, attack) for attack in state.attacks)
    return found


def generate_breaches(game: KareliaRules) -> Iterator[str]:
    state, forces = game.state, game.forces
    if not 0 <= state.boss_points <= boss.MOST_POINTS or not (state.boss_points or state.outcome):
        yield f"The game goes on with {state.boss_points} Boss Points."
    if min(state.air.values(), default=0) < 0 or (air.points(game, SOVIET) and air.points(game, FINNISH)):
        yield f"The air points are {state.air}."
    for side in (SOVIET, FINNISH):
        for hex, stack in forces.stacks(side).items():
            if not game.map.is_in(game.map.play_area, hex):
                yield f"{stack[0]} is in {hex}, which no unit can enter."
            if state.turn and hex in game.map.stars and (hex in state.held) != (side == SOVIET):
                yield f"{stack[0]} is on the star in {hex}, which counts for the other side."
            if state.turn and hex in game.map.line and (hex in state.breached) != (side == SOVIET):
                yield f"{stack[0]} is in {hex} of the line, which the other side entered last."
    for id in forces.counters:
        if forces.has(id, WAVE) and (not state.is_offensive or forces.has(id, DG)):
            yield f"{id} is in a 2nd Wave that it cannot belong to."
