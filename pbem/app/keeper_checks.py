"""Asking a match's keepers for their counts, before the player settles, agrees or closes."""

from msgspec import Struct

from pbem.app.keeper_line import line_to
from pbem.errors import PbemError
from pbem.keeper import client
from pbem.keeper.addresses import is_url
from pbem.match import counts
from pbem.match.confirming import catch_up
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.amendments import voided_places, voided_requests
from pbem.protocol.keeper_draws import book_of
from pbem.protocol.ledger import Appointment
from pbem.protocol.messages import Proposal
from pbem.protocol.receipts import Receipt, challenge_for


class KeeperCheck(Struct):
    match: Match
    silence: PbemError | None = None
    """Why a keeper gave no count. That never blocks play, and it is asked again later."""
    faults: list[PbemError] = []
    """Rolls that the opponent has dropped. Each is told of once, and so is each warning."""
    warnings: list[str] = []

    def stop_for_news(self) -> None:
        """The player signs nothing before they have been told."""
        if self.faults:
            raise self.faults[0]
        if self.warnings:
            hint = "Nothing was signed. To go on regardless, give the same command again."
            raise PbemError(" ".join(self.warnings), hint, reason="voided-roll")


def check_keepers(match: Match, *, afresh: bool = False, wait: bool = False) -> KeeperCheck | None:
    """Ask each keeper that has not answered since the opponent wrote. None if there is no such keeper.

    `afresh` asks the present one in any case, and `wait` waits for one that answers by mail.
    """
    if not (match.appointments and match.is_live):
        return None
    due, present = counts.unchecked_appointments(match), match.ledger.appointment
    if present and present not in due and (afresh or match.must_check_keeper):
        due.append(present)
    check = KeeperCheck(match)
    for appointment in due:
        try:
            findings = _check(match, appointment, wait=wait and not appointment.has_ended)
        except client.KeeperSilent as silence:
            if appointment == (present or due[-1]):
                check.silence = silence
        else:
            check.faults += findings.faults
            check.warnings += findings.warnings
    if due:
        catch_up(match)
    return check if due else None


def check_before_agreeing(match: Match, proposal: Proposal) -> list[bytes]:
    """Gives the keeper's answers to the requests that the opponent's proposal voids, as far as it has any.

    Those that have had no dice are cancelled first, so that they never will.
    """
    if check := check_keepers(match, afresh=True, wait=True):
        check.stop_for_news()
    to_be_voided = voided_places(proposal)
    if unsent := [r for r in counts.unsent_rolls(match) if r.request.place not in to_be_voided]:
        raise PbemError(
            f"{match.header.opponent.name} has rolled for a turn {unsent[0].request.sequence} that you have "
            "not been sent. Agreeing now would let those dice be dropped.",
            "Wait for that turn," + Action.REFUSE("or decline the proposal."),
            reason="unsent-roll",
        )
    receipts = _cancel(match, proposal) if proposal.requests else []
    with match.changing():
        warnings = counts.note_voided_dice(match, receipts)
    KeeperCheck(match, warnings=warnings).stop_for_news()
    return [receipt.data for receipt in receipts]


def _check(match: Match, appointment: Appointment, *, wait: bool) -> counts.Findings:
    keeper, is_due = appointment.keeper, appointment in counts.unchecked_appointments(match)
    asked = counts.challenge(match, appointment, may_reuse=not is_url(keeper.address))
    line, book = line_to(match.home.folder, keeper.address, wait=wait), book_of(match.ledger, appointment)
    counted = client.check(keeper, line, book, asked.after, asked.last, challenge_for(asked.head, asked.salt))
    if not (is_due or counted.receipts or match.must_check_keeper):
        return counts.Findings()  # The count on disk says as much.
    return counts.keep_count(match, appointment.id, asked, counted.count, counted.receipts)


def _cancel(match: Match, proposal: Proposal) -> list[Receipt]:
    requests, keeper, receipts = voided_requests(match.ledger, proposal), match.keeper, []
    assert keeper
    line = line_to(match.home.folder, keeper.address)
    for request in requests:
        try:
            receipt = client.ask(keeper, line, request, b"", request.cancellation(match.home.secret))
        except client.KeeperSilent:
            break
        if receipt.request == request:
            receipts.append(receipt)
    return receipts
