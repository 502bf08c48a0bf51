"""Carrying out a move, past treacherous ground, minefields and whatever else lies in wait."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.queries import PendingChoice
from pbem.engine.tabletop.geometry import INCH, Path, Point, ahead, bearing, is_near, length, split
from pbem.engine.tabletop.notation import format_path, format_point, parse_path
from pbem.engine.tabletop.regions import Corners, find_ways, lattice
from pbem.engine.tabletop.table import Stretch
from pbem.rules.ostfront.charts import QUALITIES
from pbem.rules.ostfront.errata import ANY_POINT
from pbem.rules.ostfront.interruptions import Interruption
from pbem.rules.ostfront.mines import find_concealed, strike, threatens
from pbem.rules.ostfront.modifiers import Reasons, applying, explain, total
from pbem.rules.ostfront.morale import destroy
from pbem.rules.ostfront.movement import check_path, check_room, crowding, is_legal, relocate, settle
from pbem.rules.ostfront.procedures import Pick, Procedure, Question, ask, die
from pbem.rules.ostfront.skirmish import Skirmish, measure
from pbem.rules.ostfront.state import LIGHT_TANK, TABLE, Minefield, Troop
from pbem.rules.ostfront.supply import MOVED, note_use

_HEAVY_TANK = 10
"""The least damage value of one."""


class Halt(NamedTuple):
    """Something that happens to a unit when it has gone so far."""

    distance: int
    happen: Callable[[], Procedure[object]]


Lookout = Callable[[Skirmish, Troop, Path], Procedure[list[Halt]]]


class _Progress(NamedTuple):
    """How far the ground lets a unit go, and what then becomes of it."""

    reach: int
    mark: str = ""
    doom: str = ""


def point_at(path: Path, distance: int) -> Point:
    return split(path, distance)[0][-1]


def march(
    skirmish: Skirmish, troop: Troop, path: Path, pace: str, *, gait: str = "", lookout: Lookout | None = None
) -> Procedure[bool]:
    """Move along a legal path, and say whether the unit got to the end able to act."""
    whole = length(path)
    fate = yield from _try_ground(skirmish, troop, path, pace)
    path = split(path, fate.reach)[0]
    halts: list[Halt] = []
    if length(path):
        note_use(skirmish, troop, MOVED)
        yield from find_concealed(skirmish, troop, path)
        for field in skirmish.state.minefields:
            if field.at and threatens(field, troop) and (entry := field.outline.entry(path)) is not None:
                distance = yield from _striking_distance(skirmish, field, troop, path, entry)
                if distance is not None:
                    halts.append(Halt(distance, partial(strike, skirmish, field, troop, pace)))
        halts += (yield from lookout(skirmish, troop, path)) if lookout else ()
    order, gone, gait = troop.order, 0, gait or pace
    for halt in sorted(halts, key=lambda halt: halt.distance):
        _step(skirmish, troop, path, gone, halt.distance, gait)
        gone = halt.distance
        yield from halt.happen()
        if troop.where != TABLE or troop.order != order or "immobilised" in troop.marks:
            _stop_short(skirmish, troop, split(path, gone)[0])
            return False
    _step(skirmish, troop, path, gone, length(path), gait)
    if fate.doom:
        for lost in (*skirmish.passengers(troop), troop):
            destroy(skirmish, lost, fate.doom)
        return False
    if fate.mark:
        troop.mark(fate.mark)
    if fate.reach < whole:
        _stop_short(skirmish, troop, path)
        return False
    settle(skirmish, troop)
    return True


def _step(skirmish: Skirmish, troop: Troop, path: Path, start: int, end: int, gait: str) -> None:
    if end <= start:
        return
    leg = [troop.at, *split(path, end)[0][len(path) - len(split(path, start)[1]) :]]
    if len(leg) < 2:
        return
    relocate(skirmish, troop, leg[-1])
    if gait != "reverse" and leg[-2] != leg[-1]:
        troop.facing = bearing(leg[-2], leg[-1])
    way = f"from {format_point(leg[0])} to {format_point(leg[-1])}"
    text = f"{troop} {gait}s {measure(end - start)} {way}."
    skirmish.report("move", text, troop, path=leg)


def _stop_short(skirmish: Skirmish, troop: Troop, path: Path) -> None:
    """A unit that is stopped on top of another falls back along its path until it has room."""
    if troop.where == TABLE:
        spots = (point_at(path, distance) for distance in range(length(path), -1, -INCH // 4))
        troop.at = next((spot for spot in spots if not crowding(skirmish, troop, spot)), path[0])
        settle(skirmish, troop)


def _striking_distance(
    skirmish: Skirmish, field: Minefield, troop: Troop, path: Path, entry: int
) -> Procedure[int | None]:
    side, whole = skirmish.enemy(troop.side), length(path)
    last = max(entry, whole - (field.outline.entry(path[::-1]) or 0))
    orders = {f"strike {format_point(point_at(path, distance))}": distance for distance in (entry, last)}
    standing = skirmish.standing(side, "mines", entry=next(iter(orders)), exit=list(orders)[-1])
    prompt = f"Say where {field.id} attacks {troop}."
    if not skirmish.corrects(ANY_POINT):
        return (yield from ask(Pick(side, "12.2", prompt, orders, standing, target_of=lambda _: troop.id)))
    return (
        yield from ask(
            Interruption(side, "12.2", prompt, {**orders, "pass": None}, standing, path, mover=troop.id)
        )
    )


def _try_ground(skirmish: Skirmish, troop: Troop, path: Path, pace: str) -> Procedure[_Progress]:
    """One roll for each kind of treacherous ground on the path, in the order met."""
    fate, stretches = _Progress(length(path)), skirmish.table.stretches(path)
    for going in dict.fromkeys(stretch.feature.effects.going for stretch in stretches):
        crossed = [stretch for stretch in stretches if stretch.feature.effects.going == going]
        if crossed[0].start >= fate.reach:
            break
        if going == "mud" and skirmish.option["mud"] == "on" and not troop.is_infantry:
            found = yield from _try_mud(skirmish, troop, crossed)
        elif going == "ice" and skirmish.option["ice"] == "on":
            found = yield from _try_ice(skirmish, troop, path, pace, crossed)
        elif going == "high-rubble" and troop.drive == "tracked":
            found = yield from _try_rubble(skirmish, troop, crossed)
        else:
            continue
        if found and found.reach <= fate.reach:
            fate = found
    return fate


def _consult(skirmish: Skirmish, troop: Troop, table: str, reasons: Reasons) -> Procedure[str]:
    face = yield from die((table.replace(" ", "-"), troop.id), troop.side)
    result = skirmish.charts.outcome(table, face + total(reasons))
    skirmish.report(
        "ground", f"{troop} rolls {face} for {table}{explain(reasons)}: {result}.", troop, dice=(face,)
    )
    return result


def _after(crossed: Sequence[Stretch], allowed: int) -> int | None:
    """How far along its path a unit is when it has covered so much of these stretches."""
    for stretch in crossed:
        if allowed < stretch.end - stretch.start:
            return stretch.start + allowed
        allowed -= stretch.end - stretch.start
    return None


def _slide(skirmish: Skirmish, troop: Troop, crossed: Sequence[Stretch]) -> Procedure[int]:
    face = yield from die(("slide", troop.id), troop.side)
    skirmish.report("ground", f"{troop} gets {measure(face * INCH)} across at most.", troop, dice=(face,))
    return _after(crossed, face * INCH) or crossed[-1].end


def _try_mud(skirmish: Skirmish, troop: Troop, crossed: Sequence[Stretch]) -> Procedure[_Progress | None]:
    grip = {"tracked": 1, "half-track": 0}.get(troop.drive, -1)
    reasons = [("grip", grip), *applying(("bogged", -1, "bogged" in troop.marks))]
    result = yield from _consult(skirmish, troop, "deep mud", reasons)
    troop.unmark("bogged")
    if result in ("buried", "bogged"):
        first = crossed[0]
        reach = min(first.start + INCH // 4, first.end) if first.start else 0
        return _Progress(reach, "immobilised" if result == "buried" else "bogged")
    limit = _after(crossed, (2 if troop.is_gun else 6) * INCH) if result == "struggle" else None
    return None if limit is None else _Progress(limit)


def _try_ice(
    skirmish: Skirmish, troop: Troop, path: Path, pace: str, crossed: Sequence[Stretch]
) -> Procedure[_Progress | None]:
    first, last = crossed[0].start, crossed[-1].end
    route = [point_at(path, first), *split(path, last)[0][len(path) - len(split(path, first)[1]) :]]
    firm = skirmish.state.firm_ice
    if all(any(is_near(a, leg, INCH) and is_near(b, leg, INCH) for leg in firm) for a, b in pairwise(route)):
        return None
    reasons = applying(
        ("a heavy tank", -3, troop.armour >= _HEAVY_TANK),
        ("armour", -2, troop.is_armoured and troop.armour < _HEAVY_TANK),
        ("weight", -1, not troop.is_infantry and not troop.is_armoured),
        ("running", -1, troop.is_infantry and pace == "run"),
        ("small team", 1, troop.is_small),
        ("skis", 2, troop.is_infantry and "skis" in troop.flags),
        ("cracking", -1, "cracking" in troop.marks),
    )
    result = yield from _consult(skirmish, troop, "thin ice", reasons)
    troop.unmark("cracking")
    if result == "splash":
        return _Progress(first, doom="goes through the ice, and is lost")
    if result == "creak":
        return _Progress((yield from _slide(skirmish, troop, crossed)), "cracking")
    if result == "solid":
        firm += pairwise(route)
    return None


def _try_rubble(skirmish: Skirmish, troop: Troop, crossed: Sequence[Stretch]) -> Procedure[_Progress | None]:
    reasons = applying(
        ("a heavy tank", -2, troop.armour >= _HEAVY_TANK),
        ("a tank", -1, LIGHT_TANK <= troop.armour < _HEAVY_TANK),
        (troop.quality, QUALITIES.index(troop.quality) - 1, True),
    )
    result = yield from _consult(skirmish, troop, "rubble", reasons)
    if result == "crash":
        return _Progress(crossed[0].start, doom="crashes into a cellar, and is lost")
    if result == "clear":
        return None
    return _Progress((yield from _slide(skirmish, troop, crossed)), "bellied" if result == "bellied" else "")


class Dash(Question[Path]):
    """A short move out of turn, which may be declined: a recce vehicle's escape, or regrouping."""

    def __init__(
        self, skirmish: Skirmish, troop: Troop, verb: str, reach: int, rule: str, prompt: str,
        standing: Callable[["Dash"], str | None],
    ) -> None:  # fmt: skip
        super().__init__(troop.side, prompt)
        self.rule, self.verbs = rule, ("pass", verb)
        self._skirmish, self._troop, self._reach, self._standing = skirmish, troop, reach, standing

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, Path]:
        if verb == "pass":
            return verb, ()
        corners = parse_path(rest.removeprefix("to "))
        path = [self._troop.at, *corners]
        check_path(self._skirmish, self._troop, path, "advance", self._reach)
        check_room(self._skirmish, self._troop, path)
        return f"{verb} to {format_path(corners)}", path

    def spots(self) -> list[Point]:
        at, reaches = self._troop.at, (self._reach, self._reach // 2)
        spots = (
            ahead(at, self._troop.facing + way, reach) for reach in reaches for way in range(180, 540, 45)
        )
        return [
            spot
            for spot in spots
            if is_legal(self._skirmish, self._troop, [at, spot], "advance", self._reach)
        ]

    def options(self, about: str) -> list[Option]:
        return [Option("pass"), *(self._option((spot,)) for spot in self.spots())]

    def options_for(self, unit: str) -> Iterable[Option]:
        skirmish, troop = self._skirmish, self._troop
        if unit != troop.id:
            return ()

        def is_way(corners: Corners) -> bool:
            return is_legal(skirmish, troop, [troop.at, *corners], "advance", self._reach)

        points = dict.fromkeys((*self.spots(), *lattice(skirmish.table)))
        return map(self._option, find_ways(troop.at, points, self._reach, is_way).values())

    def pending_choice(self) -> PendingChoice:
        troop, options = self._troop, (Option("pass"), *self.options_for(self._troop.id))
        kind: Literal["retreat", "advance"] = "retreat" if "escape" in self.verbs else "advance"
        place, inches = format_point(troop.at), self._reach // INCH
        return PendingChoice(kind, self.side, place, (troop.id,), inches, "inch", options, self.rule)

    def _option(self, corners: Corners) -> Option:
        order, path = f"{self.verbs[1]} to {format_path(corners)}", [self._troop.at, *corners]
        places = tuple(map(format_point, path))
        return Option(order, units=(self._troop.id,), path=places, cost=length(path) / INCH)

    def standing(self) -> str | None:
        return self._standing(self)

    def drag(self, unit: str, path: Sequence[str]) -> str:
        if unit != self._troop.id:
            return super().drag(unit, path)
        return f"{self.verbs[1]} to {' '.join(path)}"
