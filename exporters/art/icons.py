"""A designer's own icon, made ready to lie on a counter or a card."""

from functools import lru_cache

from PIL import Image, ImageChops, ImageOps

from exporters.art.images import read_picture
from exporters.art.lettering import Fonts
from exporters.art.pen import Pen
from exporters.art.records import Icon, Point

_LARGEST = 1024
_NEARLY = 48
"""Levels this close count as the same, as a JPEG's black and white are."""


def draw_icon(pen: Pen, icon: Icon, centre: Point, room: Point, ink: str, fonts: Fonts) -> None:
    """As large as fits. One that is plain black, on white or on nothing, takes `ink`."""
    picture = _trimmed(icon, fonts)
    zoom = pen.scale * min(room[0] / picture.width, room[1] / picture.height)
    size = max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))
    picture = picture.resize(size, Image.Resampling.LANCZOS)
    if picture.mode == "L":
        stencil, picture = picture, Image.new("RGBA", size, ink)
        picture.putalpha(stencil)
    pen.stamp(picture, centre)


@lru_cache(maxsize=32)
def _trimmed(icon: Icon, fonts: Fonts) -> Image.Image:
    """Without its empty margins: in colour, or as a stencil."""
    picture = read_picture(icon.path, fonts).convert("RGBA")
    picture.thumbnail((_LARGEST, _LARGEST))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    stencil = ImageOps.invert(on_white.convert("L")).point(lambda level: level if level > 12 else 0)
    if _is_black_and_white(on_white) and stencil.getbbox():
        return stencil.crop(stencil.getbbox())
    return picture.crop(picture.getbbox())


def _is_black_and_white(picture: Image.Image) -> bool:
    """It has no colour, and greys only where its edges are smoothed."""
    grey = picture.convert("L")
    colour = ImageChops.difference(picture, grey.convert("RGB")).convert("L").histogram()
    levels = grey.histogram()
    return not any(colour[_NEARLY // 4 :]) and sum(levels[_NEARLY:-_NEARLY]) < sum(levels[:_NEARLY]) / 2
