"""Turns a recipe into the rows of a pack's map spreadsheets."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise
from math import dist, sin
from pathlib import Path

from pbem.engine.grid import Grid, Hex
from tools.maps.coast import LAND, WATER, Coast
from tools.maps.earth import Projection, read_features
from tools.maps.plane import Line, Point, crossings, is_inside, offset
from tools.maps.recipe import Divide, Hexes, Recipe, Route, Waypoint

Row = dict[str, str]


class Survey:
    def __init__(self, recipe: Recipe, grid: Grid, folder: Path) -> None:
        self.recipe, self.grid, self.folder = recipe, grid, folder
        self.centres = {hex: grid.centre(hex) for hex in grid.cells}
        anchors = {spot: self.centres[hex] for hex, spot in recipe.anchors.items()}
        self.project = Projection(anchors, conic=recipe.conic)
        self.named = {place.name: place.at for place in recipe.places}
        self.coast = self._real_coast()
        wet = {hex for hex, at in self.centres.items() if self.coast.land_share(at, 0.45) < recipe.least_land}
        dry = {*self._hexes(recipe.land), *(self._hex(place.at) for place in recipe.places)}
        self.water = wet.union(self._hexes(recipe.water)) - dry
        self._fit_coast_to_hexes()
        stated = {_pair(side) for divide in recipe.divides for side in divide.sides}
        self.straits = [pair for pair in self._land_pairs() if pair not in stated and self._is_strait(*pair)]
        self.chains = [self._chain(route) for route in recipe.routes]
        for a, b in (pair for chain in self.chains for pair in pairwise(chain)):
            self.coast.stroke(self.centres[a], self.centres[b], 0.45, LAND)

    def hexes(self) -> list[Row]:
        rows: dict[Hex, Row] = {
            hex: {"terrain": "water"} if hex in self.water else {} for hex in self.centres
        }
        for area in self.recipe.areas:
            ring = [self._point(corner) for corner in area.outline]
            inside = [
                hex for hex, at in self.centres.items() if ring and is_inside(_strayed(at, area.fray), ring)
            ]
            for hex in inside + self._hexes(area.hexes):
                if area.even_water or hex not in self.water:
                    rows[hex] |= area.cells
        for place in self.recipe.places:
            cells = {"terrain": place.terrain, "name": place.name, "stars": str(place.stars or "")}
            rows[self._hex(place.at)] |= {key: text for key, text in cells.items() if text} | place.cells
        for hex, side in self.recipe.name_sides.items():
            rows[hex]["name_side"] = side
        return [{"hex": hex} | row for hex, row in rows.items() if row]

    def routes(self) -> list[Row]:
        return [
            {"kind": route.kind, "name": route.name, "hexes": " ".join(chain)}
            for route, chain in zip(self.recipe.routes, self.chains, strict=True)
        ]

    def hexsides(self) -> list[Row]:
        kinds = {pair: divide.kind for divide in self.recipe.divides for pair in self._sides(divide)}
        kinds |= dict.fromkeys(self.straits, self.recipe.water_hexside)
        borders = [(pair, it.kind) for it in self.recipe.divides for pair in self._borders(it.between)]
        return [{"kind": kind, "hexes": " ".join(pair)} for pair, kind in (*kinds.items(), *borders)]

    def shapes(self) -> list[Row]:
        shores = [_shape(kind, "", "yes", ring) for kind, ring in self.coast.shores()]
        return shores + [_shape("label", it.name, "no", [self._point(it.at)]) for it in self.recipe.labels]

    def _real_coast(self) -> Coast:
        width, height = (max(at[axis] for at in self.centres.values()) + 0.58 for axis in (0, 1))
        coast = Coast(width, height)
        for _, is_hole, ring in read_features(self.folder / "land.geojson", self.project):
            coast.fill(ring, WATER if is_hole else LAND)
        for outline in self.recipe.mainland:
            coast.fill([self.project(corner) for corner in outline], LAND)
        for name, is_hole, ring in read_features(self.folder / "lakes.geojson", self.project):
            if name not in self.recipe.later_lakes:
                coast.fill(ring, LAND if is_hole else WATER)
        return coast

    def _fit_coast_to_hexes(self) -> None:
        """Whatever the real shore does, the middle of a hex shows what the hex is."""
        for hex, at in self.centres.items():
            if hex in self.water:
                for near in (hex, *self.grid.neighbours(hex)):
                    if near in self.water:
                        self.coast.stroke(at, self.centres[near], 1.0, WATER)
        for hex, at in self.centres.items():
            if hex not in self.water:
                self.coast.stroke(at, at, 0.8, LAND)
        if not self.recipe.water_hexside:
            for a, b in self._land_pairs():
                self.coast.stroke(self.centres[a], self.centres[b], 0.45, LAND)

    def _land_pairs(self) -> Iterator[tuple[Hex, Hex]]:
        for a in self.centres:
            yield from ((a, b) for b in self.grid.neighbours(a) if a < b and not {a, b} & self.water)

    def _is_strait(self, a: Hex, b: Hex) -> bool:
        (ax, ay), (bx, by) = self.centres[a], self.centres[b]
        along = [((ax + bx) / 2 + (by - ay) * t, (ay + by) / 2 - (bx - ax) * t) for t in (-0.2, 0, 0.2)]
        return bool(self.recipe.water_hexside) and all(self.coast.land_share(at, 0) < 0.5 for at in along)

    def _sides(self, divide: Divide) -> list[tuple[Hex, Hex]]:
        """A line parts two hexes if it passes between their centres, so its hexsides join end to end."""
        # The nudge keeps a line that is given by hexes from running through a centre.
        lines = [[(x + 0.11, y + 0.17) for x, y in map(self._point, divide.via)]]
        if divide.river:
            rivers = read_features(self.folder / "rivers.geojson", self.project)
            lines += [line for name, _, line in rivers if name == divide.river]
        parted = [
            (a, b)
            for a, b in self._land_pairs()
            if sum(crossings(self.centres[a], self.centres[b], line) for line in lines) % 2
        ]
        return parted + [_pair(side) for side in divide.sides]

    def _borders(self, column: str) -> list[tuple[Hex, Hex]]:
        values = {row["hex"]: row[column] for row in self.hexes() if row.get(column)} if column else {}
        return [(a, b) for a, b in self._land_pairs() if {a, b} <= values.keys() and values[a] != values[b]]

    def _chain(self, route: Route) -> list[Hex]:
        stops = [self._hex(stop) for stop in route.via]
        return stops[:1] + [hex for a, b in pairwise(stops) for hex in self._way(a, b, overland=True)[1:]]

    def _way(self, start: Hex, end: Hex, *, overland: bool) -> list[Hex]:
        """Of the shortest ways, the one that keeps closest to the straight line."""
        queue = [(0.0, [start])]
        seen = set(self.water) if overland else set()
        while queue:
            cost, way = heappop(queue)
            if way[-1] in seen:
                continue
            if way[-1] == end:
                return way
            seen.add(way[-1])
            for hex in self.grid.neighbours(way[-1]):
                if not (overland and tuple(sorted((way[-1], hex))) in self.straits):
                    stray = offset(self.centres[hex], self.centres[start], self.centres[end])
                    heappush(queue, (round(cost + 1 + stray / 100, 6), [*way, hex]))
        raise SystemExit(f"There is no way over land from {start} to {end}.")

    def _hexes(self, text: Hexes) -> list[Hex]:
        runs = [run.split("-") for run in text.split()]
        return [hex for run in runs for hex in self._way(run[0], run[-1], overland=False)]

    def _point(self, at: Waypoint) -> Point:
        at = self.named.get(at, at) if isinstance(at, str) else at
        return self.centres[at] if isinstance(at, str) else self.project(at)

    def _hex(self, at: Waypoint) -> Hex:
        point = self._point(at)
        return min(self.centres, key=lambda hex: dist(self.centres[hex], point))


def _strayed(at: Point, reach: float) -> Point:
    """A point moved by waves of several lengths, so that straight edges get bays, capes and islands."""
    x, y = at
    across = sin(0.55 * y + 1) + 0.7 * sin(1.3 * y + 0.9 * x) + 0.5 * sin(2.9 * x - 2.3 * y)
    down = sin(0.5 * x + 2) + 0.7 * sin(1.2 * x - 0.8 * y + 4) + 0.5 * sin(2.7 * x + 3.1 * y)
    return x + reach * across / 2, y + reach * down / 2


def _pair(side: Hexes) -> tuple[Hex, Hex]:
    return min(side.split()), max(side.split())


def _shape(kind: str, name: str, closed: str, line: Line) -> Row:
    points = ";".join(f"{round(x * 100)} {round(y * 100)}" for x, y in line)
    return {"kind": kind, "name": name, "closed": closed, "points": points}
