"""Opening VASSAL on a match, and noticing the log that the player then saves."""

import os
import shutil
import subprocess
import threading
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from pbem.app.module_copies import copy_for
from pbem.app.own_module import drawn_module
from pbem.app.turn_files import ForeignFiles, ForeignStart, OwnFiles, ToOpen
from pbem.app.vassal_files import module_for
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.match import Match
from pbem.match.profile import Profile
from pbem.next_steps import Action
from pbem.stamps import file_stamp

_PROGRAMS = ("VASSAL.exe",) if os.name == "nt" else ("VASSAL.sh", "Contents/MacOS/VASSAL.sh")


class Folders(Struct, frozen=True):
    """What the player has chosen. An empty one is looked for."""

    vassal: str = ""
    logs: str = ""


@dataclass(frozen=True)
class Opened:
    files: ToOpen | None
    loaded: Path | None
    """The one that VASSAL was given with the module."""


def chosen_folders(home: Profile) -> Folders:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode((home.folder / "vassal.json").read_bytes(), type=Folders)
    return Folders()


def choose_folders(home: Profile, folders: Folders) -> None:
    folders = Folders(folders.vassal.strip("\"' "), folders.logs.strip("\"' "))
    if folders.vassal and not _program_in(Path(folders.vassal).expanduser()):
        raise PbemError(
            f"{folders.vassal} does not hold {_PROGRAMS[0]}.", "Give the folder that VASSAL is installed in."
        )
    if folders.logs and not Path(folders.logs).expanduser().is_dir():
        raise PbemError(f"{folders.logs} is not a folder.", "Give the one in which you save your logs.")
    write_file(home.folder / "vassal.json", msgspec.json.encode(folders))


def log_folder(home: Profile) -> Path:
    from platformdirs import user_documents_path

    if chosen := chosen_folders(home).logs:
        return Path(chosen).expanduser()
    return user_documents_path() if user_documents_path().is_dir() else Path.home()


def open_vassal(match: Match) -> Opened:
    """Start VASSAL on the match's module, with the first thing that the player has to see."""
    program, played_on = _find_program(match.home), module_for(match)
    module = copy_for(match) if played_on.is_foreign else drawn_module(match)
    files = played_on.write_turn_files()
    match files:
        case OwnFiles(position, log):
            loaded: Path | None = log or position
        case ForeignFiles(logs):
            loaded = logs[0]
        case ForeignStart():
            loaded = None
        case None:
            raise PbemError("There is nothing for you to move now.", Action.SEND("Send your turn."))
    command: list[str | Path] = [program, "--load", module, *([loaded] if loaded else [])]
    nowhere = subprocess.DEVNULL
    # In a session of its own, so that stopping pbem does not stop it.
    process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    threading.Thread(target=process.wait, daemon=True).start()
    return Opened(files, loaded)


class NewLogs:
    """The logs that are saved in a folder from now on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stamps = self._look()

    def take(self) -> list[Path]:
        """Each is given once, when it is whole: a zip's index is written last."""
        stamps = self._look()
        saved = [
            path
            for path, stamp in stamps.items()
            if stamp != self._stamps.get(path) and zipfile.is_zipfile(path)
        ]
        self._stamps |= {path: stamps[path] for path in saved}
        return sorted(saved, key=lambda path: path.stat().st_mtime_ns)

    def _look(self) -> dict[Path, str]:
        return {path: file_stamp(path) for path in self._folder.glob("*.vlog")}


def _find_program(home: Profile) -> Path:
    found = next(filter(None, map(_program_in, _likely_folders(home))), None)
    if program := found or shutil.which("VASSAL.sh") or shutil.which("vassal"):
        return Path(program)
    raise PbemError("VASSAL was not found.", "Install it, or say which folder it is in.", reason="no-vassal")


def _likely_folders(home: Profile) -> Iterator[Path]:
    for named in filter(None, (chosen_folders(home).vassal, os.environ.get("VASSAL_HOME"))):
        yield Path(named).expanduser()
    for parent in filter(None, (os.environ.get("PROGRAMFILES"), "/Applications", "/opt", str(Path.home()))):
        yield from sorted(
            Path(parent).glob("VASSAL*"), key=lambda folder: folder.lstat().st_mtime, reverse=True
        )


def _program_in(folder: Path) -> Path | None:
    return next((folder / name for name in _PROGRAMS if (folder / name).is_file()), None)
