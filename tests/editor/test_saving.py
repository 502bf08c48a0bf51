"""The editor's changes as files: ordinary ones, which keep all that their owner put in them."""

import io

import openpyxl
import pytest

from pbem.app.editor import charts, drawing, kinds, map_edits, texts, units
from pbem.app.editor.aligning import blank_map
from pbem.app.editor.map_files import save_map
from pbem.app.editor.shelf import Shelf
from pbem.app.editor.view import check, view_of
from pbem.engine.pack import Place
from pbem.engine.packs import load_pack
from pbem.engine.packs.stand_ins import is_stand_in, stand_in_hexes
from pbem.errors import PbemError
from tests.editor.hands import centres, corner, draw, files_of

GAME = "tallinn41"


def loaded(project):
    return load_pack(*project.source)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_sheet_keeps_all_but_the_cells_that_change(project, separator, encoding):
    def sheet(*lines):
        return "\r\n".join(lines).replace("|", separator) + "\r\n"

    head = ("Terrain of the Vale", "# Ask about Häme", "Note|Hex|Terrain Type")
    rows = ('"two\nlines"|303|woods', "", "=A1|0404|woods", "dry|0505|marsh")
    (project.folder / "hexes.csv").write_bytes(sheet(*head, *rows).encode(encoding))
    draw(project, "marsh", "0303")
    draw(project, "marsh", "0404")
    drawing.describe(project, "0606", Place(("clear",), "=Mill; old, red", 2))
    name = '''"'=Mill; old, red"''' if separator != "\t" else "'=Mill; old, red"
    changed = ('"two\nlines"|303|marsh', "", "=A1|0404|marsh", rows[3], f"|0606|clear|{name}|2")
    expected = sheet(*head[:2], f"{head[2]}|name|stars", *changed)
    assert (project.folder / "hexes.csv").read_bytes().decode("utf-8-sig") == expected
    assert loaded(project).map.places["0606"].name == "=Mill; old, red"


def test_settings_keep_their_comments(project):
    settings = project.folder / "pack.toml"
    settings.write_text(
        '# Mine.\ntitle = "Vale" # For now.\n[map]\ncorners = ["0101", "2012"]\n[boxes]\nx = "X"\n'
    )
    save_map(project, map_edits.grown(project.draft().map, 0, 0, 2, -1))
    assert settings.read_text().startswith(
        '# Mine.\ntitle = "Vale" # For now.\n[map]\ncorners = ["0101", "2211"]'
    )
    assert loaded(project).boxes["x"] == "X"


def test_a_split_road_keeps_its_notes(project):
    (project.folder / "routes.csv").write_text("kind,hexes,source\nroad,1101 1102 1103 1104,p. 4\n")
    drawing.erase(project, "road", centres(project, "1102", "1103"))
    assert (
        project.folder / "routes.csv"
    ).read_text() == "kind,hexes,source\nroad,1101 1102,p. 4\nroad,1103 1104,p. 4\n"


def test_a_range_is_split_where_it_is_painted(project):
    (project.folder / "hexes.csv").write_text("hex,terrain,note\n0303-0304,woods,dark\n0901-0905,lake,\n")
    assert not draw(project, "marsh", "0303")
    rows = (project.folder / "hexes.csv").read_text().split()[1:]
    assert rows == ["0901-0905,lake,", "0303,marsh,dark", "0304,woods,dark"]


def test_a_sheet_like_the_map_is_written_anew_and_its_original_kept(project):
    original = b",01,02,03,04\n01,,woods,woods,\n02,,,town: Brye,\n03,,,,lake\n"
    (project.folder / "hexes.csv").write_bytes(original)
    assert "before-editing" in draw(project, "marsh", "0201")
    map = loaded(project).map
    assert [map.terrain(hex) for hex in ("0201", "0301", "0403")] == [("marsh",), ("woods",), ("lake",)]
    assert map.places["0302"].name == "Brye" and len(map.routes) == 1
    assert files_of(project)["before-editing/hexes.csv"] == original


@pytest.mark.parametrize(
    "text",
    [
        'map.corners = ["0101", "2012"]\nmap.grid.pointy = false\n[boxes]\nx = "X"\n',
        'map = { corners = ["0101", "2012"] }\nboxes.x = "X"\n',
        '[map]\ncorners = ["0101", "2012"]\n[boxes]\nx = "X"\n[map.grid]\npointy = false\n',
    ],
)
def test_settings_in_any_style_are_changed(project, text):
    (project.folder / "pack.toml").write_text(text)
    drawing.cut(project, centres(project, "2012"))
    assert (loaded(project).map.grid.cut, loaded(project).boxes["x"]) == (("2012",), "X")


def test_a_workbook_is_changed_in_place(values):
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    book.active["A1"] = "=1+1"
    tab = book.create_sheet("hexes")
    for row in (("hex", "terrain", "notes"), ("B1505", "woods", "check this")):
        tab.append(row)
    book.create_sheet("units").append(("id", "front"))
    book.save(values.folder / "mine.xlsx")
    original = files_of(values)["mine.xlsx"]
    draw(values, "marsh", "B1505", "B1506")
    files = files_of(values)
    book = openpyxl.load_workbook(io.BytesIO(files["mine.xlsx"]))
    assert list(book["hexes"].values)[1:] == [("B1505", "marsh", "check this"), ("B1506", "marsh", None)]
    assert book["Read me"]["A1"].value == "=1+1" and files["before-editing/mine.xlsx"] == original


def test_a_row_with_a_fault_is_kept(project):
    (project.folder / "hexes.csv").write_text("hex,terrain\n9999,woods\n")
    draw(project, "woods", "0202")
    assert (project.folder / "hexes.csv").read_text() == "hex,terrain\n9999,woods\n0202,woods\n"
    assert view_of(project).faults == 1 and check(project).faults[0][0] == "hexes.csv, line 2"


def test_a_sheet_that_cannot_be_read_is_not_replaced(project):
    (project.folder / "hexes.csv").write_text('hex,terrain\n0303,"woods\n')
    files = files_of(project)
    with pytest.raises(PbemError, match="never closes"):
        draw(project, "woods", "0202")
    assert files_of(project) == files


def test_undo_and_redo_outlast_a_restart(project, tmp_path):
    states = [files_of(project)]
    for change in (
        lambda: draw(project, "lake", "0101", "0104"),
        lambda: drawing.cut(project, centres(project, "1103")),
    ):
        change()
        states.append(files_of(project))
    project = Shelf(tmp_path / "home").project(project.name)
    for move, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2)):
        getattr(project.history, move)()
        assert files_of(project) == states[state]
    with pytest.raises(PbemError, match="nothing to redo"):
        project.history.redo()


def test_undo_never_loses_a_change_from_a_spreadsheet(project):
    draw(project, "lake", "0101")
    with (project.folder / "hexes.csv").open("a") as sheet:
        sheet.write("0102,town\n")
    with pytest.raises(PbemError, match="changed in another program"):
        project.history.undo()
    draw(project, "lake", "0103")
    project.history.undo()
    assert [loaded(project).map.terrain(hex)[0] for hex in ("0101", "0102", "0103")] == [
        "lake",
        "town",
        "clear",
    ]


def test_only_what_is_touched_becomes_the_owners(values):
    before = load_pack(GAME).map
    road = next(route for route in before.routes if route.kind == "road" and len(route.hexes) > 5)
    draw(values, before.terrain("B1505")[0], "B1505")
    draw(values, "road", *road.hexes[2:4])
    map = loaded(values).map
    assert set(before.grid.cells) - set(stand_in_hexes(map)) == {"B1505"}
    assert [route.hexes for route in map.routes if not is_stand_in(map, route)] == [road.hexes[2:4]]
    assert map_edits.links_of(map, "road") == map_edits.links_of(before, "road")


def test_stand_in_lines_are_removed_and_stay_removed(values):
    save_map(values, map_edits.without_stand_in_lines(values.draft().map))
    assert (loaded(values).map.routes, loaded(values).map.hexsides) == ((), ())
    ends = corner(values, "B1505", "B1506", "B1405"), corner(values, "B1505", "B1506", "B1605")
    drawing.draw(values, "river", ends)
    assert [set(side.hexes) for side in loaded(values).map.hexsides] == [{"B1505", "B1506"}]
    drawing.erase(values, "river", ends[:1])
    assert not loaded(values).map.hexsides


@pytest.mark.parametrize("game", [GAME, "leningrad41"])
def test_growing_a_map_moves_no_hex(shelf, game):
    project, before = shelf.start(game, ""), load_pack(game).map
    save_map(project, map_edits.grown(before, 1, 1, 1, 2))
    map = loaded(project).map
    assert map.grid.size == (before.grid.size[0] + 2, before.grid.size[1] + 3)
    assert all(set(before.grid.neighbours(hex)) <= set(map.grid.neighbours(hex)) for hex in before.grid.cells)
    assert (map.places, map.routes) == (before.places, before.routes)
    with pytest.raises(PbemError, match="numbered between"):
        map_edits.grown(map, 0, 20, 0, 0)


def test_hexes_are_cut_out_and_put_back(project):
    drawing.cut(project, centres(project, "1103", "1104"))
    map = loaded(project).map
    assert map.grid.cut == ("1103", "1104")
    assert [route.hexes for route in map.routes] == [("1101", "1102"), ("1105", "1106")]
    drawing.cut(project, centres(project, "1103"))
    assert loaded(project).map.grid.cut == ("1104",)


def test_units_are_changed_and_added(values, project):
    unit = next(it for it in load_pack(GAME).units if it.provenance.get("front") == "stand-in")
    table = units.unit_table(values)
    assert table.rows[unit.id][table.columns.index("front")] == f"{unit.front}*"
    units.change_units(values, {unit.id: {"front": unit.front}})
    units.add_unit(values, "New Bn", unit.id, "")
    units.change_units(values, {"New-Bn": {"parent": "9"}})
    pack = loaded(values)
    assert pack.unit[unit.id].provenance["front"] == "owner"
    assert (pack.unit["New-Bn"].front, pack.unit["New-Bn"].parent) == (unit.front, "9")
    with pytest.raises(PbemError, match="game's own units"):
        units.remove_unit(values, unit.id)
    units.remove_unit(values, "New-Bn")
    assert "New-Bn" not in loaded(values).unit

    units.add_unit(project, "C", "B", "")
    units.change_units(project, {"C": {"hex": "0505"}})
    assert loaded(project).scenarios[0].data["setup"] == {"A": "0101", "B": "1001", "C": "0505"}
    files = files_of(project)
    with pytest.raises(PbemError, match="no hex '9999'"):
        units.change_units(project, {"C": {"hex": "9999"}})
    assert files_of(project) == files


def test_a_charts_stand_in_is_replaced_and_a_kind_is_added(values):
    before = load_pack(GAME).charts["terrain"]
    column = before.columns[0]
    (values.folder / "charts").mkdir()
    (values.folder / "charts" / "terrain.csv").write_text(f"# Page 9\n,{before.columns[1]}\nwoods,7\n")
    charts.change_cell(values, "terrain", "marsh", column, "5")
    kinds.add_kind(values, "Sand dunes", "hexes")
    draw(values, "sand-dunes", "B1505")
    charts.change_cell(values, "terrain", "sand-dunes", column, "2")
    chart = loaded(values).charts["terrain"]
    assert [chart.cell("marsh", column), chart.cell("woods", before.columns[1])] == ["5", "7"]
    assert chart.rows["clear"] == before.rows["clear"] and not check(values).faults
    assert files_of(values)["charts/terrain.csv"].startswith(b"# Page 9\n")


def test_the_starter_is_changed_and_still_plays(shelf):
    project = shelf.start("starter", 'My "war"')
    chart = charts.chart_tables(project)[0]
    text = next(cell for row in chart.rows[1:] for cell in row[1:] if cell != chart.rows[1][1])
    charts.change_cell(project, chart.id, chart.rows[1][0], chart.rows[0][1], text)
    assert charts.chart_tables(project)[0].rows[1][1] == text
    assert loaded(project).title == 'My "war"' and not check(project).faults


def test_a_blank_map_is_offered_the_kinds_of_its_terrain_chart(shelf):
    project = shelf.start("starter", "")
    before = {brush.id: brush.layer for brush in kinds.brushes(project)}
    save_map(project, blank_map(project.draft().map, project.draft().map.grid))
    assert not project.draft().map.routes
    assert {brush.id: brush.layer for brush in kinds.brushes(project)} == before


def test_a_scenario_is_changed_as_text(values):
    name, text = next(item for item in texts.settings_texts(values).items() if item[0] != "pack.toml")
    with pytest.raises(PbemError, match="cannot be read"):
        texts.change_text(values, name, "title = oops", text)
    with pytest.raises(PbemError, match="no file"):
        texts.change_text(values, "../x.toml", "", text)
    texts.change_text(values, name, 'title = "Mine"', text)
    assert loaded(values).scenarios[0].title == "Mine"
    with pytest.raises(PbemError, match="has changed since"):
        texts.change_text(values, name, 'title = "Other"', text)
