"""Reinforcements, victory, and whole games."""

import re

import pytest

from pbem.engine.nodes import Over
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.state import Objective, Work
from pbem.rules.ostfront.victory import score
from tests.needs import ROOT
from tests.ostfront.drill import PACK, Drill, Table, box


def ending(drill):
    return drill.stage("ordeal soviet", "close", "verdict").game.node()


def points(drill):
    return [score(drill.game.skirmish, side) for side in ("soviet", "axis")]


def volga():
    return Drill(box("jetty", "66,23", "72,25", "landing"), scenario=7)


@pytest.mark.parametrize("scenario", [scenario.id for scenario in PACK.scenarios])
def test_the_built_in_player_fights_to_a_result_with_nothing_left_sealed(scenario):
    table = Table(scenario, queue="on" if int(scenario) % 3 == 0 else "off").play_until()
    assert isinstance(table.game.node(), Over)
    assert "forfeit" not in table.log
    assert any(troop.where == "eliminated" for troop in table.state.troops)
    assert not any(table.state.sealed.values())


def test_3_5_a_hill_is_taken_on_foot_and_a_win_needs_two_points():
    def hill():
        return Drill(box("hill", "35,20", "45,28", "H1"), scenario=1)

    assert ending(hill().soviet().axis("limber", "43,24")).reason == "Victory points: Soviet 3, Axis 0."
    assert ending(hill().soviet().axis("mmg", "43,24")).reason == "Victory points: Soviet 0, Axis 0."
    assert ending(hill().soviet().soviet(at="eliminated")).winner == "soviet"
    assert ending(hill().soviet().soviet(at="eliminated").soviet(at="eliminated")).winner is None


def test_3_5_breakthroughs():
    drill = Drill(scenario=9).axis(at="30,13.5").axis(at="40,14").axis(at="exited")
    assert points(drill.axis("panzer-iii", "eliminated").axis(at="eliminated")) == [6, 5]
    assert points(Drill(scenario=11).axis().axis(at="40,24").axis(at="exited").soviet(at="eliminated")) == [
        0,
        4,
    ]


def test_3_5_the_road_block_the_village_and_the_quarters():
    assert points(Drill(scenario=4, bare=False).soviet().soviet(at="eliminated")) == [6, 3]
    village = Drill(scenario=6, bare=False)
    village.state.ruins, village.state.blazes = ["B1"], ["B2"]
    assert points(village) == [2, 0]
    assert points(Drill(scenario=8).soviet(at="5,5").soviet(at="50,5").axis(at="50,10")) == [6, 1]


@pytest.mark.parametrize(("taken", "winner"), [(1, "axis"), (2, None), (3, "soviet")])
def test_3_5_the_bunkers(taken, winner):
    drill = Drill(scenario=3)
    drill.state.works = [Work("bunker", (1000 * n, 1000), "axis", f"K{n}") for n in (1, 2, 3)]
    for number in range(1, taken + 1):
        drill.soviet(at=f"{10 * number},10")
    assert ending(drill).winner == winner


def test_3_5_the_crossing_and_berlin():
    assert ending(Drill(scenario=5).axis(at="24,30")).winner == "axis"
    assert ending(Drill(scenario=5).axis(at="24,30").soviet(at="24,43")).winner is None
    berlin = Drill(scenario=12).soviet()
    berlin.state.objectives = [Objective("one", (4000, 2400)), Objective("two", (0, 0), "axis")]
    assert ending(berlin).winner == "soviet"


@pytest.mark.parametrize(
    ("soviet", "axis", "winner"),
    [
        ("5,5", "64,24", "axis"),
        ("64,24", "50,24", None),
        ("64,24", "20,24", "soviet"),
        ("64,20", "63,26", "soviet"),
    ],
)
def test_3_5_the_landing_stage(soviet, axis, winner):
    assert ending(volga().soviet(at=soviet).axis(at=axis)).winner == winner


def test_3_6_reinforcements_land_pinned_while_the_stage_is_clear():
    drill = volga().stage("reinforce soviet").roll(3)
    assert [(troop.quality, troop.pins) for troop in drill.state.troops] == [("inexperienced", 1)] * 3
    assert len(drill.stage("reinforce soviet").roll().state.troops) == 3
    assert len(volga().axis(at="60,24").stage("reinforce soviet").roll().state.troops) == 1


def test_3_6_berlin_has_one_reinforcing_tank_at_a_time():
    drill = Drill(scenario=12).stage("reinforce axis").roll()
    drill.state.turn = 2
    for face in (6, 6, 3):
        drill.stage("reinforce axis").roll(face)
    assert [troop.name for troop in drill.state.troops] == ["Panther G", "Volksgrenadier squad"]


def test_every_rule_has_a_test_named_for_it():
    names = " ".join(path.read_text("utf-8") for path in (ROOT / "tests" / "ostfront").glob("test_*.py"))
    tested = {".".join(found) for found in re.findall(r"(?:test|and)_(\d+)_(\d+)_", names)}
    assert {rule.number for rule in Ostfront.rules} == tested


def test_the_manual_names_every_order_and_option():
    manual = (ROOT / "docs" / "games" / "ostfront.md").read_text("utf-8")
    names = [item.name for item in (*Ostfront.verbs, *Ostfront.choices, *Ostfront.policies)]
    assert [name for name in names if f"`{name}" not in manual] == []
