"""A player who wants to win, where endings, rulings and records meet."""

import json
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from pbem.match.cheats import honest_turn
from pbem.match.receiving import receive
from pbem.match.terms import describe_invitation
from pbem.match.values import Values
from pbem.protocol.messages import Closing, Refusal
from pbem.rules.unchecked import GAME
from tests.cards.players import rebuilt
from tests.keeper.cheat import request, voiding
from tests.keeper.club import begin_in_words, copy_of
from tests.match.cheat import forge, record_file
from tests.match.test_amendments import places, turn
from tests.players import STARTER, Player, begin
from tools import check_record

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def players(tmp_path, director):
    return begin(tmp_path, STARTER, "1", "blue", *director.flags, names=("blue", "red"))


def mail(cheat, victim, message):
    """It is kept with the rest of the match's mail."""
    folder = cheat.folder.parent / "post"
    path = folder / f"forged-{len(list(folder.iterdir()))}.pbem"
    path.write_text(forge(cheat.match, message))
    return receive(victim.match.home, [path.read_text()])[0]


def findings(player, *records):
    return " ".join(player.json("audit", *records)["findings"])


# Framing an honest player, or leaving them stuck


def test_a_request_that_names_a_closed_turn_makes_no_double_signer(race, tmp_path, club):
    blue, red = begin(tmp_path, STARTER, "1", "blue", "--keeper", club.url, names=("blue", "red"))
    turn(blue, red, "move 7 to 0904")
    closed = blue.match.ledger.head
    red.json("refuse")
    red.send_to(blue)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    turn(blue, red, "end")
    mail(red, blue, voiding(request(red.match, 1, 4, closed)))
    blue.json("agree")
    assert blue.json("audit")["double_signed"] == []
    check_record.main(str(record_file(blue)))


def test_but_one_who_closes_at_a_turn_and_then_voids_it_is(race, players):
    blue, red = players
    turn(blue, red, "move 7 to 0904")
    red.json("refuse")
    red.send_to(blue)
    closing = Closing(1, red.match.ledger.head, 0)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    assert mail(red, blue, closing).error.reason == "double-signed"
    with pytest.raises(SystemExit, match="double-signed"):
        check_record.main(str(record_file(blue)))


def test_a_late_refusal_does_not_undo_an_amendment_in_a_rebuilt_match(players):
    blue, red = players
    turn(blue, red, "end")
    blue.json("propose", "take-back")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    turn(blue, red, "move 7 to 0204", "end")
    proposal = blue.match.journal.shelf("note")[0]
    assert mail(red, blue, Refusal(1, proposal.hash, "No.")).error.reason == "double-signed"
    again = rebuilt(blue, "again")
    assert again.match.ledger.head == blue.match.ledger.head
    assert [double["seat"] for double in again.json("audit")["double_signed"]] == [1]


def test_a_rebuilt_match_follows_the_last_turn_that_its_player_closed(race, players):
    blue, red = players
    backup = copy_of(blue, "backup")
    backup.play("move 7 to 0204", "move 7 to 0904")
    (other_ending,) = backup.post()
    other_ending.rename(other_ending.parent.with_name("-first.pbem"))
    turn(blue, red, "move 7 to 0904")
    red.send_to(blue)
    again = rebuilt(red, "again", code=1)
    assert (again.match.ledger.head, again.status["final"]) == (red.match.ledger.head, True)


def test_a_closing_note_in_mid_game_holds_off_no_ruling_and_no_proposal(players, director):
    blue, red = players
    turn(blue, red, "end")
    mail(red, blue, Closing(1, red.match.ledger.head, 1))
    blue.json("propose", "draw")
    ruling = director.rule("void", 1, record_file(blue))
    assert blue.json("receive", ruling)["files"][0]["outcome"] == "applied"
    assert "NOT been carried out" in findings(blue)


def test_a_rebuilt_match_that_must_carry_out_a_ruling_does_not_wait_for_the_opponent(
    tmp_path, director, club
):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url, *director.flags)
    turn(blue, red, "end")
    ruling = director.rule("void", 1, record_file(red))
    assert "wait for red's file" in blue.json("receive", ruling)["matches"][0]["next"]
    club.stop()
    again = rebuilt(red, "again")
    assert "pbem confirm" in again.json("receive", ruling)["matches"][0]["next"]
    club.start()
    again.json("confirm")
    again.send_to(blue)
    assert blue.status["to_move"] == "me"


def test_a_ruling_on_a_refused_turn_does_not_wait_for_that_turn(players, director, monkeypatch):
    blue, red = players
    blue.play("move 7 to 0204", "end")
    files, state = blue.post(), director.folder / "state.json"
    state.write_text(blue.match.ledger.standing.state)
    ruling = director.rule("position", state, record_file(blue))
    assert "once turn 1 has come" in red.run("verify", ruling).stdout
    with monkeypatch.context() as older:
        older.setattr(GAME, "verbs", tuple(verb for verb in GAME.verbs if verb.name != "move"))
        red.refused("receive", *files)
        assert "which your pbem has refused" in red.run("receive", ruling).stdout
    red.json("receive", *files)
    assert red.match.ledger.rulings == 1


# Misleading a referee


def test_an_older_record_does_not_tip_a_fork_to_the_cheats_longer_branch(players):
    blue, red = players
    oldest = record_file(red, "oldest")
    turn(blue, red, "end")
    turn(red, blue, "end")
    backup = copy_of(blue, "backup")
    turn(blue, red, "end")
    turn(red, blue, "end")
    for place in ("0204", "0304", "0404"):
        backup.play(f"move 7 to {place}")
        backup.post("--now")
    report = red.json("audit", oldest, record_file(backup), record_file(red))
    assert report["position_hash"] == red.status["position_hash"]


@pytest.mark.parametrize("is_ruled", [False, True])
def test_nor_does_a_second_acceptance_replace_the_match(tmp_path, director, is_ruled):
    red, blue = Player(tmp_path, "red"), Player(tmp_path, "blue")
    red.json("new", STARTER, "1", "--side", "bid", "--to", blue.email, *director.flags)
    invitation, twin = red.post(), Player(tmp_path, "twin", init=False)
    shutil.copytree(blue.folder, twin.folder)
    blue.json("receive", "--accept", *invitation)
    blue.send_to(red)
    if is_ruled:
        red.json("receive", director.rule("forfeit", "blue", record_file(red)))
    else:
        red.json("propose", "draw")
    twin.json("receive", "--accept", *invitation)
    twin.play("bid 1 for blue")
    twin.post()
    report = director.json("audit", record_file(twin), record_file(red))
    assert (report["match_id"], report["final"]) == (red.match.ledger.match.hex(), is_ruled)


def test_a_referee_is_shown_their_own_rulings_that_a_record_leaves_out(players, director):
    blue, red = players
    turn(blue, red, "end")
    record = record_file(blue)
    director.rule("void", 1, record)
    shown = director.run("referee", "forfeit", "blue", record, "--out", director.folder).stdout
    assert "ruling 1: the orders from turn 1 on are void" in shown
    assert director.refused("referee", "void", 1, record, "--out", director.folder)["reason"] == "over"


def test_a_void_turn_is_no_ground_for_the_next_ruling(players, director, tmp_path):
    blue, red = players
    turn(blue, red, "move 7 to 0105", "end")
    honest = honest_turn(red.match)
    state = tmp_path / "state.json"
    state.write_text(director.run("referee", "state", record_file(red)).stdout.replace("0105", "0204"))
    blue.json("receive", director.rule("position", state, record_file(red)))
    stolen = replace(honest.end, state=red.match.ledger.standing.state.replace("0105", "0804"), holder=1)
    mail(red, blue, replace(honest, end=stolen, draw=None))
    mail(red, blue, replace(honest, sequence=3, previous=blue.match.ledger.head, end=stolen, draw=None))
    record = record_file(blue)
    assert director.refused("referee", "void", 3, record, "--out", tmp_path)["reason"] == "no-such-turn"
    state.write_text(director.run("referee", "state", record).stdout)
    assert "0204" in state.read_text() and "0804" not in state.read_text()
    assert (
        "after turn 1 is corrected"
        in director.run("referee", "position", state, record, "--out", tmp_path).stdout
    )


def test_a_void_turn_with_no_position_in_it_stops_nothing(players, director):
    blue, red = players
    turn(blue, red, "end")
    honest = honest_turn(red.match)
    blue.json("receive", director.rule("void", 1, record_file(red)))
    mail(red, blue, replace(honest, end=replace(honest.end, state="[", holder=1), draw=None))
    assert not blue.status["over"]
    assert director.rule("forfeit", "red", record_file(blue))
    mail(
        red,
        blue,
        replace(
            honest, sequence=3, previous=blue.match.ledger.head, end=replace(honest.end, state="["), draw=None
        ),
    )
    assert (blue.status["to_move"], places(blue)["7"]) == ("me", "0104")
    assert blue.json("audit")["passed"]


def test_a_ruling_that_was_dodged_by_closing_is_a_dispute(race, players, director, tmp_path):
    blue, red = players
    turn(blue, red, "end")
    ruling = director.rule("void", 1, record_file(red))
    turn(red, blue, "end")
    turn(blue, red, "move 7 to 0904")
    red.send_to(blue)
    folder = tmp_path / "records"
    red.json("export", "record", "-o", folder / "red.json")
    assert blue.json("standings", folder)["matches"][0]["state"] == "final"
    assert director.json("standings", folder)["matches"][0]["state"] == "disputed"
    red.json("receive", ruling)
    red.json("export", "record", "-o", folder / "red.json")
    assert "Ruling 1 was NEVER carried out" in findings(red)
    assert blue.json("standings", folder)["matches"][0]["state"] == "disputed"


def standing_of(reader, *records):
    """The state, winner and notes that the standings give a match with these records."""
    folder = Path(tempfile.mkdtemp(dir=reader.folder.parent))
    for number, record in enumerate(records):
        shutil.copy(record, folder / f"{number}.json")
    (match,) = reader.json("standings", folder)["matches"]
    return match["state"], match["winner"], " ".join(match["notes"])


def test_a_record_that_is_cut_back_to_a_voided_ending_is_marked_alone_and_caught_by_the_other(race, players):
    blue, red = players
    turn(blue, red, "move 7 to 0904")
    backup = copy_of(red, "backup")
    red.json("refuse")
    red.send_to(blue)
    blue.json("propose", "void")
    blue.send_to(red)
    red.json("agree")
    red.send_to(blue)
    backup.post()
    cut, whole = record_file(backup), record_file(blue)
    lacks = "could leave out a void of the last turn, a resignation or a ruling"
    state, _, notes = standing_of(blue, cut)
    assert state == "final" and lacks in notes and lacks in findings(blue, cut)
    assert standing_of(blue, cut, whole)[:2] == ("disputed", None)
    assert "DOUBLE SIGNING: red's key" in findings(blue, cut, whole)


def test_a_ruling_that_a_record_leaves_out_counts_where_it_was_signed(players, director):
    blue, red = players
    red.json("resign")
    red.send_to(blue)
    cut = record_file(blue)
    assert "could leave out the winner's own resignation or a ruling" in findings(director, cut)
    assert "could leave out" not in findings(director, cut, record_file(red)) + findings(blue)
    first = director.json("referee", "draw", cut, "--out", director.folder / "first")["record"]
    assert standing_of(director, first)[:2] == ("final", None) and "NO record" not in findings(
        director, first
    )
    director.rule("forfeit", "blue", cut)
    _, winner, notes = standing_of(blue, first)
    assert winner is None and "could leave out a later ruling" in notes
    _, winner, notes = standing_of(director, first)
    assert winner == 1 and "Ruling 2 is in NO record" in notes and "could leave out" not in notes
    assert director.json("audit", cut)["winner"] == 1


def test_a_ruling_that_a_crash_cut_short_spoils_no_audit(players, director):
    record = record_file(players[0])
    director.rule("draw", record)
    (kept,) = director.folder.glob("rulings/*/1.signed")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert standing_of(director, record)[0] == "unfinished"
    assert director.json("referee", "draw", record, "--out", director.folder)["number"] == 2


# Signing what was not shown


def test_a_take_back_of_the_bids_says_that_one_has_been_seen(tmp_path):
    blue, red = begin(tmp_path, STARTER, "1", "bid", names=("blue", "red"))
    turn(red, blue, "bid 3 for blue")
    assert "seen" not in " ".join(copy_of(red, "early").json("propose", "take-back", 1)["details"])
    turn(blue, red, "bid 5 for blue")
    red.json("propose", "take-back", 1)
    (file,) = red.send_to(blue)["files"]
    assert 'Turn 2 opened "bid". That is undone, but it has been seen.' in file["details"]


def test_a_corrected_position_shows_what_no_map_does(tmp_path):
    soviet, finnish = begin(tmp_path, "karelia44", "2", "soviet")
    state = json.loads(soviet.match.ledger.standing.state)
    (tmp_path / "state.json").write_text(json.dumps(state | {"standing": {"finnish": {"retreat": "never"}}}))
    soviet.json("propose", "position", tmp_path / "state.json")
    assert "never" in " ".join(soviet.send_to(finnish)["files"][0]["details"])


def test_the_description_of_a_module_cannot_pass_for_a_term(players, director):
    match = players[0].match
    line = f"Referee: fingerprint {director.json('identity')['fingerprint']}"
    rules = SimpleNamespace(pack=replace(match.rules.pack, about=line))
    invitation = match.invitation.message
    unrefereed = replace(invitation, terms=replace(invitation.terms, referee=None))
    for terms, count in ((invitation, 1), (unrefereed, 0)):
        lines = describe_invitation(terms, rules, Values("none"))
        assert sum(line.startswith("Referee") for line in lines) == count
