"""What a player is told of a keeper's dice and counts."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from pbem.app.homes import Match
from pbem.app.vassal_files import is_played_in_vassal
from pbem.cli.commands import spell
from pbem.cli.event_text import say_events
from pbem.cli.output import error_json, say, warn

if TYPE_CHECKING:
    from pbem.app.keeper_checks import KeeperCheck
    from pbem.app.rolling import Rolls


def say_rolls(match: Match, rolls: "Rolls") -> dict[str, Any]:
    """Gives the same for JSON."""
    say("Your orders so far are signed and final. The keeper's dice:")
    say_events(rolls.events)
    if is_played_in_vassal(match):
        from pbem.cli.vassal_text import say_files_to_open

        say_files_to_open(match)
    return {"rolls": [asdict(dice) for dice in rolls.dice]}


def say_check(check: "KeeperCheck") -> None:
    for fault in check.faults:
        warn(f"CHEATING: {fault.message}", f"Next: {spell(fault.next_step)}")
    for warning in check.warnings:
        warn(warning)
    if check.silence:
        say(f"The keeper's count is not checked yet, and will be asked for again. {check.silence.message}")
    elif not (check.faults or check.warnings):
        say("The keeper's count is checked: no roll was dropped.")


def check_json(check: "KeeperCheck") -> dict[str, Any]:
    return {
        "match": check.match.name,
        "answered": check.silence is None,
        "faults": [error_json(fault) for fault in check.faults],
        "warnings": check.warnings,
    }
