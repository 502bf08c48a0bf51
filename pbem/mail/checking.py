"""Testing an account in both directions, with a message to itself."""

import secrets
import time
from collections.abc import Iterator

from pbem.errors import TryAgain
from pbem.instructions import CHECK_EMAIL
from pbem.mail.account import Account
from pbem.mail.compose import Person, new_message, stamp
from pbem.mail.imap import open_mailbox
from pbem.mail.smtp import send_message

PATIENCE = 60
"""Seconds to wait for the message."""


def check_account(account: Account) -> Iterator[str]:
    """Say each step once it has worked, and raise at the first that does not."""
    me, code = Person("", account.address), secrets.token_hex(4)
    message = new_message(me, me, f"Mail check {code}", CHECK_EMAIL)
    stamp(message)
    with open_mailbox(account) as mailbox:
        manner = "tells of new mail at once" if mailbox.can_idle else "must be asked for new mail"
        yield f"Logged in to {account.imap}, which {manner}."
        send_message(account, message)
        yield f"Sent a message to {account.address} through {account.smtp}."
        deadline = time.monotonic() + PATIENCE
        while not (folder := next((f for f in mailbox.arrival_folders() if mailbox.holds(f, code)), None)):
            if time.monotonic() > deadline:
                raise TryAgain(
                    f"The message has not arrived after {PATIENCE} seconds.",
                    f"Both logins work. Look for 'Mail check {code}' in your mail program: a filter may have "
                    "moved it, or the two servers may not belong to the same account.",
                    reason="not-arrived",
                )
            time.sleep(1)
        yield f"It arrived in {folder}."
