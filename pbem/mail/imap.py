"""The account's mailbox. Folders are opened read-only, so no message is changed or marked as read."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from ssl import SSLContext
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from pbem.errors import TryAgain
from pbem.mail.account import Account
from pbem.mail.bookmarks import Bookmark, Bookmarks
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
from pbem.mail.searches import OUTLINE_HEADERS, Outline, Search, searches_for_turns
from pbem.mail.secret import fetch_secret
from pbem.next_steps import Action

INBOX = "INBOX"

_OTHERS = ""
"""Stands among the troubles for the list of folders."""
_LOOK_BACK = 50
"""The newest messages are searched again next time, since a server may be slow to index them."""
_AT_ONCE = 200
"""How many outlines are asked for in one command."""
_PASSING = ("UNAVAILABLE", "INUSE", "LIMIT", "SERVERBUG", "Too many", "socket error", "EOF")
"""Signs that a failed login says nothing about the password."""

# A folder's special use, and the names by which to know it on a server that does not say.
_SENT = (b"\\Sent", "sent", "sent items", "sent messages", "sent mail")
_ARRIVALS = (b"\\Junk", b"\\Archive", b"\\All", "junk", "spam", "bulk", "junk email", "archive", "pbem")


class Mailbox:
    """A folder that cannot be read is put in `troubles`, and does not hold up the others."""

    def __init__(self, account: Account) -> None:
        self.troubles: dict[str, TryAgain] = {}
        """By folder, why it was not wholly searched when that was last tried."""
        self._account = account
        self._client = _connect(account)
        self._inbox_searched: tuple[int, int] | None = None

    def close(self, *, politely: bool) -> None:
        if politely:
            with suppress(IMAPClientError, OSError):
                self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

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
        """Messages that may hold a turn and are not bookmarked. Only these are downloaded."""
        return self._unseen(folder, bookmarks, searches_for_turns(senders), LARGEST)

    def titled(self, subject: str, bookmarks: Bookmarks, largest: int) -> Iterator[bytes]:
        """Messages that have come with these words in their subject, and are not bookmarked."""
        for folder in self.arrival_folders():
            yield from self._unseen(folder, bookmarks, [Search(subject, ["SUBJECT", subject])], largest)
        if INBOX in self.troubles:
            raise self.troubles[INBOX]

    def ends(self, folders: Sequence[str]) -> dict[str, int]:
        """For each that opens, the UID of the next message to come."""
        ends = {}
        for folder in folders:
            with self._reading(folder):
                ends[folder] = self._open(folder)[1]
        return ends

    def outlines_from(self, folder: str, start: int) -> dict[int, Outline]:
        return self._outlines(range(start, self._open(folder)[1])[-_AT_ONCE:])

    def finds(self, folder: str, search: Search, uid: int) -> bool:
        self._open(folder)
        return uid in self._search(folder, search, uid)

    def keep_sent(self, message: bytes) -> None:
        """Put a copy in the Sent folder, from which a match can be rebuilt."""
        if not self._folders_for(_SENT) and _OTHERS in self.troubles:
            raise self.troubles[_OTHERS]
        try:
            if not self._folders_for(_SENT):
                has_spaces = self._client.has_capability("NAMESPACE")
                spaces = self._client.namespace().personal if has_spaces else None
                name = f"{spaces[0][0] if spaces else ''}Sent"
                self._client.create_folder(name)
                self._folders[name] = (b"\\Sent",)
            self._client.append(self._folders_for(_SENT)[0], message, flags=[b"\\Seen"])
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            problem = f"{self._account.imap} will not keep a copy in your sent mail: {server_words(error)}"
            hint = "Check that the mailbox has room." + Action.SYNC("The copy waits for the next try.")
            raise TryAgain(problem, hint, reason="server-busy") from error

    def wait(self, seconds: float) -> None:
        """Return when the inbox changes, or after `seconds` in any case."""
        if not self.can_idle or INBOX in self.troubles:
            time.sleep(seconds)
        elif self._open(INBOX) == self._inbox_searched:  # Otherwise mail has come since the search.
            self._client.idle()
            self._client.idle_check(seconds)
            self._client.idle_done()
        self.__dict__.pop("_folders", None)

    @cached_property
    def _folders(self) -> dict[str, tuple[bytes | str, ...]]:
        """Each folder's flags, and the last part of its name."""
        listed = []
        with self._reading(_OTHERS):
            listed = self._client.list_folders()
        return {
            name: (*flags, (name.rpartition(separator.decode())[2] if separator else name).lower())
            for flags, separator, name in listed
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

    @contextmanager
    def _reading(self, folder: str) -> Iterator[None]:
        """Note a failure, which ends the block. Some servers hang up or fall silent on a folder."""
        self.troubles.pop(folder, None)
        try:
            yield
        except (IMAPClientAbortError, OSError) as error:
            self.close(politely=False)
            self._client = _connect(self._account)
            self._note(folder, "was not searched, since the connection was lost there", error)
        except (IMAPClientError, ValueError) as error:  # The second for a reply that cannot be decoded.
            self._note(folder, "was not searched", error)

    def _note(self, folder: str, what: str, error: Exception) -> None:
        name = "Mail outside the inbox" if folder == _OTHERS else f"The folder {folder}"
        hint = Action.SYNC("Try again later.") + Action.RECEIVE("Meanwhile, take in by hand what is there.")
        trouble = TryAgain(f"{name} {what}: {server_words(error)}", hint, reason="server-busy")
        self.troubles.setdefault(folder, trouble)

    def _unseen(
        self, folder: str, bookmarks: Bookmarks, searches: Sequence[Search], largest: int
    ) -> Iterator[bytes]:
        """The bookmark moves on only past what has been searched in every way."""
        with self._reading(folder):
            validity, end = self._open(folder)
            if folder == INBOX:
                self._inbox_searched = validity, end
            mark = bookmarks.of(folder, validity)
            for uid in self._wanted(folder, mark, searches):
                with self._unless_refused(folder, "has a message that could not be downloaded"):
                    if message := self._fetch(uid, largest):
                        yield message
                    mark.taken.append(uid)
            if folder not in self.troubles:
                mark.start = max(mark.start, end - _LOOK_BACK)
                mark.taken = [uid for uid in mark.taken if uid >= mark.start]

    @contextmanager
    def _unless_refused(self, folder: str, what: str) -> Iterator[None]:
        try:
            yield
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            self._note(folder, what, error)

    def _wanted(self, folder: str, mark: Bookmark, searches: Sequence[Search]) -> list[int]:
        sure: set[int] = set()
        loose: set[int] = set()
        for search in searches:
            (loose if search.is_loose else sure).update(self._search(folder, search, mark.start))
        doubtful = sorted(loose - sure - set(mark.taken))
        for start in range(0, len(doubtful), _AT_ONCE):
            outlines = self._outlines(batch := doubtful[start : start + _AT_ONCE])
            sure.update(uid for uid in batch if uid not in outlines or outlines[uid].may_hold_a_turn)
        return sorted(sure - set(mark.taken))

    def _search(self, folder: str, search: Search, start: int) -> list[int]:
        found = []
        with self._unless_refused(folder, f"could not be searched for {search.finds}"):
            try:
                found = self._client.search(["UID", f"{start}:*", *search.terms])
            except IMAPClientAbortError:
                raise
            except IMAPClientError:  # It may take one term at a time.
                found = self._client.search(search.terms)
        # `n:*` takes in the last message even when its UID is below n.
        return [uid for uid in found if uid >= start]

    def _outlines(self, uids: Sequence[int]) -> dict[int, Outline]:
        """Those that the server will give."""
        try:
            found = self._client.fetch(
                list(uids), [f"BODY.PEEK[HEADER.FIELDS ({OUTLINE_HEADERS})]", "BODYSTRUCTURE"]
            )
        except IMAPClientAbortError:
            raise
        except (IMAPClientError, ValueError, RecursionError):
            return {}
        return {
            uid: Outline(_body(fields), repr(fields.get(b"BODYSTRUCTURE"))) for uid, fields in found.items()
        }

    def _fetch(self, uid: int, largest: int) -> bytes:
        """A message, cut off just past the size that is searched. Nothing if it has just been deleted."""
        return _body(self._client.fetch([uid], [f"BODY.PEEK[]<0.{largest + 1}>"]).get(uid, {}))


@contextmanager
def open_mailbox(account: Account) -> Iterator[Mailbox]:
    """Log in. A failure of the connection inside the block comes out as a `PbemError`."""
    try:
        mailbox, has_ended_well = Mailbox(account), False
        try:
            yield mailbox
            has_ended_well = True
        finally:
            mailbox.close(politely=has_ended_well)
    except IMAPClientAbortError as error:
        raise network_error(account.imap, error) from error
    except IMAPClientError as error:
        raise busy(account.imap, server_words(error)) from error
    except OSError as error:
        if error.filename:  # The disk's fault, not the network's.
            raise
        raise network_error(account.imap, error) from error


def _connect(account: Account) -> IMAPClient:
    server, context, secret = account.imap, tls_context(account), fetch_secret(account)
    client = IMAPClient(
        server.host, server.port, ssl=not server.starttls, ssl_context=context, timeout=TIMEOUT
    )
    try:
        if server.starttls:
            _start_tls(client, account, context)
        _log_in(client, account, secret)
    except BaseException:
        with suppress(OSError):
            client.shutdown()
        raise
    return client


def _body(fields: Mapping[bytes, Any]) -> bytes:
    return next((value or b"" for key, value in fields.items() if key.startswith(b"BODY[")), b"")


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
