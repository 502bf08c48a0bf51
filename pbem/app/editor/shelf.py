"""The folders that a player has opened in the editor."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock

import msgspec
import tomlkit
from msgspec import Struct

from pbem.app.editor.project import ENTRY, Entry, Project, bundled
from pbem.app.packs import new_pack
from pbem.engine.packs import bundled_packs
from pbem.errors import PbemError
from pbem.files import slug, write_file

STARTER, EMPTY = "starter", "empty"


class Listed(Struct, frozen=True):
    name: str
    title: str
    folder: str
    game: str


class Shelf:
    """Any thread may ask for a project, and must hold its lock to use it."""

    def __init__(self, home: Path) -> None:
        self.usual_folder = home / "games"
        self._store = home / "editor"
        self._lock = Lock()
        self._open: dict[str, Project] = {}

    def listed(self) -> list[Listed]:
        projects = map(self.project, self._names())
        return [Listed(it.name, title_of(it), str(it.folder), it.game) for it in projects]

    def project(self, name: str) -> Project:
        with self._lock:
            if name not in self._names():
                raise PbemError(f"You have no game called {name!r}.", "Choose one from the list.")
            if name not in self._open:
                self._open[name] = Project(self._store / name)
            return self._open[name]

    def start(self, basis: str, title: str, folder: str = "") -> Project:
        """Make a folder: of the `STARTER` game, of an `EMPTY` one, or of values for a bundled game."""
        game = "" if basis in (STARTER, EMPTY) else _known(basis)
        title = " ".join(title.split()) or ("" if game else "My game")
        name = self._unused(slug(title) or f"my-{game or 'game'}")
        path = _typed_folder(folder) if folder else self.usual_folder / name
        if path.exists() and any(not it.name.startswith(".") for it in path.iterdir()):
            raise PbemError(f"{path} is not empty.", "Name a new folder, or open that one.", reason="exists")
        if basis == STARTER:
            new_pack(path)
            settings = tomlkit.parse((path / "pack.toml").read_text("utf-8"))
        else:
            settings = tomlkit.parse("format = 1\n")
        if not game:
            settings["title"] = "".join(filter(str.isprintable, title))[:100]
        write_file(path / "pack.toml", settings.as_string().encode())
        return self._add(name, Entry(str(path), game))

    def open(self, folder: str, game: str = "") -> Project:
        """Take up a pack's folder, or a folder of values for a bundled `game`."""
        path = _typed_folder(folder)
        path = path.parent if path.is_file() else path
        if not path.is_dir():
            raise PbemError(f"There is no folder {path}.", "Copy its name from your file manager.")
        entry = Entry(str(path), game and _known(game))
        if known := next((it for it in self.listed() if (it.folder, it.game) == (entry.folder, game)), None):
            return self.project(known.name)
        project = self._add(self._unused(slug(path.name) or "game"), entry)
        try:
            project.draft()
        except PbemError:
            self.forget(project.name)
            raise
        return project

    def forget(self, name: str) -> None:
        """Take it off the list. Its folder stays."""
        self.project(name)
        with self._lock:
            del self._open[name]
            shutil.rmtree(self._store / name)

    def _add(self, name: str, entry: Entry) -> Project:
        write_file(self._store / name / ENTRY, msgspec.json.encode(entry))
        return self.project(name)

    def _names(self) -> list[str]:
        return sorted(path.parent.name for path in self._store.glob(f"*/{ENTRY}"))

    def _unused(self, stem: str) -> str:
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(
            it for it in names if not (self._store / it).exists() and not (self.usual_folder / it).exists()
        )


def title_of(project: Project) -> str:
    if project.game:
        return f"{bundled(project.game).title}, with your values"
    with project.lock, suppress(PbemError, OSError):
        return project.draft().pack.title
    return project.folder.name


def _known(game: str) -> str:
    if game not in bundled_packs():
        raise PbemError(f"There is no bundled game {game!r}.", "Choose one from the list.")
    return game


def _typed_folder(text: str) -> Path:
    """Windows' "Copy as path" adds quotes."""
    path = Path(text.strip().strip('"')).expanduser()
    if not path.is_absolute() or not text.isprintable():
        raise PbemError(f"{text!r} does not say where the folder is.", "Give its whole path.")
    return path.resolve()
