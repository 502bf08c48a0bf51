"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial


def attack_at_any_odds(game):
    """The Soviets defend with air points only if they have kept some, and the Finns then attack."""
    is_due = "attack" in game.phase.verbs and not game.state.pending
    return (
        [f"attack {lineup.hex}" for lineup, _ in game.combat.generate_attacks(game.phase.side)]
        if is_due
        else ()
    )


TRIALS = (Trial("2", beats=600, steer=attack_at_any_odds), Trial("3", 1, beats=600, steer=attack_at_any_odds))
LACKS = {}


def is_fluke(game, order):
    """A Soviet overrun counts only if it is made from within the range of an HQ."""
    if not order.startswith("overrun") or game.phase.side != "soviet":
        return False
    unit = order.partition(" with ")[2].split()[0].rstrip(",")
    return not game.hq_of(unit) or game.range_gap([unit], game.forces.place(unit)) > 0
