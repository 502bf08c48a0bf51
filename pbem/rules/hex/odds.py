"""From a lineup to a column: strengths, terrain, special rules and the ends of the table."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.charts import parse_ratio
from pbem.engine.hexwar.combat import Lineup, as_modifiers
from pbem.engine.odds import DASHES, Change, Number, Odds, Outcome, Strength, total
from pbem.engine.orders import Ban
from pbem.engine.wording import show_number
from pbem.rules.hex.design.design import END_COLUMN, FORBIDDEN
from pbem.rules.hex.design.forms import DiceForm, Effect
from pbem.rules.hex.design.results import ATTACKER, Meaning
from pbem.rules.hex.design.switches import Air, Artillery, Combat, Overrun, Retreat
from pbem.rules.hex.design.tables import DesignedTable, Heading
from pbem.rules.hex.design.words import plain
from pbem.rules.hex.rules import DataRules

Effects = Mapping[str, Effect]
"""By cause."""


class Reading(NamedTuple):
    odds: Odds
    column: int = 0
    code: str = ""
    """The result of an attack that needs no dice."""


def is_barrage(game: DataRules, lineup: Lineup) -> bool:
    return not lineup.attackers and game.get(Artillery.own_table, lineup.side)


def adjacent_strength(game: DataRules, id: str) -> int:
    """A gun with no attack factor fights an adjacent enemy with its barrage."""
    face = game.forces.face(id)
    return face.factors.attack or (face.barrage if game.is_gun(id) else 0)


class Reckoning:
    """The odds of one lineup."""

    def __init__(self, game: DataRules, lineup: Lineup) -> None:
        self.game, self.lineup, self.side = game, lineup, lineup.side
        self.is_barrage = is_barrage(game, lineup)
        self.table = game.design.tables["barrage" if self.is_barrage else "combat"]
        self.guns = [id for id in lineup.support if game.forces.side(id) == self.side]
        self._lines = [""]
        self.ground = {id: self._benefits(id) for id in lineup.defenders}
        self.best = max(self.ground.values(), key=_rank, default={})

    def read(self) -> Reading:
        lineup = self.lineup
        attackers = (*map(self._attacker, (*lineup.attackers, *self.guns)), *self._air())
        fire = (Strength(id, self.game.forces.face(id).fire) for id in lineup.support if id not in self.guns)
        defenders = () if self.is_barrage else (*map(self._defender, lineup.defenders), *fire)
        effects = self._common_effects()
        odds = Odds(
            lineup.hex,
            attackers,
            defenders,
            shifts=as_modifiers({cause: effect.shift for cause, effect in effects.items()}),
            modifiers=as_modifiers({cause: effect.die for cause, effect in effects.items()}),
        )
        lines = self._lines[1:] or self._lines
        return min((self._on_line(odds, line) for line in lines), key=lambda reading: reading.column)

    # Terrain

    def _origin(self, id: str) -> Hex:
        return self.lineup.start or self.lineup.posts.get(id) or self.game.forces.place(id)

    def _effects(self, kinds: tuple[str, ...], defender: str) -> dict[str, Effect]:
        chart = self.game.map.chart
        columns = (it.heading for it in chart.fighters if not it.units or it.units.has(self.game, defender))
        heading = chart.barrage if self.is_barrage else next(columns, "")
        found = {chart.name(kind): chart.effects.get((kind, heading), Effect()) for kind in kinds}
        return {name: effect for name, effect in found.items() if effect != Effect()}

    def _crossed(self, attacker: str, defender: str) -> dict[str, Effect]:
        return self._effects(
            self.game.board.hexside(self._origin(attacker), self.game.forces.place(defender)), defender
        )

    def _benefits(self, defender: str) -> Effects:
        game, hex = self.game, self.game.forces.place(defender)
        found = self._effects((*game.map.kinds(hex), *game.board.routes_in(hex)), defender)
        crossings = [self._crossed(id, defender) for id in self.lineup.attackers]
        counted = game.get(Combat.hexsides, self.side)
        if counted == "all":
            crossed = min(crossings, key=_rank, default={})
        else:
            crossed = {name: effect for each in crossings for name, effect in each.items()}
        by_unit = _summed(crossings) if counted == "each" else {}
        found |= {name: it._replace(attack_times=1) for name, it in crossed.items() if name not in by_unit}
        found |= self._hindrance(hex)
        effects = (*found.values(), *crossed.values())
        self._lines += [effect.line for effect in effects if effect.line in self.table.lines and effect.line]
        if found and game.get(Combat.benefits, game.enemy(self.side)) == "best":
            found = max(({name: effect} for name, effect in found.items()), key=_rank)
        return found | by_unit

    def _hindrance(self, hex: Hex) -> dict[str, Effect]:
        game, kinds = self.game, self.game.get(Artillery.hindered_by, self.side)
        if not kinds or self.lineup.attackers:
            return {}
        passed = [kinds & game.map.kinds_between(self._origin(id), hex) for id in self.guns]
        if not passed or not all(passed):
            return {}
        return {f"fire over {game.map.chart.name(min(passed[0]))}": game.get(Artillery.hindrance, self.side)}

    # Strengths

    def _attacker(self, id: str) -> Strength:
        game = self.game
        printed = game.forces.face(id).barrage if id in self.guns else adjacent_strength(game, id)
        terrain = dict(self.best)
        for defender in self.lineup.defenders if id not in self.guns else ():
            crossed = self._crossed(id, defender)
            if game.get(Combat.hexsides, self.side) == "each":
                crossed = {name: _against_attacker(effect) for name, effect in crossed.items()}
            terrain |= crossed
        ground = ((cause, Effect(effect.attack_times)) for cause, effect in terrain.items())
        return self._strength(id, printed, [*ground, *game.every(Combat.attacking, id), *self._overrun()])

    def _defender(self, id: str) -> Strength:
        game = self.game
        effects = [*self.ground[id].items(), *game.every(Combat.defending, id)]
        if id in game.state.retreated and not game.get(Retreat.defends_again, game.forces.side(id)):
            effects = [("having retreated", Effect(0))]
        return self._strength(id, game.forces.factors(id).defence, effects)

    def _strength(self, id: str, printed: int, effects: Iterable[tuple[str, Effect]]) -> Strength:
        changes = [Change(cause, it.times, it.plus) for cause, it in effects if it.times != 1 or it.plus]
        value = Strength(id, printed, tuple(changes)).value
        rounding = self.game.get(Combat.fractions, self.game.forces.side(id))
        whole = max(
            0, value if rounding == "kept" else floor(value) if rounding == "dropped" else ceil(value)
        )
        if whole != value:
            changes.append(Change("rounding", plus=whole - value))
        return Strength(id, printed, tuple(changes))

    def _air(self) -> Iterator[Strength]:
        if strength := self.lineup.points * self.game.get(Air.effect, self.side).plus:
            yield Strength("air", strength)

    def _overrun(self) -> list[tuple[str, Effect]]:
        return [("overrunning", self.game.get(Overrun.effect, self.side))] if self.lineup.start else []

    def _common_effects(self) -> Effects:
        """Each setting counts once, however many units it is true of. Those of one name are told as one."""
        game, lineup, air = self.game, self.lineup, self.game.get(Air.effect, self.side)
        effects: dict[str, Effect] = {}
        for cause, effect in (
            *self.best.items(),
            *self._overrun(),
            *game.every(Combat.attacking, *lineup.attackers, *self.guns),
            *game.every(Combat.defending, *lineup.defenders),
            ("air", Effect(shift=air.shift * lineup.points, die=air.die * lineup.points)),
        ):
            other = effects.get(cause, Effect())
            effects[cause] = Effect(shift=effect.shift + other.shift, die=effect.die + other.die)
        return effects

    # The table

    def _on_line(self, odds: Odds, line: str) -> Reading:
        game, side, headings = self.game, self.side, self.table.lines[line]
        attack, defence, last = total(odds.attackers), total(odds.defenders), len(headings) - 1
        raw = self.table.place(attack, defence, line, nearest=game.get(Combat.rounding, side) == "nearest")
        below, above = game.get(Combat.below, side), game.get(Combat.above, side)
        if plain(above) != END_COLUMN and not self.is_barrage:
            raw += headings[-1].excess(attack - defence)
        base = min(max(raw, 0), last)
        is_capped = game.get(Combat.cap, side) == "before shifts"
        final = (base if is_capped else raw) + odds.shift
        odds = replace(odds, base_column=headings[base].text)
        if (final < 0 or (is_capped and raw < 0)) and plain(below) != END_COLUMN:
            if plain(below) != FORBIDDEN:
                return self._settled(odds, below, -1)
            why = f"{show_number(attack)} against {show_number(defence)} is worse than {headings[0].text}"
            odds = replace(odds, ban=game.ban(Combat.below, side, why, "Add units to the attack."))
        is_over = raw + odds.shift > last and (raw > last or not is_capped)
        if is_over and plain(above) != END_COLUMN and not self.lineup.limit and not self.is_barrage:
            return self._settled(odds, above, len(self.table.columns))
        heading = headings[min(max(final, 0), last)]
        chosen = self._chosen(headings, heading)
        if isinstance(chosen, Ban):
            odds, chosen = replace(odds, ban=chosen), heading
        chances = _chances(self.table, chosen.column, game.settings.fixed(Combat.dice), odds.modifier)
        outcomes = tuple(Outcome(code, chance, self.meaning(code)) for code, chance in chances.items())
        return Reading(replace(odds, column=chosen.text, outcomes=outcomes), chosen.column)

    def _chosen(self, headings: list[Heading], best: Heading) -> Heading | Ban:
        text = self.lineup.limit
        if not text:
            return best
        if not self.game.get(Combat.worse_odds, self.side):
            return self.game.ban(Combat.worse_odds, self.side, "the attacker may not choose the odds")
        ratio = parse_ratio(text) if self.table.is_ratio else None
        for heading in headings[: headings.index(best) + 1]:
            if plain(heading.text) == plain(text) or heading.least == ratio:
                return heading
        return self.game.ban(
            Combat.worse_odds, self.side, f"it may be fought at {best.text} or a worse column"
        )

    def _settled(self, odds: Odds, code: str, column: int) -> Reading:
        return Reading(
            replace(odds, outcomes=(Outcome(code, Fraction(1), self.meaning(code)),)), column, code
        )

    def meaning(self, code: str) -> str:
        return word_result(self.game, code, self.side, is_guns_alone=not self.lineup.attackers)


def word_result(game: DataRules, code: str, side: str, *, is_guns_alone: bool) -> str:
    """Guns that fire from afar suffer nothing."""
    effects = meaning_of(game, code, side, is_guns_alone=is_guns_alone).effects
    suffered = tuple(it for it in effects if it.who != ATTACKER or not is_guns_alone)
    if suffered == game.design.results[code].effects:
        return str(Meaning(suffered))
    why = "guns that fire from afar are not harmed" if effects else "it does not count when guns attack alone"
    return f"{Meaning(suffered)}, as {why}"


def with_code(code: str, meaning: str, joint: str) -> str:
    """A dash in the table is no code to read out."""
    return meaning if code in DASHES else f"{code}{joint}{meaning}"


def meaning_of(game: DataRules, code: str, side: str, *, is_guns_alone: bool) -> Meaning:
    counted = game.get(Artillery.alone_results, side)
    if is_guns_alone and counted is not None and plain(code) not in map(plain, counted):
        return Meaning()
    return game.design.results[code]


@lru_cache(maxsize=1024)
def _chances(table: DesignedTable, column: int, dice: DiceForm, modifier: int) -> dict[str, Fraction]:
    chances = table.chances(column, dice.number, dice.faces, dice.plus + modifier)
    return {code or "-": chance for code, chance in chances.items()}


def _summed(crossings: Iterable[Effects]) -> dict[str, Effect]:
    """All but the multipliers, once for each unit that crosses."""
    sums: dict[str, Effect] = {}
    for name, it in (item for crossed in crossings for item in crossed.items()):
        so_far = sums.get(name, Effect())
        sums[name] = Effect(
            plus=so_far.plus + it.plus, shift=so_far.shift + it.shift, die=so_far.die + it.die
        )
    return sums


def _against_attacker(effect: Effect) -> Effect:
    """Doubling the defender against one unit is halving that unit."""
    return Effect(attack_times=effect.attack_times / Fraction(effect.times or 1))


def _rank(effects: Effects) -> tuple[Number, list[Effect]]:
    """Of benefits that are worth the same, the multiplier counts as better, whichever was named first."""
    return sum(map(_worth, effects.values())), sorted(effects.values(), reverse=True)


def _worth(effect: Effect) -> Number:
    """To the defender, for comparing unlike benefits. A column counts as half as much again."""
    times = effect.times / Fraction(effect.attack_times or Fraction(1, 99))
    return times - 1 + Fraction(effect.plus + abs(effect.die), 4) - Fraction(effect.shift, 2)
