"""A folder that is being edited. All is saved at once, and read again whenever another program changes it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import RLock
from zlib import crc32

import msgspec
from msgspec import Struct

from pbem.app.editor.history import Files, History
from pbem.engine.pack import Map, Pack
from pbem.engine.packs import BadPack, load_pack, picture_folders
from pbem.engine.packs.check import flaws
from pbem.engine.packs.faults import Fault, Faults, Origin, Part
from pbem.engine.packs.folder import chart_files, files, spreadsheets
from pbem.engine.packs.images import child
from pbem.engine.packs.loader import read_leniently
from pbem.engine.packs.overlay import apply_overlay
from pbem.engine.systems import ONE_GAME_SYSTEMS
from pbem.errors import PbemError
from pbem.files import write_file

ENTRY = "entry.json"


class Aligning(Struct):
    """A picture whose anchors are being placed, and which is not yet the map's."""

    file: str
    anchors: dict[str, tuple[int, int]] = {}


class Entry(Struct, omit_defaults=True):
    """What pbem's own folder remembers of a project."""

    folder: str
    game: str = ""
    """The bundled game, if the folder holds values for one."""
    aligning: Aligning | None = None


@dataclass(frozen=True)
class Draft:
    """What the files say, as far as they can be read. It may be unsound."""

    pack: Pack
    faults: list[Fault]
    origins: dict[Part, Origin]

    @property
    def map(self) -> Map:
        if self.pack.map is None:
            raise PbemError(f"{self.pack.title} has no map yet.", "Give it a picture, or a size.")
        return self.pack.map


class Misread(PbemError):
    """The files would not have said what was meant, and are as they were."""


class Project:
    def __init__(self, store: Path) -> None:
        self.name = store.name
        self.lock = RLock()
        self._store = store
        self.entry = msgspec.json.decode((store / ENTRY).read_bytes(), type=Entry)
        self.folder, self.game = Path(self.entry.folder), self.entry.game
        self.history = History(self.folder, store)
        self._last: tuple[list[str], Draft] | None = None

    @property
    def source(self) -> tuple[str, Path | None]:
        """The game and the values, as the commands take them."""
        return (self.game, self.folder) if self.game else (str(self.folder), None)

    @property
    def marks_stand_ins(self) -> bool:
        """Whether a `*` at the end of a cell of its spreadsheets marks one."""
        return bool(self.game) or self.draft().pack.system in ONE_GAME_SYSTEMS

    @property
    def picture_folders(self) -> list[Path]:
        return picture_folders(*self.source)

    def draft(self) -> Draft:
        """Raises `BadPack` only if nothing can be made of the files."""
        if not self.folder.is_dir():
            raise PbemError(
                f"{self.folder} is no longer there.",
                "Open the folder from its new place.",
                reason="no-such-file",
            )
        stamps = self._stamps()
        if not self._last or self._last[0] != stamps:
            self._last = stamps, self._read()
        return self._last[1]

    def save(self, changed: Files, objection: Callable[[Draft], str] = lambda _: "") -> None:
        """Write the files as one step of the history, unless there is an objection to what they then say."""
        if not changed:
            return
        self.history.change(changed)
        try:
            if problem := objection(self.draft()):
                raise Misread(problem, "Nothing was changed.")
        except BaseException:
            self.history.revert()
            raise
        self.history.keep()

    def set_aligning(self, aligning: Aligning | None) -> None:
        self.entry.aligning = aligning
        write_file(self._store / ENTRY, msgspec.json.encode(self.entry))

    def _read(self) -> Draft:
        faults = Faults()
        try:
            if self.game:
                pack = apply_overlay(bundled(self.game), self.folder, faults)
            else:
                pack = read_leniently(self.folder, faults)
        except BadPack as error:
            raise BadPack([*faults.found, *error.faults]) from None
        faults.add_flaws(flaws(pack))
        return Draft(pack, sorted(dict.fromkeys(faults.found)), faults.origins)

    def _stamps(self) -> list[str]:
        """By content, since two changes may come within one tick of a disk's clock."""
        folder = self.folder
        settings = [*files(folder, (".toml",)), *files(child(folder, "scenarios"), (".toml",))]
        paths = [*spreadsheets(folder), *chart_files(folder), *settings]
        return [*(f"{path} {crc32(path.read_bytes())}" for path in paths), *map(str, folder.iterdir())]


def no_new_fault(before: Draft) -> Callable[[Draft], str]:
    """An objection for `Project.save`."""
    known = {fault.problem for fault in before.faults}

    def objection(after: Draft) -> str:
        new = (fault for fault in after.faults if fault.problem not in known)
        return next((f"In {origin}: {problem}. {fix}" for origin, problem, fix in new), "")

    return objection


@cache
def bundled(game: str) -> Pack:
    return load_pack(game)
