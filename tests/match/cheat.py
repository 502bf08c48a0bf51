"""A cheating client. It holds a player's real keys, and signs whatever it likes."""

from msgspec.structs import replace

from pbem.match.cheats import honest_turn
from pbem.match.filing import file_of
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.protocol.formats import stamped
from pbem.protocol.messages import Proposal
from pbem.protocol.signed import Signed


def forge(match, message, secret=None):
    message = message if message.time else stamped(message, match.ledger.format)
    signed = Signed.write(secret or match.home.secret, match.header.match, message)
    return file_of(signed, match.ledger)


def propose_again(match, change, **fields):
    """A proposal, whatever others of the cheat's are open."""
    ledger = match.ledger
    return forge(match, Proposal(ledger.sequence, ledger.head, change, **fields))


def record_file(player, name="record", **parts):
    """The player's record, with any of its parts swapped for others."""
    path = player.folder.with_name(f"{player.name}-{name}.json")
    path.write_bytes(replace(record_of(player.match), **parts).encode())
    return path


def caught(victim, file, *, keep=False):
    """The error with which the victim refuses a file, which must leave their position as it was."""
    before = victim.ledger
    (received,) = receive(victim.home, [file], keep=keep)
    assert received.outcome == "refused", received.summary
    assert victim.ledger == before
    return received.error


def play_until(self_play, wanted):
    """Play on until the next honest turn is one that is `wanted`. Gives its writer, its reader and itself.

    That turn is the twin of each cheat that is made of it: signed in the same way, it passes.
    """
    while True:
        assert not self_play.is_over
        turn = honest_turn(self_play.writer)
        if wanted(turn):
            (received,) = receive(
                self_play.homes[self_play.reader.seat], [forge(self_play.writer, turn)], keep=False
            )
            assert received.outcome == "applied"
            return self_play.writer, self_play.reader, turn
        self_play.exchange()
