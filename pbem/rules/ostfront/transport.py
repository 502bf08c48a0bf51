"""Who may ride in, on or behind a vehicle."""

from pbem.engine.orders import Illegal
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, PANZERSCHRECK_CARRIER, Troop

_HEAVY_CREW = 5
"""A gun with so many men needs a heavy tow."""


def no_room(skirmish: Skirmish, troop: Troop, vehicle: Troop) -> str:
    """Why a unit cannot go aboard, if it cannot."""
    aboard = [other for other in skirmish.passengers(vehicle) if other is not troop]
    if troop.is_vehicle or "mounted" in troop.marks:
        return "only guns and men on foot are carried"
    if troop.is_gun:
        if ("tows-heavy" if troop.full >= _HEAVY_CREW else "tows") not in vehicle.flags:
            return "it cannot tow that gun"
        return f"it has {aboard[0].id} already" if aboard else ""
    if PANZERSCHRECK_CARRIER in vehicle.flags and not troop.carries("panzerschreck"):
        return "it carries only Panzerschreck teams"
    if "riders" in troop.flags and vehicle.type == "assault-gun":
        return f"{aboard[0].id} rides on it already" if aboard else ""
    if any(other.is_gun for other in aboard):
        return "it has a gun in tow"
    free = vehicle.seats - sum(len(other.men) for other in aboard)
    return f"it has room for {free} men, not {len(troop.men)}" if free < len(troop.men) else ""


def riders_on(skirmish: Skirmish, vehicle: Troop) -> list[Troop]:
    """Those on its deck, whom a shot from any weapon brings down."""
    return [] if vehicle.seats else [t for t in skirmish.passengers(vehicle) if "riders" in t.flags]


def check_seats(skirmish: Skirmish, troop: Troop, vehicle: Troop) -> None:
    if problem := no_room(skirmish, troop, vehicle):
        raise Illegal("5.6", f"{troop} cannot board {vehicle}: {problem}")


def embark(skirmish: Skirmish, troop: Troop, vehicle: Troop) -> None:
    troop.where, troop.carrier, troop.flank = ABOARD, vehicle.id, ""
    troop.unmark("hidden", "dug-in")
    how = "is limbered to" if troop.is_gun else "boards"
    skirmish.report("place", f"{troop} {how} {vehicle}.", troop)
