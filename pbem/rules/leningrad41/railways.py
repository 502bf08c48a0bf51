"""Rail movement and rail capacity (rule 7)."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import split_destination
from pbem.engine.hexwar.movement import Move, plan_move
from pbem.engine.hexwar.paths import MP, StepCost
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.orders import Ban, Illegal, parse_hexes
from pbem.engine.wording import counted, listed, show_number
from pbem.rules.leningrad41.errata import AXIS_YARDS, PSKOV_GARRISON
from pbem.rules.leningrad41.map import RAILS
from pbem.rules.leningrad41.rules import RE, LeningradRules, Plan
from pbem.rules.leningrad41.state import ADMIN, AXIS, JUL_I, JUL_II, REMOVED, STRATEGIC, SURPRISE

BOOST = 10
"""The REs of capacity that a resource point buys."""

_NO_TRACK = Ban("7A1", "no unbroken railway of your gauge leads there")


def has_rail(game: LeningradRules, hex: Hex) -> bool:
    return hex in game.state.upgraded or any(kind in RAILS.values() for kind in game.board.routes_in(hex))


def has_gauge(game: LeningradRules, side: str, hex: Hex) -> bool:
    """Whether the railways that are printed in a hex are of this side's gauge."""
    return side == AXIS if hex in game.state.regauged else RAILS[side] in game.board.routes_in(hex)


def is_track(game: LeningradRules, side: str, a: Hex, b: Hex) -> bool:
    """Whether an unbroken line of this side's gauge joins two adjacent hexes."""
    kinds, state = game.board.routes_between(a, b), game.state
    if not kinds or a in state.broken or b in state.broken:
        return False
    if side == AXIS and "road" in kinds and a in state.upgraded and b in state.upgraded:
        return True
    return kinds != ("road",) and has_gauge(game, side, a) and has_gauge(game, side, b)


def capacity(game: LeningradRules) -> int:
    """The phasing side's, in REs."""
    usual = 10 if game.side == AXIS else 12 if game.state.turn >= JUL_I else 6
    hits = game.state.yard_hits.get(game.side, 0) if has_yards(game, game.side) else 0
    return max(0, usual + BOOST * game.state.boosts - hits)


def has_yards(game: LeningradRules, side: str) -> bool:
    """Whether bombing can lower a side's capacity."""
    return side != AXIS or not game.corrects(AXIS_YARDS)


def capacity_left(game: LeningradRules) -> Fraction:
    return capacity(game) - Fraction(game.state.rail_load, RE)


def by_rail(game: LeningradRules, id: str) -> StepCost:
    side = game.forces.side(id)
    zone, is_admin = game.enemy_zoc(side), game.forces.has(id, ADMIN)
    fare = 0 if game.forces.has(id, STRATEGIC) else max(1, MP // game.figures.rail_hexes)
    is_garrison = game.corrects(PSKOV_GARRISON) and game.is_garrison([id])

    def cost(start: Hex, end: Hex) -> int | Ban:
        if not is_track(game, side, start, end):
            return _NO_TRACK
        for hex in start, end:
            if game.owner(hex) != side or hex in game.state.fresh:
                fix = "A railroad engineer that moves along standard-gauge rail clears it."
                return Ban("7A1", f"you did not own {hex} as your turn began", fix)
            if hex in zone:
                return Ban("7A", f"{hex} is in the ZOC of {zone[hex]}")
            is_unruly = side == AXIS and hex == game.named.pskov and not game.is_garrisoned()
            if is_unruly and not (is_garrison and hex == end):
                return Ban(
                    "33", "Pskov lacks its garrison", "Put 1 RE of security, SS or police units there."
                )
        if is_admin and game.is_beside_enemy(end, side):
            return Ban("6B", f"{end} is next to the enemy, and it has used administrative movement")
        return fare

    return cost


def plan_rail(game: LeningradRules, text: str) -> Plan:
    names, hexes = split_destination(text)
    units, state = game.own_units(game.side, names), game.state
    check_past_surprise(game, "rail movement")
    with game.going(lambda id: by_rail(game, id)):
        path = plan_move(game, units, parse_hexes(game.grid, hexes)).path
    boarding = [id for id in units if id not in state.railed]
    load = Fraction(game.size(boarding), RE)
    if load > capacity_left(game):
        left = f"{show_number(capacity_left(game))} of this turn's {capacity(game)} are left"
        fix = "`spend` a resource point for 10 more." if state.boosts < most_boosts(game) else ""
        raise Illegal(
            "7A4", f"{listed(boarding)} would take {show_number(load)} REs of capacity, and {left}", fix
        )
    fare = journey(game, units, path).cost

    def carry_out() -> None:
        state.railed += boarding
        state.rail_load += game.size(boarding)
        has_met_enemy = any(game.is_beside_enemy(hex, game.side) for hex in path)
        for id in units:
            is_strategic = game.forces.has(id, STRATEGIC)
            game.forces.mark(id, STRATEGIC, False)
            game.spend(id, game.allowance(id) if is_strategic else fare, bars_admin=has_met_enemy)
        with game.going(lambda id: by_rail(game, id)):
            game.relocate("move", units, path, " by rail")

    return Plan(journey(game, units, path).by("rail"), carry_out)


def journey(game: LeningradRules, units: Sequence[str], path: Sequence[Hex]) -> Move:
    return Move(units, path, max(1, MP // game.figures.rail_hexes) * (len(path) - 1))


def check_past_surprise(game: LeningradRules, what: str) -> None:
    if game.state.turn == SURPRISE:
        raise Illegal("31F", f"there is no {what} in the surprise turn", "Wait for the Jun II turn.")


def most_boosts(game: LeningradRules) -> int:
    if game.side == AXIS:
        return 2 if game.state.turn <= JUL_II else 1
    return int(game.state.turn >= JUL_I)


def plan_spend(game: LeningradRules, text: str) -> Plan:
    units = game.own_units(game.side, text)
    check_past_surprise(game, "rail movement")
    for id in units:
        if not game.is_a(id, "resource") or game.turns_unsupplied(id) or id in game.state.bound:
            raise Illegal("7A4", f"{id} is not a resource point that is in supply and ashore")
    if game.state.boosts + len(units) > most_boosts(game):
        most = counted(most_boosts(game), "resource point")
        raise Illegal("7A4", f"you may spend {most} on rail capacity in this turn")

    def carry_out() -> None:
        game.state.boosts += len(units)
        for id in units:
            game.forces.remove(id, REMOVED)
        text = f"Spending {listed(units)} raises the rail capacity to {capacity(game)} REs."
        game.report("rail", text, game.side, units=units)

    return Plan(for_units("spend", units), carry_out)
