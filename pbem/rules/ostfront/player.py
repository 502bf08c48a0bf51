"""The built-in player in battle. It makes for the scenario's goal, and fires at what it can harm most."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Point, ahead, bearing, distance
from pbem.engine.tabletop.notation import format_point, parse_path
from pbem.rules.ostfront.aiming import ONE, FireMode, aim, best_target, harm
from pbem.rules.ostfront.assault import attacks
from pbem.rules.ostfront.commands import Command
from pbem.rules.ostfront.legality import (
    check_move,
    generate_entries,
    generate_sidesteps,
    is_allowed,
    why_idle,
)
from pbem.rules.ostfront.mines import threatens
from pbem.rules.ostfront.movement import rate, stuck
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, HEADQUARTERS, OUTFLANKING, TABLE, WAITING, Troop
from pbem.rules.ostfront.victory import LANDING

_SWERVES = (0, 25, -25, 50, -50, 80, -80)
_SNAP = INCH // 2
_SPARE_TURNS = 3
_DANGER = 24 * INCH
_FIRE_TEAMS = ("gun", "mortar", "machine-gun")


def dragged(skirmish: Skirmish, side: str, unit: str, path: Sequence[str]) -> str:
    """A drag is an Advance if it can be one, and otherwise a Run."""
    troop = skirmish.find_own(unit, side, "4.1")
    if path[-1] == "exited":
        *corners, _box = path
        return str(Command("exit", troop, tuple(parse_path(" ".join(corners))) if corners else ()))
    if path[-1] in skirmish.charts.pack.boxes:
        raise Illegal("5.1", "a unit in battle moves on the table", "Drop it where it is to stand.")
    advance = Command("advance", troop, tuple(parse_path(" ".join(path))))
    try:
        check_move(skirmish, advance)
    except Illegal:
        return str(advance._replace(verb="run"))
    return str(advance)


def goal_of(skirmish: Skirmish, troop: Troop) -> Point:
    table, force, number = skirmish.table, skirmish.scenario.forces[troop.side], troop.number
    bearer, edge = skirmish.bearer(troop), skirmish.state.edges[skirmish.enemy(troop.side)]
    if force.exits:
        along = table.span(edge)[0] * (2 + number * 3 % 7) // 10
        return (
            table.nearest_on(edge, bearer.at) if bearer.where == TABLE else table.point_from(edge, along, 0)
        )
    if stage := table.named(LANDING):
        return stage.west - 3 * INCH, stage.centre[1]
    if objectives := skirmish.state.objectives:
        wanted = [objective for objective in objectives if objective.holder != troop.side] or objectives
        here = [o for o in objectives if bearer.where == TABLE and skirmish.within(o.at, 3 * INCH, [bearer])]
        if here and skirmish.scenario.contest != "bunkers":
            return here[0].at
        if force.areas and bearer.where == TABLE:
            return min((objective.at for objective in wanted), key=lambda at: distance(at, bearer.at))
        return wanted[number % len(wanted)].at
    foes = skirmish.foes(troop)
    return min(foes, key=bearer.gap).at if foes and bearer.where == TABLE else table.centre


def plan(skirmish: Skirmish, troop: Troop, taken: Sequence[Command] = ()) -> Command:
    """The best command for a unit. `taken` are those already written, whose ground it keeps off."""

    def is_clear(command: Command) -> bool:
        ends = [(other.corners[-1], other.troop.radius) for other in taken if other.corners]
        return not command.corners or all(
            distance(command.corners[-1], end) >= radius + troop.radius for end, radius in ends
        )

    allowed = (command for command in _generate_intentions(skirmish, troop) if is_allowed(skirmish, command))
    return next(filter(is_clear, allowed), None) or next(generate_commands(skirmish, troop))


def generate_commands(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """A spread of legal commands, with every target. There is always one."""
    goal = goal_of(skirmish, troop)
    plain = (Command(verb, troop) for verb in ("down", "ambush", "rally", "clear", "dig", "arrive", "exit"))
    moves: list[Command] = []
    if why_idle(skirmish, troop) or troop.where == OUTFLANKING:
        pass
    elif troop.where in WAITING:
        moves += islice(generate_entries(skirmish, troop, goal), 4)
    else:
        for pace in ("advance", "run"):
            legal = (
                move for move in _generate_moves(skirmish, troop, pace, goal) if is_allowed(skirmish, move)
            )
            moves += islice(legal, 2)
        if "must-move" in troop.marks:
            moves += islice(generate_sidesteps(skirmish, troop), 1)
    aimed: list[Command] = []
    if troop.where == TABLE:
        aimed += (
            Command(verb, troop, target=foe.id)
            for foe in skirmish.foes(troop)
            for verb in ("fire", "assault")
        )
        aimed += (Command("board", troop, target=v.id) for v in skirmish.on_table(troop.side) if v.is_vehicle)
        aimed += (*_generate_calls(skirmish, troop), Command("dismount", troop))
    return chain((command for command in (*plain, *aimed) if is_allowed(skirmish, command)), moves)


def _generate_intentions(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """What it would like to do, the best first. Not all are legal."""
    goal = goal_of(skirmish, troop)
    if why_idle(skirmish, troop):
        return
    if troop.where == OUTFLANKING:
        yield Command("arrive", troop)
    elif troop.where in WAITING:
        yield from generate_entries(skirmish, troop, goal)
    elif troop.where == ABOARD:
        carrier = skirmish.bearer(troop)
        is_near = any(carrier.gap(foe) < _DANGER for foe in skirmish.foes(troop))
        exits = skirmish.scenario.forces[troop.side].exits
        if ((is_near or troop.is_gun) and not exits) or carrier.pins or stuck(carrier):
            yield from _generate_moves(skirmish, troop, "advance", goal)
            yield from _generate_moves(skirmish, troop, "run", goal)
    else:
        yield from _generate_tactics(skirmish, troop, goal)


def _generate_tactics(skirmish: Skirmish, troop: Troop, goal: Point) -> Iterator[Command]:
    hurries = _must_hurry(skirmish, troop, goal)
    if troop.pins >= (4 if hurries else 3) or "reloading" in troop.marks:
        yield Command("rally", troop)
    yield Command("exit", troop)
    yield from _generate_calls(skirmish, troop)
    holds = not hurries and _holds(skirmish, troop, goal)
    if not holds and not (hurries and troop.is_vehicle):
        yield from _generate_assaults(skirmish, troop)
    if "engineers" in troop.flags and not hurries:
        yield Command("clear", troop)
    target = _pick_target(skirmish, troop, goal, FireMode())
    deadly = target and harm(skirmish, troop, target, FireMode()) >= (
        ONE // 6 if target.is_vehicle else 2 * ONE
    )
    is_supporting = troop.type in _FIRE_TEAMS or troop.slot == "sniper"
    if target and not hurries and (holds or deadly or is_supporting):
        yield Command("fire", troop, target=target.id)
    if "mounted" in troop.marks and (holds or troop.type in _FIRE_TEAMS) and skirmish.state.turn > 1:
        yield Command("dismount", troop)
    if troop.type in _FIRE_TEAMS and not target and not hurries:
        for foe in sorted(skirmish.foes(troop), key=troop.gap)[:4]:
            facing = bearing(troop.at, foe.at)
            if aim(skirmish, replace(troop, facing=facing), foe, FireMode()):
                yield Command("advance", troop, facing=facing)
    if not holds or "must-move" in troop.marks:
        yield from _generate_marches(skirmish, troop, goal, runs=hurries or not target)
    if target:
        yield Command("fire", troop, target=target.id)
    yield Command("rally" if troop.pins else "ambush", troop)


def _pick_target(skirmish: Skirmish, troop: Troop, goal: Point, mode: FireMode) -> Troop | None:
    """Whoever disputes its objective, or else whoever would suffer most."""
    rivals = skirmish.within(goal, 6 * INCH, skirmish.foes(troop)) if skirmish.state.objectives else []
    harms = {rival.id: harm(skirmish, troop, rival, mode) for rival in rivals}
    if any(harms.values()):
        return max(rivals, key=lambda rival: harms[rival.id])
    return best_target(skirmish, troop, mode)


def _generate_assaults(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """A squad charges the weak, and vehicles if it is armed for them. A tank overruns guns and trucks."""
    foes = skirmish.foes(troop)
    if troop.slot == "squad":
        prey = [foe for foe in foes if foe.men and 3 * attacks(skirmish, foe) <= 2 * attacks(skirmish, troop)]
        if "tank-hunters" in troop.flags:
            prey += (foe for foe in foes if foe.is_vehicle)
    elif troop.is_armoured:
        prey = [f for f in foes if f.is_gun or f.type in _FIRE_TEAMS or (f.is_vehicle and not f.is_armoured)]
    else:
        return
    yield from (Command("assault", troop, target=foe.id) for foe in sorted(prey, key=troop.gap)[:2])


def _generate_marches(skirmish: Skirmish, troop: Troop, goal: Point, *, runs: bool) -> Iterator[Command]:
    """Moves towards the goal. One that `runs` still Advances, and fires, if that gets it as near."""
    run, advance = (
        next(
            (move for move in _generate_moves(skirmish, troop, pace, goal) if is_allowed(skirmish, move)),
            None,
        )
        for pace in ("run", "advance")
    )
    if (
        run
        and advance
        and runs
        and distance(run.corners[-1], goal) + INCH < distance(advance.corners[-1], goal)
    ):
        yield run
    for pace in ("advance", "run"):
        for move in _generate_moves(skirmish, troop, pace, goal):
            if pace == "advance" and is_allowed(skirmish, move):
                moved = replace(troop, at=move.corners[-1], facing=bearing(troop.at, move.corners[-1]))
                if victim := _pick_target(skirmish, moved, goal, FireMode(moved=True)):
                    yield move._replace(target=victim.id)
            yield move


def _must_hurry(skirmish: Skirmish, troop: Troop, goal: Point) -> bool:
    """Whether it has ground to take, and only just the time to get there."""
    force, state = skirmish.scenario.forces[troop.side], skirmish.state
    is_wanted = any(objective.at == goal and objective.holder != troop.side for objective in state.objectives)
    takes_ground = troop.slot == "squad" or (troop.is_vehicle and skirmish.scenario.captors == "any")
    if not (force.exits or (is_wanted and takes_ground)) or stuck(troop):
        return False
    if force.exits and troop.is_vehicle:
        return True
    turns, far = state.last_turn - state.turn + 1, distance(troop.at, goal) - 3 * INCH
    if is_wanted and skirmish.scenario.contest == "points" and 0 < far <= rate(skirmish, troop, "run"):
        return True  # A hill stays with whoever takes it first.
    slowest, fastest = (rate(skirmish, troop, pace) for pace in ("advance", "run"))
    return far > 0 and slowest * (turns - _SPARE_TURNS) < far <= fastest * (turns + 1)


def _holds(skirmish: Skirmish, troop: Troop, goal: Point) -> bool:
    """Whether it is where it should stay."""
    exits = skirmish.scenario.forces[troop.side].exits
    defends = skirmish.scenario.forces[skirmish.enemy(troop.side)].deployed == "none"
    if defends and ("dug-in" in troop.marks or skirmish.building(troop.at)):
        return True
    if skirmish.table.surface(troop.at).name == LANDING:
        return False
    is_helpless = (
        not (troop.mounts or skirmish.passengers(troop)) if troop.is_vehicle else troop.slot in HEADQUARTERS
    )
    if is_helpless and not exits and any(troop.gap(foe) < _DANGER for foe in skirmish.foes(troop)):
        return True
    is_there = distance(troop.at, goal) <= 2 * INCH + troop.radius
    return is_there and not exits and skirmish.scenario.contest != "bunkers"


def _generate_calls(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    if troop.carries("observer") and troop.calls < skirmish.scenario.calls:
        friends = skirmish.on_table(troop.side)
        for foe in sorted(skirmish.foes(troop), key=lambda foe: -foe.cost):
            if not skirmish.within(foe.at, 12 * INCH, friends):
                target = foe.id if "calls-aircraft" in troop.flags else format_point(foe.at)
                yield Command("call", troop, target=target)


def _generate_moves(skirmish: Skirmish, troop: Troop, pace: str, goal: Point) -> Iterator[Command]:
    """Straight moves, those that end nearest the goal first, and those through known mines last."""
    bearer = skirmish.bearer(troop)
    start, reach = bearer.at, rate(skirmish, troop, pace)
    if troop.where == ABOARD:
        reach += troop.radius + bearer.radius
    way, far = bearing(start, goal), min(reach - _SNAP * 3 // 4, distance(start, goal))
    ends = [
        ahead(start, way + swerve, part) for part in (far, far // 2) for swerve in _SWERVES if part > _SNAP
    ]
    if troop.is_vehicle and skirmish.going(start) == "road":
        ends.append(ahead(start, way, min(2 * far, distance(start, goal))))
    snapped = dict.fromkeys(
        ((x + _SNAP // 2) // _SNAP * _SNAP, (y + _SNAP // 2) // _SNAP * _SNAP) for x, y in ends
    )
    live = (field for field in skirmish.state.minefields if field.at and not field.cleared)
    mines = [field.outline for field in live if threatens(field, troop)]

    def rank(end: Point) -> tuple[bool, int]:
        return any(field.entry([start, end]) for field in mines), distance(end, goal)

    return (Command(pace, troop, (end,)) for end in sorted(snapped, key=rank))
