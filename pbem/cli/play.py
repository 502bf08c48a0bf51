"""`pbem play` and `pbem undo`."""

from pathlib import Path
from typing import Any

import click

from pbem.app import playing
from pbem.app.homes import Match
from pbem.app.played import Played, PlayedForeignLog, PlayedLog
from pbem.cli.completion import complete_file
from pbem.cli.event_text import events_json, say_events
from pbem.cli.homes import can_ask, open_match
from pbem.cli.match_text import conclude, say_undone
from pbem.cli.output import count, json_option, match_option, say, typed_text, warn
from pbem.cli.streams import read_typed
from pbem.cli.vassal_text import say_files_to_open
from pbem.errors import WrongUsage
from pbem.instructions import FOREIGN_CAUTION


@click.command("play", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[FILE | ORDER]", shell_complete=complete_file)
@click.option("--auto", is_flag=True, help="Let the built-in player go on until the turn must be sent.")
@match_option
@json_option
def play_command(words: tuple[str, ...], auto: bool, match_name: str | None) -> None:
    """Add orders to your turn.

    FILE is a VASSAL log or saved game, or text with an order on each line (- for standard input).
    An ORDER can be given directly, as in `pbem play end`. With neither, orders are typed at a prompt.
    """
    if words and words[0].startswith("--"):
        raise click.NoSuchOption(words[0])
    if auto and words:
        raise WrongUsage("--auto takes no orders.", "Give yours first, then run `pbem play --auto`.")
    match = open_match(match_name)
    if auto:
        report = _play_auto(match)
    elif not words and can_ask():
        from pbem.cli.prompt import run_prompt

        run_prompt(match)
        report = {}
    elif words in ((), ("-",)):
        report = _say_played(playing.play_text(match, read_typed(playing.LARGEST_ORDERS)))
    elif _is_order(match, " ".join(words)):
        report = _say_played(playing.play_order(match, typed_text(*words)))
    else:
        report = _play_file(match, Path(" ".join(words)))
    conclude(match, report)


@click.command("undo")
@click.argument("number", type=click.IntRange(min=1), default=1)
@click.option("--all", "every", is_flag=True, help="Take back the whole draft.")
@match_option
@json_option
def undo_command(number: int, every: bool, match_name: str | None) -> None:
    """Take back your last orders, if they are not yet sent."""
    match = open_match(match_name)
    undone = playing.undo(match, None if every else number)
    say_undone(undone)
    say_files_to_open(match)
    conclude(match, {"undone": undone})


def _is_order(match: Match, text: str) -> bool:
    """As opposed to the name of a file, which may be mistyped."""
    try:
        if Path(text).is_file():
            return False
    except (OSError, ValueError):  # No file can have such a name.
        return True
    first = next(iter(text.split()), "")
    looks_like_a_file = Path(text).suffix.removeprefix(".").isalpha() or "/" in first or "\\" in first
    return not looks_like_a_file or playing.is_verb(match, first)


def _play_auto(match: Match) -> dict[str, Any]:
    played = playing.play_auto(match)
    if played is None:
        say("It is not your move, so there is nothing to play.")
        return _played_json(Played())
    say(f"The built-in player gave {count(len(played.orders), 'order')}.")
    say_events(played.events, brief=True)
    return _played_json(played)


def _play_file(match: Match, path: Path) -> dict[str, Any]:
    outcome = playing.play_file(match, path)
    if isinstance(outcome, PlayedLog):
        return _say_log(match, outcome)
    return _say_foreign_log(outcome) if isinstance(outcome, PlayedForeignLog) else _say_played(outcome)


def _say_log(match: Match, log: PlayedLog) -> dict[str, Any]:
    report = _say_played(log.played) | {"notes": log.notes}
    for note in log.notes:
        warn(note)
    say_files_to_open(match)
    if log.fault:
        raise log.fault
    return report


def _say_foreign_log(log: PlayedForeignLog) -> dict[str, Any]:
    say_events(log.played.events)
    if log.password_is_a_word:
        warn(
            "Your VASSAL password is also an ordinary word in this game, such as your name. That word stays."
        )
    if log.kept_notes:
        say("Your private and delayed notes stay on this computer. To commit to one, use `pbem seal`.")
    say("An alias stands in for your VASSAL password.")
    say("`pbem roll` asks for fair dice, and `pbem send` ends your turn.")
    return {"events": events_json(log.played.events), "caution": FOREIGN_CAUTION}


def _say_played(played: Played) -> dict[str, Any]:
    for number, text in played.headings:
        say(f"Line {number} was taken for a heading: {text}")
    say(f"Added {count(len(played.orders), 'order')} to your turn.")
    say_events(played.events)
    return _played_json(played) | {"headings": [text for _, text in played.headings]}


def _played_json(played: Played) -> dict[str, Any]:
    return {"orders": played.orders, "events": events_json(played.events)}
