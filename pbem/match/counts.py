"""Checking a keeper's count, which shows up any roll that a player has asked for and then kept back."""

import os

from msgspec import Struct

from pbem.errors import PbemError
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.match.stored import Challenge, Dropped, KeptCount, LostSitting
from pbem.next_steps import Action
from pbem.protocol.amendments import voided_places
from pbem.protocol.keeper_draws import is_dropped_roll
from pbem.protocol.ledger import Appointment
from pbem.protocol.messages import Proposal, other
from pbem.protocol.receipts import Count, Receipt


class _Progress(Struct):
    """How far the checks of one appointment have got."""

    asked: Challenge | None = None
    answered: Challenge | None = None


class Findings(Struct):
    """What a count has shown that the player has not been told before."""

    faults: list[PbemError] = []
    warnings: list[str] = []


def unchecked_appointments(match: Match) -> list[Appointment]:
    """Those with no count since the opponent last wrote. One that has ended needs only one count more."""
    moment, progress = _moment(match), _progress(match)

    def is_checked(appointment: Appointment) -> bool:
        answered = progress.get(appointment.id.hex(), _Progress()).answered
        return answered is not None and (answered.is_final or answered.moment == moment)

    return [appointment for appointment in match.appointments if not is_checked(appointment)]


def challenge(match: Match, appointment: Appointment, *, may_reuse: bool) -> Challenge:
    """A fresh one. By mail the reply is slow, so the same call is kept until it comes or is out of date."""
    moment = _moment(match)
    fresh = Challenge(
        moment,
        match.ledger.head,
        os.urandom(32),
        appointment.count,
        appointment.receipt,
        appointment.has_ended,
    )
    if not may_reuse:
        return fresh
    with match.changing():
        progress = _progress(match)
        own = progress.setdefault(appointment.id.hex(), _Progress())
        if own.asked is None or own.asked.moment != moment:
            own.asked = fresh
            match.journal.set_fact("checks", progress)
        return own.asked


def keep_count(match: Match, id: bytes, asked: Challenge, count: Count, receipts: list[Receipt]) -> Findings:
    """File the keeper's answer for the appointment with this id, and say what is new in it."""
    with match.changing():
        kept = KeptCount(asked.head, asked.salt, count.data, tuple(receipt.data for receipt in receipts))
        match.journal.set_fact("counts", match.counts | {id.hex(): kept})
        match.journal.set_fact("checks", _progress(match) | {id.hex(): _Progress(answered=asked)})
        appointment = next(appointment for appointment in match.appointments if appointment.id == id)
        unseen = [receipt for receipt in receipts if receipt.request.number > appointment.count]
        if not appointment.has_ended:
            _note_own(match, unseen)
        findings = _judge(match, appointment, unseen)
        if unseen and unseen[-1].request.number < count.receipts:
            findings.faults += _hidden_behind(match, unseen[-1])
        return findings


def note_voided_dice(match: Match, receipts: list[Receipt]) -> list[str]:
    """Warn, once for each, of the turns in a proposal to void that the keeper has given dice for."""
    name = match.header.opponent.name
    return [
        f"The keeper DID give dice for turn {receipt.request.sequence} (receipt {receipt.request.number}). "
        f"{name} may have seen them, and voiding the turn gives a second roll."
        for receipt in receipts
        if receipt.share and _is_news(match, b"voided", receipt)
    ]


def unsent_rolls(match: Match) -> list[Receipt]:
    """The opponent's receipts that the chain has yet to show, as far as the last count tells."""
    appointment, draw = match.ledger.appointment, match.ledger.at_keeper
    kept = match.counts.get(appointment.id.hex()) if appointment else None
    if not (appointment and kept):
        return []
    return [
        receipt
        for receipt in map(Receipt.parse, kept.receipts)
        if receipt.share
        and receipt.request.seat != match.seat
        and receipt.request.number > appointment.count
        and receipt.request.sequence > match.ledger.sequence
        and not (draw and draw.turn == receipt.request.turn)
    ]


def _judge(match: Match, appointment: Appointment, receipts: list[Receipt]) -> Findings:
    ledger, pending, findings = match.ledger, pending_notes(match), Findings()
    offers = (signed.message for signed in pending.offered)
    to_be_voided = [place for it in offers if isinstance(it, Proposal) for place in voided_places(it)]
    for receipt in receipts:
        request = receipt.request
        # Agreeing to a take-back would have given the opponent the move, by a file that has yet to come.
        may_follow_an_amendment = bool(pending.proposed) and request.sequence > ledger.sequence + 1
        if request.seat == match.seat:
            continue
        if request.place in appointment.voided or request.place in to_be_voided:
            findings.warnings += note_voided_dice(match, [receipt])
        elif may_follow_an_amendment:
            continue
        elif is_dropped_roll(ledger, appointment, receipt) and _is_news(match, b"dropped", receipt):
            findings.faults.append(_dropped(match, receipt))
            match.journal.set_fact("dropped", Dropped(ledger.head, request.sequence))
    return findings


def _dropped(match: Match, receipt: Receipt) -> PbemError:
    request = receipt.request
    return PbemError(
        f"{match.header.opponent.name}'s key got dice from the keeper (receipt {request.number}) for a turn "
        f"{request.sequence} that you were never sent. That is how a bad roll is dropped.",
        Action.EXPORT_RECORD("The keeper's receipt is proof that anyone can check: keep it")
        + "and talk to your opponent."
        + Action.REFUSE("You may dispute their turn,")
        + "or play on.",
        reason="dropped-roll",
    )


def _hidden_behind(match: Match, last: Receipt) -> list[PbemError]:
    """A reply has room for only so many receipts, and a cheat could fill it with harmless ones."""
    if last.share or not _is_news(match, b"hidden", last):
        return []
    return [
        PbemError(
            "The keeper holds more unsent receipts than can be checked, and those "
            "that it shows end in cancellations. That is how a dropped roll is hidden.",
            Action.EXPORT_RECORD("Keep the record,") + "and talk to your opponent.",
            reason="dropped-roll",
        )
    ]


def _note_own(match: Match, receipts: list[Receipt]) -> None:
    """Another copy of the match may have signed a sitting that was never sent."""
    sequence = match.ledger.sequence
    own = [r.request for r in receipts if r.request.seat == match.seat and r.request.sequence > sequence]
    if own:
        match.journal.set_fact("lost", LostSitting(own[0].sequence, tuple(request.data for request in own)))
    if match.is_my_move:
        match.journal.drop_fact("must-check")


def _is_news(match: Match, news: bytes, receipt: Receipt) -> bool:
    told = match.journal.fact("told", list[bytes]) or []
    if news + receipt.hash in told:
        return False
    match.journal.set_fact("told", [*told, news + receipt.hash])
    return True


def _moment(match: Match) -> int:
    """Changes whenever the opponent writes, or the chain is amended."""
    return match.journal.latest(other(match.seat))


def _progress(match: Match) -> dict[str, _Progress]:
    return match.journal.fact("checks", dict[str, _Progress]) or {}
