"""Where `tests.games.test_verbs` finds each verb legal. Short armies keep the search quick."""

from pbem.engine.tabletop.geometry import INCH, ahead
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.commands import Command
from pbem.rules.ostfront.legality import is_allowed
from tests.games.verb_search import Trial

LACKS = {
    "soviet": {"jump": "only Brandenburgers make the Long Jump"},
    "axis": {
        "execute": "no Axis list has a commissar",
        "objective": "the Red Army places Berlin's objectives",
    },
}

SOVIETS = "lieutenant; 2 x inexperienced lmg-squad, 12 men"
GERMANS = "lieutenant; 2 x heer-squad, 10 men"
RIDERS = "inexperienced lieutenant, mounted; 2 x cavalry-squad, mounted"
SUPPORT = "medium-mortar, spotter; artillery-observer; truck"

FACE_TO_FACE = {
    "soviet": [
        "terrain rough 1,1 2,1 2,2",
        f"army {SOVIETS}; inexperienced commissar; ba-10; ot-130, teletank; {SUPPORT}; lmg-squad",
        "edge east",
        "mines anti-personnel at 33,24",
        *("place S2 at 43,22", "place S3 at 43,26", "place S4 at 47,24", "place S5 at 51,24"),
        *("control S6 by S5", "spotter S7 at 60,24", "outflank S10 by north"),
    ],
    "axis": [
        "terrain rough 3,1 4,1 4,2",
        f"army {GERMANS}; brandenburgers; sdkfz-222; captured ot-130, teletank; {SUPPORT}; skorzeny",
        "edge west",
        "mines anti-personnel at 39,24",
        *("place A2 at 29,22", "place A3 at 29,26", "place A5 at 21,24"),
        *("control A6 by A5", "spotter A7 at 12,24", "outflank A4 by north", "jump A4"),
    ],
}
"""Across the crossroads of scenario 8, with a minefield before each side."""


class Steering:
    """Gives each side's listed orders once, and then makes for trouble."""

    def __init__(self, orders):
        self._orders, self._game = orders, None

    def __call__(self, game):
        if game is not self._game:
            self._game, self._left = game, {side: list(orders) for side, orders in self._orders.items()}
        question = game.waiting
        left = self._left[question.side]
        if order := next((order for order in left if order.split()[0] in question.verbs), None):
            left.remove(order)
            return [order]
        return trouble(game.skirmish, question.side) if "queue" in question.verbs else []


def trouble(skirmish, side):
    """Squads walk into the enemy's mines, and armoured cars fire at each other."""
    for troop in skirmish.on_table(side):
        fields = [f.at for f in skirmish.state.minefields if f.at and f.side != side and f.at != troop.at]
        wanted = [Command("run", troop, (at,)) for at in fields if troop.slot == "squad"]
        cars = [foe for foe in skirmish.foes(troop) if foe.slot == troop.slot == "car"]
        wanted += (Command("fire", troop, target=car.id) for car in cars)
        yield from (str(command) for command in wanted if is_allowed(skirmish, command))


def probe(game):
    question, skirmish = game.waiting, game.skirmish
    if "conceal" in question.verbs:
        yield from (f"conceal anti-tank at {x},24" for x in (20, 52))
    for troop in skirmish.on_table(question.side) if "queue" in question.verbs else ():
        behind = ahead(troop.at, troop.facing + 180, INCH)
        wanted = [Command(verb, troop) for verb in ("clear", "exit", "dismount", "dig")]
        wanted += [Command("reverse", troop, (behind,)), Command("call", troop, target=format_point(behind))]
        wanted += (Command("board", troop, target=friend.id) for friend in skirmish.on_table(troop.side))
        wanted += (Command("assault", troop, target=foe.id) for foe in skirmish.foes(troop))
        yield from (str(command) for command in wanted if is_allowed(skirmish, command))


def trial(scenario, orders, beats=400, seed=0, **options):
    return Trial(scenario, seed, options, beats=beats, steer=Steering(orders), probe=probe)


def lists(soviet, axis):
    return {"soviet": [f"army {soviet}"], "axis": [f"army {axis}"]}


TRIALS = (
    *(trial("1", lists(RIDERS, RIDERS), 50, seed, night="rolled", queue="on") for seed in (1, 41)),
    *(trial(scenario, lists(SOVIETS, GERMANS), 120) for scenario in ("7", "12")),
    *(
        trial("2", lists(f"{SOVIETS}; t-34", f"{GERMANS}; panzer-iii"), campaign=name, light="day")
        for name in ("kursk", "bagration")
    ),
    *(
        trial("8", FACE_TO_FACE, seed=seed, captured="on", minefields="agreed", digging="on", points="1500")
        for seed in range(4)
    ),
)
