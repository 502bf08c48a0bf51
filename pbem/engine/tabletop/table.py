"""Terrain on a table: what lies under a path, and what can be seen from where."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from pbem.engine.pack import Shape, Tabletop
from pbem.engine.tabletop.geometry import INCH, Outline, Path, Point, distance, towards

EDGES = {"north": 180, "east": 270, "south": 0, "west": 90}
"""The table's edges, each with the facing of one who stands with their back to it."""

OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}

_SLIVER = 2
"""A stretch this short comes from rounding at a border, and is not ground that was crossed."""


class TerrainEffects(Struct, frozen=True, forbid_unknown_fields=True):
    """What a kind of terrain does."""

    going: str = ""
    """The rules' word for moving over it. Without one, whatever lies beneath counts."""
    cover: int = 0
    dense: bool = False
    """It can be seen into and out of, but not through."""
    high: bool = False
    """Those on it see, and are seen, over low cover."""


class Footprint(NamedTuple):
    """The disc that a unit stands on."""

    centre: Point
    radius: int = 0

    def gap(self, other: "Footprint") -> int:
        """The range from rim to rim; negative if they overlap."""
        return distance(self.centre, other.centre) - self.radius - other.radius


class TerrainPiece(Outline):
    """One piece of terrain."""

    def __init__(self, shape: Shape, effects: TerrainEffects) -> None:
        super().__init__(shape.points, shape.closed)
        self.kind = shape.kind
        self.name = shape.name
        self.effects = effects


class Stretch(NamedTuple):
    """A part of a path that lies on one feature, by distance from the path's start."""

    start: int
    end: int
    feature: TerrainPiece


class Table:
    """A tabletop with the meaning of its terrain. Later shapes lie on top of earlier ones."""

    def __init__(self, tabletop: Tabletop, terrain_effects: Mapping[str, TerrainEffects]) -> None:
        self.width, self.depth = tabletop.width, tabletop.depth
        self.centre = (self.width // 2, self.depth // 2)
        corners = ((0, 0), (self.width, 0), (self.width, self.depth), (0, self.depth))
        self.base = TerrainPiece(Shape(tabletop.base, corners), terrain_effects[tabletop.base])
        self.terrain = [TerrainPiece(shape, terrain_effects[shape.kind]) for shape in tabletop.shapes]
        self._surfaces = [f for f in reversed(self.terrain) if f.closed and f.effects.going]
        self._barriers = [f for f in self.terrain if not f.closed and f.effects.going]
        self._screens = [f for f in self.terrain if f.effects.cover or f.effects.dense]

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.depth

    def named(self, name: str) -> TerrainPiece | None:
        return next((f for f in self.terrain if f.name and f.name.lower() == name.lower()), None)

    def depth_from(self, edge: str, point: Point) -> int:
        x, y = point
        return {"north": y, "south": self.depth - y, "west": x, "east": self.width - x}[edge]

    def quarter(self, point: Point) -> tuple[bool, bool]:
        """Whether a point is west of the centre, and whether north of it."""
        return point[0] < self.centre[0], point[1] < self.centre[1]

    def span(self, edge: str) -> tuple[int, int]:
        """An edge's length, and the distance to the one opposite."""
        return (self.width, self.depth) if edge in ("north", "south") else (self.depth, self.width)

    def point_from(self, edge: str, along: int, depth: int) -> Point:
        """The point at `depth` from an edge and `along` from that edge's west or north end."""
        if edge in ("north", "south"):
            return along, depth if edge == "north" else self.depth - depth
        return depth if edge == "west" else self.width - depth, along

    def nearest_on(self, edge: str, point: Point) -> Point:
        return self.point_from(edge, point[0] if edge in ("north", "south") else point[1], 0)

    def surface(self, point: Point) -> TerrainPiece:
        """What one stands on there."""
        return self._topmost(self._surfaces, point)

    def stretches(self, path: Path) -> list[Stretch]:
        """The surfaces along a path, in order."""
        found: list[Stretch] = []
        gone = 0
        for a, b in pairwise(path):
            leg, nearby = distance(a, b), _nearby(self._surfaces, a, b)
            cuts = [leg * part // whole for f in nearby for part, whole in f.generate_crossings(a, b)]
            for start, end in pairwise(sorted([0, *cuts, leg])):
                if end - start <= _SLIVER and (cuts or not leg):
                    continue
                feature = self._topmost(nearby, towards(a, b, (start + end) // 2))
                begins = found.pop().start if found and found[-1].feature is feature else gone + start
                found.append(Stretch(begins, gone + end, feature))
            gone += leg
        return found

    def barriers(self, path: Path) -> list[TerrainPiece]:
        """The walls, hedges and other lines that a path crosses."""
        return [f for a, b in pairwise(path) for f in _nearby(self._barriers, a, b) if f.is_crossed(a, b)]

    def cover(self, viewer: Footprint, target: Footprint) -> int | None:
        """The target's cover, or None if it is out of sight. Sight is always mutual.

        The line between the centres decides. If it is blocked but a line along either flank is not, the
        target is partly hidden, and has the cover of what hides it.
        """
        a, b = viewer.centre, target.centre
        between = [f for f in _nearby(self._screens, a, b) if f.is_crossed(a, b) or f.contains(b)]
        blocking = [f for f in between if _blocks(f, a, b)]
        if blocking and not any(self._is_clear(line, a, b) for line in _flank_lines(viewer, target)):
            return None
        raised = any(f.effects.high and (f.contains(a) or f.contains(b)) for f in self._screens if between)
        sheltering = [f.effects.cover for f in between if _shelters(f, viewer, target, raised)]
        return max([0, *sheltering, *(max(f.effects.cover, 1) for f in blocking)])

    def _is_clear(self, line: tuple[Point, Point], a: Point, b: Point) -> bool:
        return not any(f.is_crossed(*line) and _blocks(f, a, b) for f in _nearby(self._screens, *line))

    def _topmost(self, features: Iterable[TerrainPiece], point: Point) -> TerrainPiece:
        x, y = point
        for feature in features:
            if feature.west <= x <= feature.east and feature.north <= y <= feature.south:  # noqa: SIM102
                if feature.contains(point):
                    return feature
        return self.base


def _nearby(features: list[TerrainPiece], a: Point, b: Point) -> list[TerrainPiece]:
    west, east = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
    north, south = (a[1], b[1]) if a[1] < b[1] else (b[1], a[1])
    return [
        f for f in features if f.west <= east and f.east >= west and f.north <= south and f.south >= north
    ]


def _blocks(feature: TerrainPiece, a: Point, b: Point) -> bool:
    return feature.effects.dense and not feature.contains(a) and not feature.contains(b)


def _shelters(feature: TerrainPiece, viewer: Footprint, target: Footprint, raised: bool) -> bool:
    if feature.contains(target.centre):
        return True
    if feature.is_near(viewer.centre, 0 if feature.closed else viewer.radius + INCH):
        return False  # The viewer stands in it or leans on it.
    return not raised or feature.is_near(target.centre, target.radius + INCH)


def _flank_lines(one: Footprint, other: Footprint) -> list[tuple[Point, Point]]:
    (ax, ay), (bx, by) = one.centre, other.centre
    return [
        (
            towards(one.centre, (ax + side * (by - ay), ay - side * (bx - ax)), one.radius),
            towards(other.centre, (bx + side * (by - ay), by - side * (bx - ax)), other.radius),
        )
        for side in (1, -1)
    ]
