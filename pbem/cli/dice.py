"""`pbem roll`, and for matches whose rules are not checked `pbem say`, `pbem seal` and `pbem reveal`."""

import sys
from pathlib import Path

import click

from pbem.app import asking_dice, playing
from pbem.app.homes import Match
from pbem.app.played import Played
from pbem.app.status import status_of
from pbem.cli.event_text import events_json, say_events
from pbem.cli.homes import can_ask, open_match
from pbem.cli.keeper_text import say_rolls
from pbem.cli.match_text import conclude
from pbem.cli.output import json_option, match_option, say, typed_text
from pbem.errors import WrongUsage
from pbem.files import decode_text, read_file

_LARGEST_NOTE = 2**20


@click.command()
@click.argument("dice", required=False)
@click.argument("purpose", nargs=-1)
@click.option("--from", "cup", metavar="A,B,C", help="Draw blind from this list. DICE is then how many.")
@click.option(
    "--list", "listed", metavar="FILE", help="Many rolls, one on each line or row; - for standard input."
)
@click.option(
    "--queue", is_flag=True, help="With a keeper: keep this for the next roll, to be drawn together."
)
@click.option("--wait", is_flag=True, help="Without one: keep the move, and go on when the dice come back.")
@click.option("--now", is_flag=True, help="Roll even though that ends an open proposal.")
@match_option
@json_option
def roll_command(
    dice: str | None,
    purpose: tuple[str, ...],
    cup: str | None,
    listed: str | None,
    queue: bool,
    wait: bool,
    now: bool,
    match_name: str | None,
) -> None:
    """Get fair dice.

    With a dice keeper they come at once, and all your orders before them become FINAL. Without one they are
    fixed by both players together, and all that you ask for come back in your opponent's next reply.

    Where the rules are checked they ask for the dice, so give no arguments. Otherwise say what they are for:

    \b
      pbem roll 2d6 "attack on 2204 at 3:1"
      pbem roll 2 "activation" --from "I Corps, II Corps, Guard"
      pbem roll --list round-1.txt     with lines like   4d6: Hood fires on Bismarck
    """
    if dice and listed:
        raise WrongUsage("Give either DICE and PURPOSE, or --list.", "See `pbem roll -h`.")
    if (dice and not purpose) or ((cup or queue) and not (dice or listed)):
        raise WrongUsage("Say which dice, and what they are for.", 'Write it like `pbem roll 2d6 "attack"`.')
    match = open_match(match_name)
    if listed:
        requests = asking_dice.requests_in(_typed(playing.LARGEST_ORDERS) if listed == "-" else Path(listed))
    elif dice:
        requests = asking_dice.request(dice, typed_text(*purpose), cup)
    elif status_of(match).keeper:
        requests = []
    else:
        raise WrongUsage(
            "This match has no dice keeper, so its dice come with your opponent's reply.",
            "If its rules are checked, run `pbem send`. If not, say which dice and why: see `pbem roll -h`.",
        )
    asked = asking_dice.ask(match, requests, wait=wait, queue=queue, now=now)
    if asked.rolls is None:
        _conclude(match, asked.played)
    else:
        events = events_json([*asked.played.events, *asked.rolls.events])
        conclude(match, {"events": events} | say_rolls(match, asked.rolls))


@click.command()
@click.argument("text", nargs=-1)
@match_option
@json_option
def say_command(text: tuple[str, ...], match_name: str | None) -> None:
    """Add a move in words, where the rules are not checked.

    With no TEXT, it is read from standard input.

    \b
      pbem say "Bismarck and Prinz Eugen to the North Atlantic"
    """
    words = typed_text(*text) if text else click.prompt("Your move") if can_ask() else _typed(_LARGEST_NOTE)
    match = open_match(match_name)
    _conclude(match, playing.say(match, words))


@click.command()
@click.argument("name")
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), help="Seal the text of this file.")
@match_option
@json_option
def seal_command(name: str, text: tuple[str, ...], file: Path | None, match_name: str | None) -> None:
    """Seal a note, such as a bid, a plotted move or a hidden unit.

    Your opponent sees NAME at once, and TEXT when you reveal it. You cannot change it in between.

    \b
      pbem seal ambush "2nd Guards in 1407"
    """
    if text and file:
        raise WrongUsage("Give a name, then either the text or --file.", "See `pbem seal -h`.")
    note = decode_text(read_file(file, _LARGEST_NOTE)) if file else " ".join(text)
    if not (text or file):
        note = click.prompt("Note") if can_ask() else _typed(_LARGEST_NOTE)
    match = open_match(match_name)
    _conclude(match, playing.seal(match, name, note))


@click.command()
@click.argument("name", nargs=-1, required=True)
@match_option
@json_option
def reveal_command(name: tuple[str, ...], match_name: str | None) -> None:
    """Open one of your sealed notes to your opponent."""
    match = open_match(match_name)
    _conclude(match, playing.reveal(match, " ".join(name)))


def _typed(most: int) -> str:
    return decode_text(sys.stdin.buffer.read(most))


def _conclude(match: Match, played: Played) -> None:
    say_events(played.events)
    if any(event.kind == "request" for event in played.events):
        has_keeper = status_of(match).keeper is not None
        say(
            "It comes with your next `pbem roll`."
            if has_keeper
            else "The result comes with your opponent's reply."
        )
    conclude(match, {"events": events_json(played.events)})
