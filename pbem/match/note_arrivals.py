"""What a note or an amendment does to its match, once it is known to be no double."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.errors import PbemError
from pbem.match import notes, proposals
from pbem.match.filing import entry_for, shelve
from pbem.match.match import Match
from pbem.match.pending import id_of, is_current
from pbem.match.quoting import opening_lines, quoted
from pbem.match.received import Received
from pbem.match.rulings import take_ruling
from pbem.protocol.amendments import (
    after_amendment,
    base_of,
    check_proposal,
    check_ruled_head,
    proposal_in,
    ruling_in,
)
from pbem.protocol.chain import after_turn, author_of
from pbem.protocol.endings import LastWords
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.messages import (
    Agreement,
    Amendment,
    Closing,
    Proposal,
    Refusal,
    Resignation,
    Seat,
    Turn,
)
from pbem.protocol.signed import Signed


class NoteArrival:
    def __init__(self, match: Match, signed: Signed, seat: Seat, who: str, *, may_answer: bool) -> None:
        """`who` names its author. `may_answer` lets it sign the amendment that an agreement calls for."""
        self.match = match
        self.signed = signed
        self._seat = seat
        self._who = who
        self._may_answer = may_answer

    def take(self) -> Received:
        message = self.signed.message
        if isinstance(message, Amendment):
            return self._amendment(message)
        if isinstance(message, Proposal):
            received = self._proposal(message)
        elif isinstance(message, Agreement):
            received = self._agreement(message)
        elif isinstance(message, Refusal):
            received = self._refusal(message)
        elif isinstance(message, Closing):
            received = self._closing(message)
        elif isinstance(message, Resignation):
            received = self._applied(f"Resignation by {self._who}.")
        else:
            raise BadFile("An opening message names a running match.", "Ignore it.", reason="malformed")
        if received.outcome != "early":
            self.match.journal.drop_unsettled(self.signed.hash)
            shelve(self.match, self.signed, "note", self._seat)
        return received

    def _amendment(self, amendment: Amendment) -> Received:
        match, proposal = self.match, proposal_in(amendment)
        if (ruled := ruling_in(amendment)) and not match.journal.entry(ruled.hash):
            with suppress(BadFile):  # It may be what lets in the turns before this.
                take_ruling(match, ruled)
        if base_of(proposal) > match.ledger.sequence:
            return Received.early(self.match)
        if not is_current(match, proposal):
            raise Foul("broken-chain", "The amendment rests on a proposal that had lapsed.")
        amended = after_amendment(proposals.base_ledger(match, proposal), self.signed, amendment)
        check_ruled_head(amended, match.is_in_chain)
        match.journal.drop_unsettled(self.signed.hash)
        notes.file_amendment(match, self.signed, self._seat, amended)
        events = list(match.events(entry_for(self.signed, "chain", self._seat)))
        checked = ["it does what the referee ruled" if ruled else "signed by both"]
        return Received("applied", f"Amendment {amendment.sequence}.", checked=checked, events=events)

    def _closing(self, closing: Closing) -> Received:
        ledger = self.match.ledger
        if closing.sequence > ledger.sequence:
            return Received.early(self.match)
        if not self.match.is_in_chain(closing.head):
            return Received("lapsed", f"Closing note from {self._who}, for a turn that is not in force.")
        details = opening_lines(LastWords(closings=[(self._seat, closing)]).openings(ledger, self._seat))
        result = self.match.result
        if result is None or result.winner != closing.winner:
            details.append("It names a result that the match does not have here, so it makes none final.")
        return self._applied(f"Closing note from {self._who}.", details)

    def _proposal(self, proposal: Proposal) -> Received:
        match = self.match
        if base_of(proposal) > match.ledger.sequence:
            return Received.early(self.match)
        summary = f"Proposal from {self._who} {proposals.describe(proposal)}."
        if not is_current(match, proposal):
            return Received("lapsed", f"{summary} It has lapsed, since play has moved on.")
        check_proposal(proposals.base_ledger(match, proposal), self._seat, proposal)
        received = self._applied(summary, proposals.examine(match, proposal))
        received.proposal = id_of(self.signed.hash)
        return received

    def _agreement(self, agreement: Agreement) -> Received:
        match = self.match
        if agreement.sequence > match.ledger.sequence:
            return Received.early(self.match)
        if self._may_answer and (proposal := notes.amend_as_agreed(match, self.signed)):
            summary = f"{self._who} agreed {proposals.describe(proposal)}. The amendment is signed."
            return self._applied(summary)
        return Received(
            "lapsed", f"Agreement from {self._who}. It changes nothing here: its proposal is not open."
        )

    def _refusal(self, refusal: Refusal) -> Received:
        match, refused = self.match, self.match.journal.entry(refusal.head)
        what = "the proposal" if refused and refused.kind == "proposal" else f"turn {refusal.sequence}"
        received = self._applied(f"Refusal of {what} by {self._who}: {quoted(refusal.reason)}")
        if self._seat != match.seat and refused and (refused.kind, refused.shelf) == ("turn", "chain"):
            received.details = [self._second_opinion(refused.sequence, match.signed(refused.hash))]
        return received

    def _second_opinion(self, sequence: int, signed: Signed) -> str:
        before, turn = self.match.ledger_before(sequence), signed.message
        assert isinstance(turn, Turn)
        try:
            after_turn(before, signed, turn)
            self.match.rules.judge(before, author_of(before, signed), turn)
        except PbemError as error:
            return f"Checked again here: {error.message}"
        drew = " Your opponent could already see its dice." if turn.asked is not None else ""
        return f"Checked again here, the turn breaks no rule that pbem enforces.{drew}"

    def _applied(self, summary: str, details: Sequence[str] = ()) -> Received:
        return Received("applied", summary, checked=[f"signed by {self._who}"], details=list(details))
