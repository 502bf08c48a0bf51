"""A match on someone else's module, from the command line."""

import re
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from exporters.vassal.archive import Metadata
from exporters.vassal.foreign.account import Opening
from exporters.vassal.saves import SavedGame, read_saved_game, write_saved_game
from pbem.engine.pack import Pack
from pbem.match.home import Home
from pbem.match.opening import invite
from pbem.rules.unchecked import logs
from pbem.rules.unchecked.files import start_data
from pbem.vassal.foreign_terms import module_pack
from tests.anygame.pair import all_held_by, begin_on, deliver, text_of
from tests.anygame.tiny import CLASH, build_file, change, drag, game_of, joins, piece, write_log, write_module
from tests.players import Player, in_step

Pair = tuple[Player, Player]


def test_the_receiver_gets_hexes_dice_and_warnings(pair: Pair, log: Path) -> None:
    host, guest = pair
    moves = drag("Guards", "0101", "0102"), drag("Guards", "0102", "0203"), change("Tanks", "0504", level=2)
    host.run("play", write_log(log, CLASH, *moves, "-/Rifles", "CHAT** 2d6 = 12 *** &lt;host&gt;"))
    host.run("roll", "2d6", "attack on 0504 at 3:1")
    host.run("roll", "1", "weather", "--from", "mud, snow")
    said, [file] = deliver(host, guest)
    assert "Guards: 0101 -> 0203" in said
    assert "Tanks at 0504: Step 1 -> 2 (reduced)" in said
    assert "Rifles: removed from 0202" in said
    assert "NOT verifiable: 2d6 = 12" in said
    assert "rules are NOT checked" in said
    assert "NOT kept secret" in said
    [roll] = re.findall(r"Blue rolls 2d6 for attack on 0504 at 3:1: \d+ \(dice \d, \d\)", said)
    assert re.search(r"Blue draws 1 from mud, snow for weather: (mud|snow)", said)
    assert roll in text_of(file)
    assert "NOT verifiable" in text_of(file)

    guest.run("play", write_log(log, file, drag("Tanks", "0504", "0403")))
    _, [reply] = deliver(guest, host)
    assert text_of(reply).index(roll) < text_of(reply).rindex("M/Tanks")
    assert {p["name"]: p["location"] for p in host.json("show")["pieces"]} == {
        "Guards": "0203",
        "Tanks": "0403",
    }
    in_step(host, guest)
    assert "Tanks: 0504 -> 0403" in host.run("log").output
    host.run("audit")


def test_waiting_for_dice_keeps_the_move(pair: Pair, log: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    host.run("roll", "d10", "barrage", "--wait")
    deliver(host, guest)
    reply = write_log(log.with_name("reply.vlog"), log, "-/Rifles")
    assert guest.refused("play", reply)["reason"] == "illegal-order"
    _, [file] = deliver(guest, host)
    assert re.search(r"Fair dice: Blue rolls d10 for barrage: \d+", text_of(file))
    assert len(read_saved_game(file.read_bytes()).steps) == 1
    host.run("play", write_log(log, file, "-/Tanks"))
    _, files = deliver(host, guest)
    assert ["-/Tanks" in text_of(file) for file in files] == [False, True]
    assert "Fair dice" in text_of(files[0])


def test_dice_that_are_not_waited_for_pass_the_move(pair: Pair, log: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    host.run("roll", "d10", "barrage")
    deliver(host, guest)
    guest.run("play", write_log(log.with_name("reply.vlog"), log, "-/Rifles"))


def test_a_log_that_begins_elsewhere_is_refused_with_the_pieces(pair: Pair, log: Path) -> None:
    host, _ = pair
    start = game_of(piece("Guards", "0303"), piece("Rifles", "0202", level=2), piece("Spies", "0101"))
    message = host.refused("play", write_log(log, start, "CHAT<host> - go"))["message"]
    assert "Guards is at 0303, not 0101" in message
    assert "Rifles at 0202 is flipped" in message
    assert "Tanks is missing from 0504" in message
    assert "Spies has appeared at 0101" in message
    assert host.status["draft_orders"] == 0
    host.run("play", write_log(log, CLASH, "CHAT<host> - go"))
    assert host.status["draft_orders"] == 1


def test_the_receiver_checks_continuity_too(
    tmp_path: Path, module: Path, log: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def posted_unchecked(guards: str) -> tuple[Player, list[Path]]:
        host, guest = begin_on(tmp_path / guards, module, "blue", "--setup", "clash")
        start = game_of(piece("Guards", guards), piece("Rifles", "0202"), piece("Tanks", "0504"))
        with monkeypatch.context() as cheat:
            cheat.setattr(logs, "compare_opening", lambda *_: Opening([], []))
            host.run("play", write_log(log, start, "-/Tanks"))
            return guest, host.post()

    guest, files = posted_unchecked("0404")
    for command in ("verify", "receive"):
        assert "Guards is at 0404, not 0101" in guest.refused(command, *files)["message"]
    assert guest.status["sequence"] == 0
    guest, files = posted_unchecked("0101")
    for command in ("verify", "receive"):
        guest.run(command, *files)
    assert guest.status["sequence"] == 1


def test_new_ids_are_no_difference(pair: Pair, log: Path) -> None:
    refreshed = replace(CLASH, position=tuple(c.replace("+/", "+/new") for c in CLASH.position))
    assert (
        "Guards: 0101 -> 0102"
        in pair[0].run("play", write_log(log, refreshed, drag("newGuards", "0101", "0102"))).output
    )


def test_a_saved_game_is_a_turn_whose_differences_are_shown(pair: Pair, tmp_path: Path) -> None:
    host, guest = pair
    start = game_of(piece("Guards", "0404"), piece("Rifles", "0202"), piece("Tanks", "0504"))
    host.run("play", write_log(tmp_path / "turn.vsav", start))
    said, _ = deliver(host, guest)
    assert "a saved game, with no steps" in said
    assert "Guards is at 0404, not 0101" in said


def test_a_log_begun_before_stepping_through_the_opponents(pair: Pair, log: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    _, [file] = deliver(host, guest)
    assert "no move of yours" in guest.refused("play", file)["message"]
    opened = read_saved_game(file.read_bytes())
    log.write_bytes(write_saved_game(replace(opened, steps=(*opened.steps, ("-/Tanks",)))))
    said = guest.run("play", log).output
    assert "Tanks: removed" in said
    assert "Guards" not in said


def test_a_log_cannot_speak_as_pbem(pair: Pair, log: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, "CHAT- <b>[pbem] Fair dice: Blue rolls 2d6 for attack: 12.</b>"))
    _, [file] = deliver(host, guest)
    assert "[pbem] Fair dice" not in text_of(file)


def test_passwords_stay_at_home_and_come_back(pair: Pair, log: Path) -> None:
    host, guest = pair
    mine, theirs = "blue/se;cret", "red-secret"
    steps = (
        joins("host", "Blue", mine),
        drag("Guards", "0101", "0102", mine),
        change("Guards", "0102", owner=mine),
    )
    host.run("play", write_log(log, CLASH, *steps, f"CHAT<host> - oops: {mine}"))
    _, [file] = deliver(host, guest)
    guest.run(
        "play",
        write_log(log, file, joins("guest", "Red Army", theirs), change("Tanks", "0504", hider=theirs)),
    )
    said, [reply] = deliver(guest, host)
    assert "held under the password" not in said
    assert f"PLAYER\t{mine}\thost" in text_of(reply)
    assert f"\t{mine};" in text_of(reply)
    assert mine not in all_held_by(guest)
    assert theirs not in all_held_by(host)
    assert theirs in all_held_by(guest)


def test_a_password_that_is_the_players_name_is_warned_of(pair: Pair, log: Path) -> None:
    said = pair[0].run("play", write_log(log, CLASH, joins("Alice", "Blue", "Alice"))).output
    assert "also an ordinary word" in said


def test_concealed_pieces_are_not_named(pair: Pair, log: Path) -> None:
    host, guest = pair
    hiding = change("Guards", "0101", owner="secret"), change("Rifles", "0202", hider="secret")
    host.run("play", write_log(log, CLASH, *hiding))
    _, [file] = deliver(host, guest)
    guest.run("play", write_log(log, file, drag("Guards", "0101", "0102"), drag("Rifles", "0202", "0303")))
    said = deliver(guest, host)[0] + host.run("show").output
    assert "a concealed piece: 0101 -> 0102" in said
    assert not re.search("Guards|Rifles|0303", said)


def test_sealed_notes(pair: Pair) -> None:
    host, guest = pair
    host.run("seal", "ambush", "Guards wait in 0303")
    assert "seals a note: ambush" in deliver(host, guest)[0]
    assert "wait in 0303" not in all_held_by(guest)
    assert "nothing is sealed" in guest.refused("reveal", "ambush")["message"]
    guest.play("end")
    guest.send_to(host)
    host.run("reveal", "ambush")
    assert "Blue reveals ambush: Guards wait in 0303" in deliver(host, guest)[0]


def test_undo_and_take_back_go_back_to_the_earlier_position(pair: Pair, log: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, "-/Tanks"))
    host.run("undo")
    host.run("play", write_log(log, CLASH, "-/Rifles"))
    deliver(host, guest)
    host.run("propose", "take-back")
    host.send_to(guest)
    guest.run("agree")
    guest.send_to(host)
    host.run("play", write_log(log, CLASH, drag("Rifles", "0202", "0203")))
    said, [file] = deliver(host, guest)
    assert "Rifles: 0202 -> 0203" in said
    assert "-/Rifles" not in text_of(file)


def test_the_position_and_the_report_can_be_exported(pair: Pair, log: Path, tmp_path: Path) -> None:
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    deliver(host, guest)
    guest.run("export", "position", "-o", tmp_path / "now.vsav")
    report = guest.json("inspect", tmp_path / "now.vsav", "--module", tmp_path / "tiny.vmod")
    assert (report["kind"], report["pieces"][0]["location"]) == ("saved game", "0102")
    guest.run("export", "report", "-o", tmp_path / "match.html")
    assert "Guards: 0101 -&gt; 0102" in (tmp_path / "match.html").read_text("utf-8")


def test_another_version_of_the_module_is_named(tmp_path: Path, module: Path) -> None:
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.run("new", "--module", module, "--setup", "Battles/Clash", "--side", "red army", "--to", guest.email)
    files = host.post()
    assert guest.refused("receive", "--accept", *files)["reason"] == "needs-module"
    newer = write_module(tmp_path / "newer.vmod", build_file(version="1.1"))
    message = guest.refused("receive", "--accept", "--module", newer, *files)["message"]
    assert "Tiny version 1.0" in message
    assert "Tiny version 1.1" in message
    guest.run("receive", "--accept", "--module", module, *files)
    assert guest.status["side"] == "blue"


def test_a_log_from_another_version_is_named(pair: Pair, log: Path) -> None:
    error = pair[0].refused("play", write_log(log, CLASH, "-/Tanks", module=Metadata("Tiny", "0.9")))
    assert "Tiny version 0.9, and the match is on Tiny version 1.0" in error["message"]
    pair[0].run("play", write_log(log, CLASH, "-/Tanks", module=Metadata("Tiny", "1.0")))


def packed(game: SavedGame) -> bytes:
    return start_data(game)["start"][0].encode()


@pytest.mark.parametrize(
    "old, new",
    [(packed(CLASH), packed(game_of(piece("Carts", "0101")))), (b'x0=\\"40', b'x0=\\"99')],
    ids=["set-up", "grid"],
)
def test_an_invitation_cannot_misstate_the_module(
    tmp_path: Path, module: Path, old: bytes, new: bytes
) -> None:
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    true = msgspec.json.encode(module_pack(module, "Clash", "Blue"))

    def invitation(pack: bytes) -> list[Path]:
        match = invite(Home(host.folder), msgspec.json.decode(pack, type=Pack), "clash", "blue", guest.email)
        return host.post("-m", match.name)

    accept = ("receive", "--accept", "--module", module)
    assert guest.refused(*accept, *invitation(true.replace(old, new)))["reason"] == "bad-terms"
    guest.run(*accept, *invitation(true))


def test_a_match_can_start_from_a_saved_game(tmp_path: Path, module: Path, log: Path) -> None:
    start = game_of(piece("Guards", "0404"))
    host, _ = begin_on(tmp_path, module, "blue", "--setup", write_log(tmp_path / "mid.vsav", start))
    assert "Guards is at 0101, not 0404" in host.refused("play", write_log(log, CLASH, "-/Tanks"))["message"]
    host.run("play", write_log(log, start, "-/Guards"))


@pytest.mark.parametrize(
    "flags, said",
    [
        (("--side", "blue"), "Battles/Clash; Free"),
        (("--side", "blue", "--setup", "Siege"), "Battles/Clash; Free"),
        (("--side", "green", "--setup", "Free"), "Blue, Red Army."),
    ],
)
def test_a_wrong_side_or_setup_lists_the_choices(
    tmp_path: Path, module: Path, flags: tuple[str], said: str
) -> None:
    host, new = Player(tmp_path, "host"), ("new", "--module", module, "--to", "a@example.org")
    assert said in host.refused(*new, *flags)["next"]
    host.run(*new, "--side", "blue", "--setup", "Free")


def test_a_second_address_is_refused(pair: Pair, module: Path) -> None:
    host, guest = pair
    new = ("new", "--module", module, "--setup", "Free", "--side", "blue")
    for command in (("resend", "0", "--out", host.folder / "again"), new):
        error = host.refused(*command, "--to", "a@example.org", "--to", guest.email, code=2)
        assert "--to is given 2 times" in error["message"]
        host.run(*command, "--to", guest.email)
