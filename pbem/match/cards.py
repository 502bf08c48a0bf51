"""A match's card table. Each ledger holds only its hash, and the journal keeps one copy, the latest.

Only matches that have cards import this module, which loads the cryptography.
"""

from msgspec.structs import replace

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.card_events import undoing_events
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.amendments import base_of, proposal_in
from pbem.protocol.cards.history import CardHistory, empty_table
from pbem.protocol.cards.keys import card_secret
from pbem.protocol.cards.table import Table
from pbem.protocol.chain import read_acceptance, read_invitation
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Player, Proposal, Seat, Turn

_FACT = "cards"


def check_has_keys(match: Match) -> None:
    if match.ledger.format == 1:
        raise PbemError(
            "This match began in the first format, which has no cards.",
            Action.INVITE("Begin a new one."),
            reason="no-cards",
        )
    if not all(player.cards for player in _players(match)):
        raise PbemError(
            "This match has no cards: they are for games whose rules pbem does not check.",
            Action.OPTIONS("See what you can do."),
            reason="no-cards",
        )


def table_at(match: Match, ledger: Ledger) -> Table:
    if not ledger.cards:
        return empty_table(ledger.match, _players(match))
    kept = match.journal.fact(_FACT, Table)
    return kept if kept and kept.hash == ledger.cards else _history(match, ledger).table


def own_card_secret(match: Match) -> int:
    return card_secret(match.home.secret, _players(match)[match.seat].dice.nonce)


def check_turn(match: Match, before: Ledger, seat: Seat, turn: Turn) -> Table:
    """The table after a turn that has passed `after_turn`. Raises `Foul`."""
    history = CardHistory(table_at(match, before))
    history.follow_turn(before, seat, turn)
    return history.table


def amend(match: Match, base: Ledger, proposal: Proposal) -> tuple[Table, list[Event]]:
    """The table as a sound proposal would leave it, and what is to be said of that."""
    history = _history(match, base)
    facts = history.follow_amendment(base, proposal)
    return history.table, undoing_events(match.rules.side_names, facts)


def keep_table(match: Match, ledger: Ledger, table: Table) -> Ledger:
    """Call this as the message that gives the ledger goes into the chain."""
    match.journal.set_fact(_FACT, table)
    return replace(ledger, cards=table.hash)


def _history(match: Match, end: Ledger) -> CardHistory:
    """Played again from the start, without the proofs, which were checked as each turn came."""
    history = CardHistory(empty_table(end.match, _players(match)))
    for entry in match.journal.shelf("chain", 1):
        if entry.sequence > end.sequence:
            break
        message = match.signed(entry.hash).message
        if isinstance(message, Turn):
            history.follow_turn(match.ledger_before(entry.sequence), entry.seat, message, is_trusted=True)
        elif isinstance(message, Amendment):
            proposal = proposal_in(message)
            history.follow_amendment(match.ledger_before(base_of(proposal) + 1), proposal)
    return history


def _players(match: Match) -> tuple[Player, Player]:
    accepted = match.journal.last(before=1)
    assert accepted
    guest = read_acceptance(match.invitation, match.signed(accepted.hash)).player
    return read_invitation(match.invitation).player, guest
