"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial

TRIALS = tuple(Trial(str(scenario), beats=150) for scenario in range(1, 13))
LACKS = {}
