"""Declaring attacks and applying their results (rule 9)."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import show_chances
from pbem.engine.hexwar.factors import listed, show_number
from pbem.engine.hexwar.paths import Ban
from pbem.engine.hexwar.state import Duty
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Illegal, parse_hex, split_clauses
from pbem.rules.leningrad41.ground import Ground, Plan
from pbem.rules.leningrad41.state import UNDER_WAY, Attack
from pbem.rules.leningrad41.strength import air_support, attack_strength, defence_strength, gunfire, modifiers

RESULTS = {
    "AE": "attacker eliminated",
    "AH": "attacker half eliminated",
    "AR": "attacker retreats",
    "AS": "attacker stopped",
    "EX": "exchange",
    "HX": "half exchange",
    "DR": "defender retreats",
    "DH": "defender half eliminated",
    "DE": "defender eliminated",
}


class Odds(NamedTuple):
    attack: Fraction
    defence: Fraction
    column: int
    modifiers: dict[str, int]

    @property
    def modifier(self) -> int:
        return sum(self.modifiers.values())


def work_out(game: Ground, hex: Hex, units: Sequence[str]) -> Odds:
    """Aircraft and ships can at most double the strength that is on the ground."""
    side = game.forces.side(units[0])
    enemy = game.enemy(side)
    attack, defence = attack_strength(game, hex, game.forces.by_place(units)), defence_strength(game, hex)
    attack += min(attack, air_support(game, hex, side))
    defence += min(defence, air_support(game, hex, enemy) + gunfire(game, hex, enemy))
    return Odds(attack, defence, game.charts.combat.column(attack, defence), modifiers(game, hex, units))


def describe(game: Ground, odds: Odds) -> str:
    causes = "".join(f", {amount:+} for {cause}" for cause, amount in odds.modifiers.items())
    column = game.charts.combat.columns[odds.column]
    return f"{show_number(odds.attack)} to {show_number(odds.defence)} is {column}{causes}"


def assaulting(game: Ground, hex: Hex) -> list[str]:
    """Those who have come down on an enemy hex from the sea or the air, and must attack it."""
    return [id for id in game.forces.at(UNDER_WAY) if game.state.bound[id] == hex]


def read_attack(game: Ground, text: str) -> tuple[Hex, list[str]]:
    target, clauses = split_clauses(text, "with")
    hex, forces = parse_hex(game.grid, target), game.forces
    landing = assaulting(game, hex)
    near = (id for place in game.grid.neighbours(hex) for id in forces.friends_at(place, game.side))
    named = [id for id in near if not attacker_ban(game, id, hex)]
    if clauses:
        named = game.own_units(game.side, clauses["with"], on_map=False)
    if not forces.enemies_at(hex, game.side):
        raise Illegal("9A", f"no enemy unit is in {hex}", "`pbem options` lists the attacks.")
    units = [id for id in named if id not in landing]
    for id in units:
        if ban := attacker_ban(game, id, hex):
            raise ban.error(f"{id} cannot attack {hex}")
    if not units and not landing:
        raise Illegal("9A", f"no unit of yours can attack {hex}", "`pbem options` lists the attacks.")
    return hex, units + landing


def attacker_ban(game: Ground, id: str, hex: Hex) -> Ban | None:
    place = game.forces.place(id)
    if place not in game.grid.neighbours(hex):
        return Ban("9A", "it is not adjacent")
    if id in game.state.fought:
        return Ban("9A", "it has attacked already in this phase")
    if not game.forces.factors(id).attack:
        return Ban("9A", "it has no attack strength")
    step = game.theatre.step(place, hex, False)
    return step if isinstance(step, Ban) else None


def plan_attack(game: Ground, text: str) -> Plan:
    hex, units = read_attack(game, text)
    if hex in game.state.fought:
        raise Illegal(
            "9A", f"{hex} has been attacked already in this phase", "Name all attackers in one order."
        )
    odds, table = work_out(game, hex, units), game.charts.combat
    if (not odds.attack or odds.attack < table.ratios[0] * odds.defence) and not assaulting(game, hex):
        strengths = f"{show_number(odds.attack)} to {show_number(odds.defence)}"
        raise Illegal("9A", f"{strengths} against {hex} is worse than {table.columns[0]}", "Add attackers.")
    order = f"attack {hex} with {', '.join(units)}"
    return Plan(order, lambda: _declare(game, hex, units, odds), describe(game, odds))


def chances(game: Ground, text: str) -> list[str]:
    odds = work_out(game, *read_attack(game, text))
    found = game.charts.combat.chances(odds.column, 1, modifier=odds.modifier)
    return [describe(game, odds), *show_chances({f"{it}: {RESULTS[it]}": found[it] for it in found})]


def declare_assaults(game: Ground) -> None:
    for hex in dict.fromkeys(game.state.bound.values()):
        if hex not in game.state.fought and game.forces.enemies_at(hex, game.side):
            units = assaulting(game, hex)
            _declare(game, hex, units, work_out(game, hex, units))


def rolls(game: Ground) -> list[Roll]:
    attacks = ((it.hex, game.charts.combat.columns[it.column]) for it in game.state.attacks)
    return [
        Roll(f"Attack on {hex} at {odds}", side=game.side, key=("attack", hex, odds)) for hex, odds in attacks
    ]


def resolve(game: Ground, dice: Sequence[Dice]) -> None:
    attacks, game.state.attacks = game.state.attacks, []
    for attack, roll in zip(attacks, dice, strict=True):
        result = game.charts.combat.result(attack.column, roll[0] + attack.modifier)
        total = f"{roll[0]}{attack.modifier:+} = {roll[0] + attack.modifier}" if attack.modifier else roll[0]
        where = f"{game.board.name(attack.hex)} at {game.charts.combat.columns[attack.column]}"
        text = f"The attack on {where} rolls {total}: {result}, {RESULTS[result]}."
        game.report("combat", text, game.side, units=attack.units, path=[attack.hex], dice=roll)
        _apply(game, attack, result)


def printed(game: Ground, id: str, role: str) -> int:
    """The strength by which a unit's loss is counted."""
    factors = game.forces.factors(id)
    return factors.attack if role == "attack" else factors.defence


def cheapest_losses(game: Ground, duty: Duty, candidates: Sequence[str]) -> Sequence[str]:
    """The units that pay a loss with the least to spare, and of those the fewest."""
    ways: dict[int, tuple[str, ...]] = {0: ()}
    for id in candidates:
        for total, units in list(ways.items()):
            more = total + printed(game, id, duty.role)
            if total < duty.count and (more not in ways or len(units) + 1 < len(ways[more])):
                ways[more] = (*units, id)
    return ways[min((total for total in ways if total >= duty.count), default=0)]


def _declare(game: Ground, hex: Hex, units: Sequence[str], odds: Odds) -> None:
    game.state.fought += [hex, *units]
    game.state.attacks.append(Attack(hex, list(units), odds.column, odds.modifier))
    sides = f"{listed(units)} {'attack' if units[1:] else 'attacks'} {listed(game.forces.at(hex))}"
    text = f"{sides} in {game.board.name(hex)}: {describe(game, odds)}."
    game.report("attack", text, game.side, units=units, path=[hex])


def _apply(game: Ground, attack: Attack, result: str) -> None:
    sides = {"defence": list(game.forces.at(attack.hex)), "attack": attack.units}
    strength = {role: sum(printed(game, id, role) for id in units) for role, units in sides.items()}
    for role, units in sides.items():
        own, other = strength[role], strength["attack" if role == "defence" else "defence"]
        if result.endswith("X") and own > other:
            _suffer(game, attack.hex, role, units, other if result == "EX" else -(-other // 2))
        elif result.endswith("X") or (result[0] == role[0].upper() and result != "AS"):
            loss = {"R": 0, "H": -(-own // 2)}.get(result[1])
            _suffer(game, attack.hex, role, units, loss)
            _fall_back(game, attack.hex, role, units)
    if result[0] != "A":
        game.state.duties.append(Duty("advance", game.side, _free_to_advance(game, attack), 1, attack.hex))


def _free_to_advance(game: Ground, attack: Attack) -> list[str]:
    """Under the standing order `guarded`, units leave a hex that is worth holding only for another."""
    posts = (*game.named.leningrad, game.named.kronshtadt, game.named.tallinn)
    if game.policy(game.side, "advance") != "guarded" or attack.hex in posts:
        return list(attack.units)
    return [id for id in attack.units if game.forces.place(id) not in posts]


def _suffer(game: Ground, hex: Hex, role: str, units: Sequence[str], loss: int | None) -> None:
    """Lose so much strength, or with None every unit. Landing forces pay what the others cannot."""
    ashore = [id for id in units if game.forces.is_on_map(id)]
    strength = sum(printed(game, id, role) for id in ashore)
    if loss is not None and loss < strength:
        if loss:
            game.state.duties.append(Duty("lose", game.forces.side(units[0]), ashore, loss, hex, role))
        return
    for id in (*ashore, *(id for id in units if id not in ashore)):
        if loss is None or (loss > 0 and printed(game, id, role)):
            loss = None if loss is None else loss - printed(game, id, role)
            game.lose_step(id)


def _fall_back(game: Ground, hex: Hex, role: str, units: Sequence[str]) -> None:
    """Resource points are left behind. Position AA goes back with the rest."""
    for id in units:
        if game.is_a(id, "resource") and game.forces.is_on_map(id):
            game.eliminate(id)
    game.state.duties.append(Duty("retreat", game.forces.side(units[0]), list(units), 1, hex, role))
