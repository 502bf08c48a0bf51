"""What a game tells a front end besides its position, so that no front end need know a rule.

A place is a hex, a key of `Pack.boxes`, or on a tabletop `x,y` in inches.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban
from pbem.engine.pack import Pack, Provenance


class UnitOptions(Struct, frozen=True):
    """All that a unit, or a stack acting as one, can do now."""

    units: tuple[str, ...]
    options: tuple[Option, ...] = ()
    ban: Ban | None = None
    """Why it can do nothing. It is given exactly when there are no options."""

    @property
    def destinations(self) -> dict[str, Option]:
        """Each place that it can go to, with the first order that takes it there."""
        moves = (option for option in reversed(self.options) if option.path and not option.target)
        return {move.path[-1]: move for move in moves}

    @property
    def targets(self) -> list[str]:
        """What it can attack, fire on or otherwise act upon."""
        return list(dict.fromkeys(option.target for option in self.options if option.target))


class Detail(Struct, frozen=True):
    """Words that an order may end with. Only obeying it tells which of the values are legal."""

    name: str
    template: str
    """What is added to the order, with `{}` for the value."""
    values: tuple[str, ...] = ()
    kind: Literal["choice", "target", "place", "facing"] = "choice"
    """A `target` is what the order is then aimed at. The last two list no values, and are pointed out."""
    separator: str = ""
    """What goes between values, if it takes several."""


class Sight(Struct, frozen=True):
    """A line from a unit to an enemy, on a tabletop."""

    start: str
    end: str
    is_clear: bool
    note: str
    """The range, and any cover."""


AreaKind = Literal["play", "set-up", "entry", "supply", "command", "control", "range", "proposal"]
"""`entry` is where reinforcements come on, `control` is a side's zones of control, and a `proposal` is
terrain that would be added or removed."""


class Area(Struct, frozen=True):
    """A part of the map or table that the rules treat as one. It has hexes, an outline or a radius."""

    kind: AreaKind
    name: str
    """A caption: `Range of 21 Army HQ`."""
    side: str = ""
    units: tuple[str, ...] = ()
    """Those that it applies to, if not all of the side's."""
    hexes: tuple[Hex, ...] = ()
    outline: tuple[str, ...] = ()
    """The corners of an area of a tabletop."""
    centre: str = ""
    radius: float = 0
    """In inches."""
    rule: str = ""


class PendingChoice(Struct, frozen=True):
    """A part of a combat's result that waits for a player to choose."""

    kind: Literal["lose", "retreat", "advance"]
    side: str
    place: str
    """Where the combat was."""
    units: tuple[str, ...]
    """Those that may be chosen now."""
    count: int
    """How much is to be lost, or how far units must retreat or may advance."""
    measure: str
    """What `count` is in, in the singular: `step`, `hex`, `man`."""
    options: tuple[Option, ...]
    rule: str = ""


class Feature(Struct, frozen=True):
    """One thing about a place that the rules use."""

    kind: Literal["terrain", "route", "hexside", "victory", "marker", "status"]
    """A `status` comes of the scenario or of play: who holds the place, that it is a supply source."""
    id: str
    """A key of `Pack.terrain`, or a word of the rules system's own."""
    name: str
    toward: tuple[Hex, ...] = ()
    """The neighbours that a route leads to, or that lie across a hexside."""
    effect: str = ""
    """What it does to movement and combat, in a few words."""
    provenance: Provenance | None = None
    """For what is on the map."""


def map_features(pack: Pack, hex: Hex) -> Iterator[Feature]:
    """What a pack's map has in a hex and along its sides."""
    map = pack.map
    if map is None or hex not in map.grid.cells:
        return

    def name(kind: str) -> str:
        return pack.terrain[kind].name if kind in pack.terrain else kind

    place = map.places.get(hex)
    source = (place.provenance if place else None) or map.provenance
    for kind in map.terrain(hex):
        yield Feature("terrain", kind, name(kind), provenance=source)
    for route in map.routes:
        if hex in route.hexes:
            toward = (a if b == hex else b for a, b in pairwise(route.hexes) if hex in (a, b))
            title = f"{name(route.kind)}: {route.name}" if route.name else name(route.kind)
            yield Feature("route", route.kind, title, tuple(toward), "", route.provenance or map.provenance)
    across: dict[tuple[str, Provenance], list[Hex]] = {}
    for hexside in map.hexsides:
        if hex in hexside.hexes:
            neighbours = across.setdefault((hexside.kind, hexside.provenance or map.provenance), [])
            neighbours += (other for other in hexside.hexes if other != hex)
    for (kind, provenance), neighbours in across.items():
        yield Feature("hexside", kind, name(kind), tuple(neighbours), "", provenance)
    if place and place.stars:
        yield Feature("victory", "stars", "Victory hex", effect=f"worth {place.stars}", provenance=source)
