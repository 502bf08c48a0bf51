"""Victory points (rule 37)."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.wording import listed, show_number
from pbem.rules.leningrad41.errata import ISOLATED_RAILWAY
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AXIS, JUL_I, SOVIET
from pbem.rules.leningrad41.supply import Lines


def points(game: LeningradRules, side: str) -> Fraction:
    return Fraction(game.state.half_points.get(side, 0), 2)


def victory_point(game: LeningradRules) -> int:
    """What the Soviet lead must exceed."""
    bid = game.state.bids.winning
    return int(game.option["point"]) if bid is None else bid


def show_points(number: Fraction) -> str:
    return f"-{show_number(-number)}" if number < 0 else show_number(number)


def award(
    game: LeningradRules, side: str, amount: Fraction | int, deed: str, hexes: Sequence[Hex] = ()
) -> None:
    game.state.half_points[side] = game.state.half_points.get(side, 0) + int(2 * amount)
    text = f"{game.pack.side_name(side)} gains {show_number(amount)} VP for {deed}"
    game.report("score", f"{text}, and has {show_number(points(game, side))}.", side, path=hexes)


def score_turn(game: LeningradRules) -> None:
    """The awards of an initial phase."""
    if game.side == AXIS:
        _award_hexes(game, AXIS, game.map.reference_cities, 1)
    elif game.state.turn >= JUL_I:
        _award_hexes(game, SOVIET, [game.named.tallinn], 4)


def finish(game: LeningradRules) -> None:
    named, soviet_lines = game.named, Lines(game, SOVIET)
    is_besieged = any(game.owner(hex) == SOVIET and soviet_lines.is_isolated(hex) for hex in named.leningrad)
    prizes = [*named.leningrad, named.kronshtadt, *([named.voybokalo] if is_besieged else [])]
    for side in SOVIET, AXIS:
        _award_hexes(game, side, prizes, 8)
    _award_moscow_line(game)
    soviet, axis, point = points(game, SOVIET), points(game, AXIS), victory_point(game)
    winner = SOVIET if soviet - axis > point else AXIS
    outcome = game.state.outcome = game.ending(winner, "final-score", int(2 * soviet), int(2 * axis), point)
    text = f"{game.worded(outcome).reason} The {game.pack.side_name(winner)} side wins."
    game.report("result", text, winner)


def word_final_score(game: LeningradRules, soviet_halves: int, axis_halves: int, point: int) -> str:
    soviet, axis = Fraction(soviet_halves, 2), Fraction(axis_halves, 2)
    total = f"Soviet {show_number(soviet)} VP less Axis {show_number(axis)} is {show_points(soviet - axis)}"
    verdict = "exceeds" if soviet - axis > point else "does not exceed"
    return f"{total}, which {verdict} the victory point of {point}."


def _award_moscow_line(game: LeningradRules) -> None:
    cuts = [hex for hex in game.map.moscow_line if game.owner(hex) == AXIS]
    if not cuts:
        return
    if game.corrects(ISOLATED_RAILWAY) and all(map(Lines(game, AXIS).is_isolated, cuts)):
        award(game, AXIS, 4, "cutting the railway to Moscow, at half, as the cut is isolated")
    else:
        award(game, AXIS, 8, "cutting the railway to Moscow")


def _award_hexes(game: LeningradRules, side: str, hexes: Sequence[Hex], each: int) -> None:
    held = [hex for hex in hexes if game.owner(hex) == side]
    if not held:
        return
    lines = Lines(game, side)
    isolated = [hex for hex in held if lines.is_isolated(hex)]
    names = listed(
        game.board.name(hex) + (" at half, as it is isolated" if hex in isolated else "") for hex in held
    )
    award(game, side, each * (len(held) - Fraction(len(isolated), 2)), names, held)
