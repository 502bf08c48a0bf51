"""Attacks whose odds are fixed as they are declared, and whose dice are all rolled in one exchange."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pbem.engine.hexwar.combat import Combat, G
from pbem.engine.nodes import Dice, Roll

A = TypeVar("A")


class VolleyCombat(Combat[G], Generic[G, A]):
    """`A` is the game's `Attack`, which its state keeps in a list called `attacks`."""

    @property
    def declared(self) -> list[A]:
        attacks: list[A] = self.game.state.attacks
        return attacks

    @property
    def is_due(self) -> bool:
        """Whether attacks wait for their dice, and no more can be declared first."""
        return bool(self.declared) and (self.game.state.ended or not self.game.has_volleys)

    def add(self, attack: A, hex: str, units: Sequence[str]) -> None:
        """Add an attack to the volley. Neither its hex nor its units can be in another in this phase."""
        self.game.state.fought += [hex, *units]
        self.declared.append(attack)

    def rolls(self) -> list[Roll]:
        return [roll for attack in self.declared for roll in self.rolls_for(attack)]

    def resolve(self, dice: Sequence[Dice]) -> None:
        rolls = iter(dice)
        for attack in self.declared:
            self.fight(attack, rolls)
        self.declared.clear()

    @abstractmethod
    def rolls_for(self, attack: A) -> Sequence[Roll]: ...

    @abstractmethod
    def fight(self, attack: A, dice: Iterator[Dice]) -> None:
        """Take the dice that `rolls_for` asked for, report them, and `carry_out` the result."""
