"""A player's VASSAL file that cannot be read, as a refusal that names it and says which kind is wanted."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from exporters.vassal.errors import VassalError
from pbem.errors import PbemError


def reading_module(path: Path) -> AbstractContextManager[None]:
    return reading(path, "Give the .vmod file that VASSAL opens.", "bad-module")


def reading_log(path: Path) -> AbstractContextManager[None]:
    return reading(path, "Give a .vlog or .vsav as VASSAL wrote it.", "bad-log")


def reading_any_file(path: Path) -> AbstractContextManager[None]:
    return reading(path, "Give a .vmod, .vsav or .vlog file as VASSAL wrote it.", "bad-vassal-file")


@contextmanager
def reading(path: Path, hint: str, reason: str = "") -> Iterator[None]:
    try:
        yield
    except VassalError as error:
        raise PbemError(f"{path} cannot be read: {error}.", hint, reason=reason) from None
