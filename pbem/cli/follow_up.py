"""Where each match stands once files have been taken in."""

from typing import Any

from pbem.app.receiving import Incoming
from pbem.app.status import status_of
from pbem.cli.match_text import say_dispute, say_state, status_json
from pbem.cli.output import say, say_next
from pbem.cli.vassal_text import say_files_to_open


def follow_up(incoming: Incoming) -> dict[str, Any]:
    """Say where each match now stands and what to do next. Gives the same for JSON."""
    matches, statuses = incoming.matches, []
    for match in matches:
        if incoming.has_changed(match):
            say_files_to_open(match)
        status = status_of(match)
        statuses.append(status_json(status))
        if len(matches) > 1:
            say(f"\n{match.name}, against {status.opponent.name}:")
        if not status.verified and status.sequence <= 1 and status.opponent.fingerprint:
            say("Their keys are unverified until you compare fingerprints: see `pbem identity`.")
        shown = {file.proposal for file in incoming.files}
        if len(status.proposals) > 1 or not shown.issuperset(status.proposals):
            say_dispute(match)
        say_state(status)
        say_next(status.next)
    for file in incoming.files:
        if file.kept_as:
            say_next(f'to play, run `pbem receive --accept "{file.kept_as}"`. To decline, do nothing.')
    if not matches and any(file.outcome == "early" for file in incoming.files):
        say_next("give `pbem receive` the invitation and the acceptance. This file is kept until then.")
    return {"matches": statuses}
