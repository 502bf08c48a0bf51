"""The pictures in a module: its boards, each with the hexes that VASSAL names on it, and its counters."""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil, floor
from pathlib import Path

from exporters.vassal.archive import Archive
from exporters.vassal.foreign.buildfile import Element, descendants, is_map, read_board
from exporters.vassal.foreign.decks import images_of
from exporters.vassal.foreign.grids import Axis, HexGrid, Numbering, Point, Size, Zone, ZonedGrid
from exporters.vassal.foreign.looks import image_name
from exporters.vassal.foreign.module import PICTURE, read_module
from exporters.vassal.foreign.words import plain

_MOST_HEXES = 40_000
_OVER_EDGE = 3
"""In pixels. A geomorphic board ends in half hexes."""
_MOST_ZONES = 32
_MOST_COUNTERS = 2000
_UNNUMBERED = Numbering(Axis(False, 1, 1, False), Axis(False, 1, 1, False), True, "", False, "")
_SHARED_BY = 3
"""An image that more pieces use is a marker or a mask, and no counter's back."""


@dataclass(frozen=True, slots=True)
class BoardPicture:
    title: str
    image: str
    """The name of its member."""
    size: Size
    hexes: dict[Point, tuple[str, str]]
    """By the pixel of its centre: a hex's bare number, and its name with any zone's."""


@dataclass(frozen=True, slots=True)
class CounterPicture:
    name: str
    front: str
    back: str
    """Names of members. A piece may have no back."""
    palette: str
    """The names of the tabs that it stands under."""


@dataclass(frozen=True, slots=True)
class ModulePictures:
    title: str
    sides: tuple[str, ...]
    boards: list[BoardPicture]
    """Those with the most hexes first, and then the largest."""
    counters: list[CounterPicture]


def read_pictures(path: Path) -> ModulePictures:
    module = read_module(path)
    with Archive(path) as archive:
        members = {name.removeprefix("images/"): name for name in archive.names if name.startswith("images/")}
    members = {name.removesuffix(".gif"): member for name, member in members.items()} | members
    elements = [it for it in descendants(module.xml, "Board") if it.get(PICTURE, "") in members]
    boards = [_board(element, members[element.get(PICTURE, "")]) for element in elements[:200]]
    boards.sort(key=lambda board: (-len(board.hexes), -board.size[0] * board.size[1]))
    return ModulePictures(plain(module.metadata.name), module.sides, boards, _counters(module.xml, members))


def _board(element: Element, image: str) -> BoardPicture:
    board = read_board(element)
    size, grid = board.size or (0, 0), board.grid
    hexes: dict[Point, tuple[str, str]] = {}
    whole = (range(size[0] + _OVER_EDGE), range(size[1] + _OVER_EDGE))
    if isinstance(grid, ZonedGrid):
        gridded = [zone for zone in grid.zones if isinstance(zone.grid, HexGrid)][:_MOST_ZONES]
        for zone in reversed(gridded):
            hexes |= _hexes(zone.grid, zone.bounds, zone)
        hexes = hexes or _hexes(grid.background, whole)
    else:
        hexes = _hexes(grid, whole)
    window = next((it.get("mapName", "") for it in element.iterancestors() if is_map(it)), "")
    title = plain(": ".join(dict.fromkeys(filter(None, (window, board.name)))))
    inside = {(x, y): names for (x, y), names in hexes.items() if x in whole[0] and y in whole[1]}
    return BoardPicture(title, image, size, inside)


def _hexes(
    grid: object, bounds: tuple[range, range], zone: Zone | None = None
) -> dict[Point, tuple[str, str]]:
    if not isinstance(grid, HexGrid):
        return {}
    along, across = bounds[::-1] if grid.sideways else bounds
    columns = range(
        ceil((along.start - grid.origin[0]) / grid.dx), ceil((along.stop - grid.origin[0]) / grid.dx)
    )
    rows = range(
        floor((across.start - grid.origin[1]) / grid.dy), ceil((across.stop - grid.origin[1]) / grid.dy)
    )
    if len(columns) * len(rows) > _MOST_HEXES or (
        zone and len(zone.outline) * len(columns) * len(rows) > 10**7
    ):
        return {}
    bare = replace(grid, numbering=replace(grid.numbering or _UNNUMBERED, format="$gridLocation$"))
    hexes = {}
    for column in columns:
        for row in rows:
            u, v = grid.origin[0] + column * grid.dx, grid.origin[1] + (row + column % 2 / 2) * grid.dy
            pixel = (round(v), round(u)) if grid.sideways else (round(u), round(v))
            if (zone is None or zone.contains(pixel)) and (number := bare.locate(pixel)):
                hexes[pixel] = number.name, zone.locate(pixel).name if zone else number.name
    return hexes


def _counters(root: Element, members: dict[str, str]) -> list[CounterPicture]:
    """Each piece's own images, of which the basic piece's is its front."""
    slots, images = list(descendants(root, "PieceSlot"))[:_MOST_COUNTERS], set(members)
    used = [images_of(slot.text or "", {}, images) for slot in slots]
    users = Counter(image for own in {tuple(own) for own in used} for image in own)
    counters: dict[tuple[str, str], CounterPicture] = {}
    for slot, own in zip(slots, used, strict=True):
        if own:
            front, *others = own
            back = next((members[image] for image in others if users[image] <= _SHARED_BY), "")
            name = plain(slot.get("entryName", "")) or image_name(front)
            tabs = " ".join(
                it.get("entryName") or it.get("name") or "" for it in list(slot.iterancestors())[:-1]
            )
            counters.setdefault((name, front), CounterPicture(name, members[front], back, plain(tabs, 200)))
    return list(counters.values())
