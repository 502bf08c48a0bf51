"""Taking a map's picture, grid and numbering, and the counters' pictures, from an owner's VASSAL module."""

import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from math import dist
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from exporters.art.images import picture_suffix, read_picture
from exporters.art.records import ArtError
from exporters.vassal.archive import Archive
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.pictures import BoardPicture, CounterPicture, ModulePictures, read_pictures
from pbem.app.editor.aligning import LARGEST_PICTURE, blank_map, keep_picture
from pbem.app.editor.map_files import save_map
from pbem.app.editor.project import Aligning, Project
from pbem.app.editor.units import COUNTERS, change_units
from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Pack, Picture
from pbem.engine.packs.anchors import Anchors, outermost, projection_of
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.numbering import grid_of_picture
from pbem.engine.packs.sheets import squash
from pbem.errors import PbemError
from pbem.files import slug
from pbem.vassal.unreadable import reading_module

_LARGEST_COUNTER = 4 * 2**20
_NUMBER = re.compile(r"([0-9]+|[A-Z]+)[-.:/_]?([0-9]+|[A-Z]+)")


class Offered(Struct, frozen=True):
    title: str
    boards: list[tuple[str, int]]
    """Each one's title, and how many hexes it has."""
    counters: int


def look_into(path: Path) -> Offered:
    with reading_module(path):
        found = read_pictures(path)
    return Offered(found.title, [(it.title, len(it.hexes)) for it in found.boards], len(found.counters))


def take_module(project: Project, path: Path, board: int | None, *, takes_counters: bool) -> str:
    """Says what was taken. A board whose hexes cannot be made out is left waiting for its anchors."""
    with reading_module(path), Archive(path) as archive:
        found, told = read_pictures(path), []
        if board is not None:
            if not 0 <= board < len(found.boards):
                raise PbemError("The module has no such board.", "Choose the module again.")
            told.append(_take_board(project, archive, found.boards[board]))
        if takes_counters:
            told.append(_take_counters(project, archive, found))
    return " ".join(told)


def _take_board(project: Project, archive: Archive, board: BoardPicture) -> str:
    data = archive.read(board.image, LARGEST_PICTURE)
    if not (suffix := _suffix(data)):
        raise PbemError(
            f"The picture of {board.title} is not a PNG, JPEG, GIF, BMP or WebP of a size that can be read.",
            "Save the map as a picture from VASSAL, and choose that as a scan.",
        )
    file, old = keep_picture(project, "map", suffix, data), project.draft().pack.map
    try:
        if project.game and old:
            map, anchors = old, _anchors(old.grid.uncut, _hexes_of_game(old.grid.uncut, board))
        else:
            grid, anchors = _grid_of_board(board)
            map = blank_map(old, grid)
    except BadValue:
        project.set_aligning(Aligning(file))
        return f"{board.title} has no grid of hexes that fits, so it needs anchors as a scan does."
    notice = save_map(project, replace(map, picture=Picture(file, dict(anchors))))
    project.set_aligning(None)
    return f"The map is {board.title}, with {len(map.grid.cells):,} hexes. {notice}".strip()


def _hexes_of_game(grid: Grid, board: BoardPicture) -> dict[Hex, tuple[int, int]]:
    """By their digits and letters alone, since a module may write 1.35 as 0135."""
    known = {squash(hex).lstrip("0"): hex for hex in grid.cells}
    named = (
        (grid.find(name) or grid.find(number) or known.get(squash(number).lstrip("0")), pixel)
        for pixel, (number, name) in board.hexes.items()
    )
    return {hex: pixel for hex, pixel in named if hex}


def _grid_of_board(board: BoardPicture) -> tuple[Grid, Anchors]:
    """The smallest that has the board's hexes, with all others cut out."""
    pixels = {number: pixel for pixel, (number, _) in board.hexes.items() if _NUMBER.fullmatch(number)}
    if len(pixels) < 4:
        raise BadValue("the board has no hexes", "")
    parts = {name: _parts(name) for name in pixels}
    ends = [pick(pixels, key=lambda name: parts[name][axis]) for axis in (0, 1) for pick in (min, max)]
    # Hexes of both kinds of column, so that only one way of shifting them fits.
    neighbours = sorted(pixels, key=lambda name: dist(pixels[name], pixels[ends[0]]))[:4]
    sample = {name: pixels[name] for name in (*outermost(pixels), *ends, *neighbours)}
    grid = grid_of_picture(sample, (), Grid(()), {})
    found = {hex: pixel for name, pixel in pixels.items() if (hex := grid.find(name))}
    return replace(grid, cut=tuple(hex for hex in grid.cells if hex not in found)), _anchors(grid, found)


def _parts(name: str) -> list[tuple[int, str]]:
    """In an order in which Z comes before AA."""
    found = _NUMBER.fullmatch(name)
    assert found
    parts = (name[: len(name) // 2], name[len(name) // 2 :]) if name.isdecimal() else found.groups()
    return [(len(part), part) for part in parts]


def _anchors(grid: Grid, pixels: Mapping[Hex, tuple[int, int]]) -> Anchors:
    """Two opposite corners, which leave the picture as it is; or `BadValue` if the others lie elsewhere."""
    if len(pixels) < 4:
        raise BadValue("the board has no hexes of this map", "")
    first, *_, last = outermost({hex: grid.centre(hex) for hex in pixels})
    if any(a == b for a, b in zip(grid.cells[first], grid.cells[last], strict=True)):
        raise BadValue("the board has too few hexes", "")
    anchors = {first: pixels[first], last: pixels[last]}
    projection = projection_of(grid, anchors)
    strays = [dist(projection(grid.centre(hex)), pixel) for hex, pixel in pixels.items()]
    if min(projection.a, projection.e) < 10 or max(strays) > 0.2 * projection.e:
        raise BadValue("the board's hexes lie otherwise", "")
    return anchors


def _take_counters(project: Project, archive: Archive, module: ModulePictures) -> str:
    """A unit of the same name gets the picture. In a game of one's own, any other becomes a unit."""
    pack, unread = project.draft().pack, 0
    units = {
        squash(name): unit.id
        for unit in reversed(pack.units)
        for name in (unit.name, unit.name + unit.parent)
    }
    units |= {squash(unit.id): unit.id for unit in pack.units}
    changed: dict[str, dict[str, str]] = {}
    added = []
    for counter in module.counters:
        faces = zip(("image", "back_image"), (counter.front, counter.back), strict=True)
        cells = {column: name for column, member in faces if (name := _keep(project, archive, member))}
        names = (counter.name, PurePosixPath(counter.front).stem)
        if "image" not in cells:
            unread += 1
        elif id := next(filter(None, (units.get(squash(name)) for name in names)), None):
            changed.setdefault(id, cells)
        elif not project.game:
            added.append({"side": _side(pack, module, counter), "name": counter.name} | cells)
    change_units(project, changed, added)
    told = f"{len(module.counters) - unread:,} counters' pictures are in the folder {COUNTERS}"
    told += f"; units that got one by name: {len(changed):,}" if pack.units else ""
    told += f"; new units: {len(added):,}" if added else ""
    told += f"; pictures that cannot be read: {unread:,}" if unread else ""
    return f"{told}. The values on a picture are not read: enter them under Units."


def _keep(project: Project, archive: Archive, member: str) -> str:
    with suppress(VassalError):
        if member and (suffix := _suffix(data := archive.read(member, _LARGEST_COUNTER), member)):
            return keep_picture(
                project, f"{COUNTERS}/{slug(PurePosixPath(member).stem) or 'counter'}", suffix, data
            )
    return ""


def _side(pack: Pack, module: ModulePictures, counter: CounterPicture) -> str:
    """A pack that has neither units nor sides of its own takes the module's."""
    sides = [side.name for side in pack.sides] if pack.units or len(module.sides) < 2 else module.sides[:12]
    words = squash(f"{counter.palette} {counter.name}")
    return next((side for side in sides if squash(side)[:5] in words), sides[0])


def _suffix(data: bytes, name: str = "") -> str:
    """Of a picture that can be read. A module's names do not always say."""
    with tempfile.TemporaryDirectory(prefix="pbem-") as folder, suppress(ArtError):
        path = Path(folder, "picture.svg" if name.lower().endswith(".svg") else "picture")
        path.write_bytes(data)
        read_picture(path)
        return path.suffix or picture_suffix(path)
    return ""
