"""Attacks (S7), the air combat over them (S8), and Soviet armour's late start (33.69)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import CombatTable, DiceTable, show_chances
from pbem.engine.hexwar.factors import listed, show_number
from pbem.engine.hexwar.paths import Ban
from pbem.engine.hexwar.player import contacts
from pbem.engine.hexwar.state import Duty
from pbem.engine.nodes import Dice, Roll
from pbem.rules.wwm42 import air
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.campaign import Campaign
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
from pbem.rules.wwm42.scenario import Result, parse_result, turn_number
from pbem.rules.wwm42.state import AFLOAT, AXIS, OUT_OF_SUPPLY, SIBERIAN, SOVIET, Attack

RULE = "S7"
SOVIET_ARMOUR_FROM = "JUL 1"
HALF = Fraction(1, 2)


class Assessment(NamedTuple):
    attack: Attack
    strength: Fraction
    defence: int
    reasons: list[str]
    """Each column shift and die modifier, in words."""


class Combat:
    def __init__(self, game: Campaign) -> None:
        self.game = game
        self.table = CombatTable(game.pack.charts["combat"])
        self.air_table = DiceTable(game.pack.charts["air"])

    # Declaring

    def assess(self, hex: Hex, units: Sequence[str]) -> Assessment | Ban:
        """What an attack by these ground units, wings and ships would be. Changes nothing."""
        game, forces, side = self.game, self.game.forces, self.game.phase.side
        attackers, defenders = forces.only(units, *GROUND), forces.enemies_at(hex, side)
        if not defenders:
            return Ban(RULE, "no enemy ground unit is there")
        if hex in game.state.fought:
            return Ban(RULE, "it has already been attacked in this phase")
        if ban := next(filter(None, (self.joining_ban(id, hex) for id in units)), None):
            return ban
        if not attackers:
            return Ban(RULE, "an attack needs a ground unit")
        ground = sum((self._strength(id, hex) for id in attackers), Fraction(0))
        gunfire = sum(forces.factors(id).attack for id in forces.only(units, *SHIPS))
        strength, unbombed = (
            ground + min(ground, Fraction(gunfire + bombs)) for bombs in (air.bombing(game, units), 0)
        )
        defence = self._defence(hex, defenders)
        if strength < self.table.ratios[0] * defence:
            odds = f"{show_number(strength)} against {defence}"
            return Ban(RULE, f"{odds} is under {self.table.columns[0]}", "Add units to the attack.")
        shifts, modifiers = self._shifts(hex, attackers), self._modifiers(hex, attackers, defenders)
        column, unbombed_column = (
            self.table.shifted(self.table.column(total, defence), sum(shifts.values()))
            for total in (strength, unbombed)
        )
        escorts, bombers = forces.only(units, FIGHTER), forces.only(units, *BOMBERS)
        interceptors = air.interceptors(game, game.enemy(side), hex) if bombers else []
        edge = sum(
            forces.factors(id).defence * (1 if id in escorts else -1) for id in (*escorts, *interceptors)
        )
        attack = Attack(
            *(hex, tuple(attackers), tuple(defenders), column, sum(modifiers.values())),
            *((*escorts, *bombers), tuple(interceptors), edge, unbombed_column),
        )
        reasons = [f"{abs(n)} {'right' if n > 0 else 'left'} for {why}" for why, n in shifts.items()]
        reasons += [f"die {n:+} for {why}" for why, n in modifiers.items()]
        return Assessment(attack, strength, defence, reasons)

    def joining_ban(self, id: str, hex: Hex) -> Ban | None:
        """Why a unit on the map may take no part in an attack on a hex."""
        game, kind, start = self.game, self.game.forces.kind[id], self.game.forces.place(id)
        if kind in (FIGHTER, *BOMBERS):
            return air.mission_ban(game, id, hex)
        if kind not in (*GROUND, *SHIPS) or not game.forces.factors(id).attack:
            return Ban(RULE, f"{id} has no attack strength", "A leader helps the units in his hex unasked.")
        if id in game.state.fought:
            return Ban(RULE, f"{id} has already attacked in this phase")
        if hex not in game.grid.neighbours(start):
            return Ban(RULE, f"{id} in {start} is not next to it")
        if kind in SHIPS:
            return None
        if id in game.state.afloat and game.state.afloat[id].beach != hex:
            return Ban("S12", f"{id} may attack only the hex that it planned to land in")
        if "sea" in game.board.hexside(start, hex):
            return Ban(RULE, f"open water lies between it and {id}")
        return area_ban(game, id, hex)

    def party(self, hex: Hex) -> list[str]:
        """Every ground unit that can join an attack on a hex."""
        game = self.game
        near = (
            id for place in game.grid.neighbours(hex) for id in game.forces.friends_at(place, game.phase.side)
        )
        return [id for id in game.forces.only(near, *GROUND) if not self.joining_ban(id, hex)]

    def generate_attacks(self) -> Iterator[Assessment]:
        """For each hex that can be attacked, the attack by all the ground units beside it."""
        for hex in contacts(self.game, self.game.phase.side):
            if isinstance(assessment := self.assess(hex, self.party(hex)), Assessment):
                yield assessment

    def checked(self, hex: Hex, units: Sequence[str]) -> Assessment:
        assessment = self.assess(hex, units)
        if isinstance(assessment, Ban):
            raise assessment.error(f"{hex} cannot be attacked")
        return assessment

    def declare(self, hex: Hex, units: Sequence[str]) -> str:
        game, assessment = self.game, self.checked(hex, units)
        attack = assessment.attack
        air.fly(game, (*attack.wings, *attack.interceptors))
        game.state.fought += [hex, *units]
        game.state.attacks.append(attack)
        text = f"{listed(units)} {'attack' if units[1:] else 'attacks'} {self.describe(assessment)}"
        game.report("attack", text, game.phase.side, units=units, path=[hex])
        return f"attack {hex} with {', '.join(units)}"

    def describe(self, assessment: Assessment) -> str:
        attack, strength, defence, reasons = assessment
        text = f"{listed(attack.defenders)} in {self.game.board.name(attack.hex)}: {show_number(strength)} "
        text += f"against {defence}, on the {self.table.columns[attack.column]} column"
        text += f" ({'; '.join(reasons)})." if reasons else "."
        return f"{text} {listed(attack.interceptors)} will intercept." if attack.interceptors else text

    def odds(self, hex: Hex, units: Sequence[str]) -> list[str]:
        assessment = self.checked(hex, units)
        attack = assessment.attack
        raids = self.air_table.chances(0, 1, modifier=attack.air_modifier) if attack.interceptors else {}
        turned_back = sum((chance for result, chance in raids.items() if "abort" in result), Fraction(0))
        chances: dict[str, Fraction] = {}
        for column, weight in ((attack.unbombed_column, turned_back), (attack.column, 1 - turned_back)):
            for result, chance in self.table.chances(column, 1, modifier=attack.modifier).items():
                chances[result] = chances.get(result, 0) + weight * chance
        lines = [f"{listed(units)} against {self.describe(assessment)}"]
        if turned_back:
            column_name = self.table.columns[attack.unbombed_column]
            lines.append(f"{round(turned_back * 100)}% of the time the bombers abort, leaving {column_name}.")
        return lines + show_chances({result: chance for result, chance in chances.items() if chance})

    def _strength(self, id: str, hex: Hex) -> Fraction:
        forces = self.game.forces
        strength = Fraction(forces.factors(id).attack)
        terrain, hexsides = self.game.theatre.effects(forces.place(id), hex)
        if forces.kind[id] != MOUNTAIN or "mountain" not in self.game.board.terrain(hex):
            strength *= Fraction(min(row.attack for row in terrain), 100)
        for row in hexsides:
            strength *= Fraction(row.attack, 100)
        return strength * HALF ** (forces.has(id, OUT_OF_SUPPLY) + forces.has(id, AFLOAT))

    def _defence(self, hex: Hex, defenders: Sequence[str]) -> int:
        """Ships in the hex or beside it add their guns, up to the defenders' own strength."""
        forces, side = self.game.forces, self.game.forces.side(defenders[0])
        ground = sum(forces.factors(id).defence for id in defenders)
        near = (
            id for place in (hex, *self.game.grid.neighbours(hex)) for id in forces.friends_at(place, side)
        )
        return ground + min(ground, sum(forces.factors(id).attack for id in forces.only(near, *SHIPS)))

    def _shifts(self, hex: Hex, attackers: Sequence[str]) -> dict[str, int]:
        forces, weather, side = self.game.forces, self.game.state.weather, self.game.phase.side
        shifts = {
            "the fort": -forces.has_work(hex, FORT),
            "the major fort": -2 * forces.has_work(hex, MAJOR_FORT),
        }
        shifts["siege artillery"] = int(any(shifts.values()) and bool(forces.only(attackers, ARTILLERY)))
        shifts["mud"] = -(weather == "mud")
        if weather == "snow":
            shifts["snow"] = -(side == AXIS and all(forces.nation(id) != "finnish" for id in attackers))
            shifts["Siberians"] = int(any(forces.has(id, SIBERIAN) for id in attackers))
        return {why: shift for why, shift in shifts.items() if shift}

    def _modifiers(self, hex: Hex, attackers: Sequence[str], defenders: Sequence[str]) -> dict[str, int]:
        game, forces = self.game, self.game.forces
        is_open = set(game.board.terrain(hex)) <= {"clear", "town"} and game.state.weather in (
            "clear",
            "frost",
        )
        is_fortified = forces.has_work(hex, FORT) or forces.has_work(hex, MAJOR_FORT)
        modifiers = {
            "armour": int(is_open and not is_fortified and self._has_armour(attackers)),
            "defending armour": -(is_open and self._has_armour(defenders)),
            "a leader": int(any(forces.only(forces.at(forces.place(id)), LEADER) for id in attackers)),
            "a defending leader": -bool(forces.only(forces.at(hex), LEADER)),
        }
        return {why: modifier for why, modifier in modifiers.items() if modifier}

    def _has_armour(self, units: Sequence[str]) -> bool:
        forces = self.game.forces
        if forces.side(units[0]) == SOVIET and self.game.state.turn < turn_number(SOVIET_ARMOUR_FROM):
            return False
        return bool(forces.only(units, ARMOUR))

    # Resolving

    def rolls(self) -> list[Roll]:
        side, rolls = self.game.phase.side, []
        for attack in self.game.state.attacks:
            if attack.interceptors:
                rolls.append(Roll(f"Air combat over {attack.hex}", side=side, key=("air-combat", attack.hex)))
            rolls.append(Roll(f"Attack on {attack.hex}", side=side, key=("attack", attack.hex)))
        return rolls

    def resolve(self, dice: Sequence[Dice]) -> None:
        faces = iter(dice)
        for attack in self.game.state.attacks:
            is_bombed = not attack.interceptors or self._fight_in_the_air(attack, next(faces))
            self._fight(attack, attack.column if is_bombed else attack.unbombed_column, next(faces))
        self.game.state.attacks = []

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

    def _fight(self, attack: Attack, column: int, roll: Dice) -> None:
        game, hex, side = self.game, attack.hex, self.game.phase.side
        code = self.table.result(column, roll[0] + attack.modifier)
        result = parse_result(code) or Result(0, 0, False)
        stands = result.retreat and game.forces.has_work(hex, MAJOR_FORT)
        effects = [f"the attacker loses {result.attacker}"] * bool(result.attacker)
        effects += [f"the defender loses {result.defender}"] * bool(result.defender)
        effects += [
            "the major fort holds, for a step" if stands else "the defender retreats"
        ] * result.retreat
        text = f"Attack on {game.board.name(hex)} at {self.table.columns[column]}: "
        text += f"{_rolled(roll, attack.modifier)} gives {code}, so {listed(effects or ['nothing happens'])}."
        game.report("combat", text, side, units=attack.attackers, path=[hex], dice=roll)
        enemy, attackers, defenders = game.enemy(side), attack.attackers, attack.defenders
        game.state.duties += [
            Duty("lose", enemy, list(defenders), result.defender + stands, hex, "defence"),
            Duty("retreat", enemy, list(defenders), result.retreat - stands, hex, "defence"),
            Duty("lose", side, list(attackers), result.attacker, hex, "attack"),
            Duty("advance", side, list(attackers), 1, hex, "attack"),
        ]


def _rolled(roll: Dice, modifier: int) -> str:
    return f"a roll of {roll[0]}" + (f" {modifier:+}" if modifier else "")
