"""Army lists, and the figures of the supplement."""

import pytest

from pbem.rules.ostfront.army_lists import allowance, read_army, ready_list
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.list_lines import prices_of, read_line
from pbem.rules.ostfront.wording import word_fault
from tests.ostfront.drill import PACK, Table

PLATOON = "lieutenant; 2 x lmg-squad"


def charts(scenario, **options):
    return Ostfront(PACK, str(scenario), options).charts


def faults(scenario, side, text, **options):
    return "\n".join(map(word_fault, read_army(charts(scenario, **options), side, text).faults))


def test_the_figures_of_the_twelve_scenarios():
    rules = [charts(number).scenario for number in range(1, 13)]

    def most(name):
        return [max(getattr(force, name) for force in each.forces.values()) for each in rules]

    assert [each.turns for each in rules] == [6, 6, 10, 6, 10, 8, 10, 10, 8, 8, 8, 10]
    assert most("times") == [1, 1, 3, 1, 1, 1, 3, 1, 2, 1, 1, 3]
    assert most("bunkers") == [0, 0, 3, 0, 0, 0, 2, 0, 2, 1, 0, 2]
    mines = [count + each.mined_centre for count, each in zip(most("minefields"), rules, strict=True)]
    assert mines == [0, 0, 2, 0, 0, 0, 2, 0, 9, 6, 1, 2]
    assert (allowance(charts(3), "axis"), allowance(charts(3), "soviet")) == (500, 1500)


def test_the_33_printed_profiles_are_there():
    printed = [unit for unit in PACK.units if "unit" not in unit.provenance]
    assert len({unit.name for unit in printed}) == 33


def test_printed_vehicles_cost_a_fifth_less_and_more_by_quality():
    assert list(prices_of(PACK.unit["soviet-ba-6"]).values()) == [96, 120, 144]
    for unit in PACK.units:
        prices = prices_of(unit)
        if "drive" in unit.extra and "unit" not in unit.provenance and len(prices) == 3:
            assert [round(prices["regular"] * fifths / 5) for fifths in (4, 5, 6)] == list(prices.values())


@pytest.mark.parametrize("points", ["scenario", "750"])
def test_1_1_every_ready_list_is_legal(points):
    for scenario in PACK.scenarios:
        read = charts(scenario.id, points=points)
        assert [read_army(read, side, ready_list(read, side)).faults for side in ("soviet", "axis")] == [
            [],
            [],
        ]


def test_1_1_a_unit_is_priced_with_its_men_and_options():
    (squad,), _ = read_line(charts(9), "axis", "Veteran Sturmpioniere squad, 7 men, lmg, 2 smg, mine-gear")
    assert squad.cost == 65 + 2 * 13 + 20 + 2 * 3 + 7
    assert sorted(squad.men) == ["lmg", *["rifle"] * 4, "smg", "smg+nco"]
    for quality, cost in (("inexperienced", 35 + 4), ("regular", 50 + 7)):
        assert read_line(charts(9), "axis", f"{quality} strafbattalion, 6 men").troops[0].cost == cost


def test_1_1_every_fault_is_named_and_nothing_is_sealed():
    table = Table(9)
    faulty = "army panzer-5; heer-squad, 11 men, 3 lmg, bazooka; panther-ir; 2 x veteran ferdinand"
    error = table.refuses("1.1", faulty, unless="army lieutenant; 2 x heer-squad, 10 men, 2 lmg; ferdinand")
    for words in (
        "did you mean",
        "5 to 10 men",
        "2 lmg at most",
        "'bazooka'",
        "until 1944",
        "more than the 1200",
    ):
        assert words in error.message
    assert table.enclosures["axis"].secrets == {}


TRANS_BAIKAL = "inexperienced lieutenant; 2 x inexperienced lmg-squad"
RIDERS = "2 x cavalry-squad, mounted; lieutenant"


@pytest.mark.parametrize(
    ("scenario", "side", "rest", "wrong", "right", "words"),
    [
        (
            10,
            "soviet",
            "2 x lmg-squad; ",
            "",
            "lieutenant",
            "lieutenants: the reinforced platoon selector needs 1",
        ),
        (10, "soviet", PLATOON, "; 2 x t-34", "; t-34", "tanks: the reinforced platoon selector allows 1"),
        (2, "soviet", TRANS_BAIKAL, "; kv-1", "; t-26", "does not offer it"),
        (3, "soviet", f"{TRANS_BAIKAL}; commissar; ", "veteran mmg", "regular mmg", "veteran units"),
        (1, "axis", RIDERS, "", ", mounted", "must be mounted"),
        (4, "axis", "lieutenant; 2 x rifle-squad", "; truck", "", "vehicles: the scenario allows none"),
        (5, "soviet", f"{PLATOON}; commissar", "", "; nkvd-squad", "NKVD squads: the scenario needs 1"),
        (11, "axis", "lieutenant; 2 x heer-squad; ", "2 x truck", "3 x truck", "the full allocation of 3"),
        (
            12,
            "axis",
            "lieutenant; 2 x heer-squad; bren-carrier",
            "",
            "; panzerschreck",
            "for Panzerschreck teams",
        ),
    ],
)
def test_1_2_selectors_and_scenarios_limit_a_list(scenario, side, rest, wrong, right, words):
    assert words in faults(scenario, side, rest + wrong)
    assert faults(scenario, side, rest + right) == ""


def test_1_2_pakfront_allows_a_gun_more_for_each_squad():
    assert faults(9, "soviet", f"{PLATOON}; 3 x light-at-gun") == ""
    assert "allows 3" in faults(9, "soviet", f"{PLATOON}; 4 x light-at-gun")


def test_1_3_lists_are_opened_together():
    table = Table(10)
    assert table.order("army ready") == "army"
    assert table.roll().state.troops == []
    table.order(f"army {PLATOON}")
    assert [troop.name for troop in table.roll().state.troops[:4]] == [
        *("Junior Lieutenant", "LMG squad", "LMG squad", "Artillery observer")
    ]


def test_1_3_an_illegal_sealed_list_forfeits():
    table = Table(10)
    table.order("army ready")
    table.enclosures["axis"].secrets["army"] += "; 3 x ferdinand"
    table.order("army ready")
    assert table.roll().game.node().winner == "soviet"


def test_1_4_captured_vehicles_need_the_option():
    text = f"{PLATOON}; captured veteran panzer-iii"
    assert "captured=on" in faults(10, "soviet", text)
    army = read_army(charts(10, captured="on"), "soviet", text)
    assert not army.faults
    assert "unreliable" in army.troops[3].flags


def test_a_spreadsheet_or_a_text_is_one_order():
    game = Table(10).game
    sheet = [["My army"], ["Qty", "Unit", "Quality", "Men", "Options", "Points"]]
    sheet += [["1", "lieutenant", "Regular", "", "", "50"], ["2.0", "heer-squad", "", "8", "lmg", "200"]]
    assert game.orders_from_rows(sheet) == ["army 1 x Regular lieutenant; 2 x heer-squad, 8 men, lmg"]
    assert game.orders_from_rows([["army"], ["lieutenant"], ["mmg"]]) == ["army lieutenant; mmg"]
    assert game.orders_from_rows([["Army list"], ["lieutenant"], ["mmg"]]) == ["army lieutenant; mmg"]
    assert game.orders_from_rows([["army ready"]]) == ["army ready"]


@pytest.mark.parametrize(
    "sheet",
    [
        [["Army list for Sunday"], ["Unit", "Men", "Options"], ["heer-squad", "8", "lmg, 2 smg"]],
        [["Unit", "Men", "Options"], ["heer-squad", "8", "lmg", "2 smg"]],
        [["Unit", "Men", "Weapons"], ["heer-squad", "8E+00", "lmg, 2 smg"], ["", "8", "Total"]],
    ],
)
def test_a_spreadsheet_loses_no_option_to_a_title_or_an_unquoted_comma(sheet):
    assert Table(10).game.orders_from_rows(sheet) == ["army heer-squad, 8 men, lmg, 2 smg"]


def test_a_row_with_options_and_no_unit_is_refused():
    table = Table(10)
    rows = [["Unit", "Options"], ["heer-squad", "lmg"], ["", "2 smg"], ["lieutenant", ""]]
    (order,) = table.game.orders_from_rows(rows)
    rows[2][0] = "heer-squad"
    (named,) = table.game.orders_from_rows(rows)
    table.refuses("1.1", order, "unit 2 ('(unnamed), 2 smg')", unless=named)
