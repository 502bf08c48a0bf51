"""Objectives, victory points, and who has won."""

from pbem.engine.nodes import Key, Over
from pbem.engine.tabletop.geometry import INCH, Outline, Point, distance
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ELIMINATED, EXITED, TABLE, WAITING, Objective, Troop
from pbem.rules.ostfront.wording import word_objective

LANDING, ROADBLOCK = "landing", "roadblock"
"""The names of the pieces of terrain that two scenarios turn on."""

_NEAR, _FAR = 3 * INCH, 6 * INCH
_MARGIN = 2


def mark_objectives(skirmish: Skirmish) -> None:
    """Those that the scenario or the players' terrain gives, besides any placed as markers."""
    table, contest, objectives = skirmish.table, skirmish.scenario.contest, skirmish.state.objectives
    if any("hill" in force.scores for force in skirmish.scenario.forces.values()):
        objectives += (Objective(f.name, f.centre) for f in table.terrain if f.kind == "hill" and f.name)
    if contest == "bunkers":
        objectives += (Objective(w.name, w.at, w.side) for w in skirmish.state.works if w.marker == "bunker")
    if contest == "crossing":
        skirmish.add_objective("crossing", table.centre)
    for feature in table.terrain:
        if feature.name in (LANDING, ROADBLOCK):
            skirmish.add_objective(feature.name, feature.centre)


def near(skirmish: Skirmish, name: str, reach: int, side: str = "") -> list[Troop]:
    """The units with any part within reach of a named piece of terrain."""
    feature = skirmish.table.named(name)
    return [t for t in skirmish.on_table(side) if feature and feature.is_near(t.at, reach + t.radius)]


def objective_reach(skirmish: Skirmish) -> int:
    """How near its centre an objective is held from; 0 if it is held by its outline."""
    return {"bunkers": 0, "landing": 0, "crossing": _FAR}.get(skirmish.scenario.contest, _NEAR)


def holds_objective(skirmish: Skirmish, objective: Objective, point: Point) -> bool:
    """Whether a unit at a point would be at an objective."""
    if skirmish.scenario.contest == "bunkers":
        return skirmish.table.surface(point).name == objective.name
    if piece := skirmish.table.named(LANDING) or skirmish.table.named(ROADBLOCK):
        return piece.is_near(point, _NEAR)
    return distance(objective.at, point) <= objective_reach(skirmish)


def _hand_over(skirmish: Skirmish, objective: Objective, side: str) -> None:
    if objective.holder != side:
        objective.holder = side
        holder = f"the {skirmish.side_name(side)} side" if side else "nobody"
        skirmish.report(
            "objective", f"Control of {word_objective(objective.name)} passes to {holder}.", side=side
        )


def take_bunkers(skirmish: Skirmish) -> None:
    for objective in skirmish.state.objectives if skirmish.scenario.contest == "bunkers" else ():
        bunker = skirmish.table.named(objective.name)
        inmates = skirmish.inmates(bunker) if bunker else []
        if len(inmates) == 1 and inmates[0].is_infantry:
            _hand_over(skirmish, objective, inmates[0].side)


def take_objectives(skirmish: Skirmish) -> None:
    """At the end of a turn. A hill stays with its last holder; anything else must be held."""
    contest = skirmish.scenario.contest
    troops = [
        troop for troop in skirmish.on_table() if skirmish.scenario.captors == "any" or not troop.is_vehicle
    ]
    for objective in skirmish.state.objectives if contest != "bunkers" else ():
        if contest == "landing":
            present, about = near(skirmish, LANDING, _NEAR), near(skirmish, LANDING, _FAR)
        else:
            present = about = skirmish.within(objective.at, objective_reach(skirmish), troops)
        if present and all(troop.side == present[0].side for troop in about):
            _hand_over(skirmish, objective, present[0].side)
        elif contest != "points":
            _hand_over(skirmish, objective, "")


def _held(skirmish: Skirmish, side: str) -> int:
    return sum(objective.holder == side for objective in skirmish.state.objectives)


def score(skirmish: Skirmish, side: str) -> int:
    """Victory points, were the game to end now."""
    enemy, worth, state = skirmish.enemy(side), skirmish.scenario.forces[side].scores, skirmish.state
    dead = [troop for troop in skirmish.force_of(enemy) if troop.where == ELIMINATED]
    tanks = sum(troop.slot == "tank" and troop.is_armoured for troop in dead) if "tank" in worth else 0
    standing = [
        bearer for troop in skirmish.force_of(side) if (bearer := skirmish.bearer(troop)).where == TABLE
    ]
    zones = skirmish.scenario.forces[enemy].areas
    ours, theirs = _quarters(skirmish, side), _quarters(skirmish, enemy)
    counts = {
        "kill": len(dead) - tanks,
        "tank": tanks,
        "hill": _held(skirmish, side),
        "exit": sum(troop.where == EXITED for troop in skirmish.force_of(side)),
        "zone": sum(any(skirmish.is_in(zone, enemy, t.at, t.radius) for zone in zones) for t in standing),
        "half": sum(skirmish.is_in_half(enemy, troop.at) for troop in standing),
        "roadblock": bool(near(skirmish, ROADBLOCK, _NEAR, side)),
        "building": len({*state.ruins, *state.blazes}),
        "contested": len(ours & theirs),
        "controlled": len(ours - theirs),
    }
    return sum(points * counts[deed] for deed, points in worth.items())


def _quarters(skirmish: Skirmish, side: str) -> set[tuple[bool, bool]]:
    return {skirmish.table.quarter(troop.at) for troop in skirmish.on_table(side)}


def write_off_absentees(skirmish: Skirmish) -> None:
    for troop in [troop for troop in skirmish.state.troops if skirmish.bearer(troop).where in WAITING]:
        troop.where, troop.carrier, troop.order, troop.pins = ELIMINATED, "", "", 0
        skirmish.report("loss", f"{troop} has never come on, and counts as destroyed.", troop)


def verdict(skirmish: Skirmish) -> Over:
    winner, key = _judge(skirmish)
    outnumbered = skirmish.scenario.smaller_side
    if winner is None and outnumbered and skirmish.option["hurry"] == "on":
        return skirmish.ending(outnumbered, "held-out", outnumbered)
    return skirmish.ending(winner, *key)


def _judge(skirmish: Skirmish) -> tuple[str | None, Key]:
    scenario = skirmish.scenario
    attacker = scenario.attacker
    defender = skirmish.enemy(attacker)
    if scenario.contest == "bunkers":
        taken, left = _held(skirmish, attacker), _held(skirmish, defender)
        winner = attacker if not left else None if left == 1 else defender
        return winner, ("bunkers", attacker, taken, taken + left)
    if scenario.contest == "landing":
        if _held(skirmish, attacker):
            return attacker, ("landing-taken", attacker)
        if _held(skirmish, defender) and _is_under_fire(skirmish, attacker):
            return None, ("landing-under-fire", defender)
        return defender, ("landing-open", attacker)
    by_points = scenario.contest == "points"
    first, second = (score(skirmish, side) if by_points else _held(skirmish, side) for side in skirmish.sides)
    is_clear = abs(first - second) >= (_MARGIN if by_points else 1)
    leader = skirmish.sides[0] if first > second else skirmish.sides[1]
    return leader if is_clear else None, ("points" if by_points else "objectives", first, second)


def _is_under_fire(skirmish: Skirmish, attacker: str) -> bool:
    stage: Outline | None = skirmish.table.named(LANDING)
    assert stage
    ends = (stage.west + INCH, stage.centre[1]), stage.centre, (stage.east - INCH, stage.centre[1])
    side = skirmish.enemy(attacker)
    men = [
        Troop("", side, "", "", "infantry", "", "regular", 0, INCH, ["rifle"], where=TABLE, at=at)
        for at in ends
    ]
    return any(aim(skirmish, troop, man, FireMode()) for troop in skirmish.on_table(attacker) for man in men)
