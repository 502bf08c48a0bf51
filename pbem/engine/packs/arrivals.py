"""Reinforcements: the Turn and Entry columns of a designer's units, as boxes beside the map."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.pack import Pack
from pbem.engine.packs.check import MOST
from pbem.engine.packs.faults import BadValue, Faults, Origin, quote
from pbem.engine.packs.hex_lists import HexLists
from pbem.engine.packs.sheets import squash
from pbem.files import slug

Places = Mapping[str, tuple[str, Origin]]
"""By unit: where it starts as that was written, and where it was written."""

MOST_BOXES = 24

_TURN = re.compile(r"(?:(?:game[ -]?)?turn|gt|t)? ?0*([0-9]{1,3})(?:[.,]0)?", re.IGNORECASE)
_TURN_AS_PLACE = re.compile(r"(?:(?:game[ -]?)?turn|gt ) ?[0-9]{1,3}", re.IGNORECASE)
_FROM_THE_START = ("", "0", "s", "start", "atstart", "setup", "initial", "onmap", "none", "na")


class Arrival(NamedTuple):
    turn: str
    entry: str

    @property
    def title(self) -> str:
        turn = f"Turn {self.turn}" if self.turn.isdecimal() else self.turn
        return (f"{turn or 'Enters'} at {self.entry}" if self.entry else turn)[:60]


def with_entries(pack: Pack, faults: Faults) -> Pack:
    """Each reinforcement with its `turn` as a plain number and its `entry` as a hex, where they are such."""
    units, boxes = list(pack.units), _box_names(pack)
    lists = HexLists(pack.map.grid) if pack.map else None
    for index, unit in enumerate(units):
        if arrival := _arrival(unit.extra, boxes):
            entry = _entry(arrival.entry, lists, faults.origin(("units", index)), faults)
            stated = {column: text for column, text in (("turn", arrival.turn), ("entry", entry)) if text}
            units[index] = replace(unit, extra=unit.extra | stated)
    return replace(pack, units=tuple(units))


def with_arrivals(pack: Pack, places: Places, faults: Faults) -> tuple[Pack, Places]:
    """Each reinforcement waits in a box that says when and where it enters, unless it names its own."""
    boxes = _box_names(pack)
    arrivals = {
        unit.id: (arrival, faults.origin(("units", index)))
        for index, unit in enumerate(pack.units)
        if squash(unit.extra.get("hex", "")) not in boxes and (arrival := _arrival(unit.extra, boxes))
    }
    if len({arrival for arrival, _ in arrivals.values()}) > MOST_BOXES:
        faults.leave_out(faults.origin(("units",)), "the places of entry, which are too many for a box each")
        arrivals = {id: (Arrival(turn or "Later", ""), at) for id, ((turn, _), at) in arrivals.items()}
    ordered = sorted({arrival for arrival, _ in arrivals.values()}, key=lambda a: (a.turn.zfill(3), a.entry))
    titles = dict(pack.boxes)
    for number, arrival in enumerate(ordered, 1):
        if squash(arrival.title) not in boxes and len(titles) < MOST["boxes"]:
            id = slug(arrival.title)
            titles[id if id[:1].isalpha() and id not in titles else f"arrival-{number}"] = arrival.title
            boxes.add(squash(arrival.title))
    waiting = {
        id: (arrival.title if squash(arrival.title) in boxes else "pool", origin)
        for id, (arrival, origin) in arrivals.items()
    }
    return replace(pack, boxes=titles), {**places, **waiting}


def named_hexes(pack: Pack) -> dict[str, Hex]:
    """By squashed name, the places that fill one hex, so that a unit can be set up in `Tobruk`."""
    places = pack.map.places if pack.map else {}
    sizes = Counter(squash(place.name) for place in places.values())
    names = {squash(place.name): hex for hex, place in places.items() if not re.search("[0-9]", place.name)}
    return {name: hex for name, hex in names.items() if name and sizes[name] == 1}


def _box_names(pack: Pack) -> set[str]:
    return {squash(name) for box in pack.boxes.items() for name in box} - {""}


def _arrival(cells: Mapping[str, str], boxes: set[str]) -> Arrival | None:
    turn, entry, hex = (cells.get(column, "") for column in ("turn", "entry", "hex"))
    entry, hex = (text if squash(text) else "" for text in (entry, hex))
    if _TURN_AS_PLACE.fullmatch(entry):
        turn, entry = turn or entry, ""
    if _TURN_AS_PLACE.fullmatch(hex) and squash(hex) not in boxes:
        turn, hex = turn or hex, ""
    turn = number[1] if (number := _TURN.fullmatch(turn)) else turn
    if squash(turn) in _FROM_THE_START:
        return Arrival("", entry) if entry and not hex else None
    if turn == "1" and hex and not entry:
        return None
    return Arrival(turn, entry or ("" if squash(hex) in boxes else hex))


def _entry(text: str, lists: HexLists | None, origin: Origin, faults: Faults) -> str:
    """One hex by its full name. An edge, a lettered area or several hexes stay as they were written."""
    if not lists or not re.search("[0-9]{2}", text):
        return text
    try:
        hexes = lists.area({"hex": text})
    except BadValue:
        faults.guess(origin, f"the entry {quote(text)} names an area, since the map has no such hex")
        return text
    return hexes[0] if len(hexes) == 1 else text
