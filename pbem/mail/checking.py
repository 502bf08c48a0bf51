"""Testing an account in both directions, with a message to itself that is then searched for as a turn is."""

import secrets
import time
from collections.abc import Iterator

from pbem.errors import PbemError, TryAgain
from pbem.instructions import CHECK_EMAIL
from pbem.mail.account import Account
from pbem.mail.compose import Person, new_message, stamp
from pbem.mail.imap import INBOX, Mailbox, open_mailbox
from pbem.mail.searches import PASTED_TURN, searches_for_turns
from pbem.mail.smtp import send_message
from pbem.next_steps import Action

PATIENCE = 60
"""Seconds to wait for the message."""
INDEXING = 15
"""And then for a server to index it."""


def check_account(account: Account) -> Iterator[str]:
    """Say each step once it has worked, and raise at the first without which no turn would arrive."""
    me, code = Person("", account.address), secrets.token_hex(4)
    message = new_message(me, me, f"Mail check {code}", CHECK_EMAIL.format(words=PASTED_TURN))
    stamp(message)
    with open_mailbox(account) as mailbox:
        manner = "tells of new mail at once" if mailbox.can_idle else "must be asked for new mail"
        yield f"Logged in to {account.imap}, which {manner}."
        ends = mailbox.ends([*mailbox.arrival_folders(), *mailbox.sent_folders()])
        if INBOX not in ends:
            raise mailbox.troubles[INBOX]
        yield from (f"Warning: {trouble.message}" for trouble in mailbox.troubles.values())
        send_message(account, message)
        yield f"Sent a message to {account.address} through {account.smtp}."
        folder, uid = _await(mailbox, {f: ends[f] for f in mailbox.arrival_folders() if f in ends}, code)
        yield f"It arrived in {folder}."
        yield from _try_searches(mailbox, account, folder, uid)


def _await(mailbox: Mailbox, ends: dict[str, int], code: str) -> tuple[str, int]:
    """The message's folder and UID, found without a search."""
    deadline = time.monotonic() + PATIENCE
    while True:
        for folder, start in ends.items():
            for uid, outline in mailbox.outlines_from(folder, start).items():
                if code in outline.subject:
                    return folder, uid
        if time.monotonic() > deadline:
            raise TryAgain(
                f"The message has not arrived after {PATIENCE} seconds.",
                f"Both logins work. Look for 'Mail check {code}' in your mail program: a filter may have "
                "moved it, or the two servers may not belong to the same account.",
                reason="not-arrived",
            )
        time.sleep(1)


def _try_searches(mailbox: Mailbox, account: Account, folder: str, uid: int) -> Iterator[str]:
    every = failing = searches_for_turns([account.address])
    deadline = time.monotonic() + INDEXING
    while failing := [search for search in failing if not mailbox.finds(folder, search, uid)]:
        if time.monotonic() > deadline:
            break
        time.sleep(1)
    if failing == every:
        raise PbemError(
            f"No search of {account.imap} finds the message, so turns cannot be fetched from there.",
            "Sending works." + Action.RECEIVE("Save your opponent's emails, and take them in by hand."),
            reason="no-search",
        )
    if failing:
        missed = ", ".join(search.finds for search in failing)
        yield f"Warning: some searches are refused or do not find it, so these may be missed: {missed}."
    else:
        yield "Every search for turns finds it."
