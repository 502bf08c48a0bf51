"""Objectives, victory points, and who has won."""

from pbem.engine.nodes import Key, Over
from pbem.engine.tabletop.geometry import INCH, Outline, Point, distance
from pbem.rules.ostfront.aiming import Manner, aim
from pbem.rules.ostfront.battle import Battle
from pbem.rules.ostfront.state import ELIMINATED, EXITED, TABLE, WAITING, Objective, Troop
from pbem.rules.ostfront.wording import word_objective

LANDING, ROADBLOCK = "landing", "roadblock"
"""The names of the pieces of terrain that two scenarios turn on."""

_NEAR, _FAR = 3 * INCH, 6 * INCH
_MARGIN = 2


def mark_objectives(battle: Battle) -> None:
    """Those that the scenario or the players' terrain gives, besides any placed as markers."""
    table, contest, objectives = battle.table, battle.terms.contest, battle.state.objectives
    if any("hill" in force.scores for force in battle.terms.forces.values()):
        objectives += (Objective(f.name, f.centre) for f in table.features if f.kind == "hill" and f.name)
    if contest == "bunkers":
        objectives += (Objective(w.name, w.at, w.side) for w in battle.state.works if w.marker == "bunker")
    if contest == "crossing":
        battle.add_objective("crossing", table.centre)
    for feature in table.features:
        if feature.name in (LANDING, ROADBLOCK):
            battle.add_objective(feature.name, feature.centre)


def near(battle: Battle, name: str, reach: int, side: str = "") -> list[Troop]:
    """The units with any part within reach of a named piece of terrain."""
    feature = battle.table.named(name)
    return [t for t in battle.on_table(side) if feature and feature.is_near(t.at, reach + t.radius)]


def objective_reach(battle: Battle) -> int:
    """How near its centre an objective is held from; 0 if it is held by its outline."""
    return {"bunkers": 0, "landing": 0, "crossing": _FAR}.get(battle.terms.contest, _NEAR)


def holds_objective(battle: Battle, objective: Objective, point: Point) -> bool:
    """Whether a unit at a point would be at an objective."""
    if battle.terms.contest == "bunkers":
        return battle.table.surface(point).name == objective.name
    if piece := battle.table.named(LANDING) or battle.table.named(ROADBLOCK):
        return piece.is_near(point, _NEAR)
    return distance(objective.at, point) <= objective_reach(battle)


def _hand_over(battle: Battle, objective: Objective, side: str) -> None:
    if objective.holder != side:
        objective.holder = side
        holder = f"the {battle.side_name(side)} side" if side else "nobody"
        battle.report(
            "objective", f"Control of {word_objective(objective.name)} passes to {holder}.", side=side
        )


def take_bunkers(battle: Battle) -> None:
    for objective in battle.state.objectives if battle.terms.contest == "bunkers" else ():
        bunker = battle.table.named(objective.name)
        inmates = battle.inmates(bunker) if bunker else []
        if len(inmates) == 1 and inmates[0].is_infantry:
            _hand_over(battle, objective, inmates[0].side)


def take_objectives(battle: Battle) -> None:
    """At the end of a turn. A hill stays with its last holder; anything else must be held."""
    contest = battle.terms.contest
    troops = [troop for troop in battle.on_table() if battle.terms.captors == "any" or not troop.is_vehicle]
    for objective in battle.state.objectives if contest != "bunkers" else ():
        if contest == "landing":
            present, about = near(battle, LANDING, _NEAR), near(battle, LANDING, _FAR)
        else:
            present = about = battle.within(objective.at, objective_reach(battle), troops)
        if present and all(troop.side == present[0].side for troop in about):
            _hand_over(battle, objective, present[0].side)
        elif contest != "points":
            _hand_over(battle, objective, "")


def _held(battle: Battle, side: str) -> int:
    return sum(objective.holder == side for objective in battle.state.objectives)


def score(battle: Battle, side: str) -> int:
    """Victory points, were the game to end now."""
    enemy, worth, state = battle.enemy(side), battle.terms.forces[side].scores, battle.state
    dead = [troop for troop in battle.force_of(enemy) if troop.where == ELIMINATED]
    tanks = sum(troop.slot == "tank" and troop.is_armoured for troop in dead) if "tank" in worth else 0
    standing = [bearer for troop in battle.force_of(side) if (bearer := battle.bearer(troop)).where == TABLE]
    zones = battle.terms.forces[enemy].areas
    ours, theirs = _quarters(battle, side), _quarters(battle, enemy)
    counts = {
        "kill": len(dead) - tanks,
        "tank": tanks,
        "hill": _held(battle, side),
        "exit": sum(troop.where == EXITED for troop in battle.force_of(side)),
        "zone": sum(any(battle.is_in(zone, enemy, t.at, t.radius) for zone in zones) for t in standing),
        "half": sum(battle.is_in_half(enemy, troop.at) for troop in standing),
        "roadblock": bool(near(battle, ROADBLOCK, _NEAR, side)),
        "building": len({*state.ruins, *state.blazes}),
        "contested": len(ours & theirs),
        "controlled": len(ours - theirs),
    }
    return sum(points * counts[deed] for deed, points in worth.items())


def _quarters(battle: Battle, side: str) -> set[tuple[bool, bool]]:
    return {battle.table.quarter(troop.at) for troop in battle.on_table(side)}


def write_off_absentees(battle: Battle) -> None:
    for troop in [troop for troop in battle.state.troops if battle.bearer(troop).where in WAITING]:
        troop.where, troop.carrier, troop.order, troop.pins = ELIMINATED, "", "", 0
        battle.report("loss", f"{troop} has never come on, and counts as destroyed.", troop)


def verdict(battle: Battle) -> Over:
    winner, key = _judge(battle)
    outnumbered = battle.terms.smaller_side
    if winner is None and outnumbered and battle.option["hurry"] == "on":
        return battle.ending(outnumbered, "held-out", outnumbered)
    return battle.ending(winner, *key)


def _judge(battle: Battle) -> tuple[str | None, Key]:
    terms = battle.terms
    attacker = terms.attacker
    defender = battle.enemy(attacker)
    if terms.contest == "bunkers":
        taken, left = _held(battle, attacker), _held(battle, defender)
        winner = attacker if not left else None if left == 1 else defender
        return winner, ("bunkers", attacker, taken, taken + left)
    if terms.contest == "landing":
        if _held(battle, attacker):
            return attacker, ("landing-taken", attacker)
        if _held(battle, defender) and _is_under_fire(battle, attacker):
            return None, ("landing-under-fire", defender)
        return defender, ("landing-open", attacker)
    by_points = terms.contest == "points"
    first, second = (score(battle, side) if by_points else _held(battle, side) for side in battle.sides)
    is_clear = abs(first - second) >= (_MARGIN if by_points else 1)
    leader = battle.sides[0] if first > second else battle.sides[1]
    return leader if is_clear else None, ("points" if by_points else "objectives", first, second)


def _is_under_fire(battle: Battle, attacker: str) -> bool:
    stage: Outline | None = battle.table.named(LANDING)
    assert stage
    ends = (stage.west + INCH, stage.centre[1]), stage.centre, (stage.east - INCH, stage.centre[1])
    side = battle.enemy(attacker)
    men = [
        Troop("", side, "", "", "infantry", "", "regular", 0, INCH, ["rifle"], where=TABLE, at=at)
        for at in ends
    ]
    return any(aim(battle, troop, man, Manner()) for troop in battle.on_table(attacker) for man in men)
