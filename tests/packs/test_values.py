"""An owner's values in place of a bundled game's."""

from pathlib import Path

import pytest
from PIL import Image

from pbem.engine.pack import Entry, Pack
from pbem.engine.packs import bundled_packs, differences, load_pack, picture_folders, provenance
from pbem.engine.packs.values import value_files
from pbem.files import write_file
from pbem.vassal.artwork import Artwork
from tests.packs.helpers import pbem, refusal, workbook, write

GAME = "karelia44"


@pytest.fixture(scope="module")
def pack() -> Pack:
    return load_pack(GAME)


@pytest.mark.parametrize(("game", "as_csv"), [*((game, True) for game in bundled_packs()), (GAME, False)])
def test_values_that_are_written_out_and_not_edited_change_nothing(
    tmp_path: Path, game: str, as_csv: bool
) -> None:
    original = load_pack(game)
    for name, data in value_files(original, as_csv=as_csv).items():
        write_file(tmp_path / name, data)
    assert differences(original, load_pack(game, tmp_path)) == []


def test_a_unit_value_becomes_the_owners(tmp_path: Path, pack: Pack) -> None:
    unit = next(unit for unit in pack.units if unit.provenance.get("front") == "stand-in")
    mine = load_pack(
        GAME, write(tmp_path / "mine.csv", f"Unit;Factors;Back;Remarks\n{unit.id.upper()};9/3/2010;;ok\n")
    )
    assert mine.unit[unit.id].provenance["front"] == "owner"
    assert differences(pack, mine) == [f"Unit {unit.id}: front is 9-3-10 instead of {unit.front}."]
    assert provenance(mine)[0].owner == 1


def test_one_workbook_replaces_a_hex_and_a_cell_of_a_chart(tmp_path: Path, pack: Pack) -> None:
    chart = pack.charts["combat"]
    row, column = next(iter(chart.rows)), chart.columns[1]
    tabs = {
        "hexes": [["hex", "terrain", "stars"], [47.1, "City", 3], [47.05, None, None]],
        "combat": [[chart.corner, column], [row, "D6"]],
    }
    mine = load_pack(GAME, workbook(tmp_path / "mine.xlsx", tabs))
    assert mine.map
    place = mine.map.places["47.10"]
    assert (mine.terrain[place.terrain[0]].name, place.stars, place.provenance) == ("City", 3, "owner")
    assert mine.charts["combat"].rows[row][1] == Entry("D6", "owner")
    assert len(differences(pack, mine)) == 3


def test_listed_lines_replace_all_of_their_kind(tmp_path: Path, pack: Pack) -> None:
    mine = load_pack(GAME, write(tmp_path / "routes.csv", "kind,hexes\nroad,10.10 10.11\n"))
    assert mine.map
    assert pack.map
    assert [route.hexes for route in mine.map.routes if route.kind == "road"] == [("10.10", "10.11")]
    assert [r for r in mine.map.routes if r.kind != "road"] == [
        r for r in pack.map.routes if r.kind != "road"
    ]


def test_an_owners_picture_replaces_a_counter(tmp_path: Path, pack: Pack) -> None:
    Image.new("RGB", (300, 300), "#123456").save(tmp_path / "scan.png")
    write(tmp_path / "units.csv", f"id,image\n{pack.units[0].id},scan.png\n")
    mine = load_pack(GAME, tmp_path)
    picture = Artwork(mine, picture_folders(GAME, tmp_path)).unit_image(mine.units[0])
    assert picture.getcolors() == [(72 * 72, (0x12, 0x34, 0x56, 255))]
    assert Artwork(mine).unit_image(mine.units[0]) == Artwork(pack).unit_image(pack.units[0])


@pytest.mark.parametrize(
    ("text", "faulty", "sound", "said"),
    [
        ("id,front\n{},1-1-1\n", "nobody", "21HQ", "line 2: no unit is called 'nobody'"),
        ("id,front\n{},1-1-1\n", "", "21HQ", "line 2: the line names no unit"),
        ("hex,name\n{},Tali\n", "", "47.05", "line 2: the line names no hex"),
        ("id,{}\n21HQ,1-1-1\n", "fornt", "front", "Did you mean front?"),
        ("id,front\n21HQ,1-1-1\n{},2-2-2\n", "21HQ", "1Tk", "is also at mine.csv, line 2"),
        ("id,image\n21HQ,{}\n", "../scan.png", "scan.png", "not the name of a picture inside the pack"),
        ("hex,terrain\n47.05,{}\n", "lava", "city", "there is no terrain 'lava'"),
        ("hex,terrain\n{},city\n", "47.1", "47.10", "could be hex 47.10 or 47.01"),
        ("{}\n21HQ,1-1-1\n", "milk,eggs", "id,front", "not clear which values these are"),
    ],
)
def test_a_faulty_value_is_refused(
    tmp_path: Path, pack: Pack, text: str, faulty: str, sound: str, said: str
) -> None:
    values = tmp_path / "values" / "mine.csv"
    for folder in (tmp_path, values.parent):
        write(folder / "scan.png", "")
    assert said in refusal(GAME, write(values, text.format(faulty)))
    assert differences(pack, load_pack(GAME, write(values, text.format(sound))))


def test_check_lists_what_the_values_change(tmp_path: Path) -> None:
    values = write(tmp_path / "mine.csv", "hex,name\n47.05,Mäkelä\n")
    assert "Hex 47.05: name is Mäkelä instead of" in pbem("pack", "check", GAME, "--values", values).output
