"""What designers head the columns of a unit spreadsheet, and the short words that they fill them with."""

import re
from collections.abc import Collection, Sequence

from pbem.engine.packs.compare import UNIT_VALUES
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.mangled import factors
from pbem.engine.packs.sheets import Table

COLUMNS: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("id", *UNIT_VALUES, "image", "back_image", "provenance"), ()
)
"""The columns that are fields of a unit, by their own names alone."""

USUAL_COLUMNS = COLUMNS | {
    "id": ("unit id",),
    "side": ("player", "faction", "nationality", "nation", "country"),
    "name": ("unit", "unit name", "designation", "counter", "label"),
    "parent": ("formation", "parent formation"),
    "type": ("unit type", "symbol", "kind", "branch"),
    "size": ("unit size", "echelon"),
    "front": ("factors", "values", "full", "full strength", "front factors"),
    "back": ("reverse", "reduced", "reduced strength", "back factors"),
    "image": ("picture", "front image"),
    "attack": ("att", "atk", "af", "combat", "cf", "strength", "attack factor", "combat factor"),
    "defence": ("defense", "def", "df", "defence factor", "defense factor"),
    "movement": ("move", "mov", "ma", "mp", "mf", "movement allowance", "movement factor"),
    "sp": ("strength points",),
    "back_attack": ("reduced attack", "reduced att", "reduced combat", "reduced cf", "back att", "back cf"),
    "back_defence": ("reduced defence", "reduced defense", "reduced def", "back defense", "back def"),
    "back_movement": ("reduced movement", "reduced move", "reduced ma", "back move", "back ma"),
}
"""Those that any pack may have, each with its other names."""

OWN_COLUMNS = USUAL_COLUMNS | {
    "hex": ("set-up", "set-up hex", "start", "start hex", "starting hex", "location"),
    "turn": ("arrives", "arrival", "arrival turn", "entry turn", "turn of entry", "game turn", "gt"),
    "entry": ("entry hex", "entry hexes", "entry area", "enters", "enters at"),
    "colour": ("color", "background"),
    "count": ("quantity", "qty", "copies"),
}
"""Those of a designer's own game."""

PLACING = ("hex", "turn", "entry")
FACTORS = ("attack", "defence", "movement")
_BACK_FACTORS = tuple(f"back_{column}" for column in FACTORS)
_SIZES = {
    "I": "company coy co cy battery bty squadron sqn",
    "II": "battalion bn btn bat batt",
    "III": "regiment rgt regt reg",
    "X": "brigade bde brig bgd",
    "XX": "division div",
    "XXX": "corps",
    "XXXX": "army",
}
_SIZE_MARKS = {word: mark for mark, words in _SIZES.items() for word in words.split()}


def own_columns(table: Table) -> dict[str, tuple[str, ...]]:
    """Where no column is headed as a name or an id, the smallest echelon's has the units' names."""
    keys = table.header(OWN_COLUMNS)[1]
    echelon = next((word for word in _SIZE_MARKS if word in keys), None)
    return OWN_COLUMNS if {"id", "name"} & set(keys) or not echelon else OWN_COLUMNS | {"name": (echelon,)}


def is_placings(keys: Collection[str]) -> bool:
    """Whether a sheet with these columns says only where or when units start, and not what they are."""
    return any(key in PLACING for key in keys) and not {"front", "type", "size", "sp", *FACTORS} & set(keys)


def in_our_words(cells: dict[str, str]) -> dict[str, str]:
    """A unit's cells with its factors in one, and its size as the mark on a counter."""
    cells = dict(cells)
    if not cells.keys() & {"front", "attack"} and _joined(cells, ["sp"]):
        cells["attack"] = cells.pop("sp")
    if "front" not in cells:
        cells["front"] = "-".join(factors(cells.pop(column)) for column in FACTORS if column in cells)
    if "back" not in cells and (back := _joined(cells, _BACK_FACTORS)):
        cells = {column: text for column, text in cells.items() if column not in _BACK_FACTORS} | {
            "back": back
        }
    if size := cells.get("size"):
        is_mark = re.fullmatch("[ix]+", size.lower())
        cells["size"] = size.upper() if is_mark else _SIZE_MARKS.get(size.lower().rstrip("."), size)
    if "type" in cells:
        cells["type"] = cells["type"].lower()
    return cells


def _joined(cells: dict[str, str], columns: Sequence[str]) -> str:
    """Nothing if they are not factors. They are then kept as any further column is."""
    try:
        return "-".join(factors(cells[column]) for column in columns if column in cells)
    except BadValue:
        return ""
