"""The named heroes, the special rules of single units, and air strikes."""

from functools import partial
from itertools import chain

import pytest

from tests.ostfront.drill import HEER, RELEASE, RIFLES, Drill, Table, box, deploying

WINTER = 3
PLATOON = "lieutenant; 2 x heer-squad"


def finn(unit, at="27,24", *shapes, **changes):
    return Drill(*shapes, scenario=WINTER).axis(unit, at, **changes).soviet("regular lmg-squad")


def test_14_2_hayha_rolls_failed_damage_again_and_once_only():
    assert finn("hayha", "20,24").give("fire A1 at S1", 2, 3, 4)["S1"].men == ["rifle"] * 4
    assert len(finn("hayha", "20,24").give("fire A1 at S1", 2, 3, 3)["S1"].men) == 5
    assert len(finn("sniper", "20,24").give("fire A1 at S1", 2, 3)["S1"].men) == 5


def test_14_2_hayha_rolls_again_with_his_smg_unless_it_did_damage():
    assert len(finn("hayha", "33,24").give("fire A1 at S1", 2, 2, 1, 1, 4, 4)["S1"].men) == 3
    assert len(finn("hayha", "33,24").give("fire A1 at S1", 2, 2, 4, 1)["S1"].men) == 4


@pytest.mark.parametrize(("at", "weapon"), [("20,24", "sniper-rifle"), ("30,24", "smg")])
def test_14_2_hayha_hits_more_easily_from_ambush_with_either_weapon(at, weapon):
    needs = partial(finn("hayha", at, pins=2).needs, "A1", "S1", only=(weapon,))
    assert (needs(ambush=True), needs(charged=True)) == (needs() - 1, needs())


def test_14_2_hayha_checks_morale_again_only_on_ambush():
    def checked(order, *faces):
        drill = Drill(scenario=WINTER).axis("hayha", order=order).soviet("flamethrower", "32,24")
        return drill.give("fire S1 at A1", 1, 1, 1, *faces, 6)["A1"].where

    assert checked("ambush", 6, 6, 1, 1) == "table"
    assert checked("ambush", 6, 6, 6, 6) == checked("fire", 6, 6) == "eliminated"


def test_14_2_hayha_runs_on_snow_and_may_advance_into_ambush():
    snow = box("snow", "0,0", "72,48")
    finn("sniper", "27,24", snow).refuses("9.1", "run A1 to 27,12", unless=finn("hayha", "27,24", snow))
    assert finn("hayha", "27,24", snow).give("run A1 to 27,12").place_of("A1") == "27,12"
    assert finn("hayha").give("advance A1 to 27,20 then ambush")["A1"].order == "ambush"
    finn("hayha").refuses("14.2", "advance A1 to 27,20 at S1 then ambush", unless="advance A1 to 27,20 at S1")


def test_14_2_zaitsev_kills_on_a_2_at_close_range_too():
    assert len(Drill().soviet("zaitsev", "33,24").axis().give("fire S1 at A1", 6, 2)["A1"].men) == 4


def test_14_2_torni_counts_as_hidden_whenever_he_is_in_cover():
    crops = box("crops", "24,20", "30,28")
    assert finn("torni").needs() == finn("veteran captain").needs()
    assert finn("torni", "27,24", crops).needs() == finn("veteran captain", "27,24", crops).needs() + 3


def test_14_2_tornis_men_are_their_own_medics_and_fanatics():
    group = (6, 6, 1, 1, 1, 5, 5)
    assert len(finn("torni, 3 men", order="fire").give("fire S1 at A1", *group, 6, 6)["A1"].men) == 3
    rounds = (5, 1, 1, 1, 1), [1] * 4, [1] * 5, [5] * 4
    drill = finn("torni, 3 men", order="fire").give("assault S1 at A1", *chain(*rounds))
    assert (len(drill["A1"].men), drill["S1"].where) == (2, "eliminated")


@pytest.mark.parametrize(("unit", "enters"), [("torni", True), ("captain", False)])
def test_14_2_torni_may_come_on_by_the_enemys_edge(unit, enters):
    drill = Drill(scenario=WINTER).axis(unit, "pool").stage("deploy axis")
    drill.order("outflank A1 by east")
    drill.state.turn = 3
    drill.give("arrive A1", 1, 1)
    if enters:
        drill.order("advance A1 to 36,44")
        assert "comes on at 36,48" in drill.log
    else:
        drill.refuses("5.9", "advance A1 to 36,44", unless="advance A1 to 68,10")


@pytest.mark.parametrize(
    ("scenario", "officer", "squad", "inches", "needs"),
    [
        (WINTER, "torni", RIFLES, 6, 8),
        (WINTER, "torni", RIFLES, 7, 4),
        (10, "skorzeny", HEER, 12, 8),
        (10, "skorzeny", HEER, 13, 4),
    ],
)
def test_14_2_torni_and_skorzeny_add_4_to_morale_at_6_and_12_inches(scenario, officer, squad, inches, needs):
    drill = Drill(scenario=scenario).axis(squad, "10,10", pins=5).axis(officer, f"{12 + inches}.25,10")
    assert f"needing {needs} or less" in drill.give("ambush A1", 1, 1).log


@pytest.mark.parametrize(("officer", "jumpers"), [("skorzeny", ["A2", "A3"]), ("captain", [])])
def test_14_2_in_revision_1_the_first_half_of_the_brandenburgers_make_the_long_jump(officer, jumpers):
    drill = Drill(scenario=8, edition=RELEASE)
    for unit in (*["brandenburgers"] * 4, officer):
        drill.axis(unit, "pool")
    for row in range(5):
        drill.axis(HEER, f"5,{5 + 5 * row}")
    drill.stage("deploy axis")
    for order in ("A1 by sewer", "A2 by north", "A3 by north", "A4 by north"):
        drill.order(f"outflank {order}")
    drill.order("end")
    drill.state.turn = 3
    for unit, south in (("A2", 30), ("A3", 36), ("A4", 42)):
        drill.give(f"arrive {unit}", 1, 1)
        if unit in jumpers:
            drill.order(f"advance {unit} to 68,{south}")
            assert drill.place_of(unit) == f"68,{south}"
        else:
            drill.refuses("5.9", f"advance {unit} to 68,{south}", unless=f"advance {unit} to 50,4")


@pytest.mark.parametrize("host", ["soviet", "axis"])
@pytest.mark.parametrize(("enemy", "vengeful"), [("charlemagne", True), ("skorzeny", True), ("mmg", False)])
def test_14_1_partisans_are_fanatics_and_tough_fighters_against_the_ss(host, enemy, vengeful):
    table, guest = Table(12), "axis" if host == "soviet" else "soviet"
    lists = {"soviet": "lieutenant; lmg-squad; bielski-partisans", "axis": f"{PLATOON}; {enemy}"}
    table.stage(f"muster {guest}", f"muster {host}", f"open {host}", f"open {guest}")
    for side in (guest, host):
        table.order(f"army {lists[side]}")
    table.roll()
    rules = {"fanatics", "tough-fighters"}
    assert rules & set(table["S3"].flags) == (rules if vengeful else set())
    assert not rules & set(table["S2"].flags)


def test_14_1_vengeful_partisans_roll_two_dice_each_and_fight_on_when_beaten():
    drill = Drill().soviet("bielski-partisans", "33,24", flags=["fanatics", "tough-fighters"]).axis()
    drill.give("assault S1 at A1", *[1] * 10, 3, 1, 1, 1, 1, *[6] * 8, *[1] * 5)
    assert (len(drill["S1"].men), drill["A1"].where) == (4, "eliminated")


def test_14_1_even_rifles_bring_riders_off_an_assault_gun():
    ridden = Drill().soviet().axis("stug-iii").axis("begleit", "aboard", carrier="A1")
    Drill().soviet().axis("stug-iii").refuses("6.1", "fire S1 at A1", unless=ridden)
    drill = ridden.give("fire S1 at A1")
    assert (drill["A2"].where, drill["A2"].order, drill["A1"].pins) == ("table", "down", 0)


def rolling(kind, order="advance A1 to 33,24", *faces):
    drill = Drill(captured="on").axis("captured t-34, mine-roller").stage("deploy soviet")
    drill.order(f"mines {kind} at 33,24")
    return drill.give(order, *faces)


@pytest.mark.parametrize(
    ("kind", "survives"),
    [
        ("anti-personnel", True),
        ("flamethrower", True),
        ("dummy", True),
        ("anti-tank", False),
        ("mixed", False),
    ],
)
def test_14_3_a_roller_clears_any_minefield_and_is_slow_until_an_anti_tank_mine_destroys_it(kind, survives):
    drill = rolling(kind)
    assert (drill.state.minefields[0].cleared, drill.place_of("A1"), drill["A1"].pins) == (True, "33,24", 0)
    if survives:
        drill.again().refuses("5.1", "advance A1 to 42,24", unless="advance A1 to 39,24")
    else:
        assert drill.again().give("advance A1 to 42,24", 1).place_of("A1") == "42,24"


def test_14_3_a_roller_does_nothing_at_a_run():
    assert not rolling("anti-personnel", "run A1 to 38,24", 1, 1, 1).state.minefields[0].cleared


def called(*others, **options):
    drill = Drill(**options).soviet().axis("air-observer", "10,24")
    for unit, at in others:
        drill.soviet(unit, at)
    return drill.give("call A1 at S1")


def strike(drill, *faces):
    return drill.stage("turn").roll(*faces)


def test_7_1_an_air_strike_bombs_its_target_and_pins_those_near_it():
    drill = strike(called((RIFLES, "45,24"), (RIFLES, "50,24")), 4, 1, 1, 3, 2, 1)
    assert [(len(drill[id].men), drill[id].pins) for id in ("S1", "S2", "S3")] == [(4, 3), (5, 1), (5, 0)]
    assert drill.state.strikes == []


def test_7_1_an_air_strike_may_be_delayed_or_fall_on_a_friend():
    drill = strike(called(), 3)
    assert (len(drill.state.strikes), drill["S1"].pins) == (1, 0)
    drill = strike(called(), 1, 1, 1, 2, 1, 1)
    assert (drill["A1"].pins, drill["S1"].pins) == (2, 0)


@pytest.mark.parametrize(("gone", "face"), [("S1", 4), ("A1", 1)])
def test_7_1_an_aircraft_with_nobody_to_attack_goes_home(gone, face):
    drill = called()
    drill[gone].where = "eliminated"
    assert "finds no target" in strike(drill, face).log


def test_7_1_two_flak_hits_drive_an_aircraft_off():
    flak = ("light-aa-gun", "60,24")
    assert strike(called(flak), 4, 5, 5)["S1"].pins == 0
    assert strike(called(flak), 4, 5, 4, 1, 1, 2, 1, 1)["S1"].pins == 2


def test_11_2_no_aircraft_is_called_or_attacks_in_the_dark():
    night, day = (Drill(light=light).soviet().axis("air-observer") for light in ("night", "day"))
    night.refuses("11.2", "call A1 at S1", unless=day)
    drill = called()
    drill.state.dark = True
    assert "finds no target" in strike(drill, 4).log


def test_11_2_a_unit_that_does_not_see_a_charge_has_not_reacted():
    drill = Drill(light="night").standing("axis", casualties="ask").soviet(at="41,24").axis()
    drill["A1"].marks, drill["S1"].men = ["muzzle"], ["rifle+nco", "rifle"]
    drill.give("assault S1 at A1", 6, 6, 1, 1, 4, 1)
    assert "not spotted" in drill.log
    assert drill["A1"].order == ""


def test_10_1_the_finns_who_may_hide_in_scenario_4_may_dig_in():
    table = deploying(4, "axis")
    table.order("auto")
    assert {"hidden", "dug-in"} <= set(table["A2"].marks)
