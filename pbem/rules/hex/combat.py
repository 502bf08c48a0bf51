"""Who may attack, and declaring and rolling the attack."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import LEAVE_OUT, SEE_ATTACKS, Lineup
from pbem.engine.hexwar.volleys import VolleyCombat
from pbem.engine.nodes import Dice, Option, Roll
from pbem.engine.odds import Odds, Outcome, Strength, show_chance, show_shift
from pbem.engine.orders import (
    Ban,
    Unreadable,
    parse_hexes,
    parse_number,
    split_clauses,
    without_words,
)
from pbem.engine.wording import counted, listed, show_number, with_verb
from pbem.rules.hex import artillery, supply
from pbem.rules.hex.design.switches import Advance, Air, Artillery, Combat, Losses, Supply
from pbem.rules.hex.duties import Duties
from pbem.rules.hex.odds import Reading, Reckoning, adjacent_strength, is_barrage, with_code, word_result
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import Attack

AUTOMATIC = "automatic victory"
"""The code of a result that no table gives."""

MOST_HEXES = 6


class DataCombat(VolleyCombat[DataRules, Attack]):
    def __init__(self, game: DataRules) -> None:
        self.game, self.rule, self.table = game, game.cite("combat"), game.design.tables["combat"]

    @property
    def duties(self) -> Duties:
        return self.game.remembered("duties", lambda: Duties(self.game, self.may_attack))

    def may_attack(self, id: str, hex: Hex) -> bool:
        """As a unit in contact does, and not by fire."""
        side = self.game.forces.side(id)
        return not (
            self.attacker_ban(id, hex) or self.target_ban(side, hex) or self.fires_from_afar(id, [hex])
        )

    # Who may take part

    def repeat_ban(self, hex: Hex) -> Ban | None:
        game, side, there = self.game, self.game.phase.side, set(self.game.forces.at(hex))
        if not there.isdisjoint(game.state.beaten):
            return game.ban(Combat.victim_removed, side, "an automatic victory has already been won there")
        if game.get(Advance.then_out, game.enemy(side)) and there <= set(game.state.advanced):
            return game.ban(Advance.then_out, game.enemy(side), "the enemy there has just advanced")
        if game.get(Combat.once, side) != "attackers" and there <= set(game.state.attacked):
            return game.ban(Combat.once, side, "it has already been attacked in this phase", SEE_ATTACKS)
        if any(hex in attack.hexes and not attack.is_barrage for attack in self.declared):
            return Ban(self.rule, "an attack on it waits for its dice", SEE_ATTACKS)
        return None

    def unit_ban(self, id: str) -> Ban | None:
        game, side = self.game, self.game.forces.side(id)
        if not game.is_among(Combat.attackers, id):
            return game.ban(Combat.attackers, side, "it may not attack", LEAVE_OUT)
        if not game.is_combat_unit(id) or not adjacent_strength(game, id):
            return Ban(self.rule, "it has no attack strength", LEAVE_OUT)
        is_waiting = any(id in (*attack.attackers, *attack.guns) for attack in self.declared)
        if id in game.state.fought and (is_waiting or game.get(Combat.once, side) != "defenders"):
            return game.ban(Combat.once, side, "it has already attacked in this phase", LEAVE_OUT)
        if id in game.state.committed:
            return game.ban(Combat.automatic_victory, side, "it has won an automatic victory in this turn")
        if id in game.state.advanced and game.get(Advance.then_out, side):
            return game.ban(Advance.then_out, side, "it has just advanced", LEAVE_OUT)
        return game.phase_ban(id)

    def crossing_ban(self, id: str, start: Hex, hex: Hex) -> Ban | None:
        game, map, mover = self.game, self.game.map, self.game.mover(id)
        wall = map.chart.prohibited(map.unbridged(start, hex, mover), mover)
        if wall and not game.get(Combat.across_closed, id):
            return game.ban(
                Combat.across_closed, id, f"no attack crosses the {map.chart.name(wall)}", LEAVE_OUT
            )
        if not wall and not game.get(Combat.into_closed, id) and isinstance(map.step(start, hex, mover), Ban):
            return game.ban(
                Combat.into_closed, id, "it cannot attack a hex that it could not enter", LEAVE_OUT
            )
        return None

    def fires_from_afar(self, id: str, hexes: Sequence[Hex]) -> bool:
        game = self.game
        if not game.is_gun(id) or not game.forces.is_on_map(id):
            return False
        start = game.forces.place(id)
        is_close = any(
            hex in game.grid.neighbours(start) and not self.crossing_ban(id, start, hex) for hex in hexes
        )
        return not is_close or game.get(Artillery.own_table, game.forces.side(id))

    def support_ban(self, id: str, lineup: Lineup) -> Ban | None:
        game = self.game
        if lineup.others and not game.get(Artillery.several_hexes, lineup.side):
            return game.ban(Artillery.several_hexes, lineup.side, "guns fire on one hex alone", LEAVE_OUT)
        aims = [artillery.aim_ban(game, id, hex) for hex in lineup.hexes]
        return self.unit_ban(id) or artillery.gun_ban(game, id) or (aims[0] if all(aims) else None)

    def line_up(self, side: str, hex: Hex, units: Sequence[str], others: Sequence[Hex] = ()) -> Lineup:
        game, lineup = self.game, Lineup(side, hex, [], [], named=list(units), others=list(others))
        for id in units:
            (lineup.support if self.fires_from_afar(id, lineup.hexes) else lineup.attackers).append(id)
        for target in lineup.hexes:
            is_shelled = is_barrage(game, lineup) and lineup.support and game.forces.enemies_at(target, side)
            if ban := self._shelling_ban(target) if is_shelled else self.target_ban(side, target):
                raise ban.error(f"{target} cannot be attacked")
            lineup.defenders += game.forces.enemies_at(target, side)
        for id in units:
            bans = (
                [self.support_ban(id, lineup)]
                if id in lineup.support
                else [self.attacker_ban(id, target) for target in lineup.hexes]
            )
            if ban := next(filter(None, bans), None):
                raise ban.error(f"{id} cannot attack {listed(lineup.hexes)}")
        if ban := self.party_ban(lineup):
            raise ban.error(f"{listed(lineup.hexes)} cannot be attacked like that")
        return lineup

    def _shelling_ban(self, hex: Hex) -> Ban | None:
        is_shelled = set(self.game.forces.at(hex)) <= set(self.game.state.shelled)
        return Ban(self.game.cite("artillery"), "it has been fired on in this phase") if is_shelled else None

    def party_ban(self, lineup: Lineup) -> Ban | None:
        game, side = self.game, lineup.side
        if not lineup.named:
            return Ban(self.rule, "no unit can attack it", SEE_ATTACKS)
        if lineup.others and not game.get(Combat.several_hexes, side):
            return game.ban(Combat.several_hexes, side, "an attack is on one hex", "Give an order for each.")
        is_mixed = bool(lineup.support and lineup.attackers)
        if is_mixed and game.get(Artillery.own_table, side):
            return game.ban(
                Artillery.own_table, side, "guns fire by themselves", "Give them an order of their own."
            )
        if not lineup.attackers and lineup.others:
            return game.ban(Artillery.several_hexes, side, "guns alone fire on one hex")
        if not lineup.attackers and not game.get(Artillery.alone, side):
            return game.ban(Artillery.alone, side, "guns may not attack alone")
        if game.get(Combat.stacks_attack, side) == "together":
            stacks = (game.forces.friends_at(game.forces.place(id), side) for id in lineup.attackers)
            for id in (id for stack in stacks for id in stack if id not in lineup.named):
                if not self.attacker_ban(id, lineup.hex):
                    return game.ban(
                        Combat.stacks_attack, side, "units in one hex attack together", f"Add {id}."
                    )
        hexes = () if is_barrage(game, lineup) else lineup.hexes
        return artillery.number_ban(game, side, lineup.support) or self.duties.ban(lineup.named, hexes)

    def guns_for(self, side: str, hexes: Sequence[Hex]) -> list[str]:
        """As many as may join an attack, the strongest first."""
        game, lineup = self.game, Lineup(side, hexes[0], [], [], others=list(hexes[1:]))
        guns = game.remembered(("guns", side), lambda: list(filter(game.is_gun, game.forces.on_map(side))))
        able = (id for id in guns if self.fires_from_afar(id, hexes) and not self.support_ban(id, lineup))
        return sorted(able, key=lambda id: -game.forces.face(id).barrage)[: game.get(Artillery.most, side)]

    def adjacent_to(self, side: str, hexes: Sequence[Hex]) -> list[str]:
        able = (id for id in self.able_attackers(side, hexes[0]) if not self.fires_from_afar(id, hexes))
        return [id for id in able if not any(self.attacker_ban(id, hex) for hex in hexes[1:])]

    # The odds

    def read(self, lineup: Lineup) -> Reading:
        reading = Reckoning(self.game, lineup).read()
        odds = reading.odds
        if self.game.step.kind == "movement" and not lineup.start:
            reading = self._walk_over(odds)
        ban = reading.odds.ban or self._air_ban(lineup) or self._supply_ban(lineup, odds)
        return reading._replace(odds=replace(reading.odds, ban=ban))

    def work_out_odds(self, lineup: Lineup) -> Odds:
        return self.read(lineup).odds

    def _walk_over(self, odds: Odds) -> Reading:
        game, side = self.game, self.game.phase.side
        least, ban = game.get(Combat.automatic_victory, side), None
        if least is None or not odds.defenders or odds.attack < least * odds.defence:
            needed = game.setting(Combat.automatic_victory, side).text
            why = f"only an automatic victory is fought now, and that takes {needed}"
            ban = game.ban(Combat.automatic_victory, side, why, "Wait for the combat phase.")
        when = "" if game.get(Combat.victim_removed, side) == "at once" else " as the combat phase opens"
        outcomes = (Outcome(AUTOMATIC, Fraction(1), f"the defender is eliminated{when}"),)
        return Reading(replace(odds, column="", outcomes=outcomes, ban=ban), code=AUTOMATIC)

    def air_for(self, lineup: Lineup) -> int:
        """The most air points that an attack could have."""
        game, side = self.game, lineup.side
        is_near = any(game.is_at(Air.where, side, hex) for hex in lineup.hexes)
        return min(game.state.air.get(side, 0), game.get(Air.most, side)) if is_near else 0

    def _air_ban(self, lineup: Lineup) -> Ban | None:
        game, side = self.game, lineup.side
        if not lineup.points or lineup.points <= (most := self.air_for(lineup)):
            return None
        if most or not game.state.air.get(side):
            why = f"it can have {counted(most, 'air point')}"
            is_limit = most == game.get(Air.most, side)
            return game.ban(Air.most, side, why) if is_limit else game.ban(Air.points, side, why)
        return game.ban(Air.where, side, f"air points are used only at: {game.get(Air.where, side).text}")

    def _needs_counter(self, side: str, odds: Odds) -> bool:
        game, least = self.game, self.game.get(Supply.needed_from, side)
        return bool(game.get(Supply.counters, side).ids) and odds.attack >= (least or 0) * odds.defence

    def _supply_ban(self, lineup: Lineup, odds: Odds) -> Ban | None:
        game, side = self.game, lineup.side
        if not self._needs_counter(side, odds) or supply.counter_for(game, lineup):
            return None
        reach = counted(game.get(Supply.counter_range, side), "hex", "hexes")
        return game.ban(Supply.counters, side, f"at those odds it needs a supply counter within {reach}")

    def summary(self, odds: Odds) -> str:
        """`12 to 4 is 3:1, 1L for woods: 2:1, +1 for armour`."""
        strengths = show_number(odds.attack) + (f" to {show_number(odds.defence)}" if odds.defenders else "")
        shifts = "".join(f", {show_shift(shift)}" for shift in odds.shifts)
        if not odds.column:
            return f"{strengths}{shifts}, which needs no roll"
        text = f"{strengths} is {odds.base_column}{shifts}"
        text += f": {odds.column}" if odds.shifts or odds.column != odds.base_column else ""
        return text + "".join(f", {it.amount:+} for {it.cause}" for it in odds.modifiers)

    def word_odds(self, odds: Odds) -> list[str]:
        changes = [_word_change(it) for it in (*odds.attackers, *odds.defenders) if it.changes]
        chances = (show_chance(it.chance, with_code(it.result, it.meaning, ": ")) for it in odds.outcomes)
        refusal = [f"It cannot be made: {odds.ban.why} ({odds.ban.rule})."] if odds.ban else []
        return [f"Attack on {odds.target}: {self.summary(odds)}", *changes, *chances, *odds.notes, *refusal]

    def notes(self, lineup: Lineup) -> Iterator[str]:
        if guns := artillery.defensive_guns(self.game, _as_attack(lineup)):
            yield f"{listed(guns)} may yet fire in defence."

    # Declaring

    def read_attack(self, side: str, text: str) -> Lineup:
        game = self.game
        target, clauses = split_clauses(text, "with", "air", "at")
        hex, *others = dict.fromkeys(parse_hexes(game.grid, without_words(target, "and")))
        if len(others) >= MOST_HEXES:
            raise Unreadable(f"an attack is on {MOST_HEXES} hexes at most", "Give an order for each.")
        if "with" in clauses:
            units = game.own_units(side, clauses["with"])
        else:
            units = self.adjacent_to(side, [hex, *others]) or self.guns_for(side, [hex])
        lineup = self.line_up(side, hex, units, others)
        lineup.points = parse_number(clauses.get("air", "0"), "a number of air points")
        lineup.limit = clauses.get("at", "")
        return lineup

    def declare(self, lineup: Lineup) -> str:
        odds = self.work_out_odds(lineup)
        if odds.ban:
            raise odds.ban.error(f"{listed(lineup.hexes)} cannot be attacked")
        self.commit(lineup, odds)
        return self.option(lineup, odds).order

    def option(self, lineup: Lineup, odds: Odds) -> Option:
        order = f"attack {' '.join(lineup.hexes)} with {', '.join(lineup.named)}"
        order += (f" air {lineup.points}" if lineup.points else "") + (
            f" at {odds.column}" if lineup.limit else ""
        )
        return Option(order, self.summary(odds), units=tuple(lineup.named), target=lineup.hex)

    def commit(self, lineup: Lineup, odds: Odds) -> None:
        game, state, side, attack = self.game, self.game.state, lineup.side, _as_attack(lineup)
        units = [*lineup.attackers, *lineup.support]
        self._lock(attack, lineup)
        attack.is_barrage = is_barrage(game, lineup)
        (state.shelled if attack.is_barrage else state.attacked).extend(lineup.defenders)
        state.fought += units
        if attack.code == AUTOMATIC:
            state.committed += units
            state.moved += units
        if lineup.points:
            state.air[side] -= lineup.points
        counter = supply.counter_for(game, lineup) if self._needs_counter(side, odds) else None
        if counter and counter not in state.used:
            state.used.append(counter)
        attack.awaits_fire = attack.code != AUTOMATIC and bool(artillery.defensive_guns(game, attack))
        self.declared.append(attack)
        verb = "overrun" if lineup.start else "attack" if lineup.attackers else "bombard"
        where = listed(map(game.board.name, lineup.hexes))
        text = f"{with_verb(units, verb)} {listed(lineup.defenders)} in {where}: {self.summary(odds)}."
        game.report("attack", text, side, units=units, path=[lineup.hex])

    def _lock(self, attack: Attack, lineup: Lineup) -> Odds:
        odds, attack.column, attack.code = self.read(lineup)
        attack.heading, attack.modifier = odds.column, odds.modifier
        if self.game.get(Losses.exchange, lineup.side) == "modified":
            changed = (it for it in (*odds.attackers, *odds.defenders) if it.changes and it.printed)
            attack.scale = {it.unit: (Fraction(it.value) / it.printed).as_integer_ratio() for it in changed}
        return odds

    # Fire in defence

    @property
    def awaiting_fire(self) -> Attack | None:
        return next((attack for attack in self.declared if attack.awaits_fire), None) if self.is_due else None

    def add_fire(self, attack: Attack, guns: Sequence[str]) -> None:
        """Settle the defender's guns, which may be none; or raise `Illegal`."""
        game, side = self.game, self.game.enemy(self.game.phase.side)
        for id in guns:
            if ban := artillery.defence_ban(game, id, attack) or artillery.number_ban(game, side, guns):
                raise ban.error(f"{id} cannot fire in defence of {attack.hexes[0]}")
        attack.awaits_fire = False
        if guns:
            attack.guns += guns
            game.state.fired += guns
            hex, *others = attack.hexes
            lineup = Lineup(
                game.phase.side, hex, attack.attackers, attack.defenders, attack.guns, others=others
            )
            odds = self._lock(attack, replace(lineup, points=attack.air, limit=attack.limit))
            text = f"{with_verb(guns, 'fire')} in defence of {game.board.name(hex)}: {self.summary(odds)}."
            game.report("attack", text, side, units=guns, path=[hex])

    # Rolling

    def rolls_for(self, attack: Attack) -> Sequence[Roll]:
        dice, hex = self.game.settings.fixed(Combat.dice), attack.hexes[0]
        label, key = f"Attack on {listed(attack.hexes)} at {attack.heading}", ("attack", hex, attack.column)
        return [] if attack.code else [Roll(label, dice.number, dice.faces, self.game.phase.side, key)]

    def fight(self, attack: Attack, dice: Iterator[Dice]) -> None:
        game, side, roll = self.game, self.game.phase.side, () if attack.code else next(dice)
        text = f"The attack on {listed(map(game.board.name, attack.hexes))}"
        if roll:
            rolled = sum(roll) + game.settings.fixed(Combat.dice).plus
            table = game.design.tables["barrage" if attack.is_barrage else "combat"]
            attack.code = table.result(attack.column, rolled + attack.modifier) or "-"
            modified = f"{attack.modifier:+} = {rolled + attack.modifier}" if attack.modifier else ""
            text += f" at {attack.heading} rolls {rolled}{modified}"
        meaning = word_result(game, attack.code, side, is_guns_alone=not attack.attackers)
        text += f": {AUTOMATIC if attack.code == AUTOMATIC else with_code(attack.code, meaning, ', ')}."
        units = attack.attackers or attack.guns
        details = {"column": attack.heading, "result": attack.code}
        game.report(
            "combat", text, side, units=units, path=attack.hexes[:1], dice=roll, declared=False, **details
        )
        game.state.battles.append(attack)


def _word_change(strength: Strength) -> str:
    causes = listed(change.cause for change in strength.changes)
    return f"{strength.unit}: {strength.printed} counts as {show_number(strength.value)}, for {causes}."


def _as_attack(lineup: Lineup) -> Attack:
    units = list(lineup.attackers), list(lineup.defenders), list(lineup.support)
    return Attack(lineup.hexes, *units, start=lineup.start, air=lineup.points, limit=lineup.limit)
