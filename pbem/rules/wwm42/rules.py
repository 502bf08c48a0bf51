"""The look-ups that every part of the rules uses: the calendar, who holds what, and zones of control."""

from collections.abc import Iterable, Sequence

from pbem.engine.editions import spell, word
from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.state import POOL
from pbem.engine.hexwar.supply import Leg, trace
from pbem.engine.hexwar.terrain import TerrainChart
from pbem.engine.orders import Ban
from pbem.rules.wwm42.kinds import (
    AIRFIELD,
    ARTILLERY,
    CORPS,
    FORT,
    GROUND,
    MAJOR_FORT,
    MOTOR,
    PARTISAN,
    WINGS,
    WORKS,
    Armies,
)
from pbem.rules.wwm42.map import WarMap
from pbem.rules.wwm42.scenario import TURNS, read_situation
from pbem.rules.wwm42.state import AXIS, BUILDING, SIDES, SOVIET, STOCK, Account, WarState

MOST_CORPS = 3
MOST_WINGS = 4
OVERLAND_SUPPLY = 6


class WarRules(HexGame[WarState]):
    state_type = WarState
    forces_type = Armies
    forces: Armies
    map: WarMap

    def read_pack(self) -> None:
        self.situation = read_situation(self.scenario)
        self.map = WarMap(self.board, TerrainChart(self.pack, ("Foot", "Motor")), self.situation)

    def restored(self) -> None:
        super().restored()
        self._changed_hands = self.map.regions.of(self.state.taken)
        self._limited: dict[str, tuple[int, frozenset[Hex]]] = {}
        self._traced: dict[str, tuple[tuple[int, ...], Region]] = {}
        """Each side's supplied hexes, with what they were worked out from."""

    def mover(self, id: str) -> int:
        return int(self.forces.kind[id] in MOTOR)

    def turn_name(self) -> str:
        return TURNS[self.state.turn - 1] if self.state.turn else "Set-up"

    def stored_name(self, *key: str) -> str:
        """What the state calls an account, a rail network or a frontier."""
        return word(self.format_1, self, key) if self.edition.is_format_1 else spell(key)

    def points(self, account: Account) -> int:
        return self.state.points.get(self.stored_name("account", *account), 0)

    def add_points(self, account: Account, points: int) -> None:
        self.state.points[self.stored_name("account", *account)] = self.points(account) + points

    def account_name(self, account: Account) -> str:
        """For people, and the heading of its column on the replacements chart."""
        owner = self.pack.side_name(account.owner) if account.owner in SIDES else account.owner.capitalize()
        return f"{owner} {account.kind}"

    # Who holds what

    def holder(self, hex: Hex) -> str:
        return self.state.taken.get(hex) or self.map.held.get(hex, "")

    def ground(self, side: str) -> Region:
        """All that a side holds."""
        kept, won = (self.map.ground[owner] for owner in (side, self.enemy(side)))
        return kept & ~self._changed_hands | won & self._changed_hands

    def held_by(self, side: str, hexes: Iterable[Hex]) -> list[Hex]:
        return [hex for hex in hexes if self.holder(hex) == side]

    def take(self, side: str, hex: Hex) -> None:
        """Ground units have entered a hex: it is theirs, and what the enemy left there is overrun."""
        if self.holder(hex) == self.enemy(side):
            self._changed_hands ^= self.map.regions.bit[hex]
            if not self.state.taken.pop(hex, None):
                self.state.taken[hex] = side
            if self.map.is_city(hex):
                text = f"{self.pack.side_name(side)} troops take {self.board.name(hex)}."
                self.report("capture", text, side, path=[hex])
        for id in self.forces.friends_at(hex, self.enemy(side)):
            self._overrun(id, hex)

    def _overrun(self, id: str, hex: Hex) -> None:
        if self.forces.kind[id] in WORKS:
            self.forces.remove(id, STOCK)
            self.state.ready.pop(id, None)
            fate = "destroyed"
        else:
            self.forces.put(id, POOL)
            phase = "Administrative" if self.forces.kind[id] == PARTISAN else "Reinforcement"
            fate = f"driven out, to be placed again in its next {phase} Phase"
        self.report("loss", f"{id} in {hex} is {fate}.", self.forces.side(id), units=[id], path=[hex])

    # Zones of control (S4, 33.68)

    def controlled_by(self, id: str) -> Iterable[Hex]:
        """The hexes in a unit's full zone of control."""
        hex, pocket = self.forces.place(id), self.situation.pocket
        if hex not in self.map.held or not self.forces.is_corps(id) or self.forces.kind[id] == ARTILLERY:
            return ()
        if self.forces.side(id) == SOVIET:
            return () if hex in pocket else self.map.overland(hex)
        return [near for near in self.map.overland(hex) if near not in pocket]

    def any_enemy_zoc(self, side: str) -> frozenset[Hex]:
        """The hexes in which the enemies of `side` have a zone of control, full or limited."""
        enemy = self.enemy(side)
        changes, zone = self._limited.get(enemy, (-1, frozenset()))
        if changes != self.forces.changes[enemy]:
            ashore = (hex for hex in self.forces.stacks(enemy) if hex in self.map.held)
            zone = frozenset(near for hex in ashore for near in self.map.overland(hex))
            self._limited[enemy] = (self.forces.changes[enemy], zone)
        return zone

    def enemy(self, side: str) -> str:
        return SOVIET if side == AXIS else AXIS

    # Supply (S6)

    def supply_sources(self, side: str) -> Sequence[Hex]:
        return self.map.hexes(self.situation.sources[side])

    def supplied(self, side: str) -> Region:
        """By rail from a source, and then a short way. Cities, like units, cancel zones of control."""
        basis, regions = (*self.forces.changes.values(), self.ground(side)), self.map.regions
        if side not in self._traced or self._traced[side][0] != basis:
            open_ground = self.ground(side) & (self.traceable(side) | regions.of(self.board.stars))
            legs = Leg(self.board.along("rail")), Leg(self.map.walls, OVERLAND_SUPPLY)
            self._traced[side] = (
                basis,
                trace(regions, regions.of(self.supply_sources(side)), open_ground, legs),
            )
        return self._traced[side][1]

    # Stacking (S2)

    def stacking_ban(self, stack: Sequence[str], hex: Hex) -> Ban | None:
        forces = self.forces
        if forces.divisions(stack) > MOST_CORPS * CORPS:
            there = ", ".join(forces.only(stack, *GROUND))
            return Ban(
                "S2", f"a hex holds {MOST_CORPS} corps, a division counting half, and not all of {there}"
            )
        works = forces.only(stack, *WORKS)
        standing = [forces.kind[id] for id in works if not forces.has(id, BUILDING)]
        if len({forces.kind[id] for id in works}) < len(works) or {FORT, MAJOR_FORT} <= set(standing):
            return Ban("S2", "a hex holds one fort and one airfield")
        wings = len(forces.only(stack, *WINGS))
        if wings and AIRFIELD not in standing and not self.map.is_city(hex):
            return Ban("S2", f"a wing needs a city or an airfield, and {hex} would have neither")
        return Ban("S2", f"a base holds {MOST_WINGS} wings") if wings > MOST_WINGS else None
