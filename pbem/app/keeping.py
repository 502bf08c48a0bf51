"""Being a dice keeper, as this home's identity."""

import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.errors import PbemError
from pbem.keeper.calls import LARGEST_CALL, Reply, encode, read_call
from pbem.keeper.limits import BY_MAIL, Limits
from pbem.keeper.service import Service
from pbem.keeper.store import Store
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Keeper

if TYPE_CHECKING:
    from pbem.app.watching import Outage
    from pbem.mail.imap import Mailbox

__all__ = ["BY_MAIL", "Answered", "Limits", "MailKeeper", "WebKeeper", "confirm_keeper", "throwaway_keeper"]

LOOPBACK = "127.0.0.1"

Tell = Callable[[PbemError], None]
"""Hears of trouble with the keeper's store, while it goes on refusing callers."""


class WebKeeper:
    """It listens from the moment that it is made."""

    def __init__(self, home: Home, host: str, port: int, limits: Limits, tell: Tell = lambda _: None) -> None:
        from pbem.keeper.server import Server, listen

        self._store, service = _open(home, limits, tell)
        listener = listen(host, port)
        name = f"[{host}]" if ":" in host else host
        self.keeper = Keeper(service.name, service.keys, f"http://{name}:{listener.getsockname()[1]}")
        self.receipts = self._store.size
        self._server = Server(service, listener)

    def run(self) -> None:
        with closing(self._store):
            self._server.run()

    @contextmanager
    def in_background(self) -> Iterator[Keeper]:
        with closing(self._store), self._server.in_background():
            yield self.keeper


@dataclass(frozen=True)
class Answered:
    """One call that came by mail."""

    caller: str
    refusal: str
    fault: PbemError | None
    """Why the reply could not be mailed. The caller asks again, and gets the same."""


class MailKeeper:
    def __init__(self, home: Home, limits: Limits, tell: Tell) -> None:
        from pbem.mail.account import require_account

        self._home, self._account = home, require_account(home.folder)
        self._store, self._service = _open(home, limits, tell)
        self.keeper = Keeper(self._service.name, self._service.keys, self._account.address)
        self.receipts = self._store.size

    def watch(self, interval: float) -> "Generator[Answered | Outage, None, None]":
        from pbem.app.watching import BackOff, keep_watching

        back_off = BackOff()

        def rounds(mailbox: "Mailbox") -> Iterator[Answered]:
            while True:
                yield from self._answer_new(mailbox)
                back_off.reset()
                mailbox.wait(interval)

        with closing(self._store):
            yield from keep_watching(self._account, rounds, back_off)

    def _answer_new(self, mailbox: "Mailbox") -> Iterator[Answered]:
        """Only a well-formed call gets a reply, and only its sender does."""
        from pbem.mail import keeper_mail
        from pbem.mail.bookmarks import Bookmarks
        from pbem.mail.smtp import send_message

        bookmarks = Bookmarks(self._home.folder, self._account, "keeper-bookmarks")
        for email in mailbox.titled(keeper_mail.CALL, bookmarks, 16 * LARGEST_CALL):
            note = keeper_mail.read_note(email, keeper_mail.CALL)
            call = read_call(note.data) if note else None
            if note is None or call is None or isinstance(call, Reply):
                continue
            if not self._service.admits(note.sender.lower()):
                yield Answered(note.sender, "It calls too often, and gets no reply.", None)
                continue
            (reply,) = self._service.answer([(call, note.sender.lower())])
            try:
                send_message(
                    self._account, keeper_mail.reply_message(self._account.address, note, encode(reply))
                )
            except PbemError as error:
                if error.reason == "login":
                    raise
                yield Answered(note.sender, reply.message, error)
            else:
                yield Answered(note.sender, reply.message, None)
        bookmarks.save()


def confirm_keeper(home: Home) -> None:
    """Vouch that a keeper which was moved or copied has every receipt that it ever gave."""
    home.require_identity()
    with closing(Store(home.folder / "keeper")) as store:
        store.confirm()


@contextmanager
def throwaway_keeper() -> Iterator[Keeper]:
    """One on loopback, with a new identity, for as long as the block runs."""
    with tempfile.TemporaryDirectory(prefix="pbem-", ignore_cleanup_errors=True) as folder:
        home = Home(Path(folder))
        home.adopt(Identity.create("Demo keeper", "keeper@example.org", Secret()))
        unhurried = Limits(burst=10**9, receipts_a_day=10**9)
        with WebKeeper(home, LOOPBACK, 0, unhurried).in_background() as keeper:
            yield keeper


def _open(home: Home, limits: Limits, tell: Tell) -> tuple[Store, Service]:
    secret = home.unlock()
    store = Store(home.folder / "keeper")
    store.check()
    return store, Service(secret, home.identity.name, store, limits, tell)
