"""Morale, pins, and the end of a unit."""

from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.modifiers import Reasons, applying, explain, total
from pbem.rules.ostfront.movement import leave_foxholes, nearest_room
from pbem.rules.ostfront.procedures import Procedure, roll
from pbem.rules.ostfront.skirmish import Skirmish, faces
from pbem.rules.ostfront.state import ELIMINATED, OUTFLANKING, RESERVE, TABLE, Troop
from pbem.rules.ostfront.wording import count_of

FLAG_REACH = 12 * INCH


def friends_near(skirmish: Skirmish, troop: Troop, reach: int) -> list[Troop]:
    """The unit itself, and its friends on the table within reach of it."""
    bearer = skirmish.bearer(troop)
    friends = skirmish.on_table(troop.side) if bearer.where == TABLE else []
    return [troop, *(friend for friend in friends if friend.id != troop.id and bearer.gap(friend) <= reach)]


def morale_of(skirmish: Skirmish, troop: Troop, extra: Reasons | None = None) -> tuple[int, str]:
    """What two dice must not exceed, and why."""
    reach = skirmish.charts.inches("officer")
    bonuses = [
        officer.bonus
        for officer in friends_near(skirmish, troop, 2 * reach)
        if officer.bonus and (officer.is_vehicle or officer.carries("officer"))
        if officer is troop or "far-reaching" in officer.flags or skirmish.bearer(troop).gap(officer) <= reach
    ]
    reasons = [
        ("pins", -troop.pins * (2 if "shirkers" in troop.flags else 1)),
        ("officer", max(bonuses, default=0)),
        *applying(
            ("no NCO", -1, troop.slot == "squad" and not troop.carries("nco")),
            ("last of the team", -1, "team" in troop.flags and len(troop.men) == 1),
        ),
        *(extra or ()),
    ]
    return max(2, skirmish.charts.morale[troop.quality] + total(reasons)), explain(reasons)


def check_morale(
    skirmish: Skirmish, troop: Troop, cause: str, extra: Reasons | None = None
) -> Procedure[int]:
    """By how much a morale check is failed: 0 is a pass."""
    morale, why = morale_of(skirmish, troop, extra)
    tries = 2 if "huntsman" in troop.flags and troop.order == "ambush" else 1
    for _ in range(tries):
        dice = yield from roll(("morale", troop.id, cause), troop.side, 2)
        margin = max(0, sum(dice) - morale)
        check = skirmish.label(("morale", str(troop), cause))
        text = f"{check}, needing {morale} or less{why}: {faces(dice)}"
        skirmish.report("morale", f"{text}, {'failed' if margin else 'passed'}.", troop, dice=dice)
        if not margin:
            break
    return margin


def hold_or_break(skirmish: Skirmish, troop: Troop, cause: str) -> Procedure[None]:
    if troop.is_in_play and (yield from check_morale(skirmish, troop, cause)):
        destroy(skirmish, troop, "breaks and is lost")


def is_fanatic(troop: Troop) -> bool:
    return "no-way-out" in troop.flags or ("fanatics" in troop.flags and len(troop.men) > 1)


def pin(skirmish: Skirmish, troop: Troop, pins: int, *, by_enemy: bool = True, alone: bool = False) -> None:
    """Pin a unit and, unless `alone`, whoever rides in it. Pins that reach its morale rout it."""
    for pinned in [troop] if alone else [*skirmish.passengers(troop), troop]:
        if not pins or not pinned.is_in_play or "teletank" in pinned.flags:
            continue
        added = pins + 1 if by_enemy and "unreliable" in pinned.flags else pins
        pinned.pins += added
        total = f", and has {pinned.pins}" if pinned.pins > added else ""
        skirmish.report("pin", f"{pinned} takes {count_of(added, 'pin')}{total}.", pinned)
        if pinned.pins >= skirmish.charts.morale[pinned.quality]:
            destroy(skirmish, pinned, "is routed by its pins")


def destroy(skirmish: Skirmish, troop: Troop, how: str) -> None:
    """Remove a unit. Its passengers get out, a gun in tow is lost with it, and so are its teletanks."""
    passengers, was = skirmish.passengers(troop), troop.where
    if was == TABLE:
        leave_foxholes(skirmish, troop)
    troop.where, troop.carrier, troop.order, troop.link = ELIMINATED, "", "", ""
    troop.pins, troop.marks, troop.spotter, troop.ranging = 0, [], None, None
    skirmish.report("loss", f"{troop} {how}.", troop)
    for passenger in passengers:
        if passenger.is_gun:
            destroy(skirmish, passenger, "is lost with its tow")
        elif was == TABLE:
            bail_out(skirmish, passenger, troop)
        else:
            passenger.where, passenger.carrier = RESERVE if was == OUTFLANKING else was, ""
            passenger.mark("on-foot")
    for other in skirmish.force_of(troop.side):
        if other.link == troop.id and "teletank" in other.flags:
            destroy(skirmish, other, "is lost with its command vehicle")


def bail_out(skirmish: Skirmish, troop: Troop, left: Troop) -> None:
    """A unit is forced out of a vehicle, and goes Down beside it."""
    troop.at = nearest_room(skirmish, troop, left.at)
    troop.where, troop.carrier = TABLE, ""
    skirmish.reorder(troop, "down")
    skirmish.report("move", f"{troop} gets off {left.id} and goes Down.", troop, path=[left.at, troop.at])


def sees_flag(skirmish: Skirmish, troop: Troop) -> bool:
    return not troop.is_vehicle and any(
        friend.carries("flag") and friend.order not in ("down", "ambush")
        for friend in friends_near(skirmish, troop, FLAG_REACH)
    )
