"""One match's messages on disk. SQLite makes each change whole, durable and exclusive on every system."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from pbem.errors import PbemError, TryAgain
from pbem.next_steps import Action
from pbem.protocol.messages import FORMAT, Seat

LOCK_SECONDS = 15.0
DURABILITY = "EXTRA"

T = TypeVar("T")

Shelf = Literal["opening", "chain", "note", "ruling", "voided", "refused", "early", "double"]
"""Where a message is kept. The chain starts with the acceptance, as number 0.

A ruling is neither player's, and is filed under the opponent's seat like all else that comes in.
"""

_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE messages (
    hash BLOB NOT NULL UNIQUE, kind TEXT NOT NULL, shelf TEXT NOT NULL,
    seat INTEGER NOT NULL, sequence INTEGER NOT NULL,
    waiting INTEGER NOT NULL, ledger BLOB, events BLOB, memo BLOB, signed BLOB NOT NULL, file TEXT
);
CREATE INDEX by_shelf ON messages (shelf, sequence);
CREATE INDEX by_place ON messages (sequence, seat);
CREATE INDEX outbox ON messages (waiting) WHERE waiting;
CREATE INDEX memos ON messages (seat) WHERE memo IS NOT NULL;
"""


class Entry(Struct, frozen=True):
    """A message's row, without the bulky parts."""

    hash: bytes
    kind: str
    shelf: Shelf
    seat: Seat
    sequence: int


def address_of(path: PurePath) -> str:
    """SQLite's name for a file that must exist. It takes a network drive's server as part of the path."""
    uri = path.as_uri()
    return f"{uri if uri.startswith('file:///') else uri.replace('file:', 'file://', 1)}?mode=rw"


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        address = address_of(path.resolve())
        try:
            # Any thread of a host program may be the one that collects the journal, and so closes it.
            self._db = sqlite3.connect(
                address, timeout=LOCK_SECONDS, isolation_level=None, uri=True, check_same_thread=False
            )
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        self._run(f"PRAGMA synchronous = {DURABILITY}")
        version = self._run("PRAGMA user_version")[0][0]
        if version > FORMAT:
            raise PbemError(f"{path} is a match in format {version}, which is newer.", "Upgrade pbem.")

    @classmethod
    def create(cls, path: Path, format: int) -> "Journal":
        """It takes the format of its match, so that a release that cannot play it does not open it."""
        path.touch(0o600, exist_ok=False)
        journal = cls(path)
        with journal.changing():
            for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {format}"):
                journal._run(statement)
        return journal

    def close(self) -> None:
        self._db.close()

    def __del__(self) -> None:
        if hasattr(self, "_db"):
            self.close()

    @contextmanager
    def changing(self, *, keep: bool = True) -> Iterator[None]:
        """Hold the match's lock, and make everything inside happen wholly or not at all."""
        if self._db.in_transaction:
            yield
            return
        self._run("BEGIN IMMEDIATE")
        try:
            yield
            if keep:
                self._run("COMMIT")
        finally:
            if self._db.in_transaction:
                self._run("ROLLBACK")

    @property
    def is_changing(self) -> bool:
        return self._db.in_transaction

    # Facts

    def fact(self, name: str, kind: type[T]) -> T | None:
        rows = self._run("SELECT value FROM facts WHERE name = ?", name)
        return msgspec.json.decode(rows[0][0], type=kind) if rows else None

    def set_fact(self, name: str, value: object) -> None:
        self._run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, msgspec.json.encode(value))

    def drop_fact(self, name: str) -> None:
        self._run("DELETE FROM facts WHERE name = ?", name)

    # Messages

    def add(
        self,
        entry: Entry,
        signed: bytes,
        *,
        ledger: object = None,
        events: object = None,
        memo: bytes = b"",
        file: str | None = None,
        waiting: bool = False,
    ) -> None:
        """Keep a message. `file` is the text that was or will be sent, for the player's own."""
        encoded = (None if part is None else msgspec.json.encode(part) for part in (ledger, events))
        row = (*msgspec.structs.astuple(entry), waiting, *encoded, memo or None, signed, file)
        self._run("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def move(self, hash: bytes, shelf: Shelf) -> None:
        self._run("UPDATE messages SET shelf = ? WHERE hash = ?", shelf, hash)

    def drop_unsettled(self, hash: bytes) -> None:
        """Take a message off the shelves that wait, to be judged afresh."""
        self._run("DELETE FROM messages WHERE hash = ? AND shelf IN ('early', 'refused')", hash)

    def post(self, hash: bytes, file: str) -> None:
        """Put a message that was held back in the outbox."""
        self._run("UPDATE messages SET file = ?, waiting = 1 WHERE hash = ?", file, hash)

    def mark_sent(self, hash: bytes) -> None:
        self._run("UPDATE messages SET waiting = 0 WHERE hash = ?", hash)

    def entry(self, hash: bytes) -> Entry | None:
        return next(iter(self._entries("hash = ?", hash)), None)

    def shelf(self, shelf: Shelf, start: int = 0) -> list[Entry]:
        return self._entries("shelf = ? AND sequence >= ? ORDER BY sequence, rowid", shelf, start)

    def at(self, sequence: int, seat: Seat) -> list[Entry]:
        """What one player has signed as that number."""
        numbered = "kind IN ('acceptance', 'turn', 'amendment')"
        return self._entries(f"sequence = ? AND seat = ? AND {numbered} ORDER BY rowid", sequence, seat)

    def last(self, seat: Seat | None = None, before: int = 2**31) -> Entry | None:
        """The end of the chain, or one player's last message in it."""
        where = "shelf = 'chain' AND sequence < ? AND seat = coalesce(?, seat) ORDER BY sequence DESC LIMIT 1"
        return next(iter(self._entries(where, before, seat)), None)

    def latest(self, seat: Seat) -> int:
        """A number that grows with each message of one player's, and with each amendment."""
        query = "SELECT rowid FROM messages WHERE seat = ? OR kind = 'amendment' ORDER BY rowid DESC LIMIT 1"
        return next((row[0] for row in self._run(query, seat)), 0)

    def outbox(self) -> list[Entry]:
        return self._entries("rowid IN (SELECT rowid FROM messages WHERE waiting) ORDER BY rowid")

    def own(self) -> list[Entry]:
        return self._entries("file IS NOT NULL ORDER BY rowid")

    def signed(self, hash: bytes) -> bytes:
        return bytes(self._column("signed", hash))

    def file(self, hash: bytes) -> str | None:
        file: str | None = self._column("file", hash)
        return file

    def part(self, name: Literal["ledger", "events"], hash: bytes, kind: type[T]) -> T:
        return msgspec.json.decode(self._column(name, hash) or b"[]", type=kind)

    def memos(self, seat: Seat) -> list[bytes]:
        return [
            row[0] for row in self._run("SELECT memo FROM messages WHERE seat = ? AND memo IS NOT NULL", seat)
        ]

    def _column(self, name: str, hash: bytes) -> Any:
        return self._run(f"SELECT {name} FROM messages WHERE hash = ?", hash)[0][0]

    def _entries(self, where: str, *values: object) -> list[Entry]:
        rows = self._run(f"SELECT hash, kind, shelf, seat, sequence FROM messages WHERE {where}", *values)
        return [Entry(*row) for row in rows]

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def _explain(self, error: sqlite3.DatabaseError) -> PbemError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_BUSY"):
            return TryAgain("Another pbem command is using this match.", "Try again in a moment.")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            return TryAgain(
                f"Cannot use {self.path}: {error}. The match is as it was.",
                "Check that the disk has room and that you may write there, then try again.",
            )
        return PbemError(
            f"{self.path} is damaged: {error}.",
            "Move its folder elsewhere," + Action.RECEIVE("then rebuild the match from all its mail."),
            reason="damaged-match",
        )
