"""Setting up and bringing on reinforcements, and a legal set-up to suggest."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from pbem.engine.grid import Hex
from pbem.engine.hexwar.rules import HexRules
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import with_verb


def generate_places(game: HexRules[Any], id: str) -> Iterator[Hex]:
    """The hexes in which a unit may be placed now, in the order of its zone."""
    zone = game.zone(id)
    side = game.forces.side(id)
    for hex in () if isinstance(zone, Ban) else zone.hexes:
        if not game.forces.enemies_at(hex, side) and not game.stacking_ban(game.joined([id], hex), hex):
            yield hex


def place(game: HexRules[Any], units: Sequence[str], hex: Hex) -> None:
    """Put units in a hex, with no check."""
    for id in units:
        game.forces.put(id, hex)
    text = f"{with_verb(units, 'are')} placed in {game.board.name(hex)}."
    game.report("place", text, game.forces.side(units[0]), units=units, path=[hex])
    game.entered(units, [hex])


def suggest_places(game: HexRules[Any], units: Sequence[str]) -> dict[Hex, list[str]]:
    """A legal hex for each of these units. Changes nothing.

    In a set-up, units that are already placed and in the way are given new hexes too.
    """
    return _seat_all(game, units).changes()


def suggest_steps(game: HexRules[Any], units: Sequence[str]) -> list[tuple[Hex, list[str]]]:
    """The same as `suggest_places`, as placings that are each legal in their turn."""
    seating = _seat_all(game, units)
    return seating.steps if seating.movable else list(seating.changes().items())


def _seat_all(game: HexRules[Any], units: Sequence[str]) -> "_Seating":
    seating = _Seating(game, [])
    stuck = seating.seat_all(units)
    if stuck and game.phase.setup:
        placed = game.forces.on_map(game.forces.side(stuck))
        seating = _Seating(game, [id for id in placed if not isinstance(game.zone(id), Ban)])
        stuck = seating.seat_all(units)
    if stuck:
        raise Illegal(
            game.cite("set-up"),
            f"there is no room left for {stuck} where it must be placed",
            "Place some of the units that are there somewhere else.",
        )
    return seating


class _Seating:
    """Matches units to hexes. A unit that finds its zone full moves another one on, as far as need be."""

    def __init__(self, game: HexRules[Any], movable: Sequence[str]) -> None:
        self.game = game
        self.movable = movable
        self.taken = {hex for side in game.pack.sides for hex in game.forces.hexes_of(side.id)}
        self.full: dict[Hashable, set[Hex]] = {}
        """The hexes that are known to have no room for a class of unit."""
        self.zones: dict[str, list[Hex]] = {}
        self.stacks: dict[Hex, list[str]] = game.forces.by_place(movable)
        self.steps: list[tuple[Hex, list[str]]] = []

    def changes(self) -> dict[Hex, list[str]]:
        place = self.game.forces.place
        stacks = {hex: [id for id in ids if place(id) != hex] for hex, ids in self.stacks.items()}
        return {hex: stack for hex, stack in stacks.items() if stack}

    def seat_all(self, units: Sequence[str]) -> str | None:
        """Return the first unit for which there is no room."""
        self.zones = {id: self._zone(id) for id in (*units, *self.movable)}
        tightest_first = sorted(units, key=lambda id: len(self.zones[id]))
        return next((id for id in tightest_first if not self._seat(id, set())), None)

    def _zone(self, id: str) -> list[Hex]:
        zone, forces = self.game.zone(id), self.game.forces
        hexes, side = () if isinstance(zone, Ban) else zone.hexes, forces.side(id)

        def is_open(hex: Hex) -> bool:
            return not forces.enemies_at(hex, side) and self._fits([id], hex)

        if self.game.stacking_class(id) is None:
            return list(filter(is_open, hexes))
        if not hexes or self.game.stacking_ban([id], hexes[0]):
            return []
        closed = {hex for hex in self.taken.intersection(hexes) if not is_open(hex)}
        return [hex for hex in hexes if hex not in closed]

    def _seat(self, id: str, tried: set[Hex]) -> bool:
        alike = self.game.stacking_class(id)
        full = set() if alike is None else self.full.setdefault(alike, set())
        for hex in self.zones[id]:
            if hex in full or hex in tried:
                continue
            if self._fits([*self.stacks.get(hex, ()), id], hex):
                self.stacks.setdefault(hex, []).append(id)
                self.steps.append((hex, [id]))
                return True
            full.add(hex)
        return any(self._displace(id, hex, tried) for hex in self.zones[id] if hex not in tried)

    def _displace(self, id: str, hex: Hex, tried: set[Hex]) -> bool:
        tried.add(hex)
        stack = self.stacks[hex]
        for other in stack:
            changed = [id if unit == other else unit for unit in stack]
            if self._fits(changed, hex) and self._seat(other, tried):
                self.stacks[hex] = changed
                self.full.clear()
                self.steps.append((hex, [id]))
                return True
        return False

    def _fits(self, units: Sequence[str], hex: Hex) -> bool:
        stack = [id for id in self.game.joined(units, hex) if id in units or id not in self.movable]
        return not self.game.stacking_ban(stack, hex)
