"""Nothing is reported before it is saved, and a reader who stops early loses the player nothing."""

import os
import subprocess
import sys

import pytest

from pbem.cli import output
from tests.needs import ROOT
from tests.players import STARTER, Player, begin

MOVE = ("play", "move", "7", "to", "0204")


def unread(player, *args, input=b""):
    """Run a command as `| head -0` would, with its warnings sent the same way."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        command = [sys.executable, "-m", "pbem", *map(str, args)]
        streams = {"input": input, "stdout": pipe, "stderr": pipe}
        return subprocess.run(command, env=player.environment, cwd=ROOT, **streams).returncode


def test_a_turn_is_played_sent_and_received_with_nobody_reading(tmp_path):
    host, guest = begin(tmp_path)
    assert unread(host, *MOVE) == 0
    assert host.status["draft_orders"] == 1
    assert unread(host, "play", "move", "nobody", "to", "0204") == 1
    assert unread(host, "play", "--json", input=b"end") == 0
    assert unread(host, "send", "--out", tmp_path / "out") == 0
    assert (host.status["sequence"], host.status["outbox"]) == (1, 0)
    assert unread(guest, "receive", tmp_path / "out") == 0
    assert list(guest.match.folder.glob("vassal/*-0001.vlog"))


def test_every_file_of_an_export_is_written_with_nobody_reading(tmp_path):
    assert unread(Player(tmp_path, "new", init=False), "export", "counters", STARTER, "-o", tmp_path) == 0
    assert len(list(tmp_path.glob("*.pdf"))) == 2
    assert list(tmp_path.rglob("*.png"))


@pytest.mark.usefixtures("no_vassal_files")
@pytest.mark.parametrize(
    ("command", "field", "saved"),
    [
        (MOVE, "draft_orders", 2),
        (("play", "-"), "draft_orders", 2),
        (("roll", "2d6", "attack"), "draft_orders", 2),
        (("seal", "plan", "north"), "draft_orders", 2),
        (("play", "--auto"), "ready_to_send", True),
        (("undo",), "draft_orders", 0),
        (("propose", "draw"), "outbox", 1),
        (("resign",), "over", True),
        (("send", "--now"), "sequence", 1),
    ],
)
def test_a_change_is_saved_by_the_first_word_about_it(tmp_path, monkeypatch, command, field, saved):
    host, _ = begin(tmp_path)
    host.play("say hello")
    monkeypatch.chdir(tmp_path)
    assert host.status[field] != saved

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(output, "write_line", interrupt)
        host.run(*command, code=1, input="end")
    assert host.status[field] == saved
    assert command[0] != "send" or host.status["outbox"] == 0
