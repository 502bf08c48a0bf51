"""The areas of the map that every hex game has, and what its rules use in one hex."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.rules import HexRules, Zone
from pbem.engine.position import Mark
from pbem.engine.queries import Area, AreaKind, Feature, map_features


def area(
    game: HexRules[Any], kind: AreaKind, name: str, side: str, region: Region, units: Sequence[str] = ()
) -> Area:
    """The rule is the one that the game cites under the area's kind."""
    hexes = tuple(sorted(game.board.regions.hexes(region), key=game.grid.cells.__getitem__))
    return Area(kind, name, side, tuple(units), hexes, rule=game.cite(kind))


def generate_areas(game: HexRules[Any]) -> Iterator[Area]:
    """The play area, and each side's supply and zones of control."""
    yield area(game, "play", "Play area", "", game.map.play_area)
    for side in game.pack.sides:
        supplied = game.supplied(side.id) & game.map.play_area
        yield area(game, "supply", f"{side.name} supply", side.id, supplied)
        controlled = game.board.regions.of(game.enemy_zoc(game.enemy(side.id)))
        yield area(game, "control", f"{side.name} zones of control", side.id, controlled)


def generate_zones(game: HexRules[Any], units: Iterable[str]) -> Iterator[Area]:
    """Where these units may be placed now. Those that share a zone share an area."""
    sharing: dict[tuple[str, str, frozenset[Hex]], list[str]] = {}
    for id in units:
        if isinstance(zone := game.zone(id), Zone):
            sharing.setdefault((zone.where, zone.rule, frozenset(zone.hexes)), []).append(id)
    kind: AreaKind = "set-up" if game.phase.setup else "entry"
    for (where, rule, hexes), party in sharing.items():
        found = area(game, kind, f"Placed {where}", game.phase.side, game.board.regions.of(hexes), party)
        yield replace(found, rule=rule)


def generate_features(
    game: HexRules[Any], hex: Hex, areas: Iterable[Area], marks: Iterable[Mark]
) -> Iterator[Feature]:
    """What the map has there, with its rows of the terrain chart; its markers; and the areas it lies in."""
    for feature in map_features(game.pack, hex):
        yield replace(feature, effect=feature.effect or game.map.chart.describe(feature.id))
    names = {marker.id: marker.name for marker in game.pack.markers}
    for marker in dict.fromkeys(mark.marker for mark in marks if mark.place == hex):
        yield Feature("marker", marker, names.get(marker, marker), effect=game.reminders.get(marker, ""))
    for side in game.pack.sides:
        if hex in game.supply_sources(side.id):
            yield Feature("status", "source", f"{side.name} supply source")
    for found in areas:
        if found.kind == "play" and hex not in found.hexes:
            yield Feature("status", "out-of-play", "No ground unit can stand here")
        elif found.kind != "play" and hex in found.hexes:
            yield Feature("status", found.kind, f"Within {found.name}")
