import os
import stat

import pytest

from tests.players import STARTER, Player, begin


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's data folder private by other means")
def test_keys_and_their_backup_are_readable_by_their_owner_alone(tmp_path):
    player = Player(tmp_path, "player")
    player.json("identity", "backup", tmp_path / "backup.json")
    for path in (player.folder, player.folder / "identity.json", tmp_path / "backup.json"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_keys_are_never_overwritten(tmp_path):
    player, other = Player(tmp_path, "player"), Player(tmp_path, "other")
    before = player.json("identity")
    other.json("identity", "backup", tmp_path / "other.json")
    assert player.refused("init", "--name", "N", "--email", "n@example.org")["reason"] == "identity-exists"
    assert player.refused("identity", "restore", tmp_path / "other.json")["reason"] == "identity-exists"
    assert (
        "not a backup of these keys"
        in player.refused("identity", "backup", tmp_path / "other.json")["message"]
    )
    assert player.json("identity") == before


def test_a_backup_mends_a_damaged_identity(tmp_path):
    player = Player(tmp_path, "player")
    before = player.json("identity")
    player.json("identity", "backup", tmp_path / "backup.json")
    (player.folder / "identity.json").write_text("{")
    assert "identity restore" in player.refused("identity")["next"]
    assert player.json("identity", "restore", tmp_path / "backup.json") == before


def test_a_passphrase_is_needed_to_sign_and_not_to_look(tmp_path):
    host, guest = begin(tmp_path)
    host.env["PBEM_NEW_PASSPHRASE"] = "pää sana"
    host.json("identity", "passphrase")
    assert host.status["to_move"] == "me"

    new = ("new", STARTER, "--side", "red", "--to", guest.email)
    assert "PBEM_PASSPHRASE" in host.refused(*new)["next"]
    host.env["PBEM_PASSPHRASE"] = "wrong"
    assert host.refused(*new)["reason"] == "wrong-passphrase"
    host.env["PBEM_PASSPHRASE"] = "pa\u0308a\u0308 sana"  # As macOS may spell it.
    host.play("end")
    assert host.send_to(guest)["files"][0]["outcome"] == "applied"


def test_keys_are_unverified_until_fingerprints_are_compared(tmp_path):
    host, guest = begin(tmp_path)
    assert "unverified" in host.run("status").output
    host.refused("trust", host.json("identity")["fingerprint"])
    assert not host.status["verified"]
    host.json("trust", *guest.json("identity")["fingerprint"].upper().split())
    assert host.status["verified"]
    assert not guest.status["verified"]


def test_new_keys_from_a_known_address_are_refused_until_the_old_are_forgotten(tmp_path):
    host, guest = begin(tmp_path)
    double = Player(tmp_path, "double", email=host.email)
    double.json("new", STARTER, "--side", "blue", "--to", guest.email)
    invitation = double.post()
    assert "pbem identity forget" in guest.refused("receive", "--accept", *invitation)["next"]
    guest.json("identity", "forget", host.email)
    assert guest.json("receive", "--accept", *invitation)["files"][0]["outcome"] == "applied"


@pytest.mark.parametrize(
    ("name", "email"),
    [
        ("", "a@example.org"),
        ("A", "nowhere"),
        ("A", "a@example.org\nBcc: b@example.org"),
        ("A" * 999, "a@example.org"),
    ],
)
def test_a_bad_name_or_address_is_refused(tmp_path, name, email):
    player = Player(tmp_path, "player", init=False)
    assert player.refused("init", "--name", name, "--email", email)["next"]
    assert not (player.folder / "identity.json").exists()
    player.json("init", "--name", "Player", "--email", player.email)
