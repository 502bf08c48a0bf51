"""The ways in which a stack may retreat, and whether it can push a friend aside."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import StepCost
from pbem.engine.hexwar.retreats import Retreat as Path
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.orders import Ban
from pbem.engine.wording import counted, listed
from pbem.rules.hex.design.switches import Retreat, Zones
from pbem.rules.hex.movement import ground_cost
from pbem.rules.hex.rules import DataRules

PUSH, WITHDRAW = "push", "withdraw"
"""The roles of a retreat that makes room for another, and of one that guns may decline."""

_FURTHER = 3
"""The most hexes that a retreat is lengthened by to find room."""
_OPEN, _PUSHES, _FALLS_SHORT = range(3)
"""A way of a later kind is legal only if there is none of an earlier."""


class Way(NamedTuple):
    retreat: Path
    kind: int = _OPEN

    @property
    def pushes(self) -> bool:
        return self.kind == _PUSHES


def hexes_spared(game: DataRules, pending: PendingResult, id: str) -> int:
    """How much of a retreat the ground that a unit stands on lets it leave out."""
    side = game.forces.side(id)
    if pending.role == PUSH or not game.is_at(Retreat.shortened_in, side, game.forces.place(id)):
        return 0
    return min(pending.count, game.get(Retreat.shortened_by, side))


class Ways:
    """For one stack, and one result."""

    def __init__(self, game: DataRules, pending: PendingResult, units: Sequence[str]) -> None:
        self.game, self.pending, self.units = game, pending, units
        self.start, self.side = game.forces.place(units[0]), game.forces.side(units[0])
        self.is_hostile = pending.side != self.side
        spared = hexes_spared(game, pending, units[0])
        self._least = pending.count - spared
        self._most = self._least if self.is_hostile else pending.count
        """An enemy who steers cannot refuse a unit the benefit of its ground."""
        self._may_harm = self.is_hostile and not game.get(Retreat.spared, self.side)
        self._zone = game.zone_against(self.side, "retreat")
        self._full_hex = game.get(Retreat.full_hex, self.side)
        self._costs: dict[str, StepCost] = {}
        toward = game.get(Retreat.toward, self.side).find(game, self.side)
        self._home = game.map.measure_from(toward) if toward else dict[Hex, int]()

    @cached_property
    def legal(self) -> list[Way]:
        """The best way to each hex, the one that the standing order takes first."""
        best: dict[Hex, Way] = {}
        for way in sorted((way for way in self._all if not self._choice_ban(way)), key=self._preference):
            best.setdefault(way.retreat.path[-1], way)
        return list(best.values())

    def plan(self, waypoints: Sequence[Hex]) -> Way:
        """The legal way through these hexes, or `Illegal`. With none, the units hold."""
        path = [self.start, *(waypoints[1:] if waypoints and waypoints[0] == self.start else waypoints)]
        way = self._judge(path)
        if isinstance(way, Ban):
            through = (
                it for it in self.legal if it.retreat.path[-1] == path[-1] and {*path} <= {*it.retreat.path}
            )
            way = next(through, way)
        ban = way if isinstance(way, Ban) else self._choice_ban(way)
        if isinstance(way, Way) and not ban:
            return way
        assert ban
        attempt = f"retreat from {self.start} to {path[-1]}" if waypoints else f"stay in {self.start}"
        fix = f"One that is legal: {self.legal[0].retreat.option.order}" if self.legal else ban.fix
        raise ban._replace(fix=fix).error(f"{listed(self.units)} cannot {attempt}")

    @cached_property
    def _all(self) -> list[Way]:
        return [way for path in self._generate_paths() if isinstance(way := self._judge(path), Way)]

    def _generate_paths(self) -> Iterator[list[Hex]]:
        """Of each length, the cheapest path to each hex."""
        paths = {self.start: (0, [self.start])}
        for _ in range(self._most + (_FURTHER if self._full_hex == "further" else 0)):
            yield from (path for _, path in paths.values())
            longer: dict[Hex, tuple[int, list[Hex]]] = {}
            for steps, path in paths.values():
                if len(path) > self._most and self.game.has_room(self.units, path[-1]):
                    continue
                for hex in self.game.grid.neighbours(path[-1]):
                    cost = self._step(path, hex)
                    if isinstance(cost, int) and (hex not in longer or steps + cost < longer[hex][0]):
                        longer[hex] = steps + cost, [*path, hex]
            paths = longer
        yield from (path for _, path in paths.values())

    def _step(self, path: Sequence[Hex], hex: Hex) -> int | Ban:
        """The steps that the stack loses by going on into a hex."""
        game = self.game
        if hex not in game.grid.neighbours(path[-1]):
            return Ban(game.cite("retreat"), "no open path leads there")
        if hex in path or hex in game.state.pushed:
            return Ban(game.cite("retreat"), f"this retreat has already used {hex}")
        if game.get(Retreat.path, self.side) == "away" and game.grid.distance(self.start, hex) < len(path):
            return game.ban(
                Retreat.path, self.side, f"each hex must be farther from {self.start} than the last"
            )
        costs = [self._unit_step(id, path[-1], hex) for id in self.units]
        bans = [cost for cost in costs if isinstance(cost, Ban)]
        return bans[0] if bans else max(cost for cost in costs if isinstance(cost, int))

    def _unit_step(self, id: str, start: Hex, end: Hex) -> int | Ban:
        game = self.game
        if id not in self._costs:
            self._costs[id] = ground_cost(game, id)
        if isinstance(cost := self._costs[id](start, end), Ban):
            return cost
        effect = game.get(Zones.retreat, id) if end in self._zone else "allowed"
        if effect != "barred":
            return int(effect == "costs a step")
        if self._may_harm and self.pending.role != PUSH:
            return sum(map(game.forces.steps, self.units))
        return game.ban(Zones.retreat, id, f"{end} is in the zone of control of {self._zone[end]}")

    def _judge(self, path: Sequence[Hex]) -> Way | Ban:
        game, side, count, end = self.game, self.side, self._most, path[-1]
        wrong_length = Ban(game.cite("retreat"), f"the retreat is {counted(count, 'hex', 'hexes')}")
        if len(path) > count + 1 + _FURTHER:
            return wrong_length
        steps, kind, short = 0, _OPEN, count + 1 - len(path)
        for length, (_, hex) in enumerate(pairwise(path), 1):
            if isinstance(cost := self._step(path[:length], hex), Ban):
                return cost
            steps += cost
        if short < 0 and (
            self._full_hex != "further" or any(game.has_room(self.units, it) for it in path[count:-1])
        ):
            return wrong_length
        short -= self._most - self._least
        is_sheltered = len(path) > 1 and game.is_at(Retreat.stops_in, side, end)
        if short > 0 and not is_sheltered and self.pending.role != WITHDRAW:
            may_pay = game.get(Retreat.steps_instead, side)
            if self.pending.role == PUSH or not (may_pay or game.get(Retreat.blocked, side) == "steps"):
                return wrong_length
            steps, kind = steps + short, _OPEN if may_pay else _FALLS_SHORT
        crowding = game.stacking_ban(game.joined(self.units, end), end) if len(path) > 1 else None
        if crowding and self._full_hex != "overstack":
            is_possible = self._full_hex == "displace" and kind == _OPEN and self.pending.role != WITHDRAW
            if not is_possible or len(self.units) > 1 or not self._can_push(self.units[0], end, path):
                return crowding
            kind = _PUSHES
        return Way(Path(self.units, path, steps), kind)

    def _can_push(self, id: str, hex: Hex, used: Collection[Hex]) -> bool:
        """Whether a chain of friends from this hex ends where there is room. No hex is tried twice."""
        game, seen, waiting = self.game, {*used, *self.game.state.pushed}, [(id, hex)]
        while waiting:
            newcomer, hex = waiting.pop()
            stack = game.joined([newcomer], hex)
            for friend in (
                it for it in stack[:-1] if not game.stacking_ban([u for u in stack if u != it], hex)
            ):
                for onward in (it for it in game.grid.neighbours(hex) if it not in seen):
                    cost = self._unit_step(friend, hex, onward)
                    if isinstance(cost, Ban) or (cost and game.get(Zones.retreat, friend) == "barred"):
                        continue
                    if game.has_room([friend], onward):
                        return True
                    if game.get(Retreat.chains, self.side):
                        seen.add(onward)
                        waiting.append((friend, onward))
        return False

    def _choice_ban(self, way: Way) -> Ban | None:
        """Why a way that is open may not be taken, given the others."""
        game, side, steps = self.game, self.side, way.retreat.steps
        kind = min((it.kind for it in self._all), default=way.kind)
        rivals = [it for it in self._all if it.kind == kind]
        least = min((it.retreat.steps for it in rivals), default=steps)
        if way.kind > kind and way.pushes:
            return game.ban(Retreat.full_hex, side, "a friend is displaced only when no other way is open")
        if way.kind > kind or (kind == _FALLS_SHORT and steps > least):
            return game.ban(Retreat.blocked, side, "it must retreat as far as it can")
        if self.is_hostile and not self._may_harm and steps > least:
            return game.ban(Retreat.spared, side, "another way costs it less")
        if self._ground_lost(way) > 0 and any(
            self._ground_lost(it) <= 0 and it.retreat.steps <= steps for it in rivals
        ):
            toward = game.get(Retreat.toward, side).text
            return game.ban(
                Retreat.toward, side, f"that leads away from {toward}, and another way is no worse"
            )
        return None

    def _ground_lost(self, way: Way) -> int:
        return self._home.get(way.retreat.path[-1], 0) - self._home.get(self.start, 0)

    def _preference(self, way: Way) -> tuple[int, ...]:
        """The owner wants few losses, room, and friends but no enemies near. The enemy wants the reverse."""
        game, (_, path, steps), sign = self.game, way.retreat, -1 if self.is_hostile else 1
        near = [
            id for hex in game.grid.within(path[-1], 2) for id in game.forces.at(hex) if id not in self.units
        ]
        danger = sum(-1 if game.forces.side(id) == self.side else 2 for id in near)
        is_crowded = len(path) > 1 and not game.has_room(self.units, path[-1])
        return sign * steps, is_crowded, len(path), self._ground_lost(way), sign * danger
