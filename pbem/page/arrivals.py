"""Files that are dropped or pasted, and telling each tab what has changed."""

from msgspec import Struct

from pbem.app.overview import journal_stamps
from pbem.app.receiving import Source, receive_files
from pbem.page.news import news_of
from pbem.page.routes import Call, Routes
from pbem.page.vassal import play_saved_logs
from pbem.page.wording import Json

routes = Routes()


class Arrival(Struct):
    files: list[str] = []
    text: str = ""


class Pulse(Struct):
    heard: int | None = None


@routes.post("/receive")
def receive(call: Call) -> list[Json]:
    """It never accepts an invitation: the player must first be shown its terms."""
    arrival = call.body(Arrival)
    sources: list[Source] = [arrival.text.encode()] if arrival.text else [*map(call.upload, arrival.files)]
    return list(news_of(receive_files(call.home, sources), call.window.uploads.without_folders))


@routes.post("/pulse")
def pulse(call: Call) -> Json:
    window = call.window
    window.keep_watch()
    play_saved_logs(window)
    news, heard = window.news.since(call.body(Pulse).heard)
    return {
        "stamps": journal_stamps(call.home),
        "mail": window.watcher.status,
        "news": news,
        "heard": heard,
        "files": window.take_first_files(),
    }
