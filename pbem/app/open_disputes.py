"""The proposals, refusals and ruling that a match waits on, in full."""

from dataclasses import dataclass, field

from pbem.errors import PbemError
from pbem.match import proposals
from pbem.match.match import Match
from pbem.match.notes import bar_to_agreeing
from pbem.match.pending import id_of, named_offer, pending_notes
from pbem.match.rulings import describe_ruling
from pbem.protocol.messages import Proposal
from pbem.protocol.signed import Signed


@dataclass(frozen=True)
class Offered:
    id: str
    """An agreement that gives it is to this proposal, or to none."""
    change: str
    summary: str
    """Words to follow "proposes"."""
    details: list[str]
    comment: str
    bar: str
    """Why it cannot be agreed to now, if it cannot."""


@dataclass(frozen=True)
class Ruled:
    summary: str
    reason: str
    details: list[str]
    """What carrying it out has done."""


@dataclass(frozen=True)
class Dispute:
    offered: list[Offered] = field(default_factory=list)
    """The opponent's proposals."""
    proposed: list[str] = field(default_factory=list)
    """The summary of each of the player's own."""
    objection: str = ""
    """Why the opponent refused the player's turn."""
    refusal: str = ""
    """Why the player refused the opponent's."""
    ruling: Ruled | None = None
    """The referee's latest, while it decides the result or no turn has followed it."""


def dispute_of(match: Match) -> Dispute:
    if not match.is_accepted:
        return Dispute()
    if (ending := match.ending) and ending.is_final:
        return Dispute(ruling=_ruled(match))
    pending = pending_notes(match)
    own = [signed.message for signed in pending.proposed]
    return Dispute(
        [_offered(match, signed) for signed in pending.offered],
        [proposals.describe(proposal) for proposal in own if isinstance(proposal, Proposal)],
        pending.objection.reason if pending.objection else "",
        pending.refused.reason if pending.refused else "",
        _ruled(match),
    )


def offer_named(match: Match, id: str = "") -> Offered:
    """The proposal that `settling.agree` would agree to."""
    return _offered(match, named_offer(match, id))


def _ruled(match: Match) -> Ruled | None:
    if not match.ledger.referee:
        return None
    words, last, details = match.last_words, match.journal.last(), []
    ruling = words.deciding_ruling or match.open_ruling
    if ruling is None and last and match.ledger_before(max(last.sequence, 1)).rulings < match.ledger.rulings:
        ruling = next(it for it in words.rulings if it.number == match.ledger.rulings)
        details = [event.text for event in match.events(last)]
    return Ruled(describe_ruling(ruling, match.names), ruling.comment, details) if ruling else None


def _offered(match: Match, signed: Signed) -> Offered:
    proposal = signed.message
    assert isinstance(proposal, Proposal)
    try:
        details = proposals.examine(match, proposal)
    except PbemError as error:  # The player must still be able to open the match, and to decline.
        details = [f"What it would change cannot be shown: {error.message}"]
    summary, bar = proposals.describe(proposal), bar_to_agreeing(match, signed)
    return Offered(id_of(signed.hash), proposal.change, summary, details, proposal.comment, bar)
