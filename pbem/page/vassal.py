"""Opening VASSAL on a match, and playing the logs that come from it."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from pbem.app import launching
from pbem.app.homes import Match
from pbem.app.overview import match_named
from pbem.app.played import PlayedForeignLog, PlayedLog
from pbem.app.playing import play_file
from pbem.app.status import heading_of, status_of
from pbem.app.turn_files import ForeignFiles, ForeignStart, OwnFiles
from pbem.app.vassal_files import foreign_module_for
from pbem.errors import PbemError
from pbem.page.news import fault_news
from pbem.page.routes import Call, Routes
from pbem.page.window import Window
from pbem.page.wording import Json, error_json, explained

routes = Routes()


class Log(Struct):
    file: str


class Interruption(Struct):
    after: int


@routes.get("/vassal")
def folders(call: Call) -> Json:
    return {
        "vassal": launching.chosen_folders(call.home).vassal,
        "logs": str(launching.log_folder(call.home)),
    }


@routes.post("/vassal")
def choose_folders(call: Call) -> None:
    launching.choose_folders(call.home, call.body(launching.Folders))
    if awaited := call.window.awaited_logs:
        call.window.await_logs(awaited.name)


@routes.post("/matches/{match}/vassal")
def open_vassal(call: Call) -> list[str]:
    """Gives what the player is to do there."""
    call.window.await_logs(call.match.name)
    return list(_advice(launching.open_vassal(call.match), call.match))


@routes.post("/matches/{match}/log")
def play_log(call: Call) -> list[Json]:
    return list(_play(call.window, call.match, call.upload(call.body(Log).file)))


@routes.get("/matches/{match}/interrupt")
def steps_to_interrupt(call: Call) -> list[str]:
    steps = foreign_module_for(call.match).steps_to_interrupt()
    return ["; ".join(list(map(str, step.changes)) or [line.text for line in step.lines]) for step in steps]


@routes.post("/matches/{match}/interrupt")
def interrupt(call: Call) -> None:
    foreign_module_for(call.match).interrupt(call.body(Interruption).after)


def play_saved_logs(window: Window) -> None:
    """Those that were saved since VASSAL was opened, while it is the player's move in that match."""
    with window.picking_up:
        if (awaited := window.awaited_logs) is None:
            return
        for path in awaited.logs.take():
            try:
                found = match_named(window.home, awaited.name)
                if status_of(found).to_move == "me":
                    window.news.add(*_play(window, found, path))
            except (PbemError, OSError) as error:
                refused = explained(error)
                refused.message = f"{path.name} was not added to your turn. {refused.message}"
                window.news.add(fault_news(refused, awaited.name))


def _play(window: Window, match: Match, path: Path) -> Iterator[Json]:
    log = play_file(match, path)
    remarks: list[str] = []
    if isinstance(log, PlayedLog):
        remarks += log.notes
    if isinstance(log, PlayedForeignLog) and log.password_is_a_word:
        remarks.append("Your VASSAL password is also an ordinary word in this game, and there it stays.")
    if isinstance(log, PlayedForeignLog) and log.kept_notes:
        remarks.append("Your private notes stay on this computer. To commit to one, seal it.")
    added = not isinstance(log, PlayedLog) or log.played.orders
    summary = f"{path.name} is added to your turn." if added else f"{path.name} added nothing."
    yield {"summary": " ".join([summary, *remarks]), "match": match.name}
    if isinstance(log, PlayedLog) and log.fault:
        yield {
            "summary": "",
            "match": match.name,
            "error": error_json(log.fault, window.uploads.without_folders),
        }


def _advice(opened: launching.Opened, match: Match) -> Iterator[str]:
    files = opened.files
    if isinstance(files, OwnFiles):
        own = status_of(match).side
        side = heading_of(match).side_names.get(own, own)
        yield f"Join the game as {side}. If VASSAL asks you to set a password, any will do."
    if isinstance(files, ForeignStart):
        yield f"Start from the set-up “{files.setup}”, and join as {files.side}."
    elif opened.loaded and opened.loaded.suffix == ".vlog":
        yield "Press Page Down until you have seen all that happened."
    if isinstance(files, ForeignFiles):
        yield from (f"Then load {log}, and step through it." for log in files.logs[1:])
        if files.side_to_join:
            yield f"Join the game as {files.side_to_join}."
        if files.alias:
            yield f"Your side is held under the password {files.alias}. Set that in VASSAL's preferences."
    yield "Begin a log, move, and end the log."
