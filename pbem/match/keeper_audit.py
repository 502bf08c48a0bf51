"""What a record shows of its keepers: each receipt, how far their counts were checked, and dropped rolls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from pbem.match.stored import KeptCount
from pbem.protocol.amendments import Amended
from pbem.protocol.faults import BadFile
from pbem.protocol.keeper_draws import book_of, is_dropped_roll
from pbem.protocol.ledger import Appointment, Ledger, lapsed_appointment
from pbem.protocol.messages import Keeper, Turn
from pbem.protocol.receipts import Count, Receipt, challenge_for
from pbem.protocol.signed import Signed


@dataclass
class KeeperService:
    """One appointment."""

    keeper: Keeper
    receipts: list[Receipt] = field(default_factory=list)
    """Those that the chain shows, in order."""
    voided: list[Receipt] = field(default_factory=list)
    """Dice that it gave for turns that were voided without being sent."""
    dropped: list[Receipt] = field(default_factory=list)
    """Dice that it gave for turns that are nowhere in the record."""
    past_the_end: list[Receipt] = field(default_factory=list)
    """Dice that it gave for turns later than the record's last, or than the last that were voided."""
    ended_at: int | None = None
    checked_at: int | None = None
    """The message after which its count was last checked."""
    is_last_count_checked: bool = False


class KeeperAudit:
    def __init__(self, ledger: Ledger) -> None:
        self.services = [KeeperService(appointment.keeper) for appointment in ledger.appointments]
        self._heads = {ledger.head: ledger.sequence}
        self._lapsed: dict[bytes, Appointment] = {}

    def follow_turn(self, before: Ledger, turn: Turn, after: Ledger) -> Receipt | None:
        """Gives the receipt that the turn begins with."""
        self._heads[after.head] = after.sequence
        if not (turn.keeper_answer and before.at_keeper):
            return None
        receipt, service = (
            Receipt.parse(turn.keeper_answer.receipt),
            self.services[before.at_keeper.appointment],
        )
        service.receipts.append(receipt)
        if receipt.share and receipt.request.seat != before.at_keeper.opener:
            service.dropped.append(receipt)
        return receipt

    def follow_amendment(self, before: Ledger, amended: Amended) -> None:
        after = amended.ledger
        self._heads[after.head] = after.sequence
        if before.appointment and before.appointment != after.appointment:
            self.services[-1].ended_at = after.sequence
            self.services[-1].voided += (receipt for receipt in amended.receipts if receipt.share)
        self.services += (KeeperService(new.keeper) for new in after.appointments[len(self.services) :])

    def follow_note(self, ledger: Ledger, signed: Signed) -> None:
        if appointment := lapsed_appointment(ledger, signed.hash, signed.message):
            self._lapsed[signed.hash] = appointment

    def weigh(self, ledger: Ledger, kept: KeptCount) -> None:
        """Check a count against the end of the chain. Raises `BadFile`."""
        made = zip(ledger.appointments, self.services, strict=False)
        lapsed = ((appointment, KeeperService(appointment.keeper)) for appointment in self._lapsed.values())
        for appointment, service in chain(made, lapsed):
            book = book_of(ledger, appointment)
            if kept.count.startswith(book.id):
                count = Count.read(kept.count, appointment.keeper.keys.signing)
                receipts = [Receipt.read(data, appointment.keeper.keys.signing) for data in kept.receipts]
                if count.challenge != challenge_for(kept.head, kept.salt) or any(
                    receipt.request.book != book for receipt in receipts
                ):
                    break
                unseen = [receipt for receipt in receipts if receipt.request.number > appointment.count]
                self._weigh_receipts(ledger, appointment, service, unseen)
                if appointment.id in self._lapsed and service.dropped:
                    self.services.append(service)
                due = list(range(appointment.count + 1, count.receipts + 1))
                if kept.head in self._heads and [receipt.request.number for receipt in unseen] == due:
                    service.checked_at = max(service.checked_at or 0, self._heads[kept.head])
                    service.is_last_count_checked = service.checked_at >= (
                        service.ended_at or ledger.sequence
                    )
                return
        raise BadFile("The record holds a keeper's count that is not of this match.", reason="wrong-receipt")

    def findings(self, names: Sequence[str]) -> Iterator[str]:
        for service in self.services:
            keeper = (
                f"The dice keeper {service.keeper.name!r} (fingerprint {service.keeper.keys.fingerprint})"
            )
            if service.is_last_count_checked:
                checked = "Its last count was checked."
            elif service.checked_at is None:
                checked = "Its count was NEVER checked, so a roll may have been dropped."
            else:
                checked = f"Its count was NOT checked after file {service.checked_at}."
            number = len(service.receipts)
            yield f"{keeper} gave {number:,} of the match's draws. {checked}"
            for request in (receipt.request for receipt in service.dropped):
                yield (
                    f"DROPPED ROLL: {names[request.seat]}'s key got receipt {request.number} "
                    f"for a turn {request.sequence} that is not in this match."
                )
            for request in (receipt.request for receipt in service.past_the_end[:1]):
                yield (
                    f"Receipt {request.number} went to {names[request.seat]}'s key "
                    f"for a turn {request.sequence}, past the end of this record. "
                    "Either that roll was dropped or the record is cut short: ask for their own."
                )
            for request in (receipt.request for receipt in service.voided):
                yield (
                    f"Turn {request.sequence} was voided, though the keeper had given "
                    f"{names[request.seat]} its dice (receipt {request.number})."
                )

    def _weigh_receipts(
        self, ledger: Ledger, appointment: Appointment, service: KeeperService, unseen: list[Receipt]
    ) -> None:
        for receipt in unseen:
            if receipt in (*service.dropped, *service.voided, *service.past_the_end):
                continue
            if is_dropped_roll(ledger, appointment, receipt):
                is_proof = _is_proof(ledger, appointment, receipt.request.sequence)
                (service.dropped if is_proof else service.past_the_end).append(receipt)
            elif receipt.share and receipt.request.place in appointment.voided:
                service.voided.append(receipt)


def _is_proof(ledger: Ledger, appointment: Appointment, sequence: int) -> bool:
    """Whoever holds a record can cut it short, or agree to a void that they declined and saw played past."""
    if appointment.voided:
        return sequence <= max(number for number, _ in appointment.voided)
    return appointment.has_ended or sequence <= ledger.sequence
