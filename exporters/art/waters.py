"""Seas and lakes with true coasts."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from PIL import Image, ImageDraw

from exporters.art.areas import area_colour
from exporters.art.colours import lighter, mix
from exporters.art.curves import bounds, overlap, smoothed
from exporters.art.pen import Pen
from exporters.art.records import Feature, Point

SHORE = 1.5
"""The width of a coastline."""

_SHALLOWS = 7
_BAND = 32
_MOST_BANDS = 1000


def shore_colours(water: str) -> tuple[str, str]:
    """The coastline's, and that of the shallows beside it."""
    return mix(water, "#1f5682", 0.55), lighter(water, 0.3)


class Waters:
    """Each outline lies over those before it, so an island is a hole through which the terrain shows."""

    def __init__(self, shapes: Sequence[Feature]) -> None:
        coasts = [s for s in shapes if s.closed and len(s.points) > 2 and s.kind.pattern in ("water", "land")]
        self.colour = next((area_colour(shape.kind) for shape in coasts if shape.kind.pattern == "water"), "")
        """Empty if the map has no coasts."""
        self._shores = [
            (smoothed(s.points, 1, closed=True) if len(s.points) > 8 else s.points, s.kind.pattern == "water")
            for s in (coasts if self.colour else ())
        ]

    def covers(self, point: Point) -> bool:
        x, y = point
        inside: set[int] = set()
        for shore, (ax, ay), (bx, by) in self._bands.get(int(y // _BAND), ()):
            if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
                inside ^= {shore}
        return bool(inside) and self._shores[max(inside)][1]

    def paint(self, pen: Pen) -> None:
        view = pen.view(2 * _SHALLOWS)
        shores = [(shore, is_water) for shore, is_water in self._shores if overlap(bounds(shore), view)]
        if not shores:
            return
        coastline, shallows = shore_colours(self.colour)
        outlines = [[pen.pixel(point) for point in shore] for shore, _ in shores]
        wet = Image.new("1", pen.image.size)
        draw = ImageDraw.Draw(wet)
        for outline, (_, is_water) in zip(outlines, shores, strict=True):
            draw.polygon(outline, is_water)
        pen.image.paste(shallows, mask=wet)
        reach = _SHALLOWS * pen.scale
        for outline in outlines:
            draw.line([*outline, outline[0]], 0, round(2 * reach))
            for x, y in outline:
                draw.ellipse((x - reach, y - reach, x + reach, y + reach), 0)
        pen.image.paste(self.colour, mask=wet)
        for shore, _ in shores:
            pen.line(shore, coastline, SHORE, closed=True)

    @cached_property
    def _bands(self) -> dict[int, list[tuple[int, Point, Point]]]:
        """The edges that reach into each level band of the map, each with the number of its shore."""
        bands: dict[int, list[tuple[int, Point, Point]]] = {}
        for number, (shore, _) in enumerate(self._shores):
            for a, b in pairwise([*shore, shore[0]]):
                top, bottom = sorted((int(a[1] // _BAND), int(b[1] // _BAND)))
                for band in range(max(top, 0), min(bottom, _MOST_BANDS) + 1):
                    bands.setdefault(band, []).append((number, a, b))
        return bands
