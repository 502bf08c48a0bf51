"""Where each match stands."""

from dataclasses import asdict

from msgspec import structs

from pbem.app.exporting import export_module, export_picture
from pbem.app.homes import Match
from pbem.app.invitations import waiting_invitations
from pbem.app.open_disputes import dispute_of
from pbem.app.overview import medium_of, overview_of
from pbem.app.status import heading_of, status_of
from pbem.app.vassal_files import export_position
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json, step_json

routes = Routes()


@routes.get("/matches")
def list_matches(call: Call) -> Json:
    return {
        "matches": list(map(_summary, call.home.matches())),
        "invitations": waiting_invitations(call.home),
        "damaged": call.home.damaged(),
    }


@routes.get("/matches/{match}")
def show_match(call: Call) -> Json:
    return _summary(call.match) | {"medium": medium_of(call.match), "dispute": dispute_of(call.match)}


def _summary(match: Match) -> Json:
    overview, status, heading = overview_of(match), status_of(match), heading_of(match)
    return {
        **structs.asdict(status),
        **structs.asdict(heading),
        **asdict(overview),
        "name": match.name,
        "next": step_json(status.next),
    }


@routes.get("/matches/{match}/files/position")
def position_file(call: Call) -> File:
    return File.written_by(lambda folder: export_position(call.match, folder / f"{call.match.name}.vsav"))


@routes.get("/matches/{match}/files/module")
def module_file(call: Call) -> File:
    return File.written_by(
        lambda folder: export_module(call.match, folder / f"{call.match.name}.vmod").files[0]
    )


@routes.get("/matches/{match}/files/picture")
def picture_file(call: Call) -> File:
    return File.written_by(lambda folder: export_picture(call.match, folder / f"{call.match.name}.png"))
