"""The figures that can be worked out from the scenario's text."""

from fractions import Fraction
from itertools import combinations, pairwise

from pbem.engine.nodes import Over
from pbem.rules.tallinn41 import victory
from tests.tallinn41.drill import PACK, drill

RING = ["B2104", "B2105", "B2206", "B2305", "B2304", "B2303", "B2302"]
GRID = PACK.map.grid


def test_nine_turns_with_seven_weather_rolls_and_eight_for_readiness_and_the_garrison():
    game = drill("weather", {"B2204": "Sailors", "flown": "JG54"}, {"Sailors": "garrison"})
    turns = {"Weather": [], "Readiness": [], "Garrison": []}
    while not isinstance(game.node(), Over):
        if game.deciding:
            game.do("end")
            continue
        assert {roll.faces for roll in game.node().rolls} == {10}
        turns[game.asked[0].split()[0]].append(game.state.turn)
        game.dice(8)
    assert turns == {"Weather": [*range(30, 37)], "Readiness": [*range(29, 37)], "Garrison": [*range(29, 37)]}


def test_the_chance_that_the_die_has_released_the_garrison():
    held, percentages = Fraction(1), []
    for turn in range(29, 37):
        games = [
            drill("garrison", {"B2204": "Sailors"}, {"Sailors": "garrison"}, turn=turn) for _ in range(10)
        ]
        for die, game in enumerate(games, 1):
            game.dice(die)
        held *= Fraction(sum(game.forces.has("Sailors", "garrison") for game in games), 10)
        percentages.append(round(float(1 - held) * 100, 1))
    assert percentages == [30.0, 51.0, 65.7, 76.0, 83.2, 88.2, 91.8, 94.2]


def test_exactly_21_pairs_of_hexes_near_tallinn_force_the_evacuation():
    land = [hex for hex in GRID.within("B2204", 2) if hex != "B2204" and "water" not in PACK.map.terrain(hex)]
    game, triggers = drill("soviet movement", {}), set()
    for pair in combinations(land, 2):
        game.state.outcome = None
        game.forces.put("151/61", pair[0])
        game.forces.put("162/61", pair[1])
        victory.check_evacuation(game)
        if game.state.outcome:
            triggers.add(frozenset(pair))
    assert len(triggers) == 21
    assert set().union(*triggers) == set(RING)


def test_the_ring_is_a_chain_from_shore_to_shore_within_the_kbf_hqs_range():
    assert all(b in GRID.neighbours(a) for a, b in pairwise(RING))
    assert [GRID.distance("B2204", hex) for hex in RING] == [1, 2, 2, 2, 1, 1, 2]
    game = drill("soviet movement", {"B2204": "KBF"})
    assert [game.commanders(hex) for hex in RING] == [["KBF"]] * 7
    inside = game.board.spread(["B2204"], lambda _, hex: hex not in RING and hex not in game.map.sea)
    assert set(inside) == {"B2204", "B2205"}


def test_every_port_is_on_the_sea_and_has_its_printed_capacity():
    game = drill("soviet movement", {})
    assert all(game.map.sea & set(GRID.neighbours(port)) for port in game.map.ports)
    assert [game.charts.capacity(kind) for kind in ("anchorage", "minor-port", "major-port")] == [
        10,
        15,
        None,
    ]


def test_a_group_called_on_gt36_never_arrives():
    game = drill("soviet reinforcement", {}, turn=36)
    assert game.offered("call") == []
    game.do("call hango")
    assert "too late for it to arrive" in game.log
    game.jump("turn-end")
    assert (game.node().winner, game.at("270/8")) == ("soviet", "hango")
