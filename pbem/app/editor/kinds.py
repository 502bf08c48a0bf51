"""The kinds of terrain and of line that can be put on a map."""

from typing import Literal

from msgspec import Struct

from exporters.art.areas import AREA_COLOURS, area_colour
from exporters.art.lines import LINE_COLOURS
from pbem.app.editor.project import Project, bundled, no_new_fault
from pbem.app.editor.settings import PackSettings
from pbem.engine.pack import Map, Terrain
from pbem.engine.packs.colours import usual_terrain
from pbem.engine.packs.sheets import squash
from pbem.errors import PbemError
from pbem.files import slug
from pbem.vassal.legend import kinds_of

Layer = Literal["hexes", "routes", "hexsides"]

_ROUTE_PATTERNS = ("road", "track", "rail", "line", "trench")
_USUAL: dict[Layer, tuple[str, ...]] = {
    "hexes": ("clear", "woods", "rough", "marsh", "town", "lake"),
    "routes": ("road", "trail", "railway"),
    "hexsides": ("stream", "river"),
}
"""For a game of one's own to begin with. Its sheets need only name them."""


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
    if not pack.system:
        patterns = {(_layer_of(it.pattern), it.pattern) for it in pack.terrain.values()}
        for layer, ids in _USUAL.items():
            usual = {id: usual_terrain(id, layer) for id in ids if id not in pack.terrain}
            unmet = (
                (id, it)
                for id, it in usual.items()
                if layer == "hexsides" or (layer, it.pattern) not in patterns
            )
            found += (Brush(id, it.name, it.colour, layer) for id, it in unmet)
    return found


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
