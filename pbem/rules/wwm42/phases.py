"""The answers that the engine asks of a hex game, and all that happens by itself in a turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import StepCost
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.rules.wwm42 import (
    air,
    caucasus,
    construction,
    deployment,
    movement,
    muster,
    navy,
    operations,
    partisans,
    replacements,
    supply,
    victory,
)
from pbem.rules.wwm42.allies import area_ban, open_to
from pbem.rules.wwm42.combat import WarCombat
from pbem.rules.wwm42.errata import CONSTANT_GARRISONS, NO_DOUBLING_BACK
from pbem.rules.wwm42.kinds import FORT, GROUND, MAJOR_FORT, PARTISAN, SHIPS
from pbem.rules.wwm42.rulebook import CITES
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import TURNS
from pbem.rules.wwm42.sequence import ADMINISTRATIVE, COMBAT, INCOME, MOVEMENT, PHASES, WEATHER
from pbem.rules.wwm42.state import AXIS, SOVIET, WarState
from pbem.rules.wwm42.verbs import GUARDED


class WarPhases(WarRules):
    phases = PHASES
    cites = CITES
    combat: WarCombat

    def read_pack(self) -> None:
        super().read_pack()
        self.combat = WarCombat(self)

    def initial_state(self, seats: list[str]) -> WarState:
        return WarState(seats=seats, counters=muster.opening_counters(self))

    # The sequence of play

    def begin_phase(self) -> None:
        phase, side = self.phase.id, self.phase.side
        if phase == WEATHER:
            self.state.is_rolling = len(set(self._forecast())) > 1
            if not self.state.is_rolling:
                self.state.weather = self._forecast()[0]
        elif phase == INCOME:
            air.refit(self, side)
            supply.check_supply(self, side)
            replacements.receive(self, side)
            if side == SOVIET and replacements.needs_u_boat_roll(self):
                self.state.is_rolling = True
            elif side == SOVIET and replacements.is_new_month(self):
                replacements.receive_lend_lease(self)
        elif phase == ADMINISTRATIVE:
            construction.finish_works(self)
            if side == SOVIET:
                partisans.lift_exposed(self)

    def finish_phase(self) -> None:
        self.state.railed = {}
        if self.phase.id != COMBAT:
            return
        operations.recall(self)
        if self.phase.side == SOVIET:
            navy.finish_repairs(self)
            if self.state.turn == len(TURNS):
                self.state.outcome = victory.result(self)
                self.report("result", self.worded(self.state.outcome).reason)

    def can_act(self) -> bool:
        return bool(deployment.due(self)) if self.phase.setup else super().can_act()

    def unfinished(self) -> Ban | None:
        if self.phase.setup:
            for _, ban in deployment.generate_faults(self, deployment.positions(self)):
                return ban._replace(fix=ban.fix or "`auto` completes the step.")
        if self.phase.side == SOVIET and self.is_partisan_time() and (due := partisans.suggest_hexes(self)):
            return Ban(partisans.RULE, f"{listed(due)} must still be placed", "`auto` finds them hexes.")
        if self.phase.id == MOVEMENT and (planned := operations.due(self)):
            fix = f"`launch {planned[0]}` or `cancel {planned[0]}`."
            return Ban(operations.RULE, f"{listed(planned)} planned an operation for this turn", fix)
        return None

    def is_partisan_time(self) -> bool:
        return self.state.phase == deployment.RESERVES or self.phase.id == ADMINISTRATIVE

    def rolls(self) -> Sequence[Roll]:
        if self.state.is_rolling and self.phase.id == WEATHER:
            return [Roll(f"Weather for {self.turn_name()}", key=("weather", self.state.turn))]
        if self.state.is_rolling:
            return [
                Roll("U-boats: a Lend Lease armour point is lost on a 5 or 6", side=AXIS, key=("u-boats",))
            ]
        if not self.has_volleys or (self.phase.id == COMBAT and self.state.ended):
            return [*navy.danger_rolls(self), *self.combat.rolls()]
        return ()

    def resolve(self, dice: Sequence[Dice]) -> None:
        if not self.state.is_rolling:
            voyages = len(self.state.at_risk)
            navy.resolve_dangers(self, dice[:voyages])
            self.combat.resolve(dice[voyages:])
            return
        self.state.is_rolling = False
        (face,) = dice[0]
        if self.phase.id == WEATHER:
            self.state.weather = self._forecast()[face - 1]
            self.report("weather", f"The weather roll is {face}: {self.state.weather}.", dice=dice[0])
        else:
            replacements.receive_lend_lease(self, face)

    def _forecast(self) -> list[str]:
        return [entry.text for entry in self.pack.charts["weather"].rows[self.turn_name()]]

    # Placing

    def zone(self, id: str) -> Zone | Ban:
        if self.phase.setup and (ban := deployment.step_ban(self, id)):
            return ban
        if self.forces.kind[id] == PARTISAN:
            if not self.is_partisan_time():
                return Ban(partisans.RULE, "partisans are placed in the Administrative Phase")
            hexes = partisans.generate_hexes(self, id, partisans.positions(self))
            return Zone(list(hexes), "in an Axis hex of the Soviet Union", partisans.RULE)
        if self.phase.setup:
            zone: Zone | Ban = deployment.zone(self, id, deployment.positions(self))
        elif self.phase.id == ADMINISTRATIVE:
            zone = Ban("S1", "only partisans are placed in this phase")
        else:
            zone = replacements.entry_zone(self, id)
        return zone if isinstance(zone, Ban) else replace(zone, hexes=open_to(self, id, zone.hexes))

    def placing_ban(self, units: Sequence[str], hex: Hex) -> Ban | None:
        ban = next(filter(None, (area_ban(self, id, hex) for id in units)), None)
        if self.forces.only(units, PARTISAN) and self.is_partisan_time():
            ban = ban or partisans.placing_ban(self, units, hex)
        ban = ban or super().placing_ban(units, hex)
        return ban or (muster.placing_ban(self, units, hex) if self.phase.setup else None)

    # Moving

    def step_cost(self, id: str) -> StepCost:
        return navy.step_cost(self, id) if self.forces.kind[id] in SHIPS else movement.step_cost(self, id)

    def allowance(self, id: str) -> int:
        return super().allowance(id) if self.forces.kind[id] in SHIPS else movement.allowance(self, id)

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        if self.forces.kind[units[0]] in SHIPS:
            return navy.anchoring_ban(self, units, path[-1])
        ban = super().stop_ban(units, path) or caucasus.leaving_ban(self, units, path[-1])
        if self.corrects(CONSTANT_GARRISONS):
            ban = ban or caucasus.straying_ban(self, units, path)
        if self.corrects(NO_DOUBLING_BACK):
            ban = ban or movement.doubling_ban(self, units, path)
        return ban

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        if not self.state.turn or not self.forces.only(units, *GROUND):
            return
        side = self.forces.side(units[0])
        for hex in hexes:
            self.take(side, hex)
        if side == AXIS:
            caucasus.release(self, hexes)

    # Combat results

    def advance_limit(self, id: str, pending: PendingResult) -> int:
        is_kept_back = self.policy(pending.side, "advance") == GUARDED and id == self._guard(pending, id)
        return 0 if is_kept_back else super().advance_limit(id, pending)

    def _guard(self, pending: PendingResult, id: str) -> str | None:
        """The weakest unit in this one's city or fort, if all that are there could advance out of it."""
        forces, hex = self.forces, self.forces.place(id)
        stack = forces.only(forces.at(hex), *GROUND)
        is_fortified = forces.has_work(hex, FORT) or forces.has_work(hex, MAJOR_FORT)
        if (is_fortified or self.map.is_city(hex)) and all(unit in pending.units for unit in stack):
            return min(stack, key=lambda unit: forces.factors(unit).defence)
        return None

    def advance_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        ban = super().advance_ban(units, path)
        return ban or (
            caucasus.straying_ban(self, units, path) if self.corrects(CONSTANT_GARRISONS) else None
        )

    def eliminate(self, id: str) -> None:
        replacements.salvage(self, id)
        super().eliminate(id)
