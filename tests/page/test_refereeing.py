"""Ruling on a match through the page's API."""

import pytest

from tests.director.calendar import begin_in_words, move
from tests.match.cheat import record_file
from tests.match.director import Director

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def download(client, path, file):
    file.write_bytes(client.call("GET", path).data)
    return file


def test_only_the_referee_rules_and_signs_only_what_was_shown(serve, tmp_path):
    director = Director(tmp_path, "director")
    ann, ben = begin_in_words(tmp_path, *director.flags)
    ben.json("receive", *move(ann))
    referee, player = serve(director), serve(ann)
    hers = player.upload(record_file(ann))
    assert not player.post("/records/audit", records=hers)["may_rule"]
    assert player.refused("/rulings", records=hers, decision="draw")["reason"] == "not-referee"

    records = " ".join(referee.upload(record_file(it)) for it in (ann, ben))
    audit = referee.post("/records/audit", records=records)
    assert audit["may_rule"] and '"ben-record.json" agrees' in audit["findings"]["Signatures"][1]
    state = download(referee, f"/rulings/state?records={records.split()[0]}", tmp_path / "state.json")
    given = {
        "records": records,
        "player": audit["players"][1]["fingerprint"],
        "position": referee.upload(state),
    }
    shown = {
        decision: referee.post("/rulings/explain", decision=decision, **given)["summary"]
        for decision in ("forfeit", "win", "draw", "position")
    }
    assert "a forfeit by Ben" in shown["forfeit"] and "a win for Ben" in shown["win"]
    assert "a draw" in shown["draw"] and "is corrected" in shown["position"]

    asked = {"decision": "forfeit", "shown": shown["forfeit"], **given}
    referee.post("/rulings", **asked)
    assert referee.refused("/rulings", **asked)["reason"] == "changed"
    assert referee.post("/records/audit", records=records)["own_rulings"] == [1]
    query = f"?records={records.replace(' ', '+')}"
    assert [referee.call("GET", f"/rulings/{number}{query}").status for number in (1, 2)] == [200, 400]
    ann.json("receive", download(referee, f"/rulings/1{query}", tmp_path / "ruling.pbem"))
    assert (ann.status["winner"], ann.status["final"]) == ("me", True)
    assert ben.json("audit", download(referee, f"/rulings/record{query}", tmp_path / "ruled.json"))["final"]
