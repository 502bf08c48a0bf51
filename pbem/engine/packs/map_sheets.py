"""The spreadsheets of a map: hexes, routes, hexsides and shapes."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Hexside, Place, Route, Shape, Terrain
from pbem.engine.packs.check_map import MOST_KINDS
from pbem.engine.packs.colours import is_usual_terrain, kind_named, usual_pattern, usual_terrain
from pbem.engine.packs.faults import BadValue, Faults, Origin, choose, name_columns, quote
from pbem.engine.packs.hex_lists import HexLists
from pbem.engine.packs.laid_out import layout_of
from pbem.engine.packs.mangled import whole_number, yes_or_no
from pbem.engine.packs.sheets import Line, Row, Table, squash
from pbem.engine.packs.stars import read_provenance

_KIND = ("type", "feature", "terrain")
_HEXES = ("hex list", "hex numbers", "chain", "route", "path", "course", "between", "hexside", "hex pairs")
_ENDS = {
    "from": ("from hex", "hex 1", "hex a", "first hex", "left bank", "west bank", "north bank"),
    "to": ("to hex", "hex 2", "hex b", "last hex", "right bank", "east bank", "south bank"),
}
SHEETS: dict[str, dict[str, tuple[str, ...]]] = {
    "hexes": {
        "hex": ("hex number", "hex id", "hexes", "hex numbers", "hex no", "range"),
        "terrain": ("terrain type",),
        "name": ("place", "place name"),
        "stars": (),
        "provenance": (),
    },
    "routes": {"kind": _KIND, "name": (), "hexes": _HEXES, "provenance": (), **_ENDS, "via": ("through",)},
    "hexsides": {"kind": _KIND, "hexes": _HEXES, "provenance": (), **_ENDS},
    "shapes": {"kind": ("type",), "name": (), "closed": (), "points": ()},
}
_IN_PLACE_OF_HEX = {"column": ("col", "x"), "row": ("y",), **_ENDS}
_POINTS = ("vp", "vps", "victory points")
_HEX_COLUMN = {"hexes": "hex", "routes": "hexes", "hexsides": "hexes", "shapes": "points"}
_A_HEX = re.compile(r"[0-9]{3}|[0-9][.,:-][0-9]|[A-Za-z][0-9]")


def map_rows(sheet: str, tables: Sequence[Table], faults: Faults) -> list[Row]:
    return [row for table in tables if table.lines for row in _rows(sheet, table, faults)]


def has_hexes(sheet: str, table: Table) -> bool:
    """Whether a table says which hexes it is about, in any of the ways that the sheet may."""
    keys = set(_headed(sheet, table).header(_columns(sheet, table))[1])
    return _HEX_COLUMN[sheet] in keys or {"from", "to"} <= keys or {"column", "row"} <= keys


def _columns(sheet: str, table: Table) -> dict[str, tuple[str, ...]]:
    """The names of a hex's place stay free for the designer's own columns where there is a `hex`."""
    if sheet != "hexes":
        return SHEETS[sheet]
    columns = SHEETS[sheet] | {"stars": _POINTS} if _has_plain_points(table) else SHEETS[sheet]
    return columns if "hex" in table.header(columns)[1] else columns | _IN_PLACE_OF_HEX


def _has_plain_points(table: Table) -> bool:
    """Whether a column of victory points has only what stars can show, and not such as `10/5`."""
    index, keys = table.header(SHEETS["hexes"] | {"stars": _POINTS})
    points = (
        cell
        for line in table.lines[index + 1 :]
        for key, cell in zip(keys, line.cells, strict=False)
        if key == "stars"
    )
    return all(re.fullmatch("[0-9]{0,3}", cell) for cell in points)


def _headed(sheet: str, table: Table) -> Table:
    """A tab that is named for its kind needs no headings above its hexes."""
    if kind_named(table.name) and all(
        _A_HEX.search(cell) for line in table.lines for cell in line.cells if cell
    ):
        return table._replace(lines=(Line(0, (_HEX_COLUMN[sheet],)), *table.lines))
    return table


def _rows(sheet: str, table: Table, faults: Faults) -> list[Row]:
    is_listed = has_hexes(sheet, table)
    if sheet == "hexes" and not is_listed and (layout := layout_of(table)):
        return layout.read(faults)
    columns, kind = _columns(sheet, table), kind_named(table.name)
    table = _gathered(_headed(sheet, table), columns, _HEX_COLUMN[sheet])
    needs = [] if sheet == "hexes" or kind else ["kind"]
    rows = table.rows(columns, faults, needs=needs if is_listed else [*needs, _HEX_COLUMN[sheet]])
    others = dict.fromkeys(
        column
        for _, cells in rows
        for column in cells
        if column not in columns or (column in (*_ENDS, "via") and "hexes" in cells)
    )
    if others and sheet != "hexes":
        faults.leave_out(Origin(table.file), name_columns(list(others)))
        rows = [Row(at, {c: text for c, text in cells.items() if c not in others}) for at, cells in rows]
    usual = {"terrain" if sheet == "hexes" else "kind": kind} if kind else {}
    return [Row(origin, usual | cells) for origin, cells in rows]


def _gathered(table: Table, columns: Mapping[str, Sequence[str]], key: str) -> Table:
    """With the hexes that run on, a cell each, to the right of the last heading put into one cell."""
    index, keys = table.header(columns)
    if key not in keys or any(keys[keys.index(key) + 1 :]):
        return table
    at, lines = keys.index(key), list(table.lines)
    for number, line in enumerate(lines[index + 1 :], index + 1):
        hexes = [cell for cell in line.cells[at:] if cell]
        if len(hexes) > 1 and all(_A_HEX.search(cell) and " " not in cell for cell in hexes):
            lines[number] = Line(line.number, (*line.cells[:at], " ".join(hexes)))
    return table._replace(lines=tuple(lines))


class MapSheets:
    """Reads rows against a grid and its kinds of terrain. With `invents`, a new kind is added to those."""

    def __init__(
        self, grid: Grid, terrain: dict[str, Terrain], faults: Faults, *, invents: bool = False
    ) -> None:
        self.terrain = dict(terrain)
        self.unknown: dict[str, str] = {}
        """The new kinds whose names suggest no pattern, each with the sheet that uses it."""
        self._grid = grid
        self._faults = faults
        self._invents = invents
        self._kinds = {squash(kind.name): id for id, kind in terrain.items()} | {
            squash(id): id for id in terrain
        }

    def hexes(self, rows: Sequence[Row]) -> Iterator[tuple[Hex, Row]]:
        """Each hex with the row that describes it, which is made of several where ranges overlap."""
        lists = HexLists(self._grid, (row.cells.get("hex", "") for row in rows))
        described: dict[Hex, Row] = {}
        alone: dict[tuple[str, Hex], int] = {}
        for origin, cells in rows:
            hexes = []
            with self._faults.at(origin):
                hexes = lists.area(cells)
            if len(hexes) == 1 and alone.setdefault((origin.file, hexes[0]), origin.line) != origin.line:
                problem = f"hex {hexes[0]} is on line {alone[origin.file, hexes[0]]} too"
                self._faults.add(origin, problem, "Make the two lines one.")
            if "hex" not in cells:
                cells = {column: text for column, text in cells.items() if column not in _IN_PLACE_OF_HEX}
            for hex in hexes:
                earlier = described[hex].cells if hex in described else {}
                described[hex] = Row(origin, _together(earlier, cells) | {"hex": hex})
                self._faults.origins["map", "places", hex] = origin
        yield from described.items()

    def places(self, rows: Sequence[Row]) -> dict[Hex, Place]:
        places = {}
        for hex, (origin, cells) in self.hexes(rows):
            with self._faults.at(origin):
                places[hex] = Place(
                    self.areas(cells.get("terrain", "")),
                    cells.get("name", ""),
                    whole_number(cells.get("stars", "0"), "stars", 0, 999),
                    {column: text for column, text in cells.items() if column not in SHEETS["hexes"]},
                    read_provenance(cells.get("provenance", "")),
                )
        return places

    def routes(self, rows: Sequence[Row]) -> list[tuple[Origin, Route]]:
        routes, lists = [], HexLists(self._grid)
        for origin, cells in rows:
            with self._faults.at(origin):
                kind, hexes = self.kind(cells.get("kind", ""), "routes"), lists.chain(cells)
                if len(hexes) > 2 and not cells.get("hexes") and "via" not in cells:
                    self._faults.guess(origin, "the route runs straight between its two ends")
                source = read_provenance(cells.get("provenance", ""))
                routes.append((origin, Route(kind, hexes, cells.get("name", ""), source)))
        return routes

    def hexsides(self, rows: Sequence[Row]) -> list[tuple[Origin, Hexside]]:
        hexsides, lists = [], HexLists(self._grid)
        for origin, cells in rows:
            with self._faults.at(origin):
                kind, pairs = self.kind(cells.get("kind", ""), "hexsides"), lists.hexsides(cells)
                if pairs is None:
                    fix = "List one bank under From and the other under To, or pairs such as 0101/0201."
                    raise BadValue("these hexes do not show which hexsides are meant", fix)
                source = read_provenance(cells.get("provenance", ""))
                hexsides += [(origin, Hexside(kind, pair, source)) for pair in pairs]
        return hexsides

    def shapes(self, rows: Sequence[Row]) -> list[tuple[Origin, Shape]]:
        shapes = []
        for origin, cells in rows:
            with self._faults.at(origin):
                kind, points = self.kind(cells.get("kind", ""), "shapes"), _points(cells.get("points", ""))
                closed = yes_or_no(cells.get("closed", "yes"), "closed")
                shapes.append((origin, Shape(kind, points, cells.get("name", ""), closed)))
        return shapes

    def areas(self, text: str) -> tuple[str, ...]:
        """The kinds in `woods town` or `Light woods, town`."""
        names = []
        for part in filter(None, map(str.strip, re.split(r"[,;+&]", text))):
            words = part.lower().split()
            are_kinds = all(squash(word) in self._kinds or is_usual_terrain(word) for word in words)
            is_one = squash(part) in self._kinds or (self._invents and not are_kinds)
            names += [part] if is_one else words
        return tuple(dict.fromkeys(self.kind(name, "hexes") for name in names))

    def kind(self, text: str, sheet: str) -> str:
        if text in self.terrain:
            return text
        if not squash(text):
            raise BadValue("the line names no kind", "Fill it in, or delete the line.")
        if squash(text) not in self._kinds:
            if not self._invents:
                raise BadValue(f"there is no terrain {quote(text)}", choose(text, self.terrain))
            id = self._kinds[squash(text)] = "-".join(re.findall(r"[^\W_]+", text.lower()))
            self.terrain[id] = usual_terrain(id, sheet)
            if not usual_pattern(id, sheet):
                self.unknown[id] = sheet
        return self._kinds[squash(text)]


def _together(earlier: dict[str, str], later: dict[str, str]) -> dict[str, str]:
    """A town in a block of woods is both. Clear ground is only what a hex is until something else is said."""
    kinds = [cells["terrain"] for cells in (earlier, later) if "terrain" in cells]
    if len(kinds) == 2 and not any(usual_pattern(kind.lower(), "hexes") == "clear" for kind in kinds):
        both = list(dict.fromkeys(", ".join(kinds).split(", ")))
        return (
            earlier | later | {"terrain": ", ".join(both[: MOST_KINDS + 1])}
        )  # The check refuses that many.
    return earlier | later


def _points(text: str) -> tuple[tuple[int, int], ...]:
    try:
        return tuple((int(x), int(y)) for x, y in (point.split() for point in text.split(";") if point))
    except ValueError:
        raise BadValue("the points cannot be read", "Write whole numbers as x y;x y;x y.") from None
