"""What has been corrected since revision 1."""

from pbem.engine.editions import Erratum

FALL_OF_TALLINN = Erratum(
    "fall-of-tallinn",
    "S21",
    2,
    "Taking Tallinn ends the game after the Soviet Combat Phase, and no longer costs the evacuation's 2 VP.",
)
GUARDED_ADVANCE = Erratum(
    "guarded-advance",
    "E19",
    2,
    "The usual standing order for advances is `guarded`, which gives up no hex of the last ring.",
)

ERRATA = (FALL_OF_TALLINN, GUARDED_ADVANCE)
