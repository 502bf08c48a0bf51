"""Carrying out results: one battle at a time, and each of its effects in the designer's order."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.pending import ResultQueue
from pbem.engine.hexwar.spelling import along
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed, with_verb
from pbem.rules.hex import advances, victory
from pbem.rules.hex.combat import AUTOMATIC
from pbem.rules.hex.design.results import ATTACKER, DEFENDER, STRONGER, WEAKER, Consequence
from pbem.rules.hex.design.switches import Advance, Artillery, Losses, Retreat
from pbem.rules.hex.odds import adjacent_strength, meaning_of
from pbem.rules.hex.retreats import PUSH, WITHDRAW, Way, Ways
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.stacking import EXCESS
from pbem.rules.hex.state import Attack

STRENGTH = "strength"
"""The role of a loss that is counted in strength, and not in steps."""


def fighting_worth(game: DataRules, id: str, *, is_whole: bool) -> int:
    """What a unit, or its next step, counts for in the battle in hand."""
    battle, back = game.state.battles[0], game.forces.next_face(id)
    is_attacker = id in battle.attackers
    now = adjacent_strength(game, id) if is_attacker else game.forces.factors(id).defence
    left = 0 if is_whole or game.forces.steps(id) == 1 else back.factors[0 if is_attacker else 1]
    return max(1, ceil((now - left) * Fraction(*battle.scale.get(id, (1, 1)))))


def retreat_of(game: DataRules, units: Sequence[str], hexes: int, at: Hex, role: str = "") -> PendingResult:
    side = game.forces.side(units[0])
    steerer = side if game.get(Retreat.steered_by, side) == "owner" else game.enemy(side)
    return PendingResult("retreat", steerer, list(units), hexes, at, role)


class DataResults(ResultQueue):
    """A result's `side` is who decides it, who is not always the owner of its units."""

    game: DataRules

    @property
    def battle(self) -> Attack:
        return self.game.state.battles[0]

    def settle(self) -> None:
        state = self.game.state
        while not state.outcome and (self.queue or state.battles):
            if not self.queue:
                self._go_on(self.battle)
            elif not self._settle(self.queue[0]):
                return

    def _ready(self) -> list[PendingResult]:
        return self.queue[:1]

    # A battle's effects

    def _go_on(self, battle: Attack) -> None:
        """Begin the next effect. After the last come the attacker's advance, and then the defender's."""
        game, side = self.game, self.game.phase.side
        if not battle.done:
            present = filter(self.forces.is_on_map, (*battle.attackers, *battle.defenders))
            battle.origins = {id: self.forces.place(id) for id in present}
            battle.strengths = self._strength(battle.attackers), self._strength(battle.defenders)
        effects, done = self._effects(battle), battle.done
        battle.done += 1
        if done < len(effects):
            for role in self._roles(battle, effects[done].who):
                self._begin(battle, role, effects[done])
        elif done < len(effects) + 2:
            victory.review(game)
            offer = advances.offer(game, battle, side if done == len(effects) else game.enemy(side))
            if offer and not game.state.outcome and battle.code != AUTOMATIC:
                self.queue.append(offer)
        else:
            game.state.battles.pop(0)

    def _strength(self, units: Sequence[str]) -> int:
        return sum(fighting_worth(self.game, id, is_whole=True) for id in units if self.forces.is_on_map(id))

    def _effects(self, battle: Attack) -> Sequence[Consequence]:
        game, side = self.game, self.game.phase.side
        if battle.code == AUTOMATIC:
            return [Consequence(DEFENDER, "eliminated")]
        effects = meaning_of(game, battle.code, side, is_guns_alone=not battle.attackers).effects
        attack, defence = battle.strengths
        for effect in (it for it in effects if it.kind == "match" and it.who in (ATTACKER, DEFENDER)):
            payer, own, other = (
                (side, attack, defence) if effect.who == ATTACKER else (game.enemy(side), defence, attack)
            )
            if own < other * effect.share and game.get(Losses.short, payer) == "no effect":
                return []
        return effects

    def _roles(self, battle: Attack, who: str) -> list[str]:
        """Of equal sides, both are the weaker."""
        attack, defence = battle.strengths
        if who not in (WEAKER, STRONGER):
            return [who]
        if attack == defence:
            return [DEFENDER, ATTACKER] if who == WEAKER else []
        return [ATTACKER if (attack < defence) == (who == WEAKER) else DEFENDER]

    def _begin(self, battle: Attack, role: str, effect: Consequence) -> None:
        game, hex = self.game, battle.hexes[0]
        side = game.phase.side if role == ATTACKER else game.enemy(game.phase.side)
        party = filter(self.forces.is_on_map, battle.attackers if role == ATTACKER else battle.defenders)
        units = [id for id in party if not game.is_among(Losses.immune, id)]
        chooser = side if game.get(Losses.chosen_by, side) == "owner" else game.enemy(side)
        if effect.kind == "eliminated":
            for id in units:
                self._note_payment(id, is_whole=True)
                game.eliminate(id)
        elif effect.kind == "mark" and (marked := self.forces.mark_all(units, effect.marker)):
            game.report(
                "status", f"{with_verb(marked, 'are')} {effect.marker}.", side, units=marked, path=[hex]
            )
        elif effect.kind == "retreat":
            self.queue += [retreat_of(game, units, effect.amount, hex)] if units else []
            guns = [id for id in battle.guns if self.forces.side(id) == side]
            if role == ATTACKER and guns and game.get(Artillery.may_retreat, side):
                self.queue.append(PendingResult("retreat", side, guns, effect.amount, hex, WITHDRAW))
        elif effect.kind == "match":
            owed = ceil(battle.paid.get(game.enemy(side), 0) * effect.share)
            self.queue.append(PendingResult("lose", chooser, units, owed, hex, STRENGTH))
        elif effect.kind != "mark":
            self.queue.append(PendingResult("lose", chooser, units, effect.amount, hex, effect.kind))

    # Losses

    def _note_payment(self, id: str, *, is_whole: bool) -> None:
        if self.game.state.battles:
            paid, side = self.battle.paid, self.forces.side(id)
            paid[side] = paid.get(side, 0) + fighting_worth(self.game, id, is_whole=is_whole)

    def _lose_step(self, pending: PendingResult, id: str) -> None:
        if pending.role == EXCESS:
            pending.count -= 1
            self.game.eliminate(id)
        else:
            self._note_payment(id, is_whole=False)
            super()._lose_step(pending, id)

    # What a player is asked

    def prompt(self, pending: PendingResult) -> str:
        units, hexes = listed(pending.units), counted(pending.count, "hex", "hexes")
        if pending.kind == "advance":
            places = " or ".join(advances.emptied(self.game, self.battle, pending.side))
            return f"Advance {' or '.join(pending.units)} into {places}, or hold."
        prompts = {
            EXCESS: f"Too many units are in {pending.hex}. Lose one of: {', '.join(pending.units)}.",
            PUSH: f"Make room for {listed(pending.hit)}: retreat {' or '.join(pending.units)} 1 hex.",
            WITHDRAW: f"{units} may retreat {hexes}, or hold.",
        }
        if pending.role not in prompts and pending.kind == "retreat":
            is_own = self.forces.side(pending.units[0]) == pending.side
            may_pay = self.game.get(Retreat.steps_instead, self.forces.side(pending.units[0]))
            swap = ", or lose a step for each hex short" if may_pay else ""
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
