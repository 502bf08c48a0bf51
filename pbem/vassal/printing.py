"""A game on paper: counters, cards, the map in tiles, charts and orders of battle. Lengths are in mm."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from math import sqrt
from typing import NamedTuple

from PIL import Image

from exporters.art.colours import PAPER
from exporters.art.counters import draw_reverse
from exporters.art.images import contact_sheet, png
from exporters.art.layout import INCH
from exporters.art.pdf import Page, write_pdf
from exporters.art.pen import Pen
from exporters.art.play_aids import Force, chart_pages, force_pages
from exporters.art.records import CARD, COUNTER, MOST_PIXELS, Point
from exporters.art.sheets import Cutout, fits, sheet_pages
from exporters.art.tiles import tile_pages
from pbem.engine.pack import Marker, Scenario, Unit
from pbem.files import slug
from pbem.vassal.artwork import Artwork, footprint, table_of, track_marker
from pbem.vassal.board import explained
from pbem.vassal.legend import face_of
from pbem.vassal.order_of_battle import order_of_battle

PAPERS: dict[str, Point] = {"a4": (210, 297), "letter": (215.9, 279.4)}
MARKER_COPIES = 6

_ON_A_TABLE = 25.4 / INCH
"""Millimetres to a pixel of a tabletop, which is printed life-size."""
_COUNTER_PIXELS = 288
_MAP_DPI = 288
_CARD_PIXEL = 0.25
_CARD_ZOOM = 3


class Sheets(NamedTuple):
    pdf: bytes
    left_out: list[str]
    """The pieces that are larger than the paper."""


def counter_files(art: Artwork) -> Iterator[tuple[str, bytes]]:
    """Each side of each counter as a PNG at four times the module's size, with a file name of its own."""
    taken: set[str] = set()
    for folder, id, suffix, picture in _pictures(art, _zoom(art)):
        stem = name = f"{folder}/{folder[:-1]}-{slug(id)}".rstrip("-")
        copy = 1
        while name + suffix in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name + suffix)
        yield f"{name}{suffix}.png", png(picture)


def counters_png(art: Artwork) -> bytes:
    """Every counter in one picture, as large as in the module, each back beside its front."""
    return png(contact_sheet([picture for *_, picture in _pictures(art, 1)], 20 * art.board.counter, PAPER))


def counters_pdf(art: Artwork, paper: str, counter: float) -> Sheets:
    """`counter` is the width of a square counter. Pieces for a tabletop are life-size."""
    pack = art.pack
    liveries = list(dict.fromkeys((unit.side, unit.style) for unit in pack.units))
    units = sorted(pack.units, key=lambda unit: (footprint(unit), liveries.index((unit.side, unit.style))))
    two_sided = any(len(unit.faces) > 1 for unit in units)
    pieces = [(unit.label, piece) for unit in units for piece in _unit_cutouts(art, unit, counter, two_sided)]
    markers = [m for m in pack.markers for _ in range(1 if art.extent(m) else MARKER_COPIES)]
    for marker in sorted((*markers, *map(track_marker, pack.tracks)), key=lambda m: art.extent(m) or (0, 0)):
        pieces.append((marker.name, _marker_cutout(art, marker, counter, two_sided)))
    fitting = [piece for _, piece in pieces if fits(piece.size, PAPERS[paper])]
    pages = sheet_pages(pack.title, fitting, PAPERS[paper], art.fonts)
    left_out = [name for name, piece in pieces if not fits(piece.size, PAPERS[paper])]
    return Sheets(write_pdf(f"{pack.title}: counters", pages, lossless=True), left_out)


def map_pdf(art: Artwork, paper: str, counter: float) -> bytes:
    """The board at the size that suits counters `counter` wide. A tabletop is life-size."""
    board = art.board
    pixel = _ON_A_TABLE if art.tabletop else counter / board.counter
    sharp = 1 if board.picture else pixel * _MAP_DPI / 25.4
    picture = art.board_image(min(sharp, sqrt(MOST_PIXELS / board.size[0] / board.size[1])))
    size = board.size[0] * pixel, board.size[1] * pixel
    title = " · ".join(filter(None, (art.pack.title, board.legend.notice)))
    pages = tile_pages(title, picture, size, PAPERS[paper], art.fonts)
    return write_pdf(f"{art.pack.title}: map", pages, lossless=False)


def cards_pdf(art: Artwork, paper: str) -> bytes:
    size = CARD[0] * _CARD_PIXEL, CARD[1] * _CARD_PIXEL
    pieces = []
    for deck, cards in art.pack.decks.items():
        back = cache(partial(art.card_back_image, deck, _CARD_ZOOM, bleed=True))
        pieces += [
            Cutout(size, partial(art.card_image, card, _CARD_ZOOM, bleed=True), back) for card in cards
        ]
    pages = sheet_pages(art.pack.title, pieces, PAPERS[paper], art.fonts)
    return write_pdf(f"{art.pack.title}: cards", pages, lossless=True)


def charts_pdf(art: Artwork, paper: str) -> bytes:
    title = f"{art.pack.title}: charts"
    pages = chart_pages(title, map(table_of, art.pack.charts.values()), PAPERS[paper], art.fonts)
    with explained("Split or shorten the largest chart."):
        return write_pdf(title, pages, lossless=True)


def order_of_battle_pdf(art: Artwork, scenarios: Sequence[Scenario], paper: str, counter: float) -> bytes:
    """Each side of each scenario starts a page."""
    pack = art.pack

    def pages() -> Iterator[Page]:
        for scenario in scenarios:
            for side, groups in order_of_battle(pack, scenario.id).items():
                forces = [
                    Force(
                        heading,
                        [(partial(art.unit_image, u, face, zoom=_zoom(art)), at) for u, face, at in units],
                    )
                    for heading, units in groups.items()
                ]
                title = f"{pack.side_name(side)}: {scenario.title}"
                yield from force_pages(pack.title, title, forces, counter, PAPERS[paper], art.fonts)

    return write_pdf(f"{pack.title}: order of battle", pages(), lossless=True)


def _zoom(art: Artwork) -> float:
    return _COUNTER_PIXELS / art.board.counter


def _pictures(art: Artwork, zoom: float) -> Iterator[tuple[str, str, str, Image.Image]]:
    for unit in art.pack.units:
        yield "units", unit.id, "", _named(art, unit, zoom)
        for face in range(1, len(unit.faces)):
            yield (
                "units",
                unit.id,
                "-back" if face == 1 else f"-face-{face + 1}",
                art.unit_image(unit, face, zoom=zoom),
            )
    for marker in (*art.pack.markers, *map(track_marker, art.pack.tracks)):
        yield "markers", marker.id, "", art.marker_image(marker, zoom=zoom)


def _named(art: Artwork, unit: Unit, zoom: float, *, bleed: bool = False) -> Image.Image:
    """A unit's front. A figure seen from above says nothing of itself, so it gets a label."""
    picture = art.unit_image(unit, zoom=zoom, bleed=bleed)
    if footprint(unit):
        tag = art.name_tag(unit, zoom)
        Pen(picture).stamp(tag, (picture.width / 2, picture.height - tag.height / 2))
    return picture


def _unit_cutouts(art: Artwork, unit: Unit, counter: float, two_sided: bool) -> Iterator[Cutout]:
    """A counter has two faces, so a unit with more takes several."""
    zoom, livery = _zoom(art), face_of(art.pack, unit).livery
    width, colour = (footprint(unit) * _ON_A_TABLE, "") if footprint(unit) else (counter, livery.colour)
    faces: list[Callable[[], Image.Image]] = [partial(_named, art, unit, zoom, bleed=True)]
    faces += (partial(art.unit_image, unit, n, zoom=zoom, bleed=True) for n in range(1, len(unit.faces)))
    plain = partial(draw_reverse, livery, _COUNTER_PIXELS / COUNTER) if two_sided and colour else None
    for front, back in zip_longest(faces[::2], faces[1::2]):
        yield Cutout((width, width), front, back or plain, colour)


def _marker_cutout(art: Artwork, marker: Marker, counter: float, two_sided: bool) -> Cutout:
    draw = partial(art.marker_image, marker, zoom=_zoom(art), bleed=True)
    if not art.extent(marker):
        return Cutout((counter, counter), draw, draw if two_sided else None, marker.colour)
    width, depth = art.marker_image(marker).size
    return Cutout((width / art.scale * _ON_A_TABLE, depth / art.scale * _ON_A_TABLE), draw)
