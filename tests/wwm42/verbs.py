"""Where `tests.games.test_verbs` finds each verb legal."""

from tests.games.verb_search import Trial

_SET_UP = {0: ["aside GerF1"], 1: ["aside 1Cav"]}
_TURNS = {
    "JUN 1": {"movement": ["end"], "combat": ["end"]},
    "JUN 2": {
        "reinforcement": [
            "place 47Inf at 3746",
            "place 48Inf at S2938",
            "plan 48Inf at S2723",
            "plan 1Abn at 4027",
        ],
        "movement": ["ship 47Inf to 3344", "end"],
        "combat": ["end"],
    },
    "JUL 1": {"movement": ["launch 48Inf", "launch 1Abn", "end"], "combat": ["end"]},
    "JUL 2": {"movement": ["airlift 1Abn", "end"], "combat": ["end"]},
}


def by_sea_and_air(game):
    """The built-in player lays nothing aside, takes no ship and plans nothing."""
    if game.phase.setup:
        return _SET_UP.get(game.state.phase, ())
    return _TURNS.get(game.turn_name(), {}).get(game.phase.id, ())


TRIALS = (Trial("1", bids=True, beats=600, steer=by_sea_and_air),)
LACKS = {}
