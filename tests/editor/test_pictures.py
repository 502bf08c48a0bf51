"""From a scan or a module to a map with its terrain."""

from math import dist
from pathlib import Path

import pytest
from msgspec.structs import replace

from pbem.app.editor import aligning, drawing, map_edits, modules
from pbem.app.editor.map_files import save_map
from pbem.app.editor.shelf import Shelf
from pbem.app.editor.view import check, view_of
from pbem.engine.pack import Picture, Place
from pbem.engine.packs import load_pack
from pbem.engine.packs.anchors import projection_of
from pbem.errors import PbemError
from pbem.vassal.board import lay_out
from pbem.vassal.module import build_module
from tests.editor.games import CORNERS
from tests.editor.hands import draw

TEMPLATE = (
    Path(__file__).parents[3] / "shared/samples/vassal/hex-template/jzhex-n-counters-template-v12-379.vmod"
)


def anchored(shelf, scan, tmp_path):
    """An empty game, with anchors that are each some pixels out."""
    project = shelf.start("empty", "Vale")
    (tmp_path / "scan").write_bytes(scan.jpeg)
    aligning.take_scan(project, tmp_path / "scan")
    for index, (hex, (x, y)) in enumerate(scan.anchors(*CORNERS).items()):
        aligning.place_anchor(project, hex, (x + 4 - 3 * index, y + 5 * (-1) ** index))
    return project


def furthest_astray(map, scan):
    projection = projection_of(map.grid, map.picture.anchors)
    return max(
        dist(projection(map.grid.centre(hex)), scan.centres[hex])
        for hex in map.grid.cells
        if hex in scan.centres
    )


def test_a_scan_becomes_a_map(shelf, scan, vale, tmp_path):
    name = anchored(shelf, scan, tmp_path).name
    project = Shelf(tmp_path / "home").project(name)
    assert "all over the map" in aligning.straighten(project, is_new_map=True)
    map = project.draft().map
    assert map.grid == vale.map.grid and furthest_astray(map, scan) < 2

    assert not drawing.proposals(project)
    for hex in ("0102", "1910", "0303", "1508", "0510", "1103"):
        draw(project, vale.map.terrain(hex)[0], hex)
    proposals = drawing.proposals(project)
    doubts = [proposal.doubt for proposal in proposals.values()]
    assert len(proposals) == 234 and doubts == sorted(doubts, reverse=True)
    wrong = {hex for hex, proposal in proposals.items() if proposal.terrain != vale.map.terrain(hex)}
    assert wrong <= set(list(proposals)[:12])
    for hex in wrong:
        draw(project, vale.map.terrain(hex)[0], hex)
    drawing.accept(project, {hex: proposal.terrain for hex, proposal in proposals.items()})
    map = load_pack(project.folder).map
    assert all(map.terrain(hex) == vale.map.terrain(hex) for hex in map.grid.cells)

    save_map(project, map_edits.grown(map, -1, -2, -3, 0))
    assert furthest_astray(load_pack(project.folder).map, scan) < 2.5


def test_what_is_no_picture_or_too_few_anchors_changes_nothing(shelf, scan, tmp_path):
    project = anchored(shelf, scan, tmp_path)
    (tmp_path / "map.png").write_text("%PDF")
    with pytest.raises(PbemError, match="is not a PNG"):
        aligning.take_scan(project, tmp_path / "map.png")
    for hex in CORNERS[:2]:
        aligning.place_anchor(project, hex, None)
    with pytest.raises(PbemError, match="three anchors"):
        aligning.straighten(project, is_new_map=True)
    assert list(view_of(project).aligning.anchors) == list(CORNERS[2:])


def test_a_stand_ins_name_goes_with_its_terrain(vale):
    town = Place(("town",), "Ours", 2, provenance="stand-in")
    map = replace(vale.map, places={"0101": town, "0102": town}, picture=Picture("map.png", {}))
    places = map_edits.painted(map, {"0101": ("town",), "0102": ("woods",)}).places
    assert [(place.name, place.stars) for place in places.values()] == [("Ours", 2), ("", 0)]


def test_a_module_gives_its_map_grid_and_counters(shelf, project, tmp_path):
    (project.folder / "pack.toml").write_text(
        '[map]\ncorners = ["A8", "G1"]\n[map.grid]\npointy = true\nshifted = "first"\n'
    )
    for name in ("hexes", "routes", "hexsides"):
        (project.folder / f"{name}.csv").unlink()
    (project.folder / "units.csv").write_text("side,name,front,back\nNorth,A,3-4,1-4\nSouth,B,2-4,\n")
    pack = load_pack(project.folder)
    (tmp_path / "game.vmod").write_bytes(build_module(pack, []))
    new = shelf.start("empty", "")
    told = modules.take_module(new, tmp_path / "game.vmod", 0, takes_counters=True)
    taken = load_pack(new.folder)
    assert taken.map.grid == pack.map.grid and "56 hexes" in told
    centres, truth = lay_out(taken, [new.folder]).centres, lay_out(pack).centres
    assert max(dist(centres[hex], truth[hex]) for hex in truth) <= 1.5
    faces = {
        unit.side: bool(unit.back_image)
        for unit in taken.units
        if unit.name.split()[0] in "AB" and unit.image
    }
    assert faces == {"north": True, "south": False} and not check(new).faults
    with pytest.raises(PbemError, match="not a zip"):
        modules.look_into(project.folder / "units.csv")


@pytest.mark.skipif(not TEMPLATE.exists(), reason="needs the shared samples")
def test_someone_elses_module(shelf):
    project = shelf.start("empty", "")
    told = modules.take_module(project, TEMPLATE, 0, takes_counters=True)
    assert "80 hexes" in told and "new units: 7" in told and not check(project).faults
    centres = lay_out(load_pack(project.folder), [project.folder]).centres
    assert dist(centres["0202"], (22 + 2 * 80.9, -4 + 2 * 93.9)) < 2.5
