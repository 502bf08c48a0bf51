"""The unchecked rules: dice expressions, draws, and moving the counters of one's own pack."""

from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.engine.editions import Edition
from pbem.engine.nodes import Chance, Decision
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Pack, Scenario, Side
from pbem.engine.packs import check_pack, load_pack
from pbem.protocol.messages import MOST_ROLLS
from pbem.rules.unchecked import Unchecked
from pbem.rules.unchecked.dice import parse_draw, parse_throw
from tests.players import STARTER, begin, in_step

PACK = load_pack(str(STARTER))
UNIT = PACK.units[0].id


def started() -> Unchecked:
    game = Unchecked(PACK, "1")
    game.start()
    return game


@pytest.mark.parametrize(
    "expression, dice, outcome",
    [
        ("d10", [(7,)], "7"),
        ("1D6", [(3,)], "3"),
        ("2w6", [(3, 4)], "7 (dice 3, 4)"),
        ("3d6+1", [(1, 2, 3)], "7 (dice 1, 2, 3)"),
        ("2d6 - 2", [(1, 2)], "1 (dice 1, 2)"),
        ("d100", [(100,)], "100"),
        ("d%", [(42,)], "42"),
        ("d66", [(6, 1)], "61"),
        ("d6-d6", [(2,), (5,)], "-3 (dice 2; 5)"),
        ("4d6kh3", [(1, 6, 2, 5)], "13 (dice 1, 6, 2, 5)"),
        ("2d20kl1", [(9, 4)], "4 (dice 9, 4)"),
        ("3d6>=5", [(5, 4, 6)], "2 of 3 (dice 5, 4, 6)"),
        ("2dF", [(1, 2)], "-1 (dice -1, 0)"),
    ],
)
def test_dice_expressions(expression: str, dice: list[tuple[int, ...]], outcome: str) -> None:
    throw = parse_throw(f"{expression}: attack at 3:1")
    assert [roll.dice for roll in throw.rolls("blue")] == [len(faces) for faces in dice]
    assert (throw.outcome(dice), throw.purpose) == (outcome, "attack at 3:1")


@pytest.mark.parametrize(
    ("text", "twin", "said"),
    [
        ("d1: x", "d2: x", "number of faces"),
        ("0d6: x", "1d6: x", "number of dice"),
        ("101d6: x", "100d6: x", "number of dice"),
        ("7: x", "d7: x", "no dice in it"),
        ("2d6", "2d6: x", "what the dice are for"),
        ("2d6*2: x", "2d6+2: x", "not a dice expression"),
        ("d6+: x", "d6+1: x", "not a dice expression"),
        ("2d6kh3: x", "2d6kh2: x", "dice to keep"),
    ],
)
def test_what_is_no_roll(text: str, twin: str, said: str) -> None:
    with pytest.raises(BadOrder, match=said):
        parse_throw(text)
    assert parse_throw(twin).order == f"roll {twin}"


def test_a_draw_gives_every_order_once() -> None:
    draw = parse_draw("3 from A, B, C: activation")
    throws = product(*(range(1, roll.faces + 1) for roll in draw.rolls("blue")))
    outcomes = [draw.outcome([(face,) for face in faces]) for faces in throws]
    assert len(outcomes) == len(set(outcomes)) == 6


def test_rolls_share_one_draw_and_wait_keeps_the_move() -> None:
    game = started()
    for order in ("roll 2d6: one", "roll d10: two", "wait"):
        game.order(order)
    node = game.node()
    assert isinstance(node, Chance)
    assert [(roll.dice, roll.faces) for roll in node.rolls] == [(2, 6), (1, 10)]
    game.roll([(1, 2), (9,)])
    assert game.state.mover == "blue"
    game.order("end")
    assert game.state.mover == "red"


@pytest.mark.parametrize(
    ("is_format_1", "dice", "most", "said"),
    [
        (True, "d6", 200, "200 rolls"),
        (False, "d6", 2000, "2,000 rolls"),
        (False, "100d6", MOST_ROLLS // 100, "dice"),
    ],
)
def test_the_most_that_one_exchange_holds(is_format_1: bool, dice: str, most: int, said: str) -> None:
    game = Unchecked(PACK, "1", edition=Edition(1, is_format_1))
    game.start()
    for number in range(most):
        game.order(f"roll {dice}: shot {number}")
    for full in (game, game.copy()):
        with pytest.raises(BadOrder, match=f"at most .*{said}"):
            full.order("roll d6: one more")
    game.order("wait")
    node = game.node()
    assert isinstance(node, Chance)
    assert len(game.roll([(1,) * roll.dice for roll in node.rolls])) == most
    assert game.order("roll d6: one more").order == "roll d6: one more"


def test_a_match_in_words() -> None:
    sides = (Side("axis", "Axis"), Side("allies", "Allies"))
    pack = Pack("sea", "At Sea", sides, scenarios=(Scenario("1", "At Sea"),), data={"text": True})
    assert not check_pack(pack)
    game = Unchecked(pack, "1")
    game.start()
    node = game.node()
    assert isinstance(node, Decision)
    assert node.prompt.startswith("Say your moves in words")
    for order in ("move Hood to pool", "lose Hood", "mark fire on Hood"):
        with pytest.raises(BadOrder, match="played in words"):
            game.order(order)
    with pytest.raises(BadOrder, match="played in words"):
        game.options("Hood")
    assert game.order("say move Hood to pool").events[0].text == "Axis says: move Hood to pool"
    game.order("end")
    assert game.position().phase == "Allies to move"


WORDS = [verb.name for verb in Unchecked.verbs] + [
    UNIT,
    "to",
    "on",
    "at",
    "from",
    "pool",
    "0101",
    "2d6",
    ":",
    ",",
]


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=5).map(" ".join), max_size=6))
def test_any_order_is_refused_whole_or_replays(orders: list[str]) -> None:
    game = started()
    for order in orders:
        before = game.save()
        try:
            signed = game.order(order).order
        except BadOrder:
            assert game.save() == before
            continue
        if isinstance(game.node(), Decision) and not signed.startswith(("seal", "reveal")):
            after = game.save()
            game.restore(before)
            game.order(signed)
            assert game.save() == after


def test_a_match_on_ones_own_pack(tmp_path: Path) -> None:
    host, guest = begin(tmp_path)
    assert PACK.map
    hex = list(PACK.map.grid.cells)[7]
    host.play(f"move {UNIT} to {hex}")
    host.run("roll", "d6", "attack")
    [received] = host.send_to(guest)["files"]
    assert [event["kind"] for event in received["events"]] == ["move", "request", "roll", "phase"]
    assert in_step(host, guest)["to_move"] == "opponent"
    assert guest.match.game().counters.place(UNIT) == hex


def test_a_checked_game_takes_no_free_roll(tmp_path: Path) -> None:
    checked, _ = begin(tmp_path / "checked", "karelia44", "1", "soviet")
    assert "ask for every roll" in checked.refused("roll", "d6", "luck")["message"]
    unchecked, _ = begin(tmp_path / "unchecked")
    unchecked.run("roll", "d6", "luck")
