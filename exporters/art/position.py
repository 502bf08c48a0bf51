"""A position as one picture: the part of the board that is in play, under a heading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PIL import Image

from exporters.art.colours import FRAME, INK, PAPER, RED
from exporters.art.curves import bounds, overlap
from exporters.art.lettering import Fonts
from exporters.art.pen import Pen
from exporters.art.records import Box, Pixel, Point

_SMALLEST = (1100, 700)
_STACKED = 0.82
_FACTORS = 0.3
"""The share of a counter's height that must show for its factors to be read."""


@dataclass(frozen=True)
class Token:
    """A counter or figure, and the labels that lie on it."""

    picture: Image.Image
    tags: tuple[Image.Image, ...] = ()
    facing: int = 0


@dataclass(frozen=True)
class Caption:
    title: str
    lines: tuple[str, ...] = ()
    notice: str = ""


def draw_stacks(board: Image.Image, stacks: Mapping[Pixel, Sequence[Token]]) -> None:
    """Counters, lowest first, fanned upward so that each one's factors show. No counter hides a label."""
    pen, tags = Pen(board), []
    for centre in sorted(stacks, key=lambda centre: (-centre[1], -centre[0])):
        tags += _draw_stack(pen, centre, stacks[centre])
    for tag, at in tags:
        pen.stamp(tag, at)


def _draw_stack(pen: Pen, centre: Pixel, tokens: Sequence[Token]) -> list[tuple[Image.Image, Point]]:
    """Draw the counters, and say where their labels go."""
    zoom = _STACKED if len(tokens) > 1 else 1
    step = tokens[0].picture.height * zoom * _FACTORS * min(1, 2.4 / max(1, len(tokens) - 1))
    tags = []
    spots = [(centre[0], centre[1] + step * ((len(tokens) - 1) / 2 - i)) for i in range(len(tokens))]
    for token, (x, y) in zip(tokens, spots, strict=True):
        picture = token.picture
        if zoom != 1:
            size = round(picture.width * zoom), round(picture.height * zoom)
            picture = picture.resize(size, Image.Resampling.LANCZOS)
        if token.facing:
            picture = picture.rotate(-token.facing, Image.Resampling.BICUBIC, expand=True)
        pen.stamp(_shadow(picture), (x + 2, y + 3))
        pen.stamp(picture, (x, y))
    for token, (x, y) in zip(tokens, spots, strict=True):
        edge = token.picture.width * zoom / 2
        on_top = token is tokens[-1]
        for index, tag in enumerate(token.tags):
            rise = 8 - edge + index * tag.height if on_top else edge - step / 2
            tags.append((tag, (x + edge + tag.width * (0 if on_top else 0.3 + index) - 2, y + rise)))
    return tags


def draw_models(board: Image.Image, models: Sequence[tuple[Pixel, Token]]) -> None:
    """Figures turned to their facing, each with its labels upright beneath it. Nothing hides a label."""
    pen = Pen(board)
    for (x, y), token in models:
        picture = token.picture.rotate(-token.facing, Image.Resampling.BICUBIC, expand=token.facing % 90 == 0)
        pen.stamp(_shadow(picture), (x + 2, y + 3))
        pen.stamp(picture, (x, y))
    taken: list[Box] = []
    for (middle, y), token in sorted(models, key=lambda model: model[0][::-1]):
        top = y + token.picture.height / 2 - 14
        for tags in (token.tags[first : first + 2] for first in range(0, len(token.tags), 2)):
            width, height = sum(tag.width for tag in tags), tags[0].height
            left = middle - width / 2
            while hidden := [box for box in taken if overlap(box, (left, top, left + width, top + height))]:
                top = max(box[3] for box in hidden)
            taken.append((left, top, left + width, top + height))
            for tag in tags:
                pen.stamp(tag, (left + tag.width / 2, top + height / 2))
                left += tag.width


def frame_position(
    board: Image.Image,
    field: tuple[int, int, int, int],
    show: Sequence[Pixel],
    caption: Caption,
    fonts: Fonts,
) -> Image.Image:
    """Cut out the part of `field` that has the points of `show` well inside it, and caption it."""
    wanted = bounds(show) if show else field
    left, right = _span(wanted[0], wanted[2], field[0], field[2], _SMALLEST[0])
    top, bottom = _span(wanted[1], wanted[3], field[1], field[3], _SMALLEST[1])
    width = max(right - left, 700)
    scale = max(1, width / 2000)
    room = width / scale - 40
    lines = [(part, INK) for line in caption.lines for part in fonts.plain.wrap(line, 13, room)][:40]
    if caption.notice:
        lines.append((caption.notice, RED))
    head = 52 + (22 * len(lines) + 18 if lines else 0)
    pen = Pen.blank(width / scale, head + (bottom - top) / scale, scale, PAPER)
    pen.rectangle((0, 0, width, 52), FRAME)
    pen.text(caption.title, (20, 26), fonts.bold, 19, PAPER, width=room, align="left")
    for row, (line, ink) in enumerate(lines):
        pen.text(line, (20, 72 + 22 * row), fonts.plain, 13, ink, width=room + 2, align="left")
    pen.rectangle((0, head - 2, width, head), FRAME)
    pen.image.paste(
        board.crop((left, top, right, bottom)), ((width - right + left) // 2, round(head * scale))
    )
    return pen.image


def _span(low: float, high: float, first: int, last: int, least: int) -> tuple[int, int]:
    length = min(max(round(high - low) + 520, least), last - first)
    start = min(max(round((low + high - length) / 2), first), last - length)
    return start, start + length


def _shadow(picture: Image.Image) -> Image.Image:
    shadow = Image.new("RGBA", picture.size)
    shadow.putalpha(picture.getchannel("A").point(lambda level: level * 2 // 5))
    return shadow
