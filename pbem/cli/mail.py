"""`pbem mail`: setting up an account and testing it."""

from pathlib import Path
from typing import Literal

import click

from pbem.cli.commands import spell
from pbem.cli.completion import PATH
from pbem.cli.homes import can_ask, open_home
from pbem.cli.output import emit, json_option, say, say_next
from pbem.errors import PbemError, WrongUsage
from pbem.mail import secret
from pbem.mail.account import (
    Account,
    load_account,
    parse_server,
    remove_account,
    require_account,
    save_account,
)
from pbem.mail.compose import check_address
from pbem.mail.connection import tls_context
from pbem.mail.providers import provider_of

Source = Literal["keyring", "environment", "password-command", "token-command"]


@click.group("mail")
def mail_command() -> None:
    """Set up and test a mail account, so that pbem sends and fetches turns."""


@mail_command.command("setup")
@click.argument("address", required=False)
@click.option("--imap", metavar="HOST[:PORT]", help="The incoming server, if pbem does not know it.")
@click.option("--smtp", metavar="HOST[:PORT]", help="The outgoing server.")
@click.option("--user", help="The login name, if it is not the address.")
@click.option("--password-command", metavar="COMMAND", help="A command that prints the password.")
@click.option("--password-env", is_flag=True, help=f"Take the password from {secret.VARIABLE}.")
@click.option("--token-command", metavar="COMMAND", help="A command that prints an OAuth token.")
@click.option("--ca-file", type=PATH, help="Trust this certificate, for a private server.")
@json_option
def _setup(
    address: str | None,
    imap: str | None,
    smtp: str | None,
    user: str | None,
    password_command: str | None,
    password_env: bool,
    token_command: str | None,
    ca_file: Path | None,
) -> None:
    """Record how to reach your account. A typed password goes to the system's keyring."""
    home = open_home()
    address = check_address(address or home.identity.email)
    provider = provider_of(address)
    if provider:
        imap, smtp = imap or provider.imap, smtp or provider.smtp
    if not (imap and smtp):
        raise WrongUsage(
            f"pbem does not know the mail servers of {address.rpartition('@')[2]}.",
            "Give them with --imap and --smtp; your provider's help pages or your mail program list them.",
        )
    account = Account(
        address,
        user or address,
        parse_server(imap, "imap"),
        parse_server(smtp, "smtp"),
        _source(password_command, password_env, token_command),
        password_command or token_command or "",
        str(ca_file.absolute()) if ca_file else "",
    )
    tls_context(account)
    if account.provider and not account.uses_token:
        if account.provider.oauth_only:
            raise PbemError(f"{account.provider.name} needs OAuth.", account.provider.advice, reason="login")
        say(spell(account.provider.advice))
    if account.secret == "keyring":
        secret.store_password(account, _ask_password())
    save_account(home.folder, account)
    emit({"address": address, "imap": str(account.imap), "smtp": str(account.smtp), "secret": account.secret})
    say(f"Mail for {address} comes from {account.imap} and goes through {account.smtp}.")
    say_next("test it with `pbem mail check`.")


@mail_command.command("check")
@json_option
def _check() -> None:
    """Send yourself a message and wait for it."""
    from pbem.mail.checking import check_account

    steps = []
    for step in check_account(require_account(open_home().folder)):
        say(step)
        steps.append(step)
    emit({"steps": steps})
    say_next("`pbem send` now mails your turns, and `pbem sync` or `pbem watch` fetches your opponent's.")


@mail_command.command("remove")
@json_option
def _remove() -> None:
    """Forget the account and its password, and go back to sending by hand."""
    folder = open_home().folder
    try:
        if account := load_account(folder):
            secret.forget_password(account)
    except PbemError:
        pass  # Damaged settings can be removed too.
    remove_account(folder)
    emit({"removed": True})
    say("No mail account is set up now.")
    say_next("`pbem send` writes files for you to attach.")


def _source(password_command: str | None, password_env: bool, token_command: str | None) -> Source:
    given: dict[Source, object] = {
        "password-command": password_command,
        "environment": password_env,
        "token-command": token_command,
    }
    chosen = [source for source, value in given.items() if value]
    if chosen[1:]:
        raise WrongUsage("The login can come from one place only.", "Give just one of those options.")
    return chosen[0] if chosen else "keyring"


def _ask_password() -> str:
    if not can_ask():
        raise WrongUsage(
            "There is no terminal to ask for the password.",
            "Give --password-command, --password-env or --token-command.",
        )
    secret.check_keyring()
    return str(click.prompt("Mail password", hide_input=True, err=True))
