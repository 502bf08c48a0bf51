"""The position, and the questions about it that every chapter of the rules asks."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from pbem.engine.grid import Hex
from pbem.engine.hexwar.forces import Forces
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.paths import MP, StepCost, show_mp
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.rules.leningrad41.charts import Charts
from pbem.rules.leningrad41.map import LeningradMap
from pbem.rules.leningrad41.scenario import Landmarks, Schedule
from pbem.rules.leningrad41.state import ADMIN, AXIS, DROPPED, SURPRISE, UNSUPPLIED, LeningradState

RE = 2
"""Sizes are whole numbers, so that a battalion is 1. This is one regimental equivalent."""

_SIZES = {"XX": 3 * RE, "II": RE // 2}
_CARGO_ALLOWANCE = 6 * MP
"""For rail and sea movement by a counter that cannot march."""
_GARRISONS = ("security", "ss", "police")
_ENEMY = Ban("6", "the enemy is there", "Overrun it, or attack it in the combat phase.")
_IMMOBILE = Ban("6", "it moves only by rail or by sea", "Use `rail` or `sail`.")


class Plan(NamedTuple):
    """An order that has passed every check. Making one changes nothing."""

    option: Option
    carry_out: Callable[[], None]

    @property
    def order(self) -> str:
        return self.option.order


class LeningradRules(HexGame[LeningradState]):
    """`forces` holds the ground units alone: aircraft and ships neither hold a hex nor stack."""

    state_type = LeningradState
    map: LeningradMap
    minimum_move = False
    cites = {
        "sequence": "4",
        "set-up": "36",
        "movement": "6",
        "control": "5",
        "combat": "9A",
        "supply": "12",
        "play": "36",
        "losses": "9C",
        "retreat": "9F",
        "advance": "9G",
    }

    def read_pack(self) -> None:
        self.charts = Charts(self.pack)
        self.figures = self.charts.figures
        self.named = msgspec.convert(self.pack.data, Landmarks)
        self.schedule = msgspec.convert(self.scenario.data, Schedule)
        self.map = LeningradMap(self.board, self.charts, self.named)
        self.force_of = {id: force for force in self.schedule.forces for id in force.units}
        self.arrival_of = {id: arrival for arrival in self.schedule.arrivals for id in arrival.units}
        self._manner: Callable[[str], StepCost] = self.marching

    def restored(self) -> None:
        super().restored()
        self.air = Forces(self.pack.unit, self.state.aircraft, self.grid)
        self.fleet = Forces(self.pack.unit, self.state.ships, self.grid)
        self.landfalls: dict[object, Mapping[Hex, int]] = {}
        """What `navy.landfalls` has found, by what it was asked."""

    # Units

    @property
    def side(self) -> str:
        """Whose phase it is."""
        return self.phase.side

    def arm(self, id: str) -> Forces:
        return self.air if self.is_a(id, "air") else self.fleet if self.is_a(id, "ship") else self.forces

    def own(self, text: str, *, on_map: bool = True) -> list[str]:
        """The phasing side's units of any arm that an order names."""
        return self.units_of(self.side, text, on_map=on_map)

    def units_of(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        units = [unit.id for unit in self.roster.find_all(text, side)]
        for id in units:
            if self.pack.unit[id].side != side:
                raise Illegal(
                    "", f"{id} is not one of the {self.pack.side_name(side)} units", "Name another."
                )
            if on_map and not self.arm(id).is_on_map(id):
                box = self.arm(id).place(id)
                where = self.pack.boxes.get(box, box)
                raise Illegal("", f"{id} is not on the map but in the box {where!r}", "Name another unit.")
        return units

    def own_units(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        units = self.units_of(side, text, on_map=on_map)
        if others := [id for id in units if id not in self.forces.counters]:
            raise Illegal("", f"that order is for ground units, and not for {listed(others)}", "Name others.")
        return units

    def is_division(self, id: str) -> bool:
        """A cadre is none."""
        return self.pack.unit[id].size == "XX" and not self.forces.counters[id].losses

    def size(self, units: Iterable[str]) -> int:
        return sum(RE if self.forces.counters[id].losses else self.full_size(id) for id in units)

    def full_size(self, id: str) -> int:
        return _SIZES.get(self.pack.unit[id].size, RE)

    def is_stores(self, id: str) -> bool:
        """Position AA and resource points, which count for neither stacking nor combat effects."""
        return self.is_a(id, "position") or self.is_a(id, "resource")

    def turns_unsupplied(self, id: str) -> int:
        marks = self.forces.counters[id].marks
        return next((n for n, mark in enumerate(UNSUPPLIED, 1) if mark in marks), 0) if marks else 0

    # Hexes

    def owner(self, hex: Hex) -> str:
        return self.state.owners.get(hex) or self.map.first_owner(hex)

    def supply_sources(self, side: str) -> Sequence[Hex]:
        return self.named.supply[side]

    def has_airfield(self, hex: Hex) -> bool:
        return hex in self.map.airfields or hex in self.state.airfields

    def is_garrisoned(self, leaving: Sequence[str] = ()) -> bool:
        """Whether Pskov has its Axis garrison, or would have without these units."""
        return self.is_garrison(
            id for id in self.forces.friends_at(self.named.pskov, AXIS) if id not in leaving
        )

    def is_garrison(self, stack: Iterable[str]) -> bool:
        return self.size(id for id in stack if any(self.is_a(id, flag) for flag in _GARRISONS)) >= RE

    def garrison_ban(self, units: Sequence[str]) -> Ban | None:
        """Why these units may not all leave their hex."""
        is_in_pskov = self.forces.place(units[0]) == self.named.pskov
        if is_in_pskov and self.is_garrisoned() and not self.is_garrisoned(leaving=units):
            return Ban(
                "33", "Pskov must keep 1 RE of security, SS or police units", "Bring in another first."
            )
        return None

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        if not self.state.turn:
            return
        side = self.forces.side(units[0])
        is_drop = all(self.forces.has(id, DROPPED) for id in units)
        for hex in hexes:
            if is_drop and self.owner(hex) != side:
                self.state.claims[hex] = side
            elif not is_drop:
                self.state.claims.pop(hex, None)
            self._take(hex, side)
        if self._manner == self.marching and any(map(self._has_zoc, units)):
            self._take_surroundings(hexes, side)

    @abstractmethod
    def evict(self, hex: Hex) -> None:
        """Clear the former owner's aircraft and ships from a hex that has changed hands."""

    def _take(self, hex: Hex, side: str) -> None:
        state = self.state
        if self.owner(hex) == side:
            return
        if state.owners.pop(hex, None) is None:
            state.owners[hex] = side
        state.fresh.append(hex)
        if hex in self.map.cities:
            text = f"{self.board.name(hex)} is now {self.pack.side_name(side)}."
            self.report("control", text, side, path=[hex])
            if self.map.is_a(hex, "major-city", "fortress") and hex not in state.sacked:
                state.sacked.append(hex)
        if side == AXIS and hex in self.map.saaremaa:
            state.saaremaa_fell |= all(self.owner(it) == AXIS for it in self.map.saaremaa)
        if self.air.at(hex) or self.fleet.at(hex):
            self.evict(hex)

    def _take_surroundings(self, hexes: Sequence[Hex], side: str) -> None:
        """An uncontested ZOC takes open country, but no city or airfield."""
        contested = self.enemy_zoc(side)
        for hex in hexes:
            for near in self.map.open_neighbours(hex):
                is_open = self.owner(near) != side and near not in contested and not self.forces.at(near)
                if is_open and near not in self.map.cities and not self.has_airfield(near):
                    self.state.claims.pop(near, None)
                    self._take(near, side)

    # Zones of control and stacking

    def controlled_by(self, id: str) -> Iterable[Hex]:
        return self.map.open_neighbours(self.forces.place(id)) if self._has_zoc(id) else ()

    def _has_zoc(self, id: str) -> bool:
        return self.is_division(id) and not self.forces.has(id, ADMIN)

    def is_beside_enemy(self, hex: Hex, side: str) -> bool:
        return any(self.is_enemy_held(near, side) for near in self.grid.neighbours(hex))

    def is_enemy_held(self, hex: Hex, side: str) -> bool:
        stack = self.forces.at(hex)
        return bool(stack) and self.pack.unit[stack[0]].side != side

    def joined(self, units: Sequence[str], hex: Hex) -> list[str]:
        side, bound = self.forces.side(units[0]), self.state.bound
        coming = [id for id in bound if bound[id] == hex and id not in units and self.forces.side(id) == side]
        return [*coming, *super().joined(units, hex)]

    def stacking_ban(self, stack: Sequence[str], hex: Hex, restored: str = "") -> Ban | None:
        """A cadre that is being `restored` counts as its division."""
        if len(stack) <= 3:
            return None
        sizes = {id: self.full_size(id) if id == restored else self.size([id]) for id in stack}
        units = sorted((id for id in stack if not self.is_stores(id)), key=lambda id: -sizes[id])
        guns = [id for id in units if self.is_a(id, "artillery")][:2]
        beyond = [sizes[id] for id in units if id not in guns][3:]
        if sum(beyond) <= 3 * RE and _SIZES["XX"] not in beyond:
            return None
        limit = "3 units of any size, 3 REs of non-divisional units and 2 artillery units"
        return Ban(
            "8", f"{hex} would hold {listed(stack)}, and the limit is {limit}", "Move some away first."
        )

    # Movement

    @contextmanager
    def going(self, manner: Callable[[str], StepCost]) -> Iterator[None]:
        """Price every step in another manner than marching, such as by rail."""
        self._manner = manner
        try:
            yield
        finally:
            self._manner = self.marching

    def step_cost(self, id: str) -> StepCost:
        return self._manner(id)

    def marching(self, id: str) -> StepCost:
        if not self.forces.factors(id).move:
            return lambda start, end: _IMMOBILE
        side, mover = self.forces.side(id), self.mover(id)
        zone, step = self.enemy_zoc(side), self.map.step
        leave, slip = self.figures.leave_zoc * MP, self.figures.zoc_to_zoc * MP

        def cost(start: Hex, end: Hex) -> int | Ban:
            ground = step(start, end, mover)
            if isinstance(ground, Ban):
                return ground
            if self.is_enemy_held(end, side):
                return _ENEMY
            return ground + (slip if end in zone else leave) if start in zone else ground

        return cost

    def allowance(self, id: str) -> int:
        full = self.forces.factors(id).move * MP or _CARGO_ALLOWANCE
        if self.state.turn == SURPRISE or self.turns_unsupplied(id) > 1:
            full //= 2
        return max(0, full - self.state.spent.get(id, 0))

    def move_ban(self, id: str) -> Ban | None:
        if self.phase.id == "exploitation" and not self.is_a(id, "motorized"):
            return Ban("4", "only motorized units move in the exploitation phase")
        if self._manner == self.marching and self.forces.has(id, ADMIN):
            return Ban("6B", "it has used administrative movement", "Go on with `admin`, `rail` or `sail`.")
        return None if self.allowance(id) else Ban("6", "it has no movement points left")

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return self.garrison_ban(units) or super().stop_ban(units, path) if path[0] != path[-1] else None

    def check_mp(self, id: str, cost: int, rule: str, task: str) -> None:
        """Refuse a task that the unit cannot pay for now."""
        if ban := self.move_ban(id):
            raise ban.error(f"{id} cannot {task}")
        if cost > self.allowance(id):
            raise Illegal(
                rule, f"{id} has {show_mp(self.allowance(id))}, and needs {show_mp(cost)} to {task}"
            )

    def spend(self, id: str, cost: int, *, bars_admin: bool = True) -> None:
        state = self.state
        state.spent[id] = state.spent.get(id, 0) + cost
        if id not in state.moved:
            state.moved.append(id)
        if bars_admin and id not in state.no_admin:
            state.no_admin.append(id)
