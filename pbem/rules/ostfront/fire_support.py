"""Fire from off the table: the opening bombardment, barrages and air strikes."""

from pbem.engine.tabletop.geometry import INCH, ahead, distance
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.aiming import overhead
from pbem.rules.ostfront.damage import Hits, burst, suffer
from pbem.rules.ostfront.errata import BOMBARDED_PASSENGERS
from pbem.rules.ostfront.mines import CLEARING_HITS, clear, is_in_set_up_area
from pbem.rules.ostfront.modifiers import applying, explain, total
from pbem.rules.ostfront.morale import pin
from pbem.rules.ostfront.procedures import Procedure, die, keyed, roll, roll_all
from pbem.rules.ostfront.secrets import is_sealed
from pbem.rules.ostfront.skirmish import Skirmish, faces, measure
from pbem.rules.ostfront.state import ABOARD, DISGUISED, TABLE, Minefield, Strike, Troop
from pbem.rules.ostfront.wording import count_of

_SHELL, _BOMB = "heavy-howitzer", "medium-howitzer"
"""The weapons whose HE a barrage and an aircraft deliver."""


def bombard(skirmish: Skirmish, side: str) -> Procedure[None]:
    """The preparatory bombardment of one side."""
    force, enemy = skirmish.scenario.forces[side], skirmish.enemy(side)
    if force.bombarded_on > 1:
        face = yield from die(("bombardment", force.bombarded_on), enemy)
        skirmish.report(
            "support", f"The bombardment comes on {force.bombarded_on}+: {face}.", side=enemy, dice=(face,)
        )
        if face < force.bombarded_on:
            return
    each_alone = skirmish.corrects(BOMBARDED_PASSENGERS)
    troops = [
        troop
        for troop in skirmish.force_of(side)
        if troop.is_in_play and (each_alone or troop.where != ABOARD)
        if force.bombarded == "all" or skirmish.bearer(troop).where == TABLE
    ]
    rolled = yield from roll_all([keyed(("bombard", troop.id), enemy) for troop in troops])
    for troop, dice in zip(troops, rolled, strict=True):
        result = skirmish.charts.outcome("bombardment", dice[0])
        text = f"Bombardment of {troop}: {dice[0]}, {'no effect' if result == '-' else result}."
        skirmish.report("support", text, troop, dice=dice)
        pins = 2 if result == "hit" else 0 if result == "-" else int(result.split()[0])
        pin(skirmish, troop, pins, alone=each_alone)
        if result == "hit":
            yield from suffer(skirmish, troop, [Hits(1, skirmish.charts.figure["bombardment penetration"])])
    for field in skirmish.state.minefields:
        if field.side == side and (field.at is None or is_in_set_up_area(skirmish, field)):  # noqa: SIM102
            if (yield from _is_hit(skirmish, field, enemy)):
                if field.at:
                    clear(skirmish, field, "is cleared by the bombardment")
                else:
                    field.bombarded = True


def _is_hit(skirmish: Skirmish, field: Minefield, side: str) -> Procedure[bool]:
    face = yield from die(("shell-mines", field.id), side)
    where = "" if field.at else ", if it lies under the fire,"
    skirmish.report("support", f"Minefield {field.id}{where} is hit on a 6: {face}.", side=side, dice=(face,))
    return face == 6


def resolve_strikes(skirmish: Skirmish) -> Procedure[None]:
    """At the start of a turn, roll for each strike that has been called."""
    for strike in list(skirmish.state.strikes):
        observer, table = skirmish.troop[strike.observer], "air strike" if strike.target else "barrage"
        face = yield from die((table.replace(" ", "-"), observer.id), observer.side)
        reasons = applying(("night", -1, skirmish.state.dark and not strike.target))
        result = skirmish.charts.outcome(table, max(1, face + total(reasons)))
        text = f"The {table} called by {observer}: {face}{explain(reasons)}, {result}."
        skirmish.report("support", text, observer, dice=(face,))
        if result != "delayed":
            skirmish.state.strikes.remove(strike)
            fall = _air_strike if strike.target else _barrage
            yield from fall(skirmish, strike, observer.side, result == "astray")


def _barrage(skirmish: Skirmish, strike: Strike, side: str, astray: bool) -> Procedure[None]:
    at = strike.at
    if astray:
        way, far = yield from roll_all(
            [keyed(("stray-hour",), side, 1, 12), keyed(("stray-inches",), side, 3)]
        )
        x, y = ahead(at, 30 * way[0], sum(far) * INCH)
        at = min(max(x, 0), skirmish.table.width), min(max(y, 0), skirmish.table.depth)
    face = yield from die(("barrage-reach",), side)
    reach = skirmish.charts.inches("barrage") + face * INCH
    text = f"The barrage falls within {measure(reach)} of {format_point(at)}."
    skirmish.report("support", text, side=side, dice=(face,), path=[at])
    for troop in skirmish.within(at, reach):
        if troop.where != TABLE:
            continue
        face = yield from die(("barrage-hit", troop.id), side)
        skirmish.report("support", f"The barrage hits {troop} on a 6: {face}.", troop, dice=(face,))
        if face == 6:
            yield from _shell(skirmish, troop, _SHELL, side)
        else:
            pin(skirmish, troop, (yield from die(("pins", troop.id), side, 3)))
    throw = skirmish.charts.weapons[_SHELL].hits
    assert throw
    for field in skirmish.state.minefields:
        under = distance(field.at, at) <= reach if field.at else is_sealed(skirmish, field.side, field.id)
        if under and not field.cleared and (yield from _is_hit(skirmish, field, side)):
            dice = yield from roll(("burst", field.id), side, throw.dice, throw.faces)
            skirmish.report(
                "support",
                f"{field.id} is cleared by {CLEARING_HITS} hits: {faces(dice)}.",
                side=side,
                dice=dice,
            )
            if sum(dice) >= CLEARING_HITS and field.at:
                clear(skirmish, field, "is cleared by the barrage")
            elif sum(dice) >= CLEARING_HITS:
                field.blasts.append((at, reach))


def _air_strike(skirmish: Skirmish, strike: Strike, side: str, astray: bool) -> Procedure[None]:
    called = skirmish.troop[strike.target]
    seeming_friends = [
        troop for troop in skirmish.on_table() if troop.side == side or DISGUISED in troop.flags
    ]
    target = min(seeming_friends, key=called.gap, default=None) if astray else called
    if target is None or target.where != TABLE or skirmish.state.dark:
        skirmish.report("support", "The aircraft finds no target.", side=side)
        return
    skirmish.report("support", f"The aircraft attacks {target}.", target, side=side)
    if shots := sum(_flak(skirmish, troop) for troop in skirmish.on_table(skirmish.enemy(side))):
        dice = yield from roll(("flak",), skirmish.enemy(side), shots)
        hits = sum(face >= 5 for face in dice)
        driven_off = hits >= skirmish.charts.figure["flak hits"]
        fate = ", and drives it off" if driven_off else ""
        text = f"Flak needs 5+: {faces(dice)}, {count_of(hits, 'hit')}{fate}."
        skirmish.report("support", text, side=skirmish.enemy(side), dice=dice)
        if driven_off:
            return
    for troop in skirmish.within(target.at, skirmish.charts.inches("barrage")):
        if troop is not target:
            pin(skirmish, troop, 1)
    yield from _shell(skirmish, target, _BOMB, side)


def _flak(skirmish: Skirmish, troop: Troop) -> int:
    """The shots that a unit fires at an aircraft. A Luftfaust is used up."""
    if troop.order == "down":
        return 0
    weapons = [skirmish.charts.weapons[name] for name in troop.kit if name in skirmish.charts.weapons]
    troop.men = [man.replace("+luftfaust", "") for man in troop.men]
    return sum(weapon.shots for weapon in weapons if "flak" in troop.flags or "flak" in weapon.rules)


def _shell(skirmish: Skirmish, troop: Troop, name: str, side: str) -> Procedure[None]:
    weapon = skirmish.charts.weapons[name]
    assert weapon.hits
    troop.unmark("hidden")
    hits = yield from burst(skirmish, troop, weapon.hits, 1, side)
    if troop.is_in_play:
        pin(skirmish, troop, (yield from die(("pins", troop.id), side, 3)))
        yield from suffer(skirmish, troop, [overhead(skirmish, troop, weapon.blast)._replace(number=hits)])
