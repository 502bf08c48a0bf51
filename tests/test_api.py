import io
import json
import re
import zipfile

import pytest

from pbem import api
from tests.needs import ROOT
from tests.players import STARTER
from tests.vectors.sets import FORMAT_1


def test_a_record_is_audited():
    verdict = api.audit_record(str(FORMAT_1.folder / "record.json"))
    assert (verdict.passed, verdict.rules_checked) == (True, False)
    assert verdict.position_hash == FORMAT_1.index["position_hash"]
    assert [player.fingerprint for player in verdict.players] == FORMAT_1.index["fingerprints"]
    assert verdict.result
    assert verdict.winner is None
    assert verdict.rolls
    assert all(1 <= die <= roll.faces for roll in verdict.rolls for die in roll.dice)


def test_a_record_with_a_gap_fails_and_a_file_that_is_none_raises(tmp_path):
    record = json.loads((FORMAT_1.folder / "record.json").read_text())
    del record["chain"][2]
    (tmp_path / "gap.json").write_text(json.dumps(record))
    verdict = api.audit_record(tmp_path / "gap.json")
    assert (verdict.passed, verdict.sequence) == (False, 1)
    with pytest.raises(api.PbemError):
        api.audit_record(FORMAT_1.folder / "vectors.json")


def test_games_and_modules():
    assert "karelia44" in api.games()
    assert "buildFile.xml" in zipfile.ZipFile(io.BytesIO(api.vassal_module(STARTER))).namelist()
    with pytest.raises(api.PbemError):
        api.vassal_module("no such game")


@pytest.fixture
def homes(tmp_path):
    ann, bob = api.Home(tmp_path / "ann"), api.Home(tmp_path / "bob")
    ann.create_identity("Ann", "ann@example.org")
    bob.create_identity("Bob", "bob@example.org")
    return ann, bob


@pytest.fixture
def matches(homes, tmp_path):
    ann, bob = homes
    hers = ann.invite(STARTER, side="blue", to="bob@example.org")
    (invited,) = bob.receive(*hers.send(tmp_path), accept=True)
    ann.receive(*invited.match.send(tmp_path))
    return hers, invited.match


def test_a_whole_match_is_played(homes, tmp_path):
    ann, bob = homes
    post = tmp_path / "post"
    hers = ann.invite("karelia44", "2", side="soviet", to="bob@example.org", comment="Good luck!")
    (invitation,) = hers.send(post)
    (offer,) = bob.receive(invitation.read_bytes())
    assert (offer.outcome, offer.comment, bob.matches()) == ("invitation", "Good luck!", [])
    his = bob.receive(invitation, accept=True)[0].match
    ann.receive(*his.send(post))
    assert hers.status().opponent == bob.identity()

    for _ in range(4):
        writer, reader = (hers, bob) if hers.status().to_move == "me" else (his, ann)
        if options := writer.options():
            writer.play(options[0])
        writer.play_auto()
        assert writer.status().ready_to_send
        assert [file.outcome for file in reader.receive(*writer.send(post))] == ["applied"]
    assert hers.status().position_hash == his.status().position_hash

    his.resign()
    ann.receive(*his.send(post))
    assert (hers.status().winner, his.status().winner) == ("me", "opponent")
    verdict = api.audit_record(hers.export_record(tmp_path))
    assert (verdict.passed, verdict.rules_checked, verdict.sequence) == (True, True, 4)
    assert verdict.winner == ann.identity()


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "programs.md").read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out == "Ann\n"


def test_orders_go_in_together_or_not_at_all(matches):
    hers, his = matches
    with pytest.raises(api.PbemError, match="nobody"):
        hers.play("move 7 to 0204", "move nobody to 0205")
    with pytest.raises(api.PbemError, match="no order"):
        hers.undo()
    assert "0204" in hers.play("move 7 to 0204")[0]
    with pytest.raises(api.PbemError, match="cannot be taken back"):
        hers.undo(0)
    assert len(hers.undo()) == 1
    with pytest.raises(api.PbemError) as refusal:
        his.play("end")
    assert (refusal.value.reason, refusal.value.hint) == (
        "not-your-move",
        "When their file comes, take it in.",
    )


@pytest.mark.parametrize(("answer", "winner"), [("agree", "nobody"), ("refuse", None)])
def test_a_draw_is_offered_and_answered(homes, matches, tmp_path, answer, winner):
    (ann, bob), (hers, his) = homes, matches
    hers.offer_draw()
    bob.receive(*hers.send(tmp_path))
    getattr(his, answer)()
    ann.receive(*his.send(tmp_path))
    assert hers.status().winner == winner


def test_a_comment_that_could_not_be_read_is_not_signed(homes, matches, tmp_path):
    hers, _ = matches
    with pytest.raises(api.PbemError, match="4,000"):
        hers.resign(comment="x" * 4001)
    hers.resign(comment="x" * 4000)
    assert homes[1].receive(*hers.send(tmp_path))[0].outcome == "applied"


def test_a_damaged_file_is_reported_and_the_passphrase_is_needed(tmp_path, homes):
    api.Home(tmp_path / "cy", passphrase="sesame").create_identity("Cy", "cy@example.org")
    with pytest.raises(api.PbemError, match="passphrase"):
        api.Home(tmp_path / "cy", passphrase="barley").invite(STARTER, side="red", to="ann@example.org")
    match = api.Home(tmp_path / "cy", passphrase="sesame").invite(STARTER, side="red", to="ann@example.org")
    lines = match.send(tmp_path)[0].read_bytes().splitlines(keepends=True)
    assert homes[0].receive(b"".join(lines[:3] + lines[4:]))[0].error.reason == "damaged"
    assert homes[0].receive(b"".join(lines))[0].error is None
