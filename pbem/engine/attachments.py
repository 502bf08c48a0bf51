"""The files that a match's orders have carried. A state is too small for one, and names it by its hash."""

from hashlib import sha256


class Attachments:
    """These are held in memory. A match on disk also looks in its journal."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._shortcut = b""

    def add(self, data: bytes) -> str:
        """Keep a file, and give its SHA-256."""
        digest = sha256(data).hexdigest()
        self._files[digest] = data
        return digest

    def find(self, digest: str) -> bytes | None:
        return self._files.get(digest)

    def shortcut(self) -> bytes:
        """What the rules last worked out from the files, to save doing so again. It may be lost."""
        return self._shortcut

    def keep_shortcut(self, data: bytes) -> None:
        self._shortcut = data
