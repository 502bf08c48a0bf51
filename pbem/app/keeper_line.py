"""Reaching a keeper, at its URL or through the player's mail account."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pbem.errors import PbemError
from pbem.files import write_file
from pbem.keeper.addresses import checked_url, is_url
from pbem.keeper.calls import LARGEST_REPLY
from pbem.keeper.client import KeeperSilent, Line, introduce
from pbem.match.people import checked_address
from pbem.next_steps import Action, NextStep
from pbem.protocol.messages import Keeper

MAIL_SECONDS = 120.0
"""How long a person is kept waiting for a reply by mail. It is found later all the same."""

_MAIL_AGAIN = 300
_LOOK_AGAIN = 2.0


def find_keeper(home: Path, address: str) -> Keeper:
    """Ask an address that the player has named whose keeper it is."""
    address = _checked(address)
    try:
        return introduce(address, line_to(home, address))
    except KeeperSilent as error:
        if not error.next_step.actions:
            error.next_step = NextStep.of("Check the address, and that the keeper is running.")
        raise


def line_to(home: Path, address: str, *, wait: bool = True) -> Line:
    """The address may be the opponent's word. An unusable one is a keeper that never answers."""
    try:
        _checked(address)
    except PbemError as error:
        return partial(_no_line, error)
    if is_url(address):
        from pbem.keeper.web import call_by_url

        return partial(call_by_url, address)
    return partial(_call_by_mail, home, address, MAIL_SECONDS if wait else 0)


def _checked(address: str) -> str:
    return checked_url(address) if is_url(address) or "@" not in address else checked_address(address)


def _no_line(error: PbemError, _call: bytes) -> Iterator[bytes]:
    raise KeeperSilent(
        f"The dice keeper cannot be reached. {error.message}",
        Action.PROPOSE("Ask to appoint another.", "keeper ADDRESS"),
    )


def _call_by_mail(home: Path, address: str, seconds: float, call: bytes) -> Iterator[bytes]:
    """The replies that are there already, and then any that come in time."""
    from pbem.mail import keeper_mail
    from pbem.mail.account import load_account, mail_folder
    from pbem.mail.bookmarks import Bookmarks
    from pbem.mail.imap import open_mailbox
    from pbem.mail.smtp import send_message

    account = load_account(home)
    if account is None:
        raise KeeperSilent(
            f"The dice keeper at {address} is reached by mail, and you have no mail account in pbem.",
            Action.SET_UP_MAIL("Add one."),
        )
    id, read = keeper_mail.call_id(call), Bookmarks(home, account, "unsaved")
    sent = mail_folder(home) / "keeper-calls" / id
    deadline = time.monotonic() + seconds
    try:
        with open_mailbox(account) as mailbox:

            def replies() -> list[bytes]:
                emails = mailbox.titled(id, read, 2 * LARGEST_REPLY)
                notes = (keeper_mail.read_note(email, keeper_mail.REPLY) for email in emails)
                return [note.data for note in notes if note]

            yield from replies()
            if not _is_recent(sent):
                send_message(account, keeper_mail.call_message(account.address, address, call))
                _note_sent(sent)
            while (left := deadline - time.monotonic()) > 0:
                mailbox.wait(min(left, _LOOK_AGAIN))
                if new := replies():
                    yield from new
                    return
    except PbemError as error:
        raise KeeperSilent(
            f"The dice keeper at {address} cannot be reached. {error.message}", error.next_step
        ) from error


def _is_recent(note: Path) -> bool:
    try:
        return 0 <= time.time() - note.stat().st_mtime < _MAIL_AGAIN
    except FileNotFoundError:
        return False


def _note_sent(note: Path) -> None:
    write_file(note, b"")
    for other in note.parent.iterdir():
        if not _is_recent(other):
            other.unlink(missing_ok=True)
