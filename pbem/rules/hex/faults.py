"""Trying each scenario's set-up, once its rules have been read without a fault."""

from collections.abc import Iterator

from pbem.engine.hexwar.placing import place, suggest_places
from pbem.engine.hexwar.state import POOL, UNPLACED
from pbem.engine.orders import Illegal
from pbem.engine.packs.faults import Flaw
from pbem.rules.hex.phases import DataPhases


def generate_flaws(game: DataPhases, index: int) -> Iterator[Flaw]:
    game.state = game.initial_state(game.sides)
    game.restored()
    forces, flaws = game.forces, []
    for id, start in game.design.starts.items():
        if start.is_reduced and game.pack.unit[id].steps == 1:
            flaws.append(
                Flaw(start.part, f"{id} has one step, so cannot start reduced", "Leave that word out.")
            )
        if forces.is_on_map(id):
            flaws += _placing_flaws(game, id)
        elif start.box in (POOL, UNPLACED) and start.where:
            hexes = game.map.regions.hexes(start.where.bound)
            if not any(game.map.can_stand(hex, game.mover(id)) for hex in hexes):
                flaws.append(
                    Flaw(start.part, f"{id} cannot stand at: {start.where.text}", "Name other hexes.")
                )
    yield from flaws
    for game.state.phase in () if flaws else (0, 1):
        try:
            for hex, units in suggest_places(game, game.unplaced()).items():
                place(game, units, hex)
        except (Illegal, RecursionError) as error:
            problem = error.ban.why if isinstance(error, Illegal) else "the set-up is too crowded to be tried"
            yield Flaw(("scenarios", index), problem, "Give the units more hexes to set up in.")
    for side in game.pack.sides:
        if all(game.pack.unit[id].side != side.id for id in game.design.starts):
            yield Flaw(("scenarios", index), f"the {side.name} side has no units", "Give it some.")


def _placing_flaws(game: DataPhases, id: str) -> Iterator[Flaw]:
    hex, part = game.forces.place(id), game.design.starts[id].part
    stack = game.forces.at(hex)
    below = stack[: stack.index(id)]
    if not game.map.can_stand(hex, game.mover(id)):
        yield Flaw(part, f"{id} starts in {hex}, which it could not enter", "Give it another hex.")
    elif any(game.forces.side(it) != game.forces.side(id) for it in below):
        yield Flaw(part, f"{id} starts in {hex} with the enemy", "Give one of them another hex.")
    elif ban := game.stacking_ban([*below, id], hex):
        yield Flaw(
            part,
            f"{id} cannot start in {hex}: {ban.why}",
            "Move a unit, or raise the limit under [stacking].",
        )
