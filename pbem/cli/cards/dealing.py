"""Commands for cards that nobody chooses."""

from typing import TYPE_CHECKING, Literal

import click

from pbem.cli.cards.group import card_command, joined
from pbem.cli.homes import open_match
from pbem.cli.output import say

if TYPE_CHECKING:
    from pbem.app.cards import Want

_waiting = joined(
    click.option("--wait", is_flag=True, help="Keep the move, and go on when the cards come back."),
    click.option("--queue", is_flag=True, help="With a keeper: do not get its dice yet."),
)
_number = click.argument("number", type=int, default=1, metavar="[N]")


@card_command("deal")
@click.argument("deck")
@click.argument("number", type=int, metavar="N")
@click.option("--to", type=click.Choice(("me", "opponent")), help="Deal to one player only.")
@_waiting
def deal_command(
    deck: str,
    number: int,
    to: Literal["me", "opponent"] | None,
    wait: bool,
    queue: bool,
    match_name: str | None,
) -> None:
    """Deal N cards to each player, or from an own deck to its owner."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    dealt = cards.deal(match, deck, number, to)
    conclude_act(match, dealt, cards.collect(match, wait=wait, queue=queue), with_hand=True)


def _asking_command(want: "Want", help: str) -> None:
    @click.argument("deck")
    @_number
    @_waiting
    def command(deck: str, number: int, wait: bool, queue: bool, match_name: str | None) -> None:
        from pbem.app import cards
        from pbem.cli.cards.text import conclude_act

        match = open_match(match_name)
        asked = cards.ask(match, want, deck, number)
        conclude_act(match, asked, cards.collect(match, wait=wait, queue=queue), with_hand=True)

    command.__doc__ = help
    card_command(want)(command)


_asking_command("draw", "Draw N cards into your hand.")
_asking_command("look", "Look at the top N cards, and leave them there.")
_asking_command("flip", "Turn the top N cards face up, onto the discards.")
_asking_command("take-random", "Take N cards of a deck from your opponent's hand, picked by dice.")
_asking_command("discard-random", "Discard N cards of a deck from your hand, picked by dice.")


@card_command("wait")
def wait_command(match_name: str | None) -> None:
    """Get what the cards wait for, and keep the move."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    collected = cards.collect(match, wait=True)
    if not (collected.orders or collected.events):
        say("The cards wait for nothing.")
    conclude_act(match, collected, with_hand=True)


@card_command("decline")
@click.argument("deck")
@click.option("--undo", is_flag=True, help="Unlock them after all.")
def decline_command(deck: str, undo: bool, match_name: str | None) -> None:
    """Do not unlock the cards of a deck that your opponent has asked for. They go back where they were."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.decline(match, deck, undo=undo))


@card_command("allow")
@click.argument("deck")
@click.argument("number", type=int, metavar="N")
def allow_command(deck: str, number: int, match_name: str | None) -> None:
    """Let `pbem watch` deal your opponent N cards of a shared deck, in all. 0 stops it."""
    from pbem.app import cards
    from pbem.cli.cards.text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.allow(match, deck, number))
