"""Victory points (33.7), and the tournament's bids (33.8)."""

from fractions import Fraction
from math import floor

from pbem.engine.bids import BidTerms
from pbem.engine.editions import Wording
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.nodes import Over
from pbem.engine.wording import show_number
from pbem.rules.wwm42.map import SOVIET_UNION
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import AXIS, SIDES, SOVIET
from pbem.rules.wwm42.supply import supply_test

TOURNAMENT = BidTerms(AXIS, 0, 99, 34, "33.8", "The Axis wins by scoring at least that many victory points.")


def victory_points(game: WarRules) -> Fraction:
    """The Axis score. A Soviet city that cannot trace supply is worth half, whoever holds it."""
    is_supplied = {side: supply_test(game, side) for side in SIDES}
    score = Fraction(0)
    for hex, worth in game.board.stars.items():
        holder = game.holder(hex)
        if game.map.country.get(hex) not in SOVIET_UNION:
            score -= holder == SOVIET
        elif not is_supplied[holder](hex):
            score += Fraction(worth, 2)
        elif holder == AXIS:
            score += worth
    return score


def result(game: WarRules) -> Over:
    """The ending gives the score in halves of a point."""
    points = victory_points(game)
    halves, score, bid = int(2 * points), floor(points), game.state.bids.winning
    if bid is not None:
        return game.ending(AXIS if score >= bid else SOVIET, "score-against-bid", halves, bid)
    levels = DiceTable(game.pack.charts["victory"])
    winner, level = levels.result(0, score), levels.result(1, score)
    return game.ending(winner, "score", halves, level, winner)


def _scored(halves: int) -> str:
    points = Fraction(halves, 2)
    dropped = f" ({show_number(points)}, less the fraction)" if points > max(0, floor(points)) else ""
    return f"The Axis scores {floor(points)} victory points{dropped}"


ENDINGS: Wording = {
    "score": lambda game, halves, level, winner: (
        f"{_scored(halves)}: a {level} {game.pack.side_name(winner)} victory."
    ),
    "score-against-bid": lambda game, halves, bid: f"{_scored(halves)} against its bid of {bid}.",
}
