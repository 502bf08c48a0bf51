"""The questions that a hex game answers, and the look-ups that it can answer them with."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, TypeVar

from msgspec import Struct

from pbem.engine.editions import Edition
from pbem.engine.game import Game
from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.forces import Forces
from pbem.engine.hexwar.paths import MP, StepCost
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.state import ELIMINATED, UNPLACED, HexState, PendingResult
from pbem.engine.hexwar.supply import Leg, trace
from pbem.engine.hexwar.terrain import HexMap
from pbem.engine.orders import Ban, Illegal, Roster, Unreadable
from pbem.engine.pack import Pack
from pbem.engine.wording import with_verb
from pbem.errors import PbemError
from pbem.next_steps import Action

H = TypeVar("H", bound=HexState)


class Phase(Struct, frozen=True):
    """One entry in the sequence of play."""

    id: str
    """The word by which `end` names it, such as `movement`. Both sides' phases may share one."""
    name: str
    side: str = ""
    verbs: tuple[str, ...] = ()
    """The orders that it takes, besides `end`. With none, it runs by itself."""
    setup: bool = False
    """Played once, before turn 1. Such phases come first."""
    interrupts: bool = False
    """It falls in the other side's turn, so `end turn` has no hold on it."""


class Zone(Struct, frozen=True):
    """Where a unit may be placed."""

    hexes: Sequence[Hex]
    """The suggested set-up tries them in this order."""
    where: str
    """To follow "must be placed": `within 2 hexes of 47.01`."""
    rule: str = "set-up"


class HexRules(Game[H]):
    """Every hook has a plain default or is abstract. A hook only answers: it changes nothing."""

    forces_type: ClassVar[type[Forces]] = Forces
    minimum_move = True
    """Whether a unit that can move at all may always go one hex."""
    steps_for_hexes = False
    """Whether a step may be lost for each hex not retreated. If not, who cannot retreat is eliminated."""

    phases: Sequence[Phase]
    map: HexMap
    forces: Forces

    def __init__(
        self,
        pack: Pack,
        scenario: str,
        options: Mapping[str, str] | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(pack, scenario, options, edition)
        if pack.map is None:
            raise PbemError(f"{pack.title} has no map.", "Add a [map] to its pack.toml.")
        self.board = Board(pack.map)
        self.grid = pack.map.grid
        self.roster = Roster(pack.units)
        self.read_pack()

    @abstractmethod
    def read_pack(self) -> None:
        """Work out all that never changes in play, `map` among it."""

    def restored(self) -> None:
        self.forces = self.forces_type(self.pack.unit, self.state.counters, self.grid)
        self._zones_of_control: dict[str, tuple[int, dict[Hex, str]]] = {}
        self._zones: dict[str, tuple[int, Region]] = {}
        self._occupied: dict[str, tuple[int, Region]] = {}

    # Look-ups

    @property
    def phase(self) -> Phase:
        return self.phases[self.state.phase]

    @property
    def has_volleys(self) -> bool:
        """Whether several attacks are declared for one exchange of dice."""
        return self.option.get("volleys") == "on"

    def next_volley(self, hexes: list[Hex]) -> list[Hex]:
        """Of the hexes that wait to be fought over, those that the next dice are for."""
        return hexes if self.has_volleys else hexes[:1]

    def is_a(self, id: str, flag: str) -> bool:
        return flag in self.pack.unit[id].flags

    def is_stack(self, units: Sequence[str]) -> bool:
        """Whether these units are all in one hex."""
        return all(map(self.forces.is_on_map, units)) and len(self.forces.by_place(units)) == 1

    def enemy(self, side: str) -> str:
        sides = self.pack.sides
        return sides[1].id if side == sides[0].id else sides[0].id

    def enemy_zoc(self, side: str) -> Mapping[Hex, str]:
        """Each hex that the enemies of `side` control, with one unit that controls it."""
        enemy = self.enemy(side)
        changes, zone = self._zones_of_control.get(enemy, (-1, {}))
        if changes != self.forces.changes[enemy]:
            zone = {hex: id for id in self.forces.on_map(enemy) for hex in self.controlled_by(id)}
            self._zones_of_control[enemy] = (self.forces.changes[enemy], zone)
        return zone

    def occupied(self, side: str) -> Region:
        """The hexes in which a side has units. It is patched where counters have come or gone."""
        forces, touched = self.forces, self.forces.touched.get(side, ())
        if side not in self._occupied:
            self._occupied[side] = len(touched), self.board.regions.of(forces.hexes_of(side))
        seen, region = self._occupied[side]
        if seen < len(touched):
            for place in set(touched[seen:]):
                if bit := self.board.regions.bit.get(place):
                    region = region | bit if forces.is_held(place, side) else region & ~bit
            self._occupied[side] = len(touched), region
        return region

    def traceable(self, side: str, friends: Region | None = None) -> Region:
        """Where a side can trace: not through the enemy, nor his zone of control where no friend stands."""
        enemy = self.enemy(side)
        changes, zone = self._zones.get(enemy, (-1, 0))
        if changes != self.forces.changes[enemy]:
            zone = self.board.regions.of(self.enemy_zoc(side))
            self._zones[enemy] = self.forces.changes[enemy], zone
        return ~(self.occupied(enemy) | zone & ~(self.occupied(side) if friends is None else friends))

    def own_units(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        """The units that an order names, which must be in the scenario and the side's own."""
        units = [unit.id for unit in self.roster.find_all(text, side)]
        for id in units:
            if self.forces.side(id) != side:
                raise Illegal("", f"{id} is not a {self.pack.side_name(side)} unit", "Name one of your own.")
            if id not in self.forces.counters:
                raise Illegal("", f"{id} is not in this scenario", Action.SHOW("See the units."))
            if on_map and not self.forces.is_on_map(id):
                box = self.forces.place(id)
                where = self.pack.boxes.get(box, box)
                raise Illegal("", f"{id} is not on the map but in the box {where!r}", "Name another unit.")
        return units

    def one_unit(self, side: str, text: str, *, on_map: bool = True) -> str:
        id, *others = self.own_units(side, text, on_map=on_map)
        if others:
            raise Unreadable(
                f"this order takes one unit, and names {len(others) + 1}", "Give an order for each."
            )
        return id

    # Changes

    def lose_step(self, id: str) -> None:
        hex, side = self.forces.place(id), self.forces.side(id)
        if self.forces.steps(id) <= 1:
            self.eliminate(id)
            return
        self.forces.set_losses(id, self.forces.counters[id].losses + 1)
        left = self.forces.steps(id)
        self.report("loss", f"{id} in {hex} loses a step and has {left} left.", side, units=[id], path=[hex])

    def eliminate(self, id: str) -> None:
        hex = self.forces.place(id)
        self.forces.remove(id, ELIMINATED)
        self.report("loss", f"{id} in {hex} is eliminated.", self.forces.side(id), units=[id], path=[hex])

    def relocate(self, kind: str, units: Sequence[str], path: Sequence[Hex], note: str = "") -> None:
        """Carry out a `move`, `retreat` or `advance` along a path that begins where the units are."""
        for id in units:
            self.forces.put(id, path[-1])
        text = f"{with_verb(units, kind)} from {path[0]} to {self.board.name(path[-1])}{note}."
        self.report(kind, text, self.forces.side(units[0]), units=units, path=path)
        self.entered(units, path[1:])

    def entered(self, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        """Called when units have been placed in, or have passed through, these hexes: note who holds them."""

    # Hooks: zones of control and stacking

    def controlled_by(self, id: str) -> Iterable[Hex]:
        """A unit's zone of control. It may depend on the map and on that side's counters, and no more."""
        return self.grid.neighbours(self.forces.place(id)) if self.forces.factors(id).attack else ()

    @abstractmethod
    def stacking_ban(self, stack: Sequence[str], hex: Hex) -> Ban | None:
        """Why these units of one side may not all be in the hex."""

    def stacking_class(self, id: str) -> Hashable | None:
        """All that `stacking_ban` asks of a unit. A large set-up is far quicker to find if this is given.

        Give it only if the ban never depends on the hex, and no unit lifts a ban by joining a stack.
        """
        return None

    # Hooks: placing

    @abstractmethod
    def zone(self, id: str) -> Zone | Ban:
        """Where a unit may be placed now, in the set-up or as a reinforcement; or why it may not be."""

    def placing_ban(self, units: Sequence[str], hex: Hex) -> Ban | None:
        """Why these units may not be placed in the hex."""
        for id in units:
            zone = self.zone(id)
            if isinstance(zone, Ban):
                return zone
            if hex not in zone.hexes:
                return Ban(
                    zone.rule, f"{id} must be placed {zone.where}", Action.OPTIONS("See the hexes.", id)
                )
        if self.forces.enemies_at(hex, self.forces.side(units[0])):
            return Ban(self.cite("set-up"), "the enemy is there", "Choose another hex.")
        return self.stacking_ban(self.joined(units, hex), hex)

    def unplaced(self) -> list[str]:
        """The units that the side must place in this phase, and `auto` will."""
        waiting = self.forces.friends_at(UNPLACED, self.phase.side)
        return [id for id in waiting if not isinstance(self.zone(id), Ban)]

    # Hooks: supply

    @abstractmethod
    def supply_sources(self, side: str) -> Sequence[Hex]: ...

    def supplied(self, side: str) -> Region:
        """Every hex from which the side could trace supply now."""
        return self.overland_supply(side)

    def overland_supply(self, side: str) -> Region:
        """Where a line of any length leads to a source."""
        regions, open_ground = self.map.regions, self.map.play_area & self.traceable(side)
        return trace(regions, regions.of(self.supply_sources(side)), open_ground, [Leg(self.map.walls)])

    # Hooks: movement

    def mover(self, id: str) -> int:
        """Which of the terrain chart's costs a unit pays now: by default the second if it is motorized."""
        return 1 if "motorized" in self.pack.unit[id].flags else 0

    @abstractmethod
    def step_cost(self, id: str) -> StepCost:
        """What each step would cost this unit now, in `MP`s. It must ban enemy hexes itself."""

    def allowance(self, id: str) -> int:
        return self.forces.factors(id).move * MP

    def move_ban(self, id: str) -> Ban | None:
        """Why a unit on the map may not move now."""
        if id in self.state.moved:
            fix = "Give its whole move in one order." + Action.UNDO("Take the first part back.")
            return Ban(self.cite("movement"), "it has already moved in this phase", fix)
        return None if self.allowance(id) else Ban(self.cite("movement"), "it has no movement allowance")

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        """Why a move along this path, whose every step is legal, may not end where it does."""
        return self.stacking_ban(self.joined(units, path[-1]), path[-1])

    def joined(self, units: Sequence[str], hex: Hex) -> list[str]:
        """The stack that there would be if these units went to the hex."""
        return [
            *(id for id in self.forces.friends_at(hex, self.forces.side(units[0])) if id not in units),
            *units,
        ]

    # Hooks: combat results

    def loss_candidates(self, pending: PendingResult) -> list[str]:
        """Which of a result's units, all of which are on the map, may take its next step loss."""
        return pending.units

    def loss_worth(self, pending: PendingResult, id: str) -> int:
        """How much of a result's count is paid by one step from this unit."""
        return 1

    def loss_measure(self, pending: PendingResult) -> str:
        """What a result's losses are counted in."""
        return "step"

    def loss_preference(self, pending: PendingResult) -> Sequence[str]:
        """The candidates that a standing order of the game's own would take first."""
        return ()

    def cheapest_losses(self, pending: PendingResult) -> Sequence[str]:
        """For `loss_preference`: the candidates that pay with the least to spare, and of those the fewest."""
        ways: dict[int, tuple[str, ...]] = {0: ()}
        for id in self.loss_candidates(pending):
            for total, units in list(ways.items()):
                more = total + self.loss_worth(pending, id)
                if total < pending.count and (more not in ways or len(units) + 1 < len(ways[more])):
                    ways[more] = (*units, id)
        return ways[min((total for total in ways if total >= pending.count), default=0)]

    def retreat_cost(self, units: Sequence[str], start: Hex, end: Hex) -> int | Ban:
        """The steps that a retreating stack loses by going from a hex into the next."""
        if ban := self.step_ban(units, start, end):
            return ban
        return int(end in self.enemy_zoc(self.forces.side(units[0])))

    def homeward(self, side: str) -> Mapping[Hex, int]:
        """How far each hex is from where the side retreats to. With none, any direction will do."""
        return self.map.distances(self.supply_sources(side))

    def advance_limit(self, id: str, pending: PendingResult) -> int:
        """How many hexes a unit may advance."""
        return pending.count

    def advance_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        """Why units may not advance along a path, which begins where they are."""
        bans = (self.step_ban(units, a, b) for a, b in pairwise(path))
        return next(filter(None, bans), None) or self.stacking_ban(self.joined(units, path[-1]), path[-1])

    def step_ban(self, units: Sequence[str], start: Hex, end: Hex) -> Ban | None:
        """Why these units may not retreat or advance from a hex into the next: by default, as for a move."""
        costs = (self.step_cost(id)(start, end) for id in units)
        return next((cost for cost in costs if isinstance(cost, Ban)), None)
