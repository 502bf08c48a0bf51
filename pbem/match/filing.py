"""Putting messages in the journal, the player's own as they are signed. Callers hold the match's lock."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match import live
from pbem.match.journal import Entry, Shelf
from pbem.match.match import Match
from pbem.match.referee import scene_of
from pbem.next_steps import Action
from pbem.protocol.dice import link_by_shortcut, make_shortcut, own_link
from pbem.protocol.envelope import bundle_file, encrypted_file
from pbem.protocol.formats import stamped
from pbem.protocol.ledger import LINKS, Ledger
from pbem.protocol.messages import Message, Seat, Turn
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge


def entry_for(signed: Signed, shelf: Shelf, seat: Seat) -> Entry:
    message = signed.message
    return Entry(signed.hash, type(message).__name__.lower(), shelf, seat, getattr(message, "sequence", 0))


def shelve(match: Match, signed: Signed, shelf: Shelf, seat: Seat, *, send: bool = False) -> None:
    """Keep a message that does not extend the chain."""
    match.journal.add(
        entry_for(signed, shelf, seat), signed.data, file=_file(match, signed, seat), waiting=send
    )


def extend_chain(
    match: Match, signed: Signed, seat: Seat, ledger: Ledger, events: Sequence[Event], *, send: bool = False
) -> None:
    message = signed.message
    match.journal.add(
        entry_for(signed, "chain", seat),
        signed.data,
        ledger=ledger,
        events=events,
        memo=message.memo if isinstance(message, Turn) and seat == match.seat else b"",
        file=file_of(signed, ledger) if seat == match.seat else None,
        waiting=send,
    )
    if seat == match.seat and isinstance(message, Turn):
        match.journal.drop_fact("draft")
    with suppress(CannotJudge):  # A settled position needs no rules; its description may then lag.
        match.journal.set_fact("scene", scene_of(match.referee.game_at(ledger.standing, ledger.revision)))


def sign(match: Match, message: Message) -> Signed:
    """Sign for the match. The caller must journal the result under the same lock."""
    if not match.is_live:
        raise PbemError(
            "This match was copied, moved or restored, so it may lack turns that you have already sent.",
            live.CATCH_UP,
            reason="not-live",
        )
    live.claim(match.journal)
    return Signed.write(match.home.secret, match.header.match, stamped(message, match.ledger.format))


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


def _file(match: Match, signed: Signed, seat: Seat) -> str | None:
    return file_of(signed, match.ledger) if seat == match.seat else None
