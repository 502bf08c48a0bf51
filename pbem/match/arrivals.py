"""What a message does to the match that it belongs to. Callers hold the match's lock."""

from collections.abc import Container

from pbem.match import live
from pbem.match.filing import entry_for, extend_chain, follow_cards, shelve
from pbem.match.match import Match
from pbem.match.received import Received, Rules, Tally
from pbem.next_steps import Action
from pbem.protocol.chain import after_turn, author_of, read_acceptance
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.messages import (
    Amendment,
    Ruling,
    Seat,
    Turn,
    other,
)
from pbem.protocol.signed import Signed
from pbem.protocol.stances import stances_of
from pbem.rules import CannotJudge

MOST_EARLY = 2000


class Arrival:
    """One message on its way into a match."""

    def __init__(
        self, match: Match, signed: Signed, settled: Container[bytes] = (), *, reply: bool = True
    ) -> None:
        """`settled` are hashes that the player has answered before. `reply` lets it sign what must follow."""
        self.match = match
        self.signed = signed
        self._settled = settled
        self._reply = reply

    def take(self) -> Received:
        match, signed = self.match, self.signed
        known = match.journal.entry(signed.hash)
        if known and known.shelf not in ("refused", "double"):
            received = Received.early(match) if known.shelf == "early" else self._duplicate()
            seat = known.seat
        elif signed.match == match.header.invitation:
            seat, received = 1, self._acceptance()
        elif isinstance(signed.message, Ruling):
            from pbem.match.rulings import take_ruling

            seat, received = other(match.seat), take_ruling(match, signed)
        else:
            seat = author_of(match.ledger, signed)
            received = self._judge(seat, again=known is not None)
            if seat == match.seat and not known:
                live.retire(match.journal)  # Another copy signed this, and may have signed more.
        entry = entry_for(signed, "chain", seat)
        received.match, received.kind, received.sequence = match, entry.kind, entry.sequence
        received.own = seat == match.seat
        if received.outcome in ("applied", "lapsed"):
            received.comment = signed.message.comment
        return received

    def _judge(self, seat: Seat, *, again: bool) -> Received:
        message = self.signed.message
        numbered = isinstance(message, Turn | Amendment)
        if isinstance(message, Turn | Amendment) and (double := self._double(seat, message.sequence)):
            return double
        if self.signed.hash not in self._settled and (contradiction := self._contradiction(seat)):
            return self._keep_as_proof(seat, contradiction)
        try:
            received = self._by_kind(seat)
        except CannotJudge as error:
            if not again:  # Kept, so that the player can still have it voided.
                shelve(self.match, self.signed, "refused", seat)
            if isinstance(message, Turn):
                error.next_step += Action.REFUSE("To have this turn voided first, dispute it.")
            return Received.refusing(error)
        except Foul as foul:
            if not again:
                shelve(self.match, self.signed, "refused", seat)
                if numbered and self._may_sign(seat):
                    from pbem.match.notes import refuse_foul

                    refuse_foul(
                        self.match, self.signed, entry_for(self.signed, "refused", seat).sequence, foul
                    )
            if isinstance(message, Turn):
                foul.next_step = (
                    "The position is unchanged."
                    + Action.SEND("Tell your opponent,")
                    + "who can then ask to void the turn and play it again."
                )
            return Received.refusing(foul)
        if received.outcome == "early":
            if len(self.match.journal.shelf("early")) >= MOST_EARLY:
                raise BadFile(
                    "Too many files wait for a missing turn.",
                    "Receive the missing turn first, and then this file again.",
                    reason="too-large",
                )
            if not again:
                shelve(self.match, self.signed, "early", seat)
        return received

    def _by_kind(self, seat: Seat) -> Received:
        message = self.signed.message
        who = "you" if seat == self.match.seat else self.match.header.opponent.name
        if isinstance(message, Turn):
            return self._turn(seat, message, who)

        from pbem.match.note_arrivals import NoteArrival

        return NoteArrival(self.match, self.signed, seat, who, may_answer=self._may_sign(seat)).take()

    def _acceptance(self) -> Received:
        from pbem.match.opening import begin

        match = self.match
        guest = read_acceptance(match.invitation, self.signed).player
        if not match.is_accepted:
            begin(match, self.signed)
            checked = ["signed by the keys that it gives", "answers your invitation", "commits to their dice"]
            summary = f"{match.header.opponent.name} accepted your invitation."
            return Received("applied", summary, checked=checked)
        if self.signed.author == match.ledger.keys[1].signing and (double := self._double(1, 0)):
            return double
        raise BadFile(
            f"The invitation is spent: it was accepted before {guest.name[:80]!r} did so, with other keys.",
            Action.SHOW_FINGERPRINTS("Before you play on, look up the fingerprints,")
            + f"and compare them with {match.header.opponent.email}.",
            reason="spent-invitation",
        )

    def _double(self, seat: Seat, sequence: int) -> Received | None:
        first = next((e for e in self.match.journal.at(sequence, seat) if e.shelf != "double"), None)
        if first is None or first.hash == self.signed.hash:
            return None
        what = f"messages numbered {sequence}" if sequence else "acceptances of one invitation"
        return self._keep_as_proof(seat, f"two different {what}")

    def _contradiction(self, seat: Seat) -> str:
        """What its author has signed, if this goes against an earlier message of theirs."""
        match, stances = self.match, stances_of(self.signed.message)
        for entry in (*match.journal.shelf("note"), *match.journal.shelf("chain")) if stances else ():
            if entry.seat == seat and entry.kind != "turn":
                earlier = stances_of(match.signed(entry.hash).message)
                if clash := next((stance for stance in stances if stance.opposite in earlier), None):
                    return clash.contradiction
        return ""

    def _keep_as_proof(self, seat: Seat, what: str) -> Received:
        if not (known := self.match.journal.entry(self.signed.hash)):
            shelve(self.match, self.signed, "double", seat)
        elif known.shelf == "refused":
            self.match.journal.move(known.hash, "double")
        who = "Your key" if seat == self.match.seat else f"{self.match.header.opponent.name}'s key"
        foul = Foul("double-signed", f"{who} has signed {what}. The first stands.")
        foul.next_step = (
            "Both are kept, as proof that anyone can check"
            + Action.EXPORT_RECORD("once you write the record.")
            + "It may be an accident, such as a restored backup: talk to your opponent."
        )
        return Received.refusing(foul)

    def _turn(self, seat: Seat, turn: Turn, who: str) -> Received:
        match, before = self.match, self.match.ledger
        if turn.sequence > before.sequence + 1:
            return Received.early(match)
        after = follow_cards(match, before, after_turn(before, self.signed, turn), seat, turn)
        rules: Rules = "checked" if match.rules.pack.system else "unchecked"
        try:
            events = match.rules.judge(before, seat, turn)
        except (CannotJudge, Foul):
            if not match.open_ruling and seat != match.seat and self.signed.hash not in self._settled:
                raise
            events, rules = [], "agreed"
        if match.open_ruling:
            rules = "void"
        if rules == "checked" and any(event.declared for event in events):
            rules = "declared"
        match.journal.drop_unsettled(self.signed.hash)
        extend_chain(match, self.signed, seat, after, events)
        tally = Tally.of(turn, who, rules)
        return Received("applied", tally.summary, checked=tally.checked, events=events, tally=tally)

    def _may_sign(self, seat: Seat) -> bool:
        return self._reply and seat != self.match.seat and self.match.may_sign

    def _duplicate(self) -> Received:
        return Received("duplicate", "The match has this file already, so nothing changes. That is harmless.")
