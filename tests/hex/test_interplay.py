"""Where one switch meets another."""

import pytest

from tests.hex.drill import EX, TERRAIN, chart, drill

DECLARED = '[[declared]]; name = "x"; rule = "12"; may = "move, eliminate"'


@pytest.mark.parametrize(("roll", "winner"), [(6, None), (1, "red")])
def test_nothing_is_judged_on_a_roll_that_is_yet_to_be_made(roll, winner):
    game = drill(
        'rolls.luck = "1d6"; conditions.panic = "once luck roll at most 1"; '
        'conditions.fog = "luck roll at least 4"; '
        '[[victory]]; winner = "Red"; when = "panic or luck roll at most 1"; tested = "at once"'
    )
    game.dice(5)
    game.do("end", "end")
    game.dice(roll)
    assert game.winner == winner
    assert ("No longer in force: fog" in game.log) == (roll < 4)


@pytest.mark.parametrize(("most", "true"), [(1, []), (2, ["broken"])])
def test_a_condition_is_not_settled_for_good_during_the_set_up(most, true):
    game = drill(f'conditions.broken = "once Blue on the map at most {most}"', a="4-4 @0101 0102")
    game.do("auto", "end")
    assert game.state.true == true


@pytest.mark.parametrize(("hexes", "winner"), [("", None), ("0109,town", "blue")])
def test_nobody_holds_a_place_with_no_hexes(hexes, winner):
    rules = '[[victory]]; winner = "Blue"; when = "Blue holds town"; tested = "at once"'
    assert drill(rules, hexes=hexes).winner == winner


@pytest.mark.parametrize(("type", "points"), [("supply", 0), ("infantry", 1)])
def test_a_non_combat_piece_occupies_nothing_and_captures_nothing(type, points):
    rules = 'holding.by = "occupying"; counters.non_combat = "supply"; movement.captures = "yes"'
    game = drill(rules, a=f"1-4 {type} @0901", r="0-4 supply @0902")
    assert (game.points("blue"), game.cost("a", "0902")) == (points, points or None)


def test_a_zone_that_depends_on_the_other_side_follows_its_moves():
    game = drill('zones.not_into = "next to enemy hq"', a="4-4 @0303", h="1-4 hq @0306", r="4-4 @0503")
    assert "0403" in game.enemy_zoc("blue")
    game.do("move h to 0304")
    assert "0403" not in game.enemy_zoc("blue")


def test_a_unit_that_left_by_a_corner_returns_by_either_edge():
    game = drill('exit.hexes = "any edge"; exit.returns_after = 1', a="4-4 @0101")
    game.do("exit a")
    hexes = set(game.to_phase("blue", "movement", 2).zone("a").hexes)
    assert hexes == {*game.board.edge("north"), *game.board.edge("west")}


def test_entry_is_paid_for_in_the_first_movement_phase_after_it():
    phases = "".join(f'[[phases]]; kind = "{kind}"; ' for kind in ("reinforcement", "movement", "movement"))
    game = drill(f"reinforcements.cost = 3; {phases}", a="4-4 @turn 1: 0101")
    game.do("place a at 0101", "end")
    assert (game.cost("a", "0102"), game.cost("a", "0103")) == (1, None)
    game.do("end")
    assert game.cost("a", "0105") == 4


@pytest.mark.parametrize(("hex", "cost"), [("0101", None), ("0105", 1)])
def test_entry_into_a_zone_pays_for_it(hex, cost):
    game = drill(
        'zones.entering = "go on"; zones.entering_cost = 3', a="4-4 @turn 1: west edge", r="4-4 @0102"
    )
    game.do(f"place a at {hex}")
    assert game.cost("a", "0106" if cost else "0201") == cost
    assert bool(game.allowance("a")) == bool(cost)


def test_terrain_that_ends_a_move_is_named_though_the_order_skips_it():
    terrain = chart("terrain", TERRAIN.replace("Hill,1", "Hill,stop"))
    game = drill(more=terrain, hexes="0105-0905,hill", a="4-6 @0303")
    game.refuses("movement", "move a to 0307", "must stop in 0305, for the hill", unless="move a to 0305")


def test_a_crowded_hex_is_cleared_by_a_way_that_can_be_afforded():
    game = drill(
        'stacking.checked = "end of phase"',
        hexes="0302,woods; 0304 0202 0203 0403,lake",
        routes="road,0303 0402 0302",
        a="4-1 @0303",
        b="4-0 @0402",
        c="4-4 @0502",
    )
    game.do("move c to 0303")
    game.refuses("stacking", "end", "move a to 0402 0302", unless="move a to 0402 0302")
    assert "move a to 0402 0302" in [option.order for option in game.options()]


def test_a_replacement_is_stacked_as_what_it_will_be():
    rules = 'stacking.counted_in = "steps"; replacements.points = 2; replacements.rebuilt_at = "0505"; '
    units = {"a": "4-4/2-4 @0303, reduced", "b": "4-4 @0303", "c": "4-4/2-4 @eliminated", "d": "4-4 @0505"}
    tight, roomy = (
        drill(f'{rules}stacking.limit = {n}; [[phases]]; kind = "replacement"', **units) for n in (2, 3)
    )
    tight.refuses("stacking", "replace a", "holds 2 steps", unless=roomy)
    tight.accepts("replace c at 0505")


@pytest.mark.parametrize(("strength", "dead"), [(0, {"a", "r", "s"}), (1, {"a", "b", "r", "s"})])
def test_a_piece_with_no_strength_costs_nothing_in_an_exchange(strength, dead):
    units = {"a": "2-4 @0303", "b": "2-4 @0304", "r": "2-4 @0403", "s": f"{strength}-4 @0403"}
    game = drill("stacking.limit = 2", **units).fight("0403", EX)
    game.do("lose a, b" if strength else "lose a")
    assert game.dead == dead


def test_a_gun_with_a_table_of_its_own_is_not_bound_to_join_an_attack():
    rules = 'combat.compulsory = "yes"; artillery.guns = "artillery"; artillery.own_table = "yes"'
    barrage = chart("barrage", "Die,1; 1,-; 2 or more,DR")
    gun, foot = (
        drill(
            rules, more=barrage, a="4-4 @0303", g=f"4-4 {type} @0304", h="1-4 artillery @0101", r="2-4 @0403"
        ).fight()
        for type in ("artillery", "infantry")
    )
    foot.refuses("combat", "attack 0403 with a", "g must attack", unless=gun)


@pytest.mark.parametrize(("cap", "results"), [("before", 6), ("after", 1)])
def test_a_shift_goes_over_the_table_if_odds_are_cut_after_it(cap, results):
    rules = f'combat.cap = "{cap} shifts"; combat.above = "DE"; combat.attacking = "1R"'
    game = drill(rules, a="8-4 @0303", r="2-4 @0403").fight()
    assert len(game.work_out_odds("0403").outcomes) == results


def test_an_overrun_draws_supply_where_it_is_made():
    rules = 'overrun.by = "all"; supply.counters = "supply"; supply.counter_range = 1'
    behind, ahead = (
        drill(rules, a="8-6 @0303", d=f"0-4 supply @{hex}", r="2-4 @0307") for hex in ("0302", "0205")
    )
    behind.refuses("supply", "overrun 0307 with a", "supply counter", unless=ahead)


def test_a_declared_deed_leaves_alone_an_attack_that_waits_for_its_dice():
    game = drill(f'combat.declaring = "all first"; {DECLARED}', a="4-4 @0303", r="2-4 @0403").fight("0403")
    game.refuses("12", "declare x move r to 0808", "waits for its dice", unless="declare x move red to 0808")
