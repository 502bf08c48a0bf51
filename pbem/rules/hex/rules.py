"""The look-ups that every chapter uses: switches, strengths, zones of control, supply, holders and points."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from pbem.engine.grid import Hex
from pbem.engine.hexwar.factors import Factors
from pbem.engine.hexwar.forces import Forces
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.supply import Leg, trace
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.next_steps import Hint
from pbem.rules.hex.design.entries import Points, Step
from pbem.rules.hex.design.scene import Path, Places
from pbem.rules.hex.design.settings import Setting
from pbem.rules.hex.design.starts import Face
from pbem.rules.hex.design.switches import (
    Artillery,
    Counters,
    Holding,
    Movement,
    Stacking,
    Supply,
    Switch,
    Zones,
)
from pbem.rules.hex.design.units import Units
from pbem.rules.hex.design.words import key
from pbem.rules.hex.map import DataMap
from pbem.rules.hex.scenario import designs_of
from pbem.rules.hex.state import DataState, Losses

T = TypeVar("T")

_SECTIONS = {"control": "zones", "entry": "reinforcements", "play": "movement"}
"""Where the engine's topics go by another name."""


class DataForces(Forces):
    faces: Mapping[str, Sequence[Face]]

    def face(self, id: str, losses: int | None = None) -> Face:
        """The one that is up; or that would be, with so many losses."""
        faces = self.faces[id]
        return faces[min(self.counters[id].losses if losses is None else losses, len(faces) - 1)]

    def next_face(self, id: str) -> Face:
        return self.face(id, self.counters[id].losses + 1)

    def factors(self, id: str) -> Factors:
        return self.face(id).factors


class DataRules(HexGame[DataState]):
    state_type = DataState
    forces_type = DataForces
    forces: DataForces
    map: DataMap

    def read_pack(self) -> None:
        self.design, self.map, self.steps, self.phases = designs_of(self.pack).plan(self.scenario.id)
        self.board, self.settings = self.map.board, self.design.settings
        self.sides = [side.id for side in self.pack.sides]
        limits = (*self.settings.values(Zones.not_into), *self.settings.values(Zones.not_out_of))
        self._zones_rove = any(places.finder for places in limits)

    def restored(self) -> None:
        super().restored()
        self.forces.faces = self.design.faces
        self.reaches: dict[Hashable, Any] = {}
        """For the built-in player, who asks where each unit can go before every order."""
        self.forget()

    def forget(self, *, switches: bool = True) -> None:
        """Drop what has been worked out, after a change to the state that `forces` does not see."""
        self._known: dict[Hashable, Any] = {}
        self._known_at = -1
        if switches:
            self._forget_zones()
        self.minimum_move = self.get(Movement.one_hex, self.phase.side)

    def remembered(self, question: Hashable, work_out: Callable[[], T]) -> T:
        if self._known_at != (changes := sum(self.forces.changes.values())):
            self._known, self._known_at = {}, changes
        if question not in self._known:
            self._known[question] = work_out()
        answer: T = self._known[question]
        return answer

    # Switches

    def setting(self, switch: Switch[T], who: str) -> Setting[T]:
        """The one in force for a unit, or for a side if the switch is not set by unit."""
        usual, *overrides = self.settings.of(switch)
        return next((it for it in reversed(overrides) if it.applies(self, who)), usual)

    def get(self, switch: Switch[T], who: str) -> T:
        settings = self.settings.of(switch)
        return settings[0].value if len(settings) == 1 else self.setting(switch, who).value

    def every(self, switch: Switch[T], *whom: str) -> list[tuple[str, T]]:
        """Of a switch whose settings add up, each that applies to any of these units, with its cause."""
        fitting = (it for it in self.settings.of(switch) if any(it.applies(self, who) for who in whom))
        return [(it.cause or "the rules", it.value) for it in fitting]

    def rule_of(self, switch: Switch[T], who: str) -> str:
        return self.settings.rule(switch, self.setting(switch, who))

    def ban(self, switch: Switch[T], who: str, why: str, fix: Hint = "") -> Ban:
        """A refusal under the designer's own rule number, which names any special rule behind it."""
        setting = self.setting(switch, who)
        cause = "" if setting.special is None else f" ({setting.cause})"
        return Ban(self.settings.rule(switch, setting), why + cause, fix)

    def is_among(self, switch: Switch[Units], id: str) -> bool:
        return self.get(switch, self.forces.side(id)).has(self, id)

    def is_at(self, switch: Switch[Places], who: str, hex: Hex) -> bool:
        return self.get(switch, who).has(self, hex, who if switch.scope == "side" else self.forces.side(who))

    def cite(self, topic: str) -> str:
        if topic == "sequence":
            return self.design.rule
        return self.settings.cites.get(_SECTIONS.get(topic, topic), topic)

    # The turn

    @property
    def step(self) -> Step:
        return self.steps[self.state.phase]

    @property
    def is_played(self) -> bool:
        return not self.state.is_skipped

    @property
    def awaits_rolls(self) -> bool:
        """Whether the turn has begun, and its named rolls are yet to be made."""
        return bool(self.state.turn and self.design.rolls and not self.state.rolled)

    def is_in_entry(self, number: int) -> bool:
        return self.step.number == number

    def is_in_phase(self, name: str, side: str) -> bool:
        return name in ("", key(self.step.name)) and side in ("", self.step.side)

    def phase_ban(self, id: str) -> Ban | None:
        """Why a unit takes no part in this phase."""
        if not self.is_played:
            return Ban(self.step.rule or self.cite("sequence"), f"the {self.phase.name} is not played now")
        if (units := self.step.units) and not units.has(self, id):
            return Ban(self.step.rule or self.cite("sequence"), f"the {self.phase.name} is for {units.text}")
        return None

    # Units

    def strength(self, id: str) -> int:
        """What a unit is worth as it stands, to stacking, replacements and victory."""
        return worth(self.forces.face(id))

    def is_combat_unit(self, id: str) -> bool:
        return not self.is_among(Counters.non_combat, id)

    def is_gun(self, id: str) -> bool:
        return self.is_among(Artillery.guns, id)

    def mover(self, id: str) -> int:
        columns = enumerate(self.map.chart.movers)
        return next(mover for mover, (_, units) in columns if not units or units.has(self, id))

    def lose_step(self, id: str) -> None:
        if self.forces.steps(id) > 1:
            self._count_loss(id, 0, 1)
        super().lose_step(id)

    def eliminate(self, id: str) -> None:
        self._count_loss(id, 1, self.forces.steps(id))
        self.state.starved.pop(id, None)
        self.state.beaten = [it for it in self.state.beaten if it != id]
        super().eliminate(id)

    def _count_loss(self, id: str, units: int, steps: int) -> None:
        losses = self.state.lost.setdefault(id, Losses())
        losses.units += units
        losses.steps += steps
        losses.strength += self.strength(id) - (0 if units else worth(self.forces.next_face(id)))

    # Zones of control

    def controlled_by(self, id: str) -> Iterable[Hex]:
        start, map, mover = self.forces.place(id), self.map, self.mover(id)
        is_able = self.is_combat_unit(id) and self.is_among(Zones.exerted_by, id)
        if not is_able or id in self.state.beaten or self.is_at(Zones.not_out_of, id, start):
            return ()
        hexes = (
            self.grid.neighbours(start)
            if self.get(Zones.into_closed, id)
            else map.open_neighbours(start, mover)
        )
        if walls := self.get(Zones.not_across, id):
            hexes = tuple(hex for hex in hexes if walls.isdisjoint(map.unbridged(start, hex, mover)))
        unreached = self.get(Zones.not_into, id).find(self, self.forces.side(id))
        return [hex for hex in hexes if not map.is_in(unreached, hex)]

    def enemy_zoc(self, side: str) -> Mapping[Hex, str]:
        self._forget_roving_zones()
        return super().enemy_zoc(side)

    def traceable(self, side: str, friends: Region | None = None) -> Region:
        self._forget_roving_zones()
        return super().traceable(side, friends)

    def _forget_roving_zones(self) -> None:
        """A zone is kept until its own side changes; but a phrase can make it depend on anything."""
        if self._zones_rove:
            self.remembered("zones", self._forget_zones)

    def _forget_zones(self) -> None:
        self._zones_of_control.clear()
        self._zones.clear()
        self.reaches.clear()

    def zone_against(self, side: str, purpose: str) -> Mapping[Hex, str]:
        """The enemy's zones, as they bear on a side's `movement`, `retreat` or `supply`."""
        zone = self.enemy_zoc(side)
        if purpose not in self.get(Zones.friends_cancel, side):
            return zone
        return {hex: id for hex, id in zone.items() if not self.forces.friends_at(hex, side)}

    # Stacking

    def stacking_ban(self, stack: Sequence[str], hex: Hex, growth: int = 0) -> Ban | None:
        """`growth` is how much bulkier than now they would be."""
        side = self.forces.side(stack[0])
        if len(stack) > 1 and (blockers := [id for id in stack if self.is_among(Movement.blockers, id)]):
            return self.ban(Movement.blockers, side, f"{blockers[0]} shares a hex with no other unit")
        limit, measure = self.get(Stacking.limit, side), self.get(Stacking.counted_in, side)
        if limit is None or sum(map(self.bulk, stack)) + growth <= limit:
            return None
        most = f"{limit} strength" if measure == "strength" else counted(limit, measure.removesuffix("s"))
        return self.ban(Stacking.limit, side, f"a hex holds {most}", "Choose another hex.")

    def stacking_class(self, id: str) -> Hashable:
        return self.forces.side(id), self.bulk(id), self.is_among(Movement.blockers, id)

    def bulk(self, id: str, losses: int | None = None) -> int:
        """As it is, or as it would be with so many losses."""
        if not self.is_combat_unit(id) or self.is_among(Stacking.exempt, id):
            return 0
        measure = self.get(Stacking.counted_in, self.forces.side(id))
        if measure in ("units", "points"):
            return 1 if measure == "units" else self.get(Stacking.points, id)
        losses = self.forces.counters[id].losses if losses is None else losses
        return (
            self.pack.unit[id].steps - losses if measure == "steps" else worth(self.forces.face(id, losses))
        )

    def has_room(self, units: Sequence[str], hex: Hex) -> bool:
        return not self.stacking_ban(self.joined(units, hex), hex)

    # Supply

    def needs_supply(self, side: str) -> bool:
        return self.get(Supply.sources, side) is not None

    def supply_sources(self, side: str) -> Sequence[Hex]:
        sources = self.get(Supply.sources, side)
        return self.map.in_order(sources.find(self, side)) if sources else ()

    def supplied(self, side: str) -> Region:
        return self.remembered(("supplied", side), lambda: self._trace_supply(side))

    def is_supplied(self, id: str) -> bool:
        """Whether a unit on the map could trace its supply now, however it is marked."""
        side, own = self.forces.side(id), self.get(Supply.path, id)
        return self.map.is_in(own.find(self, side) if own else self.supplied(side), self.forces.place(id))

    def _trace_supply(self, side: str) -> Region:
        if (sources := self.get(Supply.sources, side)) is None:
            return self.map.regions.everywhere & ~self.occupied(self.enemy(side))
        path = Path(
            sources,
            self.get(Supply.length, side),
            self.get(Supply.roads, side),
            self.get(Supply.road_length, side),
            self.get(Supply.blocked_by, side),
            self.get(Zones.supply, side) == "barred",
        )
        return self.traced(path, side)

    def traced(self, path: Path, side: str) -> Region:
        """A line does not count the hex that the unit is in, so nothing there blocks it."""
        regions, walls = self.map.regions, self.map.walls
        free = regions.everywhere & ~self.occupied(self.enemy(side))
        ground = free & self.map.play_area & ~path.blocked_by.find(self, side)
        if path.is_barred_by_zones:
            ground &= ~regions.of(self.zone_against(side, "supply"))
        starts, length = path.sources.find(self, side) & free, path.length
        roads = Leg(self.board.along(*sorted(path.roads)), path.road_length)
        if length == 0:
            return starts | trace(regions, starts, ground, [roads])
        reached = trace(regions, starts, ground, [roads, Leg(walls, length and length - 1)])
        return starts | regions.flood(reached, free, 1, walls)

    # Holders and points

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        side = self.forces.side(units[0])
        for hex in hexes:
            for id in self.forces.enemies_at(hex, side):
                self.eliminate(id)
        if self.settings.fixed(Holding.by) == "occupying" or not any(map(self.is_combat_unit, units)):
            return
        for hex in hexes:
            if self.map.is_in(self.design.words.watched, hex) and self.state.held.get(hex) != side:
                self.state.held[hex] = side
                if self.state.turn and hex in self.board.stars:
                    text = f"The {self.pack.side_name(side)} side takes {self.board.name(hex)}."
                    self.report("control", text, side, path=[hex])
        self.forget(switches=False)

    def held(self, side: str) -> Region:
        def work_out() -> Region:
            held = self.map.regions.of(hex for hex, holder in self.state.held.items() if holder == side)
            if self.settings.fixed(Holding.by) == "occupying":
                return held & ~self._garrisoned(self.enemy(side)) | self._garrisoned(side)
            return held

        return self.remembered(("held", side), work_out)

    def _garrisoned(self, side: str) -> Region:
        return self.map.regions.of(
            self.forces.by_place(filter(self.is_combat_unit, self.forces.on_map(side)))
        )

    def points(self, side: str) -> int:
        standing = (self.score(points, side) for points in self.design.points if not points.is_banked)
        return self.state.scored.get(side, 0) + self.remembered(("points", side), lambda: sum(standing))

    def score(self, points: Points, side: str) -> int:
        is_due = points.side in ("", side) and points.when.holds(self, side)
        return points.each * points.tally.total(self, side) if is_due else 0


def worth(face: Face) -> int:
    return face.factors.attack or face.factors.defence
