"""Overruns: attacks made as the end of a move, for some of its movement points."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Combat, G, Lineup
from pbem.engine.hexwar.movement import Move, plan_move, stack_cost, starting_hex
from pbem.engine.hexwar.paths import MP, path_cost, reach
from pbem.engine.hexwar.spelling import overrun
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.next_steps import Action


class Overrun(NamedTuple):
    lineup: Lineup
    move: Move
    """To the hex that it is made from, which may be where the units stand. Its cost includes the overrun."""

    def option(self, note: str = "") -> Option:
        return overrun(self.lineup.hex, self.lineup.attackers, self.move.path, note, self.move.cost / MP)


class Overruns(Generic[G]):
    """Plans them. A game makes the move, and gives the lineup to its `Combat`."""

    cheapest_step: ClassVar[int] = MP // 2
    """No step costs less, which bounds the search for targets."""

    def __init__(self, game: G, combat: Combat[G], cost: int) -> None:
        self.game, self.combat, self.cost = game, combat, cost
        self.rule = game.cite("overrun")

    def unit_ban(self, id: str, start: Hex) -> Ban | None:
        """Why a unit whose move begins in `start` may overrun nothing."""
        return self.combat.unit_ban(id)

    def target_ban(self, target: Hex) -> Ban | None:
        return self.combat.target_ban(self.game.phase.side, target)

    def position_ban(self, units: Sequence[str], hex: Hex, target: Hex) -> Ban | None:
        """Why a stack may not overrun the target from this hex."""
        return next(filter(None, (self.combat.attacker_ban(id, target, hex) for id in units)), None)

    def distance_ban(self, units: Sequence[str], target: Hex) -> Ban:
        """Why a stack that can reach no hex beside the target cannot overrun it."""
        fix = Action.OPTIONS("See its moves and overruns.", units[0])
        return Ban(self.rule, f"{listed(units)} cannot get next to {target}", fix)

    def plan(self, target: Hex, units: Sequence[str], via: Sequence[Hex]) -> Overrun:
        """The overrun that follows a move through `via`, and on by the cheapest way; or `Illegal`."""
        start = starting_hex(self.game, units)
        self.check(target, units, start)
        via = [hex for hex in via if hex != target]
        if target not in self.game.grid.neighbours(last := via[-1] if via else start):
            via.append(self._jumping_off_hex(units, target, last))
        return self.ending(plan_move(self.game, units, via, self.cost), target)

    def check(self, target: Hex, units: Sequence[str], start: Hex) -> None:
        for id in units:
            if ban := self.unit_ban(id, start):
                raise ban.error(f"{id} cannot overrun")
        if ban := self.target_ban(target):
            raise ban.error(f"{target} cannot be overrun")

    def ending(self, move: Move, target: Hex) -> Overrun:
        """The overrun at the end of a legal move, or `Illegal`."""
        game, units, hex = self.game, move.units, move.path[-1]
        if ban := self.position_ban(units, hex, target):
            raise ban.error(f"{listed(units)} cannot overrun {target} from {hex}")
        side = game.phase.side
        return Overrun(
            Lineup(side, target, list(units), game.forces.enemies_at(target, side), start=hex), move
        )

    def generate(self, units: Sequence[str]) -> Iterator[Overrun]:
        """The cheapest overrun of each hex in reach, by those of a stack that may overrun."""
        game, regions, start = self.game, self.game.map.regions, self.game.forces.place(units[0])
        units = [id for id in units if not game.move_ban(id) and not self.unit_ban(id, start)]
        allowance = min(map(game.allowance, units), default=0) - self.cost
        if not units or allowance < 0:
            return
        near = regions.flood(regions.bit[start], limit=allowance // self.cheapest_step + 1)
        enemies = regions.hexes(near & game.occupied(game.enemy(game.phase.side)))
        if not (targets := [hex for hex in enemies if not self.target_ban(hex)]):
            return
        found = reach(game.grid, start, stack_cost(game, units), allowance)
        for target in targets:
            hexes = [hex for hex in game.grid.neighbours(target) if hex in found.cost]
            for path in map(found.path, sorted(hexes, key=found.cost.__getitem__)):
                if not self._is_barred(units, path, target):
                    cost = max(path_cost(game.step_cost(id), path) for id in units) + self.cost
                    yield self.ending(Move(units, path, cost), target)
                    break

    def _jumping_off_hex(self, units: Sequence[str], target: Hex, start: Hex) -> Hex:
        """The cheapest hex to overrun from. If none will do, the cheapest, so that its fault is reported."""
        game = self.game
        found = reach(game.grid, start, stack_cost(game, units), max(map(game.allowance, units)))
        hexes = [hex for hex in game.grid.neighbours(target) if hex in found.cost]
        if not hexes:
            raise self.distance_ban(units, target).error()
        return min(hexes, key=lambda hex: (self._is_barred(units, found.path(hex), target), found.cost[hex]))

    def _is_barred(self, units: Sequence[str], path: Sequence[Hex], target: Hex) -> bool:
        return bool(self.position_ban(units, path[-1], target) or self.game.stop_ban(units, path))
