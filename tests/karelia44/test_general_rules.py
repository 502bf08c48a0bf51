"""Rules 1.1 to 1.8."""

from pbem.engine.hexwar.paths import MP
from pbem.rules.karelia44.supply import supplied
from tests.karelia44.drill import DRILL, GUARDS, RIFLES, drill, with_cell

ASKING = {"standing": "off"}


def test_1_1_an_overstack_is_warned_of_and_disorganized_when_the_player_turn_ends():
    game = drill("soviet movement", {"25.05": RIFLES[:3], "25.04": RIFLES[3:5], "27.04": RIFLES[5]})
    game.do("move 14/72 to 25.05", "move 187/72 to 25.04")
    assert "25.05 holds 4 units" in game.log
    assert not game.marked("dg")
    game.do("end turn")
    assert game.marked("dg") == set(RIFLES[:4])


def test_1_1_an_overstack_is_disorganized_as_it_fights():
    game = drill("soviet combat", {"25.05": RIFLES[:4], "25.06": ("1/10", "58/10", "7/2", "49/2")})
    game.do("attack 25.06")
    assert "8 against 10" in game.log
    assert len(game.marked("dg")) == 8


def test_1_1_no_overrun_starts_from_an_overstack():
    game = drill("soviet movement", {"25.05": RIFLES[:3], "25.03": "1Tk", "25.06": "9/10"})
    game.refuses("1.1", "overrun 25.06 with 1Tk via 25.05", unless=game.but({RIFLES[0]: "25.01"}))
    assert "25.05" not in game.do("overrun 25.06 with 1Tk").split()[-1]


def test_1_2_a_unit_flips_keeps_its_back_and_dies():
    game = drill("soviet combat", {"25.05": ("1/10", "Er20/10", "9/10")})
    seen = []
    for _ in range(3):
        seen.append(game.forces.factors("1/10")[:2])
        game.lose_step("1/10")
    assert seen == [(3, 5), (2, 3), (2, 3)]
    game.lose_step("Er20/10")
    game.lose_step("9/10")
    assert [game.at(id) for id in ("1/10", "Er20/10", "9/10")] == ["eliminated", "25.05", "eliminated"]


def test_1_3a_each_unit_pays_its_own_column():
    game = drill("soviet movement", {"40.04": ("1Tk", RIFLES[0]), "48.04": ("152Tk", RIFLES[1])})
    game.do("move 1Tk to 40.05", "move 381/109 to 40.05", "move 456/109 to 48.05")
    assert [line[-7:] for line in game.log.splitlines()[-3:]] == ["(4 MP).", "(2 MP).", "(4 MP)."]
    assert game.do("move 152Tk to 48.05") != "move 152Tk to 48.05"


def test_1_3a_water_is_closed_but_for_a_road():
    game = drill("soviet movement", {"44.04": RIFLES[0], "20.14": RIFLES[1], "21.15": RIFLES[2]})
    game.refuses("1.3a", "move 381/109 to 44.05", "lake or sea", unless="move 381/109 to 44.03")
    game.do("move 456/109 to 20.15")


def test_1_3b_a_zone_of_control_costs_one_more_and_stops_nobody():
    game = drill("soviet movement", {"25.04": RIFLES[:2], "25.06": "1/10"})
    game.refuses(
        "SCS movement", "move 381/109 to 25.05 26.05 26.06", "costs 6 MP", unless=game.but({"1/10": "25.15"})
    )
    game.do("move 381/109 to 25.05 26.05 27.05")
    assert "(5 MP)" in game.log


def test_1_3c_an_overrun_takes_terrain_of_three_points():
    stacks = {"40.03": "1Tk", "40.05": "9/10", "46.04": "152Tk", "46.05": "15/2"}
    game = drill("soviet movement", stacks)
    game.refuses(
        "1.3c",
        "overrun 40.05 with 1Tk",
        unless=drill("soviet movement", stacks, pack=with_cell(DRILL, "terrain", "marsh", "Motorized", "3")),
    )
    assert game.do("overrun 46.05 with 152Tk") == "overrun 46.05 with 152Tk"


def test_1_3c_an_overrun_costs_two_points():
    game = drill("soviet movement", {"25.02": GUARDS[0], "25.03": GUARDS[1:], "25.06": "1/10"})
    game.refuses(
        "SCS movement", "overrun 25.06 with 129/45Gd", "2 MP due", unless=game.but({GUARDS[0]: "25.03"})
    )
    assert game.do("overrun 25.06 with 131/45Gd") == "overrun 25.06 with 131/45Gd via 25.04 25.05"


def test_1_4a_a_finn_traces_until_he_is_cut_off():
    ring = {"25.16": RIFLES[0], "25.14": RIFLES[1]}
    assert supplied(drill("finnish combat", {"25.15": "1/10", "25.16": RIFLES[0]}), "finnish")["1/10"]
    assert drill("finnish supply", {"25.15": "1/10", **ring}).marked("oos") == {"1/10"}


def test_1_4b_soviet_units_need_an_hq_that_is_itself_supplied():
    army = {"20.05": "21HQ", "25.05": RIFLES[0]}
    assert not drill("soviet supply", army).marked("oos")
    assert drill("soviet supply", {"20.01": RIFLES[0]}).marked("oos") == {RIFLES[0]}
    cut = drill("soviet supply", army | {"20.04": "1/10", "20.06": "58/10"})
    assert cut.marked("oos") == {"21HQ", RIFLES[0]}


def test_1_4c_out_of_supply_halves_and_silences():
    marks = dict.fromkeys((RIFLES[0], "Arty1", "1/10"), "oos")
    game = drill("soviet barrage", {"25.05": (RIFLES[0], "Arty1", "Arty2"), "25.06": "1/10"}, marks)
    game.refuses("1.4c", "barrage 25.06 with Arty1", unless=game.but(unmarked="Arty1"))
    game.do("barrage 25.06 with Arty2")
    assert game.allowance(RIFLES[0]) == 5 * MP // 2
    assert game.odds_of("25.06").startswith("2 against 2 1/2")


def test_1_4d_soviet_sources_are_the_routes_that_leave_south_of_the_mlr():
    assert drill("soviet combat", {}).map.sources["soviet"] == ["20.01", "30.01", "60.01"]


def test_1_4e_finnish_sources_are_the_routes_that_leave_north_and_west():
    assert drill("soviet combat", {}).map.sources["finnish"] == ["1.25", "20.35", "30.35", "60.35"]


def test_1_5a_dg_halves_and_takes_away_zone_overrun_and_exploitation():
    marks = {"1Tk": "dg", "1/10": "dg oos"}
    game = drill("soviet movement", {"25.05": ("1Tk", "152Tk"), "25.06": "1/10"}, marks)
    assert not game.enemy_zoc("soviet")
    assert game.allowance("1Tk") == 5 * MP
    assert game.odds_of("25.06").startswith("9 against 1 1/4")
    game.refuses("1.5a", "overrun 25.06 with 1Tk", unless=game.but(unmarked="1Tk"))
    game.enter("soviet exploitation")
    game.refuses("1.5a", "move 1Tk to 25.04", unless=game.but(unmarked="1Tk"))
    game.do("overrun 25.06 with 152Tk")


def test_1_5a_dg_is_not_catching():
    game = drill("soviet movement", {"25.05": "1Tk", "25.04": "152Tk"}, {"1Tk": "dg"})
    game.do("move 152Tk to 25.05")
    assert game.marked("dg") == {"1Tk"}


def test_1_5b_only_the_phasing_side_recovers():
    game = drill("soviet clean-up", {"25.05": "1Tk", "25.15": "1/10"}, {"1Tk": "dg oos", "1/10": "dg"})
    assert (game.marked("dg"), game.marked("oos")) == ({"1/10"}, {"1Tk"})


def test_1_6a_guns_reach_four_hexes_with_no_spotter():
    game = drill("soviet barrage", {"25.02": "Arty1", "25.01": "Arty2", "25.06": "1/10"})
    game.refuses("1.6a", "barrage 25.06 with Arty2", "5 hexes", unless=game.but({"Arty2": "25.02"}))
    game.refuses("1.6a", "barrage 25.05 with Arty1", "no enemy", unless=game.but({"1/10": "25.05"}))
    assert game.do("barrage 25.06") == "barrage 25.06 with Arty1"


def test_1_6a_guns_neither_attack_nor_control():
    game = drill("soviet combat", {"25.05": ("Arty1", RIFLES[0]), "25.06": "9/10"})
    assert not game.enemy_zoc("soviet")
    game.refuses("1.6a", "attack 25.06 with Arty1, 381/109", unless="attack 25.06 with 381/109")
    game.do("attack 25.06 with 25.05")
    assert "4 against 1" in game.log


def test_1_6a_a_massive_barrage_needs_a_spotter():
    game = drill("offensive", {"25.05": "Arty1", "25.06": "1/10", "25.07": "58/10"})
    game.do("offensive", "massive 25.06")
    game.refuses("1.6a", "massive 25.07", unless=game.but({"Arty1": "25.08"}))


def test_1_6b_a_gun_fires_once_and_a_hex_is_hit_once():
    game = drill(
        "soviet barrage", {"25.04": ("Arty1", "Arty2"), "25.06": "1/10", "25.07": "58/10"}, {"Arty2": "dg"}
    )
    game.do("barrage 25.06 with Arty1")
    game.refuses("1.6b", "barrage 25.07 with Arty1", unless=game.but(fought=[]))
    game.refuses("1.6b", "barrage 25.06 with Arty2", unless="barrage 25.07 with Arty2")
    game.do("barrage 25.07 with Arty2")
    assert "strength 4, column 1-4" in game.log


def test_1_6c_only_the_vt_and_vkt_lines_blunt_a_barrage():
    for hex, gun, is_hit in (("25.10", "25.08", True), ("25.20", "25.18", False), ("25.30", "25.28", False)):
        game = drill("soviet barrage", {gun: "Arty1", hex: "1/10"})
        game.do(f"barrage {hex}", "roll")
        game.dice(7)
        assert game.forces.has("1/10", "dg") == is_hit


def test_1_6d_the_owner_picks_any_unit_for_a_barrage_loss():
    game = drill(
        "soviet barrage", {"25.04": "Arty1", "25.06": ("1/10", "9/10"), "25.07": "58/10"}, options=ASKING
    )
    game.do("barrage 25.06", "end")
    game.dice(12)
    assert game.deciding == "finnish"
    game.refuses("SCS losses", "lose 58/10", unless="lose 1/10")
    game.do("lose 9/10")
    assert (game.at("9/10"), game.marked("dg")) == ("eliminated", {"1/10"})


def test_1_7_the_printed_example_and_a_tie():
    for dice, air in (((6, 3), {"soviet": 3}), ((1, 3), {}), ((1, 6), {"finnish": 1})):
        game = drill("air", {})
        game.dice(*dice)
        assert game.state.air == air


def test_1_7_a_point_shifts_one_column_and_two_is_the_most():
    stacks = {"25.05": RIFLES[:3], "25.06": "1/10", "35.05": GUARDS, "35.06": "58/10"}
    game = drill("soviet combat", stacks, air={"soviet": 3})
    game.refuses("1.7", "attack 25.06 air 3", unless="attack 25.06 air 2")
    game.do("attack 25.06 air 2")
    assert "column 2:1, 2R for air: 4:1" in game.log
    game.refuses("1.7", "attack 35.06 air 2", "1 air point left", unless=game.but(air={"soviet": 2}))
    game.do("attack 35.06 air 1")
    assert game.state.air == {"soviet": 0}


def test_1_7_the_defender_uses_his_points_before_the_dice():
    game = drill(
        "finnish combat", {"25.05": RIFLES[0], "25.06": ("1/10", "58/10")}, None, ASKING, air={"soviet": 3}
    )
    game.refuses("1.7", "attack 25.05 air 1", unless=game.but(air={"finnish": 3}))
    game.do("attack 25.05", "end")
    assert game.deciding == "soviet"
    game.refuses("1.7", "move 381/109 to 25.04", unless=game.but(phase="soviet movement"))
    game.do("air 1", "roll")
    game.dice(7)
    assert "column 2:1, 1L for air: 1:1. Rolled 7" in game.log


def test_1_7_points_are_not_saved():
    assert drill("boss", {}, air={"soviet": 3}).state.air == {}


def test_1_8_only_capable_units_that_are_free_exploit():
    game = drill("soviet exploitation", {"25.02": ("1Tk", RIFLES[0]), "35.05": "152Tk", "35.06": "1/10"})
    game.refuses("1.8", "move 381/109 to 25.03", unless="move 1Tk to 25.03")
    game.refuses(
        "1.8", "move 152Tk to 35.04", unless=game.but({"1/10": "35.08"}, phase="soviet exploitation")
    )
    game.do("move 1Tk to 15.02")
