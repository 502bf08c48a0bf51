"""Putting messages in the journal, the player's own as they are signed. Callers hold the match's lock."""

import time
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from pbem.engine.nodes import Event
from pbem.errors import PbemError, TryAgain
from pbem.match import live, sitting
from pbem.match.journal import Entry, Shelf
from pbem.match.match import Match
from pbem.match.rules import scene_of
from pbem.match.stored import Arrived
from pbem.next_steps import Action
from pbem.protocol.amendments import ruling_in
from pbem.protocol.dice import link_by_shortcut, make_shortcut, own_link
from pbem.protocol.envelope import bundle_file, encrypted_file
from pbem.protocol.formats import stamped
from pbem.protocol.ledger import LINKS, Ledger
from pbem.protocol.messages import Amendment, Closing, Message, Resignation, Seat, Turn
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge


def entry_for(signed: Signed, shelf: Shelf, seat: Seat) -> Entry:
    message = signed.message
    return Entry(signed.hash, type(message).__name__.lower(), shelf, seat, getattr(message, "sequence", 0))


def shelve(match: Match, signed: Signed, shelf: Shelf, seat: Seat, *, send: bool = False) -> None:
    """Keep a message that does not extend the chain."""
    file = _file(match, signed, match.ledger, send=send) if seat == match.seat else None
    match.journal.add(entry_for(signed, shelf, seat), signed.data, file=file, waiting=send)


def extend_chain(
    match: Match, signed: Signed, seat: Seat, ledger: Ledger, events: Sequence[Event], *, send: bool = False
) -> None:
    message = signed.message
    is_held = send and isinstance(message, Turn) and message.keeper_draw is not None
    closing = _closing_with(match, signed, ledger) if send else []
    match.journal.add(
        entry_for(signed, "chain", seat),
        signed.data,
        ledger=ledger,
        events=events,
        memo=message.memo if isinstance(message, Turn) and seat == match.seat else b"",
        file=_file(match, signed, ledger, *closing, send=send)
        if seat == match.seat and not is_held
        else None,
        waiting=send and not is_held,
    )
    if seat != match.seat and ledger.clock:
        match.journal.set_fact("arrived", Arrived(ledger.head, int(time.time())))
    for note in closing:
        match.journal.add(entry_for(note, "note", seat), note.data)
    if is_held:
        sitting.hold(match, signed)
    if seat == match.seat and isinstance(message, Turn):
        match.journal.drop_fact("draft")
    with suppress(CannotJudge):  # A settled position needs no rules; its description may then lag.
        match.journal.set_fact("scene", scene_of(match.rules.game_at(ledger.standing, ledger.revision)))


def follow_cards(match: Match, before: Ledger, after: Ledger, seat: Seat, turn: Turn) -> Ledger:
    """Check the cards of a turn that has passed `after_turn`, and add them to its ledger. Raises `Foul`."""
    if not (before.cards or turn.has_cards):
        return after

    from pbem.match import cards

    return cards.keep_table(match, after, cards.check_turn(match, before, seat, turn))


def sign(match: Match, message: Message) -> Signed:
    """Sign for the match. The caller must journal the result under the same lock."""
    if not match.is_live:
        raise PbemError(
            "This match was copied, moved or restored, so it may lack turns that you have already sent.",
            live.CATCH_UP,
            reason="not-live",
        )
    if isinstance(message, Turn):
        check_no_open_ruling(match)
    if isinstance(message, Turn | Amendment):
        check_nothing_lost(match)
        message = replace(message, seen=match.arrived_at)
    live.claim(match.journal)
    return Signed.write(match.home.secret, match.header.match, stamped(message, match.ledger.format))


def check_no_open_ruling(match: Match) -> None:
    if ruling := match.open_ruling:
        raise PbemError(
            f"The referee's ruling {ruling.number} has to be carried out first.",
            Action.STATUS("See what it waits for."),
            reason="open-ruling",
        )


def check_nothing_lost(match: Match) -> None:
    """Refuse to sign in a place where another copy may have signed already."""
    if lost := match.lost_sitting:
        raise PbemError(
            f"The keeper shows that you have signed a turn {lost.first}, which this copy of the match lacks.",
            Action.RECEIVE("If you sent it, take in your sent mail.")
            + Action.PROPOSE("If not, ask your opponent to void it.", "void"),
            reason="not-caught-up",
        )
    if match.must_check_keeper:
        raise TryAgain(
            "This copy of the match has yet to hear from the keeper whether you signed turns that it lacks.",
            "Try again when the keeper answers."
            + Action.FORCE_CONFIRM("If you are sure that you rolled nothing unsent, go on regardless."),
            reason="not-caught-up",
        )


def link_for(match: Match, ledger: Ledger, draw: int) -> bytes:
    links = ledger.links[match.seat]
    if draw > links.start + LINKS:
        raise PbemError(
            f"The match has used all its {LINKS:,} draws of dice.", Action.PROPOSE("Agree on more.", "links")
        )
    secret, journal = match.home.secret, match.journal
    if link := link_by_shortcut(secret, links, draw, journal.fact("shortcut", bytes) or b""):
        return link
    journal.set_fact("shortcut", make_shortcut(secret, links, draw))
    return own_link(secret, links, draw)


def file_of(signed: Signed, ledger: Ledger) -> str:
    return encrypted_file(signed, ledger.keys) if ledger.format == 1 else bundle_file([signed], ledger.keys)


def _closing_with(match: Match, signed: Signed, ledger: Ledger) -> list[Signed]:
    """A message that ends the game takes a closing note along. It may be voided, so no seal is opened."""
    if ledger.format == 1 or not ledger.standing.result:
        return []
    return [sign(match, Closing(ledger.sequence, signed.hash, ledger.standing.result.winner))]


def _file(match: Match, signed: Signed, ledger: Ledger, *riding: Signed, send: bool) -> str:
    """A message that is going takes the player's sitting with it."""
    if not (send and (match.held or riding)):
        return file_of(signed, ledger)
    message = signed.message
    wants_no_dice = isinstance(message, Resignation) or (
        isinstance(message, Amendment) and ruling_in(message)
    )
    kept = match.ledger.head if match.awaits_keeper and not wants_no_dice else b""
    return bundle_file([*sitting.release(match, but=kept), signed, *riding], ledger.keys)
