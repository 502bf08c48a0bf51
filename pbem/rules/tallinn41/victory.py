"""The Axis score, and the ways in which the game ends."""

from typing import NamedTuple

from pbem.engine.editions import Wording
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.wording import listed
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import AXIS, EVACUATION_POINTS, LAST_TURN, SOVIET, TALLINN
from pbem.rules.tallinn41.state import FOR_EVACUATION, FOR_TALLINN

_CAPTIONS = ("Tallinn", "evacuation", "other ports", "groups and garrison", "Axis losses")


class Score(NamedTuple):
    """The Axis's victory points, by what they are for."""

    tallinn: int
    evacuation: int
    ports: int
    payments: int
    losses: int


def score(game: TallinnRules) -> Score:
    state = game.state
    return Score(
        tallinn=state.awards.get(FOR_TALLINN, 0),
        evacuation=state.awards.get(FOR_EVACUATION, 0),
        ports=sum(game.board.stars.get(hex, 0) for hex in state.captured if hex != TALLINN),
        payments=state.points,
        losses=-(axis_steps_lost(game) // game.values.axis_steps_per_point),
    )


def show_score(game: TallinnRules) -> str:
    parts = score(game)
    working = ", ".join(f"{why} {points:+}" for why, points in zip(_CAPTIONS, parts, strict=True) if points)
    total = f"{sum(parts)} VP" + (f" ({working})" if working else "")
    return f"{total}, with {game.values.points_to_win} needed to win"


def axis_steps_lost(game: TallinnRules) -> int:
    forces = game.forces
    dead = [id for id in forces.friends_at(ELIMINATED, AXIS) if not game.is_a(id, "air")]
    return sum(forces.unit[id].steps for id in dead) + sum(
        forces.counters[id].losses for id in forces.on_map(AXIS)
    )


def check_evacuation(game: TallinnRules) -> None:
    """S21, at the end of the Soviet Combat Phase."""
    if game.is_ring_broken():
        turn = game.state.turn
        awards = {FOR_TALLINN: game.charts.tallinn_points(turn), FOR_EVACUATION: EVACUATION_POINTS}
        _end(game, awards, "evacuation", turn, *game.breaches_of_the_ring())


def check_fall(game: TallinnRules) -> None:
    if TALLINN in game.state.captured and not game.state.outcome:
        turn = game.state.turn
        _end(game, {FOR_TALLINN: game.charts.tallinn_points(turn)}, "fall", turn)


def check_last_turn(game: TallinnRules) -> None:
    if game.state.turn >= LAST_TURN:
        _end(game, {}, "last-turn")


def _end(game: TallinnRules, awards: dict[str, int], *key: str | int) -> None:
    state = game.state
    state.awards, state.attacks, state.throws = awards, {}, []
    winner = AXIS if sum(score(game)) >= game.values.points_to_win else SOVIET
    state.outcome = game.ending(winner, *key)
    reason = game.worded(state.outcome).reason
    game.report("result", f"{reason} The {game.pack.side_name(winner)} player wins.", winner)


def _with_score(game: TallinnRules, how: str) -> str:
    return f"{how}. The Axis has {show_score(game)}."


ENDINGS: Wording = {
    "evacuation": lambda game, turn, *hexes: _with_score(
        game, f"With the Axis in {listed(hexes)}, the Soviets evacuate Tallinn on GT{turn}"
    ),
    "fall": lambda game, turn: _with_score(game, f"Tallinn falls on GT{turn}"),
    "last-turn": lambda game: _with_score(game, f"Tallinn still holds at the end of GT{LAST_TURN}"),
    "illegal-seal": lambda game, side, hex: (
        f"The {game.pack.side_name(side)} order sealed for {hex} was no order, which forfeits (E10)."
    ),
}
