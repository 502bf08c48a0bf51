"""A tournament's standings, from records that are handed to the page."""

from msgspec import Struct

from pbem.app.standings import standings_of
from pbem.app.standings_tables import as_csv, as_web_page, summary_of, tables_of
from pbem.page.routes import Call, Routes
from pbem.page.wording import Json

routes = Routes()


class Records(Struct):
    files: dict[str, str]
    """Each upload, by the name to call it."""
    title: str = ""


@routes.post("/standings")
def standings(call: Call) -> Json:
    given = call.body(Records)
    found = standings_of(call.home, {name: call.upload(id) for name, id in given.files.items()})
    return {
        "summary": summary_of(found),
        "tables": tables_of(found),
        "csv": as_csv(found).decode(),
        "html": as_web_page(found, given.title).decode(),
    }
