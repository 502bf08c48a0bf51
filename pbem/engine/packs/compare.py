"""Where a pack's values come from."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pbem.engine.pack import Hexside, Pack, Place, Provenance, Route, Unit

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
