"""The group, and what its commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from pbem.cli.output import json_option, match_option

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


@click.group("cards")
def cards_command() -> None:
    """Deal and play secret cards, chits or tiles, where the rules are not checked.

    Neither player can see the other's hand, stack a deck or play a card that they do not hold.
    A CARD is its title, or enough of it to tell it from your others.

    \b
      pbem cards deck Events --from events.txt
      pbem cards deal Events 7 --wait
      pbem cards hand
      pbem cards play Blockade
    """


def card_command(name: str) -> Callable[[Callable[..., None]], click.Command]:
    return lambda function: cards_command.command(name)(match_option(json_option(function)))


def joined(*options: Callable[[F], F]) -> Callable[[F], F]:
    def add(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return add


module_option = click.option("--module", type=PATH, help="Your copy of the module, if it has moved.")
