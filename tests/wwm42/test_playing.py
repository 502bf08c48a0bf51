"""The help that a player gets, the built-in player, and packs that an owner has spoilt."""

import re
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from benchmarks import wins
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Over
from pbem.engine.pack import Entry
from pbem.rules.wwm42 import GAME
from tests.needs import ROOT, on_demand
from tests.wwm42.drill import PACK, at_step, drill


def self_play(seed):
    """The finished game, and how many orders of each kind each side gave."""
    game, luck, verbs = at_step(6), Random(seed), Counter()
    while not isinstance(node := game.node(), Over):
        if isinstance(node, Chance):
            game.dice(*(luck.randint(1, 6) for _ in node.rolls))
        else:
            verbs[node.side, game.do(game.suggest(Enclosure())).split()[0]] += 1
    return game, verbs


@on_demand
def test_each_side_can_win():
    assert {wins.play(PACK, "1", seed).winner for seed in range(wins.GAMES)} == {"axis", "soviet"}


def test_the_built_in_player_fights_a_whole_war():
    game, verbs = self_play(1)
    for side in ("axis", "soviet"):
        assert all(verbs[side, verb] for verb in ("place", "replace", "build", "move", "rail", "attack"))
    assert (game.turn_name(), game.breaches()) == ("DEC 2", [])
    assert any(side == "axis" and hex in game.board.stars for hex, side in game.state.taken.items())


@pytest.mark.parametrize(
    ("phase", "about", "verbs"),
    [
        ("soviet reinforcement", "1Abn", {"plan"}),
        ("soviet administrative", "4321", {"build"}),
        ("soviet movement", "75Rif", {"move", "rail"}),
        ("soviet movement", "SovB3", {"move", "interdict"}),
        ("soviet movement", "BlackSeaFleet", {"move"}),
        ("axis combat", "1Pz", {"attack"}),
    ],
)
def test_the_options_listed_are_legal(phase, about, verbs):
    game = at_step(6)
    game.jump(phase, "JUN 2")
    saved, orders = game.save(), game.offered(about)
    assert {order.split()[0] for order in orders} == verbs
    for order in orders[:: 1 + len(orders) // 20]:
        game.restore(saved)
        game.do(order)


def test_works_lie_under_the_units_that_hold_them():
    game = drill("axis movement", {"Kiev": "2Inf GerF4 AxFort21"})
    assert [piece.unit for piece in game.position().pieces if piece.place == "S1333"] == [
        "AxFort21",
        "GerF4",
        "2Inf",
    ]


def test_a_drag_means_what_the_phase_is_for():
    assert at_step(1).drag(["GerF1"], ["axis-agn"]) == "aside GerF1"
    game = drill("soviet administrative", {"pool": "Partisan1"})
    assert game.drag(["Partisan1"], ["4237"]) == "place Partisan1 at 4237"
    assert game.do(game.drag(["SovFort41"], ["4321"])) == "build SovFort41 at 4321"
    assert drill("axis movement", {"Kiev": "2Inf"}).drag(["2Inf"], ["S1332"]) == "move 2Inf to S1332"


def test_every_printed_and_stand_in_rule_has_a_test_and_a_line_in_the_manual():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests" / "wwm42").glob("test_*.py"))
    manual = (ROOT / "docs" / "games" / "wwm42.md").read_text("utf-8")
    for rule in GAME.rules:
        assert rule.status == "enforced"
        assert f"| {rule.number} |" in manual
        if rule.source != "ruling":
            assert re.search(rf"def test_{rule.number.lower().replace('.', '_')}_\D", tests), rule.number


def with_chart(id, **rows):
    chart = PACK.charts[id]
    changed = {row: tuple(map(Entry, texts)) for row, texts in rows.items()}
    return replace(PACK, charts=PACK.charts | {id: replace(chart, rows=chart.rows | changed)})


def with_scenario(**data):
    scenario = PACK.scenarios[0]
    return replace(PACK, scenarios=(replace(scenario, data=scenario.data | data),))


def with_first_unit(**columns):
    return replace(PACK, units=(replace(PACK.units[0], **columns), *PACK.units[1:]))


@pytest.mark.parametrize(
    ("pack", "words"),
    [
        (replace(PACK, map=None), "needs a map"),
        (replace(PACK, charts={}), "chart weather is missing"),
        (with_first_unit(type="zeppelin"), "its type is 'zeppelin'"),
        (with_first_unit(front="strong"), "Write factors"),
        (with_first_unit(parent="AGX"), "not a sector"),
        (with_chart("terrain", woods=["1", "two", "75"]), "row woods, column Motor: 'two'"),
        (with_chart("combat", **{"8": ["DE"] * 8}), "such as A1 D2 R"),
        (with_chart("weather", **{"JUN 1": ["fog"] * 6}), "Write clear, mud"),
        (with_scenario(pocket=["9999"]), "hex 9999 is not on the map"),
        (with_scenario(reserve_cities=["Paris"]), "Paris is neither"),
        (with_scenario(reduced=["1Mil"]), "needs two steps"),
        (with_scenario(arrivals={"MAY 1": ["Nobody"]}), "no unit Nobody"),
        (with_scenario(rail_capacity=5), "rail_capacity"),
    ],
)
def test_a_spoilt_pack_is_refused_with_its_fault_named(pack, words):
    assert words in " ".join(GAME.pack_faults(pack))
