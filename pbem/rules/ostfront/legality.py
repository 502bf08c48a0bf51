"""Whether a unit can be given a command now, and the path that it then takes."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine.orders import Ban, Illegal
from pbem.engine.tabletop.geometry import INCH, Point, ahead, bearing
from pbem.engine.tabletop.notation import parse_point
from pbem.engine.tabletop.table import Footprint
from pbem.rules.ostfront.aiming import FireMode, aim, best_target, hindrance
from pbem.rules.ostfront.arrivals import due_turn, entrance, generate_entry_points
from pbem.rules.ostfront.assault import check_assault
from pbem.rules.ostfront.commands import ANY, MOVES, Command, target_named
from pbem.rules.ostfront.errata import HIDE_AND_STING
from pbem.rules.ostfront.mines import underfoot
from pbem.rules.ostfront.movement import (
    approach,
    check_dash,
    check_path,
    check_reverse,
    check_room,
    check_steering,
    is_legal,
    rate,
)
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, DISGUISED, OUTFLANKING, SEWER, TABLE, WAITING, WAVE, Troop
from pbem.rules.ostfront.transport import check_seats
from pbem.rules.ostfront.wording import count_of

SEARCHLIGHT = "searchlight@turret"

_CLEARERS = 5


def why_idle(skirmish: Skirmish, troop: Troop) -> str:
    """Why a unit can do nothing with its die but stay Down, if that is so."""
    if troop.where in WAITING and skirmish.state.turn < (due := due_turn(skirmish, troop)):
        return f"it cannot come on before turn {due}"
    carrier = skirmish.bearer(troop)
    if troop.where == ABOARD and carrier.where != TABLE:
        return f"it is aboard {carrier.id}, which is not on the table"
    if troop.where == ABOARD and carrier.order == "run":
        return f"it is aboard {carrier.id}, which has run this turn"
    return ""


def unready(troop: Troop) -> Ban | None:
    """Why a unit has no die in the bag."""
    if not troop.is_in_play:
        return Ban("4.1", f"{troop} is out of the battle")
    if troop.order:
        return Ban("4.1", f"{troop} has its order for this turn already: {troop.order.capitalize()}")
    return None


def check_ready(troop: Troop) -> None:
    if ban := unready(troop):
        raise ban.error()


def check_command(skirmish: Skirmish, command: Command, *, aimed: bool = True) -> None:
    """Raise `Illegal` unless it can be obeyed. Without `aimed` its targets may be out of reach as yet."""
    troop, verb = command.troop, command.verb
    check_ready(troop)
    _check_whereabouts(skirmish, command)
    if "must-move" in troop.marks and _lingers(skirmish, command):
        raise Illegal("14.2", f"{troop} fired last turn, and must change its position")
    if verb in MOVES:
        check_move(skirmish, command, aimed=aimed)
    elif verb == "fire" and aimed:
        _check_fire(skirmish, troop, command)
    elif verb == "assault":
        check_assault(
            skirmish, troop, _on_table(skirmish, troop, command.target), command.corners, command.stop
        )
    elif verb == "board":
        _check_boarding(skirmish, troop, _on_table(skirmish, troop, command.target), command)
    elif verb == "call":
        _check_call(skirmish, troop, command.target)
    elif verb == "clear" and not (
        troop.is_infantry and len(troop.men) >= _CLEARERS and underfoot(skirmish, troop)
    ):
        raise Illegal(
            "12.4", f"it takes {_CLEARERS} men of an infantry unit, inside a minefield, to clear it"
        )
    elif verb == "dig" and skirmish.option["digging"] == "off":
        raise Illegal("10.3", "digging in during the game needs the match option digging=on")
    elif verb == "dig" and (troop.is_vehicle or "mounted" in troop.marks or "dug-in" in troop.marks):
        raise Illegal("10.3", f"{troop} is a vehicle, mounted, or dug in already")


def _lingers(skirmish: Skirmish, command: Command) -> bool:
    """Whether an order leaves a unit where it is, although it could move."""
    troop = command.troop
    if not skirmish.corrects(HIDE_AND_STING):
        return command.die not in ("run", "down") and not command.corners
    if command.die == "down":
        return next(generate_sidesteps(skirmish, troop), None) is not None
    goes_elsewhere = bool(command.corners) and command.corners[-1] != troop.at
    return not goes_elsewhere and command.verb not in ("assault", "board", "exit")


def generate_sidesteps(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """Legal Advances of an inch."""
    for way in range(0, 360, 45) if troop.where == TABLE else ():
        if is_legal(skirmish, troop, [troop.at, end := ahead(troop.at, way, INCH)], "advance"):
            yield Command("advance", troop, (end,))


def is_allowed(skirmish: Skirmish, command: Command) -> bool:
    try:
        check_command(skirmish, command)
    except Illegal:
        return False
    return True


def _check_whereabouts(skirmish: Skirmish, command: Command) -> None:
    troop, verb = command.troop, command.verb
    if verb == "down":
        if troop.where == WAVE and next(generate_entries(skirmish, troop, skirmish.table.centre), None):
            raise Illegal("2.5", f"{troop} must come on to the table", "Order it to advance or run.")
    elif why := why_idle(skirmish, troop):
        raise Illegal("5.6" if troop.where == ABOARD else "5.8", f"{troop} can only stay Down: {why}")
    elif (verb == "arrive") != (troop.where == OUTFLANKING):
        problem = "is not outflanking" if verb == "arrive" else f"is outflanking: order `arrive {troop.id}`"
        raise Illegal("5.9", f"{troop} {problem}")
    elif troop.where == ABOARD and verb not in ("advance", "run", "rally"):
        raise Illegal("5.6", f"{troop} is aboard {troop.carrier}, and gets off with an Advance or a Run")
    elif troop.where in WAITING and verb not in ("advance", "run", "arrive"):
        raise Illegal("5.8", f"{troop} is not on the table, and comes on with an Advance or a Run")


def route_of(skirmish: Skirmish, command: Command) -> tuple[Troop, list[Point]]:
    """The unit as it stands when it moves off, and its whole path."""
    troop, corners = command.troop, list(command.corners)
    if troop.where != TABLE and not corners:
        raise Illegal("5.1", f"the order does not say where {troop} is to go", "Add `to` and a place.")
    bearer = skirmish.bearer(troop)
    start, facing = (
        entrance(skirmish, troop, corners[0]) if troop.where in WAITING else (bearer.at, bearer.facing)
    )
    if command.verb == "exit":
        corners.append(
            skirmish.table.nearest_on(skirmish.state.edges[skirmish.enemy(troop.side)], [start, *corners][-1])
        )
    path = [start]
    path += (corner for corner in corners if corner != path[-1])
    marks = [mark for mark in troop.marks if mark != "mounted" or command.verb != "dismount"]
    return replace(troop, at=start, facing=facing, marks=marks), path


def check_move(skirmish: Skirmish, command: Command, *, aimed: bool = True) -> None:
    troop, verb, pace = command.troop, command.verb, command.die
    if verb == "exit" and not skirmish.scenario.forces[troop.side].exits:
        raise Illegal("5.10", "your units may not leave the table in this scenario")
    if verb == "dismount" and "mounted" not in troop.marks:
        raise Illegal("5.7", f"{troop} is not on horseback", "A passenger gets off with an Advance or a Run.")
    if command.lurks and ("stalks" not in troop.flags or command.target):
        raise Illegal("14.2", "only a master sniper who holds his fire can end an Advance in Ambush")
    mover, path = route_of(skirmish, command)
    is_moving = len(path) > 1
    if verb == "exit":
        check_dash(skirmish, mover, path)
    elif troop.where == ABOARD:
        check_path(
            skirmish,
            mover,
            path,
            pace,
            rate(skirmish, troop, pace) + troop.radius + skirmish.bearer(troop).radius,
        )
    elif is_moving or command.facing is not None:
        check_path(skirmish, mover, path, pace)
    if verb == "reverse":
        check_reverse(skirmish, mover, path, pace)
    else:
        check_steering(skirmish, mover, path, pace, command.facing)
        mover.facing = bearing(*path[-2:]) if is_moving else mover.facing
    if is_moving or troop.where != TABLE:
        check_room(skirmish, mover, path)
    if aimed and command.target not in ("", ANY):
        facing = mover.facing if command.facing is None else command.facing
        _check_fire(skirmish, replace(mover, at=path[-1], facing=facing), command)


def _on_table(skirmish: Skirmish, troop: Troop, name: str) -> Troop:
    target = target_named(skirmish, troop, name)
    if target is None or target.where != TABLE:
        raise Illegal("6.1", f"{target or name} is not on the table")
    return target


def _check_fire(skirmish: Skirmish, firer: Troop, command: Command) -> None:
    if SEARCHLIGHT in firer.mounts:
        target, reach = skirmish.troop.get(command.target), skirmish.charts.weapons["searchlight"].reach
        if not (skirmish.state.dark and target and target.where == TABLE and firer.gap(target) <= reach):
            raise Illegal("11.3", "a searchlight is turned on a named unit in range, and only in the dark")
        _check_sight(skirmish, firer, target.footprint, str(target))
        return
    if command.also == command.target:
        raise Illegal("6.1", "`also` names a second target, for the small arms")
    for name, mode in (
        (command.target, command.mode),
        (command.also, command.mode._replace(part="light")),
    ):
        if name == ANY and not best_target(skirmish, firer, mode):
            raise Illegal("6.1", f"{firer} has nothing to fire at")
        if name not in ("", ANY):
            _check_shot(skirmish, firer, _on_table(skirmish, firer, name), mode)


def _check_shot(skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> None:
    if not aim(skirmish, firer, target, mode):
        raise Illegal("6.1", f"{firer} cannot fire at {target}: {hindrance(skirmish, firer, target, mode)}")


def _check_sight(skirmish: Skirmish, troop: Troop, target: Footprint, name: str) -> None:
    if skirmish.table.cover(troop.footprint, target) is None:
        raise Illegal("6.1", f"{troop} cannot see {name}")


def _check_boarding(skirmish: Skirmish, troop: Troop, vehicle: Troop, command: Command) -> None:
    check_seats(skirmish, troop, vehicle)
    if vehicle.order in ("advance", "run"):
        raise Illegal("5.6", f"{vehicle} has moved this turn, and cannot be boarded")
    path = approach(troop, vehicle, command.corners)
    check_dash(skirmish, troop, path)
    check_room(skirmish, troop, path, contact=vehicle)


def _check_call(skirmish: Skirmish, troop: Troop, target: str) -> None:
    if not troop.carries("observer"):
        raise Illegal("7.1", f"{troop} has no observer")
    if troop.calls >= skirmish.scenario.calls:
        raise Illegal(
            "7.1", f"{troop} has made the {count_of(skirmish.scenario.calls, 'call')} that it is allowed"
        )
    if "calls-aircraft" in troop.flags:
        if skirmish.state.dark:
            raise Illegal("11.2", "no air strike can be called in the dark")
        foe = _on_table(skirmish, troop, target)
        if foe.fools(troop) or DISGUISED in foe.flags:
            raise Illegal("14.4", f"to an aircraft {foe} looks like a friend")
        _check_sight(skirmish, troop, foe.footprint, target)
    elif not skirmish.table.holds(point := parse_point(target)):
        raise Illegal("7.1", f"{target} is off the table")
    elif not skirmish.state.dark:
        _check_sight(skirmish, troop, Footprint(point), target)


def generate_entries(skirmish: Skirmish, troop: Troop, goal: Point) -> Iterator[Command]:
    """Legal ways on to the table, straight in from the edge."""
    for point, facing in generate_entry_points(skirmish, troop, goal):
        for pace in ("run", "advance"):
            reach = rate(skirmish, troop, pace)
            for far in dict.fromkeys((reach, reach // 2, min(reach, 2 * INCH))) if reach else ():
                end = ahead(point, facing, far)
                command = Command(pace, troop, (point, end) if troop.flank == SEWER else (end,))
                try:
                    check_move(skirmish, command)
                except Illegal:
                    continue
                yield command
                break
