"""The map and the counters as a browser takes them. Each is drawn once, and kept in a folder."""

from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from hashlib import sha256
from importlib.metadata import version
from itertools import product
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from exporters.art.drawing_png import drawing_png
from exporters.art.images import jpeg
from exporters.art.records import Pixel
from pbem.engine.game import Game
from pbem.engine.pack import Unit
from pbem.engine.position import Mark, Piece, Position
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.vassal.artwork import Artwork
from pbem.vassal.snapshot import marker_named, marker_of, tags_of

_TILE = 512
_SPRITES = "sprites.json"


class Tile(Struct, frozen=True):
    name: str
    at: Pixel
    size: Pixel
    is_drawn: bool = False


class Layout(Struct, frozen=True):
    """Where everything lies on the board, in pixels."""

    key: str
    """It changes whenever the pictures do."""
    size: Pixel
    field: tuple[int, int, int, int]
    tiles: list[Tile]
    centres: dict[str, Pixel]
    corners: list[tuple[float, float]]
    """Of a hex, from its centre."""
    pixels_per_inch: int
    """Of a tabletop; 0 on any other board."""
    notice: str


class Sprite(Struct, frozen=True):
    href: str
    width: int
    height: int


class Token(Struct, frozen=True):
    """A unit or a marker. Its pictures are names for `Pictures.sprites`."""

    key: str
    """The same from one position to the next."""
    name: str
    place: str
    sprite: str
    unit: str = ""
    side: str = ""
    facing: int = 0
    tags: tuple[str, ...] = ()
    is_secret: bool = False
    """The opponent does not see it."""


class Pictures:
    def __init__(self, game: Game[Any], folders: Sequence[Path], cache: Path) -> None:
        self._art = Artwork(game.pack, folders, game.tabletop())
        own = [(path.name, path.stat().st_size) for folder in folders for path in sorted(folder.glob("*"))]
        self.key = _digest(version("pbem"), _TILE, game.pack, game.tabletop(), own)
        self._folder = cache / self.key
        self._painting = Lock()
        self._drawers: dict[str, Callable[[], Image.Image]] = {}
        self._tokens: dict[bytes, Token] = {}
        try:
            self._sprites = msgspec.json.decode(
                (self._folder / _SPRITES).read_bytes(), type=dict[str, Sprite]
            )
        except (FileNotFoundError, msgspec.DecodeError):
            self._sprites = {}

    def fits(self, game: Game[Any]) -> bool:
        """Players may agree to change a tabletop."""
        return game.tabletop() == self._art.tabletop

    def layout(self) -> Layout:
        board, corners = self._art.board, []
        if grid := board.grid:
            steps = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
            corners = [(u * grid.dx / 3, v * grid.dy / 2) for u, v in steps]
            corners = [(y, x) for x, y in corners] if grid.sideways else corners
        return Layout(
            self.key,
            board.size,
            board.field,
            [replace(tile, is_drawn=not self._lacks(tile)) for tile in self._tiles.values()],
            board.centres,
            corners,
            board.pixels_per_inch,
            board.legend.notice,
        )

    def tile(self, name: str) -> bytes:
        """A part of the board, as a JPEG."""
        self.paint([name])
        return (self._folder / name).read_bytes()

    def paint(self, names: Sequence[str]) -> None:
        """Draw any of these tiles that are not kept yet. Neighbours take much less work together."""
        tiles = self._tiles
        if unknown := next((name for name in names if name not in tiles), None):
            raise PbemError(f"The map has no part called {unknown!r}.", "Load the page again.")
        if not any(self._lacks(tiles[name]) for name in names):
            return
        with self._painting:
            # A scan is read whole, however little of it is wanted.
            wanted = tiles.values() if self._art.board.picture else (tiles[name] for name in names)
            if lacking := list(filter(self._lacks, wanted)):
                self._paint(lacking)

    def tokens(self, game: Game[Any], position: Position, secrets: Sequence[Mark]) -> list[Token]:
        """All that is on the map or in a box, the bottom of each stack first, and the player's secrets."""
        units = {unit.id: unit for unit in game.units()}
        tokens, laid = [], Counter[object]()
        for mark in (*position.marks, *secrets):
            marker = marker_of(game.pack, mark)
            laid[mark] += 1
            sprite = self._name(partial(self._art.marker_image, marker), marker)
            token = Token(f"{marker.id} {mark.place} {laid[mark]}", marker.name, mark.place, sprite)
            tokens.append(_secret(token) if mark in secrets else token)
        return tokens + [self._token(it, units[it.unit]) for it in position.pieces if it.unit in units]

    def sprites(self, names: Iterable[str]) -> dict[str, Sprite]:
        """Those of tokens that have been given out."""
        known = [name for name in names if name in self._drawers]
        if undrawn := [name for name in known if name not in self._sprites]:
            self._sprites |= {name: _sprite(self._drawers[name]()) for name in undrawn}
            write_file(self._folder / _SPRITES, msgspec.json.encode(self._sprites))
        return {name: self._sprites[name] for name in known}

    def _token(self, piece: Piece, unit: Unit) -> Token:
        state = msgspec.json.encode((piece, unit))
        if state not in self._tokens:
            shown = unit.face(piece.losses)
            sprite = self._name(partial(self._art.unit_image, unit, shown), unit, shown)
            tags = tuple(self._name(tag.copy, tag.tobytes()) for tag in tags_of(self._art, piece, unit))
            title = "" if self._art.tabletop else unit.type
            marks = (marker_named(self._art.pack, id).name for id in piece.marks)
            face = " ".join(filter(None, (unit.label, title, unit.factors(piece.losses))))
            name = ", ".join((face, *marks))
            self._tokens[state] = Token(
                unit.id, name, piece.place, sprite, unit.id, unit.side, piece.facing, tags
            )
        return self._tokens[state]

    def _name(self, draw: Callable[[], Image.Image], *looks: object) -> str:
        name = _digest(self.key, *looks)
        self._drawers[name] = draw
        return name

    @cached_property
    def _tiles(self) -> dict[str, Tile]:
        """By name. They overlap a little, so that no seam shows at any zoom."""
        width, height = self._art.board.size
        tiles = (
            Tile(f"{x}-{y}.jpg", (x, y), (min(_TILE + 8, width - x), min(_TILE + 8, height - y)))
            for y, x in product(range(0, height, _TILE), range(0, width, _TILE))
        )
        return {tile.name: tile for tile in tiles}

    def _lacks(self, tile: Tile) -> bool:
        return not (self._folder / tile.name).exists()

    def _paint(self, tiles: Sequence[Tile]) -> None:
        left, top = (min(tile.at[axis] for tile in tiles) for axis in (0, 1))
        right, bottom = (max(tile.at[axis] + tile.size[axis] for tile in tiles) for axis in (0, 1))
        part = self._art.board_part((left, top), (right - left, bottom - top))
        for tile in tiles:
            x, y, (width, height) = tile.at[0] - left, tile.at[1] - top, tile.size
            write_file(self._folder / tile.name, jpeg(part.crop((x, y, x + width, y + height)), 88))


def _secret(token: Token) -> Token:
    return replace(token, key=f"secret {token.key}", name=f"{token.name}: only you see this", is_secret=True)


def _sprite(picture: Image.Image) -> Sprite:
    data = b64encode(drawing_png(picture.convert("RGBA"))).decode()
    return Sprite(f"data:image/png;base64,{data}", *picture.size)


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]
