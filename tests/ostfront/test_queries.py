"""What a front end may ask: a unit's orders, odds, areas, places and pending choices."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from pbem.engine.nodes import Chance, Decision
from pbem.engine.tabletop.geometry import Outline
from pbem.engine.tabletop.notation import parse_path, parse_point
from tests.ostfront.drill import HEER, RELEASE, Drill, Table, asked, box, deploying, line


def with_a_die(drill, side="soviet"):
    return drill.stage(f"order {side}").game


def test_a_unit_has_each_destination_with_its_path_and_cost():
    ways = with_a_die(Drill().soviet().axis(at="5,5")).unit_options(["S1"]).destinations
    assert (ways["34,24"].order, ways["34,24"].path, ways["34,24"].cost) == (
        "advance S1 to 34,24",
        ("40,24", "34,24"),
        6,
    )
    assert (ways["28,24"].verb, "26,24" in ways) == ("run", False)
    assert len(ways) == sum(0 < x * x + y * y <= 36 for x in range(-6, 7) for y in range(-6, 7))


def test_a_way_is_found_round_a_wall():
    drill = Drill(line("wall", "37,21 37,27")).soviet("truck")
    way = with_a_die(drill).unit_options(["S1"]).destinations["32,24"]
    assert len(way.path) > 2 and 8 < way.cost < 12
    assert drill.do(way.order).place_of("S1") == "32,24"


def test_a_unit_has_each_target_that_it_can_shoot_at_or_assault():
    drill = (
        Drill(box("building", "30,2", "36,8", "B1"))
        .soviet("t-34")
        .axis()
        .axis(at="3,40")
        .axis("panzer-iii", "30,30")
    )
    options = with_a_die(drill).unit_options(["S1"]).options
    assert [(option.verb, option.target) for option in options if option.target] == [
        *(("fire", name) for name in ("A1", "A2", "A3", "B1")),
        ("assault", "A1"),
    ]


def test_a_unit_that_can_do_nothing_is_told_why():
    game = with_a_die(Drill().soviet(order="fire").soviet(at="eliminated").soviet(at="50,5").axis())
    bans = [game.unit_options(units).ban for units in (["S1"], ["S2"], ["A1"], ["S1", "S3"])]
    assert [ban.rule for ban in bans] == ["4.1", "4.1", "3.1", "4.1"]
    for ban, words in zip(
        bans, ("already", "out of the battle", "Soviet player", "one at a time"), strict=True
    ):
        assert words in ban.why
    assert game.unit_options(["S3"]).ban is None


@pytest.mark.parametrize(("scenario", "options"), [(5, {}), (8, {"standing": "off"}), (11, {"queue": "on"})])
def test_in_play_every_listed_order_is_accepted_and_asking_changes_nothing(scenario, options):
    table, luck, verbs = Table(scenario, points="500", **options), Random(scenario), set()

    def pauses(game):
        return game.state.troops and isinstance(game.node(), Decision) and luck.random() < 0.3

    while table.play_until(pauses, luck.random()).state.turn < 4:
        game = table.game
        before, troop = (
            game.save(),
            luck.choice(game.skirmish.force_of(game.node().side) or game.state.troops),
        )
        found = game.unit_options([troop.id])
        assert bool(found.options) != bool(found.ban)
        for option in {
            option.verb: option for option in luck.sample(found.options, len(found.options))
        }.values():
            assert table.accepts(option.order) and option.units == (troop.id,)
            verbs.add(option.verb)
        assert game.save() == before
    assert {"advance", "run", "down"} <= verbs


def test_in_the_deployment_a_unit_has_places_boxes_and_switches():
    table = deploying(9, "soviet").do("place S2 at 30,10")
    found = table.game.unit_options(["S2"])
    assert {"40,12", "reserve"} <= set(found.destinations) and "40,14" not in found.destinations
    assert {option.verb for option in found.options} == {"place", "reserve", "ambush", "dig"}
    assert "40,22" in table.game.unit_options(["S10"]).destinations


def test_a_shot_has_its_dice_modifiers_and_the_chance_of_each_result():
    odds = Drill().soviet("rifle-squad, 6 men, smg", pins=1).axis(at="28,24").game.work_out_odds("S1 at A1")
    assert [(each.weapon, each.value) for each in odds.attackers] == [("smg", 2), ("rifle", 5)]
    assert [(m.weapon, m.cause, m.amount) for m in odds.modifiers] == [
        ("smg", "pins", -1),
        ("smg", "long range", -1),
        ("rifle", "pins", -1),
    ]
    assert [stage.chance * 6 for stage in odds.stages] == [2, 3, 3, 3]
    assert odds.outcomes[0].chance == Fraction(5, 6) ** 2 * Fraction(3, 4) ** 5
    assert sum(outcome.chance for outcome in odds.outcomes) == 1


def test_a_shot_after_an_advance_is_worked_out_from_where_it_ends():
    odds = Drill().soviet().axis().game.work_out_odds("advance S1 to 35,24 at A1")
    assert [(modifier.cause, modifier.amount) for modifier in odds.modifiers] == [
        ("point blank", 1),
        ("moved", -1),
    ]


def test_the_odds_say_why_there_is_no_shot_and_what_the_dark_does():
    game = Drill().soviet().axis("panzer-iii").axis(at="27,30").game
    refused, allowed = (game.work_out_odds(f"S1 at {target}") for target in ("A1", "A2"))
    assert (refused.ban.rule, allowed.ban, allowed.verb) == ("6.1", None, "fire")
    (line,) = game.odds("S1 at A1")
    assert "small arms cannot harm armour" in line
    assert "It must first be spotted in the dark, with 1/6." in Drill(
        light="night"
    ).soviet().axis().game.odds("S1 at A1")


def test_a_heavy_shell_brings_a_building_down_on_twelve_hits():
    drill = Drill(box("building", "24,20", "30,28", "B1")).soviet("heavy-howitzer")
    outcomes = drill.game.work_out_odds("S1 at B1").outcomes
    assert (outcomes[1].result, outcomes[1].chance) == ("collapses", Fraction(2, 3) * Fraction(81, 216))


def played_out(make, order, result, times=400):
    """The share of seeded games that have each result."""
    game = with_a_die(make())
    saved, luck, results = game.save(), Random(1), Counter()
    for _ in range(times):
        game.restore(saved)
        game.order(order)
        while isinstance(node := game.node(), Chance):
            game.roll([tuple(luck.randint(1, roll.faces) for _ in range(roll.dice)) for roll in node.rolls])
        results[result(*game.state.troops)] += 1
    return {result: count / times for result, count in results.items()}


def winner(attacker, defender):
    if attacker.is_in_play != defender.is_in_play:
        return "the attacker wins" if attacker.is_in_play else "the defender wins"
    return "both are destroyed"


def casualties(attacker, defender):
    lost = defender.full - len(defender.men)
    return {0: "no damaging hits", 1: "1 damaging hit"}.get(lost, f"{lost} damaging hits")


def survival(holds):
    return lambda attacker, defender: holds if defender.is_in_play else "destroyed"


@pytest.mark.parametrize(
    ("soviet", "axis", "changes", "verb", "result"),
    [
        ("rifle-squad, smg", "heer-squad, 7 men", {}, "assault", winner),
        ("smg-squad", "brandenburgers, 6 men", {}, "assault", winner),
        ("light-howitzer", "heer-squad, 10 men", {"marks": ["dug-in"]}, "fire", casualties),
        ("tank-hunters", "hanomag", {}, "assault", survival("no damage")),
        ("t-34", "heer-squad", {"pins": 3}, "assault", survival("holds")),
        ("t-34", "heer-squad", {"pins": 2, "marks": ["dug-in"]}, "assault", survival("holds, less 3 men")),
    ],
)
def test_the_chances_are_those_of_play(soviet, axis, changes, verb, result):
    def make():
        return Drill().soviet(soviet).axis(axis, "32,24", order="fire", **changes)

    order = f"{verb} S1 at A1"
    expected = {outcome.result: outcome.chance for outcome in make().game.work_out_odds(order).outcomes}
    assert sum(expected.values()) == 1
    assert played_out(make, order, result) == pytest.approx(
        {k: float(v) for k, v in expected.items()}, abs=0.06
    )


def test_one_man_against_one_wins_by_striking_first():
    drill = Drill().soviet(men=["rifle"]).axis(at="32,24", men=["rifle"])
    assert [outcome.chance for outcome in drill.game.work_out_odds("assault S1 at A1").outcomes] == [
        Fraction(1, 4) * Fraction(1, 3),
        Fraction(1, 2) + Fraction(1, 4) * Fraction(1, 3),
        Fraction(1, 4) + Fraction(1, 4) * Fraction(1, 3),
    ]
    assert drill.game.odds("assault S1 at A1")[1] == "S1 rolls 1 die: a die of S1 kills with 1/2."


def outlines(game, kind, side):
    return [area.outline for area in game.areas() if (area.kind, area.side) == (kind, side)]


def test_a_set_up_area_is_a_rectangle_or_several():
    assert outlines(deploying(2, "soviet").game, "set-up", "soviet") == [("0,0", "72,0", "72,12", "0,12")]
    game = deploying(5, "soviet").game
    parts = [Outline(parse_path(" ".join(outline))) for outline in outlines(game, "set-up", "soviet")]
    covered = [
        any(part.contains(parse_point(place)) for part in parts) for place in ("24,25", "31,43", "33,45")
    ]
    assert covered == [True, True, False]


def test_entry_areas_do_not_tell_a_sealed_flank():
    drill = Drill().soviet(at="pool").soviet(at="reserve").stage("deploy soviet").do("outflank S1 by north")
    assert outlines(drill.on_turn(2).game, "entry", "soviet") == [("72,0", "72,48")]
    assert outlines(drill.on_turn(3).game, "entry", "soviet")[:2] == [("48,0", "72,0"), ("48,48", "72,48")]


def test_officers_and_weapons_have_ranges():
    areas = Drill().soviet("lieutenant").game.areas()
    assert [(area.kind, area.centre, area.radius) for area in areas if area.units] == [
        ("command", "40,24", 6.75),
        ("range", "40,24", 12.75),
    ]


def test_a_place_has_all_that_the_rules_use_there():
    shapes = box("hill", "20,20", "30,30"), box("woods", "20,20", "26,26"), line("wall", "24,20 24,30")
    drill = Drill(*shapes).stage("deploy soviet").do("mines mixed at 24,24")
    features = drill.game.features("24.4,24")
    assert [(feature.id, feature.effect) for feature in features] == [
        ("woods", "Advance only, and no wheels or guns; cover -1; blocks sight through it"),
        ("hill", "blocks sight through it; sees over low cover"),
        ("wall", "crossed at an Advance, and not by wheels or guns; cover -2"),
        ("minefield", "unknown mines"),
    ]
    assert [feature.id for feature in drill.game.features("50,5")] == ["open", "set-up"]
    assert drill.game.features("reserve") == drill.game.features("80,5") == []


def test_a_concealed_minefield_is_no_feature_but_an_objective_is():
    table = Table(12).play_until(asked("Deploy", "axis")).do("conceal anti-tank at 36,24")
    assert [feature.id for feature in table.game.features("36,24")] == ["road", "objective", "set-up"]


@pytest.mark.parametrize("edition", [None, RELEASE])
def test_a_pending_loss_lists_every_choice_of_men(edition):
    drill = Drill(edition=edition).soviet().axis(f"{HEER}, 6 men, lmg").standing("axis", casualties="ask")
    assert drill.game.pending_choice() is None
    pending = drill.give("fire S1 at A1", 3, 3, 1, 1, 1, 4, 4).game.pending_choice()
    assert (pending.kind, pending.side, pending.place, pending.count) == ("lose", "axis", "27,24", 2)
    assert [drill.accepts(option.order) for option in pending.options] == [
        *("lose rifle, rifle", "lose rifle, rifle+nco", "lose rifle, lmg", "lose rifle+nco, lmg")
    ]


def test_an_escape_is_a_pending_retreat_and_an_ambush_names_its_units():
    drill = (
        Drill().soviet("light-at-gun").axis("sdkfz-222").standing("axis", recce="ask").give("fire S1 at A1")
    )
    pending = drill.game.pending_choice()
    assert (pending.kind, pending.units, pending.count, pending.measure) == ("retreat", ("A1",), 12, "inch")
    assert "16,24" in drill.game.unit_options(["A1"]).destinations
    drill = (
        Drill()
        .soviet(order="ambush")
        .axis(at="20,24")
        .standing("soviet", ambush="ask")
        .give("run A1 to 30,24")
    )
    shot = drill.game.unit_options(["S1"]).options[0]
    assert (shot.target, shot.path[0], drill.accepts(shot.order)) == ("A1", "20,24", shot.order)
