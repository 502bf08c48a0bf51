"""The look-ups that every part of the rules uses: the calendar, who holds what, and zones of control."""

from collections.abc import Iterable, Mapping, Sequence

from pbem.engine.editions import Edition, spell, word
from pbem.engine.grid import Hex
from pbem.engine.hexwar.duties import Duties
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.paths import Ban
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.state import POOL
from pbem.engine.pack import Pack
from pbem.rules.wwm42.kinds import (
    AIRFIELD,
    ARTILLERY,
    CORPS,
    FORT,
    GROUND,
    MAJOR_FORT,
    PARTISAN,
    WINGS,
    WORKS,
    Armies,
)
from pbem.rules.wwm42.scenario import TURNS, read_situation, read_terrain
from pbem.rules.wwm42.state import AXIS, BUILDING, SIDES, SOVIET, STOCK, Account, WarState
from pbem.rules.wwm42.theatre import Theatre

MOST_CORPS = 3
MOST_WINGS = 4


class Campaign(HexGame[WarState]):
    state_type = WarState
    forces: Armies

    def __init__(
        self,
        pack: Pack,
        scenario: str,
        options: Mapping[str, str] | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(pack, scenario, options, edition)
        self.situation = read_situation(self.scenario)
        self.theatre = Theatre(self.board, self.situation, read_terrain(pack.charts["terrain"]))

    def restored(self) -> None:
        super().restored()
        self.forces = Armies(self.pack.unit, self.state.counters, self.grid)
        self.duties = Duties(self)
        self._changed_hands = self.theatre.regions.of(self.state.taken)
        self._limited: dict[str, tuple[int, frozenset[Hex]]] = {}
        self.traced: dict[str, tuple[tuple[int, ...], Region]] = {}
        """Each side's supplied hexes, with what they were worked out from."""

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
        return self.state.taken.get(hex) or self.theatre.held.get(hex, "")

    def ground(self, side: str) -> Region:
        """All that a side holds."""
        kept, won = (self.theatre.ground[owner] for owner in (side, self.enemy(side)))
        return kept & ~self._changed_hands | won & self._changed_hands

    def held_by(self, side: str, hexes: Iterable[Hex]) -> list[Hex]:
        return [hex for hex in hexes if self.holder(hex) == side]

    def take(self, side: str, hex: Hex) -> None:
        """Ground units have entered a hex: it is theirs, and what the enemy left there is overrun."""
        if self.holder(hex) == self.enemy(side):
            self._changed_hands ^= self.theatre.regions.bit[hex]
            if not self.state.taken.pop(hex, None):
                self.state.taken[hex] = side
            if self.theatre.is_city(hex):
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
        if hex not in self.theatre.held or not self.forces.is_corps(id) or self.forces.kind[id] == ARTILLERY:
            return ()
        if self.forces.side(id) == SOVIET:
            return () if hex in pocket else self.theatre.overland(hex)
        return [near for near in self.theatre.overland(hex) if near not in pocket]

    def any_enemy_zoc(self, side: str) -> frozenset[Hex]:
        """The hexes in which the enemies of `side` have a zone of control, full or limited."""
        enemy = self.enemy(side)
        changes, zone = self._limited.get(enemy, (-1, frozenset()))
        if changes != self.forces.changes[enemy]:
            ashore = (hex for hex in self.forces.stacks(enemy) if hex in self.theatre.held)
            zone = frozenset(near for hex in ashore for near in self.theatre.overland(hex))
            self._limited[enemy] = (self.forces.changes[enemy], zone)
        return zone

    def enemy(self, side: str) -> str:
        return SIDES[side == AXIS]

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
        if wings and AIRFIELD not in standing and not self.theatre.is_city(hex):
            return Ban("S2", f"a wing needs a city or an airfield, and {hex} would have neither")
        return Ban("S2", f"a base holds {MOST_WINGS} wings") if wings > MOST_WINGS else None
