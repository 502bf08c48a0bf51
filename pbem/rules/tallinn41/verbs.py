"""The orders, options and standing orders of the game."""

from pbem.engine.game import ASK, STANDING, VOLLEYS
from pbem.engine.hexwar.verbs import ADVANCES, COMMON_VERBS, LOSSES
from pbem.engine.nodes import Choice, Menu, Verb
from pbem.rules.tallinn41.defender_orders import ORDERS
from pbem.rules.tallinn41.scenario import GROUPS, GUARDED

VERBS = (
    *COMMON_VERBS,
    Verb(
        "attack",
        "attack HEX [with UNITS]",
        "Declare an attack, or add to one; with no units named, by all that may.",
        (
            Menu("Attack the target", "attack {target} with {units}"),
            Menu("Attack the target with all that may", "attack {target}"),
        ),
        aliases=("declare",),
    ),
    Verb(
        "support",
        "support HEX with UNITS",
        "Commit artillery, a ship or aircraft to a declared attack, your own or the enemy's.",
        (Menu("Give support at the target", "support {target} with {units}"),),
        aliases=("fire",),
    ),
    Verb(
        "order",
        "order HEX no-retreat|additional-retreat",
        "Give the defenders of an attacked hex an order.",
        (
            *(Menu(f"{name} in this hex", f"order {{place}} {id}") for id, name in ORDERS.items()),
            *(Menu(f"{name} in the target", f"order {{target}} {id}") for id, name in ORDERS.items()),
        ),
    ),
    Verb("reveal", "reveal", "Turn your face-down orders up. pbem gives this order for you."),
    Verb(
        "interdict",
        "interdict HEX with BOMBER",
        "Hinder Soviet movement, command and artillery in a hex for this turn.",
        (Menu("Interdict the target", "interdict {target} with {units}"),),
    ),
    Verb(
        "call",
        "call GROUP",
        "Pay victory points for a reinforcement group.",
        tuple(
            Menu(f"Call the {group.replace('-', ' ').title()} group", f"call {group}")
            for groups in GROUPS.values()
            for group in groups
        ),
    ),
    Verb(
        "release",
        "release",
        "Pay 1 VP to release the whole garrison, instead of rolling.",
        (Menu("Release the garrison for 1 VP", "release"),),
    ),
    Verb(
        "replace",
        "replace UNIT",
        "Spend the replacement point on a unit that is in Tallinn or eliminated.",
        (Menu("Take the replacement point", "replace {units}"),),
        aliases=("rebuild",),
    ),
    Verb(
        "supply",
        "supply UNITS [from PORT]",
        "Choose who draws on a port that cannot supply everyone.",
        (Menu("Supply from a port", "supply {units}"),),
    ),
    Verb(
        "fortify",
        "fortify HEX",
        "Begin a strongpoint, which takes a turn.",
        (Menu("Fortify this hex", "fortify {place}"), Menu("Fortify the target", "fortify {target}")),
        aliases=("dig",),
    ),
)

CHOICES = (
    VOLLEYS,
    STANDING,
    Choice(
        "orders",
        ("open", "face-down"),
        "Face down, a defender's orders stay sealed while the attacker adds artillery, at two more emails.",
    ),
)

GUARDED_ADVANCES = Choice(
    ADVANCES.name,
    (GUARDED, *ADVANCES.values),
    "Whether attackers enter a hex that they empty; if guarded, they give up no hex of the last ring for it.",
)

POLICIES = (
    LOSSES,
    Choice("retreat", ("safest", ASK), "Retreat by the path that costs least, toward supply."),
    GUARDED_ADVANCES,
    Choice(
        "reaction",
        (ASK, "support", "none"),
        "Play your Reaction Phase; or only have your guns and aircraft support the defence; or let it pass.",
    ),
    Choice("ports", ("strongest", ASK), "Which Soviet units a port supplies, if it cannot supply them all."),
    Choice(
        "reserves",
        (ASK, "none"),
        "Whether the Soviets are asked each turn about calling a group and releasing the garrison.",
    ),
)
