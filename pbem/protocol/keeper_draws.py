"""The checks on draws that a keeper answers."""

from msgspec.structs import replace

from pbem.protocol.dice import Cup
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.ledger import Appointment, Ledger, OpenKeeperDraw
from pbem.protocol.messages import Keeper, KeeperDraw, Keys, Seat
from pbem.protocol.receipts import Book, Receipt, receipt_hash


def check_keeper(keeper: Keeper, players: tuple[Keys, ...]) -> None:
    if any(keeper.keys.signing == player.signing for player in players):
        raise BadFile(
            "The dice keeper has a player's own key.",
            "A keeper must be a third identity, in a home of its own.",
            reason="bad-terms",
        )


def book_of(ledger: Ledger, appointment: Appointment) -> Book:
    return Book(appointment.id, ledger.keys[0].signing, ledger.keys[1].signing)


def open_keeper_draw(ledger: Ledger, seat: Seat, sequence: int, turn: bytes, draw: KeeperDraw) -> Ledger:
    appointment = ledger.appointment
    if appointment is None:
        raise Foul("wrong-receipt", "The turn asks a keeper for dice, and the match has no keeper.")
    if draw.number != appointment.count + 1:
        raise Foul(
            "wrong-receipt",
            f"The turn asks for the keeper's receipt {draw.number}, and the next is {appointment.count + 1}.",
        )
    index = len(ledger.appointments) - 1
    return replace(ledger, at_keeper=OpenKeeperDraw(index, seat, sequence, turn, draw))


def read_receipt(ledger: Ledger, data: bytes) -> Receipt:
    """The keeper's receipt for the number of the open draw. It may be for the opponent's request."""
    draw = ledger.at_keeper
    assert draw
    appointment = ledger.appointments[draw.appointment]
    try:
        receipt = Receipt.read(data, appointment.keeper.keys.signing)
    except BadFile as error:
        raise Foul(
            "wrong-receipt", f"The receipt is not one of this match's keeper. {error.message}"
        ) from error
    request = receipt.request
    if request.book != book_of(ledger, appointment):
        raise Foul("wrong-receipt", "The receipt is for another match, or another appointment of its keeper.")
    if (request.number, request.previous) != (draw.draw.number, receipt_hash(appointment.receipt)):
        raise Foul("wrong-receipt", f"The receipt does not follow the match's receipt {appointment.count}.")
    if request.seat == draw.opener and (request.sequence, request.turn) != (draw.sequence, draw.turn):
        raise Foul(
            "wrong-receipt", f"Receipt {request.number} is for another turn than the one that was sent."
        )
    return receipt


def keeper_cup(ledger: Ledger, receipt: Receipt) -> Cup | None:
    """The open draw's dice. It has none if it was cancelled, or if the opponent had taken its number."""
    draw = ledger.at_keeper
    assert draw
    if receipt.share is None or receipt.request.seat != draw.opener:
        return None
    return Cup(ledger.match, draw.draw.number, (draw.draw.nonce, receipt.share))


def close_keeper_draw(ledger: Ledger, receipt: Receipt) -> Ledger:
    assert ledger.at_keeper
    appointments, index = list(ledger.appointments), ledger.at_keeper.appointment
    appointments[index] = replace(appointments[index], count=receipt.request.number, receipt=receipt.data)
    return replace(ledger, appointments=tuple(appointments), at_keeper=None)


def reappoint(
    ledger: Ledger, keeper: Keeper | None, proposal: bytes, voided: tuple[tuple[int, bytes], ...] = ()
) -> Ledger:
    """End the present appointment, on which the `voided` turns drew. A new one counts from 1."""
    appointments = list(ledger.appointments)
    if old := ledger.appointment:
        appointments[-1] = replace(old, has_ended=True, voided=voided)
    if keeper:
        appointments.append(Appointment(keeper, proposal))
    return replace(ledger, appointments=tuple(appointments))


def abandon_keeper_draw(ledger: Ledger, ruling: bytes) -> Ledger:
    """Void the turn that waits for a receipt, whether or not the keeper has given one."""
    draw = ledger.at_keeper
    if draw is None:
        return ledger
    appointments = list(ledger.appointments)
    old = appointments[draw.appointment]
    appointments[draw.appointment] = replace(
        old, has_ended=True, voided=(*old.voided, (draw.sequence, draw.turn))
    )
    if not old.has_ended:
        appointments.append(Appointment(old.keeper, ruling))
    return replace(ledger, appointments=tuple(appointments), at_keeper=None)


def is_dropped_roll(ledger: Ledger, appointment: Appointment, receipt: Receipt) -> bool:
    """Whether a receipt past the ledger's count shows that its player signed a turn and kept it back."""
    request, draw = receipt.request, ledger.at_keeper
    if receipt.share is None or request.place in appointment.voided or (draw and draw.turn == request.turn):
        return False
    is_in_progress = ledger.standing.holder == request.seat and request.sequence > ledger.sequence
    return appointment.has_ended or not is_in_progress
