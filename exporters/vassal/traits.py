"""The traits that our modules give their pieces. Text must have been through `plain` or `literal`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from exporters.vassal.commands import Spot
from exporters.vassal.pieces import NOWHERE, Trait
from exporters.vassal.sequence import join

Key = str
"""A keystroke, as `ctrl` or `named` give it."""

_NAME_FIELD = {"PROP": 0, "emb2": 18}
"""Which field holds the name, by kind of trait."""


def ctrl(letter: str) -> Key:
    return f"{ord(letter)},130"


def ctrl_shift(letter: str) -> Key:
    return f"{ord(letter)},195"


def named(name: str) -> Key:
    """A key that only a menu or another trait can press."""
    return f"57358,0,{name}"


@dataclass(frozen=True, slots=True)
class Action:
    """An entry in the right-click menu. With no label, it only answers to its key."""

    label: str = ""
    key: Key = ""


@dataclass(frozen=True, slots=True)
class Change:
    """What an action does to a property."""

    action: Action
    how: str

    def __str__(self) -> str:
        return join((self.action.label, self.action.key, self.how), ":")


def set_to(value: str) -> str:
    return join(("P", value), ",")


def add(amount: int) -> str:
    return join(("I", amount), ",")


def ask(prompt: str) -> str:
    return join(("R", prompt), ",")


def basic_piece(name: str, image: str, gpid: int | str, spot: Spot = NOWHERE) -> Trait:
    state = join((spot.map or "null", spot.x, spot.y, gpid, 0), ";")
    return Trait(_type("piece", "", "", image, name), state)


def marker(values: Mapping[str, str]) -> Trait:
    return Trait("mark;" + join(values, ","), join(values.values(), ","))


def prototype(name: str) -> Trait:
    return Trait(_type("prototype", name))


def dynamic_property(name: str, changes: Sequence[Change], value: str | int) -> Trait:
    """A property of the piece, numeric if `value` is a number."""
    limits = join((isinstance(value, int), 0, 1_000_000, False), ",")
    return Trait(_type("PROP", name, limits, join(changes, ","), ""), str(value))


def global_property(name: str, changes: Sequence[Change]) -> Trait:
    """Changes to a property of the module."""
    limits = join((False, 0, 100, False), ",")
    return Trait(
        _type("setprop", name, limits, join(changes, ","), "", "Current Zone/Current Map/Module", "")
    )


def layer(
    name: str,
    levels: Sequence[tuple[str, str]],
    level: int,
    up: Action,
    down: Action | None = None,
    *,
    loops: bool = True,
    drop: int = 0,
) -> Trait:
    """Images drawn over the piece, `drop` pixels lower, each with a name in which `+` is the piece's own.

    Levels count from 0.
    """
    down = down or Action()
    images, names = (join(column, ",") for column in zip(*levels, strict=True))
    menus = ("", 2, "", up.label, 2, "", down.label, 2, "", "", "", 1)
    look = (False, 0, drop, images, names, loops, name, "", "", False, "", 1, 1, True)
    return Trait(_type("emb2", *menus, *look, "", up.key, down.key, "", "1.0"), str(level + 1))


def label(
    text: str,
    colour: str,
    ink: str,
    *,
    above: bool,
    edit: Action | None = None,
    size: int = 11,
    inset: int = 0,
) -> Trait:
    """A line of text just outside the piece, or `inset` into it. `text` is a format, and may be empty."""
    edit = edit or Action()
    position = ("t", inset, "c", 0, "b", "c") if above else ("b", -inset, "c", 0, "t", "c")
    look = (size, rgb(colour), rgb(ink), *position, "$pieceName$", "Dialog", 1, 0, "", "", False)
    return Trait(_type("label", edit.key, edit.label, *look), text)


def moved_flag(offset: int, toggle: Action, moved: bool = False) -> Trait:
    look = ("moved.gif", offset, -offset, toggle.label, toggle.key, "", True, "", "", "", "")
    return Trait(_type("markmoved", *look), str(moved).lower())


def trail(points: Sequence[tuple[int, int]] = ()) -> Trait:
    """The places that a moved piece has come through, on the module's first map."""
    look = ("", "", True, True, 7, "255,255,255", "160,0,0", 100, 45, 20, 30, "2.0", "", "", "", "")
    state = join((True, "Map0", len(points), *(f"{x},{y}" for x, y in points), True), ";")
    return Trait(_type("footprint", *look), state)


def line(points: Sequence[tuple[int, int]], colour: str, width: int) -> list[Trait]:
    """A line through these places on the module's first map, to the piece.

    It is a movement trail, under a property that keeps the clearing of moved flags from reaching it.
    """
    look = ("", "", True, True, 0, rgb(colour), rgb(colour), 85, 85, 20, 30, float(width), "", "", "", "")
    state = join((True, "Map0", len(points), *(f"{x},{y}" for x, y in points), True), ";")
    return [dynamic_property("Moved", (), ""), Trait(_type("footprint", *look), state)]


def beacon(key: Key) -> list[Trait]:
    """The key scrolls the map to the piece, which is what VASSAL does after a pivot, even by no angle."""
    return [Trait(_type("pivot", "", key, 0, 0, True, "0.0", "")), rotator(Action())]


def rotator(turn: Action, degrees: int = 0) -> Trait:
    """Turning to any angle with the mouse. VASSAL counts angles anticlockwise."""
    return Trait(_type("rotate", 1, turn.key, turn.label, "", "", "Facing", ""), str(float(-degrees)))


def turner(directions: int, index: int, right: Action, left: Action, name: str = "Facing") -> Trait:
    """Turning by equal steps. It stands at `index` steps clockwise."""
    return Trait(
        _type("rotate", directions, right.key, left.key, right.label, left.label, "", "", name), str(index)
    )


def facing(trait: Trait) -> int:
    """The degrees clockwise at which a `rotator` or a `turner` stands."""
    directions = int("".join(trait.fields[:1]))
    return (360 * int(trait.state) // directions if directions > 1 else round(-float(trait.state))) % 360


def mask(turn_over: Action, back: str, name: str) -> Trait:
    """A card's back. Whoever turned it down, or drew it so, still sees its face."""
    return Trait(_type("obs", turn_over.key, back, turn_over.label, "B", name, "player:", "Peek"), "null;")


def return_to_deck(action: Action, deck: str) -> Trait:
    return Trait(_type("return", action.label, action.key, deck, "Choose a deck"))


def name_of(trait: Trait) -> str:
    """The name of a `dynamic_property` or a `layer`, whose state is its value or its level from 1."""
    if trait.kind not in _NAME_FIELD:
        return ""
    fields, index = trait.fields, _NAME_FIELD[trait.kind]
    return fields[index] if index < len(fields) else ""


def report(keys: Sequence[Key], format: str) -> Trait:
    return Trait(_type("report", join(keys, ","), format, "", "", "", False), "-1")


def send_to(action: Action, spot: Spot) -> Trait:
    fields = (action.label, action.key, spot.map, "", spot.x, spot.y, "", "", 0, 0, 0, 0, "", "L")
    return Trait(_type("sendto", *fields, "", "", "", ""), ";;")


def submenu(name: str, labels: Sequence[str]) -> Trait:
    return Trait(_type("submenu", name, join(labels, ","), ""))


def delete(action: Action) -> Trait:
    return Trait(_type("delete", action.label, action.key, ""))


def does_not_stack() -> Trait:
    return Trait(_type("immob", "", "N", "R", ""))


def fixed() -> Trait:
    """It cannot be selected or moved, and keeps to no grid."""
    return Trait(_type("immob", "ngZ", "V", "R", ""))


def rgb(colour: str) -> str:
    """`#rrggbb` as VASSAL writes it."""
    return ",".join(str(byte) for byte in bytes.fromhex(colour[1:]))


@lru_cache(maxsize=4096, typed=True)
def _type(*fields: object) -> str:
    return join(fields, ";")
