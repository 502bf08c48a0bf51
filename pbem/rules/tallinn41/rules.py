"""Tallinn's answers to the hex engine, and the look-ups that every part of its rules shares."""

from collections.abc import Iterable, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import UNPLACED, PendingResult
from pbem.engine.orders import Ban
from pbem.engine.wording import listed, with_verb
from pbem.next_steps import Action
from pbem.rules.tallinn41.charts import MOVERS, Charts
from pbem.rules.tallinn41.map import TallinnMap
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    GARRISON,
    GUARDED,
    KBF_RANGE,
    MUD,
    RING,
    SHAKY,
    SOVIET,
    STEADY,
    TALLINN,
)
from pbem.rules.tallinn41.state import TallinnState, Throw
from pbem.rules.tallinn41.throws import label_of
from pbem.rules.tallinn41.troops import read_troop

ARMOUR_ATTRITION = "armour attrition"
"""The role of an attacker's losses when the first must fall on armour."""

HELD_IN_GARRISON = Ban(
    "S23",
    "it is a garrison that has not been released",
    "It is freed by an Axis unit moving adjacent, by the die from GT29, or by `release` from GT30.",
)


class TallinnRules(HexGame[TallinnState]):
    state_type = TallinnState
    map: TallinnMap
    cites = {
        "sequence": "E1",
        "set-up": "E2",
        "movement": "E4",
        "play": "S11",
        "control": "E5",
        "command": "E7",
        "combat": "E8",
        "supply": "E20",
        "losses": "E17",
        "retreat": "E18",
        "advance": "E19",
    }

    def read_pack(self) -> None:
        self.charts = Charts(self.pack)
        self.values = self.charts.values
        self.map = TallinnMap(self.board, self.charts.terrain)
        self.troop = {unit.id: read_troop(unit, self.grid) for unit in self.pack.units}

    # Look-ups

    def flagged(self, units: Iterable[str], flag: str) -> list[str]:
        return [id for id in units if flag in self.troop[id].flags]

    def is_a(self, id: str, flag: str) -> bool:
        return flag in self.troop[id].flags

    def of_side(self, units: Iterable[str], side: str) -> list[str]:
        return [id for id in units if self.forces.side(id) == side]

    def attack_strength(self, id: str) -> int:
        return self._as_tried(id, self.forces.factors(id).attack)

    def defence_strength(self, id: str) -> int:
        return self._as_tried(id, self.forces.factors(id).defence)

    def support_factor(self, id: str) -> int:
        """Of guns, the bracketed factor; of an aircraft, the last."""
        factors = self.forces.factors(id)
        if self.is_a(id, "air"):
            return factors.move
        return 0 if self.is_a(id, "hq") else factors.bracketed

    def is_supporting(self, id: str) -> bool:
        return any(id in attack.support for attack in self.state.attacks.values())

    def mover(self, id: str) -> int:
        manner = "Motorized" if self.is_a(id, "motorized") else "Foot"
        return MOVERS.index(f"{manner} in mud" if self.state.weather == MUD else manner)

    def ports_of(self, side: str) -> list[Hex]:
        return [hex for hex in self.map.ports if (hex in self.state.captured) == (side == AXIS)]

    def supply_sources(self, side: str) -> list[Hex]:
        """S5 and S6."""
        return [*(self.map.axis_roadheads if side == AXIS else ()), *self.ports_of(side)]

    def works(self, hex: Hex) -> str:
        """The kind of Soviet fortification in a hex, if any."""
        if "fort" in self.board.terrain(hex):
            return "fort"
        return "strongpoint" if hex in self.state.strongpoints else ""

    def breaches_of_the_ring(self) -> list[Hex]:
        return [hex for hex in RING if self.forces.friends_at(hex, AXIS)]

    def is_ring_broken(self) -> bool:
        return len(self.breaches_of_the_ring()) >= 2

    def command_range(self, hq: str) -> int:
        return KBF_RANGE if self.is_a(hq, "disorganized") else self.troop[hq].range

    def commands_left(self, hq: str) -> int:
        lost = self.forces.place(hq) in self.state.interdicted
        return max(0, self.forces.factors(hq).bracketed - lost - self.state.commands.get(hq, 0))

    def commanders(self, hex: Hex) -> list[str]:
        """The Soviet HQs within whose range a hex lies."""
        hqs = self.flagged(self.forces.on_map(SOVIET), "hq")
        return [hq for hq in hqs if self.grid.distance(self.forces.place(hq), hex) <= self.command_range(hq)]

    def spend_command(self, hq: str) -> None:
        self.state.commands[hq] = self.state.commands.get(hq, 0) + 1

    def tell(self, throw: Throw, die: int, outcome: str, units: Sequence[str] = ()) -> None:
        """Report a die beside what it was for."""
        text = f"{label_of(throw, self.forces)}: rolls {die}{outcome}."
        about = units or list(filter(None, (throw.unit, throw.target)))
        self.report(
            throw.kind, text, throw.side, units=about, path=[throw.hex] if throw.hex else [], dice=(die,)
        )

    def _as_tried(self, id: str, printed: int) -> int:
        marks = self.forces.counters[id].marks
        return max(1, printed + (STEADY in marks) - (SHAKY in marks)) if printed else 0

    # Control

    def controlled_by(self, id: str) -> Iterable[Hex]:
        if self.is_a(id, "no-zoc") or not self.forces.factors(id).attack:
            return ()
        return self.map.controlled_from(self.forces.place(id))

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        if self.phase.setup:
            return
        side = self.forces.side(units[0])
        self.take(side, hexes)
        if side == AXIS:
            near = dict.fromkeys(near for hex in hexes for near in self.grid.neighbours(hex))
            self.release([id for hex in near for id in self.forces.at(hex)], "by the enemy's approach")

    def take(self, side: str, hexes: Iterable[Hex]) -> None:
        captured = self.state.captured
        for hex in hexes:
            if (hex in self.map.ports or hex in self.board.stars) and (hex in captured) != (side == AXIS):
                self.state.captured = captured = sorted({*captured} ^ {hex})
                text = f"The {'Axis captures' if side == AXIS else 'Soviets retake'} {self.board.name(hex)}."
                self.report("capture", text, side, path=[hex])

    def release(self, units: Iterable[str], how: str) -> None:
        if freed := self.forces.mark_all(units, GARRISON, on=False):
            text = f"{with_verb(freed, 'are')} released from garrison {how}."
            self.report("garrison", text, SOVIET, units=freed)

    # Stacking and placing

    def stacking_ban(self, stack: Sequence[str], hex: Hex) -> Ban | None:
        points = sum(self.troop[id].stacking for id in stack)
        if points <= self.values.stacking_limit:
            return None
        why = f"{listed(stack)} are {points} stacking points, and a hex holds {self.values.stacking_limit}"
        return Ban("E3", why, "Choose another hex, or move a unit out first.")

    def zone(self, id: str) -> Zone | Ban:
        troop, side = self.troop[id], self.forces.side(id)
        if self.phase.setup and troop.start.box == UNPLACED:
            return self.set_up_zone(id)
        if self.forces.place(id) != ARRIVING:
            rule = "S9" if troop.start.box in ("hango", "moonsund") else "S13"
            why = "is already on the map" if self.forces.is_on_map(id) else "is not ready to enter"
            return Ban(rule, f"{id} {why}", Action.OPTIONS("See the units that can be placed."))
        if side == SOVIET:
            return Zone(sorted(self.ports_of(SOVIET), key=TALLINN.__ne__), "in a Soviet port", "S9")
        rule, edge = ("S15", "south") if self.is_a(id, "rsc") else ("S13", troop.start.edge)
        hexes = [hex for hex in self.map.edge(edge) if hex not in self.enemy_zoc(AXIS)]
        return Zone(hexes, f"on the {edge} edge, outside Soviet zones of control", rule)

    def set_up_zone(self, id: str) -> Zone:
        troop, sea = self.troop[id], self.map.sea
        centre = troop.start.hex
        where = f"within {troop.radius} of {centre}" if troop.radius else f"in {centre}"
        hexes = self.grid.within(centre, troop.radius)
        if troop.is_afloat:
            afloat = [hex for hex in hexes if hex in sea or hex in self.map.ports]
            return Zone(afloat, f"{where}, afloat", "S17" if self.is_a(id, "naval") else "E2")
        return Zone([hex for hex in hexes if hex not in sea], f"{where}, on land", "E2")

    # Combat results

    def loss_candidates(self, pending: PendingResult) -> list[str]:
        if (
            pending.role == ARMOUR_ATTRITION
            and not pending.hit
            and (armour := self.flagged(pending.units, "armour"))
        ):
            return armour
        return [id for id in pending.units if not self.troop[id].is_afloat] or pending.units

    def advance_limit(self, id: str, pending: PendingResult) -> int:
        is_held_back = self.policy(pending.side, "advance") == GUARDED and self._is_on_guard(id, pending.hex)
        return 0 if is_held_back else pending.count

    def _is_on_guard(self, id: str, target: Hex) -> bool:
        """Whether a unit is needed where it stands more than in the hex that it could advance into."""
        hex, posts = self.forces.place(id), (*RING, TALLINN)
        if hex not in posts or (target == TALLINN and not self.is_ring_broken()):
            return False
        return target not in posts or id == max(self.forces.at(hex), key=self.defence_strength)

    def step_ban(self, units: Sequence[str], start: Hex, end: Hex) -> Ban | None:
        if self.forces.enemies_at(end, self.forces.side(units[0])):
            return Ban("E4", f"the enemy holds {end}")
        costs = (self.map.step(start, end, self.mover(id)) for id in units)
        return next((cost for cost in costs if isinstance(cost, Ban)), None)

    def retreat_cost(self, units: Sequence[str], start: Hex, end: Hex) -> int | Ban:
        is_exposed = end in self.enemy_zoc(self.forces.side(units[0])) and not self.forces.at(end)
        return self.step_ban(units, start, end) or int(is_exposed)
