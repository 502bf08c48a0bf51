"""`pbem cards`. The work is imported as a command runs, so that `pbem --help` loads no cryptography."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click

from pbem.app.status import status_of
from pbem.cli.homes import open_match
from pbem.cli.output import emit, json_option, match_option, say, say_next, typed_text
from pbem.errors import WrongUsage
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.app.cards import Place, Verb, Want

F = TypeVar("F", bound=Callable[..., Any])

_PATH = click.Path(path_type=Path)
_PLACES = ("hand", "table", "discards", "removed", "top", "opponent")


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


def _command(name: str) -> Callable[[Callable[..., None]], click.Command]:
    return lambda function: cards_command.command(name)(match_option(json_option(function)))


def _options(*options: Callable[[F], F]) -> Callable[[F], F]:
    def add(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return add


_module = click.option("--module", type=_PATH, help="Your copy of the module, if it has moved.")
_sources = _options(
    click.option("--from", "file", type=_PATH, metavar="FILE", help="A text file with a title on each line."),
    click.option(
        "--from-module",
        "module_decks",
        metavar="DECK",
        multiple=True,
        help="One of the module's. Repeatable.",
    ),
    click.option("--without", metavar="TITLE", multiple=True, help="Leave this card out. Repeatable."),
    _module,
)
_waiting = _options(
    click.option("--wait", is_flag=True, help="Keep the move, and go on when the cards come back."),
    click.option("--queue", is_flag=True, help="With a keeper: do not get its dice yet."),
)
_deck = click.option("--deck", metavar="DECK", help="Which deck, if several have such a card.")
_which = _options(
    _deck, click.option("--pile", type=click.Choice(_PLACES), help="Where it is, if several piles have one.")
)
_card = click.argument("card", nargs=-1, required=True)
_face_down = click.option("--face-down", is_flag=True, help="Without showing it.")
_number = click.argument("number", type=int, default=1, metavar="[N]")


# Decks


@_command("deck")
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
    from pbem.cli.cards_text import conclude_act

    if own and theirs:
        raise WrongUsage("A deck cannot be both --own and --theirs.", "For a shared deck, give neither.")
    match = open_match(match_name)
    faces = card_lists.leave_out(card_lists.read_faces(match, file, module_decks, module), without)
    owner: Literal["me", "opponent"] | None = "me" if own else "opponent" if theirs else None
    conclude_act(match, cards.declare(match, typed_text(name), faces, owner))


@_command("add")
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
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    faces = card_lists.leave_out(card_lists.read_faces(match, file, module_decks, module), without)
    conclude_act(match, cards.add(match, deck, faces, with_discards=with_discards))


@_command("reshuffle")
@click.argument("deck")
@click.option("--without-discards", is_flag=True, help="Shuffle only what is left to draw.")
def reshuffle_command(deck: str, without_discards: bool, match_name: str | None) -> None:
    """Shuffle the discards back into a deck."""
    from pbem.app import cards
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.reshuffle(match, deck, with_discards=not without_discards))


@_command("allow")
@click.argument("deck")
@click.argument("number", type=int, metavar="N")
def allow_command(deck: str, number: int, match_name: str | None) -> None:
    """Let `pbem watch` deal your opponent N cards of a shared deck, in all. 0 stops it."""
    from pbem.app import cards
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.allow(match, deck, number))


# Cards that nobody chooses


@_command("deal")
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
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    dealt = cards.deal(match, deck, number, to)
    conclude_act(match, dealt, cards.collect(match, wait=wait, queue=queue), with_hand=True)


def _asking_command(want: "Want", help: str) -> None:
    @click.argument("deck")
    @_number
    @_waiting
    def command(deck: str, number: int, wait: bool, queue: bool, match_name: str | None) -> None:
        from pbem.app import cards
        from pbem.cli.cards_text import conclude_act

        match = open_match(match_name)
        asked = cards.ask(match, want, deck, number)
        conclude_act(match, asked, cards.collect(match, wait=wait, queue=queue), with_hand=True)

    command.__doc__ = help
    _command(want)(command)


_asking_command("draw", "Draw N cards into your hand.")
_asking_command("look", "Look at the top N cards, and leave them there.")
_asking_command("flip", "Turn the top N cards face up, onto the discards.")
_asking_command("take-random", "Take N cards of a deck from your opponent's hand, picked by dice.")
_asking_command("discard-random", "Discard N cards of a deck from your hand, picked by dice.")


@_command("wait")
def wait_command(match_name: str | None) -> None:
    """Get what the cards wait for, and keep the move."""
    from pbem.app import cards
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    collected = cards.collect(match, wait=True)
    if not (collected.orders or collected.events):
        say("The cards wait for nothing.")
    conclude_act(match, collected, with_hand=True)


# Cards that the player chooses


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
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    conclude_act(
        match, cards.move(match, verb, typed_text(*card), deck=deck, place=pile, face_down=face_down)
    )


@_command("play")
@_card
@_which
def play_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Play a card face up. It goes to the discards."""
    _move(match_name, "play", card, deck, pile)


@_command("lay")
@_card
@_deck
@click.option("--face-up", is_flag=True, help="For a card that stays in play.")
def lay_command(card: tuple[str, ...], deck: str | None, face_up: bool, match_name: str | None) -> None:
    """Lay a card face down on your table, as for a headline."""
    _move(match_name, "lay", card, deck, None, face_down=not face_up)


@_command("reveal")
@click.argument("card", nargs=-1)
@_deck
@click.option("--keep", is_flag=True, help="Leave it on your table.")
def reveal_command(card: tuple[str, ...], deck: str | None, keep: bool, match_name: str | None) -> None:
    """Turn up a card that you laid face down, and play it."""
    from pbem.app import cards
    from pbem.cli.cards_text import conclude_act

    match = open_match(match_name)
    conclude_act(match, cards.reveal(match, typed_text(*card), deck=deck, keep=keep))


@_command("discard")
@_card
@_which
@_face_down
def discard_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", face_down: bool, match_name: str | None
) -> None:
    """Discard a card without playing it."""
    _move(match_name, "discard", card, deck, pile, face_down=face_down)


@_command("remove")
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


@_command("show")
@click.argument("card", nargs=-1)
@click.option("--hand", "whole_hand", is_flag=True, help="Show your whole hand.")
@_which
def show_command(
    card: tuple[str, ...], whole_hand: bool, deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Show your opponent a card, and leave it where it is."""
    from pbem.app import cards
    from pbem.cli.cards_text import conclude_act

    if whole_hand == bool(card):
        raise WrongUsage("Name a card, or give --hand.", Action.SEE_HAND("See your own cards."))
    if card:
        _move(match_name, "show", card, deck, pile)
    else:
        match = open_match(match_name)
        conclude_act(match, cards.show_hand(match, deck))


@_command("give")
@_card
@_deck
def give_command(card: tuple[str, ...], deck: str | None, match_name: str | None) -> None:
    """Give your opponent a card from your hand."""
    _move(match_name, "give", card, deck, None)


@_command("take")
@_card
@_which
def take_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Take a card that you can see into your hand.

    It may be a discard, a top card that you have looked at, or one that your opponent has shown.
    """
    _move(match_name, "take", card, deck, pile, face_down=True)


@_command("return")
@_card
@_which
def return_command(
    card: tuple[str, ...], deck: str | None, pile: "Place | None", match_name: str | None
) -> None:
    """Shuffle a card back into its deck, without showing it."""
    _move(match_name, "return", card, deck, pile, face_down=True)


# Looking


@_command("hand")
@click.option("--pictures", type=_PATH, metavar="FOLDER", help="Copy their faces there, from the module.")
@_module
def hand_command(pictures: Path | None, module: Path | None, match_name: str | None) -> None:
    """List your own cards. This shows your opponent nothing."""
    from pbem.app import card_lists, card_table
    from pbem.cli.cards_text import hand_json, say_hand

    match = open_match(match_name)
    hand = card_table.hand_of(match)
    report = hand_json(hand)
    say_hand(hand)
    if pictures:
        written = card_lists.write_pictures(match, hand.hand, pictures, module)
        report["pictures"] = [str(path) for path in written]
        say(f"Wrote the pictures of {len(written)} of them to {pictures}.")
    for wait in card_table.waits_of(match):
        say(wait.text)
    emit(report)


@_command("table")
@click.argument("deck", required=False)
def table_command(deck: str | None, match_name: str | None) -> None:
    """Show what both players know: sizes, discards and what is awaited. With a DECK, list all its cards."""
    import msgspec

    from pbem.app import card_table
    from pbem.cli.cards_text import say_deck

    match = open_match(match_name)
    decks, waits = card_table.decks_of(match, deck), card_table.waits_of(match)
    emit(msgspec.to_builtins({"decks": decks, "waiting": waits}))
    opponent = status_of(match).opponent.name
    for each in decks:
        say_deck(each, opponent, with_cards=deck is not None)
    for wait in waits:
        say(wait.text)
    if not decks:
        say("The match has no deck yet.")
        say_next(Action.DECLARE_DECK("declare one."))


@_command("journal")
def journal_command(match_name: str | None) -> None:
    """List all that has been done with cards."""
    from pbem.app import card_table

    journal = card_table.journal_of(open_match(match_name))
    emit({"journal": [{"turn": turn, "side": event.side, "text": event.text} for turn, event in journal]})
    for turn, event in journal:
        say(f"{'draft' if turn is None else turn:>5}  {event.text}")
    if not journal:
        say("Nothing has been done with cards yet.")
