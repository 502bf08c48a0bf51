"""Attacks: who may make one, its odds, and what its result demands."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import show_chances
from pbem.engine.hexwar.factors import counted, listed
from pbem.engine.hexwar.paths import Ban
from pbem.engine.hexwar.player import contacts
from pbem.engine.hexwar.state import Duty
from pbem.engine.nodes import Dice
from pbem.engine.orders import Illegal
from pbem.rules.karelia44 import figures
from pbem.rules.karelia44.charts import Effect, parse_result
from pbem.rules.karelia44.errata import BEST_TERRAIN
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE, Fight

COORDINATED_HEXES = 2
LEAST_SOVIET_ODDS = 2


def attacker_ban(game: KareliaRules, id: str, start: Hex, target: Hex) -> Ban | None:
    """Why a unit in `start` may not attack or overrun the target."""
    if not game.forces.factors(id).attack:
        rule = "2.2c" if game.is_hq(id) else "1.6a" if game.is_gun(id) else "SCS combat"
        return Ban(rule, "it has no attack strength", "Leave it out.")
    if game.forces.has(id, WAVE) and game.phase.id != "exploitation":
        return Ban("2.7b", "the 2nd Wave may not fight before the Exploitation Phase", "Leave it out.")
    if id in game.state.fought:
        return Ban("SCS combat", "it has already attacked in this phase", "Leave it out.")
    if target not in game.grid.neighbours(start):
        return Ban("SCS combat", f"{start} is not next to it", "Leave the unit out.")
    step = game.ground.step(start, target, game.is_motorized(id))
    return Ban(step.rule, step.why, "Leave the unit out.") if isinstance(step, Ban) else None


def target_ban(game: KareliaRules, hex: Hex) -> Ban | None:
    if not game.forces.enemies_at(hex, game.phase.side):
        if hex in game.ghosts() and game.phase.side == SOVIET:
            return Ban("3.3c", "it holds only a ghost", "Attack the Finns next to it.")
        return Ban("SCS combat", "no enemy unit is there", "`pbem options` lists the targets.")
    if hex in game.state.fought:
        fix = "Name all its attackers in one order; `pbem undo` takes back an order that is not yet sent."
        return Ban("SCS combat", "it has already been attacked in this phase", fix)
    return None


def plan_attack(game: KareliaRules, hex: Hex, units: Sequence[str]) -> Fight:
    """The attack of the Combat Phase by these units, or `Illegal`."""
    if ban := target_ban(game, hex):
        raise ban.error(f"{hex} cannot be attacked")
    if not units:
        raise Illegal(
            "SCS combat", f"no unit next to {hex} can attack it", "`pbem options` lists the attacks."
        )
    for id in units:
        if ban := attacker_ban(game, id, game.forces.place(id), hex):
            raise ban.error(f"{id} cannot attack {hex}")
    if ban := game.army_ban(units, "attack"):
        raise ban.error()
    stacks = game.forces.by_place(units)
    if len(plain := _uncoordinated(game, stacks)) > COORDINATED_HEXES:
        why = f"at most two hexes that are not all Guards may attack one hex, and {listed(plain)} do"
        raise Illegal("2.5a", why, "Leave out the units of one of them.")
    return weigh(game, Fight("attack", hex, list(units)), stacks)


def best_party(game: KareliaRules, hex: Hex, units: Sequence[str]) -> list[str]:
    """The strongest of these units that may attack the hex together."""
    able = [id for id in units if not attacker_ban(game, id, game.forces.place(id), hex)]

    def power(party: Sequence[str]) -> Fraction | int:
        return sum(game.strength(id, "attack") for id in party)

    parties: list[list[str]] = []
    for army in dict.fromkeys(map(game.army, able)):
        stacks = game.forces.by_place(id for id in able if game.army(id) == army)
        spare = sorted(_uncoordinated(game, stacks), key=lambda h: -power(stacks[h]))[COORDINATED_HEXES:]
        parties.append([id for place, stack in stacks.items() if place not in spare for id in stack])
    return max(parties, key=power, default=[])


def generate_attacks(game: KareliaRules) -> Iterator[Fight]:
    """The strongest attack on each hex that can be attacked."""
    for hex, units in contacts(game, game.phase.side).items():
        if party := best_party(game, hex, units):
            yield plan_attack(game, hex, party)


def _uncoordinated(game: KareliaRules, stacks: Mapping[Hex, Sequence[str]]) -> list[Hex]:
    """The attacking hexes that count toward the Soviet limit: those that hold any unit other than Guards."""
    if game.phase.side == FINNISH:
        return []
    return [hex for hex in stacks if not all(game.has_flag(id, "guards") for id in game.forces.at(hex))]


# Odds


def weigh(game: KareliaRules, fight: Fight, stacks: Mapping[Hex, Sequence[str]]) -> Fight:
    """Fill in the odds of an attack made from these hexes."""
    ground, hex, side = game.ground, fight.hex, game.forces.side(fight.units[0])
    sides = {start: _best(game, game.board.hexside(start, hex)) for start in stacks}
    lines = [ground.line[hex]] if side == SOVIET and hex in ground.line else []
    if game.corrects(BEST_TERRAIN):
        terrain, line = _best(game, [*lines, *game.board.terrain(hex)]), Effect()
    else:
        terrain, line = _best(game, game.board.terrain(hex)), _best(game, lines)
    attack = sum(_total(game, stacks[start], start, "attack") * sides[start].factor for start in stacks)
    defence = _total(game, game.forces.at(hex), hex, "defence") * terrain.factor * line.factor
    crossing = max(sides.values())
    shifts = {effect.cause: effect.shift for effect in (terrain, line, crossing) if effect.shift}
    if side == SOVIET and game.state.is_offensive:
        shifts[figures.OFFENSIVE] = 1
    fight.shifts = figures.keep_shifts(game, shifts)
    fight.column = game.combat_table.column(attack, defence, nearest=True)
    fight.rounded_down = game.combat_table.column(attack, defence)
    fight.strengths = figures.keep_strengths(game, Fraction(attack), defence)
    return fight


def _best(game: KareliaRules, kinds: Sequence[str]) -> Effect:
    """The effect that most favours the defender."""
    effects = (game.ground.effects[kind] for kind in kinds)
    return min(effects, key=lambda e: (e.shift, -max(e.factor, 1 / (e.factor or 1))), default=Effect())


def _total(game: KareliaRules, units: Sequence[str], hex: Hex, factor: str) -> Fraction:
    """The strength of units in a hex, allowing for the DG that overstacking is about to bring."""
    is_overstacked = len(game.joined(units, hex)) > STACKING_LIMIT
    halves = (2 if is_overstacked and not game.forces.has(id, DG) else 1 for id in units)
    return sum((game.strength(id, factor) / half for id, half in zip(units, halves, strict=True)), Fraction())


def final_column(game: KareliaRules, fight: Fight, more_air: int = 0) -> int | None:
    """The column that an attack is fought on, or None if the low odds restriction makes it void."""
    table, shift = game.combat_table, fight.shift + fight.air + more_air
    is_restricted = game.forces.side(fight.units[0]) == SOVIET and not game.state.is_offensive
    if is_restricted and table.ratios[table.shifted(fight.rounded_down, shift)] < LEAST_SOVIET_ODDS:
        return None
    return table.shifted(fight.column, shift)


def show_odds(game: KareliaRules, fight: Fight) -> str:
    """`15 against 5, column 3:1, 1L for marsh, 2R for air: 4:1`."""
    table = game.combat_table
    causes = {**figures.show_shifts(game, fight), "air": fight.air}.items()
    shifts = [f"{abs(shift)}{'R' if shift > 0 else 'L'} for {cause}" for cause, shift in causes if shift]
    text = ", ".join([figures.show_strengths(fight), f"column {table.columns[fight.column]}", *shifts])
    column = final_column(game, fight)
    if column is None:
        return f"{text}: less than 2:1 before rounding"
    return f"{text}: {table.columns[column]}" if shifts else text


def show_prospects(game: KareliaRules, fight: Fight) -> list[str]:
    heading, column = f"{title(game, fight)}: {show_odds(game, fight)}.", final_column(game, fight)
    if column is None:
        return [heading, "It would have no effect (2.5d)."]
    return [heading, *show_chances(game.combat_table.chances(column, 2))]


def title(game: KareliaRules, fight: Fight) -> str:
    kind = "Attack on" if fight.kind == "attack" else "Overrun of"
    return f"{kind} {game.board.name(fight.hex)} by {listed(fight.units)}"


# Results


def resolve(game: KareliaRules, fight: Fight, dice: Dice) -> None:
    side, hex = game.forces.side(fight.units[0]), fight.hex
    enemy, defenders = game.enemy(side), list(game.forces.at(hex))
    cell = game.combat_table.result(final_column(game, fight) or 0, sum(dice))
    result = parse_result(cell)
    steps = max(0, result.attacker_steps - (result.is_bracketed and side == FINNISH))
    news = [
        _fate(role, *fate)
        for role, fate in (
            ("attacker", (steps, result.attacker_hexes)),
            ("defender", (result.defender_steps, result.defender_hexes)),
        )
        if any(fate)
    ]
    text = f"{title(game, fight)}: {show_odds(game, fight)}. Rolled {sum(dice)}, {cell}: "
    game.report(
        "combat", f"{text}{'; '.join(news) or 'no effect'}.", side, units=fight.units, path=[hex], dice=dice
    )
    may_stand = int(enemy == FINNISH and hex in game.ground.line)
    duties = [
        Duty("lose", enemy, defenders, result.defender_steps, hex, "defence"),
        Duty("retreat", enemy, list(defenders), result.defender_hexes, hex, optional=may_stand),
        Duty("lose", side, list(fight.units), steps, hex, "attack"),
        Duty("retreat", side, list(fight.units), result.attacker_hexes, hex),
    ]
    if fight.then != "hold" and not result.attacker_hexes:
        reach = max(1, result.defender_hexes)
        duties.append(Duty("advance", side, list(fight.units), reach, hex, settled=fight.then == "advance"))
    game.state.duties += (duty for duty in duties if duty.count)


def _fate(role: str, steps: int, hexes: int) -> str:
    loss = f"loses {counted(steps, 'step')}" if steps else ""
    retreat = f"must retreat {counted(hexes, 'hex', 'hexes')}" if hexes else ""
    return f"the {role} {' and '.join(filter(None, (loss, retreat)))}"
