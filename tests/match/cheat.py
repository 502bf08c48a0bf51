"""A cheating client. It holds a player's real keys, and signs whatever it likes."""

from pbem.match.cheats import honest_turn
from pbem.match.filing import file_of
from pbem.match.receiving import receive
from pbem.protocol.formats import stamped
from pbem.protocol.signed import Signed


def forge(match, message, secret=None):
    message = message if message.time else stamped(message, match.ledger.format)
    signed = Signed.write(secret or match.home.secret, match.header.match, message)
    return file_of(signed, match.ledger)


def caught(victim, file, *, keep=False):
    """The error with which the victim refuses a file, which must leave their position as it was."""
    before = victim.ledger
    (receipt,) = receive(victim.home, [file], keep=keep)
    assert receipt.outcome == "refused", receipt.summary
    assert victim.ledger == before
    return receipt.error


def play_until(rehearsal, wanted):
    """Play on until the next honest turn is one that is `wanted`. Gives its writer, its reader and itself."""
    while True:
        assert not rehearsal.is_over
        turn = honest_turn(rehearsal.writer)
        if wanted(turn):
            return rehearsal.writer, rehearsal.reader, turn
        rehearsal.exchange()
