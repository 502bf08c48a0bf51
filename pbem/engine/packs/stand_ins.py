"""Which of a map's data is still a stand-in."""

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.pack import Hexside, Map, Place, Route


def is_stand_in(map: Map, part: Place | Route | Hexside) -> bool:
    return (part.provenance or map.provenance) == "stand-in"


def stand_in_hexes(map: Map) -> list[Hex]:
    return [hex for hex in map.grid.cells if is_stand_in(map, map.places.get(hex, Place()))]


def stand_in_part(map: Map) -> Map | None:
    """The map with nothing on it but its stand-ins; None if it has none."""
    routes = tuple(route for route in map.routes if is_stand_in(map, route))
    hexsides = tuple(side for side in map.hexsides if is_stand_in(map, side))
    places = {hex: map.places.get(hex, Place()) for hex in stand_in_hexes(map)}
    part = replace(map, places=places, routes=routes, hexsides=hexsides, shapes=())
    return part if places or routes or hexsides else None
