"""Adding pbem to the player's desktop."""

from pbem.app import desktop
from pbem.page.routes import Call, Routes
from pbem.page.wording import Json, step_json

routes = Routes()


@routes.get("/desktop")
def show(call: Call) -> Json:
    state = desktop.desktop_of(call.home)
    cannot_watch = state.cannot_watch and step_json(state.cannot_watch)
    return {"added": state.is_added, "where": state.where, "cannot_watch": cannot_watch}


@routes.post("/desktop/add")
def add(call: Call) -> None:
    desktop.add_to_desktop(call.home)


@routes.post("/desktop/remove")
def remove(call: Call) -> None:
    desktop.remove_from_desktop()
