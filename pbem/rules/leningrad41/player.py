"""The built-in player. The Axis drives up its railway for the cities that score; the Soviets hold them."""

from collections.abc import Callable, Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.player import routine_order
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.orders import Ban
from pbem.rules.leningrad41 import (
    air_defence,
    airbases,
    arrivals,
    fighters,
    garrison,
    landings,
    player_moves,
)
from pbem.rules.leningrad41.planning import first_plan
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AXIS, HELD

FAIR, AMPLE = 6, 10
"""Columns of the combat chart, with the die modifier added: 3:1 is worth an attack, and 7:1 is enough."""
SAFE = 10
"""Hexes from Germany."""


def suggest(game: LeningradRules) -> str:
    if order := routine_order(game):
        return order
    if game.phase.id == "operations":
        return "reveal"
    if game.phase.id == "axis-setup" and not game.state.planned and (order := _operation(game)):
        return order
    if plan := garrison.owed(game):
        return plan.order
    if game.phase.id == "combat":
        return _attack(game) or "end combat"
    if game.phase.id == "interception":
        plan = air_defence.next_answer(game, "defend")
    else:
        plan = first_plan(game, _CHOOSERS[game.phase.id](game)) if not game.phase.setup else None
    return plan.order if plan else f"end {game.phase.id}"


def _operation(game: LeningradRules) -> str | None:
    """Seize the empty city that lies deepest."""
    cities = [hex for hex in landings.raid_targets(game) if hex in game.map.cities]
    empty = [hex for hex in cities if not game.forces.at(hex)]
    hex = min(empty, key=lambda it: game.grid.distance(it, game.named.pskov), default=None)
    return next((f"plan {id} at {hex}" for id in landings.commandos(game) if hex), None)


def _deploy(game: LeningradRules) -> Iterator[str]:
    """Each held air unit takes the nearest base with room that the surprise turn cannot reach."""
    depth = game.map.distances(game.map.germany)

    def rank(hex: Hex) -> tuple[bool, bool, int]:
        hexes = depth.get(hex, 0)
        return hexes < SAFE, len(game.air.at(hex)) >= airbases.capacity(game, hex), hexes

    for id in game.air.at(HELD):
        yield from (f"place {id} at {hex}" for hex in sorted(arrivals.generate_places(game, id), key=rank))


def _reinforce(game: LeningradRules) -> Iterator[str]:
    forces = game.forces
    for id in arrivals.due(game):
        yield from (f"place {id} at {hex}" for hex in arrivals.generate_places(game, id))
    cadres = [id for id in forces.on_map(game.side) if forces.counters[id].losses]
    lost = sorted(forces.friends_at(ELIMINATED, game.side), key=lambda id: -forces.factors(id).defence)
    yield from (f"replace {id}" for id in cadres)
    for id in filter(game.is_division, lost):
        yield from (f"replace {id} at {hex}" for hex in (*game.named.leningrad, *game.named.supply[AXIS]))
    yield from (f"convert {id}" for id in forces.on_map(game.side) if game.is_a(id, "rifle"))


def _prospects(game: LeningradRules, help: int = 0) -> list[tuple[int, Hex, list[str]]]:
    """The attacks that are worth making, with `help` columns from the air; the best first."""
    combat, prizes, found = game.combat, player_moves.prizes(game), []
    for hex, near in combat.contacts(game.side).items():
        able = [id for id in near if game.forces.is_on_map(id) and not combat.attacker_ban(id, hex)]
        able.sort(key=lambda id: -game.forces.factors(id).attack)
        merit, party = 0, []
        for count in range(1, len(able) + 1):
            odds = combat.work_out_odds(Lineup(game.side, hex, able[:count], list(game.forces.at(hex))))
            worth = combat.table.columns.index(odds.column) + odds.modifier
            if merit < AMPLE and worth > merit:
                merit, party = worth, able[:count]
        if merit + help + (hex in prizes) >= FAIR:
            found.append((merit + AMPLE * (hex in prizes), hex, party))
    return sorted(found, key=lambda it: -it[0])


def _attack(game: LeningradRules) -> str | None:
    attacks = (game.combat.consider(game.side, hex, party) for _, hex, party in _prospects(game))
    return next((game.combat.option(*it).order for it in attacks if not isinstance(it, Ban)), None)


def _fly(game: LeningradRules) -> Iterator[str]:
    """Each bomber supports the attack that has had least help, or else goes for ships or aircraft."""
    units, enemy = airbases.ready(game), game.enemy(game.side)
    bombers = [id for id in units if airbases.rating(game, id).bombing]
    supported = [sortie.hex for sortie in game.state.sorties]
    needy = [hex for merit, hex, _ in (_prospects(game, help=1) if bombers else ()) if merit != AMPLE]
    missions = [("support", hex) for hex in sorted(needy, key=supported.count) if supported.count(hex) < 3]
    if game.side == AXIS:
        missions += [("ships", hex) for hex in game.fleet.stacks(enemy)]
        missions += [("airbase", hex) for hex in game.air.stacks(enemy)]
    escorts = [id for id in units if airbases.is_fighter(game, id)]
    for mission, hex in missions:
        for id in (it for it in bombers if _is_in_range(game, it, hex)):
            near = (it for it in escorts if _is_in_range(game, it, hex))
            yield from (f"fly {mission} {hex} with {id}, {escort}" for escort in near)
            yield f"fly {mission} {hex} with {id}"


def _is_in_range(game: LeningradRules, id: str, hex: Hex) -> bool:
    return game.grid.distance(game.air.place(id), hex) <= airbases.rating(game, id).range


def _aim(game: LeningradRules) -> Iterator[str]:
    return (f"aim {fight.lone} at {fighters.easiest(game, fight)}" for fight in fighters.unaimed(game))


_CHOOSERS: dict[str, Callable[[LeningradRules], Iterator[str]]] = {
    "deployment": _deploy,
    "reinforcement": _reinforce,
    "movement": player_moves.generate_orders,
    "air": _fly,
    "aim": _aim,
    "exploitation": player_moves.generate_orders,
}
