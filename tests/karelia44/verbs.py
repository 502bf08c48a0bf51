"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial

TRIALS = (Trial("1", 1, beats=600), Trial("2", beats=600), Trial("3", 1, beats=600))
LACKS = {}


def is_fluke(game, order):
    """A Soviet overrun counts only if it is made from within the range of an HQ."""
    if not order.startswith("overrun") or game.phase.side != "soviet":
        return False
    unit = order.partition(" with ")[2].split()[0].rstrip(",")
    return not game.hq_of(unit) or game.range_gap([unit], game.forces.place(unit)) > 0
