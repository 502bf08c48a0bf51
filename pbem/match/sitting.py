"""The turns that a player signs for a keeper's dice. They are held back, and leave in one file.

A turn is never let out before its receipt exists: an opponent who knew its nonce could have the keeper
choose the dice.
"""

from pbem.match.match import Match
from pbem.match.stored import KeptReceipt
from pbem.protocol.envelope import MOST_MESSAGES, bundle_file
from pbem.protocol.keeper_draws import book_of, read_receipt
from pbem.protocol.receipts import Receipt, Request, receipt_hash
from pbem.protocol.signed import Signed

_FULL_FILE = 2**20
"""A sitting that has grown past so many bytes goes on in a second file."""


def hold(match: Match, turn: Signed) -> None:
    """Call this once the turn is in the chain."""
    earlier = [match.signed(hash) for hash in match.held]
    if earlier and (len(earlier) >= MOST_MESSAGES // 2 or sum(len(s.data) for s in earlier) > _FULL_FILE):
        match.journal.post(earlier[-1].hash, bundle_file(earlier, match.ledger.keys))
        earlier = []
    match.journal.set_fact("held", [signed.hash for signed in (*earlier, turn)])


def release(match: Match, *, but: bytes = b"") -> list[Signed]:
    """The held turns, which the caller puts in the file of a message that is going."""
    held = match.held
    if held:
        match.journal.set_fact("held", [hash for hash in held if hash == but])
    return [match.signed(hash) for hash in held if hash != but]


def request_for(match: Match) -> Request:
    """What to ask the keeper for the open draw. It is the same bytes every time."""
    ledger = match.ledger
    draw = ledger.at_keeper
    assert draw
    appointment = ledger.appointments[draw.appointment]
    place = (draw.draw.number, draw.sequence, draw.turn, receipt_hash(appointment.receipt))
    return Request.write(match.home.secret, book_of(ledger, appointment), match.seat, *place)


def keep_receipt(match: Match, data: bytes) -> Receipt:
    """Raises `Foul` unless it answers the open draw."""
    ledger = match.ledger
    assert ledger.at_keeper
    receipt = read_receipt(ledger, data)
    match.journal.set_fact("receipt", KeptReceipt(ledger.at_keeper.turn, data))
    return receipt
