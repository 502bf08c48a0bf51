"""Hex geometry and numbering."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from math import sqrt
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Hex = str
"""A hex is known by the name printed on it, such as `47.01` or `1B:0711`."""

Cell = tuple[int, int]
"""Column and row on the board, counted from 0 at the top left whatever the printed numbers do."""


class Sheet(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A block of hexes that is numbered as one."""

    columns: int
    rows: int
    prefix: str = ""
    left: int = 0
    top: int = 0
    first_column: int = 1
    """The number printed on the leftmost column."""
    first_row: int = 1
    """The number printed on the top row."""
    column_step: Literal[1, -1] = 1
    row_step: Literal[1, -1] = 1


class Grid(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """A board of numbered hexes."""

    sheets: tuple[Sheet, ...]
    pointy: bool = False
    """Flat-topped hexes stand in straight columns, pointy ones in straight rows."""
    shifted: Literal["first", "second"] = "second"
    """Which of the board's first two columns lies half a hex lower (pointy: which row lies further right)."""
    row_first: bool = False
    separator: str = ""
    column_digits: int = 2
    row_digits: int = 2
    letters: Literal["none", "columns", "rows"] = "none"
    """Lettered lines count 1 as A, 26 as Z, 27 as AA and 28 as BB."""
    cut: tuple[Hex, ...] = ()
    """Hexes of the sheets that are not on the board, as where a chart is printed."""

    @cached_property
    def uncut(self) -> "Grid":
        return replace(self, cut=()) if self.cut else self

    @cached_property
    def cells(self) -> dict[Hex, Cell]:
        """Every hex, sheet by sheet and column by column."""
        cells: dict[Hex, Cell] = {}
        for sheet in self.sheets:
            rows = [self._label(sheet.first_row + r * sheet.row_step, "rows") for r in range(sheet.rows)]
            for c in range(sheet.columns):
                column = self._label(sheet.first_column + c * sheet.column_step, "columns")
                before, after = (
                    ("", self.separator + column) if self.row_first else (column + self.separator, "")
                )
                before, across = sheet.prefix + before, sheet.left + c
                cells |= {before + row + after: (across, r) for r, row in enumerate(rows, sheet.top)}
        for hex in self.cut:
            cells.pop(hex, None)
        return cells

    @cached_property
    def hexes(self) -> dict[Cell, Hex]:
        return {cell: name for name, cell in self.cells.items()}

    @cached_property
    def size(self) -> Cell:
        """How many columns and rows the board has."""
        return max(s.left + s.columns for s in self.sheets), max(s.top + s.rows for s in self.sheets)

    def find(self, text: str) -> Hex | None:
        """The hex that a player means by `text`, in any letter case and with or without a leading zero."""
        if text in self.cells:
            return text
        return self._spellings.get(_plain(text))

    @cached_property
    def neighbours(self) -> Callable[[Hex], tuple[Hex, ...]]:
        """Gives the adjacent hexes that are on the board, in a fixed order."""
        return cache(self._find_neighbours)

    def distance(self, a: Hex, b: Hex) -> int:
        (a_lane, a_halves), (b_lane, b_halves) = self._in_halves(a), self._in_halves(b)
        lanes, halves = abs(a_lane - b_lane), abs(a_halves - b_halves)
        return lanes if halves <= lanes else (lanes + halves) // 2

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        """The hexes at most `radius` from `centre`, nearest first."""
        found = {centre: None}
        ring = [centre]
        for _ in range(radius):
            beyond = dict.fromkeys(n for hex in ring for n in self.neighbours(hex) if n not in found)
            found.update(beyond)
            ring = list(beyond)
        return list(found)

    def centre(self, hex: Hex) -> tuple[float, float]:
        """Where to draw a hex: from the board's top left corner, with adjacent centres 1 apart."""
        return self.centre_of(self.cells[hex])

    def centre_of(self, cell: Cell) -> tuple[float, float]:
        """As `centre`, also for a cell that is off the board."""
        along, across = cell[::-1] if self.pointy else cell
        u = (along * 1.5 + 1) / sqrt(3)
        v = across + 0.5 + self._is_shifted(along) / 2
        return (v, u) if self.pointy else (u, v)

    def _lane(self, hex: Hex) -> Cell:
        """A hex's straight line of hexes, and its place in that line."""
        column, row = self.cells[hex]
        return (row, column) if self.pointy else (column, row)

    def _is_shifted(self, lane: int) -> bool:
        return lane % 2 == (self.shifted == "second")

    def _label(self, number: int, axis: str) -> str:
        if self.letters == axis:
            repeats, letter = divmod(number - 1, 26)
            return chr(ord("A") + letter) * (repeats + 1)
        return f"{number:0{self.column_digits if axis == 'columns' else self.row_digits}}"

    def _find_neighbours(self, hex: Hex) -> tuple[Hex, ...]:
        along, across = self._lane(hex)
        low = across + self._is_shifted(along)
        ring = [
            (along, across - 1),
            (along + 1, low - 1),
            (along + 1, low),
            (along, across + 1),
            (along - 1, low),
            (along - 1, low - 1),
        ]
        cells = [cell[::-1] for cell in ring] if self.pointy else ring
        return tuple(filter(None, map(self.hexes.get, cells)))

    @cached_property
    def _in_halves(self) -> Callable[[Hex], tuple[int, int]]:
        """Gives a hex's line, and how many half hexes along the line it is."""

        def locate(hex: Hex) -> tuple[int, int]:
            lane, place = self._lane(hex)
            return lane, 2 * place + self._is_shifted(lane)

        return cache(locate)

    @cached_property
    def _spellings(self) -> dict[str, Hex | None]:
        """Each loose spelling, with or without the sheet's prefix; None where two hexes share one."""
        if self.cut:
            return {text: hex for text, hex in self.uncut._spellings.items() if hex in self.cells}
        spellings: dict[str, Hex | None] = {}
        prefixes = [sheet.prefix for sheet in self.sheets for _ in range(sheet.columns * sheet.rows)]
        for name, prefix in zip(self.cells, prefixes, strict=False):
            bare = _plain(name.removeprefix(prefix))
            spellings[bare] = None if bare in spellings else name
        return spellings | {_plain(name): name for name in self.cells}


def _plain(text: str) -> str:
    """Only the first number may lose its zeros: `47.1` could be 47.01 or 47.10, so it is neither."""
    return re.sub(r"^0+(?=\d)", "", text.strip().casefold())
