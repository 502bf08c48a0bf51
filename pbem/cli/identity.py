"""The commands for a player's keys: `init`, `identity`, `trust` and `confirm`."""

import os
from pathlib import Path

import click
import msgspec

from pbem.app import identity
from pbem.app.identity import Keyring
from pbem.cli.completion import PATH
from pbem.cli.homes import ask_passphrase, can_ask, open_home, open_match
from pbem.cli.match_text import conclude
from pbem.cli.output import emit, json_option, match_option, say, say_next, say_table
from pbem.errors import WrongUsage


@click.command("init")
@click.option("--name", required=True, help="What your opponents call you.")
@click.option("--email", required=True, help="The address that you play from.")
@click.option("--passphrase", is_flag=True, help="Lock the keys with a passphrase (or set PBEM_PASSPHRASE).")
@json_option
def init_command(name: str, email: str, passphrase: bool) -> None:
    """Make your identity: the keys that sign your turns."""
    chosen = _new_passphrase("PBEM_PASSPHRASE") if passphrase else os.environ.get("PBEM_PASSPHRASE", "")
    _describe(identity.create_identity(open_home(), name, email, chosen))
    say_next(
        "keep a copy of your keys with `pbem identity backup FILE`. Then start a match with `pbem new`, "
        "or take an invitation with `pbem receive FILE`."
    )


@click.group("identity", invoke_without_command=True)
@json_option
def identity_command() -> None:
    """Show fingerprints; back up, restore or lock your keys."""
    if click.get_current_context().invoked_subcommand is None:
        _describe(identity.keyring_of(open_home()))
        say_next(
            "have your opponent read out their own fingerprint, by phone or in person, "
            "and give it to `pbem trust`. Do the same for them."
        )


@identity_command.command("backup")
@click.argument("file", type=PATH)
@json_option
def _backup(file: Path) -> None:
    """Write your keys to FILE. With it and your mail, every match can be rebuilt."""
    home = open_home()
    file = identity.back_up_identity(home, file)
    emit({"file": str(file)})
    is_locked = identity.keyring_of(home).has_passphrase
    say(f"Wrote {file}." + ("" if is_locked else " It has no passphrase: whoever has it can play as you."))
    say_next("keep it somewhere safe, away from this computer. Never send it to an opponent.")


@identity_command.command("restore")
@click.argument("file", type=PATH)
@json_option
def _restore(file: Path) -> None:
    """Take your keys from a backup."""
    _describe(identity.restore_identity(open_home(), file, ask_passphrase))
    say_next(
        "to rebuild your matches, give `pbem receive` all their mail, sent and received "
        "(or run `pbem mail setup` and `pbem sync`). Then run `pbem confirm`."
    )


@identity_command.command("passphrase")
@click.option("--remove", is_flag=True, help="Do without one.")
@json_option
def _passphrase(remove: bool) -> None:
    """Set or change the passphrase. With no terminal, it is taken from PBEM_NEW_PASSPHRASE."""
    identity.change_passphrase(open_home(), lambda: "" if remove else _new_passphrase("PBEM_NEW_PASSPHRASE"))
    emit({"passphrase": not remove})
    say("Your keys have no passphrase now." if remove else "Your keys have the new passphrase.")
    say_next("make a new backup with `pbem identity backup FILE`: older ones are as they were.")


@identity_command.command("forget")
@click.argument("email")
@json_option
def _forget(email: str) -> None:
    """Drop the keys pinned to an opponent who has made new ones."""
    identity.forget_keys(open_home(), email)
    emit({"forgotten": email})
    say(f"No keys are pinned to {email} now. Matches already begun keep the keys that they began with.")
    say_next("receive their file again, and compare fingerprints.")


@click.command("trust")
@click.argument("fingerprint", nargs=-1, required=True)
@json_option
def trust_command(fingerprint: tuple[str, ...]) -> None:
    """Record the fingerprint that your opponent has read out."""
    contact = identity.trust_fingerprint(open_home(), " ".join(fingerprint))
    emit({"name": contact.name, "email": contact.email, "verified": True})
    say(f"That is the fingerprint of {contact.name} <{contact.email}>, whose keys are now verified.")
    say_next("read them yours, which `pbem identity` shows.")


@click.command("confirm")
@click.option("--force", is_flag=True, help="Drop files of your opponent's that follow no turn here.")
@match_option
@json_option
def confirm_command(force: bool, match_name: str | None) -> None:
    """Make a moved, restored or rebuilt match the one that you play on.

    First give `pbem receive` all that you have sent, and stop using any other copy. A copy that lacks
    one of your turns would sign another in its place, which your opponent's pbem refuses.
    """
    from pbem.app.settling import confirm

    match = open_match(match_name)
    confirm(match, force=force)
    say(f"This is now the live copy of {match.name}.")
    conclude(match)


def _describe(keyring: Keyring) -> None:
    contacts = keyring.opponents
    emit(
        {
            "name": keyring.name,
            "email": keyring.email,
            "fingerprint": keyring.fingerprint,
            "passphrase": keyring.has_passphrase,
            "home": str(keyring.folder),
            "opponents": msgspec.to_builtins(contacts),
        }
    )
    say(f"You are {keyring.name} <{keyring.email}>. Your keys and matches are in {keyring.folder}")
    say(f"Your fingerprint: {keyring.fingerprint}")
    if contacts:
        say("\nOpponents:")
        rows = (
            (c.name, c.email, c.fingerprint, "verified" if c.verified else "unverified") for c in contacts
        )
        say_table(rows, "  ")


def _new_passphrase(variable: str) -> str:
    if chosen := os.environ.get(variable):
        return chosen
    if not can_ask():
        raise WrongUsage("There is no terminal to ask for a passphrase.", f"Put it in {variable}.")
    return str(click.prompt("New passphrase", hide_input=True, confirmation_prompt=True, err=True))
