"""How format 1 reads a piece. Its names and its misreadings are in signed states, so this is frozen."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from exporters.vassal.commands import AddPiece, ChangePiece
from exporters.vassal.foreign.grids import fill
from exporters.vassal.foreign.looks import field_of, image_name
from exporters.vassal.foreign.position import parsed
from exporters.vassal.foreign.words import plain
from exporters.vassal.pieces import STACK, Trait, markers, parse_traits
from exporters.vassal.sequence import cut_flat_lists, split, unchain
from exporters.vassal.table import Table

_LONGEST_NAME = 80
_IMAGE, _BASIC_NAME = 2, 3
_LEVEL_NAMES, _LAYER_NAME, _FOLLOWS_PROPERTY = 16, 18, 21
_KEPT = ("emb", "label", "rotate", "propertysheet", "table", "obs", "hide")


class Look(NamedTuple):
    name: str
    image: str
    values: tuple[str, ...]
    masked: bool
    invisible: bool


class _Slot(NamedTuple):
    place: int
    kind: str
    is_label: bool
    levels: dict[str, str]


def follow(table: Table, commands: Iterable[str]) -> None:
    """Of a flat list of traits, format 1 sees the first two."""
    for command in map(parsed, commands):
        match command:
            case AddPiece(_, type, state) if type != STACK and not type.startswith("deck;"):
                command = replace(command, type=cut_flat_lists(type), state=cut_flat_lists(state))
            case ChangePiece(id, state) if id in table.pieces and id not in table.stacks:
                command = replace(command, state=cut_flat_lists(state))
        table.apply(command)


def look_at(type: str, state: str) -> Look:
    return _look_at(type, state if "'" in state else state[: state.rfind("\t") + 1])


@lru_cache(maxsize=2048)
def _look_at(type: str, state: str) -> Look:
    name, image, slots = _layout(type)
    states = unchain(state)[:-1]
    settings = []
    masked = invisible = False
    for slot in slots:
        value = states[slot.place] if slot.place < len(states) else ""
        if slot.kind == "obs":
            masked |= value.partition(";")[0] not in ("", "null")
        elif slot.kind == "hide":
            invisible |= value not in ("", "null")
        else:
            settings.append((slot, value))
    values = tuple(_value(slot.kind, value) for slot, value in settings)
    return Look(name or _other_name(type, state, settings, image), image, values, masked, invisible)


@lru_cache(maxsize=2048)
def _layout(type: str) -> tuple[str, str, tuple[_Slot, ...]]:
    *traits, basic = map(Trait, unchain(type))
    slots = (_slot(place, trait) for place, trait in reversed(list(enumerate(traits))))
    return plain(field_of(basic, _BASIC_NAME)), field_of(basic, _IMAGE), tuple(filter(None, slots))


def _slot(place: int, trait: Trait) -> _Slot | None:
    if trait.kind == "emb2" and field_of(trait, _FOLLOWS_PROPERTY) != "true":
        names = split(field_of(trait, _LEVEL_NAMES), ",")
        levels = {str(number): name.strip("+() ") for number, name in enumerate(names, 1)}
        return _Slot(place, "emb", plain(field_of(trait, _LAYER_NAME)) == "label", levels)
    if trait.kind == "PROP":
        return _Slot(place, "PROP", plain(field_of(trait, 0)) == "label", {})
    return _Slot(place, trait.kind, trait.kind == "label", {}) if trait.kind in _KEPT else None


def _value(kind: str, state: str) -> str:
    match kind:
        case "emb":
            return "off" if state.startswith("-") else state.partition(";")[0]
        case "rotate":
            return state.removesuffix(".0")
        case "propertysheet" | "table":
            return state.rstrip("~,")
    return state


def _other_name(type: str, state: str, settings: list[tuple[_Slot, str]], image: str) -> str:
    names = [slot.levels.get(value.partition(";")[0], "") for slot, value in settings]
    labels = [_value(slot.kind, value)[: 40 * _LONGEST_NAME] for slot, value in settings if slot.is_label]
    values = markers(parse_traits(type, state)) if any("$" in label for label in labels) else {}
    short = {name: value[:_LONGEST_NAME] for name, value in values.items()}
    names += [fill(label, short, "") for label in labels]
    return plain(" ".join(names)) or image_name(image) or "unnamed piece"
