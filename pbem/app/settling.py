"""Changing a match by agreement, disputing a turn, resigning, and making a copy the live one."""

from dataclasses import dataclass
from pathlib import Path

from pbem.app.comments import checked_comment
from pbem.files import decode_text, read_file
from pbem.match import notes
from pbem.match.match import Match
from pbem.match.notes import confirm
from pbem.protocol.messages import Change
from pbem.protocol.signed import LARGEST_MESSAGE

__all__ = ["Change", "Proposed", "agree", "confirm", "propose", "refuse", "resign"]

_LONGEST_REASON = 1000


@dataclass(frozen=True)
class Proposed:
    change: Change
    summary: str
    """Words to follow "propose" or "agree": `to end the game as a draw`."""
    details: list[str]
    """What it would change."""


def propose(
    match: Match, change: Change, comment: str = "", *, back_to: int = 0, position: Path | None = None
) -> Proposed:
    """`back_to` is the first turn of a take-back, and `position` an edited copy of the state."""
    state = decode_text(read_file(position, LARGEST_MESSAGE)) if position else ""
    with match.changing():
        proposal = notes.propose(match, change, checked_comment(comment), back_to=back_to, state=state)
        return Proposed(change, notes.describe(proposal), notes.examine(match, proposal))


def agree(match: Match, comment: str = "") -> Proposed:
    proposal = notes.agree(match, checked_comment(comment))
    return Proposed(proposal.change, notes.describe(proposal), [])


def resign(match: Match, comment: str = "") -> None:
    notes.resign(match, checked_comment(comment))


def refuse(match: Match, reason: str = "") -> str:
    """Decline the opponent's proposal or, with none, dispute their last turn. Says which it was."""
    return notes.refuse(match, checked_comment(reason[:_LONGEST_REASON]) or "No reason was given.")
