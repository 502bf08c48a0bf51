"""Going on from the editor: to practice, to an invitation, or to a picture or a module of the game."""

from pathlib import Path

from msgspec import Struct

from pbem.app import exporting
from pbem.app.board.practice import is_begun, start_practice_of
from pbem.app.editor.shelf import title_of
from pbem.app.packs import check_pack
from pbem.engine.packs import load_pack
from pbem.errors import PbemError
from pbem.page.inviting import game_json
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()


class Seat(Struct):
    scenario: str
    side: str


@routes.get("/projects/{project}/game")
def game(call: Call) -> Json:
    project = call.window.shelf.project(call.params["project"])
    return game_json(load_pack(*project.source)) | {"title": title_of(project)}


@routes.get("/projects/{project}/practice")
def practice_begun(call: Call) -> str | None:
    name = _practice_name(call)
    return name if is_begun(call.home, name) else None


@routes.post("/projects/{project}/practice")
def practise(call: Call) -> Json:
    project, seat = call.window.shelf.project(call.params["project"]), call.body(Seat)
    checked = check_pack(*project.source)
    if not checked.rules_checked:
        raise PbemError(
            "The computer cannot play a game whose rules it does not know.", "Invite an opponent."
        )
    name, folders = _practice_name(call), project.picture_folders
    start_practice_of(call.home, name, checked.pack, seat.scenario, seat.side, folders)
    call.window.boards.forget_practice(name)
    return {"name": name}


@routes.get("/projects/{project}/map")
def map_picture(call: Call) -> File:
    def write(folder: Path) -> Path:
        out = folder / f"{call.params['project']}-map.png"
        return exporting.export_map(_source(call), None, out, exporting.Printing()).files[0]

    return File.written_by(write)


@routes.get("/projects/{project}/module")
def module(call: Call) -> File:
    return File(exporting.draw_module(_source(call)), name=f"{call.params['project']}.vmod")


def _practice_name(call: Call) -> str:
    return f"own-{call.params['project']}"


def _source(call: Call) -> exporting.GameSource:
    return exporting.GameSource(*call.window.shelf.project(call.params["project"]).source)
