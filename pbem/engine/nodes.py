"""What a game waits for, and what it reports."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

Key = tuple[str | int, ...]
"""What a roll or an ending is, as it is signed: a fixed word, then the ids and numbers that it concerns."""


class Decision(Struct, frozen=True):
    """One side must give an order."""

    side: str
    prompt: str
    """What is to be decided, in a sentence."""


class Roll(Struct, frozen=True):
    """Dice that are needed. A draw from a bag of n things is one die with n faces."""

    label: str
    """For people. It may be reworded, since it is `key` that is signed."""
    dice: int = 1
    faces: int = 6
    side: str = ""
    """Whose luck it is, for the statistics."""
    key: Key = ()


class Chance(Struct, frozen=True):
    """Rolls that are all fixed before any is known."""

    rolls: tuple[Roll, ...]


class Over(Struct, frozen=True, omit_defaults=True):
    """How a game ended. A state keeps what `Game.ending` gives; `Game.worded` makes a node of it."""

    winner: str | None
    """A side, or None for a draw."""
    reason: str = ""
    key: Key = ()


Node = Decision | Chance | Over

Dice = tuple[int, ...]
"""The faces shown by one `Roll`, each from 1."""


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that happened. Every log and report is made of these, and both players see them."""

    kind: str
    """`phase`, `move`, `combat`, `loss`, `warning` and the like. Short reports fold `place` and `move`."""
    text: str
    """A whole sentence. A roll stands beside what it was for, the odds and the result."""
    side: str = ""
    units: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    """The places concerned; for a move, every one from start to end."""
    dice: Dice = ()
    declared: bool = False
    """Stated by a player and not checked."""
    column: str = ""
    """For a roll on a combat table: the heading that it was read under."""
    result: str = ""
    """What was read there, as `Outcome.result` has it."""


class Applied(Struct, frozen=True):
    """An order that was obeyed."""

    order: str
    """The order in full, with unit ids and whole paths and without secrets. This is what is signed."""
    events: tuple[Event, ...]


class Option(Struct, frozen=True):
    """An order that is legal now, exactly as written. Read its fields, and never its text."""

    order: str
    note: str = ""
    verb: str = ""
    """Filled in for you: every order begins with its verb."""
    units: tuple[str, ...] = ()
    """The side's own units that it concerns."""
    path: tuple[str, ...] = ()
    """Every place from where they are to where they end; for units that are put down, only that place."""
    cost: float | None = None
    """What it spends of the verb's own measure: movement points, inches, steps. The rules count exactly."""
    target: str = ""
    """The place or unit that it is aimed at."""

    def __post_init__(self) -> None:
        force_setattr(self, "verb", self.order.partition(" ")[0])

    @property
    def place(self) -> str:
        """Where a player would point to give it: at its target, or else at the end of its path."""
        return self.target or (self.path[-1] if self.path else "")


class Menu(Struct, frozen=True):
    """How an order is given in VASSAL.

    The template may hold `{units}` (the counters right-clicked), `{target}` (the place of the counter marked
    as the target), `{target_unit}` (that counter), `{place}` (where the clicked counter is) and `{text}`
    (whatever the player is asked for). With no counter in it, it is a toolbar button.
    """

    label: str
    template: str
    side: str = ""
    """The only side whose units can ever give it, where the sequence of play does not show that."""


class Verb(Struct, frozen=True):
    """A kind of order."""

    name: str
    usage: str
    help: str
    menus: tuple[Menu, ...] = ()
    aliases: tuple[str, ...] = ()
    since: int = 1
    """The first revision that has it."""
    takes_remark: bool = False
    """Its orders may end with a colon and the player's own words."""


class Rule(Struct, frozen=True):
    number: str
    summary: str
    status: Literal["enforced", "declared"] = "enforced"
    source: Literal["printed", "ruling", "unconfirmed", "stand-in"] = "printed"
    """In the game's text; our reading of an unclear text; a base rule known at second hand; or invented."""


class Choice(Struct, frozen=True):
    """An option in the terms of a match, or a standing order. The first value is the default."""

    name: str
    values: tuple[str, ...]
    help: str
    since: int = 1
    """The first revision that has it."""
