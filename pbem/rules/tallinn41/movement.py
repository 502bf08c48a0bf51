"""Who may move in which phase, and how far: the Movement, Motorized Movement and Reaction Phases."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.movement import Move, plan_move
from pbem.engine.hexwar.paths import MP, StepCost
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed
from pbem.rules.tallinn41.rules import HELD_IN_GARRISON, TallinnRules
from pbem.rules.tallinn41.scenario import ARRIVING, AXIS, GARRISON, SOVIET, TALLINN, UNSUPPLIED

_UNSUPPLIED_PENALTY = 2 * MP
_ENEMY = Ban("E4", "the enemy holds that hex", "Declare an attack on it instead.")
_HALTED = Ban("E5", "a move ends on entering an enemy zone of control", "Stop there, or go round.")
_ENEMY_PORT = Ban("S28", "the Axis holds that port")


def step_cost(game: TallinnRules, id: str) -> StepCost:
    side, origin = game.forces.side(id), game.forces.place(id)
    if game.is_a(id, "flotilla"):
        return lambda a, b: _ENEMY_PORT if b in game.state.captured else game.map.sailing_cost(a, b)
    zoc, toll = game.enemy_zoc(side), game.values.zone_of_control_cost * MP
    interdicted = game.state.interdicted if side == SOVIET else ()
    mover, terrain_cost, at, unit = game.mover(id), game.map.step, game.forces.at, game.forces.unit

    def cost(start: Hex, end: Hex) -> int | Ban:
        if (stack := at(end)) and unit[stack[0]].side != side and end not in game.map.sea:
            return _ENEMY
        if (start in zoc and start != origin) or (end == origin and end in zoc):
            return _HALTED
        ground = terrain_cost(start, end, mover)
        if isinstance(ground, Ban):
            return ground
        return ground + (toll if end in zoc else 0) + (MP if end in interdicted else 0)

    return cost


def allowance(game: TallinnRules, id: str) -> int:
    points = game.forces.factors(id).move * MP
    if game.forces.has(id, UNSUPPLIED):
        points = max(points - _UNSUPPLIED_PENALTY, min(points, MP))
    if game.phase.id != "movement" and game.is_a(id, "motorized"):
        return points // 2
    return max(0, points - MP) if id in game.state.entering else points


def move_ban(game: TallinnRules, id: str) -> Ban | None:
    """The reasons beyond those of any hex game."""
    if game.is_a(id, "naval"):
        return Ban("S17", f"the ships stay in {TALLINN} for the whole scenario")
    if game.is_a(id, "coastal"):
        return Ban("E4", "coast artillery never moves")
    if game.forces.has(id, GARRISON):
        return HELD_IN_GARRISON
    if game.phase.id == "reaction":
        return _reaction_ban(game, id)
    if game.phase.id == "motorized":
        return _motorized_phase_ban(game, id)
    if id in game.state.spent:
        rule = "S28" if game.is_a(id, "flotilla") else "E7"
        return Ban(rule, "it has already moved in this turn's Motorized Movement Phase")
    return None


def stop_ban(game: TallinnRules, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    if game.phase.id == "reaction":
        distance = game.grid.distance
        if not any(distance(path[-1], hex) < distance(path[0], hex) for hex in _alarms(game, path[0])):
            return Ban("E9", "a reaction must end nearer to an attacked hex within reach", "Move toward one.")
    elif activated := _activated(game, units):
        points = sum(map(game.commands_left, _activators(game, path[0])))
        if len(activated) > points:
            return Ban("E7", f"the HQs in range can activate {counted(points, 'more unit')}", "Move fewer.")
    return None


def pay_for(game: TallinnRules, move: Move) -> None:
    """Spend the command points that a move needs, and note who cannot move again in this turn."""
    for id in _activated(game, move.units):
        hq = next(hq for hq in _activators(game, move.path[0]) if game.commands_left(hq))
        game.spend_command(hq)
        game.state.spent.append(id)
        game.report("command", f"{hq} activates {id}.", SOVIET, units=[hq, id])
    if game.phase.id == "motorized":
        game.state.spent += game.flagged(move.units, "flotilla")


def plan_entry(game: TallinnRules, units: Sequence[str], waypoints: Sequence[Hex]) -> tuple[Hex, Move | None]:
    """Where reinforcements come on, and the rest of their move; or `Illegal`. Changes nothing.

    They enter at the first waypoint if they may, and else at the nearest hex from which the move can be made.
    """
    first, *onward = waypoints
    ban = game.placing_ban(units, first)
    if not ban:
        return first, _plan_from(game, units, first, onward) if onward else None
    entries = [hex for hex in placing.generate_places(game, units[0]) if not game.placing_ban(units, hex)]
    for entry in sorted(entries, key=lambda hex: game.grid.distance(hex, first)):
        with suppress(Illegal):
            return entry, _plan_from(game, units, entry, waypoints)
    raise ban.error(f"{listed(units)} cannot enter at {first}, or reach it")


def _plan_from(game: TallinnRules, units: Sequence[str], entry: Hex, onward: Sequence[Hex]) -> Move:
    entering = game.state.entering
    try:
        game.state.entering = [*entering, *game.of_side(units, AXIS)]
        for id in units:
            game.forces.put(id, entry)
        return plan_move(game, units, onward)
    finally:
        game.state.entering = entering
        for id in units:
            game.forces.put(id, ARRIVING)


def _activated(game: TallinnRules, units: Sequence[str]) -> list[str]:
    """Those that move now only because an HQ activates them."""
    if game.phase.id != "motorized":
        return []
    return [id for id in units if not game.is_a(id, "motorized") and not game.is_a(id, "flotilla")]


def _activators(game: TallinnRules, hex: Hex) -> list[str]:
    return [hq for hq in game.commanders(hex) if not game.is_a(hq, "disorganized")]


def _motorized_phase_ban(game: TallinnRules, id: str) -> Ban | None:
    hex, later = game.forces.place(id), "It can move in the Soviet Movement Phase, after combat."
    if game.forces.has(id, UNSUPPLIED):
        return Ban("E20", "a unit that is out of supply moves only in its Movement Phase")
    if not _activated(game, [id]):
        return None
    if game.phase.side == AXIS:
        return Ban("E6", "only motorized units move in this phase")
    if activators := _activators(game, hex):
        is_able = any(map(game.commands_left, activators))
        return None if is_able else Ban("E7", f"no command point is left to {listed(activators)}", later)
    if in_range := game.commanders(hex):
        return Ban("S27", f"{in_range[0]} cannot activate units that are not motorized", later)
    return Ban("E7", "it is not motorized, and no HQ is in range to activate it", later)


def _reaction_ban(game: TallinnRules, id: str) -> Ban | None:
    hex, side = game.forces.place(id), game.forces.side(id)
    reasons = {
        "only motorized units react": not game.is_a(id, "motorized"),
        "it is under attack itself": hex in game.state.attacks,
        "it is in an enemy zone of control": hex in game.enemy_zoc(side),
        "it is out of supply": game.forces.has(id, UNSUPPLIED),
        "it is firing in support": game.is_supporting(id),
        f"no attack is declared within {game.values.reaction_range} hexes": not _alarms(game, hex),
    }
    if why := next((why for why, applies in reasons.items() if applies), ""):
        return Ban("E9", why)
    if side == SOVIET and hex in game.state.interdicted:
        return Ban("E14", "a unit in an interdicted hex cannot react")
    return None


def _alarms(game: TallinnRules, hex: Hex) -> list[Hex]:
    """The declared attacks to which a unit in this hex may react."""
    return [
        fight for fight in game.state.attacks if game.grid.distance(hex, fight) <= game.values.reaction_range
    ]
