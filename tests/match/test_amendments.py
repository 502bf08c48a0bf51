import json

import pytest
from msgspec.structs import replace

from pbem.engine.editions import Erratum
from pbem.engine.game import Game
from pbem.match import cheats
from pbem.match.receiving import receive
from pbem.protocol.messages import Agreement, Amendment, Proposal, Step
from pbem.protocol.signed import Signed
from pbem.rules.unchecked import GAME
from tests.match.cheat import caught, forge
from tests.players import begin, in_step


@pytest.fixture
def players(tmp_path):
    return begin(tmp_path, names=("blue", "red"))


def turn(writer, reader, *orders):
    writer.play(*orders)
    return writer.send_to(reader)


def places(player):
    return {piece["unit"]: piece["place"] for piece in player.json("show")["pieces"]}


def settle(proposer, other):
    """Carry a proposal, the agreement and any amendment that follows."""
    proposer.send_to(other)
    other.json("agree")
    other.send_to(proposer)
    if proposer.status["outbox"]:
        proposer.send_to(other)
    in_step(proposer, other)
    report = proposer.json("audit")
    assert report["passed"]
    return report


def test_a_take_back(players):
    blue, red = players
    start = places(blue)
    turn(blue, red, "move 7 to 0204", "end")
    blue.json("propose", "take-back")
    settle(blue, red)
    assert places(red) == start
    assert blue.status["to_move"] == "me"


def test_a_take_back_shows_the_dice_that_it_cancels_and_never_reuses_them(players):
    blue, red = players
    turn(blue, red, "roll 20d6: attack", "end")
    seen = red.match.draft.answer.rolled[0].shown
    blue.json("propose", "take-back")
    report = settle(blue, red)
    assert f"would have been {'+'.join(map(str, seen))}" in " ".join(report["findings"])
    turn(blue, red, "roll 20d6: attack", "end")
    assert red.match.draft.answer.rolled[0].shown != seen


def test_a_draw_proposed_by_the_player_who_holds_the_move(players):
    blue, red = players
    blue.json("propose", "draw")
    assert settle(blue, red)["over"]
    assert red.status["winner"] == "nobody"


def test_a_corrected_position_is_shown_before_it_is_agreed(players, tmp_path):
    blue, red = players
    turn(blue, red, "move 7 to 0204", "end")
    corrected = tmp_path / "state.json"
    corrected.write_text(blue.run("show", "--state").stdout.replace("0204", "0304"))
    blue.json("propose", "position", corrected)
    assert "7 is in 0304, not 0204" in blue.send_to(red)["files"][0]["details"]
    red.json("agree")
    red.send_to(blue)
    assert places(blue)["7"] == places(red)["7"] == "0304"


@pytest.mark.parametrize(
    "text", ["", "[]", json.dumps({"seats": 3}), json.dumps({"seats": ["blue", "red"]})[1:]]
)
def test_what_is_no_position_cannot_be_proposed(players, tmp_path, text):
    (tmp_path / "state.json").write_text(text)
    assert players[0].refused("propose", "position", tmp_path / "state.json")["reason"] == "false-position"
    (tmp_path / "state.json").write_text(players[0].match.ledger.standing.state)
    players[0].json("propose", "position", tmp_path / "state.json")


def test_more_links(players):
    blue, red = players
    turn(blue, red, "roll d6: first", "end")
    turn(red, blue, "end")
    anchors = blue.match.ledger.links
    red.json("propose", "links")
    settle(red, blue)
    assert not set(anchors) & set(blue.match.ledger.links)
    turn(blue, red, "roll d6: second", "end")
    turn(red, blue, "end")
    assert len(blue.json("audit")["rolls"]) == 2


def test_a_proposal_lapses_when_play_moves_on(players):
    blue, red = players
    red.json("propose", "draw")
    crossing = red.post()
    turn(blue, red, "end")
    assert blue.json("receive", *crossing)["files"][0]["outcome"] == "lapsed"
    assert "No proposal" in blue.refused("agree")["message"]
    assert not in_step(blue, red)["over"]


def test_a_declined_proposal_changes_nothing(players):
    blue, red = players
    blue.json("propose", "draw")
    blue.send_to(red)
    red.json("refuse", "play on")
    assert "play on" in red.send_to(blue)["files"][0]["summary"]
    turn(blue, red, "end")
    assert not in_step(blue, red)["over"]


def test_send_does_not_end_ones_own_proposal_unasked(players):
    blue, _ = players
    blue.play("end")
    blue.json("propose", "draw")
    assert len(blue.post()) == 1
    assert blue.refused("send", "--out", blue.folder)["reason"] == "open-matter"
    assert len(blue.post("--now")) == 1


def test_a_resignation_may_cross_with_a_turn(players):
    blue, red = players
    red.json("resign")
    resignation = red.post()
    turn(blue, red, "end")
    blue.json("receive", *resignation)
    assert in_step(blue, red)["winner"] == "me"
    assert blue.json("audit")["winner"] == 0


def test_a_disputed_turn_is_voided_and_the_veto_of_its_dice_shows(players):
    blue, red = players
    turn(blue, red, "move 7 to 0904", "roll 20d6: attack", "end")
    seen = red.match.draft.answer.rolled[0].shown
    red.json("refuse", "that is too far")
    opinion = red.send_to(blue)["files"][0]["details"][0]
    assert "could already see its dice" in opinion
    blue.json("propose", "void")
    report = settle(blue, red)
    assert f"would have been {'+'.join(map(str, seen))}" in " ".join(report["findings"])
    assert places(red)["7"] == "0104"
    turn(blue, red, "roll 20d6: attack", "end")
    assert red.match.draft.answer.rolled[0].shown != seen


def test_a_turn_that_one_pbem_refuses_is_voided_and_played_again(players, monkeypatch):
    blue, red = players
    blue.play("move 7 to 0204", "end")
    files = blue.post()
    with monkeypatch.context() as stricter:
        stricter.setattr(GAME, "verbs", tuple(verb for verb in GAME.verbs if verb.name != "move"))
        assert red.refused("receive", *files)["step"] == 1
    red.send_to(blue)
    assert "propose void" in blue.status["next"]
    blue.json("propose", "void")
    settle(blue, red)
    turn(blue, red, "end")
    assert in_step(blue, red)["sequence"] == 3


def test_an_amendment_needs_both_signatures(players):
    blue, red = (player.match for player in players)
    ledger = blue.ledger
    proposal = Signed.write(blue.home.secret, ledger.match, Proposal(0, ledger.head, "draw", time=1))
    alone = Amendment(1, ledger.head, proposal.data)
    assert caught(red, forge(blue, alone)).reason == "unagreed"
    assert caught(red, forge(blue, replace(alone, agreement=proposal.data))).reason == "unagreed"
    agreement = Signed.write(red.home.secret, ledger.match, Agreement(0, ledger.head, proposal.hash, time=1))
    assert receive(red.home, [forge(blue, replace(alone, agreement=agreement.data))])[0].outcome == "applied"


def test_a_refusal_shows_no_link(players):
    blue, red = players
    turn(blue, red, "roll d6: first", "end")
    cheat, victim = red.match, blue.match
    red.play("end")
    bad = replace(cheats.honest_turn(cheat), steps=(Step("fly away"),))
    caught(victim, forge(cheat, bad), keep=True)
    (refusal,) = (victim.signed(file.hash).message for file in victim.outbox())
    assert (refusal.sequence, refusal.step) == (2, 1)
    assert "link" not in refusal.__struct_fields__


def test_newer_rules_judge_an_old_match_by_its_own_until_both_agree(players, monkeypatch):
    blue, red = players
    blue.play("move 7 to 0204", "end")
    files = blue.post()
    monkeypatch.setattr(GAME, "revision", 2)
    monkeypatch.setattr(GAME, "errata", (Erratum("fords", "7.2", 2, "A ford costs one point."),))
    red.json("receive", *files)
    assert red.match.game().edition.revision == 1
    assert "7.2: A ford costs one point." in red.json("propose", "rules")["details"]
    settle(red, blue)
    assert [player.match.game().edition.revision for player in players] == [2, 2]
    turn(red, blue, "end")
    assert [t["verdict"] for t in blue.json("audit")["turns"]] == ["checked", "declared", "agreed", "checked"]


def test_newer_rules_cannot_take_over_where_they_would_ask_for_other_dice(players, monkeypatch):
    blue, red = players
    turn(blue, red, "roll d6: attack", "end")
    monkeypatch.setattr(GAME, "revision", 2)
    monkeypatch.setattr(GAME, "signed_label", lambda game, roll: f"{roll.label} {game.edition.revision}")
    assert "cannot take over" in red.refused("propose", "rules")["message"]
    monkeypatch.setattr(GAME, "signed_label", Game.signed_label)
    red.json("propose", "rules")
