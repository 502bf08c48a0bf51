"""Telling the player what to open in VASSAL."""

from collections.abc import Iterator

from pbem.app.homes import Match
from pbem.app.own_module import drawn_module
from pbem.app.turn_files import ForeignFiles, ForeignStart, OwnFiles, ToOpen
from pbem.app.vassal_files import write_turn_files
from pbem.cli.output import progress, say, wants_json, warn
from pbem.errors import PbemError
from pbem.instructions import FOREIGN_CAUTION


def say_files_to_open(match: Match) -> None:
    try:
        files = write_turn_files(match)
        lines = list(_lines(match, files)) if files and not wants_json() else []
    except (PbemError, OSError) as error:
        warn(f"The match is up to date, but its files for VASSAL were not written. {error}")
        return
    for line in lines:
        say(line)


def _lines(match: Match, files: ToOpen) -> Iterator[str]:
    match files:
        case OwnFiles(position, log):
            yield f"In VASSAL, open {log or position}"
            if log:
                yield f"  or skip to the position: {position}"
            with progress() as show:
                module = drawn_module(match, show)
            yield f"  with the module: {module}"
        case ForeignFiles(logs, alias, side):
            first, *later = logs
            yield f"Open in VASSAL: {first}"
            yield from (f"Then open: {log}" for log in later)
            if side:
                yield f"Join the game as {side}."
            if alias:
                yield f"Your side is held under the password {alias}. Set that in VASSAL's preferences."
            yield FOREIGN_CAUTION
        case ForeignStart(title, setup, side):
            yield (
                f"In VASSAL, open {title}, start from {setup!r} and join as {side}. "
                "Begin a log, move, end the log, and give it to `pbem play`."
            )
            yield FOREIGN_CAUTION
