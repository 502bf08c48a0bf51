"""Whether a unit can be given a command now, and the path that it then takes."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine.orders import Ban, Illegal
from pbem.engine.tabletop.geometry import INCH, Point, ahead, bearing
from pbem.engine.tabletop.notation import parse_point
from pbem.engine.tabletop.table import Footprint
from pbem.rules.ostfront.aiming import Manner, aim, best_target, hindrance
from pbem.rules.ostfront.arrivals import due_turn, entrance, generate_doorsteps
from pbem.rules.ostfront.assault import check_assault
from pbem.rules.ostfront.battle import Battle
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
from pbem.rules.ostfront.state import ABOARD, DISGUISED, OUTFLANKING, SEWER, TABLE, WAITING, WAVE, Troop
from pbem.rules.ostfront.transport import check_seats
from pbem.rules.ostfront.wording import count_of

SEARCHLIGHT = "searchlight@turret"

_CLEARERS = 5


def why_idle(battle: Battle, troop: Troop) -> str:
    """Why a unit can do nothing with its die but stay Down, if that is so."""
    if troop.where in WAITING and battle.state.turn < (due := due_turn(battle, troop)):
        return f"it cannot come on before turn {due}"
    carrier = battle.bearer(troop)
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


def check_command(battle: Battle, command: Command, *, aimed: bool = True) -> None:
    """Raise `Illegal` unless it can be obeyed. Without `aimed` its targets may be out of reach as yet."""
    troop, verb = command.troop, command.verb
    check_ready(troop)
    _check_whereabouts(battle, command)
    if "must-move" in troop.marks and _lingers(battle, command):
        raise Illegal("14.2", f"{troop} fired last turn, and must change its position")
    if verb in MOVES:
        check_move(battle, command, aimed=aimed)
    elif verb == "fire" and aimed:
        _check_fire(battle, troop, command)
    elif verb == "assault":
        check_assault(battle, troop, _on_table(battle, troop, command.target), command.corners, command.stop)
    elif verb == "board":
        _check_boarding(battle, troop, _on_table(battle, troop, command.target), command)
    elif verb == "call":
        _check_call(battle, troop, command.target)
    elif verb == "clear" and not (
        troop.is_infantry and len(troop.men) >= _CLEARERS and underfoot(battle, troop)
    ):
        raise Illegal(
            "12.4", f"it takes {_CLEARERS} men of an infantry unit, inside a minefield, to clear it"
        )
    elif verb == "dig" and battle.option["digging"] == "off":
        raise Illegal("10.3", "digging in during the game needs the match option digging=on")
    elif verb == "dig" and (troop.is_vehicle or "mounted" in troop.marks or "dug-in" in troop.marks):
        raise Illegal("10.3", f"{troop} is a vehicle, mounted, or dug in already")


def _lingers(battle: Battle, command: Command) -> bool:
    """Whether an order leaves a unit where it is, although it could move."""
    troop = command.troop
    if not battle.corrects(HIDE_AND_STING):
        return command.die not in ("run", "down") and not command.corners
    if command.die == "down":
        return next(generate_sidesteps(battle, troop), None) is not None
    goes_elsewhere = bool(command.corners) and command.corners[-1] != troop.at
    return not goes_elsewhere and command.verb not in ("assault", "board", "exit")


def generate_sidesteps(battle: Battle, troop: Troop) -> Iterator[Command]:
    """Legal Advances of an inch."""
    for way in range(0, 360, 45) if troop.where == TABLE else ():
        if is_legal(battle, troop, [troop.at, end := ahead(troop.at, way, INCH)], "advance"):
            yield Command("advance", troop, (end,))


def is_allowed(battle: Battle, command: Command) -> bool:
    try:
        check_command(battle, command)
    except Illegal:
        return False
    return True


def _check_whereabouts(battle: Battle, command: Command) -> None:
    troop, verb = command.troop, command.verb
    if verb == "down":
        if troop.where == WAVE and next(generate_entries(battle, troop, battle.table.centre), None):
            raise Illegal("2.5", f"{troop} must come on to the table", "Order it to advance or run.")
    elif why := why_idle(battle, troop):
        raise Illegal("5.6" if troop.where == ABOARD else "5.8", f"{troop} can only stay Down: {why}")
    elif (verb == "arrive") != (troop.where == OUTFLANKING):
        problem = "is not outflanking" if verb == "arrive" else f"is outflanking: order `arrive {troop.id}`"
        raise Illegal("5.9", f"{troop} {problem}")
    elif troop.where == ABOARD and verb not in ("advance", "run", "rally"):
        raise Illegal("5.6", f"{troop} is aboard {troop.carrier}, and gets off with an Advance or a Run")
    elif troop.where in WAITING and verb not in ("advance", "run", "arrive"):
        raise Illegal("5.8", f"{troop} is not on the table, and comes on with an Advance or a Run")


def route_of(battle: Battle, command: Command) -> tuple[Troop, list[Point]]:
    """The unit as it stands when it moves off, and its whole path."""
    troop, corners = command.troop, list(command.corners)
    if troop.where != TABLE and not corners:
        raise Illegal("5.1", f"the order does not say where {troop} is to go", "Add `to` and a place.")
    bearer = battle.bearer(troop)
    start, facing = (
        entrance(battle, troop, corners[0]) if troop.where in WAITING else (bearer.at, bearer.facing)
    )
    if command.verb == "exit":
        corners.append(
            battle.table.nearest_on(battle.state.edges[battle.enemy(troop.side)], [start, *corners][-1])
        )
    path = [start]
    path += (corner for corner in corners if corner != path[-1])
    marks = [mark for mark in troop.marks if mark != "mounted" or command.verb != "dismount"]
    return replace(troop, at=start, facing=facing, marks=marks), path


def check_move(battle: Battle, command: Command, *, aimed: bool = True) -> None:
    troop, verb, pace = command.troop, command.verb, command.die
    if verb == "exit" and not battle.terms.forces[troop.side].exits:
        raise Illegal("5.10", "your units may not leave the table in this scenario")
    if verb == "dismount" and "mounted" not in troop.marks:
        raise Illegal("5.7", f"{troop} is not on horseback", "A passenger gets off with an Advance or a Run.")
    if command.lurks and ("stalks" not in troop.flags or command.target):
        raise Illegal("14.2", "only a master sniper who holds his fire can end an Advance in Ambush")
    mover, path = route_of(battle, command)
    is_moving = len(path) > 1
    if verb == "exit":
        check_dash(battle, mover, path)
    elif troop.where == ABOARD:
        check_path(
            battle, mover, path, pace, rate(battle, troop, pace) + troop.radius + battle.bearer(troop).radius
        )
    elif is_moving or command.facing is not None:
        check_path(battle, mover, path, pace)
    if verb == "reverse":
        check_reverse(battle, mover, path, pace)
    else:
        check_steering(battle, mover, path, pace, command.facing)
        mover.facing = bearing(*path[-2:]) if is_moving else mover.facing
    if is_moving or troop.where != TABLE:
        check_room(battle, mover, path)
    if aimed and command.target not in ("", ANY):
        facing = mover.facing if command.facing is None else command.facing
        _check_fire(battle, replace(mover, at=path[-1], facing=facing), command)


def _on_table(battle: Battle, troop: Troop, name: str) -> Troop:
    target = target_named(battle, troop, name)
    if target is None or target.where != TABLE:
        raise Illegal("6.1", f"{target or name} is not on the table")
    return target


def _check_fire(battle: Battle, firer: Troop, command: Command) -> None:
    if SEARCHLIGHT in firer.mounts:
        target, reach = battle.troop.get(command.target), battle.book.weapons["searchlight"].reach
        if not (battle.state.dark and target and target.where == TABLE and firer.gap(target) <= reach):
            raise Illegal("11.3", "a searchlight is turned on a named unit in range, and only in the dark")
        _check_sight(battle, firer, target.footprint, str(target))
        return
    if command.also == command.target:
        raise Illegal("6.1", "`also` names a second target, for the small arms")
    for name, manner in (
        (command.target, command.manner),
        (command.also, command.manner._replace(part="light")),
    ):
        if name == ANY and not best_target(battle, firer, manner):
            raise Illegal("6.1", f"{firer} has nothing to fire at")
        if name not in ("", ANY):
            _check_shot(battle, firer, _on_table(battle, firer, name), manner)


def _check_shot(battle: Battle, firer: Troop, target: Troop, manner: Manner) -> None:
    if not aim(battle, firer, target, manner):
        raise Illegal("6.1", f"{firer} cannot fire at {target}: {hindrance(battle, firer, target, manner)}")


def _check_sight(battle: Battle, troop: Troop, target: Footprint, name: str) -> None:
    if battle.table.cover(troop.footprint, target) is None:
        raise Illegal("6.1", f"{troop} cannot see {name}")


def _check_boarding(battle: Battle, troop: Troop, vehicle: Troop, command: Command) -> None:
    check_seats(battle, troop, vehicle)
    if vehicle.order in ("advance", "run"):
        raise Illegal("5.6", f"{vehicle} has moved this turn, and cannot be boarded")
    path = approach(troop, vehicle, command.corners)
    check_dash(battle, troop, path)
    check_room(battle, troop, path, contact=vehicle)


def _check_call(battle: Battle, troop: Troop, target: str) -> None:
    if not troop.carries("observer"):
        raise Illegal("7.1", f"{troop} has no observer")
    if troop.calls >= battle.terms.calls:
        raise Illegal(
            "7.1", f"{troop} has made the {count_of(battle.terms.calls, 'call')} that it is allowed"
        )
    if "calls-aircraft" in troop.flags:
        if battle.state.dark:
            raise Illegal("11.2", "no air strike can be called in the dark")
        foe = _on_table(battle, troop, target)
        if foe.fools(troop) or DISGUISED in foe.flags:
            raise Illegal("14.4", f"to an aircraft {foe} looks like a friend")
        _check_sight(battle, troop, foe.footprint, target)
    elif not battle.table.holds(point := parse_point(target)):
        raise Illegal("7.1", f"{target} is off the table")
    elif not battle.state.dark:
        _check_sight(battle, troop, Footprint(point), target)


def generate_entries(battle: Battle, troop: Troop, goal: Point) -> Iterator[Command]:
    """Legal ways on to the table, straight in from the edge."""
    for point, facing in generate_doorsteps(battle, troop, goal):
        for pace in ("run", "advance"):
            reach = rate(battle, troop, pace)
            for far in dict.fromkeys((reach, reach // 2, min(reach, 2 * INCH))) if reach else ():
                end = ahead(point, facing, far)
                command = Command(pace, troop, (point, end) if troop.flank == SEWER else (end,))
                try:
                    check_move(battle, command)
                except Illegal:
                    continue
                yield command
                break
