"""Changing a folder's files so that each change can be taken back, even after a restart."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from pbem.errors import PbemError
from pbem.files import write_file

Files = dict[str, bytes | None]
"""By name in the folder: a file's bytes, or None where there is to be no such file."""

MOST_STEPS = 200

_Step = tuple[Files, Files]
"""Before and after."""


class History:
    def __init__(self, folder: Path, store: Path) -> None:
        self._folder = folder
        self._done, self._undone = store / "done", store / "undone"

    @property
    def can_undo(self) -> bool:
        return bool(_steps(self._done))

    @property
    def can_redo(self) -> bool:
        return bool(_steps(self._undone))

    def change(self, files: Files) -> None:
        """The step is stored first, so that half a change can be undone. `keep` or `revert` follows."""
        before = self._read(files)
        write_file(_next(self._done), zlib.compress(msgspec.msgpack.encode((before, files)), 1))
        try:
            self._write(files)
        except OSError:
            self.revert()
            raise

    def keep(self) -> None:
        for path in (*_steps(self._undone), *_steps(self._done)[:-MOST_STEPS]):
            path.unlink()

    def revert(self) -> None:
        """Take the last change back as if it had never been."""
        path = _steps(self._done)[-1]
        self._write(_step(path)[0])
        path.unlink()

    def undo(self) -> None:
        self._move("undo", self._done, self._undone, 0)

    def redo(self) -> None:
        self._move("redo", self._undone, self._done, 1)

    def _move(self, verb: str, source: Path, target: Path, wanted: int) -> None:
        if not (steps := _steps(source)):
            raise PbemError(f"There is nothing to {verb}.", "Go on editing.")
        step = _step(steps[-1])
        for name, data in self._read(step[0]).items():
            if data not in (step[0][name], step[1][name]):
                raise PbemError(
                    f"{name} has since been changed in another program, and to {verb} would lose that.",
                    "Make the change by hand.",
                )
        self._write(step[wanted])
        target.mkdir(exist_ok=True)
        steps[-1].rename(_next(target))

    def _read(self, names: Mapping[str, object]) -> Files:
        paths = {name: self._folder / name for name in names}
        return {name: path.read_bytes() if path.exists() else None for name, path in paths.items()}

    def _write(self, files: Files) -> None:
        now = self._read(files)
        for name, data in files.items():
            if data is None:
                (self._folder / name).unlink(missing_ok=True)
            elif data != now[name]:
                write_file(self._folder / name, data)


def _steps(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.step"))


def _next(folder: Path) -> Path:
    steps = _steps(folder)
    return folder / f"{int(steps[-1].stem) + 1 if steps else 0:08}.step"


def _step(path: Path) -> _Step:
    return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=_Step)
