"""`pbem referee`: ruling on a match from its records."""

from collections.abc import Callable
from pathlib import Path

import click

from pbem.app import refereeing
from pbem.app.refereeing import Case, Ruling
from pbem.cli.audit import say_audit
from pbem.cli.completion import PATH
from pbem.cli.homes import can_ask, open_home
from pbem.cli.output import F, emit, json_option, progress, say, say_next, wants_json

Records = tuple[Path, ...]

_MOST_RECEIPTS = 5

_records = click.argument("records", type=PATH, nargs=-1, required=True, metavar="RECORD...")


def _ruling_options(command: F) -> F:
    for option in (
        json_option,
        click.option("--yes", is_flag=True, help="Do not ask whether you mean it."),
        click.option("--out", type=PATH, metavar="DIR", default=".", help="Write the files there."),
        click.option("--reason", default="", metavar="TEXT", help="For the players and the record."),
        _records,
    ):
        command = option(command)
    return command


@click.group("referee")
def referee_command() -> None:
    """Rule on a match whose terms name you as its referee.

    Players name you with `pbem new --referee` and the fingerprint that `pbem identity` shows. RECORD is a
    file from `pbem export record`; give both players' if you can. A ruling is a file to mail to both.
    """


@referee_command.command("forfeit")
@click.argument("player")
@_ruling_options
def _forfeit(player: str, records: Records, reason: str, out: Path, yes: bool) -> None:
    """End the match as a loss for PLAYER, as for silence.

    PLAYER is a name, an address or the first eight digits of a fingerprint.
    """
    _rule(records, lambda case: refereeing.forfeit(case, player), reason, out, yes=yes)


@referee_command.command("win")
@click.argument("player")
@_ruling_options
def _win(player: str, records: Records, reason: str, out: Path, yes: bool) -> None:
    """End the match as a win for PLAYER."""
    _rule(records, lambda case: refereeing.award(case, player), reason, out, yes=yes)


@referee_command.command("draw")
@_ruling_options
def _draw(records: Records, reason: str, out: Path, yes: bool) -> None:
    """End the match as a draw."""
    _rule(records, lambda case: case.result("draw", None), reason, out, yes=yes)


@referee_command.command("void")
@click.argument("turn", type=click.IntRange(min=1))
@_ruling_options
def _void(turn: int, records: Records, reason: str, out: Path, yes: bool) -> None:
    """Have the orders from TURN on played again.

    The dice that TURN begins with stand.
    """
    _rule(records, lambda case: case.void(turn), reason, out, yes=yes)


@referee_command.command("position")
@click.argument("file", type=PATH)
@_ruling_options
def _position(file: Path, records: Records, reason: str, out: Path, yes: bool) -> None:
    """Have play go on from an edited copy of `pbem referee state`."""
    _rule(records, lambda case: refereeing.correct(case, file), reason, out, yes=yes)


@referee_command.command("state")
@_records
@json_option
def _state(records: Records) -> None:
    """Print the position that the records end in, to be edited."""
    state = refereeing.state_of(_open(records))
    if wants_json():
        emit({"state": state})
    else:
        say(state)


def _open(records: Records) -> Case:
    with progress() as show:
        return refereeing.open_case(open_home(), records, show)


def _rule(records: Records, decide: Callable[[Case], Ruling], reason: str, out: Path, *, yes: bool) -> None:
    case = _open(records)
    ruling = decide(case)
    summary, details = refereeing.explain(case, ruling)
    say_audit(case.audit, _MOST_RECEIPTS)
    say(f"\n{summary}")
    for line in details:
        say(f"  {line}")
    if can_ask() and not yes:
        click.confirm("Sign that ruling?", abort=True)
    ruled, addresses = refereeing.rule(case, ruling, reason, out), [p.email for p in case.audit.players]
    emit(
        {
            "number": ruling.number,
            "summary": summary,
            "details": details,
            "file": str(ruled.file),
            "record": str(ruled.record) if ruled.record else None,
            "to": addresses,
        }
    )
    say(f"Signed as {ruled.file}")
    if ruled.record:
        say(f"The match's record with the ruling in it is {ruled.record}")
    say_next(f"attach the ruling to an email to both {' and '.join(addresses)}, who take it in like a turn.")
