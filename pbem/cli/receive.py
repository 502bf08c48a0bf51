"""`pbem receive` and `pbem verify`."""

import sys
from pathlib import Path

import click

from pbem.cli.completion import PATH, complete_file
from pbem.cli.homes import open_home
from pbem.cli.output import emit, json_option, match_option, say_next, warn
from pbem.cli.receipts import bounced, follow_up, receipts_json, say_receipt
from pbem.cli.telling import say_how_to_pick
from pbem.errors import PbemError
from pbem.mail.finding import find_turns, find_turns_in, nothing_found
from pbem.mail.findings import LARGEST, Findings
from pbem.match.home import Home
from pbem.match.received import Received
from pbem.match.receiving import receive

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
    home = open_home()
    receipts = _take(home, files, match_name, accept=accept, module=module)
    report = receipts_json(receipts) | follow_up(receipts)
    if accept and (accepted := next((r.match for r in receipts if r.match), None)):
        say_how_to_pick(accepted)
    _finish(receipts, report)


@click.command("verify")
@_files
@match_option
@json_option
def verify_command(files: tuple[str, ...], match_name: str | None) -> None:
    """Check a turn as `receive` does, and change nothing."""
    receipts = _take(open_home(), files, match_name, keep=False)
    if not any(receipt.error for receipt in receipts):
        accept = " --accept" if any(receipt.outcome == "invitation" for receipt in receipts) else ""
        say_next(f"nothing was changed. To take it in, give it to `pbem receive{accept}`.")
    _finish(receipts, receipts_json(receipts))


def _take(
    home: Home,
    files: tuple[str, ...],
    match_name: str | None,
    *,
    accept: bool = False,
    module: Path | None = None,
    keep: bool = True,
) -> list[Received]:
    only = home.match(match_name) if match_name else None
    findings = _search(files)
    for problem in findings.skipped:
        warn(problem)
    if accept or module:
        _check_modules(home, findings.turns, module)
    receipts = receive(home, findings.turns, accepting=accept, only=only, keep=keep)
    receipts += map(bounced, findings.bounces)
    for receipt in receipts:
        say_receipt(receipt, brief=len(receipts) > 6, kept=keep)
    return receipts


def _search(files: tuple[str, ...]) -> Findings:
    findings = Findings()
    for name in _expand(files):
        if name == "-" and sys.stdin.isatty():
            warn("Paste the text. Then, on a line of its own, press Ctrl+D (Windows: Ctrl+Z and Enter).")
        found = find_turns(_pasted()) if name == "-" else find_turns_in(Path(name))
        if not (found.turns or found.bounces) and len(files) > 1:
            found.skipped.append(f"There is no turn file in {name}.")
        findings.add(found)
    if not (findings.turns or findings.bounces):
        if Path(files[0]).suffix.lower() in (".vlog", ".vsav"):
            raise PbemError(
                f"{files[0]} is a VASSAL file, not a turn file.",
                "Give your own log to `pbem play`. Your opponent's turn comes as a .pbem file.",
                reason="no-turn",
            )
        raise nothing_found(findings, "the text" if files == ("-",) else ", ".join(files[:3]))
    return findings


def _expand(files: tuple[str, ...]) -> list[str]:
    """Paths dragged into a terminal may keep their quotes."""
    return [name if Path(name).exists() else name.strip("\"' ") for name in files]


def _pasted() -> bytes:
    return sys.stdin.buffer.read(LARGEST + 1)


def _check_modules(home: Home, turns: list[str], module: Path | None) -> None:
    """An invitation to play on a VASSAL module needs the player's own copy of it."""
    from pbem.match.opening import invited_packs

    packs = [pack for pack in invited_packs(turns) if "module" in pack.data]
    if packs or module:
        from pbem.cli.unchecked import check_module

        for pack in packs:
            check_module(home, pack, module)


def _finish(receipts: list[Received], report: dict[str, object]) -> None:
    emit(report)
    if any(receipt.error for receipt in receipts):
        click.get_current_context().exit(PbemError.exit_code)
