"""Firing: spotting by night, the target's reaction, hits, and ambushes on a unit that moves."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from pbem.engine.tabletop.geometry import INCH, Path, length
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import Footprint
from pbem.rules.ostfront.aiming import (
    ONE,
    SITE,
    FireMode,
    WeaponGroup,
    aim,
    harm,
    hindrance,
    overhead,
    spotting,
    worth,
)
from pbem.rules.ostfront.damage import Hits, burst, ignite, suffer
from pbem.rules.ostfront.disguises import sees_through, show_hand
from pbem.rules.ostfront.errata import ANY_POINT
from pbem.rules.ostfront.interruptions import Interruption
from pbem.rules.ostfront.marching import Dash, Halt, march, point_at
from pbem.rules.ostfront.mines import CLEARING_HITS, clear
from pbem.rules.ostfront.modifiers import Reasons, explain, total
from pbem.rules.ostfront.morale import bail_out, destroy, pin
from pbem.rules.ostfront.movement import rate, stuck
from pbem.rules.ostfront.procedures import Pick, Procedure, ask, die, keyed, roll, roll_all
from pbem.rules.ostfront.skirmish import Skirmish, faces, id_of, measure
from pbem.rules.ostfront.state import DISGUISED, TABLE, Ranging, Troop
from pbem.rules.ostfront.supply import SHOT, note_use
from pbem.rules.ostfront.transport import riders_on
from pbem.rules.ostfront.wording import count_of

_AMBUSH_STEP = 3 * INCH


def spot(
    skirmish: Skirmish, firer: Troop, target: Troop, bonus: Reasons | None = None
) -> Procedure[int | None]:
    """By how many inches a unit sees further than its target in the dark; None if it does not see it."""
    if not skirmish.state.dark:
        return 999
    reasons = spotting(skirmish, firer, target, bonus)
    dice = yield from roll(("spot", firer.id, target.id), firer.side, 2)
    sight, gap = max(2, sum(dice) + total(reasons)) * INCH, firer.gap(target)
    text = f"{firer} looks for {target} at {measure(gap)} in the dark: {faces(dice)}{explain(reasons)}"
    fate = "spotted" if sight >= gap else "not spotted"
    skirmish.report("spotting", f"{text} sees {measure(sight)}, {fate}.", firer, target, dice=dice)
    return (sight - gap) // INCH if sight >= gap else None


def shoot(
    skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode, *, reacts: bool = True
) -> Procedure[None]:
    if firer.where != TABLE or target.where != TABLE:
        return
    groups = aim(skirmish, firer, target, mode)
    if groups and not (yield from sees_through(skirmish, firer, target)):
        yield from _fire_elsewhere(skirmish, firer, target, mode, reacts=reacts)
        return
    if groups and not all(group.indirect and group.needs == 2 for group in groups):
        margin = yield from spot(skirmish, firer, target)
        if margin is None:
            if mode.charged:  # It has not reacted at all.
                firer.order = ""
            return
        if "vampir" in firer.flags and margin < 15:  # A Panzerfaust has no night sight.
            sighted = tuple(name for name in mode.only or skirmish.charts.weapons if name != "panzerfaust")
            mode = mode._replace(only=sighted or ("",))
    if groups and target.type != SITE:
        for rider in riders_on(skirmish, target):
            bail_out(skirmish, rider, target)
        if reacts and (yield from _react(skirmish, firer, target, groups)):
            for group in groups:
                if "remote" in group.weapon.rules:
                    _spend(firer, group.weapon.name, group.number)
    if target.where != TABLE:
        return
    if not (groups := aim(skirmish, firer, target, mode)):
        why = hindrance(skirmish, firer, target, mode)
        skirmish.report("combat", f"{firer} has no shot at {target}: {why}.", firer, target)
        return
    firer.unmark("hidden")
    show_hand(skirmish, firer)
    note_use(skirmish, firer, SHOT)
    if skirmish.light != "day":
        firer.mark("muzzle")
    if "hide-and-sting" in firer.flags and not mode.moved:
        firer.mark("stung")
    yield from _fire(skirmish, firer, target, groups)
    for group in groups:
        yield from _pay_for_firing(skirmish, firer, group)


def fire_orders(skirmish: Skirmish, firer: Troop, mode: FireMode) -> dict[str, Troop | None]:
    """An order for each enemy that a unit can fire at, the one that would suffer most first, and a pass."""
    foes = [foe for foe in skirmish.foes(firer) if aim(skirmish, firer, foe, mode)]
    foes.sort(key=lambda foe: -harm(skirmish, firer, foe, mode))
    return {**{f"fire {firer.id} at {foe.id}": foe for foe in foes}, "pass": None}


def _fire_elsewhere(
    skirmish: Skirmish, firer: Troop, spared: Troop, mode: FireMode, *, reacts: bool
) -> Procedure[None]:
    """A unit has been fooled by a disguise. An ambush goes on waiting, and others pick another target."""
    if mode.ambush or mode.charged:
        firer.order = "ambush" if mode.ambush else ""
        return
    orders = fire_orders(skirmish, firer, mode).items()
    choices = {order: foe for order, foe in orders if foe is None or DISGUISED not in foe.marks}
    prompt = f"{firer} takes {spared} for a friend: pick another target."
    if other := (yield from ask(Pick(firer.side, "14.4", prompt, choices, unit=firer.id, target_of=id_of))):
        yield from shoot(skirmish, firer, other, mode, reacts=reacts)


def _react(skirmish: Skirmish, firer: Troop, target: Troop, groups: Sequence[WeaponGroup]) -> Procedure[bool]:
    """Let the target go Down or escape. Says whether it moved."""
    side = target.side
    if side == firer.side or target.order == "down":
        return False
    danger = sum(worth(skirmish, target, group) for group in groups)
    if "recce" in target.flags and not stuck(target):

        def standing(dash: Dash) -> str | None:
            policy = skirmish.policy(side, "recce")
            spots = dash.spots() if policy == "escape" and danger else []
            hidden = (
                s for s in spots if skirmish.table.cover(firer.footprint, Footprint(s, target.radius)) is None
            )
            return None if policy == "ask" else next((f"escape to {format_point(s)}" for s in hidden), "pass")

        prompt = f"{firer} is firing at {target}, which may escape and go Down."
        path = yield from ask(
            Dash(skirmish, target, "escape", rate(skirmish, target, "advance"), "6.2", prompt, standing)
        )
        if path:
            skirmish.reorder(target, "down")
            yield from march(skirmish, target, path, "advance", gait="escape")
        return bool(path)
    if not target.order and not target.is_vehicle and "mounted" not in target.marks:
        down = f"down {target.id}"
        grave = down if 4 * danger >= ONE * len(target.men) and 2 * danger >= ONE else "pass"
        orders = skirmish.standing(side, "down", danger=grave, always=down, never="pass")
        prompt = f"{firer} is firing at {target}, which may go Down and lose its order."
        if (yield from ask(Pick(side, "6.2", prompt, {"pass": False, down: True}, orders, unit=target.id))):
            skirmish.reorder(target, "down")
            skirmish.report("order", f"{target} goes Down under fire.", target)
    return False


def _fire(skirmish: Skirmish, firer: Troop, target: Troop, groups: Sequence[WeaponGroup]) -> Procedure[None]:
    shots = [(target, group) for group in groups]
    for group in groups:
        if "salvo" in group.weapon.rules:
            beaten = skirmish.within(target.at, skirmish.charts.inches("salvo"))
            hit = partial(overhead, skirmish, penetration=group.weapon.blast)
            shots += [(other, group._replace(hit=hit(other))) for other in beaten if other is not target]
    rolls = [
        keyed(("hit", firer.id, v.weapon.name, t.id, min(v.needs, 6)), firer.side, v.shots if v.needs else 0)
        for t, v in shots
    ]
    rolled = yield from roll_all(rolls)
    struck: dict[str, list[tuple[WeaponGroup, int]]] = {}
    for (unit, group), dice in zip(shots, rolled, strict=True):
        needs, text = group.needs, faces(dice)
        hits = sum(face >= min(needs, 6) for face in dice) if needs else group.shots
        if needs > 6 and hits:
            again = yield from roll(("second-six", firer.id, unit.id), firer.side, hits)
            hits, text = again.count(6), f"{text}, then {faces(again)}"
        need = "a 6 and then a 6" if needs > 6 else f"{needs}+"
        text = f", needing {need}{explain(group.reasons)}: {text}, {count_of(hits, 'hit')}" if needs else ""
        weapon = f"indirect {group.weapon.name}" if group.indirect else group.weapon.name
        what = count_of(group.shots, f"{weapon} shot")
        text = f"{firer} fires {what} at {unit}, {measure(firer.gap(unit))} away{text}."
        concerned = [firer] if unit.type == SITE else [firer, unit]
        skirmish.report("combat", text, *concerned, dice=dice)
        if group.indirect and "salvo" not in group.weapon.rules:
            firer.ranging = Ranging(unit.id, 2 if hits else max(2, needs - 1))
        if "bellied" in unit.marks and group.hit.frontal and (belly := min(hits, dice.count(6))):
            thinner = 0 if "all-round" in unit.flags else skirmish.charts.figure["rear penetration"]
            rear = group.hit.penetration + thinner
            struck.setdefault(unit.id, []).append((group._replace(hit=Hits(1, rear, "shell")), belly))
            hits -= belly
        if hits:
            struck.setdefault(unit.id, []).append((group, hits))
    for unit in {unit.id: unit for unit, _ in shots if unit.id in struck}.values():
        yield from _take_hits(skirmish, firer, unit, struck[unit.id])


def _take_hits(
    skirmish: Skirmish, firer: Troop, target: Troop, struck: Sequence[tuple[WeaponGroup, int]]
) -> Procedure[None]:
    building, groups = skirmish.building(target.at), list[Hits]()
    flame = any(group.hit.kind == "flame" for group, _ in struck)
    target.unmark("hidden")
    for group, hits in struck:
        if group.bursts and group.weapon.hits and target.is_in_play:
            is_flame = group.hit.kind == "flame"
            hits = yield from burst(skirmish, target, group.weapon.hits, hits, firer.side, flame=is_flame)
        groups.append(group.hit._replace(number=hits))
    if target.type == SITE:
        field = next((field for field in skirmish.state.minefields if field.id == target.id), None)
        if field and not field.cleared and max(hits.number for hits in groups) >= CLEARING_HITS:
            clear(skirmish, field, "is cleared by the shell")
    elif target.is_in_play:
        pins = 1 + (yield from die(("flame-pins", target.id), firer.side, 3)) if flame else 1
        pin(skirmish, target, pins, by_enemy=firer.side != target.side)
        yield from suffer(skirmish, target, groups, shaken="flames" if flame else "")
    if flame and building and building.name not in skirmish.state.ruins:
        yield from ignite(skirmish, building, firer.side)


def _pay_for_firing(skirmish: Skirmish, firer: Troop, group: WeaponGroup) -> Procedure[None]:
    """What firing costs: a one-shot weapon, fuel, or the time to reload."""
    name, rules = group.weapon.name, group.weapon.rules
    if "one-shot" in rules:
        _spend(firer, name, group.number)
    elif "salvo" in rules and firer.is_in_play:
        firer.mark("reloading")
        pin(skirmish, firer, (yield from die(("reload-pins", firer.id), firer.side, 3)), by_enemy=False)
    elif "flame" in rules and firer.is_in_play:
        empty = 1 if firer.is_vehicle else 2
        face = yield from die(("fuel", firer.id, empty), firer.side)
        fate = "it is empty" if face <= empty else "there is more"
        skirmish.report("combat", f"{firer} rolls {face} for fuel: {fate}.", firer, dice=(face,))
        if face <= empty and "team" in firer.flags:
            destroy(skirmish, firer, "has no fuel left, and is out of the battle")
        elif face <= empty:
            firer.mounts = [mount for mount in firer.mounts if not mount.startswith(f"{name}@")]
            firer.men = [man.replace(name, "pistol") for man in firer.men]


def _spend(firer: Troop, weapon: str, count: int) -> None:
    bearers = [index for index, man in enumerate(firer.men) if weapon in man.split("+")]
    for index in bearers[:count]:
        firer.men[index] = firer.men[index].replace(f"+{weapon}", "")


def lie_in_wait(skirmish: Skirmish, mover: Troop, path: Path) -> Procedure[list[Halt]]:
    """Ask each enemy on Ambush whether, and where, it fires on a unit that moves along a path."""
    halts = []
    for lurker in skirmish.foes(mover):
        if lurker.order == "ambush" and skirmish.policy(lurker.side, "ambush") != "never":
            chosen = yield from _ambush_distance(skirmish, lurker, mover, path)
            if chosen is not None:
                halts.append(Halt(chosen, partial(_spring, skirmish, lurker, mover)))
    return halts


def _ambush_distance(skirmish: Skirmish, lurker: Troop, mover: Troop, path: Path) -> Procedure[int | None]:
    whole, mode = length(path), FireMode(ambush=True)
    marks = [mark for mark in mover.marks if mark not in ("hidden", "dug-in")]

    def seen_at(distance: int) -> Troop:
        return replace(mover, at=point_at(path, distance), marks=marks)

    def why_not(distance: int) -> str:
        seen = seen_at(distance)
        return "" if aim(skirmish, lurker, seen, mode) else hindrance(skirmish, lurker, seen, mode)

    shots: dict[int, int] = {}
    for distance in (whole, *range(1, whole - INCH, _AMBUSH_STEP)):
        if groups := aim(skirmish, lurker, seen := seen_at(distance), mode):
            shots[distance] = sum(worth(skirmish, seen, group) for group in groups)
    if not shots:
        return None
    ranked = sorted(shots, key=lambda distance: -shots[distance])
    choices: dict[str, int | None] = {
        f"fire {lurker.id} at {mover.id} when {format_point(point_at(path, far))}": far for far in ranked
    }
    best, most = next(iter(choices)), shots[ranked[0]]
    choices["pass"] = None
    good = best if most >= (ONE // 6 if mover.is_vehicle else ONE // 2) else "pass"
    standing = skirmish.standing(
        lurker.side, "ambush", first=best if most else "pass", good=good, never="pass"
    )
    prompt = f"{mover} is moving to {format_point(path[-1])}, and {lurker} may spring its ambush."
    if not skirmish.corrects(ANY_POINT):
        pick = Pick(
            lurker.side, "6.4", prompt, choices, standing, unit=lurker.id, target_of=lambda _: mover.id
        )
        return (yield from ask(pick))
    question = Interruption(
        lurker.side, "6.4", prompt, choices, standing, path, why_not, unit=lurker.id, mover=mover.id
    )
    return (yield from ask(question))


def _spring(skirmish: Skirmish, lurker: Troop, mover: Troop) -> Procedure[None]:
    if lurker.order == "ambush":
        skirmish.reorder(lurker, "fire")
        skirmish.report("order", f"{lurker} springs its ambush on {mover.id}.", lurker)
        yield from shoot(skirmish, lurker, mover, FireMode(ambush=True), reacts=False)
