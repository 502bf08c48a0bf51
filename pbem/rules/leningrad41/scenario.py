"""The pack's data, its scenario and its air counters, as the rules read them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.pack import Unit

_RATING = re.compile(r"([0-9]{1,2})([FBDT])([0-9]{1,2}) ([0-9]{1,2})/([0-9]{1,2})")


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of a TOML file."""


class Landmarks(Table, frozen=True):
    """The hexes that the scenario's rules name."""

    leningrad: tuple[Hex, ...]
    kronshtadt: Hex
    tallinn: Hex
    voybokalo: Hex
    pskov: Hex
    moscow_line: tuple[Hex, Hex]
    gated_entry: Hex
    gate: Hex
    strategic_entries: tuple[Hex, ...]
    saaremaa: Hex
    irbe_shore: tuple[Hex, ...]
    supply: dict[str, tuple[Hex, ...]]


class Force(Table, frozen=True):
    """Units that set up together."""

    name: str
    step: Literal["baltic", "axis", "soviet"]
    units: dict[str, Hex]
    """Each with its suggested hex."""
    district: str = ""
    within: int | None = None
    held: bool = False
    """It is the target of the surprise air attack."""


class Arrival(Table, frozen=True):
    turn: str
    units: tuple[str, ...]
    hexes: tuple[Hex, ...] = ()
    city: tuple[Hex, ...] = ()
    spent: int = 0
    rail: Literal["", "operational", "strategic"] = ""


class Schedule(Table, frozen=True):
    """A scenario's forces."""

    replacements: dict[str, int]
    forces: tuple[Force, ...]
    arrivals: tuple[Arrival, ...] = ()


class Rating(NamedTuple):
    """An air unit's counter, such as `4B5 4/22`."""

    attack: int
    kind: str
    """Fighter, bomber, dive bomber or transport, by its initial."""
    defence: int
    bombing: int
    range: int


@lru_cache(maxsize=256)
def parse_rating(text: str) -> Rating | None:
    found = _RATING.fullmatch(text)
    return Rating(int(found[1]), found[2], int(found[3]), int(found[4]), int(found[5])) if found else None


def aa_of(unit: Unit) -> int:
    return int(unit.extra.get("aa") or 0)
