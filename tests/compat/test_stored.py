"""What earlier releases stored still opens, and play goes on from it."""

import json
import zipfile
from contextlib import ExitStack

import pytest

from pbem.keeper import web
from tests.compat.make import HERE, KINDS, PASSPHRASE
from tests.keeper.club import Club
from tests.players import Player, exchange, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture(params=sorted(HERE.glob("*/*.zip")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def stored(request, tmp_path, monkeypatch):
    """The status of each player when the match was stored, which is unpacked into `tmp_path`."""
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    with ExitStack() as running:
        if (tmp_path / "club").exists():  # Its keeper goes on too, at whatever port is free.
            Player(tmp_path, "club", init=False).json("keeper", "confirm")
            club, call = Club(tmp_path, init=False), web.call_by_url
            running.callback(club.stop)
            monkeypatch.setattr(web, "call_by_url", lambda _, said: call(club.url, said))
        yield json.loads((tmp_path / "status.json").read_text())


def test_every_kind_of_match_is_stored():
    assert {path.stem for path in HERE.glob("*/*.zip")} == set(KINDS)


def test_a_match_opens_and_goes_on(stored, tmp_path):
    host, guest = players = [Player(tmp_path, name, init=False) for name in stored]
    for player in players:
        assert not player.status["live"]
        then, now = stored[player.name], player.json("confirm")["status"]
        assert [key for key in then if then[key] != now[key] and key not in ("next", "time")] == []
        assert player.json("log")["turns"]
    signed = max(status["sequence"] for status in stored.values())
    more = 0 if stored["host"]["over"] else 3
    for _ in range(more):
        exchange(host, guest)
    assert in_step(host, guest)["sequence"] == signed + more
    audit = host.json("audit")
    assert audit["passed"]
    assert audit["final"] == stored["host"]["over"]


def test_its_turn_files_rebuild_it_and_its_record_passes(stored, tmp_path):
    player = Player(tmp_path, "again", init=False)
    player.json("identity", "restore", tmp_path / "host" / "identity.json")
    player.json("receive", tmp_path / "turns")
    audit = player.json("audit", tmp_path / "record.json")
    assert audit["passed"]
    assert audit["values"]["source"] != "changed", "list the released pack in pbem/match/values.py"
    assert player.status["position_hash"] == audit["position_hash"] == stored["host"]["position_hash"]


@pytest.mark.parametrize("backup", sorted(HERE.glob("*/identity.json")))
def test_a_locked_identity_is_restored(tmp_path, backup):
    player = Player(tmp_path, "player", init=False)
    player.env["PBEM_PASSPHRASE"] = PASSPHRASE
    restored = player.json("identity", "restore", backup)
    assert restored["fingerprint"] == backup.with_name("fingerprint.txt").read_text()
