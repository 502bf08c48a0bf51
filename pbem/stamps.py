"""Telling a file from a copy of it, even one that is put back in its place."""

import sys
from pathlib import Path

_MISSING = "missing"
_PRESENT_FOLDER = -100
_STATX_BTIME = 0x800


def file_stamp(path: Path) -> str:
    """It changes with the file, and no copy shares it."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return _MISSING
    return f"{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def is_original(path: Path, stamp: str) -> bool:
    """Whether this is the very file that had the stamp, with nothing written to it since.

    A change of owner or permissions moves only the last figure. So does restoring a backup, when the copy is
    given the old inode; but that copy was born after the stamp was taken.
    """
    now = file_stamp(path)
    if now == stamp:
        return True
    (same, _, changed), (same_now, _, _) = stamp.rpartition(":"), now.rpartition(":")
    if not same or same != same_now:
        return False
    born = _birth(path)
    return born is not None and born <= int(changed)


def _birth(path: Path) -> int | None:
    """In nanoseconds, where the system keeps it."""
    if sys.platform == "linux":
        return _birth_on_linux(path)
    seconds = getattr(path.stat(), "st_birthtime", None)
    return None if seconds is None else int(seconds * 10**6) * 1000


def _birth_on_linux(path: Path) -> int | None:
    """Python's `stat` does not give it."""
    import ctypes
    import struct

    statx, answer = getattr(ctypes.CDLL(None), "statx", None), ctypes.create_string_buffer(256)
    if statx is None or statx(_PRESENT_FOLDER, bytes(path), 0, _STATX_BTIME, answer):
        return None
    known, seconds, nanoseconds = struct.unpack_from("I76xqI", answer)
    return seconds * 10**9 + nanoseconds if known & _STATX_BTIME else None
