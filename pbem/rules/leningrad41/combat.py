"""Attacks and their results (rule 9)."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import ATTACK, DEFENCE, HALF, Lineup, units_in
from pbem.engine.hexwar.results import Fate, Result
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.hexwar.volleys import PlainCombat
from pbem.engine.odds import Number, Strength
from pbem.engine.orders import Ban
from pbem.rules.leningrad41 import strength
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import UNDER_WAY

_RETREATS, _HALVED = Fate(retreat=1), Fate(retreat=1, share=HALF)
_ELIMINATED = Fate(retreat=1, is_eliminated=True)
"""Its divisions leave cadres, which retreat."""

RESULTS = {
    "AE": ("attacker eliminated", Result(attacker=_ELIMINATED)),
    "AH": ("attacker half eliminated", Result(attacker=_HALVED)),
    "AR": ("attacker retreats", Result(attacker=_RETREATS)),
    "AS": ("attacker stopped", Result()),
    "EX": ("exchange", Result(_ELIMINATED, _ELIMINATED, exchange=Fraction(1))),
    "HX": ("half exchange", Result(_ELIMINATED, _ELIMINATED, exchange=HALF)),
    "DR": ("defender retreats", Result(defender=_RETREATS)),
    "DH": ("defender half eliminated", Result(defender=_HALVED)),
    "DE": ("defender eliminated", Result(defender=_ELIMINATED)),
}


class LeningradCombat(PlainCombat[LeningradRules]):
    refuses_low_odds = True

    # Who may take part

    def landing(self, hex: Hex) -> list[str]:
        """Those who have come down on an enemy hex from the sea or the air, and must attack it."""
        return [id for id in self.game.forces.at(UNDER_WAY) if self.game.state.bound[id] == hex]

    def target_ban(self, side: str, hex: Hex) -> Ban | None:
        """The odds against a hex are told even when it has had its attack, so `odds_ban` refuses that."""
        return None if self.game.is_enemy_held(hex, side) else super().target_ban(side, hex)

    def attacker_ban(self, id: str, hex: Hex, start: Hex = "") -> Ban | None:
        return None if id in self.landing(hex) else super().attacker_ban(id, hex, start)

    def crossing_ban(self, id: str, start: Hex, hex: Hex) -> Ban | None:
        """Any unit attacks wherever one on foot could go."""
        step = self.game.map.step(start, hex, 0)
        return step if isinstance(step, Ban) else None

    def line_up(self, side: str, hex: Hex, units: Sequence[str]) -> Lineup:
        landing = self.landing(hex)
        return super().line_up(side, hex, [*(id for id in units if id not in landing), *landing])

    def contacts(self, side: str) -> dict[Hex, list[str]]:
        found = super().contacts(side)
        for id in self.game.forces.at(UNDER_WAY):
            found.setdefault(self.game.state.bound[id], []).append(id)
        return found

    def is_in_contact(self, id: str, hex: Hex) -> bool:
        return id in self.landing(hex) or super().is_in_contact(id, hex)

    def declare_landings(self) -> None:
        game = self.game
        for hex in dict.fromkeys(game.state.bound.values()):
            if hex not in game.state.fought and game.is_enemy_held(hex, game.side):
                self.declare(self.line_up(game.side, hex, ()))

    # The odds

    def attack_strength(self, id: str, lineup: Lineup) -> Strength:
        place = self.origin(id, lineup)
        stack = [it for it in lineup.attackers if self.origin(it, lineup) == place]
        return strength.attacking(self.game, id, stack, place, lineup.hex)

    def defence_strength(self, id: str, lineup: Lineup) -> Strength:
        return strength.defending(self.game, id, lineup.hex)

    def support_strengths(self, side: str, lineup: Lineup) -> Iterable[Strength]:
        gunfire = () if side == lineup.side else strength.gunfire(self.game, lineup.hex, side)
        return (*strength.air_support(self.game, lineup.hex, side), *gunfire)

    def modifiers(self, lineup: Lineup) -> Mapping[str, int]:
        return strength.modifiers(self.game, lineup.hex, lineup.attackers)

    def odds_ban(self, lineup: Lineup, attack: Number, defence: Number) -> Ban | None:
        if (ban := self.repeat_ban(lineup.hex)) or self.landing(lineup.hex):
            return ban
        return super().odds_ban(lineup, attack, defence) if attack else self.low_odds_ban(attack, defence)

    # Results

    def read_result(self, code: str) -> Result:
        return RESULTS[code][1]

    def explain(self, code: str) -> str:
        return RESULTS[code][0]

    def carry_out(self, lineup: Lineup, result: Result) -> None:
        strengths = (self._printed_total(units_in(role, lineup), role) for role in (ATTACK, DEFENCE))
        super().carry_out(lineup, result.between(*strengths))

    def printed(self, id: str, role: str) -> int:
        """The strength by which a unit's loss is counted."""
        factors = self.game.forces.factors(id)
        return factors.attack if role == ATTACK else factors.defence

    def suffer(self, lineup: Lineup, role: str, fate: Fate) -> None:
        """Landing forces pay what the others cannot. A retreat leaves resource points behind."""
        game, units, owed = self.game, units_in(role, lineup), fate.losses
        ashore = [id for id in units if game.forces.is_on_map(id)]
        if fate.is_eliminated or owed >= self._printed_total(ashore, role):
            for id in (*ashore, *(id for id in units if id not in ashore)):
                if fate.is_eliminated or (owed > 0 and self.printed(id, role)):
                    owed -= self.printed(id, role)
                    game.lose_step(id)
        elif owed:
            side = game.forces.side(units[0])
            game.state.pending.append(PendingResult("lose", side, ashore, owed, lineup.hex, role))
        if fate.retreat:
            for id in units:
                if game.is_a(id, "resource") and game.forces.is_on_map(id):
                    game.eliminate(id)
            game.state.pending.append(self.demand("retreat", lineup, role, fate.retreat))

    def advance(self, lineup: Lineup, result: Result) -> PendingResult | None:
        """Under the standing order `guarded`, units leave a hex that is worth holding only for another."""
        game, units = self.game, list(lineup.attackers)
        if not result.exchange and not result.defender.retreat:
            return None
        posts = (*game.named.leningrad, game.named.kronshtadt, game.named.tallinn)
        if game.policy(lineup.side, "advance") == "guarded" and lineup.hex not in posts:
            units = [id for id in units if game.forces.place(id) not in posts]
        return PendingResult("advance", lineup.side, units, 1, lineup.hex)

    def _printed_total(self, units: Sequence[str], role: str) -> int:
        return sum(self.printed(id, role) for id in units)
