"""What each revision has corrected. A match under an earlier one keeps the old behaviour."""

from pbem.engine.editions import Erratum

AXIS_YARDS = Erratum("axis-yards", "7A4", 2, "Bombing cannot lower the Axis rail capacity.")
GUARDED_ADVANCE = Erratum(
    "guarded-advance",
    "9G",
    2,
    "The usual standing order `advance` no longer draws units out of Leningrad, Kronshtadt or Tallinn.",
)
ISOLATED_BY_ZOC = Erratum(
    "isolated-by-zoc", "12", 2, "An empty hex is not isolated merely because it lies in an enemy ZOC."
)
SURPRISE_ESCAPE = Erratum(
    "surprise-escape", "20", 2, "Soviet aircraft are lost with a base that is taken in the surprise turn."
)
DEEP_DROPS = Erratum(
    "deep-drops",
    "25",
    2,
    "No drop is flown at extended range, and one in the last turn must be next to a friendly division.",
)
HELD_AIRCRAFT = Erratum(
    "held-aircraft", "31F2", 2, "The held aircraft take their bases after the surprise air attack."
)
PVO_TRANSFER = Erratum(
    "pvo-transfer", "31M", 2, "The Leningrad PVO neither transfers nor escapes from a captured base."
)
PSKOV_GARRISON = Erratum(
    "pskov-garrison", "33", 2, "The Axis must bring in Pskov's garrison when it can, and may do so by rail."
)
ENTRY_HEX = Erratum("entry-hex", "34A", 2, "Reinforcements from Moscow enter at 2A:2125, and not at 2A:2224.")
ISOLATED_RAILWAY = Erratum(
    "isolated-railway", "37B", 2, "The railway to Moscow scores half if every Axis hex of it is isolated."
)

ERRATA = (
    AXIS_YARDS,
    GUARDED_ADVANCE,
    ISOLATED_BY_ZOC,
    SURPRISE_ESCAPE,
    DEEP_DROPS,
    HELD_AIRCRAFT,
    PVO_TRANSFER,
    PSKOV_GARRISON,
    ENTRY_HEX,
    ISOLATED_RAILWAY,
)
