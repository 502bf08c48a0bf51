"""Proposals that cross, rebuilding from a cheat's mail, and what the record keeps of a dispute."""

import os

import pytest
from msgspec.structs import replace

from pbem.match import arrivals, notes, opening
from pbem.match.audit import audit
from pbem.match.cheats import honest_turn
from pbem.match.home import Home
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.protocol.dice import commit, own_link
from pbem.protocol.envelope import encrypted_file
from pbem.protocol.messages import Acceptance, Draw, Proposal, Result, Standing, Step, Turn
from pbem.protocol.signed import Signed
from pbem.rules.unchecked import GAME
from tests.match.cheat import caught, forge
from tests.match.test_amendments import settle, turn
from tests.match.test_copies import all_mail, restored
from tests.players import begin, in_step


@pytest.fixture
def players(tmp_path):
    return begin(tmp_path, names=("blue", "red"))


def outcomes(player, *files):
    return [received.outcome for received in receive(player.match.home, files)]


def last_turn(player):
    match = player.match
    return match.signed(match.journal.last().hash).message


def ask_to_void(writer, reader):
    reader.json("refuse", "that is too far")
    reader.send_to(writer)
    writer.json("propose", "void")


# Rebuilding


@pytest.fixture
def twin(players):
    """Blue's other turn 1, signed after Red has answered the first and shown the link for a draw."""
    blue, red = players
    turn(blue, red, "end")
    file = forge(blue.match, replace(last_turn(blue), comment="or so"))
    turn(red, blue, "roll d6: attack", "end")
    return file


def test_a_rebuilt_match_follows_the_turn_that_was_answered(players, twin, tmp_path):
    again = restored(players[1], tmp_path)
    (tmp_path / "twin.pbem").write_text(twin)
    again.json("receive", tmp_path / "twin.pbem", *all_mail(tmp_path), code=1)
    assert in_step(again, players[0])["sequence"] == 2


def test_a_copy_that_cannot_place_its_own_turn_is_not_confirmed(players, twin, tmp_path):
    again, mail = restored(players[1], tmp_path), all_mail(tmp_path)
    again.json("receive", *mail[:2])
    assert outcomes(again, twin) == ["applied"]
    again.json("receive", *mail[2:], code=1)
    assert again.refused("confirm")["reason"] == "not-caught-up"


def test_a_rebuilt_match_follows_the_acceptance_that_was_answered(players, tmp_path):
    blue, red = players
    turn(blue, red, "roll d6: attack", "end")
    cheat = red.match
    player = cheat.signed(cheat.journal.shelf("chain")[0].hash).message.player
    second = Acceptance(replace(player, dice=commit(cheat.home.secret)), time=1)
    signed = Signed.write(cheat.home.secret, cheat.header.invitation, second)
    (tmp_path / "second.pbem").write_text(encrypted_file(signed, cheat.ledger.keys))
    again = restored(blue, tmp_path)
    again.json("receive", tmp_path / "second.pbem", *all_mail(tmp_path), code=1)
    assert in_step(again, red)["sequence"] == 1


def test_newer_rules_rebuild_all_that_was_settled(players, tmp_path, monkeypatch):
    blue, red = players
    blue.play("move 7 to 0204")
    blue.send_to(red, "--now")
    turn(blue, red, "end")
    monkeypatch.setattr(GAME, "revision", GAME.revision + 1)
    blue.json("propose", "rules")
    settle(blue, red)
    again = restored(red, tmp_path)
    receive(Home(again.folder), [file.read_text() for file in all_mail(tmp_path)])
    assert in_step(again, blue)["sequence"] == 3


def test_a_rebuilt_match_does_not_take_a_voided_turn_as_settled(players, tmp_path):
    blue, red = players
    turn(blue, red, "move 7 to 0904", "end")
    ask_to_void(blue, red)
    settle(blue, red)
    again = restored(red, tmp_path)
    again.json("receive", *all_mail(tmp_path))
    again.run("confirm")
    assert in_step(again, blue)["sequence"] == 2


def test_an_agreement_that_came_to_a_copy_takes_effect_once_it_is_confirmed(players, tmp_path):
    blue, red = players
    blue.json("propose", "draw")
    blue.send_to(red)
    red.json("agree")
    red.post()
    again = restored(blue, tmp_path)
    again.json("receive", *all_mail(tmp_path))
    again.run("confirm")
    again.send_to(red)
    assert in_step(again, red)["over"]


# Proposals


def test_an_amendment_cannot_cross_with_a_void(players):
    blue, red = players
    blue.play("move 7 to 0904")
    blue.send_to(red, "--now")
    red.json("propose", "draw")
    ask_to_void(blue, red)
    blue.send_to(red)
    assert blue.refused("agree")["reason"] == "open-matter"
    red.json("agree")
    red.send_to(blue)
    assert not in_step(blue, red)["over"]


def test_an_agreement_cannot_cross_with_a_void(players, monkeypatch):
    blue, red = players
    blue.play("move 7 to 0904")
    blue.send_to(red, "--now")
    ask_to_void(blue, red)
    blue.send_to(red)
    with monkeypatch.context() as release:
        release.setattr(notes, "_check_may_propose", lambda *_: None)
        blue.json("propose", "draw")
    blue.send_to(red)
    void, draw = red.status["proposals"]
    for id in (draw, void):
        red.json("agree", id)
        red.send_to(blue)
    assert not in_step(blue, red)["over"]


def test_take_backs_that_cross_after_the_end_give_one_amendment(tmp_path, monkeypatch):
    """In format 2 the match is closed by then."""
    monkeypatch.setattr(opening, "FORMAT", 1)
    blue, red = players = begin(tmp_path, names=("blue", "red"))
    turn(blue, red, "end")
    red.json("propose", "draw")
    settle(red, blue)
    for player in players:
        player.json("propose", "take-back", "1")
    blue.send_to(red)
    red.send_to(blue)
    assert {player.refused("agree")["reason"] for player in players} == {"open-matter"}
    blue.json("refuse")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    assert not in_step(blue, red)["over"]


def test_a_declined_proposal_is_not_silently_made_again(players):
    blue, red = players
    turn(blue, red, "end")
    ask_to_void(blue, red)
    blue.send_to(red)
    red.json("refuse")
    red.send_to(blue)
    assert "--comment" in blue.refused("propose", "void")["next"]
    blue.json("propose", "void", "--comment", "please")
    settle(blue, red)


def test_a_proposal_says_that_it_cancels_dice_which_one_player_has_seen(players, tmp_path):
    blue, red = players
    turn(blue, red, "roll d6: attack", "end")
    (tmp_path / "same.json").write_text(red.match.ledger.standing.state)
    red.json("propose", "position", tmp_path / "same.json")
    assert "red can already see" in " ".join(red.send_to(blue)["files"][0]["details"])


def test_a_proposal_that_could_not_be_judged_is_offered_after_an_upgrade(players, monkeypatch):
    blue, red = players
    turn(blue, red, "end")
    blue.json("propose", "take-back")
    files = blue.post()
    with monkeypatch.context() as older:
        older.setattr(GAME, "revision", GAME.revision - 1)
        assert red.refused("receive", *files)["reason"] == "cannot-judge"
    red.json("receive", *files)
    red.json("agree")


# Early files


def test_a_flood_of_early_files_does_not_stop_other_mail(players, monkeypatch):
    blue, red = players
    monkeypatch.setattr(arrivals, "MOST_EARLY", 1)
    cheat = blue.match
    flood = [forge(cheat, Turn(n, os.urandom(32), cheat.standing)) for n in (50, 51)]
    assert outcomes(red, *flood) == ["early", "refused"]


def test_an_early_file_that_proves_bad_stops_waiting(players):
    blue, red = players
    blue.play("end")
    files, cheat = blue.post(), blue.match
    ledger = cheat.ledger
    bad = Proposal(1, ledger.head, "take-back", ledger.standing, ledger.sealed, back_to=9)
    assert outcomes(red, forge(cheat, bad)) == ["early"]
    red.json("receive", *files, code=1)
    assert "missing" not in red.status["next"]


def test_of_two_early_turns_the_first_stands_and_both_are_proof(players):
    blue, red = players
    blue.play("move 7 to 0204")
    late = blue.post("--now")
    turn(blue, red, "end")
    second = forge(blue.match, replace(last_turn(blue), comment="or so"))
    assert outcomes(red, second) == ["refused"]
    assert audit(record_of(red.match)).doubles == [(0, 2)]
    red.json("receive", *late)
    assert caught(red.match, second, keep=True).reason == "double-signed"
    in_step(blue, red)


# The record


def test_the_twin_of_a_voided_turn_is_proof(players):
    blue, red = players
    turn(blue, red, "end")
    caught(red.match, forge(blue.match, replace(last_turn(blue), comment="or so")), keep=True)
    ask_to_void(blue, red)
    settle(blue, red)
    assert audit(record_of(red.match)).doubles == [(0, 1)]


def test_a_turn_that_trips_the_rules_does_not_pass_the_audit(players, monkeypatch):
    cheat = players[0].match
    ledger = cheat.ledger
    won = Turn(1, ledger.head, Standing("{}", None, Result(0, "I win.")), steps=(Step("end"),), time=1)
    record = record_of(cheat)
    record = replace(record, chain=(*record.chain, Signed.write(cheat.home.secret, ledger.match, won).data))
    monkeypatch.setattr(GAME, "obey", lambda *_: 1 // 0)
    assert audit(record).failure.reason == "cannot-judge"


def test_only_an_acceptance_counts_as_a_second_one(players):
    match = players[1].match
    junk = Signed.write_bytes(match.home.secret, match.header.invitation, b"junk")
    assert audit(replace(record_of(match), others=(junk.data,))).failure.reason == "malformed"


def test_a_draw_for_no_dice_is_refused(players):
    blue, red = players
    blue.play("end")
    cheat = blue.match
    empty = Draw(own_link(cheat.home.secret, cheat.ledger.links[0], 1), ())
    assert caught(red.match, forge(cheat, replace(honest_turn(cheat), draw=empty))).reason == "false-dice"


def test_a_file_from_a_future_that_never_comes_can_be_dropped(players):
    blue, red = players
    far = replace(honest_turn(blue.match), sequence=900)
    assert receive(red.match.home, [forge(blue.match, far)])[0].outcome == "early"
    assert "--force" in red.refused("confirm")["next"]
    assert "missing" not in red.json("confirm", "--force")["status"]["next"]
