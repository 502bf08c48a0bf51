"""What each step of a move costs, and leaving the map."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from math import floor, prod
from typing import Any

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import LONGEST_PATH, Move, plan_move, stack_cost, starting_hex
from pbem.engine.hexwar.paths import MP, StepCost, Winding, path_cost, reach, show_mp
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import with_verb
from pbem.rules.hex.design.switches import Exit, Movement, Reinforcements, Zones
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import EXITED

_OUT_OF_REACH = 999 * MP


def allowance(game: DataRules, id: str) -> int:
    """What is left of it, if the unit has just entered the map."""
    points = game.get(Reinforcements.allowance, id) if id in game.state.arrived else None
    points = game.get(Movement.allowance, id) if points is None else points
    points = game.forces.factors(id).move * MP if points is None else points
    pace = prod(times for _, times in game.every(Movement.pace, id))
    return max(0, floor(points * pace) - game.state.spent.get(id, 0))


def move_ban(game: DataRules, id: str) -> Ban | None:
    """What the design adds to the usual reasons."""
    place, routes = game.forces.place(id), game.get(Movement.only_along, id)
    if routes and routes.isdisjoint(game.board.routes_in(place)):
        return game.ban(Movement.only_along, id, f"it must start on {_names(game, routes)}")
    if game.get(Zones.leaving, id) == "never" and (enemy := game.enemy_zoc(game.forces.side(id)).get(place)):
        return game.ban(Zones.leaving, id, f"it is in the zone of control of {enemy}, and may not leave it")
    return game.phase_ban(id)


def ground_cost(game: DataRules, id: str, *, may_capture: bool = False) -> StepCost:
    """For any step, in a move or after combat: all but zones of control and having to stop."""
    forces, map, mover, side = game.forces, game.map, game.mover(id), game.forces.side(id)
    flat, routes = game.get(Movement.flat_cost, id), game.get(Movement.only_along, id)
    foes = [it for it in forces.on_map(game.enemy(side)) if not may_capture or game.is_combat_unit(it)]
    closed = dict.fromkeys(forces.by_place(foes), Ban(game.cite("movement"), "the enemy is there"))
    if game.get(Movement.blockers, side).ids:
        is_blocker = game.is_among(Movement.blockers, id)
        friends = (it for it in forces.on_map(side) if is_blocker or game.is_among(Movement.blockers, it))
        for friend in (it for it in friends if it != id):
            closed[forces.place(friend)] = game.ban(Movement.blockers, side, f"{friend} is in the way")
    barred = game.get(Movement.closed, id).find(game, side)

    def cost(start: Hex, end: Hex) -> int | Ban:
        if end in closed:
            return closed[end]
        if barred and map.is_in(barred, end):
            return game.ban(Movement.closed, id, "that hex is closed to it")
        if routes and routes.isdisjoint(game.board.routes_between(start, end)):
            return game.ban(Movement.only_along, id, f"it must keep to {_names(game, routes)}")
        points = map.step(start, end, mover)
        return points if flat is None or (isinstance(points, Ban) and not routes) else flat

    return cost


def _names(game: DataRules, kinds: frozenset[str]) -> str:
    return " or ".join(sorted(map(game.map.chart.name, kinds)))


def step_cost(game: DataRules, id: str) -> StepCost:
    origin, side = game.forces.place(id), game.forces.side(id)
    ground = ground_cost(game, id, may_capture=game.get(Movement.captures, id) and game.is_combat_unit(id))
    zone = game.zone_against(side, "movement")
    if origin not in zone and origin in game.enemy_zoc(side):  # A friend cancels it only for those who enter.
        zone = {**zone, origin: game.enemy_zoc(side)[origin]}
    entering, between = game.get(Zones.entering, id), game.get(Zones.zone_to_zone, id)
    to_enter, to_leave = game.get(Zones.entering_cost, id), game.get(Zones.leaving_cost, id)
    stop = game.ban(Zones.entering, id, "a unit stops when it enters an enemy zone of control")
    stops = entering == "stop" or game.get(Zones.leaving, id) == "never"

    def cost(start: Hex, end: Hex) -> int | Ban:
        is_leaving, is_entering = start in zone, end in zone
        if is_leaving and stops and start != origin:
            return stop
        points = ground(start, end)
        if isinstance(points, Ban) or not (is_leaving or is_entering):
            return points
        if is_entering and entering == "never":
            return game.ban(Zones.entering, id, "it may not enter an enemy zone of control")
        if is_entering and end == origin and stops:
            return stop
        if (
            is_leaving
            and is_entering
            and (between == "no" or (between != "yes" and _one_enemy(game, start, end)))
        ):
            whose = "" if between == "no" else " of the same unit"
            return game.ban(Zones.zone_to_zone, id, f"it may not go from one enemy zone to another{whose}")
        return points + (to_enter if is_entering else 0) + (to_leave if is_leaving else 0)

    is_winding = (
        game.get(Movement.bonus, id) or game.get(Movement.unjoined, id).bound or game.map.has_stoppers
    )
    return _winding(game, id, cost) if is_winding else cost


def _one_enemy(game: DataRules, a: Hex, b: Hex) -> bool:
    near = (id for hex in game.grid.neighbours(a) for id in game.forces.enemies_at(hex, game.phase.side))
    return any({a, b} <= set(game.controlled_by(id)) for id in near)


def _winding(game: DataRules, id: str, plain: StepCost) -> Winding:
    """It remembers the bonus hexes used, whether the unit has had to stop, and its way into a junction."""
    map, board, mover = game.map, game.board, game.mover(id)
    bonus, bonus_roads = game.get(Movement.bonus, id), game.get(Movement.bonus_roads, id)
    unjoined = game.get(Movement.unjoined, id).find(game, game.forces.side(id))

    def after(memory: Any, start: Hex, end: Hex, cost: int) -> tuple[int, Hashable]:
        used, is_stopped, came_from = memory or (0, False, "")
        if is_stopped:
            return _OUT_OF_REACH, memory
        roads = board.routes_between(start, end)
        if came_from and roads and not _is_one_route(game, came_from, start, end):
            by_road, across = map.step(start, end, mover), map.price_by(start, end, mover, ())
            cost += _OUT_OF_REACH if isinstance(across, Ban) or isinstance(by_road, Ban) else across - by_road
        elif used < bonus and not bonus_roads.isdisjoint(roads):
            used, cost = used + 1, 0
        is_junction = roads and map.is_in(unjoined, end)
        return cost, (used, bool(map.stopper(start, end, mover)), start if is_junction else "")

    return Winding(plain, after)


def _is_one_route(game: DataRules, *hexes: Hex) -> bool:
    def triples() -> set[tuple[Hex, ...]]:
        return {it.hexes[n : n + 3] for it in game.board.map.routes for n in range(len(it.hexes) - 2)}

    return not game.remembered("routes", triples).isdisjoint((hexes, hexes[::-1]))


def check_stops(game: DataRules, units: Sequence[str], waypoints: Sequence[Hex]) -> None:
    """Name the terrain that ends a move, which a search knows only as a step that nobody can afford."""
    path = _filled_in(game, units, waypoints) if game.map.has_stoppers else []
    for start, end in pairwise(path[:-1]):
        for id in units:
            if kind := game.map.stopper(start, end, game.mover(id)):
                why = f"{id} must stop in {end}, for the {game.map.chart.name(kind)}"
                raise Illegal(game.map.chart.rule(kind) or game.cite("movement"), why, "End its move there.")


def _filled_in(game: DataRules, units: Sequence[str], waypoints: Sequence[Hex]) -> list[Hex]:
    """The path through some hexes, as far as there is one."""
    path = [starting_hex(game, units)]
    for hex in waypoints:
        if hex in game.grid.neighbours(path[-1]):
            path.append(hex)
            continue
        found = reach(game.grid, path[-1], stack_cost(game, units), None, goal=hex)
        if hex not in found.cost or len(path) > LONGEST_PATH:
            break
        path += found.path(hex)[1:]
    return path


# Leaving the map


def exit_ban(game: DataRules, id: str, path: Sequence[Hex]) -> Ban | None:
    """Why a unit may not leave the map at the end of this path."""
    hex, places = path[-1], game.get(Exit.hexes, id)
    if not game.is_at(Exit.hexes, id, hex):
        return game.ban(Exit.hexes, id, f"it leaves only by: {places.text}" if places.bound else "it may not")
    if game.get(Zones.exit, id) == "barred" and hex in game.enemy_zoc(game.forces.side(id)):
        return game.ban(Zones.exit, id, f"{hex} is in an enemy zone of control")
    if len(path) > 1 and game.map.stopper(path[-2], hex, game.mover(id)):
        return Ban(game.cite("movement"), f"it must stop in {hex}")
    cost = path_cost(game.step_cost(id), path) + game.get(Exit.cost, id)
    if cost > game.allowance(id):
        return game.ban(
            Exit.cost, id, f"it has {show_mp(game.allowance(id))}, and that costs {show_mp(cost)}"
        )
    return None


def generate_exits(game: DataRules, units: Sequence[str]) -> Iterator[Move]:
    """By each hex in reach, cheapest first."""
    start, side = game.forces.place(units[0]), game.forces.side(units[0])
    exits = game.get(Exit.hexes, units[0]).find(game, side)
    if not exits or any(map(game.move_ban, units)):
        return
    found = reach(game.grid, start, stack_cost(game, units), min(map(game.allowance, units)))
    for hex in (hex for hex in found.cost if game.map.is_in(exits, hex)):
        if not any(exit_ban(game, id, found.path(hex)) for id in units):
            yield Move(units, found.path(hex), found.cost[hex] + game.get(Exit.cost, units[0]))


def plan_exit(game: DataRules, units: Sequence[str], via: Sequence[Hex]) -> Move:
    """With no hexes given, by the cheapest way."""
    path: Sequence[Hex] = [starting_hex(game, units)]
    if not via and (cheapest := next(generate_exits(game, units), None)):
        return cheapest
    if any(hex != path[0] for hex in via):
        path = plan_move(game, units, via, stays=False).path
    for id in units:
        if ban := exit_ban(game, id, path):
            raise ban.error(f"{id} cannot leave the map from {path[-1]}")
    return Move(
        units, path, max(path_cost(game.step_cost(id), path) + game.get(Exit.cost, id) for id in units)
    )


def exit_option(move: Move) -> Option:
    via = f" via {' '.join(move.path[1:])}" if move.goes_anywhere else ""
    order, note = f"exit {', '.join(move.units)}{via}", f"leaves the map by {move.path[-1]}"
    return Option(order, note, units=tuple(move.units), path=tuple(move.path), cost=move.cost / MP)


def leave(game: DataRules, move: Move) -> None:
    units, hex = move.units, move.path[-1]
    game.make_move(move)
    for id in units:
        game.forces.put(id, EXITED)
        game.state.exits[id] = game.state.turn, hex
    text = f"{with_verb(units, 'leave')} the map by {game.board.name(hex)}."
    game.report("exit", text, game.forces.side(units[0]), units=units, path=[hex])
