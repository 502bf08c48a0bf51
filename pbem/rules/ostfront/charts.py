"""The pack's charts, profiles and selectors, read into typed records."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec

from pbem.engine.pack import Pack, Record, Scenario, Tabletop
from pbem.engine.tabletop.geometry import INCH
from pbem.engine.tabletop.table import TerrainEffects
from pbem.rules.ostfront.scenario import Limit
from pbem.rules.ostfront.variants import rules_of, tabletop_of

QUALITIES = ("inexperienced", "regular", "veteran")


class Throw(NamedTuple):
    """A number that may be rolled, such as 3, D3 or 2D6-1."""

    dice: int
    faces: int
    plus: int

    @classmethod
    def parse(cls, text: str) -> "Throw":
        if found := re.fullmatch(r"([1-9]?)D([2-6])([+-][0-9])?", text):
            return cls(int(found[1] or 1), int(found[2]), int(found[3] or 0))
        raise ValueError(f"{text!r} is not a number of dice such as D3 or 2D6")

    @property
    def twice_mean(self) -> int:
        return self.dice * (self.faces + 1) + 2 * self.plus


class Weapon(NamedTuple):
    name: str
    least: int
    reach: int
    shots: int
    penetration: int
    hits: Throw | None
    """What each hit of HE or flame becomes."""
    blast: int
    """The penetration of its HE."""
    rules: frozenset[str]

    @property
    def is_heavy(self) -> bool:
        return bool(self.penetration or self.hits)


class Refit(Record, frozen=True):
    adds: str = ""
    removes: str = ""
    flags: tuple[str, ...] = ()
    anyone: bool = False
    """If no plain rifleman can take it, the last man does."""


class Selector(Record, frozen=True):
    name: str
    provenance: str
    limits: tuple[Limit, ...]
    units: tuple[str, ...] = ("any",)
    experimental: tuple[str, ...] = ()


class Charts:
    """The pack as it is for one scenario, under the options of a match."""

    def __init__(self, pack: Pack, scenario: Scenario, option: Mapping[str, str], revision: int) -> None:
        self.pack, self.option, self._printed_table = pack, option, scenario.tabletop
        self.scenario = rules_of(pack, scenario, option)
        self.lists_tactics = revision > 1
        """Whether a list can speak of disguises and minefields at all."""
        self.figure = self._column("figures", "value")
        self.modifier = self._column("to-hit", "modifier")
        self.morale = self._column("quality", "morale")
        self.toughness = self._column("quality", "damaged on")
        self.speed = {pace: self._column("speeds", pace) for pace in ("advance", "run")}

    def inches(self, figure: str) -> int:
        return self.figure[f"{figure} inches"] * INCH

    def outcome(self, table: str, score: int) -> str:
        return self.pack.charts["dice-tables"].cell(str(min(max(score, 0), 6)), table)

    @cached_property
    def tabletop(self) -> Tabletop:
        assert self._printed_table
        return tabletop_of(self.pack, self._printed_table, self.scenario)

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        blast = self._column("explosives", "penetration")
        weapons = {}
        for name, row in self.pack.charts["weapons"].rows.items():
            least, reach, shots, penetration, hits, rules = (entry.text for entry in row)
            weapons[name] = Weapon(
                name,
                int(least) * INCH,
                int(reach) * INCH,
                int(shots),
                int(penetration),
                None if hits == "-" else Throw.parse(hits),
                blast.get(hits, 0),
                frozenset(rules.split()),
            )
        return weapons

    @cached_property
    def terrain_effects(self) -> dict[str, TerrainEffects]:
        return msgspec.convert(self.pack.data["ground"], dict[str, TerrainEffects])

    @cached_property
    def refits(self) -> dict[str, Refit]:
        return msgspec.convert(self.pack.data["refits"], dict[str, Refit])

    @cached_property
    def selectors(self) -> dict[str, Selector]:
        return msgspec.convert(self.pack.data["selectors"], dict[str, Selector])

    def size_of(self, marker: str) -> tuple[int, int]:
        width, depth = self.pack.data["marker_inches"][marker]
        return width * INCH, depth * INCH

    def _column(self, chart: str, column: str) -> dict[str, int]:
        table = self.pack.charts[chart]
        index = table.columns.index(column)
        return {name: int(row[index].text) for name, row in table.rows.items()}
