"""Sets of hexes as the bits of one integer, so that a line is traced across a whole map in microseconds."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from pbem.engine.grid import Grid, Hex

Region = int
"""One bit for each hex. Combine regions with `|`, `&` and `~`."""

Walls = Mapping[int, Region]
"""Hexsides that cannot be crossed, as `Regions.walls` gives them."""


class Regions:
    """Numbers a grid's hexes so that each of the six directions is one shift of the bits."""

    def __init__(self, grid: Grid) -> None:
        width = grid.size[not grid.pointy] + 1  # The spare bit keeps each lane from running into the next.
        is_second = grid.shifted == "second"
        self._shifts = (1, width, width + 1)
        self._hexes: dict[int, Hex] = {}
        for hex, cell in grid.cells.items():
            lane, across = cell[::-1] if grid.pointy else cell
            self._hexes[(lane * (2 * width + 1) + 2 * across + (lane % 2 == is_second)) // 2] = hex
        self.bit: dict[Hex, Region] = {hex: 1 << index for index, hex in self._hexes.items()}
        self.everywhere: Region = sum(self.bit.values())

    def of(self, hexes: Iterable[Hex]) -> Region:
        region = 0
        for hex in hexes:
            region |= self.bit[hex]
        return region

    def hexes(self, region: Region) -> Iterator[Hex]:
        while region:
            index = region.bit_length() - 1
            region ^= 1 << index
            yield self._hexes[index]

    def walls(self, hexsides: Iterable[tuple[Hex, Hex]]) -> Walls:
        walls: dict[int, Region] = {}
        for hexside in hexsides:
            low, high = sorted(self.bit[hex] for hex in hexside)
            shift = high.bit_length() - low.bit_length()
            walls[shift] = walls.get(shift, 0) | low
        return walls

    def walls_except(self, hexsides: Iterable[tuple[Hex, Hex]]) -> Walls:
        gaps = self.walls(hexsides)
        return {shift: ~gaps.get(shift, 0) for shift in self._shifts}

    def rings(self, sources: Region, within: Region, walls: Walls | None = None) -> Iterator[Region]:
        """All that is no more than 0, 1, 2... steps from the sources, going only through `within`."""
        within &= self.everywhere
        gates = [(shift, ~walls.get(shift, 0) if walls else None) for shift in self._shifts]
        reached, before = sources & within, 0
        while reached != before:
            yield reached
            before = reached
            for shift, gate in gates:
                if gate is None:
                    reached |= before << shift | before >> shift
                else:
                    reached |= (before & gate) << shift | before >> shift & gate
            reached &= within

    def flood(
        self, sources: Region, within: Region = -1, limit: int | None = None, walls: Walls | None = None
    ) -> Region:
        """All that can be reached from the sources, in at most `limit` steps."""
        reached = 0
        for steps, reached in enumerate(self.rings(sources, within, walls)):
            if steps == limit:
                return reached
        return reached


class Distances(Mapping[Hex, int]):
    """How many steps each hex is from the nearest source. Hexes that cannot be reached are left out."""

    def __init__(
        self, regions: Regions, sources: Region, within: Region = -1, walls: Walls | None = None
    ) -> None:
        self._regions = regions
        self._rings = list(regions.rings(sources, within, walls)) or [0]
        self._known: dict[Hex, int] = {}

    def __getitem__(self, hex: Hex) -> int:
        steps = self._known.get(hex)
        if steps is None:
            steps = self._known[hex] = bisect_left(self._rings, 1, key=self._regions.bit[hex].__and__)
        if steps == len(self._rings):
            raise KeyError(hex)
        return steps

    def __iter__(self) -> Iterator[Hex]:
        return self._regions.hexes(self._rings[-1])

    def __len__(self) -> int:
        return self._rings[-1].bit_count()
