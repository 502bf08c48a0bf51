"""What the players may agree to: variants, more mines, the Brandenburgers' tactics and unequal struggles."""

import pytest

from pbem.engine.nodes import Over
from pbem.rules.ostfront.army_lists import allowance, read_army, ready_list
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.victory import score
from pbem.rules.ostfront.wording import word_fault
from tests.ostfront.drill import HEER, PACK, Drill, Table, asked, deploying

MISSES = (1,) * 5
GERMANS = "lieutenant; 2 x heer-squad"
SOVIETS = "lieutenant; 2 x lmg-squad"
CAMPAIGNS = [
    (scenario.id, variant.partition("=")[2])
    for scenario in PACK.scenarios
    for variant in scenario.data.get("variants", ())
    if variant.startswith("campaign=")
]


def game(scenario, **options):
    return Ostfront(PACK, str(scenario), options)


def faults(scenario, side, text, **options):
    return "\n".join(map(word_fault, read_army(game(scenario, **options).charts, side, text).faults))


def test_1_5_the_campaigns_are_those_that_the_supplement_suggests():
    def scenarios(campaign):
        return [int(id) for id, name in CAMPAIGNS if name == campaign]

    assert (scenarios("barbarossa"), scenarios("blue")) == ([3, 4], [4, 5, 6])
    assert (scenarios("kursk"), scenarios("bagration")) == ([2, 3, 5, 6], [2, 3, 4, 5, 6, 8])


@pytest.mark.parametrize(("scenario", "campaign"), CAMPAIGNS)
def test_1_5_each_campaign_has_ready_lists_that_deploy(scenario, campaign):
    options = {"roles": "swapped", "points": "500"} if campaign == "blue" else {}
    table = Table(scenario, campaign=campaign, **options)
    table.play_until(lambda game: game.state.turn == 1)
    assert {troop.profile.partition("-")[0] for troop in table.state.troops} == {"soviet", "german"}
    assert table.state.turn == 1


def test_1_5_at_kursk_the_red_army_holds_the_line_in_summer():
    kursk = game(3, campaign="kursk").charts
    rules = kursk.scenario
    assert (rules.attacker, rules.first, rules.year, rules.calls) == (
        "axis",
        "soviet",
        1943,
        2,
    )
    assert (rules.forces["soviet"].bunkers, allowance(kursk, "axis")) == (3, 1500)
    assert {shape.kind for shape in kursk.tabletop.shapes} == {"open", "woods", "rough", "hill"}
    assert game(3, campaign="kursk", roles="swapped").charts.scenario.attacker == "soviet"
    assert game(6, campaign="kursk").charts.scenario.forces["soviet"].dug_in == "yes"


def test_1_5_a_variant_that_a_scenario_lacks_changes_nothing_and_says_so():
    assert game(9, campaign="blue").charts.scenario == game(9).charts.scenario
    assert [event.text for event in game(9, campaign="blue").start() if event.kind == "warning"] == [
        "This scenario has no variant for campaign=blue, which changes nothing."
    ]
    assert game(6, campaign="blue").start() == ()


def test_1_5_without_snow_there_is_no_frostbite():
    assert Drill(scenario=6, snow="off").axis().stage("ordeal axis").roll().log == ""
    assert "frostbite" in Drill(scenario=6).axis().stage("ordeal axis").roll(1, 1, 1, 1).log


@pytest.mark.parametrize(("size", "width", "obstacles"), [("small", 4800, 6), ("large", 9600, 12)])
def test_1_5_the_mannerheim_line_has_obstacles_in_proportion_to_its_table(size, width, obstacles):
    table = deploying(3, "axis", table=size).do("auto")
    assert (table.game.tabletop().width, len(table.state.works)) == (width, obstacles + 3)


def test_1_5_by_consent_the_cavalry_has_transports_and_recce_vehicles():
    riders = "lieutenant, mounted; 2 x cavalry-squad, mounted"
    assert "cannot keep up" in faults(1, "axis", f"{riders}; te-ke; truck")
    assert faults(1, "axis", f"{riders}; te-ke; truck", motors="on") == ""
    assert "cannot keep up" in faults(1, "axis", f"{riders}; ha-go; truck", motors="on")


@pytest.mark.parametrize(
    ("face", "light", "dark"),
    [(1, "night", True), (2, "flare", True), (3, "dawn", True), (4, "dusk", False), (5, "day", False)],
)
def test_11_4_the_kind_of_night_game_is_rolled_for(face, light, dark):
    table = Table(11, night="rolled").do("army ready", "army ready").roll(face, 1, 1, 1, 1, 1, 1, 1)
    assert (table.game.skirmish.light, table.state.dark) == (light, dark)


def test_11_4_on_a_6_the_winner_of_a_roll_off_chooses():
    table = Table(5, night="rolled").do("army ready", "army ready").roll(6, 2, 5)
    assert table.game.node().side == "axis"
    table.refuses("11.4", "light fog", unless="light dawn")
    assert "It is dawn" in table.do("light dawn").play_until(lambda game: game.state.turn == 3).log


def test_12_6_an_agreed_defender_has_two_sections_for_each_full_thousand_points():
    def sections(scenario, **options):
        forces = game(scenario, minefields="agreed", **options).charts.scenario.forces
        return [force.minefields for force in forces.values()]

    assert (sections(2), sections(2, points="750"), sections(10)) == ([2, 0], [0, 0], [8, 0])
    assert (sections(6), sections(8)) == ([0, 2], [2, 2])


def test_12_6_a_defender_buys_sections_at_50_with_up_to_a_tenth_of_its_points():
    assert faults(10, "soviet", f"{SOVIETS}; 2 x minefield", minefields="bought") == ""
    assert "at most 100" in faults(10, "soviet", f"{SOVIETS}; 3 x minefield", minefields="bought")
    assert "minefields=bought" in faults(10, "soviet", f"{SOVIETS}; 2 x minefield")
    assert "only by a defender" in faults(10, "axis", f"{GERMANS}; minefield", minefields="bought")
    assert read_army(game(10, minefields="bought").charts, "soviet", f"{SOVIETS}; minefield").cost == 200


def test_12_6_bought_mines_are_laid_and_both_sides_may_have_some():
    table = Table(8, minefields="bought").do(f"army {GERMANS}; minefield").roll()
    table.do(f"army {SOVIETS}; minefield").roll(5, 1).do("edge east", "mines anti-tank at 40,24")
    table.refuses("12.1", "mines dummy at 50,24", "1 section", unless=deploying(10, "soviet"))
    table.do("auto", "end", "mines anti-personnel at 30,24")
    assert [(field.id, field.side) for field in table.state.minefields] == [("M1", "soviet"), ("M2", "axis")]


@pytest.mark.parametrize(
    ("wrong", "right", "words"),
    [
        ("impostor regular smg-squad", "impostor veteran smg-squad", "veteran infantry"),
        ("impostor veteran t-34", "impostor regular t-34", "cannot be veteran"),
        ("disguised panzer-iv", "disguised panzer-iv; brandenburgers", "needs a Brandenburger squad"),
        ("brandenburgers; disguised mmg", "brandenburgers; disguised truck", "only a vehicle"),
        ("5 x impostor t-37", "4 x impostor t-37", "squads: the reinforced platoon selector allows 6"),
    ],
)
def test_14_4_the_tactics_in_a_list(wrong, right, words):
    assert words in faults(10, "axis", f"{GERMANS}; {wrong}", tactics="on")
    assert faults(10, "axis", f"{GERMANS}; {right}", tactics="on") == ""
    assert "tactics=on" in faults(10, "axis", f"{GERMANS}; {right}")


def test_14_4_only_the_germans_have_the_tactics():
    assert "may field Brandenburgers" in faults(10, "soviet", f"{SOVIETS}; impostor truck", tactics="on")


def infiltrated(unit="impostor veteran rifle-squad", at="27,24", soviet="rifle-squad"):
    return Drill(tactics="on").soviet(soviet).axis(unit, at)


@pytest.mark.parametrize(("rule", "order"), [("6.1", "fire S1 at A1"), ("14.4", "assault S1 at A1")])
def test_14_4_impostors_cannot_be_attacked_until_they_open_fire(rule, order):
    infiltrated().refuses(
        rule, order, "passes for a friend", unless=infiltrated().give("fire A1 at S1", *MISSES)
    )


def test_14_4_an_ambush_lets_impostors_by():
    drill = infiltrated()
    drill["S1"].order = "ambush"
    assert drill.give("advance A1 to 30,24")["S1"].order == "ambush"


@pytest.mark.parametrize(
    ("unit", "to", "faces", "marks"),
    [
        ("impostor veteran rifle-squad", "36.01,24", (), ["disguised"]),
        ("impostor veteran rifle-squad", "36,24", (5, 5), ["disguised"]),
        ("impostor veteran rifle-squad", "36,24", (4, 5), []),
        ("impostor truck", "32.01,24", (), ["disguised"]),
        ("impostor truck", "32,24", (4, 5), ["disguised"]),
        ("impostor truck", "32,24", (4, 4), []),
    ],
)
def test_14_4_an_enemy_who_comes_near_may_see_through_them(unit, to, faces, marks):
    assert infiltrated(unit).give(f"run S1 to {to}", *faces)["A1"].marks == marks


def test_14_4_a_disguised_tank_is_known_within_12_inches_or_by_a_morale_check():
    def tank(at):
        return infiltrated("disguised panzer-iii", at, "light-at-gun").axis(at="20,28")

    assert tank("25,24").give("fire S1 at A1", 1)["A1"].marks == []
    assert tank("24,24").give("fire S1 at A1", 4, 5, 1)["A1"].marks == []
    fooled = tank("24,24").give("fire S1 at A1", 5, 5)
    fooled.refuses("14.4", "fire S1 at A1", unless="fire S1 at A2")
    assert fooled.do("fire S1 at A2").roll(1)["A1"].marks == ["disguised"]


def test_14_4_only_an_aircraft_that_strays_attacks_a_disguised_tank():
    drill = infiltrated("disguised panzer-iii", soviet="air-observer").axis(at="20,24")
    drill["A1"].marks = []
    drill.refuses("14.4", "call S1 at A1", unless="call S1 at A2")
    assert "attacks A1" in drill.give("call S1 at A2").stage("turn").roll(1, 1, 1).log


def test_15_1_the_outnumbered_sides_points_are_multiplied():
    def points(**options):
        drill = Drill(scenario=6, larger="axis-3", **options).soviet(at="eliminated").axis(at="eliminated")
        return [score(drill.game.skirmish, side) for side in ("soviet", "axis")]

    assert (points(), points(bonus="on")) == ([2, 2], [6, 2])
    charts = game(6, larger="axis-3").charts
    assert (allowance(charts, "soviet"), allowance(charts, "axis")) == (500, 1500)


def test_15_2_the_larger_side_has_fewer_turns_and_loses_a_draw():
    assert [game(n, hurry="on").charts.scenario.turns for n in (3, 9, 10)] == [4, 4, 8]
    assert Drill(scenario=9).stage("verdict").game.node().winner is None
    assert Drill(scenario=9, hurry="on").stage("verdict").game.node().winner == "soviet"
    assert Drill(scenario=9, hurry="on").axis(at="exited").stage("verdict").game.node().winner == "axis"


def two_platoons(**options):
    drill = Drill(scenario=9, **options)
    for row, unit in enumerate(("lieutenant", HEER, "lieutenant", HEER), 1):
        drill.axis(unit, f"10,{5 * row}")
    return drill.stage("draw")


def test_15_3_a_die_orders_only_its_own_platoon():
    drill = two_platoons(platoons="on").roll(3)
    drill.refuses("15.3", "ambush A2", unless="ambush A4")
    drill.refuses("15.3", "ambush A2", unless=two_platoons(platoons="on").roll(2))
    drill.refuses("15.3", "ambush A2", unless=two_platoons())


def test_15_3_a_die_takes_the_first_queued_order_of_its_platoon():
    drill = two_platoons(platoons="on", queue="on").roll(3)
    drill.do("queue", "ambush A1", "ambush A4", "end", "reveal")
    assert [troop.order for troop in drill.state.troops] == ["", "", "", "ambush"]
    assert drill.state.queue == {"axis": ["A1"]}


def test_15_4_a_unit_moves_or_shoots_as_often_as_its_die_says():
    def stocked(face):
        drill = Drill(scenario=9, supply="stock").soviet().axis().stage("turn").roll(face)
        return drill.give("advance A1 to 28,24 at S1", *MISSES).again()

    stocked(1).refuses("15.4", "run A1 to 30,24", unless=stocked(2))
    stocked(1).refuses("6.1", "fire A1 at S1", "no ammunition", unless=stocked(2))


def test_15_4_or_it_runs_out_on_a_1():
    def driven(fuel, ammunition):
        drill = Drill(scenario=9, supply="roll").soviet().axis("motorcycle")
        return drill.give("advance A1 to 28,24 at S1", 1, 1, 1, 1, fuel, ammunition).again()

    driven(1, 2).refuses("15.4", "run A1 to 30,24", unless=driven(2, 1))
    driven(2, 1).refuses("6.1", "fire A1 at S1", unless=driven(1, 2))
    assert driven(2, 2).give("fire S1 at A1", *MISSES)["S1"].marks == []


def test_15_5_the_outnumbered_side_changes_the_terrain_unasked_and_has_more_works():
    def changed(**options):
        table = Table(9, **options).do("army ready", "terrain woods 1,1 5,1 5,5", "army ready")
        return len(table.game.tabletop().shapes)

    assert changed(ground="on") == changed() + 1
    plain, picked = (deploying(10, "axis", larger="soviet-2", ground=value) for value in ("off", "on"))
    plain.refuses("2.3", "build bunker at 20,10", unless=picked)
    plain.refuses("12.1", "mines mixed at 10,4", unless=picked)
    picked.refuses("2.3", "build bunker at 40,10", "your half", unless="build bunker at 30,10")


@pytest.mark.parametrize("scenario", range(1, 13))
@pytest.mark.parametrize("larger", ["soviet-2", "axis-3"])
def test_15_5_every_scenario_has_legal_ready_lists_at_any_odds(scenario, larger):
    charts = game(scenario, larger=larger).charts
    assert [read_army(charts, side, ready_list(charts, side)).faults for side in ("soviet", "axis")] == [
        [],
        [],
    ]


def test_a_game_with_every_handicap_is_played_to_a_result():
    handicaps = dict.fromkeys(("bonus", "hurry", "platoons", "ground"), "on")
    table = Table(2, larger="axis-2", supply="stock", **handicaps).play_until(asked("never"))
    assert isinstance(table.game.node(), Over)
    assert "out of supply" in table.log
