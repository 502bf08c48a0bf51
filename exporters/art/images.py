"""Pictures to and from files."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps

from exporters.art.lettering import Fonts
from exporters.art.records import MOST_PIXELS, ArtError, Pixel

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()


def jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, subsampling=0)
    return file.getvalue()


def picture_size(path: Path) -> Pixel:
    """The size of someone's picture as a viewer shows it, without decoding it."""
    with _opened(path) as image:
        on_its_side = image.format == "JPEG" and image.getexif().get(0x0112) in (5, 6, 7, 8)
        return (image.height, image.width) if on_its_side else image.size


def picture_suffix(path: Path) -> str:
    """What its name should end in, whatever it does end in."""
    with _opened(path) as image:
        return ".jpg" if image.format in ("JPEG", "MPO") else f".{image.format}".lower()


def read_picture(path: Path, fonts: Fonts | None = None) -> Image.Image:
    """`fonts` are for the texts of an SVG."""
    if path.suffix.lower() == ".svg":
        from exporters.art.svg import svg_to_png

        return Image.open(io.BytesIO(svg_to_png(path, fonts))).convert("RGBA")
    with _opened(path) as image:
        if image.format == "JPEG":
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":  # A scanner's deep grey, which `convert` would clip to white.
            return image.point(lambda level: level / 256).convert("RGB")
        picture = image.convert("RGBA" if image.has_transparency_data else "RGB")
    picture.info.clear()
    return picture


def fitted(image: Image.Image, size: Pixel) -> Image.Image:
    """The picture, as large as fits, in the middle of a transparent one of `size`."""
    zoom = min(size[0] / image.width, size[1] / image.height)
    inner = max(1, round(image.width * zoom)), max(1, round(image.height * zoom))
    result = Image.new("RGBA", size)
    corner = (size[0] - inner[0]) // 2, (size[1] - inner[1]) // 2
    result.paste(image.resize(inner, Image.Resampling.LANCZOS), corner)
    return result


def contact_sheet(pictures: Sequence[Image.Image], width: int, colour: str) -> Image.Image:
    """The pictures in rows about `width` wide."""
    gap = 6
    corners, x, y, bottom = [], gap, gap, gap
    for picture in pictures:
        if x >= width:
            x, y = gap, bottom
        corners.append((x, y))
        x, bottom = x + picture.width + gap, max(bottom, y + picture.height + gap)
    placed = list(zip(pictures, corners, strict=True))
    sheet = Image.new("RGB", (max((x + p.width for p, (x, _) in placed), default=0) + gap, bottom), colour)
    for picture, corner in placed:
        sheet.paste(picture, corner, picture)
    return sheet


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"{path} has more than {MOST_PIXELS // 10**6} million pixels"
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            with Image.open(file, formats=_FORMATS) as image:
                if image.width * image.height <= MOST_PIXELS:
                    yield image
                    return
        except Image.DecompressionBombError as error:
            raise ArtError(too_large) from error
        except (OSError, SyntaxError, ValueError) as error:
            raise ArtError(f"{path} is damaged, or is not a PNG, JPEG, GIF, BMP or WebP picture") from error
    raise ArtError(too_large)
