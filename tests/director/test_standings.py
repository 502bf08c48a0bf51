"""Many records, as one table."""

import csv
import json
import shutil

import pytest
from lxml import html

from pbem.app import batch_audit
from tests.director.calendar import move
from tests.keeper.club import copy_of
from tests.page.client import serve  # noqa: F401
from tests.players import Player

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "records").mkdir()
    return tmp_path / "records"


@pytest.fixture
def director(tmp_path):
    return Player(tmp_path, "director", init=False)


def player(folder, id, name=None):
    player = Player(folder.parent, id, init=False)
    player.run("init", "--name", name or id, "--email", player.email)
    return player


def begin(inviter, invited, *flags):
    inviter.json("new", "--text", "Ridge", "--side", "Blue", "--to", invited.email, *flags)
    inviter.send_to(invited)
    invited.send_to(inviter)
    return inviter, invited


def resign(loser, winner):
    loser.json("resign")
    loser.send_to(winner)


def hand_in(folder, *players, name=""):
    for it in players:
        it.json("export", "record", "-o", folder / f"{name or it.name}.json")


def points(standings):
    return {it["name"]: it["points"] for it in standings["players"]}


def states(standings):
    return [match["state"] for match in standings["matches"]]


def test_a_match_counts_once_however_many_records_it_has(folder, director):
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"))
    hand_in(folder, ben, name="Ben, earlier")
    assert states(director.json("standings", folder)) == ["unfinished"]
    resign(ben, ann)
    hand_in(folder, ann)
    hand_in(folder / "late", ann, ben)
    standings = director.json("standings", folder)
    assert (points(standings), standings["skipped"]) == ({"Ann": 1, "Ben": 0}, [])
    assert len(standings["matches"][0]["records"]) == 4


def test_a_result_that_one_player_signed_is_a_claim_until_the_others_record_comes(folder, director):
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"))
    ben.json("propose", "draw")
    ben.send_to(ann)
    ann.json("agree")
    hand_in(folder, ann)
    assert "Claimed by Ann: A draw." in director.run("standings", folder).stdout
    assert points(director.json("standings", folder)) == {"Ann": 0, "Ben": 0}
    ann.send_to(ben)
    ben.post()
    hand_in(folder, ben)
    assert points(director.json("standings", folder)) == {"Ann": 0.5, "Ben": 0.5}


def test_a_fork_is_a_dispute_until_the_referee_rules(folder, tmp_path):
    referee = Player(tmp_path, "Referee")
    named = ("--referee", referee.json("identity")["fingerprint"])
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"), *named)
    ben.json("propose", "draw")
    ben.send_to(ann)
    backup = copy_of(ann, "backup")
    backup.json("agree")
    ben.json("receive", *move(ann))
    resign(ann, ben)
    hand_in(folder, ben)
    assert states(referee.json("standings", folder)) == ["final"]
    hand_in(folder, backup)
    standings = referee.json("standings", folder)
    assert (states(standings), points(standings)) == (["disputed"], {"Ann": 0, "Ben": 0})
    assert "Ann's key signed two different" in " ".join(standings["matches"][0]["disputes"])
    ruled = referee.json("referee", "forfeit", "Ann", *folder.glob("*.json"), "--out", tmp_path / "rulings")
    shutil.copy(ruled["record"], folder)
    standings = referee.json("standings", folder)
    assert (states(standings), points(standings)) == (["final"], {"Ben": 1, "Ann": 0})


def test_a_refused_turn_is_a_dispute_and_a_declined_offer_is_not(folder, director):
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"))
    ben.json("receive", *move(ann))
    ann.json("propose", "draw")
    ann.send_to(ben)
    for state in ("unfinished", "disputed"):
        ben.json("refuse", "No.")
        hand_in(folder, ben)
        assert states(director.json("standings", folder)) == [state]


def test_players_are_known_by_key(folder, director):
    ann, ben, twin = player(folder, "Ann"), player(folder, "Ben"), player(folder, "twin", "ann")
    resign(*begin(ann, ben))
    hand_in(folder, ben)
    resign(*begin(twin, ben))
    hand_in(folder, twin)
    first, *others = director.json("standings", folder)["players"]
    assert (first["name"], first["won"]) == ("Ben", 2)
    assert {it["name"] for it in others} == {
        f"{name} (key {it.json('identity')['fingerprint'][:9]})" for name, it in (("Ann", ann), ("ann", twin))
    }


def test_what_cannot_be_read_is_named_and_skipped(folder, director):
    assert director.refused("standings", folder)["reason"] == "no-record"
    assert director.refused("standings", folder / "typo")["reason"] == "no-folder"
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"))
    resign(ben, ann)
    hand_in(folder, ann)
    text = (folder / "Ann.json").read_text()
    forged = json.loads(text) | {"chain": ["AAAA"]}
    files = {"cut.json": text[:500], "empty.json": "", "forged.json": json.dumps(forged), "notes.txt": "Hi"}
    for name, content in (files | {".DS_Store": "x"}).items():
        (folder / name).write_text(content)
    (folder / "notepad.json").write_text(text, "utf-16")
    for _ in range(2):  # Its own files are there the second time.
        standings = director.json("standings", folder)
        assert [it["file"] for it in standings["skipped"]] == list(files)
    assert standings["matches"][0]["records"] == ["Ann.json", "notepad.json"]
    assert "cut.json" in director.run("standings", folder).stdout


@pytest.mark.parametrize("names", [('=HYPERLINK("x")', "<script>alert(1)</script>"), ("007", "May 5")])
def test_names_stay_text(folder, director, serve, names):  # noqa: F811
    ann, ben = begin(player(folder, "a", names[0]), player(folder, "b", names[1]))
    resign(ben, ann)
    hand_in(folder, ann)
    director.json("standings", folder, "--title", "<b>Cup</b>")
    spreadsheet, page = (
        (folder / name).read_bytes().decode() for name in ("standings.csv", "standings.html")
    )
    cells = [row["player"] for row in csv.DictReader(spreadsheet.splitlines())]
    assert cells == [f"'{name}" for name in names]
    tree = html.fromstring(page)
    assert tree.xpath("//*[@id='players']//td[@class='name']/text()") == list(names)
    assert tree.xpath("//script | //b") == [] and tree.findtext(".//h1") == "<b>Cup</b>"
    client = serve(director)
    served = client.post("/standings", files={"a.json": client.upload(folder / "a.json")}, title="<b>Cup</b>")
    assert (served["csv"], served["html"]) == (spreadsheet, page)


def test_other_processes_give_the_same_standings_and_are_not_needed(folder, director, monkeypatch):
    for pair in ("AB", "CD"):
        loser, winner = begin(*(player(folder, name) for name in pair))
        resign(loser, winner)
        hand_in(folder, winner)
    alone = director.json("standings", folder)
    monkeypatch.setattr(batch_audit, "MATCHES_FOR_A_WORKER", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    with monkeypatch.context() as here:
        here.delattr(batch_audit, "summarise")
        assert director.json("standings", folder) == alone

    def refuse(*_):
        raise OSError("no semaphores")

    monkeypatch.setattr(batch_audit, "ProcessPoolExecutor", refuse)
    assert director.json("standings", folder) == alone


@pytest.mark.parametrize(("cheat", "state"), [(0, "final"), (1, "disputed")], ids=["the loser", "the winner"])
def test_double_signing_by_the_loser_costs_the_winner_nothing(folder, director, cheat, state):
    pair = loser, winner = begin(player(folder, "Ann"), player(folder, "Ben"))
    cheat, victim = pair[cheat], pair[1 - cheat]
    victim.json("propose", "draw")
    victim.send_to(cheat)
    backup = copy_of(cheat, "backup")
    cheat.json("refuse")
    cheat.send_to(victim)
    backup.json("agree")
    victim.refused("receive", *backup.post())
    resign(loser, winner)
    hand_in(folder, victim)
    (match,) = director.json("standings", folder)["matches"]
    assert (match["state"], len(match["disputes"])) == (state, 1)


def test_an_invitation_scores_once(folder, director):
    ann, ben, friend = (player(folder, name) for name in ("Ann", "Ben", "Friend"))
    ann.json("new", "--text", "Ridge", "--side", "Blue", "--to", ben.email)
    invitation = ann.post()
    for guest in (ben, friend):
        guest.json("receive", "--accept", *invitation)
    ben.send_to(ann)
    ben.json("receive", *move(ann))
    resign(ben, ann)
    friend.json("resign")
    hand_in(folder, friend)
    assert (
        "Ann has signed nothing but the invitation"
        in director.json("standings", folder)["matches"][0]["notes"][0]
    )
    hand_in(folder, ann)
    standings = director.json("standings", folder)
    assert (states(standings), points(standings)["Ann"]) == (["final", "disputed"], 1)


def test_a_ruling_shows_whose_key_made_it(folder, director):
    puppet = player(folder, "puppet", "Baltic League")
    key = puppet.json("identity")["fingerprint"]
    ann, _ = begin(player(folder, "Ann"), player(folder, "Ben"), "--referee", f"Baltic League {key}")
    hand_in(folder, ann)
    assert key not in str(director.json("standings", folder)["matches"])
    puppet.json("referee", "win", "Ann", folder / "Ann.json", "--out", folder)
    assert key in " ".join(director.run("standings", folder).stdout.split())


def test_a_turn_that_is_dated_early_does_not_quietly_put_the_opponent_over_time(folder, director, calendar):
    ann, ben = begin(player(folder, "Ann"), player(folder, "Ben"), "--move-limit", "7d")
    assert "rests on Ben's own date for the acceptance" in " ".join(ann.json("audit")["findings"])
    unsent = move(ann)
    assert "rests on Ann's own date for file 1" in " ".join(ann.json("audit")["findings"])
    calendar.wait(10)
    ben.json("receive", *unsent)
    move(ben)
    hand_in(folder, ben)
    notes = " ".join(director.json("standings", folder)["matches"][0]["notes"])
    assert "Ben went over the time limit" in notes and "10 days of Ben's time went before" in notes
