"""Where a match stands, and what the player should do next."""

from typing import Literal

from msgspec import Struct

from pbem.match.match import Match
from pbem.match.pending import PendingNotes, pending_notes
from pbem.match.stored import Person, SavedDraft
from pbem.protocol.ledger import position_hash
from pbem.protocol.messages import Result


class Status(Struct, frozen=True):
    match: str
    game: str
    scenario: str
    side: str
    opponent: Person
    verified: bool
    """Whether the players have compared fingerprints."""
    to_move: Literal["me", "opponent", "nobody"]
    over: bool
    sequence: int
    position_hash: str
    turn: str
    phase: str
    prompt: str
    winner: Literal["me", "opponent", "nobody"] | None
    result: str | None
    provisional: bool
    """The winner still has sealed values that were never opened."""
    draft_orders: int
    ready_to_send: bool
    outbox: int
    live: bool
    next: str


def status_of(match: Match) -> Status:
    header, result = match.header, match.result
    ledger = match.ledger if match.is_accepted else None
    holder = ledger.standing.holder if ledger and not result else None
    draft = match.draft if holder == match.seat else None
    scene = draft.scene if draft else match.scene
    outbox = len(match.journal.outbox())
    pending = pending_notes(match) if ledger else PendingNotes()
    return Status(
        match=match.name,
        game=header.game,
        scenario=header.scenario,
        side=scene.seats[match.seat],
        opponent=header.opponent,
        verified=match.home.contacts.is_verified(header.opponent.fingerprint),
        to_move="nobody" if result else "me" if holder == match.seat else "opponent",
        over=result is not None,
        sequence=ledger.sequence if ledger else 0,
        position_hash=ledger.position_hash if ledger else position_hash(match.standing, ({}, {})),
        turn=scene.turn,
        phase=scene.phase,
        prompt="" if result else scene.prompt,
        winner=_winner(match, result) if result else None,
        result=result.reason if result else None,
        provisional=bool(ledger and result and result.winner is not None and ledger.sealed[result.winner]),
        draft_orders=len(draft.given) if draft else 0,
        ready_to_send=_is_finished(match, draft),
        outbox=outbox,
        live=match.is_live,
        next=_next(match, pending, draft, outbox, my_move=holder == match.seat),
    )


def _winner(match: Match, result: Result) -> Literal["me", "opponent", "nobody"]:
    return "nobody" if result.winner is None else "me" if result.winner == match.seat else "opponent"


def _is_finished(match: Match, draft: SavedDraft | None) -> bool:
    return draft is not None and draft.end.holder != match.seat


def _next(
    match: Match, pending: PendingNotes, draft: SavedDraft | None, outbox: int, *, my_move: bool
) -> str:
    opponent = match.header.opponent.name
    if not match.is_live and not match.result:
        return (
            "this copy of the match was moved, restored or rebuilt. Give `pbem receive` all its sent mail "
            "(or run `pbem sync`), stop using any other copy, then run `pbem confirm`."
        )
    if outbox:
        return "run `pbem send`."
    if pending.offered:
        return f"answer {opponent}'s proposal with `pbem agree` or `pbem refuse`."
    if pending.objection and not pending.awaits_void:
        refused = pending.objection.sequence
        return f"{opponent} refused turn {refused}. To play it again, run `pbem propose void`."
    if pending.refused or pending.awaits_void or pending.agreed:
        return f"wait for {opponent}'s answer, then give it to `pbem receive`."
    if match.journal.shelf("early"):
        missing = match.ledger.sequence + 1
        return f"turn {missing} is missing. Ask {opponent} to run `pbem resend {missing}`."
    if match.result:
        return "`pbem audit` checks the whole match, and `pbem export report` makes a page of it."
    if not my_move:
        return f"wait for {opponent}'s file, then give it to `pbem receive` (or run `pbem sync`)."
    if _is_finished(match, draft):
        return "run `pbem send`." + (
            " Until then, `pbem undo` takes orders back." if draft and draft.given else ""
        )
    return "give your orders with `pbem play`; `pbem options` lists what you can do."
