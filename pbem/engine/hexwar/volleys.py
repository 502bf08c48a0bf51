"""Attacks whose odds are fixed as they are declared, and whose dice are all rolled in one exchange."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Combat, G, Lineup
from pbem.engine.hexwar.state import Attack
from pbem.engine.nodes import Dice, Roll
from pbem.engine.odds import Odds, show_chance, show_shift
from pbem.engine.wording import listed, show_number, with_verb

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

    def add(self, attack: A, hex: Hex, units: Sequence[str]) -> None:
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


class PlainCombat(VolleyCombat[G, Attack]):
    """A whole attack procedure: one roll for each attack, on the column that it was declared at."""

    def summary(self, odds: Odds) -> str:
        """`12 to 4 is 3:1, 1L for woods: 2:1, +1 for armour`."""
        text = f"{show_number(odds.attack)} to {show_number(odds.defence)} is {odds.base_column}"
        if odds.shifts:
            text += f", {', '.join(map(show_shift, odds.shifts))}: {odds.column}"
        return text + "".join(f", {it.amount:+} for {it.cause}" for it in odds.modifiers)

    def word_odds(self, odds: Odds) -> list[str]:
        chances = (show_chance(it.chance, f"{it.result}: {it.meaning}") for it in odds.outcomes)
        return [self.summary(odds), *chances, *odds.notes]

    def commit(self, lineup: Lineup, odds: Odds) -> None:
        game, hex, units = self.game, lineup.hex, lineup.attackers
        self.add(Attack(hex, units, self.table.columns.index(odds.column), odds.modifier), hex, units)
        sides = f"{with_verb(units, 'attack')} {listed(lineup.defenders)}"
        text = f"{sides} in {game.board.name(hex)}: {self.summary(odds)}."
        game.report("attack", text, lineup.side, units=units, path=[hex])

    def rolls_for(self, attack: Attack) -> Sequence[Roll]:
        hex, column, side = attack.hex, self.table.columns[attack.column], self.game.phase.side
        return [Roll(f"Attack on {hex} at {column}", self.dice, self.faces, side, ("attack", hex, column))]

    def fight(self, attack: Attack, dice: Iterator[Dice]) -> None:
        game, side, roll = self.game, self.game.phase.side, next(dice)
        total = sum(roll) + attack.modifier
        code = self.table.result(attack.column, total)
        rolled = f"{sum(roll)}{attack.modifier:+} = {total}" if attack.modifier else total
        where = f"{game.board.name(attack.hex)} at {self.table.columns[attack.column]}"
        lineup = Lineup(side, attack.hex, attack.units, game.forces.enemies_at(attack.hex, side))
        text = f"The attack on {where} rolls {rolled}: {code}, {self.explain(code)}."
        self.report(lineup, text, roll, attack.column, code)
        self.carry_out(lineup, self.read_result(code))
