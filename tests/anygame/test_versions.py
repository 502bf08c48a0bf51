"""A module's extensions, and moving a match to another version of it."""

import shutil

import pytest

from exporters.vassal.archive import Metadata, write_archive
from exporters.vassal.commands import MovePiece, Spot
from exporters.vassal.saves import format_commands, obscure, read_saved_game, write_saved_game
from pbem.match import notes, proposals
from tests.anygame.pair import begin_on, deliver
from tests.anygame.tiny import (
    ABOUT,
    CLASH,
    GRID,
    build_file,
    drag,
    game_of,
    piece,
    spot,
    write_log,
    write_module,
)
from tests.players import Player, begin, in_step

LANDING = game_of(piece("Marines", "0101"), "EXT\tisland\t1")
ASHORE = str(MovePiece("Marines", Spot("Island", 100, 145), None, spot("0101"), None))
NEXT = Metadata("Tiny", "1.1")


def write_extension(module, version="1"):
    grid = GRID.replace('hOff="1"', 'hOff="31"')
    xml = f"""<VASSAL.build.module.ModuleExtension module="Tiny" version="{version}">
      <ExtensionElement target=""><Map mapName="Island" launch="true"><BoardPicker>
        <Board name="Isle" width="400" height="300">{grid}</Board></BoardPicker></Map></ExtensionElement>
      <ExtensionElement target="PredefinedSetup:Battles">
        <PredefinedSetup name="Landing" useFile="true" file="landing.vsav"/></ExtensionElement>
    </VASSAL.build.module.ModuleExtension>"""
    path = module.with_name(f"{module.stem}_ext") / "island.vmdx"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(
        write_archive({"buildFile.xml": xml.encode(), "landing.vsav": write_saved_game(LANDING)})
    )
    return path


def test_an_extension_gives_its_maps_and_setups(tmp_path, module, log):
    write_extension(module)
    host, guest = begin_on(tmp_path, module, "blue", "--setup", "Battles/Landing")
    assert host.json("inspect", module)["extensions"] == [{"name": "island", "version": "1"}]
    host.run("play", write_log(log, LANDING, ASHORE))
    said, _ = deliver(host, guest)
    assert "Marines: 0101 -> 3202 on Island" in said
    assert "terms lack" not in said


def test_the_guest_needs_the_very_extension_and_may_have_more(tmp_path, module):
    extension, own = write_extension(module), shutil.copy(module, tmp_path / "own.vmod")
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.run("new", "--module", module, "--setup", "Clash", "--side", "blue", "--to", guest.email)
    accept = ("receive", "--accept", "--module", own, *host.post())
    assert "island version 1 (SHA-256" in guest.refused(*accept)["message"]
    other = write_extension(own, version="2")
    assert "is another file" in guest.refused(*accept)["message"]
    other.rename(other.with_name("more.vmdx"))
    shutil.copy(extension, other)
    assert "With the extension island version 1." in guest.run(*accept).output


def test_a_damaged_extension_is_named(tmp_path, module):
    reader, extension = Player(tmp_path, "reader", init=False), write_extension(module)
    reader.run("inspect", module)
    extension.write_bytes(b"no zip")
    assert "its extension island.vmdx" in reader.refused("inspect", module)["message"]


@pytest.fixture
def newer(tmp_path):
    return write_module(tmp_path / "newer.vmod", build_file(GRID.replace('hOff="1"', 'hOff="11"'), "1.1"))


def test_a_match_moves_to_a_new_version_by_agreement(pair, module, newer, log):
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    _, [file] = deliver(host, guest)
    reply = write_log(log, file, drag("Tanks", "0504", "0403"), module=NEXT)
    assert "the match is on Tiny version 1.0" in guest.refused("play", reply)["message"]

    host.run("propose", "module", newer)
    assert "Module is Tiny version 1.1" in deliver(host, guest)[0]
    assert guest.refused("agree")["reason"] == "needs-module"
    assert guest.refused("agree", "--module", module)["reason"] == "other-module"
    guest.run("agree", "--module", newer)
    assert "Tanks: 1504 -> 1403" in guest.run("play", reply).output
    said, [file] = deliver(guest, host)
    assert "Tanks: 1504 -> 1403" in said
    old = write_log(log, file, "-/Tanks", module=CLASH.module)
    assert "the match is on Tiny version 1.1" in host.refused("play", old)["message"]
    in_step(host, guest)
    host.run("audit")


def test_what_is_no_new_version(pair, module, newer, tmp_path):
    host, _ = pair
    other = write_module(tmp_path / "other.vmod", build_file().replace(b"Tiny", b"Huge"))
    assert "no version of Tiny" in host.refused("propose", "module", other)["message"]
    assert "already" in host.refused("propose", "module", module)["message"]
    assert (
        "not played on an existing"
        in begin(tmp_path / "own")[0].refused("propose", "module", newer)["message"]
    )
    write_extension(module)
    assert "with island version 1" in host.run("propose", "module", module).output


@pytest.mark.parametrize(("more", "code"), [('"turn":9,', 1), ("", 0)])
def test_a_new_version_can_change_nothing_else(pair, newer, monkeypatch, more, code):
    host, guest = pair
    with monkeypatch.context() as cheat:
        cheat.setattr(
            notes, "corrected", lambda match, state: proposals.corrected(match, f"{{{more}{state[1:]}")
        )
        cheat.setattr(proposals, "examine", lambda *_: [])
        host.run("propose", "module", newer)
    said = guest.run("receive", *host.post(), code=code).output
    assert ("and nothing else" in said) == bool(more)


def test_a_setup_that_names_no_module_is_opened_as_a_game_of_the_matchs(tmp_path, module):
    """Else VASSAL asks whether to load a game of another module."""
    old = tmp_path / "old.vsav"
    old.write_bytes(write_archive({"savedGame": obscure(format_commands(CLASH))}))
    host, _ = begin_on(tmp_path, module, "blue", "--setup", old)
    (start,) = host.folder.rglob("*.vlog")
    assert read_saved_game(start.read_bytes()).module == ABOUT
