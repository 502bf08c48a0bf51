"""What the player did in VASSAL: the drags and commands of a log, less those that were undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from exporters.vassal.commands import UNDO_BEGINS, Command, SetProperty, parse_command
from exporters.vassal.saves import Step
from pbem.engine.nodes import Menu
from pbem.vassal.counters import TARGET_MARKER
from pbem.vassal.incoming.screen import Screen, Sight
from pbem.vassal.menus import MARK, MARK_PLACE, TARGET, UNMARK, UNMARK_PLACE, Menus

DICE_IGNORED = "Dice rolled in VASSAL never count: fair ones come with the exchange of files."
MARKERS_IGNORED = "Counters that you flipped, marked or deleted are as they were: the rules look after those."


@dataclass(frozen=True, slots=True)
class Drop:
    """A unit was let go of somewhere; with no place, in the margin."""

    unit: str
    place: str | None


@dataclass(frozen=True, slots=True)
class Rotate:
    unit: str
    facing: int


@dataclass(frozen=True, slots=True)
class Aim:
    """A unit, or only a place, was made the target of the commands that follow."""

    place: str | None
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Click:
    """A right-click command on a unit, or with no unit a toolbar button."""

    menu: Menu
    unit: str = ""
    text: str = ""


Act = Drop | Rotate | Aim | Click


@dataclass
class Gesture:
    """One step of a log: a drag, a command or a press of a button, on however many counters."""

    acts: list[Act] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    """Notes on what else it did, which is no order."""
    touched: set[str] = field(default_factory=set)
    """The units, markers and properties that it changed, by which Undo is matched to it."""


def read_gestures(steps: Sequence[Step], screen: Screen, menus: Menus) -> list[Gesture]:
    gestures: list[Gesture] = []
    for step in steps:
        gesture = _read_step([parse_command(text) for text in step], screen, menus)
        if UNDO_BEGINS in step:
            _undo(gestures, gesture)
        elif gesture.touched:
            gestures.append(gesture)
    return gestures


def _undo(gestures: list[Gesture], undoing: Gesture) -> None:
    """A log keeps the step and adds its inverse. Steps that change nothing of ours were never listed."""
    if gestures and gestures[-1].touched & undoing.touched:
        gestures.pop()


def _read_step(commands: Sequence[Command | None], screen: Screen, menus: Menus) -> Gesture:
    gesture = Gesture()
    for command in commands:
        if isinstance(command, SetProperty):
            if menu := menus.buttons.get(command.name):
                gesture.acts.append(Click(menu, text=command.value if "{text}" in menu.template else ""))
            elif command.name.endswith("_result"):
                gesture.ignored.add(DICE_IGNORED)
            gesture.touched.add(command.name)
    for before, after in _pair_refreshed(screen.follow(commands)):
        face = next(sight.face for sight in (after, before) if sight)
        gesture.touched.add(face.unit or face.marker)
        for act in _unit_acts(before, after, menus) if face.unit else _marker_acts(before, after, menus):
            if act:
                gesture.acts.append(act)
            else:
                gesture.ignored.add(MARKERS_IGNORED)
    return gesture


def _pair_refreshed(
    changes: Sequence[tuple[Sight | None, Sight | None]],
) -> Iterator[tuple[Sight | None, Sight | None]]:
    """Refresh Counters removes every piece and adds it again under a new id, which is no change."""
    removed: dict[tuple[str, str, str | None], list[Sight]] = {}
    for before, after in changes:
        if before and not after:
            removed.setdefault(_identity(before), []).append(before)
    for before, after in changes:
        if after and (before or not removed.get(_identity(after))):
            yield before, after
        elif after:
            removed[_identity(after)].pop()
    yield from ((sight, None) for sights in removed.values() for sight in sights)


def _identity(sight: Sight) -> tuple[str, str, str | None]:
    return sight.face.unit, sight.face.marker, sight.place


def _unit_acts(before: Sight | None, after: Sight | None, menus: Menus) -> Iterator[Act | None]:
    """None stands for a change that is no order."""
    if not (before and after):
        yield Drop(after.face.unit, after.place) if after else None
        return
    old, new = before.face, after.face
    menu = menus.command(new.order) if new.orders_given > old.orders_given else None
    if menu:
        yield Aim(after.place, new.unit) if menu is TARGET else Click(menu, new.unit, new.text)
        return
    if after.place != before.place:
        yield Drop(new.unit, after.place)
    if new.facing != old.facing:
        yield Rotate(new.unit, new.facing)
    if new.losses != old.losses:
        yield None
    for marker in sorted(old.marks ^ new.marks):
        yield Click(MARK if marker in new.marks else UNMARK, new.unit, marker) if menus.free_markers else None


def _marker_acts(before: Sight | None, after: Sight | None, menus: Menus) -> Iterator[Act | None]:
    for sight, menu in ((before, UNMARK_PLACE), (after, MARK_PLACE)):
        if sight and sight.face.marker == TARGET_MARKER.id:
            yield from [Aim(sight.place)] if sight is after else []
        elif sight and sight.place:
            yield Click(menu, text=f"{sight.face.marker} at {sight.place}") if menus.free_markers else None
