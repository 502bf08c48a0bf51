"""The map editor. A change is saved before it is answered, with the project as it then is."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from pbem.app.editor import aligning, charts, drawing, kinds, map_edits, modules, texts, units
from pbem.app.editor.canvas import Canvas, canvas_of, to_units
from pbem.app.editor.map_files import save_map
from pbem.app.editor.project import Project
from pbem.app.editor.view import check, view_of
from pbem.engine.pack import Place
from pbem.engine.packs.anchors import Point
from pbem.errors import PbemError
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()

Handler = Callable[[Call, Project], object]

_FARTHEST = 10**6
"""In pixels."""


class New(Struct):
    basis: str = ""
    title: str = ""
    folder: str = ""
    game: str = ""


class Stroke(Struct):
    pixels: list[Point]
    kind: str = ""
    adds: bool = False

    @property
    def points(self) -> list[Point]:
        if not self.pixels or max(abs(n) for pixel in self.pixels for n in pixel) > _FARTHEST:
            raise PbemError("That is not on the map.", "Draw it again.")
        return list(map(to_units, self.pixels))


class Accepted(Struct):
    terrain: dict[str, tuple[str, ...]]


class Described(Struct):
    hex: str
    terrain: tuple[str, ...]
    name: str
    stars: int
    extra: dict[str, str] = {}


class NewKind(Struct):
    name: str
    layer: kinds.Layer


class Corners(Struct):
    top_left: str
    bottom_right: str
    is_pointy: bool = False


class Growth(Struct):
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0


class Chosen(Struct):
    upload: str
    board: int | None = None
    takes_counters: bool = False


class Anchor(Struct):
    name: str
    pixel: tuple[int, int] | None = None


class Straightening(Struct):
    is_new_map: bool = False


class Cell(Struct):
    """Of a unit or of a chart."""

    id: str
    column: str
    text: str
    row: str = ""


class Unit(Struct):
    name: str
    model: str = ""
    side: str = ""


class Text(Struct):
    name: str
    text: str
    was: str


def showing(path: str) -> Callable[[Handler], None]:
    def add(handler: Handler) -> None:
        routes.get(f"/projects/{{project}}{path}")(lambda call: with_project(call, handler))

    return add


def changing(path: str) -> Callable[[Callable[[Call, Project], str | None]], None]:
    """The handler may give a notice."""

    def add(change: Callable[[Call, Project], str | None]) -> None:
        def handler(call: Call, project: Project) -> Json:
            return {"notice": change(call, project), "view": view_of(project)}

        routes.post(f"/projects/{{project}}{path}")(lambda call: with_project(call, handler))

    return add


def with_project(call: Call, handler: Handler) -> object:
    project = call.window.shelf.project(call.params["project"])
    with project.lock:
        return handler(call, project)


@routes.get("/projects")
def list_projects(call: Call) -> Json:
    return {"projects": call.window.shelf.listed(), "folder": str(call.window.shelf.usual_folder)}


@routes.post("/projects")
def add_project(call: Call) -> Json:
    new, shelf = call.body(New), call.window.shelf
    project = shelf.start(new.basis, new.title, new.folder) if new.basis else shelf.open(new.folder, new.game)
    return {"name": project.name}


@routes.post("/projects/{project}/forget")
def forget(call: Call) -> None:
    call.window.shelf.forget(call.params["project"])


@routes.get("/module-pictures/{upload}")
def module_pictures(call: Call) -> object:
    return modules.look_into(call.upload(call.params["upload"]))


@showing("")
def look(call: Call, project: Project) -> object:
    return view_of(project)


@routes.get("/projects/{project}/layout")
def layout(call: Call) -> object:
    return _canvas(call).layout()


@routes.get("/projects/{project}/tiles/{x:int}/{y:int}")
def tile(call: Call) -> File:
    return File(_canvas(call).tile(int(call.params["x"]), int(call.params["y"])), "image/jpeg", lasting=True)


@routes.get("/projects/{project}/thumbnail")
def thumbnail(call: Call) -> File:
    return File(_canvas(call).thumbnail(call.query.get("hex", "")), "image/jpeg", lasting=True)


@showing("/counter")
def counter(call: Call, project: Project) -> File:
    return File(units.counter_picture(project, call.query.get("name", "")), "image/png")


@showing("/proposals")
def proposals(call: Call, project: Project) -> object:
    return [(hex, *proposal) for hex, proposal in drawing.proposals(project).items()]


@showing("/units")
def unit_table(call: Call, project: Project) -> object:
    return units.unit_table(project)


@showing("/charts")
def chart_tables(call: Call, project: Project) -> object:
    return charts.chart_tables(project)


@showing("/texts")
def settings_texts(call: Call, project: Project) -> object:
    return texts.settings_texts(project)


@showing("/check")
def report(call: Call, project: Project) -> object:
    return check(project)


@changing("/undo")
def undo(call: Call, project: Project) -> None:
    project.history.undo()


@changing("/redo")
def redo(call: Call, project: Project) -> None:
    project.history.redo()


@changing("/draw")
def draw(call: Call, project: Project) -> str:
    stroke = call.body(Stroke)
    return drawing.draw(project, stroke.kind, stroke.points, adds=stroke.adds)


@changing("/erase")
def erase(call: Call, project: Project) -> str:
    stroke = call.body(Stroke)
    return drawing.erase(project, stroke.kind, stroke.points)


@changing("/cut")
def cut(call: Call, project: Project) -> str:
    return drawing.cut(project, call.body(Stroke).points)


@changing("/accept")
def accept(call: Call, project: Project) -> str:
    return drawing.accept(project, call.body(Accepted).terrain)


@changing("/describe")
def describe(call: Call, project: Project) -> str:
    hex = call.body(Described)
    return drawing.describe(project, hex.hex, Place(hex.terrain, hex.name, hex.stars, hex.extra))


@changing("/drop-stand-in-lines")
def drop_stand_in_lines(call: Call, project: Project) -> str:
    return save_map(project, map_edits.without_stand_in_lines(project.draft().map))


@changing("/kinds")
def add_kind(call: Call, project: Project) -> None:
    kind = call.body(NewKind)
    kinds.add_kind(project, kind.name, kind.layer)


@changing("/corners")
def start_map(call: Call, project: Project) -> str:
    map = call.body(Corners)
    return drawing.start_map(project, map.top_left, map.bottom_right, is_pointy=map.is_pointy)


@changing("/grow")
def grow(call: Call, project: Project) -> str:
    by = call.body(Growth)
    return save_map(project, map_edits.grown(project.draft().map, by.left, by.top, by.right, by.bottom))


@changing("/shift")
def shift(call: Call, project: Project) -> str:
    return save_map(project, map_edits.shifted_the_other_way(project.draft().map))


@changing("/scan")
def take_scan(call: Call, project: Project) -> None:
    aligning.take_scan(project, call.upload(call.body(Chosen).upload))


@changing("/module")
def take_module(call: Call, project: Project) -> str:
    chosen = call.body(Chosen)
    return modules.take_module(
        project, call.upload(chosen.upload), chosen.board, takes_counters=chosen.takes_counters
    )


@changing("/anchor")
def place_anchor(call: Call, project: Project) -> None:
    anchor = call.body(Anchor)
    aligning.place_anchor(project, anchor.name, anchor.pixel)


@changing("/straighten")
def straighten(call: Call, project: Project) -> str:
    return aligning.straighten(project, is_new_map=call.body(Straightening).is_new_map)


@changing("/align-again")
def align_again(call: Call, project: Project) -> None:
    aligning.align_again(project)


@changing("/stop-aligning")
def stop_aligning(call: Call, project: Project) -> None:
    project.set_aligning(None)


@changing("/drop-picture")
def drop_picture(call: Call, project: Project) -> str:
    return save_map(project, replace(project.draft().map, picture=None))


@changing("/unit")
def change_unit(call: Call, project: Project) -> None:
    cell = call.body(Cell)
    units.change_units(project, {cell.id: {cell.column: cell.text}})


@changing("/add-unit")
def add_unit(call: Call, project: Project) -> None:
    unit = call.body(Unit)
    units.add_unit(project, unit.name, unit.model, unit.side)


@changing("/remove-unit")
def remove_unit(call: Call, project: Project) -> None:
    units.remove_unit(project, call.body(Unit).name)


@changing("/chart")
def change_chart(call: Call, project: Project) -> None:
    cell = call.body(Cell)
    charts.change_cell(project, cell.id, cell.row, cell.column, cell.text)


@changing("/text")
def change_text(call: Call, project: Project) -> None:
    file = call.body(Text)
    texts.change_text(project, file.name, file.text, file.was)


def _canvas(call: Call) -> Canvas:
    """The browser keeps a picture for good, so it must be of the canvas that was asked for."""
    project = call.window.shelf.project(call.params["project"])
    with project.lock:
        canvas = canvas_of(project)
    if canvas is None or canvas.key != call.query.get("canvas"):
        raise PbemError("The map has changed.", "Load the page again.", reason="changed")
    return canvas
