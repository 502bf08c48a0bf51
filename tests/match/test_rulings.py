"""A referee rules from a record, and both players' tools obey."""

import pytest
from msgspec.structs import replace

from pbem.errors import WrongUsage
from pbem.match.draft import sign_turn
from pbem.match.home import Home
from pbem.match.people import read_referee
from pbem.protocol.messages import Referee, Ruling
from pbem.rules.unchecked import GAME
from tests.cards.players import cards, dealt, hand, rebuilt
from tests.keeper.cheat import dropped
from tests.keeper.club import begin_in_words
from tests.match.cheat import caught, forge, record_file
from tests.match.director import Director
from tests.match.test_amendments import places, turn
from tests.players import STARTER, begin, in_step
from tools import check_record

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def players(tmp_path, director):
    return begin(tmp_path, STARTER, "1", "blue", *director.flags, names=("blue", "red"))


def check_sound(*players):
    """Gives the audit's findings."""
    in_step(*players)
    records = list(map(record_file, players))
    report = players[0].json("audit", *records)
    assert (report["forks"], report["double_signed"], report["set_aside"]) == ([], [], [])
    check_record.main(str(records[0]))
    return " ".join(report["findings"])


KEY = "1a2b 3c4d 5e6f 7a8b 9c0d 1e2f 3a4b 5c6d"


@pytest.mark.parametrize(
    ("text", "name", "email"),
    [
        (KEY, "", ""),
        (KEY.replace(" ", "").upper(), "", ""),
        (f"Your fingerprint: {KEY}\r\n", "", ""),
        (f"Club referee <ref@example.org>, fingerprint {KEY}.", "Club referee", "ref@example.org"),
        (f"ref@example.org\u00a0{KEY}", "", "ref@example.org"),
        (f"Abe {KEY}", "Abe", ""),
    ],
)
def test_a_referee_is_named_as_people_paste_it(text, name, email):
    assert read_referee(text) == Referee(name, email, KEY)


@pytest.mark.parametrize("text", ["ref@example.org", KEY[:-1], f"{KEY} 7e8f", f"Abe {KEY[5:]}"])
def test_but_only_with_a_whole_fingerprint(text):
    with pytest.raises(WrongUsage):
        read_referee(text)


def test_the_invited_player_is_shown_the_referee_who_is_neither_player(tmp_path, director):
    ann, bob = Director(tmp_path, "ann"), Director(tmp_path, "bob")
    new = ("new", "--text", "War at Sea", "--side", "Allies", "--to", bob.email)
    assert ann.refused(*new, *ann.flags)["reason"] == "bad-terms"
    ann.json(*new, *director.flags)
    invitation = ann.post()
    assert director.json("identity")["fingerprint"] in bob.run("receive", *invitation).stdout
    assert director.refused("receive", "--accept", *invitation)["reason"] == "bad-terms"


def test_a_forfeit_outranks_the_turn_that_crossed_it_and_yields_to_a_later_ruling(players, director):
    blue, red = players
    record = record_file(red)
    assert red.refused("referee", "forfeit", "blue", record)["reason"] == "not-referee"
    assert director.refused("referee", "forfeit", "green", record, code=2)
    forfeit = director.rule("forfeit", "blue", record, "--reason", "Silent for a month.")
    turn(blue, red, "end")
    for player in players:
        assert player.json("receive", forfeit)["files"][0]["comment"] == "Silent for a month."
    assert (red.status["winner"], red.status["final"], red.post()) == ("me", True, [])
    assert "Final result: red wins." in check_sound(blue, red)
    draw = director.json("referee", "draw", record, "--out", director.folder)
    assert blue.json("receive", draw["file"])["matches"][0]["winner"] == "nobody"
    report = director.json("audit", draw["record"])
    assert ([it["number"] for it in report["rulings"]], report["winner"], report["final"]) == (
        [1, 2],
        None,
        True,
    )


def test_only_the_named_referee_can_rule(players, director):
    blue, red = (player.match for player in players)
    referee = Home(director.folder).secret
    ruling = Ruling(0, blue.ledger.head, 1, referee.keys, "win", winner=0)
    for keys in (referee.keys, blue.home.secret.keys):
        assert caught(red, forge(blue, replace(ruling, keys=keys))).reason == "forged"
    assert red.result is None
    players[1].json("receive", "-", input=forge(blue, ruling, referee))
    assert red.result.winner == 0


def test_a_corrected_position_voids_the_turns_that_crossed_it_and_spends_their_dice(
    players, director, tmp_path
):
    blue, red = players
    blue.play("move 7 to 0204")
    blue.send_to(red, "--now")
    record, state = record_file(blue), tmp_path / "state.json"
    state.write_text(director.run("referee", "state", record).stdout.replace("0204", "0304"))
    ruling = director.rule("position", state, record)
    turn(blue, red, "move 7 to 0205", "roll 20d6: attack", "end")
    seen = red.match.draft.answer.rolled[0].shown
    assert "wait for red's file" in blue.json("receive", ruling)["matches"][0]["next"]
    assert blue.refused("propose", "draw")["reason"] == "open-ruling"
    turn(red, blue, "end")  # Red has not had the ruling, and learns of it from Blue's file.
    blue.send_to(red)
    assert places(red)["7"] == "0304"
    findings = check_sound(blue, red)
    assert "Turns 2 to 3 are void. A roll is undone" in findings
    turn(blue, red, "roll 20d6: attack", "end")
    assert red.match.draft.answer.rolled[0].shown != seen
    assert red.json("receive", ruling)["files"][0]["outcome"] == "duplicate"
    check_sound(blue, rebuilt(red, "again"))


def test_a_turn_that_one_tool_refuses_is_voided_and_its_first_dice_stand(players, director, monkeypatch):
    blue, red = players
    turn(blue, red, "roll 20d6: attack", "end")
    red.play("move 7 to 0204", "end")
    files = red.post()
    monkeypatch.setattr(GAME, "verbs", tuple(verb for verb in GAME.verbs if verb.name != "move"))
    blue.refused("receive", *files)
    blue.send_to(red)
    assert director.refused("referee", "void", 3, record_file(blue))["reason"] == "no-such-turn"
    ruling = director.rule("void", 2, record_file(blue))
    blue.json("receive", ruling)
    blue.send_to(red)
    assert "undone" not in check_sound(blue, red)
    turn(red, blue, "end")
    assert len(blue.json("audit")["rolls"]) == 1


def test_a_win_that_crosses_a_ruling_is_no_result(race, players, director):
    blue, red = players
    turn(blue, red, "end")
    ruling = director.rule("void", 1, record_file(red))
    turn(red, blue, "end")
    turn(blue, red, "move 7 to 0904")
    assert red.status["over"]
    assert not blue.json("receive", ruling)["matches"][0]["over"]
    assert not blue.json("audit")["over"]
    red.json("receive", ruling)
    red.send_to(blue)
    assert "not over" in check_sound(blue, red)


def test_a_proposal_that_an_open_ruling_bars_is_not_offered(players, director):
    blue, red = players
    turn(blue, red, "end")
    red.json("propose", "draw")
    red.send_to(blue)
    assert "pbem agree" in blue.status["next"]
    ruling = director.rule("void", 1, record_file(blue))
    blue.json("receive", ruling)
    told = blue.run("status").stdout
    assert "pbem agree" not in told and "You cannot agree to it. The referee's ruling 1" in told
    assert blue.status["next"].startswith("wait for red's file that carries out ruling 1")
    assert blue.refused("agree")["reason"] == "open-ruling"
    red.json("receive", ruling)
    red.send_to(blue)
    assert (blue.status["proposals"], blue.status["to_move"]) == ([], "me")


def test_a_tool_that_ignores_a_ruling_gains_nothing(players, director, monkeypatch):
    blue, red = players
    turn(blue, red, "move 7 to 0204", "end")
    ruling = director.rule("void", 1, record_file(red))
    blue.json("receive", ruling)
    with monkeypatch.context() as cheating:
        cheating.setattr("pbem.match.notes.carry_out_ruling", lambda _: False)
        red.json("receive", ruling)
        red.play("end")
        assert red.refused("send", "--out", red.folder)["reason"] == "open-ruling"
        cheating.setattr("pbem.match.filing.check_no_open_ruling", lambda _: None)
        files = red.post()
    assert "VOID" in blue.json("receive", *files)["files"][0]["checked"][-1]
    assert places(blue)["7"] == "0104"


def test_a_keepers_receipt_binds_and_a_sitting_that_crosses_drops_no_roll(tmp_path, director, club):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url, *director.flags)
    blue.json("roll", "9d6", "attack")
    state = tmp_path / "state.json"
    state.write_text(blue.match.ledger.standing.state)
    assert director.refused("referee", "position", state, record_file(blue))["reason"] == "unfinished"
    blue.json("roll", "8d6", "pursuit")
    ruling = director.rule("void", 2, record_file(blue))
    blue.play("roll 7d6: rout", "wait")
    sign_turn(blue.match, by_keeper=True)
    blue.json("receive", ruling)
    blue.send_to(red)
    findings = check_sound(blue, red)
    assert ["attack" in findings, "pursuit" in findings, dropped(red)] == [False, True, []]
    blue.json("roll", "d6", "again")
    blue.send_to(red)
    assert dropped(red) == []


def test_a_card_that_was_played_in_a_void_turn_goes_back_and_is_listed_as_seen(tmp_path, director):
    blue, red = dealt(tmp_path, *director.flags)
    held = hand(blue)
    cards(blue, "play", held[0])
    blue.send_to(red)
    red.json("receive", director.rule("void", red.status["sequence"], record_file(red)))
    red.send_to(blue)
    assert f'Both players have seen "{held[0]}"' in check_sound(blue, red)
    assert hand(blue) == held
