"""Where `tests.games.test_verbs` finds each verb legal."""

from pbem.rules.leningrad41.state import JUN_II, SOVIET
from tests.games.verb_search import Trial

PLACINGS = {
    "67R": "1B:1722",
    "10R": "1B:2122",
    "1RR": "1B:2224",
    "AxRes1": "1B:2224",
}
"""They open a railroad engineer's way to the road at Liepaja."""

RARE = (
    "move 1RR to 1B:1724",
    "upgrade 1RR",
    "combine InfRgt1, InfRgt2, InfRgt3",
    "split 253Inf",
    "repair 3RR",
    "demolish 3RR",
    "combine RifRgt1, RifRgt2, RifRgt3",
    "split 70R",
    "repair 1Con",
    "demolish 24Tk",
    "fly airbase 1B:2724 with DB3",
    "roll",
)


def steer(game):
    """Toward what the built-in player seldom does, which includes any Soviet attack."""
    if game.phase.setup:
        return [f"place {id} at {hex}" for id, hex in PLACINGS.items() if id in game.unplaced()]
    if game.phase.id == "combat" and game.side == SOVIET:
        return ["roll", *(option.order for option in game.options())]
    return RARE if game.state.turn == JUN_II else ()


TRIALS = (Trial("1", bids=True, steer=steer), Trial("1", 1, whim=0.3, beats=1200))
LACKS = {
    "axis": {"convert": "34F4 converts only Soviet rifle divisions"},
    "soviet": {
        "regauge": "14A4 gives the work to German railroad engineers",
        "upgrade": "38C2 gives the work to German railroad engineers",
    },
}
