"""Writing files so that a crash leaves the old one or the new one, and reading text as people save it."""

import codecs
import errno
import os
import re
import time
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from pbem.errors import FileInUse, PbemError

_IN_USE = (5, 32)
"""Windows' errors for replacing a file that a program has open."""


def write_file(path: Path, data: bytes | Iterable[bytes], *, private: bool = False) -> None:
    """Replace `path` in one step, durably. A private file is readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)
    try:
        with os.fdopen(os.open(partial, flags, 0o600 if private else 0o666), "wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise type(error)(error.errno, error.strerror, str(path)) from error
    sync_folder(path.parent)


def _replace(new: Path, old: Path) -> None:
    """A virus scanner holds a new file for a moment, so a refusal is not believed at once."""
    for pause in (0.02, 0.1, 0.4, 0):
        try:
            new.replace(old)
            return
        except PermissionError as error:
            if getattr(error, "winerror", 0) not in _IN_USE or old.is_dir():
                raise
            time.sleep(pause)
    raise FileInUse(errno.EACCES, "It is open in another program, such as VASSAL, or is read-only", str(old))


def sync_folder(path: Path) -> None:
    """Make a folder's names durable. Windows has no such call, and needs none."""
    if os.name == "posix":
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes, refusing more than `limit` without reading them all."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise PbemError(
            f"{path} is larger than {limit // 2**20} MB, the most that is read.",
            "Check that it is the file that you meant.",
            reason="too-large",
        )
    return data


def decode_text(data: bytes) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    head = data[:200]
    if head.count(0) > len(head) // 3:
        return data.decode(
            "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be", "replace"
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def slug(text: str) -> str:
    """Part of a file name that is safe on every system, made from anyone's text."""
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", ascii_text.lower()))[:32].strip("-")
