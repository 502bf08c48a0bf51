"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial

TRIALS = (Trial("1", bids=True, beats=600), Trial("1", 1, whim=0.3, beats=1200))
LACKS = {}
