"""The counters in play: where each is, and what is in each hex."""

from collections.abc import Iterable, Mapping
from functools import cache

from pbem.engine.grid import Grid, Hex
from pbem.engine.hexwar.factors import Factors, parse_factors
from pbem.engine.hexwar.state import ELIMINATED, Counter
from pbem.engine.pack import Unit
from pbem.engine.position import Piece

_NO_FACTORS = Factors(0, 0, 0)


class Forces:
    """A view of `HexState.counters` that keeps an index of stacks. Units are known by their ids."""

    def __init__(self, units: Mapping[str, Unit], counters: dict[str, Counter], grid: Grid) -> None:
        self.unit = units
        self.counters = counters
        self.changes: dict[str, int] = {unit.side: 0 for unit in units.values()}
        """Goes up whenever one of a side's counters changes, so that what was worked out can be kept."""
        self.touched: dict[str, list[str]] = {side: [] for side in self.changes}
        """Each place that a side has left or entered, so that what was worked out can be patched."""
        self._hexes = grid.cells
        self._sides = {id: unit.side for id, unit in units.items()}
        self._rank = {id: rank for rank, id in enumerate(units)}
        self._face = cache(self._read_face)
        self._on_map: dict[str, list[str]] = {}
        self._stacks: dict[str, tuple[str, ...]] = {}
        for id, counter in counters.items():
            self._stack(id, counter.place)

    def place(self, id: str) -> str:
        return self.counters[id].place

    def side(self, id: str) -> str:
        return self._sides[id]

    def at(self, place: str) -> tuple[str, ...]:
        """The units in a hex or a box, in the pack's order however they came there."""
        return self._stacks.get(place, ())

    def friends_at(self, place: str, side: str) -> list[str]:
        return [id for id in self._stacks.get(place, ()) if self._sides[id] == side]

    def enemies_at(self, place: str, side: str) -> list[str]:
        return [id for id in self._stacks.get(place, ()) if self._sides[id] != side]

    def is_held(self, hex: Hex, side: str) -> bool:
        """Whether it is one of `hexes_of` that side."""
        return side in map(self._sides.get, self._stacks.get(hex, ()))

    def is_on_map(self, id: str) -> bool:
        return id in self.counters and self.counters[id].place in self._hexes

    def of_side(self, side: str) -> list[str]:
        """Its units, on the map or in a box."""
        return [id for id in self.counters if self._sides[id] == side]

    def on_map(self, side: str) -> list[str]:
        if side not in self._on_map:
            self._on_map[side] = [id for id in self.of_side(side) if self.counters[id].place in self._hexes]
        return self._on_map[side].copy()

    def hexes_of(self, side: str) -> list[Hex]:
        """Where a side has units."""
        counters = self.counters
        return list(dict.fromkeys([counters[id].place for id in self.on_map(side)]))

    def stacks(self, side: str) -> dict[Hex, list[str]]:
        """A side's units on the map, by hex."""
        return self.by_place(self.on_map(side))

    def by_place(self, units: Iterable[str]) -> dict[str, list[str]]:
        stacks: dict[str, list[str]] = {}
        for id in units:
            stacks.setdefault(self.counters[id].place, []).append(id)
        return stacks

    def factors(self, id: str) -> Factors:
        """As printed on the face that is up."""
        return self._face(id, self.counters[id].losses)

    def steps(self, id: str) -> int:
        """How many it has left."""
        return self.unit[id].steps - self.counters[id].losses

    def has(self, id: str, mark: str) -> bool:
        return mark in self.counters[id].marks

    def put(self, id: str, place: str) -> None:
        """Move a counter, or bring a new one into play."""
        side = self._sides[id]
        touched = self.touched[side]
        if self.is_on_map(id) != (place in self._hexes):
            self._on_map.pop(side, None)
        if counter := self.counters.get(id):
            self._stacks[counter.place] = tuple([other for other in self.at(counter.place) if other != id])
            touched.append(counter.place)
            counter.place = place
        else:
            self.counters[id] = Counter(place)
        touched.append(place)
        self._stack(id, place)
        self._changed(id)

    def mark(self, id: str, mark: str, on: bool = True) -> None:
        """Put a marker on a unit, or take it off."""
        counter = self.counters[id]
        if (mark in counter.marks) != on:
            counter.marks = tuple(sorted({*counter.marks} ^ {mark}))
            self._changed(id)

    def mark_all(self, units: Iterable[str], mark: str, on: bool = True) -> list[str]:
        """Do so for each of these units, and return those that it changed."""
        changed = [id for id in units if (mark in self.counters[id].marks) != on]
        for id in changed:
            self.mark(id, mark, on)
        return changed

    def set_losses(self, id: str, losses: int) -> None:
        self.counters[id].losses = losses
        self._changed(id)

    def remove(self, id: str, box: str = ELIMINATED) -> None:
        """Take a unit off the map, face up and without its markers."""
        self.put(id, box)
        self.counters[id] = Counter(box)

    def pieces(self) -> tuple[Piece, ...]:
        ranked = sorted(self.counters.items(), key=lambda item: self._rank[item[0]])
        return tuple(Piece(id, c.place, c.losses, c.marks) for id, c in ranked)

    def _read_face(self, id: str, losses: int) -> Factors:
        unit = self.unit[id]
        return parse_factors(unit.factors(losses) or unit.front) or _NO_FACTORS

    def _stack(self, id: str, place: str) -> None:
        others = self._stacks.get(place)
        self._stacks[place] = tuple(sorted((*others, id), key=self._rank.__getitem__)) if others else (id,)

    def _changed(self, id: str) -> None:
        self.changes[self._sides[id]] += 1
