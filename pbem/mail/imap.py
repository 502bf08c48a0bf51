"""The account's mailbox. Folders are opened read-only, so no message is changed or marked as read."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from functools import cached_property
from ssl import SSLContext
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from pbem.errors import PbemError
from pbem.mail.account import Account
from pbem.mail.bookmarks import Bookmark, Bookmarks
from pbem.mail.compose import TAG, check_address
from pbem.mail.connection import (
    TIMEOUT,
    busy,
    login_refused,
    network_error,
    no_tls,
    server_words,
    tls_context,
    xoauth2,
)
from pbem.mail.findings import LARGEST
from pbem.mail.secret import fetch_secret

INBOX = "INBOX"

_SIGNS = (("SUBJECT", TAG), ("TEXT", TAG), ("TEXT", ".pbem"), ("TEXT", "BEGIN PBEM"))
_LOOK_BACK = 50
"""The newest messages are searched again next time, since a server may be slow to index them."""
_RECENT = timedelta(days=30)
_PASSING = ("UNAVAILABLE", "INUSE", "LIMIT", "SERVERBUG", "Too many", "socket error", "EOF")
"""Signs that a failed login says nothing about the password."""

# A folder's special use, and the names by which to know it on a server that does not say.
_SENT = (b"\\Sent", "sent", "sent items", "sent messages", "sent mail")
_ARRIVALS = (b"\\Junk", b"\\Archive", b"\\All", "junk", "spam", "bulk", "junk email", "archive", "pbem")


class Mailbox:
    def __init__(self, client: IMAPClient) -> None:
        self._client = client
        self._inbox_searched: tuple[int, int] | None = None

    @property
    def can_idle(self) -> bool:
        return bool(self._client.has_capability("IDLE"))

    def arrival_folders(self) -> list[str]:
        """Where a turn may be by now: the inbox, junk, the archive, or a folder called pbem."""
        return [INBOX, *self._folders_for(_ARRIVALS)]

    def sent_folders(self) -> list[str]:
        return self._folders_for(_SENT)

    def all_folders(self) -> list[str]:
        return list(dict.fromkeys([INBOX, *self._folders]))

    def unseen(self, folder: str, bookmarks: Bookmarks, senders: Sequence[str] = ()) -> Iterator[bytes]:
        """Messages that may hold a turn and are not bookmarked. The server searches; only these are fetched.

        Recent mail from `senders` counts whatever it looks like, since a turn may be zipped or renamed.
        """
        return self._unseen(folder, bookmarks, _signs_of_a_turn(senders), LARGEST)

    def titled(self, subject: str, bookmarks: Bookmarks, largest: int) -> Iterator[bytes]:
        """Messages that have come with these words in their subject, and are not bookmarked."""
        for folder in self.arrival_folders():
            yield from self._unseen(folder, bookmarks, ["SUBJECT", subject], largest)

    def holds(self, folder: str, subject: str) -> bool:
        self._open(folder)
        return bool(self._client.search(["SUBJECT", subject]))

    def keep_sent(self, message: bytes) -> None:
        """Put a copy in the Sent folder, from which a match can be rebuilt."""
        if not self._folders_for(_SENT):
            spaces = self._client.namespace().personal if self._client.has_capability("NAMESPACE") else None
            name = f"{spaces[0][0] if spaces else ''}Sent"
            self._client.create_folder(name)
            self._folders[name] = (b"\\Sent",)
        self._client.append(self._folders_for(_SENT)[0], message, flags=[b"\\Seen"])

    def wait(self, seconds: float) -> None:
        """Return when the inbox changes, or after `seconds` in any case."""
        if not self.can_idle:
            time.sleep(seconds)
        elif self._open(INBOX) == self._inbox_searched:  # Otherwise mail has come since the search.
            self._client.idle()
            self._client.idle_check(seconds)
            self._client.idle_done()
        self.__dict__.pop("_folders", None)

    @cached_property
    def _folders(self) -> dict[str, tuple[bytes | str, ...]]:
        """Each folder's flags, and the last part of its name."""
        return {
            name: (*flags, (name.rpartition(separator.decode())[2] if separator else name).lower())
            for flags, separator, name in self._client.list_folders()
            if not {b"\\noselect", b"\\nonexistent"} & {flag.lower() for flag in flags}
        }

    def _folders_for(self, signs: Sequence[bytes | str]) -> list[str]:
        return list(
            dict.fromkeys(name for sign in signs for name, own in self._folders.items() if sign in own)
        )

    def _open(self, folder: str) -> tuple[int, int]:
        """Open a folder, and give its UIDVALIDITY and the UID of the next message to come."""
        status = self._client.select_folder(folder, readonly=True)
        end = status.get(b"UIDNEXT") or max(self._client.search(["ALL"]), default=0) + 1
        return status.get(b"UIDVALIDITY", 0), end

    def _unseen(self, folder: str, bookmarks: Bookmarks, terms: list[Any], largest: int) -> Iterator[bytes]:
        validity, end = self._open(folder)
        if folder == INBOX:
            self._inbox_searched = validity, end
        mark = bookmarks.of(folder, validity)
        for uid in self._search(mark, terms):
            if message := self._fetch(uid, largest):
                yield message
            mark.taken.append(uid)
        mark.start = max(mark.start, end - _LOOK_BACK)
        mark.taken = [uid for uid in mark.taken if uid >= mark.start]

    def _search(self, mark: Bookmark, terms: list[Any]) -> list[int]:
        found = self._client.search(["UID", f"{mark.start}:*", *terms])
        # `n:*` takes in the last message even when its UID is below n.
        return sorted({uid for uid in found if uid >= mark.start} - set(mark.taken))

    def _fetch(self, uid: int, largest: int) -> bytes | None:
        """A message, cut off just past the size that is searched. None if it has been deleted meanwhile."""
        fields = self._client.fetch([uid], [f"BODY.PEEK[]<0.{largest + 1}>"]).get(uid, {})
        return next((value for key, value in fields.items() if key.startswith(b"BODY[]")), None)


@contextmanager
def open_mailbox(account: Account) -> Iterator[Mailbox]:
    """Log in. A failure of the connection inside the block comes out as a `PbemError`."""
    server, context, secret = account.imap, tls_context(account), fetch_secret(account)
    try:
        client = IMAPClient(
            server.host, server.port, ssl=not server.starttls, ssl_context=context, timeout=TIMEOUT
        )
        try:
            if server.starttls:
                _start_tls(client, account, context)
            _log_in(client, account, secret)
            yield Mailbox(client)
            with suppress(IMAPClientError, OSError):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()
    except IMAPClientAbortError as error:
        raise network_error(server, error) from error
    except IMAPClientError as error:
        raise busy(server, server_words(error)) from error
    except OSError as error:
        if error.filename:  # The disk's fault, not the network's.
            raise
        raise network_error(server, error) from error


def _signs_of_a_turn(senders: Sequence[str]) -> list[Any]:
    terms: list[Any] = [word for sign in _SIGNS for word in ("OR", *sign)]
    del terms[-3]  # The last alternative needs no OR.
    for sender in senders:
        with suppress(PbemError):
            terms = ["OR", ["FROM", check_address(sender), "SINCE", date.today() - _RECENT], *terms]
    return terms


def _start_tls(client: IMAPClient, account: Account, context: SSLContext) -> None:
    try:
        client.starttls(context)
    except CapabilityError as error:
        raise no_tls(account.imap) from error


def _log_in(client: IMAPClient, account: Account, secret: str) -> None:
    try:
        if account.uses_token:
            # A refused token is answered with a challenge, which wants an empty line.
            answers = iter([xoauth2(account, secret)])
            client.sasl_login("XOAUTH2", lambda _: next(answers, ""))
        elif (account.user + secret).isascii():
            client.login(account.user, secret)
        else:
            client.plain_login(account.user, secret)
    except LoginError as error:
        words = server_words(error)
        if any(sign in words for sign in _PASSING):
            raise busy(account.imap, words) from None
        raise login_refused(account, account.imap, words, secret) from None
