"""What stays on a player's computer, and what the opponent is not shown."""

import json
from dataclasses import replace

from tests.anygame.pair import all_held_by, begin_on, deliver, text_of
from tests.anygame.tiny import CLASH, change, drag, game_of, joins, piece, write_log
from tests.players import Player

PRIVATE = "PNOTE\tblue-pass\tambush in 0505"


def delayed(hidden):
    return f"SNOTE\tplan\tblue-pass\t{str(hidden).lower()}\tattack at dawn\t01/01/2020 1:00 PM\tAnn"


def test_private_notes_stay_at_home_and_come_back(pair, log):
    host, guest = pair
    steps = joins("Ann", "Blue", "blue-pass"), PRIVATE, delayed(hidden=True), "PNOTES\tfor both"
    assert "notes stay on this computer" in host.run("play", write_log(log, CLASH, *steps)).output
    _, [file] = deliver(host, guest)
    assert [word in all_held_by(guest) for word in ("ambush", "dawn", "for both")] == [False, False, True]
    assert "notes stay" not in guest.run("play", write_log(log, file, "-/Tanks")).output
    _, [file] = deliver(guest, host)
    assert PRIVATE in text_of(file)
    assert delayed(hidden=True) in text_of(file)

    host.run("play", write_log(log, file, delayed(hidden=False)))
    assert "attack at dawn" in deliver(host, guest)[0]
    assert "ambush" not in all_held_by(guest)


def test_a_log_of_private_notes_alone_is_no_move(pair, log):
    assert "no move of yours" in pair[0].refused("play", write_log(log, CLASH, PRIVATE))["message"]
    pair[0].run("play", write_log(log, CLASH, PRIVATE, "-/Tanks"))


def test_two_blank_passwords_stay_two_players(pair, log):
    host, guest = pair
    host.run("play", write_log(log, CLASH, joins("Ann", "Blue", ""), change("Guards", "0101", owner="")))
    said, [file] = deliver(host, guest)
    assert "Guards at 0101: masked" in said
    assert "PLAYER\t\t" not in text_of(file)
    guest.run("play", write_log(log, file, joins("Bob", "Red Army", "")))
    _, [file] = deliver(guest, host)
    assert "PLAYER\t\tAnn\tBlue" in text_of(file)
    assert "PLAYER\t\tBob" not in text_of(file)


def test_json_names_nothing_that_is_hidden(pair, log):
    host, guest = pair
    hiding = change("Guards", "0101", owner="secret"), change("Rifles", "0202", hider="secret")
    host.run("play", write_log(log, CLASH, *hiding))
    deliver(host, guest)
    pieces = guest.json("show")["pieces"]
    assert [(p["name"], p["location"]) for p in pieces] == [("Tanks", "0504"), ("a concealed piece", "0101")]
    assert "Guards" not in json.dumps(pieces)
    assert "Guards" not in guest.run("show", "--state").output


def test_the_guest_gets_the_starting_save_without_its_secrets(tmp_path, module, log):
    start = game_of(piece("Spies", "0404", owner="blue-pass"), joins("Ann", "Blue", "blue-pass"), PRIVATE)
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    save = write_log(tmp_path / "mid.vsav", start)
    host.run("new", "--module", module, "--side", "blue", "--setup", save, "--to", guest.email)
    said = guest.run("receive", "--accept", "--module", module, *host.post()).output
    [file] = guest.folder.rglob("*.vlog")
    assert f"Open in VASSAL: {file}\nJoin the game as Red Army." in said
    assert "piece;;;Spies.png" in text_of(file)
    assert [word in all_held_by(guest) for word in ("blue-pass", "ambush", "Spies")] == [False, False, True]

    _, [own] = deliver(guest, host)
    assert "PLAYER\tblue-pass\tAnn" in text_of(own)
    assert "that begins where" in host.run("play", write_log(log, save, drag("Spies", "0404", "0303"))).output


def test_a_save_from_another_module_starts_no_match(tmp_path, module):
    other = write_log(tmp_path / "other.vsav", CLASH, module=replace(CLASH.module, name="Huge"))
    new = ("new", "--module", module, "--side", "blue", "--to", "a@example.org", "--setup")
    assert "a game of Huge" in Player(tmp_path, "player").refused(*new, other)["message"]
    begin_on(tmp_path, module, "blue", "--setup", write_log(other, CLASH))
