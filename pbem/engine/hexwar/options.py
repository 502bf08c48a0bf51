"""Listing the legal orders of a phase."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Generic, TypeVar

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.combat import Combat, G
from pbem.engine.hexwar.movement import Move, generate_moves, sample_move
from pbem.engine.hexwar.spelling import placed_at
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.queries import Detail

T = TypeVar("T")


class Listing(Generic[G]):
    """All the orders for one unit, or all that lead to one hex, or else a sample of each kind.

    A game overrides `__iter__` to add its own orders. `end` is not among them.
    """

    def __init__(self, game: G, combat: Combat[G], unit: str = "", hex: Hex = "") -> None:
        self.game, self.combat, self.unit, self.hex = game, combat, unit, hex
        self.forces, self.side, self.verbs = game.forces, game.phase.side, game.phase.verbs
        self.is_general = not unit and not hex

    def __iter__(self) -> Iterator[Option]:
        yield from self.placings_and_moves()
        yield from self.attacks()

    def placings_and_moves(self) -> Iterator[Option]:
        yield from self.suggested_set_up()
        if "place" not in self.verbs and "move" not in self.verbs:
            return
        for id in [self.unit] if self.unit else self.forces.of_side(self.side):
            if "place" in self.verbs and (self.unit or not self.forces.is_on_map(id)):
                places = self.hexes(placing.generate_places(self.game, id))
                yield from (placed_at("place", [id], hex) for hex in self.sample(places))
            if "move" in self.verbs and self.forces.is_on_map(id):
                yield from (move.option for move in self.moves(id))

    def for_stack(self, units: Sequence[str]) -> Iterator[Option]:
        """The orders, other than attacks, that several units can take as one."""
        game = self.game
        if "place" in self.verbs:
            hexes = (
                hex for hex in placing.generate_places(game, units[0]) if not game.placing_ban(units, hex)
            )
            yield from (placed_at("place", units, hex) for hex in hexes)
        if "move" in self.verbs and game.is_stack(units):
            yield from (move.option for move in generate_moves(game, units))

    def unlisted(self, units: Sequence[str]) -> Iterator[Option]:
        """Further orders for these units, which are too particular for a list."""
        return iter(())

    def details(self, option: Option) -> Iterator[Detail]:
        return iter(())

    def suggested_set_up(self) -> Iterator[Option]:
        if "auto" in self.verbs and self.is_general and self._has_suggestion():
            yield Option("auto", "the suggested set-up for all that is not yet placed")

    def moves(self, id: str) -> Iterator[Move]:
        if not self.is_general:
            yield from (move for move in generate_moves(self.game, [id]) if self.hex in ("", move.path[-1]))
        # One step stands for all of a unit's moves. It varies, so that play from this list gets about.
        elif move := sample_move(self.game, id, self.game.state.turn + len(self.game.state.moved)):
            yield move

    def attacks(self) -> Iterator[Option]:
        if "attack" in self.verbs:
            attacks = self.combat.generate_attacks(self.side)
            yield from self.wanted(self.combat.option(lineup, odds) for lineup, odds in attacks)

    # Narrowing a list to what was asked for

    def own(self, units: Iterable[str]) -> list[str]:
        return [id for id in units if self.unit in ("", id) and self.forces.side(id) == self.side]

    def hexes(self, hexes: Iterable[Hex]) -> Iterator[Hex]:
        return (hex for hex in hexes if self.hex in ("", hex))

    def wanted(self, options: Iterable[Option]) -> Iterator[Option]:
        return (it for it in options if self.unit in ("", *it.units) and self.hex in ("", it.place))

    def sample(self, items: Iterable[T]) -> Iterator[T]:
        """One stands for all in the general list."""
        return islice(items, 1 if self.is_general else None)

    def _has_suggestion(self) -> bool:
        try:
            return bool(placing.suggest_places(self.game, self.game.unplaced()))
        except Illegal:
            return False
