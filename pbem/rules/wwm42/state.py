"""What changes in play."""

from typing import NamedTuple

from msgspec import Struct, field

from pbem.engine.bids import Bids
from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import HexState

AXIS, SOVIET = SIDES = ("axis", "soviet")

LATER = "later"
"""The box of units whose turn has not come."""
STOCK = "stock"
"""The box of forts, airfields and divisions that are not in use."""

OUT_OF_SUPPLY = "oos"
FLOWN = "flown"
SIBERIAN = "siberian"
BUILDING = "building"
PLANNED = "planned"
AFLOAT = "afloat"


ARMS = ("infantry", "armour", "air")
AMPHIBIOUS = "amphibious"


class Account(NamedTuple):
    """Points that are saved up: a side's, for an arm or for landings, or Leningrad's own."""

    owner: str
    kind: str


LENINGRAD = Account("leningrad", "infantry")


class Attack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An attack that waits for its dice. All that bears on them is fixed when it is declared."""

    hex: Hex
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    column: int
    modifier: int = 0
    wings: tuple[str, ...] = ()
    """The escorts, and then the bombers."""
    interceptors: tuple[str, ...] = ()
    air_modifier: int = 0
    unbombed_column: int = 0
    """The column if the bombers are turned back."""


class Voyage(Struct, frozen=True, forbid_unknown_fields=True):
    """An assault on a defended shore."""

    ship: str
    port: Hex
    beach: Hex


class WarState(HexState, omit_defaults=True, forbid_unknown_fields=True):
    bids: Bids = field(default_factory=Bids)
    weather: str = "clear"
    is_rolling: bool = False
    """The phase waits for its one die: the weather, or the U-boats."""
    taken: dict[Hex, str] = {}
    """The hexes that are not in the hands that they began in, and who holds them."""
    points: dict[str, int] = {}
    """Replacement and amphibious points by account. Its keys, and those of `railed` and the entries
    of `released`, come from `WarRules.stored_name`."""
    railed: dict[str, int] = {}
    """Divisions moved by rail in this phase, by network."""
    started: list[str] = []
    """The works begun in this phase."""
    ready: dict[str, int] = {}
    """The turn in which each work under construction is finished."""
    plans: dict[str, int] = {}
    """The turn for which each unit has a sealed operation."""
    afloat: dict[str, Voyage] = {}
    at_risk: list[str] = []
    """The German transports that must roll for a Baltic mission."""
    interdicted: dict[str, dict[Hex, int]] = {}
    """Each side's bombing factors by hex, until its next turn."""
    attacks: list[Attack] = []
    released: list[str] = []
    """The frontiers that no longer need a garrison."""
