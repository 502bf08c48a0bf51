"""Whether a pack is safe and whole. It may come from a hostile opponent, so sizes are judged first."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from pbem.engine.facing import facings, read_facing
from pbem.engine.orders import fold
from pbem.engine.pack import Chart, Pack, Unit
from pbem.engine.packs.cards import card_flaws
from pbem.engine.packs.check_map import map_flaws, tabletop_flaws
from pbem.engine.packs.faults import Flaw, Part, quote, some
from pbem.engine.packs.images import image_name_flaws, image_names

MOST_VALUES = 400_000
MOST_CHARACTERS = 3_000_000
DEEPEST = 16
LONGEST_LINE = 300
LONGEST_PROSE = 20_000
MOST = {
    "sides": 12,
    "units": 5000,
    "styles": 300,
    "markers": 300,
    "terrain": 200,
    "charts": 60,
    "tracks": 40,
    "boxes": 100,
    "scenarios": 100,
}

_HOLDERS = (tuple, list, dict, Struct)
_PROSE = ("about", "credits", "notes", "data", "text", "extra")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ID = re.compile(r"[^\W_][\w.-]{0,59}")
_LOWER_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_UNIT_ID = re.compile(r"[^\s,;+&]{1,60}")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


def check_pack(pack: Pack) -> list[str]:
    """Why a pack must be refused, in at most 20 sentences; normally nothing."""
    return [f"{_name(part)}: {problem}." for part, problem, _ in islice(flaws(pack), 20)]


def flaws(pack: Pack) -> Iterator[Flaw]:
    if too_large := list(_count_flaws(pack)) or list(_value_flaws(pack)):
        yield from too_large
        return
    yield from _id_flaws(pack)
    yield from _colour_flaws(pack)
    yield from _facing_flaws(pack)
    yield from card_flaws(pack.cards)
    for index, unit in enumerate(pack.units):
        yield from _unit_flaws(pack, unit, ("units", index))
    for part, name in image_names(pack):
        if part[0] != "map":
            yield from image_name_flaws(name, part)
    for id, chart in pack.charts.items():
        yield from _chart_flaws(chart, ("charts", id))
    for index, track in enumerate(pack.tracks):
        if not 1 <= len(track.boxes) <= 300 or len(set(track.boxes)) < len(track.boxes):
            yield Flaw(("tracks", index), "a track needs 1 to 300 boxes, all different", "Correct its boxes.")
    for index, scenario in enumerate(pack.scenarios):
        if scenario.tabletop:
            yield from tabletop_flaws(pack, scenario.tabletop, ("scenarios", index, "tabletop"))
    if board := list(islice(map_flaws(pack, pack.map), 2000)) if pack.map else []:
        yield from board
    else:
        yield from _place_flaws(pack)


def has_rules(system: str) -> bool:
    return system not in ("", "unchecked")


def _name(part: Part) -> str:
    words = (f"#{step + 1}" if isinstance(step, int) else quote(step)[1:-1] for step in part[:6])
    return " ".join(words) or "pack"


def _count_flaws(pack: Pack) -> Iterator[Flaw]:
    for field, most in MOST.items():
        if len(getattr(pack, field)) > most:
            yield Flaw((field,), f"there are more than {most:,} {field}", "Split the game into two packs.")


def _value_flaws(pack: Pack) -> Iterator[Flaw]:
    """Every text and number, however deep, within a budget that bounds all later work."""
    values, characters, found = 0, 0, 0
    waiting: list[tuple[Part, Any]] = [((), pack)]
    while waiting and found < 200:
        part, holder = waiting.pop()
        values += len(holder.__struct_fields__ if isinstance(holder, Struct) else holder)
        if values > MOST_VALUES or characters > MOST_CHARACTERS or len(part) > DEEPEST:
            yield Flaw(
                part[:2], "the pack is too large or too deeply nested", "Leave out what is not needed."
            )
            return
        for key, value in _items(holder):
            if not isinstance(value, str) and isinstance(value, _HOLDERS):  # Asking for a Struct is slow.
                if value:
                    waiting.append(((*part, key), value))
                continue
            characters += len(value) if isinstance(value, str) else 0
            if problem := _value_problem(value, part, key):
                found += 1
                yield Flaw((*part, key), *problem)
                if found == 200:
                    return
    if characters > MOST_CHARACTERS:
        yield Flaw((), "the pack has too much text", "Leave out what is not needed.")


def _items(holder: Any) -> Iterable[tuple[str | int, Any]]:
    if isinstance(holder, Struct):
        return ((field, getattr(holder, field)) for field in holder.__struct_fields__)
    if isinstance(holder, dict):
        return (*(("name", key) for key in holder), *holder.items())
    return enumerate(holder)


def _value_problem(value: object, part: Part, key: str | int) -> tuple[str, str] | None:
    if isinstance(value, str):
        if len(value) <= LONGEST_LINE and value.isprintable():
            return None
        is_prose = any(step in _PROSE for step in (*part, key))
        longest = LONGEST_PROSE if is_prose else LONGEST_LINE
        if len(value) > longest:
            return f"{quote(value)} is longer than {longest:,} characters", "Shorten it."
        if _CONTROL.search(value) or (not is_prose and re.search(r"[\t\n]", value)):
            return f"{quote(value)} holds a control character", "Type it again as plain text on one line."
    elif isinstance(value, int):
        if abs(value) > 10**9:
            return "a number is too large", "Keep it under a thousand million."
    elif value is not None:
        return f"{quote(value)} is neither text nor a whole number", "Put it in quotes."
    return None


def _id_flaws(pack: Pack) -> Iterator[Flaw]:
    lower = "Use lower-case letters a to z, digits and hyphens."
    plain = "Use letters, digits and hyphens."
    if not _LOWER_ID.fullmatch(pack.id):
        yield Flaw(("id",), f"the id {quote(pack.id)} cannot be used", lower)
    if pack.system and not _LOWER_ID.fullmatch(pack.system):
        yield Flaw(("system",), f"there is no rules system {quote(pack.system)}", lower)
    if not pack.title.strip():
        yield Flaw(("title",), "the game has no title", "Give it one.")
    if len(pack.sides) < 2:
        yield Flaw(("sides",), "a game needs two sides", "Add [[sides]], each with an id and a name.")
    if not pack.scenarios:
        yield Flaw(("scenarios",), "the game has no scenario", "Add scenarios/1.toml.")
    yield from _unique("sides", enumerate(side.id for side in pack.sides), _LOWER_ID, lower)
    unit_ids = enumerate(unit.id for unit in pack.units)
    yield from _unique(
        "units", unit_ids, _UNIT_ID, "Use up to 60 characters, with no space and none of , ; + &"
    )
    for field in ("markers", "tracks", "scenarios"):
        yield from _unique(field, enumerate(record.id for record in getattr(pack, field)), _ID, plain)
    for field in ("styles", "terrain", "charts", "boxes"):
        yield from _unique(field, ((id, id) for id in getattr(pack, field)), _ID, plain)


def _unique(
    field: str, ids: Iterable[tuple[str | int, str]], form: re.Pattern[str], fix: str
) -> Iterator[Flaw]:
    seen = set()
    for key, id in ids:
        if not form.fullmatch(id):
            yield Flaw((field, key), f"the id {quote(id)} cannot be used", fix)
        elif fold(id) in seen:
            yield Flaw((field, key), f"two {field} have the id {quote(id)}", "Give each its own.")
        seen.add(fold(id))


def _colour_flaws(pack: Pack) -> Iterator[Flaw]:
    colours: list[tuple[Part, str]] = []
    for id, style in pack.styles.items():
        colours += [(("styles", id, "colour"), style.colour), (("styles", id, "ink"), style.ink)]
        colours += [
            (("styles", id, field), c) for field in ("symbol", "stripe") if (c := getattr(style, field))
        ]
        colours += [(("styles", id, "flag"), band) for band in style.flag[:9]]
        if len(style.flag) > 9:
            yield Flaw(("styles", id, "flag"), "a flag has more than 9 bands", "Use fewer.")
    colours += [(("markers", index, "colour"), marker.colour) for index, marker in enumerate(pack.markers)]
    colours += [(("terrain", id, "colour"), kind.colour) for id, kind in pack.terrain.items() if kind.colour]
    colours += [(("cards", index), card.colour) for index, card in enumerate(pack.cards) if card.colour]
    for part, colour in colours:
        if not _COLOUR.fullmatch(colour):
            yield Flaw(part, f"{quote(colour)} is not a colour", 'Write it as "#rrggbb", such as "#c8a165".')


def _unit_flaws(pack: Pack, unit: Unit, part: Part) -> Iterator[Flaw]:
    sides = [side.id for side in pack.sides]
    if unit.side not in sides:
        yield Flaw(part, f"there is no side {quote(unit.side)}", f"Choose from: {some(sides)}.")
    if unit.style and unit.style not in pack.styles:
        yield Flaw(part, f"there is no style {quote(unit.style)}", "Add it to pack.toml under [styles].")
    if not 1 <= unit.steps <= 99:
        yield Flaw(part, f"a unit cannot have {unit.steps} steps", "Give it 1 to 99.")
    if len(unit.flags) > 50 or len(unit.extra) > 50:
        yield Flaw(part, "a unit has more than 50 flags or further columns", "Use fewer.")


def _facing_flaws(pack: Pack) -> Iterator[Flaw]:
    if pack.facing and (has_rules(pack.system) or not pack.map):
        problem = "only a game with a map of hexes and no rules system can have facing"
        yield Flaw(("facing",), problem, "Delete the line.")
    elif pack.facing:
        for index, unit in enumerate(pack.units):
            if (text := unit.extra.get("facing")) and not read_facing(pack, text):
                fix = f"Write one of: {', '.join(facings(pack))}."
                yield Flaw(("units", index), f"a counter cannot face {quote(text)}", fix)


def _chart_flaws(chart: Chart, part: Part) -> Iterator[Flaw]:
    if not 1 <= len(chart.columns) <= 60 or not 1 <= len(chart.rows) <= 300:
        yield Flaw(part, "a chart needs 1 to 60 columns and 1 to 300 rows", "Fill it in, or split it.")
        return
    if len(set(chart.columns)) < len(chart.columns):
        yield Flaw(part, "two columns of the chart have the same heading", "Rename one.")
    for name, entries in chart.rows.items():
        if len(entries) != len(chart.columns):
            problem = f"row {quote(name)} has {len(entries)} cells for {len(chart.columns)} columns"
            yield Flaw((*part, "rows", name), problem, "Give it one for each.")


def _place_flaws(pack: Pack) -> Iterator[Flaw]:
    """Boxes and set-ups, which can be judged only once the grid is known to be sound."""
    hexes: Collection[str] = pack.map.grid.cells if pack.map else ()
    for box in pack.boxes:
        if box in hexes:
            yield Flaw(("boxes", box), f"the box {quote(box)} is named like a hex", "Rename it.")
    if has_rules(pack.system):
        return
    for index, scenario in enumerate(pack.scenarios):
        part = ("scenarios", index, "setup")
        setup = scenario.data.get("setup", {})
        if not isinstance(setup, dict):
            yield Flaw(part, "the set-up is not a table", 'Under [setup], write lines like unit = "0101".')
            continue
        for unit, place in setup.items():
            if unit not in pack.unit:
                yield Flaw((*part, unit), f"there is no unit {quote(unit)}", "Use an id from the unit sheet.")
            elif not isinstance(place, str) or (place not in hexes and place not in pack.boxes):
                yield Flaw((*part, unit), f"{quote(place)} is neither a hex nor a box", "Correct it.")
