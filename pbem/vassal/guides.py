"""What is drawn on the map only to guide a player: the outlines of areas, and where the view opens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle
from math import cos, dist, sin, tau
from typing import Any

from exporters.vassal.module_maps import Point
from pbem.engine.game import Game
from pbem.engine.grid import Hex
from pbem.engine.nodes import Decision
from pbem.engine.position import Piece
from pbem.engine.queries import Area
from pbem.vassal.board import Board
from pbem.vassal.places import CORNERS

_COLOURS = ("#0050c8", "#b4009b", "#007a4d", "#b85400", "#5a2ca0", "#00707f")
_PLAY_AREA = "#b00020"
_INSETS = (0.1, 0.2, 0.3)
"""How far inside its hexes a zone's outline runs. They differ, since zones share edges."""
_CIRCLE = 48
_NEARLY_AS_CLOSE = 1.5

_Corner = tuple[int, int]
"""On the lattice of `CORNERS`."""


@dataclass(frozen=True)
class Outline:
    caption: str
    """What it is called on the map."""
    colour: str
    lines: list[list[Point]]
    about: str = ""
    units: tuple[str, ...] = ()


def outlines(game: Game[Any], board: Board, *, with_zones: bool) -> list[Outline]:
    """The edge of the play area and, `with_zones`, where the side to decide may put units down."""
    areas, node = game.areas(), game.node()
    side = node.side if isinstance(node, Decision) and with_zones else None
    found = [
        Outline("Edge of the play area", _PLAY_AREA, _limits(game, board, area.hexes))
        for area in areas
        if area.kind == "play" and area.hexes
    ]
    zones = [area for area in areas if area.kind in ("set-up", "entry") and area.side == side]
    kinds: dict[tuple[str, tuple[str, ...]], list[Area]] = {}
    for zone in zones:
        kinds.setdefault((zone.name, zone.units), []).append(zone)
    for n, (name, units), colour, inset in zip(count(1), kinds, cycle(_COLOURS), cycle(_INSETS)):
        lines = [line for part in kinds[name, units] for line in _lines(part, board, inset)]
        found.append(Outline(f"Zone {n}", colour, lines, name, units))
    return [outline for outline in found if outline.lines]


def captions(outlines: Sequence[Outline], board: Board) -> Iterator[tuple[Outline, Point]]:
    """Each name stands on its outline: as high up as it can, clear of the names before it."""
    taken: list[tuple[Point, float]] = []
    letter, line = board.counter * (0.24 if board.pixels_per_inch else 0.14), board.counter * 0.4
    for outline in outlines:
        half = len(outline.caption) * letter / 2
        longest = max(outline.lines, key=len)
        points = sorted(longest, key=lambda point: point[::-1])
        free = (
            (x, y)
            for x, y in ((round(max(half, min(x, board.size[0] - half))), y) for x, y in points)
            if all(abs(x - u) > half + other or abs(y - v) > line for (u, v), other in taken)
        )
        if at := next(free, None):
            taken.append((at, half))
            yield outline, at


def front(game: Game[Any], board: Board, pieces: Sequence[Piece], zones: Sequence[Outline] = ()) -> Point:
    """The fight that waits; else the middle of where the sides are closest, of all units, or of the zones."""
    if (choice := game.pending_choice()) and (fight := board.locate(choice.place)):
        return fight
    sides = {unit.id: unit.side for unit in game.units()}
    armies: dict[str, dict[Point, None]] = {}
    for piece in pieces:
        if at := board.locate(piece.place):
            armies.setdefault(sides.get(piece.unit, ""), {})[at] = None
    first, *others = armies.values() or [{point: None for it in zones for point in it.lines[0]}]
    points, enemies = list(first), [at for army in others for at in army]
    if enemies:
        gaps = {at: min(dist(at, enemy) for enemy in enemies) for at in points}
        near = max(min(gaps.values()), board.counter) * _NEARLY_AS_CLOSE
        points = [at for at, gap in gaps.items() if gap <= near]
    left, top, right, bottom = board.field
    middle = (left + right) // 2, (top + bottom) // 2
    return min(points, key=lambda at: sum(dist(at, other) for other in points), default=middle)


def _lines(area: Area, board: Board, inset: float) -> list[list[Point]]:
    if area.hexes:
        return _trace(board, area.hexes, None, inset)
    if centre := board.locate(area.centre):
        radius, angles = area.radius * board.pixels_per_inch, (tau * n / _CIRCLE for n in range(_CIRCLE + 1))
        return [[(centre[0] + round(radius * cos(a)), centre[1] + round(radius * sin(a))) for a in angles]]
    corners = list(filter(None, map(board.locate, area.outline)))
    return [[*corners, corners[0]]] if corners else []


def _limits(game: Game[Any], board: Board, inside: Sequence[Hex]) -> list[list[Point]]:
    """Only where the scenario ends the play area: the map itself shows its coasts and its own edge."""
    assert game.pack.map
    terrain = game.pack.map.terrain
    playable = set(map(terrain, inside))
    beyond = [hex for hex in board.cells.keys() - set(inside) if terrain(hex) in playable]
    return _trace(board, inside, beyond, 0) if beyond else []


def _trace(
    board: Board, hexes: Sequence[Hex], beyond: Sequence[Hex] | None, inset: float
) -> list[list[Point]]:
    """Lines along the hexsides that part these hexes from those `beyond`, or from all others."""
    sides = dict(_generate_sides(board, hexes))
    far_sides = None if beyond is None else dict(_generate_sides(board, beyond))
    following = {
        start: end
        for start, end in sides
        if (end, start) not in sides and (far_sides is None or (end, start) in far_sides)
    }
    centres: dict[_Corner, list[Point]] = {}
    for (corner, _), centre in sides.items():
        centres.setdefault(corner, []).append(centre)
    lines = []
    for start in (*sorted(following.keys() - following.values()), *following):
        line = [start]
        while line[-1] in following:
            line.append(following.pop(line[-1]))
        if len(line) > 1:
            lines.append([_pixel(board, corner, centres[corner], inset) for corner in line])
    return lines


def _generate_sides(board: Board, hexes: Sequence[Hex]) -> Iterator[tuple[tuple[_Corner, _Corner], Point]]:
    """Each side of each hex, clockwise, with the hex's centre."""
    for hex in hexes:
        lane, along = board.cells[hex]
        corners = [(3 * lane + u, 2 * along + lane % 2 + v) for u, v in CORNERS]
        yield from (
            (side, board.centres[hex]) for side in zip(corners, corners[1:] + corners[:1], strict=True)
        )


def _pixel(board: Board, corner: _Corner, centres: Sequence[Point], inset: float) -> Point:
    """A corner, drawn in towards the hexes that meet at it."""
    grid = board.grid
    assert grid
    u, v = grid.x0 + corner[0] * grid.dx / 3, grid.y0 + corner[1] * grid.dy / 2
    x, y = (v, u) if grid.sideways else (u, v)
    return (
        round(x + inset * sum(centre[0] - x for centre in centres)),
        round(y + inset * sum(centre[1] - y for centre in centres)),
    )
