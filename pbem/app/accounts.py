"""Setting up, testing and removing the mail account."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pbem.errors import PbemError, WrongUsage
from pbem.mail import secret
from pbem.mail.account import (
    Account,
    SecretSource,
    load_account,
    parse_server,
    remove_account,
    require_account,
    save_account,
)
from pbem.mail.compose import check_address
from pbem.mail.connection import tls_context
from pbem.mail.providers import provider_of
from pbem.mail.secret import VARIABLE as PASSWORD_VARIABLE
from pbem.mail.secret import check_keyring
from pbem.match.home import Home
from pbem.next_steps import Action, NextStep

__all__ = [
    "PASSWORD_VARIABLE",
    "Account",
    "SecretSource",
    "account_of",
    "check_keyring",
    "check_mail",
    "keep_account",
    "login_advice",
    "plan_account",
    "provider_advice",
    "remove_mail",
]


def plan_account(
    home: Home,
    address: str | None = None,
    *,
    imap: str | None = None,
    smtp: str | None = None,
    user: str | None = None,
    source: SecretSource = "keyring",
    command: str = "",
    ca_file: Path | None = None,
) -> Account:
    """Check the settings, and fill in those of a known provider. Nothing is saved until `keep_account`."""
    address = check_address(address or home.identity.email)
    if provider := provider_of(address):
        imap, smtp = imap or provider.imap, smtp or provider.smtp
    if not (imap and smtp):
        raise WrongUsage(
            f"pbem does not know the mail servers of {address.rpartition('@')[2]}.",
            Action.SET_SERVERS("Name them;") + "your provider's help pages or your mail program list them.",
        )
    servers = parse_server(imap, "imap"), parse_server(smtp, "smtp")
    certificates = str(ca_file.absolute()) if ca_file else ""
    account = Account(address, user or address, *servers, source, command, certificates)
    tls_context(account)
    if account.provider and account.provider.oauth_only and not account.uses_token:
        raise PbemError(f"{account.provider.name} needs OAuth.", account.provider.advice, reason="login")
    return account


def login_advice(account: Account) -> NextStep:
    """What its provider wants done before the first login, if anything."""
    return NextStep.of(account.provider.advice if account.provider and not account.uses_token else "")


def provider_advice(address: str) -> NextStep | None:
    """The same before anything is set up, or None if the provider's servers are not known."""
    provider = provider_of(address)
    return NextStep.of(provider.advice) if provider else None


def account_of(home: Home) -> Account | None:
    return load_account(home.folder)


def keep_account(home: Home, account: Account, password: str | None = None) -> None:
    """Save the settings, and put a `password` in the system's keyring."""
    if password is not None:
        secret.store_password(account, password)
    save_account(home.folder, account)


def check_mail(home: Home) -> Iterator[str]:
    """Mail the account a message and wait for it, saying each step once it has worked."""
    from pbem.mail.checking import check_account

    return check_account(require_account(home.folder))


def remove_mail(home: Home) -> None:
    with suppress(PbemError):  # Damaged settings can be removed too.
        if account := load_account(home.folder):
            secret.forget_password(account)
    remove_account(home.folder)
