"""The movement of ground units and leaders (S3, S4), and interdiction's effect on it (S9)."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import MP, StepCost
from pbem.engine.orders import Ban
from pbem.rules.wwm42.allies import RESTRICTED, area_ban
from pbem.rules.wwm42.kinds import GROUND, LEADER, MOTOR, MOUNTAIN
from pbem.rules.wwm42.partisans import BOMBING, partisan_hexes
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import AXIS, OUT_OF_SUPPLY

FACTORS_PER_POINT = 2
LONGEST_DELAY = 2

_ENEMY = Ban("S3", "the enemy is there")
_STOPPED = Ban("S4", "a unit on foot stops when it enters a full enemy zone of control")
_UNESCORTED = Ban("S3", "a leader keeps to hexes that his side holds")


def allowance(game: WarRules, id: str) -> int:
    """Halved, rounding up, by mud and again by want of supply."""
    points = game.forces.factors(id).move
    for is_halved in (game.state.weather == "mud", game.forces.has(id, OUT_OF_SUPPLY)):
        if is_halved:
            points -= points // 2
    return points * MP


def delays(game: WarRules, side: str) -> dict[Hex, int]:
    """The extra movement points that a side pays for each hex that its enemy interdicts."""
    factors = dict(game.state.interdicted.get(game.enemy(side), {}))
    for hex in partisan_hexes(game) if side == AXIS else ():
        factors[hex] = factors.get(hex, 0) + BOMBING
    return {
        hex: min(total // FACTORS_PER_POINT, LONGEST_DELAY)
        for hex, total in factors.items()
        if total >= FACTORS_PER_POINT
    }


def entry_cost(game: WarRules, id: str, start: Hex, end: Hex) -> int | Ban:
    """What a step costs, but for zones of control and interdiction."""
    forces = game.forces
    cost = game.map.step(start, end, forces.kind[id] in MOTOR)
    if isinstance(cost, Ban):
        return cost
    if forces.at(end) and forces.enemies_at(end, forces.side(id)):
        return _ENEMY
    if forces.nation(id) in RESTRICTED and (ban := area_ban(game, id, end)):
        return ban
    is_at_home = forces.kind[id] == MOUNTAIN and game.map.is_a(end, "mountain")
    return cost - MP if is_at_home and cost > MP else cost


def doubling_ban(game: WarRules, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    """A unit leaves a full zone of control freely once, and `step_cost` cannot tell a second time."""
    start, side = path[0], game.forces.side(units[0])
    if start in path[1:-1] and start in game.enemy_zoc(side) and game.forces.only(units, *GROUND):
        why = f"a move that begins in a full enemy zone of control may not pass through {start} again"
        return Ban("S4", why, "End the move there, or go round it.")
    return None


def step_cost(game: WarRules, id: str) -> StepCost:
    side, kind, origin = game.forces.side(id), game.forces.kind[id], game.forces.place(id)
    full, limited, delay = game.enemy_zoc(side), game.any_enemy_zoc(side), delays(game, side)

    def cost(start: Hex, end: Hex) -> int | Ban:
        points = entry_cost(game, id, start, end)
        if isinstance(points, Ban):
            return points
        if kind == LEADER:
            return points if game.holder(end) == side else _UNESCORTED
        if start in full and start != origin:
            if kind not in MOTOR:
                return _STOPPED
            points += MP
        return points + (MP if end in limited else 0) + delay.get(end, 0) * MP

    return cost
