"""Advancing after combat."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.hex.design.switches import Advance
from pbem.rules.hex.movement import ground_cost
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import Attack


def emptied(game: DataRules, battle: Attack, side: str) -> list[Hex]:
    """The hexes of a side's opponents in a battle that are now clear of them."""
    hexes = dict.fromkeys(hex for id, hex in battle.origins.items() if game.forces.side(id) != side)
    return [hex for hex in hexes if not game.forces.enemies_at(hex, side)]


def offer(game: DataRules, battle: Attack, side: str) -> PendingResult | None:
    """To those of a side's units that have stood their ground."""
    if side != game.phase.side and not game.get(Advance.defenders, side):
        return None
    standing = (id for id, hex in battle.origins.items() if game.forces.place(id) == hex)
    units = [id for id in standing if game.forces.side(id) == side and game.is_among(Advance.by, id)]
    hexes = emptied(game, battle, side)
    if not units or not hexes:
        return None
    return PendingResult("advance", side, units, max(game.get(Advance.hexes, id) for id in units), hexes[0])


def ban(game: DataRules, battle: Attack, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    """Why a stack may not advance along a path, which begins where it is."""
    side, end = game.forces.side(units[0]), path[-1]
    if found := _path_ban(game, battle, units, path):
        return found
    how_many = game.get(Advance.how_many, side)
    if how_many != "any" and (len(units) > 1 or game.forces.friends_at(path[1], side)):
        why = "one unit advances" if how_many == "one" else "one unit advances into each hex"
        return game.ban(Advance.how_many, side, why)
    return game.stacking_ban(game.joined(units, end), end)


def _path_ban(game: DataRules, battle: Attack, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    side, rule = game.forces.side(units[0]), game.cite("advance")
    if path[1] not in emptied(game, battle, side):
        return Ban(rule, "the first hex must be one that the enemy has just left")
    if len(set(path)) < len(path) or any(b not in game.grid.neighbours(a) for a, b in pairwise(path)):
        return Ban(rule, "each hex must be a new one, next to the last", "Give every hex of the advance.")
    if game.get(Advance.along_retreat, side) and not set(path[2:]) <= set(battle.trail):
        return game.ban(Advance.along_retreat, side, "it must keep to the path of the retreat")
    for id in units:
        if len(path) - 1 > (most := game.get(Advance.hexes, id)):
            return game.ban(Advance.hexes, id, f"{id} may advance {counted(most, 'hex', 'hexes')}")
        if not all(game.is_at(Advance.into, id, hex) for hex in path[1:]):
            return game.ban(Advance.into, id, f"it may advance only into: {game.get(Advance.into, id).text}")
        if game.get(Advance.stops_in_zone, id) and any(hex in game.enemy_zoc(side) for hex in path[1:-1]):
            return game.ban(Advance.stops_in_zone, id, "an advance stops in an enemy zone of control")
        cost = game.remembered(("ground", id), partial(ground_cost, game, id))
        if found := next((it for a, b in pairwise(path) if isinstance(it := cost(a, b), Ban)), None):
            return found
    return None


def generate_paths(game: DataRules, battle: Attack, units: Sequence[str]) -> Iterator[list[Hex]]:
    """A legal path to each hex that a stack can advance to, the shortest first."""
    paths, seen = [[game.forces.place(units[0])]], set()
    for path in paths:
        for hex in game.grid.neighbours(path[-1]):
            if hex not in seen and not _path_ban(game, battle, units, longer := [*path, hex]):
                seen.add(hex)
                paths.append(longer)
                if not ban(game, battle, units, longer):
                    yield longer
