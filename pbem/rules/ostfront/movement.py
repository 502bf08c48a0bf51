"""Where a unit may go. Terrain is judged under its centre, and room by its whole footprint."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import (
    INCH,
    Path,
    Point,
    ahead,
    bearing,
    distance,
    is_near,
    length,
    towards,
    turn,
)
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import Feature
from pbem.rules.ostfront.battle import INDOORS, Battle, measure
from pbem.rules.ostfront.errata import BARRIERS, CLOSE_START
from pbem.rules.ostfront.state import OUT_OF_FUEL, OUT_OF_SUPPLY, Troop, Work

Passage = Literal["free", "slow", "barred"]

_STUCK = {"immobilised": "6.8", "dug-in": "10.2", OUT_OF_FUEL: "15.4", OUT_OF_SUPPLY: "15.4"}
_GROUND_RULES = {"snow": "9.1", "mud": "9.2", "rubble": "13.1", "high-rubble": "13.1"}


def passage(battle: Battle, troop: Troop, going: str) -> Passage:
    """How a unit crosses a kind of ground. `slow` allows an Advance and no Run."""
    if going in ("open", "road", "ice"):
        return "free"
    if going == "snow" and ("skis" in troop.flags or "wide-tracks" in troop.flags):
        return "free"
    if going == "mud" and battle.option["mud"] == "on" and not troop.is_infantry:
        return "free"
    if going in INDOORS:
        return "free" if troop.is_infantry and "mounted" not in troop.marks else "barred"
    if going == "water" or (going == "roadblock" and not troop.is_infantry):
        return "barred"
    return "slow" if troop.is_infantry or troop.drive in ("tracked", "half-track") else "barred"


def rate(battle: Battle, troop: Troop, pace: str) -> int:
    if troop.is_vehicle:
        towing = "slow-towing" in troop.flags and battle.passengers(troop)
        mover = "slow" if towing or "slow" in troop.flags or "mine-roller" in troop.flags else troop.drive
    else:
        mover = "gun" if troop.is_gun else "cavalry" if "mounted" in troop.marks else "infantry"
    return battle.book.speed[pace][mover] * INCH


def stuck(troop: Troop) -> str:
    """The mark that keeps a unit where it is for the rest of the game."""
    for mark in ("immobilised", OUT_OF_FUEL, OUT_OF_SUPPLY):
        if mark in troop.marks:
            return mark
    return "dug-in" if troop.is_vehicle and "dug-in" in troop.marks else ""


def check_path(battle: Battle, troop: Troop, path: Path, pace: str, reach: int | None = None) -> None:
    """The ground and the distance. `reach` replaces the unit's own rate."""
    if mark := stuck(troop):
        raise Illegal(_STUCK[mark], f"{troop} is {mark.replace('-', ' ')}, and cannot move")
    if beyond := next((point for point in path if not battle.table.holds(point)), None):
        raise Illegal("5.10", f"{format_point(beyond)} is off the table", "Stay on it, or end at the edge.")
    far, stretches = length(path), battle.table.stretches(path)
    if reach is None:
        on_road = troop.is_vehicle and all(s.feature.ground.going == "road" for s in stretches)
        reach = rate(battle, troop, pace) * (2 if on_road else 1)
    if far > reach:
        raise Illegal("5.1", f"{troop} can {pace} {measure(reach)}, and that path is {measure(far)}")
    for index, stretch in enumerate(stretches):
        ends_here = index == len(stretches) - 1 and (index or not troop.is_gun)
        if ends_here or stretch.feature.ground.going not in INDOORS:
            _check_ground(battle, troop, stretch.feature, pace)
        elif index:
            name = stretch.feature.name or "a building"
            raise Illegal("5.5", f"{troop} cannot pass through {name}", "Stop in it, or go round by corners.")
    for feature in _generate_obstacles(battle, path):
        _check_ground(battle, troop, feature, pace)


def _generate_obstacles(battle: Battle, path: Path) -> Iterator[Feature]:
    """The lines that a path crosses, and the ground under its corners, however little of it is touched."""
    table = battle.table
    if not battle.corrects(BARRIERS):
        yield from (barrier for barrier in table.barriers(path) if not barrier.is_near(path[0], 2))
        return
    start, *onward = path
    # A unit that stands on the very line has paid for it, and may step off to either side.
    yield from (barrier for barrier in table.barriers(path[:2]) if not barrier.is_near(start, 0))
    yield from table.barriers(onward)
    yield from (table.surface(corner) for corner in onward if not battle.building(corner))


def check_dash(battle: Battle, troop: Troop, path: Path) -> None:
    """A move into contact or aboard: at a run, or as far as an Advance where the ground is rough."""
    try:
        check_path(battle, troop, path, "run")
    except Illegal as refusal:
        try:
            check_path(battle, troop, path, "advance")
        except Illegal:
            raise refusal from None


def approach(troop: Troop, other: Troop, corners: Path) -> list[Point]:
    """By way of the corners, and then straight into contact."""
    path, contact = [troop.at, *corners], troop.radius + other.radius
    return [*path, towards(other.at, path[-1], contact)] if distance(path[-1], other.at) > contact else path


def _check_ground(battle: Battle, troop: Troop, feature: Feature, pace: str) -> None:
    going = feature.ground.going
    way = passage(battle, troop, going)
    if way == "free" or (way == "slow" and pace == "advance"):
        return
    rule, name = _GROUND_RULES.get(going, "5.2"), battle.book.pack.terrain[feature.kind].name.lower()
    if way == "slow":
        raise Illegal(rule, f"{troop} cannot run across {name}", "Advance, or go round by corners.")
    raise Illegal(rule, f"{troop} cannot cross {name}", "Go round by corners.")


def check_steering(battle: Battle, troop: Troop, path: Path, pace: str, facing: int | None) -> None:
    """How far a vehicle that drives forwards may turn."""
    if not troop.is_vehicle or "turns-on-the-spot" in troop.flags:
        return
    headings = [troop.facing, *(bearing(a, b) for a, b in pairwise(path) if a != b)]
    turned = sum(turn(a, b) for a, b in pairwise([*headings, headings[-1] if facing is None else facing]))
    if turned > (most := battle.book.figure[f"{pace} degrees"]):
        raise Illegal("5.4", f"{troop} may turn {most} degrees on this order, and that is {turned}")


def check_reverse(battle: Battle, troop: Troop, path: Path, pace: str) -> None:
    if not troop.is_vehicle or pace != "advance" or len(path) != 2:
        raise Illegal("5.4", "only a vehicle reverses, on an Advance and in one straight line")
    if turn(troop.facing + 180, bearing(*path)) > 10:
        raise Illegal("5.4", f"{troop} reverses straight back, within 10 degrees")
    reach = rate(battle, troop, pace) // (1 if "recce" in troop.flags else 2)
    if length(path) > reach:
        raise Illegal("5.4", f"{troop} can reverse {measure(reach)}, and that is {measure(length(path))}")


def check_room(battle: Battle, troop: Troop, path: Path, contact: Troop | None = None) -> None:
    """Keeping an inch from the enemy all the way, and finding room at the end. `contact` is exempt."""
    for foe in battle.foes(troop):
        reach = troop.radius + foe.radius + INCH - 1
        apart = distance(path[0], foe.at)
        if foe is contact or (apart <= reach and not battle.corrects(CLOSE_START)):
            continue
        if apart <= reach:
            reach = apart - 2  # It is too near already, and may only come no nearer. The 2 is for rounding.
        if reach > 0 and any(is_near(foe.at, leg, reach) for leg in pairwise(path)):
            raise Illegal("5.3", f"{troop} would come within an inch of {foe}", "Go round it, or assault it.")
    if problem := crowding(battle, troop, path[-1], contact):
        raise Illegal("5.3", f"{troop} has no room at {format_point(path[-1])}: {problem}")


def crowding(battle: Battle, troop: Troop, point: Point, contact: Troop | None = None) -> str:
    """Why a unit cannot stand at a point, if it cannot."""
    building, (x, y) = battle.building(point), point
    if building and building.name in battle.state.blazes:
        return f"{building.name} is on fire"
    for other in battle.on_table():
        if other.id == troop.id or other is contact:
            continue
        if building and building.contains(other.at):
            return f"{other} is in that building, which holds one unit"
        room = troop.radius + other.radius + (0 if other.side == troop.side or contact else INCH)
        if (x - other.at[0]) ** 2 + (y - other.at[1]) ** 2 < room * room:
            return f"{other} is in the way" if other.side == troop.side else f"{other} is within an inch"
    return ""


def is_legal(battle: Battle, troop: Troop, path: Path, pace: str, reach: int | None = None) -> bool:
    try:
        check_path(battle, troop, path, pace, reach)
        check_room(battle, troop, path)
    except Illegal:
        return False
    return True


def generate_spots(centre: Point, step: int, rings: int) -> Iterator[Point]:
    """A point, and then others around it, the nearest first."""
    yield centre
    for ring in range(1, rings + 1):
        for way in range(0, 360, 45 if ring < 3 else 20):
            yield ahead(centre, way, ring * step)


def refuge(battle: Battle, troop: Troop, near: Point) -> Point:
    """The nearest spot out of doors with room for a unit that is forced out of a vehicle or building."""
    for spot in generate_spots(near, INCH, 24):
        if battle.table.holds(spot) and battle.going(spot) not in ("water", *INDOORS):  # noqa: SIM102
            if not crowding(battle, troop, spot):
                return spot
    return near


def leave_foxholes(battle: Battle, troop: Troop) -> None:
    if "dug-in" in troop.marks and not troop.is_vehicle:
        battle.state.works.append(Work("foxholes", troop.at))
        troop.unmark("dug-in")


def relocate(battle: Battle, troop: Troop, to: Point) -> None:
    """Put a unit somewhere else, which undoes all that rested on its keeping still."""
    leave_foxholes(battle, troop)
    troop.unmark("hidden", "digging")
    troop.at, troop.ranging = to, None
    for other in battle.state.troops:
        if other.ranging and other.ranging.target == troop.id:
            other.ranging = None
        if other.link and "teletank" not in other.flags and troop.id in (other.id, other.link):
            other.link = ""


def settle(battle: Battle, troop: Troop) -> None:
    """A unit has ended its move: it takes over empty foxholes, and finds what is hidden nearby."""
    if not troop.is_vehicle and "mounted" not in troop.marks and "dug-in" not in troop.marks:
        holes = (w for w in battle.state.works if w.marker == "foxholes" and distance(w.at, troop.at) <= INCH)
        if work := next(holes, None):
            battle.state.works.remove(work)
            troop.mark("dug-in")
            battle.report("status", f"{troop} takes over the foxholes, and is dug in.", troop)
    sharp = not troop.is_vehicle or "recce" in troop.flags
    sight = battle.book.inches("hidden seen") // (1 if sharp else 2)
    for other in battle.force_of(battle.enemy(troop.side)):
        if "hidden" in other.marks and troop.gap(other) <= sight:
            other.unmark("hidden")
            battle.report("status", f"{other} is no longer hidden: {troop.id} is too near.", other)
        if other.spotter and battle.within(other.spotter, battle.book.inches("spotter overrun"), [troop]):
            other.spotter = None
            battle.report("loss", f"The spotter of {other} is overrun by {troop.id}.", other)
