"""The desk of a match whose rules are not checked: its story, moves in words, dice and sealed notes."""

from msgspec import Struct

from pbem.app import asking_dice, dice_requests, playing
from pbem.app.sealed_notes import sealed_notes
from pbem.app.viewing import log_of
from pbem.page.routes import Call, Routes
from pbem.page.wording import Json

routes = Routes()

_RECENT_FILES = 30


class Words(Struct):
    text: str


class Note(Struct):
    name: str
    text: str = ""


class Dice(Struct):
    """`dice` for a `purpose`, that many from a `cup`, or a `list` with a roll on each line."""

    dice: str = ""
    purpose: str = ""
    cup: str = ""
    list: str = ""
    wait: bool = True


@routes.get("/matches/{match}/desk")
def show(call: Call) -> Json:
    log = log_of(call.match, None if "all" in call.query else _RECENT_FILES)
    notes, bids = sealed_notes(call.match), playing.usual_bids(call.match)
    return {"files": log.files, "draft": log.draft, "notes": notes, "bids": bids}


@routes.post("/matches/{match}/bid")
def bid(call: Call) -> None:
    playing.play_order(call.match, call.body(Words).text)


@routes.post("/matches/{match}/say")
def say(call: Call) -> None:
    playing.say(call.match, call.body(Words).text)


@routes.post("/matches/{match}/dice")
def dice(call: Call) -> Json:
    given = call.body(Dice)
    if given.list:
        requests = dice_requests.requests_in(given.list)
    else:
        requests = dice_requests.request(given.dice, given.purpose, given.cup or None)
    asked = asking_dice.ask(call.match, requests, wait=given.wait, queue=False)
    return {"events": asked.rolls.events if asked.rolls else []}


@routes.post("/matches/{match}/seal")
def seal(call: Call) -> None:
    note = call.body(Note)
    playing.seal(call.match, note.name, note.text)


@routes.post("/matches/{match}/reveal")
def reveal(call: Call) -> None:
    playing.reveal(call.match, call.body(Note).name)


@routes.post("/matches/{match}/undo")
def undo(call: Call) -> None:
    playing.undo(call.match)
