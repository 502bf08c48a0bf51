"""What changes in a game of Karelia '44."""

from typing import Literal

from msgspec import Struct, field

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import HexState

SOVIET = "soviet"
FINNISH = "finnish"

DG = "dg"
OUT_OF_SUPPLY = "oos"
WAVE = "wave"

WITHDRAWN = "withdrawn"


class Attack(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A barrage or an attack that is declared and not yet rolled. All but the air points is fixed."""

    kind: Literal["barrage", "massive", "attack", "overrun"]
    hex: Hex
    units: list[str] = []
    column: int = 0
    """In its table, before any shift."""
    shifts: dict[str, int] = {}
    """By cause: columns for an attack, without air points, or the dice modifier for a barrage."""
    rounded_down: int = 0
    """The column that the low odds restriction starts from."""
    strengths: str | list[tuple[int, int]] = ""
    """Attack and defence, or barrage, as ratios. Format 1 has words here and in `shifts`."""
    air: int = 0
    """Columns to the right for the attacker's air points, or to the left for the defender's."""
    then: str = ""
    """`advance` or `hold`, if the order overrides the standing one."""

    @property
    def shift(self) -> int:
        return sum(self.shifts.values())

    @property
    def is_barrage(self) -> bool:
        return self.kind in ("barrage", "massive")


class KareliaState(HexState, omit_defaults=True, forbid_unknown_fields=True):
    boss_points: int = 0
    awards: list[str] = []
    """The ways of gaining a Boss Point that are still open."""
    withdrawn_steps: int = 0
    """Toward a Boss Point that is not yet earned."""
    air: dict[str, int] = {}
    """Air points left in this turn. Only one side has any."""
    groups: int = 0
    """How many Finnish reinforcement groups have arrived."""
    offensives: int = 0
    preparation: int = 0
    """Turns until a Prepared Offensive is ready."""
    is_offensive: bool = False
    waves: int = 0
    """2nd Wave markers placed in this turn."""
    massive: list[Hex] = []
    """The targets of massive barrages yet to be fired."""
    held: list[Hex] = []
    """The stars, and the hexes of Viipuri, that a Soviet unit was the last to enter."""
    breached: list[Hex] = []
    """The hexes of a defensive line that a Soviet unit was the last to enter."""
    strays: list[str] = []
    """Soviet units that a retreat has forced out of their HQ's range, and HQs forced off the road."""
    lost_hqs: list[str] = []
    """The eliminated HQs that had nowhere to return to, and never will."""

    stage: Literal["orders", "air", "dice", "results"] = "orders"
    """How far the volley, or the phase's own roll, has got."""
    attacks: list[Attack] = field(default_factory=list, name="volley")
    barraged: list[Hex] = []
    pinned: list[str] = []
    """The phasing units that began the phase in an enemy zone of control."""
    acting: list[str] = []
    """The Finnish guns that have moved or fired, and may still do the other."""
    party: list[str] = []
    """The stack that has just moved, and may still end its move with an overrun."""
    trail: list[Hex] = []
    """The path that it took."""
