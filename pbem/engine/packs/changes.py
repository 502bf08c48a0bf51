"""Every point at which two packs differ. It walks whatever fields they have, so none can be overlooked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from pbem.engine.pack import Hexside, Place, Route

Trail = tuple[str | int, ...]
"""The field names, keys, ids and positions that lead from a pack to one of its values."""


class Gap(Enum):
    ABSENT = "absent"
    ARRANGEMENT = "arrangement"
    """In place of both values, where the same parts are listed in another way."""


class Change(NamedTuple):
    trail: Trail
    old: Any
    new: Any


def generate_changes(old: object, new: object, trail: Trail = ()) -> Iterator[Change]:
    """At least one for each part that differs: order counts, and `1` is not `true`."""
    if Gap.ABSENT not in (old, new) and msgspec.json.encode(old) == msgspec.json.encode(new):
        return
    parts = _parts(old, new)
    if parts is None:
        yield Change(trail, old, new)
        return
    before, after = parts
    found = [
        change
        for key in before | after
        for change in generate_changes(before.get(key, Gap.ABSENT), after.get(key, Gap.ABSENT), (*trail, key))
    ]
    yield from found
    is_reordered = [key for key in before if key in after] != [key for key in after if key in before]
    if is_reordered or (old != new and not found):
        yield Change(trail, Gap.ARRANGEMENT, Gap.ARRANGEMENT)


def _parts(old: object, new: object) -> tuple[dict[Any, Any], dict[Any, Any]] | None:
    """Both values taken apart under the same names, or None if they are best shown whole."""
    if isinstance(old, Place) or isinstance(new, Place):  # A hex that is not listed is a plain one.
        old, new = (place if isinstance(place, Place) else Place() for place in (old, new))
    if isinstance(old, Struct) and isinstance(new, Struct):
        return msgspec.structs.asdict(old), msgspec.structs.asdict(new)
    if isinstance(old, dict) and isinstance(new, dict):
        return old, new
    if not (isinstance(old, list | tuple) and isinstance(new, list | tuple)):
        return None
    if all(map(_name, (*old, *new))):
        return _by_name(old), _by_name(new)
    if len(old) == len(new) and all(isinstance(item, Struct | dict) for item in (*old, *new)):
        return dict(enumerate(old)), dict(enumerate(new))
    return None


def _by_name(items: Sequence[object]) -> dict[str, object]:
    named: dict[str, object] = {}
    times: Counter[str] = Counter()
    for item in items:
        name = key = _name(item)
        while key in named:
            times[name] += 1
            key = f"{name} (repeat {times[name]})"
        named[key] = item
    return named


def _name(item: object) -> str:
    if isinstance(item, Route):
        return f"{' '.join(filter(None, (item.kind, item.name)))} through {', '.join(item.hexes)}"
    if isinstance(item, Hexside):
        return f"{item.kind} between {' and '.join(sorted(item.hexes))}"
    return str(getattr(item, "id", ""))
