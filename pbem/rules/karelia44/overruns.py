"""Overruns: attacks made as the end of a move."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.movement import Move, plan_move, stack_cost, starting_hex
from pbem.engine.hexwar.paths import MP, Reach, path_cost, reach, show_mp
from pbem.engine.hexwar.spelling import overrun
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.next_steps import Action
from pbem.rules.karelia44.errata import OVERRUN_RANGE
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE

COST = 2 * MP
DEAREST_TERRAIN = 3 * MP

_RULE = "SCS overrun"


class Overrun(NamedTuple):
    lineup: Lineup
    move: Move | None
    """None if the stack has just made its move by an order of its own."""

    def option(self, note: str = "") -> Option:
        path, cost = (self.move.path, self.move.cost) if self.move else ([self.lineup.start], COST)
        return overrun(self.lineup.hex, self.lineup.attackers, path, note, cost / MP)


def plan_overrun(game: KareliaRules, target: Hex, units: Sequence[str], via: Sequence[Hex]) -> Overrun:
    """The overrun that follows a move through `via`, and on by the cheapest way; or `Illegal`."""
    state, here = game.state, game.forces.place(units[0])
    via = [hex for hex in via if hex != target]
    has_moved = all(id in state.party for id in units) and all(hex == here for hex in via)
    start = state.trail[0] if has_moved else starting_hex(game, units)
    for id in units:
        if ban := _unit_ban(game, id, start):
            raise ban.error(f"{id} cannot overrun")
    if ban := _target_ban(game, target):
        raise ban.error(f"{target} cannot be overrun")
    move = None
    if has_moved:
        _afford(game, units, state.trail)
    else:
        if target not in game.grid.neighbours(via[-1] if via else start):
            via.append(_jumping_off_hex(game, units, target, _reach(game, units, via[-1] if via else start)))
        move = plan_move(game, units, via, COST)
        here = move.path[-1]
    if ban := _position_ban(game, units, here, target):
        raise ban.error(f"{listed(units)} cannot overrun {target} from {here}")
    return Overrun(_line_up(game, units, here, target), move)


def generate_overruns(game: KareliaRules, units: Sequence[str]) -> Iterator[Overrun]:
    """The cheapest overrun of each hex in reach, by those of a stack that may overrun."""
    start = game.forces.place(units[0])
    units = [id for id in units if not game.move_ban(id) and not _unit_ban(game, id, start)]
    if not units:
        return
    allowance = min(map(game.allowance, units)) - COST
    enemy = game.occupied(game.enemy(game.phase.side))
    regions = game.map.regions
    near = regions.flood(regions.bit[start], limit=max(allowance, 0) // MP * 2 + 1) & enemy
    targets = [hex for hex in regions.hexes(near) if not _target_ban(game, hex)]
    if not targets or allowance < 0:
        return
    found = reach(game.grid, start, stack_cost(game, units), allowance)
    for target in targets:
        hexes = [hex for hex in game.grid.neighbours(target) if hex in found.cost]
        for hex in sorted(hexes, key=found.cost.__getitem__):
            path = found.path(hex)
            if not _position_ban(game, units, hex, target) and not game.stop_ban(units, path):
                yield Overrun(_line_up(game, units, hex, target), Move(units, path, found.cost[hex] + COST))
                break


def generate_follow_ups(game: KareliaRules, units: Sequence[str]) -> Iterator[Overrun]:
    """The overruns with which units that have just moved may still end their move."""
    if set(units) <= set(game.state.party):
        for target in game.grid.neighbours(game.forces.place(units[0])):
            with suppress(Illegal):
                yield plan_overrun(game, target, units, ())


def _line_up(game: KareliaRules, units: Sequence[str], start: Hex, target: Hex) -> Lineup:
    return Lineup(game.phase.side, target, list(units), list(game.forces.at(target)), start=start)


def _unit_ban(game: KareliaRules, id: str, start: Hex) -> Ban | None:
    side = game.forces.side(id)
    if not game.forces.factors(id).attack:
        return Ban("2.2c" if game.is_hq(id) else "1.6a", "it has no attack strength", "Leave it out.")
    if game.forces.has(id, DG):
        return Ban("1.5a", "it is DG", "Leave it out.")
    if side == SOVIET and not game.is_a(id, "exploit") and not game.is_a(id, "guards"):
        return Ban("2.5c", "of the Soviets, only Guards and exploitation-capable units may", "Leave it out.")
    if game.forces.has(id, WAVE) and game.phase.id != "exploitation":
        return Ban("2.7b", "the 2nd Wave may not fight before the Exploitation Phase", "Leave it out.")
    if side == SOVIET and id in game.state.pinned:
        return Ban(_RULE, "it began the phase in an enemy zone of control", "Attack in the Combat Phase.")
    if side == FINNISH and start in game.enemy_zoc(side):
        return Ban("3.4c", "it starts its move in an enemy zone of control", "A barrage may lift that first.")
    return None


def _target_ban(game: KareliaRules, target: Hex) -> Ban | None:
    if ban := game.combat.target_ban(game.phase.side, target):
        return ban
    if game.phase.side == SOVIET and target in game.map.line:
        return Ban("3.3b", f"it is a hex of the {game.map.line[target]}", "Attack it in the Combat Phase.")
    if any(attack.hex == target for attack in game.state.attacks):
        return Ban("3.4", "the barrage on it is not yet resolved", "Order `roll` first.")
    return None


def _position_ban(game: KareliaRules, units: Sequence[str], hex: Hex, target: Hex) -> Ban | None:
    for id in units:
        if ban := game.combat.attacker_ban(id, target, hex):
            return ban
        cost = game.map.cross_country(hex, target, game.mover(id))
        if isinstance(cost, Ban) or cost > DEAREST_TERRAIN:
            return Ban("1.3c", f"off the road, the terrain costs {id} more than {show_mp(DEAREST_TERRAIN)}")
    if len(game.joined(units, hex)) > STACKING_LIMIT:
        return Ban("1.1", "the hex would be overstacked, and so DG", "Come by another hex, with `via`.")
    return game.overrun_range_ban(units, hex, target)


def _reach(game: KareliaRules, units: Sequence[str], start: Hex) -> Reach:
    return reach(game.grid, start, stack_cost(game, units), max(map(game.allowance, units)))


def _jumping_off_hex(game: KareliaRules, units: Sequence[str], target: Hex, found: Reach) -> Hex:
    """The cheapest hex to overrun from. If none will do, the cheapest, so that its fault is reported."""
    hexes = [hex for hex in game.grid.neighbours(target) if hex in found.cost]
    if not hexes:
        start = game.forces.place(units[0])
        if game.corrects(OVERRUN_RANGE) and (ban := game.overrun_range_ban(units, start, target)):
            raise ban.error(f"{listed(units)} cannot overrun {target}")
        why = f"{listed(units)} cannot get next to {target}"
        raise Illegal(_RULE, why, Action.OPTIONS("See its moves and overruns.", units[0]))

    def is_barred(hex: Hex) -> bool:
        return bool(_position_ban(game, units, hex, target) or game.stop_ban(units, found.path(hex)))

    return min(hexes, key=lambda hex: (is_barred(hex), found.cost[hex]))


def _afford(game: KareliaRules, units: Sequence[str], path: Sequence[Hex]) -> None:
    for id in units:
        left = game.allowance(id) - path_cost(game.free_step_cost(id), path)
        if left < COST:
            why = f"an overrun costs {show_mp(COST)}, and {id} has {show_mp(max(left, 0))} left"
            raise Illegal("1.3c", why, "Leave it out, or attack in the Combat Phase.")
