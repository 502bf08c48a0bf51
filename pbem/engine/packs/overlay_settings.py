"""An owner's `pack.toml` and scenarios in place of a pack's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Pack, Style, Tabletop, Terrain
from pbem.engine.packs.board import on_grid, read_picture
from pbem.engine.packs.check_map import grid_flaws
from pbem.engine.packs.extent import with_grid
from pbem.engine.packs.faults import Faults, Origin, choose, quote
from pbem.engine.packs.numbering import grid_between
from pbem.engine.packs.settings import Settings


def overlay_settings(pack: Pack, settings: Settings, faults: Faults) -> Pack:
    settings.allow((), ("format", "styles", "terrain", "data", *(["map"] if pack.map else [])))
    settings.allow(("map",), ("picture", "corners", "grid"))
    if map := pack.map:
        map = with_grid(map, _grid(map, settings, faults))
        if picture := read_picture(settings):
            map = replace(map, picture=on_grid(picture, map.grid))
    return replace(
        pack,
        map=map,
        styles=pack.styles | settings.table("styles", Style),
        terrain=pack.terrain | settings.table("terrain", Terrain),
        data=_merged(pack.data, settings.get(("data",), dict) or {}),
    )


def overlay_scenarios(pack: Pack, paths: Sequence[Path], faults: Faults) -> Pack:
    """Each setting of a scenario's file replaces that of the scenario, whole."""
    scenarios, indexes = list(pack.scenarios), {it.id.casefold(): n for n, it in enumerate(pack.scenarios)}
    for path in paths:
        file, index = f"scenarios/{path.name}", indexes.get(path.stem.casefold())
        if index is None:
            faults.add(Origin(file), f"there is no scenario {quote(path.stem)}", choose(path.stem, indexes))
            continue
        settings, old = Settings(path, file, faults, ("scenarios", index)), scenarios[index]
        data = {key: it for key, it in settings.values.items() if key not in ("title", "about", "tabletop")}
        table = settings.get(("tabletop",), Tabletop) or old.tabletop
        scenarios[index] = replace(
            old,
            title=settings.text("title") or old.title,
            about=settings.text("about") or old.about,
            tabletop=replace(table, provenance="owner") if table and table != old.tabletop else table,
            data=old.data | data,
        )
    return replace(pack, scenarios=tuple(scenarios))


def placed_like(pack: Pack, model: str, id: str) -> Pack:
    """The pack with a new unit wherever it lists its model, so that the two set up and arrive together."""

    def beside_model(value: Any) -> Any:
        if isinstance(value, dict):
            table = {key: beside_model(it) for key, it in value.items()}
            return table | {id: table[model]} if model in table and id not in table else table
        if isinstance(value, list):
            return [*map(beside_model, value), *([id] if model in value and id not in value else [])]
        return value

    scenarios = tuple(replace(it, data=beside_model(it.data)) for it in pack.scenarios)
    return replace(pack, data=beside_model(pack.data), scenarios=scenarios)


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged, and anything else is replaced."""
    return dict(old) | {
        key: _merged(old[key], it) if isinstance(it, dict) and isinstance(old.get(key), dict) else it
        for key, it in new.items()
    }


def _grid(map: Map, settings: Settings, faults: Faults) -> Grid:
    stated = settings.get(("map", "grid"), dict) or {}
    style = {field: getattr(map.grid, field) for field in Grid.__struct_fields__} | stated
    grid = settings.convert(style, ("map", "grid"), Grid) or map.grid
    if corners := settings.get(("map", "corners"), tuple[Hex, Hex]):
        with faults.at(faults.origin(("map", "corners"))):
            grid = grid_between(*corners, grid, style)
    flaws = list(grid_flaws(grid))
    faults.add_flaws(flaws)
    return map.grid if flaws else grid
