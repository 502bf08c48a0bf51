"""Pictures of maps, spoilt as a scanner spoils them."""

import io
import random
from dataclasses import dataclass
from math import cos, radians, sin

from PIL import Image, ImageChops, ImageFilter

from pbem.vassal.artwork import Artwork


@dataclass(frozen=True)
class Scan:
    jpeg: bytes
    centres: dict[str, tuple[float, float]]
    """Where each hex truly lies in it."""

    def anchors(self, *hexes):
        return {hex: [round(n) for n in self.centres[hex]] for hex in hexes}


def scan_of(pack, degrees=0.6, zoom=94 / 90, seed=1):
    """Turned, stretched by 1%, blurred, up to 22% darker in places, yellowed, grainy, and a poor JPEG."""
    art, chance = Artwork(pack), random.Random(seed)
    drawn = art.board_image().crop((0, 0, art.board.size[0], art.board.panel_top))
    c, s, (across, down) = cos(radians(degrees)), sin(radians(degrees)), (zoom, zoom * 1.01)
    margin = 20 + abs(s) * max(drawn.size) * zoom
    size = round(drawn.width * across + 2 * margin), round(drawn.height * down + 2 * margin)
    back = (c / across, s / across, -margin * (c + s) / across, -s / down, c / down, margin * (s - c) / down)
    picture = drawn.transform(
        size, Image.Transform.AFFINE, back, Image.Resampling.BILINEAR, fillcolor="white"
    )
    picture = picture.filter(ImageFilter.GaussianBlur(1.1 * zoom))

    light = Image.new("RGB", (4, 3))
    for index in range(12):
        level = chance.uniform(200, 255)
        colour = round(level), round(level * 0.98), round(level * chance.uniform(0.9, 0.95))
        light.putpixel(divmod(index, 3), colour)
    picture = ImageChops.multiply(picture, light.resize(size, Image.Resampling.BICUBIC))
    speckle = bytes(round(chance.gauss(128, 8)) for _ in range(3 * 211 * 211))
    patch, grain = Image.frombytes("RGB", (211, 211), speckle), Image.new("RGB", size)
    for x in range(0, size[0], 211):
        for y in range(0, size[1], 211):
            grain.paste(patch, (x, y))
    file = io.BytesIO()
    ImageChops.add(picture, grain, offset=-128).save(file, "JPEG", quality=55)

    centres = {
        hex: (margin + x * across * c - y * down * s, margin + x * across * s + y * down * c)
        for hex, (x, y) in art.board.centres.items()
    }
    return Scan(file.getvalue(), centres)
