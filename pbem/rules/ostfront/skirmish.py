"""A game in progress: the state with the charts, and the questions that every rule asks of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec import json
from msgspec.structs import replace

from pbem.engine.editions import word
from pbem.engine.game import Game
from pbem.engine.nodes import Dice, Key
from pbem.engine.orders import Illegal, Roster
from pbem.engine.pack import Shape, Tabletop, Unit
from pbem.engine.tabletop.geometry import INCH, Outline, Path, Point, ahead, distance
from pbem.engine.tabletop.notation import format_point, inches
from pbem.engine.tabletop.table import EDGES, Table, TerrainPiece
from pbem.rules.ostfront import format1
from pbem.rules.ostfront.charts import Charts
from pbem.rules.ostfront.errata import MUZZLE_FLASHES
from pbem.rules.ostfront.scenario import Bound, Zone
from pbem.rules.ostfront.state import ABOARD, TABLE, Objective, OstfrontState, Troop, Work
from pbem.rules.ostfront.wording import ROLLS

INDOORS = ("building", "bunker")


def faces(dice: Dice) -> str:
    return " ".join(map(str, dice))


def measure(size: int) -> str:
    return f'{inches(size)}"'


def id_of(troop: Troop | None) -> str:
    return troop.id if troop else ""


def names(troops: Iterable[Troop]) -> str:
    return ", ".join(troop.id for troop in troops)


class Skirmish:
    def __init__(self, game: Game[OstfrontState], charts: Charts, state: OstfrontState | None = None) -> None:
        self.state, self.charts, self.scenario, self.option = (
            state or game.state,
            charts,
            charts.scenario,
            game.option,
        )
        self.sides = [side.id for side in game.pack.sides]
        self.policy, self.side_name = game.policy, game.pack.side_name
        self.troop = {troop.id: troop for troop in self.state.troops}
        self.corrects, self.ending, self.is_format_1 = game.corrects, game.ending, game.edition.is_format_1
        self._game = game
        self._spots: dict[tuple[str, str], list[Point]] = {}

    def trial(self) -> "Skirmish":
        """A copy to try things on, which reports nothing."""
        copy = Skirmish(self._game, self.charts, json.decode(json.encode(self.state), type=OstfrontState))
        copy.__dict__["table"], copy._spots = self.table, self._spots
        return copy

    def report(
        self, kind: str, text: str, *troops: Troop, side: str = "", dice: Dice = (), path: Path = ()
    ) -> None:
        """An event of the side of the first unit named."""
        if self.state is not self._game.state:
            return
        self._game.report(
            kind,
            text,
            side or (troops[0].side if troops else ""),
            units=[troop.id for troop in troops],
            path=[format_point(point) for point in path],
            dice=dice,
        )

    def label(self, key: Key) -> str:
        """What a roll is for, to begin a report of it."""
        return word(ROLLS, self._game, key)

    def standing(self, side: str, policy: str, **orders: str) -> Callable[[], str | None]:
        """What a standing order answers, for each of its values."""
        return lambda: orders.get(self.policy(side, policy))

    @property
    def light(self) -> str:
        return self.state.light or self.scenario.light

    # Forces

    def enemy(self, side: str) -> str:
        first, second = self.sides
        return second if side == first else first

    def force_of(self, side: str) -> list[Troop]:
        return [troop for troop in self.state.troops if troop.side == side]

    def on_table(self, side: str = "") -> list[Troop]:
        return [t for t in self.state.troops if t.where == TABLE and side in ("", t.side)]

    def foes(self, troop: Troop) -> list[Troop]:
        return self.on_table(self.enemy(troop.side))

    def passengers(self, carrier: Troop) -> list[Troop]:
        return [t for t in self.state.troops if t.where == ABOARD and t.carrier == carrier.id]

    def bearer(self, troop: Troop) -> Troop:
        """The vehicle that a unit is aboard, or else the unit."""
        return self.troop[troop.carrier] if troop.where == ABOARD else troop

    def fields(self, side: str, flag: str) -> bool:
        return any(flag in troop.flags for troop in self.state.troops if troop.side == side)

    def enlist(self, troop: Troop) -> None:
        troop.id = f"{troop.side[0].upper()}{len(self.force_of(troop.side)) + 1}"
        if self.is_format_1 and "captured" in troop.flags:
            troop.name = format1.CAPTURED + troop.name
        if self.option["platoons"] == "on" and troop.side == self.scenario.larger_side:
            troop.platoon = max(1, sum(t.slot == "lieutenant" for t in (*self.force_of(troop.side), troop)))
        self.state.troops.append(troop)
        self.troop[troop.id] = troop

    def reorder(self, troop: Troop, order: str) -> None:
        """Give a unit an order out of its own turn."""
        if order != troop.order and self.corrects(MUZZLE_FLASHES):
            troop.unmark("muzzle")
        troop.order = order

    def counters(self) -> list[Unit]:
        return [
            Unit(
                troop.id,
                troop.side,
                troop.title,
                type=troop.type,
                style=self.scenario.forces[troop.side].nation,
                front=f"{troop.quality} {troop.title}",
                steps=troop.full or 1,
                flags=tuple(troop.flags),
                extra={"profile": troop.profile, "footprint": inches(2 * troop.radius)},
                provenance=self.charts.pack.unit[troop.profile].provenance,
            )
            for troop in self.state.troops
        ]

    def find(self, text: str, side: str) -> Troop:
        return self.troop.get(text.upper()) or self.troop[Roster(self.counters()).find(text, side).id]

    def find_own(self, text: str, side: str, rule: str) -> Troop:
        troop = self.find(text, side)
        if troop.side != side:
            raise Illegal(rule, f"{troop} is not your unit")
        return troop

    # The table

    @property
    def tabletop(self) -> Tabletop:
        """The agreed terrain, without what has been built or destroyed since."""
        tabletop = self.charts.tabletop
        return tabletop if self.state.shapes is None else replace(tabletop, shapes=tuple(self.state.shapes))

    @cached_property
    def table(self) -> Table:
        tabletop, ruins = self.tabletop, self.state.ruins
        built = [self.shape_of(work) for work in self.state.works if work.marker != "foxholes"]
        shapes = [replace(s, kind="rubble") if s.name in ruins else s for s in (*tabletop.shapes, *built)]
        return Table(replace(tabletop, shapes=tuple(shapes)), self.charts.terrain_effects)

    @cached_property
    def grid(self) -> list[Point]:
        """Points three inches apart, among which suggestions are looked for."""
        step, table = 3 * INCH, self.table
        return [(x, y) for x in range(step, table.width, step) for y in range(step, table.depth, step)]

    def spots_in(self, area: Zone, side: str) -> list[Point]:
        """The dry points of the grid in an area, and the middle of each building there."""
        if (side, area.name) not in self._spots:
            indoors = [f.centre for f in self.table.terrain if f.effects.going in INDOORS]
            outdoors = [spot for spot in self.grid if self.going(spot) not in ("water", *INDOORS)]
            spots = [(x - x % 50, y - y % 50) for x, y in indoors] + outdoors
            self._spots[side, area.name] = [spot for spot in spots if self.is_in(area, side, spot)]
        return self._spots[side, area.name]

    def add_objective(self, id: str, at: Point) -> None:
        self.state.objectives.append(Objective(format1.objective_name(id) if self.is_format_1 else id, at))

    def forget_terrain(self) -> None:
        """The terrain has changed."""
        self._spots = {}
        self.__dict__.pop("table", None)

    def shape_of(self, work: Work) -> Shape:
        kind, _, way = work.marker.partition("-")
        width, depth = self.charts.size_of(work.marker)
        if way:
            ends = (90, 270) if way == "ew" else (0, 180)
            return Shape(
                kind, tuple(ahead(work.at, end, max(width, depth) // 2) for end in ends), closed=False
            )
        if kind == "hill":
            return Shape(kind, tuple(ahead(work.at, way, width // 2) for way in range(0, 360, 45)), work.name)
        return Shape(kind, Outline.rectangle(work.at, width, depth).points, work.name)

    def going(self, point: Point) -> str:
        return self.table.surface(point).effects.going

    def building(self, point: Point) -> TerrainPiece | None:
        surface = self.table.surface(point)
        return surface if surface.effects.going in INDOORS else None

    def inmates(self, building: Outline) -> list[Troop]:
        return [troop for troop in self.on_table() if building.contains(troop.at)]

    def within(self, point: Point, reach: int, troops: Sequence[Troop] | None = None) -> list[Troop]:
        """The units on the table that have any part within reach of a point."""
        troops = self.on_table() if troops is None else troops
        return [troop for troop in troops if distance(point, troop.at) - troop.radius <= reach]

    def is_in(self, area: Zone, side: str, point: Point, slack: int = 0) -> bool:
        return all(self._is_within(bound, side, point, slack) for bound in area.bounds)

    def is_in_half(self, side: str, point: Point) -> bool:
        edge = self.state.edges[side]
        return 2 * self.table.depth_from(edge, point) <= self.table.span(edge)[1]

    def _is_within(self, bound: Bound, side: str, point: Point, slack: int) -> bool:
        if bound.of == "half":
            return self.is_in_half(side, point)
        if bound.within is not None and not self._is_near(bound.of, side, point, bound.within * INCH + slack):
            return False
        return bound.beyond is None or not self._is_near(bound.of, side, point, bound.beyond * INCH)

    def _is_near(self, what: str, side: str, point: Point, reach: int) -> bool:
        table, edges = self.table, self.state.edges
        what = edges[side] if what == "own" else edges[self.enemy(side)] if what == "enemy" else what
        if what in EDGES:
            return table.depth_from(what, point) <= reach
        if what == "edges":
            return any(table.depth_from(edge, point) <= reach for edge in EDGES)
        if what == "centre":
            return distance(table.centre, point) <= reach
        return any(feature.is_near(point, reach) for feature in table.terrain if feature.kind == what)
