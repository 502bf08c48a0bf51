"""A project as the editor shows it, and what `pack check` says of it."""

from msgspec import Struct

from pbem.app.editor.canvas import canvas_of
from pbem.app.editor.kinds import Brush, brushes
from pbem.app.editor.map_edits import is_entered
from pbem.app.editor.project import Aligning, Project
from pbem.app.editor.shelf import title_of
from pbem.app.packs import check_pack
from pbem.engine.grid import Hex
from pbem.engine.pack import Hexside, Map, Place, Route
from pbem.engine.packs import BadPack, Tally, provenance
from pbem.engine.packs.stand_ins import is_stand_in

_REMARKS = {"unused": "Not used:", "guessed": "Guessed:"}


class Spot(Struct, frozen=True, omit_defaults=True):
    terrain: tuple[str, ...]
    source: str
    """`entered`, `stand-in`, or `unsaid` for the usual terrain where nothing is listed."""
    name: str = ""
    stars: int = 0
    extra: dict[str, str] = {}


class Line(Struct, frozen=True):
    kind: str
    hexes: tuple[Hex, ...]
    is_stand_in: bool


class MapView(Struct, frozen=True):
    hexes: dict[Hex, Spot]
    """Without those that are cut out."""
    routes: list[Line]
    hexsides: list[Line]
    size: tuple[int, int]
    is_pointy: bool
    picture: str


class View(Struct, frozen=True):
    name: str
    title: str
    folder: str
    is_values: bool
    can_undo: bool
    can_redo: bool
    faults: int
    """Those that reading the files shows. `check` may find more."""
    canvas: str = ""
    """The key of its layout, if there is anything to show."""
    aligning: Aligning | None = None
    map: MapView | None = None
    brushes: list[Brush] = []
    sides: list[str] = []


class Report(Struct, frozen=True):
    faults: list[tuple[str, str, str]]
    """Where, what is wrong, and how to mend it."""
    remarks: list[tuple[str, str, str]] = []
    provenance: list[Tally] = []
    rules_checked: bool = False
    scenarios: dict[str, str] = {}
    sides: dict[str, str] = {}


def view_of(project: Project) -> View:
    history = project.history
    head = (
        project.name,
        title_of(project),
        str(project.folder),
        bool(project.game),
        history.can_undo,
        history.can_redo,
    )
    try:
        draft = project.draft()
    except BadPack as error:
        return View(*head, len(error.faults))
    canvas, pack = canvas_of(project), draft.pack
    return View(
        *head,
        len(draft.faults),
        canvas.key if canvas else "",
        project.entry.aligning,
        _map_view(pack.map, bool(canvas and canvas.has_picture)) if pack.map else None,
        brushes(project),
        [side.name for side in pack.sides],
    )


def check(project: Project) -> Report:
    try:
        checked = check_pack(*project.source)
    except BadPack as error:
        return Report([(str(origin), problem, fix) for origin, problem, fix in error.faults])
    pack = checked.pack
    return Report(
        [],
        [
            *(
                (str(origin), f"{_REMARKS[kind]} {text}", advice)
                for kind, origin, text, advice in checked.remarks
            ),
            *(("", f"The font lacks letters of {text}", "") for text in checked.undrawable),
        ],
        provenance(pack),
        checked.rules_checked,
        {scenario.id: scenario.title for scenario in pack.scenarios},
        {side.id: side.name for side in pack.sides},
    )


def _map_view(map: Map, has_picture: bool) -> MapView:
    def spot(hex: Hex) -> Spot:
        place = map.places.get(hex, Place())
        source = "stand-in" if is_stand_in(map, place) else "entered" if is_entered(map, hex) else "unsaid"
        return Spot(map.terrain(hex), source, place.name, place.stars, place.extra)

    def lines(listed: tuple[Route, ...] | tuple[Hexside, ...]) -> list[Line]:
        sound = (it for it in listed if it.hexes and all(hex in map.grid.cells for hex in it.hexes))
        return [Line(it.kind, it.hexes, is_stand_in(map, it)) for it in sound]

    return MapView(
        {hex: spot(hex) for hex in map.grid.cells},
        lines(map.routes),
        lines(map.hexsides),
        map.grid.size,
        map.grid.pointy,
        map.picture.file if map.picture and has_picture else "",
    )
