"""The Combat Phase: odds, modifiers, dice and results."""

from fractions import Fraction
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.factors import counted, listed, show_number
from pbem.engine.hexwar.state import Duty
from pbem.rules.tallinn41 import air
from pbem.rules.tallinn41.charts import Effect, read_result
from pbem.rules.tallinn41.declarations import ORDERS
from pbem.rules.tallinn41.ground import ARMOUR_ATTRITION, Ground
from pbem.rules.tallinn41.scenario import (
    ADDITIONAL_RETREAT,
    AXIS,
    MUD,
    NO_RETREAT,
    UNSUPPLIED,
    UNTRIED,
)
from pbem.rules.tallinn41.state import Battle, Throw

DIE_FACES = 10
_CLOSE_GROUND = ("city", "marsh")


class Odds(NamedTuple):
    attack: Fraction
    defence: int
    column: int
    modifiers: dict[str, int]
    net: int
    """Their sum, within the limit."""

    def show(self, game: Ground) -> str:
        """`12 to 4 is 3:1, +1 (woods +1, river +1, air -1)`."""
        odds = f"{show_number(self.attack)} to {self.defence} is {game.charts.combat.columns[self.column]}"
        reasons = ", ".join(f"{why} {modifier:+}" for why, modifier in self.modifiers.items())
        return f"{odds}, die {self.net:+} ({reasons})" if reasons else odds


def odds_of(game: Ground, hex: Hex, battle: Battle) -> Odds:
    side = game.forces.side(battle.attackers[0])
    defenders = _defenders(game, hex, battle)
    attack = sum(
        (
            Fraction(game.attack_strength(id), 2 if game.forces.has(id, UNSUPPLIED) else 1)
            for id in battle.attackers
        ),
        Fraction(0),
    )
    defence = sum(map(game.defence_strength, defenders))
    attack += min(attack, Fraction(_support(game, battle, side, from_the_air=False)))
    defence += min(defence, _support(game, battle, game.enemy(side), from_the_air=False))
    modifiers = {why: modifier for why, modifier in _modifiers(game, hex, battle, side).items() if modifier}
    limit = game.values.modifier_limit
    net = max(-limit, min(limit, sum(modifiers.values())))
    return Odds(attack, defence, game.charts.combat.column(attack, defence), modifiers, net)


def chances(game: Ground, odds: Odds) -> dict[str, Fraction]:
    return game.charts.combat.chances(odds.column, 1, DIE_FACES, odds.net)


def explain(result: str) -> str:
    """`A1 DR` in words."""
    said = [
        f"the {who} {_explain(effect)}"
        for who, effect in zip(("attacker", "defender"), read_result(result), strict=True)
        if any(effect)
    ]
    return f"{result} ({'; '.join(said)})" if said else "no effect"


def begin(game: Ground) -> None:
    for hex, battle in game.state.battles.items():
        battle.defenders = list(game.forces.at(hex))


def ask_for_dice(game: Ground) -> None:
    """Queue the next round of dice: for all the battles in a volley, or else for the first."""
    state = game.state
    while state.battles and not state.throws:
        hexes = list(state.battles)
        for hex in hexes if game.option["volleys"] == "on" else hexes[:1]:
            state.throws += _round(game, hex, state.battles[hex])
            state.battles[hex].stage += 1


def roll_untried(game: Ground, throw: Throw, die: int) -> None:
    mettle = game.charts.read("untried", die).lower()
    game.forces.mark(throw.unit, UNTRIED, on=False)
    if mettle:
        game.forces.mark(throw.unit, mettle)
    game.tell(throw, die, f", and it {f'proves {mettle}' if mettle else 'fights as printed'}")


def roll_combat(game: Ground, throw: Throw, die: int) -> None:
    hex, side = throw.hex, throw.side
    battle = game.state.battles.pop(hex)
    odds, defenders = odds_of(game, hex, battle), _defenders(game, hex, battle)
    result = game.charts.combat.result(odds.column, die + odds.net)
    modified = f", making {die + odds.net}" if odds.net else ""
    text = (
        f"{listed(battle.attackers)} against {listed(defenders)} in {game.board.name(hex)}: "
        f"{odds.show(game)}. The roll is {die}{modified}: {explain(result)}."
    )
    game.report("combat", text, side, units=[*battle.attackers, *defenders], path=[hex], dice=(die,))
    on_attacker, on_defender = read_result(result)
    on_defender, hexes = _under_orders(game, hex, battle.order, on_defender)
    role = ARMOUR_ATTRITION if _has_anti_tank(game, defenders) else "attack"
    _suffer(game, hex, defenders, on_defender, hexes, "defence")
    _suffer(game, hex, battle.attackers, on_attacker, game.values.retreat_length, role)
    if not on_attacker.retreats:
        game.state.duties.append(Duty("advance", side, [*battle.attackers], 1, hex))


def _round(game: Ground, hex: Hex, battle: Battle) -> list[Throw]:
    if battle.stage == 0:
        raw = [id for id in (*battle.attackers, *battle.defenders) if game.forces.has(id, UNTRIED)]
        tests = [Throw("untried", side=game.forces.side(id), unit=id, hex=hex) for id in raw]
        return [*air.air_combat_throws(game, hex), *tests]
    if battle.stage == 1:
        return list(air.anti_aircraft_throws(game, hex))
    return [Throw("combat", side=game.forces.side(battle.attackers[0]), hex=hex)]


def _defenders(game: Ground, hex: Hex, battle: Battle) -> list[str]:
    return battle.defenders or list(game.forces.at(hex))


def _support(game: Ground, battle: Battle, side: str, *, from_the_air: bool) -> int:
    units = game.of_side(battle.support, side)
    return sum(game.support_factor(id) for id in units if game.is_a(id, "air") == from_the_air)


def _modifiers(game: Ground, hex: Hex, battle: Battle, side: str) -> dict[str, int]:
    chart, ground = game.charts.modifier, game.board.terrain(hex)
    works = game.works(hex) if side == AXIS else ""
    modifiers = {kind: chart(kind) for kind in (*(kind for kind in ground if kind != "fort"), works)}
    crossings = [game.board.hexside(game.forces.place(id), hex) for id in battle.attackers]
    modifiers["river"] = min(max(map(chart, kinds), default=0) for kinds in crossings)
    modifiers["air"] = _support(game, battle, game.enemy(side), from_the_air=True) - _support(
        game, battle, side, from_the_air=True
    )
    if battle.order in ORDERS:
        modifiers[ORDERS[battle.order]] = 1 if battle.order == NO_RETREAT else -1
    is_open = not works and game.state.weather != MUD and not any(kind in _CLOSE_GROUND for kind in ground)
    if is_open and not _has_anti_tank(game, _defenders(game, hex, battle)):
        wheeled, armour = (
            game.flagged(battle.attackers, "motorized"),
            game.flagged(battle.attackers, "armour"),
        )
        has_infantry = any(id not in armour and not game.is_a(id, "anti-tank") for id in wheeled)
        modifiers["combined arms"] = -bool(armour and has_infantry)
    return modifiers


def _has_anti_tank(game: Ground, defenders: list[str]) -> bool:
    return bool(
        game.flagged(defenders, "armour") or game.flagged(game.flagged(defenders, "anti-tank"), "motorized")
    )


def _under_orders(game: Ground, hex: Hex, order: str, effect: Effect) -> tuple[Effect, int]:
    """The defender's result as his order changes it, and the length of any retreat."""
    hexes = game.values.retreat_length
    if order == NO_RETREAT and effect.retreats:
        effect, change = Effect(effect.steps + 1), "stand, and lose one step more"
    elif order == ADDITIONAL_RETREAT and not effect.is_eliminated:
        hexes += 1
        change = f"fall back {hexes} hexes{', and lose one step fewer' if effect.steps else ''}"
        effect = Effect(max(0, effect.steps - 1), retreats=True)
    else:
        return effect, hexes
    game.report("order", f"Under the order {ORDERS[order]}, the defenders of {hex} {change}.", path=[hex])
    return effect, hexes


def _suffer(game: Ground, hex: Hex, units: list[str], effect: Effect, hexes: int, role: str) -> None:
    side = game.forces.side(units[0])
    for id in units:
        is_rooted = game.troop[id].is_afloat or game.is_a(id, "coastal")
        if effect.is_eliminated or (effect.retreats and is_rooted):
            game.eliminate(id)
    game.state.duties.append(Duty("lose", side, [*units], effect.steps, hex, role))
    if effect.retreats:
        game.state.duties.append(Duty("retreat", side, [*units], hexes, hex, role))


def _explain(effect: Effect) -> str:
    if effect.is_eliminated:
        return "is eliminated"
    losses = [f"loses {counted(effect.steps, 'step')}"] if effect.steps else []
    return listed(losses + ["retreats"] * effect.retreats)
