"""`pbem receive` and `pbem verify`."""

import sys
from pathlib import Path

import click

from pbem.app.receiving import LARGEST, Incoming, Source, receive_files, verify_files
from pbem.cli.completion import PATH, complete_file
from pbem.cli.homes import open_home
from pbem.cli.incoming_text import incoming_json, say_incoming
from pbem.cli.output import emit, json_option, match_option, say_next, warn
from pbem.errors import PbemError

_files = click.argument("files", nargs=-1, required=True, metavar="FILE...", shell_complete=complete_file)


@click.command("receive")
@_files
@click.option("--accept", is_flag=True, help="Take an invitation.")
@click.option("--module", type=PATH, help="Your copy of the VASSAL module that a match is played on.")
@match_option
@json_option
def receive_command(
    files: tuple[str, ...], accept: bool, module: Path | None, match_name: str | None
) -> None:
    """Verify and apply a turn.

    FILE is a turn file, a saved email, a mailbox or a zip. Give - to paste the text.
    """
    from pbem.cli.follow_up import follow_up
    from pbem.cli.match_text import say_how_to_pick

    home = open_home()
    only = home.match(match_name) if match_name else None
    incoming = receive_files(home, list(map(_source, files)), accept=accept, module=module, only=only)
    say_incoming(incoming)
    report = incoming_json(incoming) | follow_up(incoming)
    if accept and (accepted := next((file.match for file in incoming.files if file.match), None)):
        say_how_to_pick(home, accepted)
    _finish(incoming, report)


@click.command("verify")
@_files
@match_option
@json_option
def verify_command(files: tuple[str, ...], match_name: str | None) -> None:
    """Check a turn as `receive` does, and change nothing."""
    home = open_home()
    only = home.match(match_name) if match_name else None
    incoming = verify_files(home, list(map(_source, files)), only=only)
    say_incoming(incoming, kept=False)
    if not incoming.errors:
        accept = " --accept" if any(file.outcome == "invitation" for file in incoming.files) else ""
        say_next(f"nothing was changed. To take it in, give it to `pbem receive{accept}`.")
    _finish(incoming, incoming_json(incoming))


def _source(name: str) -> Source:
    if not Path(name).exists():
        name = name.strip("\"' ")  # Paths dragged into a terminal may keep their quotes.
    if name != "-":
        return Path(name)
    if sys.stdin.isatty():
        warn("Paste the text. Then, on a line of its own, press Ctrl+D (Windows: Ctrl+Z and Enter).")
    return sys.stdin.buffer.read(LARGEST + 1)


def _finish(incoming: Incoming, report: dict[str, object]) -> None:
    emit(report)
    if incoming.errors:
        click.get_current_context().exit(PbemError.exit_code)
