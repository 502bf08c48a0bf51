"""Drawings as PNG files. Flat colours pack best unfiltered, which Pillow cannot be told to do."""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from math import isqrt

from PIL import Image

from exporters.art.records import Pixel

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOUR_TYPES = {"RGB": 2, "P": 3, "RGBA": 6}
_LEVEL = 2
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x5e", b"\x03\x00"
_BAND = 128
"""The rows that a thread takes at once."""
_SAMPLED = 200_000
_EXACT_COLOURS = 64
"""The flat colours of a drawing must not shift, or the map would not match its legend."""


def drawing_png(drawing: Image.Image) -> bytes:
    """Of an RGB or RGBA picture."""
    return _file(drawing.size, drawing.mode, _chunk(b"IDAT", zlib.compress(_rows(drawing), _LEVEL)))


def palette_png(drawing: Image.Image) -> bytes:
    """Of a large RGB picture, in 256 colours: the eye does not notice, and the file is a third the size."""
    colours = _palette(drawing)

    def pack(tops: range) -> list[tuple[bytes, bytes]]:
        palette = Image.new("P", (1, 1))  # It remembers the colours that it has matched, so is not shared.
        palette.putpalette(colours)
        bands = (drawing.crop((0, top, drawing.width, min(top + _BAND, drawing.height))) for top in tops)
        rows = (_rows(band.quantize(palette=palette, dither=Image.Dither.NONE)) for band in bands)
        return [(band, _deflated(band)) for band in rows]

    tops = range(0, drawing.height, _BAND)
    middle = len(tops) // 2
    with ThreadPoolExecutor(2) as threads:
        bands = [band for half in threads.map(pack, (tops[:middle], tops[middle:])) for band in half]
    checksum = zlib.adler32(b"")
    for rows, _ in bands:
        checksum = zlib.adler32(rows, checksum)
    data = b"".join((_ZLIB_HEADER, *(packed for _, packed in bands), _LAST_BLOCK, checksum.to_bytes(4)))
    return _file(drawing.size, "P", _chunk(b"PLTE", colours) + _chunk(b"IDAT", data))


def _palette(drawing: Image.Image) -> bytes:
    step = max(3, isqrt(drawing.width * drawing.height // _SAMPLED))
    width, height = max(1, drawing.width // step), max(1, drawing.height // step)
    sample = drawing.resize((width, height), Image.Resampling.NEAREST)
    commonest = sorted(sample.getcolors(width * height) or [], reverse=True)[:_EXACT_COLOURS]
    exact = Image.new("RGB", (len(commonest), 1))
    exact.putdata([colour for _, colour in commonest])
    spread = sample.quantize(256 - _EXACT_COLOURS, Image.Quantize.MAXCOVERAGE).getpalette() or []
    return (exact.tobytes() + bytes(spread)).ljust(3 * 256, b"\0")


def _rows(image: Image.Image) -> bytes:
    """Each row after a zero, which says that it is not filtered."""
    data, length = image.tobytes(), image.width * len(image.getbands())
    return b"\0" + b"\0".join([data[start : start + length] for start in range(0, len(data), length)])


def _deflated(data: bytes) -> bytes:
    """Blocks that end on a whole byte and not as a stream does, so that others can follow them."""
    packer = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS)
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def _file(size: Pixel, mode: str, chunks: bytes) -> bytes:
    header = struct.pack(">IIBBBBB", *size, 8, _COLOUR_TYPES[mode], 0, 0, 0)
    return _SIGNATURE + _chunk(b"IHDR", header) + chunks + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)
