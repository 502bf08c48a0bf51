"""The names that a game's rules may use."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.regions import Region
from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Unit
from pbem.engine.packs.faults import BadValue, choose, quote

T = TypeVar("T")

START_COLUMNS = ("hex", "turn", "entry")
"""The columns of the unit sheet that say where and when a unit comes into play."""
LONGEST_PHRASE = 2000
MOST_TERMS = 20_000
"""In all of a scenario's phrases together, which bounds the work of any question about a position."""
MOST_TERMS_IN_A_PACK = 100_000
HEXES_TO_A_TERM = 100
"""In a block of hexes, and in the place where each unit starts."""
_UNITS_COUNTED_TO_A_TERM = 10
"""In a phrase that goes through them all."""
UNITS_TO_A_TERM = 250
"""A word for units counts once more for each so many in the pack."""


class TooManyTerms(Exception):
    """It ends the reading of a design."""


def key(text: str) -> str:
    """A name without its case, accents and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def look_up(names: Mapping[str, T], text: str) -> T | None:
    """What is called this, in the singular or the plural."""
    name = key(text)
    spellings = (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name), f"{name}s")
    return next((names[spelling] for spelling in spellings if spelling in names), None)


def items(text: str) -> list[str]:
    """The parts of `A, B and C` or `A or B`."""
    return [item for part in re.split(r"[,;]| and | or ", text) if (item := part.strip())]


def plain(text: str) -> str:
    return " ".join(fold(text).replace("\u2013", "-").split())


class Words:
    """One scenario's vocabulary. Named places, conditions and rolls are added as they are read."""

    def __init__(self, pack: Pack, board: Board, charted: Iterable[str]) -> None:
        self.pack, self.board = pack, board
        self.sides = {key(name): side.id for side in pack.sides for name in (side.name, side.id)}
        self.markers = {key(name): it.id for it in pack.markers for name in (it.name, it.id)}
        self.kinds = {key(name): id for id, it in pack.terrain.items() for name in (it.name, id)}
        self.kinds |= {name: name for name in charted if name and not look_up(self.kinds, name)}
        self.places: dict[str, object] = {}
        self.conditions: dict[str, str] = {}
        self.rolls: dict[str, str] = {}
        self.phases: dict[str, str] = {}
        self.watched: Region = 0
        """The hexes whose holder some phrase asks about."""
        self.is_lenient = False
        """A family's rules name things that a game may lack. Such a name then means nothing."""
        self.used: set[str] = set()
        """The words for units that phrases have."""
        self.terms = 0

    def spend(self, terms: int = 1) -> None:
        self.terms += terms
        if self.terms > MOST_TERMS:
            raise TooManyTerms

    def spend_on_every_unit(self) -> None:
        self.spend(len(self.pack.units) // _UNITS_COUNTED_TO_A_TERM)

    def stars_in(self, region: Region) -> int:
        return sum((region & hexes).bit_count() << digit for digit, hexes in enumerate(self._star_digits))

    @cached_property
    def _star_digits(self) -> list[Region]:
        """For each binary digit, the hexes whose number of stars has it."""
        stars, of = self.board.stars, self.board.regions.of
        digits = range(max(stars.values(), default=0).bit_length())
        return [of(hex for hex, count in stars.items() if count >> digit & 1) for digit in digits]

    def side(self, text: str) -> str:
        return self.one_of(self.sides, text.removeprefix("the "), "side")

    def other(self, side: str) -> str:
        first, second = self.pack.sides[:2]
        return second.id if side == first.id else first.id

    def one_of(self, names: Mapping[str, T], text: str, what: str) -> T:
        found = look_up(names, text)
        if found is None:
            raise BadValue(f"there is no {what} {quote(text)}", choose(text, names))
        return found

    @cached_property
    def units(self) -> dict[str, frozenset[str]]:
        """The units that each word stands for. Of two meanings, the broader wins."""
        names: dict[str, frozenset[str]] = {}
        for meanings in zip(*map(self._names_of, self.pack.units), strict=True):
            found: dict[str, set[str]] = {}
            for unit, words in zip(self.pack.units, meanings, strict=True):
                for word in filter(None, map(key, words)):
                    found.setdefault(word, set()).add(unit.id)
            names = {word: frozenset(ids) for word, ids in found.items()} | names
        every = frozenset(self.pack.unit)
        nobody = dict.fromkeys(("none", *self.sides), frozenset[str]())
        return nobody | names | dict.fromkeys(("all", "unit"), every)

    @property
    def used_columns(self) -> set[str]:
        """The further columns of the unit sheet that some phrase has a word from."""
        spellings = {*self.used, *(word.removesuffix("s") for word in self.used)}
        return {name for it in self.pack.units for name, text in it.extra.items() if key(text) in spellings}

    def _names_of(self, unit: Unit) -> Iterator[Iterable[str]]:
        yield unit.side, self.pack.side_name(unit.side)
        yield unit.type, *unit.type.split(), *unit.flags, unit.style
        yield (unit.id,)
        yield unit.name, unit.parent, unit.size
        yield [text for column, text in unit.extra.items() if column not in START_COLUMNS and len(text) < 40]

    @cached_property
    def ground(self) -> dict[str, Region]:
        """The hexes that each word stands for."""
        board, regions = self.board, self.board.regions
        named: dict[str, Region] = {}
        kinds: dict[str, Region] = {}
        for hex, bit in regions.bit.items():
            for kind in (*board.terrain(hex), *board.routes_in(hex)):
                kinds[kind] = kinds.get(kind, 0) | bit
        lines = [(route.name, route.hexes) for route in board.map.routes]
        for name, hexes in (*lines, *((it.name, (hex,)) for hex, it in board.map.places.items())):
            if key(name):
                named[key(name)] = named.get(key(name), 0) | regions.of(hexes)
        edges = {f"{way} edge": regions.of(board.edge(way)) for way in ("north", "south", "east", "west")}
        rim = regions.of(hex for way in ("north", "south", "east", "west") for hex in board.edge(way))
        fixed = {"anywhere": regions.everywhere, "nowhere": 0, "none": 0, "any edge": rim}
        stars = {"star": regions.of(board.stars)}
        present = {name: kinds[id] for name, id in self.kinds.items() if id in kinds}
        return dict.fromkeys(self.kinds, 0) | stars | named | present | edges | fixed
