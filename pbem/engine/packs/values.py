"""A pack's values as spreadsheets, for an owner of the game to correct and lay over it again."""

from collections.abc import Sequence

from pbem.engine.pack import Chart, Map, Pack, Place, Provenance
from pbem.engine.packs.compare import UNIT_VALUES, unit_cells, unit_provenance
from pbem.engine.packs.overlay import HELP_TAB
from pbem.engine.packs.sheets import write_csv
from pbem.engine.packs.stars import star
from pbem.instructions import CHECK_VALUES

Rows = list[Sequence[str]]

_HELP = (
    "A value that ends in * is a stand-in: it was invented, because the published one was not at hand.",
    "Type the value from your copy of the game over it, without the *. Any other value can be changed too.",
    "A blank cell, or a unit or hex that you delete, changes nothing. To make a value blank, write: none",
    "Routes and hexsides: the lines here replace all of their kind, so add and delete lines as you need.",
    "To add a unit, give it a new id, and in a column headed copy_of the id of one that it is set up with.",
    CHECK_VALUES,
)


def value_files(pack: Pack, *, as_csv: bool = False) -> dict[str, bytes]:
    """The files by name: one workbook, or else a CSV file for each of its tabs."""
    sheets = {"units": _units(pack)} if pack.units else {}
    sheets |= _map(pack.map) if pack.map else {}
    charts = {id: _chart(chart) for id, chart in pack.charts.items()}
    if as_csv:
        sheets |= {f"charts/{id}": rows for id, rows in charts.items()}
        return {f"{name}.csv": write_csv(rows) for name, rows in sheets.items()}
    from pbem.engine.packs.workbook import write_workbook  # openpyxl takes long to import.

    sheets |= {f"chart {id}": rows for id, rows in charts.items()}
    return {"values.xlsx": write_workbook({HELP_TAB: [(line,) for line in (pack.title, *_HELP)], **sheets})}


def _cell(text: str, source: Provenance) -> str:
    return star(text, source) if text else ""


def _units(pack: Pack) -> Rows:
    extra = dict.fromkeys(column for unit in pack.units for column in unit.extra)
    columns = (*UNIT_VALUES, *extra, "image", "back_image")
    rows: Rows = [("id", *columns)]
    for unit in pack.units:
        cells = unit_cells(unit)
        rows.append(
            (unit.id, *(_cell(cells.get(column, ""), unit_provenance(unit, column)) for column in columns))
        )
    return rows


def _chart(chart: Chart) -> Rows:
    rows = [
        (name, *(_cell(entry.text, entry.provenance) for entry in row)) for name, row in chart.rows.items()
    ]
    return [(chart.corner, *chart.columns), *rows]


def _map(map: Map) -> dict[str, Rows]:
    extra = dict.fromkeys(column for place in map.places.values() for column in place.extra)
    hexes: Rows = [("hex", "terrain", "name", "stars", *extra)]
    for hex in map.grid.cells:
        place = map.places.get(hex, Place())
        terrain = star(" ".join(map.terrain(hex)), place.provenance or map.provenance)
        hexes.append(
            (hex, terrain, place.name, str(place.stars or ""), *(place.extra.get(key, "") for key in extra))
        )
    routes: Rows = [("kind", "name", "hexes")]
    routes += [(star(r.kind, r.provenance or map.provenance), r.name, " ".join(r.hexes)) for r in map.routes]
    hexsides: Rows = [("kind", "hexes")]
    hexsides += [(star(h.kind, h.provenance or map.provenance), " ".join(h.hexes)) for h in map.hexsides]
    return {"hexes": hexes, "routes": routes, "hexsides": hexsides}
