"""The scenario's file, as the rules read it."""

import msgspec
from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.pack import Scenario

Spot = str
"""A hex, or the name that the map gives one."""

TURNS = tuple(
    f"{month} {half}" for month in ("JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC") for half in (1, 2)
)
LEND_LEASE = "LL"
"""How the headings of its columns on the replacements chart begin."""
WEATHERS = ("clear", "mud", "frost", "snow")
RESERVE, CRIMEA = "RES", "CRI"
"""The sectors that have no stretch of front."""

LANDMARKS = (
    *("Moscow", "Leningrad", "Stalingrad", "Smolensk", "Orel", "Kursk", "Stalino"),
    *("Sevastopol", "Kerch", "Vitebsk", "Gomel"),
)
"""The places that the rules name, which any map must have."""


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the scenario's file."""


class Sector(Part, frozen=True):
    front: tuple[Hex, ...] = ()
    ground_aside: int = 0
    air_aside: int = 0
    aside_behind_front: bool = False


class Repair(Part, frozen=True):
    unit: str
    port: Spot
    turn: str


class RailCapacity(Part, frozen=True):
    axis: int
    finnish: int
    soviet: int


class Situation(Part, frozen=True):
    sectors: dict[str, dict[str, Sector]]
    reduced: tuple[str, ...]
    relaxed: tuple[Hex, ...]
    relaxed_from_row: Hex
    pocket: tuple[Hex, ...]
    reserve_cities: tuple[Spot, ...]
    replacement_cities: tuple[Spot, ...]
    lend_lease: dict[str, tuple[Spot, ...]]
    repairs: tuple[Repair, ...]
    amphibious_points: dict[str, str]
    rail_capacity: RailCapacity
    approaches: dict[Spot, Spot]
    sources: dict[str, tuple[Spot, ...]]
    garrisons: dict[Spot, tuple[str, ...]]
    arrivals: dict[str, tuple[str, ...]]


def read_situation(scenario: Scenario) -> Situation:
    return msgspec.convert(scenario.data, Situation)


def turn_number(name: str) -> int:
    return TURNS.index(name) + 1
