"""The position as the rules see it: what each unit is and may do, zones of control, ghosts and HQ ranges."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from pbem.engine.grid import Hex
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.paths import MP, StepCost
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.odds import Number
from pbem.engine.orders import Ban
from pbem.engine.wording import agreeing, listed
from pbem.rules.karelia44 import sequence
from pbem.rules.karelia44.errata import OVERRUN_RANGE, PRINTED_NUMBERS, RANGE_ALL_THE_WAY
from pbem.rules.karelia44.leash import Leash
from pbem.rules.karelia44.map import KareliaMap, printed_corner
from pbem.rules.karelia44.scenario import read_campaign, read_terms
from pbem.rules.karelia44.state import DG, FINNISH, OUT_OF_SUPPLY, SOVIET, WAVE, KareliaState

STACKING_LIMIT = 3
ZOC_COST = MP

_ENEMY = Ban("SCS movement", "the enemy is there", "Go round, or attack the hex.")
_GHOST = Ban("3.3c", "a ghost holds that hex of the line", "Drive off the Finns next to it first.")
_OFF_ROAD = Ban("2.2e", "an HQ moves only along a road, track or railway", "Keep it on one.")
_WON = Ban("SCS retreat", "the enemy has just won that hex, and may advance into it")
_WAVE = Ban("2.7b", "the 2nd Wave may not enter an enemy zone of control before the Exploitation Phase")


class KareliaRules(HexGame[KareliaState]):
    state_type = KareliaState
    steps_for_hexes = True
    map: KareliaMap
    cites = {
        **{
            topic: f"SCS {topic}"
            for topic in ("movement", "overrun", "combat", "losses", "retreat", "advance")
        },
        "play": "play area",
        "control": "SCS zones",
        "supply": "1.4a",
        "command": "2.2c",
    }

    def read_pack(self) -> None:
        pack = self.pack
        self.campaign = read_campaign(pack)
        self.terms = read_terms(self.scenario)
        corner = printed_corner(self.board.map.grid) if self.corrects(PRINTED_NUMBERS) else (1, 1)
        self.map = KareliaMap(pack, self.board, self.campaign, self.terms, corner)
        self.phases = sequence.phases(self.terms.sets_up_first)
        self.barrage_table = DiceTable(pack.charts["barrage"])
        self._armies = {u.id: u.extra.get("army", "") if u.side == SOVIET else "" for u in pack.units}
        self.headquarters = {self.army(u.id): u.id for u in pack.units if u.type == "hq" and u.side == SOVIET}

    def restored(self) -> None:
        super().restored()
        self._ghosts: tuple[tuple[int, int], dict[Hex, None]] = ((-1, -1), {})
        self._leash: tuple[object, Leash | None] = (None, None)
        self._ranges: dict[str, tuple[object, Region]] = {}
        self._zones_by_counter = cache(lambda id, hex, losses, marks: self.controlled_from(id, hex))

    # Units

    def army(self, id: str) -> str:
        return self._armies[id]

    def is_hq(self, id: str) -> bool:
        return self.pack.unit[id].type == "hq"

    def is_gun(self, id: str) -> bool:
        return bool(self.forces.factors(id).bracketed) and not self.is_hq(id)

    def handicaps(self, id: str) -> dict[str, bool]:
        """Each of these halves a unit's factors."""
        marks = self.forces.counters[id].marks
        return {"being DG": DG in marks, "being out of supply": OUT_OF_SUPPLY in marks}

    def divisor(self, id: str) -> int:
        return 1 << sum(self.handicaps(id).values()) if self.forces.counters[id].marks else 1

    def strength(self, id: str, factor: str) -> Number:
        printed: int = getattr(self.forces.factors(id), factor)
        return Fraction(printed, self.divisor(id)) if self.forces.counters[id].marks else printed

    def allowance(self, id: str) -> int:
        return self.forces.factors(id).move * MP // self.divisor(id)

    def is_in_zoc(self, id: str) -> bool:
        return self.forces.place(id) in self.enemy_zoc(self.forces.side(id))

    def disorganize(self, hex: Hex, reason: str) -> None:
        units = self.forces.mark_all(self.forces.at(hex), DG)
        for id in units:
            self.forces.mark(id, WAVE, False)
        if units:
            text = f"{listed(units)} in {hex} {agreeing('are', units)} disorganized {reason}."
            self.report("disorganized", text, self.forces.side(units[0]), units=units, path=[hex])

    # Zones of control, ghosts and stacking

    def controlled_by(self, id: str) -> Iterable[Hex]:
        counter = self.forces.counters[id]
        return self._zones_by_counter(id, counter.place, counter.losses, counter.marks)

    def controlled_from(self, id: str, hex: Hex) -> Iterable[Hex]:
        if DG in self.forces.counters[id].marks or not self.forces.factors(id).attack:
            return ()
        return self.map.open_neighbours(hex, self.mover(id))

    def ghosts(self) -> Mapping[Hex, None]:
        """The empty hexes of the defensive lines that the Finns next to them keep the Soviets out of."""
        key = (self.forces.changes[FINNISH], len(self.state.breached))
        if key != self._ghosts[0]:
            line, forces = self.map.line, self.forces
            in_line = [id for id in forces.on_map(FINNISH) if forces.place(id) in line]
            posts = [forces.place(id) for id in in_line if forces.factors(id).attack]
            beside = [hex for post in posts for hex in self.grid.neighbours(post) if hex in line]
            empty = (hex for hex in beside if not forces.at(hex))
            self._ghosts = (key, dict.fromkeys(hex for hex in empty if hex not in self.state.breached))
        return self._ghosts[1]

    def army_ban(self, units: Sequence[str], doing: str = "stack") -> Ban | None:
        if len(units) > 1 and len(armies := {self._armies[id]: id for id in units}) > 1:
            names = listed(f"{id} of {army} Army" for army, id in armies.items())
            return Ban("2.4a", f"{names} may not {doing} together", "Keep the two armies apart.")
        return None

    def stacking_ban(self, stack: Sequence[str], hex: Hex) -> Ban | None:
        if (ban := self.army_ban(stack)) or len(stack) <= STACKING_LIMIT:
            return ban
        return Ban("1.1", f"{len(stack)} units would be there, and a hex holds three", "Choose another hex.")

    # Tracing

    def supply_sources(self, side: str) -> Sequence[Hex]:
        return self.map.sources[side]

    def hq_of(self, id: str) -> str | None:
        """The HQ on the map that a unit depends on."""
        hq = self.headquarters.get(self.army(id)) if self.forces.side(id) == SOVIET else None
        return hq if hq and hq != id and self.forces.is_on_map(hq) else None

    def hq_range(self, hq: str, friends: Region) -> Region:
        """Where a unit of an HQ's army is in range, or would be: it cancels the zone in its own hex."""
        regions, limit = self.map.regions, self.forces.factors(hq).bracketed
        start, traceable = regions.bit[self.forces.place(hq)], self.traceable(SOVIET, friends)
        question = start, traceable, self.occupied(FINNISH), limit
        if self._ranges.get(hq, (None, 0))[0] != question:  # Few moves change what can be traced.
            all_but_last = regions.flood(start, traceable, max(limit - 1, 0))
            self._ranges[hq] = question, regions.flood(all_but_last, ~self.occupied(FINNISH), min(limit, 1))
        return self._ranges[hq][1]

    def leash(self, units: Sequence[str]) -> Leash | None:
        """What ties a stack to its HQ, unless it has none on the map or takes it along."""
        question = (*units, *self.forces.changes.values())
        if question != self._leash[0]:  # One move asks several times.
            self._leash = question, self._find_leash(units)
        return self._leash[1]

    def _find_leash(self, units: Sequence[str]) -> Leash | None:
        hq = self.hq_of(units[0])
        if hq is None or hq in units:
            return None
        start, friends = self.forces.place(units[0]), self.occupied(SOVIET)
        if set(units).issuperset(self.forces.at(start)):
            friends &= ~self.map.regions.bit[start]
        limit = self.forces.factors(hq).bracketed
        return Leash(self.map, hq, self.forces.place(hq), limit, self.hq_range(hq, friends), start)

    def range_gap(self, units: Sequence[str], hex: Hex) -> int:
        leash = self.leash(units)
        return leash.gap(hex) if leash else 0

    def range_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        """Why its HQ's range keeps a stack from a path, which begins where it is."""
        leash = self.leash(units)
        if leash is None or (len(path) == 1 and self.corrects(OVERRUN_RANGE)):
            return None
        return leash.stop_ban(path[-1]) or (
            leash.path_ban(path) if self.corrects(RANGE_ALL_THE_WAY) else None
        )

    def overrun_range_ban(self, units: Sequence[str], hex: Hex, target: Hex) -> Ban | None:
        """Why it keeps a stack from overrunning the target from a hex."""
        leash = self.leash(units)
        if leash is None:
            return None
        if self.corrects(OVERRUN_RANGE):
            return leash.overrun_ban(hex, target)
        return leash.stop_ban(hex) or leash.stop_ban(target)

    # Steps

    def step_cost(self, id: str) -> StepCost:
        """A unit that is with its HQ may take it along, so only `range_ban` can judge its path."""
        free_cost = self.free_step_cost(id)
        leash = self.leash([id]) if self.corrects(RANGE_ALL_THE_WAY) else None
        if leash is None or leash.start == leash.hq_hex:
            return free_cost

        def cost(start: Hex, end: Hex) -> int | Ban:
            free = free_cost(start, end)
            return free if isinstance(free, Ban) else leash.step_ban(start, end) or free

        return cost

    def free_step_cost(self, id: str) -> StepCost:
        """What each step would cost a unit if its HQ's range did not matter."""
        side, mover = self.forces.side(id), self.mover(id)
        ground, zone, enemies = self.map, self.enemy_zoc(side), self.occupied(self.enemy(side))
        ghosts = self.ghosts() if side == SOVIET else {}
        is_held_back = self.forces.has(id, WAVE) and self.phase.id != "exploitation"
        is_hq, bit = self.is_hq(id), ground.regions.bit

        def cost(start: Hex, end: Hex) -> int | Ban:
            terrain = ground.step(start, end, mover)
            if isinstance(terrain, Ban):
                return terrain
            if enemies & bit[end]:
                return _ENEMY
            if end in ghosts:
                return _GHOST
            if is_hq and start in ground.road_hexes and not ground.is_along_road(start, end):
                return _OFF_ROAD
            if end in zone:
                return _WAVE if is_held_back else terrain + ZOC_COST
            return terrain

        return cost

    def step_ban(self, units: Sequence[str], start: Hex, end: Hex) -> Ban | None:
        for id in units:
            if isinstance(cost := self.map.step(start, end, self.mover(id)), Ban):
                return cost
        return _ENEMY if self.forces.enemies_at(end, self.forces.side(units[0])) else None

    # Combat results

    def loss_candidates(self, pending: PendingResult) -> list[str]:
        if pending.role == "barrage" or not pending.units:
            return pending.units
        if pending.role != "retreat" and not pending.hit:
            printed = {id: getattr(self.forces.factors(id), pending.role) for id in pending.units}
            return [id for id in pending.units if printed[id] == max(printed.values())]
        fewest = min(map(pending.hit.count, pending.units))
        return [id for id in pending.units if pending.hit.count(id) == fewest]

    def retreat_cost(self, units: Sequence[str], start: Hex, end: Hex) -> int | Ban:
        if self.forces.side(units[0]) == SOVIET and end in self.ghosts():
            return _GHOST
        if not self.forces.at(end) and any(d.kind == "advance" and d.hex == end for d in self.state.pending):
            return _WON
        return super().retreat_cost(units, start, end)

    def advance_limit(self, id: str, pending: PendingResult) -> int:
        return pending.count if self.is_a(id, "exploit") and not self.forces.has(id, DG) else 1

    def advance_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return super().advance_ban(units, path) or self.range_ban(units, path)
