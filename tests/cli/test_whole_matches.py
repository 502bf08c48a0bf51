"""Whole matches, by the command line alone."""

import json
import subprocess
import sys
import zipfile

import pytest

from pbem.engine.packs import bundled_packs, load_pack
from tests.needs import ROOT, on_demand
from tests.players import Player, begin, exchange, impatient_boss, in_step


@pytest.mark.usefixtures("no_vassal_files")
@pytest.mark.parametrize("scenario", ["2", *(pytest.param(id, marks=on_demand) for id in "13")])
@pytest.mark.parametrize("boss", ["impatient", pytest.param("printed", marks=on_demand)])
def test_two_homes_finish_karelia_with_equal_positions(tmp_path, scenario, boss):
    values = ("--values", impatient_boss(tmp_path)) if boss == "impatient" else ()
    soviet, finn = begin(tmp_path, "karelia44", scenario, "soviet", *values)
    while not (status := in_step(soviet, finn))["over"]:
        exchange(soviet, finn)
    assert {soviet.status["winner"], finn.status["winner"]} == {"me", "opponent"}
    assert max(file.stat().st_size for file in tmp_path.glob("post/*/*-turn.pbem")) < 20_000

    soviet.json("export", "record", "-o", tmp_path / "record.json")
    audit = Player(tmp_path, "referee", init=False).json("audit", tmp_path / "record.json")
    assert (audit["passed"], audit["position_hash"]) == (True, status["position_hash"])
    assert audit["rolls"]
    assert soviet.refused("play", "end")["reason"] == "over"


DEMOS = [
    pytest.param(game, scenario.id, marks=() if (game, scenario.id) == ("amsel", "1") else on_demand)
    for game in bundled_packs()
    for scenario in load_pack(game).scenarios
]


@pytest.mark.parametrize(("game", "scenario"), DEMOS)
def test_the_demo_reaches_a_result_and_catches_three_cheats(tmp_path, game, scenario):
    nobody = Player(tmp_path, "nobody", init=False)
    report = nobody.json("demo", "--game", game, "--scenario", scenario, "--out", tmp_path / "out")
    assert report["over"]
    assert report["audit_passed"]
    assert sorted(cheat["reason"] for cheat in report["caught"]) == ["altered", "false-dice", "illegal-order"]
    assert len(list(tmp_path.glob("out/turns/*.pbem"))) == report["turn_files"] < report["sequence"]
    assert "buildFile.xml" in zipfile.ZipFile(report["files"]["module"]).namelist()
    assert not nobody.folder.exists()

    checker = [sys.executable, "-I", ROOT / "tools" / "check_record.py", report["files"]["record"]]
    assert report["position_hash"] in subprocess.check_output(checker, text=True)


def test_matches_run_side_by_side(tmp_path):
    host, first = begin(tmp_path, names=("host", "first"))
    second = Player(tmp_path, "second")
    host.json("new", "karelia44", "2", "--side", "finnish", "--to", second.email)
    assert host.refused("play", "end", code=2)["reason"] == "usage"
    assert len(host.json("status")["matches"]) == 2

    host.json("-m", "first", "play", "end")
    turn, invitation = host.post("-m", "first"), host.post("-m", "karelia")
    assert second.json("receive", *turn, code=1)["error"]["reason"] == "not-for-you"
    first.json("receive", *turn)
    assert host.json("status", "-m", "first")["position_hash"] == first.status["position_hash"]
    assert second.json("verify", *invitation)["files"][0]["outcome"] == "invitation"


def test_commands_at_once_lose_no_order_and_sign_one_turn(tmp_path):
    host, guest = begin(tmp_path)

    def at_once(commands):
        start = [sys.executable, "-m", "pbem"]
        running = [
            subprocess.Popen(
                [*start, *command, "--json"], env=host.environment, stdout=subprocess.PIPE, cwd=ROOT
            )
            for command in commands
        ]
        reports = [json.loads(process.communicate()[0]) for process in running]
        assert [process.returncode for process in running] == [0] * len(commands), reports

    at_once([["roll", "d6", f"attack {number}"] for number in range(4)])
    assert host.status["draft_orders"] == 4
    at_once([["send", "--out", tmp_path / "out" / str(n), "--comment", str(n)] for n in range(4)])
    (text,) = {file.read_text() for file in tmp_path.glob("out/*/*.pbem")}
    guest.json("receive", "-", input=text)
    assert in_step(host, guest)["sequence"] == 1
