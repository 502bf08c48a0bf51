"""Looking things up on a hex map."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Regions, Walls
from pbem.engine.pack import Map

Kinds = tuple[str, ...]
"""Keys of `Pack.terrain`."""

K = TypeVar("K")


class Board:
    """A pack's map, indexed for the questions that rules ask."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.grid = map.grid
        self._routes_in: dict[Hex, Kinds] = {}
        self._routes_between: dict[tuple[Hex, Hex], Kinds] = {}
        self._hexsides: dict[tuple[Hex, Hex], Kinds] = {}
        self._along: dict[tuple[str, ...], Walls] = {}
        for route in map.routes:
            _add(self._routes_in, route.hexes, route.kind)
            _add(self._routes_between, [*pairwise(route.hexes), *pairwise(route.hexes[::-1])], route.kind)
        for hexside in map.hexsides:
            _add(self._hexsides, (hexside.hexes, hexside.hexes[::-1]), hexside.kind)

    @cached_property
    def regions(self) -> Regions:
        return Regions(self.grid)

    def terrain(self, hex: Hex) -> Kinds:
        return self.map.terrain(hex)

    def routes_in(self, hex: Hex) -> Kinds:
        return self._routes_in.get(hex, ())

    def routes_between(self, a: Hex, b: Hex) -> Kinds:
        """The routes that lead straight from one hex into the other."""
        return self._routes_between.get((a, b), ())

    def hexside(self, a: Hex, b: Hex) -> Kinds:
        return self._hexsides.get((a, b), ())

    def on_routes(self, *kinds: str) -> list[Hex]:
        """Every hex that a route of one of these kinds passes through."""
        wanted = set(kinds)
        return [hex for hex, found in self._routes_in.items() if not wanted.isdisjoint(found)]

    def links(self, *kinds: str) -> list[tuple[Hex, Hex]]:
        """Each pair of hexes that a route of one of these kinds joins."""
        return [link for route in self.map.routes if route.kind in kinds for link in pairwise(route.hexes)]

    def along(self, *kinds: str) -> Walls:
        """The walls that keep a line to routes of these kinds."""
        if kinds not in self._along:
            self._along[kinds] = self.regions.walls_except(self.links(*kinds))
        return self._along[kinds]

    def name(self, hex: Hex) -> str:
        """A hex as a report gives it: `6.30 (Viipuri)`."""
        place = self.map.places.get(hex)
        return f"{hex} ({place.name})" if place and place.name else hex

    @cached_property
    def stars(self) -> dict[Hex, int]:
        """The hexes that are worth victory points."""
        return {hex: place.stars for hex, place in self.map.places.items() if place.stars}

    def edge(self, compass: str) -> list[Hex]:
        """The hexes along the `north`, `south`, `west` or `east` edge."""
        columns, rows = self.grid.size
        lines = {"west": (0, 0), "east": (0, columns - 1), "north": (1, 0), "south": (1, rows - 1)}
        axis, line = lines[compass]
        return [hex for hex, cell in self.grid.cells.items() if cell[axis] == line]

    def spread(
        self, sources: Iterable[Hex], is_open: Callable[[Hex, Hex], bool], limit: int | None = None
    ) -> dict[Hex, int]:
        """How many hexes from the nearest source each hex is, going only by steps that are open."""
        found = dict.fromkeys(sources, 0)
        ring = list(found)
        distance = 0
        neighbours = self.grid.neighbours
        while ring and distance != limit:
            distance += 1
            beyond = []
            for hex in ring:
                for onward in neighbours(hex):
                    if onward not in found and is_open(hex, onward):
                        found[onward] = distance
                        beyond.append(onward)
            ring = beyond
        return found


def _add(index: dict[K, Kinds], keys: Iterable[K], kind: str) -> None:
    for key in keys:
        if kind not in (kinds := index.get(key, ())):
            index[key] = (*kinds, kind)
