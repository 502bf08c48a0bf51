"""The standard streams, fit to read and print any player's text."""

import io
import os
import sys

from pbem.files import decode_text


def prepare_streams(*, is_windows: bool = os.name == "nt") -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Windows gives none to a program that has no console.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115 - It stays open.
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows gets the old code page, which lacks most of the world's letters.
            is_narrow = is_windows and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_narrow else None, errors="replace")


def read_typed(most: int) -> str:
    """Standard input, up to so many bytes."""
    return decode_text(sys.stdin.buffer.read(most))
