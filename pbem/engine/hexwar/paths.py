"""Cheapest paths over a hex grid."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any, cast

from msgspec import Struct

from pbem.engine.grid import Grid, Hex
from pbem.engine.orders import Ban
from pbem.engine.wording import show_number

MP = 120
"""Costs are whole numbers, for speed. This is one movement point, so that its usual fractions are exact."""

StepCost = Callable[[Hex, Hex], int | Ban]
"""What it costs to go from a hex into an adjacent one."""


class Winding(Struct, frozen=True):
    """A `StepCost` that also depends on the way so far, as when the first few hexes of road are free."""

    plain: StepCost
    after: Callable[[Any, Hex, Hex, int], tuple[int, Hashable]]
    """From what is remembered (at first None), a step and its plain cost: its cost, and what to remember."""

    def __call__(self, start: Hex, end: Hex) -> int | Ban:
        cost = self.plain(start, end)
        return cost if isinstance(cost, Ban) else self.after(None, start, end, cost)[0]

    def step(self, memory: Hashable, start: Hex, end: Hex) -> tuple[int, Hashable] | None:
        cost = self.plain(start, end)
        return None if isinstance(cost, Ban) else self.after(memory, start, end, cost)


class Reach(Struct, frozen=True):
    """Where a unit can go."""

    cost: dict[Hex, int]
    """Cheapest first, beginning with the hex that it stands in."""
    came_from: dict[Hex, Hex]
    paths: dict[Hex, list[Hex]] | None = None
    """Given whole where the cheapest way to a hex may pass through another by a dearer one."""

    def path(self, hex: Hex) -> list[Hex]:
        """Every hex from the start to this one."""
        if self.paths:
            return self.paths[hex]
        path = [hex]
        while path[-1] in self.came_from:
            path.append(self.came_from[path[-1]])
        return path[::-1]


def reach(grid: Grid, start: Hex, step_cost: StepCost, limit: int | None, goal: Hex | None = None) -> Reach:
    """Search outward as far as `limit`, or until `goal` is found. Of equal paths, the shorter wins."""
    if isinstance(step_cost, Winding):
        return _wind(grid, start, step_cost, limit, goal)
    settled: dict[Hex, int] = {}
    best = {start: 0}
    came_from: dict[Hex, Hex] = {}
    frontier = [(0, 0, start)]
    while frontier:
        spent, length, hex = heappop(frontier)
        if hex in settled:
            continue
        settled[hex] = spent
        if hex == goal:
            break
        for onward in grid.neighbours(hex):
            if onward in settled or isinstance(cost := step_cost(hex, onward), Ban):
                continue
            cost += spent
            if (limit is None or cost <= limit) and cost < best.get(onward, cost + 1):
                best[onward] = cost
                came_from[onward] = hex
                heappush(frontier, (cost, length + 1, onward))
    return Reach(settled, came_from)


def _wind(grid: Grid, start: Hex, costs: Winding, limit: int | None, goal: Hex | None) -> Reach:
    cheapest: dict[Hex, int] = {}
    paths: dict[Hex, list[Hex]] = {}
    settled: set[tuple[Hex, Hashable]] = set()
    frontier: list[tuple[int, int, list[Hex], Hashable]] = [(0, 0, [start], None)]
    while frontier and goal not in cheapest:
        spent, length, path, memory = heappop(frontier)
        if (hex := path[-1], memory) in settled:
            continue
        settled.add((hex, memory))
        cheapest.setdefault(hex, spent)
        paths.setdefault(hex, path)
        for onward in grid.neighbours(hex):
            step = None if onward in path else costs.step(memory, hex, onward)
            if step and (limit is None or spent + step[0] <= limit):
                heappush(frontier, (spent + step[0], length + 1, [*path, onward], step[1]))
    return Reach(cheapest, {}, paths)


def slowest(costs: Sequence[StepCost]) -> StepCost:
    """In each step, the most that any of these would pay."""

    def dearest(start: Hex, end: Hex) -> int | Ban:
        most = 0
        for step_cost in costs:
            if isinstance(cost := step_cost(start, end), Ban):
                return cost
            most = max(most, cost)
        return most

    def after(memories: Any, start: Hex, end: Hex, most: int) -> tuple[int, Hashable]:
        steps = [
            (own.step(memory, start, end) if isinstance(own, Winding) else None)
            or (path_cost(own, (start, end)), None)
            for own, memory in zip(costs, memories or [None] * len(costs), strict=True)
        ]
        return max(cost for cost, _ in steps), tuple(memory for _, memory in steps)

    if len(costs) == 1:
        return costs[0]
    return Winding(dearest, after) if any(isinstance(own, Winding) for own in costs) else dearest


def cost_as_given(grid: Grid, step_cost: StepCost, path: Sequence[Hex]) -> int | None:
    """None unless each step is a legal one, into a neighbour."""
    total = 0
    for start, end in pairwise(path):
        if end not in grid.neighbours(start) or isinstance(cost := step_cost(start, end), Ban):
            return None
        total += cost
    return path_cost(step_cost, path) if isinstance(step_cost, Winding) else total


def path_cost(step_cost: StepCost, path: Sequence[Hex]) -> int:
    """Of a path whose every step is legal."""
    if isinstance(step_cost, Winding):
        total, memory = 0, cast(Hashable, None)
        for a, b in pairwise(path):
            points, memory = step_cost.step(memory, a, b) or (0, memory)
            total += points
        return total
    return sum(cost for a, b in pairwise(path) if isinstance(cost := step_cost(a, b), int))


@lru_cache(maxsize=1024)
def show_mp(cost: int) -> str:
    return f"{show_number(Fraction(cost, MP))} MP"
