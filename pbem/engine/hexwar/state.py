"""What changes in the play of any hex game. A game's own state extends `HexState`."""

from typing import Literal

from msgspec import Struct, field

from pbem.engine.game import State
from pbem.engine.grid import Hex
from pbem.engine.nodes import Over

UNPLACED = "setup"
"""The box of units that wait to be set up."""
POOL = "pool"
"""The box of reinforcements."""
ELIMINATED = "eliminated"

ResultKind = Literal["lose", "retreat", "advance"]


class Counter(Struct, array_like=True, omit_defaults=True):
    """One unit in play. Change it through `Forces`, which keeps an index."""

    place: str
    """A hex, or a key of `Pack.boxes`."""
    losses: int = 0
    marks: tuple[str, ...] = ()


class PendingResult(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a combat result that has yet to be carried out."""

    kind: ResultKind
    side: str
    units: list[str]
    count: int
    """Steps to lose, hexes to retreat, or the most hexes that any unit may advance."""
    hex: Hex
    """The hex that was attacked. The results for one hex are carried out in order."""
    role: str = ""
    """`attack` or `defence`, or any word that the game's own hooks look for."""
    hit: list[str] = []
    """The units that have lost a step to this result so far."""
    optional: int = 0
    """Hexes of a retreat that may be ignored."""
    settled: bool = False
    """An advance that was ordered with the attack, so that nobody is asked."""


class Attack(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A declared attack whose odds are locked, as `PlainCombat` keeps one."""

    hex: Hex
    units: list[str]
    column: int
    modifier: int


class HexState(State, omit_defaults=True, forbid_unknown_fields=True):
    turn: int = 0
    """0 during the set-up."""
    phase: int = 0
    """An index into the game's `phases`."""
    ended: bool = False
    """No more orders come in this phase, though dice and their results may."""
    passing: list[str] = []
    """The sides that have given up the rest of their turn."""
    counters: dict[str, Counter] = {}
    moved: list[str] = []
    """The units that have moved in this phase."""
    fought: list[str] = []
    """The units that have attacked in this phase, and the hexes that they attacked."""
    pending: list[PendingResult] = field(default_factory=list, name="duties")
    outcome: Over | None = None
