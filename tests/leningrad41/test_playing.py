"""The help that a player gets, the built-in player, and packs that an owner has changed."""

import random
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Over
from pbem.engine.pack import Entry
from pbem.rules.leningrad41.game import Leningrad
from tests.leningrad41.drill import REAL, drill, spelt
from tests.needs import on_demand

FRONT = {"2224": "1Inf 1RR 1FJ AxRes1 Ju88-1 Ju52", "2124": "4Eng", "1724": "I16-1 Kirov"}


def test_every_rule_is_enforced_and_has_a_test_named_for_it():
    sources = (path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    numbers = {
        it
        for text in sources
        for name in re.findall(r"def test((?:_\d\w*?)+)_[a-z]", text)
        for it in name.split("_")
    }
    assert [rule.number for rule in Leningrad.rules if rule.number.lower() not in numbers] == []
    assert {rule.status for rule in Leningrad.rules} == {"enforced"}


@pytest.mark.parametrize(
    ("phase", "unit", "verbs"),
    [
        ("movement", "1Inf", {"move", "overrun", "rail", "sail", "demolish", "split"}),
        ("movement", "AxRes1", {"rail", "sail", "spend"}),
        ("movement", "Ju88-1", {"move"}),
        ("air", "Ju88-1", {"fly"}),
        ("air", "Ju52", {"fly"}),
        ("combat", "1Inf", {"attack"}),
    ],
)
def test_a_units_options_are_of_every_kind_open_to_it_and_are_legal(phase, unit, verbs):
    game = drill(f"axis {phase}", FRONT, pack=REAL, transports=1)
    orders = [option.order for option in game.options(unit)]
    assert {order.split()[0] for order in orders} == verbs
    assert [order for order in orders[::5] if not game.can(order)] == []


@pytest.mark.parametrize(
    ("phase", "unit", "path", "order"),
    [
        ("axis movement", "1Inf", "2324 2424", "move 1Inf to 2324 2424"),
        ("axis movement", "1Inf", "2124", "overrun 2124 with 1Inf"),
        ("soviet movement", "Kirov", "0711", "sail Kirov to 0711"),
        ("axis reinforcement", "11Inf", "2733", "replace 11Inf at 2733"),
        ("axis reinforcement", "254Inf", "2733", "place 254Inf at 2733"),
    ],
)
def test_what_a_drag_means(phase, unit, path, order):
    game = drill(phase, FRONT | {"eliminated": "11Inf", "pool": "254Inf"}, pack=REAL, points={"axis": 9})
    assert game.drag([unit], spelt(path).split()) == spelt(order)
    assert game.can(order)


def test_odds_give_the_chance_of_each_result():
    lines = drill("axis combat", {"1020": "1Inf", "1019": "10R"}).odds("1B:1019")
    assert (lines[0], lines[1], lines[-1]) == (
        "8 to 4 is 2:1",
        " 33%  AS: attacker stopped",
        " 33%  DR: defender retreats",
    )


def self_play(seed):
    game, enclosure, luck = Leningrad(REAL, "1"), Enclosure(), random.Random(seed)
    game.start()
    while not isinstance(node := game.node(), Over):
        if isinstance(node, Chance):
            game.roll([tuple(1 + int(6 * luck.random()) for _ in range(roll.dice)) for roll in node.rolls])
        else:
            game.order(game.suggest(enclosure), enclosure)
    return game


@on_demand
def test_either_side_can_win():
    assert {self_play(seed).node().winner for seed in range(12)} == {"axis", "soviet"}


def test_the_built_in_player_overruns():
    game = drill("axis movement", {"2224": "1Pz", "2124": "4Eng"}, pack=REAL)
    assert game.suggest(Enclosure()) == "overrun 1B:2124 with 1Pz"


def test_the_built_in_player_takes_riga_and_defends_leningrad():
    game = self_play(0)
    assert (game.owner("1B:1815"), game.owner("2A:0931"), game.breaches()) == ("axis", "soviet", [])
    assert "1B:1815" in game.state.regauged


def with_chart(id, row, text):
    chart = REAL.charts[id]
    rows = chart.rows | {row: (Entry(text), *chart.rows[row][1:])}
    return replace(REAL, charts=REAL.charts | {id: replace(chart, rows=rows)})


def with_front(id, front):
    return replace(REAL, units=tuple(replace(it, front=front) if it.id == id else it for it in REAL.units))


def test_an_owners_figure_is_played():
    pack = with_chart("figures", "Odds to overrun", "20")
    assert Leningrad.pack_faults(pack) == []
    usual = drill("axis movement", FRONT, pack=REAL)
    drill("axis movement", FRONT, pack=pack).refuses(
        "13", "overrun 2124 with 1Inf", "needs 20:1", unless=usual
    )


@pytest.mark.parametrize(
    ("pack", "words"),
    [
        (with_chart("combat", "1", "D2"), "Chart combat, row 1, column 1:4"),
        (with_chart("terrain", "woods", "slow"), "or P for prohibited"),
        (with_front("Ju52", "2-20"), "4B5 4/22"),
        (with_front("Kirov", "big"), "gunfire"),
        (replace(REAL, data=REAL.data | {"pskov": "1B:9999"}), "1B:9999, which is not on the map"),
        (replace(REAL, units=REAL.units[1:]), "291Inf, which is no unit"),
    ],
)
def test_an_owners_slip_is_named(pack, words):
    (fault,) = Leningrad.pack_faults(pack)
    assert words in fault
