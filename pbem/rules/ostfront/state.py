"""All that changes in a battle. Lengths are hundredths of an inch."""

from msgspec import Struct

from pbem.engine.nodes import Over
from pbem.engine.pack import Shape
from pbem.engine.tabletop.geometry import INCH, Outline, Point, Segment
from pbem.engine.tabletop.table import Footprint
from pbem.rules.ostfront.format1 import CAPTURED
from pbem.rules.ostfront.procedures import ProceduralState

TABLE, ABOARD, POOL, WAVE, RESERVE = "table", "aboard", "pool", "wave", "reserve"
OUTFLANKING, EXITED, ELIMINATED = "outflanking", "exited", "eliminated"
WAITING = (WAVE, RESERVE, OUTFLANKING)

SEWER = "sewer"

IMPOSTOR, DISGUISED = "impostor", "disguised"
"""The flags of Brandenburgers who pass for the enemy, and of a disguised tank. Both bear the second as a mark
until they are found out."""

LONG_JUMP = "long-jump"
PANZERSCHRECK_CARRIER = "panzerschreck-carrier"

OUT_OF_AMMUNITION, OUT_OF_FUEL, OUT_OF_SUPPLY = "out-of-ammunition", "out-of-fuel", "out-of-supply"

ARMOURED = 7
"""The least damage value that small arms cannot beat."""

LIGHT_TANK = 8
"""The least damage value of a tank."""

SECTION = 6 * INCH
"""The side of a minefield section."""

HEADQUARTERS = ("lieutenant", "captain", "commissar", "medic", "observer")


class Part(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A part of the state."""


class Ranging(Part):
    """Indirect fire that is closing on a target. It is lost when either end moves."""

    target: str
    needs: int


class Troop(Part):
    """A unit: a squad, a team, a gun or a vehicle."""

    id: str
    side: str
    profile: str
    name: str
    type: str
    slot: str
    quality: str
    cost: int
    radius: int
    men: list[str] = []
    """What each man carries and is, such as `smg+nco`. A vehicle has none."""
    full: int = 0
    """The men that it began with."""
    mounts: list[str] = []
    """A vehicle's weapons, each with its arc, such as `mmg@front`."""
    flags: list[str] = []
    """Its special rules."""
    armour: int = 0
    drive: str = ""
    seats: int = 0
    bonus: int = 0
    """What an officer adds to morale."""
    where: str = POOL
    at: Point = (0, 0)
    facing: int = 0
    carrier: str = ""
    order: str = ""
    pins: int = 0
    marks: list[str] = []
    spotter: Point | None = None
    ranging: Ranging | None = None
    calls: int = 0
    """The strikes that an observer has called."""
    link: str = ""
    """A teletank's command vehicle, or the unit that a searchlight is on."""
    flank: str = ""
    """An outflanker's edge, or `SEWER`; until it is opened, the name of the sealed item."""
    note: str = ""
    """The name of the sealed item that holds its queued order."""
    platoon: int = 0
    """Counted from 1, if each platoon of its side has its own dice."""
    supply: int = 0
    """The times that it may still move or shoot, if they are counted."""

    def __str__(self) -> str:
        return f"{self.id} ({self.title})"

    @property
    def title(self) -> str:
        return f"captured {self.name.removeprefix(CAPTURED)}" if "captured" in self.flags else self.name

    @property
    def number(self) -> int:
        """Its place in its side's list."""
        return int(self.id.removeprefix(self.side[0].upper()))

    @property
    def footprint(self) -> Footprint:
        return Footprint(self.at, self.radius)

    @property
    def is_vehicle(self) -> bool:
        return bool(self.drive)

    @property
    def is_armoured(self) -> bool:
        return self.armour >= ARMOURED

    @property
    def is_gun(self) -> bool:
        return self.type == "gun"

    @property
    def is_infantry(self) -> bool:
        return not self.drive and self.type != "gun"

    @property
    def is_small(self) -> bool:
        return self.is_infantry and 0 < len(self.men) <= 2

    @property
    def is_in_play(self) -> bool:
        return self.where not in (EXITED, ELIMINATED)

    @property
    def kit(self) -> list[str]:
        """Its mounted weapons, and all that its men carry and are."""
        return [mount.partition("@")[0] for mount in self.mounts] + "+".join(self.men).split("+")

    def fools(self, other: "Troop") -> bool:
        """Whether it is an impostor that the other may not attack."""
        return IMPOSTOR in self.flags and DISGUISED in self.marks and self.side != other.side

    def gap(self, other: "Troop") -> int:
        return max(0, self.footprint.gap(other.footprint))

    def carries(self, thing: str) -> bool:
        return any(thing in man.split("+") for man in self.men)

    def mark(self, mark: str) -> None:
        if mark not in self.marks:
            self.marks.append(mark)

    def unmark(self, *marks: str) -> None:
        self.marks = [mark for mark in self.marks if mark not in marks]


class Work(Part):
    """Something that a player put on the table: a hill, a bunker, an obstacle or foxholes."""

    marker: str
    at: Point
    side: str = ""
    name: str = ""


class Minefield(Part):
    id: str
    side: str
    at: Point | None = None
    """None while it is concealed, and for a sealed place that turned out to be empty."""
    kind: str = ""
    """Empty while it is sealed."""
    concealed: bool = False
    cleared: bool = False
    bombarded: bool = False
    """While concealed: it is cleared if it proves to lie in its side's set-up area."""
    blasts: list[tuple[Point, int]] = []
    """While concealed: it is cleared if it proves to lie within reach of one of these."""

    @property
    def outline(self) -> Outline:
        assert self.at is not None
        return Outline.rectangle(self.at, SECTION, SECTION)


class Denial(Part):
    """A side's word that none of its minefields that were still concealed lay on a path."""

    side: str
    turn: int
    unit: str
    path: list[Point]


class Objective(Part):
    name: str
    at: Point
    holder: str = ""


class Strike(Part):
    """A barrage on a point, or an air strike on a unit, that has been called."""

    observer: str
    at: Point
    target: str = ""


class OstfrontState(ProceduralState):
    agenda: list[str] = []
    """The stages to come, such as `deploy axis`."""
    turn: int = 0
    last_turn: int = 0
    troops: list[Troop] = []
    sealed: dict[str, list[str]] = {}
    """The names of each side's items that are not yet opened."""
    seals: int = 0
    """How many flanks and orders have been sealed."""
    shapes: list[Shape] | None = None
    """The terrain, if the players have changed it."""
    proposal: list[Shape] | None = None
    edges: dict[str, str] = {}
    works: list[Work] = []
    minefields: list[Minefield] = []
    denials: list[Denial] = []
    objectives: list[Objective] = []
    ruins: list[str] = []
    blazes: list[str] = []
    """Buildings on fire."""
    wrecks: list[Point] = []
    """Vehicles that burnt out."""
    firm_ice: list[Segment] = []
    strikes: list[Strike] = []
    dark: bool = False
    queue: dict[str, list[str]] = {}
    """Each side's units with a written order, in the order that they take the dice."""
    result: Over | None = None
    light: str = ""
    """The kind of night game, if it was rolled for."""
    bought: dict[str, int] = {}
    """The sections of minefield in each side's list."""
    platoon: int = 0
    """The one whose die was drawn last."""
