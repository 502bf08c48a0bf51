"""A second process, which judges a long match's last turns while an audit works through its first.

Each turn is judged from the position that the one before it states, so they can be judged in any order.
The audit never waits for it, and hears only of turns that are legal: every fault is the audit's own finding.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread
from typing import IO

import msgspec
from msgspec import Struct

from pbem.engine.nodes import Event, Roll
from pbem.match.quoting import names_of
from pbem.match.rules import MatchRules
from pbem.protocol.amendments import after_amendment
from pbem.protocol.chain import after_turn, author_of, open_ledger, read_acceptance, read_invitation
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Seat, Turn
from pbem.protocol.signed import Signed
from pbem.second_process import SecondProcess

FEWEST_MESSAGES = 60
"""A shorter chain is judged in about the time that Python takes to start."""
_MOST_BYTES = 32 * 2**20
_RUN = 6
"""So many turns are judged in their own order, as a game need not be set up afresh between them."""


class Judged(Struct, frozen=True):
    turn: bytes
    """Its hash."""
    events: list[Event]
    asked: list[Roll]
    """What the rules call each of its rolls."""


def judge_turn(rules: MatchRules, before: Ledger, seat: Seat, signed: Signed) -> Judged:
    """Raises `Foul` or `CannotJudge`."""
    turn, asked = signed.message, list[Roll]()
    assert isinstance(turn, Turn)
    events = rules.judge(before, seat, turn, lambda beat, _: asked.extend(roll for roll, _ in beat.rolls))
    return Judged(signed.hash, events, asked)


@contextmanager
def judging_ahead(invitation: bytes, chain: Sequence[bytes]) -> Iterator[dict[bytes, Judged]]:
    """The legal turns by their hashes, which fill up from the end of the chain while the block runs."""
    judged: dict[bytes, Judged] = {}
    is_worth_it = len(chain) >= FEWEST_MESSAGES and sum(map(len, chain)) <= _MOST_BYTES
    process = SecondProcess.start(__name__) if is_worth_it else None
    if process is None:
        yield judged
        return
    try:
        process.tell(msgspec.msgpack.encode([invitation, *chain]))
        Thread(target=_listen, args=(process.output, judged)).start()
        yield judged
    finally:
        process.dismiss()


def main() -> None:
    invited, accepted, *chain = map(Signed, msgspec.msgpack.decode(sys.stdin.buffer.read(), type=list[bytes]))
    invitation = read_invitation(invited)
    players = invitation.player, read_acceptance(invited, accepted).player
    rules = MatchRules(invitation.terms, players=names_of(players))
    turns = list(_generate_turns(open_ledger(invited, accepted), chain))
    for end in range(len(turns), 0, -_RUN):
        run = [judge_turn(rules, *turn) for turn in turns[max(end - _RUN, 0) : end]]
        sys.stdout.buffer.write(msgspec.json.encode(run) + b"\n")
        sys.stdout.buffer.flush()


def _generate_turns(ledger: Ledger, chain: Sequence[Signed]) -> Iterator[tuple[Ledger, Seat, Signed]]:
    for signed in chain:
        message = signed.message
        if isinstance(message, Amendment):
            ledger = after_amendment(ledger, signed, message).ledger
        elif isinstance(message, Turn):
            yield ledger, author_of(ledger, signed), signed
            ledger = after_turn(ledger, signed, message)


def _listen(output: IO[bytes], judged: dict[bytes, Judged]) -> None:
    with suppress(OSError, ValueError):  # It may be dismissed in the middle of a line.
        for line in output:
            judged |= {it.turn: it for it in msgspec.json.decode(line, type=list[Judged])}
