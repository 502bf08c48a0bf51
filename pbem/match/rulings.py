"""A referee's rulings as they reach a player, and in plain words."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.match.filing import shelve
from pbem.match.match import Match
from pbem.match.proposals import position_changes
from pbem.match.received import Received
from pbem.protocol.messages import Ruling, other
from pbem.protocol.rulings import read_ruling
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge


def describe_ruling(ruling: Ruling, names: Sequence[str]) -> str:
    """`names` are the players', by seat."""
    winner = ruling.winner or 0
    decision = {
        "position": f"the position after turn {ruling.sequence} is corrected, and any later turn is void",
        "void": f"the orders from turn {ruling.sequence + 1} on are void",
        "forfeit": f"a forfeit by {names[other(winner)]}, after turn {ruling.sequence}",
        "win": f"a win for {names[winner]}, after turn {ruling.sequence}",
        "draw": f"a draw, after turn {ruling.sequence}",
    }[ruling.decision]
    return f"The referee's ruling {ruling.number}: {decision}."


def take_ruling(match: Match, signed: Signed) -> Received:
    """Raises `BadFile` unless it is the referee's. One that is to be carried out is then open."""
    ledger = match.ledger
    ruling = read_ruling(ledger, signed)
    shelve(match, signed, "ruling", other(match.seat))
    received = Received(
        "applied", describe_ruling(ruling, match.names), checked=["signed by the referee whom the terms name"]
    )
    if ruling.end and match.open_ruling == ruling:
        with suppress(CannotJudge):
            received.details = position_changes(match.rules, ledger, ruling.end)
        # A refused turn is void now, and must be let in: its author's chain goes on from it.
        for entry in match.journal.shelf("refused", ledger.sequence + 1):
            if entry.kind == "turn":
                match.journal.move(entry.hash, "early")
    elif ruling.end and (head := match.journal.entry(ruling.head)) and head.shelf == "refused":
        received.details = [
            f"It leaves turn {ruling.sequence} in force, which your pbem has refused. "
            "Upgrade pbem and take that turn in again, or ask the referee to void it."
        ]
    elif ruling.end and ruling.sequence > ledger.sequence:
        received.details = [f"It takes effect once turn {ruling.sequence} has come."]
    elif ruling != match.last_words.deciding_ruling:
        received.outcome = "lapsed"
        received.summary += f" It has no effect: {_why_lapsed(match, ruling)}."
    return received


def _why_lapsed(match: Match, ruling: Ruling) -> str:
    if any(later.number >= ruling.number and later != ruling for later in match.last_words.rulings):
        return "a later ruling replaces it"
    if match.is_in_chain(ruling.head):
        return "the match is closed"
    return "it was made on a turn that is not in force, so send the referee your record"
