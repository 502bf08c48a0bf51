"""No file, however odd, gives a traceback or leaves the game broken."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from exporters.vassal.commands import AddPiece, ChangePiece
from exporters.vassal.saves import SavedGame, Step, read_saved_game, write_saved_game
from pbem.engine.enclosure import Enclosure
from pbem.errors import PbemError
from pbem.vassal.incoming.reader import MOST_STEPS
from tests.vassal.mouse import PASSWORD
from tests.vassal.player import outline
from tests.vassal.positions import (
    ADVANCE,
    BARRAGE,
    COMBAT,
    MOVEMENT,
    RETREAT,
    SET_UP,
    game_at,
    mouse_at,
    play,
)

MOMENTS = (SET_UP, BARRAGE, MOVEMENT, COMBAT, RETREAT, ADVANCE)


@pytest.mark.parametrize("seed", range(18))
def test_random_gestures_give_orders_that_replay(seed: int) -> None:
    luck, game = Random(seed), game_at(MOMENTS[seed % len(MOMENTS)])
    assert game.pack.map
    grid, mouse, replayed = game.pack.map.grid, mouse_at(game), game.copy()
    named = " ".join(option.order for option in game.options()).replace(",", "").split()
    pieces = [piece for piece in game.position().pieces if piece.unit in named or luck.random() < 0.05]
    for _ in range(luck.randrange(1, 15)):
        piece, chance = luck.choice(pieces), luck.random()
        near = grid.within(piece.place, 2) if piece.place in grid.cells else [*grid.cells, *game.pack.boxes]
        if chance < 0.55:
            mouse.drag(piece.unit, *luck.sample(near, luck.randint(1, 2)))
        elif chance < 0.65:
            mouse.aim(luck.choice(near))
        elif chance < 0.8:
            mouse.click(piece.unit, luck.choice(mouse.menus.commands).label)
        else:
            mouse.press(luck.choice(["End phase", luck.choice(mouse.menus.toolbar).label]))
        if luck.random() < 0.15:
            mouse.undo()
    for applied in play(game, mouse.log()).applied:
        replayed.order(applied.order, Enclosure())
    assert outline(game) == outline(replayed)
    assert game.breaches() == []


@cache
def _sound_log() -> SavedGame:
    game = game_at(MOVEMENT)
    _, unit, _, hex = next(o.order for o in game.options() if o.order.startswith("move")).split()[:4]
    mouse = mouse_at(game).drag(unit, hex).aim(hex).click(unit, "2nd Wave").undo().press("End phase")
    return read_saved_game(mouse.log())


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_log_is_read_or_refused(seed: int) -> None:
    luck, saved, game = Random(seed), _sound_log(), game_at(MOVEMENT)

    def damage(command: str) -> str:
        at = luck.randrange(len(command))
        junk = luck.choice(["", "/", ";", "\t", "\\\t", "null", "-1", "9" * 30, "nan", "x"])
        return (command[:at] + junk + command[at + luck.choice([0, 1, 5, 500]) :]).rstrip("\\")

    position = tuple(damage(c) if luck.random() < 0.003 else c for c in saved.position)
    steps = tuple(tuple(damage(c) if luck.random() < 0.5 else c for c in step) for step in saved.steps)
    try:
        said = [fault.message for fault in play(game, write_saved_game(SavedGame(position, steps))).faults]
    except PbemError as error:
        said = [error.message]
    assert PASSWORD not in "".join(said)
    assert game.breaches() == []


def _steps(count: int) -> tuple[Step, ...]:
    return (("CHAT<Soviet player> - hello",),) * count


def _piece_of_markers(count: int) -> tuple[Step, ...]:
    return ((str(AddPiece("x", "mark;" + "a," * count + "\tpiece;;;;", "\t")),),)


def _changes_to_a_long_piece(count: int) -> tuple[Step, ...]:
    piece = AddPiece("x", "label;" + "a" * 90_000 + "\tpiece;;;;", "\t")
    return (str(piece),), *((str(ChangePiece("x", f"{n}\t")),) for n in range(count))


def _changes_to_unknown_pieces(count: int) -> tuple[Step, ...]:
    return (tuple(str(ChangePiece(f"x{n}", "a\tb\tc")) for n in range(count)),)


@pytest.mark.parametrize(
    ("steps", "too_many", "few", "said"),
    [
        (_steps, MOST_STEPS + 1, MOST_STEPS, "10,000 steps"),
        (_piece_of_markers, 100_000, 100, "pieces are larger"),
        (_changes_to_a_long_piece, 5_000, 5, "far more to its pieces"),
        (_changes_to_unknown_pieces, 50_000, 5, "far more to its pieces"),
    ],
)
def test_a_bomb_is_refused(
    steps: Callable[[int], tuple[Step, ...]], too_many: int, few: int, said: str
) -> None:
    def log(count: int) -> bytes:
        return write_saved_game(replace(_sound_log(), steps=steps(count)))

    with pytest.raises(PbemError, match=said) as refused:
        play(game_at(MOVEMENT), log(too_many))
    assert refused.value.reason == "bad-vassal-file"
    assert play(game_at(MOVEMENT), log(few)).faults == []
