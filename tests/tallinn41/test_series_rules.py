"""The base rules as we reconstruct them, E1 to E23."""

import pytest
from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.rules.tallinn41 import supply, victory
from tests.tallinn41.drill import PACK, drill, new_game, with_unit

FIELD = {"B2212": "156/16", "B2213": "151/61 162/61"}
"""10 against 4 in the open, which is 2:1."""


def test_e1_each_side_has_its_own_sequence():
    phases = new_game().phases
    played = ("movement", "declaration", "reaction", "combat", "motorized", "engineering", "surrender")
    assert " ".join(f"{p.side[0]}-{p.id}" for p in phases if p.id in played) == (
        "a-movement a-declaration s-reaction a-combat a-motorized a-engineering "
        "s-motorized s-declaration a-reaction s-combat s-movement s-engineering s-surrender"
    )
    game = drill("axis movement", FIELD)
    game.refuses("E1", "attack 2212", "Axis Attack Declaration Phase", unless=game.but("axis declaration"))


def test_e2_units_set_up_within_their_radius():
    game = new_game()
    game.refuses("E2", "place 62/10 at 2411", "within 1 of B2409", unless="place 62/10 at 2410")
    game.refuses("E2", "place Flotilla at 2205", "afloat", unless="place Flotilla at 2203")
    game.do("place 62/10 at 2410")
    game.refuses("E2", "end", "must still be placed", unless=game.after("auto"))


def test_e3_a_hex_holds_ten_stacking_points():
    game = drill("axis movement", {"B2213": "151/61 162/61 176/61", "B2212": "161Art 217Art"})
    game.do("move 161Art to 2213")
    game.refuses(
        "E3", "move 217Art to 2213", "11 stacking points", unless=game.but(places={"161Art": "B2212"})
    )
    game.do("move 217Art to 2213 2214")


@pytest.mark.parametrize(
    ("unit", "path", "cost"),
    [
        ("151/61", "B2213 B2214", "1"),
        ("161Rec", "B2213 B2214", "2"),
        ("151/61", "B2411 B2412", "2"),
        ("151/61", "B2015 B2014", "1/2"),
        ("151/61", "B2505 B2405 B2305", "3"),
        ("151/61", "B2405 B2304", "1/2"),
    ],
)
def test_e4_terrain_costs(unit, path, cost):
    start, onward = path.split(" ", 1)
    game = drill("axis movement", {start: unit})
    game.do(f"move {unit} to {onward}")
    assert f"({cost} MP)" in game.log


def test_e4_limits_of_a_move():
    game = drill("axis movement", {**FIELD, "B1214": "185StuG 162/61", "B3015": "176/61"})
    game.refuses(
        "E4", "move 151/61 to 2212", "the enemy holds", unless=game.but(places={"156/16": "withdrawn"})
    )
    game.refuses("E4", "move 185StuG to 1213", "major river is prohibited", unless="move 162/61 to 1213")
    game.refuses("E4", "move 176/61 to 2316", "has 5 MP", unless=game.but(places={"176/61": "B2416"}))
    game.do("move 176/61 to 3014")
    game.refuses("E4", "move 176/61 to 3013", "already moved", unless=game.but(moved=[]))
    drill("soviet movement", {"B2302": "94Coast 30/10"}).refuses(
        "E4", "move 94Coast to 2303", "never moves", unless="move 30/10 to 2303"
    )


def test_e4_the_axis_enters_outside_soviet_zones_of_control():
    game = drill("axis movement", {"arriving": "504/291", "B2115": "62/10"})
    game.refuses("S13", "place 504/291 at 2116", "outside", unless=game.but(places={"62/10": "B2114"}))


def test_e5_a_zone_of_control_costs_a_point_and_ends_the_move():
    game = drill("axis movement", {"B2212": "156/16", "B2113": "151/61"})
    game.refuses("E5", "move 151/61 to 2112 2111", unless=game.but(places={"156/16": "withdrawn"}))
    game.do("move 151/61 to 2112")
    assert "(2 MP)" in game.log


def test_e5_small_units_have_no_zone_and_none_crosses_a_major_river():
    game = drill("axis movement", {"B2212": "10Tk", "B1313": "156/16"})
    assert set(game.enemy_zoc("axis")) == {"B1214", "B1314", "B1414"}


def test_e6_motorized_units_have_half_their_allowance_in_their_own_phase():
    game = drill("axis motorized", {"B2015": "161Rec 151/61"})
    game.refuses("E6", "move 151/61 to 2014", unless="move 161Rec to 2014")
    game.refuses("E4", "move 161Rec to 2007", "has 3 1/2 MP", unless=game.but("axis movement"))
    game.do("move 161Rec to 2008")


def test_e7_an_hq_activates_infantry_to_move_before_combat_instead_of_after():
    game = drill("soviet motorized", {"B2212": "10HQ 62/10 98/10 204/10", "B2207": "156/16"})
    game.refuses("E7", "move 156/16 to 2206", "no HQ is in range", unless=game.but(places={"10HQ": "B2211"}))
    game.refuses(
        "E7", "move 62/10, 98/10, 204/10 to 2211", "can activate 2 more", unless="move 62/10, 98/10 to 2211"
    )
    game.do("move 62/10, 98/10 to 2211")
    game.refuses("E7", "move 204/10 to 2211", "no command point", unless=game.but(commands={"10HQ": 1}))
    game.hold_open("soviet movement")
    game.refuses("E7", "move 62/10 to 2210", unless=game.but(spent=[]))
    game.do("move 204/10 to 2211")


def test_e8_attacks_are_declared_by_adjacent_units_once_each():
    game = drill("axis declaration", {**FIELD, "B2312": "62/10", "B2214": "176/61 161Art", "pool": "504/291"})
    game.refuses("E8", "attack 2212 with 176/61", "not adjacent", unless=game.but(places={"176/61": "B2213"}))
    game.refuses(
        "E8", "attack 2212 with 504/291", "not on the map", unless=game.but(places={"504/291": "B2213"})
    )
    game.refuses(
        "E8", "attack 2212 with 161Art", "no ground unit attacks", unless="attack 2212 with 161Art, 151/61"
    )
    game.refuses("E8", "attack 2112 with 151/61", "no enemy", unless=game.but(places={"98/10": "B2112"}))
    game.do("attack 2212 with 151/61")
    game.refuses("E8", "attack 2312 with 151/61", "already attacked", unless="attack 2312 with 162/61")
    assert game.do("attack 2212") == "attack B2212 with 162/61"
    game.refuses("E8", "attack 2212", "already do", unless=game.but(places={"176/61": "B2213"}))
    assert game.asked == []


def test_e8_nobody_attacks_where_he_could_not_move():
    game = drill("axis declaration", {"B1214": "185StuG 151/61", "B1213": "62/10"})
    game.refuses("E8", "attack 1213 with 185StuG", "could not move there", unless="attack 1213 with 151/61")


@pytest.mark.parametrize("unit", ["62/10", "30/10"])
def test_e8_a_garrison_neither_attacks_nor_fires(unit):
    game = drill("soviet declaration", {**FIELD, "B2112": unit}, {unit: "garrison"})
    game.refuses("S23", f"attack 2213 with 156/16, {unit}", unless=game.but(marks={unit: ""}))


@pytest.mark.parametrize(("volleys", "dice"), [("on", 2), ("off", 1)])
def test_e8_declared_attacks_are_rolled_together_only_in_a_volley(volleys, dice):
    game = drill("axis declaration", {**FIELD, "B2312": "62/10"}, options={"volleys": volleys})
    game.fight("attack 2212 with 151/61", "attack 2312 with 162/61")
    assert game.asked == ["Attack on B2212", "Attack on B2312"][:dice]


def reacting(stacks, **more):
    game = drill("axis declaration", {**FIELD, "B2209": "10HQ", **stacks}, **more)
    game.do("attack 2212", "end")
    return game


def test_e9_motorized_units_react_toward_an_attack():
    game = reacting({"B2211": "22NKVD 62/10", "B2208": "10Tk"})
    game.refuses("E9", "move 62/10 to 2212", "only motorized", unless="move 22NKVD to 2212")
    game.refuses("E9", "move 10Tk to 2210", "within 3 hexes", unless=game.but(places={"10Tk": "B2209"}))
    game.refuses("E9", "move 22NKVD to 2210", "nearer", unless="move 22NKVD to 2212")
    game.do("move 22NKVD to 2212")
    assert game.odds_of("2212") == "10 to 8 is 1:1"


def test_e9_a_unit_in_an_enemy_zone_cannot_react():
    game = reacting({"B2112": "22NKVD"})
    game.refuses("E9", "move 22NKVD to 2212", "zone of control", unless=game.but(places={"22NKVD": "B2211"}))


def test_e9_a_unit_that_is_interdicted_or_out_of_supply_cannot_react():
    game = reacting({"B2211": "22NKVD"})
    game.but(interdicted=["B2211"]).refuses("E14", "move 22NKVD to 2212", unless=game)
    game.but(marks={"22NKVD": "unsupplied"}).refuses("E9", "move 22NKVD to 2212", "supply", unless=game)


def test_e9_a_gun_either_fires_or_reacts():
    game = drill("soviet declaration", {**FIELD, "B2215": "637Art"})
    game.do("attack 2213", "end")
    game.after("support 2213 with 637Art").refuses("E9", "move 637Art to 2214", "firing", unless=game)


@pytest.mark.parametrize(("policy", "odds"), [("support", "10 to 6"), ("none", "10 to 4")])
def test_e9_a_standing_order_answers_for_the_defender(policy, odds):
    game = reacting({"B2210": "30/10"}, standing={"soviet": {"reaction": policy}})
    game.dice(7)
    assert odds in game.log


@pytest.mark.parametrize(
    ("order", "die", "distance", "steps"),
    [("no-retreat", 2, 0, 1), ("additional-retreat", 3, 3, 2), ("additional-retreat", 10, 3, 2)],
)
def test_e10_orders_trade_ground_for_steps(order, die, distance, steps):
    game = reacting({})
    game.refuses("E10", f"order 2209 {order}", "not under attack", unless=f"order 2212 {order}")
    game.do(f"order 2212 {order}")
    game.refuses("E10", f"order 2212 {order}", "has one already", unless=reacting({}))
    game.do("end")
    game.dice(die)
    assert (game.grid.distance(game.at("156/16"), "B2212"), game.forces.steps("156/16")) == (distance, steps)


def test_e10_a_soviet_order_needs_an_hq_and_an_axis_one_does_not():
    game = reacting({"B2210": "30/10", "withdrawn": "10HQ"})
    game.refuses("E10", "order 2212 no-retreat", "no HQ", unless=game.but(places={"10HQ": "B2209"}))
    game = drill("soviet declaration", FIELD)
    game.do("attack 2213", "end", "order 2213 no retreat")


def test_e10_a_soviet_order_takes_a_command_point():
    game = reacting({})
    assert game.after("order 2212 no-retreat").commands_left("10HQ") == 1
    game.but(commands={"10HQ": 2}).refuses("E10", "order 2212 no-retreat", "no command point", unless=game)


def test_e10_a_face_down_order_stays_secret_until_the_attacker_has_placed_his_guns():
    saved = set()
    for order in "no-retreat", "additional-retreat":
        game = reacting({"B2214": "161Art"}, options={"orders": "face-down"})
        assert game.do(f"order 2212 {order}") == "order B2212"
        game.do("end", "support 2212 with 161Art", "end")
        saved.add((game.save(), game.log))
        game.refuses("E10", "end", "must be turned up", unless=game.but(attacks={}))
        game.do(game.automatic(game.enclosure))
        assert game.state.attacks["B2212"].order == order
    assert len(saved) == 1


def test_e10_a_sealed_order_that_proves_to_be_none_forfeits():
    game = reacting({}, options={"orders": "face-down"})
    game.do("order 2212 no-retreat", "end")
    game.order("reveal", Enclosure(dict.fromkeys(game.enclosure.secrets, "counterattack")))
    assert game.node().winner == "axis"


def test_e11_artillery_in_range_adds_no_more_than_the_strength_it_supports():
    stacks = {"B2212": "156/16", "B2213": "402Bic", "B2215": "161Art", "B2216": "217Art"}
    game = drill("axis declaration", stacks)
    game.refuses(
        "E11", "attack 2212 with 402Bic, 217Art", "range of 3", unless=game.but(places={"217Art": "B2215"})
    )
    assert game.odds_of("2212 with 402Bic, 161Art") == "2 to 4 is 1:2"


def test_e11_the_defenders_artillery_has_the_same_limit():
    game = drill("axis declaration", {"B2204": "Kirov", "B2206": "10Tk", "B2207": "151/61"})
    game.do("attack 2206", "end", "support 2206 with Kirov")
    assert game.odds_of("2206").startswith("5 to 2 ")


def test_e11_a_gun_under_attack_fires_only_for_its_own_hex():
    game = drill("axis declaration", {**FIELD, "B2312": "62/10 30/10"})
    game.do("attack 2212 with 151/61", "attack 2312 with 162/61", "end")
    game.refuses("E11", "support 2212 with 30/10", "own hex", unless="support 2312 with 30/10")


def test_e11_a_gun_fires_for_one_battle_even_across_phases():
    stacks = {**FIELD, "B2312": "62/10", "B2214": "161Art 217Art"}
    game = drill("axis declaration", stacks, options={"orders": "face-down"})
    game.do("attack 2212 with 151/61, 161Art", "attack 2312 with 162/61", "end")
    game.refuses("E11", "support 2312 with 161Art", "already firing", unless="support 2312 with 217Art")
    game.do("support 2312 with 217Art")


def test_e12_a_ready_aircraft_shifts_the_die_and_has_then_flown():
    game = drill("axis declaration", {**FIELD, "ready": "KG77", "flown": "KGr806"})
    game.refuses(
        "E12", "attack 2212 with 151/61, KGr806", "not ready", unless=game.but(places={"KGr806": "ready"})
    )
    game.do("attack 2212", "support 2212 with KG77")
    assert (game.odds_of("2212"), game.at("KG77")) == ("10 to 4 is 2:1, die -2 (air -2)", "flown")


def test_e12_three_aircraft_a_side_fly_to_a_battle():
    pack = with_unit("73BAP", side="axis")
    game = drill("axis declaration", {**FIELD, "ready": "KG77 KGr806 JG54 73BAP"}, pack=pack)
    game.do("attack 2212 with 151/61, KG77, KGr806")
    game.after("support 2212 with JG54").refuses("E12", "support 2212 with 73BAP", "at most 3", unless=game)


def test_e12_the_attackers_aircraft_do_not_wait_for_face_down_orders():
    stacks = {**FIELD, "B2214": "161Art", "ready": "KG77"}
    game = drill("axis declaration", stacks, options={"orders": "face-down"})
    game.do("attack 2212")
    game.after("end").refuses("E12", "support 2212 with KG77", "when the attack is declared", unless=game)


@pytest.mark.parametrize(
    ("die", "box", "has_bombed"), [(1, "damaged", False), (4, "flown", False), (5, "flown", True)]
)
def test_e13_fighters_may_stop_a_bomber(die, box, has_bombed):
    game = drill("axis declaration", {**FIELD, "ready": "KG77 13IAP"})
    game.do("attack 2212 with 151/61, KG77", "end", "support 2212 with 13IAP", "end")
    game.dice(die)
    assert (game.at("KG77"), "air -2" in game.odds_of("2212")) == (box, has_bombed)


@pytest.mark.parametrize(("die", "box"), [(6, "flown"), (9, "damaged"), (10, "eliminated")])
def test_e13_anti_aircraft_units_in_or_beside_the_hex_fire(die, box):
    game = drill("axis declaration", {**FIELD, "B2211": "3AA 4AA", "ready": "KG77"})
    game.fight("attack 2212 with 151/61, KG77")
    game.dice(die)
    assert "+2 for the guns" in game.log
    assert game.at("KG77") == box


def test_e13_soviet_fire_adds_2_at_most():
    pack = with_unit("62/10", flags=("anti-aircraft",))
    game = drill("axis declaration", {**FIELD, "B2211": "3AA 4AA 62/10", "ready": "KG77"}, pack=pack)
    game.fight("attack 2212 with 151/61, KG77")
    game.dice(6)
    assert "+2 for the guns" in game.log


def test_e14_a_hex_is_interdicted_once_and_only_on_land():
    game = drill("axis reinforcement", {"ready": "KGr806"})
    game.refuses("E14", "interdict 2203 with KGr806", "open sea", unless="interdict 2204 with KGr806")
    game.but(interdicted=["B2204"]).refuses("E14", "interdict 2204 with KGr806", "already", unless=game)


def test_e14_interdiction_slows_the_soviets_and_their_hq_for_a_turn():
    game = drill("axis reinforcement", {"B2212": "10HQ", "B2211": "62/10", "ready": "KGr806 JG54"})
    game.refuses("E14", "interdict 2212 with JG54", "only a bomber", unless="interdict 2212 with KGr806")
    game.do("interdict 2212 with KGr806")
    assert (game.commands_left("10HQ"), game.at("KGr806")) == (1, "flown")
    game.hold_open("soviet movement")
    game.do("move 62/10 to 2212", "end turn")
    assert "(2 MP)" in game.log
    assert game.commands_left("10HQ") == 2


@pytest.mark.parametrize(
    ("stacks", "odds"),
    [
        ({"B2212": "156/16", "B2213": "151/61 162/61 402Bic"}, "11 to 4 is 2:1"),
        ({"B2214": "62/10", "B2213": "151/61"}, "5 to 3 is 3:2, die +1 (woods +1)"),
        ({"B2305": "62/10", "B2405": "151/61"}, "5 to 3 is 3:2, die +2 (fort +1, river +1)"),
        ({"B2305": "62/10", "B2405": "151/61", "B2306": "402Bic"}, "6 to 3 is 2:1, die +1 (fort +1)"),
        ({"B2212": "62/10", "B2213": "185StuG 161Rec"}, "4 to 3 is 1:1, die -1 (combined arms -1)"),
        ({"B2212": "10Tk", "B2213": "185StuG 161Rec"}, "4 to 1 is 4:1"),
        ({"B2405": "151/61", "B2406": "62/10"}, "2 to 5 is 1:2"),
        ({"B2305": "402Bic", "B2205": "156/16"}, "3 to 2 is 3:2"),
    ],
)
def test_e15_odds_and_modifiers(stacks, odds):
    assert drill("axis declaration", stacks).odds_of(next(iter(stacks))) == odds


def test_e15_the_die_is_shifted_by_3_at_most():
    game = drill("axis declaration", {"B2305": "62/10 10HQ", "B2405": "151/61", "ready": "73BAP"})
    game.do("attack 2305", "end", "support 2305 with 73BAP", "order 2305 no-retreat")
    assert game.odds_of("2305").endswith("die +3 (fort +1, river +1, air +1, No Retreat +1)")


@pytest.mark.parametrize(("die", "defence"), [(3, 1), (4, 2), (8, 3)])
def test_e16_an_untried_unit_rolls_in_its_first_combat(die, defence):
    game = drill("axis declaration", {**FIELD, "B2312": "1Latvian"}, {"1Latvian": "untried"})
    game.fight("attack 2312")
    game.dice(die)
    assert game.odds_of("2312").startswith(f"10 to {defence} ")
    assert "1Latvian" not in game.marked("untried")


def test_e17_the_owner_chooses_who_loses_a_step():
    game = drill("axis declaration", {**FIELD, "B2214": "176/61"}, options={"standing": "off"})
    game.fight("attack 2212")
    game.dice(8)
    game.refuses("E17", "lose 176/61", unless="lose 162/61")
    game.do("lose 162/61")
    assert [game.forces.steps(id) for id in ("151/61", "162/61")] == [2, 1]


def test_e17_attacking_armour_goes_first_against_armour():
    game = drill("axis declaration", {"B2212": "156/16 10Tk", "B2213": "151/61 162/61 185StuG"})
    game.fight("attack 2212")
    game.dice(8)
    assert game.at("185StuG") == "eliminated"


def test_e18_a_retreat_is_two_hexes_and_e19_the_attacker_may_follow():
    game = drill("axis declaration", {**FIELD, "B2214": "176/61"}, options={"standing": "off"})
    game.fight("attack 2212")
    game.dice(3)
    game.refuses("E18", "retreat to 2211", "2 hexes", unless="retreat to 2211 2210")
    game.refuses("E18", "hold", unless=game.after("retreat to 2211 2210"))
    game.do("retreat to 2211 2210")
    game.refuses("E19", "advance 176/61", unless="advance 151/61")
    game.refuses("E19", "advance 151/61 to 2212 2211", "1 hex", unless="advance 151/61 to 2212")
    game.do("advance 151/61", "hold")
    assert [game.at(id) for id in ("156/16", "151/61", "162/61")] == ["B2210", "B2212", "B2213"]


def test_e18_a_retreat_through_an_enemy_zone_costs_a_step():
    game = drill("axis declaration", {**FIELD, "B2211": "176/61"})
    game.fight("attack 2212 with 151/61, 162/61")
    game.dice(3)
    assert game.forces.steps("156/16") == 1


def test_e18_coast_artillery_cannot_retreat():
    game = drill("axis declaration", {"B1605": "96Coast 46Eng", "B1606": "151/61 162/61"})
    game.fight("attack 1605")
    game.dice(4)
    assert (game.at("96Coast"), game.forces.is_on_map("46Eng")) == ("eliminated", True)
    assert "The Axis captures B1605 (Paldiski)." in game.log


def test_e20_the_first_failure_is_an_emergency_and_the_second_is_out_of_supply():
    game = drill("supply", {"B2302": "62/10", "B2303": "151/61", "B2403": "162/61"})
    for mark in "emergency", "unsupplied", "unsupplied":
        game.jump("supply")
        assert game.forces.counters["62/10"].marks == (mark,)
    game.forces.put("62/10", "B2204")
    game.jump("supply")
    assert game.forces.counters["62/10"].marks == ()


def test_e20_out_of_supply_a_unit_is_slow_weak_and_silent():
    marks = dict.fromkeys(("151/61", "161Art", "161Rec"), "unsupplied")
    game = drill("axis declaration", {**FIELD, "B2214": "161Art", "B2015": "161Rec"}, marks)
    assert game.odds_of("2212") == "7 1/2 to 4 is 3:2"
    game.refuses("E20", "attack 2212 with 162/61, 161Art", unless=game.but(marks={"161Art": ""}))
    game.hold_open("axis motorized")
    game.refuses("E20", "move 161Rec to 2014", unless=game.but(marks={"161Rec": ""}))
    game.hold_open("axis movement")
    game.refuses("E4", "move 161Rec to 2004", "has 5 MP", unless=game.but(marks={"161Rec": ""}))


def test_e21_a_strongpoint_takes_a_turn_and_falls_with_its_hex():
    game = drill("soviet engineering", {**FIELD, "B2210": "62/10", "B2209": "98/10", "B2206": "204/10"})
    game.refuses(
        "E21", "fortify 2212", "enemy zone", unless=game.but(places={"151/61": "B2214", "162/61": "B2214"})
    )
    game.refuses("E21", "fortify 2206", "has works", unless="fortify 2210")
    game.do("fortify 2210")
    game.refuses("E21", "fortify 2209", "only 1 strongpoint", unless=game.but(digging=[]))
    game.forces.put("151/61", "B2110")
    assert game.odds_of("2210") == "5 to 3 is 3:2"
    game.hold_open("soviet engineering")
    assert game.odds_of("2210") == "5 to 3 is 3:2, die +1 (strongpoint +1)"
    game.forces.remove("62/10")
    game.forces.put("151/61", "B2210")
    game.jump("axis engineering")
    assert game.state.strongpoints == []


def test_e21_a_strongpoint_needs_a_supplied_unit_from_start_to_finish():
    game = drill("soviet engineering", {"B2210": "62/10"})
    game.but(marks={"62/10": "unsupplied"}).refuses("E21", "fortify 2210", "no supplied unit", unless=game)
    game.do("fortify 2210")
    assert game.but("soviet engineering", places={"62/10": "B2209"}).state.strongpoints == []


def test_e22_the_fall_of_tallinn_ends_the_game_without_the_evacuations_points():
    game = drill("axis movement", {"B2205": "151/61", "eliminated": "162/61 176/61"}, captured=["B1605"])
    game.do("move 151/61 to 2204")
    game.jump("soviet combat")
    assert victory.score(game) == victory.Score(tallinn=13, evacuation=0, ports=1, payments=0, losses=-1)
    assert game.node().winner == "axis"


def test_e22_the_soviets_can_take_a_port_back():
    game = drill("soviet movement", {"B1606": "62/10"}, captured=["B1605"])
    game.do("move 62/10 to 1605")
    assert victory.score(game).ports == 0


def test_e23_mud_slows_movement():
    game = drill("weather", {"B2213": "161Rec", "B2411": "185StuG"}, turn=30)
    game.dice(10)
    assert game.position().tracks == {"turn": "30", "weather": "Mud"}
    game.hold_open("axis movement")
    game.refuses("E4", "move 185StuG to 2412", "marsh is prohibited", unless=game.but(weather="Dry"))
    game.do("move 161Rec to 2212")
    assert "(2 MP)" in game.log


@pytest.mark.parametrize(("weather", "reach"), [("Dry", 7), ("Mud", 5)])
def test_e23_mud_shortens_the_overland_part_of_a_supply_line(weather, reach):
    game = drill("axis movement", {}, pack=replace(PACK, map=replace(PACK.map, routes=())), weather=weather)
    fed = set(game.map.regions.hexes(supply.supplied_from(game, "soviet", ["B2204"])))
    assert max(game.grid.distance("B2204", hex) for hex in fed) == reach
