"""A ruling follows what the rules mean: not what things are called, nor the order that they are named in."""

import pytest

from pbem.engine.packs import BadPack
from tests.hex.drill import COMBAT, TERRAIN, chart, checked, drill

CONTACT = {"a": "4-4 cavalry @0303", "r": "2-4 @0403"}


def special(name, switch):
    return f'[[special]]; name = "{name}"; {switch}; '


@pytest.mark.parametrize("names", [("mud", "rain"), ("mud", "mud"), ("town", "air")])
def test_special_rules_add_up_whatever_they_are_called(names):
    effects = 'movement.pace = "x1/2"; combat.attacking = "x2, 1R"; combat.defending = "x2"'
    game = drill("".join(special(name, effects) for name in names), hexes="0403,town", **CONTACT)
    assert (game.cost("a", "0302"), game.cost("a", "0301")) == (1, None)
    assert (game.fight().strengths("0403"), game.column("0403")) == ((16, 16), "3:1")


@pytest.mark.parametrize(
    ("units", "attack"), [("disrupted", 4), ("Disrupted", 4), ('"disrupted units"', 4), ("cavalry", 2)]
)
def test_a_line_replaces_the_familys_for_the_same_units_and_adds_to_others(units, attack):
    rules = f'game.family = "standard-combat"; combat.dice = "1d6"; combat.attacking.{units} = "x1"'
    codes = chart("combat", "Die,1:1; 1,A1; 2 or more,D1")
    game = drill(f'{rules}; [[declared]]; name = "x"; may = "mark"', more=codes, **CONTACT)
    game.do("declare x mark a as disrupted")
    assert game.fight().strengths("0403") == (attack, 2)


def test_two_phases_of_one_name_keep_their_own_switches():
    game = drill(
        '[[phases]]; kind = "movement"; [[phases]]; kind = "movement"; movement.allowance = 1', a="4-4 @0303"
    )
    assert game.cost("a", "0305") == 2
    game.do("end")
    assert (game.cost("a", "0304"), game.cost("a", "0305")) == (1, None)


@pytest.mark.parametrize(
    ("count", "points"), [("stars held", 4), ("the stars held", 4), ("star held", 4), ("0303 0901 held", 2)]
)
def test_stars_are_counted_as_stars(count, points):
    rules = f'holding.at_start.Blue = "anywhere"; [[points]]; for = "{count}"'
    assert drill(rules, hexes="0303,clear,,3").points("blue") == points


@pytest.mark.parametrize("condition", ["{} and Blue holds Prize or 0109", "Blue holds 0109 or Prize and {}"])
@pytest.mark.parametrize(("turn", "true"), [("turn 1", ["c"]), ("turn 2", [])])
def test_a_choice_of_places_is_one_statement(condition, turn, true):
    assert drill(f'conditions.c = "{condition.format(turn)}"').state.true == true


def test_benefits_of_equal_worth_are_ranked_alike_in_any_order():
    terrain = chart("terrain", TERRAIN.replace("Hill,1,1L", "Hill,1,2L") + "Ridge,-,2L")
    units = {"a": "8-4 @0303", "b": "8-4 @0304", "r": "2-4 @0403", "s": "2-4 @0402"}
    ground = {"hexes": "0403,town; 0402,hill", "hexsides": "stream,0303 0403; ridge,0304 0403"}
    game = drill('combat.several_hexes = "yes"', more=terrain, hexes=ground["hexes"], **units).fight()
    assert game.column("0403 0402 with a") == game.column("0402 0403 with a") == "1:1"
    game = drill(more=terrain, hexsides=ground["hexsides"], **units).fight()
    assert game.column("0403 with a, b") == game.column("0403 with b, a") == "2:1"


@pytest.mark.parametrize(("defence", "column"), [(6, "-2 to +5"), (7, "-6 to -3")])
def test_a_band_of_differences_may_span_nought(defence, column):
    table = chart("combat", COMBAT.replace("1:2,1:1,2:1,3:1,4:1", "-9,-6 to -3,-2 to +5,+6,+9"))
    game = drill('combat.odds = "difference"', more=table, a="4-4 @0303", r=f"{defence}-4 @0403")
    assert game.fight().column("0403") == column


@pytest.mark.parametrize("rule", ['exit.hexes = "{}"', 'zones.not_across = "{}"', 'supply.roads = "{}"'])
def test_the_rules_may_name_terrain_that_only_the_chart_has(rule):
    terrain = chart("terrain", f"{TERRAIN}Wadi,2,-; Oasis + Dune,3,-")
    for kind in ("wadis", "dune"):
        checked(rule.format(kind), more=terrain)
    with pytest.raises(BadPack, match="'wadi'"):
        checked(rule.format("wadi"))


@pytest.mark.parametrize(("cell", "cost", "defence"), [("", 2, 4), ("-", 1, 2)])
def test_an_empty_cell_for_some_units_is_as_for_the_rest(cell, cost, defence):
    terrain = chart(
        "terrain", f"Terrain,Move,Move: cavalry,Combat,Combat: Red; Clear,1,,,; Town,2,{cell},x2,{cell}"
    )
    game = drill(more=terrain, hexes="0302 0403,town", **CONTACT)
    assert (game.cost("a", "0302"), game.fight().strengths("0403")) == (cost, (4, defence))


@pytest.mark.parametrize(
    ("row", "idle", "obeyed"),
    [("River,P", "road", "stop"), ("Road,1/2", "stop", "max 2"), ("Woods,2", "max 2", "road")],
)
def test_a_cost_that_means_nothing_where_its_kind_lies_is_refused(row, idle, obeyed):
    def costing(cost):
        terrain = chart("terrain", TERRAIN.replace(row, f"{row.partition(',')[0]},{cost}"))
        return checked(more=terrain, hexes="0505,woods", routes="road,0404 0505", hexsides="river,0303 0304")

    with pytest.raises(BadPack, match="means nothing"):
        costing(idle)
    costing(obeyed)


def test_a_row_of_the_chart_does_not_hide_a_place_of_that_name():
    game = drill('exit.hexes = "Bridge"', hexes="0304,clear,Bridge", a="4-4 @0303")
    assert game.do("exit a") == "exit a via 0304"


@pytest.mark.parametrize(
    ("template", "idle", "obeyed"),
    [
        ('air.effect = "{}"', "x2", "strength +2"),
        ('combat.attacking = "{}"', "x10", "x9"),
        ('[[phases]]; kind = "movement"; name = "{}"', "Turn", "Turning"),
    ],
)
def test_what_would_not_be_obeyed_is_refused(template, idle, obeyed):
    with pytest.raises(BadPack):
        checked(template.format(idle))
    checked(template.format(obeyed))


def test_no_difference_is_over_a_table_that_has_no_end():
    table = chart("combat", COMBAT.replace("1:2,1:1,2:1,3:1,4:1", "-2,0,+2,+4,+6 or more"))
    with pytest.raises(BadPack, match="no difference is over the table"):
        checked('combat.odds = "difference"; combat.above = "DE"', more=table)
    checked('combat.odds = "difference"; combat.below = "AE"', more=table)
