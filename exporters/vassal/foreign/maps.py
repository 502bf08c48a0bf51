"""Map windows and their boards: from a pixel in a saved game to the name that players see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from exporters.vassal.commands import Boards, Spot
from exporters.vassal.foreign.grids import Grid, Location, Point, Size, effort
from exporters.vassal.foreign.words import plain
from exporters.vassal.sequence import split
from exporters.vassal.table import Table

OFFBOARD = "offboard"
_MOST_BOARDS = 400
_MOST_EFFORT = 5_000_000
"""A few seconds' search through zones and regions. Past it, places go by their pixels."""


@dataclass(frozen=True, slots=True)
class Board:
    name: str
    size: Size | None
    """None if its image is missing."""
    reversible: bool
    grid: Grid | None


@dataclass(frozen=True, slots=True)
class Deck:
    name: str
    board: str
    at: Point


@dataclass(frozen=True, slots=True)
class Map:
    name: str
    margin: Size
    boards: dict[str, Board]
    usual: Boards | None
    """The boards that it has when a saved game does not say."""
    decks: tuple[Deck, ...]
    private: bool
    docked: bool
    """It opens with the game, and not from a button."""


@dataclass(frozen=True, slots=True)
class _Laid:
    board: Board
    corner: Point
    turned: bool

    def own_pixel(self, point: Point) -> Point | None:
        x, y = point[0] - self.corner[0], point[1] - self.corner[1]
        if self.board.size is None:
            return (x, y) if min(x, y) >= 0 else None
        width, height = self.board.size
        if not (0 <= x < width and 0 <= y < height):
            return None
        return (width - x, height - y) if self.turned else (x, y)


class Atlas:
    """Names the places of one game. With no maps, every place is just its map and pixel."""

    def __init__(self, maps: Sequence[Map], table: Table) -> None:
        # Saves from VASSAL 2, and maps with no name, go by number.
        numbered = [(f"Map{number}", map) for number, map in enumerate(maps)]
        self._maps = dict(numbered) | {map.name: map for map in reversed(maps)}
        self._chosen: dict[str, Boards] = {}
        self._home = _main_map(maps, table)
        self._effort = 0
        self._told: dict[Spot, str] = {}
        self._laid: dict[str, list[_Laid] | None] = {}
        self._found: dict[Spot, Location | None] = {}
        for boards in table.boards.values():
            self.choose(boards)

    def choose(self, boards: Boards) -> None:
        """Give a map other boards."""
        if map := self._maps.get(boards.map):
            self._chosen[map.name] = boards
            self._laid, self._found, self._told = {}, {}, {}

    def map_name(self, spot: Spot) -> str:
        map = self._maps.get(spot.map or "")
        return (map.name if map else "") or spot.map or ""

    def is_private(self, spot: Spot) -> bool:
        map = self._maps.get(spot.map or "")
        return map is not None and map.private

    def locate(self, spot: Spot) -> Location | None:
        """What VASSAL calls the spot, or None if the module does not say enough to work that out."""
        if spot not in self._found:
            map = self._maps.get(spot.map) if spot.map else None
            self._found[spot] = self._locate(map, (spot.x, spot.y)) if map else None
        return self._found[spot]

    def describe(self, spot: Spot) -> str:
        """The spot's name within its map, or else its pixel."""
        location = self.locate(spot)
        if location is None or location.name.strip() in ("", OFFBOARD):
            return f"({spot.x}, {spot.y})"
        return location.name if location.exact else f"near {location.name}"

    def where(self, spot: Spot) -> str:
        """The spot in a report, which names every map but the main one."""
        if spot not in self._told:
            map, name = self.map_name(spot), self.describe(spot)
            self._told[spot] = plain(name if map in (self._home, name) else f"{name} on {map}") or "?"
        return self._told[spot]

    def _locate(self, map: Map, point: Point) -> Location | None:
        if self._effort > _MOST_EFFORT:
            return None
        if map.name not in self._laid:
            self._laid[map.name] = _lay_out(map, self._chosen.get(map.name, map.usual))
            self._effort += len(self._laid[map.name] or ()) ** 2
        boards = self._laid[map.name]
        if boards is None:
            return None
        self._effort += (len(map.decks) + 1) * (len(boards) + 1)
        for deck in map.decks:
            x, y = next((laid.corner for laid in boards if laid.board.name == deck.board), map.margin)
            if point == (x + deck.at[0], y + deck.at[1]):
                return Location(deck.name)
        for laid in boards:
            if (pixel := laid.own_pixel(point)) is not None:
                self._effort += effort(laid.board.grid, pixel)
                location = laid.board.grid.locate(pixel) if laid.board.grid else None
                return location or (Location(OFFBOARD) if laid.board.size else None)
        return Location(OFFBOARD)


def _main_map(maps: Sequence[Map], table: Table) -> str | None:
    """The largest of the maps that open with the game or, without the module, the most pieces."""
    if maps:
        return max(maps, key=lambda map: (map.docked, _largest_area(map))).name
    counts = Counter(piece.spot.map for piece in table.pieces.values())
    return counts.most_common(1)[0][0] if counts else None


def _largest_area(map: Map) -> int:
    return max((board.size[0] * board.size[1] for board in map.boards.values() if board.size), default=0)


def _lay_out(map: Map, chosen: Boards | None) -> list[_Laid] | None:
    """Where each board lies, or None if that rests on one whose size is not known."""
    entries = chosen.boards if chosen else ()
    if len(entries) > _MOST_BOARDS:
        return None
    cells = {}
    for entry, column, row in entries:
        name, *flags = split(entry, "/")
        if name not in map.boards:
            return None
        board = map.boards[name]
        turned = board.reversible and flags == ["rev"]
        if board.size is None and (turned or len(entries) > 1):
            return None
        cells[column, row] = board, turned
    sizes = {cell: board.size or (0, 0) for cell, (board, _) in cells.items()}
    laid = []
    for (column, row), (board, turned) in cells.items():
        left = sum(width for (c, r), (width, _) in sizes.items() if r == row and c < column)
        above = sum(height for (c, r), (_, height) in sizes.items() if c == column and r < row)
        laid.append(_Laid(board, (map.margin[0] + left, map.margin[1] + above), turned))
    return laid
