"""What every desktop can do, and what they share."""

import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pbem.resources import ASSETS

ICONS = ASSETS / "icon"
PURPOSE = "Play board wargames by email"

_PATIENCE = 60


class Commands(NamedTuple):
    """What the desktop runs."""

    open: Sequence[str]
    """A double-clicked file is added to this."""
    watch: Sequence[str]


class Desktop(ABC):
    """Everything is added for the one user, and needs no administrator."""

    where: str
    """Where a person finds the launcher."""

    @property
    @abstractmethod
    def has_pbem(self) -> bool: ...

    @abstractmethod
    def add(self, commands: Commands) -> list[str]:
        """Gives each file or registry key that it wrote. Adding again replaces them."""

    @abstractmethod
    def remove(self) -> list[str]:
        """Gives each that was there."""

    @abstractmethod
    def notify(self, title: str, text: str) -> None:
        """Show a notice if the desktop can. Both are plain text."""


def this_program() -> list[str]:
    """The command that starts this very pbem, with no window of its own."""
    python = Path(sys.executable)
    windowless = python.with_name("pythonw.exe")
    # Without -P, Python would prefer any `pbem` in the folder of a double-clicked file.
    return [str(windowless if windowless.exists() else python), "-P", "-m", "pbem"]


def run_if_installed(program: str, *arguments: str | Path) -> bool:
    """Says whether it was there, and succeeded."""
    with suppress(OSError, subprocess.SubprocessError):
        if path := shutil.which(program):
            command = [path, *arguments]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=True
            )
            return True
    return False


def delete(paths: Iterable[Path]) -> list[str]:
    """Gives those that were there."""
    found = [path for path in paths if path.exists()]
    for path in found:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return list(map(str, found))


def is_old_recipe(path: Path, words: bytes) -> bool:
    """The first release's manual had players write a file that starts `watch`, which would now run twice."""
    return path.is_file() and words in path.read_bytes()
