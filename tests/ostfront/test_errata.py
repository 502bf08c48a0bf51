"""Each correction of revision 2, beside what revision 1 still does; and the corrections to the pack."""

import pytest

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.list_lines import read_line
from tests.ostfront.drill import HEER, PACK, RELEASE, Drill, Table, asked, box, deploying, line

MISSES = (1,) * 5
BOTH = (None, RELEASE)


def at_the_block(edition=None):
    drill = Drill(scenario=4, bare=False, edition=edition).soviet("truck", "43,24")
    return drill.give("advance S1 to 36.01,24").again()


def test_5_2_a_truck_beside_the_road_block_cannot_drive_through_it():
    at_the_block().refuses("5.2", "run S1 to 15,24", "road block", unless=at_the_block(RELEASE))
    assert at_the_block().give("advance S1 to 45,24").place_of("S1") == "45,24"


def test_5_2_nor_can_it_clip_the_verge_to_get_round():
    order = "advance S1 to 36.01,21 36,20.99 35.99,21"
    new, old = (Drill(scenario=4, bare=False, edition=e).soviet("truck", "40,21") for e in BOTH)
    new.refuses("5.2", order, unless=old)


def test_5_2_men_beside_a_wall_cannot_run_over_it_but_may_run_off_the_top():
    def by_the_wall(at):
        return Drill(line("wall", "38,0 38,48")).soviet(at=at)

    by_the_wall("38.01,24").refuses("5.2", "run S1 to 30,24", unless=by_the_wall("38,24"))
    by_the_wall("38,24").refuses("5.2", "run S1 to 40,24 36,24", unless="advance S1 to 40,24 36,24")


def test_5_3_a_unit_in_contact_may_leave_but_not_through_the_enemy():
    new, old = (Drill(edition=edition).soviet(at="30,24").axis() for edition in BOTH)
    new.refuses("5.3", "run S1 to 20,24", unless=old)
    assert new.accepts("run S1 to 30,34") and new.accepts("run S1 to 40,24")


def test_12_1_only_concealed_mines_are_barred_from_the_enemys_zone():
    new, old = (deploying(9, "soviet", edition=edition) for edition in BOTH)
    old.refuses("12.1", "mines anti-tank at 30,40", unless=new)
    new.refuses("12.1", "conceal anti-tank at 30,36", "set-up zone", unless="conceal anti-tank at 30,35.99")
    new.refuses("12.1", "mines anti-tank at 30,48.01", "on the table", unless="mines anti-tank at 30,48")
    assert new.do("mines anti-tank at 30,40").stage("disclose soviet").roll().state.result is None


def test_12_1_the_zone_of_an_enemy_that_sets_up_is_its_own_area():
    table = Drill(scenario=8, minefields="agreed").stage("deploy soviet")
    table.refuses("12.1", "conceal anti-tank at 36,24", "set-up zone", unless="conceal anti-tank at 37,24")


@pytest.mark.parametrize(("edition", "faces", "pins"), [(None, (4, 2), [2, 1]), (RELEASE, (4,), [2, 2])])
def test_2_8_passengers_have_their_own_bombardment_roll(edition, faces, pins):
    drill = Drill(edition=edition).soviet("truck").soviet(at="aboard", carrier="S1")
    assert [troop.pins for troop in drill.stage("ordeal soviet").roll(*faces).state.troops] == pins


def stepping_on_mines(edition=None):
    drill = Drill(edition=edition).axis().standing("soviet", mines="ask").stage("deploy soviet")
    return drill.do("mines anti-personnel at 33,24").give("run A1 to 38,24")


def test_12_2_a_minefield_attacks_at_any_point_of_the_move():
    stepping_on_mines(RELEASE).refuses("12.2", "strike 32.5,24", unless=stepping_on_mines())
    stepping_on_mines().refuses("12.2", "strike 32.5,25", "not on the unit's path", unless="strike 32.5,24.5")
    assert "from 27,24 to 32.5,24" in stepping_on_mines().do("strike 32.5,24").roll(1, 1, 1).log
    assert stepping_on_mines().do("pass").place_of("A1") == "38,24"


def test_6_4_so_does_an_ambush_that_has_a_shot_there():
    def waiting(edition=None):
        drill = Drill(edition=edition).soviet(order="ambush").axis(at="10,24")
        return drill.standing("soviet", ambush="ask").give("run A1 to 20,24")

    waiting(RELEASE).refuses("6.4", "fire S1 at A1 when 14.5,24", unless=waiting())
    waiting().refuses("6.4", "fire S1 when 12.5,24", "reaches", unless="fire S1 when 13.5,24")
    assert "from 10,24 to 14.5,24" in waiting().do("fire S1 when 14.5,24").roll(*MISSES).log


@pytest.mark.parametrize(("edition", "marks"), [(None, []), (RELEASE, ["muzzle"])])
def test_11_2_muzzle_flashes_go_when_a_unit_goes_down_under_fire_or_is_stunned(edition, marks):
    drill = (
        Drill(light="night", edition=edition).soviet().axis(marks=["muzzle"]).standing("axis", down="always")
    )
    assert drill.give("fire S1 at A1", 6, 6, *MISSES)["A1"].marks == marks
    drill = Drill(light="night", edition=edition).soviet("light-at-gun").axis("panzer-iii", marks=["muzzle"])
    assert drill.give("fire S1 at A1", 6, 6, 3, 5, 1)["A1"].marks == marks


def test_11_2_muzzle_flashes_stay_with_an_order_that_is_kept():
    drill = Drill(light="night").soviet(order="ambush", marks=["muzzle"]).soviet(at="50,5")
    assert drill.standing("soviet", keep="ambush").stage("return soviet")["S1"].marks == ["muzzle"]


def foxholes(edition=None, marks=("dug-in",), tank="40,24"):
    drill = Drill(edition=edition).soviet("t-34", tank)
    return drill.axis(f"{HEER}, 10 men", order="fire", marks=list(marks))


@pytest.mark.parametrize(
    ("stop", "place", "men"),
    [
        ("", "27,24", 7),
        (" to 29,24", "29,24", 9),
        (" to 30.25,24", "30.25,24", 10),
        (" to 22,24", "22,24", 10),
    ],
)
def test_10_4_a_tank_crushes_only_the_men_that_it_stops_on(stop, place, men):
    morale_check = (1, 1) if men < 10 else ()
    drill = foxholes().give(f"assault S1 at A1{stop}", *morale_check)
    assert (drill.place_of("S1"), len(drill["A1"].men)) == (place, men)


def test_10_4_a_tank_that_only_just_gets_there_does_no_harm_but_did_in_revision_1():
    assert len(foxholes(tank="48.25,24").give("assault S1 at A1")["A1"].men) == 10
    assert len(foxholes(RELEASE, tank="48.25,24").give("assault S1 at A1", 2, 1, 1)["A1"].men) == 8


def test_10_4_the_stop_is_for_foxholes_and_the_path_must_touch_them():
    order = "assault S1 at A1 to 28,24"
    foxholes(marks=()).refuses("10.4", order, unless=foxholes())
    foxholes(RELEASE).refuses("", order, "does not take `to`", unless=foxholes())
    foxholes().refuses("10.4", "assault S1 at A1 to 31,24", "would not touch", unless=order)
    foxholes().refuses("5.1", "assault S1 at A1 to 21,24", unless=order)


def test_14_1_the_player_may_pick_the_target_of_a_krumlauf():
    def closing(edition):
        drill = Drill(edition=edition).soviet().soviet("mmg", "40,30").axis(f"{HEER}, krumlauf", order="down")
        return drill.standing("axis", krumlauf="ask").stage("close")

    assert "at S1" in closing(None).do("fire A1 at S1").roll(1, 1).log
    assert "at S2" in closing(RELEASE).roll(1, 1).log


def test_14_2_zaitsev_may_not_go_down_or_mark_time_after_firing():
    new, old = (Drill(edition=edition).soviet("zaitsev", marks=["must-move"]) for edition in BOTH)
    new.refuses("14.2", "down S1", unless=old)
    new.refuses("14.2", "advance S1 to 40,24", unless=old)
    stranded = Drill(box("water", "30,20", "50,30")).soviet("zaitsev", marks=["must-move"])
    new.refuses("14.2", "down S1", unless=stranded)


@pytest.mark.parametrize(("edition", "winner"), [(None, "soviet"), (RELEASE, None)])
def test_3_5_an_axis_that_stays_in_reserve_loses_the_breakout(edition, winner):
    drill = (
        Drill(scenario=11, edition=edition).soviet().axis("truck", "reserve").axis(at="aboard", carrier="A1")
    )
    result = drill.stage("verdict").game.node()
    assert result.winner == winner
    assert ("Soviet 4, Axis 0" in result.reason) == bool(winner)


def raiders(officer="skorzeny"):
    drill = Drill(scenario=8)
    for unit in (*["brandenburgers"] * 3, officer):
        drill.axis(unit, "pool")
    for row in range(4):
        drill.axis(HEER, f"5,{5 + 5 * row}")
    return drill.stage("deploy axis").do(*(f"outflank A{number} by north" for number in (1, 2, 3)))


def test_14_2_the_player_names_the_half_of_the_brandenburgers_who_jump():
    raiders("captain").refuses("14.2", "jump A3", unless=raiders())
    raiders().do("reserve A3").refuses("14.2", "jump A3", unless="jump A2")
    drill = raiders().do("jump A3", "jump A2")
    drill.refuses("14.2", "jump A1", "only 2 units", unless=raiders().do("jump A3", "jump A2", "jump A2"))
    drill.do("end").on_turn(3).give("arrive A1", 1, 1)
    drill.refuses("5.9", "advance A1 to 68,30", unless="advance A1 to 50,4")
    assert drill.give("arrive A3", 1, 1).do("advance A3 to 68,30").place_of("A3") == "68,30"


@pytest.mark.parametrize(
    ("edition", "corner", "names"),
    [(None, "46,28", ["B1-1", "B1-2"]), (None, "38,28", ["B1"]), (RELEASE, "46,28", ["B1"])],
)
def test_5_5_a_building_over_8_inches_counts_as_several(edition, corner, names):
    drill = Drill(box("building", "30,20", corner, "B1"), scenario=5, edition=edition).stage("ground")
    assert [feature.name for feature in drill.game.skirmish.table.terrain] == names


def test_5_5_each_part_of_a_large_building_holds_a_unit():
    drill = Drill(box("building", "30,20", "46,28", "B1"), scenario=5).stage("ground").stage()
    drill.soviet(at="34,24").soviet(at="36,32")
    drill.refuses("5.3", "run S2 to 37,27", "holds one unit", unless="run S2 to 39,27")


def test_a_move_begun_under_revision_1_is_finished_under_it():
    def moving(edition):
        drill = Drill(line("wall", "38,0 38,48"), edition=edition).soviet(at="38.01,24", pins=1)
        return drill.soviet(at="38.01,10")

    drill = moving(RELEASE).stage("order soviet", "order soviet").do("run S1 to 30,24")
    saved, drill.game = drill.game.save(), Ostfront(drill.game.pack, "10", {}, Edition(2, True))
    drill.game.restore(saved)
    assert drill.game.save() == saved
    assert drill.roll(1, 1).place_of("S1") == "30,24"
    drill.refuses("5.2", "run S2 to 30,10", unless=moving(RELEASE))


def test_format_2_signs_what_auto_and_end_did():
    new, old = (Table(1, edition=edition).play_until(asked("Deploy", "soviet")) for edition in BOTH)
    assert old.accepts("end") == "end"
    signed = new.accepts("end")
    assert signed == new.accepts(signed) == "end board S9 on S8; wave S1, S2, S3, S4, S5, S6, S7, S8, S10"
    new.refuses("2.4", signed.removesuffix(", S10"), "not deployed: S10", unless=signed)
    new.refuses("", f"{signed}; end", "cannot follow", unless=signed)


@pytest.mark.parametrize("choices", [[], ["place S1 at 50,24"], ["reserve S1"]])
def test_auto_does_the_same_in_both_formats(choices):
    new, old = (deploying(4, "soviet", edition=edition).do(*choices) for edition in BOTH)
    signed = new.accepts("auto")
    assert signed.startswith("auto ")
    assert old.order("auto") == "auto"
    new.game.order(signed, Enclosure())
    assert new.state.troops == old.state.troops


def test_auto_is_for_the_deployment_alone():
    Drill().soviet().stage("order soviet").refuses("", "auto", "no suggestion", unless=deploying(2, "soviet"))


# The pack


def test_5_2_off_the_road_in_scenario_4_tanks_only_advance_and_wheels_stay_out():
    drill = (
        Drill(scenario=4, bare=False).soviet("t-26", "50,22", facing=0).soviet("truck", "60,26", facing=180)
    )
    drill.refuses("5.2", "run S1 to 50,19.5", unless="advance S1 to 50,19.5")
    drill.refuses("5.2", "advance S2 to 60,28", unless="advance S2 to 60,27")


def test_9_1_forest_is_still_forest_under_snow():
    def facing(kind):
        return (
            Drill(box(kind, "30,0", "38,48"))
            .soviet("t-34")
            .soviet("aerosan", "40,5")
            .soviet("ski-squad", "40,40")
        )

    for order in ("run S1 to 32,24", "advance S2 to 32,5", "run S3 to 32,40"):
        facing("forest").refuses("5.2", order, unless=facing("snow"))


def test_2_4_the_motti_is_one_area_along_the_road():
    motti = deploying(4, "soviet", motti="on")
    deploying(4, "soviet").refuses("2.4", "place S1 at 38,24", unless=motti)
    motti.refuses("2.4", "place S1 at 60,33.01", unless="place S1 at 60,33")
    motti.do(*(f"place S{n} at {38 + 4 * (n // 2)},{22 + 4 * (n % 2)}" for n in range(1, 11)), "end")
    assert motti.game.node().side == "axis"


def test_2_3_the_mannerheim_line_needs_all_its_obstacles_and_its_mines():
    mined = deploying(3, "axis").do("auto", "mines mixed at 10,24")
    deploying(3, "axis").do("auto").refuses("12.1", "end", "must be laid", unless=mined)
    without_a_wall = deploying(3, "axis").do("auto", "mines mixed at 10,24")
    without_a_wall.state.works.pop()
    without_a_wall.stage("deploy axis").refuses("2.3", "end", "lacks 1 obstacle", unless=mined)


def test_14_3_the_su_76_fires_armour_piercing_shot_as_a_medium_gun():
    def at_a_tank(unit, at):
        return Drill().soviet(unit, at).axis("panzer-iii", "5,24")

    drill = at_a_tank("su-76, versatile", "68.5,24")
    at_a_tank("su-76", "68.5,24").refuses("6.1", "fire S1 at A1", unless=drill)
    at_a_tank("su-76, versatile", "68.51,24").refuses("6.1", "fire S1 at A1", unless=drill)
    close = at_a_tank("su-76, versatile", "38.5,24").axis(at="10,28")

    def shots(target, **mode):
        groups = aim(close.game.skirmish, close["S1"], close[target], FireMode(**mode))
        return [(group.weapon.name, group.needs, group.hit.penetration) for group in groups]

    assert shots("A1") == [("medium-at", 3, 5)]
    assert shots("A2") == [("light-howitzer", 4, 2)]
    assert shots("A1", indirect=True) == [("light-howitzer", 6, 3)]


def men_of(text, scenario="12"):
    (troop,), faults = read_line(Ostfront(PACK, scenario).charts, "axis", text)
    return faults or troop.men


def test_14_2_skorzenys_team_has_any_small_arms():
    assert men_of("skorzeny, 3 men, pistol, rifle") == ["pistol+officer", "smg", "rifle"]
    assert men_of("skorzeny, carbine") == ["carbine+officer"]


def test_14_1_any_unit_of_the_last_levy_may_have_a_krumlauf():
    assert men_of("lieutenant, krumlauf") == ["krumlauf+officer"]
    assert men_of("sniper, krumlauf") == ["sniper-rifle", "krumlauf"]
    assert men_of("sniper, krumlauf", "11") == [("option-year", "krumlauf", 1945, 1944)]
    drill = Drill().soviet().axis("panzerschreck, krumlauf", order="down").stage("close")
    assert "2 krumlauf shots" in drill.roll(1, 1).log


def test_5_6_the_bren_carrier_takes_three_panzerschreck_teams_and_nobody_else():
    drill = Drill().axis("bren-carrier").axis("panzerschreck", "27,28").axis("sniper", "27,20")
    drill.refuses("5.6", "board A3 on A1", "only Panzerschreck", unless="board A2 on A1")
    two_aboard = Drill().axis("bren-carrier").axis("panzerschreck", "27,28")
    for table, teams in ((two_aboard, 2), (drill, 3)):
        for _ in range(teams):
            table.axis("panzerschreck", "aboard", carrier="A1")
    drill.refuses("5.6", "board A2 on A1", "room for 0", unless=two_aboard)
