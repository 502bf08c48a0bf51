"""The frame of a board, and the panel below it: title, tracks and legend."""

from PIL import Image

from exporters.art.areas import AREA_COLOURS, WORKS, area_colour, hex_pattern
from exporters.art.colours import FRAME, INK, PAPER, RED, mix
from exporters.art.counters import draw_counter, write_block
from exporters.art.layout import HEADING, LEGEND_ENTRY, MARGIN, TRACK_BOX, Block, Panel
from exporters.art.lettering import Fonts
from exporters.art.lines import LINE_COLOURS, draw_lines
from exporters.art.map_names import draw_star
from exporters.art.pen import Pen
from exporters.art.records import Box, Kind, Legend, Point, Track
from exporters.art.rivers import CROSSINGS, WIDTHS, draw_crossing

_SWATCH = (64, 48)
_QUIET = mix(INK, PAPER, 0.3)


def draw_margin(pen: Pen, field: Box, size: Point, legend: Legend, fonts: Fonts) -> None:
    """Paper all round the field, with the title and the notice where a player first looks."""
    left, top, right, bottom = field
    width, height = size
    for box in (
        (0, 0, width, top),
        (0, bottom, width, height),
        (0, 0, left, height),
        (right, 0, width, height),
    ):
        pen.rectangle(box, PAPER)
    pen.frame((0, 0, width, height), FRAME, 5)
    room = (width - 2 * MARGIN) / 3
    pen.text(legend.title.upper(), (MARGIN, 20), fonts.bold, 14, FRAME, width=room, align="left")
    after = MARGIN + min(room, fonts.bold.width(legend.title.upper(), 14)) + 24
    pen.text(legend.notice, (after, 21), fonts.bold, 12, RED, width=2 * room - 24, align="left")


def draw_panel(pen: Pen, panel: Panel, legend: Legend, fonts: Fonts) -> None:
    """The panel, with its top left corner at the pen's origin."""
    _draw_title(pen, panel.title, legend, fonts)
    for block, track in zip(panel.tracks, legend.tracks, strict=True):
        _draw_track(pen, block, track, fonts)
    entries = [(_swatch(kind, pen.scale), kind.name) for kind in legend.kinds]
    if legend.stars:
        star = Pen.centred(*_SWATCH, pen.scale)
        draw_star(star, (0, 1), "1", fonts)
        entries.append((star.image, "Victory points"))
    entries += [(draw_counter(face, fonts, pen.scale * 0.75), text) for face, text in legend.counters]
    if entries:
        _draw_heading(pen, panel.legend, "Legend", fonts)
    for index, (picture, text) in enumerate(entries):
        x, y = panel.legend.centre(index)
        left, room = x - LEGEND_ENTRY[0] / 2, LEGEND_ENTRY[0] - _SWATCH[0] - 20
        pen.stamp(picture, (left + _SWATCH[0] / 2, y))
        lines = fonts.plain.wrap(text, 12, room)[:3]
        for row, line in enumerate(lines):
            at = (left + _SWATCH[0] + 10, y + 18 * row - 9 * (len(lines) - 1))
            pen.text(line, at, fonts.plain, 12, INK, width=room, align="left")


def _draw_title(pen: Pen, block: Block, legend: Legend, fonts: Fonts) -> None:
    left, top, width = block.left, block.top, block.cell[0]
    pen.text(legend.title, (left, top + 30), fonts.bold, 42, FRAME, width=width, align="left")
    pen.rectangle((left, top + 68, left + width, top + 71), FRAME)
    pen.text(legend.notice, (left, top + 90), fonts.bold, 14, RED, width=width, align="left")
    lines = fonts.plain.wrap(legend.about, 10, width)
    lines[4:] = [" ".join(lines[4:])]
    for row, line in enumerate(lines):
        y = top + (116 if legend.notice else 90) + 17 * row
        pen.text(line, (left, y), fonts.plain, 10, _QUIET, width=width, align="left")


def _draw_heading(pen: Pen, block: Block, text: str, fonts: Fonts) -> None:
    width = block.columns * block.cell[0]
    pen.rectangle((block.left, block.top + 4, block.left + width, block.top + HEADING - 2), FRAME)
    pen.text(
        text.upper(), (block.left + 9, block.top + 18), fonts.bold, 12, PAPER, width=width - 18, align="left"
    )


def _draw_track(pen: Pen, block: Block, track: Track, fonts: Fonts) -> None:
    _draw_heading(pen, block, track.name, fonts)
    half = TRACK_BOX / 2
    for index, text in enumerate(track.boxes):
        x, y = block.centre(index)
        box = (x - half, y - half, x + half + 1, y + half + 1)
        pen.rectangle(box, "#fffdf5" if index % 2 else "#e7dfc4")
        pen.frame(box, FRAME)
        write_block(pen, text, (x, y), (TRACK_BOX - 14, TRACK_BOX - 18), fonts, 26, _QUIET)


def _swatch(kind: Kind, scale: float) -> Image.Image:
    width, height = _SWATCH
    is_line = kind.pattern in LINE_COLOURS
    plain = is_line or kind.pattern in WORKS
    pen = Pen.blank(width, height, scale, AREA_COLOURS["clear"] if plain else area_colour(kind))
    if kind.pattern in CROSSINGS:
        draw_lines(pen, Kind("", "major-river"), [[(width / 2 + 3, -4), (width / 2 - 3, height + 4)]])
        draw_crossing(pen, kind, (width / 2, height / 2), 0.1, WIDTHS["major-river"])
    elif is_line:
        draw_lines(pen, kind, [[(-4, 30), (20, 22), (44, 26), (width + 4, 18)]])
    elif picture := hex_pattern(kind, 1, scale * (0.7 if kind.pattern in WORKS else 1)):
        pen.stamp(picture, (width / 2, height / 2))
    pen.frame((0, 0, width, height), _QUIET)
    return pen.image
