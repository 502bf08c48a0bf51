"""Smooth drawing at any scale. Pillow's shapes are jagged, so each is drawn large on a mask and reduced."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil, dist, floor
from typing import Literal

from PIL import Image, ImageDraw, ImageFilter

from exporters.art.colours import channels
from exporters.art.curves import bounds, ellipse
from exporters.art.lettering import ABOVE, Font
from exporters.art.records import MOST_PIXELS, ArtError, Box, Pixel, Point

_FINE = 4
_HAIR = 1e-6
_RUN = 56
"""A line is drawn in runs of about this many pixels, so that its masks are small."""
_SMALL = 600
_LARGE = 400_000
"""An area of more pixels than this is filled as it is, and only its edge is smoothed."""


class Pen:
    """Draws on `image`. Lengths are in pixels at 100%, measured from `origin`."""

    def __init__(self, image: Image.Image, scale: float = 1, origin: Point = (0, 0)) -> None:
        self.image = image
        self.scale = scale
        self.origin = origin
        self.written: list[Box] = []
        """Where each text has left ink, in the image's pixels."""
        self._is_transparent = image.mode == "RGBA"
        self._draw = ImageDraw.Draw(image)

    @classmethod
    def blank(cls, width: float, height: float, scale: float = 1, colour: str = "") -> "Pen":
        """A pen on a new picture, which is transparent unless it has a colour."""
        size = max(1, round(width * scale)), max(1, round(height * scale))
        if size[0] * size[1] > 1.25 * MOST_PIXELS:
            raise ArtError(f"A picture of {size[0]:,} by {size[1]:,} pixels is too large to draw")
        return cls(Image.new("RGB", size, colour) if colour else Image.new("RGBA", size), scale)

    @classmethod
    def centred(cls, width: float, height: float, scale: float = 1) -> "Pen":
        """A pen at the middle of a new transparent picture."""
        image = Image.new("RGBA", (2 * ceil(width * scale / 2), 2 * ceil(height * scale / 2)))
        return cls(image, scale, (image.width / 2, image.height / 2))

    def at(self, point: Point, zoom: float = 1) -> "Pen":
        """A pen on the same picture that measures from `point`."""
        pen = Pen(self.image, self.scale * zoom, self.pixel(point))
        pen.written = self.written
        return pen

    def pixel(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def view(self, reach: float = 0) -> Box:
        """The picture's edges in this pen's measure, and `reach` beyond. It may hold a part of a drawing."""
        (x, y), (width, height), scale = self.origin, self.image.size, self.scale
        return (
            -x / scale - reach,
            -y / scale - reach,
            (width - x) / scale + reach,
            (height - y) / scale + reach,
        )

    def rectangle(self, box: Box, colour: str, opacity: float = 1) -> None:
        left, top, right, bottom = (round(edge) for edge in (*self.pixel(box[:2]), *self.pixel(box[2:])))
        size = max(1, right - left), max(1, bottom - top)
        if opacity == 1:
            self.image.paste(colour, (left, top, left + size[0], top + size[1]))
        else:
            self._ink(Image.new("L", size, round(255 * opacity)), left, top, colour)

    def frame(self, box: Box, colour: str, width: float = 1) -> None:
        """A line just inside the edge of `box`."""
        left, top, right, bottom = box
        self.rectangle((left, top, right, top + width), colour)
        self.rectangle((left, bottom - width, right, bottom), colour)
        self.rectangle((left, top, left + width, bottom), colour)
        self.rectangle((right - width, top, right, bottom), colour)

    def fill(self, outline: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self._fill([self._pixels(outline)], colour, opacity)

    def spots(self, outlines: Iterable[Sequence[Point]], colour: str) -> None:
        """Small shapes, each near the one before."""
        for group in _groups(map(self._pixels, outlines)):
            self._fill(group, colour, 1)

    def disc(self, centre: Point, radius: float, colour: str, opacity: float = 1) -> None:
        self.fill(ellipse(centre, radius, radius), colour, opacity)

    def line(self, path: Sequence[Point], colour: str, width: float = 1, *, closed: bool = False) -> None:
        """A line with round ends and joints."""
        for run in _runs(self._pixels((*path, *path[:closed]))):
            self._stroke([run], colour, width)

    def dashes(self, paths: Iterable[Sequence[Point]], colour: str, width: float) -> None:
        """Short lines, each near the one before."""
        for group in _groups(map(self._pixels, paths)):
            self._stroke(group, colour, width)

    def shape(self, outline: Sequence[Point], colour: str, edge: str, width: float = 1) -> None:
        self.fill(outline, colour)
        self.line(outline, edge, width, closed=True)

    def stamp(self, picture: Image.Image, centre: Point, stencil: Image.Image | None = None) -> None:
        """Lay down a picture that is already at this pen's scale. An opaque one may have a `stencil`."""
        box, is_transparent = self._box(picture, centre), picture.mode == "RGBA"
        if is_transparent and self._is_transparent:
            self.image.alpha_composite(picture, box[:2])
        else:
            self.image.paste(picture, box, picture if is_transparent else stencil)

    def stencil(self, mask: Image.Image, centre: Point, colour: str) -> None:
        """Paint through a mask that is already at this pen's scale."""
        left, top, _, _ = self._box(mask, centre)
        self._ink(mask, left, top, colour)

    def text(
        self,
        text: str,
        at: Point,
        font: Font,
        size: float,
        colour: str,
        *,
        width: float = 0,
        align: Literal["left", "centre", "right"] = "centre",
        halo: str = "",
        upwards: bool = False,
    ) -> None:
        """One line, with the middle of its capitals level with `at`, made to fit `width` if that is given."""
        if width:
            text, size = font.fit(text, size, width)
        if not text.strip():
            return
        height = max(1, round(size * self.scale))
        mask = font.mask(text, height, floor(width * self.scale) or 1 << 16)
        along = mask.width * {"left": 0, "centre": 0.5, "right": 1}[align]
        across = ceil(height * ABOVE) + height / 2
        x, y = self.pixel(at)
        if upwards:
            mask, along, across = mask.transpose(Image.Transpose.ROTATE_90), across, mask.width - along
        left, top = floor(x - along + 0.5), floor(y - across + 0.5)
        if halo:
            wide = glow(mask, self.scale)
            reach = (wide.width - mask.width) // 2
            self._ink(wide, left - reach, top - reach, halo)
        self._ink(mask, left, top, colour)
        if ink := mask.getbbox():
            self.written.append((left + ink[0], top + ink[1], left + ink[2], top + ink[3]))

    def _fill(self, outlines: Sequence[Sequence[Point]], colour: str, opacity: float) -> None:
        """Shapes that lie close together, in the image's pixels."""
        points = [point for outline in outlines for point in outline]
        left, top, right, bottom = self._window(points, 1)
        if len(points) < 3 or left >= right or top >= bottom:
            return
        fine = _FINE if (right - left) * (bottom - top) < _LARGE else 1
        mask = Image.new("L", ((right - left) * fine, (bottom - top) * fine))
        draw = ImageDraw.Draw(mask)
        for outline in outlines:
            draw.polygon(_snapped(outline, left, top, fine), round(255 * opacity))
        self._ink(mask.reduce(fine), left, top, colour)

    def _stroke(self, runs: Sequence[Sequence[Point]], colour: str, width: float) -> None:
        """Lines that lie close together, in the image's pixels."""
        left, top, right, bottom = self._window([p for run in runs for p in run], width * self.scale / 2 + 1)
        if left >= right or top >= bottom:
            return
        thickness = max(1, round(width * self.scale * _FINE))
        radius = (thickness - 1) / 2
        mask = Image.new("L", ((right - left) * _FINE, (bottom - top) * _FINE))
        draw = ImageDraw.Draw(mask)
        for run in runs:
            shape = _snapped(run, left, top, _FINE)
            draw.line(shape, 255, thickness)
            if thickness > 2 * _FINE:
                for x, y in shape:
                    draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
        self._ink(mask.reduce(_FINE), left, top, colour)

    def _pixels(self, points: Sequence[Point]) -> list[Point]:
        (left, top), scale = self.origin, self.scale
        return [(left + x * scale, top + y * scale) for x, y in points]

    def _box(self, picture: Image.Image, centre: Point) -> tuple[int, int, int, int]:
        (x, y), (width, height) = self.pixel(centre), picture.size
        left, top = floor(x - width / 2 + 0.5), floor(y - height / 2 + 0.5)
        return left, top, left + width, top + height

    def _window(self, points: Sequence[Point], reach: float) -> tuple[int, int, int, int]:
        """The part of the picture that lies within `reach` of the points' box."""
        left, top, right, bottom = bounds(points)
        width, height = self.image.size
        return (
            max(0, floor(left - reach)),
            max(0, floor(top - reach)),
            min(width, ceil(right + reach)),
            min(height, ceil(bottom + reach)),
        )

    def _ink(self, mask: Image.Image, left: int, top: int, colour: str) -> None:
        if self._is_transparent:
            layer = Image.new("RGBA", mask.size, colour)
            layer.putalpha(mask)
            self.image.alpha_composite(layer, (left, top))
        elif _SMALL < mask.width * mask.height < _LARGE:  # The same, in two thirds of the time.
            self.image.paste(Image.new("RGB", mask.size, channels(colour)), (left, top), mask)
        else:
            self._draw.bitmap((left, top), mask, channels(colour))


_STRONGER = [min(235, level * 6) for level in range(256)]


def glow(mask: Image.Image, scale: float) -> Image.Image:
    """The mask of a halo round some lettering. It is larger by the same amount on every side."""
    blur = scale * 1.3 * max(1, mask.height / scale / 28)
    reach = ceil(3 * blur)
    wide = mask.crop((-reach, -reach, mask.width + reach, mask.height + reach))
    return wide.filter(ImageFilter.GaussianBlur(blur)).point(_STRONGER)


def _snapped(points: Sequence[Point], left: int, top: int, fine: int) -> list[Pixel]:
    """Systems differ in the last digit of a sine, which must not tip a point over a pixel's edge."""
    return [(floor((x - left) * fine + _HAIR), floor((y - top) * fine + _HAIR)) for x, y in points]


def _groups(shapes: Iterable[list[Point]]) -> Iterator[list[list[Point]]]:
    """Neighbours, which can share a mask. That is much quicker than one each."""
    group: list[list[Point]] = []
    for shape in shapes:
        if group and dist(group[0][0], shape[0]) > _RUN:
            yield group
            group = []
        group.append(shape)
    if group:
        yield group


def _runs(points: Sequence[Point]) -> Iterator[list[Point]]:
    run, length = list(points[:1]), 0.0
    for start, end in pairwise(points):
        whole = dist(start, end)
        parts = min(ceil(whole / _RUN), 400)
        for part in range(1, parts + 1):
            share = part / parts
            run.append((start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))
            length += whole / parts
            if length >= _RUN:
                yield run
                run, length = run[-1:], 0
    if len(run) > 1:
        yield run
