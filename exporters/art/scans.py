"""A scan of a map: straightening it, and finding the hexes that are printed on it."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean, pstdev

from PIL import Image, ImageChops, ImageFilter, ImageMath

from exporters.art.colours import PAPER
from exporters.art.records import Pixel, Point

_COLUMN, _ROW = 52, 60
"""The pixels between the columns and between the rows of the hexes that are searched."""
_CORNERS = ((-35, 0), (-17, -30), (17, -30), (35, 0))
"""Three sides of a hex. The other three are its neighbours'."""
_STRONGEST_LINE = 12
"""In grey levels. A road or a coast must not count for more than a faint line of the grid."""
_LEAST_CONTRAST = 5.5
"""In standard deviations. A picture with no grid gives up to 4."""

SEARCHED = (3 * _COLUMN / _ROW, 3.0)
"""How far from a hex its grid is looked for, in hexes: across the straight lines of hexes, and along them."""


def straightened(picture: Image.Image, to_pixels: Sequence[float], size: Pixel) -> Image.Image:
    """`to_pixels` has the coefficients of the projection from the result to the picture."""
    a, b, c, d, e, f, g, h = to_pixels
    x, y = size[0] / 2, size[1] / 2
    shrinks = sqrt(abs(a * e - b * d)) / (g * x + h * y + 1)
    if (times := round(shrinks)) > 1:  # Sampling alone would skip thin lines.
        corners = [(u, v, g * u + h * v + 1) for u in (0, size[0]) for v in (0, size[1])]
        left = min(max(0, int(min((a * u + b * v + c) / w for u, v, w in corners))), picture.width - 1)
        top = min(max(0, int(min((d * u + e * v + f) / w for u, v, w in corners))), picture.height - 1)
        right = max(
            left + 1, min(picture.width, 1 + int(max((a * u + b * v + c) / w for u, v, w in corners)))
        )
        low = max(top + 1, min(picture.height, 1 + int(max((d * u + e * v + f) / w for u, v, w in corners))))
        picture = picture.reduce(times, (left, top, right, low))
        moved = (a - left * g, b - left * h, c - left, d - top * g, e - top * h, f - top)
        to_pixels = (*(n / times for n in moved), g, h)
    return picture.transform(
        size, Image.Transform.PERSPECTIVE, tuple(to_pixels), Image.Resampling.BICUBIC, fillcolor=PAPER
    )


def search_size(*, sideways: bool) -> Pixel:
    """Of the picture that `printed_centre` takes."""
    return (6 * _ROW, 6 * _COLUMN) if sideways else (6 * _COLUMN, 6 * _ROW)


def printed_centre(around: Image.Image, *, sideways: bool) -> Point | None:
    """The way from the middle of a straightened picture to the nearest centre of a printed hex, in hexes.

    The picture's hexes are laid over one another, so that the terrain fades and the grid remains. None if
    none does.
    """
    grey = (around.transpose(Image.Transpose.TRANSPOSE) if sideways else around).convert("L")
    blurred = grey.filter(ImageFilter.BoxBlur(3))
    darker, lighter = ImageChops.subtract(blurred, grey), ImageChops.subtract(grey, blurred)
    if not darker.getbbox():
        return None
    contrast, index = max(_best_outline(_folded(lines)) for lines in (darker, lighter))
    if contrast < _LEAST_CONTRAST:
        return None
    y, x = divmod(index, 2 * _COLUMN)
    # The middle of the picture is three columns from its edge, and so at a hex of the other column.
    ways = [
        (x + 0.5 - column * _COLUMN, y + 0.5 - (row + (column - 1) % 2 / 2) * _ROW)
        for column in range(3)
        for row in (-1, 0, 1)
    ]
    dx, dy = min(ways, key=lambda way: way[0] ** 2 + way[1] ** 2)
    return (dy / _ROW, dx / _ROW) if sideways else (dx / _ROW, dy / _ROW)


def _folded(lines: Image.Image) -> Image.Image:
    """The mean of all its hexes, as a tile of two columns that repeats both ways."""
    lines = lines.point(lambda level: min(level, _STRONGEST_LINE)).convert("F")
    tile = _mean(
        [
            lines.crop((x, y, x + 2 * _COLUMN, y + _ROW))
            for x in range(0, lines.width, 2 * _COLUMN)
            for y in range(0, lines.height, _ROW)
        ]
    )
    return _mean([tile, ImageChops.offset(tile, _COLUMN, _ROW // 2)])


def _best_outline(tile: Image.Image) -> tuple[float, int]:
    """The pixel round which the faintest side of a hex is strongest, and by how much it stands out."""
    sides = [
        _mean(
            [
                ImageChops.offset(tile, -round(x + (u - x) * n / 16), -round(y + (v - y) * n / 16))
                for n in range(1, 16)
            ]
        )
        for (x, y), (u, v) in pairwise(_CORNERS)
    ]
    faintest = ImageMath.lambda_eval(
        lambda it: it["min"](it["min"](it["a"], it["b"]), it["c"]), a=sides[0], b=sides[1], c=sides[2]
    )
    scores = memoryview(faintest.tobytes()).cast("f").tolist()
    best, some = max(scores), scores[::7]
    return (best - fmean(some)) / (pstdev(some) + 0.01), scores.index(best)


def _mean(tiles: Sequence[Image.Image]) -> Image.Image:
    width, height = tiles[0].size
    stack = Image.frombytes("F", (width * height, len(tiles)), b"".join(tile.tobytes() for tile in tiles))
    return Image.frombytes("F", (width, height), stack.reduce((1, len(tiles))).tobytes())
