"""How far each mail folder has been read. Losing this costs only a longer search."""

from pathlib import Path

import msgspec
from msgspec import Struct

from pbem.files import write_file
from pbem.mail.account import Account, mail_folder


class Bookmark(Struct):
    validity: int
    """The folder's UIDVALIDITY. When that changes, the numbers below mean nothing."""
    start: int = 1
    """The UID at which the next search starts."""
    taken: list[int] = []
    """The messages from `start` on that have been dealt with."""


class Bookmarks:
    def __init__(self, home: Path, account: Account, name: str = "bookmarks") -> None:
        self._path = mail_folder(home) / f"{name}.json"
        self._mailbox = f"{account.user} at {account.imap.host}"
        try:
            self._saved = self._path.read_bytes()
            self._marks = msgspec.json.decode(self._saved, type=dict[str, Bookmark])
        except (FileNotFoundError, ValueError, msgspec.DecodeError):
            self._saved, self._marks = b"", {}

    def of(self, folder: str, validity: int) -> Bookmark:
        key = f"{self._mailbox}: {folder}"
        if key not in self._marks or self._marks[key].validity != validity:
            self._marks[key] = Bookmark(validity)
        return self._marks[key]

    def forget(self) -> None:
        self._marks.clear()

    def save(self) -> None:
        data = msgspec.json.encode(self._marks)
        if data != self._saved:
            write_file(self._path, data, private=True)
            self._saved = data
