"""Supply, and the clean-up that ends a player turn."""

from functools import reduce
from operator import or_

from pbem.engine.hexwar.regions import Region
from pbem.engine.wording import with_verb
from pbem.rules.karelia44.movement import punish_overstacking
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, OUT_OF_SUPPLY, SOVIET, WAVE


def army_ranges(game: KareliaRules, line: Region) -> dict[str, Region]:
    """The range of each army's HQ, if that is on a supply line."""
    forces, friends = game.forces, game.occupied(SOVIET)
    hqs = ((army, hq) for army, hq in game.headquarters.items() if forces.is_on_map(hq))
    return {army: game.hq_range(hq, friends) for army, hq in hqs if game.map.is_in(line, forces.place(hq))}


def supplied_region(game: KareliaRules, side: str) -> Region:
    """For the Soviets, where the units of at least one army would be in supply."""
    line = game.overland_supply(side)
    return reduce(or_, army_ranges(game, line).values(), 0) if side == SOVIET else line


def supplied(game: KareliaRules, side: str) -> dict[str, bool]:
    """Whether each of a side's units on the map can trace supply now. Only Soviet troops need an HQ."""
    line = game.overland_supply(side)
    ranges = army_ranges(game, line) if side == SOVIET else {}

    def region(id: str) -> Region:
        return line if side == FINNISH or game.is_hq(id) else ranges.get(game.army(id), 0)

    return {id: game.map.is_in(region(id), game.forces.place(id)) for id in game.forces.on_map(side)}


def check_supply(game: KareliaRules) -> None:
    side = game.phase.side
    found = supplied(game, side)
    for is_supplied, news in ((False, "out of supply"), (True, "back in supply")):
        units = [id for id in found if found[id] == is_supplied]
        if changed := game.forces.mark_all(units, OUT_OF_SUPPLY, on=not is_supplied):
            game.report("supply", f"{with_verb(changed, 'are')} {news}.", side, units=changed)


def clean_up(game: KareliaRules) -> None:
    side, forces = game.phase.side, game.forces
    if units := forces.mark_all(forces.on_map(side), DG, on=False):
        text = f"{with_verb(units, 'recover')} from disorganization."
        game.report("recovery", text, side, units=units)
    forces.mark_all(forces.on_map(side), WAVE, on=False)
    game.state.waves = 0
    punish_overstacking(game)
