"""Packs in plain words: where their values come from, and how two of them differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from pbem.engine.pack import Chart, Hexside, Map, Pack, Place, Provenance, Route, Unit
from pbem.engine.packs.faults import some

T = TypeVar("T")

UNIT_VALUES = ("side", "name", "parent", "type", "size", "style", "front", "back", "steps", "flags")
"""The columns that describe every unit, besides its id, its pictures and any further ones."""


class Tally(NamedTuple):
    """How many values of one part of a game are published, invented by us, and entered by an owner."""

    part: str
    printed: int
    stand_in: int
    owner: int


def provenance(pack: Pack) -> list[Tally]:
    parts: dict[str, Iterable[Provenance]] = {
        "Unit values": (
            unit_provenance(unit, column)
            for unit in pack.units
            for column, text in unit_cells(unit).items()
            if (text and column not in ("side", "style")) or column in unit.provenance
        )
    }
    if map := pack.map:
        parts["Map hexes"] = (
            map.places.get(hex, Place()).provenance or map.provenance for hex in map.grid.cells
        )
        lines: tuple[Route | Hexside, ...] = (*map.routes, *map.hexsides)
        parts["Map routes and hexsides"] = (line.provenance or map.provenance for line in lines)
    parts["Tabletops"] = (scenario.tabletop.provenance for scenario in pack.scenarios if scenario.tabletop)
    charts = [
        (chart.title, (entry.provenance for row in chart.rows.values() for entry in row))
        for chart in pack.charts.values()
    ]
    counts = [(part, Counter(sources)) for part, sources in (*parts.items(), *charts)]
    return [Tally(part, n["printed"], n["stand-in"], n["owner"]) for part, n in counts if n]


def unit_cells(unit: Unit) -> dict[str, str]:
    """A unit's values as its line of a spreadsheet has them."""
    cells = {column: getattr(unit, column) for column in (*UNIT_VALUES, "image", "back_image")}
    return unit.extra | cells | {"steps": str(unit.steps), "flags": " ".join(unit.flags)}


def unit_provenance(unit: Unit, column: str) -> Provenance:
    return unit.provenance.get(column) or unit.provenance.get("unit", "printed")


def differences(mine: Pack, theirs: Pack) -> list[str]:
    """Each way in which `theirs` departs from `mine`. Nothing is returned only if they are equal."""
    found = [
        *_changes("Unit", mine.unit, theirs.unit, _unit_changes),
        *_changes("Chart", mine.charts, theirs.charts, _chart_changes),
        *_map_changes(mine.map, theirs.map),
        *_changes("Scenario", _scenarios(mine), _scenarios(theirs), _data_changes),
        *(f"Rules data: {change}." for change in _data_changes(mine.data, theirs.data)),
    ]
    for field, name in (("id", "id"), ("title", "title"), ("system", "rules system")):
        if getattr(mine, field) != getattr(theirs, field):
            found.append(f"The {name} {_instead(getattr(mine, field), getattr(theirs, field))}.")
    for field in ("sides", "styles", "markers", "terrain", "tracks", "boxes", "credits", "art"):
        if getattr(mine, field) != getattr(theirs, field):
            found.append(f"There is a change in the {field}.")
    if mine.about != theirs.about:
        found.append("The description of the game differs.")
    if not found and mine != theirs:
        found.append(
            "The values are the same, but differ in their order or in where they are said to come from."
        )
    return found


def _instead(mine: object, theirs: object) -> str:
    old, new = (repr(value) if isinstance(value, dict | list) else str(value) for value in (mine, theirs))
    old, new = (" ".join(text.split()) or "blank" for text in (old, new))
    return f"is {new} instead of {old}" if max(len(old), len(new)) <= 80 else "differs"


def _changes(
    noun: str, mine: Mapping[str, T], theirs: Mapping[str, T], compare: Callable[[T, T], Iterable[str]]
) -> Iterator[str]:
    for id in {**mine, **theirs}:
        if id not in mine or id not in theirs:
            yield f"{noun} {id} is {'added' if id in theirs else 'left out'}."
        elif mine[id] != theirs[id]:
            yield from (f"{noun} {id}: {change}." for change in compare(mine[id], theirs[id]))


def _unit_changes(mine: Unit, theirs: Unit) -> Iterator[str]:
    old, new = unit_cells(mine), unit_cells(theirs)
    for column in old | new:
        if old.get(column, "") != new.get(column, ""):
            yield f"{column} {_instead(old.get(column, ''), new.get(column, ''))}"
        elif new.get(column):
            yield from _claim(column, unit_provenance(mine, column), unit_provenance(theirs, column))


def _claim(what: str, mine: Provenance, theirs: Provenance) -> Iterator[str]:
    """An unchanged value is worth a line only where it is passed off as published."""
    if theirs == "printed" != mine:
        here = "a stand-in" if mine == "stand-in" else "your own"
        yield f"{what} is said to be printed, but here it is {here}"


def _chart_changes(mine: Chart, theirs: Chart) -> Iterator[str]:
    for axis, old, new in (("columns", mine.columns, theirs.columns), ("rows", mine.rows, theirs.rows)):
        if list(old) != list(new):
            yield f"the {axis} are {some(list(new), 20)} instead of {some(list(old), 20)}"
    for row in (row for row in theirs.rows if row in mine.rows):
        entries = dict(zip(mine.columns, mine.rows[row], strict=True))
        for column, entry in zip(theirs.columns, theirs.rows[row], strict=True):
            cell, was = f"row {row}, column {column}", entries.get(column, entry)
            if was.text != entry.text:
                yield f"{cell} {_instead(was.text, entry.text)}"
            else:
                yield from _claim(cell, was.provenance, entry.provenance)
    if (mine.title, mine.corner, mine.notes) != (theirs.title, theirs.corner, theirs.notes):
        yield "the title or the notes differ"


def _map_changes(mine: Map | None, theirs: Map | None) -> Iterator[str]:
    if mine is None or theirs is None:
        if mine is not theirs:
            yield f"The map is {'added' if theirs else 'left out'}."
        return
    if mine.grid != theirs.grid:
        yield "The map has another size or numbering."
    if mine.base != theirs.base:
        yield f"The map's usual terrain {_instead(mine.base, theirs.base)}."
    for hex in mine.places | theirs.places:
        yield from (
            f"Hex {hex}: {change}." for change in _data_changes(_place(mine, hex), _place(theirs, hex))
        )
    for verb, map, other in (("left out", mine, theirs), ("added", theirs, mine)):
        kept = _lines(other)
        yield from (f"{line} is {verb}." for key, line in _lines(map).items() if key not in kept)
    if mine.shapes != theirs.shapes or mine.picture != theirs.picture:
        yield "The map is drawn differently."
    yield from (f"{claim}." for claim in _claim("The map", mine.provenance, theirs.provenance))


def _place(map: Map, hex: str) -> dict[str, Any]:
    place = map.places.get(hex, Place())
    extra = {f"{column} ": text for column, text in place.extra.items()}  # Apart from the three below.
    return extra | {"terrain": " ".join(map.terrain(hex)), "name": place.name, "worth": place.stars}


def _lines(map: Map) -> dict[object, str]:
    routes: dict[object, str] = {
        (
            r.kind,
            r.name,
            r.hexes,
        ): f"The {' '.join(filter(None, (r.kind, r.name)))} through {some(r.hexes, 8)}"
        for r in map.routes
    }
    return routes | {
        (h.kind, frozenset(h.hexes)): f"The {h.kind} between {' and '.join(h.hexes)}" for h in map.hexsides
    }


def _scenarios(pack: Pack) -> dict[str, dict[str, Any]]:
    return {
        s.id: {"title": s.title, "description": s.about, "tabletop": s.tabletop or "", "": s.data}
        for s in pack.scenarios
    }


def _data_changes(mine: Mapping[str, Any], theirs: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key in {**mine, **theirs}:
        old, new, name = mine.get(key, ""), theirs.get(key, ""), f"{within} {key}".strip()
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _data_changes(old, new, name)
        elif old != new:
            yield f"{name} {_instead(old, new)}"
        elif (key in mine) != (key in theirs):
            yield f"{name} is {'added' if key in theirs else 'left out'}"
