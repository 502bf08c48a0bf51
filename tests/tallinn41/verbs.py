"""Where `tests.games.test_verbs` finds each verb legal."""

from pbem.engine.hexwar.player import best_move
from tests.games.verb_search import Trial

LOKSA = "B3002"
MARCHES = {
    **dict.fromkeys(("1Estonian", "1Latvian", "22NKVD", "156/16"), LOKSA),
    "151/61": "B2403",
    "162/61": "B2405",
    "176/61": "B2306",
    "311/217": "B2106",
    "389/217": "B2005",
}


def crowd_loksa(game):
    """The Axis seals Tallinn off, and more Soviets gather at an anchorage outside than it can feed."""
    side = game.phase.side
    if game.phase.id == "reinforcement":
        yield from (f"place {id} at {LOKSA}" for id in game.forces.friends_at("arriving", "soviet"))
    if game.phase.id == "movement":
        for id in filter(MARCHES.get, game.forces.on_map(side)):
            way = game.map.distances([MARCHES[id]])
            if move := best_move(game, [id], lambda hex, way=way: -way.get(hex, 99)):
                yield move.order
    if game.phase.id in ("movement", "motorized", "declaration"):
        yield "end"


TRIALS = (
    Trial("1", steer=crowd_loksa),
    *(Trial("1", seed, {"orders": "face-down"}, whim=0.2) for seed in range(6)),
)
LACKS = {}
