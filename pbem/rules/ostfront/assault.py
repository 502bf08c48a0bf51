"""Assaults: the charge, close quarters, and infantry against tanks and tanks against infantry."""

from contextlib import suppress
from itertools import pairwise

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Path, Point, is_near, towards
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.damage import damage_vehicle, knock_out, lose_men
from pbem.rules.ostfront.disguises import sees_through, show_hand
from pbem.rules.ostfront.errata import FOXHOLES
from pbem.rules.ostfront.marching import Dash, march
from pbem.rules.ostfront.morale import bail_out, destroy, hold_or_break, is_fanatic
from pbem.rules.ostfront.movement import approach, check_dash, check_room, check_steering, relocate, settle
from pbem.rules.ostfront.procedures import Pick, Procedure, ask, die, roll
from pbem.rules.ostfront.shooting import lie_in_wait, shoot, spot
from pbem.rules.ostfront.skirmish import Skirmish, faces, id_of
from pbem.rules.ostfront.state import LIGHT_TANK, TABLE, Troop
from pbem.rules.ostfront.wording import count_of

_MOST_ROUNDS = 50
"""Close quarters that is still drawn after so many rounds is broken off."""


def check_assault(
    skirmish: Skirmish, attacker: Troop, target: Troop, corners: Path, stop: Point | None = None
) -> None:
    if attacker.is_vehicle:
        if attacker.drive != "tracked" or attacker.armour < LIGHT_TANK:
            raise Illegal("8.3", f"{attacker} is not a tank, and cannot assault")
        if target.is_armoured or skirmish.building(target.at):
            raise Illegal("8.3", f"a tank cannot overrun armour or a unit in a building, as {target} is")
    elif attacker.is_gun or attacker.carries("medic"):
        raise Illegal("8.1", f"{attacker} cannot assault")
    elif target.is_vehicle and target.order == "run":
        raise Illegal("8.2", f"{target} is moving too fast to be assaulted")
    elif "mounted" in attacker.marks and skirmish.building(target.at):
        raise Illegal("5.7", f"{attacker} is mounted, and cannot assault a building")
    if skirmish.table.cover(attacker.footprint, target.footprint) is None:
        raise Illegal("8.1", f"{attacker} cannot see {target}")
    if target.fools(attacker):
        raise Illegal("14.4", f"{target} passes for a friend")
    path = charge_path(skirmish, attacker, target, corners, stop)
    if stop and not meets_foxholes(skirmish, attacker, target):
        raise Illegal("10.4", "only a tank that assaults dug-in men says where it stops", "Leave out `to`.")
    if stop and not any(is_near(target.at, leg, attacker.radius + target.radius) for leg in pairwise(path)):
        raise Illegal("10.4", f"{attacker} would not touch {target} on its way to {format_point(stop)}")
    if len(path) > 1:
        _check_charge(skirmish, attacker, target, path)


def _check_charge(skirmish: Skirmish, attacker: Troop, target: Troop, path: Path) -> None:
    check_dash(skirmish, attacker, path)
    check_steering(skirmish, attacker, path, "run", None)
    check_room(skirmish, attacker, path, contact=target)


def meets_foxholes(skirmish: Skirmish, attacker: Troop, target: Troop) -> bool:
    is_dug_in = "dug-in" in target.marks and not target.is_vehicle
    return attacker.is_vehicle and is_dug_in and skirmish.corrects(FOXHOLES)


def charge_path(
    skirmish: Skirmish, attacker: Troop, target: Troop, corners: Path, stop: Point | None
) -> Path:
    """Into contact. A tank goes on to `stop`, or else as far on to the foxholes as it can."""
    way = [attacker.at, *corners]
    if stop:
        return [*way, stop]
    if meets_foxholes(skirmish, attacker, target):
        for apart in range(0, attacker.radius + target.radius, INCH // 2):
            with suppress(Illegal):
                _check_charge(skirmish, attacker, target, path := [*way, towards(target.at, way[-1], apart)])
                return path
    return approach(attacker, target, corners)


def fears(attacker: Troop, target: Troop) -> bool:
    """Whether infantry must test to close with a vehicle."""
    enclosed = target.is_armoured and "open-topped" not in target.flags
    return enclosed and not attacker.is_vehicle and "tank-hunters" not in attacker.flags


def assault(
    skirmish: Skirmish, attacker: Troop, target: Troop, corners: Path, stop: Point | None
) -> Procedure[None]:
    skirmish.report("order", f"{attacker} assaults {target}.", attacker, target)
    if (yield from spot(skirmish, attacker, target)) is None:
        return
    if not (yield from sees_through(skirmish, attacker, target)):
        return
    show_hand(skirmish, attacker)
    mode, path = FireMode(charged=True), charge_path(skirmish, attacker, target, corners, stop)
    surprised = attacker.gap(target) <= skirmish.charts.inches("surprise charge")
    if not target.order and not surprised and aim(skirmish, target, attacker, mode):
        fire, prompt = (
            f"fire {target.id} at {attacker.id}",
            f"{attacker} is charging {target}, which may fire.",
        )
        standing = skirmish.standing(target.side, "charge", fire=fire, hold="pass")
        choices = {fire: attacker, "pass": None}
        if (
            yield from ask(
                Pick(target.side, "8.1", prompt, choices, standing, unit=target.id, target_of=id_of)
            )
        ):
            target.order = "fire"
            yield from shoot(skirmish, target, attacker, mode, reacts=False)
    if attacker.where != TABLE or attacker.order != "run" or target.where != TABLE:
        return
    arrived = yield from march(skirmish, attacker, path, "run", gait="charge", lookout=lie_in_wait)
    if not arrived or target.where != TABLE:
        return
    attacker.unmark("hidden")
    if attacker.is_vehicle:
        yield from _overrun(skirmish, attacker, target)
    elif target.is_vehicle:
        yield from _storm(skirmish, attacker, target)
    else:
        yield from _close_quarters(skirmish, attacker, target)


def attacks(skirmish: Skirmish, troop: Troop) -> int:
    """The dice that a unit rolls at close quarters."""
    weapons = skirmish.charts.weapons
    tough = "tough-fighters" in troop.flags
    doubled = (
        tough or any("assault" in weapons[thing].rules for thing in man.split("+") if thing in weapons)
        for man in troop.men
    )
    from_the_saddle = len(troop.men) if "mounted" in troop.marks else 0
    return sum(2 if twice else 1 for twice in doubled) + from_the_saddle


def _blows(skirmish: Skirmish, striker: Troop, struck: Troop) -> Procedure[int]:
    needs = skirmish.charts.toughness[struck.quality]
    dice = yield from roll(("blows", striker.id, struck.id, needs), striker.side, attacks(skirmish, striker))
    kills = min(sum(face >= needs for face in dice), len(struck.men))
    text = f"{striker} strikes at {struck.id}, needing {needs}+: {faces(dice)}, {count_of(kills, 'kill')}."
    skirmish.report("combat", text, striker, struck, dice=dice)
    return kills


def _close_quarters(skirmish: Skirmish, attacker: Troop, defender: Troop) -> Procedure[None]:
    indoors = skirmish.building(defender.at)
    together = bool(indoors or skirmish.table.barriers([attacker.at, defender.at]))
    defender.unmark("hidden")
    for _ in range(_MOST_ROUNDS):
        dealt = yield from _blows(skirmish, attacker, defender)
        taken = (yield from _blows(skirmish, defender, attacker)) if together else 0
        yield from lose_men(skirmish, defender, dealt)
        if not together and defender.is_in_play:
            taken = yield from _blows(skirmish, defender, attacker)
        yield from lose_men(skirmish, attacker, taken)
        if not (attacker.is_in_play and defender.is_in_play):
            break
        loser = attacker if taken > dealt else defender
        if taken != dealt and not is_fanatic(loser):
            destroy(skirmish, loser, "loses the fight, and is destroyed")
            break
        together = True
    for troop in (attacker, defender):
        if troop.is_in_play:
            troop.pins = 0
            if troop is attacker or troop.order in ("", "ambush"):
                skirmish.reorder(troop, "run")
    if attacker.is_in_play and not defender.is_in_play and indoors:
        path = [attacker.at, defender.at]
        relocate(skirmish, attacker, defender.at)
        skirmish.report("move", f"{attacker} takes the {indoors.kind}.", attacker, path=path)
        settle(skirmish, attacker)
    elif attacker.is_in_play != defender.is_in_play:
        yield from _regroup(skirmish, attacker if attacker.is_in_play else defender)


def _regroup(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    if troop.is_gun or skirmish.policy(troop.side, "regroup") == "stay":
        return
    face = yield from die(("regroup", troop.id), troop.side)
    prompt = f"{troop} may regroup up to {count_of(face, 'inch', 'inches')}."
    skirmish.report("order", prompt, troop, dice=(face,))
    standing = skirmish.standing(troop.side, "regroup", stay="pass")
    if path := (
        yield from ask(Dash(skirmish, troop, "regroup", face * INCH, "8.1", prompt, lambda _: standing()))
    ):
        yield from march(skirmish, troop, path, "advance", gait="regroup")


def _storm(skirmish: Skirmish, attacker: Troop, vehicle: Troop) -> Procedure[None]:
    """Each man who hits adds 1 to one roll for damage."""
    for rider in skirmish.passengers(vehicle):
        if not rider.is_gun:
            bail_out(skirmish, rider, vehicle)
    hunters, needs = "tank-hunters" in attacker.flags, 6 if vehicle.order == "advance" else 4
    key = "storm", attacker.id, vehicle.id, needs
    dice = yield from roll(key, attacker.side, len(attacker.men) * (2 if hunters else 1))
    hits = sum(face >= needs for face in dice)
    text = f"{attacker} attacks {vehicle}, needing {needs}+: {faces(dice)}, {count_of(hits, 'hit')}."
    skirmish.report("combat", text, attacker, vehicle, dice=dice)
    if hits:
        face = yield from die(("storm-damage", vehicle.id, hits), attacker.side)
        text = f"Damage to {vehicle.id}, needing {vehicle.armour}: {face} +{hits}."
        skirmish.report("combat", text, attacker, dice=(face,))
        if face + hits >= vehicle.armour and (not vehicle.is_armoured or "open-topped" in vehicle.flags):
            yield from knock_out(skirmish, vehicle)
        elif face + hits >= vehicle.armour:
            yield from damage_vehicle(skirmish, vehicle, not hunters or face + hits == vehicle.armour)
    yield from _regroup(skirmish, attacker)


def men_under(tank: Troop, target: Troop) -> int:
    """One for each inch of the unit's width that the tank covers, to the nearest inch."""
    covered = min(-tank.footprint.gap(target.footprint), 2 * target.radius)
    return min(max(0, (covered + INCH // 2) // INCH), len(target.men))


def _overrun(skirmish: Skirmish, tank: Troop, target: Troop) -> Procedure[None]:
    if target.is_vehicle:
        yield from knock_out(skirmish, target)
        return
    if meets_foxholes(skirmish, tank, target):
        if not (crushed := men_under(tank, target)):
            skirmish.report(
                "combat", f"{target} ducks into its foxholes, and {tank} does it no harm.", tank, target
            )
            return
        skirmish.report("combat", f"{tank} stops on the foxholes of {target}.", tank, target)
        yield from lose_men(skirmish, target, crushed)
    elif "dug-in" in target.marks:
        crushed = yield from die(("crush", target.id), tank.side, 3)
        skirmish.report(
            "combat", f"{tank} stops on the foxholes, and rolls {crushed}.", tank, dice=(crushed,)
        )
        yield from lose_men(skirmish, target, crushed)
    elif target.is_gun:
        destroy(skirmish, target, "is crushed")
    if "no-way-out" not in target.flags:
        yield from hold_or_break(skirmish, target, "tank")
