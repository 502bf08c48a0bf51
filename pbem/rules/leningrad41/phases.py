"""The turn as it runs by itself: what each phase does, and the dice that it needs."""

from collections.abc import Callable, Mapping, Sequence

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban
from pbem.rules.leningrad41 import (
    air_defence,
    airbases,
    arrivals,
    bombing,
    fighters,
    garrison,
    landings,
    movement,
    navy,
    replacements,
    supply,
    victory,
)
from pbem.rules.leningrad41.combat import LeningradCombat
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.sequence import AFTER_DEPLOYMENT, DEPLOYMENT, PHASES, is_played
from pbem.rules.leningrad41.state import (
    DISRUPTED,
    DROPPED,
    HELD,
    LANDED,
    SCATTERED,
    SEP_II,
    SOVIET,
    TURNS,
    LeningradState,
)

_DICE: dict[
    str, tuple[Callable[[LeningradRules], list[Roll]], Callable[[LeningradRules, Sequence[Dice]], None]]
] = {
    "initial": (supply.starving_rolls, supply.starve),
    "surprise": (airbases.surprise_rolls, airbases.resolve_surprise),
    "raids": (landings.raid_rolls, landings.resolve_raids),
    "repairs": (airbases.repair_rolls, airbases.resolve_repairs),
    "transports": (navy.transport_rolls, navy.resolve_transports),
    "movement": (navy.passage_rolls, navy.resolve_passages),
    "patrols": (fighters.patrol_rolls, fighters.resolve_patrols),
    "dogfights": (fighters.combat_rolls, fighters.resolve_combat),
    "flak": (bombing.flak_rolls, bombing.resolve_flak),
    "bombing": (bombing.bombing_rolls, bombing.resolve_bombing),
    "drops": (landings.drop_rolls, landings.resolve_drops),
}
"""By phase, other than combat: what asks for its dice and what applies them."""


class LeningradPhases(LeningradRules):
    phases = PHASES
    combat: LeningradCombat

    def read_pack(self) -> None:
        super().read_pack()
        self.combat = LeningradCombat(self)

    def initial_state(self, seats: list[str]) -> LeningradState:
        return arrivals.opening_state(self, seats)

    def turn_name(self) -> str:
        return "The surprise turn" if TURNS[self.state.turn] == "Surprise" else f"{TURNS[self.state.turn]} 41"

    def enter_phase(self, index: int) -> None:
        while index < len(PHASES) and not is_played(index, self.state.turn):
            index += 1
        if self.phase.id == "surprise" and self.air.at(HELD):
            index = DEPLOYMENT
        elif self.phase.id == "deployment":
            index = AFTER_DEPLOYMENT
        self.state.rolled = False
        super().enter_phase(index)

    def begin_phase(self) -> None:
        match self.phase.id:
            case "initial":
                self._begin_player_turn()
            case "reinforcement":
                airbases.replace_aircraft(self)
                replacements.collect(self)
                arrivals.announce(self)
            case "movement":
                movement.begin_movement(self)
            case "interception" if (policy := self.policy(self.side, "air")) != ASK:
                while plan := air_defence.next_answer(self, policy):
                    plan.carry_out()
            case "dogfights":
                fighters.take_aim(self)

    def finish_phase(self) -> None:
        match self.phase.id:
            case "deployment":
                airbases.release_held(self)
            case "reinforcement":
                arrivals.bring_on_rest(self)
            case "movement":
                movement.finish_movement(self)
            case "patrols":
                fighters.regroup(self)
            case "drops":
                self.state.sorties = [sortie for sortie in self.state.sorties if sortie.mission == "support"]
            case "combat":
                landings.finish_assaults(self)
                self.state.sorties = []
            case "exploitation":
                self._finish_player_turn()

    def can_act(self) -> bool:
        standing = {"interception": "air", "aim": "aim"}.get(self.phase.id)
        if standing and self.policy(self.side, standing) != ASK:
            return False
        return self.phase.setup or super().can_act()

    def unfinished(self) -> Ban | None:
        if self.phase.id == "operations" and not all(self.state.planned.values()):
            return Ban("36", "the targets of the special operations are still sealed", "Order: reveal")
        return garrison.ending_ban(self) or super().unfinished()

    def is_waiting(self) -> bool:
        if self.phase.id == "combat" and self.state.ended and not self.state.attacks:
            self.combat.declare_landings()
        return super().is_waiting()

    def rolls(self) -> Sequence[Roll]:
        state = self.state
        if self.phase.id == "combat":
            return self.combat.rolls() if self.combat.is_due or state.impatient else ()
        return (
            _DICE[self.phase.id][0](self)
            if self.phase.id in _DICE and state.ended and not state.rolled
            else ()
        )

    def resolve(self, dice: Sequence[Dice]) -> None:
        if self.phase.id == "combat":
            self.combat.resolve(dice)
            self.state.impatient = False
        else:
            _DICE[self.phase.id][1](self, dice)
            self.state.rolled = self.phase.id != "dogfights"

    def _begin_player_turn(self) -> None:
        self.state.fresh = []
        self._clear_marks(DISRUPTED, SCATTERED)
        supply.secure_drops(self)
        supply.mark_supply(self)
        airbases.mend_bases(self)
        victory.score_turn(self)

    def _finish_player_turn(self) -> None:
        state = self.state
        state.spent, state.no_admin, state.flown, state.transports = {}, [], [], 0
        self._clear_marks(DROPPED, LANDED)
        if state.turn == SEP_II:
            victory.finish(self)

    def _clear_marks(self, *marks: str) -> None:
        for id in self.forces.on_map(self.side):
            for mark in marks:
                self.forces.mark(id, mark, False)

    # The questions that the engine asks

    def zone(self, id: str) -> Zone | Ban:
        return arrivals.zone(self, id)

    def supplied(self, side: str) -> Region:
        return supply.Lines(self, side).supplied()

    def evict(self, hex: Hex) -> None:
        airbases.escape(self, hex)
        navy.flee(self, hex)

    def lose_step(self, id: str) -> None:
        replacements.lose_step(self, id)

    def eliminate(self, id: str) -> None:
        replacements.destroy(self, id)

    def loss_candidates(self, pending: PendingResult) -> list[str]:
        """No unit pays twice. A retreat into a ZOC hits them all, so it leaves nothing to choose."""
        unhurt = [id for id in pending.units if id not in pending.hit and self.loss_worth(pending, id)]
        return unhurt[:1] if pending.role == "retreat" else unhurt

    def loss_worth(self, pending: PendingResult, id: str) -> int:
        return 1 if pending.role == "retreat" else self.combat.printed(id, pending.role)

    def loss_measure(self, pending: PendingResult) -> str:
        return "strength point"

    def loss_preference(self, pending: PendingResult) -> Sequence[str]:
        if pending.role == "retreat" or self.policy(pending.side, "losses") == "weakest":
            return ()
        return self.cheapest_losses(pending)

    def retreat_cost(self, units: Sequence[str], start: Hex, end: Hex) -> int | Ban:
        """Position AA cannot march, but it retreats like any other unit."""
        side, ground = self.forces.side(units[0]), self.map.step(start, end, 0)
        if isinstance(ground, Ban):
            return ground
        if self.is_enemy_held(end, side) or (side != self.side and self.combat.landing(end)):
            return Ban("9F", "the enemy is there")
        return len(units) if end in self.enemy_zoc(side) else 0

    def homeward(self, side: str) -> Mapping[Hex, int]:
        refuge = self.named.leningrad if side == SOVIET else ()
        return self.map.distances((*self.supply_sources(side), *refuge))

    def advance_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return self.garrison_ban(units) or super().advance_ban(units, path)
