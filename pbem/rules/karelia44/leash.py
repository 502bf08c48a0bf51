"""Where the range of its HQ lets a Soviet stack go by choice (2.2d)."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.orders import Ban
from pbem.rules.karelia44.map import KareliaMap


class Leash(Struct, dict=True):
    map: KareliaMap
    hq: str
    hq_hex: Hex
    limit: int
    in_range: Region
    """The hexes in which the stack would be in range, once it had left `start`."""
    start: Hex

    def gap(self, hex: Hex) -> int:
        """0 if the stack would be in range in the hex, or else how far off the HQ is."""
        return 0 if self.in_range & self.map.regions.bit[hex] else self._distance(hex)

    def step_ban(self, start: Hex, end: Hex) -> Ban | None:
        """Once in range a stack stays in it. Until then it goes no farther off than it began."""
        if self.in_range & self.map.regions.bit[end] or not (gap := self._distance(end)):
            return None
        if not self.gap(start):
            return self._untraceable
        return self._astray if gap > self.gap(self.start) else None

    def path_ban(self, path: Sequence[Hex]) -> Ban | None:
        return next(filter(None, map(self.step_ban, path, path[1:])), None)

    def stop_ban(self, hex: Hex) -> Ban | None:
        """A move ends in range, or else nearer to the HQ than it began."""
        gap, before = self.gap(hex), self.gap(self.start)
        if not gap or gap < before:
            return None
        return self._astray if before else self._untraceable

    def overrun_ban(self, hex: Hex, target: Hex) -> Ban | None:
        """The range is counted to the target and not traced, since Finns are in it."""
        distance = self._distance(target)
        if gap := self.gap(hex):
            return self._astray if distance >= gap else None
        if distance <= self.limit:
            return None
        why = f"{target} is {distance} hexes from {self.hq} in {self.hq_hex}, whose range is {self.limit}"
        return Ban("2.2d", why, "Bring the HQ up first.")

    def _distance(self, hex: Hex) -> int:
        return self.map.grid.distance(self.hq_hex, hex)

    @cached_property
    def _untraceable(self) -> Ban:
        why = (
            f"{self.hq} in {self.hq_hex} cannot trace to every hex of the way within {self.limit} hexes, "
            "clear of Finns and their zones of control"
        )
        return Ban("2.2d", why, "Stop sooner, or bring the HQ or other units up first.")

    @cached_property
    def _astray(self) -> Ban:
        return Ban("2.2d", f"a unit out of range may only move toward {self.hq} in {self.hq_hex}")
