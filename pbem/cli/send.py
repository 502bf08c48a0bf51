"""`pbem send` and `pbem resend`."""

from pathlib import Path

import click

from pbem.app.homes import Match
from pbem.app.sending import Delivery, resend, send
from pbem.cli.completion import PATH
from pbem.cli.delivery_text import delivery_json, say_delivery
from pbem.cli.homes import open_match
from pbem.cli.match_text import (
    conclude,
)
from pbem.cli.output import comment_option, json_option, match_option, say

_out_option = click.option("--out", type=PATH, metavar="DIR", help="Write the files there; mail nothing.")


@click.command("send")
@_out_option
@click.option("--now", is_flag=True, help="Sign the turn as it is: unfinished, or with a proposal open.")
@comment_option
@match_option
@json_option
def send_command(out: Path | None, now: bool, comment: str, match_name: str | None) -> None:
    """Sign your turn and send it.

    With no mail account, it writes the file and a ready email in the present folder.
    """
    match = open_match(match_name)
    delivery = send(match, comment, now=now, out=out, by_hand=Path.cwd())
    if delivery.signed:
        say(f"Signed turn file {delivery.signed}.")
    elif comment:
        say("No turn was signed now, so the comment was not used.")
    if delivery.is_empty:
        say("There is nothing to send.")
    _conclude(match, delivery)


@click.command("resend")
@click.argument("number", type=click.IntRange(min=0), required=False)
@_out_option
@click.option("--to", metavar="EMAIL", help="Your opponent's new address, for this and later files.")
@match_option
@json_option
def resend_command(number: int | None, out: Path | None, to: str | None, match_name: str | None) -> None:
    """Send the same bytes again.

    It sends your files from turn NUMBER on, or else those not yet answered.
    """
    match = open_match(match_name)
    _conclude(match, resend(match, number, to=to, out=out, by_hand=Path.cwd()))


def _conclude(match: Match, delivery: Delivery) -> None:
    say_delivery(delivery)
    if delivery.fault:
        raise delivery.fault
    conclude(match, delivery_json(delivery))
