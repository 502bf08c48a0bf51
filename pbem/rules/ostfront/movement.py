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
from pbem.engine.tabletop.table import TerrainPiece
from pbem.rules.ostfront.errata import BARRIERS, CLOSE_START
from pbem.rules.ostfront.skirmish import INDOORS, Skirmish, measure
from pbem.rules.ostfront.state import OUT_OF_FUEL, OUT_OF_SUPPLY, Troop, Work

Passage = Literal["free", "slow", "barred"]

_STUCK = {"immobilised": "6.8", "dug-in": "10.2", OUT_OF_FUEL: "15.4", OUT_OF_SUPPLY: "15.4"}
_GROUND_RULES = {"snow": "9.1", "mud": "9.2", "rubble": "13.1", "high-rubble": "13.1"}


def passage(skirmish: Skirmish, troop: Troop, going: str) -> Passage:
    """How a unit crosses a kind of ground. `slow` allows an Advance and no Run."""
    if going in ("open", "road", "ice"):
        return "free"
    if going == "snow" and ("skis" in troop.flags or "wide-tracks" in troop.flags):
        return "free"
    if going == "mud" and skirmish.option["mud"] == "on" and not troop.is_infantry:
        return "free"
    if going in INDOORS:
        return "free" if troop.is_infantry and "mounted" not in troop.marks else "barred"
    if going == "water" or (going == "roadblock" and not troop.is_infantry):
        return "barred"
    return "slow" if troop.is_infantry or troop.drive in ("tracked", "half-track") else "barred"


def rate(skirmish: Skirmish, troop: Troop, pace: str) -> int:
    if troop.is_vehicle:
        towing = "slow-towing" in troop.flags and skirmish.passengers(troop)
        mover = "slow" if towing or "slow" in troop.flags or "mine-roller" in troop.flags else troop.drive
    else:
        mover = "gun" if troop.is_gun else "cavalry" if "mounted" in troop.marks else "infantry"
    return skirmish.charts.speed[pace][mover] * INCH


def stuck(troop: Troop) -> str:
    """The mark that keeps a unit where it is for the rest of the game."""
    for mark in ("immobilised", OUT_OF_FUEL, OUT_OF_SUPPLY):
        if mark in troop.marks:
            return mark
    return "dug-in" if troop.is_vehicle and "dug-in" in troop.marks else ""


def check_path(skirmish: Skirmish, troop: Troop, path: Path, pace: str, reach: int | None = None) -> None:
    """The ground and the distance. `reach` replaces the unit's own rate."""
    if mark := stuck(troop):
        raise Illegal(_STUCK[mark], f"{troop} is {mark.replace('-', ' ')}, and cannot move")
    if beyond := next((point for point in path if not skirmish.table.holds(point)), None):
        raise Illegal("5.10", f"{format_point(beyond)} is off the table", "Stay on it, or end at the edge.")
    far, stretches = length(path), skirmish.table.stretches(path)
    if reach is None:
        on_road = troop.is_vehicle and all(s.feature.effects.going == "road" for s in stretches)
        reach = rate(skirmish, troop, pace) * (2 if on_road else 1)
    if far > reach:
        raise Illegal("5.1", f"{troop} can {pace} {measure(reach)}, and that path is {measure(far)}")
    for index, stretch in enumerate(stretches):
        ends_here = index == len(stretches) - 1 and (index or not troop.is_gun)
        if ends_here or stretch.feature.effects.going not in INDOORS:
            _check_ground(skirmish, troop, stretch.feature, pace)
        elif index:
            name = stretch.feature.name or "a building"
            raise Illegal("5.5", f"{troop} cannot pass through {name}", "Stop in it, or go round by corners.")
    for feature in _generate_obstacles(skirmish, path):
        _check_ground(skirmish, troop, feature, pace)


def _generate_obstacles(skirmish: Skirmish, path: Path) -> Iterator[TerrainPiece]:
    """The lines that a path crosses, and the ground under its corners, however little of it is touched."""
    table = skirmish.table
    if not skirmish.corrects(BARRIERS):
        yield from (barrier for barrier in table.barriers(path) if not barrier.is_near(path[0], 2))
        return
    start, *onward = path
    # A unit that stands on the very line has paid for it, and may step off to either side.
    yield from (barrier for barrier in table.barriers(path[:2]) if not barrier.is_near(start, 0))
    yield from table.barriers(onward)
    yield from (table.surface(corner) for corner in onward if not skirmish.building(corner))


def check_dash(skirmish: Skirmish, troop: Troop, path: Path) -> None:
    """A move into contact or aboard: at a run, or as far as an Advance where the ground is rough."""
    try:
        check_path(skirmish, troop, path, "run")
    except Illegal as refusal:
        try:
            check_path(skirmish, troop, path, "advance")
        except Illegal:
            raise refusal from None


def approach(troop: Troop, other: Troop, corners: Path) -> list[Point]:
    """By way of the corners, and then straight into contact."""
    path, contact = [troop.at, *corners], troop.radius + other.radius
    return [*path, towards(other.at, path[-1], contact)] if distance(path[-1], other.at) > contact else path


def _check_ground(skirmish: Skirmish, troop: Troop, feature: TerrainPiece, pace: str) -> None:
    going = feature.effects.going
    way = passage(skirmish, troop, going)
    if way == "free" or (way == "slow" and pace == "advance"):
        return
    rule, name = _GROUND_RULES.get(going, "5.2"), skirmish.charts.pack.terrain[feature.kind].name.lower()
    if way == "slow":
        raise Illegal(rule, f"{troop} cannot run across {name}", "Advance, or go round by corners.")
    raise Illegal(rule, f"{troop} cannot cross {name}", "Go round by corners.")


def check_steering(skirmish: Skirmish, troop: Troop, path: Path, pace: str, facing: int | None) -> None:
    """How far a vehicle that drives forwards may turn."""
    if not troop.is_vehicle or "turns-on-the-spot" in troop.flags:
        return
    headings = [troop.facing, *(bearing(a, b) for a, b in pairwise(path) if a != b)]
    turned = sum(turn(a, b) for a, b in pairwise([*headings, headings[-1] if facing is None else facing]))
    if turned > (most := skirmish.charts.figure[f"{pace} degrees"]):
        raise Illegal("5.4", f"{troop} may turn {most} degrees on this order, and that is {turned}")


def check_reverse(skirmish: Skirmish, troop: Troop, path: Path, pace: str) -> None:
    if not troop.is_vehicle or pace != "advance" or len(path) != 2:
        raise Illegal("5.4", "only a vehicle reverses, on an Advance and in one straight line")
    if turn(troop.facing + 180, bearing(*path)) > 10:
        raise Illegal("5.4", f"{troop} reverses straight back, within 10 degrees")
    reach = rate(skirmish, troop, pace) // (1 if "recce" in troop.flags else 2)
    if length(path) > reach:
        raise Illegal("5.4", f"{troop} can reverse {measure(reach)}, and that is {measure(length(path))}")


def check_room(skirmish: Skirmish, troop: Troop, path: Path, contact: Troop | None = None) -> None:
    """Keeping an inch from the enemy all the way, and finding room at the end. `contact` is exempt."""
    for foe in skirmish.foes(troop):
        reach = troop.radius + foe.radius + INCH - 1
        apart = distance(path[0], foe.at)
        if foe is contact or (apart <= reach and not skirmish.corrects(CLOSE_START)):
            continue
        if apart <= reach:
            reach = apart - 2  # It is too near already, and may only come no nearer. The 2 is for rounding.
        if reach > 0 and any(is_near(foe.at, leg, reach) for leg in pairwise(path)):
            raise Illegal("5.3", f"{troop} would come within an inch of {foe}", "Go round it, or assault it.")
    if problem := crowding(skirmish, troop, path[-1], contact):
        raise Illegal("5.3", f"{troop} has no room at {format_point(path[-1])}: {problem}")


def crowding(skirmish: Skirmish, troop: Troop, point: Point, contact: Troop | None = None) -> str:
    """Why a unit cannot stand at a point, if it cannot."""
    building, (x, y) = skirmish.building(point), point
    if building and building.name in skirmish.state.blazes:
        return f"{building.name} is on fire"
    for other in skirmish.on_table():
        if other.id == troop.id or other is contact:
            continue
        if building and building.contains(other.at):
            return f"{other} is in that building, which holds one unit"
        room = troop.radius + other.radius + (0 if other.side == troop.side or contact else INCH)
        if (x - other.at[0]) ** 2 + (y - other.at[1]) ** 2 < room * room:
            return f"{other} is in the way" if other.side == troop.side else f"{other} is within an inch"
    return ""


def is_legal(skirmish: Skirmish, troop: Troop, path: Path, pace: str, reach: int | None = None) -> bool:
    try:
        check_path(skirmish, troop, path, pace, reach)
        check_room(skirmish, troop, path)
    except Illegal:
        return False
    return True


def generate_spots(centre: Point, step: int, rings: int) -> Iterator[Point]:
    """A point, and then others around it, the nearest first."""
    yield centre
    for ring in range(1, rings + 1):
        for way in range(0, 360, 45 if ring < 3 else 20):
            yield ahead(centre, way, ring * step)


def nearest_room(skirmish: Skirmish, troop: Troop, near: Point) -> Point:
    """The nearest spot out of doors with room for a unit that is forced out of a vehicle or building."""
    for spot in generate_spots(near, INCH, 24):
        if skirmish.table.holds(spot) and skirmish.going(spot) not in ("water", *INDOORS):  # noqa: SIM102
            if not crowding(skirmish, troop, spot):
                return spot
    return near


def leave_foxholes(skirmish: Skirmish, troop: Troop) -> None:
    if "dug-in" in troop.marks and not troop.is_vehicle:
        skirmish.state.works.append(Work("foxholes", troop.at))
        troop.unmark("dug-in")


def relocate(skirmish: Skirmish, troop: Troop, to: Point) -> None:
    """Put a unit somewhere else, which undoes all that rested on its keeping still."""
    leave_foxholes(skirmish, troop)
    troop.unmark("hidden", "digging")
    troop.at, troop.ranging = to, None
    for other in skirmish.state.troops:
        if other.ranging and other.ranging.target == troop.id:
            other.ranging = None
        if other.link and "teletank" not in other.flags and troop.id in (other.id, other.link):
            other.link = ""


def settle(skirmish: Skirmish, troop: Troop) -> None:
    """A unit has ended its move: it takes over empty foxholes, and finds what is hidden nearby."""
    if not troop.is_vehicle and "mounted" not in troop.marks and "dug-in" not in troop.marks:
        holes = (
            w for w in skirmish.state.works if w.marker == "foxholes" and distance(w.at, troop.at) <= INCH
        )
        if work := next(holes, None):
            skirmish.state.works.remove(work)
            troop.mark("dug-in")
            skirmish.report("status", f"{troop} takes over the foxholes, and is dug in.", troop)
    sharp = not troop.is_vehicle or "recce" in troop.flags
    sight = skirmish.charts.inches("hidden seen") // (1 if sharp else 2)
    for other in skirmish.force_of(skirmish.enemy(troop.side)):
        if "hidden" in other.marks and troop.gap(other) <= sight:
            other.unmark("hidden")
            skirmish.report("status", f"{other} is no longer hidden: {troop.id} is too near.", other)
        if other.spotter and skirmish.within(
            other.spotter, skirmish.charts.inches("spotter overrun"), [troop]
        ):
            other.spotter = None
            skirmish.report("loss", f"The spotter of {other} is overrun by {troop.id}.", other)
