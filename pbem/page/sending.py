"""Getting the keeper's dice, and sending what is signed."""

from msgspec import Struct

from pbem.app import asking_dice, sending
from pbem.app.by_hand import ready_message, sent_folder
from pbem.app.homes import Match
from pbem.page.routes import Call, Routes
from pbem.page.wording import Json, error_json

routes = Routes()


class Send(Struct):
    comment: str = ""
    now: bool = False
    by_links: bool = False
    by_hand: bool = False


class Resend(Struct):
    first: int | None = None
    to: str = ""
    by_hand: bool = False


class Roll(Struct):
    now: bool = False


@routes.post("/matches/{match}/send")
def send(call: Call) -> Json:
    how, match = call.body(Send), call.match
    out = sent_folder(match) if how.by_hand else None
    return delivery_json(match, sending.send(match, how.comment, now=how.now, by_links=how.by_links, out=out))


@routes.post("/matches/{match}/deliver")
def deliver(call: Call) -> Json:
    return delivery_json(call.match, sending.send_signed(call.match))


@routes.post("/matches/{match}/resend")
def resend(call: Call) -> Json:
    how, match = call.body(Resend), call.match
    out = sent_folder(match) if how.by_hand else None
    return delivery_json(match, sending.resend(match, how.first, to=how.to or None, out=out))


@routes.post("/matches/{match}/roll")
def roll(call: Call) -> Json:
    asked = asking_dice.ask(call.match, [], wait=False, queue=False, now=call.body(Roll).now)
    return {"events": asked.rolls.events if asked.rolls else []}


def delivery_json(match: Match, delivery: sending.Delivery) -> Json:
    return {
        "to": delivery.to,
        "signed": delivery.signed,
        "mailed": [file.kind for file in (*delivery.overtaken, *delivery.mailed)],
        "message": ready_message(match, delivery) if delivery.written else None,
        "events": delivery.rolls.events if delivery.rolls else [],
        "error": delivery.fault and error_json(delivery.fault),
    }
