"""The bag, orders, morale and the end of a turn."""

from itertools import product

import pytest

from pbem.rules.ostfront.morale import morale_of
from tests.ostfront.drill import HEER, RIFLES, Drill


@pytest.mark.parametrize(("face", "side"), [(2, "soviet"), (3, "axis")])
def test_3_1_the_bag_holds_a_die_for_each_unit_without_an_order(face, side):
    drill = Drill().soviet().soviet(at="50,5").soviet(at="50,10", order="down").axis().stage("draw")
    assert [(roll.dice, roll.faces) for roll in drill.game.node().rolls] == [(1, 3)]
    assert drill.roll(face).game.node().side == side


def test_3_1_nobody_is_asked_about_a_unit_that_cannot_come_on_yet():
    assert Drill().soviet(at="reserve").stage("draw").roll()["S1"].order == "down"


def test_3_2_queued_orders_are_sealed_and_take_the_dice_in_turn():
    off, on = (Drill(queue=value).soviet().stage("order soviet") for value in ("off", "on"))
    off.refuses("3.2", "queue", unless=on)
    drill = Drill(queue="on").soviet().soviet(at="50,10").soviet(at="60,10").axis(at="5,40", order="down")
    drill.stage("draw")
    assert drill.order("queue advance S2 to 45,10") == "queue S2"
    drill.refuses("5.1", "run S1 to 1,1", unless="run S1 to 30,24")
    assert drill.order("advance S3 to 55,10") == "queue S3"
    assert drill.order("fire S1 at A1") == "queue S1"
    assert b"45" not in drill.game.save()
    drill.order(drill.game.closing_order())
    drill.roll()
    assert (drill.place_of("S2"), drill.place_of("S3"), drill["S1"].order) == ("45,10", "55,10", "")
    assert "lapses. 6.1" in drill.log
    assert "Your die" in drill.game.node().prompt


def test_3_3_a_unit_may_keep_ambush_or_down():
    drill = (
        Drill().soviet(order="ambush").soviet(at="50,5", order="down", pins=2).soviet(at="50,9", order="run")
    )
    drill.standing("soviet", keep="ask").stage("return soviet")
    drill.refuses("3.3", "keep S3", unless="keep S2")
    drill.order("keep S1, S2")
    assert [(troop.order, troop.pins) for troop in drill.state.troops] == [
        ("ambush", 0),
        ("down", 1),
        ("", 0),
    ]


@pytest.mark.parametrize(("face", "last"), [(3, 8), (4, 9)])
def test_3_4_there_is_one_more_turn_on_a_4(face, last):
    drill = Drill()
    drill.state.turn = 8
    drill.stage("close").roll(face)
    assert drill.state.last_turn == last
    assert ("verdict" in drill.state.agenda) == (last == 8)


def test_4_1_a_unit_takes_one_order_a_turn_from_its_own_side():
    drill = Drill().soviet().soviet(at="50,5").axis().give("ambush S1")
    drill.refuses("4.1", "rally S1", "already", unless="rally S2")
    drill.stage("order soviet").refuses("4.1", "rally A1", "not your unit", unless="rally S2")


@pytest.mark.parametrize(("quality", "passes"), [("inexperienced", 26), ("regular", 30), ("veteran", 33)])
def test_4_2_the_chance_of_passing_a_test(quality, passes):
    drill = Drill().soviet(f"{quality} rifle-squad")
    morale, _ = morale_of(drill.game.skirmish, drill["S1"])
    assert sum(a + b <= morale for a, b in product(range(1, 7), repeat=2)) == passes


@pytest.mark.parametrize(("dice", "after"), [((3, 4), ("ambush", 1)), ((4, 4), ("down", 2))])
def test_4_2_a_pinned_unit_tests(dice, after):
    squad = Drill().soviet(pins=2).give("ambush S1", *dice)["S1"]
    assert (squad.order, squad.pins) == after


def test_4_2_an_officer_helps_within_six_inches():
    for at, order in (("40,32.25", "ambush"), ("40,32.26", "down")):
        assert Drill().soviet(pins=2).soviet("lieutenant", at).give("ambush S1", 4, 4)["S1"].order == order


def test_4_3_a_double_six_is_flight_or_friendly_fire():
    assert Drill().soviet(pins=1).axis().give("ambush S1", 6, 6, 3).place_of("S1") == "52,24"
    drill = Drill().soviet(pins=1).soviet(at="36,30").axis().give("ambush S1", 6, 6, 2, 6, 1, 1, 1, 1, 4)
    assert len(drill["S2"].men) == 4
    assert Drill().soviet(pins=1).give("ambush S1", 6, 6, 3)["S1"].order == "down"


def test_4_4_a_rally_sheds_a_die_of_pins():
    assert Drill().soviet(pins=5).give("rally S1", 1, 2, 3)["S1"].pins == 1


def test_4_5_pins_rout_and_heavy_losses_break():
    assert Drill().soviet().axis(pins=8).give("fire S1 at A1", 3, 1, 1, 1, 1)["A1"].where == "eliminated"
    for dice, where in (((4, 4), "table"), ((4, 5), "eliminated")):
        assert (
            Drill().soviet().axis().give("fire S1 at A1", 3, 3, 3, 1, 1, 4, 4, 4, *dice)["A1"].where == where
        )


def test_4_6_a_commissar_buys_a_second_test_with_a_man():
    drill = Drill().soviet(pins=2).soviet("commissar", "44,24").give("ambush S1", 5, 5, 1, 1)
    assert (drill["S1"].order, len(drill["S1"].men)) == ("ambush", 4)


def test_4_7_a_flag_helps_a_rally_unless_it_is_furled():
    def near_flag(order):
        return Drill().soviet(pins=6).soviet(f"{RIFLES}, flag", "50,24", order=order)

    assert near_flag("").give("rally S1", 5, 5, 1, 1, 1, 4)["S1"].pins == 1
    assert near_flag("down").give("rally S1", 5, 5)["S1"].pins == 6


def test_10_3_digging_in_takes_a_test_and_another_turn():
    Drill().soviet().refuses("10.3", "dig S1", unless=Drill(digging="on").soviet())
    drill = Drill(digging="on").soviet().give("dig S1").stage("return soviet").roll(4, 4)
    assert (drill["S1"].order, drill["S1"].marks) == ("down", ["digging"])
    assert drill.stage("return soviet")["S1"].marks == ["dug-in"]


def test_13_4_in_a_city_more_units_are_out_of_touch_each_turn():
    def orders(**options):
        drill = Drill(scenario=8, **options).soviet("lieutenant", "5,5", order="down").soviet(order="ambush")
        drill.soviet("t-34", "50,5", order="run").soviet(at="50,10", order="run").state.turn = 2
        return [troop.order for troop in drill.stage("return soviet").state.troops]

    assert orders() == ["", "", "", ""]
    assert orders(command="on") == ["", "ambush", "down", ""]


def test_14_1_brandenburgers_spread_paranoia_and_sabotage():
    drill = Drill().soviet(pins=1).soviet(at="reserve").axis("brandenburgers", "5,5")
    drill.state.turn = 2
    assert "friendly fire" in drill.give("ambush S1", 6, 6, 4).log
    assert drill.give("advance S2 to 70,10", 4, 4)["S2"].where == "reserve"


def test_14_1_a_krumlauf_fires_from_a_unit_that_is_down():
    drill = Drill().soviet().axis(f"{HEER}, krumlauf", order="down").stage("close").roll(3, 1, 4)
    assert len(drill["S1"].men) == 4


def test_14_2_zaitsev_kills_on_a_2_and_must_then_move():
    drill = Drill().soviet("zaitsev", "50,24").axis().give("fire S1 at A1", 2, 2).stage("return soviet")
    assert drill["A1"].men == ["rifle"] * 4
    drill.refuses("14.2", "fire S1 at A1", unless="advance S1 to 50,20 at A1")
    assert drill.give("advance S1 to 50,20 then ambush")["S1"].order == "ambush"
    drill.refuses("14.2", "advance A1 to 27,20 then ambush", unless="advance A1 to 27,20")


def test_14_3_experimental_tanks_and_teletanks_always_test():
    assert Drill().soviet("smk").give("ambush S1", 5, 4)["S1"].order == "down"
    assert Drill().soviet("ot-130, teletank").give("ambush S1", 1, 4, 5)["S1"].order == "down"
    assert Drill().soviet("t-34").give("ambush S1")["S1"].order == "ambush"


def test_14_3_rockets_pin_their_crew_and_are_reloaded_by_a_rally():
    drill = Drill().soviet("m-30", "60,24").axis().give("fire S1 at A1", 1, 2).again()
    assert drill["S1"].pins == 2
    drill.refuses("6.1", "fire S1 at A1", "reload", unless=Drill().soviet("m-30", "60,24", pins=2).axis())
    assert "reloading" not in drill.give("rally S1", 1, 1, 1)["S1"].marks
