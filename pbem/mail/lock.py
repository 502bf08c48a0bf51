"""One pbem at a time mails from a home, so that `watch` and `send` do not both send what waits."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pbem.errors import TryAgain
from pbem.mail.account import mail_folder
from pbem.next_steps import Action

PATIENCE = 180
"""Seconds to wait, which is longer than a silent server is waited for."""


@contextmanager
def sending_alone(home: Path) -> Iterator[None]:
    """SQLite's lock holds between threads and processes on every system, and ends with its holder."""
    path, deadline = mail_folder(home) / "sending.lock", time.monotonic() + PATIENCE
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():  # Closing a file would drop this process's lock on it.
        path.touch()
    with closing(sqlite3.connect(path, timeout=0.2, isolation_level=None)) as lock:
        while not _take(lock):
            if time.monotonic() > deadline:
                raise TryAgain(
                    "Another pbem has been sending mail for a long time.",
                    "Let it finish or stop it," + Action.SEND("then send again."),
                    reason="locked",
                )
        yield


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        # Where there can be no lock, mailing goes on: a file that arrives twice does no harm.
        return error.sqlite_errorcode != sqlite3.SQLITE_BUSY
    return True
