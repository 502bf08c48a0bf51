"""Where a match stands, and what the player should do next."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from pbem.app.timing import Timing, timing_of
from pbem.match.live import CATCH_UP
from pbem.match.match import Match
from pbem.match.pending import PendingNotes, id_of, is_closing_due, pending_notes
from pbem.match.stored import Person, SavedDraft
from pbem.next_steps import Action, NextStep
from pbem.protocol.endings import Ending
from pbem.protocol.ledger import position_hash
from pbem.protocol.messages import Referee, Result

if TYPE_CHECKING:
    from pbem.app.card_table import Wait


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
    final: bool
    """Both players have closed it, the loser has resigned, or the referee has ruled."""
    claimed_by: Literal["me", "opponent"] | None
    """Who signed a result that is not final."""
    closing_due: bool
    """Sending will sign the player's closing note."""
    referee: Referee | None
    proposals: tuple[str, ...]
    """The id of each of the opponent's that is open."""
    draft_orders: int
    ready_to_send: bool
    outbox: int
    live: bool
    keeper: str | None
    """The address of the match's dice keeper."""
    needs_dice: bool
    unsent_draws: int
    """How often the player has had dice from the keeper since they last sent."""
    cards_await: tuple[str, ...]
    """A sentence for each thing that cards wait for."""
    time: Timing | None
    """None before the acceptance, and in format 1."""
    next: NextStep


class Heading(Struct, frozen=True):
    """What a match is of, in the game's own words."""

    title: str
    scenario_title: str
    side_names: dict[str, str]


def heading_of(match: Match) -> Heading:
    header = match.header
    return Heading(header.title, header.scenario_title, header.side_names)


def status_of(match: Match) -> Status:
    header, ending = match.header, match.ending
    result, claimant = (ending.result, ending.claimed_by) if ending else (None, None)
    ledger = match.ledger if match.is_accepted else None
    holder = ledger.standing.holder if ledger and not result else None
    draft = match.draft if holder == match.seat else None
    scene = draft.scene if draft else match.scene
    outbox = len(match.journal.outbox())
    is_final = ending is not None and ending.is_final
    pending = pending_notes(match) if ledger and not is_final else PendingNotes()
    waits = _card_waits(match) if match.has_cards and not result else []
    cards_wait = any(wait.cards for wait in waits)
    next_step = _next(match, pending, draft, outbox, my_move=holder == match.seat, cards_wait=cards_wait)
    if draft and any(wait.from_hand for wait in waits):
        next_step += Action.DECLINE_CARDS("If the rules give no right to your cards, keep them.")
    timing = timing_of(match, ledger.clock, holder) if ledger and ledger.clock else None
    if timing and timing.is_opponent_slow and not outbox and not pending.offered:
        next_step += Action.REMIND("You can remind them.")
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
        provisional=bool(ledger and result and match.last_words.unopened(ledger, result.winner)),
        final=is_final,
        claimed_by=None if claimant is None else "me" if claimant == match.seat else "opponent",
        closing_due=is_closing_due(match),
        referee=header.referee,
        proposals=tuple(id_of(signed.hash) for signed in pending.offered),
        draft_orders=len(draft.given) if draft else 0,
        ready_to_send=_is_finished(match, draft),
        outbox=outbox,
        live=match.is_live,
        keeper=ledger.appointment.keeper.address if ledger and ledger.appointment else None,
        unsent_draws=len(match.held),
        needs_dice=match.awaits_keeper or bool(draft and draft.needs_dice),
        cards_await=tuple(wait.text for wait in waits),
        time=timing,
        next=next_step,
    )


def _card_waits(match: Match) -> "list[Wait]":
    from pbem.app.card_table import waits_of

    return waits_of(match)


def _winner(match: Match, result: Result) -> Literal["me", "opponent", "nobody"]:
    return "nobody" if result.winner is None else "me" if result.winner == match.seat else "opponent"


def _is_finished(match: Match, draft: SavedDraft | None) -> bool:
    return draft is not None and draft.end.holder != match.seat


def _after_the_end(match: Match, ending: Ending) -> NextStep:
    if not is_closing_due(match):
        if not ending.is_final and match.last_words.has_closed(match.seat, match.ledger):
            awaited = f"wait for {match.header.opponent.name}'s closing note,"
            return awaited + Action.RECEIVE("then take it in.")
        return Action.AUDIT("check the whole match,") + Action.EXPORT_REPORT("and make a page of it.")
    opens = "opens your sealed values"
    if ending.is_final:
        return Action.SEND("send your closing note.") + f"It {opens}, so that your win is not provisional."
    close = Action.SEND("make the result final: send your closing note.")
    if ending.result.winner == match.seat and match.ledger.sealed[match.seat]:
        close += f"It {opens}."
    last = match.journal.last()
    return close + Action.REFUSE("Or dispute the last turn.") if last and last.kind == "turn" else close


def _answer(match: Match, pending: PendingNotes) -> NextStep | None:
    """To the opponent's proposals. Those that a ruling bars need none: they lapse as it is carried out."""
    from pbem.match.notes import bar_to_agreeing

    opponent = match.header.opponent.name
    ids = [id_of(signed.hash) for signed in pending.offered if not bar_to_agreeing(match, signed)]
    if len(ids) > 1:
        choose = Action.AGREE(f"agree to one of {opponent}'s proposals,", "ID")
        return choose + Action.REFUSE("or decline them.")
    if ids:
        return Action.AGREE(f"agree to {opponent}'s proposal,", ids[0]) + Action.REFUSE("or decline it.")
    return None if match.open_ruling else Action.REFUSE(f"decline what {opponent} proposes.")


def _next(
    match: Match,
    pending: PendingNotes,
    draft: SavedDraft | None,
    outbox: int,
    *,
    my_move: bool,
    cards_wait: bool,
) -> NextStep:
    opponent = match.header.opponent.name
    if not match.is_live and (not match.result or is_closing_due(match)):
        return "this copy of the match was moved, restored or rebuilt." + CATCH_UP
    if outbox:
        return Action.SEND("send what waits.")
    if pending.offered and (answer := _answer(match, pending)):
        return answer
    if (ruling := match.open_ruling) and match.ledger.next_writer != match.seat:
        awaited = f"wait for {opponent}'s file that carries out ruling {ruling.number},"
        return awaited + Action.RECEIVE("then take it in.")
    if ruling and not (pending.awaits_void or match.lost_sitting):
        waiting = f"ruling {ruling.number} is yours to carry out, once this copy is sure to lack no turn."
        return waiting + Action.CONFIRM("Have that checked.")
    if pending.objection and not pending.awaits_void:
        refusal = f"{opponent} refused turn {pending.objection.sequence}."
        return refusal + Action.PROPOSE("To play it again, ask to void it.", "void")
    if pending.refused or pending.awaits_void or pending.agreed:
        return f"wait for {opponent}'s answer," + Action.RECEIVE("then take it in.")
    if my_move and (lost := match.lost_sitting):
        unsent = f"the keeper shows a turn {lost.first} of yours that this copy lacks."
        return unsent + Action.PROPOSE("If it was never sent, ask to void it.", "void")
    if my_move and match.dropped_roll:
        caught = f"{opponent} has dropped a roll."
        return (
            caught
            + Action.AUDIT("See the proof,")
            + Action.REFUSE("then dispute their turn,")
            + "or play on."
        )
    if match.journal.shelf("early"):
        missing = match.ledger.sequence + 1
        return f"turn {missing} is missing." + Action.RESEND(f"Ask {opponent} to send it again.", missing)
    if ending := match.ending:
        return _after_the_end(match, ending)
    if not my_move:
        return (
            f"wait for {opponent}'s file," + Action.RECEIVE("then take it in,") + Action.SYNC("or fetch it.")
        )
    if match.awaits_keeper:
        return Action.ROLL("your orders are signed: get their dice.")
    if draft and draft.needs_dice and match.keeper:
        return Action.ROLL("get the dice.") + "That makes your orders so far final."
    if match.is_bidding and not _is_finished(match, draft):
        return Action.PLAY("seal your bid;") + Action.OPTIONS("see how to write it.")
    if cards_wait and not _is_finished(match, draft):
        return (
            Action.WAIT_FOR_CARDS("to see the cards before you go on, ask for them.")
            + "Or go on without them,"
            + Action.SEND("and end your turn.")
        )
    if match.header.is_in_words and not _is_finished(match, draft):
        return (
            Action.SAY("make your moves,")
            + Action.ROLL("get dice,", "DICE PURPOSE")
            + Action.SEND("and pass the move.")
        )
    if not _is_finished(match, draft):
        return Action.PLAY("give your orders;") + Action.OPTIONS("see what you can do.")
    if draft and draft.given:
        return Action.SEND("send your turn.") + Action.UNDO("Until then, you can take orders back.")
    return Action.SEND("send your turn.")
