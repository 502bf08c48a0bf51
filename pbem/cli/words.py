"""`pbem say`, `pbem seal` and `pbem reveal`, for matches whose rules are not checked."""

from pathlib import Path

import click

from pbem.app import playing
from pbem.app.homes import Match
from pbem.app.played import Played
from pbem.cli.event_text import events_json, say_events
from pbem.cli.homes import can_ask, open_match
from pbem.cli.match_text import conclude
from pbem.cli.output import json_option, match_option, typed_text
from pbem.cli.streams import read_typed
from pbem.errors import WrongUsage
from pbem.files import decode_text, read_file

_LARGEST_NOTE = 2**20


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
    words = (
        typed_text(*text) if text else click.prompt("Your move") if can_ask() else read_typed(_LARGEST_NOTE)
    )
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
        note = click.prompt("Note") if can_ask() else read_typed(_LARGEST_NOTE)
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
    conclude(match, {"events": events_json(played.events)})
