"""What an owner's values can change besides cells: the map's extent, the units, the rules' data."""

import pytest

from pbem.engine.packs import BadPack, differences, load_pack, provenance
from pbem.rules import rules_system
from pbem.vassal.places import Places

GAME = "karelia44"


def with_values(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return load_pack(GAME, folder)


def test_the_map_grows_and_loses_hexes(tmp_path):
    settings = '[map]\ncorners = ["1.35", "64.01"]\n[map.grid]\ncut = ["38.04"]\n'
    pack = with_values(tmp_path, {"pack.toml": settings, "hexes.csv": "hex,terrain\n64.10,town\n"})
    grid = pack.map.grid
    assert (len(grid.cells), pack.map.terrain("64.10")) == (64 * 35 - 1, ("town",))
    assert grid.find("38.04") is None and "38.04" not in grid.neighbours("37.04")
    assert [route.hexes[-1] for route in pack.map.routes if route.hexes[0] == "42.01"] == ["39.04"]
    places = Places(pack)
    assert places.place(places.spot("64.10")) == "64.10" and places.main_board("map.png").zones
    with pytest.raises(BadPack, match=r"no hex '70\.04' to cut out"):
        with_values(tmp_path, {"pack.toml": settings.replace("38.04", "70.04")})


def test_every_line_of_a_kind_is_taken_away(tmp_path):
    files = {"routes.csv": "kind,hexes\ntrack,none\n", "hexsides.csv": "kind,hexes\nriver,none\n"}
    map = with_values(tmp_path, files).map
    assert {side.kind for side in map.hexsides} == {"major-river"}
    assert {"track", "road"} & {route.kind for route in map.routes} == {"road"}


def test_an_added_unit_sets_up_beside_its_model(tmp_path):
    pack = with_values(tmp_path, {"units.csv": "id,copy of,front\n99Tk,30GdTk,9-9-9\n"})
    assert pack.unit["99Tk"].front == "9-9-9" and pack.unit["99Tk"].provenance["unit"] == "owner"
    assert any(change.startswith("Unit 99Tk is added") for change in differences(load_pack(GAME), pack))
    game = rules_system(GAME)(pack, "1")
    game.start(["soviet", "finnish"])
    places = {piece.unit: piece.place for piece in game.position().pieces}
    assert places["99Tk"] == places["30GdTk"] == "pool"
    with pytest.raises(BadPack, match="needs an id of its own"):
        with_values(tmp_path, {"units.csv": "id,copy of,front\n98Tk,30GdTk,9-9-9\n"})


def test_rules_data_and_scenarios_are_replaced(tmp_path):
    files = {"pack.toml": "[data]\nwave_markers = 8\n", "scenarios/1.toml": "victory_points = 22\n"}
    pack = with_values(tmp_path, files)
    assert set(differences(load_pack(GAME), pack)) == {
        "Scenario 1: victory_points is 22 instead of 20.",
        "Rules data: wave_markers is 8 instead of 6.",
    }
    with pytest.raises(BadPack, match="no scenario '9'"):
        with_values(tmp_path, {"scenarios/9.toml": ""})


def test_an_owners_tabletop_is_no_stand_in(tmp_path):
    first = load_pack("ostfront").scenarios[0].id
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / f"{first}.toml").write_text("[tabletop]\nwidth = 7200\ndepth = 4800\n")
    tables = next(it for it in provenance(load_pack("ostfront", tmp_path)) if it.part == "Tabletops")
    assert tables.owner == 1
