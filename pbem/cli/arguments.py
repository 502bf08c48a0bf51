"""Words from a terminal or a script that is not in UTF-8. Python gives each of their bytes as a surrogate."""

import os
import re
from pathlib import Path

_STRAY_BYTE = "[\ud800-\udfff]"


def mend_text(text: str) -> str:
    """Read as Windows-1252, as a file with such bytes is."""
    return re.sub(_STRAY_BYTE, lambda found: _letter(ord(found[0])), text)


def mend_argument(argument: str) -> str:
    """A file or folder that is really named so keeps its bytes."""
    if argument.isascii() or not re.search(_STRAY_BYTE, argument):
        return argument
    path = Path(argument.partition("=")[2] if argument.startswith("--") else argument)
    is_there = any(
        re.search(_STRAY_BYTE, part.name) and os.path.lexists(part) for part in (path, *path.parents)
    )
    return argument if is_there else mend_text(argument)


def _letter(surrogate: int) -> str:
    return (
        bytes([surrogate & 0xFF]).decode("cp1252", "replace") if 0xDC80 <= surrogate <= 0xDCFF else "\ufffd"
    )
