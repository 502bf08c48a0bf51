"""G1 with a keeper: a cheating client that holds a player's keys, and a keeper that picks its shares."""

import os
from collections import Counter

import pytest
from msgspec.structs import replace

from pbem.app.keeper_line import line_to
from pbem.keeper import client, service
from pbem.match.audit import audit
from pbem.match.draft import Draft, sign_turn
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.sitting import request_for
from pbem.protocol.dice import Cup
from pbem.protocol.envelope import bundle_file
from pbem.protocol.keys import Secret
from pbem.protocol.receipts import Receipt
from tests.keeper.cheat import asking_turn, call, dropped, reasons, showing
from tests.keeper.club import begin_in_words, copy_of
from tests.match.cheat import caught, forge
from tests.players import in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.mark.parametrize("instead", [("roll 9d6: attack", "end"), ("end",)], ids=["link draw", "no draw"])
@pytest.mark.parametrize("has_rolled", [True, False])
def test_dropping_a_bad_roll_and_signing_another_turn(players, club, instead, has_rolled):
    blue, red = players
    if has_rolled:
        call(blue.match, club, 1, 1, asking_turn(blue).hash)
    blue.play(*instead)
    club.stop()
    files = blue.post("--links")
    club.start()
    taken = red.json("receive", *files, code=1 if has_rolled else 0)
    assert dropped(red) == ([(0, 1)] if has_rolled else [])
    if has_rolled:
        assert taken["error"]["reason"] == "dropped-roll"
        assert "dropped a roll" in red.status["next"]
        assert "DROPPED ROLL: blue" in " ".join(red.json("audit")["findings"])


def test_a_roll_dropped_while_the_keeper_was_down_is_found_before_the_turn_is_settled(players, club):
    blue, red = players
    call(blue.match, club, 1, 1, asking_turn(blue).hash)
    blue.play("end")
    club.stop()
    blue.send_to(red)
    club.start()
    red.play("end")
    assert (red.refused("send")["reason"], red.status["sequence"]) == ("dropped-roll", 1)
    assert red.post(), "told once, the player may play on"


def test_hiding_a_dropped_roll_behind_a_later_request(players, club):
    blue, red = players
    first = call(blue.match, club, 1, 1, asking_turn(blue).hash)
    call(blue.match, club, 2, 2, os.urandom(32), first.data)
    blue.play("say I am still thinking")
    club.stop()
    files = blue.post("--now")
    club.start()
    (check,) = red.json("receive", *files, code=1)["keeper_checks"]
    assert len(check["faults"]) == 1, "the second may be a sitting in progress"
    assert dropped(red) == [(0, 1)]


@pytest.mark.parametrize(("number", "faults"), [(0, ["wrong-receipt"]), (1, []), (2, ["wrong-receipt"])])
def test_skipping_or_reusing_a_number(players, number, faults):
    blue, red = players
    blue.json("roll", "d6", "first")
    blue.send_to(red, "--now")
    assert reasons(red, bundle_file([asking_turn(blue, number=1 + number)], blue.match.ledger.keys)) == faults


@pytest.mark.parametrize("wrong", ["", "turn", "sequence", "match", "keeper", "number"])
def test_bringing_the_receipt_of_something_else(players, club, tmp_path, wrong):
    blue, red = players
    match, asking = blue.match, asking_turn(blue)
    source = begin_in_words(tmp_path / "other", "--keeper", club.url)[0].match if wrong == "match" else match
    last = call(match, club, 1, 1, bytes(32)).data if wrong == "number" else b""
    turn = bytes(32) if wrong == "turn" else asking.hash
    receipt = call(source, club, 2 if last else 1, 7 if wrong == "sequence" else 1, turn, last)
    if wrong == "keeper":
        receipt = Receipt.write(Secret(), receipt.request, receipt.share, receipt.time)
    assert reasons(red, showing(match, asking, receipt)) == (["wrong-receipt"] if wrong else [])


def test_calling_ones_own_receipt_a_blank(players):
    blue, red = players
    blue.json("roll", "9d6", "attack")
    match = blue.match
    receive(red.match.home, [bundle_file([match.signed(match.ledger.head)], match.ledger.keys)])
    honest = Draft(match).turn()
    blank = replace(honest, keeper_answer=replace(honest.keeper_answer, rolled=()))
    assert caught(red.match, forge(match, blank)).reason == "false-dice"
    assert caught(red.match, forge(match, replace(honest, keeper_answer=None))).reason == "open-draw"
    assert reasons(red, forge(match, honest)) == []


def test_taking_the_opponents_number_is_caught_and_the_number_is_skipped(players, club):
    blue, red = players
    call(red.match, club, 1, 1, os.urandom(32))
    assert blue.refused("roll", "9d6", "attack")["reason"] == "dropped-roll"
    assert blue.json("roll")["rolls"]
    blue.send_to(red)
    assert dropped(blue) == [(1, 1)]
    assert [roll["draw"] for roll in red.json("audit")["rolls"]] == [2]
    in_step(blue, red)


@pytest.mark.parametrize("keeper_answers_in_time", [True, False])
def test_claiming_that_the_keeper_was_down_while_it_holds_the_request(players, club, keeper_answers_in_time):
    blue, red = players
    club.stop()
    blue.refused("roll", "9d6", "attack", code=3)
    sign_turn(blue.match, by_keeper=True)
    blue.json("propose", "void")
    club.start()
    client.ask(club.keeper, line_to(blue.folder, club.url), request_for(blue.match), b"")
    club.stop()
    blue.send_to(red)
    if keeper_answers_in_time:
        club.start()
        assert "DID give dice" in red.refused("agree")["message"]
    red.json("agree")
    if not keeper_answers_in_time:
        club.start()
    assert "though the keeper had given blue its dice" in " ".join(red.json("audit")["findings"])


@pytest.mark.parametrize("has_rolled", [True, False])
def test_offering_a_draw_after_a_bad_roll(players, has_rolled):
    blue, red = players
    before = copy_of(blue, "before")
    if has_rolled:
        blue.json("roll", "9d6", "attack")
    before.json("propose", "draw")
    before.send_to(red)
    agreed = red.json("agree", code=1 if has_rolled else 0)
    assert agreed.get("error", {}).get("reason") == ("unsent-roll" if has_rolled else None)


def test_a_record_cannot_claim_a_check_that_was_not_made(players, club):
    blue, red = players
    call(blue.match, club, 1, 1, asking_turn(blue).hash)
    earlier = copy_of(red, "early")
    earlier.json("audit")
    early = record_of(earlier.match).counts
    blue.play("end")
    club.stop()
    blue.send_to(red)
    club.start()
    red.json("audit")
    record = record_of(red.match)
    (count,) = record.counts

    def service_in(*counts):
        report = audit(replace(record, counts=counts))
        return report.keepers.services[0] if report.passed else None

    assert service_in(count).is_last_count_checked
    assert not service_in(*early).is_last_count_checked
    assert not service_in(replace(count, receipts=())).is_last_count_checked
    assert service_in(replace(early[0], head=count.head)) is None


def test_a_keeper_that_picks_its_shares_cannot_bend_a_die(players, club, monkeypatch):
    """It gives the share that makes a six with all that it has been shown in the nonce's place."""
    blue, _ = players
    write = Receipt.write

    def picking(secret, request, share, time):
        def die(share):
            return Cup(blue.match.ledger.match, request.number, (request.turn, share)).roll(1, 6)

        return write(
            secret, request, next(s for s in iter(lambda: os.urandom(32), b"") if die(s) == (6,)), time
        )

    monkeypatch.setattr(service.Receipt, "write", picking)
    faces = Counter(blue.json("roll", "d6", "attack")["rolls"][0]["shown"][0] for _ in range(24))
    assert faces[6] < 18
    match, stored = blue.match, (club.folder / "keeper" / "receipts.sqlite").read_bytes()
    assert match.ledger.at_keeper.turn in stored
    assert not any(match.signed(hash).message.keeper_draw.nonce in stored for hash in match.held)
