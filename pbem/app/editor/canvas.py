"""The sheet that the editor shows: the grid at one size, over the straightened picture if there is one."""

from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import product
from math import ceil
from pathlib import Path
from threading import Lock

import msgspec
from msgspec import Struct
from PIL import Image, ImageDraw

from exporters.art.images import jpeg, picture_size, read_picture
from exporters.art.layout import HEX, HexGrid
from exporters.art.records import Pixel
from exporters.art.scans import straightened
from pbem.app.editor.project import Project
from pbem.app.editor.proposals import Look, looks_of
from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Picture
from pbem.engine.packs import pack_image
from pbem.engine.packs.anchors import Point, Projection, middle_of, projection_of
from pbem.engine.packs.check_map import picture_flaws
from pbem.errors import PbemError
from pbem.vassal.board import explained

_MARGIN = 1.5
"""In hexes."""
_TILE = 1024
_THUMBNAIL = 120
_AS_IT_IS = Projection(1, 0, 0, 0, 1, 0)
_decoding = Lock()


class Layout(Struct, frozen=True):
    key: str
    """It changes whenever anything else here does."""
    size: Pixel
    tiles: list[tuple[int, int, int, int]]
    """Left, top, width and height."""
    centres: dict[Hex, Pixel]
    corners: list[Point]
    """Of a hex, from its centre."""


class Canvas:
    """With no grid, it shows a picture as it is, for anchors to be placed on."""

    def __init__(self, key: str, grid: Grid | None, path: Path | None, picture: Picture | None) -> None:
        self.key, self._grid, self._path = key, grid, path
        self.projection = projection_of(grid, picture.anchors) if grid and picture else _AS_IT_IS

    @property
    def has_picture(self) -> bool:
        return self._path is not None

    @property
    def picture(self) -> Image.Image:
        if self._path is None:
            raise PbemError("The map has no picture.", "Give it a scan or a module first.")
        return decoded(self._path)

    def layout(self) -> Layout:
        grid, (width, height) = self._grid, self._size()
        tiles = [
            (x, y, min(_TILE + 4, width - x), min(_TILE + 4, height - y))
            for y, x in product(range(0, height, _TILE), range(0, width, _TILE))
        ]
        centres = {hex: to_pixel(grid.centre(hex)) for hex in grid.cells} if grid else {}
        return Layout(self.key, (width, height), tiles if self._path else [], centres, self._corners())

    def tile(self, x: int, y: int) -> bytes:
        width, height = self._size()
        if not (0 <= x < width and 0 <= y < height):
            raise PbemError("The map has no such part.", "Load the page again.")
        return jpeg(self._part((x, y), (min(_TILE + 4, width - x), min(_TILE + 4, height - y))), 85)

    def thumbnail(self, hex: Hex) -> bytes:
        """A hex with a little of its neighbours, which are dimmed."""
        if not (self._grid and hex in self._grid.cells):
            raise PbemError(f"The map has no hex {hex!r}.", "Load the page again.")
        (x, y), half = to_pixel(self._grid.centre(hex)), _THUMBNAIL // 2
        part = self._part((x - half, y - half), (_THUMBNAIL, _THUMBNAIL))
        veil = Image.new("L", part.size, 130)
        ImageDraw.Draw(veil).polygon([(half + dx, half + dy) for dx, dy in self._corners()], 0)
        part.paste("white", mask=veil)
        return jpeg(part, 85)

    @cached_property
    def looks(self) -> dict[Hex, Look]:
        assert self._grid
        return looks_of(self.picture, self.projection, self._grid)

    def _size(self) -> Pixel:
        if self._grid:
            width, height = (ceil(2 * (half + _MARGIN + 0.25) * HEX) for half in middle_of(self._grid))
            return width, height
        assert self._path
        with explained():
            return picture_size(self._path)

    def _corners(self) -> list[Point]:
        return HexGrid(0, 0, HEX * 3**0.5 / 2, HEX, self._grid.pointy).corners() if self._grid else []

    def _part(self, corner: Pixel, size: Pixel) -> Image.Image:
        if self._grid is None:
            return self.picture.crop((*corner, corner[0] + size[0], corner[1] + size[1]))
        return straightened(
            self.picture, self.projection.seen_from(to_units(corner), (1 / HEX, 1 / HEX)), size
        )


def to_pixel(point: Point) -> Pixel:
    return round((point[0] + _MARGIN) * HEX), round((point[1] + _MARGIN) * HEX)


def to_units(pixel: Point) -> Point:
    return pixel[0] / HEX - _MARGIN, pixel[1] / HEX - _MARGIN


def canvas_of(project: Project) -> Canvas | None:
    """None if there is neither a map nor a picture. A picture with unsound anchors is not shown."""
    if (aligning := project.entry.aligning) and (path := pack_image([project.folder], aligning.file)):
        return _canvas(None, path, _stamp(path), b"null")
    if (map := project.draft().pack.map) is None:
        return None
    grid, picture = map.grid.uncut, map.picture
    if (
        picture
        and not any(picture_flaws(grid, picture))
        and (path := pack_image([project.folder], picture.file))
    ):
        return _canvas(grid, path, _stamp(path), msgspec.json.encode(picture))
    return _canvas(grid, None, "", b"null")


@lru_cache(maxsize=4)
def _canvas(grid: Grid | None, path: Path | None, stamp: str, picture: bytes) -> Canvas:
    key = sha256(msgspec.json.encode((grid, str(path), stamp, picture))).hexdigest()[:16]
    return Canvas(key, grid, path, msgspec.json.decode(picture, type=Picture | None))


def decoded(path: Path) -> Image.Image:
    with _decoding:
        return _decoded(path, _stamp(path))


@lru_cache(maxsize=1)
def _decoded(path: Path, stamp: str) -> Image.Image:
    with explained():
        picture = read_picture(path)
    if picture.mode == "RGB":
        return picture
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
