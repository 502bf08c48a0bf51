"""What there is to draw. Colours are `#rrggbb`; points are pixels of the board at 100%."""

from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]
Pixel = tuple[int, int]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

COUNTER = 72
"""The width of a counter at 100%. Everything else is designed around it."""

CARD = (252, 352)
"""A card at 100%, which is four pixels to a millimetre."""

MOST_PIXELS = 80_000_000


class ArtError(ValueError):
    """A picture cannot be read or made."""


@dataclass(frozen=True)
class Livery:
    """The colours of a family of counters."""

    colour: str
    ink: str = "#000000"
    symbol: str = ""
    stripe: str = ""
    flag: tuple[str, ...] = ()
    side: int = 0
    """Which side it is, from 0. Each has its own corner mark, so that colour is never the only clue."""


@dataclass(frozen=True)
class Icon:
    """A designer's picture, to take a symbol's place."""

    path: Path
    modified: int = 0
    """So that what was drawn from an earlier version of the file is not taken for this one's."""


@dataclass(frozen=True)
class Face:
    """One face of a unit's counter."""

    livery: Livery
    type: str
    name: str
    parent: str = ""
    size: str = ""
    factors: str = ""
    steps: int = 1
    lost: int = 0
    """How many of the steps."""
    motorized: bool = False
    stand_in: bool = False
    symbols: str = "nato"
    """How its type is shown: `nato`, `horse-and-musket` or `ancient`."""
    icon: Icon | None = None


@dataclass(frozen=True)
class CardFace:
    deck: str
    title: str
    colour: str
    value: str = ""
    text: str = ""
    icon: Icon | None = None


@dataclass(frozen=True)
class Kind:
    """A kind of terrain, route, hexside or shape."""

    name: str
    pattern: str
    colour: str = ""
    variant: int = 0
    """Its place among the kinds with this pattern, which must differ in more than colour."""


@dataclass(frozen=True)
class Feature:
    """An outline, a line, or a label at one point."""

    kind: Kind
    points: tuple[Point, ...]
    name: str = ""
    closed: bool = False


@dataclass(frozen=True)
class MapHex:
    centre: Pixel
    number: str
    terrain: tuple[Kind, ...]
    name: str = ""
    stars: int = 0
    name_side: str = ""
    """Where to write the name: a point of the compass, or the number of another hex."""


@dataclass(frozen=True)
class HexMap:
    base: Kind
    hexes: tuple[MapHex, ...]
    routes: tuple[Feature, ...] = ()
    """Each runs through the centres of adjacent hexes."""
    hexsides: tuple[Feature, ...] = ()
    """Each lies between the two centres that are its points."""
    shapes: tuple[Feature, ...] = ()


@dataclass(frozen=True)
class Cell:
    text: str
    stand_in: bool = False


@dataclass(frozen=True)
class Table:
    """A chart. Its first row and first column are the headings."""

    title: str
    rows: tuple[tuple[Cell, ...], ...]
    notes: str = ""


@dataclass(frozen=True)
class Track:
    """A named row of boxes."""

    name: str
    boxes: tuple[str, ...]


@dataclass(frozen=True)
class Legend:
    """All that the panel below a board says."""

    title: str
    notice: str
    """How much of the board is not the published game's."""
    about: str
    tracks: tuple[Track, ...] = ()
    kinds: tuple[Kind, ...] = ()
    stars: bool = False
    counters: tuple[tuple[Face, str], ...] = ()
    """Sample counters, each with what it shows."""

    @property
    def entries(self) -> int:
        return len(self.kinds) + self.stars + len(self.counters)
