"""Workbooks as designers keep them: all is read, or else named."""

import datetime
import json
import re

import pytest

from pbem.engine.packs import load_pack, read_pack
from tests.needs import ROOT
from tests.packs.helpers import pbem, refusal, workbook, write

UNITS = [["Side", "Unit", "Factors"], ["Blue", "A", "1-1"], ["Red", "B", "2-2"]]
CRT = [
    ["Combat Results Table"],
    ["Die", None, "Odds"],
    [None, "1:2", datetime.time(1, 1), "2:1", "3:1"],
    [1, "Dr", "Dr", "De", "De"],
    [2, "Ae", "Ar", "Ex*", "Dr"],
    [],
    ["Ae", "attacker eliminated"],
    ["* Only in the open"],
]
TEC = [["Terrain", "MP", "Defence"], ["Clear", 1, None], ["Woods", 2, "x2"], ["River", "+1", "x2"]]
ORDER_OF_BATTLE = {
    "Design notes": [["Ideas"], ["Make the Guard stronger?"]],
    "OOB": [
        ["Ligny, version 3"],
        [],
        ["Nationality", "Unit", "Type", "Size", "CF", "MA", "Set-up", "Turn", "Entry", "Commander"],
        ["French", "Gerard", "Infantry", "Div", 6, 4, 203, None, None, "Pecheux"],
        [None, "Pajol", "Cavalry", "Bde", 2, 6, 204, 1],
        [None, "Guard", '"', "Rgt.", 7, 4, None, 3, 101],
        [None, "Total", None, None, 15],
        ["Prussian", "Zieten", "Infantry", "Corps", 5, 4, "0604"],
        [None, "Bulow", "Infantry", "Corps", 5, 4, "0806", "GT4"],
        [None, None, None, None, 10],
    ],
    "CRT": CRT,
    "TEC": TEC,
    "Map": [["Hex", "Terrain", "Name"], ["0302-0403", "Woods"], ["0403", "Village", "Brye"]],
    "Hexsides": [["Type", "From", "To"], ["Road", 104, 204], ["Road", 204, 304], ["Stream", 501, 601]],
}


def remarks(source, kind):
    return {(r.origin.file, r.origin.line, r.text) for r in read_pack(source).remarks if r.kind == kind}


def board(tmp_path, **sheets):
    write(tmp_path / "pack.toml", '[map]\ncorners = ["0101", "0808"]\n')
    for name, text in sheets.items():
        write(tmp_path / f"{name}.csv", text)
    return load_pack(tmp_path).map


def sides_of(map):
    return {frozenset(side.hexes) for side in map.hexsides}


@pytest.fixture(scope="module")
def ligny(tmp_path_factory):
    return workbook(tmp_path_factory.mktemp("ligny") / "ligny.xlsx", ORDER_OF_BATTLE)


def test_a_whole_game_in_one_workbook(ligny):
    pack = load_pack(ligny)
    assert [(u.side, u.id, u.type, u.size, u.front) for u in pack.units] == [
        ("french", "Gerard", "infantry", "XX", "6-4"),
        ("french", "Pajol", "cavalry", "X", "2-6"),
        ("french", "Guard", "cavalry", "III", "7-4"),
        ("prussian", "Zieten", "infantry", "XXX", "5-4"),
        ("prussian", "Bulow", "infantry", "XXX", "5-4"),
    ]
    places = [pack.boxes.get(place, place) for place in pack.scenarios[0].data["setup"].values()]
    assert places == ["0203", "0204", "Turn 3 at 0101", "0604", "Turn 4 at 0806"]
    combat = pack.charts["combat"]
    assert (combat.title, combat.corner, list(combat.rows)) == ("Combat Results Table", "Die", ["1", "2"])
    assert (combat.cell("2", "1:1"), combat.cell("2", "2:1")) == ("Ar", "Ex*")
    assert combat.notes == "Ae: attacker eliminated\n* Only in the open"
    assert pack.charts["terrain"].cell("Woods", "Defence") == "x2"
    assert [pack.map.terrain(hex) for hex in ("0303", "0403")] == [("woods",), ("woods", "village")]
    assert [(r.kind, r.hexes) for r in pack.map.routes] == [
        ("road", ("0104", "0204")),
        ("road", ("0204", "0304")),
    ]
    assert pack.terrain["road"].pattern == "road"
    assert sides_of(pack.map) == {frozenset({"0501", "0601"})}


def test_the_check_names_all_that_it_left_out_or_guessed(ligny):
    found = json.loads(pbem("pack", "check", ligny, "--json").stdout)["remarks"]
    assert {(r["kind"], r["file"].removeprefix("ligny.xlsx "), r["line"], r["text"]) for r in found} == {
        ("unused", "[Design notes]", None, "the whole sheet"),
        ("unused", "[OOB]", None, "the column 'commander'"),
        ("unused", "[OOB]", 1, "what stands above the headings"),
        ("unused", "[OOB]", 7, "a row of totals"),
        ("unused", "[OOB]", 10, "a row of totals"),
        ("unused", "[CRT]", 2, "what stands above the headings"),
        ("guessed", "[CRT]", 3, "a time or a date is the odds or result that was typed"),
        ("guessed", "[OOB]", 5, "a blank side is 'French', as in the row above"),
        ("guessed", "[OOB]", 6, "a blank side is 'French', as in the row above"),
        ("guessed", "[OOB]", 9, "a blank side is 'Prussian', as in the row above"),
        ("guessed", "[Map]", None, "the map runs from 0101 to 0806"),
        ("guessed", "[Hexsides]", 2, "'Road' runs from hex to hex"),
        ("guessed", "[Hexsides]", 3, "'Road' runs from hex to hex"),
    }
    assert "[OOB], lines 7, 10: a row of totals." in pbem("pack", "check", ligny).output


def test_a_tidy_pack_draws_no_remark(starter):
    assert json.loads(pbem("pack", "check", starter, "--json").stdout)["remarks"] == []
    write(starter / "old units.csv", "name,front\nA,1-1\n")
    write(starter / "sketch.xlsx", "not a workbook")
    assert {file for file, _, _ in remarks(starter, "unused")} == {"old units.csv", "sketch.xlsx"}


def test_blocks_under_headings_with_tabs_for_the_set_up_and_reinforcements(tmp_path):
    head = ["Unit", "Att", "Def", "Move", "Reduced Att", "Reduced Def", "Reduced Move"]
    tabs = {
        "Units": [["Union"], head, ["1st", 4, 3, 6, 2, 1, 6], [], ["Rebel"], head, ["1st", 5, 3, 6]],
        "Setup": [
            ["Side", "Unit", "Hex"],
            ["Rebel", "1st", "C3"],
            ["Union", "1st", "A1"],
            ["Union", "9", "A2"],
        ],
        "Rebel reinforcements": [["Turn", "Unit", "Factors", "Enters"], ["2 PM", "Hood", "6-4-6", "South"]],
        "Woods": [["B2", "B3"]],
    }
    pack = load_pack(source := workbook(tmp_path / "creek.xlsx", tabs))
    places = [pack.boxes.get(place, place) for place in pack.scenarios[0].data["setup"].values()]
    assert [(u.side, u.front, u.back) for u in pack.units] == [
        ("union", "4-3-6", "2-1-6"),
        ("rebel", "5-3-6", ""),
        ("rebel", "6-4-6", ""),
    ]
    assert (places, pack.map.terrain("B3")) == (["A1", "C3", "2 PM at South"], ("woods",))
    assert remarks(source, "unused") == {
        ("creek.xlsx [Setup]", 4, "the place of '9', as no such unit is left")
    }


@pytest.mark.parametrize(
    ("row", "is_unit"),
    [
        ("Red,Totenkopf,4,4", True),
        ("Red,Napoleon,,", True),
        ("Red,Guard,4,counts double in total", True),
        ("Red,Total,4,", False),
        ("Red total:,,4,", False),
        (",Subtotal (2 units),4,", False),
    ],
)
def test_only_a_total_is_taken_for_one(tmp_path, row, is_unit):
    sheet = write(tmp_path / "army.csv", f"Side,Unit,CF,Notes\nBlue,A,1,\n{row}\n")
    assert len(load_pack(sheet).units) == (2 if is_unit else 1)


@pytest.mark.parametrize(
    "sheet",
    [
        "hex,terrain\n0202-0303,woods\n",
        "hex,terrain\n0303 to 0202,woods\n",
        "hex,terrain\n202..203,woods\n0302 – 0303,woods\n",
        'Terrain,Hexes\nWoods,"0202, 0203, 0302-0303"\n',
        "Terrain,Hexes\nWoods,0202,0203,0302,0303\n",
        "From,To,Terrain\n0202,0303,woods\n",
        "Col,Row,Terrain\n2,2,woods\n2,3,woods\n3,2,woods\n3,3,woods\n",
        "hex,terrain\n0101-0808,clear\n0202-0303,woods\n",
        ",01,02,03\n01,.,.,.\n02,,woods,woods\n03,,woods,woods\n",
        "My map\n,1,2,3\n1,,,\n2,,T,T\n3,,T,T\n\nT = woods\n",
        ",1,2,3\n1,,,\n,,,\n2,,,W\n,,W,\n3,,,W\n,,W,\n",
        "clear,clear,clear\nclear,woods,woods\nclear,woods,woods\n",
    ],
)
def test_ways_to_write_a_wood(tmp_path, sheet):
    map = board(tmp_path, hexes=sheet)
    assert [hex for hex in map.grid.cells if map.terrain(hex) != ("clear",)] == [
        "0202",
        "0203",
        "0302",
        "0303",
    ]
    assert map.terrain("0303") == ("woods",)


def test_a_sheet_laid_out_like_the_map_gives_its_size_and_direction(tmp_path):
    layout = [[None, "A", "B", "C"], [3, "Town (Brye)"], [2], [1, None, None, "lake"]]
    map = load_pack(workbook(tmp_path / "game.xlsx", {"OB": UNITS, "Sheet2": layout})).map
    assert (map.grid.cells["A3"], map.grid.cells["C1"]) == ((0, 0), (2, 2))
    assert (map.terrain("A3"), map.places["A3"].name, map.terrain("C1")) == (("town",), "Brye", ("lake",))


@pytest.mark.parametrize(
    "sheets",
    [
        {"hexsides": "kind,hexes\nriver,0701 0601 0702 0602 0703\n"},
        {"hexsides": 'kind,hexes\nriver,"0601/0701, 0601/0702, 0602/0702, 0602/0703"\n'},
        {"hexsides": "kind,hexes\nriver,0601-0701 0602-0703 0601-0702 0602-0702\n"},
        {"hexsides": "kind,hexes\nriver,0601 0701 0601 0702 0602 0702 0602 0703\n"},
        {"hexsides": "Feature,West bank,East bank\nriver,0601-0602,0701-0703\n"},
        {"routes": "kind,hexes\nriver,0701-0601-0702-0602-0703\n"},
        {"Rivers": "Hex 1,Hex 2\n601,701\n601,702\n602,702\n602,703\n"},
    ],
)
def test_ways_to_write_a_river(tmp_path, sheets):
    pairs = [("0601", "0701"), ("0601", "0702"), ("0602", "0702"), ("0602", "0703")]
    map = board(tmp_path, **sheets)
    assert (sides_of(map), map.routes) == ({frozenset(pair) for pair in pairs}, ())


def test_a_river_that_follows_no_hexsides_runs_through_its_hexes(tmp_path):
    map = board(tmp_path, hexsides="kind,hexes\nriver,0601 0602 0603\n")
    assert (map.routes[0].hexes, map.hexsides) == (("0601", "0602", "0603"), ())
    assert load_pack(tmp_path).terrain["river"].pattern == "river"
    assert remarks(tmp_path, "guessed") == {
        ("hexsides.csv", 2, "'river' runs through the middle of its hexes")
    }


@pytest.mark.parametrize(
    "sheets",
    [
        {"routes": "kind,hexes\nroad,0101-0302 0302 to 0304\n"},
        {"routes": "Type,From,Via,To\nroad,0101,0201 0302 0303,0304\n"},
        {"routes": "kind,hexes\nroad,0101 -> 0201 -> 0302 -> 0303 -> 0304\n"},
        {"Roads": "0101,0201,0302,0303,0304\n"},
        {"hexes": "Terrain,Hexes\nroad,0101 0201 0302-0304\n"},
    ],
)
def test_ways_to_write_a_road(tmp_path, sheets):
    (road,) = board(tmp_path, **sheets).routes
    assert (road.kind, road.hexes) == ("road", ("0101", "0201", "0302", "0303", "0304"))


def test_a_range_that_is_not_straight_is_refused(tmp_path):
    assert len(board(tmp_path, routes="kind,hexes\nroad,0101-0503\n").routes[0].hexes) == 5
    write(tmp_path / "routes.csv", "kind,hexes\nroad,0101-0507\n")
    assert "line 2: 0101 and 0507 are not adjacent" in refusal(tmp_path)


def test_ranges_without_end_are_refused(tmp_path):
    write(tmp_path / "pack.toml", '[map]\ncorners = ["0101", "9999"]\n')
    write(tmp_path / "hexes.csv", "hex,terrain\n" + "0101-9999 " * 16 + ",woods\n")
    assert "the ranges cover more than" in refusal(tmp_path)
    write(tmp_path / "hexes.csv", "hex,terrain\n" + "0101-0909 " * 16 + ",woods\n")
    assert len(load_pack(tmp_path).map.places) == 81


def test_the_lines_show_which_column_is_lower(tmp_path):
    assert board(tmp_path, routes="kind,hexes\nroad,0101 0202\n").grid.shifted == "first"
    assert "first column is lower" in remarks(tmp_path, "guessed").pop()[2]
    assert board(tmp_path, routes="kind,hexes\nroad,0102 0201\n").grid.shifted == "second"


def test_a_faulty_tab_that_the_game_can_do_without_is_named_and_left_out(tmp_path):
    tabs = {"Units": UNITS, "TEC": TEC, "CRT": [*CRT[:5], [2, "Ae", "Ae", "Ae", "Ae"]]}
    source = workbook(tmp_path / "game.xlsx", tabs)
    assert list(load_pack(source).charts) == ["terrain"]
    cause = "the whole sheet, since the row's name '2' is blank or repeated"
    assert remarks(source, "unused") == {("game.xlsx [CRT]", 6, cause)}


def test_what_a_set_up_or_a_kind_leaves_in_doubt(tmp_path):
    units = "side,name,type,hex\nBlue,A,wizard,0101\nRed,B,tank,0101\nRed,C,tank,0303\n"
    board(tmp_path, units=units, hexes="hex,terrain\n0303,lake\n0404,lava\n")
    write(tmp_path / "scenarios" / "1.toml", '[set-up]\nA = "0202"\n')
    output = pbem("pack", "check", tmp_path).output
    for said in (
        "1.toml: 'set-up'",
        "'wizard' has no",
        "both sides",
        "line 4: the unit is",
        "'lava' is drawn",
    ):
        assert said in output


def test_each_set_up_is_tried(tmp_path):
    shore = ["60.26", "61.26", "62.26", "60.25", "61.27", "60.27", "62.27"]
    values = write(tmp_path / "hexes.csv", "hex,terrain\n" + "".join(f"{hex},woods\n" for hex in shore))
    result = pbem("pack", "check", "karelia44", "--values", values)
    assert result.exit_code == 1
    assert "hexes.csv: scenario 3 cannot be set up (set-up: there is no room left for 1/10" in result.output
    write(values, "hex,terrain\n30.10,woods\n")
    assert pbem("pack", "check", "karelia44", "--values", values).exit_code == 0


def test_units_listed_by_brigade_and_set_up_in_a_named_place(tmp_path):
    tabs = {
        "Counters": [["Corps", "Brigade", "SP", "MA", "Hex"], ["I", "Iron", 5, 6, "Gettysburg"]],
        "Towns": [["Hex", "Name"], [1312, "Gettysburg"]],
        "VP": [["Hex", "VP"], [1312, 10]],
    }
    pack = load_pack(workbook(tmp_path / "game.xlsx", tabs))
    assert (pack.unit["Iron"].front, pack.scenarios[0].data["setup"]) == ("5-6", {"Iron": "1312"})
    assert (pack.map.terrain("1312"), pack.map.places["1312"].stars) == (("town",), 10)


def test_the_manuals_sheet_laid_out_like_the_map(tmp_path):
    (sheet,) = re.findall(r"```csv\n(,01.*?)```", (ROOT / "docs" / "packs.md").read_text("utf-8"), re.DOTALL)
    map = board(tmp_path, hexes=sheet)
    assert [map.terrain(hex) for hex in ("0301", "0302", "0403")] == [("woods",), ("town",), ("swamp",)]


def test_die_rolls_that_were_saved_with_a_decimal_point(tmp_path):
    board(tmp_path, CRT="Die,1:1,2:1\n1.0,Dr,De\n2.0,Ar,Ex\n")
    assert load_pack(tmp_path).charts["combat"].cell("2", "2:1") == "Ex"


@pytest.mark.parametrize(("cell", "faces"), [("2", ("2-4", "2")), ("4-Mar", ("4", ""))])
def test_a_column_that_was_only_kept_before_never_refuses_a_pack(tmp_path, cell, faces):
    (unit,) = load_pack(write(tmp_path / "army.csv", f"Unit,SP,MA,Reduced Att\nA,{cell},4,{cell}\n")).units
    assert (unit.front, unit.back) == faces
