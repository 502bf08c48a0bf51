"""The game as a player and an owner meet it."""

import re
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from pbem.engine.nodes import Over
from pbem.engine.pack import Place
from pbem.match.draft import drafting
from pbem.match.self_play import SelfPlay
from pbem.rules.tallinn41.game import Tallinn
from tests.karelia44.drill import with_cell
from tests.needs import on_demand
from tests.tallinn41.drill import PACK, drill, new_game, with_unit
from tests.vassal.positions import mouse_at, orders, play

FIELD = {"B2212": "156/16 10HQ", "B2213": "151/61 162/61", "B2210": "30/10", "ready": "KGr806 73BAP"}


def sit_in_the_ring(game):
    """Soviet play that never attacks or buys: it mans the ring, fires its guns and orders No Retreat."""
    order = game.suggest(game.enclosure)
    return "end" if order.startswith(("attack", "call", "release")) else order


def play_out(seed, soviet=None):
    game, luck = new_game(), Random(seed)
    while not isinstance(game.node(), Over):
        if game.asked:
            game.dice(*(luck.randint(1, 10) for _ in game.asked))
        elif soviet and game.deciding == "soviet":
            game.do(soviet(game))
        else:
            game.do(game.suggest(game.enclosure))
    return game


def test_every_rule_is_enforced_and_has_a_test_named_for_it():
    text = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*_rules.py"))
    tested = {word.upper() for name in re.findall(r"def (test_\w+)", text) for word in name.split("_")}
    assert [
        rule.number for rule in Tallinn.rules if rule.number not in tested or rule.status != "enforced"
    ] == []


def test_the_built_in_player_fights_for_the_last_ring():
    log = play_out(0).log
    for words in "DDs supports the defence", "(fort +1", "advance from", "released from garrison":
        assert words in log


@pytest.mark.parametrize("games", [6, pytest.param(40, marks=on_demand)])
def test_passive_play_loses(games):
    wins = sum(play_out(seed, sit_in_the_ring).node().winner == "soviet" for seed in range(games))
    print(f"The passive Soviets win {wins} of {games} games.")
    assert wins <= games // 5


@pytest.mark.parametrize("side", ["soviet", "axis"])
def test_either_side_can_win(side):
    assert any(play_out(seed).node().winner == side for seed in range(12))


def test_a_face_down_order_is_sealed_and_opened_through_turn_files(tmp_path):
    pair = SelfPlay(tmp_path, PACK, "1", options={"orders": "face-down"})
    while pair.writer.game().position().phase != "Axis Reinforcement and Interdiction Phase":
        pair.exchange()
    with drafting(pair.writer) as draft:
        for order in "end", "move 151/61 to 2706", "move 161Art to 2708", "end", "attack 2705", "end":
            draft.order(order)
    pair.exchange()
    with drafting(pair.writer) as draft:
        draft.order("order 2705 additional-retreat")
    files = ["\n".join(event.text for event in pair.exchange().events) for _ in range(3)]
    pair.close()
    assert "get a face-down order from 10HQ" in files[0]
    assert "Additional Retreat" not in files[0]
    assert "The order in B2705 (Kehra) is Additional Retreat." in "".join(files)


def test_a_hex_may_be_written_with_or_without_its_letter():
    for name in "2211", "B2211", "b2211":
        assert drill("soviet movement", FIELD).do(f"move 10HQ to {name}") == "move 10HQ to B2211"


def test_odds_give_each_result_and_what_the_defender_can_add():
    assert drill("axis declaration", FIELD).odds("attack 2212") == [
        "151/61 and 162/61 at B2212: 10 to 5 is 2:1",
        " 20%  D1R (the defender loses 1 step and retreats)",
        " 20%  DR (the defender retreats)",
        " 10%  A1 DR (the attacker loses 1 step; the defender retreats)",
        " 10%  A1 D1 (the attacker loses 1 step; the defender loses 1 step)",
        " 10%  no effect",
        " 20%  A1 (the attacker loses 1 step)",
        " 10%  AR (the attacker retreats)",
        "The defender may still add: 30/10, 73BAP.",
    ]


def test_the_reserves_standing_order_skips_the_question_but_not_a_landing():
    standing = {"soviet": {"reserves": "none"}}
    assert drill("arrival", FIELD).deciding == "soviet"
    assert drill("arrival", FIELD, standing=standing).deciding == "axis"
    assert drill("arrival", FIELD, turn=29, called={"moonsund": 28}, standing=standing).deciding == "soviet"


@pytest.mark.parametrize(
    ("phase", "unit", "hex", "order"),
    [
        ("axis declaration", "151/61", "B2212", "attack B2212 with 151/61"),
        ("axis reinforcement", "KGr806", "B2212", "interdict B2212 with KGr806"),
        ("axis movement", "504/291", "B2116", "place 504/291 at B2116"),
        ("axis movement", "504/291", "B2115", "move 504/291 to B2116 B2115"),
        ("soviet reinforcement", "62/10", "B2204", "replace 62/10"),
    ],
)
def test_what_a_drag_in_vassal_means(phase, unit, hex, order):
    game = drill(phase, {**FIELD, "arriving": "504/291", "eliminated": "62/10"}, replacements=1)
    assert orders(play(game, mouse_at(game).drag(unit, hex).log()))[0] == order


def test_a_reaction_in_vassal():
    game = drill("axis declaration", FIELD)
    game.do("attack 2212", "end")
    mouse = mouse_at(game).drag("73BAP", "B2212").click("156/16", "No Retreat in this hex")
    assert orders(play(game, mouse.log()))[:2] == ["support B2212 with 73BAP", "order B2212 no-retreat"]


def test_an_owners_values_change_the_game():
    pack = with_cell(with_cell(PACK, "victory", "28", "Points", "3"), "values", "Points to win", "Value", "5")
    game = drill("soviet combat", {"B2206": "402Bic", "B2302": "151/61"}, pack=pack)
    assert game.node().reason.endswith("5 VP (Tallinn +3, evacuation +2), with 5 needed to win.")
    assert game.node().winner == "axis"


@pytest.mark.parametrize(
    ("pack", "words"),
    [
        (with_cell(PACK, "combat", "3", "2:1", "EX"), "row 3, column 2:1: 'EX' cannot be read"),
        (with_cell(PACK, "values", "Axis steps per point", "Value", "0"), "from 1 to 99"),
        (
            replace(PACK, charts={id: c for id, c in PACK.charts.items() if id != "sea-loss"}),
            "sea-loss is missing",
        ),
        (with_unit("62/10", flags=("motorised",)), "no flag 'motorised'"),
        (with_unit("62/10", extra={"start": "GT40"}), "its start is 'GT40'"),
        (with_unit("Kirov", extra={"start": "B1605"}), "must start in B2204"),
        (
            replace(PACK, map=replace(PACK.map, places=PACK.map.places | {"B2302": Place(("water",))})),
            "B2302",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_owners_slip_is_named(pack, words):
    (fault,) = Tallinn.pack_faults(pack)
    assert words in fault
