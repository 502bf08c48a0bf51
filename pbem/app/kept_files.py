"""Copying into the home a file that will be needed again, for a front end that has only a passing copy."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from pbem.errors import PbemError
from pbem.match.home import Home

_FILE_NAME = re.compile(r'[^.<>:"/\\|?*][^<>:"/\\|?*]{0,120}')


def keep_copy(home: Home, path: Path) -> Path:
    """The same file is kept once, however often it is given."""
    return _copy(path, home.folder / "copies" / _digest(path)[:16] / path.name)


def keep_module(home: Home, module: Path, extensions: Mapping[str, Path]) -> Path:
    """Extensions keep their names, by which saved games know them. Each set of them has its own folder."""
    from exporters.vassal.foreign.extensions import extension_folder

    if not extensions:
        return keep_copy(home, module)
    for name in extensions:
        if not (_FILE_NAME.fullmatch(name) and name.isprintable()):
            raise PbemError(
                f"{name[:60]!r} cannot be the name of an extension.", "Rename it, as your opponent must too."
            )
    contents = [_digest(module), *sorted((name, _digest(path)) for name, path in extensions.items())]
    kept = home.folder / "copies" / hashlib.sha256(repr(contents).encode()).hexdigest()[:16] / module.name
    for name, path in extensions.items():
        _copy(path, extension_folder(kept) / name)
    return _copy(module, kept)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _copy(path: Path, kept: Path) -> Path:
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        partial = kept.with_name(f".{os.urandom(4).hex()}.part")
        try:
            shutil.copyfile(path, partial)
            partial.replace(kept)
        finally:
            partial.unlink(missing_ok=True)
    return kept
