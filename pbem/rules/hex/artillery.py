"""Guns that fire from afar, in attack and in defence."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.hex.design.switches import Artillery, Combat, Retreat
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import Attack


def range_of(game: DataRules, id: str) -> range:
    return game.get(Artillery.range, id) or range(2, min(game.forces.face(id).range, 20) + 1)


def aim_ban(game: DataRules, id: str, hex: Hex, start: Hex = "") -> Ban | None:
    """Why a gun cannot reach a hex from `start`, or else from where it is."""
    start, side = start or game.forces.place(id), game.forces.side(id)
    distance, reach = game.grid.distance(start, hex), range_of(game, id)
    is_near_enough = game.get(Artillery.over_closed, id) or game.get(Artillery.own_table, side)
    if distance not in reach and not (distance == 1 and is_near_enough):
        span = f"{reach.start} to {reach[-1]}" if len(reach) > 1 else str(reach.stop - 1)
        return game.ban(Artillery.range, id, f"its range is {span}, and {hex} is {distance} away")
    if blocking := game.get(Artillery.blocked_by, id).find(game, side):
        for hexes in game.map.between(start, hex):
            if all(game.map.is_in(blocking, it) for it in hexes):
                return game.ban(Artillery.blocked_by, id, f"it cannot see past {' and '.join(hexes)}")
    return None


def gun_ban(game: DataRules, id: str) -> Ban | None:
    """Why a gun may fire on nothing from afar."""
    place, side = game.forces.place(id), game.forces.side(id)
    if id in game.state.displaced and not game.get(Retreat.displaced_fire, side):
        return game.ban(Retreat.displaced_fire, side, "it has been displaced in this phase")
    if game.get(Artillery.in_contact, id) == "may fire":
        return None
    is_touched = any(game.forces.enemies_at(hex, side) for hex in game.grid.neighbours(place))
    if is_touched and (place in game.enemy_zoc(side) or game.get(Combat.contact, side) == "adjacent"):
        return game.ban(Artillery.in_contact, id, "it is in contact with the enemy, so cannot fire from afar")
    return None


def number_ban(game: DataRules, side: str, guns: Sequence[str]) -> Ban | None:
    most = game.get(Artillery.most, side)
    if most is not None and len(guns) > most:
        return game.ban(Artillery.most, side, f"only {counted(most, 'gun')} of a side may fire in one battle")
    return None


def defence_ban(game: DataRules, id: str, attack: Attack) -> Ban | None:
    """Why a unit may not add its fire to the defence against an attack."""
    side = game.forces.side(id)
    if not game.is_gun(id) or not game.forces.face(id).fire:
        return game.ban(Artillery.guns, side, "it is not a gun that can fire in defence")
    if id in game.state.fired:
        return game.ban(Artillery.defensive_fire, side, "it has already fired in defence in this turn")
    if id in (*game.state.attacked, *game.state.retreated):
        return game.ban(Artillery.defensive_fire, side, "it has been attacked in this phase")
    aims = [aim_ban(game, id, hex) for hex in attack.hexes]
    is_beside = any(game.grid.distance(game.forces.place(id), hex) == 1 for hex in attack.hexes)
    return gun_ban(game, id) or (aims[0] if all(aims) and not is_beside else None)


def defensive_guns(game: DataRules, attack: Attack) -> list[str]:
    """The strongest first, and no more than may take part. Guns that attack alone draw no such fire."""
    side = game.enemy(game.phase.side)
    if not attack.attackers or attack.start or not game.get(Artillery.defensive_fire, side):
        return []
    able = (id for id in game.forces.on_map(side) if not defence_ban(game, id, attack))
    return sorted(able, key=lambda id: -game.forces.face(id).fire)
