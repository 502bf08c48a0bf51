"""`pbem status`."""

import click

from pbem.app.homes import Home, Match
from pbem.app.status import heading_of, status_of
from pbem.cli.homes import open_home
from pbem.cli.match_text import (
    moment,
    say_dispute,
    say_state,
    status_json,
)
from pbem.cli.output import count, emit, json_option, match_option, say, say_next, say_table, warn
from pbem.errors import WrongUsage


@click.command("status")
@match_option
@click.option("--all", "every", is_flag=True, help="List every match, finished ones too.")
@json_option
def status_command(match_name: str | None, every: bool) -> None:
    """Say whose move it is, and what to do next."""
    home = open_home()
    if every:
        return _list(home)
    try:
        match = home.match(match_name)
    except WrongUsage:
        if match_name:
            raise
        return _list(home)
    return _describe(match)


def _describe(match: Match) -> None:
    status, heading = status_of(match), heading_of(match)
    emit(status_json(status))
    opponent, referee = status.opponent, status.referee
    rows = [
        ("Match", f"{match.name}: {heading.title}, {heading.scenario_title}"),
        ("You play", heading.side_names.get(status.side, "the side that the bids give you")),
        ("Opponent", f"{opponent.name} <{opponent.email}>" if opponent.fingerprint else opponent.email),
        ("Their keys", _keys(opponent.fingerprint, verified=status.verified)),
        ("Dice keeper", status.keeper or ""),
        ("Referee", f"{referee.fingerprint}  {referee.name}" if referee else ""),
        ("Now", moment(status.turn, status.phase)),
        ("Position", f"{status.position_hash[:16]}, after {count(status.sequence, 'turn file')}"),
        ("To move", {"me": "you", "opponent": opponent.name}.get(status.to_move, "nobody")),
        ("Draft", count(status.draft_orders, "order") if status.draft_orders else ""),
        (
            "Sitting",
            f"{count(status.unsent_draws, 'draw')} of dice, final and not yet sent"
            if status.unsent_draws
            else "",
        ),
        ("Outbox", count(status.outbox, "file") if status.outbox else ""),
        *(status.time.rows if status.time else ()),
    ]
    say_table(row for row in rows if row[1])
    if status.proposals or referee:
        say_dispute(match)
    say_state(status)
    say_next(status.next)


def _keys(fingerprint: str, *, verified: bool) -> str:
    if not fingerprint:
        return "not known until they accept"
    return "verified" if verified else "unverified: compare fingerprints by phone (see `pbem identity`)"


def _list(home: Home) -> None:
    statuses = [status_of(match) for match in home.matches()]
    emit({"matches": [status_json(status) for status in statuses]})
    whose = {"me": "your move", "opponent": "their move", "nobody": "over"}
    say_table(
        (
            s.match,
            s.opponent.name,
            "files to send" if s.outbox or s.closing_due else whose[s.to_move],
            moment(s.turn, s.phase),
        )
        for s in statuses
    )
    for status in statuses:
        if status.time and status.time.warning:
            say(f"{status.match}: {status.time.warning}")
    for name in home.damaged():
        warn(f"{name} cannot be opened; `pbem status -m {name}` says why.")
    say_next(
        "pick a match with -m and part of its name or your opponent's."
        if statuses
        else "start a match with `pbem new`."
    )
