"""Attacks: who may make one, its odds, and what its result demands."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import DEFENCE, LEAVE_OUT, Lineup, halved, scaled
from pbem.engine.hexwar.results import Fate, Result
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.hexwar.terrain import Effect
from pbem.engine.hexwar.volleys import VolleyCombat
from pbem.engine.nodes import Dice, Roll
from pbem.engine.odds import Number, Odds, Outcome, Strength, show_outcomes
from pbem.engine.orders import Ban
from pbem.engine.wording import counted, listed, show_number
from pbem.rules.karelia44 import air, barrage, declared, volley
from pbem.rules.karelia44.errata import BEST_TERRAIN
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE, Attack

COORDINATED_HEXES = 2

_VOID = Outcome("-", Fraction(1), "no effect, under the low odds restriction")


class KareliaCombat(VolleyCombat[KareliaRules, Attack]):
    dice = 2
    rounds_to_nearest = True

    # Who may take part

    def target_ban(self, side: str, hex: Hex) -> Ban | None:
        if side == SOVIET and hex in self.game.ghosts():
            return Ban("3.3c", "it holds only a ghost", "Attack the Finns next to it.")
        return super().target_ban(side, hex)

    def unit_ban(self, id: str) -> Ban | None:
        game = self.game
        if not game.forces.factors(id).attack:
            rule = "2.2c" if game.is_hq(id) else "1.6a" if game.is_gun(id) else self.rule
            return Ban(rule, "it has no attack strength", LEAVE_OUT)
        if game.forces.has(id, WAVE) and game.phase.id != "exploitation":
            return Ban("2.7b", "the 2nd Wave may not fight before the Exploitation Phase", LEAVE_OUT)
        return super().unit_ban(id)

    def party_ban(self, lineup: Lineup) -> Ban | None:
        if ban := self.game.army_ban(lineup.attackers, "attack"):
            return ban
        if len(plain := self._uncoordinated(self.game.forces.by_place(lineup.attackers))) > COORDINATED_HEXES:
            why = f"at most two hexes that are not all Guards may attack one hex, and {listed(plain)} do"
            return Ban("2.5a", why, "Leave out the units of one of them.")
        return None

    def party(self, side: str, hex: Hex) -> list[str]:
        """The strongest that may attack the hex together."""
        game, able = self.game, self.able_attackers(side, hex)

        def power(party: Sequence[str]) -> Number:
            return sum(game.strength(id, "attack") for id in party)

        parties: list[list[str]] = []
        for army in dict.fromkeys(map(game.army, able)):
            stacks = game.forces.by_place(id for id in able if game.army(id) == army)
            spare = sorted(self._uncoordinated(stacks), key=lambda h: -power(stacks[h]))[COORDINATED_HEXES:]
            parties.append([id for place, stack in stacks.items() if place not in spare for id in stack])
        return max(parties, key=power, default=[])

    def _uncoordinated(self, stacks: Mapping[Hex, Sequence[str]]) -> list[Hex]:
        """The attacking hexes that count toward the Soviet limit: those with any unit other than Guards."""
        game = self.game
        if game.phase.side == FINNISH:
            return []
        return [hex for hex in stacks if not all(game.is_a(id, "guards") for id in game.forces.at(hex))]

    # The odds

    def attack_strength(self, id: str, lineup: Lineup) -> Strength:
        start = self.origin(id, lineup)
        stack = [other for other in lineup.attackers if self.origin(other, lineup) == start]
        crossed = [self._best(self.game.board.hexside(start, lineup.hex))]
        return self._strength(
            id, self.game.forces.factors(id).attack, self.game.joined(stack, start), crossed
        )

    def defence_strength(self, id: str, lineup: Lineup) -> Strength:
        return self._strength(id, self.game.forces.factors(id).defence, lineup.defenders, self._cover(lineup))

    def _strength(self, id: str, printed: int, stack: Sequence[str], terrain: Sequence[str]) -> Strength:
        """It allows for the DG that overstacking is about to bring."""
        game = self.game
        is_about_to_be_dg = len(stack) > STACKING_LIMIT and not game.forces.has(id, DG)
        multipliers = halved({**game.handicaps(id), "overstacking": is_about_to_be_dg})
        multipliers |= {declared.name_cause(game, kind): self._effect(kind).times for kind in terrain}
        return scaled(id, printed, multipliers)

    def shifts(self, lineup: Lineup) -> Mapping[str, int]:
        causes = self._shifts_by_key(lineup).items()
        return {**{declared.name_cause(self.game, key): shift for key, shift in causes}, "air": lineup.points}

    def _shifts_by_key(self, lineup: Lineup) -> dict[str, int]:
        """Of the hexsides that the attackers cross, the easiest counts."""
        starts = dict.fromkeys(self.origin(id, lineup) for id in lineup.attackers)
        crossings = (self._best(self.game.board.hexside(start, lineup.hex)) for start in starts)
        easiest = max(crossings, key=lambda kind: (self._effect(kind), kind))
        shifts = {
            kind: shift for kind in (*self._cover(lineup), easiest) if (shift := self._effect(kind).shift)
        }
        if lineup.side == SOVIET and self.game.state.is_offensive:
            shifts[declared.OFFENSIVE] = 1
        return shifts

    def _cover(self, lineup: Lineup) -> list[str]:
        """The kinds of terrain and line that the defenders have the benefit of."""
        game, terrain = self.game, self.game.board.terrain(lineup.hex)
        line = [game.map.line[lineup.hex]] if lineup.side == SOVIET and lineup.hex in game.map.line else []
        return (
            [self._best([*line, *terrain])] if game.corrects(BEST_TERRAIN) else [self._best(terrain), *line]
        )

    def _best(self, kinds: Sequence[str]) -> str:
        """The one that most favours the defender, if there are any."""

        def attackers_view(kind: str) -> tuple[int, Number]:
            shift, times = self._effect(kind)
            return shift, -max(times, Fraction(1) / (times or 1))

        return kinds[0] if len(kinds) == 1 else min(kinds, key=attackers_view, default="")

    def _effect(self, kind: str) -> Effect:
        return self.game.map.effects[kind] if kind else Effect()

    def work_out_odds(self, lineup: Lineup) -> Odds:
        odds = replace(super().work_out_odds(lineup), verb="overrun" if lineup.start else "attack")
        if declared.is_too_low(
            self.game, lineup.side, self.table.column(odds.attack, odds.defence), odds.shift
        ):
            return replace(odds, column="", outcomes=(_VOID,))
        return odds

    def notes(self, lineup: Lineup) -> Iterator[str]:
        defender = self.game.enemy(lineup.side)
        if count := air.spare(self.game, defender, lineup.points):
            points, policy = counted(count, "air point"), self.game.policy(defender, "air")
            yield f"The defender may shift it left with {points} (standing order: {policy})."

    def summary(self, odds: Odds) -> str:
        if odds.verb in ("barrage", "massive"):
            return declared.word_barrage(
                show_number(odds.attack) if odds.attackers else "", odds.column, odds.modifiers
            )
        strengths = f"{show_number(odds.attack)} against {show_number(odds.defence)}"
        return declared.word_attack(strengths, odds.base_column, odds.shifts, odds.column)

    def word_odds(self, odds: Odds) -> list[str]:
        title = declared.title(self.game, odds.verb, odds.target, [it.unit for it in odds.attackers])
        if odds.verb in ("barrage", "massive"):
            chances = show_outcomes(replace(it, result=it.meaning) for it in odds.outcomes)
        else:
            chances = show_outcomes(odds.outcomes) if odds.column else ["It would have no effect (2.5d)."]
        return [f"{title}: {self.summary(odds)}.", *chances, *odds.notes]

    # Declaring and rolling

    def commit(self, lineup: Lineup, odds: Odds) -> None:
        game = self.game
        attack = Attack(
            "overrun" if lineup.start else "attack",
            lineup.hex,
            lineup.attackers,
            column=self.table.columns.index(odds.base_column),
            shifts=declared.keep_shifts(game, self._shifts_by_key(lineup)),
            rounded_down=self.table.column(odds.attack, odds.defence),
            strengths=declared.keep_strengths(game, odds.attack, odds.defence),
            then=lineup.then,
        )
        air.spend(game, lineup.side, attack, lineup.points)
        volley.declare(game, attack)

    def rolls_for(self, attack: Attack) -> Sequence[Roll]:
        label = f"{declared.KINDS[attack.kind]} {attack.hex}"
        return [Roll(label, self.dice, side=self.game.phase.side, key=(attack.kind, attack.hex))]

    def fight(self, attack: Attack, dice: Iterator[Dice]) -> None:
        game, roll = self.game, next(dice)
        if attack.is_barrage:
            barrage.resolve(game, attack, roll)
            return
        column = declared.final_column(game, attack) or 0
        code = self.table.result(column, sum(roll))
        lineup = Lineup(
            game.phase.side, attack.hex, attack.units, list(game.forces.at(attack.hex)), then=attack.then
        )
        text = f"{declared.describe(game, attack)}. Rolled {sum(roll)}, {code}: {self.explain(code)}."
        self.report(lineup, text, roll, column, code)
        self.carry_out(lineup, self.read_result(code))

    # Results

    def read_result(self, code: str) -> Result:
        """Finnish attackers lose one step fewer where the loss is in brackets."""
        result = super().read_result(code)
        if result.is_bracketed and self.game.phase.side == FINNISH:
            return result._replace(
                attacker=result.attacker._replace(losses=max(0, result.attacker.losses - 1))
            )
        return result

    def demands(self, lineup: Lineup, role: str, fate: Fate) -> list[PendingResult]:
        """Finns in a defensive line may ignore one hex of a retreat. A saved retreat has no role."""
        may_stand = role == DEFENCE and lineup.side == SOVIET and lineup.hex in self.game.map.line
        losses = self.demand("lose", lineup, role, fate.losses)
        retreat = replace(
            self.demand("retreat", lineup, role, fate.retreat), role="", optional=int(may_stand)
        )
        return [pending for pending in (losses, retreat) if pending.count]

    def advance(self, lineup: Lineup, result: Result) -> PendingResult | None:
        """Units that can exploit may go as far as the defender is to retreat."""
        advance = super().advance(lineup, result)
        if advance is None or lineup.then == "hold":
            return None
        return replace(advance, count=max(1, result.defender.retreat), settled=lineup.then == "advance")
