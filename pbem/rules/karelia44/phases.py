"""The turn as it runs by itself: what each phase does, when it waits, and for whom."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.rules import Zone
from pbem.engine.nodes import Decision, Dice, Node, Roll
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.karelia44 import air, boss, movement, offensive, reinforcements, setup, supply, volley
from pbem.rules.karelia44.combat import KareliaCombat
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.standing import KareliaResults
from pbem.rules.karelia44.state import FINNISH, SOVIET, KareliaState

_PHASE_ROLLS = {"boss": (boss.ROLL,), "air": air.ROLLS, "arrival": (reinforcements.ARRIVAL_ROLL,)}


class KareliaPhases(KareliaRules):
    combat: KareliaCombat

    def read_pack(self) -> None:
        super().read_pack()
        self.combat = KareliaCombat(self)

    def initial_state(self, seats: list[str]) -> KareliaState:
        return setup.initial_state(self, seats)

    def restored(self) -> None:
        super().restored()
        self.set_up = setup.SetUp(self)
        self.results = KareliaResults(self)

    def begin_phase(self) -> None:
        state, phase = self.state, self.phase
        state.stage = "orders"
        state.barraged, state.acting, state.party, state.trail, state.pinned = [], [], [], [], []
        if "move" in phase.verbs:
            zone = self.enemy_zoc(phase.side)
            state.pinned = [id for id in self.forces.on_map(phase.side) if self.forces.place(id) in zone]
            movement.forget_returned(self)
        if phase.id == "boss":
            state.is_offensive, state.air = False, {}
        elif phase.id == "supply":
            supply.check_supply(self)
        elif phase.id == "clean-up":
            supply.clean_up(self)
        if phase.id in _PHASE_ROLLS and (phase.id != "arrival" or self.campaign.groups[state.groups :]):
            state.stage = "dice"

    def finish_phase(self) -> None:
        if self.phase.id == "offensive":
            offensive.count_down(self)
        elif (self.phase.id, self.phase.side) == ("reinforcement", SOVIET):
            reinforcements.write_off_hqs(self)

    def can_act(self) -> bool:
        if self.phase.id == "offensive":
            return offensive.is_ready(self)
        if self.phase.id == "reaction" and self.policy(FINNISH, "reaction") == "none":
            return False
        return self.phase.setup or super().can_act()

    def is_waiting(self) -> bool:
        state = self.state
        if state.stage == "results":
            state.stage = "orders"
            state.ended = state.ended or not self.can_act()
        if state.stage == "orders" and state.ended and state.attacks:
            state.stage = "air"
        elif state.stage == "orders" and self.phase.id == "barrage" and state.massive:
            volley.load_massive_barrages(self)
        if state.stage == "air" and volley.settle_air(self):
            return self.is_waiting()
        return state.stage != "orders" or not state.ended

    def node(self) -> Node:
        if self.state.stage == "air":
            side = self.enemy(self.phase.side)
            hexes = ", ".join(attack.hex for attack in air.open_to_defence(self))
            points = counted(air.points(self, side), "air point")
            return Decision(side, f"You have {points} for the defence of {hexes}: `air`, then `roll`.")
        return super().node()

    def rolls(self) -> Sequence[Roll]:
        if self.state.stage != "dice":
            return ()
        return _PHASE_ROLLS.get(self.phase.id) or self.combat.rolls()

    def resolve(self, dice: Sequence[Dice]) -> None:
        self.state.stage = "results"
        if self.phase.id == "boss":
            boss.roll_patience(self, dice[0])
        elif self.phase.id == "air":
            air.roll_points(self, dice)
        elif self.phase.id == "arrival":
            reinforcements.roll_arrival(self, dice[0])
        else:
            self.combat.resolve(dice)

    def unfinished(self) -> Ban | None:
        if self.phase.setup:
            return super().unfinished() or self.set_up.unfinished()
        if (self.phase.id, self.phase.side) == ("reinforcement", SOVIET):
            return reinforcements.overdue_hq(self)
        return boss.unfinished_withdrawal(self) or movement.overdue_stray(self)

    # Placing and moving

    def unplaced(self) -> list[str]:
        return list(self.forces.at(setup.waiting_box(self.phase.side)))

    def zone(self, id: str) -> Zone | Ban:
        return self.set_up.zone(id) if self.phase.setup else reinforcements.entry_zone(self, id)

    def placing_ban(self, units: Sequence[str], hex: Hex) -> Ban | None:
        """Reinforcements may crowd their entry hex, and then move off."""
        ban = super().placing_ban(units, hex)
        return (
            ban if self.phase.setup or (ban and ban.rule != "1.1") else reinforcements.quota_ban(self, units)
        )

    def place(self, units: Sequence[str], hex: Hex) -> None:
        if not self.phase.setup:
            self.state.moved += units
        super().place(units, hex)
        if not self.phase.setup:
            movement.warn_of_overstacking(self, hex)

    def supplied(self, side: str) -> Region:
        return supply.supplied_region(self, side)

    def move_ban(self, id: str) -> Ban | None:
        return boss.unfinished_withdrawal(self) or super().move_ban(id) or movement.move_ban(self, id)

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return movement.stop_ban(self, units, path)

    def make_move(self, move: Move) -> None:
        super().make_move(move)
        movement.note_move(self, move)

    def relocate(self, kind: str, units: Sequence[str], path: Sequence[Hex], note: str = "") -> None:
        if kind != "retreat":
            super().relocate(kind, units, path, note)
            return
        is_forced = self.forces.side(units[0]) == SOVIET
        in_place = [id for id in units if is_forced and not movement.gap(self, id, path[0])]
        super().relocate(kind, units, path, note)
        self.state.strays += [
            id for id in in_place if movement.gap(self, id, path[-1]) and id not in self.state.strays
        ]
        volley.sweep_along(self, units, path[-1])
        if is_forced and self.army_ban(self.forces.at(path[-1])):
            self.disorganize(path[-1], "by the mixing of two armies (2.4a)")

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        if not self.phase.setup:
            movement.note_entry(self, units, hexes)
            boss.check_lines(self)
