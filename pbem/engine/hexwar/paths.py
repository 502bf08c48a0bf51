"""Cheapest paths over a hex grid."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from pbem.engine.grid import Grid, Hex
from pbem.engine.orders import Ban
from pbem.engine.wording import show_number

MP = 120
"""Costs are whole numbers, for speed. This is one movement point, so that its usual fractions are exact."""

StepCost = Callable[[Hex, Hex], int | Ban]
"""What it costs to go from a hex into an adjacent one."""


class Reach(NamedTuple):
    """Where a unit can go."""

    cost: dict[Hex, int]
    """Cheapest first, beginning with the hex that it stands in."""
    came_from: dict[Hex, Hex]

    def path(self, hex: Hex) -> list[Hex]:
        """Every hex from the start to this one."""
        path = [hex]
        while path[-1] in self.came_from:
            path.append(self.came_from[path[-1]])
        return path[::-1]


def reach(grid: Grid, start: Hex, step_cost: StepCost, limit: int | None, goal: Hex | None = None) -> Reach:
    """Search outward as far as `limit`, or until `goal` is found. Of equal paths, the shorter wins."""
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


def path_cost(step_cost: StepCost, path: Sequence[Hex]) -> int:
    """Of a path whose every step is legal."""
    return sum(cost for a, b in pairwise(path) if isinstance(cost := step_cost(a, b), int))


@lru_cache(maxsize=1024)
def show_mp(cost: int) -> str:
    return f"{show_number(Fraction(cost, MP))} MP"
