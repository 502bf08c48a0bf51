"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial


def call_hango(game):
    return ["call hango"] if game.phase.id == "reinforcement" else []


TRIALS = (
    Trial("1", options={"orders": "face-down"}, steer=call_hango),
    *(Trial("1", seed, {"orders": "face-down"}, whim=0.5, steer=call_hango) for seed in range(1, 3)),
)
LACKS = {}
