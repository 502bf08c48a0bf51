"""A referee's side of a ruling: working it out from a match's records, and signing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from msgspec.structs import replace

from pbem.errors import PbemError, WrongUsage
from pbem.match.audit_report import Audit
from pbem.match.own_rulings import OwnRulings
from pbem.match.profile import Profile
from pbem.match.proposals import (
    after_dice,
    position_changes,
    roll_events,
    standing_in,
    state_changes,
    values_seen,
)
from pbem.match.quoting import quoted
from pbem.match.record import Record
from pbem.next_steps import Action
from pbem.protocol.amendments import after_amendment
from pbem.protocol.chain import after_turn, author_of, open_ledger
from pbem.protocol.formats import stamped
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Decision, Keys, Ruling, Seat, Turn
from pbem.protocol.signed import Signed


@dataclass(frozen=True)
class Case:
    """A match that is put to its referee."""

    referee: Profile
    audit: Audit
    records: dict[str, Record]

    def __post_init__(self) -> None:
        named, own = self.audit.ledger.referee, self._keys.fingerprint
        if named != own:
            raise PbemError(
                f"This match's referee has the fingerprint {named}, and yours is {own}."
                if named
                else "This match's terms name no referee, so no ruling would bind its players.",
                Action.AUDIT("You can still check it.", "RECORD"),
                reason="not-referee",
            )

    def seat_named(self, who: str) -> Seat:
        """By a name, an address, or the start of a fingerprint."""
        digits, players = who.replace(" ", "").lower(), self.audit.players
        by_key = [
            p for p in players if len(digits) >= 8 and p.keys.fingerprint.replace(" ", "").startswith(digits)
        ]
        meant = by_key or [p for p in players if who.casefold() in (p.name.casefold(), p.email.casefold())]
        if len(meant) != 1:
            choices = " or ".join(f"{p.name!r} ({p.keys.fingerprint})" for p in players)
            raise WrongUsage(
                f"{who[:80]!r} names {'both players' if meant else 'neither player'}.",
                f"Give the name, address or fingerprint of {choices}.",
            )
        return 1 if meant[0] is players[1] else 0

    def result(self, decision: Decision, winner: Seat | None) -> Ruling:
        return replace(self._ruling(decision, self.audit.ledger), winner=winner)

    @property
    def in_force(self) -> Ledger:
        """Where the match stands. A turn that an open ruling has voided was never checked."""
        ledger, ruling = self.audit.ledger, self.audit.open_ruling
        if not (ruling and ruling.end and ruling.sealed):
            return ledger
        place = {"sequence": ruling.sequence, "head": ruling.head}
        return replace(ledger, standing=ruling.end, sealed=ruling.sealed, at_keeper=None, **place)

    def correction(self, state: str) -> Ruling:
        ledger = self.in_force
        self._check_not_final()
        if ledger.at_keeper:
            raise PbemError(
                "The record ends where dice were asked of the keeper, and those must stand.",
                f"Ask for a record that shows them, or void turn {ledger.sequence}.",
                reason="unfinished",
            )
        end = standing_in(self.audit.rules, ledger, state)
        return replace(self._ruling("position", ledger), end=end, sealed=ledger.sealed)

    def void(self, sequence: int) -> Ruling:
        """Of the orders from that turn on. The dice that it begins with stand."""
        self._check_not_final()
        ledger = self._ledger_before(sequence)
        if any((it.sequence, it.verdict) == (sequence - 1, "void") for it in self.audit.chapters):
            raise PbemError(
                f"Turn {sequence} follows a turn that is void, so play cannot go on from there.",
                Action.AUDIT("See which turns are void.", "RECORD"),
                reason="no-such-turn",
            )
        for signed in self._messages() if ledger.sequence + 1 == sequence else ():
            try:
                turn = Signed.read(signed.data).message
                if not isinstance(turn, Turn):
                    continue
                after_turn(ledger, signed, turn)
            except PbemError:
                continue
            game = self.audit.rules.game_at(ledger.standing, self.audit.ledger.revision)
            end = after_dice(game, ledger, author_of(ledger, signed), turn)
            return replace(self._ruling("void", ledger), end=end, sealed=ledger.sealed)
        raise PbemError(
            f"The record has no turn {sequence} that follows its chain with true dice and seals.",
            Action.AUDIT("See the turns' numbers.", "RECORD"),
            reason="no-such-turn",
        )

    def consequences(self, ruling: Ruling) -> Iterator[str]:
        audit, before = self.audit, self.in_force
        if len(self.records) == 1:
            yield "This is one player's record. It may lack later turns, or hold one that was never sent."
        if ruling.winner is not None:
            winner = audit.players[ruling.winner]
            yield f"The winner is {quoted(winner.name)}, with the fingerprint {winner.keys.fingerprint}."
        if ruling.end is None:
            yield "The match ends, whatever has been played since. Only a later ruling can change its result."
            return
        yield from position_changes(audit.rules, before, ruling.end)
        if ruling.decision == "position":
            yield from state_changes(before.standing, ruling.end)
        undone = (signed.message for signed in self._chain_after(ruling.sequence))
        yield from values_seen(undone)
        for chapter in audit.chapters:
            if chapter.sequence > ruling.sequence + 1 and chapter.rolled:
                yield from (
                    f"A roll is undone: {roll.text}" for roll in roll_events(chapter.rolled, chapter.events)
                )
        if audit.ledger.open:
            yield "The dice that were last asked for are cancelled, and one player can already see them."
        if audit.cards:
            yield "Acts with cards in the void turns are undone, but a card that was seen stays seen."
        holder = ruling.end.holder
        yield (
            "The game is over there."
            if holder is None
            else f"The next to move is {audit.players[holder].name}."
        )

    def sign(self, ruling: Ruling) -> None:
        """It is kept among the referee's own, and given out from there."""
        ledger = self.audit.ledger
        signed = Signed.write(self.referee.secret, ledger.match, stamped(ruling, ledger.format))
        self.own_rulings.keep(signed, ruling.number)

    @property
    def own_rulings(self) -> OwnRulings:
        return OwnRulings.of(self.referee)

    @property
    def _keys(self) -> Keys:
        return self.referee.identity.keys

    def _ruling(self, decision: Decision, ledger: Ledger) -> Ruling:
        kept = self.own_rulings.last_number(ledger.match)
        shown = (ruling.number for ruling in self.audit.evidence.last_words.rulings)
        return Ruling(ledger.sequence, ledger.head, max((kept, *shown)) + 1, self._keys, decision)

    def _check_not_final(self) -> None:
        if self.audit.final:
            raise PbemError(
                "The result is final, so play cannot go on.",
                "You can still rule on the result.",
                reason="over",
            )

    def _ledger_before(self, sequence: int) -> Ledger:
        """As far as the audit has passed."""
        record = self.records[self.audit.record]
        ledger = open_ledger(Signed(record.invitation), Signed(record.chain[0]))
        for signed in map(Signed, islice(record.chain, 1, len(self.audit.chapters))):
            message = signed.message
            assert isinstance(message, Turn | Amendment)
            if message.sequence >= sequence:
                break
            if isinstance(message, Turn):
                ledger = after_turn(ledger, signed, message)
            else:
                ledger = after_amendment(ledger, signed, message).ledger
        return ledger

    def _chain_after(self, sequence: int) -> Iterator[Signed]:
        chapters = self.audit.chapters
        first = sum(chapter.sequence <= sequence for chapter in chapters)
        return map(Signed, islice(self.records[self.audit.record].chain, first, len(chapters)))

    def _messages(self) -> Iterator[Signed]:
        """The chain that the audit follows comes first."""
        for record in (self.records[self.audit.record], *self.records.values()):
            yield from map(Signed, chain(record.chain, record.others))
