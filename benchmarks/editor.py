"""The clicks that it takes a simulated owner to enter Karelia's whole map from a scan of it."""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, dist, hypot
from pathlib import Path
from time import process_time

from msgspec.structs import replace

from exporters.art.lines import chains
from pbem.app.editor import aligning, drawing, map_edits
from pbem.app.editor.map_files import save_map
from pbem.app.editor.shelf import Shelf
from pbem.app.editor.strokes import hexsides_along, route_along
from pbem.app.editor.view import check, view_of
from pbem.engine.grid import Hex
from pbem.engine.pack import Map, Place
from pbem.engine.packs import load_pack
from pbem.engine.packs.anchors import Point, middle_of, outermost, projection_of
from pbem.engine.packs.stand_ins import stand_in_part
from tests.editor.scanner import Scan, scan_of

GAME = "karelia44"
IN_VIEW = (17, 12)
"""Hexes, across and down, in a window of 1366 by 768 at a size where their numbers can be read."""
UNSTEADY = 0.12
"""How far a click may miss along each axis, in hexes."""
EXAMPLES = 3
DOUBTFUL = 12


class Owner:
    """They never misread the picture. A drag to pan, a choice of tool and Enter each count as a click."""

    def __init__(self, truth: Map, folder: Path) -> None:
        self.truth, self.grid, self.folder = truth, truth.grid, folder
        self.project = Shelf(folder).start(GAME, "")
        self.clicks: Counter[str] = Counter()
        self.chance = random.Random(1)
        self.brush, self.looking_at = "", middle_of(self.grid)

    def take_scan(self, scan: Scan) -> float:
        """Gives how many pixels the worst hex is then out."""
        (self.folder / "scan.jpg").write_bytes(scan.jpeg)
        aligning.take_scan(self.project, self.folder / "scan.jpg")
        for hex in outermost(scan.centres):
            x, y = (round(n + 94 * self.chance.uniform(-UNSTEADY, UNSTEADY)) for n in scan.centres[hex])
            aligning.place_anchor(self.project, hex, (x, y))
        aligning.straighten(self.project, is_new_map=False)
        save_map(self.project, map_edits.without_stand_in_lines(self.project.draft().map))
        # Start: 4. Choose the file: 3. Each anchor: 2. Straighten: 1. Remove the stand-in lines: 3.
        self.clicks["starting, and straightening the scan"] += 4 + 3 + 4 * 2 + 1 + 3
        picture = self.project.draft().map.picture
        assert picture
        projection = projection_of(self.grid, picture.anchors)
        return max(dist(projection(self.grid.centre(hex)), pixel) for hex, pixel in scan.centres.items())

    def enter_terrain(self) -> list[int]:
        """Gives how many proposals were wrong at each look."""
        kinds: dict[tuple[str, ...], list[Hex]] = {}
        for hex in self.grid.cells:
            kinds.setdefault(self.truth.terrain(hex), []).append(hex)
        for hexes in kinds.values():
            for hex in self.chance.sample(hexes, min(EXAMPLES, len(hexes))):
                self._paint(hex, "painting examples")
        errors, clean_looks = [], 0
        while clean_looks < 2:
            proposed = {hex: it.terrain for hex, it in drawing.proposals(self.project).items()}
            wrong = [hex for hex, terrain in proposed.items() if terrain != self.truth.terrain(hex)]
            errors.append(len(wrong))
            shown = list(proposed)[:DOUBTFUL]
            for hex in sorted(set(shown) & set(wrong), key=self.truth.terrain):
                self._paint(hex, "judging doubtful hexes", is_on_map=False)
            clean_looks = 0 if set(shown) & set(wrong) else clean_looks + 1
            drawing.accept(
                self.project, proposed if clean_looks == 2 else {hex: proposed[hex] for hex in shown}
            )
            self.clicks["judging doubtful hexes"] += 1
        screens = [ceil(2 * half / room) for half, room in zip(middle_of(self.grid), IN_VIEW, strict=True)]
        self.clicks["looking the map over, and mending it"] += screens[0] * screens[1]
        for hex in wrong:
            self._paint(hex, "looking the map over, and mending it")
        return errors

    def draw_routes(self) -> None:
        """A click at every bend: no drag, which would be fewer."""
        map = self.project.draft().map
        for route in self.truth.routes:
            points = [self.grid.centre(hex) for hex in route.hexes]
            turns = (b for a, b, c in zip(points, points[1:], points[2:], strict=False) if dist(a, c) < 1.9)
            for stroke in self._click_along(
                route.kind, [points[0], *turns, points[-1]], "roads, railways and lines"
            ):
                map = map_edits.with_route(map, route.kind, route_along(self.grid, stroke))
        save_map(self.project, map)

    def draw_rivers(self) -> None:
        """A click at every second corner."""
        map = self.project.draft().map
        for kind in dict.fromkeys(side.kind for side in self.truth.hexsides):
            for path in chains(self._ends(*side.hexes) for side in self.truth.hexsides if side.kind == kind):
                for stroke in self._click_along(kind, [*path[:-1:2], path[-1]], "rivers"):
                    map = map_edits.with_hexsides(map, kind, hexsides_along(self.grid, stroke))
        save_map(self.project, map)

    def name_places(self) -> None:
        """Our own names would be right by chance, so each is counted as typed."""
        map = self.project.draft().map
        for hex, place in self.truth.places.items():
            if place.name or place.stars:
                self._click(self.grid.centre(hex), "names and stars, besides typing them")
                self.clicks["names and stars, besides typing them"] += 1 + bool(place.stars)
                map = map_edits.described(map, hex, replace(place, terrain=map.terrain(hex)))
        save_map(self.project, map)

    def _paint(self, hex: Hex, task: str, *, is_on_map: bool = True) -> None:
        (kind,) = self.truth.terrain(hex)
        self._choose(kind, task)
        point = self._click(self.grid.centre(hex), task) if is_on_map else self.grid.centre(hex)
        self.clicks[task] += not is_on_map
        drawing.draw(self.project, kind, [point])

    def _click_along(self, kind: str, points: Sequence[Point], task: str) -> list[Sequence[Point]]:
        self._choose(kind, task)
        self.clicks[task] += 1  # The last again, to end the line.
        return list(pairwise(self._click(point, task) for point in points))

    def _choose(self, kind: str, task: str) -> None:
        self.clicks[task] += kind != self.brush
        self.brush = kind

    def _click(self, point: Point, task: str) -> Point:
        away = [abs(a - b) / room for a, b, room in zip(point, self.looking_at, IN_VIEW, strict=True)]
        if max(away) > 0.5:
            self.clicks["panning"] += ceil(max(away))
            self.looking_at = point
        self.clicks[task] += 1
        x, y = (n + self.chance.uniform(-UNSTEADY, UNSTEADY) for n in point)
        return x, y

    def _ends(self, a: Hex, b: Hex) -> tuple[Point, Point]:
        (x, y), (u, v) = self.grid.centre(a), self.grid.centre(b)
        half = 0.5 / 3**0.5 / hypot(u - x, v - y)
        first, second = (
            (round((x + u) / 2 + way * (v - y), 3), round((y + v) / 2 - way * (u - x), 3))
            for way in (half, -half)
        )
        return first, second


def mistakes(truth: Map, map: Map) -> int:
    def contents(map: Map, hex: Hex) -> object:
        place = map.places.get(hex, Place())
        return map.terrain(hex), place.name, place.stars

    kinds = {line.kind for it in (truth, map) for line in (*it.routes, *it.hexsides)}
    links = sum(len(map_edits.links_of(truth, kind) ^ map_edits.links_of(map, kind)) for kind in kinds)
    return links + sum(contents(truth, hex) != contents(map, hex) for hex in truth.grid.cells)


def run() -> None:
    pack = load_pack(GAME)
    assert pack.map
    with tempfile.TemporaryDirectory() as folder:
        owner = Owner(pack.map, Path(folder))
        print(f"The worst hex of the straightened scan is {owner.take_scan(scan_of(pack)):.1f} pixels out.")
        print(f"Wrong proposals, at each look at the doubtful: {owner.enter_terrain()}")
        owner.draw_routes()
        owner.draw_rivers()
        owner.name_places()
        entered = load_pack(*owner.project.source).map
        assert entered
        for task, clicks in (*owner.clicks.items(), ("in all", owner.clicks.total())):
            print(f"{task:<40} {clicks:>5}")
        print(f"Wrong hexes and links in the saved files: {mistakes(pack.map, entered)}")
        print(f"Stand-ins left: {bool(stand_in_part(entered))}. Faults: {len(check(owner.project).faults)}")
        started = process_time()
        drawing.draw(owner.project, "marsh", [(10, 10)])
        view_of(owner.project)
        print(f"One stroke on the finished map, saved and read back: {process_time() - started:.2f} s")
