"""What earlier releases stored still opens, and play goes on from it."""

import json
import zipfile

import pytest

from pbem.engine.systems import ONE_GAME_SYSTEMS
from tests.compat.make import HERE, PASSPHRASE
from tests.players import Player, exchange, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture(params=sorted(HERE.glob("*/*.zip")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def stored(request, tmp_path):
    """The status of each player when the match was stored, which is unpacked into `tmp_path`."""
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "status.json").read_text())


def test_every_game_has_a_stored_match():
    assert {path.stem for path in HERE.glob("*/*.zip")} == {*ONE_GAME_SYSTEMS, "unchecked"}


def test_a_match_opens_and_goes_on(stored, tmp_path):
    host, guest = players = [Player(tmp_path, name, init=False) for name in stored]
    for player in players:
        assert not player.status["live"]
        then, now = stored[player.name], player.json("confirm")["status"]
        assert [key for key in then if then[key] != now[key] and key != "next"] == []
        assert player.json("log")["turns"]
    for _ in range(3):
        exchange(host, guest)
    assert in_step(host, guest)["sequence"] == stored["host"]["sequence"] + 3
    assert host.json("audit")["passed"]


def test_its_turn_files_rebuild_it_and_its_record_passes(stored, tmp_path):
    player = Player(tmp_path, "again", init=False)
    player.json("identity", "restore", tmp_path / "host" / "identity.json")
    player.json("receive", tmp_path / "turns")
    audit = player.json("audit", tmp_path / "record.json")
    assert audit["passed"]
    assert player.status["position_hash"] == audit["position_hash"] == stored["host"]["position_hash"]


@pytest.mark.parametrize("backup", sorted(HERE.glob("*/identity.json")))
def test_a_locked_identity_is_restored(tmp_path, backup):
    player = Player(tmp_path, "player", init=False)
    player.env["PBEM_PASSPHRASE"] = PASSPHRASE
    restored = player.json("identity", "restore", backup)
    assert restored["fingerprint"] == backup.with_name("fingerprint.txt").read_text()
