"""The unit spreadsheet of a published game's rules, and what any unit spreadsheet has in common."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.engine.pack import Provenance, Side, Unit
from pbem.engine.packs.faults import Faults, Origin
from pbem.engine.packs.mangled import AS_TEXT, could_have_been, factors, whole_number
from pbem.engine.packs.sheets import Row, Table, squash
from pbem.engine.packs.stars import read_provenance, unstar
from pbem.engine.packs.unit_columns import COLUMNS, FACTORS, USUAL_COLUMNS, in_our_words


def read_units(
    tables: Sequence[Table], sides: Sequence[Side], usual: Provenance, faults: Faults
) -> list[Unit]:
    """Units whose unmarked values have the `usual` provenance."""
    units: list[Unit] = []
    for table in tables:
        rows = table.rows(USUAL_COLUMNS, faults, needs=("id", "side"))
        like = usual_factors(rows)
        for row in rows:
            faults.origins["units", len(units)] = row.origin
            units.append(_unit(row, sides, like, usual, faults))
    return units


def _unit(row: Row, sides: Sequence[Side], like: str, usual: Provenance, faults: Faults) -> Unit:
    cells = {column: unstar(cell) for column, cell in row.cells.items() if column != "provenance"}
    sources: dict[str, Provenance] = {column: "stand-in" for column, (_, marked) in cells.items() if marked}
    with faults.at(row.origin):
        if (source := read_provenance(row.cells.get("provenance", "")) or usual) != "printed":
            sources["unit"] = source
    values = {column: text for column, (text, _) in cells.items() if text}
    with faults.at(row.origin):
        values = in_our_words(values)
    if any(column in sources and column not in values for column in FACTORS):
        sources = {column: source for column, source in sources.items() if column not in FACTORS}
        sources["front"] = "stand-in"
    id = values.pop("id", "")
    values["side"] = side_id(sides, values.get("side", ""))
    return with_values(Unit(id, "", id, provenance=sources), values, like, row.origin, faults)


def with_values(unit: Unit, cells: Mapping[str, str], like: str, origin: Origin, faults: Faults) -> Unit:
    """A unit with these cells in place of its values. `like` shows how the game writes factors."""
    fields: dict[str, Any] = {}
    extra = dict(unit.extra)
    for column, text in cells.items():
        with faults.at(origin):
            if column == "steps":
                fields[column] = whole_number(text, "steps", 1, 99)
            elif column == "flags":
                fields[column] = tuple(re.findall(r"[^\s,;]+", text))
            elif column in ("front", "back"):
                fields[column] = factors(text, like)
                if could_have_been(text):
                    faults.guess(origin, "a date is the factors that were typed, in the same order", AS_TEXT)
            elif column in ("image", "back_image"):
                fields[column] = text.replace("\\", "/")
            elif text and (face := re.fullmatch(r"face_[0-9](_image)?", column)):
                extra[column] = text.replace("\\", "/") if face[1] else factors(text, like)
            elif column in COLUMNS:
                fields[column] = text
            elif text:
                extra[column] = text
            else:
                extra.pop(column, None)
    unit = replace(unit, extra=extra, **fields)
    if "face_3" in cells and "steps" not in cells:
        return replace(unit, steps=max(unit.steps, len(unit.faces)))
    return unit


def usual_factors(rows: Sequence[Row]) -> str:
    """Factors that no spreadsheet took for a date, to show how this game parts them."""
    fronts = (row.cells.get("front", "") for row in rows)
    return next((front for front in fronts if re.fullmatch(r"\(?\d\d?\)?([-/]\d\d?)+\*?", front)), "")


def side_id(sides: Sequence[Side], text: str) -> str:
    """The side with this id or name, or else the text as it is."""
    return next((side.id for side in sides if squash(text) in (squash(side.id), squash(side.name))), text)
