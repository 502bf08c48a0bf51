"""Bunkers, obstacles and minefields, as the defender lays them out."""

from collections.abc import Iterator

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, Unreadable, fold, split_clauses
from pbem.engine.tabletop.geometry import INCH, Outline, Point, distance
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.mines import (
    check_allowance,
    check_apart,
    check_site,
    parse_kind,
    read_sealed,
    sections_of,
)
from pbem.rules.ostfront.scenario import Bound, Force, Zone
from pbem.rules.ostfront.secrets import NOTHING, seal
from pbem.rules.ostfront.skirmish import INDOORS, Skirmish
from pbem.rules.ostfront.state import Minefield, Work
from pbem.rules.ostfront.wording import count_of

_HALVES = {"bunker": 0, "wall-ew": 2, "wall-ns": 2, "wire-ew": 1, "wire-ns": 1}
"""What each uses up, in halves of an obstacle."""

WORKS = tuple(_HALVES)

_OWN_HALF = Zone("your half of the table", (Bound("half"),))
"""Where a side builds if it has no set-up area."""


def building_areas(force: Force) -> tuple[Zone, ...]:
    return force.areas or (_OWN_HALF,)


def works_of(skirmish: Skirmish, side: str, area: Zone | None = None) -> list[Work]:
    works = [work for work in skirmish.state.works if work.side == side]
    return [work for work in works if area is None or skirmish.is_in(area, side, work.at)]


def bunkers_of(skirmish: Skirmish, side: str, area: Zone | None = None) -> list[Work]:
    return [work for work in works_of(skirmish, side, area) if work.marker == "bunker"]


def obstacles_left(skirmish: Skirmish, side: str, area: Zone) -> int:
    """The whole ones that a side may still build in an area."""
    force = skirmish.scenario.forces[side]
    share, where = (len(force.areas), area) if force.works_by_area else (1, None)
    used = sum(_HALVES[work.marker] for work in works_of(skirmish, side, where))
    return (2 * force.obstacles // share - used) // 2


def check_work(skirmish: Skirmish, side: str, marker: str, at: Point) -> None:
    force = skirmish.scenario.forces[side]
    areas, bunkers = building_areas(force), force.bunkers + force.spare_bunkers
    if not bunkers + force.obstacles:
        raise Illegal("2.3", "your side has no bunkers or obstacles in this scenario")
    area = next((area for area in areas if skirmish.is_in(area, side, at)), None)
    if area is None or not skirmish.table.holds(at):
        raise Illegal("2.3", f"{format_point(at)} is not in {' or '.join(area.name for area in areas)}")
    share, where = (len(force.areas), area) if force.works_by_area else (1, None)
    there = f" in {area.name}" if where else ""
    if marker == "bunker" and len(bunkers_of(skirmish, side, where)) >= bunkers // share:
        raise Illegal("2.3", f"you have built the {count_of(bunkers // share, 'bunker')} allowed{there}")
    used = sum(_HALVES[work.marker] for work in works_of(skirmish, side, where))
    if used + _HALVES[marker] > 2 * force.obstacles // share:
        allowed = count_of(force.obstacles // share, "obstacle")
        raise Illegal(
            "2.3", f"that is more than the {allowed} allowed{there}", "Two wires count as one wall."
        )
    outline = Outline.rectangle(at, *skirmish.charts.size_of(marker))
    if skirmish.going(at) == "water" or any(
        feature.overlaps(outline) for feature in skirmish.table.terrain if feature.effects.going in INDOORS
    ):
        raise Illegal("2.3", f"there is water, a building or a bunker at {format_point(at)}")
    inmates = skirmish.inmates(outline) if marker == "bunker" else []
    if len(inmates) > 1 or any(t.side != side or t.is_vehicle or "mounted" in t.marks for t in inmates):
        raise Illegal("2.3", f"{inmates[-1]} is in the way: a bunker holds one unit on foot")


def build(skirmish: Skirmish, side: str, text: str) -> str:
    head, clauses = split_clauses(text, "at")
    if (marker := fold(head)) not in _HALVES:
        raise Unreadable(f"{head[:40]!r} cannot be built", f"Choose from: {', '.join(_HALVES)}.")
    at = parse_point(clauses.get("at", ""))
    check_work(skirmish, side, marker, at)
    erect(skirmish, side, marker, at)
    return f"build {marker} at {format_point(at)}"


def erect(skirmish: Skirmish, side: str, marker: str, at: Point) -> None:
    bunkers = sum(work.marker == "bunker" for work in skirmish.state.works)
    name = f"K{bunkers + 1}" if marker == "bunker" else ""
    skirmish.state.works.append(Work(marker, at, side, name))
    skirmish.forget_terrain()
    for troop in skirmish.on_table(side):
        if skirmish.building(troop.at):
            troop.unmark("dug-in")
    what = f"Bunker {name}" if name else f"A {marker.partition('-')[0]}"
    skirmish.report("place", f"{what} is built at {format_point(at)}.", side=side)


def fields_of(skirmish: Skirmish, side: str) -> list[Minefield]:
    return [field for field in skirmish.state.minefields if field.side == side and field.id != "M0"]


def check_mines(
    skirmish: Skirmish, side: str, enclosure: Enclosure, kind: str, at: Point | None, concealed: bool
) -> None:
    """As far as can be told: the opponent knows no kind, and of a concealed minefield no place."""
    laid = fields_of(skirmish, side)
    if not sections_of(skirmish, side):
        raise Illegal("12.1", "your side has no minefields in this scenario")
    if any(field.concealed != concealed for field in laid):
        raise Illegal("12.1", "your minefields are either all marked or all concealed")
    if concealed and len(laid) >= (most := sections_of(skirmish, side) // 2 * 2):
        raise Illegal("12.1", f"you may conceal {count_of(most, 'minefield')} at most")
    values = [value for field in laid if (value := enclosure.peek(field.id) or "") != NOTHING] if kind else []
    kinds = [value.partition(" ")[0] for value in values] if kind else [""] * len(laid)
    check_allowance(skirmish, side, [*kinds, kind], concealed)
    if at:
        check_site(skirmish, side, at, kind, concealed=concealed)
        hidden = [
            Minefield("another", side, read_sealed(value)[1]) for value in values if concealed and value
        ]
        check_apart([*skirmish.state.minefields, *hidden], at)


def lay_mines(skirmish: Skirmish, side: str, text: str, enclosure: Enclosure, *, concealed: bool) -> str:
    head, clauses = split_clauses(text, "at")
    bluff = concealed and fold(text) == NOTHING
    kind = parse_kind(head) if head and not bluff else ""
    at = parse_point(clauses.get("at", "")) if kind or clauses or not concealed else None
    check_mines(skirmish, side, enclosure, kind, at, concealed)
    number = 1 + sum(len(fields_of(skirmish, each)) for each in skirmish.sides)
    field = Minefield(f"M{number}", side, None if concealed else at, concealed=concealed)
    value = f"{kind} {format_point(at)}" if kind and at and concealed else kind
    seal(skirmish, side, enclosure, field.id, NOTHING if bluff else value or None)
    skirmish.state.minefields.append(field)
    place = f"at {format_point(field.at)}" if field.at else ""
    skirmish.report(
        "mines", f"Minefield {field.id} is {f'marked {place}' if place else 'concealed'}.", side=side
    )
    return f"mines {place}" if place else "conceal"


def point_on_front(skirmish: Skirmish, side: str, index: int, depth: int) -> Point:
    """One of a row of points across the table, the middle ones first."""
    edge = skirmish.state.edges[side]
    width = skirmish.table.span(edge)[0]
    return skirmish.table.point_from(edge, width * (5, 3, 7, 4, 6, 2, 8, 1, 9)[index % 9] // 10, depth)


def generate_sites(skirmish: Skirmish, side: str, index: int, eighths: int) -> Iterator[Point]:
    """Every point of the grid, the nearest first to a post that is so far across the table."""
    ideal = point_on_front(
        skirmish, side, index, skirmish.table.span(skirmish.state.edges[side])[1] * eighths // 8
    )
    return iter(sorted(skirmish.grid, key=lambda spot: distance(spot, ideal)))


def suggest_work(skirmish: Skirmish, side: str) -> Work | None:
    force, built = skirmish.scenario.forces[side], works_of(skirmish, side)
    if len(bunkers_of(skirmish, side)) < force.bunkers + force.spare_bunkers:
        marker, eighths = "bunker", 3
    elif sum(_HALVES[work.marker] for work in built) + 2 <= 2 * force.obstacles:
        marker, eighths = "wall-ew" if skirmish.state.edges[side] in ("north", "south") else "wall-ns", 4
    else:
        return None
    for spot in generate_sites(skirmish, side, len(built), eighths):
        if all(distance(spot, work.at) >= 6 * INCH for work in built):
            try:
                check_work(skirmish, side, marker, spot)
            except Illegal:
                continue
            return Work(marker, spot, side)
    return None


def building_order(work: Work) -> Option:
    place = format_point(work.at)
    return Option(f"build {work.marker} at {place}", path=(place,))


def suggest_mines(skirmish: Skirmish, side: str, enclosure: Enclosure) -> Option | None:
    """Real ones and dummies by turns; in a city, concealed."""
    laid = fields_of(skirmish, side)
    concealed = laid[0].concealed if laid else skirmish.scenario.city and sections_of(skirmish, side) > 1
    kind = ("anti-personnel", "dummy", "anti-tank", "dummy")[len(laid) % 4]
    try:
        check_mines(skirmish, side, enclosure, kind, None, concealed)
    except Illegal:
        return None
    for spot in generate_sites(skirmish, side, len(laid), 5):
        try:
            check_mines(skirmish, side, enclosure, kind, spot, concealed)
        except Illegal:
            continue
        if not skirmish.building(spot):
            verb, place = "conceal" if concealed else "mines", format_point(spot)
            return Option(f"{verb} {kind} at {place}", path=(place,))
    return None
