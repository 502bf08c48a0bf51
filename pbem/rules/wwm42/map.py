"""What the map and the scenario say about places. None of it changes in play."""

from collections.abc import Iterable
from functools import cached_property

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.terrain import HexMap, TerrainChart
from pbem.engine.orders import Ban
from pbem.rules.wwm42.scenario import Situation, Spot
from pbem.rules.wwm42.state import SIDES

ANNEXED = "annexed"
SOVIET_UNION = ("ussr", ANNEXED)
"""The `country` of a hex inside the Soviet border of 1939, and of one between that and the border of 1941."""
BALTIC = "Baltic"
WATER_SIDES = ("sea", "strait")
"""No zone of control reaches across these hexsides."""


class WarMap(HexMap):
    def __init__(self, board: Board, chart: TerrainChart, situation: Situation) -> None:
        super().__init__(board, chart)
        self.situation = situation
        self.places = board.map.places
        self._named = {place.name: hex for hex, place in self.places.items() if place.name}
        self._overland: dict[Hex, tuple[Hex, ...]] = {}

    def hex(self, spot: Spot) -> Hex:
        return self._named.get(spot, spot)

    def hexes(self, spots: Iterable[Spot]) -> list[Hex]:
        return [self.hex(spot) for spot in spots]

    def row(self, spot: Spot) -> int:
        """Counted from the north, across both sheets."""
        return self.grid.cells[self.hex(spot)][1]

    @cached_property
    def held(self) -> dict[Hex, str]:
        """Who holds each hex at the start. Water and neutral countries are left out."""
        return self._column("held")

    @cached_property
    def country(self) -> dict[Hex, str]:
        return self._column("country")

    @cached_property
    def ports(self) -> dict[Hex, str]:
        """Each port's sea."""
        return self._column("port")

    @cached_property
    def approaches(self) -> dict[Hex, Hex]:
        return {self.hex(port): self.hex(way) for port, way in self.situation.approaches.items()}

    def is_water(self, hex: Hex) -> bool:
        return "water" in self.board.terrain(hex)

    def is_city(self, hex: Hex) -> bool:
        return hex in self.board.stars

    def is_coast(self, hex: Hex) -> bool:
        return hex in self.held and any(map(self.is_water, self.grid.neighbours(hex)))

    def overland(self, hex: Hex) -> tuple[Hex, ...]:
        """The adjacent hexes in play that no sea or strait parts from this one."""
        known = self._overland.get(hex)
        if known is None:
            known = self._overland[hex] = tuple(
                near
                for near in self.grid.neighbours(hex)
                if near in self.held and not set(self.board.hexside(hex, near)) & set(WATER_SIDES)
            )
        return known

    def price(self, start: Hex, end: Hex, mover: int) -> int | Ban:
        cost = self.cross_country(start, end, mover)
        return (
            cost if isinstance(cost, Ban) or end in self.held else Ban("S3", f"{end} is in a neutral country")
        )

    def terrain_ban(self, kind: str, mover: int) -> Ban:
        return Ban("S3", "ground units cannot cross open water")

    def is_wall(self, kind: str, a: Hex, b: Hex) -> bool:
        return kind == "sea"

    def near_country(self, country: str, radius: int) -> frozenset[Hex]:
        source = self.regions.of(hex for hex, name in self.country.items() if name == country)
        return frozenset(self.regions.hexes(self.regions.flood(source, limit=radius)))

    @cached_property
    def ground(self) -> dict[str, Region]:
        """All that each side holds at the start."""
        return {side: self.regions.of(hex for hex, by in self.held.items() if by == side) for side in SIDES}

    @cached_property
    def play_area(self) -> Region:
        return self.regions.of(self.held)

    @cached_property
    def rails(self) -> Region:
        return self.regions.of(self.board.on_routes("rail"))

    @cached_property
    def frontiers(self) -> dict[str, frozenset[Hex]]:
        """The hexes in which a corps guards the Turkish or the Iranian frontier (33.52)."""
        return {name: self.near_country(name, 3).intersection(self.held) for name in ("turkey", "iran")}

    @cached_property
    def caucasus(self) -> frozenset[Hex]:
        """The hexes from which an Axis unit could be within five of a frontier's garrison."""
        return self.near_country("turkey", 3 + 5) | self.near_country("iran", 3 + 5)

    @cached_property
    def finnish_reach(self) -> frozenset[Hex]:
        """Every hex within five of Finland's border of 1939 (33.65)."""
        return self.near_country("finland", 5)

    @cached_property
    def depths(self) -> dict[tuple[str, str], dict[Hex, int]]:
        """By side and sector, the hexes that no other sector's front is nearer to, by depth (33.51)."""
        depths = {}
        for side, sectors in self.situation.sectors.items():
            found = {name: self._behind(side, sector.front) for name, sector in sectors.items()}
            for name, hexes in found.items():
                depths[side, name] = {
                    hex: depth
                    for hex, depth in hexes.items()
                    if all(other.get(hex, depth) >= depth for other in found.values())
                }
        return depths

    def _behind(self, side: str, front: Iterable[Hex]) -> dict[Hex, int]:
        return self.board.spread(front, lambda a, b: self.held.get(b) == side and b in self.overland(a), 4)

    def _column(self, name: str) -> dict[Hex, str]:
        return {hex: value for hex, place in self.places.items() if (value := place.extra.get(name))}
