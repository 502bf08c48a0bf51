"""Changing a folder's `pack.toml`, with its comments and all its other settings left as they are."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from pbem.app.editor.history import Files
from pbem.app.editor.spreadsheets import original_name
from pbem.engine.grid import Grid
from pbem.engine.pack import Picture, Terrain
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.images import child
from pbem.engine.packs.numbering import grid_between
from pbem.files import decode_text

_ALWAYS_STATED = ("pointy", "shifted", "row_first")
"""Or else they would be guessed again from each new picture."""


class PackSettings:
    def __init__(self, folder: Path) -> None:
        self._path = child(folder, "pack.toml") or folder / "pack.toml"
        self._text = read_text(self._path) if self._path.exists() else ""
        self._values = tomllib.loads(self._text)

    @property
    def states_grid(self) -> bool:
        map = self._values.get("map", {})
        return "sheets" in map.get("grid", {}) or ("corners" in map and "shifted" in map.get("grid", {}))

    def set_grid(self, grid: Grid) -> None:
        """By its corners where they say it all."""
        map, stated = self._values.setdefault("map", {}), _plain(grid)
        map.pop("corners", None)
        if corners := _corners(grid):
            map["corners"], stated = corners, {"cut": stated["cut"]} if grid.cut else {}
        map["grid"] = {field: getattr(grid, field) for field in _ALWAYS_STATED} | stated

    def set_picture(self, picture: Picture | None) -> None:
        map = self._values.setdefault("map", {})
        map.pop("picture", None)
        map.update({"picture": _plain(picture)} if picture else {})

    def add_terrain(self, id: str, terrain: Terrain) -> None:
        self._values.setdefault("terrain", {})[id] = _plain(terrain)

    def changed_files(self) -> Files:
        """Dotted keys can defeat a change in place. The file is then written anew, and its original kept."""
        name, old = self._path.name, tomllib.loads(self._text)
        if old == self._values:
            return {}
        with suppress(TOMLKitError, tomllib.TOMLDecodeError):
            document = tomlkit.parse(self._text)
            _bring_up_to_date(document, old, self._values)
            if tomllib.loads(text := document.as_string()) == self._values:
                return {name: text.encode()}
        original = {original_name(self._path.parent, name): self._path.read_bytes()}
        return {name: tomlkit.dumps(self._values).encode(), **original}


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _bring_up_to_date(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if isinstance(value, dict):
            if key not in old:
                is_inline = key == "anchors" or isinstance(table, InlineTable)
                table[key] = tomlkit.inline_table() if is_inline else tomlkit.table()
            _bring_up_to_date(table[key], old.get(key, {}), value)
        elif value != old.get(key):
            table[key] = value


def _plain(record: object) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(record), type=dict[str, Any])


def _corners(grid: Grid) -> list[str]:
    first, *_, last = [*grid.uncut.cells] * 2
    try:
        return [first, last] if grid_between(first, last, grid, {}) == grid else []
    except BadValue:
        return []
