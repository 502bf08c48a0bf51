"""The retreats and advances that a battle calls for: by order, or by standing order."""

from collections.abc import Sequence

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.pending import STEPS_INSTEAD
from pbem.engine.hexwar.spelling import along
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed, with_verb
from pbem.rules.hex import advances
from pbem.rules.hex.battles import Battles
from pbem.rules.hex.design.switches import Advance, Retreat
from pbem.rules.hex.retreats import PUSH, WITHDRAW, Way, Ways, hexes_spared
from pbem.rules.hex.stacking import EXCESS


class DataResults(Battles):
    # What a player is asked

    def prompt(self, pending: PendingResult) -> str:
        units, hexes = listed(pending.units), counted(pending.count, "hex", "hexes")
        if pending.kind == "advance":
            places = listed(advances.emptied(self.game, self.battle, pending.side), "or")
            return f"Advance {listed(pending.units, 'or')} into {places}, or hold."
        prompts = {
            EXCESS: f"Too many units are in {pending.hex}. Lose one of: {', '.join(pending.units)}.",
            PUSH: f"Make room for {listed(pending.hit)}: retreat {listed(pending.units, 'or')} 1 hex.",
            WITHDRAW: f"{units} may retreat {hexes}, or hold.",
        }
        if pending.role not in prompts and pending.kind == "retreat":
            is_own = self.forces.side(pending.units[0]) == pending.side
            may_pay = self.game.get(Retreat.steps_instead, self.forces.side(pending.units[0]))
            swap = STEPS_INSTEAD if may_pay else ""
            first = self._first_stack(pending)[0]
            if spared := hexes_spared(self.game, pending, first):
                swap += f" ({'up to ' if is_own else ''}{spared} fewer from {self.forces.place(first)})"
            return f"Retreat {'' if is_own else 'the enemy, '}{units}{'' if is_own else ','} {hexes}{swap}."
        return prompts.get(pending.role) or super().prompt(pending)

    def options(self, pending: PendingResult) -> list[Option]:
        if pending.kind == "lose":
            return super().options(pending)
        if pending.kind == "retreat":
            return [way.retreat.option for way in self._next_ways(pending)]
        return [
            *(it for id in self._by_strength(pending) for it in self.options_for(pending, [id])),
            Option("hold"),
        ]

    def options_for(self, pending: PendingResult, units: Sequence[str]) -> list[Option]:
        if pending.kind == "lose" or not set(units) <= set(pending.units) or not self.game.is_stack(units):
            return super().options_for(pending, units)
        if pending.kind == "advance":
            return [
                along("advance", units, path)
                for path in advances.generate_paths(self.game, self.battle, units)
            ]
        ways = [] if self._split_ban(pending, units) else Ways(self.game, pending, units).legal
        may_hold = list(units) == self._first_stack(pending)
        return [way.retreat.option for way in ways if may_hold or not way.retreat.holds]

    def idle_ban(self, pending: PendingResult, units: Sequence[str]) -> Ban:
        if pending.kind == "lose" or not set(units) <= set(pending.units):
            return super().idle_ban(pending, units)
        return Ban(self._rule(pending), f"it has no way to {pending.kind} like that", self.prompt(pending))

    # Retreats

    def _split_ban(self, pending: PendingResult, units: Sequence[str]) -> Ban | None:
        side, stack = (
            self.forces.side(units[0]),
            self.forces.by_place(pending.units)[self.forces.place(units[0])],
        )
        if pending.role == PUSH:
            return Ban(self.game.cite("retreat"), "one unit is displaced") if len(units) > 1 else None
        if len(units) < len(stack) and not self.game.get(Retreat.split, side):
            return self.game.ban(Retreat.split, side, "a stack retreats together")
        return None

    def _next_ways(self, pending: PendingResult) -> list[Way]:
        """For the first stack; or for its first unit, if they are better off apart."""
        game, stack = self.game, self._first_stack(pending)
        if pending.role == PUSH:
            ways = (way for id in stack for way in Ways(game, pending, [id]).legal)
            return sorted(ways, key=lambda way: way.kind)
        whole = Ways(game, pending, stack).legal
        if len(stack) == 1 or self._split_ban(pending, stack[:1]):
            return whole
        single = Ways(game, pending, stack[:1]).legal
        return whole if whole and (not single or whole[0].kind <= single[0].kind) else single

    def _settle_retreat(self, pending: PendingResult) -> bool:
        game, ways = self.game, self._next_ways(pending)
        if pending.role == WITHDRAW and game.policy(pending.side, "withdraw") != ASK:
            pending.units = []
        elif not ways:
            stack = self._first_stack(pending)
            doomed = pending.hit or (stack if self._split_ban(pending, stack[:1]) else stack[:1])
            game.report(
                "retreat",
                f"{with_verb(doomed, 'have')} nowhere to retreat to.",
                self.forces.side(doomed[0]),
                units=doomed,
            )
            for id in doomed:
                game.eliminate(id)
            if pending.role == PUSH:
                pending.units, game.state.pushed = [], []
        else:
            policy = ASK if pending.role == WITHDRAW else game.policy(pending.side, "retreat")
            if policy == ASK and (len(ways) > 1 or (len(pending.units) > 1 and pending.role != PUSH)):
                return False
            steps = sum(map(self.forces.steps, ways[0].retreat.units))
            holding = [
                it for it in ways if policy == "hold" and it.retreat.holds and it.retreat.steps < steps
            ]
            self._go_back(pending, (holding or ways)[0])
        return True

    def retreat(self, pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]) -> str:
        units = units if units and waypoints else self._first_stack(pending)
        self._check_party(pending, units)
        if ban := self._split_ban(pending, units):
            raise ban.error(f"{listed(units)} cannot retreat like that")
        way = Ways(self.game, pending, units).plan(waypoints)
        self._go_back(pending, way)
        return way.retreat.option.order

    def _go_back(self, pending: PendingResult, way: Way) -> None:
        game, state, (units, path, steps) = self.game, self.game.state, way.retreat
        side, friends = self.forces.side(units[0]), list(self.forces.at(path[-1]))
        cost = f", at a cost of {counted(steps, 'step')}" if steps else ""
        pending.units = [id for id in pending.units if id not in units and pending.role != PUSH]
        if way.retreat.holds:
            game.report(
                "retreat", f"{with_verb(units, 'hold')} {path[0]}{cost}.", side, units=units, path=path
            )
        else:
            game.relocate("retreat", units, path, cost + (", to make room" if pending.role == PUSH else ""))
            state.retreated += units
            state.displaced += units if pending.role == PUSH else ()
        if state.battles and pending.role != PUSH:
            self.battle.trail += path[:-1]
        state.pushed = [*state.pushed, *path] if way.pushes else []
        if steps:
            self.queue.insert(0, PendingResult("lose", side, list(units), steps, pending.hex, "steps"))
        if way.pushes:
            stack = [*friends, *units]
            movable = [
                id for id in friends if not game.stacking_ban([it for it in stack if it != id], path[-1])
            ]
            self.queue.insert(
                0, PendingResult("retreat", pending.side, movable, 1, pending.hex, PUSH, list(units))
            )

    # Advances

    def _by_strength(self, pending: PendingResult) -> list[str]:
        return sorted(pending.units, key=lambda id: -self.forces.factors(id).defence)

    def _settle_advance(self, pending: PendingResult) -> bool:
        game = self.game
        policy = game.policy(pending.side, "advance" if pending.side == game.phase.side else "pursue")
        paths = (
            (id, path)
            for id in self._by_strength(pending)
            for path in advances.generate_paths(game, self.battle, [id])
        )
        first = None if policy == "never" else next(paths, None)
        if not first:
            pending.units = []
        elif policy == ASK:
            return False
        else:
            self._go_forward(pending, [first[0]], first[1])
        return True

    def advance(self, pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]) -> str:
        game, battle, start = self.game, self.battle, self.forces.place(units[0])
        self._check_party(pending, units)
        if not game.is_stack(units):
            why = "units that advance together must be in one hex"
            raise Illegal(game.cite("advance"), why, "Give an order for each hex.")
        path = [start, *(waypoints or [pending.hex])]
        if ban := advances.ban(game, battle, units, path):
            found = (
                it
                for it in advances.generate_paths(game, battle, units)
                if not waypoints or it[-1] == path[-1]
            )
            if len(waypoints) > 1 or not (legal := next(found, None)):
                raise ban.error(f"{listed(units)} cannot advance from {start} to {path[-1]}")
            path = legal
        self._go_forward(pending, units, path)
        return along("advance", units, path).order

    def _go_forward(self, pending: PendingResult, units: Sequence[str], path: Sequence[Hex]) -> None:
        self.game.relocate("advance", units, path)
        self.game.state.advanced += units
        is_last = self.game.get(Advance.how_many, pending.side) == "one"
        pending.units = [] if is_last else [id for id in pending.units if id not in units]
