"""Matches between the first release, installed from its commit, and this one."""

import pytest

from pbem.engine.editions import Edition
from pbem.rules import rules_system
from tests.anygame import tiny
from tests.compat.release import ReleasePlayer, needs_release
from tests.match.test_amendments import settle
from tests.players import STARTER, Player, impatient_boss, in_step

pytestmark = [needs_release, pytest.mark.usefixtures("no_vassal_files")]


def begin_in_the_release(folder, *terms):
    host, guest = (ReleasePlayer(folder, name) for name in ("host", "guest"))
    host.json("new", *terms, "--to", guest.email)
    host.send_to(guest)
    guest.send_to(host)
    return host, guest


def play(players, files):
    """Exchange so many files or play to the end, and give who writes next and who reads."""
    status = players[0].status
    writer, reader = players if status["to_move"] == "me" else players[::-1]
    for _ in range(files):
        if status["over"]:
            break
        writer.json("play", "--auto")
        (status,) = writer.send_to(reader)["matches"]
        writer, reader = (reader, writer) if status["to_move"] == "me" else (writer, reader)
    return writer, reader


@pytest.fixture
def in_the_mail(tmp_path):
    """A Karelia match of the release, whose reader upgrades while a turn is on its way to them."""
    terms = ("karelia44", "2", "--side", "soviet", "--values", impatient_boss(tmp_path))
    writer, reader = play(begin_in_the_release(tmp_path, *terms), 3)
    writer.json("play", "--auto")
    files = writer.post()
    reader.upgrade()
    (file,) = reader.json("receive", *files)["files"]
    assert "the resulting position is the same here" in file["checked"]
    return reader, writer


def test_the_opponent_never_upgrades(in_the_mail, tmp_path):
    new, old = in_the_mail
    play(in_the_mail, 500)
    assert in_step(new, old)["over"]
    new.json("export", "record", "-o", tmp_path / "record.json")
    for player in in_the_mail:
        audit = player.json("audit", tmp_path / "record.json")
        assert {turn["verdict"] for turn in audit["turns"]} == {"checked"}
        assert audit["passed"]


def test_the_opponent_upgrades_later_and_both_move_to_the_corrected_rules(in_the_mail):
    new, old = in_the_mail
    karelia = rules_system("karelia44")
    new.json("propose", "rules")
    new.send_to(old)
    assert old.refused("agree")["reason"] == "cannot-judge"
    old.json("refuse", "Not before I have upgraded.")
    old.send_to(new)
    play(in_the_mail, 2)

    old.upgrade()
    play(in_the_mail, 2)
    details = " ".join(new.json("propose", "rules")["details"])
    assert all(erratum.summary in details for erratum in karelia.errata)
    settle(new, old)
    assert {player.match.game().edition for player in in_the_mail} == {Edition(karelia.revision, True)}
    play(in_the_mail, 500)
    assert in_step(new, old)["over"]
    assert {turn["verdict"] for turn in old.json("audit")["turns"]} == {"checked", "agreed"}


@pytest.mark.parametrize(
    "terms",
    [
        ("leningrad41", "1", "--side", "bid"),
        ("tallinn41", "1", "--side", "axis"),
        ("wwm42", "1", "--side", "axis"),
        ("ostfront", "6", "--side", "axis"),
    ],
    ids=lambda terms: terms[0],
)
def test_the_invitation_of_the_release_is_accepted_and_played(tmp_path, terms):
    old, new = ReleasePlayer(tmp_path, "host"), Player(tmp_path, "guest")
    old.json("new", *terms, "--to", new.email)
    old.send_to(new)
    new.send_to(old)
    play((new, old), 5)
    assert in_step(new, old)["sequence"] == 5


def test_the_release_asks_for_an_upgrade_when_it_is_invited_to_a_new_match(tmp_path):
    new, old = Player(tmp_path, "host"), ReleasePlayer(tmp_path, "guest")
    new.json("new", STARTER, "1", "--side", "blue", "--to", old.email)
    files = new.post()
    error = old.refused("receive", "--accept", *files)
    assert (error["reason"], error["next"]) == ("unknown-format", "Upgrade pbem.")
    old.upgrade()
    old.json("receive", "--accept", *files)


def test_logs_pass_both_ways_between_the_release_and_this_one(tmp_path):
    module, log = tiny.write_module(tmp_path / "tiny.vmod"), tmp_path / "turn.vlog"
    old, new = ReleasePlayer(tmp_path, "old"), Player(tmp_path, "new")
    old.run("new", "--module", module, "--setup", "clash", "--side", "blue", "--to", new.email)
    new.run("receive", "--accept", "--module", module, *old.post())
    new.send_to(old)
    named = "+/n/basicName;1st Guards\tpiece;;;;/\tField;40;180;1;0"
    flat = tiny.piece("Flat", "0303").replace("\\", "")
    old.run("play", tiny.write_log(log, tiny.CLASH, named, tiny.change("Tanks", "0504", owner="")))
    assert "1st Guards: added at 0103" in new.run("receive", *old.post()).output
    new.run("play", tiny.write_log(log, log, tiny.drag("n", "0103", "0202"), flat, "PNOTE\tsecret\tmine"))
    said = old.run("receive", *new.post()).output
    assert "unnamed piece: 0103 -> 0202" in said
    assert "Flat: added at 0303" in said
    in_step(old, new)
    for player in (old, new):
        player.run("audit")
