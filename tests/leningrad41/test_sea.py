"""Naval transport and landings."""

import pytest

from pbem.rules.leningrad41.state import AUG_I, AUG_II, JUL_I, JUN_II
from pbem.rules.leningrad41.victory import points
from tests.leningrad41.drill import REAL, drill


def afloat(side, stacks, **terms):
    return drill(f"{side} movement", stacks, pack=REAL, **terms)


def test_28_a_soviet_transport_carries_three_res_between_ports():
    game = afloat("soviet", {"0711": "NT1 16R 1Mar", "0811": "10R"})
    game.refuses("28", "sail 10R to 2A:0931", "from one port", unless=game.but(at={"10R": "0711"}))
    game.refuses("28C1", "sail 16R, 1Mar to 2A:0931", unless=game.but(at={"NT2": "0711"}))
    game.do("sail 16R to 2A:0931", "end")
    game.dice(6)
    assert game.at("16R") == game.at("NT1") == "2A:0931"


def test_28_a_ship_that_turns_back_keeps_its_cargo_in_port():
    game = afloat("soviet", {"0711": "NT1 16R"})
    game.do("sail 16R to 2A:0931", "end")
    game.dice(1)
    assert game.at("16R") == game.at("NT1") == "0711"


def test_28_ships_flee_a_captured_port_with_a_hit():
    game = afloat("axis", {"0711": "Gorky", "0811": "1Inf"})
    game.do("move 1Inf to 0711")
    assert (game.at("Gorky"), game.fleet.steps("Gorky")) == ("0814", 1)


def test_28c1_the_axis_has_as_many_transports_as_it_rolls_but_four_at_most():
    counts = []
    for roll in range(1, 7):
        game = drill("axis transports", {"1030": "1Inf"})
        game.dice(roll)
        counts.append(game.state.transports)
    assert (counts, sum(counts) / 6) == ([1, 2, 3, 4, 4, 4], 3)


def test_28c1_each_transport_is_used_once():
    game = afloat("axis", {"2224": "1Inf 11Inf"}, axis="1724", transports=1)
    game.do("sail 1Inf to 1724")
    game.refuses("28C1", "sail 11Inf to 1724", unless=game.but(transports=1))


@pytest.mark.parametrize("unit", ["25Cav", "47Art", "202Mot"])
def test_28c2b_some_units_may_be_shipped_but_make_no_landing(unit):
    game = afloat("soviet", {"0711": f"NT1 {unit}"}, axis="0814")
    game.refuses("28C2b", f"sail {unit} to 0814", unless=game.but(owners={}))
    game.do(f"sail {unit} to 2A:0931")


@pytest.mark.parametrize(("units", "strength"), [("16R", "1"), ("16R 1Mar", "2")])
def test_28c2b_marines_land_at_half_and_others_at_a_quarter(units, strength):
    game = afloat("soviet", {"0711": f"NT1 NT2 {units}", "0814": "InfRgt1"})
    game.do(f"sail {units.replace(' ', ', ')} to 0814", "end")
    game.dice(*[6] * len(game.asked))
    assert game.odds_of("0814").startswith(f"{strength} to 1 is")


def test_28c2b_a_landing_that_does_not_clear_its_hex_is_lost():
    game = afloat("soviet", {"0711": "NT1 16R", "0814": "InfRgt1"})
    game.do("sail 16R to 0814", "end")
    game.dice(6)
    game.do("end")
    game.dice(3)
    assert "attacker stopped" in game.log
    assert game.at("16R") == "eliminated"


@pytest.mark.parametrize("goal", ["1815", "1118"])
def test_31l2_from_jul_i_saaremaa_bars_axis_ships(goal):
    game = afloat("axis", {"2224": "1Inf"}, transports=1, turn=JUL_I)
    game.refuses("31L2", f"sail 1Inf to {goal}", unless=game.but(turn=JUN_II))


def test_31l2_once_the_island_has_been_axis_the_way_stays_open():
    island = afloat("axis", {}).map.saaremaa
    rest = [hex for hex in island if hex != "1B:1118"]
    start = next(hex for hex in rest if hex in REAL.map.grid.neighbours("1B:1118"))
    game = afloat("axis", {"2224": "1Inf", start: "667Pio"}, axis=" ".join(rest), transports=1)
    game.refuses("31L2", "sail 1Inf to 1815", unless=game.after("move 667Pio to 1118"))
    game.do("move 667Pio to 1118")
    del game.state.owners[start]
    game.do("sail 1Inf to 1815")


@pytest.mark.parametrize(
    ("turn", "goal", "earned"), [(AUG_I, "2A:0931", 8), (AUG_II, "2A:0931", 0), (AUG_I, "2A:0832", 0)]
)
def test_37b_each_transport_that_runs_from_tallinn_to_leningrad_on_aug_i(turn, goal, earned):
    game = afloat("soviet", {"0711": "NT1 NT2 NT3 DD1"}, turn=turn)
    game.do(f"sail NT1, NT2, NT3, DD1 to {goal}", "end")
    game.dice(6, 6, 1, 6)
    assert points(game, "soviet") == earned


@pytest.mark.parametrize(("ship", "earned"), [("Kirov", 1), ("Marat", 1), ("DD1", 0), ("NT1", 0)])
def test_37b_each_battleship_and_cruiser_sunk(ship, earned):
    game = drill("axis air", {"0814": ship, "1815": "Ju88-1"}, pack=REAL)
    game.fleet.set_losses(ship, REAL.unit[ship].steps - 1)
    game.do("fly ships 0814 with Ju88-1", "end")
    while game.at(ship) == "0814":
        game.dice(12 if game.asked[0].startswith("AA") else 6)
    assert points(game, "axis") == earned


@pytest.mark.parametrize(("ships", "defence"), [("Kirov", 6), ("Kirov Marat", 8)])
def test_28_gunfire_at_most_doubles_the_defence(ships, defence):
    game = drill("axis combat", {"0711": f"16R {ships}", "0811": "1Inf"}, pack=REAL)
    assert game.odds_of("0711").startswith(f"8 to {defence} is")
