"""`pbem sync` and `pbem watch`."""

import os
import subprocess
from contextlib import closing
from typing import Any

import click

from pbem.app.desktop import call_the_player, why_not_watching
from pbem.app.homes import Match
from pbem.app.status import status_of
from pbem.app.syncing import MailSync, Round
from pbem.app.watching import Outage
from pbem.cli.commands import spell
from pbem.cli.delivery_text import say_delivery
from pbem.cli.desktop import desktop_option, started_by_desktop
from pbem.cli.follow_up import follow_up
from pbem.cli.homes import open_home
from pbem.cli.incoming_text import incoming_json, say_incoming
from pbem.cli.output import (
    emit,
    error_json,
    has_reader_left,
    json_option,
    match_option,
    progress,
    say,
    say_next,
    warn,
)


@click.command("sync")
@click.option("--all", "everything", is_flag=True, help="Search every folder again from the start.")
@match_option
@json_option
def sync_command(everything: bool, match_name: str | None) -> None:
    """Fetch and verify new turns, answer dice, and send what waits.

    It accepts nothing for you, and leaves your other mail untouched and unread. With -m it still fetches
    for every match, and sends for that one only.
    """
    with progress() as show:
        round = MailSync(open_home(), match_name, show).once(everything=everything)
    report = _say_round(round)
    if not round.incoming.files:
        say("No new turns.")
        matches = round.in_play
        say_next(status_of(matches[0]).next if len(matches) == 1 else "`pbem status` lists your matches.")
    emit(report)
    if errors := round.errors + round.incoming.errors:
        click.get_current_context().exit(errors[0].exit_code)


@click.command("watch")
@click.option("--on-move", metavar="COMMAND", help="Run this when a match needs you; PBEM_MATCH names it.")
@click.option(
    "--interval",
    type=click.FloatRange(1, 1500),
    default=60,
    metavar="SECONDS",
    show_default=True,
    help="How often to look, besides when the server tells of new mail.",
)
@desktop_option
@match_option
@json_option
def watch_command(
    on_move: str | None, interval: float, desktop_home: str | None, match_name: str | None
) -> None:
    """Sync whenever mail comes, so that dice go back with nobody present.

    It never accepts an invitation, a proposal or a move that is not checked.
    With --json, each report is one line.
    """
    try:
        with started_by_desktop(desktop_home), progress() as show:
            if desktop_home is not None and why_not_watching(open_home()):
                return
            sync = MailSync(open_home(), match_name, show)
            say(f"Watching {sync.address}. Press Ctrl+C to stop.")
            _watch(sync, interval, on_move, with_notices=desktop_home is not None)
    except KeyboardInterrupt:
        say("Stopped.")


def _watch(sync: MailSync, interval: float, on_move: str | None, *, with_notices: bool) -> None:
    running: list[subprocess.Popen[bytes]] = []
    with closing(sync.watch(interval)) as reports:
        for report in reports:
            if isinstance(report, Outage):
                warn(f"{report.error} Trying again in {report.pause:.0f} s.")
                continue
            round_json = _say_round(report)
            if report.has_news:
                emit(round_json, indent=None)
            running = [command for command in running if command.poll() is None]
            if on_move:
                running += (_call_a_person(on_move, match) for match in report.calling)
            if with_notices:
                call_the_player(report)
            if has_reader_left():
                return


def _call_a_person(command: str, match: Match) -> "subprocess.Popen[bytes]":
    environment = os.environ | {"PBEM_MATCH": match.name}
    return subprocess.Popen(command, shell=True, stdin=subprocess.DEVNULL, env=environment)


def _say_round(round: Round) -> dict[str, Any]:
    say_incoming(round.incoming)
    for delivery in round.deliveries:
        if delivery.signed:
            say(f"Turn {delivery.signed} needed no decision of yours, so it is signed.")
        say_delivery(delivery)
    for match, reason in round.unanswered:
        say(f"The dice of {match.name} wait for you: {reason}.")
    for match, warning in round.time_warnings:
        say(f"{match.name}: {warning}")
    for error in round.errors:
        warn(f"Error: {error.message}", f"Next: {spell(error.next_step)}")
    mailed = [file.name for delivery in round.deliveries for file in delivery.mailed]
    report = incoming_json(round.incoming) | follow_up(round.incoming) | {"mailed": mailed}
    report["skipped"] = round.incoming.skipped
    report["unanswered"] = [{"match": match.name, "reason": reason} for match, reason in round.unanswered]
    report["time_warnings"] = [{"match": match.name, "warning": text} for match, text in round.time_warnings]
    return report | ({"error": error_json(round.errors[0])} if round.errors else {})
