"""Supply, and the clean-up that ends a player turn."""

from pbem.engine.hexwar.factors import listed
from pbem.engine.hexwar.regions import Region
from pbem.rules.karelia44.movement import punish_overstacking
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, OUT_OF_SUPPLY, SOVIET, WAVE


def supplied(game: KareliaRules, side: str) -> dict[str, bool]:
    """Whether each of a side's units on the map can trace supply now."""
    ground, forces, friends = game.ground, game.forces, game.occupied(side)
    open_ground = ground.land & ground.area & game.traceable(side, friends)
    lines = ground.regions.flood(ground.regions.of(ground.sources[side]), open_ground, walls=ground.walls)
    ranges = {
        army: game.hq_range(hq, friends)
        for army, hq in game.headquarters.items()
        if side == SOVIET and forces.is_on_map(hq) and ground.is_in(lines, forces.place(hq))
    }

    def region(id: str) -> Region:
        return lines if side == FINNISH or game.is_hq(id) else ranges.get(game.army(id), 0)

    return {id: ground.is_in(region(id), forces.place(id)) for id in forces.on_map(side)}


def check_supply(game: KareliaRules) -> None:
    side = game.phase.side
    found = supplied(game, side)
    changed = [
        id for id, is_supplied in found.items() if game.forces.mark(id, OUT_OF_SUPPLY, not is_supplied)
    ]
    for is_supplied, news in ((False, "out of supply"), (True, "back in supply")):
        if units := [id for id in changed if found[id] == is_supplied]:
            game.report(
                "supply", f"{listed(units)} {'are' if units[1:] else 'is'} {news}.", side, units=units
            )


def clean_up(game: KareliaRules) -> None:
    side, forces = game.phase.side, game.forces
    if units := [id for id in forces.on_map(side) if forces.mark(id, DG, False)]:
        text = f"{listed(units)} {'recover' if units[1:] else 'recovers'} from disorganization."
        game.report("recovery", text, side, units=units)
    for id in forces.on_map(side):
        forces.mark(id, WAVE, False)
    game.state.waves = 0
    punish_overstacking(game)
