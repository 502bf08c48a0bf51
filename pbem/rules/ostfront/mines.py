"""Minefields: their sealed kinds and places, their attacks, and their clearing."""

from collections.abc import Sequence
from functools import partial

from pbem.engine.orders import Illegal, Unreadable, fold
from pbem.engine.tabletop.geometry import INCH, Outline, Path, Point, distance
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.charts import QUALITIES
from pbem.rules.ostfront.damage import Hits, catch_fire, suffer
from pbem.rules.ostfront.errata import MARKED_MINES
from pbem.rules.ostfront.modifiers import applying, explain, total
from pbem.rules.ostfront.morale import pin
from pbem.rules.ostfront.procedures import Procedure, die, roll
from pbem.rules.ostfront.scenario import Bound, Zone
from pbem.rules.ostfront.secrets import NOTHING, Forfeit, is_sealed, reveal
from pbem.rules.ostfront.skirmish import Skirmish, faces
from pbem.rules.ostfront.state import LIGHT_TANK, SECTION, Denial, Minefield, Troop
from pbem.rules.ostfront.wording import count_of, word_fault

HALVES = {"anti-personnel": 2, "anti-tank": 2, "mixed": 4, "flamethrower": 4, "dummy": 1}
"""What each kind uses up, in halves of a section."""

CLEARING_HITS = 6

_ENTRY_DEPTH = 12
_ENTRY_ZONE = Zone("the ground by its edge", (Bound("own", within=_ENTRY_DEPTH),))
"""Stands for the set-up zone of a side that begins off the table."""


class BadMines(Illegal):
    """A minefield that may not be laid. If it was sealed all the same, `fault` says why it forfeits."""

    def __init__(self, *fault: str | int, hint: str = "") -> None:
        super().__init__("12.1", word_fault(fault), hint)
        self.fault = fault


def parse_kind(text: str) -> str:
    kind = fold(text).replace(" ", "-")
    if kind not in HALVES:
        raise Unreadable(word_fault(("mine-kind", text[:40])), f"Choose from: {', '.join(HALVES)}.")
    return kind


def sections_of(skirmish: Skirmish, side: str) -> int:
    """A side's allowance of marked minefields."""
    return skirmish.scenario.forces[side].minefields + skirmish.state.bought.get(side, 0)


def check_site(skirmish: Skirmish, side: str, at: Point, kind: str, *, concealed: bool) -> None:
    area, place = skirmish.scenario.forces[side].mine_area, format_point(at)
    is_on_table = skirmish.table.holds(at)
    if area and not (is_on_table and skirmish.is_in(area, side, at)):
        raise BadMines("mine-area", area.name, place)
    if not is_on_table:
        raise BadMines("mine-table", place)
    is_restricted = concealed or not skirmish.corrects(MARKED_MINES)
    enemy = skirmish.enemy(side)
    if (
        not area
        and is_restricted
        and any(skirmish.is_in(zone, enemy, at) for zone in zones_of(skirmish, enemy))
    ):
        raise BadMines("mine-zone", place)
    if kind not in ("", "anti-tank", "dummy") and skirmish.going(at) == "water":
        raise BadMines("mine-water")


def is_open_to_mines(skirmish: Skirmish, side: str, at: Point) -> bool:
    """Whether a side may conceal a minefield there."""
    try:
        check_site(skirmish, side, at, "", concealed=True)
    except BadMines:
        return False
    return True


def zones_of(skirmish: Skirmish, side: str) -> tuple[Zone, ...]:
    """Where the enemy may conceal no mines."""
    areas = skirmish.scenario.forces[side].areas if skirmish.corrects(MARKED_MINES) else ()
    return areas or (_ENTRY_ZONE,)


def check_allowance(skirmish: Skirmish, side: str, kinds: Sequence[str], concealed: bool) -> None:
    """A kind that is still sealed counts as the cheapest."""
    allowed = sections_of(skirmish, side) // (2 if concealed else 1)
    used = sum(HALVES.get(kind, 0 if concealed else 1) for kind in kinds)
    if used > 2 * allowed:
        hint = "A mixed or flamethrower minefield counts as two sections, and a dummy as half of one."
        raise BadMines("concealed-allowance" if concealed else "marked-allowance", allowed, hint=hint)


def check_apart(fields: Sequence[Minefield], at: Point) -> None:
    square = Outline.rectangle(at, SECTION, SECTION)
    if other := next((field for field in fields if field.at and field.outline.overlaps(square)), None):
        raise BadMines("mine-overlap", format_point(at), other.id)


def read_sealed(value: str, marked_at: Point | None = None) -> tuple[str, Point]:
    """The kind and place of a minefield. The value of a marked one is its kind alone."""
    kind, _, place = (value, "", "") if marked_at else value.strip().partition(" ")
    place = place.removeprefix("at ")
    try:
        kind = parse_kind(kind)
    except Unreadable:
        raise BadMines("mine-kind", kind[:40]) from None
    try:
        return kind, marked_at or parse_point(place)
    except Unreadable:
        raise BadMines("mine-place", place) from None


def uncover(skirmish: Skirmish, field: Minefield, value: str) -> None:
    """Apply an opened value, and hold it against the rules and all that its owner has said."""
    own = [other for other in skirmish.state.minefields if other.side == field.side and other.id != "M0"]
    if field.concealed and value == NOTHING:
        return
    try:
        kind, at = read_sealed(value, None if field.concealed else field.outline.centre)
        check_site(skirmish, field.side, at, kind, concealed=field.concealed)
        check_apart([other for other in own if other is not field], at)
        field.kind, field.at = kind, at
        check_allowance(skirmish, field.side, [other.kind for other in own], field.concealed)
    except BadMines as error:
        raise Forfeit("illegal-mines", field.side, field.id, fault=error.fault) from error
    what = "a dummy" if kind == "dummy" else f"{kind} mines"
    skirmish.report("mines", f"{field.id} at {format_point(at)} is {what}.", side=field.side, path=[at])
    if not field.concealed:
        return
    for denial in skirmish.state.denials:
        if denial.side == field.side and field.outline.entry(denial.path) is not None:
            raise Forfeit("denied-mines", field.side, field.id, denial.unit, denial.turn)
    shelled = any(distance(point, at) <= reach for point, reach in field.blasts)
    if shelled or (field.bombarded and is_in_set_up_area(skirmish, field)):
        clear(skirmish, field, "was cleared by shellfire")
    field.blasts, field.bombarded = [], False


def is_in_set_up_area(skirmish: Skirmish, field: Minefield) -> bool:
    areas = skirmish.scenario.forces[field.side].areas
    return any(skirmish.is_in(area, field.side, field.outline.centre, SECTION // 2) for area in areas)


def clear(skirmish: Skirmish, field: Minefield, how: str) -> None:
    field.cleared = True
    skirmish.report("mines", f"Minefield {field.id} {how}.", side=field.side)


def lies_on(path: Path, value: str) -> bool:
    """Whether a path enters the concealed minefield that a sealed value describes."""
    if value == NOTHING:
        return False
    return Outline.rectangle(read_sealed(value)[1], SECTION, SECTION).entry(path) is not None


def find_concealed(skirmish: Skirmish, troop: Troop, path: Path) -> Procedure[None]:
    """Ask each side whether any of its concealed minefields lies on a path, and record the answer."""
    for side in skirmish.sides:
        fields = {
            f.id: f for f in skirmish.state.minefields if f.concealed and is_sealed(skirmish, side, f.id)
        }
        if fields and _may_be_mined(skirmish, side, path):
            prompt = f"Reveal any concealed minefield in the path of {troop}."
            opened = yield from reveal(skirmish, side, list(fields), prompt, partial(lies_on, path))
            for item, value in opened.items():
                uncover(skirmish, fields[item], value)
            if len(opened) < len(fields):
                skirmish.state.denials.append(Denial(side, skirmish.state.turn, troop.id, list(path)))


def _may_be_mined(skirmish: Skirmish, side: str, path: Path) -> bool:
    """False only if the whole path is too far from the ground where the side may lay mines."""
    edges = {"own": skirmish.state.edges[side], "enemy": skirmish.state.edges[skirmish.enemy(side)]}
    area = skirmish.scenario.forces[side].mine_area
    if not area and zones_of(skirmish, skirmish.enemy(side)) != (_ENTRY_ZONE,):
        return True
    for bound in area.bounds if area else [Bound("enemy", beyond=_ENTRY_DEPTH)]:
        if bound.of in edges:
            depths = [skirmish.table.depth_from(edges[bound.of], point) for point in path]
            if bound.within is not None and min(depths) > bound.within * INCH + SECTION // 2:
                return False
            if bound.beyond is not None and max(depths) <= bound.beyond * INCH - SECTION // 2:
                return False
    return True


def _identify(skirmish: Skirmish, field: Minefield) -> Procedure[None]:
    if not field.kind:
        opened = yield from reveal(skirmish, field.side, [field.id], f"Reveal what {field.id} is.")
        uncover(skirmish, field, opened[field.id])


def threatens(field: Minefield, troop: Troop) -> bool:
    return troop.is_vehicle or field.kind != "anti-tank"


def strike(
    skirmish: Skirmish, field: Minefield, troop: Troop, pace: str, *, tampering: bool = False
) -> Procedure[None]:
    """A minefield's attack on a unit that is in it."""
    if "mine-roller" in troop.flags and pace == "advance" and not field.cleared:
        yield from _identify(skirmish, field)
        clear(skirmish, field, f"is cleared by the roller of {troop.id}")
        if field.kind in ("anti-tank", "mixed"):
            troop.flags.remove("mine-roller")
            skirmish.report("mines", f"The roller of {troop} is destroyed.", troop)
        return
    side = skirmish.enemy(troop.side)
    needs = 6 if field.cleared else 3 + QUALITIES.index(troop.quality)
    about = field.id, troop.id, needs
    dice = yield from roll(("mines", *about), side, 3 if pace == "run" and not field.cleared else 1)
    text = faces(dice)
    if pace == "advance" and dice[0] >= needs and (field.side == troop.side or "engineers" in troop.flags):
        dice = yield from roll(("mines-again", *about), side, 1)
        text += f", rolled again as it knows the ground: {faces(dice)}"
    hits = sum(face >= needs for face in dice)
    text = f"Minefield {field.id} attacks {troop}, needing {needs}+: {text}, {count_of(hits, 'hit')}."
    skirmish.report("mines", text, troop, dice=dice)
    if not hits:
        return
    yield from _identify(skirmish, field)
    if field.kind == "dummy" and not field.cleared:
        clear(skirmish, field, "counts as cleared from now on")
    elif tampering or threatens(field, troop):
        yield from _explode(skirmish, field, troop, hits)


def _explode(skirmish: Skirmish, field: Minefield, troop: Troop, hits: int) -> Procedure[None]:
    side, flames = skirmish.enemy(troop.side), field.kind == "flamethrower"
    heavy = field.kind == "anti-tank" or (field.kind == "mixed" and troop.is_vehicle)
    pin(skirmish, troop, (yield from die(("mine-pins", troop.id, field.id), side, 3)))
    blast = Hits(hits, 5 if heavy else 3 if troop.is_armoured else 2, "mine")
    damaged = yield from suffer(skirmish, troop, [blast], shaken="flames" if flames else "")
    if flames and troop.is_vehicle and troop.is_in_play and not damaged:
        face = yield from die(("mines-ignite", troop.id), side)
        skirmish.report("mines", f"{troop} catches fire on a 6: {face}.", troop, dice=(face,))
        if face == 6:
            yield from catch_fire(skirmish, troop)
    if not field.cleared:
        needs = 4 if troop.armour >= LIGHT_TANK else 6
        face = yield from die(("mines-spent", field.id, needs), troop.side)
        skirmish.report("mines", f"{field.id} is spent on {needs}+: {face}.", troop, dice=(face,))
        if face >= needs:
            clear(skirmish, field, "is cleared")


def underfoot(skirmish: Skirmish, troop: Troop) -> Minefield | None:
    return next(
        (f for f in skirmish.state.minefields if f.at and not f.cleared and f.outline.contains(troop.at)),
        None,
    )


def clear_by_hand(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    field = underfoot(skirmish, troop)
    assert field
    reasons = [
        (troop.quality, QUALITIES.index(troop.quality) - 1),
        *applying(("engineers", 1, "engineers" in troop.flags), ("gear", 2, "mine-gear" in troop.flags)),
        ("pins", -troop.pins),
    ]
    needs = min(max(6 - total(reasons), 2), 6)
    face = yield from die(("clear", troop.id, field.id, needs), troop.side)
    text = f"{troop} goes Down to clear {field.id}, needing {needs}+{explain(reasons)}: {face}."
    skirmish.report("mines", text, troop, dice=(face,))
    if face >= needs:
        clear(skirmish, field, "is cleared")
    elif face == 1:
        yield from strike(skirmish, field, troop, "down", tampering=True)
