"""Which refusals and proposals still wait for someone. Each lapses when play moves on."""

from typing import TYPE_CHECKING

from msgspec import Struct

from pbem.errors import PbemError
from pbem.match.journal import Entry
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.messages import Agreement, Amendment, Proposal, Refusal

if TYPE_CHECKING:
    from pbem.protocol.signed import Signed


class PendingNotes(Struct):
    offered: list["Signed"] = []
    """The opponent's proposals, not yet answered. There may be several from other software."""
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
                pending.offered.append(signed)
        elif isinstance(note, Refusal) and (turn := match.journal.entry(note.head)) and turn.kind == "turn":
            refuser = mine if own else theirs
            if turn.shelf == "voided" or (refuser and refuser.sequence >= turn.sequence):
                continue
            if match.ledger_before(turn.sequence + 1).rulings < match.ledger.rulings:
                continue
            if own:
                pending.refused = note
            elif turn.seat == match.seat:
                pending.objection = pending.objection or note
    return pending


def is_closing_due(match: Match) -> bool:
    """Whether a closing note of the player's would make the result final, or less provisional."""
    ending = match.ending
    if ending is None or (ledger := match.ledger).format == 1:
        return False
    words = match.last_words
    if ending.is_final:
        return ending.result.winner == match.seat and bool(words.unopened(ledger, match.seat))
    return not (words.has_closed(match.seat, ledger) or pending_notes(match).any)


def id_of(proposal: bytes) -> str:
    """What a player calls the proposal with this hash."""
    return proposal[:4].hex()


def named_offer(match: Match, id: str = "") -> "Signed":
    """The opponent's open proposal with this id. It needs none if no other can have been meant."""
    offered, id = pending_notes(match).offered, id.strip().lower()
    if not offered:
        raise PbemError(
            "No proposal is waiting; one lapses when play moves on.",
            Action.ACCEPT("If you mean an invitation, take it."),
        )
    made = [e for e in match.journal.shelf("note") if e.kind == "proposal" and e.seat != match.seat]
    meant = {e.hash for e in made if id_of(e.hash) == id} if id else _unanswered(match, made)
    if len(meant | {signed.hash for signed in offered if not id}) > 1:
        raise PbemError(
            f"{match.header.opponent.name} has made more than one proposal"
            f"{' with that id' if id else ''}, so you may have read another than is open now.",
            Action.REFUSE("Decline them.")
            if id
            else Action.STATUS("Read what is open,") + Action.AGREE("and name the one that you mean.", "ID"),
            reason="which-proposal",
        )
    if chosen := next((signed for signed in offered if not id or signed.hash in meant), None):
        return chosen
    raise PbemError(
        f"No open proposal has the id {id[:20]!r}, so nothing was signed.",
        Action.STATUS("Read what is open now."),
        reason="which-proposal",
    )


def _unanswered(match: Match, proposals: list[Entry]) -> set[bytes]:
    """Those since the player last gave orders that they have signed nothing about, open or not."""
    since = match.journal.fact("played", int) or 0
    recent = {entry.hash for entry in proposals if entry.sequence >= since}
    if len(recent) < 2:
        return recent

    from pbem.protocol.signed import Signed

    for entry in (*match.journal.shelf("note", since), *match.journal.shelf("chain", since)):
        if entry.seat == match.seat and entry.kind != "turn":
            answer = match.signed(entry.hash).message
            if isinstance(answer, Refusal):
                recent.discard(answer.head)
            elif isinstance(answer, Agreement):
                recent.discard(answer.proposal)
            elif isinstance(answer, Amendment):
                recent.discard(Signed(answer.proposal).hash)
    return recent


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
