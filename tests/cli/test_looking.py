"""`options`, `odds` and `show` give what a front end needs as data."""

import pytest

from tests.players import Player, begin, exchange


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """What the Soviet player is told at three points of the first turn of Karelia."""
    soviet, finn = begin(tmp_path_factory.mktemp("looking"), "karelia44", "2", "soviet")
    seen = {
        "areas": soviet.json("show", "--areas")["areas"],
        "areas text": soviet.run("show", "--areas").output,
    }
    seen |= {"hex": soviet.json("show", "46.04"), "hex text": soviet.run("show", "46.04").output}
    seen["waiting"] = finn.json("options")
    while soviet.status["turn"] == "Set-up" or soviet.status["to_move"] != "me":
        exchange(soviet, finn)
    while "Movement" not in soviet.status["phase"]:
        soviet.play("end")
    seen["moves"] = soviet.json("options", "21HQ")
    seen["start"] = soviet.json("show", "21HQ")["pieces"][0]["place"]
    soviet.play("end")
    seen |= {"idle": soviet.json("options", "21HQ"), "idle text": soviet.run("options", "21HQ").output}
    seen["attack"] = soviet.json("options")["options"][0]
    seen["odds"] = soviet.json("odds", seen["attack"]["order"])
    return seen


def test_a_move_is_given_with_its_units_path_and_cost(seen):
    move = seen["moves"]["options"][0]
    assert (move["verb"], move["units"], move["path"][0]) == ("move", ["21HQ"], seen["start"])
    assert move["order"] == f"move 21HQ to {move['path'][1]}"
    assert (move["note"], move["cost"]) == ("1/2 MP", 0.5)
    assert seen["moves"]["ban"] is None


def test_a_unit_that_can_do_nothing_is_given_the_reason_and_the_rule(seen):
    assert seen["idle"]["options"] == []
    assert seen["idle"]["ban"] == {"rule": "2.2c", "why": "it has no attack strength", "next": ""}
    assert "2.2c: it has no attack strength." in seen["idle text"]


def test_a_player_who_is_waiting_gets_the_same_fields(seen):
    assert [seen["waiting"][field] for field in ("options", "ban", "pending")] == [[], None, None]


def test_the_odds_are_given_as_numbers_beside_their_lines(seen):
    attack, odds = seen["attack"], seen["odds"]
    assert (odds["target"], [it["unit"] for it in odds["attackers"]]) == (attack["target"], attack["units"])
    assert f"{odds['attack']} against {odds['defence']}, column {odds['base_column']}" in odds["odds"][0]
    assert odds["shifts"] and all(f"for {shift['cause']}" in odds["odds"][0] for shift in odds["shifts"])
    assert sum(outcome["chance"] for outcome in odds["outcomes"]) == pytest.approx(1)
    lines = [f"{round(100 * it['chance']):>3}%  {it['result']}" for it in odds["outcomes"]]
    assert odds["odds"][1 : 1 + len(lines)] == lines


def test_a_hex_shows_the_line_that_the_odds_count(seen):
    (line,) = (feature for feature in seen["hex"]["features"] if feature["id"] == "MLR")
    assert "Combat 1L" in line["effect"]
    assert "Main Line of Resistance" in seen["hex text"]


def test_the_areas_include_each_set_up_zone(seen):
    (zone,) = (area for area in seen["areas"] if area["kind"] == "set-up" and "21HQ" in area["units"])
    assert zone["hexes"] == [seen["start"]]
    assert f"for 21HQ: {seen['start']}" in seen["areas text"]


def test_a_point_of_a_tabletop_shows_what_the_rules_use_there(tmp_path):
    host = Player(tmp_path, "host")
    host.json("new", "ostfront", "4", "--side", "axis", "--to", "guest@example.org")
    road, field = (host.json("show", point)["features"] for point in ("36,24", "5, 5"))
    assert road
    assert road != field
