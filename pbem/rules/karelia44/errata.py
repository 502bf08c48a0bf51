"""What each revision corrects. A match under an earlier one keeps the old behaviour."""

from pbem.engine.editions import Erratum

OVERRUN_RANGE = Erratum(
    "overrun-range",
    "2.2d",
    2,
    "Soviet units can overrun a hex within their HQ's range. The Finns in it no longer block that range.",
)
RANGE_ALL_THE_WAY = Erratum(
    "range-all-the-way",
    "2.2d",
    2,
    "A Soviet move or advance keeps to its HQ's range in every hex, and not only in the last.",
)
FREED_TO_EXPLOIT = Erratum(
    "freed-to-exploit",
    "3.4c",
    2,
    "In the Exploitation Phase, too, Finns may act once a barrage or an overrun lifts the enemy's zone.",
)
STARS_OF_SCENARIO_2 = Erratum(
    "stars-of-scenario-2",
    "victory",
    2,
    "In scenario 2 the stars of the VT line need only be captured, and the five stars must be occupied.",
)
HQ_RETURN = Erratum(
    "hq-return",
    "2.2b",
    2,
    "An eliminated HQ returns in the next Soviet turn or never, and to a road, not a track or a railway.",
)
AIR_BEFORE_ODDS = Erratum(
    "air-before-odds",
    "1.7",
    2,
    "An attacker's air points go in the order to attack, and a defender is asked before the odds are given.",
)
EVERY_OVERSTACK = Erratum(
    "every-overstack",
    "1.1",
    2,
    "An attack or overrun disorganizes every overstacked hex on the map, and not only those in the fight.",
)
BEST_TERRAIN = Erratum(
    "best-terrain",
    "terrain",
    2,
    "Finns in a line defend with the line or with the hex's other terrain, whichever is better, not both.",
)
SOUND_STANDING_ORDERS = Erratum(
    "sound-standing-orders",
    "standing orders",
    2,
    "The defaults become `advance wary`, `retreat stubborn` and `air sparing`. Any that you chose stay.",
)
PRINTED_NUMBERS = Erratum(
    "printed-numbers",
    "play area",
    2,
    "On a map that an owner has resized, a scenario's columns and rows are still those printed in the hexes.",
)

ERRATA = (
    OVERRUN_RANGE,
    RANGE_ALL_THE_WAY,
    FREED_TO_EXPLOIT,
    STARS_OF_SCENARIO_2,
    HQ_RETURN,
    AIR_BEFORE_ODDS,
    EVERY_OVERSTACK,
    BEST_TERRAIN,
    SOUND_STANDING_ORDERS,
    PRINTED_NUMBERS,
)
