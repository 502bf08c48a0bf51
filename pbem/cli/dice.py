"""`pbem roll`, `pbem seal` and `pbem reveal`, for matches whose rules are not checked."""

import sys
from pathlib import Path

import click

from pbem.app import playing
from pbem.app.homes import Match
from pbem.app.played import Played
from pbem.cli.homes import can_ask, open_match
from pbem.cli.match_text import (
    conclude,
    events_json,
    say_events,
)
from pbem.cli.output import json_option, match_option, say
from pbem.errors import WrongUsage
from pbem.files import decode_text, read_file

_LARGEST_NOTE = 2**20


@click.command()
@click.argument("dice")
@click.argument("purpose", nargs=-1, required=True)
@click.option("--from", "cup", metavar="A,B,C", help="Draw blind from this list. DICE is then how many.")
@click.option("--wait", is_flag=True, help="Keep the move: go on with your turn when the dice come back.")
@match_option
@json_option
def roll_command(
    dice: str, purpose: tuple[str, ...], cup: str | None, wait: bool, match_name: str | None
) -> None:
    """Ask for fair dice, in a game whose rules are not checked.

    The dice are fixed by both players together, after PURPOSE and your moves are signed.
    Ask for as many as you like before you send: they all come back in one reply.

    \b
      pbem roll 2d6 "attack on 2204 at 3:1"
      pbem roll 3d6+1 "barrage" --wait
      pbem roll 2 "activation" --from "I Corps, II Corps, Guard"
    """
    match = open_match(match_name)
    _conclude(match, playing.roll(match, dice, " ".join(purpose), cup=cup, wait=wait))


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
        note = click.prompt("Note") if can_ask() else decode_text(sys.stdin.buffer.read(_LARGEST_NOTE))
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


def _conclude(match: Match, played: Played) -> None:
    say_events(played.events)
    if any(event.kind == "request" for event in played.events):
        say("The result comes with your opponent's reply.")
    conclude(match, {"events": events_json(played.events)})
