"""Disputes and endings: `propose`, `agree`, `refuse` and `resign`."""

from pathlib import Path
from typing import get_args

import click

from pbem.app import settling
from pbem.app.open_disputes import offer_named
from pbem.app.settling import Change
from pbem.app.status import status_of
from pbem.cli.completion import PATH
from pbem.cli.homes import can_ask, open_match
from pbem.cli.match_text import conclude, say_offer
from pbem.cli.output import comment_option, json_option, match_option, say
from pbem.errors import WrongUsage


@click.command("propose")
@click.argument("change", type=click.Choice(get_args(Change), case_sensitive=False), metavar="CHANGE")
@click.argument("detail", required=False, metavar="[TURN | FILE | ADDRESS | TIME]")
@comment_option
@match_option
@json_option
def propose_command(change: Change, detail: str | None, comment: str, match_name: str | None) -> None:
    """Ask your opponent to agree to a change.

    \b
    take-back [TURN]  undo your last orders, or all from TURN on
    position FILE     go on from an edited copy of `pbem show --state`
    void              cancel your turn that was refused, or whose dice the keeper does not give
    keeper ADDRESS    appoint a dice keeper by URL or email; `keeper none` drops it
    module FILE       go on with this version of the match's VASSAL module
    pause TIME        stop both clocks, for such as 10d or to the end of 2031-08-15
    draw              end the game as a draw
    rules             go on under this pbem's newer rules
    links             commit to more dice, after 65,536 draws
    """
    if change == "position" and not detail:
        raise WrongUsage("Which position?", "Edit what `pbem show --state` prints, and name that file.")
    if change == "module" and not detail:
        raise WrongUsage("Which version of the module?", "Name its .vmod file.")
    if change == "keeper" and not detail:
        raise WrongUsage("Which keeper?", "Give its URL or email address, or `none` to do without.")
    if (
        detail
        and change not in ("position", "keeper", "module", "pause")
        and not (change == "take-back" and detail.isdecimal())
    ):
        raise WrongUsage(f"{detail!r} does not go with {change}.", "See `pbem propose --help`.")
    match = open_match(match_name)
    position = Path(detail) if detail and change == "position" else None
    back_to = int(detail[:9]) if detail and change == "take-back" else 0
    keeper = detail if detail and change == "keeper" and detail.lower() != "none" else ""
    module = Path(detail) if detail and change == "module" else None
    proposed = settling.propose(
        match,
        change,
        comment,
        back_to=back_to,
        position=position,
        keeper=keeper,
        module=module,
        until=detail or "",
    )
    say(f"You propose {proposed.summary}. It lapses if play moves on first.")
    for line in proposed.details:
        say(f"  {line}")
    conclude(match, {"change": change, "details": proposed.details})


@click.command("agree")
@click.argument("id", default="")
@click.option("--module", type=PATH, help="To go on with another version of the module: your copy of it.")
@comment_option
@match_option
@json_option
def agree_command(id: str, module: Path | None, comment: str, match_name: str | None) -> None:
    """Agree to your opponent's proposal.

    ID is the one that `pbem status` shows it with. Without it, a terminal shows the proposal and asks, and
    nothing is signed if your opponent has made another that you may have in mind.
    """
    match = open_match(match_name)
    offered = offer_named(match, id)
    say_offer(status_of(match).opponent.name, offered)
    if can_ask() and not (id or offered.bar):
        click.confirm("Agree to that?", abort=True)
    proposal = settling.agree(match, comment, module, proposal_id=offered.id)
    say(f"You agree {proposal.summary}.")
    conclude(match, {"change": proposal.change, "details": proposal.details})


@click.command("refuse")
@click.argument("reason", nargs=-1)
@click.option("--proposal", "id", metavar="ID", default="", help="Decline only this one of several.")
@match_option
@json_option
def refuse_command(reason: tuple[str, ...], id: str, match_name: str | None) -> None:
    """Decline a proposal, or dispute a turn that you have not answered."""
    match = open_match(match_name)
    refused = settling.refuse(match, " ".join(reason), proposal_id=id)
    say(f"You refuse the {refused}.")
    conclude(match, {"refused": refused})


@click.command("resign")
@click.option("--yes", is_flag=True, help="Do not ask whether you mean it.")
@comment_option
@match_option
@json_option
def resign_command(yes: bool, comment: str, match_name: str | None) -> None:
    """Give up the match."""
    match = open_match(match_name)
    if can_ask() and not yes:
        click.confirm(f"Resign {match.name}? It cannot be taken back.", abort=True)
    settling.resign(match, comment)
    say("You have resigned.")
    conclude(match)
