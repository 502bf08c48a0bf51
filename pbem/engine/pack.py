"""A game pack: all the data of one game. An invitation carries it whole, so this is a stored format."""

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from pbem.engine.grid import Grid, Hex
from pbem.errors import PbemError

Provenance = Literal["printed", "stand-in", "owner"]
"""From the published game; invented by us; or entered by an owner of the game, which we cannot check."""

Facing = Literal["hexside", "corner"]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a pack."""


class Side(Record, frozen=True):
    id: str
    name: str


class Style(Record, frozen=True):
    """The colours of a family of counters, each as `#rrggbb`."""

    colour: str
    ink: str = "#000000"
    symbol: str = ""
    """The fill of the unit symbol, if not `colour`."""
    stripe: str = ""
    flag: tuple[str, ...] = ()
    """Horizontal bands, drawn in place of the unit symbol."""


class Art(Record, frozen=True):
    """How the whole game is drawn."""

    symbols: Literal["nato", "horse-and-musket", "ancient"] = "nato"
    icons: dict[str, str] = {}
    """The file to draw in place of each type's symbol."""
    font: str = ""
    bold_font: str = ""


USUAL_ART = Art()
"""A pack that has this very record is stored without it, as it was before packs had any."""


class Unit(Record, frozen=True):
    id: str
    """Unique in the pack in any letter case, with no space or comma: orders are signed with it."""
    side: str
    name: str
    """The designation on the counter."""
    parent: str = ""
    """The formation that it belongs to."""
    type: str = "infantry"
    size: str = ""
    """The size mark: `II`, `III`, `X`, `XX` and so on."""
    style: str = ""
    """A key of `Pack.styles`; by default the side's id."""
    front: str = ""
    """The factors as printed, such as `3-5-6` or `(8)-1-2`."""
    back: str = ""
    steps: int = 1
    flags: tuple[str, ...] = ()
    """Words such as `motorized`. Their meaning is the rules system's."""
    extra: dict[str, str] = {}
    """Any further columns of the unit spreadsheet."""
    image: str = ""
    back_image: str = ""
    provenance: dict[str, Provenance] = {}
    """By column, for those that are not printed."""

    @property
    def label(self) -> str:
        """What a report calls it."""
        return self.id

    @property
    def faces(self) -> list[tuple[str, str]]:
        """The factors and the picture of each face: the front, any back, then `face_3` and so on."""
        faces = [(self.front, self.image)]
        following = self.back, self.back_image
        while any(following):
            faces.append(following)
            column = f"face_{len(faces) + 1}"
            following = self.extra.get(column, ""), self.extra.get(f"{column}_image", "")
        return faces

    def face(self, losses: int) -> int:
        """Which of `faces` is up."""
        return min(losses, len(self.faces) - 1) if losses else 0

    def factors(self, losses: int) -> str:
        return self.faces[self.face(losses)][0] if losses else self.front


class Marker(Record, frozen=True):
    """A counter that is no unit: a status such as DG, or a mark on a hex."""

    id: str
    name: str
    colour: str = "#ffffff"
    text: str = ""
    """What the counter says, if not its name."""
    image: str = ""
    icon: str = ""


class Card(Record, frozen=True):
    deck: str
    title: str
    value: str = ""
    """What stands in its corner, such as its operations points."""
    text: str = ""
    colour: str = ""
    icon: str = ""
    image: str = ""
    count: int = 1


class Terrain(Record, frozen=True):
    """How one kind of terrain, route, hexside or shape is named and drawn."""

    name: str
    colour: str = ""
    pattern: str = ""


class Place(Record, frozen=True):
    """What is in a hex."""

    terrain: tuple[str, ...] = ()
    """Keys of `Pack.terrain`; by default the map's base terrain."""
    name: str = ""
    stars: int = 0
    """Its worth in victory points."""
    extra: dict[str, str] = {}
    provenance: Provenance | None = None
    """If not the map's."""


class Route(Record, frozen=True):
    """A chain of adjacent hexes: a road, a railway or a defensive line."""

    kind: str
    hexes: tuple[Hex, ...]
    name: str = ""
    provenance: Provenance | None = None


class Hexside(Record, frozen=True):
    """A feature between two adjacent hexes, such as a river or a border."""

    kind: str
    hexes: tuple[Hex, Hex]
    provenance: Provenance | None = None


class Shape(Record, frozen=True):
    """An outline, a line or (with one point) a label.

    On a hex map it is only drawn, and its points are hundredths of `Grid.centre`'s unit. On a tabletop it is
    terrain, in hundredths of an inch.
    """

    kind: str
    points: tuple[tuple[int, int], ...]
    name: str = ""
    closed: bool = True


class Picture(Record, frozen=True):
    """An owner's image of the map, and the pixels at which some hexes have their centres.

    Two anchors place a picture that is upright. Three or more straighten one that is not.
    """

    file: str
    anchors: dict[Hex, tuple[int, int]]


class Map(Record, frozen=True):
    grid: Grid
    base: str = "clear"
    provenance: Provenance = "stand-in"
    places: dict[Hex, Place] = {}
    routes: tuple[Route, ...] = ()
    hexsides: tuple[Hexside, ...] = ()
    shapes: tuple[Shape, ...] = ()
    picture: Picture | None = None

    def terrain(self, hex: Hex) -> tuple[str, ...]:
        place = self.places.get(hex)
        return place.terrain if place and place.terrain else (self.base,)


class Tabletop(Record, frozen=True):
    """A miniatures table, in hundredths of an inch from its top left corner."""

    width: int
    depth: int
    base: str = "clear"
    shapes: tuple[Shape, ...] = ()
    provenance: Provenance = "stand-in"


class Entry(Record, frozen=True):
    """One cell of a chart."""

    text: str
    provenance: Provenance = "printed"


class Chart(Record, frozen=True):
    title: str
    corner: str
    """The heading over the row names, such as `2d6`."""
    columns: tuple[str, ...]
    rows: dict[str, tuple[Entry, ...]]
    notes: str = ""

    def cell(self, row: str, column: str) -> str:
        return self.rows[row][self.columns.index(column)].text


class Track(Record, frozen=True):
    """A row of boxes beside the map; `Position.tracks` says which one the marker is in."""

    id: str
    name: str
    boxes: tuple[str, ...]


class Scenario(Record, frozen=True):
    id: str
    title: str
    about: str = ""
    tabletop: Tabletop | None = None
    data: dict[str, Any] = {}
    """The set-up and all else that the rules system reads."""


class Pack(Record, frozen=True, dict=True):
    id: str
    title: str
    sides: tuple[Side, ...]
    system: str = ""
    """The rules system that checks this game; without one, moves are signed but not checked."""
    about: str = ""
    """Says first how much is the published game and how much is ours."""
    credits: str = ""
    units: tuple[Unit, ...] = ()
    styles: dict[str, Style] = {}
    markers: tuple[Marker, ...] = ()
    terrain: dict[str, Terrain] = {}
    map: Map | None = None
    charts: dict[str, Chart] = {}
    tracks: tuple[Track, ...] = ()
    boxes: dict[str, str] = {}
    """The titles of the displays that hold pieces off the map, by id, such as `pool` and `eliminated`."""
    scenarios: tuple[Scenario, ...] = ()
    data: dict[str, Any] = {}
    """What the rules system reads for every scenario."""
    art: Art = USUAL_ART
    facing: Facing | None = None
    """What the top of a counter points to, in a game where that matters."""
    cards: tuple[Card, ...] = ()

    @cached_property
    def unit(self) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.units}

    @cached_property
    def decks(self) -> dict[str, list[Card]]:
        """Each card as often as its deck has it."""
        decks: dict[str, list[Card]] = {}
        for card in self.cards:
            decks.setdefault(card.deck, []).extend([card] * card.count)
        return decks

    def scenario(self, id: str) -> Scenario:
        for scenario in self.scenarios:
            if scenario.id.casefold() == id.casefold():
                return scenario
        choices = ", ".join(f"{s.id} ({s.title})" for s in self.scenarios)
        raise PbemError(f"{self.title} has no scenario {id!r}.", f"Choose one of: {choices}.")

    def side_name(self, id: str) -> str:
        return next((side.name for side in self.sides if side.id == id), id.capitalize())
