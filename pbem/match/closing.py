"""The closing note, by which a player accepts a result and opens what a win still has sealed."""

from pbem.match.filing import shelve, sign
from pbem.match.match import Match
from pbem.match.own_seals import OwnSeals
from pbem.match.pending import is_closing_due
from pbem.protocol.messages import Closing


def close_if_due(match: Match, comment: str = "") -> bool:
    """Sign it into the outbox, and say whether one was due."""
    with match.changing():
        if not (is_closing_due(match) and (result := match.result)):
            return False
        ledger = match.ledger
        opens = OwnSeals(match, ledger, None).after(()) if result.winner == match.seat else {}
        closing = Closing(ledger.sequence, ledger.head, result.winner, opens, comment=comment)
        shelve(match, sign(match, closing), "note", match.seat, send=True)
        return True
