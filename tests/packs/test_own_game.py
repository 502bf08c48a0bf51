"""A pack's folder: its settings, its map and its faults."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import msgspec
import pytest
from PIL import Image

from pbem.engine.grid import Grid, Sheet
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, check_pack, load_pack, provenance
from pbem.resources import ASSETS
from pbem.vassal.board import lay_out
from tests.packs.helpers import edit, pbem, refusal, write


@pytest.mark.parametrize("game", bundled_packs())
def test_a_bundled_pack_survives_an_invitation(game: str) -> None:
    pack = load_pack(game)
    carried = msgspec.json.decode(msgspec.json.encode(pack), type=Pack)
    assert carried == pack
    if (
        pack.system != "hex"
    ):  # The first release, which has the others, refuses a field that it does not know.
        assert "art" not in msgspec.to_builtins(pack)
    assert check_pack(carried) == []


def test_loading_a_pack_imports_no_heavy_library() -> None:
    script = "import sys, pbem.engine.packs as p; p.load_pack('karelia44'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"PIL", "openpyxl", "lxml", "cryptography", "click"} & set(modules.split())


def test_a_new_pack_is_sound_and_is_never_written_over(tmp_path: Path) -> None:
    folder = tmp_path / "Зимняя война"
    assert pbem("pack", "new", folder).exit_code == 0
    assert "Зимняя война: no faults" in pbem("pack", "check", folder).output
    write(folder / "units.csv", "mine")
    again = pbem("pack", "new", folder)
    assert again.exit_code == 1
    assert "not empty" in again.output
    assert (folder / "units.csv").read_text() == "mine"


def test_every_fault_is_reported_with_file_line_and_fix(starter: Path) -> None:
    assert pbem("pack", "check", starter, "--json").exit_code == 0
    edit(starter / "units.csv", "0205", "0299")
    edit(starter / "units.csv", "Red,21", "Rde,21")
    edit(starter / "hexes.csv", "Bridgetown,1", "Bridgetown,many")
    edit(starter / "routes.csv", "0204 ", "")
    edit(starter / "pack.toml", '"#8fb4dc"', '"8fb4d"')
    edit(starter / "pack.toml", "title =", "titel =")
    result = pbem("pack", "check", starter, "--json")
    faults = json.loads(result.stdout)["error"]["faults"]
    assert result.exit_code == 1
    assert [(fault["file"], fault["line"]) for fault in faults] == [
        ("hexes.csv", 5),
        ("pack.toml", 3),
        ("pack.toml", 15),
        ("routes.csv", 2),
        ("units.csv", 3),
        ("units.csv", 6),
    ]
    assert all(fault["fix"] for fault in faults)


@pytest.mark.parametrize(
    ("old", "faulty", "sound", "said"),
    [
        ('"River Crossing"', "“Ford”", '"Ford"', "line 3: 'title = “Ford”' cannot be read"),
        ("format = 1", "format = 99", "format = 1", "Upgrade pbem"),
        ("pointy = false", 'pointy = "no"', "pointy = false", "pointy is not true or false"),
        ('"1008"]', '"J9"]', '"1009"]', "not numbered alike"),
        ('shifted = "second"', 'shifted = "first"', 'shifted = "second"', "change the grid's `shifted`"),
        ("[charts.combat]", "[charts.supply]", "[charts.combat]", "Add charts/supply.csv"),
    ],
)
def test_a_fault_in_the_settings(starter: Path, old: str, faulty: str, sound: str, said: str) -> None:
    settings = (starter / "pack.toml").read_text("utf-8")
    assert said in refusal(write(starter / "pack.toml", settings.replace(old, faulty)).parent)
    write(starter / "pack.toml", settings.replace(old, sound))
    assert check_pack(load_pack(starter)) == []


def test_a_misspelt_rules_system_is_refused(tmp_path: Path) -> None:
    folder = Path(shutil.copytree(ASSETS / "games" / "karelia44", tmp_path / "copy"))
    assert load_pack(folder).system == "karelia44"
    edit(folder / "pack.toml", 'system = "karelia44"', 'system = "karelia"')
    assert "there is no rules system 'karelia'. Did you mean" in refusal(folder)


def test_a_pack_that_borrows_rules_is_judged_by_them_and_claims_nothing_as_printed(tmp_path: Path) -> None:
    folder = tmp_path / "Svir"
    assert pbem("pack", "new", folder, "--rules", "karelia44").exit_code == 0
    assert pbem("pack", "check", folder).exit_code == 0
    pack = load_pack(folder)
    assert (pack.id, pack.system) == ("svir", "karelia44")
    assert pack.about.startswith("Not a published game")
    assert not any(tally.printed for tally in provenance(pack) if not tally.part.startswith("Map"))
    edit(folder / "units.csv", "4-3-5", "strong")
    result = pbem("pack", "check", folder)
    assert result.exit_code == 1
    assert "strong" in result.output


def test_a_terrain_table_is_enough_for_a_map(tmp_path: Path) -> None:
    write(tmp_path / "Units.CSV", "name,hex\nA,711\n")
    write(tmp_path / "terrain.csv", 'Hex,Terrain\n101,Forest\n711,Light woods\n1215,"village, hill"\n')
    pack = load_pack(tmp_path)
    assert pack.map
    assert pack.map.grid.size == (12, 15)
    assert [pack.terrain[kind].pattern for kind in pack.map.terrain("1215")] == ["town", "hills"]
    assert pack.scenarios[0].data["setup"] == {"A": "0711"}


NUMBERINGS = [
    Grid((Sheet(9, 6),)),
    Grid((Sheet(9, 6, first_row=6, row_step=-1),), separator=".", column_digits=1),
    Grid((Sheet(9, 6, first_column=20, column_step=-1),), row_first=True),
    Grid((Sheet(9, 6),), letters="columns", row_digits=1),
    Grid((Sheet(9, 6, first_row=24),), letters="rows", row_first=True, column_digits=1),
]


@pytest.mark.parametrize(
    ("numbering", "pointy", "shifted"), list(product(NUMBERINGS, (False, True), ("first", "second")))
)
def test_two_reference_hexes_place_every_hex_on_a_picture(
    tmp_path: Path, numbering: Grid, pointy: bool, shifted: str
) -> None:
    grid = msgspec.structs.replace(numbering, pointy=pointy, shifted=shifted)
    pixels = {hex: [round(20 + 63.4 * length) for length in grid.centre(hex)] for hex in grid.cells}
    first, *_, last = pixels
    Image.new("RGB", (700, 500)).save(tmp_path / "map.png")
    write(tmp_path / "units.csv", "name\nA\n")
    write(
        tmp_path / "pack.toml",
        f'[map.grid]\nshifted = "{shifted}"\n[map.picture]\nfile = "MAP.png"\n'
        f'anchors = {{ "{first}" = {pixels[first]}, "{last}" = {pixels[last]} }}\n',
    )
    centres = lay_out(load_pack(tmp_path), [tmp_path]).centres
    assert centres.keys() == pixels.keys()
    assert all(abs(a - b) <= 2 for hex in pixels for a, b in zip(centres[hex], pixels[hex], strict=True))


def test_a_picture_that_is_missing_damaged_or_too_small(starter: Path) -> None:
    edit(
        starter / "pack.toml", '# [map.picture]\n# file = "map.png"\n# ', '[map.picture]\nfile = "map.png"\n'
    )
    assert "there is no picture 'map.png'" in pbem("pack", "check", starter).output
    write(starter / "map.png", "<html>")
    assert "map.png: the file is damaged" in pbem("pack", "check", starter).output
    Image.new("RGB", (400, 400)).save(starter / "map.png")
    assert "outside the picture's 400 by 400 pixels" in pbem("pack", "check", starter).output
    Image.new("RGB", (900, 850)).save(starter / "map.png")
    assert pbem("pack", "check", starter).exit_code == 0


def test_a_pack_that_borrows_rules_keeps_the_forgiving_headings(tmp_path: Path) -> None:
    folder = Path(shutil.copytree(ASSETS / "games" / "karelia44", tmp_path / "copy"))
    edit(folder / "units.csv", "id,side,name,parent,type,", "Unit ID,Player,Designation,Formation,Symbol,")
    edit(folder / "units.csv", "front,back", "Factors,Reduced")
    edit(folder / "units.csv", ",III,", ",Rgt.,")
    assert load_pack(folder).units == load_pack("karelia44").units


def test_a_system_that_is_no_bundled_game_reads_a_designers_own_pack(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    write(tmp_path / "pack.toml", 'system = "squares"\n[map]\ncorners = ["0101", "0404"]\n')
    write(tmp_path / "units.csv", "Player,Unit,CF,MA,Set-up\nFrench,Guard,7,4,203\n")
    assert "there is no rules system 'squares'" in refusal(tmp_path)
    monkeypatch.setattr("pbem.engine.packs.loader.SYSTEMS", ("squares",))
    pack = load_pack(tmp_path)
    assert (pack.system, pack.unit["Guard"].front) == ("squares", "7-4")
    assert pack.scenarios[0].data["setup"] == {"Guard": "0203"}
