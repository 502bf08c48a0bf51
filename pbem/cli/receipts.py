"""Telling the player what came of the files that arrived."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pbem.cli.commands import spell
from pbem.cli.output import error_json, say, say_next, warn
from pbem.cli.telling import events_json, say_events, say_state, status_json
from pbem.errors import PbemError
from pbem.match.match import Match
from pbem.match.received import Received
from pbem.match.status import status_of

if TYPE_CHECKING:
    from pbem.mail.bounces import Bounce


def say_receipt(receipt: Received, *, brief: bool = False, kept: bool = True) -> None:
    if error := receipt.error:
        warn(error.message if error.reason == "bounce" else f"Refused: {error.message}")
        if error.hint and (kept or error.reason not in ("illegal-order", "false-dice", "false-position")):
            warn(f"Next: {spell(error.next_step)}")
        return
    say(receipt.summary)
    if brief and not receipt.details:
        return
    if receipt.checked:
        say(f"Verified: {'; '.join(receipt.checked)}.")
    for line in receipt.details:
        say(f"  {line}")
    say_events(receipt.events, brief=kept)
    for line in receipt.comment.splitlines():
        say(f"  > {line}")


def bounced(bounce: "Bounce") -> Received:
    return Received.refusing(PbemError(bounce.message, bounce.next_step, reason="bounce"))


def receipts_json(receipts: Sequence[Received]) -> dict[str, Any]:
    report: dict[str, Any] = {
        "files": [
            {
                "outcome": receipt.outcome,
                "summary": receipt.summary,
                "match": receipt.match.name if receipt.match else None,
                "kind": receipt.kind,
                "sequence": receipt.sequence,
                "checked": receipt.checked,
                "details": receipt.details,
                "events": events_json(receipt.events),
                "comment": receipt.comment,
                "error": error_json(receipt.error) if receipt.error else None,
            }
            for receipt in receipts
        ]
    }
    if error := next((receipt.error for receipt in receipts if receipt.error), None):
        report["error"] = error_json(error)
    return report


def follow_up(receipts: Sequence[Received]) -> dict[str, Any]:
    """Say where each match now stands and what to do next. Gives the same for JSON."""
    matches = {r.match.name: r.match for r in receipts if r.match and not r.error}
    changed = {r.match.name for r in receipts if r.match and r.outcome == "applied"}
    statuses = []
    for name, match in matches.items():
        if name in changed:
            say_files_to_open(match)
        status = status_of(match)
        statuses.append(status_json(status))
        if len(matches) > 1:
            say(f"\n{name}, against {status.opponent.name}:")
        if not status.verified and status.sequence <= 1 and status.opponent.fingerprint:
            say("Their keys are unverified until you compare fingerprints: see `pbem identity`.")
        say_state(status)
        say_next(status.next)
    for receipt in receipts:
        if receipt.kept_as:
            say_next(f'to play, run `pbem receive --accept "{receipt.kept_as}"`. To decline, do nothing.')
    if not matches and any(receipt.outcome == "early" for receipt in receipts):
        say_next("give `pbem receive` the invitation and the acceptance. This file is kept until then.")
    return {"matches": statuses}


def say_files_to_open(match: Match) -> None:
    """When a person has something to look at, write it for VASSAL and say where it is."""
    try:
        for line in _write_for_vassal(match):
            say(line)
    except (PbemError, OSError) as error:
        warn(f"The match is up to date, but its files for VASSAL were not written. {error}")


def _write_for_vassal(match: Match) -> list[str]:
    status = status_of(match)
    if not match.is_accepted or status.to_move == "opponent":
        return []
    if "module" in match.referee.pack.data:
        from pbem.cli.unchecked import report_foreign_turn

        return report_foreign_turn(match)
    if status.ready_to_send:
        return []

    from pbem.cli.vassal_files import write_turn_files

    return write_turn_files(match)
