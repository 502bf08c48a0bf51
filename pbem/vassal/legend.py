"""A pack's units and terrain in the art's own terms, and the legend that explains them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from exporters.art.records import Face, Icon, Kind, Legend, Livery, Track
from pbem.engine.pack import Map, Pack, Style, Tabletop, Terrain, Unit
from pbem.engine.packs.images import icon_of, pack_image
from pbem.engine.packs.stand_ins import stand_in_part

_USUAL_STYLES = (
    Style("#c9a46a", symbol="#efe2c4"),
    Style("#55657a", "#ffffff", "#c9d2dd"),
    Style("#9fbb7c", symbol="#e0ecd0"),
    Style("#8c3b36", "#ffffff", "#e8cfc9"),
)
_NEVER_LISTED = ("land", "label")


def face_of(pack: Pack, unit: Unit, face: int = 0, folders: Sequence[Path] = ()) -> Face:
    """One of `Unit.faces`. `folders` may hold its icon."""
    side = next((index for index, side in enumerate(pack.sides) if side.id == unit.side), 0)
    style = pack.styles.get(unit.style or unit.side, _USUAL_STYLES[side % len(_USUAL_STYLES)])
    shown = ("unit", {0: "front", 1: "back"}.get(face, f"face_{face + 1}"))
    return Face(
        Livery(style.colour, style.ink, style.symbol, style.stripe, style.flag, side),
        unit.type,
        unit.name,
        unit.parent,
        unit.size,
        unit.faces[face][0],
        unit.steps,
        lost=min(face, unit.steps - 1),
        motorized="motorized" in unit.flags and not style.symbol,
        stand_in=any(unit.provenance.get(column) == "stand-in" for column in shown),
        symbols=pack.art.symbols,
        icon=own_icon(folders, icon_of(pack, unit)),
    )


def own_icon(folders: Sequence[Path], name: str) -> Icon | None:
    path = pack_image(folders, name) if name else None
    return Icon(path, path.stat().st_mtime_ns) if path else None


def kinds_of(pack: Pack, ids: Iterable[str]) -> dict[str, Kind]:
    """How the pack's own kinds are drawn, and any others among `ids`."""
    kinds: dict[str, Kind] = {}
    for id in dict.fromkeys((*pack.terrain, *ids)):
        terrain = pack.terrain.get(id, Terrain(id.capitalize()))
        pattern = terrain.pattern or id
        variant = sum(kind.pattern == pattern for kind in kinds.values())
        kinds[id] = Kind(terrain.name, pattern, terrain.colour, variant)
    return kinds


def kinds_on(board: Map | Tabletop) -> list[str]:
    ids = [board.base, *(shape.kind for shape in board.shapes)]
    if isinstance(board, Map):
        ids += (kind for place in board.places.values() for kind in place.terrain)
        ids += [route.kind for route in board.routes] + [side.kind for side in board.hexsides]
    return list(dict.fromkeys(ids))


def legend_of(
    pack: Pack,
    tabletop: Tabletop | None,
    folders: Sequence[Path] = (),
    *,
    own_picture: bool,
    shows_data: bool = False,
) -> Legend:
    board = tabletop or pack.map
    stand_ins = stand_in_part(pack.map) if pack.map else None
    if own_picture and not shows_data:
        board = stand_ins
    used = kinds_on(board) if board else []
    kinds = [kind for id, kind in kinds_of(pack, used).items() if id in used]
    notice = ""
    if own_picture and stand_ins:
        notice = "STAND-INS: what is drawn over the picture is in force, and not all is the published map's"
    elif board and board.provenance == "stand-in" and (tabletop or stand_ins):
        notice = (
            "STAND-IN TABLE: our layout, not a published one"
            if tabletop
            else "STAND-IN MAP: our own, not a published one"
        )
    return Legend(
        pack.title,
        notice,
        pack.about,
        tuple(Track(track.name, track.boxes) for track in pack.tracks),
        tuple(kind for kind in kinds if kind.pattern not in _NEVER_LISTED),
        stars=isinstance(board, Map) and any(place.stars for place in board.places.values()),
        counters=() if tabletop else sample_counters(pack, folders),
    )


def sample_counters(pack: Pack, folders: Sequence[Path] = ()) -> tuple[tuple[Face, str], ...]:
    """A counter of each side, a reduced one and a stand-in, where the pack has such."""
    drawn = [unit for unit in pack.units if not unit.image]
    backs = (face_of(pack, unit, 1, folders) for unit in drawn if unit.back and unit.steps > 1)
    samples = []
    for index, side in enumerate(pack.sides):
        if face := next((face_of(pack, unit, 0, folders) for unit in drawn if unit.side == side.id), None):
            samples.append((face, f"{side.name} unit" + (", with its corner mark" if index else "")))
    if face := next(backs, None):
        samples.append((face, "Reduced side; the dots are steps"))
    samples = [(replace(face, stand_in=False), text) for face, text in samples]
    fronts = (face_of(pack, unit, 0, folders) for unit in drawn if "stand-in" in unit.provenance.values())
    if face := next((face for face in fronts if face.stand_in), None):
        samples.append((face, "Asterisk: stand-in values, not published ones"))
    return tuple(samples)
