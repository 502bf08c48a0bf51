"""What hits do to men, vehicles and buildings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, fold, split_list
from pbem.engine.queries import PendingChoice
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import TerrainPiece
from pbem.rules.ostfront.charts import Throw
from pbem.rules.ostfront.modifiers import applying, explain, total
from pbem.rules.ostfront.morale import destroy, friends_near, hold_or_break, is_fanatic, pin
from pbem.rules.ostfront.movement import nearest_room, relocate
from pbem.rules.ostfront.procedures import Procedure, Question, ask, die, keyed, roll, roll_all
from pbem.rules.ostfront.skirmish import Skirmish, faces
from pbem.rules.ostfront.state import TABLE, Troop
from pbem.rules.ostfront.wording import count_of

COLLAPSE = 12
"""The hits from one shell that bring a building down."""

_WORTH = ("crew", "rifle", "carbine", "pistol", "smg", "assault-rifle", "krumlauf")
"""What a unit gives up first. Anything else is dearer than these."""


class Hits(NamedTuple):
    number: int
    penetration: int
    """With any modifier for the armour that is struck."""
    kind: Literal["bullet", "shell", "blast", "flame", "mine"] = "blast"
    frontal: bool = False
    aimed: bool = False
    """A sniper's: the firer picks the casualty."""
    firer: tuple[str, ...] = ()
    """The special rules of the unit that fired."""


def _armour_against(vehicle: Troop, hits: Hits) -> int:
    return vehicle.armour + 1 if hits.frontal and "thick-front" in vehicle.flags else vehicle.armour


def needed_to_damage(skirmish: Skirmish, target: Troop, hits: Hits) -> int:
    """The least die that does damage; 7 if none does."""
    if "kill-shot" in hits.firer and not target.is_armoured:
        return 2
    value = _armour_against(target, hits) if target.is_vehicle else skirmish.charts.toughness[target.quality]
    if target.where == TABLE and not target.is_armoured:
        if hits.kind in ("bullet", "shell") and not hits.aimed and skirmish.building(target.at):
            value += skirmish.charts.figure["building protection"]
        if skirmish.scenario.city and not target.is_gun and skirmish.going(target.at) in ("open", "road"):
            value -= 1
    return min(max(value - hits.penetration, 2), 7)


def suffer(skirmish: Skirmish, target: Troop, groups: Sequence[Hits], *, shaken: str = "") -> Procedure[bool]:
    """Roll for damage and take the consequences. `shaken` names a cause that forces a morale check."""
    side, men = skirmish.enemy(target.side), len(target.men)
    groups = [hits for hits in groups if hits.number and needed_to_damage(skirmish, target, hits) <= 6]
    if not target.is_in_play:
        return False
    needs = [needed_to_damage(skirmish, target, hits) for hits in groups]
    label = f"Damage to {target.id}, needing"
    rolled = yield from roll_all(
        [keyed(("damage", target.id, need), side, h.number) for h, need in zip(groups, needs, strict=True)]
    )
    wounds: list[tuple[Hits, int]] = []
    for hits, need, dice in zip(groups, needs, rolled, strict=True):
        if "white-death" in hits.firer and max(dice) < need:
            skirmish.report("combat", f"{label} {need}+: {faces(dice)}, rolled again.", side=side, dice=dice)
            dice = yield from roll(("damage-again", target.id, need), side, hits.number)
        scored = [(hits, face) for face in dice if face >= need]
        text = f"{label} {need}+: {faces(dice)}, {count_of(len(scored), 'success', 'successes')}."
        skirmish.report("combat", text, side=side, dice=dice)
        wounds += scored
    if target.is_vehicle:
        for hits, face in wounds:
            only_just = face + hits.penetration == _armour_against(target, hits)
            yield from damage_vehicle(skirmish, target, superficial=target.is_armoured and only_just)
    elif wounds:
        yield from _wound(skirmish, target, wounds)
    if shaken:
        yield from hold_or_break(skirmish, target, shaken)
    elif men and 2 * len(target.men) <= men and not is_fanatic(target):
        yield from hold_or_break(skirmish, target, "losses")
    return bool(wounds)


def _wound(skirmish: Skirmish, target: Troop, wounds: list[tuple[Hits, int]]) -> Procedure[None]:
    side = skirmish.enemy(target.side)
    picked = sum(hits.aimed for hits, _ in wounds)
    sixes = sum(face == 6 and not hits.aimed for hits, face in wounds)
    if sixes and len(set(target.men)) > 1 and len(wounds) < len(target.men):
        dice = yield from roll(("exceptional", target.id), side, sixes)
        picked += dice.count(6)
        text = f"Each 6 is rolled again, and another lets the firer pick the casualty: {faces(dice)}."
        skirmish.report("combat", text, side=side, dice=dice)
    lost = len(wounds) - picked
    treatable = min(lost, sum(hits.kind == "bullet" for hits, _ in wounds))
    if treatable and _has_medic(skirmish, target):
        dice = yield from roll(("medic", target.id), target.side, treatable)
        lost -= dice.count(6)
        text = f"A medic saves on a 6: {faces(dice)}, {count_of(dice.count(6), 'man', 'men')} saved."
        skirmish.report("combat", text, target, dice=dice)
    yield from lose_men(skirmish, target, lost, picked)


def _has_medic(skirmish: Skirmish, troop: Troop) -> bool:
    near = friends_near(skirmish, troop, skirmish.charts.inches("medic"))
    return "own-medic" in troop.flags or any(f.carries("medic") and f.order != "down" for f in near)


def lose_men(skirmish: Skirmish, troop: Troop, count: int, picked: int = 0) -> Procedure[None]:
    """Remove `count` men of the owner's choice, after `picked` of the enemy's."""
    if not count + picked:
        return
    if count + picked >= len(troop.men):
        troop.men = []
        destroy(skirmish, troop, "is wiped out")
        return
    fallen: list[str] = []
    for side, number in ((skirmish.enemy(troop.side), picked), (troop.side, count)):
        for man in (yield from ask(_Casualties(skirmish, side, troop, number))) if number else ():
            troop.men.remove(man)
            fallen.append(man)
    listed = ", ".join(f"{number} {man}" for man, number in Counter(fallen).items())
    text = f"{troop} loses {count_of(len(fallen), 'man', 'men')} ({listed}), and has {len(troop.men)} left."
    skirmish.report("loss", text, troop)
    if set(troop.men) == {"crew"} or ("team" in troop.flags and set(troop.men) <= {"crew", "krumlauf"}):
        destroy(skirmish, troop, "has lost its weapon, and is out of the battle")
    elif "green" in troop.flags:
        yield from _test_green_troops(skirmish, troop)


def _test_green_troops(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    troop.flags.remove("green")
    face = yield from die(("green", troop.id), troop.side)
    fate = "panics and goes Down" if face == 1 else "becomes regular" if face >= 5 else "fights on"
    skirmish.report(
        "morale", f"{troop} is green, and at its first loss rolls {face}: it {fate}.", troop, dice=(face,)
    )
    if face >= 5:
        troop.quality = "regular"
    elif face == 1:
        skirmish.reorder(troop, "down")
        pin(skirmish, troop, (yield from die(("pins", troop.id), troop.side)), by_enemy=False)


class _Casualties(Question[list[str]]):
    rule = "6.7"
    verbs = ("lose",)

    def __init__(self, skirmish: Skirmish, side: str, troop: Troop, count: int) -> None:
        super().__init__(side, f"Pick {count_of(count, 'casualty', 'casualties')} in {troop}.")
        self._skirmish, self._troop, self._count = skirmish, troop, count
        self._ranked = sorted(troop.men, key=dearness, reverse=side != troop.side)

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, list[str]]:
        men = [man for man in fold(rest).replace(",", " ").split() if man != "and"] or self._ranked[
            : self._count
        ]
        if len(men) != self._count or Counter(men) - Counter(self._troop.men):
            problem = f"name {self._count} of the men of {self._troop}: {', '.join(self._troop.men)}"
            raise Illegal(self.rule, problem, f"For example: {self.options('')[0].order}")
        return f"lose {', '.join(men)}", men

    def options(self, about: str) -> list[Option]:
        starts = range(len(self._ranked) - self._count + 1)
        return list(
            dict.fromkeys(self._option(self._ranked[start : start + self._count]) for start in starts)
        )

    def options_for(self, unit: str) -> Iterable[Option]:
        return self._every_way() if unit == self._troop.id else ()

    def _every_way(self) -> tuple[Option, ...]:
        stock = Counter(self._ranked)
        picks = combinations_with_replacement(stock, self._count)
        return tuple(self._option(men) for men in picks if Counter(men) <= stock)

    def _option(self, men: Sequence[str]) -> Option:
        order, troop = f"lose {', '.join(men)}", self._troop
        if self.side == troop.side:
            return Option(order, units=(troop.id,), cost=len(men))
        return Option(order, cost=len(men), target=troop.id)

    def pending_choice(self) -> PendingChoice:
        troop, bearer = self._troop, self._skirmish.bearer(self._troop)
        place = format_point(bearer.at) if bearer.where == TABLE else bearer.where
        return PendingChoice(
            "lose", self.side, place, (troop.id,), self._count, "man", self._every_way(), self.rule
        )

    def standing(self) -> str | None:
        asks = self._skirmish.policy(self.side, "casualties") == "ask" and len(set(self._ranked)) > 1
        return None if asks else "lose"


def dearness(man: str) -> tuple[bool, bool, int, int, str]:
    """Sorts men in the order in which their unit gives them up."""
    kit = split_list(man)
    arm, leads = kit[0], "officer" in kit or "observer" in kit or "medic" in kit
    rank = _WORTH.index(arm) if arm in _WORTH else len(_WORTH)
    return leads, "nco" in kit or arm not in _WORTH, rank, len(kit), man


def damage_vehicle(skirmish: Skirmish, vehicle: Troop, superficial: bool) -> Procedure[None]:
    if not vehicle.is_in_play:
        return
    face = yield from die(("damage-result", vehicle.id), skirmish.enemy(vehicle.side))
    reasons = applying(
        ("superficial", skirmish.charts.figure["superficial damage"], superficial),
        ("fuel tanks", 1, "volatile" in vehicle.flags),
    )
    result = skirmish.charts.outcome("vehicle damage", face + total(reasons))
    if result == "immobilised" and "dug-in" in vehicle.marks:
        result = "stunned"
    text = f"Damage result on {vehicle}: {face}{explain(reasons)}, {result}."
    skirmish.report("combat", text, vehicle, dice=(face,))
    if result == "destroyed" or (result == "immobilised" and result in vehicle.marks):
        yield from knock_out(skirmish, vehicle)
    elif result == "on fire":
        yield from catch_fire(skirmish, vehicle)
    else:
        skirmish.reorder(vehicle, "down")
        if result == "immobilised":
            vehicle.mark(result)
        pin(skirmish, vehicle, 1, by_enemy=False)


def catch_fire(skirmish: Skirmish, vehicle: Troop) -> Procedure[None]:
    was = vehicle.where
    skirmish.reorder(vehicle, "down")
    pin(skirmish, vehicle, 1, by_enemy=False)
    yield from hold_or_break(skirmish, vehicle, "fire")
    if not vehicle.is_in_play and was == TABLE:
        skirmish.state.wrecks.append(vehicle.at)


def knock_out(skirmish: Skirmish, vehicle: Troop) -> Procedure[None]:
    passengers = [troop for troop in skirmish.passengers(vehicle) if not troop.is_gun]
    if vehicle.where == TABLE:
        skirmish.state.wrecks.append(vehicle.at)
    destroy(skirmish, vehicle, "is destroyed")
    for troop in passengers:
        count = yield from die(("wreck", troop.id), skirmish.enemy(troop.side))
        skirmish.report(
            "combat", f"{troop} takes {count_of(count, 'hit')} in the wreck.", troop, dice=(count,)
        )
        pin(skirmish, troop, 1)
        yield from suffer(skirmish, troop, [Hits(count, 0)])


def shelter(target: Troop) -> int:
    """What the hits of HE are divided by. Being Down halves them, and so does being dug in."""
    if target.is_vehicle:
        return 1
    return (2 if target.order == "down" else 1) * (2 if "dug-in" in target.marks else 1)


def burst(
    skirmish: Skirmish, target: Troop, throw: Throw, shells: int, side: str, *, flame: bool = False
) -> Procedure[int]:
    """The hits that shells or flame which have struck a unit or a building come to."""
    if target.is_vehicle and not flame:
        return shells
    on_table, struck = target.where == TABLE, 0
    on_ice = on_table and skirmish.going(target.at) == "ice"
    building = skirmish.building(target.at) if on_table else None
    for _ in range(shells):
        dice = yield from roll(("burst", target.id), side, throw.dice, throw.faces)
        text = faces(dice)
        if on_ice and 2 * (sum(dice) + throw.plus) < throw.twice_mean:
            dice = yield from roll(("burst-on-ice", target.id), side, throw.dice, throw.faces)
            text += f", rolled again on the ice: {faces(dice)}"
        count = sum(dice) + throw.plus
        halved = count if flame else count // shelter(target)
        text += f", {count_of(count, 'hit')}" + (
            f", cut to {halved} by keeping low" if halved < count else ""
        )
        skirmish.report(
            "combat", f"The {'flame' if flame else 'burst'} on {target}: {text}.", side=side, dice=dice
        )
        if building and building.kind == "building" and count >= COLLAPSE and not flame:
            _collapse(skirmish, building)
            return 0
        struck += halved
    return struck


def _collapse(skirmish: Skirmish, building: TerrainPiece) -> None:
    skirmish.report("combat", f"{building.name} collapses.", path=[building.centre])
    for troop in skirmish.inmates(building):
        destroy(skirmish, troop, "is buried in the ruins")
    skirmish.state.ruins.append(building.name)
    skirmish.state.blazes = [name for name in skirmish.state.blazes if name != building.name]
    skirmish.forget_terrain()


def ignite(skirmish: Skirmish, building: TerrainPiece, side: str) -> Procedure[None]:
    """Flame sets a building alight on a 4 or more, and drives out whoever is in it."""
    if building.kind != "building" or building.name in skirmish.state.blazes:
        return
    face = yield from die(("ignite", building.name), side)
    fate = "catches fire" if face >= 4 else "does not catch fire"
    skirmish.report("combat", f"{building.name} burns on 4+: {face}, it {fate}.", side=side, dice=(face,))
    if face >= 4:
        skirmish.state.blazes.append(building.name)
        for troop in skirmish.inmates(building):
            path = [troop.at, nearest_room(skirmish, troop, troop.at)]
            relocate(skirmish, troop, path[1])
            skirmish.reorder(troop, "down")
            skirmish.report("move", f"{troop} is driven out by the fire, and goes Down.", troop, path=path)
