"""The procedures that stand in for the base game's, S1 to S14."""

import pytest

from pbem.engine.nodes import Chance
from pbem.rules.wwm42.supply import supply_test
from tests.wwm42.drill import at_step, drill

ASKING = {"standing": "off"}


def fight(game, face):
    """Roll for the one attack that is declared, and carry out its result."""
    game.do("end")
    game.dice(face)


def test_s1_the_sequence():
    game, phases = at_step(6), []
    game.refuses(
        "S1",
        "move 46Inf to 3746",
        "not an order for the Axis Reinforcement Phase",
        unless=game.during("axis movement"),
    )
    while game.state.turn == 1:
        phases.append(f"{game.phase.side} {game.phase.id}")
        game.do("end")
    names = ("reinforcement", "administrative", "movement", "combat")
    assert phases == [f"{side} {name}" for side in ("axis", "soviet") for name in names]


def test_s2_three_corps_with_a_division_as_half():
    game = drill("axis movement", {"S1325": "2Inf 3Inf Blue", "S1326": "4Inf 1InfDiv Leader1"})
    game.refuses("S2", "move 4Inf to S1325", unless="move 1InfDiv to S1325")
    game.do("move 1InfDiv, Leader1 to S1325")


def test_s3_allowances_terrain_and_the_one_hex_minimum():
    game = drill("axis movement", {"S1326": "2Inf", "Pskov": "2Pz", "S3214": "1Art", "Odessa": "3Inf"})
    game.refuses(
        "S3",
        "move 2Inf to S1325 S1225 S1226 S1326 S1425",
        "has 4 MP",
        unless="move 2Inf to S1325 S1225 S1226 S1326",
    )
    assert game.do("move 2Inf to S1324") == "move 2Inf to S1325 S1324"
    game.refuses("S3", "move 2Inf to S1325", "already moved", unless=game.during("axis movement"))
    game.refuses("S3", "move 3Inf to S2433", "open water", unless="move 3Inf to S2333")
    game.do("move 2Pz to 3233")
    assert "(2 MP)" in game.told
    assert "mountain" in game.board.terrain("S3215")
    game.do("move 1Art to S3215")


def test_s3_mud_halves_allowances():
    game = drill("axis movement", {"S1326": "2Inf"}, weather="mud")
    game.refuses("S3", "move 2Inf to S1325 S1225 S1226", "has 2 MP", unless="move 2Inf to S1325 S1225")


def test_s3_passing_through_takes_a_hex_and_overruns_what_is_there():
    game = drill("axis movement", {"S1622": "1Pz Leader1", "S1621": "SovField7 SovF9 Zhukov"})
    game.refuses("S3", "move Leader1 to S1621", "leader", unless=game.holding("axis", "S1621"))
    game.do("move 1Pz to S1621 S1620")
    assert [game.holder(hex) for hex in ("S1621", "S1620", "S1520")] == ["axis", "axis", "soviet"]
    assert [game.at(id) for id in ("SovField7", "SovF9", "Zhukov")] == ["stock", "pool", "pool"]


def test_s4_a_full_zone_stops_foot_and_slows_armour():
    game = drill("axis movement", {"S1622": "2Inf 1Pz", "S1620": "60Rif"})
    game.refuses("S3", "move 1Pz to S1621 S1620", "enemy is there", unless=game.having({"later": "60Rif"}))
    assert game.step_cost("2Inf")("S1621", "S1521").rule == "S4"
    game.do("move 1Pz to S1621 S1720")
    assert "(5 MP)" in game.told


def test_s4_a_division_has_only_a_limited_zone():
    game = drill("axis movement", {"S1622": "2Inf", "S1620": "1Abn"})
    game.do("move 2Inf to S1621 S1720")
    assert "(4 MP)" in game.told


def test_s5_trains_need_a_clear_friendly_line():
    game = drill("soviet movement", {"Voronezh": "1Rif", "S1620": "2Rif", "S1217": "2Inf", "Baku": "3Rif"})
    game.refuses(
        "S5", "rail 2Rif to S1119", "no railway", unless=game.having({"S1118": "2Rif", "later": "2Inf"})
    )
    game.refuses("S5", "rail 1Rif to S1124", "enemy holds", unless=game.holding("soviet", "S1123", "S1124"))
    game.refuses("S5", "rail 1Rif to S1117", "zone of control", unless=game.having({"later": "2Inf"}))
    game.refuses("S5", "rail 3Rif to 1619", "at most 40", unless=game.having({"Moscow": "3Rif"}))
    game.do("rail 1Rif to 3922")


def test_s6_supply_runs_six_hexes_from_a_railway():
    game = drill("axis movement", {})
    is_supplied = supply_test(game, "soviet")
    assert [is_supplied(hex) for hex in ("1613", "1612")] == [True, False]
    assert not any(map(is_supplied, game.map.hexes(("Leningrad", "Sevastopol", "Taganrog"))))


def test_s6_a_unit_that_is_cut_off_weakens_and_then_wastes():
    game = drill("axis income", {"S1620": "2Inf", "S1520": "60Rif"})
    assert game.forces.has("2Inf", "oos")
    game.jump("axis movement")
    assert game.allowance("2Inf") * 2 == game.allowance("3Inf")
    game.jump("axis combat")
    assert game.odds_of("S1520").startswith("4 against 6")
    game.jump("axis income", "JUN 2")
    assert game.forces.steps("2Inf") == 1


def test_s6_leningrad_and_a_port_with_ships_do_not_starve():
    game = drill("soviet income", {"2630": "8Rif", "Sevastopol": "79Rif", "Novorossiysk": "BlackSeaFleet"})
    game.jump("soviet income", "JUN 2")
    assert [(game.forces.has(id, "oos"), game.forces.steps(id)) for id in ("8Rif", "79Rif")] == [
        (True, 2)
    ] * 2


@pytest.mark.parametrize(
    ("attackers", "defenders", "weather", "quote"),
    [
        ("2Inf 3Inf", "60Rif", "clear", "16 against 6, on the 2:1 column."),
        ("2Inf 3Inf", "60Rif SovFort1", "clear", "16 against 6, on the 1.5:1 column (1 left for the fort)."),
        (
            "2Inf 1Art",
            "60Rif SovMajor1",
            "clear",
            "1.5:1 column (2 left for the major fort; 1 right for siege",
        ),
        ("8Pz Leader1", "60Rif", "clear", "(die +1 for armour; die +1 for a leader)."),
        ("8Pz", "60Rif Zhukov", "mud", "(1 left for mud; die -1 for a defending leader)."),
        ("8Pz", "60Rif", "snow", "(1 left for snow)."),
    ],
)
def test_s7_odds_shifts_and_modifiers(attackers, defenders, weather, quote):
    assert quote in drill("axis combat", {"S1621": attackers, "S1620": defenders}, weather=weather).odds_of(
        "S1620"
    )


def test_s7_terrain_cuts_the_attack_and_siberians_shift_it_in_snow():
    game = drill("soviet combat", {"Pskov": "2Inf-", "3233": "4Gd 5Gd"}, weather="snow")
    game.forces.mark("4Gd", "siberian")
    assert game.odds_of("3234") == "10 1/2 against 6, on the 2:1 column (1 right for Siberians)."


def test_s7_attacks_that_are_refused():
    game = drill(
        "axis combat", {"S1621": "2Inf 3Inf-", "S1620": "60Rif 61Rif", "S1520": "62Rif", "S1622": "4Inf"}
    )
    game.refuses("S7", "attack S1720 with 2Inf", "no enemy", unless="attack S1620 with 2Inf")
    game.refuses("S7", "attack S1620 with 4Inf", "not adjacent", unless=game.having({"S1621": "4Inf"}))
    game.refuses("S7", "attack S1620 with 3Inf", "under 1:2", unless=game.having({"S1621": "3Inf"}))
    game.do("attack S1620 with 2Inf")
    game.refuses(
        "S7",
        "attack S1620 with 3Inf",
        "already been attacked",
        unless=game.during("axis combat").having({"S1621": "3Inf"}),
    )
    game.refuses("S7", "attack S1520 with 2Inf", "already attacked", unless="attack S1520 with 3Inf")


@pytest.mark.parametrize(("volleys", "waits"), [("on", False), ("off", True)])
def test_s7_without_volleys_each_attack_is_rolled_at_once(volleys, waits):
    game = drill("axis combat", {"S1621": "2Inf", "S1620": "60Rif"}, options={"volleys": volleys})
    game.do("attack S1620")
    assert isinstance(game.node(), Chance) == waits


def test_s7_and_s14_a_result_is_carried_out_by_order():
    game = drill("axis combat", {"S1621": "2Inf 3Inf 4Inf", "S1620": "60Rif 1Mil"}, options=ASKING)
    game.do("attack S1620")
    fight(game, 5)
    assert "gives D1 R" in game.told
    game.refuses("S7", "lose 60Rif, 1Mil", unless="lose 60Rif")
    game.do("lose 1Mil")
    game.refuses("S14", "hold", unless="retreat to S1719")
    game.refuses("S14", "retreat to S1718", unless="retreat to S1719")
    game.do("retreat to S1719")
    game.refuses("S14", "advance 2Inf to S1620 S1520", unless="advance 2Inf to S1620")
    game.do("advance 2Inf")
    assert (game.at("60Rif"), game.at("1Mil"), game.holder("S1620")) == ("S1719", "eliminated", "axis")


def test_s14_a_retreat_through_a_full_zone_costs_a_step():
    stacks = {"S1621": "2Inf", "S1619": "3Inf", "S1620": "60Rif"}
    game = drill("axis combat", stacks)
    game.do("attack S1620 with 2Inf")
    fight(game, 6)
    assert "gives R," in game.told
    assert "60Rif retreats" in game.told
    assert game.forces.steps("60Rif") == 1


def test_s14_a_major_fort_holds_for_a_step():
    game = drill("axis combat", {"S1621": "2Inf 3Inf", "S1620": "60Rif SovMajor1"})
    game.do("attack S1620")
    fight(game, 6)
    assert (game.at("60Rif"), game.forces.steps("60Rif")) == ("S1620", 1)


@pytest.mark.parametrize(("air_die", "column", "steps"), [(1, "1:1", 1), (5, "1:1", 2), (6, "2:1", 2)])
def test_s8_idle_fighters_intercept_and_may_turn_the_bombers_back(air_die, column, steps):
    game = drill("axis combat", {"S1621": "2Inf", "S1620": "60Rif SovField7 SovF9", "Kharkov": "GerB6"})
    assert "83% of the time the bombers abort" in game.odds("S1620 with 2Inf, GerB6")[1]
    game.do("attack S1620 with 2Inf, GerB6", "end")
    game.dice(air_die, 2)
    assert f"Attack on S1620 at {column}" in game.told
    assert game.forces.steps("GerB6") == steps


def test_s8_a_wing_flies_once_within_its_range_and_to_a_base():
    game = drill("axis movement", {"Kharkov": "GerA1 GerF4 2Inf"})
    game.refuses("S8", "interdict S1911 with GerA1", "can fly 5 hexes", unless="interdict S1520 with GerA1")
    game.refuses("S8", "move GerA1 to S1119", "its side holds", unless=game.holding("axis", "S1119"))
    game.refuses("S2", "move GerA1 to S1325", unless=game.having({"S1325": "AxField6"}))
    game.refuses("S3", "move GerA1, 2Inf to S1124", unless="move 2Inf to S1124")
    game.refuses("S9", "interdict S1520 with GerF4", unless="interdict S1520 with GerA1")
    game.do("move GerA1 to S1333")
    game.refuses(
        "S8",
        "move GerA1 to S1524",
        "already flown",
        unless=game.during("axis income").during("axis movement"),
    )
    game.jump("axis income", "JUN 2")
    assert not game.forces.has("GerA1", "flown")


def test_s8_an_air_transport_supplies_one_unit():
    game = drill("axis income", {"S1620": "2Inf 3Inf", "Kharkov": "GerT1 4Inf"})
    game.jump("axis movement")
    game.refuses("S8", "airlift 4Inf", "not out of supply", unless="airlift 2Inf")
    before = game.after()
    game.do("airlift 2Inf")
    game.refuses("S8", "airlift 3Inf", "no air transport", unless=before)
    assert not game.forces.has("2Inf", "oos")


def test_s9_interdiction_closes_a_railway_until_the_bombers_next_turn():
    game = drill("axis movement", {"Kursk": "GerB6", "Voronezh": "1Rif"})
    game.do("interdict S1118 with GerB6")
    game.jump("soviet movement")
    game.refuses("S9", "rail 1Rif to S1118", unless=game.during("axis income").during("soviet movement"))
    game.jump("axis income", "JUN 2")
    game.jump("soviet movement")
    game.do("rail 1Rif to S1118")


def test_s10_reinforcements_enter_supplied_cities():
    game = drill("axis income", {}, "JUN 2")
    game.jump("axis reinforcement")
    game.refuses("S10", "place 47Inf at S1325", "city", unless="place 47Inf at S1524")
    game.refuses("S10", "place 47Inf at 3922", unless="place 47Inf at 4030")
    game.refuses("S10", "place 49Inf at S1524", "neither", unless="place 47Inf at S1524")
    game.refuses("33.65", "place 3Hun at 3340", unless="place 47Inf at 3340")
    game.do("place 47Inf, 3Hun at S1524")


def test_s10_a_point_restores_a_step_or_rebuilds_a_unit():
    stacks = {"Kiev": "2Inf- 3Inf- 4Inf 2Pz-", "eliminated": "5Inf GermanFleet"}
    game = drill("axis reinforcement", stacks, points={"axis infantry": 3})
    game.refuses("S10", "replace 4Inf", "not a reduced", unless="replace 3Inf")
    game.refuses("S10", "replace 2Pz", "no armour", unless=game.richer("axis", "armour"))
    game.refuses("S10", "place GermanFleet at 3746", "sunk", unless=game.having({"pool": "GermanFleet"}))
    game.do("place 5Inf at S1524")
    game.refuses("S10", "replace 2Inf, 3Inf", "run out at 3Inf", unless=game.richer("axis", "infantry"))
    game.do("replace 2Inf")
    assert [game.forces.steps(id) for id in ("5Inf", "2Inf", "3Inf")] == [1, 2, 1]


def test_s11_a_ship_carries_what_it_can_lift_between_friendly_ports():
    game = drill("soviet movement", {"Novorossiysk": "BlackSeaFleet 72Rif 73Rif"})
    game.refuses("S11", "ship 72Rif, 73Rif to S2929", "can lift", unless="ship 72Rif to S2929")
    game.refuses(
        "S11", "ship 72Rif to S2724", "not a port of their side", unless=game.holding("soviet", "S2724")
    )
    game.refuses("S11", "move BlackSeaFleet to S2820", unless="move BlackSeaFleet to S2929")
    assert game.do("ship 72Rif to S2929").endswith("S2929 by BlackSeaFleet")
    assert game.at("72Rif") == game.at("BlackSeaFleet") == "S2929"


def test_s11_ships_lend_their_guns_to_the_defence():
    game = drill("axis combat", {"Sevastopol": "79Rif BlackSeaFleet", "S2928": "43Inf"})
    assert "against 10" in game.odds_of("S2929")


def test_s12_a_drop_is_sealed_and_must_be_launched_or_cancelled():
    game = drill("soviet reinforcement", {"Moscow": "1Abn SovT1 2Mil"}, "JUN 2")
    game.refuses("S12", "plan 2Mil at 4027", "in a port", unless="plan 1Abn at 4027")
    assert game.do("plan 1Abn at 4027") == "plan 1Abn"
    assert "4027" not in f"{game.save()} {game.told} {game.position()}"
    game.jump("soviet movement")
    game.refuses(
        "S12", "launch 1Abn", "no plan for this turn", unless=game.during("soviet movement", "JUL 1")
    )
    game.jump("soviet movement", "JUL 1")
    game.refuses("S12", "end", unless=game.after("cancel 1Abn"))
    saved = game.save()
    game.do("launch 1Abn")
    assert (game.at("1Abn"), game.holder("4027")) == ("4027", "soviet")
    game.restore(saved)
    game.do("cancel 1Abn", "end")
    assert game.at("1Abn") == "3922"


@pytest.mark.parametrize("sealed", ["S1524", "no hex", "2732"])
def test_s12_a_sealed_target_that_is_illegal_calls_the_drop_off(sealed):
    game = drill("soviet reinforcement", {"Moscow": "1Abn SovT1"}, "JUN 2")
    game.do("plan 1Abn at 4027")
    game.enclosure.secrets = dict.fromkeys(game.enclosure.secrets, sealed)
    game.jump("soviet movement", "JUL 1")
    game.do("launch 1Abn")
    assert "called off" in game.told
    assert game.at("1Abn") == "3922"


@pytest.mark.parametrize(("face", "end"), [(6, "S2723"), (3, "S2938")])
def test_s12_a_defended_beach_is_attacked_at_half_strength(face, end):
    stacks = {"Constanta": "RumanianFleet 2Inf", "S2723": "74Rif-"}
    game = drill("axis reinforcement", stacks, "JUN 2", points={"axis amphibious": 1})
    game.do("plan 2Inf at S2723")
    game.jump("axis movement", "JUL 1")
    game.do("launch 2Inf", "end")
    assert game.odds_of("S2723").startswith("4 against 3")
    game.do("attack S2723")
    fight(game, face)
    assert (game.at("2Inf"), game.forces.has("2Inf", "afloat"), game.breaches()) == (end, False, [])


def test_s13_works_take_time_and_need_supply():
    game = drill("soviet administrative", {"Moscow": "SovFort11"})
    game.refuses("S13", "build fort at 2630", "in supply", unless="build fort at 2728")
    game.refuses("S13", "build fort at S1325", "friendly", unless="build fort at S1322")
    game.refuses("S13", "build major fort at 4321", "grows from", unless=game.having({"4321": "SovFort12"}))
    game.refuses("S2", "build fort at 3922", unless=game.having({"stock": "SovFort11"}))
    game.do("build fort at 4321", "build major fort at 3922")
    assert not game.forces.has_work("4321", "fort")
    game.jump("soviet administrative", "JUL 2")
    assert (game.forces.has_work("4321", "fort"), game.forces.has_work("3922", "major fort")) == (True, False)
    game.jump("soviet administrative", "AUG 1")
    assert (game.forces.has_work("3922", "major fort"), game.at("SovFort11")) == (True, "stock")


@pytest.mark.parametrize(
    ("wings", "weather", "strength"),
    [("GerB6", "clear", 12), ("GerB6", "mud", 10), ("GerB6, GerB7, GerA1", "clear", 16)],
)
def test_s8_bombing_adds_up_to_the_ground_strength(wings, weather, strength):
    game = drill(
        "axis combat", {"S1621": "2Inf", "S1620": "60Rif", "Kharkov": "GerB6 GerB7 GerA1"}, weather=weather
    )
    assert game.odds_of(f"S1620 with 2Inf, {wings}").startswith(f"{strength} against 6")


def test_s8_only_the_two_best_fighters_intercept():
    stacks = {"S1621": "2Inf", "S1620": "60Rif SovField7 SovF8- SovF9 SovF10", "Kharkov": "GerB6"}
    assert (
        drill("axis combat", stacks)
        .odds_of("S1620 with 2Inf, GerB6")
        .endswith(". SovF9 and SovF10 will intercept.")
    )


def test_s8_a_wing_rebases_at_three_times_its_range():
    game = drill("axis movement", {"Kharkov": "GerF4"})
    game.refuses("S8", "move GerF4 to 4347", "can fly 15 hexes", unless="move GerF4 to S1333")


def test_s2_a_base_holds_four_wings():
    game = drill("axis movement", {"Kharkov": "GerF4", "Kursk": "GerF5 GerF6 GerB6 GerB7"})
    game.refuses("S2", "move GerF4 to S1124", "4 wings", unless=game.having({"Kiev": "GerB7"}))


def test_s9_interdiction_adds_at_most_two_points():
    game = drill("axis movement", {"Kharkov": "GerB6 GerB7", "S1619": "60Rif"})
    game.do("interdict S1620 with GerB6, GerB7")
    assert "(3 MP)" in game.during("soviet movement").after("move 60Rif to S1620").told


def test_s11_ships_no_more_than_double_a_defence():
    game = drill("axis combat", {"Sevastopol": "79Rif- BlackSeaFleet", "S2928": "43Inf"})
    assert "against 6" in game.odds_of("S2929")


def test_s11_enemy_troops_on_its_approach_close_a_port():
    game = drill("soviet movement", {"Rostov": "BlackSeaFleet"})
    sea = next(filter(game.map.is_water, game.grid.neighbours(game.at("BlackSeaFleet"))))
    game.having({"Taganrog": "2Inf"}).refuses("S11", f"move BlackSeaFleet to {sea}", "close", unless=game)


def test_s12_and_s13_nothing_is_begun_that_the_game_would_end_before():
    game = drill("soviet reinforcement", {"Moscow": "1Abn"}, "DEC 2")
    game.refuses(
        "S12", "plan 1Abn at 4027", "no turn left", unless=game.during("soviet reinforcement", "DEC 1")
    )
    game.jump("soviet administrative")
    game.refuses(
        "S13", "build fort at 4321", "would end", unless=game.during("soviet administrative", "DEC 1")
    )
