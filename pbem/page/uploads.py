"""Files that the browser hands over. It never tells where they lie, so it sends their bytes."""

import re
import secrets
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from pbem.errors import PbemError
from pbem.files import slug

LARGEST_UPLOAD = 2 * 2**30
"""A large VASSAL module. Whatever reads a file has a lower limit of its own."""


class Uploads:
    """They are kept in a private folder until the page closes."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="pbem-", ignore_cleanup_errors=True)
        self._paths: dict[str, Path] = {}
        self._names: dict[str, str] = {}

    async def add(self, name: str, chunks: AsyncIterator[bytes]) -> str:
        id, given = secrets.token_hex(8), Path(name)
        path = Path(self._folder.name, id, f"{slug(given.stem) or 'file'}.{slug(given.suffix) or 'txt'}")
        path.parent.mkdir()
        try:
            with path.open("wb") as file:
                async for chunk in chunks:
                    file.write(chunk)
                    if file.tell() > LARGEST_UPLOAD:
                        problem = f"{path.name} is larger than {LARGEST_UPLOAD // 2**30} GB."
                        raise PbemError(
                            problem, "Check that it is the file that you meant.", reason="too-large"
                        )
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        self._paths[id], self._names[id] = path, name
        return id

    def adopt(self, path: Path) -> str:
        """A file of this computer's that the command line named."""
        path.stat()  # So that the command is the one to say that it is missing.
        id = secrets.token_hex(8)
        self._paths[id] = path
        return id

    def path(self, id: str) -> Path:
        if id not in self._paths:
            raise PbemError("That file is no longer here.", "Choose it again.", reason="no-such-file")
        return self._paths[id]

    def named(self, ids: str) -> dict[str, Path]:
        """The files of one field, by the names that the browser gave. Those are not safe as paths."""
        return {self._names.get(id, ""): self.path(id) for id in ids.split()}

    def discard(self, id: str) -> None:
        """For a secret, which must not be left behind if pbem is killed."""
        path = self._paths.pop(id, None)
        if path and path.is_relative_to(self._folder.name):
            path.unlink(missing_ok=True)

    def without_folders(self, text: str) -> str:
        """A message that names an upload should name it as the player knows it."""
        return re.sub(rf"{re.escape(self._folder.name)}[/\\]\w+[/\\]", "", text)

    def close(self) -> None:
        self._folder.cleanup()
