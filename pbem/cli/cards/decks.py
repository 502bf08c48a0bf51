"""Commands that make and shuffle decks."""

from pathlib import Path
from typing import Literal

import click

from pbem.cli.cards.group import PATH, card_command, joined, module_option
from pbem.cli.homes import open_match
from pbem.cli.output import typed_text
from pbem.errors import WrongUsage

_sources = joined(
    click.option("--from", "file", type=PATH, metavar="FILE", help="A text file with a title on each line."),
    click.option(
        "--from-module",
        "module_decks",
        metavar="DECK",
        multiple=True,
        help="One of the module's. Repeatable.",
    ),
    click.option("--without", metavar="TITLE", multiple=True, help="Leave this card out. Repeatable."),
    module_option,
)


@card_command("deck")
@click.argument("name")
@_sources
@click.option("--own", is_flag=True, help="Only you draw from it.")
@click.option("--theirs", is_flag=True, help="Only your opponent draws from it.")
def deck_command(
    name: str,
    file: Path | None,
    module_decks: tuple[str, ...],
    without: tuple[str, ...],
    module: Path | None,
    own: bool,
    theirs: bool,
    match_name: str | None,
) -> None:
    """Declare a deck, and shuffle it. Both players draw from it, unless you say whose it is."""
    from pbem.app import card_lists, cards
    from pbem.cli.cards.text import conclude_act

    if own and theirs:
        raise WrongUsage("A deck cannot be both --own and --theirs.", "For a shared deck, give neither.")
    match = open_match(match_name)
    faces = card_lists.leave_out(card_lists.read_faces(match, file, module_decks, module), without)
    owner: Literal["me", "opponent"] | None = "me" if own else "opponent" if theirs else None
    conclude_act(match, cards.declare(match, typed_text(name), faces, owner))


@card_command("add")
@click.argument("deck")
@_sources
@click.option("--with-discards", is_flag=True, help="Shuffle the discards back in too.")
def add_command(
    deck: str,
    file: Path | None,
    module_decks: tuple[str, ...],
    without: tuple[str, ...],
    module: Path | None,
    with_discards: bool,
    match_name: str | None,
) -> None:
    """Shuffle new cards into a deck."""
    from pbem.app import card_lists, cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    faces = card_lists.leave_out(card_lists.read_faces(match, file, module_decks, module), without)
    conclude_act(match, cards.add(match, deck, faces, with_discards=with_discards))


@card_command("reshuffle")
@click.argument("deck")
@click.option("--without-discards", is_flag=True, help="Shuffle only what is left to draw.")
def reshuffle_command(deck: str, without_discards: bool, match_name: str | None) -> None:
    """Shuffle the discards back into a deck."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.reshuffle(match, deck, with_discards=not without_discards))
