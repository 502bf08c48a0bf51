"""The orders that hex games share. A game lists those it uses in its `verbs`."""

from collections.abc import Iterable

from pbem.engine.game import ASK
from pbem.engine.nodes import Choice, Menu, Verb

PLACE = Verb("place", "place UNITS at HEX", "Set units up, or bring them on.", aliases=("enter", "deploy"))
AUTO = Verb(
    "auto",
    "auto",
    "Take the suggested set-up for every unit that is not yet placed.",
    (Menu("Suggested set-up", "auto"),),
)
MOVE = Verb("move", "move UNITS to HEX [HEX...]", "Move by the cheapest path through the hexes given.")
ATTACK = Verb(
    "attack",
    "attack HEX with UNITS",
    "Attack an adjacent hex.",
    (Menu("Attack the target", "attack {target} with {units}"),),
)
LOSE = Verb("lose", "lose UNITS", "Take a step from each unit named.", (Menu("Lose a step", "lose {units}"),))
RETREAT = Verb("retreat", "retreat [UNITS] to HEX [HEX...]", "Retreat after combat.")
ADVANCE = Verb("advance", "advance UNITS [to HEX...]", "Advance after combat.")
HOLD = Verb(
    "hold",
    "hold",
    "Stay put, instead of advancing or retreating.",
    (Menu("Hold: no advance or retreat", "hold"),),
    aliases=("stay",),
)
END = Verb(
    "end",
    "end [PHASE | turn]",
    "End this phase; `end turn` also passes the rest of your turn.",
    (Menu("End phase", "end"), Menu("End turn", "end turn")),
    aliases=("done", "pass"),
)

COMMON_VERBS = (PLACE, AUTO, MOVE, LOSE, RETREAT, ADVANCE, HOLD, END)
"""Those that `HexGame` obeys by itself. It obeys `ATTACK` too, whose usage each game words."""

_TASKS = {
    "move": "`move` as many of your units as you wish",
    "place": "`place` any that are due to arrive",
    "attack": "`attack` where you wish",
}

LOSSES = Choice(
    "losses",
    ("sturdiest", "weakest", ASK),
    "Who takes a step loss, where you may choose: the unit with most steps left, or the weakest.",
)
RETREATS = Choice(
    "retreat",
    ("safest", "hold", ASK),
    "Retreat by the path that costs least, toward supply; or pay steps to hold the hex if any unit survives.",
)
ADVANCES = Choice(
    "advance", ("always", "never", ASK), "Whether the strongest attackers advance into a hex that they empty."
)

COMMON_POLICIES: tuple[Choice, ...] = (LOSSES, RETREATS, ADVANCES)


def word_tasks(verbs: Iterable[str]) -> str:
    """What a phase's orders are for, as its prompt lists them."""
    return ", ".join(_TASKS.get(verb, f"`{verb}`") for verb in verbs)


def naming_hold(menus: Iterable[Menu], label: str) -> list[Menu]:
    """The menus, with `hold` called after the one thing that it now declines."""
    return [Menu(label, menu.template) if menu in HOLD.menus else menu for menu in menus]
