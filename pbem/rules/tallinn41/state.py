"""What changes in a game of Tallinn."""

from msgspec import Struct, field

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import HexState
from pbem.rules.tallinn41.scenario import DRY

FOR_TALLINN, FOR_EVACUATION = "Tallinn", "evacuation"
"""The keys of `TallinnState.awards`. They are saved, and never shown."""


class Throw(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One ten-sided die that is needed."""

    kind: str
    label: str = ""
    """Only format 1 saves one."""
    side: str = ""
    unit: str = ""
    hex: Hex = ""
    target: str = ""


class Attack(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An attack, from its declaration until its die is rolled."""

    attackers: list[str] = []
    support: list[str] = []
    """The artillery, ships and aircraft of both sides."""
    defenders: list[str] = []
    """Fixed when the Combat Phase begins: a unit that retreats into the hex takes no part."""
    order: str = ""
    stage: int = 0
    """How many of the rounds of dice have been asked for."""


class TallinnState(HexState, omit_defaults=True, forbid_unknown_fields=True):
    weather: str = DRY
    throws: list[Throw] = []
    attacks: dict[Hex, Attack] = field(default_factory=dict, name="battles")
    points: int = 0
    """What the Soviets have paid, less what the Axis has."""
    awards: dict[str, int] = {}
    """The points for Tallinn and for its evacuation, once the game is over."""
    captured: list[Hex] = []
    """The ports and victory hexes that the Axis was the last to enter."""
    called: dict[str, int] = {}
    """The turn on which each reinforcement group was chosen."""
    replacements: int = 0
    """Soviet replacement points in Tallinn."""
    rations: dict[str, Hex] = {}
    """The port that the Soviet player has chosen for a unit in this Supply Phase."""
    entering: list[str] = []
    """The Axis units that have come onto the map in this phase."""
    commands: dict[str, int] = {}
    """The command points that each HQ has spent in this phase."""
    spent: list[str] = []
    """The Soviet units that moved early in this turn, and so cannot in the Movement Phase."""
    interdicted: list[Hex] = []
    digging: list[Hex] = []
    strongpoints: list[Hex] = []
