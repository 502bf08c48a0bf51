"""A scenario's rules, as the pack gives them."""

from typing import Literal

from pbem.engine.pack import Record

Share = Literal["none", "any", "all", "third", "half-down", "half-up", "at-least-half", "up-to-half"]


class Limit(Record, frozen=True):
    name: str
    of: tuple[str, ...]
    but: tuple[str, ...] = ()
    quality: str = ""
    least: int = 0
    most: int | None = None
    plus: tuple[str, ...] = ()
    in_all: bool = False
    """For the whole force, not for each platoon."""


class Bound(Record, frozen=True):
    """A distance in inches from an edge, the centre or a kind of terrain."""

    of: str
    within: int | None = None
    beyond: int | None = None


class Zone(Record, frozen=True):
    name: str
    bounds: tuple[Bound, ...]
    share: Share = "any"


class Force(Record, frozen=True):
    """What a scenario says of one side."""

    nation: str
    edge: Literal["north", "south", "east", "west"]
    ready: tuple[str, ...]
    other_lists: tuple[tuple[str, ...], ...] = ()
    """To be tried in turn, if the points or the scenario's limits do not allow the ready one."""
    selector: str = "platoon"
    times: int = 1
    limits: tuple[Limit, ...] = ()
    waived: tuple[str, ...] = ()
    full: tuple[str, ...] = ()
    plus: dict[str, str] = {}
    free: tuple[str, ...] = ()
    mounted: bool = False
    deployed: Share = "none"
    must_deploy: tuple[str, ...] = ()
    areas: tuple[Zone, ...] = ()
    wave: Share = "none"
    motorised_wave: bool = False
    hidden: bool = False
    dug_in: Literal["no", "yes", "roll"] = "no"
    forward: bool = True
    outflank: Literal["may", "no", "must"] = "may"
    flanks: tuple[str, ...] = ()
    flank_inches: int = 24
    enters_half: bool = False
    bunkers: int = 0
    spare_bunkers: int = 0
    """More, which need be neither built nor manned."""
    manned_bunkers: bool = False
    obstacles: int = 0
    works_by_area: bool = False
    all_works: bool = False
    """Every obstacle must be built, and the mines must be laid."""
    minefields: int = 0
    mine_area: Zone | None = None
    bombarded: Literal["no", "table", "all"] = "no"
    bombarded_on: int = 1
    frostbite: int = 0
    """The checks that a unit out of doors takes."""
    reinforced_from: int = 0
    reinforcements: tuple[tuple[str, ...], ...] = ()
    exits: bool = False
    scores: dict[str, int] = {}


class ScenarioRules(Record, frozen=True):
    """A scenario's rules."""

    year: int
    points: int
    turns: int
    forces: dict[str, Force]
    picker: str = ""
    edges: tuple[str, ...] = ()
    first: str = ""
    hills: int = 0
    objectives: int = 0
    captors: Literal["any", "foot"] = "any"
    contest: Literal["points", "bunkers", "crossing", "landing", "objectives"] = "points"
    light: Literal["day", "night", "dawn", "dusk", "flare"] = "day"
    first_flare: int = 2
    city: bool = False
    calls: int = 1
    mined_centre: bool = False
    defender: str = ""
    """The side that lays agreed or bought mines, if not each that sets up on the table."""
    attacker: str = ""
    """The side that must take the bunkers or the landing stage. It is worked out, and not given."""
    snow: bool = True
    """Without it there is no snow, ice or frostbite."""
    swapped: bool = False
    """In another campaign, each side takes the other's part."""
    width: int = 0
    """In inches, if the table is stretched."""

    @property
    def defenders(self) -> list[str]:
        return [self.defender] if self.defender else [side for side, f in self.forces.items() if f.areas]

    @property
    def larger_side(self) -> str:
        """The one with a multiple of the other's points, if there is one."""
        return next((side for side, force in self.forces.items() if force.times > 1), "")

    @property
    def smaller_side(self) -> str:
        return next(side for side in self.forces if side != self.larger_side) if self.larger_side else ""


def share_of(share: Share, units: int) -> range:
    """How many of a force's units a share may be."""
    down, up = units // 2, (units + 1) // 2
    least, most = {
        "none": (0, 0),
        "any": (0, units),
        "all": (units, units),
        "third": (units // 3, units),
        "half-down": (down, down),
        "half-up": (up, up),
        "at-least-half": (up, units),
        "up-to-half": (0, up),
    }[share]
    return range(least, most + 1)
