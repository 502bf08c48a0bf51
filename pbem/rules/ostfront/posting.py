"""Where a unit may begin the game, and whether a side's whole deployment is legal."""

from collections.abc import Iterator

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Point
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import EDGES
from pbem.next_steps import Action
from pbem.rules.ostfront.battle import Battle, names
from pbem.rules.ostfront.catalogue import matches
from pbem.rules.ostfront.movement import crowding
from pbem.rules.ostfront.state import ABOARD, LONG_JUMP, OUTFLANKING, POOL, RESERVE, SEWER, TABLE, WAVE, Troop
from pbem.rules.ostfront.terms import Area, share_of
from pbem.rules.ostfront.wording import count_of
from pbem.rules.ostfront.works import bunkers_of, fields_of, obstacles_left

_FORWARD_CLEARANCE = 12 * INCH


def area_of(battle: Battle, side: str, at: Point) -> Area | None:
    return next((area for area in battle.terms.forces[side].areas if battle.is_in(area, side, at)), None)


def check_zone(battle: Battle, troop: Troop, at: Point, *, forward: bool) -> None:
    force, place = battle.terms.forces[troop.side], format_point(at)
    if not battle.table.holds(at) or battle.going(at) == "water":
        raise Illegal("2.4", f"{place} is off the table or in deep water")
    if area_of(battle, troop.side, at):
        return
    if not (forward and force.forward):
        zones = " or ".join(area.name for area in force.areas)
        problem = f"{place} is not in {zones}" if zones else "your units do not start on the table"
        raise Illegal("2.4", problem, Action.OPTIONS("See the legal places.", troop.id))
    if not battle.is_in_half(troop.side, at) or battle.within(at, _FORWARD_CLEARANCE, battle.foes(troop)):
        raise Illegal("2.7", "a forward post is in your half, more than 12 inches from any enemy")


def why_no_post(battle: Battle, troop: Troop, at: Point) -> str:
    if battle.building(at) and (troop.is_vehicle or "mounted" in troop.marks):
        return "no vehicle or horse goes indoors"
    return crowding(battle, troop, at)


def may_dig(battle: Battle, troop: Troop) -> bool:
    allowed = battle.terms.forces[troop.side].dug_in == "yes" or "may-dig" in troop.flags
    return allowed and troop.where == TABLE and "mounted" not in troop.marks and not battle.building(troop.at)


def lift(troop: Troop, where: str = POOL) -> None:
    troop.where, troop.at, troop.facing = where, (0, 0), 0
    troop.carrier = troop.flank = troop.order = ""
    troop.unmark("hidden", "dug-in")
    troop.flags = [flag for flag in troop.flags if flag != LONG_JUMP]


def post(battle: Battle, troop: Troop, at: Point, facing: int | None = None) -> None:
    """Men and guns are hidden and dug in if they may be."""
    lift(troop, TABLE)
    troop.at, troop.facing = at, EDGES[battle.state.edges[troop.side]] if facing is None else facing
    if battle.terms.forces[troop.side].hidden:
        troop.mark("hidden")
    if may_dig(battle, troop) and not troop.is_vehicle:
        troop.mark("dug-in")
    battle.report("place", f"{troop} sets up at {format_point(at)}.", troop, path=[at])


def units_in(battle: Battle, side: str, where: str) -> list[Troop]:
    """With their passengers."""
    return [troop for troop in battle.force_of(side) if battle.bearer(troop).where == where]


def units_in_area(battle: Battle, side: str, area: Area) -> list[Troop]:
    return [t for t in units_in(battle, side, TABLE) if area_of(battle, side, battle.bearer(t).at) is area]


def wave_share(battle: Battle, side: str) -> range:
    waiting = len(battle.force_of(side)) - len(units_in(battle, side, TABLE))
    return share_of(battle.terms.forces[side].wave, waiting)


def is_motorised(battle: Battle, troop: Troop) -> bool:
    return battle.bearer(troop).is_vehicle or "mounted" in troop.marks


def _miscount(what: str, count: int, share: range) -> str:
    least, most = share[0], share[-1]
    wanted = str(least) if least == most else f"at least {least}" if count < least else f"at most {most}"
    return f"{what} has {count_of(count, 'unit')}, and needs {wanted}"


def generate_table_faults(battle: Battle, side: str) -> Iterator[Illegal]:
    force, troops = battle.terms.forces[side], battle.force_of(side)
    bunkers, deployed = bunkers_of(battle, side), units_in(battle, side, TABLE)
    if len(bunkers) < force.bunkers:
        yield Illegal("2.3", f"you have built {len(bunkers)} of your {count_of(force.bunkers, 'bunker')}")
    for work in bunkers[: force.bunkers] if force.manned_bunkers else ():
        if (bunker := battle.table.named(work.name)) and not battle.inmates(bunker):
            yield Illegal("2.4", f"bunker {work.name} needs a unit in it")
    if force.areas and len(deployed) not in (share := share_of(force.deployed, len(troops))):
        yield Illegal("2.4", _miscount("the table", len(deployed), share))
    for area in force.areas:
        if (count := len(units_in_area(battle, side, area))) not in (
            share := share_of(area.share, len(troops))
        ):
            yield Illegal("2.4", _miscount(area.name, count, share))
    for word in force.must_deploy:
        if not any(matches(troop, (word,)) for troop in deployed):
            yield Illegal("2.4", f"a {word} must start on the table")


def generate_faults(battle: Battle, side: str) -> Iterator[Illegal]:
    """Of a deployment that leaves no unit in the pool."""
    force, wave = battle.terms.forces[side], units_in(battle, side, WAVE)
    yield from generate_table_faults(battle, side)
    if len(wave) not in (share := wave_share(battle, side)):
        yield Illegal("2.5", _miscount("the first wave", len(wave), share))
    if force.motorised_wave and (slow := [troop for troop in wave if not is_motorised(battle, troop)]):
        yield Illegal("2.5", f"the first wave rides, and these would walk: {names(slow)}")
    if force.mounted and (guns := [t for t in battle.force_of(side) if t.is_gun and t.where != ABOARD]):
        yield Illegal("2.5", f"every gun starts limbered, and these are not: {names(guns)}")
    if force.outflank == "must" and (held := [t for t in battle.force_of(side) if t.where == RESERVE]):
        hint = f"Name each one's edge in secret, as in `outflank {held[0].id} by north`."
        yield Illegal("5.9", f"all your reserves must outflank, and these do not: {names(held)}", hint)


def generate_unbuilt(battle: Battle, side: str) -> Iterator[Illegal]:
    """The obstacles and mines that a scenario demands, and that are not there."""
    force = battle.terms.forces[side]
    if not force.all_works:
        return
    for area in force.areas:
        if left := obstacles_left(battle, side, area):
            yield Illegal("2.3", f"{area.name} lacks {count_of(left, 'obstacle')}", "Build, or order `auto`.")
    if force.minefields and not fields_of(battle, side):
        yield Illegal("12.1", "your minefields must be laid", "Order `mines` or `conceal`.")


def _long_jumps(battle: Battle, side: str) -> tuple[list[Troop], int]:
    """The Brandenburgers who outflank by an edge, and how many of them may come on behind the enemy."""
    raiders = [troop for troop in battle.force_of(side) if "behind-lines" in troop.flags]
    outflankers = [troop for troop in raiders if troop.where == OUTFLANKING and troop.flank != SEWER]
    return outflankers, (len(raiders) + 1) // 2 if battle.fields(side, "long-jumper") else 0


def why_no_jump(battle: Battle, troop: Troop) -> str:
    outflankers, most = _long_jumps(battle, troop.side)
    if not most or troop not in outflankers:
        return "it takes Skorzeny in the force, and Brandenburgers who outflank by an edge"
    is_full = sum(LONG_JUMP in other.flags for other in outflankers) >= most
    return f"only {count_of(most, 'unit')} may" if is_full else ""


def pick_long_jumpers(battle: Battle, side: str) -> None:
    """Revision 1 gives the player no choice."""
    outflankers, most = _long_jumps(battle, side)
    for troop in outflankers[:most]:
        troop.flags.append(LONG_JUMP)
