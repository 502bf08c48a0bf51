"""The unit spreadsheet of a player's own game: any headings, and whatever it leaves out is made up."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pbem.engine.orders import fold
from pbem.engine.pack import Side, Style, Unit
from pbem.engine.packs.colours import COUNTERS, counter_style, read_colour
from pbem.engine.packs.faults import BadValue, Faults, Origin, choose, quote
from pbem.engine.packs.mangled import whole_number
from pbem.engine.packs.sheets import Row, Table
from pbem.engine.packs.unit_columns import OWN_COLUMNS, in_our_words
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
        """A workbook with no side column may have a tab for each side."""
        sheets = [(table, self._rows(table)) for table in tables]
        self._taken = {fold(_as_id(row.cells.get("id", ""))) for _, rows in sheets for row in rows}
        for table, rows in sheets:
            like = usual_factors(rows)
            has_sides = any("side" in row.cells for row in rows)
            only_side = table.name if len(tables) > 1 else self.sides[0].name if self.sides else "Blue"
            for row in rows:
                with self._faults.at(row.origin):
                    self._add(row.origin, row.cells if has_sides else row.cells | {"side": only_side}, like)
        for name in ("Blue", "Red"):
            if len(self.sides) < 2 and not self._sides_are_given:
                self._side(name)
        for side in self.sides:
            self._style(side.id)

    def _rows(self, table: Table) -> list[Row]:
        _, keys = table.header(OWN_COLUMNS)
        return table.rows(OWN_COLUMNS, self._faults, needs=() if "id" in keys else ("name",))

    def _add(self, origin: Origin, row: dict[str, str], like: str) -> None:
        cells = {column: text for column, text in row.items() if column != "provenance"}
        stated_id = _as_id(cells.pop("id", ""))
        if not stated_id and "name" not in cells:
            raise BadValue("the unit has no name", "Give it one, or delete the line.")
        side = self._side(cells.pop("side", ""))
        style = self._style(slug(cells.pop("style", "")), cells.pop("colour", ""))
        count = whole_number(cells.pop("count", "1"), "count", 0, 500)
        if len(self.units) + count > _MOST_UNITS:
            raise BadValue("there are too many units", "Split the game into two packs.")
        unit = Unit(
            "", side, stated_id, style=style, steps=2 if "back" in cells or "back_image" in cells else 1
        )
        unit = with_values(unit, in_our_words(cells), like, origin, self._faults)
        stem = stated_id or _as_id("/".join(filter(None, (unit.name, unit.parent))))[:50]
        for _ in range(count):
            id = stated_id if stated_id and count == 1 else self._new_id(stem)
            self._faults.origins["units", len(self.units)] = origin
            self.units.append(replace(unit, id=id, provenance={"unit": "owner"}))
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


def _as_id(text: str) -> str:
    return re.sub(r"[\s,;+&]+", "-", text).strip("-")


def _unused(stem: str, taken: Iterable[str]) -> str:
    ids = set(taken)
    return next(id for id in (stem, *(f"{stem}-{n}" for n in range(2, len(ids) + 2))) if id not in ids)


def _unused_colour(styles: Iterable[Style]) -> str:
    used = [style.colour for style in styles]
    return min(COUNTERS.values(), key=used.count)
