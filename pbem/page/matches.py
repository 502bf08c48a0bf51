"""Where each match stands."""

from dataclasses import asdict

from msgspec import structs

from pbem.app.homes import Match
from pbem.app.invitations import waiting_invitations
from pbem.app.open_disputes import dispute_of
from pbem.app.overview import medium_of, overview_of
from pbem.app.status import heading_of, status_of
from pbem.page.routes import Call, Routes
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
