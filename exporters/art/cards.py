"""Playing cards: a title, a value in the corner, an illustration and a text."""

from PIL import Image

from exporters.art.colours import INK, PAPER, darker, legible, lighter
from exporters.art.counters import write_block
from exporters.art.curves import ellipse, rounded
from exporters.art.icons import draw_icon
from exporters.art.lettering import Fonts
from exporters.art.pen import Pen
from exporters.art.records import CARD, CardFace

_WIDTH, _HEIGHT = CARD
_BORDER = 10
"""It has one colour on every card, so that a cut that strays does not mark the card."""
_BANNER = 68
_ILLUSTRATION = 112
_TEXT_WIDTH = _WIDTH - 2 * _BORDER - 22
_LEADING = 1.72


def draw_card(card: CardFace, fonts: Fonts, scale: float = 1, *, bleed: bool = False) -> Image.Image:
    pen, ink = _blank(PAPER, scale), legible(card.colour)
    left, right = _BORDER, _WIDTH - _BORDER
    pen.rectangle((left, _BORDER, right, _BANNER), card.colour)
    middle = (_BORDER + _BANNER) / 2
    if card.value:
        pen.shape(ellipse((left + 29, middle), 21, 21), PAPER, INK, 1.5)
        pen.text(card.value, (left + 29, middle), fonts.bold, 22, INK, width=32)
        left += 50
    write_block(pen, card.title, ((left + right) / 2, middle), (right - left - 14, 46), fonts, 14, ink)
    top, bottom = _BANNER, _HEIGHT - _BORDER - 24
    if card.icon:
        top = _BANNER + _ILLUSTRATION if card.text else bottom
        pen.rectangle((_BORDER, _BANNER, right, top), lighter(card.colour, 0.72))
        room = _TEXT_WIDTH, top - _BANNER - 12
        draw_icon(pen, card.icon, (_WIDTH / 2, (_BANNER + top) / 2), room, darker(card.colour, 0.6), fonts)
    if card.text:
        _write_text(pen, card.text, top + 8, bottom - 4, fonts)
    elif not card.icon:
        pen.text(
            card.value or card.title,
            (_WIDTH / 2, (top + bottom) / 2),
            fonts.bold,
            80,
            lighter(card.colour, 0.4),
            width=_TEXT_WIDTH,
        )
    pen.rectangle((_BORDER, bottom, right, _HEIGHT - _BORDER), card.colour)
    pen.text(card.deck.upper(), (_WIDTH / 2, bottom + 12), fonts.bold, 8, ink, width=_TEXT_WIDTH)
    return pen.image if bleed else _rounded_off(pen)


def draw_card_back(
    game: str, deck: str, colour: str, fonts: Fonts, scale: float = 1, *, bleed: bool = False
) -> Image.Image:
    pen, ink = _blank(colour, scale), legible(colour)
    for inset, width in ((22, 2.4), (28, 0.9)):
        pen.line(rounded((inset, inset, _WIDTH - inset, _HEIGHT - inset), 6), ink, width, closed=True)
    write_block(pen, game, (_WIDTH / 2, _HEIGHT / 2 - 42), (170, 56), fonts, 12, ink)
    pen.rectangle((60, _HEIGHT / 2 - 6, _WIDTH - 60, _HEIGHT / 2 - 4), ink)
    pen.text(deck.upper(), (_WIDTH / 2, _HEIGHT / 2 + 26), fonts.bold, 22, ink, width=170)
    return pen.image if bleed else _rounded_off(pen)


def _blank(colour: str, scale: float) -> Pen:
    pen = Pen.blank(_WIDTH, _HEIGHT, scale, INK)
    pen.rectangle((_BORDER, _BORDER, _WIDTH - _BORDER, _HEIGHT - _BORDER), colour)
    return pen


def _write_text(pen: Pen, text: str, top: float, bottom: float, fonts: Fonts) -> None:
    """As large as fits. What does not fit even in the smallest letters ends in an ellipsis."""
    for size in range(12, 4, -1):
        lines, most = fonts.plain.wrap(text, size, _TEXT_WIDTH), int((bottom - top) / (size * _LEADING))
        if len(lines) <= most:
            break
    else:
        lines[most - 1 :] = [" ".join(lines[most - 1 :])]
    for row, line in enumerate(lines):
        y = (top + bottom) / 2 + (row - (len(lines) - 1) / 2) * size * _LEADING
        pen.text(line, (_WIDTH / 2, y), fonts.plain, size, INK, width=_TEXT_WIDTH + 4)


def _rounded_off(pen: Pen) -> Image.Image:
    outline = Pen.blank(_WIDTH, _HEIGHT, pen.scale)
    outline.fill(rounded((0, 0, _WIDTH, _HEIGHT), 12), INK)
    pen.image.putalpha(outline.image.getchannel("A"))
    return pen.image
