"""The built-in player. The Soviets go for the nearest stars; the Finns man the line before them and shoot."""

from pbem.engine.hexwar import placing
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.player import routine_order, yet_to_move
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.odds import Odds
from pbem.rules.karelia44 import air, barrage, boss, movement, offensive, reinforcements
from pbem.rules.karelia44.front import FAR, Front, Worth, objectives
from pbem.rules.karelia44.overruns import KareliaOverruns
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, Attack

FAIR_ODDS = {SOVIET: 2, FINNISH: 3}
OVERRUN_ODDS = 4
AMPLE_ODDS = 6
"""An attack at these needs no air points."""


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
    goal = game.map.distances(objectives(game))
    targets = offensive.massive_targets(game)
    if not targets:
        return None
    return f"massive {min(targets, key=lambda hex: goal.get(hex, FAR) + 2 * game.state.massive.count(hex))}"


def _reinforce(game: KareliaRules) -> str | None:
    side = game.phase.side
    front = game.map.distances(game.forces.stacks(game.enemy(side)))
    waiting = [
        id for id in game.forces.counters if game.forces.side(id) == side and not game.forces.is_on_map(id)
    ]
    for hq, hex in reinforcements.generate_returns(game) if side == SOVIET else ():
        return f"place {hq} at {hex}"
    for id in sorted(waiting, key=lambda id: -game.forces.factors(id).move):
        if hexes := list(placing.generate_places(game, id)):
            own_hq = game.hq_of(id)
            goal = game.map.distances([game.forces.place(own_hq)]) if own_hq else front
            return f"place {id} at {min(hexes, key=lambda hex: goal.get(hex, FAR))}"
    return None


def _barrage(game: KareliaRules) -> str | None:
    def worth(attack: Attack) -> tuple[bool, bool, int, int]:
        fresh = [id for id in game.forces.at(attack.hex) if not game.forces.has(id, DG)]
        is_at_front = any(game.forces.friends_at(hex, side) for hex in game.grid.neighbours(attack.hex))
        return is_at_front and bool(fresh), attack.hex in game.map.stars, attack.column, len(fresh)

    side = game.phase.side
    guns = [id for id in barrage.ready_guns(game) if side == SOVIET or not game.is_in_zoc(id)]
    attack = max(barrage.generate_barrages(game, guns), key=worth, default=None)
    return f"barrage {attack.hex} with {', '.join(attack.units)}" if attack else None


def _attack(game: KareliaRules) -> str | None:
    side, stars = game.phase.side, game.map.stars
    fair = []
    for lineup, odds in game.combat.generate_attacks(side):
        lineup.points = air.spare(game, side) if _ratio(game, odds) < AMPLE_ODDS else 0
        ratio = _ratio(game, game.combat.work_out_odds(lineup) if lineup.points else odds)
        is_last_chance = side == SOVIET and lineup.hex in stars and game.state.is_offensive
        if ratio >= FAIR_ODDS[side] - is_last_chance:
            fair.append(((lineup.hex in stars, ratio), lineup))
    if not fair:
        return None
    _, best = max(fair, key=lambda pair: pair[0])
    return aimed_at("attack", best.hex, best.attackers).order + (f" air {best.points}" if best.points else "")


def _ratio(game: KareliaRules, odds: Odds) -> int:
    return int(game.combat.table.ratio(odds.column)) if odds.column else 0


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
    found = KareliaOverruns(game).generate(stack)
    good = (it for it in found if _ratio(game, game.combat.work_out_odds(it.lineup)) >= OVERRUN_ODDS)
    return next((it.option().order for it in good), None)


def _best_move(game: KareliaRules, id: str, worth: Worth | None) -> Move | None:
    if worth is None:
        return None
    start = game.forces.place(id)
    found = reach(game.grid, start, game.step_cost(id), game.allowance(id))
    staying = worth(start) - (FAR if len(game.forces.at(start)) > STACKING_LIMIT else 0)
    better = {hex: value for hex in found.cost if hex != start and (value := worth(hex)) > staying}
    for hex in sorted(better, key=lambda hex: -better[hex]):
        if len(game.forces.at(hex)) < STACKING_LIMIT and not game.stop_ban([id], path := found.path(hex)):
            return Move([id], path, found.cost[hex])
    return None


_CHOOSERS = {"offensive": _offensive, "reinforcement": _reinforce, "barrage": _barrage, "combat": _attack}
