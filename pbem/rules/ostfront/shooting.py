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
    Manner,
    Volley,
    aim,
    harm,
    hindrance,
    overhead,
    spotting,
    worth,
)
from pbem.rules.ostfront.battle import Battle, faces, id_of, measure
from pbem.rules.ostfront.damage import Hits, burst, ignite, suffer
from pbem.rules.ostfront.disguises import sees_through, show_hand
from pbem.rules.ostfront.errata import ANY_POINT
from pbem.rules.ostfront.interruptions import Interruption
from pbem.rules.ostfront.marching import Dash, Halt, march, point_at
from pbem.rules.ostfront.mines import CLEARING_HITS, clear
from pbem.rules.ostfront.modifiers import Reasons, explain, total
from pbem.rules.ostfront.morale import bail_out, destroy, pin
from pbem.rules.ostfront.movement import rate, stuck
from pbem.rules.ostfront.script import Pick, Script, ask, die, keyed, roll, roll_all
from pbem.rules.ostfront.state import DISGUISED, TABLE, Ranging, Troop
from pbem.rules.ostfront.supply import SHOT, note_use
from pbem.rules.ostfront.transport import riders_on
from pbem.rules.ostfront.wording import count_of

_AMBUSH_STEP = 3 * INCH


def spot(battle: Battle, firer: Troop, target: Troop, bonus: Reasons | None = None) -> Script[int | None]:
    """By how many inches a unit sees further than its target in the dark; None if it does not see it."""
    if not battle.state.dark:
        return 999
    reasons = spotting(battle, firer, target, bonus)
    dice = yield from roll(("spot", firer.id, target.id), firer.side, 2)
    sight, gap = max(2, sum(dice) + total(reasons)) * INCH, firer.gap(target)
    text = f"{firer} looks for {target} at {measure(gap)} in the dark: {faces(dice)}{explain(reasons)}"
    fate = "spotted" if sight >= gap else "not spotted"
    battle.report("spotting", f"{text} sees {measure(sight)}, {fate}.", firer, target, dice=dice)
    return (sight - gap) // INCH if sight >= gap else None


def shoot(
    battle: Battle, firer: Troop, target: Troop, manner: Manner, *, reacts: bool = True
) -> Script[None]:
    if firer.where != TABLE or target.where != TABLE:
        return
    volleys = aim(battle, firer, target, manner)
    if volleys and not (yield from sees_through(battle, firer, target)):
        yield from _fire_elsewhere(battle, firer, target, manner, reacts=reacts)
        return
    if volleys and not all(volley.indirect and volley.needs == 2 for volley in volleys):
        margin = yield from spot(battle, firer, target)
        if margin is None:
            if manner.charged:  # It has not reacted at all.
                firer.order = ""
            return
        if "vampir" in firer.flags and margin < 15:  # A Panzerfaust has no night sight.
            sighted = tuple(name for name in manner.only or battle.book.weapons if name != "panzerfaust")
            manner = manner._replace(only=sighted or ("",))
    if volleys and target.type != SITE:
        for rider in riders_on(battle, target):
            bail_out(battle, rider, target)
        if reacts and (yield from _react(battle, firer, target, volleys)):
            for volley in volleys:
                if "remote" in volley.weapon.rules:
                    _spend(firer, volley.weapon.name, volley.number)
    if target.where != TABLE:
        return
    if not (volleys := aim(battle, firer, target, manner)):
        why = hindrance(battle, firer, target, manner)
        battle.report("combat", f"{firer} has no shot at {target}: {why}.", firer, target)
        return
    firer.unmark("hidden")
    show_hand(battle, firer)
    note_use(battle, firer, SHOT)
    if battle.light != "day":
        firer.mark("muzzle")
    if "hide-and-sting" in firer.flags and not manner.moved:
        firer.mark("stung")
    yield from _fire(battle, firer, target, volleys)
    for volley in volleys:
        yield from _wear(battle, firer, volley)


def fire_orders(battle: Battle, firer: Troop, manner: Manner) -> dict[str, Troop | None]:
    """An order for each enemy that a unit can fire at, the one that would suffer most first, and a pass."""
    foes = [foe for foe in battle.foes(firer) if aim(battle, firer, foe, manner)]
    foes.sort(key=lambda foe: -harm(battle, firer, foe, manner))
    return {**{f"fire {firer.id} at {foe.id}": foe for foe in foes}, "pass": None}


def _fire_elsewhere(
    battle: Battle, firer: Troop, spared: Troop, manner: Manner, *, reacts: bool
) -> Script[None]:
    """A unit has been fooled by a disguise. An ambush goes on waiting, and others pick another target."""
    if manner.ambush or manner.charged:
        firer.order = "ambush" if manner.ambush else ""
        return
    orders = fire_orders(battle, firer, manner).items()
    choices = {order: foe for order, foe in orders if foe is None or DISGUISED not in foe.marks}
    prompt = f"{firer} takes {spared} for a friend: pick another target."
    if other := (yield from ask(Pick(firer.side, "14.4", prompt, choices, unit=firer.id, target_of=id_of))):
        yield from shoot(battle, firer, other, manner, reacts=reacts)


def _react(battle: Battle, firer: Troop, target: Troop, volleys: Sequence[Volley]) -> Script[bool]:
    """Let the target go Down or escape. Says whether it moved."""
    side = target.side
    if side == firer.side or target.order == "down":
        return False
    danger = sum(worth(battle, target, volley) for volley in volleys)
    if "recce" in target.flags and not stuck(target):

        def standing(dash: Dash) -> str | None:
            policy = battle.policy(side, "recce")
            spots = dash.spots() if policy == "escape" and danger else []
            hidden = (
                s for s in spots if battle.table.cover(firer.footprint, Footprint(s, target.radius)) is None
            )
            return None if policy == "ask" else next((f"escape to {format_point(s)}" for s in hidden), "pass")

        prompt = f"{firer} is firing at {target}, which may escape and go Down."
        path = yield from ask(
            Dash(battle, target, "escape", rate(battle, target, "advance"), "6.2", prompt, standing)
        )
        if path:
            battle.reorder(target, "down")
            yield from march(battle, target, path, "advance", gait="escape")
        return bool(path)
    if not target.order and not target.is_vehicle and "mounted" not in target.marks:
        down = f"down {target.id}"
        grave = down if 4 * danger >= ONE * len(target.men) and 2 * danger >= ONE else "pass"
        orders = battle.standing(side, "down", danger=grave, always=down, never="pass")
        prompt = f"{firer} is firing at {target}, which may go Down and lose its order."
        if (yield from ask(Pick(side, "6.2", prompt, {"pass": False, down: True}, orders, unit=target.id))):
            battle.reorder(target, "down")
            battle.report("order", f"{target} goes Down under fire.", target)
    return False


def _fire(battle: Battle, firer: Troop, target: Troop, volleys: Sequence[Volley]) -> Script[None]:
    shots = [(target, volley) for volley in volleys]
    for volley in volleys:
        if "salvo" in volley.weapon.rules:
            beaten = battle.within(target.at, battle.book.inches("salvo"))
            hit = partial(overhead, battle, penetration=volley.weapon.blast)
            shots += [(other, volley._replace(hit=hit(other))) for other in beaten if other is not target]
    rolls = [
        keyed(("hit", firer.id, v.weapon.name, t.id, min(v.needs, 6)), firer.side, v.shots if v.needs else 0)
        for t, v in shots
    ]
    rolled = yield from roll_all(rolls)
    struck: dict[str, list[tuple[Volley, int]]] = {}
    for (unit, volley), dice in zip(shots, rolled, strict=True):
        needs, text = volley.needs, faces(dice)
        hits = sum(face >= min(needs, 6) for face in dice) if needs else volley.shots
        if needs > 6 and hits:
            again = yield from roll(("second-six", firer.id, unit.id), firer.side, hits)
            hits, text = again.count(6), f"{text}, then {faces(again)}"
        need = "a 6 and then a 6" if needs > 6 else f"{needs}+"
        text = f", needing {need}{explain(volley.reasons)}: {text}, {count_of(hits, 'hit')}" if needs else ""
        weapon = f"indirect {volley.weapon.name}" if volley.indirect else volley.weapon.name
        what = count_of(volley.shots, f"{weapon} shot")
        text = f"{firer} fires {what} at {unit}, {measure(firer.gap(unit))} away{text}."
        concerned = [firer] if unit.type == SITE else [firer, unit]
        battle.report("combat", text, *concerned, dice=dice)
        if volley.indirect and "salvo" not in volley.weapon.rules:
            firer.ranging = Ranging(unit.id, 2 if hits else max(2, needs - 1))
        if "bellied" in unit.marks and volley.hit.frontal and (belly := min(hits, dice.count(6))):
            thinner = 0 if "all-round" in unit.flags else battle.book.figure["rear penetration"]
            rear = volley.hit.penetration + thinner
            struck.setdefault(unit.id, []).append((volley._replace(hit=Hits(1, rear, "shell")), belly))
            hits -= belly
        if hits:
            struck.setdefault(unit.id, []).append((volley, hits))
    for unit in {unit.id: unit for unit, _ in shots if unit.id in struck}.values():
        yield from _take_hits(battle, firer, unit, struck[unit.id])


def _take_hits(
    battle: Battle, firer: Troop, target: Troop, struck: Sequence[tuple[Volley, int]]
) -> Script[None]:
    building, volleys = battle.building(target.at), list[Hits]()
    flame = any(volley.hit.kind == "flame" for volley, _ in struck)
    target.unmark("hidden")
    for volley, hits in struck:
        if volley.bursts and volley.weapon.hits and target.is_in_play:
            is_flame = volley.hit.kind == "flame"
            hits = yield from burst(battle, target, volley.weapon.hits, hits, firer.side, flame=is_flame)
        volleys.append(volley.hit._replace(number=hits))
    if target.type == SITE:
        field = next((field for field in battle.state.minefields if field.id == target.id), None)
        if field and not field.cleared and max(hits.number for hits in volleys) >= CLEARING_HITS:
            clear(battle, field, "is cleared by the shell")
    elif target.is_in_play:
        pins = 1 + (yield from die(("flame-pins", target.id), firer.side, 3)) if flame else 1
        pin(battle, target, pins, by_enemy=firer.side != target.side)
        yield from suffer(battle, target, volleys, shaken="flames" if flame else "")
    if flame and building and building.name not in battle.state.ruins:
        yield from ignite(battle, building, firer.side)


def _wear(battle: Battle, firer: Troop, volley: Volley) -> Script[None]:
    """What firing costs: a one-shot weapon, fuel, or the time to reload."""
    name, rules = volley.weapon.name, volley.weapon.rules
    if "one-shot" in rules:
        _spend(firer, name, volley.number)
    elif "salvo" in rules and firer.is_in_play:
        firer.mark("reloading")
        pin(battle, firer, (yield from die(("reload-pins", firer.id), firer.side, 3)), by_enemy=False)
    elif "flame" in rules and firer.is_in_play:
        empty = 1 if firer.is_vehicle else 2
        face = yield from die(("fuel", firer.id, empty), firer.side)
        fate = "it is empty" if face <= empty else "there is more"
        battle.report("combat", f"{firer} rolls {face} for fuel: {fate}.", firer, dice=(face,))
        if face <= empty and "team" in firer.flags:
            destroy(battle, firer, "has no fuel left, and is out of the battle")
        elif face <= empty:
            firer.mounts = [mount for mount in firer.mounts if not mount.startswith(f"{name}@")]
            firer.men = [man.replace(name, "pistol") for man in firer.men]


def _spend(firer: Troop, weapon: str, count: int) -> None:
    bearers = [index for index, man in enumerate(firer.men) if weapon in man.split("+")]
    for index in bearers[:count]:
        firer.men[index] = firer.men[index].replace(f"+{weapon}", "")


def lie_in_wait(battle: Battle, mover: Troop, path: Path) -> Script[list[Halt]]:
    """Ask each enemy on Ambush whether, and where, it fires on a unit that moves along a path."""
    halts = []
    for lurker in battle.foes(mover):
        if lurker.order == "ambush" and battle.policy(lurker.side, "ambush") != "never":
            chosen = yield from _ambush_distance(battle, lurker, mover, path)
            if chosen is not None:
                halts.append(Halt(chosen, partial(_spring, battle, lurker, mover)))
    return halts


def _ambush_distance(battle: Battle, lurker: Troop, mover: Troop, path: Path) -> Script[int | None]:
    whole, manner = length(path), Manner(ambush=True)
    marks = [mark for mark in mover.marks if mark not in ("hidden", "dug-in")]

    def seen_at(distance: int) -> Troop:
        return replace(mover, at=point_at(path, distance), marks=marks)

    def why_not(distance: int) -> str:
        seen = seen_at(distance)
        return "" if aim(battle, lurker, seen, manner) else hindrance(battle, lurker, seen, manner)

    shots: dict[int, int] = {}
    for distance in (whole, *range(1, whole - INCH, _AMBUSH_STEP)):
        if volleys := aim(battle, lurker, seen := seen_at(distance), manner):
            shots[distance] = sum(worth(battle, seen, volley) for volley in volleys)
    if not shots:
        return None
    ranked = sorted(shots, key=lambda distance: -shots[distance])
    choices: dict[str, int | None] = {
        f"fire {lurker.id} at {mover.id} when {format_point(point_at(path, far))}": far for far in ranked
    }
    best, most = next(iter(choices)), shots[ranked[0]]
    choices["pass"] = None
    good = best if most >= (ONE // 6 if mover.is_vehicle else ONE // 2) else "pass"
    standing = battle.standing(lurker.side, "ambush", first=best if most else "pass", good=good, never="pass")
    prompt = f"{mover} is moving to {format_point(path[-1])}, and {lurker} may spring its ambush."
    if not battle.corrects(ANY_POINT):
        pick = Pick(
            lurker.side, "6.4", prompt, choices, standing, unit=lurker.id, target_of=lambda _: mover.id
        )
        return (yield from ask(pick))
    question = Interruption(
        lurker.side, "6.4", prompt, choices, standing, path, why_not, unit=lurker.id, mover=mover.id
    )
    return (yield from ask(question))


def _spring(battle: Battle, lurker: Troop, mover: Troop) -> Script[None]:
    if lurker.order == "ambush":
        battle.reorder(lurker, "fire")
        battle.report("order", f"{lurker} springs its ambush on {mover.id}.", lurker)
        yield from shoot(battle, lurker, mover, Manner(ambush=True), reacts=False)
