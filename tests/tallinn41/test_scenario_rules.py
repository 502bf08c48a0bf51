"""The rules that the scenario's text states, S1 to S28."""

import pytest
from msgspec.structs import replace

from pbem.engine.nodes import Over
from pbem.engine.pack import Place
from pbem.rules.tallinn41 import supply, victory
from tests.tallinn41.drill import PACK, drill, new_game

CAPITAL = {"B2204": "KBF Kirov DDs"}
GARRISON = {"31Naval": "garrison", "46Eng": "garrison", "Sailors": "garrison"}
GARRISONS = {"B2104": "31Naval", "B1605": "46Eng", "B2204": "Sailors"}
REGIMENTS = ["156/16", "62/10", "98/10", "204/10", "167/16", "46/3"]
"""Three stacking points each, and the first is the strongest."""


def score(game):
    return sum(victory.score(game))


def test_s1_the_game_begins_on_gt28_and_ends_after_gt36():
    game = new_game()
    game.do("auto", "end", "auto", "end")
    assert "GT28 begins." in game.log
    assert drill("turn-end", CAPITAL, turn=35).state.turn == 36
    over = drill("turn-end", CAPITAL, turn=36).node()
    assert (over.winner, over.reason[:38]) == ("soviet", "Tallinn still holds at the end of GT36")


@pytest.mark.parametrize(("turn", "asked"), [(28, []), (29, []), (30, ["Weather"])])
def test_s2_the_first_two_turns_are_dry(turn, asked):
    game = drill("weather", CAPITAL, turn=turn)
    assert (game.asked, game.state.weather) == (asked, "Dry")


def test_s3_the_soviets_set_up_first():
    game = new_game()
    assert game.deciding == "soviet"
    game.refuses("", "place 151/61 at 2910", "not a Soviet unit", unless=game.but("axis set-up"))
    game.do("auto", "end")
    assert game.deciding == "axis"


def test_s4_a_railway_speeds_nobody():
    game = drill("soviet movement", {"B1906": "22NKVD"})
    game.do("move 22NKVD to 1907")
    assert "(2 MP)" in game.log


def test_s4_a_railway_carries_soviet_supply_but_not_axis():
    railway = [route for route in PACK.map.routes if route.kind == "rail"]
    game = drill("axis movement", {}, pack=replace(PACK, map=replace(PACK.map, routes=tuple(railway))))
    assert "B2916" in set(game.map.regions.hexes(supply.supplied_from(game, "soviet", ["B2204"])))
    assert "B2916" not in set(game.map.regions.hexes(supply.supplied_from(game, "axis", ["B2204"])))


def test_s5_axis_sources_are_main_roads_east_and_south_and_captured_ports():
    game = drill("axis movement", {"B1310": "161Rec"})
    assert game.supply_sources("axis") == ["B3303", "B3314", "B2116"]
    game.do("move 161Rec to 1211")
    assert game.supply_sources("axis") == ["B3303", "B3314", "B2116", "B1211"]


@pytest.mark.parametrize(("captured", "short"), [([], {"151/61"}), (["B1605"], set())])
def test_s5_a_captured_port_feeds_a_unit_that_is_cut_off(captured, short):
    stacks = {"B1605": "151/61", "B1705": "62/10", "B1606": "98/10"}
    game = drill("supply", stacks, captured=captured)
    game.do("end")
    assert game.marked("emergency") & {"151/61"} == short


def test_s6_soviet_supply_comes_only_from_ports():
    game = drill("supply", {"B3314": "62/10", "B3213": "151/61", "B3315": "162/61", "B2205": "98/10"})
    game.refuses(
        "S6",
        "supply 62/10",
        "cannot trace supply to any port",
        unless=game.but(places={"62/10": "B1605"}, captured=["B2204"]),
    )
    game.do("end")
    assert game.marked("emergency") & {"62/10", "98/10"} == {"62/10"}


def besieged(port, **more):
    """Eighteen stacking points in and beside a port, which is the only one that the Soviets have left."""
    lost = [hex for hex in ("B1211", "B1216", "B1605", "B2204", "B3002") if hex != port]
    beside = f"B{int(port[1:]) + 100}"
    pack = replace(
        PACK, map=replace(PACK.map, places=PACK.map.places | dict.fromkeys(lost, Place(("town",))))
    )
    return drill(
        "supply", {port: " ".join(REGIMENTS[:3]), beside: " ".join(REGIMENTS[3:])}, pack=pack, **more
    )


@pytest.mark.parametrize(("port", "fed"), [("B3002", 3), ("B1605", 5), ("B2204", 6)])
def test_s7_a_port_supplies_10_15_or_any_number_of_stacking_points(port, fed):
    game = besieged(port)
    game.do("end")
    assert game.marked("emergency") == set(REGIMENTS[fed:])


def test_s7_the_owner_may_choose_who_goes_short():
    game = besieged("B3002", options={"standing": "off"})
    game.jump("supply")
    assert game.phase.id == "supply"
    assert game.do("supply 46/3, 167/16") == "supply 46/3, 167/16 from B3002"
    game.refuses(
        "S7", "supply 62/10, 98/10", "can supply 4 stacking points more, not 6", unless="supply 62/10"
    )
    game.refuses("S7", "supply 46/3", "in supply already", unless="supply 62/10")
    game.do("supply 204/10 from 3002", "end")
    assert game.marked("emergency") == {"156/16", "62/10", "98/10"}


def test_s7_by_standing_order_nobody_is_asked():
    game = besieged("B3002")
    game.jump("supply")
    assert (game.phase.id, len(game.marked("emergency"))) == ("reinforcement", 3)


def test_s8_ships_and_coast_artillery_need_no_supply():
    stacks = {"B2302": "94Coast 62/10", "B2303": "151/61", "B2403": "162/61", "B1302": "Flotilla"}
    game = drill("supply", stacks)
    game.do("end")
    assert game.marked("emergency") == {"62/10"}


def test_s9_a_group_lands_one_turn_after_it_is_called():
    game = drill("soviet reinforcement", CAPITAL)
    assert game.do("call the Moonsund group") == "call moonsund"
    assert (score(game), game.position().facts["At sea"]) == (1, "Moonsund Group")
    game.refuses("S9", "place 46/3 at 2204", "not ready", unless=game.but(places={"46/3": "arriving"}))
    game.refuses("S9", "call moonsund", "chosen on GT28", unless=game.but(called={}))
    game.jump("turn-end")
    assert "Sea loss" not in game.log
    game.refuses("S9", "place 46/3 at 2205", "in a Soviet port", unless="place 46/3 at 2204")
    game.do("place 46/3 at 1605")
    game.hold_open("soviet movement")
    game.refuses("S9", "end", "79/3 must enter in this turn", unless=game.but(places={"79/3": "B2204"}))
    game.do("move 79/3 to 2204 2205", "end")
    assert (game.at("46/3"), game.at("79/3")) == ("B1605", "B2205")


def test_s9_the_axis_has_no_sea_transport():
    game = drill("axis reinforcement", {"arriving": "504/291"}, captured=["B1211"])
    game.refuses("", "call hango", "no group called", unless=game.but("soviet reinforcement"))
    game.do("end")
    game.refuses("S13", "place 504/291 at 1211", "south edge", unless="place 504/291 at 2116")


def test_s10_each_hango_unit_and_its_replacement_point_rolls_for_loss():
    game = drill("arrival", CAPITAL, turn=29, called={"hango": 28})
    assert len(game.asked) == 4
    game.dice(8, 7, 10, 9)
    assert [game.forces.steps(id) for id in ("270/8", "335/8")] == [1, 2]
    assert (game.at("343/8"), game.state.replacements) == ("eliminated", 0)


def test_s11_no_ground_unit_puts_to_sea_or_lands_on_an_island():
    game = drill("axis movement", {"B1605": "151/61", "arriving": "504/291"}, captured=["B1605"])
    game.refuses("S11", "move 151/61 to 1604", unless="move 151/61 to 1606")
    game.refuses("S13", "place 504/291 at 1016", unless="place 504/291 at 1216")


def test_s12_aircraft_roll_for_readiness_from_gt29():
    boxes = {"flown": "JG54 13IAP", "damaged": "KGr806"}
    assert drill("readiness", boxes, turn=28).asked == []
    game = drill("readiness", boxes, turn=29)
    game.dice(6, 6, 5)
    assert [game.at(id) for id in ("13IAP", "JG54", "KGr806")] == ["flown", "ready", "flown"]


def test_s12_a_storm_adds_2_for_soviet_aircraft_that_have_flown():
    game = drill("readiness", {"flown": "13IAP 71IAP JG54"}, turn=30, weather="Storm")
    game.dice(3, 4, 7)
    assert [game.at(id) for id in ("13IAP", "71IAP", "JG54")] == ["ready", "flown", "ready"]


def test_s13_scheduled_units_enter_on_their_turn_and_edge():
    game = drill("axis reinforcement", {"pool": "504/291 111Flak"}, turn=29)
    game.do("end")
    game.refuses("S13", "place 111Flak at 3303", "not ready", unless=game.but(places={"111Flak": "arriving"}))
    game.refuses("S13", "place 504/291 at 3303", "south edge", unless="place 504/291 at 2116")
    game.do("place 504/291 at 2116")
    game.refuses("E4", "move 504/291 to 2008", "has 4 MP", unless=game.but(entering=[]))
    game.do("move 504/291 to 2009")


def test_s13_a_reinforcement_that_is_sent_inland_finds_its_own_way_on():
    game = drill("axis movement", {"arriving": "504/291"})
    game.refuses("S13", "move 504/291 to 2205", "or reach it", unless="move 504/291 to 2014")
    assert game.do("move 504/291 to 2014").endswith("B2015 B2014")


def test_s13_a_pool_group_costs_points_and_has_a_first_turn():
    game = drill("axis reinforcement", {})
    game.refuses("S13", "call pool 3", "not available until GT29", unless=game.but(turn=29))
    game.do("call 2")
    assert (score(game), game.at("637Art")) == (-1, "arriving")


def test_s14_the_replacement_point_is_spent_in_tallinn():
    stacks = {"B2204": "62/10", "B2205": "98/10", "eliminated": "204/10 10Tk"}
    game = drill("soviet reinforcement", stacks)
    game.forces.set_losses("98/10", 1)
    game.refuses(
        "S14", "replace 204/10", "only one comes with the Hango Group", unless=game.but(replacements=1)
    )
    game.state.replacements = 1
    game.refuses("S14", "replace 98/10", "must be in B2204", unless=game.but(places={"98/10": "B2204"}))
    game.refuses("S14", "replace 62/10", "full strength", unless=game.but(losses={"62/10": 1}))
    game.refuses("S14", "replace 10Tk", "for infantry", unless="replace 204/10")
    game.do("replace 204/10")
    assert (game.at("204/10"), game.forces.steps("204/10"), game.state.replacements) == ("B2204", 1, 0)


def test_s14_the_point_may_strengthen_a_unit():
    game = drill("soviet reinforcement", {"B2204": "62/10"}, replacements=1)
    game.forces.set_losses("62/10", 1)
    game.do("replace 62/10")
    assert game.forces.steps("62/10") == 2


def test_s15_axis_replacements_become_rscs_that_must_enter_from_the_south_at_once():
    game = drill("axis reinforcement", {}, turn=29)
    game.do("call pool-1", "end")
    game.refuses("S15", "place RSC1 at 3303", "south edge", unless="place RSC1 at 2116")
    game.refuses(
        "S15",
        "end turn",
        "RSC1 and RSC2 must enter",
        unless=game.but(places={"RSC1": "B2116", "RSC2": "B2116"}),
    )
    game.do("place RSC1, RSC2 at 2116", "end")
    assert game.at("RSC2") == "B2116"


def test_s15_passing_the_turn_does_not_save_the_points():
    game = drill("axis reinforcement", {}, turn=29)
    game.do("call pool-1", "end turn")
    assert game.phase.name == "Axis Movement Phase"


@pytest.mark.parametrize(
    ("hex", "die", "place"),
    [("B2306", 4, "eliminated"), ("B2306", 5, "B2306"), ("B2305", 2, "eliminated"), ("B2305", 3, "B2305")],
)
def test_s16_unsupplied_units_next_to_the_enemy_may_surrender(hex, die, place):
    stacks = {hex: "62/10 98/10", "B2406": "151/61", "B2212": "204/10"}
    game = drill("surrender", stacks, {"62/10": "unsupplied", "98/10": "emergency", "204/10": "unsupplied"})
    assert game.asked == [f"Surrender in {hex}"]
    game.dice(die)
    assert (game.at("62/10"), game.at("98/10")) == (place, hex)


@pytest.mark.parametrize("ship", ["Kirov", "DDs"])
def test_s17_the_ships_stay_in_tallinn(ship):
    new_game().refuses("S17", f"place {ship} at 2203", unless=f"place {ship} at 2204")
    drill("soviet movement", {"B2204": "Kirov DDs Flotilla"}).refuses(
        "S17", f"move {ship} to 2203", unless="move Flotilla to 2203"
    )


def attacked_ring(**state):
    stacks = {"B2204": "Kirov DDs 30/10", "B2302": "94Coast", "B2304": "156/16 1Naval", "B2404": "151/61"}
    game = drill("axis declaration", stacks, **state)
    game.do("attack 2304", "end")
    return game


def test_s18_interdiction_does_not_silence_the_ships():
    game = attacked_ring(interdicted=["B2204"])
    game.refuses("E14", "support 2304 with 30/10", unless=game.but(interdicted=[]))
    game.do("support 2304 with Kirov")


def test_s19_one_ship_to_a_hex_though_coast_artillery_may_join():
    game = attacked_ring()
    game.refuses("S19", "support 2304 with Kirov, DDs", unless="support 2304 with Kirov, 94Coast")
    game.do("support 2304 with Kirov")
    game.refuses("S19", "support 2304 with DDs", "Kirov does", unless=attacked_ring())
    game.do("support 2304 with 94Coast")
    assert game.odds_of("2304").startswith("5 to 15 ")


def test_s20_the_ships_start_flipped_and_stay_so():
    game = drill("soviet reinforcement", {**CAPITAL, "eliminated": "62/10"}, replacements=1)
    assert [game.forces.steps(id) for id in ("Kirov", "DDs")] == [1, 1]
    game.refuses("S20", "replace Kirov", unless="replace 62/10")


@pytest.mark.parametrize(("group", "place"), [("hango", "withdrawn"), ("moonsund", "B2204")])
def test_s20_the_kirov_goes_when_the_hango_group_arrives(group, place):
    game = drill("soviet reinforcement", CAPITAL)
    game.do(f"call {group}")
    assert game.at("Kirov") == "B2204"
    game.jump("turn-end")
    assert (game.at("Kirov"), game.at("DDs")) == (place, "B2204")


def test_s21_only_hexes_held_at_the_end_of_the_soviet_combat_phase_count():
    game = drill("axis movement", {**CAPITAL, "B2106": "161Rec", "B2305": "151/61 162/61"})
    game.do("move 161Rec to 2105 2206 2207", "end turn", "end turn")
    assert (game.state.turn, game.state.outcome) == (29, None)


@pytest.mark.parametrize(("die", "is_over"), [(1, False), (9, True)])
def test_s21_the_soviets_get_one_counterattack(die, is_over):
    stacks = {**CAPITAL, "B2205": "156/16 1Naval", "B2206": "402Bic", "B2302": "151/61"}
    game = drill("axis combat", stacks)
    assert game.phase.name == "Soviet Attack Declaration Phase"
    game.fight("attack 2206")
    game.dice(die)
    assert isinstance(game.node(), Over) == is_over


@pytest.mark.parametrize(
    ("turn", "points", "winner"), [(28, 13, "axis"), (35, 10, "axis"), (36, 9, "soviet")]
)
def test_s22_the_evacuation_scores_2_and_that_turns_award_for_tallinn(turn, points, winner):
    game = drill("soviet combat", {**CAPITAL, "B2206": "402Bic", "B2302": "151/61"}, turn=turn, points=-2)
    assert (score(game), game.node().winner, game.at("Kirov")) == (points, winner, "B2204")
    assert "evacuation +2" in game.node().reason
    game.refuses("", "end", "the game is over", unless=game.but(outcome=None))


def test_s23_an_axis_unit_releases_only_the_garrison_that_it_moves_next_to():
    game = drill("soviet movement", {**GARRISONS, "B2007": "151/61"}, GARRISON)
    game.refuses("S23", "move 31Naval to 2205", unless=game.but(marks={"31Naval": ""}))
    game.hold_open("axis movement")
    game.do("move 151/61 to 2105")
    assert game.marked("garrison") & set(GARRISON) == {"46Eng", "Sailors"}
    game.hold_open("soviet movement")
    game.do("move 31Naval to 2204")


@pytest.mark.parametrize(("die", "held"), [(3, set()), (4, set(GARRISON))])
def test_s24_a_roll_of_3_or_less_releases_everyone_from_gt29(die, held):
    assert drill("garrison", GARRISONS, GARRISON, turn=28).asked == []
    game = drill("garrison", GARRISONS, GARRISON, turn=29)
    game.dice(die)
    assert game.marked("garrison") & set(GARRISON) == held


def test_s25_a_point_buys_the_release_from_gt30_instead_of_the_roll():
    game = drill("soviet reinforcement", GARRISONS, GARRISON, turn=29)
    game.refuses("S25", "release", "before GT30", unless=game.but(turn=30))
    game = drill("soviet reinforcement", GARRISONS, GARRISON, turn=30)
    game.do("release")
    game.refuses("S25", "release", "no unit is in garrison", unless=game.but(marks={"Sailors": "garrison"}))
    game.do("end")
    assert (score(game), game.marked("garrison") & set(GARRISON), game.asked) == (1, set(), [])


def test_s26_the_kbf_hq_commands_within_two_hexes():
    game = drill(
        "axis declaration", {**CAPITAL, "B2206": "62/10", "B2207": "98/10", "B2306": "151/61 162/61"}
    )
    game.do("attack 2206 with 151/61", "attack 2207 with 162/61", "end", "order 2206 no-retreat")
    game.refuses("S26", "order 2207 no-retreat", "within 2 hexes", unless=game.but(places={"KBF": "B2205"}))


def test_s27_the_kbf_hq_activates_no_infantry():
    game = drill("soviet motorized", {**CAPITAL, "B2205": "62/10 22NKVD"})
    game.refuses("S27", "move 62/10 to 2206", unless=game.but(places={"10HQ": "B2204"}))
    game.do("move 22NKVD to 2206")


def test_s28_the_flotilla_moves_in_either_phase_but_not_both():
    game = drill("soviet motorized", {"B2204": "KBF Flotilla"})
    game.refuses("S28", "move Flotilla to 2205", "keeps to the sea", unless="move Flotilla to 2203")
    game.do("move Flotilla to 2203")
    game.hold_open("soviet movement")
    game.refuses("S28", "move Flotilla to 2202", "already moved", unless=game.but(spent=[]))
    game = drill("soviet movement", {"B1604": "Flotilla"}, captured=["B1605"])
    game.refuses("S28", "move Flotilla to 1605", "the Axis holds that port", unless=game.but(captured=[]))
    game.do("move Flotilla to 2204")
