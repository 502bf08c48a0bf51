"""Several hexes in one cell: a list, a range, a chain, or the hexsides that a river follows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product

from pbem.engine.grid import Grid, Hex
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.mangled import HexColumn

Pair = tuple[Hex, Hex]

MOST_IN_RANGES = 150_000

_THROUGH = r"\s*(?:\bto\b|\.{2,}|…|[–—]%s)\s*"
_NAME = r"[0-9]{3,6}|[0-9]{1,4}[.:_][0-9]{1,4}|[A-Za-z]{1,4}[.:_-]?[0-9]{1,4}|[0-9]{1,4}[A-Za-z]{1,4}"


def names_in(text: str) -> list[str]:
    """What may be the hexes of a cell, before there is a grid to say how they are written."""
    names = re.findall(_NAME, re.sub(r"\bto\b", " ", text))
    return names if len(names) > 1 else [text]


def name_at(column: str, row: str, style: Grid) -> str:
    """The usual name of the hex at two headings of a sheet."""
    if column.isdecimal() and row.isdecimal():
        column, row = column.zfill(style.column_digits), row.zfill(style.row_digits)
    return style.separator.join((row, column) if style.row_first else (column, row))


class HexLists:
    """Reads the cells of one sheet against a grid. `column` is all of them, to tell how hexes are written."""

    def __init__(self, grid: Grid, column: Iterable[str] = ()) -> None:
        self._grid = grid
        self._column = HexColumn(grid, column)
        self._through = re.compile(_THROUGH % ("" if grid.separator == "-" else "|-(?!>)"), re.IGNORECASE)
        self._gap = re.compile(r"(?:->|[\s,;>→|])+" if grid.separator == "/" else r"(?:->|[\s,;>→|/])+")
        self._room = MOST_IN_RANGES

    def area(self, cells: Mapping[str, str]) -> list[Hex]:
        """The hexes of a row of terrain. A range is the whole block that has those two corners."""
        if "hex" not in cells and "column" in cells and "row" in cells:
            return [self._at(cells["column"], cells["row"])]
        if "hex" not in cells and "from" in cells:
            return self._block(*map(self._column.find, (cells["from"], cells.get("to", cells["from"]))))
        text = cells.get("hex", "")
        try:
            return [self._column.find(text)]
        except BadValue:
            if len(names_in(text)) == 1 and len(text.split()) < 2:
                raise
        blocks = (self._block(*run) if len(run) == 2 else run for run in self._runs(text))
        return list(dict.fromkeys(hex for block in blocks for hex in block))

    def chain(self, cells: Mapping[str, str]) -> tuple[Hex, ...]:
        """The hexes of a route, in order. A range is the straight line between its ends."""
        if cells.get("hexes"):
            runs = self._runs(cells["hexes"])
        else:
            runs = [run for end in ("from", "via", "to") for run in self._runs(cells.get(end, ""))]
            if [len(run) for run in runs] == [1, 1]:
                runs = [runs[0] + runs[1]]
        hexes = [hex for run in runs for hex in (self._line(*run) if len(run) == 2 else run)]
        return tuple(hex for hex, following in pairwise([*hexes, ""]) if hex != following)

    def hexsides(self, cells: Mapping[str, str]) -> list[Pair] | None:
        """The hexsides of a row; None if its hexes are a chain that does not follow any."""
        if not cells.get("hexes") and "from" in cells and "to" in cells and "via" not in cells:
            return self._between(*(self.chain({"hexes": cells[bank]}) for bank in ("from", "to")))
        text = cells.get("hexes", "")
        hexes = [hex for run in self._runs(text) for hex in run]
        if len(hexes) % 2 == 0 and hexes:
            pairs = list(zip(hexes[::2], hexes[1::2], strict=True))
            if self._is_paired(text) or all(set(a) & set(b) for a, b in pairwise(pairs)):
                return pairs
        corners = zip(hexes, hexes[1:], hexes[2:], strict=False)
        if len(hexes) > 2 and all(self._grid.distance(a, c) <= 1 for a, _, c in corners):
            return list({frozenset(pair): pair for pair in pairwise(hexes)}.values())
        if len(self.chain(cells)) < 2:
            raise BadValue("a hexside lies between two hexes", "Name both, parted by a space.")
        return None

    def _runs(self, text: str) -> list[list[Hex]]:
        """The hexes of a cell, with those that a dash joins kept together."""
        words = filter(None, self._gap.split(self._through.sub("\0", text)))
        runs = ([self._column.find(name) for name in word.split("\0") if name] for word in words)
        return [run for run in runs if run]

    def _is_paired(self, text: str) -> bool:
        """Whether the punctuation shows pairs, as in `0101/0201 0102/0202` or `0101 0201, 0102 0202`."""
        groups = (re.split(r"[,;]", text), text.split())
        return any(
            all(sum(map(len, self._runs(part))) == 2 for part in parts if part.strip())
            for parts in groups
            if not any(self._through.fullmatch(part) for part in parts)
        )

    def _between(self, bank: Sequence[Hex], other: Sequence[Hex]) -> list[Pair]:
        if len(bank) == len(other) == 1:
            return [(bank[0], other[0])]
        across = set(other)
        pairs = [(a, b) for a in dict.fromkeys(bank) for b in self._grid.neighbours(a) if b in across]
        if not pairs:
            raise BadValue("the two banks touch nowhere", "List the hexes along each side of it.")
        return pairs

    def _at(self, column: str, row: str) -> Hex:
        name = name_at(column, row, self._grid)
        unpadded = name_at(column.lstrip("0") or "0", row.lstrip("0") or "0", self._grid)
        return self._grid.find(name) or self._grid.find(unpadded) or self._column.find(name)

    def _block(self, a: Hex, b: Hex) -> list[Hex]:
        columns, rows = map(_span, self._grid.cells[a], self._grid.cells[b])
        self._spend(len(columns) * len(rows))
        return [self._grid.hexes[cell] for cell in product(columns, rows) if cell in self._grid.hexes]

    def _line(self, a: Hex, b: Hex) -> list[Hex]:
        """Along a column, a row or a diagonal. Any other two are left for the check of adjacency."""
        if self._grid.distance(a, b) <= 1:
            return [a, b]
        if any(p == q for p, q in zip(self._grid.cells[a], self._grid.cells[b], strict=True)):
            return self._block(a, b)
        self._spend(self._grid.distance(a, b))
        line = list(self._straight(a, b))
        return line if line[-1] == b else [a, b]

    def _straight(self, start: Hex, end: Hex) -> Iterator[Hex]:
        """Towards `end`, for as long as only one step leads nearer."""
        nearer = [start]
        while len(nearer) == 1:
            yield (hex := nearer[0])
            distance = self._grid.distance(hex, end)
            nearer = [
                step for step in self._grid.neighbours(hex) if self._grid.distance(step, end) < distance
            ]

    def _spend(self, hexes: int) -> None:
        self._room -= hexes
        if self._room < 0:
            raise BadValue(f"the ranges cover more than {MOST_IN_RANGES:,} hexes", "Use fewer, or smaller.")


def _span(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
