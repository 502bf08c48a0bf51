"""All that changes in the play of a game whose rules are data."""

from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import HexState

EXITED = "exited"
"""The box of units that have left the map."""

DISRUPTED, UNSUPPLIED = "disrupted", "unsupplied"
"""Two markers that every such pack has."""


class Attack(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """From when it is declared until all of its result is carried out."""

    hexes: list[Hex]
    attackers: list[str]
    defenders: list[str]
    guns: list[str] = []
    """Those that fire from afar, for either side."""
    start: Hex = ""
    """Where an overrun is made from."""
    air: int = 0
    limit: str = ""
    """The worse column that the attacker has chosen."""
    awaits_fire: bool = False
    """The defender has yet to say which of his guns take part."""
    is_barrage: bool = False
    heading: str = ""
    column: int = 0
    modifier: int = 0
    code: str = ""
    """The result, once it is known."""
    done: int = 0
    """How many of the result's effects have been begun."""
    scale: dict[str, tuple[int, int]] = {}
    """The fraction by which a unit's strength counts in an exchange, if it is not 1."""
    strengths: tuple[int, int] = (0, 0)
    """The attacker's and the defender's as the result began, as an exchange counts them."""
    paid: dict[str, int] = {}
    """The strength that each side has lost to it."""
    origins: dict[str, Hex] = {}
    """Where each unit stood as the result began."""
    trail: list[Hex] = []
    """The hexes that its retreats have passed through."""


class Losses(Struct, array_like=True):
    """All that one counter has lost in the game, however often it has been rebuilt."""

    units: int = 0
    steps: int = 0
    strength: int = 0


class DataState(HexState, omit_defaults=True, forbid_unknown_fields=True):
    """`fought` holds units alone: those that have attacked in this phase."""

    asked: int = 0
    """The last turn in which a player had a phase to play."""
    rolled: dict[str, int] = {}
    """This turn's named rolls."""
    true: list[str] = []
    """The named conditions that hold."""
    specials: list[int] = []
    """The special rules in force, by their place in the design."""
    running: dict[int, int] = {}
    """For how many turns running each victory condition has held."""
    held: dict[Hex, str] = {}
    """Who last entered each hex whose holder matters."""
    lost: dict[str, Losses] = {}
    scored: dict[str, int] = {}
    """The points that each side has banked."""
    air: dict[str, int] = {}
    replacements: dict[str, int] = {}
    starved: dict[str, int] = {}
    """For how many of its own turns running a unit has ended out of supply."""
    exits: dict[str, tuple[int, Hex]] = {}
    """When and where each unit left the map."""
    laid: list[tuple[str, Hex]] = []
    """Markers on hexes."""
    fired: list[str] = []
    """The guns that have fired in defence in this turn."""
    committed: list[str] = []
    """The units that have won an automatic victory in this turn."""
    beaten: list[str] = []
    """The victims of automatic victories that are still on the map, with no zone of control."""
    arrived: dict[str, Hex] = {}
    """Where each of this turn's reinforcements came on."""
    spent: dict[str, int] = {}
    """What a unit paid to enter the map, until it has had a phase to move in."""

    # These last for a phase.

    is_skipped: bool = False
    """Its condition did not hold as it began."""
    attacked: list[str] = []
    shelled: list[str] = []
    """The units that have been fired on with the barrage table."""
    retreated: list[str] = []
    displaced: list[str] = []
    advanced: list[str] = []
    used: list[str] = []
    """The supply counters that attacks have drawn on, and the units that have had a replacement."""
    contacts: list[tuple[str, str]] = []
    """Each unit and enemy that were bound to fight as the phase opened."""
    attacks: list[Attack] = []
    """Those that wait for their dice."""
    battles: list[Attack] = []
    """Those whose results are being carried out, in order."""
    pushed: list[Hex] = []
    """The hexes that the present chain of displacements has used."""
    declared_roll: str = ""
    """The declared rule whose dice are needed."""
