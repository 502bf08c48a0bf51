"""The terrain chart, and the sections `movement`, `zones`, `stacking` and `exit`."""

import pytest

from tests.hex.drill import TERRAIN, chart, drill

ROAD = "road,0301 0302 0303 0304 0305 0306 0307 0308"
WOODS = "0302-0308,woods"


def terrain(*rows):
    """The usual chart with these rows in place of its own."""
    lines = {line.split(",")[0]: line for line in (*TERRAIN.splitlines(), *rows)}
    return chart("terrain", "\n".join(lines.values()))


def test_a_unit_moves_its_allowance_once_and_the_enemys_not_at_all():
    game = drill('movement.rule = "5.0"', a="4-3 @0301", r="4-3 @0801")
    game.refuses("5.0", "move a to 0305", "has 3 MP", unless="move a to 0304")
    game.refuses("", "move r to 0802", "not a Blue unit", unless="move a to 0302")
    before = game.copy()
    game.do("move a to 0302")
    game.refuses("5.0", "move a to 0303", "already moved", unless=before)


@pytest.mark.parametrize(
    ("rules", "rows", "map", "cost"),
    [
        ("", (), {"hexes": "0302,woods"}, 2),
        ("", (), {"hexes": "0302,lake"}, None),
        ("", (), {"hexes": '0302,"woods, hill"'}, 2),
        ('movement.mixed_hex = "sum"', (), {"hexes": '0302,"woods, hill"'}, 3),
        ("", ("Hill + woods,4,-",), {"hexes": '0302,"woods, hill"'}, 4),
        ("", (), {"hexes": "0302,woods", "routes": ROAD}, 0.5),
        ("", ("Road,max 2,-", "Woods,3,-"), {"hexes": "0302,woods", "routes": ROAD}, 2),
        ("", ("Road,max 2,-",), {"routes": ROAD}, 1),
        ("", ("Woods,road,-", "Road,open,-"), {"hexes": "0302,woods", "routes": ROAD}, 1),
        ("", ("Woods,road,-",), {"hexes": "0302,woods", "routes": "rail,0301 0302"}, None),
        ("", ("Woods,road,-",), {"hexes": "0301,woods", "routes": "road,0301 0201"}, None),
        ("", (), {"hexsides": "stream,0301 0302"}, 2),
        ("", (), {"hexsides": "river,0301 0302"}, None),
        ("", (), {"hexsides": "river,0301 0302; bridge,0301 0302"}, 1),
        ("", ("Bridge,+1 open,-",), {"hexsides": "river,0301 0302; bridge,0301 0302"}, 2),
        ("", (), {"hexsides": "river,0301 0302", "routes": ROAD}, 0.5),
        ('movement.roads_bridge = "no"', (), {"hexsides": "river,0301 0302", "routes": ROAD}, None),
        ("movement.flat_cost = 1", (), {"hexes": "0302,woods"}, 1),
        ('movement.closed = "woods"', (), {"hexes": "0302,woods"}, None),
        ('movement.closed = "town"', (), {"hexes": "0302,woods; 0505,town"}, 2),
    ],
)
def test_what_a_step_costs(rules, rows, map, cost):
    game = drill(rules, more=terrain(*rows), a="4-9 @0301", **map)
    step = game.step_cost("a")("0301", "0302")
    assert (step / 120 if isinstance(step, int) else None) == cost


def test_a_class_has_its_own_column_and_the_refusal_cites_the_row():
    costs = chart("terrain", "Terrain,Move,Move: cavalry,Rule; Clear,1,1,; Woods,2,P,5.4")
    game = drill(more=costs, hexes="0302,woods", a="4-4 cavalry @0301", b="4-4 @0303")
    game.refuses("5.4", "move a to 0302", "woods is closed to cavalry", unless="move b to 0302")


def test_a_chart_may_be_worded_as_it_is_printed():
    rows = "Clear,1 MP,1,No effect; Woods,2 MP,Prohibited,Defender doubled; Hill,2,2,Shift 1 column left"
    printed = chart(
        "terrain", f"Terrain type,Movement points to enter,Cavalry MP cost,Effect on combat; {rows}"
    )
    game = drill(more=printed, hexes="0302,woods; 0303,hill", a="4-4 cavalry @0301")
    assert game.features("0302")[0].effect == "Move 2 MP, cavalry Prohibited, Combat Defender doubled"
    assert [game.map.chart.effects[kind, "Effect on combat"][::3] for kind in ("woods", "hill")] == [
        (2, 0),
        (1, -1),
    ]
    assert game.cost("a", "0302") is None


def test_terrain_that_stops_a_move_except_by_road():
    rough = {"more": terrain("Woods,stop,-"), "hexes": "0302,woods", "a": "4-2 @0301"}
    game = drill(**rough)
    game.refuses("movement", "move a to 0302 0303", "must stop in 0302", unless=drill(routes=ROAD, **rough))
    assert (game.cost("a", "0302"), game.cost("a", "0303")) == (1, None)


def test_allowances_pace_and_one_hex():
    game = drill("movement.allowance = { cavalry = 6 }", a="4-2 cavalry @0301", b="4-2 @0501")
    game.refuses("movement", "move b to 0504", "has 2 MP", unless="move a to 0307")
    slow = drill('movement.pace = "x1/2"', a="4-4 @0301")
    slow.refuses("movement", "move a to 0304", "has 2 MP", unless="move a to 0303")
    weak = {"hexes": WOODS, "a": "4-1 @0301"}
    drill(**weak).refuses("movement", "move a to 0302", unless=drill('movement.one_hex = "yes"', **weak))


def test_rail_movement_starts_and_stays_on_the_line_at_a_flat_cost():
    rules = 'movement.only_along = "rail [8.1]"; movement.flat_cost = 1'
    game = drill(rules, hexes=WOODS, routes=ROAD.replace("road", "rail"), a="4-4 @0301", b="4-4 @0501")
    game.refuses("8.1", "move a to 0401", "keep to rail", unless="move a to 0305")
    game.refuses("8.1", "move b to 0502", "start on rail", unless="move a to 0302")


def test_a_road_gives_a_separate_allowance():
    map = {"more": terrain("Road,open,-"), "routes": ROAD, "a": "4-2 @0301", "b": "4-2 @0301"}
    game = drill('movement.bonus = 4; movement.bonus_roads = "road"; stacking.limit = 2', **map)
    game.refuses("movement", "move a to 0308", "costs 3 MP", unless="move a to 0307")
    assert game.cost("a", "0505") == 2
    assert game.unit_options(["a", "b"]).destinations["0307"].cost == 2
    assert drill("stacking.limit = 2", **map).cost("a", "0304") is None


def test_roads_that_cross_need_not_join():
    map = {"routes": "road,0302 0303 0304; road,0202 0303 0403", "hexes": "0403,woods", "a": "4-9 @0302"}
    path = "move a to 0303 0403"
    assert "(1 MP)" in drill(**map).order(path).events[0].text
    game = drill('movement.unjoined = "0303"', **map)
    assert game.cost("a", "0304") == 1
    assert "(2 1/2 MP)" in game.order(path).events[0].text


def test_a_blocker_neither_shares_nor_passes_a_hex():
    units = {"a": "4-2 @0301", "c": "1-2 train @0302"}
    game, free = drill('movement.blockers = "train [18.2]"', **units), drill(**units)
    game.refuses("18.2", "move a to 0302 0303", "c is in the way", unless=free)
    game.refuses("18.2", "move c to 0301 0201", "a is in the way", unless=free)


def test_a_lone_non_combat_piece_is_captured_and_has_no_zone():
    units = {"a": "4-4 @0301", "s": "0-4 supply @0302"}
    rules = 'counters.non_combat = "supply"'
    game = drill(f'{rules}; movement.captures = "yes"', **units)
    drill(rules, **units).refuses("movement", "move a to 0302", "the enemy is there", unless=game)
    game.do("move a to 0302 0303")
    assert game.at("s") == "eliminated"


# Zones of control. The enemy in 0403 controls 0303 and 0304.

NEAR = {"a": "4-4 @0302", "r": "4-4 @0403"}
CORRIDOR = NEAR | {"a": "4-2 @0302", "hexes": "0202,lake"}
INSIDE = {"a": "4-4 @0303", "r": "4-4 @0403"}


@pytest.mark.parametrize(
    ("strict", "lax", "units", "path", "words"),
    [
        ('zones.entering = "stop [Z]"', 'zones.entering = "go on"', CORRIDOR, "0303 0203", "stops when it"),
        ('zones.entering = "never [Z]"', "", NEAR, "0303", "may not enter"),
        ('zones.leaving = "never [Z]"', "", INSIDE, "0203", "may not leave"),
        (
            'zones.zone_to_zone = "no [Z]"',
            'zones.zone_to_zone = "yes"',
            INSIDE | {"a": "4-1 @0303"},
            "0304",
            "one enemy",
        ),
    ],
)
def test_a_zone_bars_a_move(strict, lax, units, path, words):
    drill(strict, **units).refuses("Z", f"move a to {path}", words, unless=drill(lax, **units))


def test_zone_to_zone_may_be_allowed_between_two_enemies():
    game = drill('zones.zone_to_zone = "another enemy"', s="4-4 @0104", **INSIDE)
    assert (game.cost("a", "0203"), game.cost("a", "0304")) == (1, None)


def test_zones_may_cost_points_to_enter_and_leave():
    assert drill("zones.entering_cost = 2", **NEAR).cost("a", "0303") == 3
    assert drill("zones.leaving_cost = 1", **INSIDE).cost("a", "0202") == 2
    assert (drill(**NEAR).cost("a", "0303"), drill(**INSIDE).cost("a", "0202")) == (1, 1)


@pytest.mark.parametrize(
    ("rules", "map"),
    [
        ('zones.exerted_by = "not infantry"', {}),
        ('zones.not_across = "stream"', {"hexsides": "stream,0303 0403"}),
        ('zones.not_into = "town"', {"hexes": "0303,town"}),
        ('zones.not_out_of = "town"', {"hexes": "0403,town"}),
        ('zones.into_closed = "no"', {"hexes": "0303,lake"}),
    ],
)
def test_where_a_zone_fails(rules, map):
    assert "0303" not in drill(rules, **map, **NEAR).enemy_zoc("blue")
    assert "0303" in drill(**map, **NEAR).enemy_zoc("blue")


def test_a_zone_crosses_a_bridge():
    hexsides = "river,0303 0403; bridge,0303 0403; river,0304 0403"
    zone = drill('zones.not_across = "river"', hexsides=hexsides, **NEAR).enemy_zoc("blue")
    assert ("0303" in zone, "0304" in zone) == (True, False)


def test_a_friend_may_cancel_a_zone_for_movement():
    units = {"a": "4-2 @0302", "b": "4-4 @0303", "r": "4-4 @0403", "hexes": "0202,lake"}
    assert drill('zones.friends_cancel = "movement"', **units).cost("a", "0203") == 2
    assert drill('zones.friends_cancel = "retreat, supply"', **units).cost("a", "0203") is None


# Stacking

PAIR = {"a": "4-4/2-4 @0301", "b": "3-4/1-4 hq @0302"}


@pytest.mark.parametrize(
    ("tight", "roomy"),
    [
        ("", "stacking.limit = 2"),
        ("", 'stacking.limit = "none"'),
        ("", 'stacking.exempt = "hq"'),
        ("", 'counters.non_combat = "hq"'),
        (
            'stacking.counted_in = "steps"; stacking.limit = 3',
            'stacking.counted_in = "steps"; stacking.limit = 4',
        ),
        (
            'stacking.counted_in = "strength"; stacking.limit = 6',
            'stacking.counted_in = "strength"; stacking.limit = 7',
        ),
        (
            'stacking.counted_in = "points"; stacking.limit = 3; stacking.points = { hq = 3 }',
            'stacking.counted_in = "points"; stacking.limit = 3; stacking.points = { hq = 2 }',
        ),
    ],
)
def test_the_stacking_limit(tight, roomy):
    drill(tight, **PAIR).refuses("stacking", "move a to 0302", "a hex holds", unless=drill(roomy, **PAIR))


def test_a_hex_may_be_crowded_only_while_it_can_be_cleared():
    game = drill('stacking.checked = "end of phase"', c="4-4 @0201", **PAIR)
    fresh = game.copy()
    game.do("move a to 0302")
    game.refuses("stacking", "end", "too many units are in 0302", unless=fresh)
    game.refuses("stacking", "move c to 0302", "could not then be cleared", unless="move c to 0301")
    assert game.suggest(None).startswith("move b")
    game.do("move b to 0301", "end")
    assert (game.at("a"), game.at("b"), game.phase.side) == ("0302", "0301", "red")


def test_excess_units_are_eliminated_or_disrupted():
    rules = 'stacking.checked = "end of phase"; stacking.excess = '
    game = drill(f'{rules}"eliminated"', **PAIR)
    game.do("move a to 0302", "end", "lose b")
    assert (game.at("a"), game.at("b")) == ("0302", "eliminated")
    game = drill(f'{rules}"disrupted"', **PAIR)
    game.do("move a to 0302", "end")
    assert (game.marked("disrupted"), game.at("b")) == ({"a", "b"}, "0302")


# Leaving the map

EXIT = 'exit.hexes = { Blue = "0301-0501 [16]" }'


def test_a_unit_exits_by_its_hexes_for_their_cost():
    game = drill(EXIT, a="4-2 @0302", b="4-2 @0503", c="4-2 @0701")
    game.refuses(
        "exit",
        "exit b via 0502 0501",
        "that costs 3 MP",
        unless=drill(f"{EXIT}; exit.cost = 0", b="4-2 @0503"),
    )
    game.refuses("16", "exit c via 0801", "leaves only by", unless="exit a")
    assert (game.do("exit a"), game.at("a"), game.state.lost) == ("exit a via 0301", "exited", {})
    assert game.drag(["b"], ["0502", "exited"]) == "exit b via 0502"


def test_an_enemy_zone_may_bar_an_exit():
    units = {"a": "4-2 @0301", "r": "4-4 @0302"}
    drill(EXIT, **units).refuses("zones", "exit a", unless=drill(f'{EXIT}; zones.exit = "allowed"', **units))


def test_a_unit_may_return_by_the_same_edge():
    rules = 'exit.hexes = "0301-0501, 0309"; exit.returns_after = "2 [9]"'
    game = drill(rules, a="4-2 @0301")
    game.do("exit a")
    early = game.to_phase("blue", "movement", 2).copy()
    game.to_phase("blue", "movement", 3)
    early.refuses("9", "place a at 0401", "until turn 3", unless=game)
    game.refuses("reinforcements", "place a at 0309", "the edge that it left by", unless="place a at 0501")
