"""The proposals and refusals of a match that still wait for an answer, in full."""

from dataclasses import dataclass, field

from pbem.errors import PbemError
from pbem.match import proposals
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.protocol.messages import Proposal


@dataclass(frozen=True)
class Offered:
    change: str
    summary: str
    """Words to follow "proposes"."""
    details: list[str]
    comment: str


@dataclass(frozen=True)
class Dispute:
    offered: Offered | None = None
    """The opponent's proposal."""
    proposed: list[str] = field(default_factory=list)
    """The summary of each of the player's own."""
    objection: str = ""
    """Why the opponent refused the player's turn."""
    refusal: str = ""
    """Why the player refused the opponent's."""


def dispute_of(match: Match) -> Dispute:
    if not match.is_accepted or match.result:
        return Dispute()
    pending = pending_notes(match)
    theirs = pending.offered.message if pending.offered else None
    own = [signed.message for signed in pending.proposed]
    return Dispute(
        _offered(match, theirs) if isinstance(theirs, Proposal) else None,
        [proposals.describe(proposal) for proposal in own if isinstance(proposal, Proposal)],
        pending.objection.reason if pending.objection else "",
        pending.refused.reason if pending.refused else "",
    )


def _offered(match: Match, proposal: Proposal) -> Offered:
    try:
        details = proposals.examine(match, proposal)
    except PbemError as error:  # The player must still be able to open the match, and to decline.
        details = [f"What it would change cannot be shown: {error.message}"]
    return Offered(proposal.change, proposals.describe(proposal), details, proposal.comment)
