"""The kinds of terrain and of line that can be put on a map."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from exporters.art.areas import AREA_COLOURS, area_colour
from exporters.art.lines import LINE_COLOURS
from pbem.app.editor.project import Project, bundled, no_new_fault
from pbem.app.editor.settings import PackSettings
from pbem.engine.pack import Map, Pack, Terrain
from pbem.engine.packs.colours import usual_pattern, usual_sheet, usual_terrain
from pbem.engine.packs.sheets import squash
from pbem.errors import PbemError
from pbem.files import slug
from pbem.vassal.legend import kinds_of

Layer = Literal["hexes", "routes", "hexsides"]

_ROUTE_PATTERNS = ("road", "track", "rail", "line", "trench")
_LAYERS: tuple[Layer, ...] = ("hexes", "hexsides", "routes")
_USUAL = ("Clear", "Woods", "Rough", "Marsh", "Town", "Lake", "Road", "Trail", "Railway", "Stream", "River")
"""For a game with no terrain chart."""


class Brush(Struct, frozen=True):
    id: str
    name: str
    colour: str
    layer: Layer


def brushes(project: Project) -> list[Brush]:
    pack = project.draft().pack
    layers: dict[str, Layer] = {}
    for map in filter(None, (pack.map, bundled(project.game).map if project.game else None)):
        layers |= _layers_on(map)
    found = []
    for id, kind in kinds_of(pack, ()).items():
        if id in layers or kind.pattern not in ("land", "label"):
            layer = layers.get(id) or _layer_of(kind.pattern)
            colour = area_colour(kind) if layer == "hexes" else kind.colour or LINE_COLOURS.get(kind.pattern)
            found.append(Brush(id, kind.name, colour or area_colour(kind), layer))
    if project.marks_stand_ins:
        return found
    # In an order that does not change as each comes into use.
    by_name = {squash(name): brush for brush in found for name in (brush.name, brush.id)}
    return list(dict.fromkeys([*(by_name.get(squash(it.id), it) for it in _foreseen(pack)), *found]))


def _foreseen(pack: Pack) -> Iterator[Brush]:
    """A game of one's own need not describe its kinds, so those of its terrain chart are offered too."""
    chart = pack.charts.get("terrain")
    for name in chart.rows if chart else _USUAL:
        id = "-".join(re.findall(r"[^\W_]+", name.lower()))
        layers = (
            it for it in _LAYERS if usual_sheet(id) == it or (not usual_sheet(id) and usual_pattern(id, it))
        )
        layer = next(layers, _LAYERS[0])
        if id:
            yield Brush(id, name, usual_terrain(id, layer).colour, layer)


def add_kind(project: Project, name: str, layer: Layer) -> None:
    draft, name = project.draft(), " ".join(name.split())
    if not slug(name) or any(squash(name) in (squash(it.id), squash(it.name)) for it in brushes(project)):
        raise PbemError(f"{name!r} cannot be the name of a new kind.", "Use Latin letters, and a new name.")
    usual = usual_terrain(slug(name), layer)
    pattern = usual.pattern if _layer_of(usual.pattern) == layer else {"routes": "road"}.get(layer, "river")
    settings = PackSettings(project.folder)
    settings.add_terrain(slug(name), Terrain(name, usual.colour, pattern))
    project.save(settings.changed_files(), no_new_fault(draft))


def _layers_on(map: Map) -> dict[str, Layer]:
    layers: dict[str, Layer] = {side.kind: "hexsides" for side in map.hexsides}
    layers |= {route.kind: "routes" for route in map.routes}
    return layers | {kind: "hexes" for hex in map.grid.cells for kind in map.terrain(hex)}


def _layer_of(pattern: str) -> Layer:
    if pattern in AREA_COLOURS or pattern not in LINE_COLOURS:
        return "hexes"
    return "routes" if pattern in _ROUTE_PATTERNS else "hexsides"
