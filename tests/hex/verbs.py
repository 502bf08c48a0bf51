"""Where `tests.games.test_verbs` finds each verb of the bundled game legal."""

from tests.games.verb_search import Trial

TRIALS = tuple(Trial("1", seed, whim=0.1) for seed in range(8))
LACKS = {side: {"auto": "every unit has a fixed hex"} for side in ("blue", "red")}
