"""An owner's picture of a map: straightened, and checked against the grid that is printed on it."""

from math import hypot

from PIL import Image

from exporters.art.images import read_picture
from exporters.art.scans import SEARCHED, printed_centre, search_size, straightened
from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map
from pbem.engine.packs.anchors import Anchors, Point, Projection, projection_of, turned_projection
from pbem.engine.packs.faults import Fault, Origin, some
from pbem.vassal.board import Board, explained

_ORIGIN = Origin("pack.toml")
_MOST_ASTRAY = 0.12
"""In hexes."""
_TURNS = [way * steps * 0.4 for steps in range(1, 8) for way in (1, -1)]
"""In degrees. A picture that is turned further is refused for being stretched."""
_FOUR_CORNERS = "Give an anchor near each of the map's four corners, to straighten it."


def scan_image(board: Board) -> Image.Image:
    """The picture as it lies on the board."""
    assert board.picture
    with explained():
        picture = read_picture(board.picture)
    return straightened(picture, board.straightening, board.field[2:]) if board.straightening else picture


def offset_at(picture: Image.Image, projection: Projection, grid: Grid, hex: Hex) -> Point | None:
    """The way from a hex's centre to that of the nearest one printed, in hexes; None if none can be seen."""
    (x, y), size = grid.centre(hex), search_size(sideways=grid.pointy)
    across, down = SEARCHED[::-1] if grid.pointy else SEARCHED
    view = projection.seen_from((x - across, y - down), (2 * across / size[0], 2 * down / size[1]))
    return printed_centre(straightened(picture, view, size), sideways=grid.pointy)


def picture_faults(map: Map, picture: Image.Image) -> list[Fault]:
    assert map.picture
    projection, (width, height) = projection_of(map.grid.uncut, map.picture.anchors), picture.size
    pixels = {hex: projection(map.grid.centre(hex)) for hex in map.grid.cells}
    if outside := [hex for hex, (x, y) in pixels.items() if not (-4 < x < width + 4 and -4 < y < height + 4)]:
        problem = f"{some(outside, 4)} would lie outside the picture's {width} by {height} pixels"
        return [Fault(_ORIGIN, problem, "Check the anchors and the corners, or cut those hexes out.")]
    return _misfit(map.grid, map.picture.anchors, picture)


def offsets(picture: Image.Image, projection: Projection, grid: Grid) -> dict[Hex, Point | None]:
    """As `offset_at`, in each part of the map."""
    columns, rows = ([round((n - 1) * share) for share in (0.1, 0.5, 0.9)] for n in grid.size)
    hexes = dict.fromkeys(grid.hexes.get((column, row)) for column in columns for row in rows)
    return {hex: offset_at(picture, projection, grid, hex) for hex in hexes if hex}


def _misfit(grid: Grid, anchors: Anchors, picture: Image.Image) -> list[Fault]:
    """Anchors cannot tell a turned picture from a stretched one, but its printed hexes can."""
    projection = projection_of(grid.uncut, anchors)
    found = offsets(picture, projection, grid)
    gaps = {hex: hypot(*way) for hex, way in found.items() if way}
    if sum(gap > _MOST_ASTRAY for gap in gaps.values()) > 1:
        hex = max(gaps, key=gaps.__getitem__)
        gap = gaps[hex] * projection.scale(grid.centre(hex))
        problem = f"the picture's hexes lie {gap:.0f} pixels or more from the grid's, near {hex}"
        fix = "Check each anchor's number and pixel. If the map is in pieces, join them more exactly."
        return [Fault(_ORIGIN, problem, _FOUR_CORNERS if len(anchors) < 4 else fix)]
    if len(anchors) == 2 and 2 * len(gaps) < len(found):
        for degrees in _TURNS:
            turned = turned_projection(grid.uncut, anchors, degrees)
            if offset_at(picture, turned, grid, list(found)[len(found) // 2]):
                seen = sum(way is not None for way in offsets(picture, turned, grid).values())
                if 2 * seen > len(found):
                    return [
                        Fault(_ORIGIN, "the picture is turned, so its hexes miss the grid's", _FOUR_CORNERS)
                    ]
    return []
