"""The scenario's special rules, 33.52 and 33.61 to 33.8."""

from fractions import Fraction

import pytest

from pbem.engine.bidding import with_bids
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS
from pbem.engine.nodes import Chance, Decision
from pbem.rules.wwm42 import caucasus, rail
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.scenario import TURNS
from pbem.rules.wwm42.state import ARMS, LENINGRAD, Account
from pbem.rules.wwm42.victory import result, victory_points
from tests.wwm42.drill import PACK, Drill, at_step, drill

FRONTIERS = {"Batum": "3Mtn 4Mtn", "S3513": "72Rif", "S3803": "73Rif"}


def test_33_52_the_frontier_garrisons_stay():
    game = drill("soviet movement", FRONTIERS | {"S3413": "74Rif"})
    game.refuses("33.52", "move 72Rif to S3413", "Turkey", unless=game.after("move 74Rif to S3513"))
    game.refuses("33.52", "move 73Rif to S3703", "Iran", unless="move 73Rif to S3804")
    game.do("move 74Rif to S3513")
    game.refuses("33.52", "rail 3Mtn to S3710", "mountain", unless=game.having({"S3513": "1Mtn"}))
    game.do("move 72Rif to S3413", "move 73Rif to S3804")


@pytest.mark.parametrize(("distance", "released"), [(6, False), (5, True)])
def test_33_52_an_axis_unit_within_five_hexes_releases_them(distance, released):
    start, end = f"S{34 - distance}14", f"S{35 - distance}14"
    game = drill("axis movement", FRONTIERS | {start: "2Geb"})
    assert game.grid.distance(end, "S3513") == distance
    game.do(f"move 2Geb to {end}")
    assert caucasus.is_released(game, "turkey") == released
    game.jump("soviet movement")
    assert ("move 72Rif to S3413" in game.offered("72Rif")) == released


def test_33_52_the_transport_is_repaired_at_the_end_of_the_soviet_jun_2_turn():
    game = at_step(6)
    game.jump("soviet combat", "JUN 1")
    game.do("end")
    assert game.at("TT") == "later"
    game.jump("soviet combat", "JUN 2")
    game.do("end")
    assert (game.at("TT"), game.forces.steps("TT")) == (game.map.hex("Batum"), 1)


def test_33_61_the_axis_railways_carry_five_corps_and_one_in_finland():
    stacks = {"Minsk": "2Inf 3Inf 4Inf", "Kiev": "5Inf 6Inf Blue", "Helsinki": "1Fin 2Fin"}
    game = drill("axis movement", stacks)
    game.do("rail 2Inf, 3Inf, 4Inf to 4030", "rail 5Inf, Blue to S1124")
    game.refuses("33.61", "rail 6Inf to S1124", "room left for 1/2", unless=drill("axis movement", stacks))
    game.do("rail 1Fin to 2432")
    game.refuses("33.61", "rail 2Fin to 2432", "Finnish front", unless=drill("axis movement", stacks))
    game.do("end")
    assert rail.capacity_left(game, rail.MAIN) == 5


def test_33_61_soviet_capacity_is_twelve_less_the_replacement_cities_lost():
    game = drill("soviet movement", {"Gorki": "1Rif 2Rif"}, railed={"network soviet": 18})
    assert rail.capacities(game)[rail.RUSSIAN] == 10
    game.refuses("33.61", "rail 1Rif, 2Rif to 3922", unless="rail 1Rif to 3922")
    game.do("rail 1Rif to 3922")
    game.give("axis", "Rostov", "Tula")
    assert rail.capacities(game)[rail.RUSSIAN] == 9
    game.give("soviet", "Rostov", "Kiev", "Kharkov")
    assert rail.capacities(game)[rail.RUSSIAN] == 12


def test_33_62_three_works_a_turn_and_two_forts():
    game = drill("axis administrative", {})
    game.do("build fort at S1324", "build fort at S1325")
    game.refuses("33.62", "build fort at S1326", "regular forts", unless="build airfield at S1326")
    game.do("build airfield at S1326")
    game.refuses("33.62", "build airfield at S1325", "3 works", unless=game.during("axis administrative"))
    game.jump("axis administrative", "JUN 2")
    game.do("build fort at S1326")


def test_33_63_the_baltic_fleet_stays_within_three_hexes_of_a_soviet_port():
    game = drill("soviet movement", {"Kronstadt": "BalticFleet"})
    reached = [order.split()[-1] for order in game.offered("BalticFleet")]
    assert max(game.grid.distance("2731", hex) for hex in reached) == 3
    game.refuses("33.63", "move BalticFleet to 2636", unless=game.holding("soviet", "Tallinn"))
    game.give("soviet", "Tallinn")
    game.do("move BalticFleet to 2636")


@pytest.mark.parametrize("face", range(1, 7))
def test_33_63_a_german_transport_near_a_soviet_port_is_damaged_on_a_6(face):
    game = drill("axis movement", {"Riga": "GermanFleet 2Inf"})
    game.do("ship 2Inf to 2737", "end")
    assert [roll.side for roll in game.node().rolls] == ["soviet"]
    game.dice(face)
    assert (game.at("2Inf"), game.forces.steps("GermanFleet")) == ("2737", 1 if face == 6 else 2)


def test_33_63_beyond_eight_hexes_there_is_no_roll():
    game = drill("axis movement", {"Königsberg": "GermanFleet 2Inf"})
    game.do("ship 2Inf to 3344", "end")
    assert game.node().side == "soviet"


def test_33_63_nothing_is_planned_before_jun_2():
    game = drill("soviet reinforcement", {"Moscow": "1Abn"})
    game.refuses("33.63", "plan 1Abn at 4027", unless=game.during("soviet reinforcement", "JUN 2"))
    game.jump("soviet reinforcement", "JUN 2")
    game.do("plan 1Abn at 4027")


@pytest.mark.parametrize(("side", "when"), [("axis", "JUL 1"), ("soviet", "OCT 1")])
def test_33_63_each_side_receives_one_amphibious_point(side, when):
    game, held = drill("axis movement", {}), []
    for turn in TURNS:
        game.jump(f"{side} income", turn)
        held.append(game.points(Account(side, "amphibious")))
    assert held == [int(n >= TURNS.index(when)) for n in range(14)]


def test_33_63_an_assault_spends_the_point():
    game = drill("axis reinforcement", {"Constanta": "RumanianFleet 2Inf"}, "JUN 2")
    game.do("plan 2Inf at S2723")
    game.jump("axis movement", "JUL 1")
    game.refuses("33.63", "launch 2Inf", "amphibious point", unless=game.richer("axis", "amphibious"))
    game.add_points(Account("axis", "amphibious"), 1)
    game.do("launch 2Inf")
    assert (game.at("2Inf"), game.holder("S2723"), game.points(Account("axis", "amphibious"))) == (
        "S2723",
        "axis",
        0,
    )


@pytest.mark.parametrize(("face", "weather"), [(3, "clear"), (4, "mud")])
def test_33_64_a_die_gives_the_weather_where_the_table_leaves_a_doubt(face, weather):
    game = drill("weather", {}, "JUL 1")
    assert not game.rolls()
    game.jump("weather", "OCT 1")
    game.dice(face)
    assert game.position().tracks == {"month": "OCT 1", "weather": weather}


@pytest.mark.parametrize(
    ("unit", "inside", "outside"),
    [
        ("1Fin", ["Helsinki", "Petrozavodsk", "Leningrad"], ["Archangel", "Pskov", "Königsberg"]),
        ("1Rum", ["Bucharest", "Orel", "Stalingrad"], ["Bryansk", "Warsaw"]),
        ("1Hun", ["Warsaw", "Vitebsk", "Stalingrad"], ["3832", "Bucharest"]),
        ("Slovak", ["Warsaw", "Vitebsk", "Odessa"], ["3832", "Bucharest"]),
        ("1Ita", ["Bucharest", "Archangel", "Königsberg"], ["Helsinki"]),
        ("Blue", ["Bucharest", "Leningrad"], ["Viipuri"]),
    ],
)
def test_33_65_each_minor_ally_has_its_area(unit, inside, outside):
    game = at_step(1)
    bans = [area_ban(game, unit, game.map.hex(spot)) for spot in (*inside, *outside)]
    assert [ban and ban.rule for ban in bans] == [None] * len(inside) + ["33.65"] * len(outside)


def test_33_65_binds_moves_trains_attacks_and_bases_but_not_missions():
    game = drill("axis movement", {"Orel": "1Rum 2Inf RumB1", "4523": "1Rif"})
    game.refuses("33.65", "move 1Rum to 4524", unless="move 2Inf to 4524")
    game.refuses("33.65", "move RumB1 to 4526", unless="move RumB1 to S1124")
    game.jump("axis combat")
    game.refuses("33.65", "attack 4523 with 1Rum, 2Inf", unless="attack 4523 with 2Inf")
    game.do("attack 4523 with 2Inf, RumB1")
    drill("axis movement", {"Kursk": "2Rum 2Inf"}).refuses(
        "33.65", "rail 2Rum to 4526", unless="rail 2Inf to 4526"
    )


def lend_lease(*lost, roll=0):
    """The infantry, armour and air points that it brings in September."""
    game = drill("axis movement", {})
    game.give("axis", *lost)
    game.jump("soviet income", "SEP 1")
    before = [game.points(Account("soviet", arm)) for arm in ARMS]
    assert bool(game.rolls()) == bool(roll)
    if roll:
        assert game.node().rolls[0].side == "axis"
        game.dice(roll)
    else:
        before = [int(game.pack.charts["replacements"].cell("SEP", f"Soviet {arm}")) for arm in ARMS]
    return [game.points(Account("soviet", arm)) - had for arm, had in zip(ARMS, before, strict=True)]


def test_33_66_one_route_severed_halves_armour_and_air_and_both_stop_all():
    assert lend_lease(roll=1) == lend_lease("Archangel", "Baku", roll=1) == [1, 3, 2]
    assert lend_lease("1027", "Archangel") == lend_lease("Baku", "Tiflis", roll=1) == [1, 2, 1]
    assert lend_lease("1027", "Archangel", "Baku", "Tiflis") == [0, 0, 0]


def test_33_66_u_boats_sink_an_armour_point_on_a_5_or_6_after_any_halving():
    losses = [3 - lend_lease(roll=face)[1] for face in range(1, 7)]
    assert losses == [0, 0, 0, 0, 1, 1]
    assert lend_lease("Baku", "Tiflis", roll=5) == [1, 1, 1]
    hit = Fraction(sum(losses), 6)
    assert (6 * hit, round(1000 * (1 - hit) ** 6)) == (2, 88)


def test_33_66_u_boats_roll_monthly_from_july():
    game, rolled = drill("axis movement", {}), []
    for turn in TURNS:
        game.state.is_rolling = False
        game.jump("soviet income", turn)
        rolled += [turn] * len(game.rolls())
    assert rolled == ["JUL 1", "AUG 1", "SEP 1", "OCT 1", "NOV 1", "DEC 1"]


def test_33_67_where_partisans_may_go():
    game = drill(
        "soviet administrative", {"pool": "Partisan1 Partisan2 Partisan3 Partisan4", "Minsk": "2Inf"}
    )
    for hex, why in (
        ("3922", "Axis holds"),
        ("4347", "Soviet Union"),
        ("4237", "Axis unit"),
        ("4236", "zone"),
    ):
        game.refuses("33.67", f"place Partisan1 at {hex}", why, unless="place Partisan1 at 3939")
    game.refuses("33.67", "place Partisan1, Partisan2 at 3939", "alone", unless="place Partisan1 at 3939")
    game.do("place Partisan1 at 3939")
    game.refuses(
        "33.67", "place Partisan2 at 3938", "next to each other", unless=game.having({"4632": "Partisan1"})
    )
    game.refuses("33.67", "place Partisan2 at 3340", "border of 1939", unless="place Partisan2 at 3234")
    game.do("place Partisan2 at 4632")
    game.refuses(
        "33.67", "place Partisan3 at 4030", "half of the partisans", unless="place Partisan3 at S1333"
    )
    game.do("place Partisan3 at S1343")
    game.refuses("33.67", "end", unless=game.after("place Partisan4 at S1333"))
    game.do("place Partisan2 at 4030", "place Partisan4 at 4732", "end")


def test_33_67_a_partisan_interdicts_as_two_bombing_factors():
    for stacks, order in (
        ({"S1325": "Partisan1"}, ""),
        ({"Voronezh": "SovB1"}, "interdict S1325 with SovB1"),
    ):
        game = drill("soviet movement", {"S1326": "2Inf"} | stacks)
        if order:
            game.do(order)
        game.jump("axis movement")
        game.do("move 2Inf to S1325")
        assert "(2 MP)" in game.told


def test_33_67_partisans_do_not_move_and_must_leave_an_axis_hex_or_zone():
    game = drill("soviet movement", {"S1327": "2Inf", "S1326": "Partisan1", "S1324": "Partisan2"})
    game.having({"S1326": "1Rif"}).refuses("S3", "move Partisan1 to S1325", unless="move 1Rif to S1325")
    game.jump("axis movement")
    game.do("move 2Inf to S1326 S1325")
    assert (game.at("Partisan1"), game.at("Partisan2")) == ("pool", "S1324")
    game.jump("soviet administrative")
    assert game.at("Partisan2") == "pool"


def test_33_68_zones_of_control_out_of_and_into_the_pocket_are_limited():
    game = drill("axis movement", {"Leningrad": "8Rif", "2729": "2Inf"})
    assert not game.enemy_zoc("axis")
    assert {"2830", "2729"} <= game.any_enemy_zoc("axis")
    assert "2728" in game.enemy_zoc("soviet")
    assert "2630" in game.any_enemy_zoc("soviet") - set(game.enemy_zoc("soviet"))


@pytest.mark.parametrize(
    ("hex", "account"), [("2630", "account leningrad infantry"), ("2728", "account soviet infantry")]
)
def test_33_68_losses_in_the_pocket_go_to_leningrad(hex, account):
    game = drill("axis combat", {hex: "8Rif-", "2729": "1Pz 8Pz"})
    game.do(f"attack {hex}", "end")
    game.resolve([(6,)])
    game.results.settle()
    assert (game.at("8Rif"), game.state.points) == ("eliminated", {account: 1})


def test_33_68_leningrads_points_are_spent_in_the_pocket_alone():
    stacks = {"2630": "8Rif-", "Moscow": "9Rif-", "eliminated": "10Rif"}
    game = drill("soviet reinforcement", stacks, points={"leningrad infantry": 3})
    game.refuses("S10", "replace 9Rif", unless="replace 8Rif")
    game.refuses("S10", "place 10Rif at 3922", unless="place 10Rif at 2730")
    game.do("replace 8Rif", "place 10Rif at 2730")
    assert game.points(LENINGRAD) == 0


@pytest.mark.parametrize(("turn", "has_bonus"), [("JUN 2", False), ("JUL 1", True)])
def test_33_69_soviet_armour_has_no_bonus_before_jul_1(turn, has_bonus):
    game = drill("soviet combat", {"S1620": "3Tk", "S1621": "2Inf"}, turn)
    assert ("+1 for armour" in game.odds_of("S1621")) == has_bonus
    game.jump("axis combat")
    assert ("-1 for defending armour" in game.odds_of("S1620")) == has_bonus


def test_33_7_a_city_scores_in_full_if_held_and_at_half_if_cut_off():
    game = drill("axis movement", {})
    scores = []
    for side, spots in (
        ("axis", ["Taganrog"]),
        ("axis", ["Leningrad"]),
        ("axis", ["Gorki"]),
        ("axis", game.grid.neighbours(game.map.hex("Moscow"))),
        ("soviet", ["Warsaw"]),
    ):
        before = victory_points(game)
        game.give(side, *spots)
        scores.append(victory_points(game) - before)
    assert scores == [Fraction(1, 2), 2, 1, 3, -1]


@pytest.mark.parametrize(
    ("score", "winner", "level"),
    [
        ("57/2", "soviet", "decisive"),
        ("61/2", "soviet", "decisive"),
        ("31", "soviet", "marginal"),
        ("77/2", "soviet", "marginal"),
        ("39", "axis", "marginal"),
        ("93/2", "axis", "marginal"),
        ("47", "axis", "decisive"),
    ],
)
def test_33_7_levels_of_victory_drop_the_fraction(score, winner, level, monkeypatch):
    monkeypatch.setattr("pbem.rules.wwm42.victory.victory_points", lambda game: Fraction(score))
    game = at_step(6)
    outcome = game.worded(result(game))
    assert outcome.winner == winner
    assert level in outcome.reason


@pytest.mark.parametrize(
    ("shown", "winner"),
    [({}, "soviet"), ({"host": 28, "guest": 9}, "axis"), ({"host": 9, "guest": 29}, "soviet")],
)
def test_33_7_and_33_8_the_game_ends_with_dec_2_and_a_bid_is_won_by_equalling_it(shown, winner):
    game = at_step(6)
    game.state.bids.shown = shown
    game.jump("soviet combat", "DEC 2")
    game.do("end")
    assert game.node().winner == winner
    assert "scores 28 victory points" in game.node().reason


@pytest.mark.parametrize(
    ("host", "guest", "die", "seats"),
    [
        (36, 35, 0, "axis soviet"),
        (30, 35, 0, "soviet axis"),
        (35, 35, 3, "axis soviet"),
        (35, 35, 4, "soviet axis"),
    ],
)
def test_33_8_the_higher_bidder_plays_the_axis_and_a_die_settles_a_tie(host, guest, die, seats):
    game, enclosures = with_bids(Drill)(PACK, "1"), {"host": Enclosure(), "guest": Enclosure()}
    game.start(BIDDERS)
    game.refuses("33.8", "auto", unless=at_step(1))
    for bidder, order in (("guest", f"bid {guest}"), ("host", f"bid {host}")):
        assert game.order(order, enclosures[bidder]).order == "bid"
    assert b"35" not in game.save().partition(b'"bids"')[2]
    while isinstance(node := game.node(), Decision) and (order := game.automatic(Enclosure())):
        game.order(order, enclosures[node.side])
    assert isinstance(node, Chance) == bool(die)
    if die:
        game.dice(die)
    assert (game.state.seats, game.node().side, game.state.bids.winning) == (
        seats.split(),
        "axis",
        max(host, guest),
    )
