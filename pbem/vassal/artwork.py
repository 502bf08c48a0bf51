"""A game's pictures, drawn from its pack or taken from the pack's own images."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from exporters.art.areas import AREA_COLOURS
from exporters.art.charts import draw_chart
from exporters.art.colours import FRAME, GOLD, PAPER, RED, WHITE
from exporters.art.counters import draw_counter, draw_marker, draw_tag
from exporters.art.figures import draw_figure
from exporters.art.hexmap import draw_hex_map
from exporters.art.images import fitted, png, read_picture, with_palette
from exporters.art.layout import HEX, INCH
from exporters.art.lettering import Font, Fonts
from exporters.art.lines import LINE_COLOURS
from exporters.art.panel import draw_margin, draw_panel
from exporters.art.pen import Pen
from exporters.art.records import COUNTER, ArtError, Cell, Feature, HexMap, Kind, MapHex, Pixel, Point, Table
from exporters.art.symbols import words
from exporters.art.tabletop import draw_rulers, draw_tabletop, draw_terrain_piece
from exporters.art.tracing import draw_tracing
from pbem.engine.pack import Chart, Map, Marker, Pack, Tabletop, Track, Unit
from pbem.engine.packs import BadPack, pack_image
from pbem.engine.packs.faults import Fault, Origin
from pbem.engine.packs.images import image_names
from pbem.engine.packs.stand_ins import stand_in_hexes, stand_in_part
from pbem.resources import ASSETS
from pbem.vassal.board import SAVE_AGAIN, explained, lay_out
from pbem.vassal.legend import face_of, kinds_of, kinds_on
from pbem.vassal.scans import picture_faults, scan_image

FONTS = Fonts(
    *(Font(ASSETS / "fonts" / f"RobotoCondensed-{n}.ttf") for n in ("Medium", "Bold", "MediumItalic"))
)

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

    def front(self, unit: Unit) -> bytes:
        return png(self.unit_image(unit))

    def back(self, unit: Unit) -> bytes | None:
        return png(self.unit_image(unit, back=True)) if has_back(unit) else None

    def marker(self, marker: Marker) -> bytes:
        return png(self.marker_image(marker))

    def track_marker(self, track: Track) -> bytes:
        return self.marker(track_marker(track))

    def badge(self, marker: Marker) -> bytes:
        """An overlay for a unit that carries the marker. Any six in a row have different spots."""
        ids = [other.id for other in self.pack.markers]
        slot = ids.index(marker.id) % 6 if marker.id in ids else 0
        return self._overlay(self.marker_tag(marker), slot // 3, slot % 3)

    def number(self, name: str, value: int) -> bytes:
        """An overlay for a number that a unit carries."""
        return self._overlay(self.number_tag(name, value), name == "pins", 4)

    def chart(self, chart: Chart) -> bytes:
        return png(chart_image(chart))

    def board_png(self) -> bytes:
        picture = self.board_image()
        return png(picture if self.board.picture else with_palette(picture))

    def unit_image(
        self, unit: Unit, *, back: bool = False, zoom: float = 1, bleed: bool = False
    ) -> Image.Image:
        scale = self.scale * zoom
        diameter = footprint(unit)
        size = round((diameter or COUNTER) * scale)
        if own := self._own(unit.back_image if back else unit.image, (size, size)):
            return own
        face = face_of(self.pack, unit, back=back)
        return (
            draw_figure(face, diameter, scale) if diameter else draw_counter(face, FONTS, scale, bleed=bleed)
        )

    def marker_image(self, marker: Marker, *, zoom: float = 1, bleed: bool = False) -> Image.Image:
        scale = self.scale * zoom
        extent = self.extent(marker)
        width, depth = extent or (COUNTER, COUNTER)
        if own := self._own(marker.image, (round(width * scale), round(depth * scale))):
            return own
        text = marker.text or marker.name
        if not extent:
            return draw_marker(text, marker.colour, FONTS, scale, bleed=bleed)
        patterns = (_PIECE_PATTERNS.get(word, word) for word in words(marker.id))
        pattern = next((name for name in patterns if name in AREA_COLOURS or name in LINE_COLOURS), "clear")
        return draw_terrain_piece(Kind(marker.name, pattern, marker.colour), text, extent, FONTS, scale)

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
            return draw_tag(text, marker.colour, FONTS, self.scale)
        if len(text) > 5:
            parts = text.split()
            text = "".join(part[0] for part in parts).upper() if len(parts) > 1 else text[:4]
        return draw_tag(text, marker.colour, FONTS, self.scale, 35)

    def number_tag(self, name: str, value: int) -> Image.Image:
        caption = {"men": "man", "pins": "pin"}.get(name, name) if value == 1 else name
        return draw_tag(f"{value} {caption}", RED if name == "pins" else WHITE, FONTS, self.scale, 48)

    def name_tag(self, unit: Unit, zoom: float = 1) -> Image.Image:
        return draw_tag(unit.label, FRAME, FONTS, self.scale * zoom, max(footprint(unit) - 4, 68))

    def board_image(self, zoom: float = 1) -> Image.Image:
        return self._draw_board(Pen.blank(*self.board.size, zoom, PAPER))

    def board_part(self, corner: Pixel, size: Pixel) -> Image.Image:
        """What `board_image` has there, for much less work."""
        return self._draw_board(Pen.blank(*size, 1, PAPER).at((-corner[0], -corner[1])))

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
                draw_tabletop(pen, *self._table(self.tabletop), FONTS, board.field)
            elif self.pack.map and board.grid:
                draw_hex_map(pen, self._hex_map(self.pack.map), board.grid, FONTS, board.field)
            else:
                pen.rectangle(board.field, AREA_COLOURS["clear"])
            draw_margin(pen, board.field, board.size, board.legend, FONTS)
            if self.tabletop:
                draw_rulers(pen, board.field, FONTS)
        if pen.view()[3] > board.panel_top:
            draw_panel(pen.at((0, board.panel_top), self.scale), board.panel, board.legend, FONTS)
        return pen.image

    def _trace(self, pen: Pen) -> None:
        map, board = self.pack.map, self.board
        assert map and board.grid
        if traced := map if self._shows_data else stand_in_part(map):
            stand_ins = {board.centres[hex] for hex in stand_in_hexes(map)}
            draw_tracing(pen, self._hex_map(traced), board.grid, FONTS, stand_ins)

    def _own(self, name: str, size: tuple[int, int]) -> Image.Image | None:
        path = pack_image(self.folders, name) if name else None
        with explained():
            return fitted(read_picture(path), size) if path else None

    def _overlay(self, tag: Image.Image, column: int, row: int) -> bytes:
        """A transparent picture, centred on the piece, with the tag against its left or right side."""
        half = 52 if self.tabletop else COUNTER / 2
        pen = Pen.centred(2 * half, 2 * half, self.scale)
        x = (half - tag.width / self.scale / 2) * (1 if column else -1)
        pen.stamp(tag, (x, min(8.5 - half + 16 * row + 24 * (row > 2), half - 8.5)))
        return png(pen.image)

    def _table(self, table: Tabletop) -> tuple[Kind, list[Feature]]:
        kinds = kinds_of(self.pack, kinds_on(table))
        return kinds[table.base], self._shapes(table, kinds, (INCH / 100, INCH / 100))

    def _hex_map(self, board: Map) -> HexMap:
        kinds, centres = kinds_of(self.pack, kinds_on(board)), self.board.centres
        hexes = []
        for hex, centre in centres.items():
            place = board.places.get(hex)
            terrain = tuple(kinds[kind] for kind in board.terrain(hex))
            hexes.append(
                MapHex(centre, hex, terrain, place.name if place else "", place.stars if place else 0)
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


def check_pictures(pack: Pack, folders: Sequence[Path]) -> None:
    """Raise `BadPack` unless each of the pack's own pictures can be read and its map's holds the grid."""
    faults = []
    for name in dict.fromkeys(name for _, name in image_names(pack)):
        if path := pack_image(folders, name):
            try:
                read_picture(path)
            except ArtError as error:
                faults.append(Fault(Origin(name), str(error).replace(str(path), "the file"), SAVE_AGAIN))
    if not faults and pack.map and (path := lay_out(pack, folders).picture):
        faults += picture_faults(pack.map, read_picture(path))
    if faults:
        raise BadPack(faults)


def has_back(unit: Unit) -> bool:
    return bool(unit.back or unit.back_image)


def footprint(unit: Unit) -> float:
    """The width at 100% of the round base of a figure for a tabletop; 0 for a cardboard counter."""
    return _inches(unit.extra.get("footprint"))


def track_marker(track: Track) -> Marker:
    return Marker(f"track {track.id}", track.name, GOLD)


def chart_image(chart: Chart, zoom: float = 1) -> Image.Image:
    heading = tuple(Cell(text) for text in (chart.corner, *chart.columns))
    rows = (
        (Cell(name), *(Cell(entry.text, entry.provenance == "stand-in") for entry in row))
        for name, row in chart.rows.items()
    )
    with explained(f"Split or shorten the chart {chart.title}."):
        return draw_chart(Table(chart.title, (heading, *rows), chart.notes), FONTS, zoom)


def _inches(value: object) -> float:
    """A length in inches as pixels; 0 if it is none that could be drawn."""
    try:
        pixels = float(str(value)) * INCH
    except ValueError:
        return 0
    return pixels if 4 <= pixels <= _LARGEST_PIECE else 0
