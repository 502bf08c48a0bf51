"""What a map's recipe can say."""

from msgspec import Struct

Degrees = tuple[float, float]
"""Longitude and latitude."""

Waypoint = str | Degrees
"""A hex, or a spot on the earth."""

Hexes = str
"""Hexes parted by spaces. `1.01-1.08` is the straight run from one to the other."""


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the recipe."""


class Area(Part, frozen=True):
    """Gives the same cells of `hexes.csv` to many land hexes. A later area overrides an earlier one."""

    cells: dict[str, str]
    hexes: Hexes = ""
    outline: tuple[Waypoint, ...] = ()
    even_water: bool = False
    fray: float = 0
    """How far, in hexes, its edge wanders in and out of the outline."""


class Place(Part, frozen=True):
    """A named hex, which is always land."""

    at: Waypoint
    name: str = ""
    terrain: str = "town"
    stars: int = 0
    cells: dict[str, str] = {}


class Route(Part, frozen=True):
    """Joins its waypoints by the straightest way over land. A waypoint may be the name of a place."""

    kind: str
    via: tuple[Waypoint, ...]
    name: str = ""


class Divide(Part, frozen=True):
    """A river or a border, which is moved to the nearest hexsides."""

    kind: str
    river: str = ""
    """Its name in Natural Earth."""
    via: tuple[Waypoint, ...] = ()
    sides: tuple[Hexes, ...] = ()
    """Single hexsides, each as its two hexes. These win over the open water of `water_hexside`."""
    between: str = ""
    """A column of `hexes.csv`. The divide runs wherever its value changes, along any river that is there."""


class Label(Part, frozen=True):
    at: Waypoint
    name: str


class Recipe(Part, frozen=True):
    anchors: dict[str, Degrees]
    """Three hexes or more, and where their centres are. The earth is stretched until all of them fit."""
    conic: bool = False
    """Let the meridians converge, as they must on a map of more than a province."""
    least_land: float = 0.25
    """A hex with a smaller share of land is water. With 0, only the hexes in `water` are."""
    water: Hexes = ""
    land: Hexes = ""
    mainland: tuple[tuple[Degrees, ...], ...] = ()
    """Outlines of land that lies beyond Natural Earth's extract, and would be drawn as sea."""
    later_lakes: tuple[str, ...] = ()
    """Natural Earth's names for the reservoirs that did not yet exist."""
    water_hexside: str = ""
    """The kind to give a hexside that is all water between two land hexes, if the game has one."""
    places: tuple[Place, ...] = ()
    areas: tuple[Area, ...] = ()
    routes: tuple[Route, ...] = ()
    divides: tuple[Divide, ...] = ()
    labels: tuple[Label, ...] = ()
    name_sides: dict[str, str] = {}
    """For places that the set-up crowds, by hex: the point of the compass at which the name stays in view."""
