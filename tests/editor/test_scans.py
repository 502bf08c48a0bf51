"""Straightening a scan, checking it, and drawing data over it."""

from itertools import product
from math import dist, hypot

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from pbem.app.exporting import GameSource, Printing, export_map
from pbem.app.packs import check_pack
from pbem.engine.grid import Grid, Sheet
from pbem.engine.packs import BadPack, load_pack
from pbem.engine.packs.anchors import Projection
from pbem.vassal.artwork import Artwork
from pbem.vassal.board import lay_out
from pbem.vassal.module import build_module
from pbem.vassal.places import MAIN_MAP
from pbem.vassal.scans import offset_at, scan_image
from tests.editor.games import CORNERS, picture_settings, write_vale
from tests.needs import needs_vassal
from tests.vassal.probe import probe

PHOTOGRAPH = Projection(60, -2, 90, 3, 58, 40, 0.002, -0.003)


def scanned(folder, scan, anchors):
    write_vale(folder)
    (folder / "map.jpg").write_bytes(scan.jpeg)
    with (folder / "pack.toml").open("a") as settings:
        settings.write(picture_settings(anchors))
    return folder


def test_the_check_catches_a_scan_that_is_turned(tmp_path, scan):
    with pytest.raises(BadPack, match="four corners"):
        check_pack(str(scanned(tmp_path, scan, scan.anchors("0101", "2012"))))
    assert check_pack(str(scanned(tmp_path, scan, scan.anchors(*CORNERS[:3])))).pack.map.picture


def test_the_check_catches_anchors_that_are_off_their_centres(tmp_path, scan):
    anchors = {hex: [x + 14, y] for hex, (x, y) in scan.anchors(*CORNERS).items()}
    with pytest.raises(BadPack, match=r"hexes lie 1[345] pixels"):
        check_pack(str(scanned(tmp_path, scan, anchors)))


def test_exports_have_the_straightened_picture(tmp_path, scan):
    pack = load_pack(scanned(tmp_path, scan, scan.anchors(*CORNERS)))
    board, grid = lay_out(pack, [tmp_path]), pack.map.grid
    picture = scan_image(board)
    for hex in ("0303", "1803", "0310", "1810"):
        (x, y), (u, v) = grid.centre(hex), board.centres[hex]
        across = board.grid.dx * 2 / 3**0.5
        upright = Projection(across, 0, u - x * across, 0, board.grid.dy, v - y * board.grid.dy)
        assert hypot(*offset_at(picture, upright, grid, hex)) < 0.04


@pytest.mark.parametrize(
    ("pointy", "shifted", "row_first", "step"), list(product((0, 1), ("first", "second"), (0, 1), (1, -1)))
)
def test_four_anchors_give_the_grid_of_a_photograph(tmp_path, pointy, shifted, row_first, step):
    sheet = Sheet(12, 8, first_row=1 if step > 0 else 8, row_step=step)
    grid = Grid((sheet,), bool(pointy), shifted, bool(row_first))
    pixels = {hex: PHOTOGRAPH(grid.centre(hex)) for hex in grid.cells}
    corners = [grid.hexes[cell] for cell in ((0, 0), (11, 0), (0, 7), (11, 7))]
    Image.new("1", (900, 700)).save(tmp_path / "map.png")
    (tmp_path / "pack.toml").write_text(
        picture_settings({hex: map(round, pixels[hex]) for hex in corners}, "map.png")
    )
    pack = load_pack(tmp_path)
    assert pack.map.grid == grid
    board = lay_out(pack, [tmp_path])
    assert max(dist(board.straightening(board.centres[hex]), pixels[hex]) for hex in pixels) < 1.5


@pytest.mark.parametrize(
    ("hexes", "swapped", "problem"),
    [
        (("0101", "0106", "0112"), {}, "along one line"),
        (CORNERS, {"0101": "2012", "2012": "0101"}, "do not lie in the picture"),
        ((*CORNERS, "1006"), {"1006": "1007"}, "disagree by"),
    ],
)
def test_anchors_that_cannot_be_right(tmp_path, scan, hexes, swapped, problem):
    anchors = {swapped.get(hex, hex): pixel for hex, pixel in scan.anchors(*hexes).items()}
    with pytest.raises(BadPack, match=problem):
        load_pack(scanned(tmp_path, scan, anchors))
    assert load_pack(scanned(tmp_path, scan, scan.anchors(*CORNERS, *hexes)))


def test_an_exported_map_shows_the_data_unless_it_is_bare(tmp_path, scan):
    folder = scanned(tmp_path / "pack", scan, scan.anchors(*CORNERS))
    board = lay_out(load_pack(folder), [folder])
    pictures = []
    for is_bare in (False, True):
        export_map(GameSource(folder), None, tmp_path / "map.png", Printing(), is_bare=is_bare)
        with Image.open(tmp_path / "map.png") as picture:
            pictures.append(picture.crop(board.field))
    assert not ImageChops.difference(pictures[1], scan_image(board)).getbbox()
    assert marked(*pictures, board, ("0404", "1105", "0908", "1302")) == ["0404", "1105", "0908"]


def test_a_stand_in_road_shows_on_any_board_with_a_scan(tmp_path, scan):
    pack = load_pack(scanned(tmp_path, scan, scan.anchors(*CORNERS)))
    routes = tuple(replace(route, provenance="stand-in") for route in pack.map.routes)
    art = Artwork(replace(pack, map=replace(pack.map, routes=routes)), [tmp_path])
    picture = art.board_image().crop(art.board.field)
    assert marked(picture, scan_image(art.board), art.board, ("0404", "1105", "0908")) == ["1105"]
    assert "STAND-INS" in art.board.legend.notice
    assert not lay_out(pack, [tmp_path]).legend.notice


@needs_vassal
def test_vassal_names_the_hexes_of_a_straightened_map_with_some_cut_out(tmp_path, scan):
    with (scanned(tmp_path, scan, scan.anchors(*CORNERS)) / "pack.toml").open("a") as settings:
        settings.write('[map.grid]\ncut = ["2001", "1206"]\n')
    pack = load_pack(tmp_path)
    centres = lay_out(pack, [tmp_path]).centres
    (tmp_path / "vale.vmod").write_bytes(build_module(pack, [tmp_path]))
    queries = [part for x, y in centres.values() for part in ("--locate", f"{MAIN_MAP}:{x},{y}")]
    located = probe(tmp_path / "vale.vmod", "--setup", "1. Set-up", *queries)["located"]
    assert [found["location"] for found in located] == list(centres) and len(centres) == 238


def marked(picture, bare, board, hexes):
    difference, reach = ImageChops.difference(picture, bare), board.grid.dy * 0.42
    boxes = {hex: (x - reach, y - reach, x + reach, y + reach) for hex, (x, y) in board.centres.items()}
    return [hex for hex in hexes if difference.crop(boxes[hex]).getbbox()]
