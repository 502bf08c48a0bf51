"""`pbem roll`."""

from pathlib import Path

import click

from pbem.app import asking_dice
from pbem.app.homes import Match
from pbem.app.played import Played
from pbem.cli.event_text import events_json, say_events
from pbem.cli.homes import open_match
from pbem.cli.keeper_text import say_rolls
from pbem.cli.match_text import conclude
from pbem.cli.output import json_option, match_option, say, typed_text
from pbem.cli.streams import read_typed
from pbem.errors import WrongUsage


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
    if listed or dice:
        requests = _requests(dice or "", purpose, cup, listed)
    elif asking_dice.has_keeper(match):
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


def _requests(
    dice: str, purpose: tuple[str, ...], cup: str | None, listed: str | None
) -> list[tuple[int, str]]:
    from pbem.app.dice_requests import request, requests_in
    from pbem.app.playing import LARGEST_ORDERS

    if listed:
        return requests_in(read_typed(LARGEST_ORDERS) if listed == "-" else Path(listed))
    return request(dice, typed_text(*purpose), cup)


def _conclude(match: Match, played: Played) -> None:
    say_events(played.events)
    if any(event.kind == "request" for event in played.events):
        say(
            "It comes with your next `pbem roll`."
            if asking_dice.has_keeper(match)
            else "The result comes with your opponent's reply."
        )
    conclude(match, {"events": events_json(played.events)})
