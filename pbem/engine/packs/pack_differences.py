"""How two packs differ, in plain words, with what can decide a game first."""

from typing import Literal

import msgspec
from msgspec import Struct

from pbem.engine.pack import Entry, Pack
from pbem.engine.packs.changes import Change, Gap, Trail, generate_changes

Kind = Literal["rules", "charts", "scenario", "map", "units", "sources", "other-scenarios", "looks"]

KINDS: dict[Kind, str] = {
    "rules": "the rules' data",
    "charts": "charts",
    "scenario": "the scenario",
    "map": "the map",
    "units": "units",
    "sources": "where values are said to come from",
    "other-scenarios": "other scenarios",
    "looks": "looks and wording",
}
"""Words to follow "3 in", from the kind that matters most."""

_IN_PLAY: tuple[Kind, ...] = ("rules", "charts", "scenario", "map", "units")
_FIELD_WORDS: dict[str | int, str] = {"stars": "worth", "about": "description", "system": "rules system"}


class Difference(Struct, frozen=True):
    kind: Kind
    text: str

    @property
    def affects_play(self) -> bool:
        return self.kind in _IN_PLAY


def compare_packs(mine: Pack, theirs: Pack, scenario: str = "") -> list[Difference]:
    """Each way in which `theirs` departs from `mine`. With a `scenario`, the others matter less."""
    found = [
        Difference(_kind(change.trail, scenario), f"{_subject(change.trail, theirs)} {_predicate(change)}.")
        for change in generate_changes(mine, theirs)
    ]
    return sorted(found, key=lambda difference: list(KINDS).index(difference.kind))


def differences(mine: Pack, theirs: Pack) -> list[str]:
    """What an owner's values change. That they are now the owner's is said only if nothing else is."""
    found = compare_packs(mine, theirs)
    return [it.text for it in found if it.kind != "sources"] or [it.text for it in found]


def value_differences(old: object, new: object) -> list[str]:
    """Of any two values that JSON can hold."""
    return [f"{_words(change.trail)} {_predicate(change)}." for change in generate_changes(old, new)]


def _kind(trail: Trail, scenario: str) -> Kind:
    """Whatever is not known to be harmless counts as part of the game."""
    match trail:
        case ("scenarios", str(id), *_) if scenario and id.casefold() != scenario.casefold():
            return "other-scenarios"
        case (
            ("units", _, "provenance", *_)
            | ("charts", _, "rows", _, _, "provenance")
            | ("map", "provenance")
            | ("map", "places" | "routes" | "hexsides", _, "provenance")
            | ("scenarios", _, "tabletop", "provenance")
        ):
            return "sources"
        case (
            ("title" | "about" | "credits" | "styles" | "art", *_)
            | ("units", _, "style" | "image" | "back_image")
            | ("charts", _, "title" | "notes")
            | ("map", "places", _, "extra", "name_side")
            | ("map", "shapes" | "picture", *_)
            | ("terrain" | "markers", _, "colour" | "pattern" | "image" | "icon")
            | ("cards", _, "colour" | "image" | "icon")
            | ("scenarios", _, "title" | "about")
        ):
            return "looks"
        case ("charts", *_):
            return "charts"
        case ("scenarios", *_):
            return "scenario"
        case ("map" | "terrain", *_):
            return "map"
        case ("units", *_):
            return "units"
    return "rules"


def _subject(trail: Trail, pack: Pack) -> str:
    match trail:
        case ("charts", str(id), "rows", row, int(index), field):
            columns = pack.charts[id].columns
            column = columns[index] if index < len(columns) else index
            cell = f"row {_words((row,))}, column {_words((column,))}"
            return f"Chart {_words((id,))}: {cell}{'' if field == 'text' else f', {_words((field,))}'}"
        case ("units" | "charts" | "scenarios" as part, id, *rest):
            whole = f"{part.removesuffix('s').capitalize()} {_words((id,))}"
        case ("map", "places", hex, *rest):
            whole = f"Hex {_words((hex,))}"
        case ("map", "routes" | "hexsides", line, *rest):
            whole = f"The {_words((line,))}"
        case ("map", *rest):
            whole = "The map"
        case ("data", *rest):
            whole = "Rules data"
        case rest:
            whole = "The game"
    fields = [_FIELD_WORDS.get(step, step) for step in rest[:1] if step != "data" or len(rest) == 1]
    return ": ".join(filter(None, (whole, _words((*fields, *rest[1:])))))


def _words(trail: Trail) -> str:
    return " ".join(f"item {step + 1}" if isinstance(step, int) else _show(step) for step in trail)


def _predicate(change: Change) -> str:
    _, old, new = change
    if new is Gap.ARRANGEMENT:
        return "is listed in another order or form"
    if new is Gap.ABSENT:
        return "is left out"
    if old is Gap.ABSENT:
        return f"is added, as {_show(new)}"
    show = _exactly if _show(old) == _show(new) else _show
    return f"is {show(new)} instead of {show(old)}"


def _show(value: object) -> str:
    """On one line, however long."""
    if isinstance(value, Entry):
        return _show(value.text)
    if value in ("", (), [], None):
        return "blank"
    if isinstance(value, str) and value.isprintable():
        return value
    if isinstance(value, list | tuple) and all(isinstance(item, str | int | Entry) for item in value):
        return ", ".join(map(_show, value))
    return _exactly(value)


def _exactly(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
