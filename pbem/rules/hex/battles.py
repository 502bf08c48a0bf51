"""Carrying out results: one battle at a time, and each of its effects in the designer's order."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from pbem.engine.grid import Hex
from pbem.engine.hexwar.pending import ResultQueue
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.wording import with_verb
from pbem.rules.hex import advances, victory
from pbem.rules.hex.combat import AUTOMATIC
from pbem.rules.hex.design.results import ATTACKER, DEFENDER, STRONGER, WEAKER, Consequence
from pbem.rules.hex.design.switches import Artillery, Combat, Losses, Retreat
from pbem.rules.hex.odds import adjacent_strength, meaning_of
from pbem.rules.hex.retreats import WITHDRAW
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.stacking import EXCESS
from pbem.rules.hex.state import Attack

STRENGTH = "strength"
"""The role of a loss that is counted in strength, and not in steps."""


def fighting_worth(game: DataRules, id: str, *, is_whole: bool) -> int:
    """What a unit, or its next step, counts for in the battle in hand."""
    battle, back = game.state.battles[0], game.forces.next_face(id)
    is_attacker = id in battle.attackers
    now = adjacent_strength(game, id) if is_attacker else game.forces.factors(id).defence
    left = 0 if is_whole or game.forces.steps(id) == 1 else back.factors[0 if is_attacker else 1]
    return max(0, ceil((now - left) * Fraction(*battle.scale.get(id, (1, 1)))))


def retreat_of(game: DataRules, units: Sequence[str], hexes: int, at: Hex, role: str = "") -> PendingResult:
    side = game.forces.side(units[0])
    steerer = side if game.get(Retreat.steered_by, side) == "owner" else game.enemy(side)
    return PendingResult("retreat", steerer, list(units), hexes, at, role)


class Battles(ResultQueue):
    """A result's `side` is who decides it, who is not always the owner of its units."""

    game: DataRules

    @property
    def battle(self) -> Attack:
        return self.game.state.battles[0]

    def settle(self) -> None:
        state = self.game.state
        while not state.outcome and (self.queue or state.battles):
            if not self.queue:
                self._go_on(self.battle)
            elif not self._settle(self.queue[0]):
                return

    def _ready(self) -> list[PendingResult]:
        return self.queue[:1]

    # A battle's effects

    def _go_on(self, battle: Attack) -> None:
        """Begin the next effect. After the last come the attacker's advance, and then the defender's."""
        game, side = self.game, self.game.phase.side
        if not battle.done:
            present = filter(self.forces.is_on_map, (*battle.attackers, *battle.defenders))
            battle.origins = {id: self.forces.place(id) for id in present}
            battle.strengths = self._strength(battle.attackers), self._strength(battle.defenders)
        effects, done = self._effects(battle), battle.done
        battle.done += 1
        if done < len(effects):
            for role in self._roles(battle, effects[done].who):
                self._begin(battle, role, effects[done])
        elif done < len(effects) + 2:
            victory.review(game)
            offer = advances.offer(game, battle, side if done == len(effects) else game.enemy(side))
            if offer and not game.state.outcome and battle.code != AUTOMATIC:
                self.queue.append(offer)
        else:
            game.state.battles.pop(0)

    def _strength(self, units: Sequence[str]) -> int:
        return sum(fighting_worth(self.game, id, is_whole=True) for id in units if self.forces.is_on_map(id))

    def _effects(self, battle: Attack) -> Sequence[Consequence]:
        game, side = self.game, self.game.phase.side
        if battle.code == AUTOMATIC:
            return [Consequence(DEFENDER, "eliminated")]
        effects = meaning_of(game, battle.code, side, is_guns_alone=not battle.attackers).effects
        attack, defence = battle.strengths
        for effect in (it for it in effects if it.kind == "match" and it.who in (ATTACKER, DEFENDER)):
            payer, own, other = (
                (side, attack, defence) if effect.who == ATTACKER else (game.enemy(side), defence, attack)
            )
            if own < other * effect.share and game.get(Losses.short, payer) == "no effect":
                return []
        return effects

    def _roles(self, battle: Attack, who: str) -> list[str]:
        """Of equal sides, both are the weaker."""
        attack, defence = battle.strengths
        if who not in (WEAKER, STRONGER):
            return [who]
        if attack == defence:
            return [DEFENDER, ATTACKER] if who == WEAKER else []
        return [ATTACKER if (attack < defence) == (who == WEAKER) else DEFENDER]

    def _begin(self, battle: Attack, role: str, effect: Consequence) -> None:
        game, hex = self.game, battle.hexes[0]
        side = game.phase.side if role == ATTACKER else game.enemy(game.phase.side)
        party = filter(self.forces.is_on_map, battle.attackers if role == ATTACKER else battle.defenders)
        units = [id for id in party if not game.is_among(Losses.immune, id)]
        chooser = side if game.get(Losses.chosen_by, side) == "owner" else game.enemy(side)
        if battle.code == AUTOMATIC and game.get(Combat.victim_removed, game.phase.side) != "at once":
            game.state.beaten += units
            game.forget()
        elif effect.kind == "eliminated":
            for id in units:
                self._note_payment(id, is_whole=True)
                game.eliminate(id)
        elif effect.kind == "mark" and (marked := self.forces.mark_all(units, effect.marker)):
            game.report(
                "status", f"{with_verb(marked, 'are')} {effect.marker}.", side, units=marked, path=[hex]
            )
        elif effect.kind == "retreat":
            self.queue += [retreat_of(game, units, effect.amount, hex)] if units else []
            guns = [id for id in battle.guns if self.forces.side(id) == side]
            if role == ATTACKER and guns and game.get(Artillery.may_retreat, side):
                self.queue.append(PendingResult("retreat", side, guns, effect.amount, hex, WITHDRAW))
        elif effect.kind == "match":
            owed = ceil(battle.paid.get(game.enemy(side), 0) * effect.share)
            self.queue.append(PendingResult("lose", chooser, units, owed, hex, STRENGTH))
        elif effect.kind != "mark":
            self.queue.append(PendingResult("lose", chooser, units, effect.amount, hex, effect.kind))

    # Losses

    def _note_payment(self, id: str, *, is_whole: bool) -> None:
        if self.game.state.battles:
            paid, side = self.battle.paid, self.forces.side(id)
            paid[side] = paid.get(side, 0) + fighting_worth(self.game, id, is_whole=is_whole)

    def _lose_step(self, pending: PendingResult, id: str) -> None:
        if pending.role == EXCESS:
            pending.count -= 1
            self.game.eliminate(id)
        else:
            self._note_payment(id, is_whole=False)
            super()._lose_step(pending, id)
