"""VASSAL files through the command line."""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from exporters.vassal.archive import Archive
from exporters.vassal.commands import Spot
from exporters.vassal.saves import read_saved_game
from pbem.engine.packs import load_pack
from pbem.match.home import Home
from pbem.match.self_play import SelfPlay
from pbem.resources import ASSETS
from pbem.vassal.places import MAIN_MAP
from tests.vassal.commands import run_pbem
from tests.vassal.mouse import PASSWORD, Mouse


class Seat:
    def __init__(self, pair: SelfPlay, folder: Path) -> None:
        self.match, self.home, self.folder = pair.writer, pair.writer.home.folder, folder
        self.opponent = pair.reader.home.folder

    def mouse(self) -> Mouse:
        run_pbem(self.home, "export", "position", "-o", self.folder / "now.vsav")
        return Mouse(self.match.game(), (self.folder / "now.vsav").read_bytes())

    def play(self, data: bytes, name: str = "turn.vlog", exit_code: int = 0) -> str:
        (self.folder / name).write_bytes(data)
        return run_pbem(self.home, "play", self.folder / name, exit_code=exit_code).output

    def orders(self) -> list[str]:
        return [step.order for step in self.match.draft.steps] if self.match.draft else []


@pytest.fixture
def seat(tmp_path: Path) -> Seat:
    return Seat(SelfPlay(tmp_path, load_pack(ASSETS / "starter"), "1"), tmp_path)


def named_file(told: str, words: str = "In VASSAL, open") -> Path:
    found = re.search(f"{words} (.*)", told)
    assert found, told
    return Path(found[1])


def test_receive_names_a_log_a_position_and_their_module(seat: Seat) -> None:
    mouse = seat.mouse().drag("7", "0204", "0304").press("Fair roll", "2d6: <b>attack</b>").press("End turn")
    seat.play(mouse.log())
    run_pbem(seat.home, "send", "--out", seat.folder / "outbox")
    (file,) = (seat.folder / "outbox").iterdir()
    told = run_pbem(seat.opponent, "receive", file).output
    log, save = (read_saved_game(named_file(told, w).read_bytes()) for w in ("VASSAL, open", "the position:"))
    chat = "\n".join(command for command in log.commands() if command.startswith("CHAT"))
    assert "from 0104 to 0304 by 0204" in chat
    assert re.search(r"rolls 2d6.*&lt;b&gt;attack&lt;/b&gt;.*\d", chat)
    with Archive(named_file(told, "the module:")) as module:
        assert module.metadata() == log.module == save.module
    assert PASSWORD not in "".join((told, *log.commands(), *save.commands()))


def test_table_talk_reaches_the_opponent_as_the_players_own_unless_it_is_undone(seat: Seat) -> None:
    for words in ("Second thoughts", f"<b>Good luck</b> {PASSWORD}"):
        if seat.orders():
            run_pbem(seat.home, "undo", "--all")
        mouse = seat.mouse().drag("7", "0204").press("End turn")
        mouse.steps.insert(1, (f"CHAT&lt;pbem&gt; - {words}",))
        seat.play(mouse.log())
    run_pbem(seat.home, "send", "--out", seat.folder / "outbox", "--comment", "Over to you")
    (file,) = (seat.folder / "outbox").iterdir()
    told = run_pbem(seat.opponent, "receive", file).output
    assert "<b>Good luck</b> ***" in told and "Second thoughts" not in told
    typed = [c for c in read_saved_game(named_file(told).read_bytes()).commands() if c.startswith("CHAT&lt;")]
    said = ("&lt;b&gt;Good luck&lt;/b&gt; ***", "Over to you")
    assert typed == [f"CHAT&lt;{seat.match.header.me.name}&gt; - {words}" for words in said]


def test_the_legal_part_is_kept_and_a_new_log_carries_on(seat: Seat) -> None:
    mouse = seat.mouse().drag("7", "0204").drag("12", Spot(MAIN_MAP, 1, 1)).press("End turn")
    told = seat.play(mouse.log(), exit_code=1)
    assert "Dragging 12 from reinforcements to the margin is refused" in told
    seat.play(Mouse(seat.match.game(), named_file(told).read_bytes()).drag("12", "0101").log())
    assert seat.orders() == ["move 7 to 0204", "move 12 to 0101"]


def test_a_log_is_not_played_twice_but_can_replace_itself(seat: Seat) -> None:
    mouse = seat.mouse().drag("7", "0204").drag("12", "0101")
    seat.play(mouse.log())
    assert "`pbem undo 2`" in seat.play(mouse.log(), exit_code=1)
    run_pbem(seat.home, "undo", 2)
    seat.play(mouse.press("End turn").log())
    assert seat.orders() == ["move 7 to 0204", "move 12 to 0101", "end"]


def test_a_player_may_stay_in_vassal_between_files(seat: Seat) -> None:
    mouse = seat.mouse().drag("7", "0204")
    seat.play(mouse.log())
    mouse = Mouse(seat.match.game(), mouse.save()).drag("12", "0101")
    seat.play(mouse.log())
    seat.play(mouse.drag("Guards", "0804").save(), "turn.vsav")
    assert seat.orders() == ["move 7 to 0204", "move 12 to 0101", "move Guards to 0804"]


def test_a_renamed_log_is_known_by_its_contents(seat: Seat) -> None:
    seat.play(seat.mouse().drag("7", "0204").log(), "attachment.zip")
    assert seat.orders() == ["move 7 to 0204"]


@pytest.mark.parametrize(("name", "said"), [("empty.vlog", "no VASSAL game"), ("game.vmod", "a module, not")])
def test_what_is_no_log_is_refused(seat: Seat, name: str, said: str) -> None:
    run_pbem(seat.home, "export", "vassal", "-o", seat.folder / "game.vmod")
    (seat.folder / "empty.vlog").touch()
    report = json.loads(run_pbem(seat.home, "play", seat.folder / name, "--json", exit_code=1).stdout)
    assert report["error"]["reason"] == "bad-vassal-file"
    assert said in report["error"]["message"]
    seat.play(seat.mouse().drag("7", "0204").log(), name)
    assert seat.orders() == ["move 7 to 0204"]


def test_export_vassal_needs_a_game_or_a_match(seat: Seat, tmp_path: Path) -> None:
    export = ("export", "vassal", "-o", tmp_path / "game.vmod")
    assert "pbem games" in run_pbem(tmp_path / "no match", *export, exit_code=2).output
    run_pbem(tmp_path / "no match", *export, ASSETS / "starter")
    run_pbem(seat.home, *export)


def test_a_match_keeps_its_own_picture_of_the_map(tmp_path: Path) -> None:
    folder, home = shutil.copytree(ASSETS / "starter", tmp_path / "pack"), tmp_path / "home"
    settings = folder / "pack.toml"
    settings.write_text(re.sub(r"# (\[map.picture|file =|anchors)", r"\1", settings.read_text()))
    Image.new("RGB", (900, 900), "green").save(folder / "map.png")
    run_pbem(home, "init", "--name", "Blue player", "--email", "blue@example.org")
    run_pbem(home, "new", folder, "1", "--side", "blue", "--to", "red@example.org")
    run_pbem(home, "export", "vassal", folder, "-o", tmp_path / "pack.vmod")
    shutil.rmtree(folder)
    run_pbem(home, "export", "vassal", "-m", Home(home).match().name, "-o", tmp_path / "match.vmod")
    assert (tmp_path / "match.vmod").read_bytes() == (tmp_path / "pack.vmod").read_bytes()
