"""Commands that show cards, and change nothing."""

from pathlib import Path

import click

from pbem.app.status import status_of
from pbem.cli.cards.group import PATH, card_command, module_option
from pbem.cli.homes import open_match
from pbem.cli.output import emit, say, say_next
from pbem.next_steps import Action


@card_command("hand")
@click.option("--pictures", type=PATH, metavar="FOLDER", help="Copy their faces there, from the module.")
@module_option
def hand_command(pictures: Path | None, module: Path | None, match_name: str | None) -> None:
    """List your own cards. This shows your opponent nothing."""
    from pbem.app import card_lists, card_table
    from pbem.cli.cards.text import hand_json, say_hand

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


@card_command("table")
@click.argument("deck", required=False)
def table_command(deck: str | None, match_name: str | None) -> None:
    """Show what both players know: sizes, discards and what is awaited. With a DECK, list all its cards."""
    import msgspec

    from pbem.app import card_table
    from pbem.cli.cards.text import say_deck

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


@card_command("journal")
def journal_command(match_name: str | None) -> None:
    """List all that has been done with cards."""
    from pbem.app import card_table

    journal = card_table.journal_of(open_match(match_name))
    emit({"journal": [{"turn": turn, "side": event.side, "text": event.text} for turn, event in journal]})
    for turn, event in journal:
        say(f"{'draft' if turn is None else turn:>5}  {event.text}")
    if not journal:
        say("Nothing has been done with cards yet.")
