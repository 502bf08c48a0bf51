"""`pbem send` and `pbem resend`."""

from pathlib import Path
from typing import Any

import click

from pbem.app.homes import Match
from pbem.app.sending import Delivery, resend, send
from pbem.cli.completion import PATH
from pbem.cli.delivery_text import delivery_json, say_delivery
from pbem.cli.homes import open_match
from pbem.cli.keeper_text import say_rolls
from pbem.cli.match_text import (
    conclude,
)
from pbem.cli.output import comment_option, json_option, match_option, one_address, say

_out_option = click.option("--out", type=PATH, metavar="DIR", help="Write the files there; mail nothing.")


@click.command("send")
@_out_option
@click.option("--now", is_flag=True, help="Sign the turn as it is: unfinished, or with a proposal open.")
@click.option("--links", is_flag=True, help="Have your opponent answer its dice, and not the keeper.")
@comment_option
@match_option
@json_option
def send_command(out: Path | None, now: bool, links: bool, comment: str, match_name: str | None) -> None:
    """Sign your turn and send it.

    With a dice keeper, the whole sitting goes in one file. With no mail account, it writes the file and a
    ready email in the present folder.
    """
    match = open_match(match_name)
    delivery = send(match, comment, now=now, by_links=links, out=out, by_hand=Path.cwd())
    report = say_rolls(match, delivery.rolls) if delivery.rolls else {}
    if delivery.signed:
        say(f"Signed turn file {delivery.signed}.")
    elif delivery.closed:
        say("Signed your closing note.")
    elif comment:
        say("No turn was signed now, so the comment was not used.")
    if delivery.is_empty:
        say(
            "The dice leave a decision to you, so nothing is sent yet."
            if report
            else "There is nothing to send."
        )
    _conclude(match, delivery, report)


@click.command("resend")
@click.argument("number", type=click.IntRange(min=0), required=False)
@_out_option
@click.option(
    "--to",
    multiple=True,
    callback=one_address,
    metavar="EMAIL",
    help="Your opponent's new address, for this and later files.",
)
@match_option
@json_option
def resend_command(number: int | None, out: Path | None, to: str | None, match_name: str | None) -> None:
    """Send the same bytes again.

    It sends your files from turn NUMBER on, or else those not yet answered.
    """
    match = open_match(match_name)
    _conclude(match, resend(match, number, to=to, out=out, by_hand=Path.cwd()))


def _conclude(match: Match, delivery: Delivery, report: dict[str, Any] | None = None) -> None:
    say_delivery(delivery)
    if delivery.fault:
        raise delivery.fault
    conclude(match, delivery_json(delivery) | (report or {}))
