"""The built-in player. The Soviets go for the nearest stars; the Finns man the line before them and shoot."""

from pbem.engine.hexwar import placing
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.player import routine_order, yet_to_move
from pbem.rules.karelia44 import air, barrage, boss, combat, movement, offensive, overruns, reinforcements
from pbem.rules.karelia44.front import FAR, Front, Worth, objectives
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, Fight

FAIR_ODDS = {SOVIET: 2, FINNISH: 3}
OVERRUN_ODDS = 4


def suggest(game: KareliaRules) -> str:
    if game.state.stage == "air":
        use = air.useful_defence(game, air.serious_attacks(game))
        return f"air {use[1]} at {use[0].hex}" if use else "roll"
    if order := routine_order(game):
        return order
    if game.phase.setup:
        return "auto" if game.unfinished() else "end set-up"
    chooser = _CHOOSERS.get(game.phase.id, _manoeuvre)
    return chooser(game) or f"end {game.phase.id}"


def _offensive(game: KareliaRules) -> str | None:
    if not game.state.is_offensive:
        facing = [hex for hex in game.forces.stacks(FINNISH) if hex in game.enemy_zoc(FINNISH)]
        is_due = game.state.turn == 1 or game.state.boss_points == 1 or set(facing) & set(objectives(game))
        return "offensive" if facing and is_due else None
    goal = game.ground.distances(objectives(game))
    targets = offensive.massive_targets(game)
    if not targets:
        return None
    return f"massive {min(targets, key=lambda hex: goal.get(hex, FAR) + 2 * game.state.massive.count(hex))}"


def _reinforce(game: KareliaRules) -> str | None:
    side = game.phase.side
    front = game.ground.distances(game.forces.stacks(game.enemy(side)))
    waiting = [
        id for id in game.forces.counters if game.forces.side(id) == side and not game.forces.is_on_map(id)
    ]
    for hq, hex in reinforcements.generate_returns(game) if side == SOVIET else ():
        return f"place {hq} at {hex}"
    for id in sorted(waiting, key=lambda id: -game.forces.factors(id).move):
        if hexes := list(placing.generate_places(game, id)):
            own_hq = game.hq_of(id)
            goal = game.ground.distances([game.forces.place(own_hq)]) if own_hq else front
            return f"place {id} at {min(hexes, key=lambda hex: goal.get(hex, FAR))}"
    return None


def _barrage(game: KareliaRules) -> str | None:
    def worth(fight: Fight) -> tuple[bool, bool, int, int]:
        fresh = [id for id in game.forces.at(fight.hex) if not game.forces.has(id, DG)]
        is_at_front = any(game.forces.friends_at(hex, side) for hex in game.grid.neighbours(fight.hex))
        return is_at_front and bool(fresh), fight.hex in game.ground.stars, fight.column, len(fresh)

    side = game.phase.side
    guns = [id for id in barrage.ready_guns(game) if side == SOVIET or not game.is_in_zoc(id)]
    fight = max(barrage.generate_barrages(game, guns), key=worth, default=None)
    return f"barrage {fight.hex} with {', '.join(fight.units)}" if fight else None


def _attack(game: KareliaRules) -> str | None:
    side, stars = game.phase.side, game.ground.stars
    fair = []
    for fight in combat.generate_attacks(game):
        points = air.spare(game, side, fight)
        is_last_chance = side == SOVIET and fight.hex in stars and game.state.is_offensive
        if _odds(game, fight, points) >= FAIR_ODDS[side] - is_last_chance:
            fair.append((fight, points if _odds(game, fight, 0) < 6 else 0))
    if not fair:
        return None
    fight, points = max(fair, key=lambda pair: (pair[0].hex in stars, _odds(game, *pair)))
    return f"attack {fight.hex} with {', '.join(fight.units)}" + (f" air {points}" if points else "")


def _odds(game: KareliaRules, fight: Fight, points: int) -> int:
    column = combat.final_column(game, fight, points)
    return 0 if column is None else int(game.combat_table.ratios[column])


def _manoeuvre(game: KareliaRules) -> str | None:
    state, side = game.state, game.phase.side
    if "withdraw" in game.phase.verbs and (state.withdrawn_steps or state.boss_points == 1):
        for option in boss.generate_withdrawals(game):
            return option.order
    for id in state.strays if side == SOVIET else ():
        if game.forces.is_on_map(id) and not game.move_ban(id) and (hexes := movement.ways_back(game, id)):
            return movement.way_back(game, id, hexes[0])
    if "barrage" in game.phase.verbs and not state.moved and (order := _barrage(game)):
        return order
    units = [id for id in game.forces.on_map(side) if id not in (*state.strays, *state.fought)]
    units.sort(key=lambda id: (not game.is_hq(id), -game.forces.factors(id).attack))
    front = Front(game)
    for id in yet_to_move(game, units):
        if game.move_ban(id):
            continue
        if order := _overrun(game, front, id):
            return order
        if move := _best_move(game, id, front.worth(id)):
            return move.order
    return None


def _overrun(game: KareliaRules, front: Front, id: str) -> str | None:
    """An overrun at good odds by a stack, less its garrison."""
    here = game.forces.place(id)
    stack = [unit for unit in game.forces.at(here) if not game.move_ban(unit) and not front.is_garrison(unit)]
    if id not in stack or not game.forces.factors(id).attack:
        return None
    good = (o for o in overruns.generate_overruns(game, stack) if _odds(game, o.fight, 0) >= OVERRUN_ODDS)
    return next((overrun.order for overrun in good), None)


def _best_move(game: KareliaRules, id: str, worth: Worth | None) -> Move | None:
    if worth is None:
        return None
    start = game.forces.place(id)
    found = reach(game.grid, start, game.step_cost(id), game.allowance(id))
    staying = worth(start) - FAR * (len(game.forces.at(start)) > STACKING_LIMIT)
    better = {hex: value for hex in found.cost if hex != start and (value := worth(hex)) > staying}
    for hex in sorted(better, key=lambda hex: -better[hex]):
        if len(game.forces.at(hex)) < STACKING_LIMIT and not game.stop_ban([id], path := found.path(hex)):
            return Move([id], path, found.cost[hex])
    return None


_CHOOSERS = {"offensive": _offensive, "reinforcement": _reinforce, "barrage": _barrage, "combat": _attack}
