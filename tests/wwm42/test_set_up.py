"""The five steps of 33.5 and the restrictions on them."""

import pytest

from pbem.rules.wwm42.kinds import GROUND
from tests.wwm42.drill import at_step


def suggested(step):
    game = at_step(step)
    game.do("auto")
    return game


def test_33_5_five_steps_in_order():
    game, steps = at_step(1), []
    for orders in (["auto"], ["auto", "aside 1Cav"], ["auto"], ["auto"], ["auto"]):
        steps.append((game.node().side, game.state.phase + 1))
        assert "end set-up" not in game.offered()
        game.do(*orders, "end")
    assert steps == [("axis", 1), ("soviet", 2), ("axis", 3), ("soviet", 4), ("soviet", 5)]
    assert (game.turn_name(), game.node().side, game.breaches()) == ("JUN 1", "axis", [])


def test_33_5_step_1_puts_one_ground_unit_in_each_front_line_hex():
    game = suggested(1)
    game.refuses("33.5", "place 2Pz at 3132", "front-line hex of AGN", unless="place 2Pz at 3130")
    game.refuses("33.5", "place Leader1 at S1023", "step 3", unless=at_step(3))
    game.refuses("33.5", "place 43Inf at S2724", "step 3", unless=at_step(3))
    sentry = game.forces.only(game.forces.at("3030"), *GROUND)[0]
    game.do(f"aside {sentry}")
    game.refuses("33.5", "end", "none in 3030", unless=game.after(f"place {sentry} at 3030"))
    game.do(f"place {sentry}, 2Pz at 3030")
    game.refuses("33.5", "end", "only one ground unit", unless=game.after("aside 2Pz"))
    game.do("aside 2Pz", "end")


def test_33_5_step_1_works_and_wings_go_within_three_hexes():
    game = at_step(1)
    game.do("place AxFort21 at S1326")
    game.refuses("33.51", "place AxFort21 at S1327", "within 3 hexes", unless="place AxFort21 at S1326")
    game.refuses(
        "S2",
        "place GerF4 at S1326",
        "needs a city or an airfield",
        unless=game.after("place AxField6 at S1326"),
    )
    game.do("place AxField6 at S1326", "place GerF4 at S1326")
    game.refuses("S2", "place AxField6 at S1325", "would have neither", unless=game.after("aside GerF4"))
    game.refuses("S2", "aside AxField6", unless="aside AxField6, GerF4")
    game.do("aside AxField6, GerF4")


@pytest.mark.parametrize(
    ("step", "aside", "one_more"),
    [
        (1, "", "FinF1"),
        (1, "GerF1", "GerB2"),
        (1, "GerF2, GerF3", "GerB4"),
        (1, "GerF4, GerF5, GerF6", "GerA1"),
        (2, "", "SovF1"),
        (2, "SovF3", "SovF4"),
        (2, "SovF5, SovF6, SovF7", "SovF8"),
        (2, "SovF9, SovF10", "SovA3"),
        (2, "6Rif", "7Rif"),
        (2, "", "14Rif"),
        (2, "1Tk, 2Tk", "1Cav"),
        (2, "3Tk, 4Tk, 5Tk", "6Tk"),
        (2, "9Tk, 10Tk", "11Tk"),
    ],
)
def test_33_5_forces_that_may_be_laid_aside(step, aside, one_more):
    game = suggested(step)
    if aside:
        game.do(f"aside {aside}")
    before = game.after()
    game.do(f"aside {one_more}")
    game.refuses("33.5", "end", "may lay aside", unless=before)


def test_33_5_step_2_mans_every_soviet_front_line_hex():
    game = suggested(2)
    for id in game.forces.only(game.forces.at("S1522"), *GROUND):
        game.do(f"place {id} at S1520")
    game.refuses("33.5", "end", "none in S1522", unless=suggested(2))
    game.refuses("33.5", "place 13Tk at 3923", "step 5", unless=at_step(5))


def test_33_5_step_3_goes_four_hexes_deep_and_leaves_step_1_fixed():
    game = at_step(3)
    game.do("place 11Pz at S1327")
    game.refuses("33.51", "place 11Pz at S1328", "within 4 hexes", unless="place 11Pz at S1327")
    game.refuses("33.5", "place AxFort21 at S1326", "was fixed", unless=at_step(1))


def test_33_5_the_reserve_corps_is_in_east_prussia_or_poland():
    game = at_step(3)
    game.do("place 46Inf at 3746", "place 46Inf at 4347")
    game.refuses("33.5", "place 46Inf at 4542", unless="place 46Inf at 4347")


def test_33_5_step_4_keeps_the_south_out_of_the_front_line():
    game = suggested(2)
    game.do("aside 9Tk, 3Tk", "end", "auto", "end")
    game.refuses("33.51", "place 9Tk at S1522", "but not in it", unless="place 9Tk at S1521")
    game.do("place 9Tk at S1518", "place 3Tk at 4622", "end")


def test_33_5_step_5_the_reserves():
    game = at_step(5)
    game.refuses("33.5", "place 13Tk, 14Tk, 15Tk at 3923", unless="place 13Tk, 14Tk at 3923")
    game.refuses("33.5", "place 75Rif, 76Rif at 3814", unless="place 75Rif at 3814")
    game.do("place 13Tk, 14Tk at 3923", "place 10Gd at 3920", "place 75Rif at 3814")
    game.refuses("33.5", "place 15Tk at 4022", "one is in Stalingrad", unless=game.after("aside 14Tk"))
    game.refuses("33.5", "place 11Gd at 3919", "within 2 hexes of Moscow", unless="place 11Gd at 3920")
    game.refuses("33.5", "place 76Rif at 3814", "no reserve unit yet", unless=game.after("aside 75Rif"))
    game.do("auto")
    cities = {
        game.board.map.places[game.at(id)].name for id in ("75Rif", "76Rif", "77Rif", "78Rif", "8Cav", "9Cav")
    }
    assert cities == {"Gorki", "Kuibyshev", "Saratov", "Voronezh", "Krasnodar", "Tiflis"}
    assert game.at("15Tk") == game.map.hex("Stalingrad")


def test_33_5_the_fronts_leave_room_for_the_reserves():
    game = at_step(2)
    game.do("place 3Tk, 4Tk at S1119")
    game.refuses("33.5", "place 5Tk at S1119", "room must be left", unless=game.after("aside 4Tk"))


def test_33_51_forces_keep_to_their_sectors_and_count_over_land():
    game = at_step(2)
    game.refuses("33.51", "place 9Tk at 4622", "sector SOU", unless="place 9Tk at S1522")
    game.refuses("33.51", "place 8Rif at 2728", "sector LEN", unless="place 8Rif at 2730")
    assert game.grid.distance("S2220", "S2420") == 2  # Taganrog is cut off by land.
    game.refuses("33.51", "place 9Tk at S2420", unless="place 9Tk at S2220")


def test_33_51_the_finnish_front_needs_only_zones_of_control_from_row_14():
    game = suggested(1)
    assert not game.forces.only([*game.forces.at("1130"), *game.forces.at("1429")], *GROUND)
    assert "end set-up" in game.offered()
    game.do(f"place {game.forces.at('1528')[0]} at 1628")
    game.refuses("33.51", "end", "zone of control in 1429", unless=suggested(1))


def test_33_51_one_corps_of_the_finnish_front_may_break_down():
    game = at_step(1)
    game.refuses("33.51", "split 2Inf", "Finnish front", unless="split 1Inf")
    game.do("split 1Fin", "place 1FinDiv at 2530")
    assert (game.at("1Fin"), game.at("2FinDiv")) == ("stock", "axis-fin")
    game.refuses("33.51", "split 1Inf", "only one corps", unless=at_step(1))
    game.do("auto", "end")


@pytest.mark.parametrize(("city", "full"), [("Smolensk", 1), ("Orel", 1), ("Kursk", 2), ("Stalino", 2)])
def test_33_51_panzer_groups(city, full):
    game = suggested(3)
    near = [id for hex in game.grid.within(game.map.hex(city), 2) for id in game.forces.at(hex)]
    panzers, motorized = (game.forces.only(near, kind) for kind in ("armour", "motorized"))
    assert len(panzers) >= 2
    assert sum(game.forces.steps(id) == 2 for id in panzers) >= full
    for id in motorized:
        game.do(f"place {id} at {'S1626' if full == 2 else '4229' if city == 'Orel' else '4327'}")
    game.refuses("33.51", "end", f"2 hexes of {city}", unless=suggested(3))


def test_33_51_step_1_may_not_use_up_a_panzer_group():
    game = suggested(1)
    sentry = game.forces.only(game.forces.at("3727"), *GROUND)[0]
    game.do(f"aside {sentry}", "place 3Pz at 3727")
    game.refuses("33.51", "end", "one at full strength", unless=game.after("aside 3Pz", "place 5Pz at 3727"))


def test_33_52_four_forts_are_by_moscow():
    game = suggested(2)
    near = [id for hex in game.grid.within("3922", 2) for id in game.forces.only(game.forces.at(hex), "fort")]
    for id, hex in zip(near[3:], ("4323", "4621", "3825", "3626"), strict=False):
        game.do(f"place {id} at {hex}")
    game.refuses("33.52", "end", "1 more of CEN's forts", unless=suggested(2))


def test_33_52_the_frontiers_are_garrisoned():
    game = suggested(2)
    game.do("place 3Mtn at S2822")
    game.refuses("33.52", "end", "2 of them mountain corps", unless=game.after("place 3Mtn at S3715"))
    game.do("place 3Mtn at S3715", "place 73Rif at S2822")
    game.refuses("33.52", "end", "Iran", unless=suggested(2))


def test_33_52_any_six_units_may_be_siberian():
    game = at_step(2)
    game.refuses("33.52", "siberian 1Mil", "deployment table", unless="siberian 1Rif")
    game.do("siberian 1Rif, 3Tk, 4Gd, 2Cav, 75Rif")
    game.refuses("33.52", "siberian 1Rif", "already", unless="siberian 2Rif")
    game.refuses("33.52", "siberian 2Rif, 3Rif", "only 6", unless="siberian 2Rif")
    game.do("siberian 2Rif")
    assert sum("siberian" in piece.marks for piece in game.position().pieces) == 6


def test_33_53_the_crimea():
    game = at_step(3)
    game.do("place 43Inf at S2928", "place 44Inf at S2725")
    game.refuses("33.53", "place 45Inf at S2726", unless="place 45Inf at S2725")


def test_33_67_partisans_come_with_the_reserves():
    at_step(2).refuses("33.5", "place Partisan1 at 4237", "step 5", unless=at_step(5))
    game = suggested(5)
    game.do("aside Partisan1")
    game.refuses("33.67", "end", "Partisan1 must still be placed", unless=suggested(5))


def test_auto_keeps_what_is_placed_unless_it_spoils_the_sector():
    game = at_step(1)
    game.do("place 2Pz at 3030", "place 14Inf, 15Inf, 16Inf at 3731", "auto")
    assert game.at("2Pz") == "3030"
    assert len(game.forces.only(game.forces.at("3731"), *GROUND)) == 1
    game.do("end")
