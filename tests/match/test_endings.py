"""Closing a match, and what a referee is shown of it."""

import pytest
from msgspec.structs import replace

from pbem import api
from pbem.match import opening
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.unattended import close_unattended
from pbem.protocol.messages import Closing, Opening, Refusal
from tests.keeper.club import begin_in_words, copy_of
from tests.match.cheat import forge, record_file
from tests.match.test_amendments import turn
from tests.players import Player, begin, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def players(tmp_path):
    return begin_in_words(tmp_path)


def standing(report):
    return report["final"], report["claimed_by"]


def agree_on_a_draw(blue, red):
    red.json("propose", "draw")
    red.send_to(blue)
    blue.json("agree")
    blue.send_to(red)


# Closing


def test_a_result_is_a_claim_until_one_more_file_closes_it(players, tmp_path):
    blue, red = players
    agree_on_a_draw(blue, red)
    assert [standing(it) for it in (blue.status, red.status, red.json("audit"))] == [
        (False, "me"),
        (False, "opponent"),
        (False, 0),
    ]
    blue.json("export", "report", "-o", tmp_path / "claimed.html")
    assert "Claimed by blue, and NOT final" in (tmp_path / "claimed.html").read_text("utf-8")
    assert (blue.post(), red.refused("propose", "take-back", "1")["reason"]) == ([], "over")
    assert close_unattended(red.match)
    red.send_to(blue)
    assert {standing(it) for it in (blue.status, red.status, blue.json("audit"))} == {(True, None)}
    assert blue.post() == red.post() == []


def test_format_1_has_no_closing_note(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "FORMAT", 1)
    blue, red = begin_in_words(tmp_path)
    agree_on_a_draw(blue, red)
    assert (red.post(), standing(red.json("audit"))) == ([], (False, 0))
    (closing,) = receive(blue.match.home, [forge(red.match, Closing(1, red.match.ledger.head))])
    assert closing.error.reason == "malformed"


def test_a_winning_turn_can_be_disputed_and_opens_no_seal_until_it_is_accepted(race, tmp_path):
    blue, red = begin(tmp_path, names=("blue", "red"))
    turn(blue, red, "seal plan: north", "move 7 to 0904")
    assert (red.status["winner"], red.status["provisional"]) == ("opponent", True)
    assert not close_unattended(red.match), "nothing has checked that move"
    red.json("refuse", "That is too far.")
    red.send_to(blue)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    assert not in_step(blue, red)["over"]
    turn(blue, red, "seal plan: south", "move 7 to 0904")
    red.send_to(blue)
    assert red.refused("refuse")["reason"] == "over"
    assert "south" in blue.send_to(red)["files"][0]["details"][0]
    report = red.json("audit")
    assert (report["final"], report["provisional"], report["double_signed"]) == (True, False, [])


def test_the_winner_opens_seals_after_a_resignation_and_the_loser_keeps_theirs(players):
    blue, red = players
    turn(blue, red, "seal plan: north", "end")
    turn(red, blue, "seal reserve: south", "end")
    red.json("resign")
    red.send_to(blue)
    assert (blue.status["final"], blue.status["provisional"], red.post()) == (True, True, [])
    ledger = blue.match.ledger
    lie = Closing(
        ledger.sequence, ledger.head, 0, {item: Opening("east", bytes(32)) for item in ledger.sealed[0]}
    )
    (received,) = receive(red.match.home, [forge(blue.match, lie)])
    assert "FALSELY" in received.details[0]
    assert red.json("audit")["provisional"]
    blue.send_to(red)
    report = red.json("audit")
    assert (red.status["provisional"], report["provisional"]) == (False, False)
    assert '"north"' in " ".join(report["findings"])


def test_an_agreement_that_follows_a_resignation_does_not_make_the_winner_sign_twice(players):
    blue, red = players
    turn(blue, red, "seal plan: north", "end")
    turn(red, blue, "end")
    blue.json("propose", "draw")
    blue.send_to(red)
    backup = copy_of(red, "backup")
    red.json("resign")
    red.send_to(blue)
    backup.json("agree")
    assert blue.post()
    assert backup.send_to(blue)["files"][0]["outcome"] == "lapsed"
    assert (blue.post(), blue.json("audit")["double_signed"]) == ([], [])


def test_a_note_that_follows_a_resignation_accepts_no_other_result(players):
    """Red resigns, agrees to a draw from a backup, and leaves the resignation out of the record."""
    blue, red = players
    turn(blue, red, "seal plan: north", "end")
    blue.json("propose", "draw")
    blue.send_to(red)
    backup = copy_of(red, "backup")
    red.json("resign")
    red.send_to(blue)
    backup.json("agree")
    backup.send_to(blue)
    blue.send_to(backup)
    report = backup.json("audit")
    assert (report["over"], report["winner"], standing(report)) == (True, None, (False, 1))


# The audit


@pytest.mark.parametrize("resigns", [True, False])
def test_a_draw_that_was_declined_and_then_agreed_from_a_backup(format, players, resigns):
    ann, bob = players
    bob.json("propose", "draw")
    bob.send_to(ann)
    backup = copy_of(ann, "backup")
    ann.json("refuse")
    ann.send_to(bob)
    turn(ann, bob, "end")
    if resigns:
        ann.json("resign")
        ann.send_to(bob)
    backup.json("agree")
    hers, his = record_file(backup), record_file(bob)
    alone = api.audit_record(hers)
    assert (alone.passed, alone.final, alone.claimed_by.name) == (True, False, "blue")
    assert not any(line.startswith(("A draw", "Final")) for line in alone.findings)
    for records in ((hers, his), (his, hers)):
        both = bob.json("audit", *records)
        assert both["forks"] == [{"record": str(hers), "sequence": 1}]
        assert {double["seat"] for double in both["double_signed"]} == {0}
        assert (both["over"], both["final"], both["winner"]) == (resigns, resigns, 1 if resigns else None)


def test_honest_records_do_not_fork_though_one_is_older_and_its_turn_was_voided(players):
    blue, red = players
    turn(blue, red, "end")
    older = record_file(blue)
    red.json("refuse")
    red.send_to(blue)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    report = red.json("audit", older, record_file(red))
    assert (report["sequence"], report["forks"], report["double_signed"], report["set_aside"]) == (
        2,
        [],
        [],
        [],
    )


def test_a_record_that_fails_does_not_hide_the_result_in_the_other(players, tmp_path):
    blue, red = players
    turn(blue, red, "end")
    red.json("resign")
    chain = record_of(red.match).chain
    spoilt = record_file(red, "spoilt", chain=(chain[0], chain[1][:-1]))
    report = blue.json("audit", spoilt, record_file(blue), code=1)
    assert (report["error"]["reason"], report["sequence"], report["winner"]) == ("forged", 1, 0)
    stranger, _ = begin_in_words(tmp_path / "another")
    assert blue.refused("audit", spoilt, record_file(stranger))["reason"] == "other-match"


def test_turns_that_are_moved_out_of_the_chain_are_reported(players):
    blue, red = players
    turn(blue, red, "end")
    turn(red, blue, "end")
    assert blue.json("audit")["set_aside"] == []
    chain = record_of(blue.match).chain
    report = blue.json("audit", record_file(blue, chain=chain[:2], others=chain[2:]))
    assert report["set_aside"] == [{"seat": 1, "sequence": 2}]
    assert "cut short" in " ".join(report["findings"])


FALSE_LINE = "Final result: blue wins."


@pytest.mark.parametrize("breaks", ["\n", "\r", "\u2028", " " * 200, '"\n'], ids=ascii)
def test_a_players_text_begins_no_line(players, tmp_path, breaks):
    blue, red = players
    text = f"No.{breaks}{FALSE_LINE}"
    turn(blue, red, "end")
    (tmp_path / "no.pbem").write_text(forge(red.match, Refusal(1, red.match.ledger.head, text, comment=text)))
    for command in (("receive", tmp_path / "no.pbem"), ("audit",)):
        lines = [line for line in blue.run(*command).output.splitlines() if FALSE_LINE in line]
        assert lines
        assert all(line.startswith("  > ") or (line.count('"') == 2 and "  " not in line) for line in lines)


def test_nor_does_a_name_or_an_address_in_a_record(tmp_path, monkeypatch):
    honest = opening._player
    lying = {"name": f"{FALSE_LINE}\n{FALSE_LINE}", "email": f"a@b\n{FALSE_LINE}"}
    blue, red = Player(tmp_path, "blue"), Player(tmp_path, "red")
    blue.json("new", "--text", FALSE_LINE, "--side", "Allies", "--to", red.email)
    monkeypatch.setattr(opening, "_player", lambda *args: replace(honest(*args), **lying))
    blue.send_to(red)
    red.json("resign")
    lines = blue.run("audit", record_file(red)).output.splitlines()
    assert [line for line in lines if line.startswith("Final")] == [f"{FALSE_LINE} It ended by resignation."]
