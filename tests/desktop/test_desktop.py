"""The launcher, the type of file and the start at login. Windows' are in tests/windows."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import threading

import pytest

from pbem.desktop.desktop import Commands
from pbem.desktop.linux import Linux
from pbem.desktop.macos import MacOS
from pbem.errors import PbemError
from pbem.page import server
from tests.desktop.programs import stand_in
from tests.mail.servers import wait_until
from tests.page.client import Client, serve  # noqa: F401
from tests.players import Player

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="moves the user's folders by Linux's variables"
)

AWKWARD = '50% of "it\'s" $HOME `x` \\n é'


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    folder = tmp_path / "user"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)
    return folder


def test_all_that_is_added_is_removed(tmp_path):
    player = Player(tmp_path, "blue")
    report = player.json("desktop", "add")
    assert all(map(os.path.isfile, report["added"]))
    assert not report["watches"]
    assert "pbem mail setup" in player.run("desktop", "add").output
    assert player.json("desktop", "remove")["removed"] == report["added"]
    assert not any(map(os.path.exists, report["added"]))
    assert player.json("desktop", "remove")["removed"] == []


def test_the_page_offers_it(tmp_path, serve):  # noqa: F811
    page = serve(Player(tmp_path, "blue"))
    for how, is_added in (("add", True), ("remove", False)):
        page.post(f"/desktop/{how}")
        assert page.get("/desktop")["added"] == is_added


@pytest.mark.skipif(
    not all(map(shutil.which, ("gio", "update-mime-database", "update-desktop-database"))),
    reason="needs GLib's gio, shared-mime-info and desktop-file-utils",
)
def test_a_real_desktop_opens_a_turn_with_the_very_words_of_the_command(tmp_path, monkeypatch):
    calls, turn = stand_in(tmp_path, monkeypatch, "opener"), tmp_path / "a turn.pbem"
    turn.write_text("-----BEGIN")
    Linux().add(Commands([shutil.which("opener"), AWKWARD], ["watcher"]))
    subprocess.run(["gio", "open", turn], check=True)
    wait_until(calls, "the launcher")
    assert calls() == [[AWKWARD, str(turn)]]


def test_a_notice_is_plain_text(tmp_path, monkeypatch):
    linux, mac = (stand_in(tmp_path, monkeypatch, name) for name in ("notify-send", "osascript"))
    for desktop in (Linux(), MacOS()):
        desktop.notify("-u", '<a href="x">\\n')
    assert linux()[0][-3:] == ["--", "-u", '&lt;a href="x"&gt;\\\\n']
    assert mac()[0][-3:] == ["--", "-u", '<a href="x">\\n']


def test_a_macs_files_with_a_stand_in_for_its_compiler(tmp_path, monkeypatch, user):
    commands = Commands(["python", AWKWARD], ["python", "watch", AWKWARD])
    with pytest.raises(PbemError, match="osacompile"):
        MacOS().add(commands)
    assert MacOS().remove() == []
    contents = user / "Applications" / "pbem.app" / "Contents"
    contents.mkdir(parents=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "droplet"}))
    calls = stand_in(tmp_path, monkeypatch, "osacompile")
    added = MacOS().add(commands)
    command, _ = json.JSONDecoder().raw_decode(calls()[0][-1].partition("do shell script ")[2])
    assert shlex.split(command) == commands.open
    properties = plistlib.loads((contents / "Info.plist").read_bytes())
    assert properties["CFBundleExecutable"] == "droplet"
    assert properties["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["pbem"]
    agent = user / "Library" / "LaunchAgents" / "pbem.watch.plist"
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"] == commands.watch
    assert MacOS().remove() == added


def test_with_no_terminal_trouble_is_a_notice_and_having_no_account_is_none(tmp_path, monkeypatch):
    notices, player = stand_in(tmp_path, monkeypatch, "notify-send"), Player(tmp_path, "blue")
    player.run("watch", "--desktop", player.folder)
    assert notices() == []
    player.run("open", "--no-browser", "--desktop", player.folder, tmp_path / "gone.pbem", code=1)
    assert "gone.pbem" in notices()[0][-1]


def test_a_page_with_no_terminal_stops_once_no_tab_calls(tmp_path, monkeypatch):
    page, looks, look = server.Page(tmp_path), threading.Semaphore(0), threading.Semaphore(0)
    monkeypatch.setattr(server, "sleep", lambda _: (looks.release(), look.acquire()))
    running = threading.Thread(target=page.run)
    running.start()
    page.stop_when_closed()
    for _ in range(30):
        looks.acquire()
        assert Client(page).get("/matches")["matches"] == []
        look.release()
    look.release(10)
    running.join(60)
    assert not running.is_alive()
