"""Who may overrun, what, and from where."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import LEAVE_OUT
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.overruns import Overrun, Overruns
from pbem.engine.hexwar.paths import MP, path_cost, show_mp
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.rules.karelia44.errata import OVERRUN_RANGE
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE

COST = 2 * MP
DEAREST_TERRAIN = 3 * MP


class KareliaOverruns(Overruns[KareliaRules]):
    def __init__(self, game: KareliaRules) -> None:
        super().__init__(game, game.combat, COST)

    def unit_ban(self, id: str, start: Hex) -> Ban | None:
        game = self.game
        side = game.forces.side(id)
        if not game.forces.factors(id).attack:
            return Ban("2.2c" if game.is_hq(id) else "1.6a", "it has no attack strength", LEAVE_OUT)
        if game.forces.has(id, DG):
            return Ban("1.5a", "it is DG", LEAVE_OUT)
        if side == SOVIET and not game.is_a(id, "exploit") and not game.is_a(id, "guards"):
            return Ban("2.5c", "of the Soviets, only Guards and exploitation-capable units may", LEAVE_OUT)
        if game.forces.has(id, WAVE) and game.phase.id != "exploitation":
            return Ban("2.7b", "the 2nd Wave may not fight before the Exploitation Phase", LEAVE_OUT)
        if side == SOVIET and id in game.state.pinned:
            return Ban(
                self.rule, "it began the phase in an enemy zone of control", "Attack in the Combat Phase."
            )
        if side == FINNISH and start in game.enemy_zoc(side):
            return Ban(
                "3.4c", "it starts its move in an enemy zone of control", "A barrage may lift that first."
            )
        return None

    def target_ban(self, target: Hex) -> Ban | None:
        game = self.game
        if ban := super().target_ban(target):
            return ban
        if game.phase.side == SOVIET and target in game.map.line:
            return Ban(
                "3.3b", f"it is a hex of the {game.map.line[target]}", "Attack it in the Combat Phase."
            )
        if any(attack.hex == target for attack in game.state.attacks):
            return Ban("3.4", "the barrage on it is not yet resolved", "Order `roll` first.")
        return None

    def position_ban(self, units: Sequence[str], hex: Hex, target: Hex) -> Ban | None:
        game = self.game
        if ban := super().position_ban(units, hex, target):
            return ban
        for id in units:
            cost = game.map.cross_country(hex, target, game.mover(id))
            if isinstance(cost, Ban) or cost > DEAREST_TERRAIN:
                return Ban(
                    "1.3c", f"off the road, the terrain costs {id} more than {show_mp(DEAREST_TERRAIN)}"
                )
        if len(game.joined(units, hex)) > STACKING_LIMIT:
            return Ban("1.1", "the hex would be overstacked, and so DG", "Come by another hex, with `via`.")
        return game.overrun_range_ban(units, hex, target)

    def distance_ban(self, units: Sequence[str], target: Hex) -> Ban:
        game = self.game
        if game.corrects(OVERRUN_RANGE) and (
            ban := game.overrun_range_ban(units, game.forces.place(units[0]), target)
        ):
            return ban._replace(why=f"{listed(units)} cannot overrun {target}: {ban.why}")
        return super().distance_ban(units, target)

    # A stack that has just moved, by an order of its own, may still end that move with an overrun

    def has_moved(self, units: Sequence[str]) -> bool:
        return all(id in self.game.state.party for id in units)

    def plan(self, target: Hex, units: Sequence[str], via: Sequence[Hex]) -> Overrun:
        game, here, trail = self.game, self.game.forces.place(units[0]), self.game.state.trail
        if not self.has_moved(units) or any(hex not in (here, target) for hex in via):
            return super().plan(target, units, via)
        self.check(target, units, trail[0])
        for id in units:
            left = game.allowance(id) - path_cost(game.free_step_cost(id), trail)
            if left < COST:
                why = f"an overrun costs {show_mp(COST)}, and {id} has {show_mp(max(left, 0))} left"
                raise Illegal("1.3c", why, "Leave it out, or attack in the Combat Phase.")
        return self.ending(Move(units, [here], COST), target)

    def generate_follow_ups(self, units: Sequence[str]) -> Iterator[Overrun]:
        around = self.game.grid.neighbours(self.game.state.trail[-1]) if self.has_moved(units) else ()
        for target in around:
            with suppress(Illegal):
                yield self.plan(target, units, ())
