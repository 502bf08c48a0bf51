"""Telling the player what came of the files that arrived."""

from typing import Any

from pbem.app.receiving import Incoming, Received, by_sitting
from pbem.cli.commands import spell
from pbem.cli.event_text import events_json, say_comment, say_events, values_json
from pbem.cli.keeper_text import check_json, say_check
from pbem.cli.output import error_json, say, warn

_MOST_IN_FULL = 6
_SETTLED_BY_RECEIVING = ("illegal-order", "false-dice", "false-position")
"""Faults whose next step is to send a refusal, which a mere check has not signed."""


def say_incoming(incoming: Incoming, *, kept: bool = True) -> None:
    for problem in incoming.skipped:
        warn(problem)
    files = list(by_sitting(incoming.files))
    for file in files:
        say_received(file, brief=len(files) > _MOST_IN_FULL, kept=kept)
    for check in incoming.keeper_checks:
        say_check(check)


def say_received(file: Received, *, brief: bool, kept: bool) -> None:
    if error := file.error:
        warn(error.message if error.reason == "bounce" else f"Refused: {error.message}")
        if error.next_step and (kept or error.reason not in _SETTLED_BY_RECEIVING):
            warn(f"Next: {spell(error.next_step)}")
        return
    say(file.summary)
    if brief and not file.details:
        return
    if file.checked:
        say(f"Verified: {'; '.join(file.checked)}.")
    for line in file.details:
        say(f"  {line}")
    if kept and file.values and file.values.is_long:
        say("  `pbem verify`, given the same file, lists every difference in full.")
    say_events(file.events, brief=kept)
    say_comment(file.comment)


def incoming_json(incoming: Incoming) -> dict[str, Any]:
    report: dict[str, Any] = {
        "files": [
            {
                "outcome": file.outcome,
                "summary": file.summary,
                "match": file.match.name if file.match else None,
                "kind": file.kind,
                "sequence": file.sequence,
                "checked": file.checked,
                "details": file.details,
                "values": values_json(file.values) if file.values else None,
                "events": events_json(file.events),
                "comment": file.comment,
                "proposal": file.proposal or None,
                "error": error_json(file.error) if file.error else None,
            }
            for file in incoming.files
        ]
    }
    if incoming.keeper_checks:
        report["keeper_checks"] = [check_json(check) for check in incoming.keeper_checks]
    if incoming.errors:
        report["error"] = error_json(incoming.errors[0])
    return report
