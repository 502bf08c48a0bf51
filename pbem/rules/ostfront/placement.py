"""Where a unit may begin the game, and whether a side's whole deployment is legal."""

from collections.abc import Iterator

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Point
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import EDGES
from pbem.next_steps import Action
from pbem.rules.ostfront.fortifications import bunkers_of, fields_of, obstacles_left
from pbem.rules.ostfront.list_lines import matches
from pbem.rules.ostfront.movement import crowding
from pbem.rules.ostfront.scenario import Zone, share_of
from pbem.rules.ostfront.skirmish import Skirmish, names
from pbem.rules.ostfront.state import ABOARD, LONG_JUMP, OUTFLANKING, POOL, RESERVE, SEWER, TABLE, WAVE, Troop
from pbem.rules.ostfront.wording import count_of

_FORWARD_CLEARANCE = 12 * INCH


def area_of(skirmish: Skirmish, side: str, at: Point) -> Zone | None:
    return next(
        (area for area in skirmish.scenario.forces[side].areas if skirmish.is_in(area, side, at)), None
    )


def check_zone(skirmish: Skirmish, troop: Troop, at: Point, *, forward: bool) -> None:
    force, place = skirmish.scenario.forces[troop.side], format_point(at)
    if not skirmish.table.holds(at) or skirmish.going(at) == "water":
        raise Illegal("2.4", f"{place} is off the table or in deep water")
    if area_of(skirmish, troop.side, at):
        return
    if not (forward and force.forward):
        zones = " or ".join(area.name for area in force.areas)
        problem = f"{place} is not in {zones}" if zones else "your units do not start on the table"
        raise Illegal("2.4", problem, Action.OPTIONS("See the legal places.", troop.id))
    if not skirmish.is_in_half(troop.side, at) or skirmish.within(
        at, _FORWARD_CLEARANCE, skirmish.foes(troop)
    ):
        raise Illegal("2.7", "a forward post is in your half, more than 12 inches from any enemy")


def why_no_room(skirmish: Skirmish, troop: Troop, at: Point) -> str:
    if skirmish.building(at) and (troop.is_vehicle or "mounted" in troop.marks):
        return "no vehicle or horse goes indoors"
    return crowding(skirmish, troop, at)


def may_dig(skirmish: Skirmish, troop: Troop) -> bool:
    allowed = skirmish.scenario.forces[troop.side].dug_in == "yes" or "may-dig" in troop.flags
    return (
        allowed and troop.where == TABLE and "mounted" not in troop.marks and not skirmish.building(troop.at)
    )


def lift(troop: Troop, where: str = POOL) -> None:
    troop.where, troop.at, troop.facing = where, (0, 0), 0
    troop.carrier = troop.flank = troop.order = ""
    troop.unmark("hidden", "dug-in")
    troop.flags = [flag for flag in troop.flags if flag != LONG_JUMP]


def place_unit(skirmish: Skirmish, troop: Troop, at: Point, facing: int | None = None) -> None:
    """Men and guns are hidden and dug in if they may be."""
    lift(troop, TABLE)
    troop.at, troop.facing = at, EDGES[skirmish.state.edges[troop.side]] if facing is None else facing
    if skirmish.scenario.forces[troop.side].hidden:
        troop.mark("hidden")
    if may_dig(skirmish, troop) and not troop.is_vehicle:
        troop.mark("dug-in")
    skirmish.report("place", f"{troop} sets up at {format_point(at)}.", troop, path=[at])


def units_in(skirmish: Skirmish, side: str, where: str) -> list[Troop]:
    """With their passengers."""
    return [troop for troop in skirmish.force_of(side) if skirmish.bearer(troop).where == where]


def units_in_area(skirmish: Skirmish, side: str, area: Zone) -> list[Troop]:
    return [
        t for t in units_in(skirmish, side, TABLE) if area_of(skirmish, side, skirmish.bearer(t).at) is area
    ]


def wave_share(skirmish: Skirmish, side: str) -> range:
    waiting = len(skirmish.force_of(side)) - len(units_in(skirmish, side, TABLE))
    return share_of(skirmish.scenario.forces[side].wave, waiting)


def is_motorised(skirmish: Skirmish, troop: Troop) -> bool:
    return skirmish.bearer(troop).is_vehicle or "mounted" in troop.marks


def _miscount(what: str, count: int, share: range) -> str:
    least, most = share[0], share[-1]
    wanted = str(least) if least == most else f"at least {least}" if count < least else f"at most {most}"
    return f"{what} has {count_of(count, 'unit')}, and needs {wanted}"


def generate_table_faults(skirmish: Skirmish, side: str) -> Iterator[Illegal]:
    force, troops = skirmish.scenario.forces[side], skirmish.force_of(side)
    bunkers, deployed = bunkers_of(skirmish, side), units_in(skirmish, side, TABLE)
    if len(bunkers) < force.bunkers:
        yield Illegal("2.3", f"you have built {len(bunkers)} of your {count_of(force.bunkers, 'bunker')}")
    for work in bunkers[: force.bunkers] if force.manned_bunkers else ():
        if (bunker := skirmish.table.named(work.name)) and not skirmish.inmates(bunker):
            yield Illegal("2.4", f"bunker {work.name} needs a unit in it")
    if force.areas and len(deployed) not in (share := share_of(force.deployed, len(troops))):
        yield Illegal("2.4", _miscount("the table", len(deployed), share))
    for area in force.areas:
        if (count := len(units_in_area(skirmish, side, area))) not in (
            share := share_of(area.share, len(troops))
        ):
            yield Illegal("2.4", _miscount(area.name, count, share))
    for word in force.must_deploy:
        if not any(matches(troop, (word,)) for troop in deployed):
            yield Illegal("2.4", f"a {word} must start on the table")


def generate_faults(skirmish: Skirmish, side: str) -> Iterator[Illegal]:
    """Of a deployment that leaves no unit in the pool."""
    force, wave = skirmish.scenario.forces[side], units_in(skirmish, side, WAVE)
    yield from generate_table_faults(skirmish, side)
    if len(wave) not in (share := wave_share(skirmish, side)):
        yield Illegal("2.5", _miscount("the first wave", len(wave), share))
    if force.motorised_wave and (slow := [troop for troop in wave if not is_motorised(skirmish, troop)]):
        yield Illegal("2.5", f"the first wave rides, and these would walk: {names(slow)}")
    if force.mounted and (guns := [t for t in skirmish.force_of(side) if t.is_gun and t.where != ABOARD]):
        yield Illegal("2.5", f"every gun starts limbered, and these are not: {names(guns)}")
    if force.outflank == "must" and (held := [t for t in skirmish.force_of(side) if t.where == RESERVE]):
        hint = f"Name each one's edge in secret, as in `outflank {held[0].id} by north`."
        yield Illegal("5.9", f"all your reserves must outflank, and these do not: {names(held)}", hint)


def generate_unbuilt(skirmish: Skirmish, side: str) -> Iterator[Illegal]:
    """The obstacles and mines that a scenario demands, and that are not there."""
    force = skirmish.scenario.forces[side]
    if not force.all_works:
        return
    for area in force.areas:
        if left := obstacles_left(skirmish, side, area):
            yield Illegal("2.3", f"{area.name} lacks {count_of(left, 'obstacle')}", "Build, or order `auto`.")
    if force.minefields and not fields_of(skirmish, side):
        yield Illegal("12.1", "your minefields must be laid", "Order `mines` or `conceal`.")


def _long_jumps(skirmish: Skirmish, side: str) -> tuple[list[Troop], int]:
    """The Brandenburgers who outflank by an edge, and how many of them may come on behind the enemy."""
    raiders = [troop for troop in skirmish.force_of(side) if "behind-lines" in troop.flags]
    outflankers = [troop for troop in raiders if troop.where == OUTFLANKING and troop.flank != SEWER]
    return outflankers, (len(raiders) + 1) // 2 if skirmish.fields(side, "long-jumper") else 0


def why_no_jump(skirmish: Skirmish, troop: Troop) -> str:
    outflankers, most = _long_jumps(skirmish, troop.side)
    if not most or troop not in outflankers:
        return "it takes Skorzeny in the force, and Brandenburgers who outflank by an edge"
    is_full = sum(LONG_JUMP in other.flags for other in outflankers) >= most
    return f"only {count_of(most, 'unit')} may" if is_full else ""


def pick_long_jumpers(skirmish: Skirmish, side: str) -> None:
    """Revision 1 gives the player no choice."""
    outflankers, most = _long_jumps(skirmish, side)
    for troop in outflankers[:most]:
        troop.flags.append(LONG_JUMP)
