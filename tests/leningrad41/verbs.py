"""Where `tests.games.test_verbs` finds each verb legal."""

from pbem.rules.leningrad41.state import JUN_II, SOVIET
from tests.games.verb_search import Trial

RARE = (
    "place 67R at 1B:1722",
    "place 10R at 1B:2122",
    "place 1RR, AxRes1 at 1B:2224",
    "move 1RR to 1B:1724",
    "upgrade 1RR",
    "combine InfRgt1, InfRgt2, InfRgt3",
    "split 253Inf",
    "combine RifRgt1, RifRgt2, RifRgt3",
    "split 70R",
)
"""They clear a railroad engineer's way to the road at Liepaja, and break a division down on each side."""


def steer_to_rare_orders(game):
    """Nothing is placed twice, and the Soviets, who seldom attack of their own accord, roll for one."""
    if game.phase.setup:
        return [order for order in RARE if order.split()[1].strip(",") in game.unplaced()]
    if game.phase.id == "combat" and game.side == SOVIET and not game.state.fought:
        return [option.order for option in game.options()]
    return (*RARE, "roll") if game.state.turn <= JUN_II else ("roll",)


TRIALS = (Trial("1", bids=True, steer=steer_to_rare_orders),)
LACKS = {
    "axis": {"convert": "34F4 converts only Soviet rifle divisions"},
    "soviet": {
        "regauge": "14A4 gives the work to German railroad engineers",
        "upgrade": "38C2 gives the work to German railroad engineers",
    },
}
