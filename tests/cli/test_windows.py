"""What differs on Windows, as far as it can be shown on any system. tests/windows runs the real thing."""

import io
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from pbem.cli.streams import prepare_streams
from pbem.match.journal import address_of
from pbem.stamps import file_stamp, is_original
from tests.players import begin

BET = "Bet you $$5, 50%% off ~ %USERNAME% $HOME *"


@pytest.fixture
def windows_shell(monkeypatch, tmp_path):
    monkeypatch.setattr("pbem.cli.main.SHELL_EXPANDS", False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("windows_shell")
def test_only_the_names_of_files_are_expanded(tmp_path):
    blue, red = begin(tmp_path)
    blue.json("play", "roll", "2d6:", "*", "~")
    (tmp_path / "orders-1.txt").write_text("end")
    blue.json("play", "orders-?.txt")
    blue.json("send", "--out", "~/mail", "--comment", BET)
    shown = red.run("receive", "--accept", "~/mail/*.pbem").output
    assert BET in shown
    assert "* ~" in shown


@pytest.mark.usefixtures("windows_shell")
def test_a_wildcard_for_one_file_must_fit_only_one(tmp_path):
    blue, _ = begin(tmp_path)
    blue.run("export", "record", "-o", "a.record")
    assert blue.json("audit", "*.record")["passed"]
    blue.run("export", "record", "-o", "b.record")
    assert "fits 2 files" in blue.run("export", "report", "*.record", code=2).output


@pytest.mark.parametrize(("is_windows", "written"), [(True, "Ладога".encode()), (False, b"??????")])
def test_a_pipe_gets_every_letter(monkeypatch, is_windows, written):
    pipe = io.BytesIO()
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252", write_through=True))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    prepare_streams(is_windows=is_windows)
    sys.stdout.write("Ладога")
    assert pipe.getvalue() == written


def test_a_network_drive_has_an_address_that_sqlite_takes():
    address = address_of(PureWindowsPath(r"\\club\homes\50% #1\journal.sqlite"))
    assert address == "file:////club/homes/50%25%20%231/journal.sqlite?mode=rw"
    with (
        pytest.raises(sqlite3.OperationalError, match="unable to open"),
        closing(sqlite3.connect(address, uri=True)),
    ):
        pass
    assert address_of(PureWindowsPath(r"C:\pbem\j")) == "file:///C:/pbem/j?mode=rw"


@pytest.mark.parametrize("refusals", [1, 99])
def test_a_file_that_is_open_elsewhere_is_waited_for_and_then_named(tmp_path, monkeypatch, refusals):
    blue, _ = begin(tmp_path)
    out, replace, left = tmp_path / "out" / "game.record", Path.replace, iter(range(refusals))

    def refuse(new, old):
        if old == out and next(left, None) is not None:
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        return replace(new, old)

    monkeypatch.setattr(Path, "replace", refuse)
    if refusals == 1:
        blue.run("export", "record", "-o", out)
    else:
        error = blue.refused("export", "record", "-o", out, code=3)
        assert error["message"].startswith(f"{out}: It is open in another program")
        assert "disk" not in error["next"]
    assert list(out.parent.iterdir()) == ([out] if refusals == 1 else [])


def test_a_change_of_permissions_leaves_a_match_live(tmp_path):
    blue, red = begin(tmp_path)
    marker = blue.match.folder / "live"
    before = marker.stat().st_ctime_ns
    while os.name == "posix" and marker.stat().st_ctime_ns == before:
        for path in blue.folder.rglob("*"):
            path.chmod(0o700)
    blue.play("end")
    blue.send_to(red)
    assert blue.status["live"]


def test_a_copy_that_is_given_the_old_inode_and_time_is_not_the_original(tmp_path):
    path = tmp_path / "live"
    path.touch()
    inode_and_time, _, changed = file_stamp(path).rpartition(":")
    assert not is_original(path, f"{inode_and_time}:{int(changed) - 10**9}")
    assert is_original(path, f"{inode_and_time}:{int(changed) + 1}")


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's folders by Linux's variables")
def test_files_for_vassal_are_not_left_in_the_hidden_home(tmp_path, monkeypatch):
    (tmp_path / "Documents").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(tmp_path / "Documents"))
    usual, chosen = begin(tmp_path, names=("pbem", "elsewhere"))
    usual.play("end")
    usual.send_to(chosen)
    assert list((tmp_path / "Documents" / "pbem-matches" / usual.match.name).glob("*.vsav"))
    assert not list(usual.folder.rglob("*.vsav"))
    assert list(chosen.folder.rglob("*.vsav"))
