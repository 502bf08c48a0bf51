"""Hills and minefields on a tabletop."""

from collections.abc import Sequence
from math import dist, fsum, sin, tau

from exporters.art.colours import INK, RED, WHITE, darker, lighter
from exporters.art.curves import (
    between,
    bounds,
    corners,
    ellipse,
    encloses,
    placed,
    scatter,
    smoothed,
    stations,
)
from exporters.art.pen import Pen
from exporters.art.records import Box, Point

_POINTS = 19
"""So many are drawn through for each contour of a hill. Its foot cuts the outline's corners a little."""
_TAPE = 11
_MINES_APART = 64


def draw_hill(pen: Pen, colour: str, outline: Sequence[Point], key: object) -> None:
    """Contours round a summit. Each `key` gives other slopes, though its foot follows the outline."""
    box = bounds(outline)
    middle, (across, down) = between(box[:2], box[2:]), (box[2] - box[0], box[3] - box[1])
    edge = [*outline, outline[0]]
    ring = [point for point, _ in stations(edge, max(1, fsum(map(dist, edge, edge[1:])) / _POINTS))]
    if len(ring) < _POINTS or not encloses(outline, middle):
        pen.shape(outline, colour, darker(colour, 0.3), 1.6)
        return
    summit = (
        middle[0] + 0.3 * across * (scatter(key, "x") - 0.5),
        middle[1] + 0.3 * down * (scatter(key, "y") - 0.5),
    )

    def contour(height: float, sway: float) -> list[Point]:
        waves = [(lobes, tau * scatter(key, lobes) + 1.5 * height) for lobes in (2, 3, 5)]
        shares = (
            height + sway * sum(sin(lobes * tau * i / len(ring) + phase) for lobes, phase in waves) / 2
            for i in range(len(ring))
        )
        return smoothed(
            [between(at, summit, share) for at, share in zip(ring, shares, strict=True)], 3, closed=True
        )

    pen.shape(contour(0, 22 / max(across, down)), colour, darker(colour, 0.16), 1.6)
    for step, height in enumerate((0.19, 0.38, 0.57, 0.77), 1):
        line = contour(height, 0.15 - 0.018 * step)
        pen.fill([(x + 4, y + 5) for x, y in line], darker(colour, 0.45), 0.22)
        pen.shape(line, lighter(colour, 0.11 * step), darker(colour, 0.26), 1.5)


def draw_minefield(pen: Pen, colour: str, box: Box, *, is_cleared: bool) -> None:
    """Warning tape round ground that shows through, since it still counts."""
    left, top, right, bottom = box
    pen.fill(corners(box), colour, 0.2)
    pen.frame(box, colour, _TAPE)
    edge = corners((left + _TAPE / 2, top + _TAPE / 2, right - _TAPE / 2, bottom - _TAPE / 2))
    stripe = [(-9, 5.5), (-1, -5.5), (9, -5.5), (1, 5.5)]
    for point, angle in () if is_cleared else stations([*edge, edge[0]], (edge[1][0] - edge[0][0]) / 12):
        pen.fill(placed(stripe, point, 1, angle), INK)
    pen.frame(box, INK, 1.2)
    columns, rows = (max(1, round(length / _MINES_APART) - 1) for length in (right - left, bottom - top))
    for row in (0, rows) if not is_cleared else ():
        for column in range(columns):
            x = left + (right - left) * (column + 1) / (columns + 1)
            at = x, (top + 42 if row == 0 else bottom - 42)
            (_draw_mine if (column + bool(row)) % 2 else _draw_sign)(pen.at(at))


def _draw_mine(pen: Pen) -> None:
    for spike in range(8):
        pen.line(placed([(0, 0), (15, 0)], (0, 0), 1, tau * spike / 8), INK, 2.6)
    pen.shape(ellipse((0, 0), 10.5, 10.5), "#4a4a40", INK, 1.5)
    pen.disc((0, 0), 3.4, RED)


def _draw_sign(pen: Pen) -> None:
    pen.shape([(-18, -14), (18, -14), (0, 18)], RED, WHITE, 2)
    pen.line([(0, -9), (0, 1)], WHITE, 3.6)
    pen.disc((0, 7), 2.1, WHITE)
