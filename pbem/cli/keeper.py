"""`pbem keeper`."""

from contextlib import closing, suppress
from dataclasses import replace

import click

from pbem.app.keeping import BY_MAIL, LOOPBACK, Answered, Limits, MailKeeper, WebKeeper, confirm_keeper
from pbem.cli.commands import spell
from pbem.cli.homes import open_home
from pbem.cli.output import count, emit, error_json, has_reader_left, json_option, say, say_next, warn
from pbem.errors import PbemError

_receipts_option = click.option(
    "--receipts",
    type=click.IntRange(min=10),
    default=Limits.receipts,
    show_default=True,
    metavar="N",
    help="The most to store, at about 500 bytes each.",
)


@click.group("keeper")
def keeper_command() -> None:
    """Give other people's matches their dice at once.

    A keeper is a third identity that is always on. It sees only keys and hashes, and serves any number of
    matches. Players name it with `pbem new --keeper`.
    """


@keeper_command.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), required=True, metavar="N", help="0 takes any free one."
)
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 lets other computers call.")
@_receipts_option
@json_option
def serve(port: int, host: str, receipts: int) -> None:
    """Be a keeper by HTTP. With --json, the first line gives its URL."""
    keeping = WebKeeper(open_home(), host, port, Limits(receipts=receipts), _say_trouble)
    _announce(keeping)
    with suppress(KeyboardInterrupt):
        keeping.run()
    say("Stopped.")


@keeper_command.command()
@click.option(
    "--interval",
    type=click.FloatRange(1, 1500),
    default=15,
    metavar="SECONDS",
    show_default=True,
    help="How often to look, besides when the server tells of new mail.",
)
@_receipts_option
@json_option
def watch(interval: float, receipts: int) -> None:
    """Be a keeper through this home's mail account. With --json, each report is one line."""
    keeping = MailKeeper(open_home(), replace(BY_MAIL, receipts=receipts), _say_trouble)
    _announce(keeping)
    with suppress(KeyboardInterrupt), closing(keeping.watch(interval)) as reports:
        for report in reports:
            if isinstance(report, Answered):
                _say_answered(report)
            else:
                warn(f"{report.error} Trying again in {report.pause:.0f} s.")
            if has_reader_left():
                return
    say("Stopped.")


@keeper_command.command()
@json_option
def confirm() -> None:
    """Let a keeper that was moved serve again.

    Do this only if it was stopped before it was copied, and no other copy has run since. One that has
    lost a receipt could give a player a second roll.
    """
    confirm_keeper(open_home())
    emit({"confirmed": True})
    say("This is now the live copy of the keeper.")
    say_next("start it with `pbem keeper serve --port N` or `pbem keeper watch`.")


def _announce(keeping: WebKeeper | MailKeeper) -> None:
    keeper = keeping.keeper
    where = "url" if isinstance(keeping, WebKeeper) else "email"
    emit({where: keeper.address, "name": keeper.name, "fingerprint": keeper.keys.fingerprint}, indent=None)
    say(f"{keeper.name} keeps dice at {keeper.address}: {count(keeping.receipts, 'receipt')} so far.")
    say(f"Its fingerprint is {keeper.keys.fingerprint}. Players see that before they accept a match.")
    say("They give its address to `pbem new --keeper`. Press Ctrl+C to stop.")


def _say_answered(call: Answered) -> None:
    error = error_json(call.fault) if call.fault else None
    emit({"caller": call.caller, "refusal": call.refusal, "error": error}, indent=None)
    if call.fault:
        warn(f"The reply to {call.caller} was not mailed. {call.fault.message}")
    else:
        say(f"Refused {call.caller}. {call.refusal}" if call.refusal else f"Answered {call.caller}.")


def _say_trouble(error: PbemError) -> None:
    warn(f"Error: {error.message}", f"Next: {spell(error.next_step)}")
