"""A game's pictures, drawn from its pack or taken from the pack's own images."""

from collections.abc import Container, Sequence
from functools import cached_property
from pathlib import Path

from PIL import Image

from exporters.art.areas import AREA_COLOURS
from exporters.art.cards import draw_card, draw_card_back
from exporters.art.charts import draw_chart
from exporters.art.colours import FRAME, GOLD, PAPER, RED, WHITE
from exporters.art.counters import (
    draw_airfield,
    draw_counter,
    draw_marker,
    draw_reminder,
    draw_tag,
    draw_track_frame,
)
from exporters.art.drawing_png import drawing_png, palette_png
from exporters.art.figures import draw_figure
from exporters.art.hexmap import draw_hex_map
from exporters.art.images import fitted, png, read_picture
from exporters.art.layout import HEX, INCH
from exporters.art.lines import LINE_COLOURS
from exporters.art.panel import draw_margin, draw_panel
from exporters.art.pen import Pen
from exporters.art.records import (
    CARD,
    COUNTER,
    CardFace,
    Cell,
    Feature,
    HexMap,
    Kind,
    MapHex,
    Pixel,
    Point,
    Table,
)
from exporters.art.symbols import words
from exporters.art.tabletop import draw_rulers, draw_tabletop, draw_terrain_piece
from exporters.art.tracing import draw_tracing
from pbem.engine.pack import Card, Chart, Map, Marker, Pack, Place, Tabletop, Track, Unit
from pbem.engine.packs import pack_image
from pbem.engine.packs.stand_ins import stand_in_hexes, stand_in_part
from pbem.vassal.board import explained, lay_out
from pbem.vassal.legend import face_of, kinds_of, kinds_on, own_icon
from pbem.vassal.own_art import fonts_of
from pbem.vassal.scans import scan_image

_DECK_COLOURS = ("#8c3b36", "#2f4f7f", "#3f6340", "#6b4a7e", "#8a6420")
_ON_A_TABLE = 1.9
"""How much larger labels are there, since a table is seen whole."""
_BESIDE_A_FIGURE = 26
"""From its centre to a tag, which must touch even the smallest base."""
_LARGEST_PIECE = 24 * INCH
_PIECE_PATTERNS = {"bunker": "building", "hill": "hills", "foxholes": "crater"}


class Artwork:
    """`folders` are where the pack's own images may be. One that is not there is drawn instead.

    Stand-ins are drawn over the pack's picture of its map, and with `shows_data` all its data is.

    Methods named `..._image` give a Pillow picture; the others give PNG bytes.
    """

    def __init__(
        self,
        pack: Pack,
        folders: Sequence[Path] = (),
        tabletop: Tabletop | None = None,
        *,
        shows_data: bool = False,
    ) -> None:
        self.pack = pack
        self.folders = folders
        self.tabletop = tabletop
        self.board = lay_out(pack, folders, tabletop, shows_data=shows_data)
        self._shows_data = shows_data
        self.scale = self.board.counter / COUNTER
        self._tag_scale = self.scale * (_ON_A_TABLE if tabletop else 1)
        self.fonts = fonts_of(pack, folders)

    def face(self, unit: Unit, face: int) -> bytes:
        return drawing_png(self.unit_image(unit, face))

    def marker(self, marker: Marker) -> bytes:
        return drawing_png(self.marker_image(marker))

    def track_marker(self, track: Track) -> bytes:
        """A frame, so that the box still shows its value."""
        return drawing_png(draw_track_frame(self.scale))

    def badge(self, marker: Marker) -> bytes:
        """An overlay for a unit that carries the marker. Any six in a row have different spots."""
        ids = [other.id for other in self.pack.markers]
        slot = ids.index(marker.id) % 6 if marker.id in ids else 0
        return self._overlay(self.marker_tag(marker), slot // 3, slot % 3)

    def number(self, name: str, value: int) -> bytes:
        """An overlay for a number that a unit carries."""
        return self._overlay(self.number_tag(name, value), name == "pins", 4)

    def chart(self, chart: Chart) -> bytes:
        return drawing_png(self.chart_image(chart))

    def board_png(self) -> bytes:
        picture = self.board_image()
        return png(picture) if self.board.picture else palette_png(picture)

    def unit_image(self, unit: Unit, face: int = 0, *, zoom: float = 1, bleed: bool = False) -> Image.Image:
        """One of `Unit.faces`."""
        scale = self.scale * zoom
        diameter = footprint(unit)
        size = round((diameter or COUNTER) * scale)
        if own := self._own(unit.faces[face][1], (size, size)):
            return own
        look = face_of(self.pack, unit, face, self.folders)
        if diameter:
            return draw_figure(look, diameter, scale)
        with explained():
            return draw_counter(look, self.fonts, scale, bleed=bleed)

    def marker_image(self, marker: Marker, *, zoom: float = 1, bleed: bool = False) -> Image.Image:
        scale = self.scale * zoom
        extent = self.extent(marker)
        width, depth = extent or (COUNTER, COUNTER)
        if own := self._own(marker.image, (round(width * scale), round(depth * scale))):
            return own
        text = marker.text or marker.name
        if _is_airfield(marker) and not bleed:
            return draw_airfield(scale)
        if marker.id in self._reminders and not bleed:
            return draw_reminder(text, marker.colour, self.fonts, scale)
        if not extent:
            icon, scale = own_icon(self.folders, marker.icon), scale * (1.4 if self.tabletop else 1)
            with explained():
                return draw_marker(text, marker.colour, self.fonts, scale, icon=icon, bleed=bleed)
        patterns = (_PIECE_PATTERNS.get(word, word) for word in words(marker.id))
        pattern = next((name for name in patterns if name in AREA_COLOURS or name in LINE_COLOURS), "clear")
        return draw_terrain_piece(
            Kind(marker.name, pattern, marker.colour),
            text,
            extent,
            self.fonts,
            scale,
            is_cleared="cleared" in words(marker.id),
        )

    def card_image(self, card: Card, zoom: float = 1, *, bleed: bool = False) -> Image.Image:
        if own := self._own(card.image, (round(CARD[0] * zoom), round(CARD[1] * zoom))):
            return own
        colour, icon = card.colour or self._deck_colour(card.deck), own_icon(self.folders, card.icon)
        face = CardFace(card.deck, card.title, colour, card.value, card.text, icon)
        with explained():
            return draw_card(face, self.fonts, zoom, bleed=bleed)

    def card_back_image(self, deck: str, zoom: float = 1, *, bleed: bool = False) -> Image.Image:
        return draw_card_back(self.pack.title, deck, self._deck_colour(deck), self.fonts, zoom, bleed=bleed)

    def extent(self, marker: Marker) -> Point | None:
        """The size at 100% of a marker that is terrain on a tabletop."""
        sizes = self.pack.data.get("marker_inches")
        match sizes.get(marker.id) if isinstance(sizes, dict) else None:
            case [width, depth] if _inches(width) and _inches(depth):
                return _inches(width), _inches(depth)
        return None

    def marker_tag(self, marker: Marker) -> Image.Image:
        text = marker.text or marker.name
        if self.tabletop:
            return draw_tag(text, marker.colour, self.fonts, self._tag_scale)
        if _is_airfield(marker):
            return draw_airfield(self.scale * 0.42)
        if len(text) > 5:
            parts = text.split()
            text = "".join(part[0] for part in parts).upper() if len(parts) > 1 else text[:4]
        return draw_tag(text, marker.colour, self.fonts, self.scale, 35)

    def number_tag(self, name: str, value: int) -> Image.Image:
        caption = name.removesuffix("s") if value == 1 else name
        return draw_tag(
            f"{value} {caption}", RED if name == "pins" else WHITE, self.fonts, self._tag_scale, 48
        )

    def name_tag(self, unit: Unit, zoom: float = 1, note: str = "") -> Image.Image:
        text = f"{unit.label} {note}".rstrip()
        return draw_tag(text, FRAME, self.fonts, self._tag_scale * zoom, max(footprint(unit) - 4, 68))

    def chart_image(self, chart: Chart, zoom: float = 1) -> Image.Image:
        with explained(f"Split or shorten the chart {chart.title}."):
            return draw_chart(table_of(chart), self.fonts, zoom)

    def board_image(self, zoom: float = 1) -> Image.Image:
        return self._draw_board(Pen.blank(*self.board.size, zoom, PAPER))

    def board_part(self, corner: Pixel, size: Pixel) -> Image.Image:
        """What `board_image` has there, for much less work."""
        return self._draw_board(Pen.blank(*size, 1, PAPER).at((-corner[0], -corner[1])))

    @cached_property
    def _reminders(self) -> Container[str]:
        from pbem.rules import SYSTEMS, rules_system

        return rules_system(self.pack.system).reminders if self.pack.system in SYSTEMS else ()

    def _draw_board(self, pen: Pen) -> Image.Image:
        board, zoom = self.board, pen.scale
        if board.picture:
            picture = scan_image(board)
            size = round(picture.width * zoom), round(picture.height * zoom)
            pen.stamp(
                picture.resize(size, Image.Resampling.LANCZOS), (board.field[2] / 2, board.field[3] / 2)
            )
            self._trace(pen)
        else:
            if self.tabletop:
                draw_tabletop(pen, *self._table(self.tabletop), self.fonts, board.field)
            elif self.pack.map and board.grid:
                draw_hex_map(pen, self._hex_map(self.pack.map), board.grid, self.fonts, board.field)
            else:
                pen.rectangle(board.field, AREA_COLOURS["clear"])
            draw_margin(pen, board.field, board.size, board.legend, self.fonts)
            if self.tabletop:
                draw_rulers(pen, board.field, self.fonts)
        if pen.view()[3] > board.panel_top:
            with explained():
                draw_panel(pen.at((0, board.panel_top), self.scale), board.panel, board.legend, self.fonts)
        return pen.image

    def _trace(self, pen: Pen) -> None:
        map, board = self.pack.map, self.board
        assert map and board.grid
        if traced := map if self._shows_data else stand_in_part(map):
            stand_ins = {board.centres[hex] for hex in stand_in_hexes(map)}
            draw_tracing(pen, self._hex_map(traced), board.grid, self.fonts, stand_ins)

    def _deck_colour(self, deck: str) -> str:
        """Its cards' if they all have one, so that a back tells nothing of its card."""
        colour, *others = {card.colour for card in self.pack.decks[deck]}
        usual = _DECK_COLOURS[list(self.pack.decks).index(deck) % len(_DECK_COLOURS)]
        return colour if colour and not others else usual

    def _own(self, name: str, size: tuple[int, int]) -> Image.Image | None:
        path = pack_image(self.folders, name) if name else None
        with explained():
            return fitted(read_picture(path, self.fonts), size) if path else None

    def _overlay(self, tag: Image.Image, column: int, row: int) -> bytes:
        """A transparent picture, centred on the piece, with the tag against its left or right side."""
        (across, down), pitch = ((120, 48), 30) if self.tabletop else ((COUNTER / 2, COUNTER / 2), 16)
        pen = Pen.centred(2 * across, 2 * down, self.scale)
        half = tag.width / self.scale / 2
        x = min(across - half, _BESIDE_A_FIGURE + half) * (1 if column else -1)
        y = pitch * (row + 0.53) - down + (24 if row > 2 else 0)
        pen.stamp(tag, (x, min(y, down - pitch * 0.53)))
        return drawing_png(pen.image)

    def _table(self, table: Tabletop) -> tuple[Kind, list[Feature]]:
        kinds = kinds_of(self.pack, kinds_on(table))
        return kinds[table.base], self._shapes(table, kinds, (INCH / 100, INCH / 100))

    def _hex_map(self, board: Map) -> HexMap:
        kinds, centres = kinds_of(self.pack, kinds_on(board)), self.board.centres
        hexes = []
        for hex, centre in centres.items():
            place = board.places.get(hex, Place())
            terrain = tuple(kinds[kind] for kind in board.terrain(hex))
            hexes.append(
                MapHex(centre, hex, terrain, place.name, place.stars, place.extra.get("name_side", ""))
            )
        # Columns stand a whole number of pixels apart, which stretches the map a hair along one axis.
        along = (self.board.grid.dx if self.board.grid else 0) / 3**0.5 / 50
        return HexMap(
            kinds[board.base],
            tuple(hexes),
            tuple(Feature(kinds[r.kind], tuple(centres[hex] for hex in r.hexes)) for r in board.routes),
            tuple(Feature(kinds[s.kind], tuple(centres[hex] for hex in s.hexes)) for s in board.hexsides),
            tuple(
                self._shapes(board, kinds, (HEX / 100, along) if board.grid.pointy else (along, HEX / 100))
            ),
        )

    def _shapes(self, board: Map | Tabletop, kinds: dict[str, Kind], unit: Point) -> list[Feature]:
        left, top = self.board.origin
        return [
            Feature(
                kinds[shape.kind],
                tuple((left + x * unit[0], top + y * unit[1]) for x, y in shape.points),
                shape.name,
                shape.closed,
            )
            for shape in board.shapes
        ]


def footprint(unit: Unit) -> float:
    """The width at 100% of the round base of a figure for a tabletop; 0 for a cardboard counter."""
    return _inches(unit.extra.get("footprint"))


def track_marker(track: Track) -> Marker:
    return Marker(f"track {track.id}", track.name, GOLD)


def table_of(chart: Chart) -> Table:
    heading = tuple(Cell(text) for text in (chart.corner, *chart.columns))
    rows = (
        (Cell(name), *(Cell(entry.text, entry.provenance == "stand-in") for entry in row))
        for name, row in chart.rows.items()
    )
    return Table(chart.title, (heading, *rows), chart.notes)


def _is_airfield(marker: Marker) -> bool:
    return marker.id == "airfield" and not marker.icon


def _inches(value: object) -> float:
    """A length in inches as pixels; 0 if it is none that could be drawn."""
    try:
        pixels = float(str(value)) * INCH
    except ValueError:
        return 0
    return pixels if 4 <= pixels <= _LARGEST_PIECE else 0
