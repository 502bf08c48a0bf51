"""Map rows on another sheet than their kind's: a road given as hexsides, or a river among the routes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pbem.engine.grid import Grid
from pbem.engine.pack import Terrain
from pbem.engine.packs.colours import usual_sheet
from pbem.engine.packs.faults import BadValue, Faults, quote
from pbem.engine.packs.hex_lists import HexLists, names_in
from pbem.engine.packs.sheets import Row, squash

_MEANINGS = {
    "hexes": "fills its hexes",
    "routes": "runs from hex to hex",
    "hexsides": "lies between its hexes",
}
_BANKS = "If it lies between hexes, list one bank under From and the other under To."


def put_in_place(
    rows: Mapping[str, Sequence[Row]], grid: Grid, terrain: Mapping[str, Terrain], faults: Faults
) -> dict[str, list[Row]]:
    """The rows of each sheet, once each is on the sheet that its kind belongs to."""
    patterns = {squash(name): kind.pattern for id, kind in terrain.items() for name in (kind.name, id)}
    lists = HexLists(grid)
    placed: dict[str, list[Row]] = {sheet: [] for sheet in rows}
    for sheet, listed in rows.items():
        for row in listed:
            kind = row.cells.get("terrain" if sheet == "hexes" else "kind", "")
            usual = usual_sheet(patterns.get(squash(kind)) or kind)
            home = _home(sheet, usual, row)
            moved = _moved(row, sheet, home)
            if home == usual == "hexsides" and _flows_through_hexes(moved, lists):
                home = "routes"
                faults.guess(row.origin, f"{quote(kind)} runs through the middle of its hexes", _BANKS)
            elif home != sheet:
                faults.guess(row.origin, f"{quote(kind)} {_MEANINGS[home]}")
            placed[home].append(moved)
    return placed


def _home(sheet: str, usual: str | None, row: Row) -> str:
    if sheet == "routes":
        is_one_hex = "from" not in row.cells and len(names_in(row.cells.get("hexes", ""))) == 1
        return usual if usual == "hexes" or (usual and not is_one_hex) else sheet
    if sheet == "hexsides":  # Woods and lakes can lie between hexes too.
        return "routes" if usual == "routes" else sheet
    is_line = "from" in row.cells or len(names_in(row.cells.get("hex", ""))) > 1
    return usual if usual and sheet == "hexes" and is_line else sheet


def _moved(row: Row, sheet: str, home: str) -> Row:
    names = {"terrain": "kind", "hex": "hexes"} if sheet == "hexes" else {"kind": "terrain", "hexes": "hex"}
    if (sheet == "hexes") == (home == "hexes"):
        return row
    return Row(row.origin, {names.get(column, column): text for column, text in row.cells.items()})


def _flows_through_hexes(row: Row, lists: HexLists) -> bool:
    with suppress(BadValue):  # It is reported when the row is read.
        return lists.hexsides(row.cells) is None
    return False
