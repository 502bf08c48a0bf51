"""The built-in player. The Axis masses on the weakest hexes before Tallinn; the Soviets man the last ring."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.player import best_move, reinforcement, routine_order, yet_to_move
from pbem.engine.hexwar.results import Fate
from pbem.engine.hexwar.spelling import aimed_at
from pbem.rules.tallinn41 import defender_orders, reinforcements
from pbem.rules.tallinn41.phases import TallinnPhases
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    FIRST_TURN,
    HANGO,
    LAST_TURN,
    MOONSUND,
    NO_RETREAT,
    RING,
    SOVIET,
    TALLINN,
)

Worth = Callable[[Hex], int]

FAR = 99
WORTH_CALLING = (HANGO, MOONSUND, "pool-2", "pool-3")
FAIR_PROMISE = {SOVIET: Fraction(1, 4), AXIS: Fraction(-1, 4)}
"""The least expected gain, in steps, for which it attacks. The Axis has steps to spare, and no time."""


def suggest(game: TallinnPhases) -> str:
    chooser = _CHOOSERS.get(game.phase.id, _first_option)
    return routine_order(game) or chooser(game) or f"end {game.phase.id}"


def _first_option(game: TallinnPhases) -> str | None:
    return None if game.phase.setup else next((option.order for option in game.generate_options()), None)


def _reinforce(game: TallinnPhases) -> str | None:
    """Groups are called early or not at all. The Soviets also pay for a garrison in need."""
    wanted = [f"call {group}" for group in WORTH_CALLING if game.state.turn <= FIRST_TURN + 1]
    if len(reinforcements.garrison(game)) > 3 and game.breaches_of_the_ring():
        wanted.append("release")
    orders = (it.order for it in game.generate_options() if it.order in wanted or it.verb == "replace")
    return next(orders, None) or _bring_on(game)


def _bring_on(game: TallinnPhases) -> str | None:
    if "place" not in game.phase.verbs:
        return None
    way = game.map.distances([TALLINN])
    return reinforcement(
        game, game.forces.friends_at(ARRIVING, game.phase.side), lambda hex: -way.get(hex, FAR)
    )


def _manoeuvre(game: TallinnPhases) -> str | None:
    if order := _bring_on(game):
        return order
    side = game.phase.side
    units = [id for id in game.forces.on_map(side) if not game.troop[id].is_afloat]
    units.sort(key=lambda id: not game.forces.factors(id).attack)
    for id in yet_to_move(game, units):
        if game.move_ban(id):
            continue
        if move := best_move(game, [id], _for_axis(game, id) if side == AXIS else _for_soviet(game, id)):
            return move.order
    return None


def _defence(game: TallinnPhases, hex: Hex, side: str, without: str = "") -> int:
    return sum(game.defence_strength(id) for id in game.forces.friends_at(hex, side) if id != without)


def _for_axis(game: TallinnPhases, id: str) -> Worth:
    way, foes = game.map.distances([TALLINN]), game.forces.stacks(SOVIET)
    if not game.forces.factors(id).attack:
        zone, friends = game.enemy_zoc(AXIS), game.forces.stacks(AXIS)
        return lambda hex: -way.get(hex, FAR) - 3 * (hex in zone) - 2 * (friends.get(hex, [id]) == [id])
    prizes = [hex for hex in game.board.stars if hex not in game.state.captured]
    if prizes and game.forces.factors(id).attack <= 2 and not game.is_a(id, "armour"):
        nearest = game.map.distances([hex for hex in prizes if hex not in foes] or [TALLINN])
        return lambda hex: -nearest.get(hex, FAR)
    lure = {
        hex: 8 * (hex in RING)
        + max(1, 12 - _defence(game, hex, SOVIET))
        + 2 * len(game.combat.able_attackers(AXIS, hex))
        for hex in foes
        if hex not in game.map.sea
    }

    def worth(hex: Hex) -> int:
        if hex == TALLINN:
            return FAR * FAR
        targets = [near for near in game.grid.neighbours(hex) if near in lure]
        target = max((lure[near] - 4 * bool(game.board.hexside(hex, near)) for near in targets), default=0)
        is_foothold = hex in RING and _defence(game, hex, AXIS, id) < 8
        return -6 * way.get(hex, FAR) + target + FAR * is_foothold

    return worth


def _for_soviet(game: TallinnPhases, id: str) -> Worth:
    home = game.map.distances([TALLINN])
    if not game.forces.factors(id).attack:
        zone = game.enemy_zoc(SOVIET)
        return lambda hex: -max(1, home.get(hex, FAR)) - 3 * (hex in zone) - (hex == TALLINN)
    enemy = game.map.measure_from(game.occupied(AXIS))

    def worth(hex: Hex) -> int:
        if hex not in (*RING, TALLINN):
            return -FAR - home.get(hex, FAR)
        return -_defence(game, hex, SOVIET, id) - 2 * min(enemy.get(hex, FAR), 4)

    return worth


def _promise(game: TallinnPhases, lineup: Lineup) -> Fraction:
    """What an attack can be expected to gain, in steps. Ground counts too, and in the last ring for more."""
    ground = 1
    if lineup.hex in (*RING, TALLINN):
        ground = 3 if game.state.turn >= LAST_TURN - 2 else 2

    def harm(fate: Fate, of_retreat: int, of_elimination: int) -> int:
        return of_elimination if fate.is_eliminated else fate.losses + (of_retreat if fate.retreat else 0)

    total = Fraction(0)
    for outcome in game.combat.work_out_odds(lineup).outcomes:
        result = game.combat.read_result(outcome.result)
        total += outcome.chance * (harm(result.defender, ground, 2 + ground) - harm(result.attacker, 1, 4))
    return total


def _declare(game: TallinnPhases) -> str | None:
    side, plans = game.phase.side, {}
    is_last_chance = side == SOVIET and game.is_ring_broken()
    for hex in game.combat.contacts(side):
        if is_last_chance and hex not in RING:
            continue
        if units := game.combat.able_attackers(side, hex):
            expected = Lineup(side, hex, units, list(game.forces.at(hex)))
            ours, theirs = (_heaviest_guns(game, owner, expected) for owner in (side, game.enemy(side)))
            expected.support = [*ours[:2], *theirs[:1]]
            expected.stance = NO_RETREAT if hex in (*RING, TALLINN) else ""
            plans[aimed_at("attack", hex, units).order] = _promise(game, expected)
    best = max(plans, key=plans.__getitem__, default="")
    return best if best and (is_last_chance or plans[best] >= FAIR_PROMISE[side]) else _support(game)


def _heaviest_guns(game: TallinnPhases, side: str, lineup: Lineup) -> list[str]:
    guns = (id for id in game.combat.able_support(side, lineup) if not game.is_a(id, "air"))
    return sorted(guns, key=game.support_factor, reverse=True)


def _support(game: TallinnPhases) -> str | None:
    """The heaviest support that is left, for the least promising attack that it reaches."""
    for lineup in sorted(map(game.combat.declared, game.state.attacks), key=lambda it: _promise(game, it)):
        if able := game.combat.able_support(game.phase.side, lineup):
            return f"support {lineup.hex} with {max(able, key=game.support_factor)}"
    return None


def _react(game: TallinnPhases) -> str | None:
    side = game.phase.side
    if cover := next(game.combat.covering_fire(side), None):
        return f"support {cover[0]} with {cover[1]}"
    for hex in game.state.attacks:
        if hex in (*RING, TALLINN) and not defender_orders.order_ban(game, side, hex):
            return f"order {hex} {NO_RETREAT}"
    moves = (best_move(game, [id], lambda hex: hex in game.state.attacks) for id in game.forces.on_map(side))
    return next((move.order for move in moves if move), None)


_CHOOSERS: Mapping[str, Callable[[TallinnPhases], str | None]] = {
    "reinforcement": _reinforce,
    "movement": _manoeuvre,
    "motorized": _manoeuvre,
    "declaration": _declare,
    "artillery": _support,
    "reaction": _react,
}
