"""Every receipt that a keeper has given. None is ever changed or dropped."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pbem.errors import PbemError, TryAgain
from pbem.files import write_file
from pbem.next_steps import Action
from pbem.stamps import file_stamp, is_original

FORMAT = 1

_SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE receipts (book BLOB NOT NULL, number INTEGER NOT NULL, receipt BLOB NOT NULL)",
    "CREATE UNIQUE INDEX by_number ON receipts (book, number)",
    f"PRAGMA user_version = {FORMAT}",
)
_MARKER_TEXT = b"pbem uses this file to notice that the keeper was copied or restored from a backup.\n"
_TALLY_WIDTH = 20


class Stopped(PbemError):
    """The store may lack receipts that were given, so a number could get a second one."""

    reason = "keeper-stopped"


class Store:
    """Beside the database lie two witnesses: a file that no copy is the same as, and a tally of receipts."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "receipts.sqlite"
        self._marker, self._tally = folder / "live", folder / "tally"
        self._has_lost_one = False
        folder.mkdir(0o700, exist_ok=True)
        with self._explained():
            self._db = sqlite3.connect(self._path, timeout=5, isolation_level=None, check_same_thread=False)
        self._run("PRAGMA synchronous = EXTRA")
        with self._transaction():
            version = self._run("PRAGMA user_version")[0][0]
            if version > FORMAT:
                raise PbemError(f"{self._path} is in format {version}, which is newer.", "Upgrade pbem.")
            if not version:
                for statement in _SCHEMA:
                    self._run(statement)
                self._claim()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def serving(self) -> Iterator[None]:
        """All that is added inside is durable once the block has ended, and none of it if that fails."""
        with self._transaction():
            self.check()
            before = self.size
            yield
            size = self.size
        if size > before:
            with suppress(OSError):  # A tally that lags proves less, and does no harm.
                self._tally.touch()
                with self._tally.open("r+b") as file:
                    file.write(b"%*d" % (_TALLY_WIDTH, size))

    def check(self) -> None:
        self._check_whole()
        if not is_original(self._marker, self._fact("live") or ""):
            raise Stopped(
                "This keeper was copied, moved or restored, so it may lack receipts that it has given.",
                "If it was stopped before the copy was made, and no other copy has run since,"
                + Action.CONFIRM_KEEPER("say so.")
                + "Otherwise start a new keeper in a new home, which its matches can appoint.",
            )

    def confirm(self) -> None:
        """Take the word of its owner that this copy is the newest. What is known to be old stays stopped."""
        with self._transaction():
            self._check_whole()
            self._claim()

    def stop(self) -> None:
        """For good: it has been shown a receipt of its own that it lacks."""
        self._has_lost_one = True
        with suppress(TryAgain), self._transaction():
            self._set_fact("lost", "a receipt")

    @property
    def size(self) -> int:
        return int(self._run("SELECT coalesce(max(rowid), 0) FROM receipts")[0][0])

    def count(self, book: bytes) -> int:
        return int(self._run("SELECT coalesce(max(number), 0) FROM receipts WHERE book = ?", book)[0][0])

    def receipt(self, book: bytes, number: int) -> bytes | None:
        rows = self._run("SELECT receipt FROM receipts WHERE book = ? AND number = ?", book, number)
        return bytes(rows[0][0]) if rows else None

    def receipts(self, book: bytes, after: int, most: int) -> tuple[bytes, ...]:
        query = "SELECT receipt FROM receipts WHERE book = ? AND number > ? ORDER BY number LIMIT ?"
        return tuple(row[0] for row in self._run(query, book, after, most))

    def add(self, book: bytes, number: int, receipt: bytes) -> None:
        self._run("INSERT INTO receipts VALUES (?, ?, ?)", book, number, receipt)

    def _check_whole(self) -> None:
        if self._has_lost_one or self._fact("lost") or self._tallied() > self.size:
            raise Stopped(
                "This keeper runs from an old copy: it lacks receipts that it has given. It has stopped.",
                f"Put back the newest {self._path}. If that is lost, "
                "start a new keeper in a new home, which its matches can appoint.",
            )

    def _tallied(self) -> int:
        try:
            return int(self._tally.read_bytes())
        except (FileNotFoundError, ValueError):
            return 0

    def _claim(self) -> None:
        write_file(self._marker, _MARKER_TEXT)
        self._set_fact("live", file_stamp(self._marker))

    def _fact(self, name: str) -> str | None:
        rows = self._run("SELECT value FROM facts WHERE name = ?", name)
        return str(rows[0][0]) if rows else None

    def _set_fact(self, name: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._run("BEGIN IMMEDIATE")
        try:
            yield
            self._run("COMMIT")
        finally:
            if self._db.in_transaction:
                self._run("ROLLBACK")

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise TryAgain(
                f"Cannot use {self._path}: {error}.", "Check that the disk has room and may be written to."
            ) from error
        except sqlite3.DatabaseError as error:
            raise Stopped(
                f"{self._path} is damaged: {error}.",
                "Start a new keeper in a new home, which its matches can appoint.",
            ) from error
