"""Each erratum, before and after, and what each format signs."""

import json
import re

import pytest

from pbem.engine.enclosure import Enclosure
from pbem.rules.wwm42.state import Account
from tests.wwm42.drill import FIRST_EDITION, at_step, drill
from tests.wwm42.test_special_rules import FRONTIERS


def drills(*position, **more):
    """One position under the first edition, and under the latest."""
    return drill(*position, edition=FIRST_EDITION, **more), drill(*position, **more)


def test_33_5_the_partisans_alone_do_not_end_the_set_up():
    old, new = at_step(5, FIRST_EDITION), at_step(5)
    for game in (old, new):
        game.do(
            *(f"place Partisan{n} at {hex}" for n, hex in enumerate(("4237", "3234", "S1343", "S1926"), 1))
        )
    new.refuses("33.5", "end", "must still be placed", unless=new.after("auto"))
    old.do("end")
    assert (old.turn_name(), len(old.forces.at("soviet-res"))) == ("JUN 1", 11)


@pytest.mark.parametrize(
    ("step", "unit"), [(1, "AxField9"), (1, "GerB8"), (3, "43Inf"), (3, "46Inf"), (5, "15Tk")]
)
def test_33_5_sectors_with_no_front_are_set_up_too(step, unit):
    old, new = at_step(step, FIRST_EDITION), at_step(step)
    for game in (old, new):
        game.do("auto")
        wings = game.forces.only(game.forces.at(game.at(unit)), "fighter", "bomber", "attack aircraft")
        game.do(f"aside {', '.join(dict.fromkeys([unit, *wings]))}")
    new.refuses("33.5", "end", unit, unless=old)


def test_33_5_the_last_step_of_each_side_leaves_out_no_counter():
    for step in (3, 5):
        game = at_step(step).after("auto")
        for id in game.state.moved:
            assert game.after(f"aside {id}").unfinished(), id


def test_33_52_a_garrison_does_not_stray_in_the_middle_of_a_move():
    old, new = drills("soviet movement", FRONTIERS)
    new.refuses("33.52", "rail 3Mtn to S3806 S3714", "Turkey", unless=old)
    new.refuses("33.52", "rail 3Mtn to S3806 S3714", "Turkey", unless="rail 3Mtn to S3714")


def test_33_52_a_garrison_does_not_advance_off_its_frontier():
    stacks = FRONTIERS | {"S3703": "Slovak", "S3803": "73Rif"}
    old, new = drills("soviet combat", stacks, options={"standing": "off"})
    for game in (old, new):
        game.do("attack S3703", "end")
        game.dice(6)
        while game.deciding == "axis" and game.results.asked:
            game.do(game.suggest(Enclosure()))
    assert ("advance 73Rif to S3703" in old.offered(), new.results.asked) == (True, None)


def test_s4_a_unit_does_not_double_back_through_the_zone_that_it_began_in():
    old, new = drills("axis movement", {"S1621": "2Inf", "S1620": "60Rif"})
    new.refuses("S4", "move 2Inf to S1622 S1621 S1521", "again", unless=old)
    new.do("move 2Inf to S1622 S1621")


@pytest.mark.parametrize(("unit", "arm"), [("2Inf", "infantry"), ("2Pz", "armour")])
def test_s10_rebuilding_a_corps_takes_an_infantry_point_more(unit, arm):
    old, new = drills("axis reinforcement", {"eliminated": unit}, points={f"axis {arm}": 1})
    order = f"place {unit} at S1524"
    new.refuses("S10", order, "too few", unless=old)
    new.add_points(Account("axis", "infantry"), 1)
    new.do(order)
    assert set(new.state.points.values()) == {0}


def test_s10_a_division_is_rebuilt_for_one_point():
    game = drill("axis reinforcement", {"eliminated": "Blue"}, points={"axis infantry": 1})
    game.do("place Blue at S1524")
    assert game.at("Blue") == "S1524"


@pytest.mark.parametrize(
    ("works", "edition", "left"),
    [("AxFort21", FIRST_EDITION, []), ("AxFort21", None, ["1Hun"]), ("", None, [])],
)
def test_s14_the_usual_advance_leaves_a_guard_in_a_fort(works, edition, left):
    game = drill("axis combat", {"S1621": f"2Inf 1Hun {works}", "S1620": "1Mil"}, edition=edition)
    game.do("attack S1620", "end")
    game.dice(6)
    assert (game.at("2Inf"), game.forces.enemies_at("S1621", "soviet")) == ("S1620", left)


@pytest.mark.parametrize(("policy", "end"), [("guarded", "S1524"), ("always", "S1523")])
def test_s14_a_citys_last_unit_advances_only_if_told_to(policy, end):
    game = drill("axis combat", {"Kharkov": "2Inf", "S1523": "1Mil"})
    game.do(f"standing advance {policy}", "attack S1523", "end")
    game.dice(6)
    assert game.at("2Inf") == end


def test_revision_1_has_no_guarded_advance():
    old, new = drills("axis combat", {})
    old.refuses("", "standing advance guarded", "always", unless=new)


def planned(stacks, unit, target, **more):
    side = "soviet" if unit == "1Abn" else "axis"
    game = drill(f"{side} reinforcement", stacks, "JUN 2", points={"axis amphibious": 1}, **more)
    game.do(f"plan {unit} at {target}")
    return game.during(f"{side} movement", "JUL 1")


def voyage(**more):
    return drill("axis movement", {"Königsberg": "GermanFleet 2Inf"}, **more)


def airlift(**more):
    return drill("axis income", {"S1620": "2Inf", "Kharkov": "GerT1 GerF4"}, **more).during("axis movement")


def drop(**more):
    return planned({"Moscow": "1Abn SovT1 SovF12"}, "1Abn", "4027", **more)


def landing(**more):
    return planned({"Constanta": "RumanianFleet 2Inf"}, "2Inf", "S2723", **more)


@pytest.mark.parametrize(
    ("position", "order", "in_format_1", "in_format_2"),
    [
        (
            voyage,
            "ship 2Inf to 3344",
            "ship 2Inf to 3344 by GermanFleet",
            r"ship 2Inf to (\d+ ){2,}3344 by GermanFleet",
        ),
        (airlift, "airlift 2Inf", "airlift 2Inf", "airlift 2Inf by GerT1"),
        (drop, "launch 1Abn", "launch 1Abn", "launch 1Abn by SovT1"),
        (landing, "launch 2Inf", "launch 2Inf", r"launch 2Inf by RumanianFleet via( S\d+)+ S2824"),
    ],
)
def test_format_2_signs_the_carrier_and_its_course(position, order, in_format_1, in_format_2):
    old, new = position(edition=FIRST_EDITION), position()
    signed = new.accepts(order)
    assert old.accepts(order) == in_format_1
    assert re.fullmatch(in_format_2, signed)
    assert (new.accepts(signed), new.after(signed).save()) == (signed, new.after(order).save())
    old.refuses("", signed, unless=new)


def test_a_carrier_or_course_that_will_not_do_is_refused():
    airlift().refuses("S8", "airlift 2Inf by GerF4", "GerF4 is not", unless="airlift 2Inf by GerT1")
    drop().refuses("S12", "launch 1Abn by SovF12", "SovT1", unless="launch 1Abn by SovT1")
    drop().refuses("S12", "launch 1Abn via 4025", "straight", unless="launch 1Abn")
    landing().refuses("S12", "launch 2Inf via S2924", "not the sea off", unless="launch 2Inf via S2824")


@pytest.mark.parametrize(
    ("step", "orders"),
    [
        (1, ["place 14Inf, 15Inf at 3731", "place AxField4 at 4231", "place GerF2 at 4231"]),
        (2, ["place 3Mtn, 4Mtn at S2822"]),
        (3, []),
        (5, ["place Partisan1 at 4237"]),
    ],
)
def test_auto_is_signed_bare_in_format_1_and_otherwise_as_what_it_did(step, orders):
    old, new = at_step(step, FIRST_EDITION).after(*orders), at_step(step).after(*orders)
    replayed = new.after()
    signed = new.do("auto")
    assert (old.do("auto"), replayed.do(signed)) == ("auto", signed)
    assert " at " in signed
    assert old.state.counters == new.state.counters == replayed.state.counters


def test_only_format_1_keeps_captions_in_its_state():
    kept = []
    for game in drills(
        "axis movement", FRONTIERS | {"Kiev": "2Inf", "S2914": "2Geb"}, points={"axis air": 1}
    ):
        game.do("rail 2Inf to S1124", "move 2Geb to S3014")
        state = json.loads(game.save())
        kept.append([*state["points"], *state["railed"], *state["released"]])
    assert kept == [
        ["Axis air", "Axis main front", "Turkey"],
        ["account axis air", "network main", "frontier turkey"],
    ]
