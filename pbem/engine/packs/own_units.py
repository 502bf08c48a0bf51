"""The unit spreadsheet of a player's own game: any headings, and whatever it leaves out is made up."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from msgspec.structs import replace

from pbem.engine.orders import fold
from pbem.engine.pack import Provenance, Side, Style, Unit
from pbem.engine.packs.colours import COUNTERS, counter_style, read_colour
from pbem.engine.packs.faults import BadValue, Faults, Origin, choose, quote
from pbem.engine.packs.mangled import whole_number
from pbem.engine.packs.sheets import Row, Table, squash
from pbem.engine.packs.unit_columns import OWN_COLUMNS, PLACING, in_our_words, is_placings
from pbem.engine.packs.unit_rows import side_in, unit_rows
from pbem.engine.packs.units import side_id, usual_factors, with_values
from pbem.files import slug

_MOST_UNITS = 10_000


class OwnUnits:
    """Reads units, and gathers the sides, styles and starting places that they name."""

    def __init__(self, sides: Sequence[Side], styles: dict[str, Style], faults: Faults) -> None:
        self.sides = list(sides)
        self.styles = dict(styles)
        self.units: list[Unit] = []
        self.places: dict[str, tuple[str, Origin]] = {}
        self._sides_are_given = bool(sides)
        self._faults = faults
        self._taken: set[str] = set()
        self._copies: dict[str, int] = {}

    def read(self, tables: Sequence[Table]) -> None:
        """A workbook with no side column may have a tab for each side, and another for the set-up."""
        sheets = [(table, unit_rows(table, self.sides, self._faults)) for table in tables]
        lists = [(table, rows) for table, rows in sheets if not is_placings(table.header(OWN_COLUMNS)[1])]
        listed = {fold(name) for _, rows in lists for row in rows for name in _names(row)}
        placings = [
            (table, rows)
            for table, rows in sheets
            if (table, rows) not in lists
            and any(fold(name) in listed for row in rows for name in _names(row))
        ]
        sheets = [sheet for sheet in sheets if sheet not in placings]
        self._taken = {fold(_as_id(row.cells.get("id", ""))) for _, rows in sheets for row in rows}
        for table, rows in sheets:
            like = usual_factors(rows)
            lacking = (
                {} if any("side" in row.cells for row in rows) else self._side_of(table, len(sheets), rows)
            )
            for row in rows:
                with self._faults.at(row.origin):
                    self._add(row.origin, row.cells | lacking, like)
        self._place([row for _, rows in placings for row in rows])
        for name in ("Blue", "Red"):
            if len(self.sides) < 2 and not self._sides_are_given:
                self._side(name)
        for side in self.sides:
            self._style(side.id)

    def _side_of(self, table: Table, tables: int, rows: Sequence[Row]) -> dict[str, str]:
        """The cell that the rows of a sheet with no side column lack."""
        if tables > 1:
            side = side_in(table.name, self.sides) or table.name
        else:
            side = self.sides[0].name if self.sides else "Blue"
        if rows and (squash(side) != squash(table.name) or re.search("[0-9]$", side)):  # As in Sheet1.
            self._faults.guess(
                Origin(table.file), f"every unit's side is {quote(side)}", "If not, add a side column."
            )
        return {"side": side}

    def _place(self, rows: Sequence[Row]) -> None:
        """Give each row's hex, turn and entry to the first unit of that name which has had none."""
        waiting: dict[tuple[str, str], list[int]] = {}
        for index, unit in enumerate(self.units):
            for name_and_side in product({fold(unit.id), fold(unit.name)}, ("", unit.side)):
                waiting.setdefault(name_and_side, []).append(index)
        in_turn = {name_and_side: iter(indexes) for name_and_side, indexes in waiting.items()}
        placed: set[int] = set()
        for row in rows:
            name, side = next(iter(_names(row)), ""), side_id(self.sides, row.cells.get("side", ""))
            found = next((i for i in in_turn.get((fold(name), side), ()) if i not in placed), None)
            if found is None:
                self._faults.leave_out(row.origin, f"the place of {quote(name)}, as no such unit is left")
                continue
            placed.add(found)
            unit, stated = self.units[found], {c: row.cells[c] for c in PLACING if c in row.cells}
            self.units[found] = replace(unit, extra=unit.extra | stated)
            if "hex" in stated:
                self.places[unit.id] = (stated["hex"], row.origin)

    def _add(self, origin: Origin, row: dict[str, str], like: str) -> None:
        cells = {column: text for column, text in row.items() if column != "provenance"}
        source: Provenance = "stand-in" if row.get("provenance", "").lower() == "stand-in" else "owner"
        stated_id = _as_id(cells.pop("id", ""))
        if not stated_id and "name" not in cells:
            raise BadValue("the unit has no name", "Give it one, or delete the line.")
        side = self._side(cells.pop("side", ""))
        style = self._style(slug(cells.pop("style", "")), cells.pop("colour", ""))
        count = whole_number(cells.pop("count", "1"), "count", 0, 500)
        if len(self.units) + count > _MOST_UNITS:
            raise BadValue("there are too many units", "Split the game into two packs.")
        cells = in_our_words(cells)
        steps = 2 if "back" in cells or "back_image" in cells else 1
        unit = with_values(
            Unit("", side, stated_id, style=style, steps=steps), cells, like, origin, self._faults
        )
        stem = stated_id or _as_id("/".join(filter(None, (unit.name, unit.parent))))[:50]
        if count == 0:
            self._faults.leave_out(origin, "a unit whose count is 0")
        for _ in range(count):
            id = stated_id if stated_id and count == 1 else self._new_id(stem)
            if count == 1 and stem and id != stem:
                self._faults.guess(origin, f"this is a second unit of that name, which orders call {id}")
            self._faults.origins["units", len(self.units)] = origin
            self.units.append(replace(unit, id=id, provenance={"unit": source}))
            if "hex" in cells:
                self.places[id] = (cells["hex"], origin)

    def _side(self, text: str) -> str:
        id = side_id(self.sides, text)
        if any(side.id == id for side in self.sides):
            return id
        if not text:
            raise BadValue("the unit has no side", "Fill in its side, also where cells are merged.")
        if self._sides_are_given or len(self.sides) == 12:
            raise BadValue(
                f"there is no side {quote(text)}", choose(text, (side.name for side in self.sides))
            )
        id = _unused(slug(text) or "side", (side.id for side in self.sides))
        self.sides.append(Side(id, text[0].upper() + text[1:]))
        self._style(id)
        return id

    def _style(self, name: str, colour: str = "") -> str:
        if colour:
            colour = read_colour(colour)
            name = f"colour-{colour[1:]}"
        name = next((known for known in self.styles if slug(known) == name), name)
        if name and name not in self.styles:
            usual = COUNTERS.get(name) or _unused_colour(self.styles.values())
            self.styles[name] = counter_style(colour or usual)
        return name

    def _new_id(self, stem: str) -> str:
        id = stem = stem or "unit"
        while fold(id) in self._taken:
            self._copies[stem] = self._copies.get(stem, 1) + 1
            id = f"{stem}-{self._copies[stem]}"
        self._taken.add(fold(id))
        return id


def _names(row: Row) -> list[str]:
    return [row.cells[column] for column in ("id", "name") if column in row.cells]


def _as_id(text: str) -> str:
    return re.sub(r"[\s,;+&]+", "-", text).strip("-")


def _unused(stem: str, taken: Iterable[str]) -> str:
    ids = set(taken)
    return next(id for id in (stem, *(f"{stem}-{n}" for n in range(2, len(ids) + 2))) if id not in ids)


def _unused_colour(styles: Iterable[Style]) -> str:
    used = [style.colour for style in styles]
    return min(COUNTERS.values(), key=used.count)
