"""Our own PNG files, as another program reads them."""

import io
import zlib
from random import Random

import pytest
from PIL import Image

from exporters.art.drawing_png import drawing_png, palette_png


def read(data):
    Image.open(io.BytesIO(data)).verify()
    start = data.index(b"IDAT")
    zlib.decompress(
        data[start + 4 : start + 4 + int.from_bytes(data[start - 4 : start])]
    )  # Ends and adds up.
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("size", [(1, 1), (7, 3)])
def test_a_drawing_keeps_every_pixel(mode, size):
    drawing = Image.frombytes(mode, size, Random(1).randbytes(len(mode) * size[0] * size[1]))
    found = read(drawing_png(drawing))
    assert (found.mode, found.size, found.tobytes()) == (mode, size, drawing.tobytes())


@pytest.mark.parametrize("height", [1, 128, 129, 700])
def test_flat_colours_survive_the_palette_in_every_band(height):
    drawing = Image.new("RGB", (31, height), "#b9cc98")
    for top in range(100, height - 10, 100):
        drawing.paste((top // 3, 40, 200), (0, top, 20, top + 50))
    assert read(palette_png(drawing)).convert("RGB").tobytes() == drawing.tobytes()
