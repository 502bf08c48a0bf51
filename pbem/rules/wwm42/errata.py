"""The corrections to these rules. A match under an earlier revision keeps the old behaviour."""

from pbem.engine.editions import Erratum

WHOLE_SET_UP = Erratum(
    "whole-set-up",
    "33.5",
    2,
    "No step of the set-up ends without the Soviet reserves, the Axis reserve corps or the Crimea's forces.",
)
CONSTANT_GARRISONS = Erratum(
    "constant-garrisons",
    "33.52",
    2,
    "A corps that a frontier needs may not leave it in the middle of a move, nor by advancing after combat.",
)
NO_DOUBLING_BACK = Erratum(
    "no-doubling-back",
    "S4",
    2,
    "A move that begins in a full enemy zone of control may not pass through its first hex again.",
)
GUARDED_ADVANCE = Erratum(
    "guarded-advance",
    "S14",
    2,
    "The usual standing order is `advance guarded`, which leaves one unit behind in a city or a fort.",
)

COSTLY_REBUILDING = Erratum(
    "costly-rebuilding",
    "S10",
    2,
    "Rebuilding a corps takes an infantry point more, so the point for its loss does not pay for it all.",
)

ERRATA = (WHOLE_SET_UP, CONSTANT_GARRISONS, NO_DOUBLING_BACK, COSTLY_REBUILDING, GUARDED_ADVANCE)
