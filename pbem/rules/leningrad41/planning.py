"""From the words of an order to a plan. Orders, listings and the built-in player all come this way."""

from collections.abc import Callable, Iterable, Iterator

from pbem.engine.hexwar.game import split_destination
from pbem.engine.orders import BadOrder, Illegal, parse_hexes
from pbem.rules.leningrad41 import (
    airbases,
    arrivals,
    engineers,
    fighters,
    missions,
    movement,
    navy,
    railways,
    replacements,
)
from pbem.rules.leningrad41.rules import LeningradRules, Plan


def plan_move(game: LeningradRules, text: str) -> Plan:
    """Ground units march, and air units change base."""
    names, hexes = split_destination(text)
    units, waypoints = game.own(names), parse_hexes(game.grid, hexes)
    if all(id in game.air.counters for id in units):
        return airbases.plan_transfer(game, units, waypoints[-1])
    if any(id in game.fleet.counters for id in units):
        raise Illegal("28", "ships do not march", "Use `sail`.")
    return movement.plan_march(game, game.own_units(game.side, names), waypoints)


PLANNERS: dict[str, Callable[[LeningradRules, str], Plan]] = {
    "place": arrivals.plan_place,
    "replace": replacements.plan_replace,
    "convert": replacements.plan_convert,
    "move": plan_move,
    "admin": movement.plan_admin,
    "overrun": movement.plan_overrun,
    "split": movement.plan_split,
    "combine": movement.plan_combine,
    "rail": railways.plan_rail,
    "spend": railways.plan_spend,
    "sail": navy.plan_sail,
    "regauge": engineers.plan_regauge,
    "repair": engineers.plan_repair,
    "demolish": engineers.plan_demolish,
    "upgrade": engineers.plan_upgrade,
    "build": engineers.plan_build,
    "fly": missions.plan_fly,
    "patrol": fighters.plan_patrol,
    "intercept": fighters.plan_intercept,
    "aim": fighters.plan_aim,
}


def generate_plans(game: LeningradRules, orders: Iterable[str]) -> Iterator[Plan]:
    """Those of these orders that are legal now."""
    for order in orders:
        verb, _, rest = order.partition(" ")
        if verb not in game.phase.verbs:
            continue
        try:
            plan = PLANNERS[verb](game, rest)
        except BadOrder:
            continue
        yield plan


def first_plan(game: LeningradRules, orders: Iterable[str]) -> Plan | None:
    return next(generate_plans(game, orders), None)
