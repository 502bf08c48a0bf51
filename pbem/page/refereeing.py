"""A referee's rulings, on records that are handed to the page."""

from typing import Literal

from msgspec import Struct

from pbem.app import refereeing
from pbem.app.refereeing import Case, Ruling
from pbem.errors import PbemError
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()


class Asked(Struct):
    records: str
    decision: Literal["forfeit", "win", "draw", "void", "position"]
    player: str = ""
    """The fingerprint of the one who forfeits or wins."""
    turn: int = 0
    position: str = ""
    reason: str = ""
    shown: str = ""
    """The summary that the referee has read."""


@routes.post("/rulings/explain")
def explain(call: Call) -> Json:
    summary, details = refereeing.explain(*_ruling(call))
    return {"summary": summary, "details": details}


@routes.post("/rulings")
def sign(call: Call) -> None:
    asked, (case, ruling) = call.body(Asked), _ruling(call)
    summary, _ = refereeing.explain(case, ruling)
    if summary != asked.shown:
        raise PbemError(
            "You have ruled on this match since that was shown, so nothing was signed.",
            "Audit its records again.",
            reason="changed",
        )
    refereeing.sign(case, ruling, asked.reason)


@routes.get("/rulings/state")
def state(call: Call) -> File:
    return File(refereeing.state_of(_queried_case(call)).encode(), name="position.json")


@routes.get("/rulings/record")
def record(call: Call) -> File:
    return File.written_by(lambda folder: refereeing.write_record(_queried_case(call), folder))


@routes.get("/rulings/{number:int}")
def ruling_file(call: Call) -> File:
    number = int(call.params["number"])
    return File.written_by(lambda folder: refereeing.write_ruling(_queried_case(call), number, folder))


def _queried_case(call: Call) -> Case:
    return refereeing.open_case(call.home, call.uploads(call.query.get("records", "")))


def _ruling(call: Call) -> tuple[Case, Ruling]:
    asked = call.body(Asked)
    case = refereeing.open_case(call.home, call.uploads(asked.records))
    match asked.decision:
        case "forfeit":
            return case, refereeing.forfeit(case, asked.player)
        case "win":
            return case, refereeing.award(case, asked.player)
        case "draw":
            return case, case.result("draw", None)
        case "void":
            return case, case.void(asked.turn)
        case "position":
            return case, refereeing.correct(case, call.upload(asked.position))
