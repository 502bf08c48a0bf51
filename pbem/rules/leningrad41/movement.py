"""Ground movement: marching, administrative movement, overruns and breakdowns (rules 6, 13 and 15)."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import split_destination
from pbem.engine.hexwar.movement import Move, plan_move, starting_hex
from pbem.engine.hexwar.paths import MP, StepCost, path_cost, show_mp
from pbem.engine.hexwar.spelling import for_units, overrun
from pbem.engine.nodes import Option
from pbem.engine.odds import total
from pbem.engine.orders import Ban, Illegal, parse_hex, parse_hexes, split_clauses
from pbem.engine.wording import listed, show_number
from pbem.rules.leningrad41.engineers import clear_rails
from pbem.rules.leningrad41.railways import check_past_surprise
from pbem.rules.leningrad41.rules import LeningradRules, Plan
from pbem.rules.leningrad41.state import ADMIN, SPARE, STRATEGIC, UNSUPPLIED
from pbem.rules.leningrad41.strength import attacking, defending

REGIMENTS = 3
"""How many a division breaks down into."""

_OFF_ROAD = Ban("6B", "administrative movement keeps to clear hexes, roads and bridges")


def begin_movement(game: LeningradRules) -> None:
    stacks = game.forces.stacks(game.side)
    game.state.no_admin = [id for hex in stacks if game.is_beside_enemy(hex, game.side) for id in stacks[hex]]


def finish_movement(game: LeningradRules) -> None:
    state = game.state
    state.spent, state.no_admin, state.railed, state.rail_load, state.boosts = {}, [], [], 0, 0
    state.yard_hits.pop(game.side, None)
    for id in game.forces.on_map(game.side):
        game.forces.mark(id, ADMIN, False)
        game.forces.mark(id, STRATEGIC, False)


def plan_march(game: LeningradRules, units: Sequence[str], waypoints: Sequence[Hex]) -> Plan:
    move = plan_move(game, units, waypoints)
    return Plan(move.option, lambda: _march(game, move))


def administratively(game: LeningradRules, id: str) -> StepCost:
    side, march = game.forces.side(id), game.marching(id)

    def cost(start: Hex, end: Hex) -> int | Ban:
        usual = march(start, end)
        if isinstance(usual, Ban):
            return usual
        is_open = game.map.is_a(end, "clear", "town") and not any(
            game.map.chart.costs(game.map.obstacles(start, end), 0)
        )
        if not is_open and not game.board.routes_between(start, end) and not _is_causeway(game, start, end):
            return _OFF_ROAD
        if game.owner(end) != side:
            return Ban("6B", f"administrative movement may not enter {end}, which the enemy owns")
        if game.is_beside_enemy(end, side):
            return Ban("6B", f"administrative movement may not enter {end}, which is next to the enemy")
        return usual // 2

    return cost


def plan_admin(game: LeningradRules, text: str) -> Plan:
    names, hexes = split_destination(text)
    units = game.own_units(game.side, names)
    check_past_surprise(game, "administrative movement")
    if barred := [id for id in units if id in game.state.no_admin]:
        why = "no unit may that has been next to the enemy in this phase, or has marched or worked"
        raise Illegal("6B", f"{listed(barred)} cannot use administrative movement: {why}", "Use `move`.")
    with game.going(lambda id: administratively(game, id)):
        move = plan_move(game, units, parse_hexes(game.grid, hexes))

    def carry_out() -> None:
        with game.going(lambda id: administratively(game, id)):
            _march(game, move, is_admin=True)

    return Plan(move.by("admin"), carry_out)


def plan_overrun(game: LeningradRules, text: str) -> Plan:
    target, clauses = split_clauses(text, "with", "via")
    hex, units = parse_hex(game.grid, target), game.own_units(game.side, clauses.get("with", ""))
    path: Sequence[Hex] = [starting_hex(game, units)]
    waypoints = [it for it in parse_hexes(game.grid, clauses.get("via") or path[0]) if it != hex]
    start = waypoints[-1] if waypoints else path[0]
    victims = game.forces.enemies_at(hex, game.side)
    if not victims or hex not in game.grid.neighbours(start):
        raise Illegal("13", f"{hex} is not an enemy hex next to {start}", "Move next to it first.")
    fees = {id: _overrun_cost(game, id, start, hex) for id in units}
    if any(it != path[0] for it in waypoints):
        path = plan_move(game, units, waypoints).path
    fares = {id: path_cost(game.step_cost(id), path) for id in units}
    for id in units:
        game.check_mp(id, fares[id] + fees[id], "13", f"overrun {hex}")
    if ban := game.stop_ban(units, [*path, hex]):
        raise ban.error(f"{listed(units)} cannot overrun {hex}")
    attack = total(attacking(game, id, units, start, hex) for id in units)
    defence = total(defending(game, id, hex) for id in victims)
    odds = f"{show_number(attack)} to {show_number(defence)}"
    if not attack or attack < game.figures.overrun_odds * defence:
        needed = f"an overrun needs {game.figures.overrun_odds}:1"
        raise Illegal("13", f"{listed(units)} against {hex} is {odds}, and {needed}", "Attack it instead.")

    def carry_out() -> None:
        if len(path) > 1:
            _march(game, Move(units, path, max(fares.values())))
        text = f"{game.board.name(hex)} is overrun by {listed(units)} at {odds}."
        game.report("combat", text, game.side, units=units, path=[hex])
        for id in victims:
            game.eliminate(id)
        for id in units:
            game.spend(id, fees[id])
            game.forces.mark(id, STRATEGIC, False)
        game.relocate("advance", units, [start, hex], f" ({show_mp(max(fees.values()))})")

    cost = max(fares[id] + fees[id] for id in units)
    return Plan(overrun(hex, units, path, odds, cost / MP), carry_out)


def plan_split(game: LeningradRules, text: str) -> Plan:
    id, *others = game.own_units(game.side, text)
    forces, kind = game.forces, game.pack.unit[id].extra.get("parts")
    if others or not kind or not game.is_division(id):
        raise Illegal("15", "name one full division that has breakdown counters")
    spare = [it for it in forces.friends_at(SPARE, game.side) if _is_part(game, it, kind)][:REGIMENTS]
    if len(spare) < REGIMENTS:
        raise Illegal(
            "15", f"the counter mix has not {REGIMENTS} regiments left for {id}", "`combine` others."
        )
    hex = forces.place(id)
    if ban := game.move_ban(id) or game.stacking_ban([it for it in game.joined(spare, hex) if it != id], hex):
        raise ban.error(f"{id} cannot break down")

    def carry_out() -> None:
        game.state.split.append(id)
        _exchange(game, [id], spare, f"{id} breaks down into {listed(spare)} in {hex}.")

    return Plan(for_units("split", [id]), carry_out)


def plan_combine(game: LeningradRules, text: str) -> Plan:
    names, clauses = split_clauses(text, "into")
    units = game.own_units(game.side, names)
    hex, kind = starting_hex(game, units), game.pack.unit[units[0]].extra.get("parts", "")
    divisions = [id for id in game.state.split if game.pack.unit[id].extra["parts"] == kind]
    if clauses:
        divisions = [id for id in game.own_units(game.side, clauses["into"], on_map=False) if id in divisions]
    if len(units) != REGIMENTS or not all(_is_part(game, id, kind) for id in units) or not divisions:
        raise Illegal("15", f"it takes {REGIMENTS} breakdown regiments of a division that is broken down")
    division = divisions[0]
    if ban := game.stacking_ban([it for it in game.joined([division], hex) if it not in units], hex):
        raise ban.error(f"{division} cannot assemble")

    def carry_out() -> None:
        game.state.split.remove(division)
        _exchange(game, units, [division], f"{listed(units)} assemble into {division} in {hex}.")
        game.spend(division, game.allowance(division))

    return Plan(Option(f"combine {', '.join(units)} into {division}", units=tuple(units)), carry_out)


def _is_causeway(game: LeningradRules, a: Hex, b: Hex) -> bool:
    return "causeway" in game.board.hexside(a, b)


def _is_part(game: LeningradRules, id: str, kind: str) -> bool:
    return game.is_a(id, "breakdown") and game.pack.unit[id].extra.get("parts") == kind


def _march(game: LeningradRules, move: Move, *, is_admin: bool = False) -> None:
    for id in move.units:
        game.spend(id, path_cost(game.step_cost(id), move.path), bars_admin=not is_admin)
        game.forces.mark(id, STRATEGIC, False)
        game.forces.mark(id, ADMIN, is_admin)
    manner = ", administrative" if is_admin else ""
    game.relocate("move", move.units, move.path, f" ({show_mp(move.cost)}{manner})")
    clear_rails(game, move.units, move.path)


def _overrun_cost(game: LeningradRules, id: str, start: Hex, hex: Hex) -> int:
    """The victims' own ZOC is ignored."""
    ground = game.map.step(start, hex, game.mover(id))
    if isinstance(ground, Ban):
        raise ground.error(f"{id} cannot overrun {hex}")
    if game.is_stores(id):
        raise Illegal("13", f"{id} cannot take part in an overrun")

    def is_controlled(here: Hex) -> bool:
        around = (near for near in game.grid.neighbours(here) if near != hex)
        enemies = (it for near in around for it in game.forces.enemies_at(near, game.side))
        return any(here in game.controlled_by(it) for it in enemies)

    figures = game.figures
    toll = 0
    if is_controlled(start):
        toll = figures.zoc_to_zoc if is_controlled(hex) else figures.leave_zoc
    return ground + (figures.overrun_cost + toll) * MP


def _exchange(game: LeningradRules, old: Sequence[str], new: Sequence[str], text: str) -> None:
    """The new counters take over the worst of the old ones' supply status and MPs spent."""
    forces, hex = game.forces, game.forces.place(old[0])
    turns = max(map(game.turns_unsupplied, old))
    spent = max(game.state.spent.get(id, 0) for id in old)
    bars_admin = any(id in game.state.no_admin for id in old)
    for id in old:
        forces.remove(id, SPARE)
    for id in new:
        forces.put(id, hex)
        game.state.spent.pop(id, None)
        game.spend(id, spent, bars_admin=bars_admin)
        if turns:
            forces.mark(id, UNSUPPLIED[turns - 1])
    game.report("organize", text, game.side, units=[*old, *new], path=[hex])
