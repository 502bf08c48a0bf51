"""Opening the player's home and match, and asking for what only a person can give."""

import os
import sys

import click

from pbem.app.homes import Home, Match, passphrase_from_environment
from pbem.cli.output import wants_json


def open_home() -> Home:
    return Home(None, ask_passphrase)


def open_match(name: str | None) -> Match:
    return open_home().match(name)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and not wants_json()


def ask_passphrase() -> str:
    if os.environ.get("PBEM_PASSPHRASE") or not can_ask():
        return passphrase_from_environment()
    return str(click.prompt("Passphrase", hide_input=True, err=True))
