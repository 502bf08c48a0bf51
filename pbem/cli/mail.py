"""`pbem mail`: setting up an account and testing it."""

from pathlib import Path

import click

from pbem.app import accounts
from pbem.app.accounts import SecretSource
from pbem.cli.commands import spell
from pbem.cli.completion import PATH
from pbem.cli.homes import can_ask, open_home
from pbem.cli.output import emit, json_option, say, say_next
from pbem.errors import WrongUsage


@click.group("mail")
def mail_command() -> None:
    """Set up and test a mail account, so that pbem sends and fetches turns."""


@mail_command.command("setup")
@click.argument("address", required=False)
@click.option("--imap", metavar="HOST[:PORT]", help="The incoming server, if pbem does not know it.")
@click.option("--smtp", metavar="HOST[:PORT]", help="The outgoing server.")
@click.option("--user", help="The login name, if it is not the address.")
@click.option("--password-command", metavar="COMMAND", help="A command that prints the password.")
@click.option("--password-env", is_flag=True, help=f"Take the password from {accounts.PASSWORD_VARIABLE}.")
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
    source, command = (
        _source(password_command, password_env, token_command),
        password_command or token_command,
    )
    account = accounts.plan_account(
        home, address, imap=imap, smtp=smtp, user=user, source=source, command=command or "", ca_file=ca_file
    )
    if advice := accounts.login_advice(account):
        say(spell(advice))
    accounts.keep_account(home, account, _ask_password() if source == "keyring" else None)
    address = account.address
    emit({"address": address, "imap": str(account.imap), "smtp": str(account.smtp), "secret": account.secret})
    say(f"Mail for {address} comes from {account.imap} and goes through {account.smtp}.")
    say_next("test it with `pbem mail check`.")


@mail_command.command("check")
@json_option
def _check() -> None:
    """Send yourself a message and wait for it."""
    steps = []
    for step in accounts.check_mail(open_home()):
        say(step)
        steps.append(step)
    emit({"steps": steps})
    say_next("`pbem send` now mails your turns, and `pbem sync` or `pbem watch` fetches your opponent's.")


@mail_command.command("remove")
@json_option
def _remove() -> None:
    """Forget the account and its password, and go back to sending by hand."""
    accounts.remove_mail(open_home())
    emit({"removed": True})
    say("No mail account is set up now.")
    say_next("`pbem send` writes files for you to attach.")


def _source(password_command: str | None, password_env: bool, token_command: str | None) -> SecretSource:
    given: dict[SecretSource, object] = {
        "password-command": password_command,
        "environment": password_env,
        "token-command": token_command,
    }
    chosen = [source for source, value in given.items() if value]
    if len(chosen) > 1:
        raise WrongUsage("The login can come from one place only.", "Give just one of those options.")
    return chosen[0] if chosen else "keyring"


def _ask_password() -> str:
    if not can_ask():
        raise WrongUsage(
            "There is no terminal to ask for the password.",
            "Give --password-command, --password-env or --token-command.",
        )
    accounts.check_keyring()
    return str(click.prompt("Mail password", hide_input=True, err=True))
