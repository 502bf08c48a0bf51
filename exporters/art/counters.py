"""Cardboard counters: units, markers, and the small labels that lie on them."""

import re
from dataclasses import replace
from functools import lru_cache
from math import tau

from PIL import Image

from exporters.art.colours import BLACK, GOLD, INK, WHITE, contrast, darker, legible, lighter
from exporters.art.curves import ellipse, polar, rounded, stations
from exporters.art.icons import draw_icon
from exporters.art.layout import TRACK_BOX
from exporters.art.lettering import Fonts
from exporters.art.pen import Pen
from exporters.art.records import COUNTER, Face, Icon, Livery, Point
from exporters.art.silhouettes import silhouette, soldier
from exporters.art.soldiers import draw_soldier
from exporters.art.symbols import ACROSS, DOWN, draw_symbol

_MIDDLE = COUNTER / 2
_SYMBOL = (_MIDDLE, 24)
_OVERHANGS = re.compile(r"[^0-9A-PR-Za-fhik-or-xz .*+-]")
"""A character that may reach above the capitals or below the line."""
_LARGEST_WORDS = 14
_FAINT = "#4d5a66"
_STRIPE = (0, 37, COUNTER, 50)


def draw_counter(face: Face, fonts: Fonts, scale: float = 1, *, bleed: bool = False) -> Image.Image:
    """A unit's counter. With `bleed` it is flat to its very edge, to be cut out of paper."""
    shared = replace(face, name="", parent="", size="", factors="", steps=1, stand_in=False)
    pen = Pen(_printed_blank(shared, fonts, scale).copy(), scale)
    letter_counter(pen, face, fonts)
    return pen.image if bleed else _die_cut(pen.image)


def draw_reverse(livery: Livery, scale: float = 1) -> Image.Image:
    """The bare back of a printed counter that has only one side."""
    return Pen.blank(COUNTER, COUNTER, scale, livery.colour).image


def letter_counter(pen: Pen, face: Face, fonts: Fonts) -> None:
    """Everything on a counter that is the unit's own."""
    livery = face.livery
    ink = legible(livery.colour, livery.ink)
    is_soldier = face.icon or (not livery.flag and soldier(face.type, face.symbols))
    has_box = not is_soldier and (livery.flag or not silhouette(face.type))
    if has_box:
        pen.text(face.size, (_MIDDLE, 7), fonts.bold, 7, ink, width=36)
    elif is_soldier:
        pen.text(face.size, (9, 21), fonts.bold, 6, ink, width=12)
    _letter_parent(pen, face.parent, fonts, ink)
    if face.factors or face.lost or livery.stripe:
        name_ink = legible(livery.stripe or livery.colour, livery.ink)
        pen.text(face.name, (_MIDDLE, 43), fonts.bold, 8, name_ink, width=66 if has_box else 52)
    else:  # It takes the factors' place, which is the part that shows in a stack.
        pen.text(face.name, (_MIDDLE, 59), fonts.bold, 11, ink, width=62)
    factor_ink = legible(_reduced_band(livery), livery.ink) if face.lost else ink
    size, y = (12, 58.5) if _OVERHANGS.search(face.factors) else (14, 60)
    pen.text(face.factors, (_MIDDLE, y), fonts.bold, size, factor_ink, width=62)
    if 1 < face.steps <= 4:
        dots = _step_dots(face.steps, face.lost, has_box, ink, livery.colour, pen.scale)
        pen.stamp(dots, (_MIDDLE, _MIDDLE))
    if face.stand_in:
        pen.stamp(_corner_asterisk(ink, pen.scale), (_MIDDLE, _MIDDLE))


@lru_cache(maxsize=128)
def _step_dots(steps: int, lost: int, has_box: bool, ink: str, ground: str, scale: float) -> Image.Image:
    pen = Pen.blank(COUNTER, COUNTER, scale)
    for step in range(steps):
        centre = (10, 32 - 5.5 * step) if has_box else (6, 46 - 5 * step)
        pen.disc(centre, 2.1, ink)
        if step >= steps - lost:
            pen.disc(centre, 1.2, ground)
    return pen.image


@lru_cache(maxsize=16)
def _corner_asterisk(ink: str, scale: float) -> Image.Image:
    pen = Pen.blank(COUNTER, COUNTER, scale)
    draw_asterisk(pen, (64.5, 6.5), 3.2, ink)
    return pen.image


def _letter_parent(pen: Pen, parent: str, fonts: Fonts, ink: str) -> None:
    """Upwards beside the symbol, on two lines if one would be cut short."""
    words = parent.split()
    if len(words) < 2 or _OVERHANGS.search(parent) or fonts.plain.width(parent, 6) <= 28:
        pen.text(parent, (62, 24), fonts.plain, 7, ink, width=25, upwards=True)
        return
    ways = ((" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words)))
    lines = min(ways, key=lambda lines: max(fonts.plain.width(line, 6) for line in lines))
    for line, x in zip(lines, (58, 66), strict=True):
        pen.text(line, (x, 24), fonts.plain, 6, ink, width=25, upwards=True)


def draw_asterisk(pen: Pen, centre: Point, radius: float, ink: str) -> None:
    """The mark of a stand-in value."""
    pen.dashes(([centre, polar(centre, radius, tau * (n / 5 - 0.25))] for n in range(5)), ink, radius * 0.4)


def draw_marker(
    text: str, colour: str, fonts: Fonts, scale: float = 1, *, icon: Icon | None = None, bleed: bool = False
) -> Image.Image:
    pen = Pen.blank(COUNTER, COUNTER, scale, colour)
    ink = legible(colour)
    pen.line(rounded((5.5, 5.5, COUNTER - 5.5, COUNTER - 5.5), 3), ink, 1, closed=True)
    if icon:
        draw_icon(pen, icon, (_MIDDLE, 27), (50, 34), ink, fonts)
        write_block(pen, text, (_MIDDLE, 55), (54, 16), fonts, 10, ink)
    else:
        write_block(pen, text, (_MIDDLE, _MIDDLE), (54, 52), fonts, 24, ink)
    return pen.image if bleed else _die_cut(pen.image)


def draw_airfield(scale: float = 1) -> Image.Image:
    """Runways in a ring, as a map would show them, to lie on the map in place of a marker."""
    pen = Pen.centred(COUNTER, COUNTER, scale)
    pen.shape(ellipse((0, 0), 29, 29), "#cfdcae", "#4a5540", 2)
    runways = [
        (polar((3 * n, 4 * n), -23, angle), polar((3 * n, 4 * n), 23, angle))
        for n, angle in ((1, -0.35), (-1, 1.15))
    ]
    for runway in runways:
        pen.line(runway, "#55585a", 8)
    for runway in runways:
        marks = stations(runway, 7.6)
        pen.dashes(([polar(at, -1.8, angle), polar(at, 1.8, angle)] for at, angle in marks), WHITE, 1.1)
    return pen.image


def draw_reminder(text: str, colour: str, fonts: Fonts, scale: float = 1) -> Image.Image:
    """A small, faint disc, for what the rules work out and no counter of the game shows."""
    pen, centre = Pen.blank(COUNTER, COUNTER, scale), (_MIDDLE, _MIDDLE)
    pen.disc(centre, 21, colour, 0.55)
    pen.line([polar(centre, 21, tau * n / 32) for n in range(32)], _FAINT, 0.8, closed=True)
    write_block(pen, text, centre, (34, 28), fonts, 8, _FAINT)
    return pen.image


def draw_track_frame(scale: float = 1) -> Image.Image:
    pen = Pen.blank(TRACK_BOX, TRACK_BOX, scale)
    outline = rounded((5, 5, TRACK_BOX - 5, TRACK_BOX - 5), 5)
    pen.line(outline, INK, 8, closed=True)
    pen.line(outline, GOLD, 5, closed=True)
    return pen.image


def write_block(
    pen: Pen, text: str, centre: Point, room: Point, fonts: Fonts, largest: int, ink: str
) -> None:
    """Text on as many lines and as large as `room` allows."""
    width, height = room
    largest = largest if len(text) <= 3 else min(largest, _LARGEST_WORDS)
    for size in range(largest, 5, -1):
        lines = fonts.bold.wrap(text, size, width)
        fits = all(fonts.bold.width(line, size) <= width * 1.1 for line in lines)
        if fits and size * (1.5 * len(lines) - 0.5) <= height:
            break
    most = max(1, int((height / size + 0.5) / 1.5))
    if len(lines) > most:
        lines[most - 1 :] = [" ".join(lines[most - 1 :])]
    for index, line in enumerate(lines):
        y = centre[1] + (index - (len(lines) - 1) / 2) * size * 1.5
        pen.text(line, (centre[0], y), fonts.bold, size, ink, width=width)


def draw_tag(text: str, colour: str, fonts: Fonts, scale: float = 1, widest: float = 70) -> Image.Image:
    """A small label, for a status or a number that a unit carries."""
    width = min(max(fonts.bold.width(text, 9) + 9, 17), widest)
    pen = Pen.centred(width + 2, 17, scale)
    pen.shape(rounded((-width / 2, -7.5, width / 2, 7.5), 4), colour, INK)
    pen.text(text, (0, 0), fonts.bold, 9, legible(colour), width=width - 5)
    return pen.image


@lru_cache(maxsize=256)
def _printed_blank(face: Face, fonts: Fonts, scale: float) -> Image.Image:
    """What many counters share: colours, the side's corner and the symbol."""
    livery = face.livery
    pen = Pen.blank(COUNTER, COUNTER, scale, livery.colour)
    ink = legible(livery.colour, livery.ink)
    if livery.stripe:
        pen.rectangle(_STRIPE, livery.stripe)
    if face.lost:
        pen.rectangle((0, _STRIPE[3], COUNTER, COUNTER), _reduced_band(livery))
    for wedge in range(min(livery.side, 3)):
        near, far = (0, 15) if livery.side == 1 else (4 + 6 * wedge, 7.5 + 6 * wedge)
        pen.fill([(near, 0), (far, 0), (0, far), (0, near)], ink)
    symbol = pen.at(_SYMBOL)
    if face.icon:
        draw_icon(pen, face.icon, (_MIDDLE - 1, 20.5), (40, 31), ink, fonts)
    elif livery.flag:
        _draw_flag(symbol, livery.flag)
    elif figure := soldier(face.type, face.symbols):
        draw_soldier(pen.at((_MIDDLE - 1, 20.5), 0.94), figure, ink, livery.colour)
    elif outlines := silhouette(face.type):
        zoom = min(0.95, 21.5 / max(abs(x) for outline in outlines for x, _ in outline))
        for outline in outlines:
            pen.at((_MIDDLE - 1, 20), zoom).fill(outline, ink)
    else:
        fill = GOLD if face.motorized else livery.symbol or lighter(livery.colour, 0.55)
        if 3 < contrast(fill, BLACK) < 7:  # Thin lines drown in a middling tone.
            fill = lighter(fill, 0.35)
        # The heavy frame tells the same as the yellow, to those who cannot see it.
        draw_symbol(symbol, fonts, face.type, fill, legible(fill), frame=2.3 if face.motorized else 1.4)
    return pen.image


def _reduced_band(livery: Livery) -> str:
    return lighter(livery.colour, 0.72) if legible(livery.colour, "#666666") != "#666666" else "#55534d"


def _draw_flag(pen: Pen, bands: tuple[str, ...]) -> None:
    height = 2 * DOWN / len(bands)
    for index, band in enumerate(bands):
        pen.rectangle((-ACROSS, -DOWN + index * height, ACROSS, -DOWN + (index + 1) * height), band)
    pen.frame((-ACROSS, -DOWN, ACROSS, DOWN), INK)


def _die_cut(flat: Image.Image) -> Image.Image:
    bevel, outline = _die(flat.width)
    flat.paste(bevel, (0, 0), bevel)
    flat.putalpha(outline)
    return flat


@lru_cache(maxsize=8)
def _die(size: int) -> tuple[Image.Image, Image.Image]:
    """The light and shade on a counter's edge, and the mask of its rounded corners."""
    bevel, outline = (Pen.blank(COUNTER, COUNTER, size / COUNTER) for _ in range(2))
    near, far = 2.4, COUNTER - 2.4
    bevel.fill([(0, 0), (COUNTER, 0), (far, near), (near, near), (near, far), (0, COUNTER)], WHITE, 0.45)
    bevel.fill(
        [(COUNTER, COUNTER), (COUNTER, 0), (far, near), (far, far), (near, far), (0, COUNTER)], BLACK, 0.3
    )
    bevel.line(rounded((0.2, 0.2, COUNTER - 0.4, COUNTER - 0.4), 4), darker(INK, 0.2), 1, closed=True)
    outline.fill(rounded((0, 0, COUNTER, COUNTER), 4), BLACK)
    return bevel.image, outline.image.getchannel("A")
