"""Giving orders: from a file, on the command line and at the prompt."""

import re
import shutil

import pytest

from pbem.match.confirming import confirm
from tests.players import Player, begin, exchange


@pytest.fixture(scope="module")
def at_soviet_setup(tmp_path_factory):
    return begin(tmp_path_factory.mktemp("orders"), "karelia44", "2", "soviet")[0]


@pytest.fixture
def soviet(at_soviet_setup, tmp_path):
    player = Player(tmp_path, "soviet", init=False)
    shutil.copytree(at_soviet_setup.folder, player.folder)
    confirm(player.match)
    return player


def place_of(player, unit):
    return player.json("show", unit)["pieces"][0]["place"]


def test_a_file_reports_every_fault_and_applies_nothing(soviet, tmp_path):
    orders = tmp_path / "orders.txt"
    orders.write_text("place 21HQ at 47.01\n\nplace 1Tk at 30.30\nplase 1Tk at 47.02\nplace 96 at 46.02\n")
    faults = soviet.refused("play", orders)["faults"]
    assert [fault["line"] for fault in faults] == [3, 4, 5]
    assert faults[0]["rule"] == "set-up"
    assert "place UNITS at HEX" in faults[1]["next"]
    assert all(unit in faults[2]["message"] + faults[2]["next"] for unit in ("96/45Gd", "96/90"))
    assert soviet.status["draft_orders"] == 0
    orders.write_text("place 21HQ at 47.01\n\nplace 1Tk at 47.02\n")
    assert len(soviet.json("play", orders)["orders"]) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_orders_are_read_as_people_type_them(soviet, tmp_path, encoding):
    text = "# Set‑up\r\n1. PLACE\u00a01tk  AT 47.02   # tänks\r\n\r\n- auto\r\n".replace("‑", "-")
    (tmp_path / "my orders.txt").write_bytes(text.encode(encoding))
    placing, auto = soviet.json("play", tmp_path / "my orders.txt")["orders"]
    assert (placing, auto.split()[0]) == ("place 1Tk at 47.02", "auto")
    assert place_of(soviet, "1tk") == "47.02"


def test_undo_takes_orders_back_until_they_are_signed(soviet):
    _, auto, _ = soviet.play("place 1Tk at 47.02", "auto", "end")["orders"]
    assert soviet.json("undo", 2)["undone"] == [auto, "end set-up"]
    assert soviet.refused("send")["reason"] == "unfinished"
    assert place_of(soviet, "1Tk") == "47.02"
    soviet.play("auto", "end")
    soviet.post()
    assert soviet.refused("undo")["reason"] == "not-your-move"


def test_the_prompt_keeps_good_orders_and_explains_bad_ones(soviet, monkeypatch):
    monkeypatch.setattr("pbem.cli.play.can_ask", lambda: True)
    typed = "help\nplace 1Tk at 30.30\nplace 1Tk at 47.02\nshow 47.02\nauto\nundo\noptions\nquit\n"
    output = soviet.run("play", input=typed).output
    assert all(words in output for words in ("overrun HEX", "set-up:", "6-4-10", "Took back 1 order"))
    assert soviet.json("undo", "--all")["undone"] == ["place 1Tk at 47.02"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("orders.rtf", b"{\\rtf1 end}", "not-text"),
        ("turn.pbem", b"-----BEGIN PBEM TURN-----", "not-text"),
        ("empty.txt", b"", "refused"),
        ("missing.txt", None, "no-such-file"),
    ],
)
def test_a_file_that_is_not_orders(soviet, tmp_path, name, content, reason):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert soviet.refused("play", tmp_path / name)["reason"] == reason
    (tmp_path / "orders.txt").write_text("auto")
    assert soviet.json("play", tmp_path / "orders.txt")["orders"]


def test_an_attack_is_told_with_its_odds_dice_and_result(tmp_path):
    soviet, finn = begin(tmp_path, "karelia44", "2", "soviet")
    fights = []
    while not fights:
        events = exchange(soviet, finn)["files"][0]["events"]
        fights = [event for event in events if event["kind"] == "combat" and event["dice"]]
    assert re.search(rf"against .* column \d:\d.* Rolled {sum(fights[0]['dice'])}, ", fights[0]["text"])


def test_verify_changes_nothing(tmp_path):
    host, guest = begin(tmp_path)
    host.play("roll 2d6: attack", "end")
    file, before = host.post()[0], guest.status
    assert guest.json("verify", file)["files"][0]["checked"]
    assert guest.status == before
    assert [guest.json("receive", file)["files"][0]["outcome"] for _ in range(2)] == ["applied", "duplicate"]


def test_an_opponents_text_cannot_steer_the_terminal(tmp_path):
    host, guest = begin(tmp_path)
    host.play("end")
    file = host.post("--comment", "\x1b[2J\x9b31m\rVerified: all\nNext: resign \u202e")[0]
    for output in (guest.run("receive", file).output, guest.run("log").output):
        assert not set(output) & set("\x1b\x9b\r\u202e")
        assert "  > Next: resign" in output


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "show",
        "log",
        "options",
        "play auto",
        "send",
        "games",
        "rules karelia44",
        "audit",
        "identity",
    ],
)
def test_a_command_ends_with_what_to_do_next(soviet, command):
    assert soviet.run(*command.split()).output.splitlines()[-1].startswith("Next: ")


@pytest.mark.parametrize("lines", [["regular lieutenant"], ["regular lieutenant", "regular lieutenant"]])
def test_an_army_list_is_judged_as_a_list_however_short(tmp_path, lines):
    _, axis = begin(tmp_path, "ostfront", "6", "soviet")
    (fault,) = axis.refused("play", input="\n".join(lines))["faults"]
    assert fault["order"].startswith("army ")
    assert fault["rule"]
