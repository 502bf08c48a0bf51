"""Marking the units that cannot trace supply, starving them, and the counters that attacks use up."""

from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.state import ELIMINATED, POOL
from pbem.engine.wording import with_verb
from pbem.rules.hex.design.switches import Supply
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import UNSUPPLIED


def cut_off(game: DataRules, side: str) -> list[str]:
    return [id for id in game.forces.on_map(side) if not game.is_supplied(id)]


def mark(game: DataRules, side: str) -> None:
    lacking = cut_off(game, side)
    restored = game.forces.mark_all(
        [id for id in game.forces.on_map(side) if id not in lacking], UNSUPPLIED, False
    )
    for units, news in ((game.forces.mark_all(lacking, UNSUPPLIED), "out of"), (restored, "back in")):
        if units:
            game.report("supply", f"{with_verb(units, 'are')} {news} supply.", side, units=units)


def starve(game: DataRules, side: str) -> None:
    """As a side's turn ends."""
    starved, lacking = game.state.starved, cut_off(game, side)
    for id in game.forces.on_map(side):
        turns, most = starved.pop(id, 0) + 1, game.get(Supply.dies_after, id)
        if id in lacking and most:
            starved[id] = turns
            if turns >= most:
                game.report("supply", f"{id} has been out of supply for too long.", side, units=[id])
                game.eliminate(id)


def counter_for(game: DataRules, lineup: Lineup) -> str | None:
    """A supply counter within range of them all. One serves any number of attacks in a phase."""
    forces, side, reach = game.forces, lineup.side, game.get(Supply.counter_range, lineup.side)
    counters = (id for id in forces.on_map(side) if game.is_among(Supply.counters, id))
    hexes = game.map.regions.of(lineup.start or forces.place(id) for id in lineup.attackers or lineup.support)
    ground = game.map.play_area & game.traceable(side) | hexes
    for id in sorted(counters, key=lambda id: id not in game.state.used):
        source = game.map.regions.bit[forces.place(id)]
        if not hexes & ~game.map.regions.flood(source, ground | source, reach, game.map.walls):
            return id
    return None


def remove_used(game: DataRules) -> None:
    """They go back among the reinforcements, and are no loss."""
    for id in filter(game.forces.is_on_map, game.state.used):
        game.report("supply", f"{id} is used up.", game.phase.side, units=[id], path=[game.forces.place(id)])
        game.forces.remove(id, POOL if game.design.starts[id].box == POOL else ELIMINATED)
