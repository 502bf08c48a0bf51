"""The orders that players give, and their standing orders."""

from pbem.engine.bids import BID_VERBS
from pbem.engine.game import ASK
from pbem.engine.hexwar.verbs import ADVANCES, ATTACK, COMMON_VERBS, LOSSES
from pbem.engine.nodes import Choice, Menu, Verb

GUARDED = "guarded"
GUARDED_ADVANCES = Choice(
    ADVANCES.name,
    (GUARDED, *ADVANCES.values),
    "Whether attackers advance into a hex that they empty; guarded leaves one unit in a city or a fort.",
)

POLICIES = (
    LOSSES,
    Choice("retreat", ("safest", ASK), "Retreat to the hex that costs least, toward supply."),
    GUARDED_ADVANCES,
)


def _verb(usage: str, help: str, *menus: tuple[str, str]) -> Verb:
    return Verb(usage.split()[0], usage, help, tuple(Menu(*menu) for menu in menus))


VERBS = (
    *COMMON_VERBS,
    ATTACK,
    _verb("aside UNITS", "Take up units placed in this step of the set-up.", ("Lay aside", "aside {units}")),
    _verb(
        "split CORPS", "Break one corps of the Finnish front into divisions.", ("Break down", "split {units}")
    ),
    _verb(
        "siberian UNITS",
        "Name up to six Siberian units in the set-up.",
        ("Make Siberian", "siberian {units}"),
    ),
    _verb("replace UNITS", "Spend a replacement point on each.", ("Replace a step", "replace {units}")),
    _verb(
        "plan UNIT at HEX",
        "Seal the target of next turn's landing or drop.",
        ("Plan a landing or drop at the target", "plan {units} at {target}"),
    ),
    _verb(
        "launch UNIT [by CARRIER] [via HEX...]", "Carry out its plan.", ("Launch its plan", "launch {units}")
    ),
    _verb("cancel UNIT", "Give up its plan.", ("Cancel its plan", "cancel {units}")),
    _verb(
        "build fort|airfield|major fort at HEX",
        "Begin a work.",
        *(
            (f"Build {work} at the target", f"build {work} at {{target}}")
            for work in ("fort", "airfield", "major fort")
        ),
    ),
    _verb("rail UNITS to HEX [HEX...]", "Move by rail.", ("That move was by rail", "rail {units} to {path}")),
    _verb(
        "ship UNITS to [HEX...] PORT [by SHIP]",
        "Carry ground units from port to port.",
        ("That move was by sea", "ship {units} to {place}"),
    ),
    _verb(
        "interdict HEX with WINGS",
        "Bomb a hex to slow the enemy's next move.",
        ("Interdict the target", "interdict {target} with {units}"),
    ),
    _verb(
        "airlift UNIT [by WING]", "Supply a unit by air for this turn.", ("Supply by air", "airlift {units}")
    ),
    *BID_VERBS,
)
