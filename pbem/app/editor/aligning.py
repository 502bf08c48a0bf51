"""Giving a map its picture: the owner names some hexes on it, and the rest follows."""

from collections.abc import Mapping
from itertools import count
from math import dist, hypot
from pathlib import Path

from msgspec.structs import replace
from PIL import Image

from exporters.art.images import picture_suffix
from pbem.app.editor.canvas import decoded
from pbem.app.editor.map_files import save_map
from pbem.app.editor.project import Aligning, Project
from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Picture
from pbem.engine.packs import pack_image
from pbem.engine.packs.anchors import MOST_ANCHORS, Anchors, projection_of
from pbem.engine.packs.check_map import picture_flaws
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.mangled import HexColumn
from pbem.engine.packs.numbering import grid_of_picture
from pbem.errors import PbemError
from pbem.files import read_file, write_file
from pbem.vassal.board import explained
from pbem.vassal.scans import offset_at, offsets

LARGEST_PICTURE = 400 * 2**20

_SAME_SPOT = 12
"""In pixels."""
_MOST_NUDGE = 0.35
"""In hexes. Any further, and the owner may have meant another hex."""


def take_scan(project: Project, path: Path) -> None:
    """Copy a picture into the folder, and begin placing its anchors."""
    if project.game and project.draft().pack.map is None:
        raise PbemError(
            "This game is played on a tabletop, and has no map.", "Its terrain is under Settings."
        )
    decoded(path)
    with explained():
        suffix = picture_suffix(path)
    project.set_aligning(Aligning(keep_picture(project, "map", suffix, read_file(path, LARGEST_PICTURE))))


def keep_picture(project: Project, stem: str, suffix: str, data: bytes) -> str:
    """Under a name that no other picture has, so that undo finds the old one."""
    for number in count(1):
        name = f"{stem}-{number}{suffix}" if number > 1 else stem + suffix
        if not (taken := pack_image([project.folder], name)):
            write_file(project.folder / name, data)
        if not taken or taken.read_bytes() == data:
            break
    return name


def align_again(project: Project) -> None:
    picture = project.draft().map.picture
    if not (picture and pack_image([project.folder], picture.file)):
        raise PbemError("The map has no picture.", "Choose a scan or a module.")
    project.set_aligning(Aligning(picture.file, dict(picture.anchors)))


def place_anchor(project: Project, name: str, pixel: tuple[int, int] | None) -> None:
    """It replaces any of that name or at that spot. With no pixel, it is taken away."""
    aligning, name = _aligning(project), name.strip()
    if pixel and project.game:
        try:
            name = HexColumn(project.draft().map.grid.uncut).find(name)
        except BadValue as error:
            raise _refusal(error) from None
    anchors = {
        hex: at
        for hex, at in aligning.anchors.items()
        if hex != name and not (pixel and dist(at, pixel) < _SAME_SPOT)
    }
    if pixel and (not name or len(anchors) == MOST_ANCHORS):
        raise PbemError(
            f"An anchor needs its hex's number, and {MOST_ANCHORS} are enough.", "Type the number."
        )
    project.set_aligning(Aligning(aligning.file, anchors | {name: pixel} if pixel else anchors))


def straighten(project: Project, *, is_new_map: bool) -> str:
    """Make the picture the map's. A new map takes its size and numbering from the anchors, and is blank."""
    aligning, old = _aligning(project), project.draft().pack.map
    if len(aligning.anchors) < 3:
        raise PbemError("It takes three anchors to straighten a picture.", "Click a hex near another corner.")
    picture = decoded(pack_image([project.folder], aligning.file) or project.folder / aligning.file)
    try:
        if old is None or (is_new_map and not project.game):
            map = blank_map(old, grid_of_picture(aligning.anchors, (), Grid(()), {}))
        else:
            map = old
        column = HexColumn(map.grid.uncut)
        anchors = {column.find(name): pixel for name, pixel in aligning.anchors.items()}
        for _, problem, fix in picture_flaws(map.grid.uncut, Picture(aligning.file, anchors)):
            raise BadValue(problem, fix)
        anchors = _centred(picture, map.grid.uncut, _centred(picture, map.grid.uncut, anchors))
    except BadValue as error:
        raise _refusal(error) from None
    notice = save_map(project, replace(map, picture=Picture(aligning.file, anchors)))
    project.set_aligning(None)
    return notice or verdict(picture, map.grid, anchors)


def blank_map(old: Map | None, grid: Grid) -> Map:
    return Map(grid, old.base, old.provenance) if old else Map(grid, provenance="owner")


def verdict(picture: Image.Image, grid: Grid, anchors: Anchors) -> str:
    found = offsets(picture, projection_of(grid.uncut, anchors), grid).values()
    fitting = sum(way is not None and hypot(*way) < 0.1 for way in found)
    if fitting == len(found):
        return "The grid lies on the picture's own hexes, all over the map."
    if not any(found):
        return (
            "No printed hexes were found under the grid. If the picture has any, check each anchor's number."
        )
    return (
        f"The grid was seen to lie on the picture's own hexes in {fitting} of {len(found)} places. "
        "Look it over, and if it strays, check each anchor's number."
    )


def _centred(
    picture: Image.Image, grid: Grid, anchors: Mapping[Hex, tuple[int, int]]
) -> dict[Hex, tuple[int, int]]:
    """Each anchor in the very middle of its printed hex, where that can be seen."""
    projection, centred = projection_of(grid, anchors), dict(anchors)
    for hex in anchors:
        if (way := offset_at(picture, projection, grid, hex)) and 0.012 < hypot(*way) < _MOST_NUDGE:
            x, y = projection((grid.centre(hex)[0] + way[0], grid.centre(hex)[1] + way[1]))
            centred[hex] = max(0, round(x)), max(0, round(y))
    return centred


def _aligning(project: Project) -> Aligning:
    if project.entry.aligning is None:
        raise PbemError("No picture is waiting for its anchors.", "Choose a scan.")
    return project.entry.aligning


def _refusal(error: BadValue) -> PbemError:
    return PbemError(f"{error.problem[0].upper()}{error.problem[1:]}.", error.fix)
