"""The orders, options and standing orders of the game."""

from pbem.engine.game import ASK, STANDING, VOLLEYS
from pbem.engine.hexwar.verbs import ADVANCES, COMMON_VERBS, LOSSES, RETREATS
from pbem.engine.nodes import Choice, Menu, Verb

_AIR = (("", ""), (" with 1 air point", " air 1"), (" with 2 air points", " air 2"))

VERBS = (
    *COMMON_VERBS,
    Verb(
        "attack",
        "attack HEX [with UNITS] [air 1|2] [then advance|hold]",
        "Attack an adjacent hex; with no units named, by all that may.",
        (
            *(
                Menu(f"Attack the target{label}", f"attack {{target}} with {{units}}{air}")
                for label, air in _AIR
            ),
            Menu("Attack the target with all that may", "attack {target}"),
        ),
    ),
    Verb(
        "overrun",
        "overrun HEX with UNITS [via HEX...] [air 1|2] [then advance|hold]",
        "Move next to a hex and attack it, for 2 more movement points.",
        tuple(
            Menu(f"Overrun the target{label}", f"overrun {{target}} with {{units}} via {{path}}{air}")
            for label, air in _AIR
        ),
    ),
    Verb(
        "barrage",
        "barrage HEX [with UNITS]",
        "Fire artillery at a hex within 4; with no units named, the heaviest barrage there can be.",
        (Menu("Barrage the target", "barrage {target} with {units}"),),
        aliases=("fire",),
    ),
    Verb(
        "air",
        "air 1|2 [at HEX]",
        "Use air points against a declared attack. Your own attacks take theirs in the order to attack.",
        (
            Menu("Use an air point at the target", "air 1 at {target}"),
            Menu("Use 2 air points at the target", "air 2 at {target}"),
        ),
    ),
    Verb(
        "roll",
        "roll",
        "Ask for the dice for all that is declared, and go on with the phase afterwards.",
        (Menu("Roll now, and stay in this phase", "roll"),),
        aliases=("resolve",),
    ),
    Verb(
        "offensive", "offensive", "Announce a Prepared Offensive.", (Menu("Prepared Offensive", "offensive"),)
    ),
    Verb(
        "massive",
        "massive HEX [HEX...]",
        "Aim a massive barrage at each hex.",
        (Menu("Massive barrage on the target", "massive {target}"),),
    ),
    Verb("wave", "wave UNITS", "Put units of one hex in the 2nd Wave.", (Menu("2nd Wave", "wave {units}"),)),
    Verb(
        "withdraw",
        "withdraw UNITS | guards",
        "Give up 24 steps that are not Guards, or all Guards, for a Boss Point.",
        (
            Menu("Withdraw for a Boss Point", "withdraw {units}"),
            Menu("Withdraw all Guards", "withdraw guards"),
        ),
    ),
)

CHOICES = (
    VOLLEYS,
    STANDING,
    Choice(
        "group-2",
        ("absent", "enters"),
        "Scenario 3 gives 11 Div no place: it is absent, or enters from turn 1.",
    ),
)

POLICIES = (
    LOSSES,
    Choice(
        "retreat",
        ("stubborn", *RETREATS.values),
        "Pay up to two more steps to keep a star; always take the path that costs least; "
        "or pay steps to hold any hex, if a unit survives.",
    ),
    Choice(
        "advance",
        ("wary", *ADVANCES.values),
        "Whether attackers advance into a hex that they empty. The wary keep their stars and lines manned.",
    ),
    Choice(
        "air",
        ("sparing", "defend", "save", ASK),
        "Use your air points for stars and against the main attack; against any; or only for your own.",
    ),
    Choice("reaction", (ASK, "none"), "Whether the Finns play their Reaction Phase, or let it pass."),
)

LATER_VALUES = ("stubborn", "wary", "sparing")
"""The values of those standing orders that revision 1 lacks."""
