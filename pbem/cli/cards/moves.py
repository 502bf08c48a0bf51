"""Commands for cards that the player chooses."""

from typing import TYPE_CHECKING

import click

from pbem.cli.cards.group import card_command, joined
from pbem.cli.homes import open_match
from pbem.cli.output import typed_text
from pbem.errors import WrongUsage
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.app.cards import Place, Verb

_PLACES = ("hand", "table", "discards", "removed", "top", "opponent")

_deck = click.option("--deck", metavar="DECK", help="Which deck, if several have such a card.")
_which = joined(
    _deck, click.option("--pile", type=click.Choice(_PLACES), help="Where it is, if several piles have one.")
)
_card = click.argument("card", nargs=-1, required=True)
_face_down = click.option("--face-down", is_flag=True, help="Without showing it.")


def _move(
    match_name: str | None,
    verb: "Verb",
    card: tuple[str, ...],
    deck: str | None,
    pile: "Place | None",
    *,
    face_down: bool = False,
) -> None:
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    conclude_act(
        match, cards.move(match, verb, typed_text(*card), deck=deck, place=pile, face_down=face_down)
    )


@card_command("play")
@_card
@_which
def play_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Play a card face up. It goes to the discards."""
    _move(match_name, "play", card, deck, pile)


@card_command("lay")
@_card
@_deck
@click.option("--face-up", is_flag=True, help="For a card that stays in play.")
def lay_command(card: tuple[str, ...], deck: str | None, face_up: bool, match_name: str | None) -> None:
    """Lay a card face down on your table, as for a headline."""
    _move(match_name, "lay", card, deck, None, face_down=not face_up)


@card_command("reveal")
@click.argument("card", nargs=-1)
@_deck
@click.option("--keep", is_flag=True, help="Leave it on your table.")
def reveal_command(card: tuple[str, ...], deck: str | None, keep: bool, match_name: str | None) -> None:
    """Turn up a card that you laid face down, and play it."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.reveal(match, typed_text(*card), deck=deck, keep=keep))


@card_command("discard")
@_card
@_which
@_face_down
def discard_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", face_down: bool, match_name: str | None
) -> None:
    """Discard a card without playing it."""
    _move(match_name, "discard", card, deck, pile, face_down=face_down)


@card_command("remove")
@_card
@_which
@_face_down
def remove_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", face_down: bool, match_name: str | None
) -> None:
    """Remove a card from the game.

    It may be in your hand, on your table or in the discards.
    """
    _move(match_name, "remove", card, deck, pile, face_down=face_down)


@card_command("show")
@click.argument("card", nargs=-1)
@click.option("--hand", "whole_hand", is_flag=True, help="Show your whole hand.")
@_which
def show_command(
    card: tuple[str, ...], whole_hand: bool, deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Show your opponent a card, and leave it where it is."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    if whole_hand == bool(card):
        raise WrongUsage("Name a card, or give --hand.", Action.SEE_HAND("See your own cards."))
    if card:
        _move(match_name, "show", card, deck, pile)
    else:
        match = open_match(match_name)
        conclude_act(match, cards.show_hand(match, deck))


@card_command("give")
@_card
@_deck
def give_command(card: tuple[str, ...], deck: str | None, match_name: str | None) -> None:
    """Give your opponent a card from your hand."""
    _move(match_name, "give", card, deck, None)


@card_command("take")
@_card
@_which
def take_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Take a card that you can see into your hand.

    It may be a discard, a top card that you have looked at, or one that your opponent has shown.
    """
    _move(match_name, "take", card, deck, pile, face_down=True)


@card_command("return")
@_card
@_which
def return_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Shuffle a card back into its deck, without showing it."""
    _move(match_name, "return", card, deck, pile, face_down=True)
