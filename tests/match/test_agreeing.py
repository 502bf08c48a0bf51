"""A player signs only what they were shown."""

import pytest

from pbem import api
from pbem.match import pending
from pbem.match.receiving import receive
from pbem.protocol.messages import Agreement, Amendment, Refusal
from tests.keeper.club import begin_in_words
from tests.match.cheat import caught, forge, propose_again
from tests.match.test_amendments import turn
from tests.players import begin

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def players(tmp_path):
    return begin_in_words(tmp_path)


def read_a_take_back(blue, red):
    """Gives the id that Red is shown it with."""
    turn(blue, red, "end")
    blue.json("propose", "take-back")
    return blue.send_to(red)["files"][0]["proposal"]


def last_note(match):
    return match.signed(match.journal.shelf("note")[-1].hash)


def test_a_draw_that_arrives_unread_is_not_agreed_in_place_of_a_take_back(format, players):
    blue, red = players
    shown = read_a_take_back(blue, red)
    assert blue.refused("propose", "draw")["reason"] == "open-matter"
    receive(red.match.home, [propose_again(blue.match, "draw")])
    assert red.refused("agree")["reason"] == "which-proposal"
    status = red.run("status").stdout
    assert f"Proposal {shown}, from blue: to take back" in status
    assert "NEITHER player wins" in status
    assert red.json("agree", shown)["change"] == "take-back"
    assert not red.status["over"]


def test_nor_is_one_that_follows_a_withdrawal(players):
    blue, red = players
    shown, cheat = read_a_take_back(blue, red), blue.match
    match = api.Home(red.folder).matches()[0]
    (take_back,) = match.proposals()
    withdrawal = forge(cheat, Refusal(1, last_note(cheat).hash, "Never mind."))
    receive(red.match.home, [withdrawal, propose_again(cheat, "draw")])
    assert {red.refused("agree", *id)["reason"] for id in ([], [shown])} == {"which-proposal"}
    for meant in (None, take_back):
        with pytest.raises(api.PbemError, match="proposal"):
            match.agree(meant)
    match.agree(*match.proposals())
    assert match.status().winner == "nobody"


def test_a_proposal_that_was_declined_leaves_no_doubt_about_the_next(players):
    blue, red = players
    read_a_take_back(blue, red)
    red.json("refuse")
    red.send_to(blue)
    blue.json("propose", "draw")
    blue.send_to(red)
    assert "NEITHER player wins" in red.run("agree").stdout
    assert red.status["over"]


def test_two_proposals_that_were_made_to_share_an_id_can_only_be_declined(players, monkeypatch):
    blue, red = players
    read_a_take_back(blue, red)
    receive(red.match.home, [propose_again(blue.match, "draw")])
    monkeypatch.setattr(pending, "id_of", lambda _: "1234abcd")
    assert red.refused("agree", "1234abcd")["reason"] == "which-proposal"
    assert red.json("refuse")["status"]["proposals"] == []


def test_a_terminal_shows_the_proposal_and_asks(players, monkeypatch):
    blue, red = players
    read_a_take_back(blue, red)
    monkeypatch.setattr("pbem.cli.settle.can_ask", lambda: True)
    assert "Orders undone: 0 of yours, and 1 of blue's." in red.run("agree", input="n\n", code=1).stdout
    assert red.status["outbox"] == 0
    red.run("agree", input="y\n")
    assert red.status["outbox"] == 1


def test_a_take_back_lists_the_dice_that_it_undoes_and_so_does_the_audit(format, players):
    blue, red = players
    turn(blue, red, "roll 9d6: attack", "end")
    turn(red, blue, "roll 8d6: riposte", "end")
    red.json("propose", "take-back", "1")
    told = " ".join(red.send_to(blue)["files"][0]["details"])
    (attack,), (riposte,) = blue.json("audit")["rolls"], blue.match.draft.answer.rolled
    blue.json("agree")
    findings = " ".join(blue.json("audit")["findings"])
    for text in (told, findings):
        digits = "".join(filter(str.isdigit, text))
        assert "A roll is undone" in text
        assert all("".join(map(str, dice)) in digits for dice in (attack["shown"], riposte.shown))


def test_a_corrected_position_says_that_it_wins_the_game(race, tmp_path):
    blue, red = begin(tmp_path, names=("blue", "red"))
    turn(blue, red, "move 7 to 0204", "end")
    (tmp_path / "won.json").write_text(blue.match.ledger.standing.state.replace("0204", "0904"))
    blue.json("propose", "position", tmp_path / "won.json")
    assert blue.send_to(red)["files"][0]["details"][0] == "It ENDS the match, as a win for blue."


@pytest.mark.parametrize("proposer", [0, 1], ids=["by a note", "by an amendment"])
def test_refusing_a_proposal_and_agreeing_to_it_is_double_signing(format, players, proposer):
    honest, cheat = players[proposer], players[1 - proposer]
    honest.json("propose", "draw")
    proposal = last_note(honest.match)
    honest.send_to(cheat)
    head = honest.match.ledger.head
    consent = Amendment(1, head, proposal.data) if proposer else Agreement(0, head, proposal.hash)
    file = forge(cheat.match, consent)
    assert not receive(honest.match.home, [file], keep=False)[0].error
    cheat.json("refuse")
    cheat.send_to(honest)
    assert caught(honest.match, file, keep=True).reason == "double-signed"
    assert [double["seat"] for double in honest.json("audit")["double_signed"]] == [1 - proposer]
