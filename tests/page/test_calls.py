"""The page's calls, with no browser."""

import json
import re
import shutil
import sys
import time
from pathlib import Path

import pytest

from exporters.vassal.saves import read_saved_game
from pbem.next_steps import Action
from tests.anygame.pair import begin_on
from tests.anygame.tiny import CLASH, build_file, drag, write_log, write_module
from tests.cards.test_modules import DECKS
from tests.keeper.club import Club, begin_in_words
from tests.needs import ROOT
from tests.players import Player, begin, in_step


def path_of(player):
    return f"/matches/{player.match.name}"


def take_in(client, delivery):
    """As pasting the ready message does."""
    return client.post("/receive", text=delivery["message"]["body"])


def test_every_action_that_a_script_offers_is_one():
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "pbem/page/static").rglob("*.js"))
    offered = set(re.findall(r"^ +([A-Z][A-Z_]+): ", scripts, re.MULTILINE))
    assert {"SEND", "ROLL", "PROPOSE"} <= offered <= set(Action.__members__)


# Keys


def test_locked_keys_sign_nothing_until_the_passphrase_is_given(serve, tmp_path):
    ann = Player(tmp_path, "ann", init=False)
    serve(ann).post("/identity", name="Ann", email=ann.email, passphrase="open sesame")
    restarted, terms = serve(ann), {"title": "Go", "side": "Black", "to": "bob@example.org"}
    assert restarted.get("/identity")["locked"]
    assert restarted.refused("/matches", **terms)["reason"] == "wrong-passphrase"
    assert restarted.refused("/identity/unlock", passphrase="open barley")["reason"] == "wrong-passphrase"
    restarted.post("/identity/unlock", passphrase="open sesame")
    assert restarted.post("/matches", **terms)["name"].startswith("go-")
    assert (
        restarted.refused("/identity/passphrase", old="open barley", new="")["reason"] == "wrong-passphrase"
    )
    restarted.post("/identity/passphrase", old="open sesame", new="")
    assert not serve(ann).get("/identity")["locked"]


def test_a_backup_restores_the_keys_and_another_file_is_refused_by_its_own_name(serve, tmp_path):
    ann, new = Player(tmp_path, "ann"), serve(Player(tmp_path, "new", init=False))
    (backup := tmp_path / "keys.json").write_text("{}")
    error = new.refused("/identity/restore", file=new.upload(backup))
    assert error["message"] == "keys.json is not an identity file, or is damaged."
    backup.write_bytes(serve(ann).call("GET", "/identity/backup").data)
    copy = new.page.window.uploads.path(upload := new.upload(backup))
    new.post("/identity/restore", file=upload)
    assert not copy.exists()
    assert new.get("/identity")["me"]["fingerprint"] == ann.json("identity")["fingerprint"]


# Starting


def test_an_invitation_is_not_accepted_by_arriving_and_shows_its_terms_and_keeper(serve, tmp_path):
    club, ann, bob = Club(tmp_path), serve(Player(tmp_path, "ann")), serve(Player(tmp_path, "bob"))
    terms = {"scenario": "2", "side": "soviet", "to": "bob@example.org", "options": {"volleys": "off"}}
    assert ann.refused("/matches", game=str(ROOT / "assets/games/karelia44"), **terms)["reason"] == "usage"
    name = ann.post("/matches", game="karelia44", keeper=club.url, **terms)["name"]
    club.stop()
    (news,) = take_in(bob, ann.post(f"/matches/{name}/deliver"))
    listing, invitation = bob.get("/matches"), f"/invitations/{news['invitation']}"
    assert (listing["matches"], [waiting["host"] for waiting in listing["invitations"]]) == ([], ["ann"])
    shown = "\n".join(term["text"] for term in bob.get(invitation)["terms"])
    assert all(term in shown for term in ("volleys=off", "ann plays Soviet", club.keeper.keys.fingerprint))
    assert bob.post(f"{invitation}/accept")["name"] == name
    assert bob.get("/matches")["invitations"] == []


def test_the_file_that_the_command_names_is_given_to_one_tab(serve, tmp_path):
    blue, red = begin_in_words(tmp_path)
    blue.run("say", "Hood sails")
    client = serve(red, first_file=blue.post()[0])
    (news,) = client.post("/receive", files=client.post("/pulse")["files"])
    assert news["summary"] == "Turn file 1 from blue."
    assert client.post("/pulse")["files"] == []
    assert red.refused("open", "--no-browser", tmp_path / "missing.pbem")["reason"] == "no-such-file"


def test_a_damaged_turn_is_refused_and_the_whole_one_is_taken(serve, tmp_path):
    blue, red = begin_in_words(tmp_path)
    blue.run("say", "Hood sails")
    (file,), client = blue.post(), serve(red)
    lines = file.read_text().splitlines()
    (cut := tmp_path / "cut.pbem").write_text("\n".join(lines[:-3] + lines[-2:]))
    assert client.post("/receive", files=[client.upload(cut)])[0]["error"]["next"]
    assert red.status["sequence"] == 0
    assert client.post("/receive", files=[client.upload(file)])[0]["error"] is None


# Two windows on one match


def test_nothing_is_signed_that_the_tab_has_not_shown(serve, tmp_path):
    blue, _ = begin_in_words(tmp_path)
    client, path = serve(blue), path_of(blue)
    client.post(f"{path}/say", text="Hood sails")
    seen, stamps = client.get(path)["version"], client.post("/pulse")["stamps"]
    blue.run("say", "Rodney too")
    assert client.post("/pulse")["stamps"] != stamps
    assert client.refused(f"{path}/send?seen={seen}")["reason"] == "changed"
    assert blue.status["draft_orders"] == 2
    assert client.post(f"{path}/send?seen={client.get(path)['version']}")["signed"] == 1


def test_a_restart_keeps_the_draft_and_a_message_can_be_had_again(serve, tmp_path):
    blue, _ = begin_in_words(tmp_path)
    path = path_of(blue)
    serve(blue).post(f"{path}/say", text="Hood sails")
    assert "Hood sails" in serve(blue).get(f"{path}/desk")["draft"][-1]["text"]
    message = serve(blue).post(f"{path}/send")["message"]
    assert serve(blue).post(f"{path}/resend")["message"]["body"].endswith(message["files"][-1]["text"])


def test_a_match_is_known_only_by_its_whole_name(serve, tmp_path):
    blue, _ = begin_in_words(tmp_path)
    client, path = serve(blue), path_of(blue)
    assert client.refused(f"{path[:-1]}/resign")["reason"] == "no-match"
    client.post(f"{path}/resign")
    assert client.get(path)["winner"] == "opponent"


# Disputes


def test_a_disputed_turn_is_voided_by_agreement(serve, tmp_path):
    players = begin_in_words(tmp_path)
    (blue, red), path = map(serve, players), path_of(players[0])
    blue.post(f"{path}/say", text="Hood flies")
    take_in(red, blue.post(f"{path}/send"))
    assert red.post(f"{path}/refuse", comment="Ships cannot fly") == "turn"
    take_in(blue, red.post(f"{path}/deliver"))
    assert blue.get(path)["dispute"]["objection"] == "Ships cannot fly"
    blue.post(f"{path}/propose", change="void", comment="Sorry")
    take_in(red, blue.post(f"{path}/deliver"))
    (offer,) = red.get(path)["dispute"]["offered"]
    assert offer["comment"] == "Sorry"
    assert red.refused(f"{path}/agree", proposal="00000000")["reason"] == "which-proposal"
    red.post(f"{path}/agree", proposal=offer["id"])
    take_in(blue, red.post(f"{path}/deliver"))
    assert in_step(*players)["to_move"] == "me"
    assert blue.post(f"{path}/audit")["passed"]


def test_a_copied_home_signs_only_once_it_is_confirmed(serve, tmp_path):
    blue, _ = begin_in_words(tmp_path)
    blue.run("say", "Hood sails")
    copy = Player(tmp_path, "copy", init=False)
    shutil.copytree(blue.folder, copy.folder)
    client, path = serve(copy), path_of(blue)
    assert "CONFIRM" in [clause["action"] for clause in client.refused(f"{path}/send")["next"]]
    client.post(f"{path}/confirm")
    assert client.post(f"{path}/send")["signed"] == 1


# The desk


def test_a_keepers_dice_come_at_once_and_a_note_is_revealed(serve, tmp_path):
    club = Club(tmp_path)
    players = begin_in_words(tmp_path, "--keeper", club.url)
    (blue, red), path = map(serve, players), path_of(players[0])
    blue.post(f"{path}/seal", name="bid", text="three")
    rolled = blue.post(f"{path}/dice", list="4d6: Hood fires\nd10: weather")["events"]
    assert [len(event["dice"]) for event in rolled if "dice" in event] == [4, 1]
    assert blue.get(f"{path}/desk")["notes"] == [{"name": "bid", "text": "three"}]
    blue.post(f"{path}/reveal", name="bid")
    take_in(red, blue.post(f"{path}/send"))
    assert {turn["verdict"] for turn in red.post(f"{path}/audit")["turns"]} == {"signed; no rule checked"}
    club.stop()
    assert "reveals bid: three" in json.dumps(red.get(f"{path}/desk")["files"])


@pytest.fixture
def on_a_module(serve, tmp_path):
    """Begun in the page, which then has the only copies of the module."""
    xml = build_file().replace(b"</VASSAL.build.GameModule>", DECKS.encode())
    module = write_module(
        tmp_path / "Tiny.vmod", xml, **{"images/levy2.png": b"levy", "images/back.png": b"back"}
    )
    players = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host, guest = map(serve, players)
    upload = host.upload(module)
    setup = host.get(f"/modules/{upload}")["setups"][0]
    path = (
        "/matches/"
        + host.post("/matches", module=upload, setup=setup, side="Blue", to=players[1].email)["name"]
    )
    (news,) = take_in(guest, host.post(f"{path}/deliver"))
    accept = f"/invitations/{news['invitation']}/accept"
    assert guest.refused(accept)["reason"] == "needs-module"
    guest.post(accept, module=guest.upload(module))
    take_in(host, guest.post(f"{path}/deliver"))
    module.unlink()
    return serve(players[0]), path


def fake_vassal(client, tmp_path):
    """Gives a function that waits for it to be started, and gives its arguments."""
    program, told, logs = tmp_path / "VASSAL 3.7" / "VASSAL.sh", tmp_path / "arguments", tmp_path / "logs"
    program.parent.mkdir()
    folders = {"vassal": str(program.parent), "logs": str(logs)}
    assert "does not hold VASSAL.sh" in client.refused("/vassal", **folders)["message"]
    program.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >'{told}.part' && mv '{told}.part' '{told}'\n")
    program.chmod(0o700)
    assert "not a folder" in client.refused("/vassal", **folders)["message"]
    logs.mkdir()
    client.post("/vassal", **folders)

    def arguments():
        deadline = time.monotonic() + 30
        while not told.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        return told.read_text().splitlines()

    return arguments, logs


@pytest.mark.skipif(sys.platform == "win32", reason="VASSAL's stand-in is a shell script")
def test_vassal_opens_on_the_module_and_only_a_new_whole_log_is_picked_up(on_a_module, tmp_path):
    client, path = on_a_module
    arguments, logs = fake_vassal(client, tmp_path)
    whole = write_log(logs / "old.vlog", CLASH, drag("Guards", "0101", "0102")).read_bytes()
    client.post(f"{path}/vassal")
    flag, module, *_ = arguments()
    assert (flag, module.endswith("tiny.vmod")) == ("--load", True)

    (logs / "new.vlog").write_bytes(whole[:-30])
    assert client.post("/pulse")["news"] == []
    (logs / "new.vlog").write_bytes(whole)
    assert [news["summary"] for news in client.post("/pulse")["news"]] == ["new.vlog is added to your turn."]
    assert "Guards: 0101 -> 0102" in client.get(f"{path}/desk")["draft"][-1]["text"]
    assert client.post("/pulse")["news"] == []

    (logs / "again.vlog").write_bytes(whole)
    (news,) = client.post("/pulse")["news"]
    assert news["error"]["message"].startswith("again.vlog was not added")
    assert client.get(path)["draft_orders"] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="VASSAL's stand-in is a shell script")
def test_vassal_opens_on_a_drawn_module_and_its_position(serve, tmp_path):
    host, _ = begin(tmp_path)
    client = serve(host)
    arguments, _ = fake_vassal(client, tmp_path)
    assert client.post(f"{path_of(host)}/vassal")[0].startswith("Join the game as ")
    _, module, game = map(Path, arguments())
    assert read_saved_game(game.read_bytes()).module.version in module.name


def test_an_opponents_move_is_interrupted_after_a_step(serve, tmp_path):
    host, guest = begin_on(tmp_path, write_module(tmp_path / "tiny.vmod"), "Blue", "--setup", "Clash")
    moves = drag("Guards", "0101", "0102"), drag("Guards", "0102", "0203")
    host.run("play", write_log(tmp_path / "move.vlog", CLASH, *moves))
    host.send_to(guest)
    client, path = serve(guest), path_of(guest)
    assert client.get(f"{path}/interrupt") == ["Guards: 0101 -> 0102", "Guards: 0102 -> 0203"]
    assert client.refused(f"{path}/interrupt", after=3)["reason"] == "illegal-order"
    client.post(f"{path}/interrupt", after=1)
    assert re.search(r"Guards.*0102|0102.*Guards", guest.run("show").output)


def test_a_modules_cards_have_their_pictures(on_a_module):
    client, path = on_a_module
    assert client.get(f"{path}/cards/module")["Late"] == 1
    client.post(f"{path}/cards/new", deck="Events", module_deck="Late")
    assert len({client.get(path)["version"] for _ in range(3)}) == 1
    assert client.get(f"{path}/cards")["decks"][0]["stock"]["size"] == 1
    picture = client.call("GET", f"{path}/cards/picture?name=levy2.png")
    assert (picture.data, picture.getheader("Content-Type")) == (b"levy", "image/png")
    assert client.call("GET", f"{path}/cards/picture?name=../buildFile.xml").status == 400


def test_a_take_back_is_shown_to_its_proposer_before_anything_is_kept(serve, tmp_path):
    blue, red = begin_in_words(tmp_path)
    blue.json("say", "I advance.")
    blue.send_to(red)
    client, path = serve(blue), f"/matches/{blue.match.name}"
    before = client.get(path)
    shown = client.post(f"{path}/preview", change="take-back")
    assert "Orders undone" in shown["details"][0] and client.get(path) == before
    assert client.post(f"{path}/propose", change="take-back") == shown
    assert client.get(path)["outbox"] == 1
