"""The portable folder as it is handed to players, under Wine. That is Windows' Python, and not Windows."""

import json
import shutil
import subprocess
import zipfile

from tests.mail.servers import wait_until
from tests.needs import on_demand
from tests.players import STARTER, Player, exchange, impatient_boss, in_step
from tests.windows.wine import PIPES, WindowsPlayer, needs_wine, windows_path

pytestmark = [on_demand, needs_wine]

BET = "Bet you $$5, 50%% off ~ %USERNAME% на Ладоге"


def test_a_match_against_linux_from_a_home_on_a_network_drive(wine, tmp_path):
    share = wine.prefix / "dosdevices" / "unc" / "club"
    share.mkdir(parents=True)
    (share / "homes").symlink_to(tmp_path)
    windows, linux = WindowsPlayer(wine, tmp_path, "Вера", r"\\club\homes\windows"), Player(tmp_path, "linux")
    values = ("--values", impatient_boss(tmp_path))
    linux.json("new", "karelia44", "2", "--side", "soviet", "--to", windows.email, "--comment", BET, *values)
    (invitation,) = linux.post()
    assert BET in windows.run("receive", "--accept", invitation.with_name("*.pbem"))
    windows.send_to(linux)
    linux.json("play", "--auto")
    linux.send_to(windows)
    while linux.status["to_move"] == "me":
        exchange(linux, windows)
    windows.json("play", "--auto")
    assert BET in linux.run("receive", *windows.post("--comment", BET)).output
    while not linux.status["over"]:
        exchange(linux, windows)
    in_step(linux, windows)
    assert windows.json("audit")["passed"]


def test_a_file_that_is_open_is_named(wine, tmp_path):
    player, module = WindowsPlayer(wine, tmp_path, "windows"), tmp_path / "game.vmod"
    player.json("export", "vassal", STARTER, "-o", module)
    hold = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with wine.running("python.exe", "-c", hold, windows_path(module)) as holder:
        assert holder.stdout.readline()
        error = player.refused("export", "vassal", STARTER, "-o", module, code=3)
    assert "open in another program" in error["message"]
    player.json("export", "vassal", STARTER, "-o", module)


def test_a_change_of_attributes_leaves_a_match_live_and_a_copy_does_not(wine, tmp_path):
    player = WindowsPlayer(wine, tmp_path, "windows")
    player.json("new", STARTER, "1", "--side", "blue", "--to", "red@example.org")
    for path in player.folder.rglob("*"):
        path.chmod(0o700)
    assert player.status["live"]
    shutil.copytree(player.folder.rename(tmp_path / "backup"), player.folder)
    assert not player.status["live"]


def test_files_for_vassal_go_to_the_documents_folder(wine, tmp_path):
    linux, windows = Player(tmp_path, "linux"), WindowsPlayer(wine, tmp_path, "windows", home="")
    linux.json("new", STARTER, "1", "--side", "blue", "--to", windows.email)
    linux.send_to(windows)
    windows.send_to(linux)
    linux.play("end")
    linux.send_to(windows)
    assert list(wine.prefix.glob("drive_c/users/*/Documents/pbem-matches/*/*.vsav"))


def test_a_module_has_the_same_version_pieces_and_set_ups_as_on_linux(wine, tmp_path):
    def all_but_pictures(player):
        path = player.folder / "game.vmod"
        player.json("export", "vassal", "amsel", "-o", path)
        with zipfile.ZipFile(path) as module:
            return {name: name.endswith((".png", ".jpg")) or module.read(name) for name in module.namelist()}

    on_linux = all_but_pictures(Player(tmp_path, "linux"))
    assert all_but_pictures(WindowsPlayer(wine, tmp_path, "windows")) == on_linux


def page_that_opens(wine, tmp_path, home, *start):
    """The first answers of the page whose address the browser is given."""
    browser, seen = tmp_path / "browser.py", tmp_path / "seen.json"
    browser.write_text(
        "import json, pathlib, sys, urllib.request as web\n"
        "page = web.urlopen(sys.argv[1]).url\n"
        "pulse = web.Request(page + 'api/pulse', b'{\"heard\": null}', {'Origin': page.rsplit('/', 2)[0]})\n"
        "seen = json.load(web.urlopen(page + 'api/identity')) | json.load(web.urlopen(pulse))\n"
        "pathlib.Path(__file__).with_name('seen.json').write_text(json.dumps(seen))\n"
    )
    python = windows_path(wine.folder / "python" / "pythonw.exe")
    environment = wine.env | home | {"BROWSER": f"'{python}' '{windows_path(browser)}' %s"}
    seen.unlink(missing_ok=True)
    with subprocess.Popen(wine.inside("wine", "start", *start), env=environment, **PIPES):
        wait_until(lambda: seen.exists() and seen.read_text(), "the browser to be called", 180)
    return json.loads(seen.read_text())


def test_a_double_click_opens_the_page(wine, tmp_path):
    player = WindowsPlayer(wine, tmp_path, "windows")
    seen = page_that_opens(wine, tmp_path, player.env, windows_path(wine.folder / "Open pbem.exe"))
    assert (seen["me"]["name"], seen["files"]) == ("windows", [])


def test_the_desktop_gains_a_launcher_and_a_type_of_file_and_loses_them(wine, tmp_path):
    player, turn = WindowsPlayer(wine, tmp_path, "100% & co"), tmp_path / "a turn.pbem"
    turn.write_text("a turn")
    (programs,) = wine.prefix.glob("drive_c/users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs")
    (programs / "StartUp" / "pbem.cmd").write_text('start "pbem" /min pbem watch')
    added = player.json("desktop", "add")["added"]
    assert not (programs / "StartUp" / "pbem.cmd").exists()
    assert page_that_opens(wine, tmp_path, {}, added[0])["me"]["name"] == "100% & co"
    for key in (
        ".pbem",
        "pbem.turn",
    ):  # Windows merges a user's types of file with everyone's, and Wine does not.
        wine.run("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
    seen = page_that_opens(wine, tmp_path, {}, windows_path(turn))
    assert (seen["me"]["name"], len(seen["files"])) == ("100% & co", 1)
    login = ("reg", "query", r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run", "/v", "pbem watch")
    assert "-m pbem watch --desktop" in wine.run(*login)
    assert player.json("desktop", "remove")["removed"] == added
    wine.run(*login, code=1)
    assert player.json("desktop", "remove")["removed"] == []
