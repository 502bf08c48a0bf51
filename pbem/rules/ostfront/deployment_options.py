"""A unit's legal orders in the deployment, as data."""

from collections.abc import Iterable, Iterator

from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import Point
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.regions import lattice
from pbem.rules.ostfront.army_lists import command_vehicles
from pbem.rules.ostfront.arrivals import flanks_of, may_use_sewers
from pbem.rules.ostfront.errata import LONG_JUMPERS
from pbem.rules.ostfront.placement import check_zone, may_dig, why_no_jump, why_no_room
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import LONG_JUMP, OUTFLANKING, RESERVE, SEWER, WAVE, Troop
from pbem.rules.ostfront.transport import no_room


def generate_places(skirmish: Skirmish, troop: Troop, spots: Iterable[Point]) -> Iterator[Option]:
    for spot in spots:
        if _is_in_zone(skirmish, troop, spot, "forward" in troop.flags) and not why_no_room(
            skirmish, troop, spot
        ):
            place = format_point(spot)
            yield Option(f"place {troop.id} at {place}", units=(troop.id,), path=(place,))


def generate_boxes(skirmish: Skirmish, troop: Troop) -> Iterator[Option]:
    """The ways to begin off the table that can be part of a legal deployment."""
    force, units = skirmish.scenario.forces[troop.side], (troop.id,)
    if force.wave != "none":
        yield Option(f"wave {troop.id}", units=units, path=(WAVE,))
    if force.deployed == "all":
        return
    if force.outflank != "must":
        yield Option(f"reserve {troop.id}", units=units, path=(RESERVE,))
    if force.outflank != "no":
        yield from (outflanking(troop, edge) for edge in flanks_of(skirmish, troop.side))
        if may_use_sewers(skirmish, troop):
            yield outflanking(troop, SEWER)


def outflanking(troop: Troop, way: str) -> Option:
    return Option(f"outflank {troop.id} by {way}", units=(troop.id,), path=(OUTFLANKING,))


def generate_every_option(skirmish: Skirmish, troop: Troop) -> Iterator[Option]:
    id, units, friends = troop.id, (troop.id,), skirmish.force_of(troop.side)
    indoors = [piece.centre for piece in skirmish.table.terrain if skirmish.building(piece.centre) is piece]
    spots = list(dict.fromkeys((*indoors, *lattice(skirmish.table))))
    yield from generate_places(skirmish, troop, spots)
    yield from generate_boxes(skirmish, troop)
    switches = {
        "ambush": "hidden" in troop.marks,
        "dig": may_dig(skirmish, troop),
        "jump": skirmish.corrects(LONG_JUMPERS)
        and (LONG_JUMP in troop.flags or not why_no_jump(skirmish, troop)),
    }
    yield from (Option(f"{verb} {id}", units=units) for verb, is_legal in switches.items() if is_legal)
    for vehicle in friends:
        if vehicle.is_vehicle and not no_room(skirmish, troop, vehicle):
            yield Option(f"board {id} on {vehicle.id}", units=units, target=vehicle.id)
    for vehicle in command_vehicles(friends) if "teletank" in troop.flags else ():
        yield Option(f"control {id} by {vehicle.id}", units=units, target=vehicle.id)
    for spot in spots if "spotter" in troop.flags else ():
        if _is_in_zone(skirmish, troop, spot, forward=True):
            yield Option(f"spotter {id} at {format_point(spot)}", units=units, target=format_point(spot))


def _is_in_zone(skirmish: Skirmish, troop: Troop, spot: Point, forward: bool) -> bool:
    try:
        check_zone(skirmish, troop, spot, forward=forward)
    except Illegal:
        return False
    return True
