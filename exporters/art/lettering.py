"""Text as masks. Sizes are the height of a capital letter, in pixels.

Letters are rendered once, large, and set side by side here. That is many times quicker than FreeType for a
map's thousands of hex numbers, and does not depend on which text-shaping library a computer has.
"""

import io
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, fsum
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from exporters.art.records import ArtError

ABOVE, BELOW = 0.4, 0.35
"""The room that accents and descenders take, as shares of the size."""

_FINE = 3
_LONGEST = 400


@dataclass(frozen=True)
class Font:
    path: Path
    fallback: Path | None = None
    """The font for the letters that this one lacks."""

    @property
    def family(self) -> str:
        return _face(self.path, 24).getname()[0] or ""

    def width(self, text: str, size: float) -> float:
        return _length(self, text) * size

    def lacks(self, text: str) -> str:
        """The letters of `text`, once each, that would be drawn as boxes."""
        letters = dict.fromkeys(one_line(text))
        return "".join(c for c in letters if not c.isascii() and _is_box(self.file_for(c), c))

    def file_for(self, letter: str) -> Path:
        return self.fallback if self.fallback and _is_box(self.path, letter) else self.path

    def fit(self, text: str, size: float, width: float) -> tuple[str, float]:
        """The text and size that fit `width` once squeezed: smaller first, and only then cut short."""
        text, room = one_line(text), width / 0.82
        size = max(min(size, size * room / (self.width(text, size) or 1)), min(size, max(6, size * 0.55)))
        if self.width(text, size) > room + 0.01:
            while text and self.width(text + "…", size) > room:
                text = text[:-1].rstrip()
            text += "…"
        return text, size

    def wrap(self, text: str, size: float, width: float) -> list[str]:
        """Break at spaces. A word that is too long has a line of its own."""
        lines: list[str] = []
        for paragraph in text.splitlines():
            lines.append("")
            for word in paragraph.split():
                if lines[-1] and self.width(f"{lines[-1]} {word}", size) > width:
                    lines.append("")
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return [line for line in lines if line]

    def mask(self, text: str, size: int, width: int) -> Image.Image:
        """The text, squeezed to `width` if wider, with `ceil(size * ABOVE)` rows above its capitals."""
        return _mask(self, one_line(text), size, width)


@dataclass(frozen=True)
class Fonts:
    plain: Font
    bold: Font
    italic: Font


def one_line(text: str) -> str:
    text = text[:_LONGEST]
    if text.isascii() and text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))


def check_font(path: Path) -> None:
    try:
        _letter(path, "H", 24)
    except (OSError, ValueError) as error:
        raise ArtError(f"{path} is damaged, or is not a font") from error


@lru_cache(maxsize=8)
def _read(path: Path) -> tuple[bytes, float]:
    """The file, since FreeType cannot open every path that Windows allows; and a capital's share of an em."""
    data = path.read_bytes()
    face = ImageFont.truetype(io.BytesIO(data), 1000, layout_engine=ImageFont.Layout.BASIC)
    return data, min(max(-face.getbbox("H", anchor="ls")[1] / 1000, 0.5), 0.9)


@lru_cache(maxsize=128)
def _face(path: Path, size: int) -> ImageFont.FreeTypeFont:
    data, capital = _read(path)
    return ImageFont.truetype(io.BytesIO(data), size / capital, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8192)
def _length(font: Font, text: str) -> float:
    """Python's own `sum` rounds differently from 3.12 on."""
    return fsum(_advance(font.file_for(letter), letter) for letter in one_line(text))


@lru_cache(maxsize=4096)
def _advance(path: Path, letter: str) -> float:
    return _face(path, 400).getlength(letter) / 400


@lru_cache(maxsize=4096)
def _letter(path: Path, letter: str, size: int) -> tuple[Image.Image, int, int]:
    face = _face(path, size)
    left, top, right, bottom = (int(edge) for edge in face.getbbox(letter, anchor="ls"))
    image = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(image).text((-left, -top), letter, 255, face, anchor="ls")
    return image, left, top


@lru_cache(maxsize=4096)
def _is_box(path: Path, letter: str) -> bool:
    """Pillow does not say what a font holds, so compare with a code that is never a character."""
    return _letter(path, letter, 24) == _letter(path, "\uffff", 24)


@lru_cache(maxsize=1024)
def _mask(font: Font, text: str, size: int, width: int) -> Image.Image:
    baseline = ceil(size * ABOVE) + size
    height = baseline + ceil(size * BELOW)
    advances = [_advance(font.file_for(letter), letter) * size * _FINE for letter in text]
    natural = ceil(fsum(advances) / _FINE) + 2
    image = Image.new("L", (natural * _FINE, height * _FINE))
    draw = ImageDraw.Draw(image)
    x = (image.width - fsum(advances)) / 2
    for letter, advance in zip(text, advances, strict=True):
        glyph, left, top = _letter(font.file_for(letter), letter, size * _FINE)
        draw.bitmap((round(x) + left, baseline * _FINE + top), glyph, 255)
        x += advance
    if natural <= width:
        return image.reduce(_FINE)
    return image.resize((max(1, width), height), Image.Resampling.BOX)
