"""The password or token of an account, fetched afresh for each login."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pbem.errors import PbemError, TryAgain
from pbem.files import decode_text
from pbem.mail.account import Account
from pbem.next_steps import Action, Hint

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

VARIABLE = "PBEM_MAIL_PASSWORD"

_SERVICE = "pbem"
_WITHOUT_KEYRING = Action.SET_PASSWORD_COMMAND(
    "Name a command that prints the password,"
) + Action.SET_PASSWORD_VARIABLE(f"or have it taken from {VARIABLE}.")
_PATIENCE = 120
"""Seconds allowed to a command, which may have to ask for a passphrase."""


def fetch_secret(account: Account) -> str:
    hint: Hint
    if account.secret == "environment":
        secret = os.environ.get(VARIABLE)
        problem = f"{VARIABLE} is not set."
        hint = "Set it to your mail password," + Action.SET_UP_MAIL("or set the account up again.")
    elif account.secret == "keyring":
        with _keyring() as keyring:
            secret = keyring.get_password(_SERVICE, account.address)
        problem = f"The keyring has no password for {account.address}."
        hint = Action.SET_UP_MAIL("Set the account up again.")
    else:
        secret = _run(account.command)
        problem, hint = f"Your {account.secret} printed nothing.", "Run it yourself to see why."
    if not secret:
        raise PbemError(problem, hint, reason="no-secret")
    if not secret.isprintable():
        raise PbemError("The mail password has a control character in it.", hint, reason="no-secret")
    return secret


def check_keyring() -> None:
    """Refuse before a password is asked for, if there is nowhere to keep it."""
    with _keyring():
        pass


def store_password(account: Account, password: str) -> None:
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, account.address, password)


def forget_password(account: Account) -> None:
    if account.secret == "keyring":
        with suppress(PbemError), _keyring() as keyring:
            keyring.delete_password(_SERVICE, account.address)


@contextmanager
def _keyring() -> Iterator["KeyringBackend"]:
    import keyring

    try:
        chosen = keyring.get_keyring()
        # Backends below priority 1 are the ones that keep nothing, or keep it in the clear.
        backend = next((b for b in getattr(chosen, "backends", [chosen]) if b.priority >= 1), None)
        if backend is not None:
            yield backend
            return
    except Exception as error:  # Each system's keyring has errors of its own.
        hint = "Unlock it, or do without it." + _WITHOUT_KEYRING
        raise TryAgain(f"The system keyring cannot be used: {error}", hint, reason="keyring") from error
    raise PbemError(
        "This computer has no keyring to keep a password in.",
        _WITHOUT_KEYRING,
        reason="keyring",
    )


def _run(command: str) -> str:
    """The first line that the player's own command prints. Its output appears in no message."""
    hint = "Run it yourself to see why," + Action.SET_UP_MAIL("or change it.")
    try:
        done = subprocess.run(
            command, shell=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, timeout=_PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise TryAgain("The command for your mail login did not finish.", hint, reason="no-secret") from None
    if done.returncode:
        problem = f"The command for your mail login failed with exit code {done.returncode}."
        raise TryAgain(problem, hint, reason="no-secret")
    return next(iter(decode_text(done.stdout).splitlines()), "")
