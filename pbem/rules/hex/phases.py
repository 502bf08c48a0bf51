"""What happens by itself in each phase, and where dice go."""

from collections.abc import Sequence

from pbem.engine.game import ASK
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.state import Counter
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban
from pbem.engine.wording import listed, with_verb
from pbem.rules.hex import (
    artillery,
    declared,
    duties,
    reinforcements,
    replacements,
    stacking,
    supply,
    victory,
)
from pbem.rules.hex.battles import retreat_of
from pbem.rules.hex.design.switches import Air, Artillery, Combat, Holding, Retreat, Supply
from pbem.rules.hex.odds import Reckoning
from pbem.rules.hex.results import DataResults
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.scenario import DAWN
from pbem.rules.hex.state import DataState
from pbem.rules.hex.targets import Targets


class DataPhases(DataRules):
    combat: Targets

    def read_pack(self) -> None:
        super().read_pack()
        self.combat = Targets(self)

    def result_queue(self) -> DataResults:
        return DataResults(self)

    def initial_state(self, seats: list[str]) -> DataState:
        counters = {
            id: Counter(reinforcements.fixed_hex(self, start) or start.box, int(start.is_reduced))
            for id, start in self.design.starts.items()
        }
        return DataState(seats=seats, counters=counters)

    @property
    def has_volleys(self) -> bool:
        is_all_first = self.get(Combat.declaring, self.phase.side) == "all first"
        return self.step.kind == "combat" and (is_all_first or self.option["volleys"] == "on")

    def turn_name(self) -> str:
        turn, labels = self.state.turn, self.design.labels
        return super().turn_name() + (f" ({labels[turn - 1]})" if 0 < turn <= len(labels) else "")

    def proceed(self) -> None:
        state = self.state
        while not state.outcome:
            self.forget(switches=False)
            self.results.settle()
            if state.pending or state.outcome:
                return
            victory.review(self)
            if state.outcome or not self._settle_fire():
                return
            if self.combat.is_due and not self.combat.rolls():
                self.combat.resolve(())
            elif self.is_waiting():
                return
            elif not stacking.enforce(self):
                self.finish_phase()
                if not state.outcome:
                    self.enter_phase(state.phase + 1)

    def _settle_fire(self) -> bool:
        """Take the defender's standing order for his guns, and say whether nobody need be asked."""
        while attack := self.combat.awaiting_fire:
            side, guns = self.enemy(self.phase.side), artillery.defensive_guns(self, attack)
            policy = self.policy(side, "fire") if guns else "never"
            if policy == ASK:
                return False
            self.combat.add_fire(attack, guns[: self.get(Artillery.most, side)] if policy == "always" else ())
        return True

    # Beginning

    def begin_phase(self) -> None:
        state, side, kind = self.state, self.phase.side, self.step.kind
        state.attacked, state.shelled, state.used, state.contacts = [], [], [], []
        state.retreated, state.displaced, state.advanced = [], [], []
        if not state.phase or (kind == DAWN and state.turn == 1):
            self._hold_at_start()
        if kind == DAWN:
            state.fired, state.committed, state.arrived = [], [], {}
            state.rolled, state.spent = {}, {}
        if kind == "combat":
            self._remove_beaten()
        self.forget()
        victory.update_conditions(self)
        state.is_skipped = not self.step.when.holds(self, side)
        if not state.turn or kind == DAWN:
            return
        self._test_supply()
        if not self.is_played:
            return
        if kind == "replacement":
            replacements.grant(self)
        elif kind == "recovery":
            self._recover(side)
        elif kind == "combat":
            self._open_combat(side)

    def _remove_beaten(self) -> None:
        """As a combat phase opens; or, if none follows, as the winner's turn ends."""
        for id in filter(self.forces.is_on_map, self.state.beaten):
            self.eliminate(id)
        self.state.beaten = []

    def _hold_at_start(self) -> None:
        """Before the set-up, and again after it, so that a unit that was tried in a hex has not taken it."""
        self.state.held = {}
        for side in self.sides:
            hexes = self.get(Holding.at_start, side).find(self, side) & self.design.words.watched
            self.state.held |= dict.fromkeys(self.map.in_order(hexes), side)
        for side in self.sides:
            for hex, stack in self.forces.stacks(side).items():
                self.entered(stack, [hex])

    def _own_steps(self) -> list[int]:
        """Where the phasing side's turn lies in the sequence."""
        first = len(self.steps) - len(self.design.steps)
        return [index for index, step in enumerate(self.design.steps, first) if step.side == self.phase.side]

    def _test_supply(self) -> None:
        for side in self.sides:
            is_own = side == self.phase.side
            moments = {
                "each phase": True,
                "own turn": is_own and self.state.phase == self._own_steps()[0],
                "supply phase": is_own and self.step.kind == "supply" and self.is_played,
            }
            if moments[self.get(Supply.tested, side)]:
                supply.mark(self, side)

    def _recover(self, side: str) -> None:
        units = (id for id in self.forces.on_map(side) if not self.phase_ban(id))
        if recovered := self.forces.mark_all(units, self.step.removes, False):
            self.report(
                "status",
                f"{with_verb(recovered, 'are')} no longer {self.step.removes}.",
                side,
                units=recovered,
            )

    def _open_combat(self, side: str) -> None:
        zone = self.enemy_zoc(side)
        for id in self.forces.on_map(side):
            if self.is_among(Retreat.flees, id) and (hex := self.forces.place(id)) in zone:
                self.state.pending.append(retreat_of(self, [id], 1, hex))
        self.state.contacts = list(duties.generate_contacts(self, self.combat.may_attack))
        self.forget(switches=False)
        bound = self.combat.duties
        self._lose_too_weak([id for id in bound.units if all(map(self._is_hopeless, bound.targets(id)))])

    def _is_hopeless(self, hex: str) -> bool:
        side = self.phase.side
        units, guns = self.combat.adjacent_to(side, [hex]), self.combat.guns_for(side, [hex])
        odds = Reckoning(self, Lineup(side, hex, units, self.forces.enemies_at(hex, side), guns)).read().odds
        return odds.ban is not None

    def _lose_too_weak(self, units: Sequence[str]) -> None:
        side = self.phase.side
        if units and self.get(Combat.too_weak, side) == "eliminated":
            text = f"{listed(units)} must attack, and cannot ({self.rule_of(Combat.too_weak, side)})."
            self.report("warning", text, side, units=units)
            for id in units:
                self.eliminate(id)

    # Ending

    def can_act(self) -> bool:
        """After a whole turn of skipped phases one is played anyway, so that no order sets off a long run."""
        is_asked = self._has_orders() or self.state.turn > self.state.asked + 1
        if is_asked:
            self.state.asked = self.state.turn
        return is_asked

    def _has_orders(self) -> bool:
        """A declared rule keeps a phase open only if it says when it applies."""
        if not self.is_played:
            return False
        rules = (rule for rule in self.design.declared.values() if rule.when.text)
        if "declare" in self.phase.verbs and any(not declared.rule_ban(self, rule) for rule in rules):
            return True
        return any(option.verb != "declare" for option in self.generate_options())

    def unfinished(self) -> Ban | None:
        if self.phase.setup:  # A unit whose hexes have all been taken by the enemy stays out of the game.
            has_room = self.unplaced() and any(it.verb in ("place", "auto") for it in self.generate_options())
            return super().unfinished() if has_room else None
        if self.step.kind == "combat" and (attack := next(self.combat.generate_duties(), None)):
            bound, fix = self.combat.duties, f"For instance: {self.combat.option(*attack).order}"
            why = (
                f"{listed(bound.units[:5])} must attack"
                if bound.units
                else f"{bound.hexes[0]} must be attacked"
            )
            return self.ban(Combat.compulsory, self.phase.side, why, fix)
        return stacking.unfinished(self) or reinforcements.unfinished(self)

    def finish_phase(self) -> None:
        state, kind = self.state, self.step.kind
        if kind == DAWN:
            self._grant_air()
        if kind == "movement":
            state.spent = {id: points for id, points in state.spent.items() if self.phase_ban(id)}
        if kind == "combat" and self.is_played:
            self._lose_too_weak(self.combat.duties.units)
        if kind in ("movement", "combat"):
            supply.remove_used(self)
        if self._own_steps()[-1:] == [state.phase]:
            self._remove_beaten()
            supply.starve(self, self.phase.side)
        if state.phase == len(self.phases) - 1:
            victory.end_turn(self)

    def _grant_air(self) -> None:
        for side in self.sides:
            kept = self.state.air.pop(side, 0)
            points = self.get(Air.points, side).total(self, side) + (kept if self.get(Air.saved, side) else 0)
            if points > 0:
                self.state.air[side] = points

    # Dice

    def rolls(self) -> Sequence[Roll]:
        if self.state.declared_roll:
            return [declared.roll_for(self)]
        if self.awaits_rolls:
            rolls = self.design.rolls.items()
            return [Roll(f"The {name} roll", it.number, it.faces, key=("roll", name)) for name, it in rolls]
        return self.combat.rolls() if self.combat.is_due else ()

    def resolve(self, dice: Sequence[Dice]) -> None:
        if self.state.declared_roll:
            declared.resolve(self, dice[0])
        elif self.step.kind == DAWN:
            for (name, form), roll in zip(self.design.rolls.items(), dice, strict=True):
                self.state.rolled[name] = sum(roll) + form.plus
                self.report("roll", f"The {name} roll is {self.state.rolled[name]}.", dice=roll)
        else:
            self.combat.resolve(dice)
