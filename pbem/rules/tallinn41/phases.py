"""Running the turn: what happens by itself in each phase, and where each die goes."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import StepCost
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.state import Counter
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.next_steps import Action
from pbem.rules.tallinn41 import (
    air,
    defender_orders,
    engineering,
    movement,
    reinforcements,
    supply,
    victory,
)
from pbem.rules.tallinn41.combat import TallinnCombat, roll_untried
from pbem.rules.tallinn41.errata import FALL_OF_TALLINN
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    FIRST_READINESS_ROLL,
    FIRST_TURN,
    FIRST_WEATHER_ROLL,
    GARRISON,
    SOVIET,
    UNTRIED,
)
from pbem.rules.tallinn41.sequence import sequence_of_play
from pbem.rules.tallinn41.state import TallinnState, Throw
from pbem.rules.tallinn41.throws import key_of, label_of

_ROLLERS: Mapping[str, Callable[[TallinnRules, Throw, int], None]] = {
    "weather": air.roll_weather,
    "sea-loss": reinforcements.roll_sea_loss,
    "garrison": reinforcements.roll_garrison,
    "readiness": air.roll_readiness,
    "air-combat": air.roll_air_combat,
    "anti-aircraft": air.roll_anti_aircraft,
    "untried": roll_untried,
    "surrender": supply.roll_surrender,
}


class TallinnPhases(TallinnRules):
    combat: TallinnCombat

    def read_pack(self) -> None:
        super().read_pack()
        self.combat = TallinnCombat(self)
        self.phases = sequence_of_play(has_face_down_orders=self.option["orders"] == "face-down")

    def initial_state(self, seats: list[str]) -> TallinnState:
        counters = {
            id: Counter(
                troop.start.box,
                losses=int("reduced" in troop.flags),
                marks=tuple(mark for mark in (GARRISON, UNTRIED) if mark in troop.flags),
            )
            for id, troop in self.troop.items()
        }
        return TallinnState(seats=seats, counters=counters)

    def turn_name(self) -> str:
        return f"GT{self.state.turn}" if self.state.turn else "Set-up"

    # The phases

    def begin_phase(self) -> None:
        state, side = self.state, self.phase.side
        state.entering, state.commands = [], {}
        match self.phase.id:
            case "weather" if state.turn >= FIRST_WEATHER_ROLL:
                state.throws = [Throw("weather")]
            case "arrival":
                reinforcements.receive_convoys(self)
            case "reinforcement":
                reinforcements.receive_scheduled(self, side)
            case "garrison":
                state.throws = reinforcements.garrison_throws(self)
            case "readiness" if state.turn >= FIRST_READINESS_ROLL:
                state.throws = air.readiness_throws(self)
            case "reaction" if self.policy(side, "reaction") == "support":
                while cover := next(self.combat.covering_fire(side), None):
                    hex, id = cover
                    self.combat.give_support(hex, [id])
            case "combat":
                self.combat.begin()
            case "engineering":
                (engineering.level_works if side == AXIS else engineering.finish_digging)(self)
            case "surrender":
                state.throws = supply.surrender_throws(self)

    def finish_phase(self) -> None:
        state, side = self.state, self.phase.side
        match self.phase.id:
            case "set-up" if side == AXIS:
                self.take(AXIS, self.forces.stacks(AXIS))
                state.turn = FIRST_TURN - 1
            case "supply":
                supply.mark_supply(self)
            case "combat" if side == SOVIET:
                victory.check_evacuation(self)
                victory.check_fall(self)
            case "turn-end":
                state.interdicted, state.spent = [], []
                victory.check_last_turn(self)

    def can_act(self) -> bool:
        side = self.phase.side
        match self.phase.id:
            case "supply":
                return self.policy(side, "ports") == ASK and supply.Harbours(self).is_choice()
            case "reaction" if self.policy(side, "reaction") != ASK or not self.state.attacks:
                return False
            case "reinforcement" if side == SOVIET and self.policy(side, "reserves") != ASK:
                return any(option.verb not in ("call", "release") for option in self.generate_options())
        return super().can_act()

    def unfinished(self) -> Ban | None:
        if self.phase.id == "orders" and defender_orders.face_down(self):
            return Ban("E10", "the face-down orders must be turned up", "Order `reveal`.")
        if self.phase.id == "movement" and (due := self._due_to_enter()):
            rule = "S9" if self.phase.side == SOVIET else "S15"
            return Ban(
                rule, f"{listed(due)} must enter in this turn", Action.OPTIONS("See the hexes.", due[0])
            )
        return super().unfinished()

    def is_waiting(self) -> bool:
        if not self.corrects(FALL_OF_TALLINN):
            victory.check_fall(self)
        if self.phase.id == "combat":
            self.combat.ask_for_dice()
        return bool(self.state.outcome) or super().is_waiting()

    def proceed(self) -> None:
        super().proceed()
        if self.edition.is_format_1:
            labels = map(self.signed_label, self.rolls())
            throws = zip(self.state.throws, labels, strict=True)
            self.state.throws = [replace(throw, label=label) for throw, label in throws]

    def rolls(self) -> Sequence[Roll]:
        return [
            Roll(label_of(throw, self.forces), 1, self.combat.faces, throw.side, key_of(throw, self.forces))
            for throw in self.state.throws
        ]

    def resolve(self, dice: Sequence[Dice]) -> None:
        throws, self.state.throws = self.state.throws, []
        for throw, (die,) in zip(throws, dice, strict=True):
            if throw.kind == "combat":
                self.combat.fight(throw.hex, die)
            else:
                _ROLLERS[throw.kind](self, throw, die)

    def _due_to_enter(self) -> list[str]:
        """The arrivals that may not wait for a later turn, if there is room for them."""
        waiting = self.forces.friends_at(ARRIVING, self.phase.side)
        due = waiting if self.phase.side == SOVIET else self.flagged(waiting, "rsc")
        return [id for id in due if any(placing.generate_places(self, id))]

    def supplied(self, side: str) -> Region:
        return supply.supplied_from(self, side, self.supply_sources(side))

    # Movement

    def step_cost(self, id: str) -> StepCost:
        return movement.step_cost(self, id)

    def allowance(self, id: str) -> int:
        return movement.allowance(self, id)

    def move_ban(self, id: str) -> Ban | None:
        return movement.move_ban(self, id) or super().move_ban(id)

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return super().stop_ban(units, path) or movement.stop_ban(self, units, path)

    def make_move(self, move: Move) -> None:
        movement.pay_for(self, move)
        super().make_move(move)
