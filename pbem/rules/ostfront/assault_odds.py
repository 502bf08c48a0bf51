"""The exact chances of an assault that reaches its target."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product

from msgspec.structs import replace

from pbem.engine.odds import Change, Modifier, Odds, Outcome, Strength
from pbem.engine.tabletop.geometry import Path
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.assault import attacks, charge_path, fears, meets_foxholes, men_under
from pbem.rules.ostfront.chances import Chances, at_least, compound, successes
from pbem.rules.ostfront.commands import Command
from pbem.rules.ostfront.damage import dearness
from pbem.rules.ostfront.morale import is_fanatic, morale_of
from pbem.rules.ostfront.shot_odds import spotting_note
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import Troop

Results = Mapping[str, Fraction]

_WINS, _LOSES, _BOTH = "the attacker wins", "the defender wins", "both are destroyed"
_AGAIN = "another round"
_SURE = Fraction(1)


def assault_odds(skirmish: Skirmish, command: Command) -> Odds:
    attacker, target = command.troop, skirmish.troop[command.target]
    path = charge_path(skirmish, attacker, target, command.corners, command.stop)
    if attacker.is_vehicle:
        odds = Odds(
            target.id,
            (Strength(attacker.id, 0),),
            outcomes=_listed(_overrun(skirmish, attacker, target, path)),
        )
    elif target.is_vehicle:
        odds = _storm(attacker, target)
    else:
        odds = _close_quarters(skirmish, attacker, target, path)
    return replace(
        odds, notes=(f"{attacker} assaults {target}:", *_generate_notes(skirmish, attacker, target))
    )


def _generate_notes(skirmish: Skirmish, attacker: Troop, target: Troop) -> Iterator[str]:
    if fears(attacker, target):
        yield f"It must first pass an order test at {skirmish.charts.figure['tank fear']}."
    if skirmish.state.dark:
        yield spotting_note(skirmish, attacker, target)
    surprised = attacker.gap(target) <= skirmish.charts.inches("surprise charge")
    if not target.order and not surprised and aim(skirmish, target, attacker, FireMode(charged=True)):
        yield f"{target} may first fire at the charge."


def _listed(results: Results) -> tuple[Outcome, ...]:
    return tuple(Outcome(result, chance) for result, chance in sorted(results.items()) if chance)


def _strength(skirmish: Skirmish, troop: Troop) -> Strength:
    men = len(troop.men)
    riding = men if "mounted" in troop.marks else 0
    extra = {"assault weapons or tough fighters": attacks(skirmish, troop) - men - riding, "horses": riding}
    return Strength(troop.id, men, tuple(Change(cause, plus=dice) for cause, dice in extra.items() if dice))


def _close_quarters(skirmish: Skirmish, attacker: Troop, defender: Troop, path: Path) -> Odds:
    """Each side loses its cheapest men first."""

    def reduced(troop: Troop, men: int) -> Troop:
        return replace(troop, men=sorted(troop.men, key=dearness, reverse=True)[:men])

    def kill_chance(struck: Troop) -> Fraction:
        return at_least(skirmish.charts.toughness[struck.quality])

    def kills(striker: Troop, men: int, struck: Troop, left: int) -> Chances:
        blows = successes(attacks(skirmish, reduced(striker, men)), kill_chance(struck))
        return compound(blows, lambda count: {min(count, left): _SURE})

    @cache
    def fight(ours: int, theirs: int, together: bool) -> Results:
        def after(dealt: int, taken: int) -> Results:
            us, them = reduced(attacker, ours - taken), reduced(defender, theirs - dealt)
            if not (us.men and them.men):
                return {_WINS if us.men else _LOSES if them.men else _BOTH: _SURE}
            if taken != dealt and not is_fanatic(us if taken > dealt else them):
                return {_LOSES if taken > dealt else _WINS: _SURE}
            if together and not dealt and not taken:
                return {_AGAIN: _SURE}
            return fight(len(us.men), len(them.men), True)

        def reply(dealt: int) -> Results:
            taken = kills(defender, theirs if together else theirs - dealt, attacker, ours)
            return compound(taken, lambda count: after(dealt, count))

        results = compound(kills(attacker, ours, defender, theirs), reply)
        settled = 1 - results.pop(_AGAIN, Fraction(0))
        return {result: chance / settled for result, chance in results.items()}

    together = bool(skirmish.building(defender.at) or skirmish.table.barriers([path[-1], defender.at]))
    blow = "at the same time" if together else "in turn"
    return Odds(
        defender.id,
        (_strength(skirmish, attacker),),
        (_strength(skirmish, defender),),
        outcomes=_listed(fight(len(attacker.men), len(defender.men), together)),
        stages=tuple(
            Outcome(f"a die of {striker.id} kills", kill_chance(struck), f"they strike {blow}")
            for striker, struck in ((attacker, defender), (defender, attacker))
        ),
    )


def _storm(attacker: Troop, vehicle: Troop) -> Odds:
    hunters, is_moving = "tank-hunters" in attacker.flags, vehicle.order == "advance"
    dice = Strength(attacker.id, len(attacker.men), (Change("tank hunters", times=2),) if hunters else ())
    each = at_least(6 if is_moving else 4)

    def damage(hits: int) -> Results:
        def result(face: int) -> Results:
            if not hits or face + hits < vehicle.armour:
                return {"no damage": _SURE}
            if not vehicle.is_armoured or "open-topped" in vehicle.flags:
                return {"destroyed": _SURE}
            return {
                "full damage" if hunters and face + hits > vehicle.armour else "superficial damage": _SURE
            }

        return compound(dict.fromkeys(range(1, 7), Fraction(1, 6)), result)

    return Odds(
        vehicle.id,
        (dice,),
        modifiers=(Modifier("a vehicle that has advanced", -2),) if is_moving else (),
        outcomes=_listed(compound(successes(int(dice.value), each), damage)),
        stages=(Outcome(f"a die of {attacker.id} hits", each),),
    )


def _overrun(skirmish: Skirmish, tank: Troop, target: Troop, path: Path) -> Results:
    if meets_foxholes(skirmish, tank, target):
        crushed = men_under(replace(tank, at=path[-1]), target)
        return _stands(skirmish, target, crushed) if crushed else {"no effect": _SURE}
    if not target.is_vehicle and "dug-in" in target.marks:
        return compound(dict.fromkeys((1, 2, 3), Fraction(1, 3)), lambda men: _stands(skirmish, target, men))
    return {"destroyed": _SURE} if target.is_vehicle or target.is_gun else _stands(skirmish, target, 0)


def _stands(skirmish: Skirmish, target: Troop, crushed: int) -> Results:
    """After it has lost so many men under the tracks."""
    left = replace(target, men=sorted(target.men, key=dearness)[crushed:])
    if not left.men:
        return {"destroyed": _SURE}
    morale, _ = morale_of(skirmish, left)
    fails = Fraction(sum(sum(dice) > morale for dice in product(range(1, 7), repeat=2)), 36)
    if "no-way-out" in target.flags:
        fails = Fraction(0)
    elif "huntsman" in target.flags and target.order == "ambush":
        fails *= fails
    return {"destroyed": fails, f"holds, less {crushed} men" if crushed else "holds": 1 - fails}
