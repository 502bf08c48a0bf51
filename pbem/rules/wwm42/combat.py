"""Attacks (S7), the air combat over them (S8), and Soviet armour's late start (33.69)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.combat import ATTACK, DEFENCE, Lineup, halved, scaled
from pbem.engine.hexwar.results import Fate, Result
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.hexwar.volleys import VolleyCombat
from pbem.engine.nodes import Dice, Roll
from pbem.engine.odds import Change, Odds, Outcome, Strength, percent, show_outcomes
from pbem.engine.orders import Ban
from pbem.engine.wording import listed, show_number, with_verb
from pbem.rules.wwm42 import air
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import (
    ARMOUR,
    ARTILLERY,
    BOMBERS,
    FIGHTER,
    FORT,
    GROUND,
    LEADER,
    MAJOR_FORT,
    MOUNTAIN,
    SHIPS,
)
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import turn_number
from pbem.rules.wwm42.state import AFLOAT, AXIS, OUT_OF_SUPPLY, SIBERIAN, SOVIET, Attack

SOVIET_ARMOUR_FROM = "JUL 1"


class WarCombat(VolleyCombat[WarRules, Attack]):
    refuses_low_odds = True

    def __init__(self, game: WarRules) -> None:
        super().__init__(game)
        self.air_table = DiceTable(game.pack.charts["air"])

    # Who may take part

    def unit_ban(self, id: str) -> Ban | None:
        if self.game.forces.kind[id] not in (*GROUND, *SHIPS):
            return Ban(self.rule, "it has no attack strength", "A leader helps the units in his hex unasked.")
        return super().unit_ban(id)

    def crossing_ban(self, id: str, start: Hex, hex: Hex) -> Ban | None:
        game = self.game
        if game.forces.kind[id] in SHIPS:
            return None
        if id in game.state.afloat and game.state.afloat[id].beach != hex:
            return Ban("S12", "it may attack only the hex that it planned to land in")
        if "sea" in game.board.hexside(start, hex):
            return Ban(self.rule, "open water lies between them")
        return area_ban(game, id, hex)

    def is_support(self, id: str) -> bool:
        return self.game.forces.kind[id] in (FIGHTER, *BOMBERS, *SHIPS)

    def support_ban(self, id: str, lineup: Lineup) -> Ban | None:
        if not self.game.forces.is_on_map(id):
            return Ban(self.rule, "it is not on the map")
        is_ship = self.game.forces.kind[id] in SHIPS
        return self.attacker_ban(id, lineup.hex) if is_ship else air.mission_ban(self.game, id, lineup.hex)

    # The odds

    def attack_strength(self, id: str, lineup: Lineup) -> Strength:
        game, forces, chart, hex = self.game, self.game.forces, self.game.map.chart, lineup.hex

        def kept(kind: str) -> Fraction:
            return Fraction(chart.number(kind, "Attack", 100), 100)

        is_at_home = forces.kind[id] == MOUNTAIN and game.map.is_a(hex, "mountain")
        ground = [] if is_at_home else [min(game.board.terrain(hex), key=kept)]
        terrain = {
            chart.name(kind): kept(kind) for kind in (*ground, *game.board.hexside(forces.place(id), hex))
        }
        causes = {"being out of supply": forces.has(id, OUT_OF_SUPPLY), "landing": forces.has(id, AFLOAT)}
        return scaled(id, forces.factors(id).attack, {**terrain, **halved(causes)})

    def support_strengths(self, side: str, lineup: Lineup) -> Iterable[Strength]:
        """The defender's ships in the hex or beside it fire unasked. An escort adds nothing."""
        game, forces = self.game, self.game.forces
        if side != lineup.side:
            near = (id for place in game.grid.within(lineup.hex, 1) for id in forces.friends_at(place, side))
            return [Strength(id, forces.factors(id).attack) for id in forces.only(near, *SHIPS)]
        guns = [Strength(id, forces.factors(id).attack) for id in forces.only(lineup.support, *SHIPS)]
        escorts = [Strength(id, 0) for id in forces.only(lineup.support, FIGHTER)]
        return [*guns, *self._bombs(forces.only(lineup.support, *BOMBERS)), *escorts]

    def _bombs(self, bombers: Sequence[str]) -> Iterator[Strength]:
        """Bad weather halves their sum, rounding down."""
        for count, id in enumerate(bombers):
            printed = self.game.forces.factors(id).attack
            added = air.bombing(self.game, bombers[: count + 1]) - air.bombing(self.game, bombers[:count])
            yield Strength(
                id, printed, (Change("the weather", plus=added - printed),) if added < printed else ()
            )

    def shifts(self, lineup: Lineup) -> Mapping[str, int]:
        forces, weather, attackers = self.game.forces, self.game.state.weather, lineup.attackers
        works = {"the fort": (FORT, -1), "the major fort": (MAJOR_FORT, -2)}
        shifts = {name: shift for name, (kind, shift) in works.items() if forces.has_work(lineup.hex, kind)}
        if shifts and forces.only(attackers, ARTILLERY):
            shifts["siege artillery"] = 1
        if weather == "mud":
            shifts["mud"] = -1
        if weather == "snow" and lineup.side == AXIS and "finnish" not in map(forces.nation, attackers):
            shifts["snow"] = -1
        if weather == "snow" and any(forces.has(id, SIBERIAN) for id in attackers):
            shifts["Siberians"] = 1
        return shifts

    def modifiers(self, lineup: Lineup) -> Mapping[str, int]:
        game, forces, hex = self.game, self.game.forces, lineup.hex
        is_open = set(game.board.terrain(hex)) <= {"clear", "town"} and game.state.weather in (
            "clear",
            "frost",
        )
        is_fortified = forces.has_work(hex, FORT) or forces.has_work(hex, MAJOR_FORT)
        is_led = any(forces.only(forces.at(forces.place(id)), LEADER) for id in lineup.attackers)
        return {
            "armour": 1 if is_open and not is_fortified and self._has_armour(lineup.attackers) else 0,
            "defending armour": -1 if is_open and self._has_armour(lineup.defenders) else 0,
            "a leader": 1 if is_led else 0,
            "a defending leader": -1 if forces.only(forces.at(hex), LEADER) else 0,
        }

    def _has_armour(self, units: Sequence[str]) -> bool:
        forces = self.game.forces
        if forces.side(units[0]) == SOVIET and self.game.state.turn < turn_number(SOVIET_ARMOUR_FROM):
            return False
        return bool(forces.only(units, ARMOUR))

    def work_out_odds(self, lineup: Lineup) -> Odds:
        """The outcomes allow for the bombers being turned back."""
        odds = super().work_out_odds(lineup)
        if not lineup.support:
            return odds
        attack, chances = self._as_declared(lineup, odds), dict[str, Fraction]()
        raids = self.air_table.chances(0, modifier=attack.air_modifier) if attack.interceptors else {}
        abort = sum((chance for result, chance in raids.items() if "abort" in result), Fraction(0))
        for column, weight in ((attack.unbombed_column, abort), (attack.column, 1 - abort)):
            for code, chance in self.table.chances(column, modifier=attack.modifier).items():
                chances[code] = chances.get(code, 0) + weight * chance
        stage = Outcome("the bombers abort", abort, f"leaving {self.table.columns[attack.unbombed_column]}")
        return replace(
            odds,
            attackers=tuple(sorted(odds.attackers, key=lambda it: lineup.named.index(it.unit))),
            outcomes=tuple(Outcome(code, it, self.explain(code)) for code, it in chances.items() if it),
            stages=(stage,) if abort else (),
        )

    def notes(self, lineup: Lineup) -> Iterator[str]:
        if interceptors := self._interceptors(lineup):
            yield f"{listed(interceptors)} will intercept."

    def summary(self, odds: Odds) -> str:
        return odds.column

    def word_odds(self, odds: Odds) -> list[str]:
        if odds.ban:
            raise odds.ban.error(f"{odds.target} cannot be attacked")
        heading = f"{listed(it.unit for it in odds.attackers)} against {self._describe(odds, odds.notes)}"
        stages = (f"{percent(it.chance)}% of the time {it.result}, {it.meaning}." for it in odds.stages)
        return [heading, *stages, *show_outcomes(odds.outcomes)]

    def _describe(self, odds: Odds, notes: Iterable[str]) -> str:
        defenders = self.game.forces.only((it.unit for it in odds.defenders), *GROUND)
        reasons = [
            f"{abs(it.amount)} {'right' if it.amount > 0 else 'left'} for {it.cause}" for it in odds.shifts
        ]
        reasons += [f"die {it.amount:+} for {it.cause}" for it in odds.modifiers]
        text = f"{listed(defenders)} in {self.game.board.name(odds.target)}: {show_number(odds.attack)} "
        text += f"against {odds.defence}, on the {odds.column} column"
        return " ".join((f"{text} ({'; '.join(reasons)})." if reasons else f"{text}.", *notes))

    # Declaring

    def commit(self, lineup: Lineup, odds: Odds) -> None:
        attack, units = self._as_declared(lineup, odds), lineup.named
        text = f"{with_verb(units, 'attack')} {self._describe(odds, self.notes(lineup))}"
        air.fly(self.game, (*attack.wings, *attack.interceptors))
        self.add(attack, lineup.hex, units)
        self.game.report("attack", text, lineup.side, units=units, path=[lineup.hex])

    def _as_declared(self, lineup: Lineup, odds: Odds) -> Attack:
        forces, interceptors = self.game.forces, self._interceptors(lineup)
        escorts, bombers = forces.only(lineup.support, FIGHTER), forces.only(lineup.support, *BOMBERS)
        ours, theirs = (sum(forces.factors(id).defence for id in wings) for wings in (escorts, interceptors))
        unbombed = replace(lineup, support=forces.only(lineup.support, *SHIPS))
        return Attack(
            lineup.hex,
            tuple(lineup.attackers),
            tuple(lineup.defenders),
            self.table.columns.index(odds.column),
            odds.modifier,
            wings=(*escorts, *bombers),
            interceptors=tuple(interceptors),
            air_modifier=ours - theirs,
            unbombed_column=self.table.columns.index(
                (super().work_out_odds(unbombed) if bombers else odds).column
            ),
        )

    def _interceptors(self, lineup: Lineup) -> list[str]:
        is_raided = self.game.forces.only(lineup.support, *BOMBERS)
        return air.interceptors(self.game, self.game.enemy(lineup.side), lineup.hex) if is_raided else []

    # Resolving

    def rolls_for(self, attack: Attack) -> Sequence[Roll]:
        side, hex = self.game.phase.side, attack.hex
        in_the_air = Roll(f"Air combat over {hex}", side=side, key=("air-combat", hex))
        on_the_ground = Roll(f"Attack on {hex}", side=side, key=("attack", hex))
        return [in_the_air, on_the_ground] if attack.interceptors else [on_the_ground]

    def fight(self, attack: Attack, dice: Iterator[Dice]) -> None:
        game, hex = self.game, attack.hex
        is_bombed = not attack.interceptors or self._fight_in_the_air(attack, next(dice))
        column, roll = attack.column if is_bombed else attack.unbombed_column, next(dice)
        code = self.table.result(column, roll[0] + attack.modifier)
        result = self.read_result(code)
        stands = bool(result.defender.retreat) and game.forces.has_work(hex, MAJOR_FORT)
        text = f"Attack on {game.board.name(hex)} at {self.table.columns[column]}: "
        text += f"{_rolled(roll, attack.modifier)} gives {code}, so {self.explain(code, stands=stands)}."
        lineup = Lineup(game.phase.side, hex, list(attack.attackers), list(attack.defenders))
        self.report(lineup, text, roll, column, code)
        self.carry_out(
            lineup, result._replace(defender=Fate(result.defender.losses + 1)) if stands else result
        )

    def _fight_in_the_air(self, attack: Attack, roll: Dice) -> bool:
        """Say whether the bombers get through."""
        result = self.air_table.result(0, roll[0] + attack.air_modifier)
        outcome = "the bombers are turned back" if "abort" in result else "the bombers get through"
        text = f"Air combat over {attack.hex}: {_rolled(roll, attack.air_modifier)}, and {outcome}."
        self.game.report("air", text, self.game.phase.side, path=[attack.hex], dice=roll)
        for code, wings in (("A1", attack.wings), ("D1", attack.interceptors)):
            if code in result:
                self.game.lose_step(wings[0])
        return "abort" not in result

    def read_result(self, code: str) -> Result:
        """Only the defender ever retreats, so `A1 R` means `A1 DR`."""
        return super().read_result(code if "D" in code else code.replace("R", "DR"))

    def explain(self, code: str, *, stands: bool = False) -> str:
        attacker, defender, *_ = self.read_result(code)
        effects = {
            f"the attacker loses {attacker.losses}": attacker.losses,
            f"the defender loses {defender.losses}": defender.losses,
            "the major fort holds, for a step" if stands else "the defender retreats": defender.retreat,
        }
        return listed([effect for effect, applies in effects.items() if applies] or ["nothing happens"])

    def demands(self, lineup: Lineup, role: str, fate: Fate) -> list[PendingResult]:
        """A saved state holds the defender's retreat even when it is of no hexes."""
        losses = self.demand("lose", lineup, role, fate.losses)
        return [losses, self.demand("retreat", lineup, role, fate.retreat)] if role == DEFENCE else [losses]

    def advance(self, lineup: Lineup, result: Result) -> PendingResult | None:
        return self.demand("advance", lineup, ATTACK, 1)


def _rolled(roll: Dice, modifier: int) -> str:
    return f"a roll of {roll[0]}" + (f" {modifier:+}" if modifier else "")
