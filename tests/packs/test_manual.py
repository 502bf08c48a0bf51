"""The tutorial and the reference are followed as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from pbem.engine.packs import load_pack
from tests.needs import needs_vassal
from tests.packs.helpers import pbem, workbook, write
from tests.vassal.probe import probe, units_in

DOCS = Path(__file__).resolve().parents[2] / "docs"
TUTORIAL_PLACES = {"381": "0203", "456": "0304", "30-Gd": "0205", "JR-7": "0604", "KTR-9": "0804"}
REFUSED = 'pbem play "move 30 Gd to 0405"'


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, dict[str, str]]:
    """A folder in which each file of the tutorial has been saved; and what each command said."""
    folder, said = tmp_path_factory.mktemp("tutorial"), {}
    text = (DOCS / "own-game.md").read_text("utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for words, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", text, re.DOTALL):
            patch.setenv("PBEM_HOME", str(folder / ("theirs" if "Your opponent" in words else "mine")))
            if kind != "console":
                write(folder / re.findall(r"as `(ridge/.*?)`", words)[-1], block)
                continue
            for line in block.splitlines():
                sent = max(folder.glob("*.pbem"), key=lambda path: path.stat().st_mtime_ns, default=None)
                result = pbem(*(sent if word == "FILE" else word for word in shlex.split(line)[1:]))
                assert bool(result.exit_code) == (line == REFUSED), result.output
                said[line] = result.output
    return folder, said


def test_the_tutorial_goes_from_a_spreadsheet_to_a_checked_match(
    tutorial: tuple[Path, dict[str, str]],
) -> None:
    folder, said = tutorial
    assert (folder / "ridge-counters.pdf").read_bytes().startswith(b"%PDF")
    assert "1. Set-up" in pbem("inspect", folder / "ridge.vmod").output
    assert "The Ridge: no faults." in said["pbem pack check ridge"]
    assert "4.3 A hex may hold at most 2 units." in said["pbem rules ridge"]
    assert "4.0" in said[REFUSED] and "woods is closed to tank" in said[REFUSED]
    assert "11 to 5 is 2:1, 1L for hills: 1:1" in said["pbem odds 0604"]
    assert re.search(r"The attack on 0604 \(The Ridge\) at 1:1 rolls [1-6]", said["pbem receive FILE"])


@needs_vassal
def test_vassal_opens_the_tutorials_module(tutorial: tuple[Path, dict[str, str]]) -> None:
    units = units_in(probe(tutorial[0] / "ridge.vmod", "--setup", "1. Set-up"))
    assert {id: units[id]["location"] for id in TUTORIAL_PLACES} == TUTORIAL_PLACES


@needs_vassal
def test_vassal_opens_the_module_of_a_spreadsheet_of_300_rows(tmp_path: Path) -> None:
    types = ("infantry", "tank", "artillery", "cavalry", "bomber")
    rows = [[("Red", "Blue")[n % 2], n, types[n % 5], f"{n % 9}-3-14", "1-1-14"] for n in range(300)]
    sheet = workbook(tmp_path / "army.xlsx", {"OB": [["Side", "Unit", "Type", "Factors", "Reduced"], *rows]})
    assert pbem("export", "vassal", sheet, "-o", tmp_path / "army.vmod").exit_code == 0
    assert len(units_in(probe(tmp_path / "army.vmod", "--setup", "1. Set-up"))) == 300


def test_the_references_settings_are_a_sound_pack(tmp_path: Path) -> None:
    settings, _ = re.findall(r"```toml\n(.*?)```", (DOCS / "packs.md").read_text("utf-8"), re.DOTALL)
    pack = load_pack(write(tmp_path / "pack.toml", settings))
    assert (pack.title, pack.terrain["taiga"].pattern, pack.markers[0].text) == ("The Ridge", "woods", "DG")
