"""Reminding the opponent."""

from pbem.app.reminding import Reminder, send_reminder, write_reminder
from pbem.page.routes import Call, Routes

routes = Routes()


@routes.get("/matches/{match}/reminder")
def write(call: Call) -> Reminder:
    return write_reminder(call.match)


@routes.post("/matches/{match}/reminder")
def send(call: Call) -> Reminder:
    return send_reminder(call.match)
