"""What a player sees of a piece or a deck: its name, and the states that are set by hand."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath

from exporters.vassal.foreign.grids import fill
from exporters.vassal.foreign.words import LONGEST_NAME, plain
from exporters.vassal.pieces import Trait, markers, parse_traits
from exporters.vassal.sequence import split, unchain

_IMAGE, _BASIC_NAME = 2, 3
_LEVEL_NAMES, _LAYER_NAME, _FOLLOWS_PROPERTY, _FOLLOWED, _FIRST_LEVEL = 16, 18, 21, 22, 23
_PROPERTY_COMMANDS = 2
_DECK_SHUFFLES, _DECK_NAME = 5, 12
_CAPTIONS = {"emb": "layer", "label": "label", "rotate": "facing", "propertysheet": "sheet", "table": "table"}
_KEPT_BY_VASSAL = ("footprint", "markmoved", "report", "emb2", "mat", "matPiece", "attach")
"""Traits whose state VASSAL works out again, or changes without logging it."""


@dataclass(frozen=True, slots=True)
class Setting:
    """A layer, label, facing or property that players set or see."""

    caption: str
    value: str
    """The same in every version of VASSAL."""
    meaning: str = ""
    """The name of a layer's level."""

    def __str__(self) -> str:
        if self.meaning:
            words = self.meaning.strip("+() ") if "+" in self.meaning else self.meaning
            return f"{self.value} ({plain(words)})"
        return plain(self.value) or "none"


@dataclass(frozen=True, slots=True)
class Look:
    name: str
    identity: tuple[str, str]
    """Its basic name and image, which nothing in play changes."""
    settings: tuple[Setting, ...]
    masked: bool
    invisible: bool
    owners: tuple[str, ...] = field(repr=False)
    """Who has masked or hidden it, or alone may handle it: passwords or sides."""
    workings: tuple[str, ...] = field(repr=False)
    """The states that only the module's own automation reads."""


@dataclass(frozen=True, slots=True)
class _Slot:
    """A trait whose state matters, and where it stands in the chain."""

    index: int
    kind: str
    caption: str = ""
    levels: dict[str, str] = field(default_factory=dict)


def look_at(type: str, state: str) -> Look:
    # The last item is the piece's place, which changes all the time. A quoted chain cannot be cut short.
    return _look_at(type, state if "'" in state else state[: state.rfind("\t") + 1])


@dataclass(frozen=True, slots=True)
class DeckType:
    name: str
    shuffles_itself: bool
    """Each draw from it is made at random."""


@lru_cache(maxsize=256)
def deck_type(type: str) -> DeckType:
    deck = Trait(type)
    return DeckType(plain(field_of(deck, _DECK_NAME)), field_of(deck, _DECK_SHUFFLES) == "Always")


def field_of(trait: Trait, index: int) -> str:
    fields = trait.fields
    return fields[index] if index < len(fields) else ""


def followed_by(trait: Trait) -> str:
    """The property or expression whose value picks a layer's level, if one does."""
    follows = trait.kind == "emb2" and field_of(trait, _FOLLOWS_PROPERTY) == "true"
    return field_of(trait, _FOLLOWED) if follows else ""


def properties_in(text: str) -> set[str]:
    """The names that a format or an expression may look up."""
    names = re.findall(r"\$([^$]{1,200})\$", text)
    if text.lstrip().startswith("{"):
        names += re.findall(r'GetProperty\("([^"]{1,200})"\)', text)
        names += re.findall(r"\w+", re.sub(r'"[^"]*"', " ", text))
    return set(names)


@lru_cache(maxsize=2048)
def _look_at(type: str, state: str) -> Look:
    identity, slots = _layout(type)
    states = unchain(state)[:-1]
    values = [(slot, states[slot.index] if slot.index < len(states) else None) for slot in slots]
    labelled = {name for slot, value in values if slot.kind == "label" for name in properties_in(value or "")}
    settings, owners, workings = [], [], []
    hidden_by = set()
    for slot, value in values:
        if value is None:
            continue
        if slot.kind in ("obs", "hide", "restrict"):
            owners.append(owner := split(value, ";")[0] if slot.kind == "obs" else value)
            if owner != "null":
                hidden_by.add(slot.kind)
        elif slot.kind == "working" and slot.caption not in labelled:
            workings.append(value)
        else:
            settings.append(_setting(slot, value))
    name = _layer_name(settings) or identity[0] or _other_name(type, state, settings, identity[1])
    masked, invisible = "obs" in hidden_by, "hide" in hidden_by
    return Look(name, identity, tuple(settings), masked, invisible, tuple(owners), tuple(workings))


@lru_cache(maxsize=2048)
def _layout(type: str) -> tuple[tuple[str, str], tuple[_Slot, ...]]:
    """A type is long and never changes, so it is taken apart once. The innermost slot comes first."""
    *traits, basic = map(Trait, unchain(type))
    named = [field_of(trait, 0) for trait in traits if trait.kind == "basicName"]
    layers = {
        name: trait
        for trait in traits
        if (followed := followed_by(trait))
        for name in (followed, *properties_in(followed))
    }
    slots = (_slot(index, trait, layers) for index, trait in reversed(list(enumerate(traits))))
    identity = plain(next(iter(named), field_of(basic, _BASIC_NAME))), field_of(basic, _IMAGE)
    return identity, tuple(filter(None, slots))


def _slot(index: int, trait: Trait, layers: dict[str, Trait]) -> _Slot | None:
    """`layers` has, by property, the layer that follows it."""
    kind = trait.kind
    if kind == "emb2" and not followed_by(trait):
        return _Slot(index, "emb", plain(field_of(trait, _LAYER_NAME)) or "layer", _levels(trait, 1))
    if kind == "PROP":
        return _property_slot(index, trait, layers.get(field_of(trait, 0)))
    if kind in _CAPTIONS or kind in ("obs", "hide", "restrict"):
        return _Slot(index, kind, _CAPTIONS.get(kind, ""))
    return None if kind in _KEPT_BY_VASSAL else _Slot(index, "working")


def _property_slot(index: int, trait: Trait, layer: Trait | None) -> _Slot:
    """Players know of a property that is in the piece's menu, or that a layer or a label shows."""
    name = field_of(trait, 0)
    if layer:
        first = field_of(layer, _FIRST_LEVEL)
        is_level = followed_by(layer).strip("{}$ ") == name and re.fullmatch("-?[0-9]{1,6}", first)
        return _Slot(index, "PROP", plain(name), _levels(layer, int(first)) if is_level else {})
    commands = split(field_of(trait, _PROPERTY_COMMANDS), ",")
    has_menu = any(command.partition(":")[0] for command in commands)
    return _Slot(index, "PROP" if has_menu else "working", plain(name))


def _levels(layer: Trait, first: int) -> dict[str, str]:
    names = split(field_of(layer, _LEVEL_NAMES), ",")
    return {str(number): name for number, name in enumerate(names, first) if name.strip("+() ")}


def _setting(slot: _Slot, state: str) -> Setting:
    match slot.kind:
        case "emb":
            level = state.partition(";")[0]
            return Setting(
                slot.caption, "off" if level.startswith("-") else level, slot.levels.get(level, "")
            )
        case "rotate":
            return Setting(slot.caption, state.removesuffix(".0"))
        case "propertysheet" | "table":
            return Setting(slot.caption, state.rstrip("~,"))
    return Setting(slot.caption, state, slot.levels.get(state, ""))


def _layer_name(settings: list[Setting]) -> str:
    """The name of a level stands in place of the piece's own, unless a `+` joins it to that."""
    names = (setting.meaning for setting in reversed(settings))
    return plain(next((name for name in names if name and "+" not in name), ""))


def image_name(image: str) -> str:
    return plain(PurePosixPath(image).stem)


def _other_name(type: str, state: str, settings: list[Setting], image: str) -> str:
    """Many modules leave the basic name empty, and name a piece by a layer or a label."""
    names = [setting.meaning.strip("+() ") for setting in settings]
    labels = [setting.value[: 40 * LONGEST_NAME] for setting in settings if setting.caption == "label"]
    values = markers(parse_traits(type, state)) if any("$" in label for label in labels) else {}
    short = {name: value[:LONGEST_NAME] for name, value in values.items()}
    names += [fill(label, short, "") for label in labels]
    return plain(" ".join(names)) or image_name(image) or "unnamed piece"
