"""Which refusals and proposals still wait for someone. Each lapses when play moves on."""

from typing import TYPE_CHECKING

from msgspec import Struct

from pbem.match.match import Match
from pbem.protocol.messages import Agreement, Proposal, Refusal

if TYPE_CHECKING:
    from pbem.protocol.signed import Signed


class PendingNotes(Struct):
    offered: "Signed | None" = None
    """The opponent's proposal, not yet answered."""
    proposed: list["Signed"] = []
    """The player's own proposals, not yet answered."""
    objection: Refusal | None = None
    """The opponent's refusal of a turn of the player's."""
    refused: Refusal | None = None
    """The player's refusal of the opponent's turn."""
    agreed: bool = False
    """The player has agreed to a proposal, and the amendment has yet to come."""

    @property
    def any(self) -> bool:
        return bool(self.offered or self.proposed or self.objection or self.refused or self.agreed)

    @property
    def awaits_void(self) -> bool:
        return any(isinstance(p.message, Proposal) and p.message.change == "void" for p in self.proposed)


def pending_notes(match: Match) -> PendingNotes:
    pending = PendingNotes()
    mine, theirs = match.journal.last(match.seat), match.journal.last(0 if match.seat else 1)
    since = min(entry.sequence if entry else 0 for entry in (mine, theirs))
    notes = [
        (entry.seat == match.seat, match.signed(entry.hash)) for entry in match.journal.shelf("note", since)
    ]
    declined = {signed.message.head for _, signed in notes if isinstance(signed.message, Refusal)}
    agreed = {signed.message.proposal for _, signed in notes if isinstance(signed.message, Agreement)}
    for own, signed in notes:
        note = signed.message
        if isinstance(note, Proposal) and signed.hash not in declined and is_current(match, note):
            if own:
                pending.proposed.append(signed)
            elif signed.hash in agreed:
                pending.agreed = True
            else:
                pending.offered = signed
        elif isinstance(note, Refusal) and (turn := match.journal.entry(note.head)) and turn.kind == "turn":
            refuser = mine if own else theirs
            if turn.shelf == "voided" or (refuser and refuser.sequence >= turn.sequence):
                continue
            if own:
                pending.refused = note
            elif turn.seat == match.seat:
                pending.objection = pending.objection or note
    return pending


def is_current(match: Match, proposal: Proposal) -> bool:
    """Whether the chain still ends where the proposal was made, or within the turns that it would void."""
    ledger = match.ledger
    if proposal.change != "void":
        return ledger.head == proposal.head

    from pbem.protocol.amendments import base_of, voided_places

    base, places = base_of(proposal), voided_places(proposal)
    if not proposal.requests:
        return ledger.sequence == base or ledger.head in (proposal.head, *(hash for _, hash in places))
    # A request may name any hash, so the chain itself must show that these are one player's last turns.
    later = match.journal.shelf("chain", base + 1)
    return ledger.sequence >= base and all(
        (entry.kind, entry.seat) == ("turn", later[0].seat) and (entry.sequence, entry.hash) in places
        for entry in later
    )
