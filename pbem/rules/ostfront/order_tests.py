"""Order tests, and what a unit does when its order goes badly wrong."""

from heapq import nlargest

from pbem.engine.tabletop.geometry import INCH, ahead, bearing
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.arrivals import penalties
from pbem.rules.ostfront.assault import fears
from pbem.rules.ostfront.commands import Command
from pbem.rules.ostfront.damage import lose_men
from pbem.rules.ostfront.marching import march
from pbem.rules.ostfront.modifiers import Reasons, applying, explain, total
from pbem.rules.ostfront.morale import destroy, friends_near, morale_of, sees_flag
from pbem.rules.ostfront.movement import is_legal, rate
from pbem.rules.ostfront.procedures import Pick, Procedure, ask, die, roll
from pbem.rules.ostfront.shooting import lie_in_wait, shoot
from pbem.rules.ostfront.skirmish import Skirmish, faces, id_of
from pbem.rules.ostfront.state import OUTFLANKING, RESERVE, SEWER, TABLE, WAVE, Troop
from pbem.rules.ostfront.wording import count_of

_ALWAYS_TESTED = ("shirkers", "experimental", "teletank")
_MISTAKEN = 12 * INCH
"""A friend with an enemy so near can be taken for one."""


def _test_for(skirmish: Skirmish, command: Command) -> Reasons | None:
    """The modifiers to the order test, or None if there is no test."""
    troop = command.troop
    if command.die == "down" or troop.where == WAVE:
        return None
    if troop.where in (RESERVE, OUTFLANKING):
        return penalties(skirmish, troop)
    if command.verb == "assault" and fears(troop, skirmish.troop[command.target]):
        return [("tank", skirmish.charts.figure["tank fear"])]
    awkward = command.die == "advance" and "one-man-turret" in troop.flags
    return [] if troop.pins or awkward or any(flag in troop.flags for flag in _ALWAYS_TESTED) else None


def roll_test(
    skirmish: Skirmish, troop: Troop, kind: str, reasons: Reasons, *about: str
) -> Procedure[tuple[bool, bool]]:
    """Whether it passes, and whether it rolls a double six."""
    morale, why = morale_of(skirmish, troop, reasons)
    dice = yield from roll((kind, troop.id, *about), troop.side, 3 if "teletank" in troop.flags else 2)
    score = sum(nlargest(2, dice))
    passed = score <= min(morale, 11)
    fate = "passed" if passed else "FUBAR" if score == 12 else "failed"
    test = skirmish.label((kind, str(troop), *about))
    text = f"{test}, needing {min(morale, 11)} or less{why}: {faces(dice)}, {fate}."
    skirmish.report("order", text, troop, dice=dice)
    return passed, score == 12


def obeys(skirmish: Skirmish, command: Command) -> Procedure[bool]:
    """Take the order test if one is needed. A unit that fails has done all that it will this turn."""
    troop, verb = command.troop, command.verb
    if (reasons := _test_for(skirmish, command)) is None:
        return True
    passed, fubar = yield from roll_test(skirmish, troop, "order-test", reasons, verb)
    if not passed and command.die == "rally" and sees_flag(skirmish, troop):
        passed, fubar = yield from roll_test(skirmish, troop, "flag-test", reasons, verb)
    elif not passed and not fubar and (yield from _make_example(skirmish, troop)):
        passed, fubar = yield from roll_test(skirmish, troop, "commissar-test", reasons, verb)
    if passed:
        troop.pins = max(0, troop.pins - 1)
    elif troop.is_in_play:
        troop.order = "down"
        if fubar:
            yield from _fubar(skirmish, troop)
    return passed


def _make_example(skirmish: Skirmish, troop: Troop) -> Procedure[bool]:
    near = friends_near(skirmish, troop, skirmish.charts.inches("commissar"))
    if troop.slot != "squad" or len(troop.men) < 2:
        return False
    if not any("commissar" in friend.flags and friend.carries("officer") for friend in near):
        return False
    prompt, shot = f"A commissar may shoot a man of {troop}, so that it tests again.", f"execute {troop.id}"
    standing = skirmish.standing(troop.side, "commissar", shoot=shot, spare="pass")
    if not (
        yield from ask(Pick(troop.side, "4.6", prompt, {shot: True, "pass": False}, standing, unit=troop.id))
    ):
        return False
    skirmish.report("order", f"A commissar shoots a man of {troop}.", troop)
    yield from lose_men(skirmish, troop, 1)
    return troop.is_in_play and not troop.order


def _fubar(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    if troop.where == OUTFLANKING and troop.flank == SEWER:
        destroy(skirmish, troop, "is lost in the sewers")
    if troop.where != TABLE:
        return
    face = yield from die(("fubar", troop.id), troop.side)
    reasons = applying(("paranoia", -2, skirmish.fields(skirmish.enemy(troop.side), "paranoia")))
    fires = face + total(reasons) <= 2
    text = f"{troop} rolls {face}{explain(reasons)}: {'friendly fire' if fires else 'panic'}."
    skirmish.report("order", text, troop, dice=(face,))
    yield from (_fire_on_friend if fires else _flee)(skirmish, troop)


def _fire_on_friend(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    enemy, foes = skirmish.enemy(troop.side), skirmish.foes(troop)
    friends = {
        f"fire {troop.id} at {friend.id}": friend
        for friend in sorted(skirmish.on_table(troop.side), key=lambda friend: -friend.cost)
        if friend is not troop and any(friend.gap(foe) <= _MISTAKEN for foe in foes)
        if aim(skirmish, troop, friend, FireMode())
    }
    if friends:
        standing = skirmish.standing(enemy, "victim", dearest=next(iter(friends)))
        friend = yield from ask(
            Pick(enemy, "4.3", f"Pick the friend that {troop} fires at.", friends, standing, target_of=id_of)
        )
        troop.order = "fire"
        yield from shoot(skirmish, troop, friend, FireMode(), reacts=False)


def _flee(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    seen = [
        foe
        for foe in skirmish.foes(troop)
        if skirmish.table.cover(troop.footprint, foe.footprint) is not None
    ]
    if not seen:
        return
    away = bearing(min(seen, key=troop.gap).at, troop.at)
    for far in range(rate(skirmish, troop, "run"), 0, -INCH):
        path = [troop.at, ahead(troop.at, away, far)]
        if is_legal(skirmish, troop, path, "run") or is_legal(skirmish, troop, path, "advance"):
            troop.order = "run"
            yield from march(skirmish, troop, path, "run", gait="flee", lookout=lie_in_wait)
            return


def rally(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    troop.unmark("reloading")
    if not troop.pins:
        skirmish.report("order", f"{troop} rallies.", troop)
        return
    dice = yield from roll(("rally", troop.id), troop.side, 2 if sees_flag(skirmish, troop) else 1)
    troop.pins = max(0, troop.pins - max(dice))
    text = f"{troop} rallies: {faces(dice)}, leaving {count_of(troop.pins, 'pin')}."
    skirmish.report("order", text, troop, dice=dice)
