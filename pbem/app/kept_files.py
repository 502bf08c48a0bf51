"""Copying into the home a file that will be needed again, for a front end that has only a passing copy."""

import hashlib
import os
import shutil
from pathlib import Path

from pbem.match.home import Home


def keep_copy(home: Home, path: Path) -> Path:
    """Of a module or a certificate. The same file is kept once, however often it is given."""
    with path.open("rb") as file:
        kept = home.folder / "copies" / hashlib.file_digest(file, "sha256").hexdigest()[:16] / path.name
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        partial = kept.with_name(f".{os.urandom(4).hex()}.part")
        try:
            shutil.copyfile(path, partial)
            partial.replace(kept)
        finally:
            partial.unlink(missing_ok=True)
    return kept
