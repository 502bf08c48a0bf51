"""All that changes in a game, and the words that it is kept in."""

from typing import Literal

from msgspec import Struct, field

from pbem.engine.bids import Bids
from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import Attack, Counter, HexState

AXIS, SOVIET = "axis", "soviet"
TALLINN = "tallinn"
"""The third pool of replacement points, beside each side's own."""

TURNS = ("Set-up", "Surprise", "Jun II", "Jul I", "Jul II", "Aug I", "Aug II", "Sep I", "Sep II")
SURPRISE, JUN_II, JUL_I, JUL_II, AUG_I, AUG_II, SEP_I, SEP_II = range(1, len(TURNS))

# Boxes, besides those of every hex game.
HELD, UNDER_WAY, SPARE, REMOVED = "held", "under-way", "spare", "removed"
EFT, EET, REMNANTS = "eft", "eet", "remnants"

# Markers that a counter carries.
UNSUPPLIED = ("unsupplied-1", "unsupplied-2", "unsupplied-3")
INOPERATIVE, ADMIN, STRATEGIC = "inoperative", "admin", "strategic"
DROPPED, LANDED, DISRUPTED, SCATTERED = "dropped", "landed", "disrupted", "scattered"

Mission = Literal["support", "airbase", "yard", "ships", "drop"]


class Part(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A part of the state."""


class Sortie(Part):
    """One air unit's flight. Its counter stays at its base."""

    unit: str
    mission: Mission
    hex: Hex
    assembly: Hex
    """Where its group joins up."""
    group: int
    close: bool = False
    extended: bool = False
    """Extended range was declared before it flew."""
    cargo: list[str] = []
    aims: list[str] = []
    """What its group's hits are to fall on, in order."""


class Patrol(Part):
    fighter: str
    target: str
    hex: Hex


class Dogfight(Part):
    """Interceptors, in their firing order, against one air unit."""

    lone: str
    hex: Hex
    interceptors: list[str]
    aim: str = ""
    """The interceptor that the lone unit fires on."""
    shots: int = 0
    """How many interceptors have fired."""
    reply: str = ""
    """The lone unit's result, which takes effect when the firing stops."""


class Voyage(Part):
    start: Hex
    end: Hex
    ships: list[str]
    cargo: list[str]
    transports: int = 0
    """How many Axis transports, which have no counters, it takes."""


class LeningradState(HexState, omit_defaults=True, forbid_unknown_fields=True):
    bids: Bids = field(default_factory=Bids)
    aircraft: dict[str, Counter] = {}
    ships: dict[str, Counter] = {}
    bases: dict[str, Hex] = {}
    """Where each air unit that is held for the surprise attack will go."""
    planned: dict[str, Hex] = {}
    """The special operations, each with its target once that is revealed."""
    rolled: bool = False
    """This phase has had its dice."""
    impatient: bool = False
    """The attacker wants his dice before he declares more."""
    half_points: dict[str, int] = {}
    """Each side's victory points so far, doubled."""

    # The map
    owners: dict[Hex, str] = {}
    """The hexes that are not with their first owner."""
    claims: dict[Hex, str] = {}
    """Hexes taken by air drop, which do not yet cut the enemy's supply."""
    sacked: list[Hex] = []
    """Cities that have lost their intrinsic AA."""
    saaremaa_fell: bool = False
    regauged: list[Hex] = []
    broken: list[Hex] = []
    roadwork: dict[Hex, int] = {}
    """What has been spent so far on each upgrade that is not finished."""
    upgraded: list[Hex] = []
    airfields: list[Hex] = []
    """Those built in play."""
    hits: dict[Hex, int] = {}
    """On airbases."""
    yard_hits: dict[str, int] = {}
    """On each side's marshalling yards, since it last moved."""

    # Replacements
    points: dict[str, int] = {}
    salvage: dict[str, int] = {}
    """Strength lost, on its way to becoming special replacement points."""
    replaced: list[str] = []
    """Every unit replaced so far in the game."""
    split: list[str] = []
    """The divisions that are broken down."""

    # This player turn
    fresh: list[Hex] = []
    """Hexes taken in it, and not cleared for rail movement."""
    spent: dict[str, int] = {}
    no_admin: list[str] = []
    """Units that have done something that rules out administrative movement."""
    railed: list[str] = []
    rail_load: int = 0
    """In half REs."""
    boosts: int = 0
    """Resource points spent on rail capacity."""
    transports: int = 0
    centres: list[Hex] = []
    """Where each unit replaced in it was placed."""
    converted: bool = False
    bound: dict[str, Hex] = {}
    """Where units that go by sea or air are to land. Room is kept for them there."""
    voyages: list[Voyage] = []
    flown: list[str] = []
    sorties: list[Sortie] = []
    patrols: list[Patrol] = []
    dogfights: list[Dogfight] = []
    attacks: list[Attack] = []
