"""`pbem new`."""

from dataclasses import replace
from pathlib import Path

import click

from pbem.app.identity import keyring_of
from pbem.app.starting import STRICT, Offer, start_foreign_match, start_match, start_text_match
from pbem.app.status import heading_of, status_of
from pbem.cli.completion import PATH, complete_game
from pbem.cli.homes import open_home
from pbem.cli.match_text import (
    conclude,
    say_how_to_pick,
)
from pbem.cli.output import (
    comment_option,
    json_option,
    one_address,
    say,
)
from pbem.cli.pack import values_option
from pbem.errors import WrongUsage


@click.command("new")
@click.argument("game", required=False, shell_complete=complete_game)
@click.argument("scenario", required=False)
@click.option("--side", required=True, help="The side that you play, or `bid` for sealed bids.")
@click.option(
    "--to",
    required=True,
    multiple=True,
    callback=one_address,
    metavar="EMAIL",
    help="Your opponent's address.",
)
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="See `pbem rules GAME`.")
@click.option("--strict", is_flag=True, help="No volleys and no standing orders: more emails.")
@values_option
@click.option("--module", type=PATH, help="Play on this VASSAL module, with fair dice and no rules check.")
@click.option("--setup", metavar="NAME", help="With --module: a predefined set-up, or a .vsav file.")
@click.option("--text", "title", metavar="TITLE", help="Play in words, with fair dice and no module.")
@click.option("--against", metavar="NAME", default="", help="With --text: the name of your opponent's side.")
@click.option("--between", nargs=2, metavar="SIDE SIDE", help="With --side bid, and --text or --module.")
@click.option("--keeper", metavar="URL|EMAIL", default="", help="A dice keeper, who gives dice at once.")
@click.option(
    "--move-limit", metavar="TIME", default="", help="How long a player may hold the move: 36h, 7d."
)
@click.option("--match-limit", metavar="TIME", default="", help="How long each player may take in all.")
@click.option("--referee", metavar="[NAME] FINGERPRINT", default="", help="Whose rulings bind you both.")
@comment_option
@json_option
def new_command(
    game: str | None,
    scenario: str | None,
    side: str,
    to: str,
    options: tuple[str, ...],
    strict: bool,
    values: Path | None,
    module: Path | None,
    setup: str | None,
    title: str | None,
    against: str,
    between: tuple[str, str] | None,
    keeper: str,
    move_limit: str,
    match_limit: str,
    referee: str,
    comment: str,
) -> None:
    """Start a match. The invitation waits in the outbox.

    GAME is an id from `pbem games`, or the folder of your own pack.
    """
    kinds = [kind for kind in (game, module, title) if kind is not None]
    if len(kinds) != 1 or (setup and not module) or (values and not game) or (against and title is None):
        raise WrongUsage(
            "Give either GAME and SCENARIO, or --module and --setup, or --text.",
            "`pbem games` lists the games.",
        )
    home = open_home()
    chosen = (STRICT if strict else {}) | dict(map(_option, options))
    offer = Offer(
        side,
        to,
        scenario or "",
        chosen,
        comment,
        keeper,
        move_limit=move_limit,
        match_limit=match_limit,
        referee=referee,
    )
    if between:
        if game or against or not offer.is_by_bid:
            raise WrongUsage("--between goes with --side bid, and with --text or --module.", "Leave it out.")
        offer = replace(offer, between=between)
    if module:
        started = start_foreign_match(home, module, offer, setup)
    elif title is not None:
        started = start_text_match(home, title, offer, against)
    else:
        assert game is not None
        started = start_match(home, game, offer, values)
    match = started.match
    heading, opponent = heading_of(match), status_of(match).opponent
    say(f"{keyring_of(home).name} invites {opponent.email} to {heading.title}, {heading.scenario_title}.")
    say(f"The match is called {match.name}.")
    if named := started.keeper:
        say(f"Its dice keeper is {named.name!r}, fingerprint {named.keys.fingerprint}.")
    if started.referee:
        say(f"Its referee has the fingerprint {started.referee.fingerprint}.")
    if not started.rules_checked:
        say("Its rules will NOT be checked. Its turns are signed, and its dice are fair.")
    elif started.has_stand_ins:
        say(f"Some of its data is our own stand-in, not published data: `pbem rules {game}` says which.")
    conclude(match)
    say_how_to_pick(home, match)


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise WrongUsage(f"--option {text!r} has no value.", "Write it like --option volleys=off.")
    return name.strip(), value.strip()
