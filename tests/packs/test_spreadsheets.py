"""Spreadsheets are read as people save them."""

import datetime
from pathlib import Path

import pytest

from pbem.engine.grid import Grid, Sheet
from pbem.engine.packs import load_pack
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.mangled import HexColumn, chart_text, factors
from tests.packs.helpers import refusal, workbook, write

ROWS = [
    ("side", "name", "type", "front"),
    ("Finnish", "Häme", "cavalry", "2-3-8"),
    ("Red", "1", "tank", "6-4"),
]
READ = [("finnish", "Häme", "cavalry", "2-3-8"), ("red", "1", "tank", "6-4")]
CSV = "".join(",".join(row) + "\n" for row in ROWS)


def units(path: Path) -> list[tuple[str, ...]]:
    return [(unit.side, unit.name, unit.type, unit.front) for unit in load_pack(path).units]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_any_encoding_and_separator(tmp_path: Path, encoding: str, separator: str) -> None:
    (tmp_path / "army.csv").write_bytes(CSV.replace(",", separator).replace("\n", "\r\n").encode(encoding))
    assert units(tmp_path / "army.csv") == READ


@pytest.mark.parametrize(
    "text",
    [
        "Order of battle, June\n\n" + CSV,
        "sep=;\n" + CSV.replace(",", ";"),
        CSV.replace("\n", "\n,,,\n\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("\n", ",,\n"),
        CSV.replace(",", " , "),
        CSV.replace("side,name,type,front", "SIDE,Name,Type,FRONT"),
        CSV.replace("side,name,type,front", "Nationality,Unit name,Unit type,Factors"),
        CSV.replace("Häme", "Ha\u0308me"),
        CSV.replace("2-3-8", '="2-3-8"'),
        CSV.replace("2-3-8", "2/3/2008"),
        CSV.replace("2-3-8", "2–3–8"),
        CSV + "side,name,type,front\n",
    ],
)
def test_untidy_csv(tmp_path: Path, text: str) -> None:
    assert units(write(tmp_path / "army.csv", text)) == READ


def test_a_workbook_with_a_title_and_a_tab_of_notes(tmp_path: Path) -> None:
    tabs = {"Notes": [["Remember the errata"]], "OB": [["My game"], [], *ROWS[:2], ["Red", 1, "tank", "6-4"]]}
    assert units(workbook(tmp_path / "army.xlsx", tabs)) == READ


def test_a_tab_for_each_side(tmp_path: Path) -> None:
    tabs = {row[0]: [ROWS[0][1:], row[1:]] for row in ROWS[1:]}
    assert units(workbook(tmp_path / "army.xlsx", tabs)) == READ


def test_factors_in_columns_of_their_own(tmp_path: Path) -> None:
    sheet = write(tmp_path / "army.csv", "Unit,Attack,Defense,Move,Qty\nMilitia,1,2,4,3\n")
    assert [(u.id, u.front) for u in load_pack(sheet).units] == [
        ("Militia", "1-2-4"),
        ("Militia-2", "1-2-4"),
        ("Militia-3", "1-2-4"),
    ]


def test_a_date_in_a_workbook_is_undone_only_if_its_format_tells_the_order(tmp_path: Path) -> None:
    tabs = {"units": [["name", "front"], ["A", datetime.date(2010, 4, 3)]]}
    assert load_pack(workbook(tmp_path / "a.xlsx", tabs, B2="m/d/yyyy")).units[0].front == "4-3-10"
    message = refusal(workbook(tmp_path / "b.xlsx", tabs, B2="mm-dd-yy"))
    assert "b.xlsx, line 2: the spreadsheet made the date 2010-04-03 of 4-3-10 or 3-4-10" in message


@pytest.mark.parametrize(
    ("cell", "meant"), [("4/3/2010", "4-3-10"), ("04.03.10", "4-3-10"), ("3-Mar", "3-3")]
)
def test_factors_that_became_a_date(cell: str, meant: str) -> None:
    assert factors(cell) == meant


@pytest.mark.parametrize(
    ("cell", "twin", "meant"),
    [("4-Mar", "3-Mar", "3-3"), ("2010-04-03", "2004-04-04", "4-4-4"), ("40271", "4027", "4027")],
)
def test_factors_that_cannot_be_told_are_refused(cell: str, twin: str, meant: str) -> None:
    with pytest.raises(BadValue, match="date"):
        factors(cell)
    assert factors(twin) == meant


def test_odds_that_became_a_time() -> None:
    assert [chart_text(cell) for cell in ("3:01:00 AM", "01:02", "3:1")] == ["3:1", "1:2", "3:1"]


def test_hexes_that_became_numbers() -> None:
    dotted, plain = Grid((Sheet(60, 35),), separator=".", column_digits=1), Grid((Sheet(20, 20),))
    assert HexColumn(plain).find("711") == "0711"
    assert HexColumn(plain).find("1,011") == "1011"
    assert HexColumn(dotted, ["47.05"]).find("47.1") == "47.10"
    assert HexColumn(dotted).find("47,05") == "47.05"
    with pytest.raises(BadValue, match=r"47\.10 or 47\.01"):
        HexColumn(dotted).find("47.1")


@pytest.mark.parametrize(
    ("text", "mended", "said"),
    [
        ("", "name\nA\n", "no column is headed name"),
        ("colour\nA\n", "name\nA\n", "no column is headed name"),
        (
            'name,front\n"A,1-1\nB,2-2\n',
            'name,front\n"A",1-1\nB,2-2\n',
            "line 2: a quotation mark opens here",
        ),
        ("name,front\nA,#NAME?\n", "name,front\nA,1-1\n", "line 2: a cell holds #NAME?"),
        ("name,front\nA,1,2\n", 'name,front\nA,"1,2"\n', "line 2: the line has more cells"),
        ("name,name\nA,B\n", "name,parent\nA,B\n", "2 columns are headed 'name'"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(
    tmp_path: Path, text: str, mended: str, said: str
) -> None:
    assert said in refusal(write(tmp_path / "a.csv", text))
    assert load_pack(write(tmp_path / "a.csv", mended)).units[0].name == "A"


@pytest.mark.parametrize(
    ("name", "said"), [("a.xlsx", "not an .xlsx workbook"), ("a.ods", "Save it as .xlsx or CSV")]
)
def test_text_under_the_name_of_a_workbook_is_refused(tmp_path: Path, name: str, said: str) -> None:
    path = write(tmp_path / name, CSV)
    assert said in refusal(path)
    assert units(path.rename(path.with_suffix(".csv"))) == READ
