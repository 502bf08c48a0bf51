"""Refusing, resigning, and changing a match by agreement or by a ruling."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.draft import Draft
from pbem.match.filing import check_no_open_ruling, extend_chain, link_for, shelve, sign
from pbem.match.match import Match
from pbem.match.pending import named_offer, pending_notes
from pbem.match.proposals import (
    amendment_events,
    base_ledger,
    before_orders,
    corrected,
    corrections,
    describe,
    undone_dice,
)
from pbem.match.sitting import keep_receipt, request_for
from pbem.next_steps import Action
from pbem.protocol.amendments import (
    Amended,
    after_amendment,
    amender,
    cancelled_draw,
    check_proposal,
    touches_cards,
    voided_places,
)
from pbem.protocol.dice import commit
from pbem.protocol.faults import Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    Agreement,
    Amendment,
    Change,
    Keeper,
    Proposal,
    Refusal,
    Resignation,
    Seat,
    Turn,
    other,
)
from pbem.protocol.receipts import Request
from pbem.protocol.sealed import read_memo
from pbem.protocol.signed import Signed
from pbem.rules import rules_system


def resign(match: Match, comment: str = "") -> None:
    with match.changing():
        ledger = _playing(match)
        _send_note(match, Resignation(ledger.sequence, ledger.head, comment=comment))


def refuse(match: Match, reason: str, proposal_id: str = "") -> str:
    """Decline a proposal, or else all that are open; with none, dispute the last turn. Says which it was."""
    with match.changing():
        offered = [named_offer(match, proposal_id)] if proposal_id else pending_notes(match).offered
        for signed in offered:
            _send_note(match, Refusal(_proposal(signed).sequence, signed.hash, reason))
        if offered:
            return "proposal"
        if _is_closed_to(match, match.seat):
            match.check_not_over()
        unjudged = match.journal.shelf("refused", match.ledger.sequence + 1)
        turns = [entry for entry in (*match.unanswered(), *unjudged) if entry.kind == "turn"]
        if not turns and (unsettled := _answered_by_link(match)):
            raise PbemError(
                f"The dice of turn {unsettled} have been answered, so it can no longer be voided.",
                "You have not accepted its moves."
                + Action.PROPOSE("Ask to undo them.", f"take-back {unsettled}"),
            )
        if not turns:
            raise PbemError(
                "There is no proposal and no unanswered turn to refuse.",
                "A turn is settled once you have answered it." + Action.LIST_PROPOSALS("See other ways."),
            )
        _send_note(match, Refusal(turns[-1].sequence, turns[-1].hash, reason))
        return "turn"


def refuse_foul(match: Match, signed: Signed, sequence: int, foul: Foul) -> None:
    """Tell the opponent. A false die's true value is left out, since a refusal shows nothing of a link."""
    reason = "The turn's rolls are not the right ones." if foul.reason == "false-dice" else foul.message
    _send_note(match, Refusal(sequence, signed.hash, reason[:1000], foul.step, foul.rule[:200]))


def propose(
    match: Match,
    change: Change,
    comment: str = "",
    *,
    back_to: int = 0,
    state: str = "",
    keeper: Keeper | None = None,
    until: int = 0,
) -> Proposal:
    """Ask for an amendment: `back_to` a take-back's turn, to a corrected `state`, or a pause `until` then."""
    with match.changing():
        ledger = _playing(match) if change in ("draw", "links", "pause") else match.ledger
        _check_may_propose(match, change)
        if ledger.at_keeper and match.is_my_move and change != "void":
            raise PbemError(
                "You have rolled dice that your opponent has not seen.",
                Action.SEND_NOW("First send your turn so far."),
                reason="unfinished",
            )
        if change == "keeper" and ledger.format == 1:
            raise PbemError(
                "This match is in format 1, which has no dice keeper.", "Name one in your next match."
            )
        if change == "pause" and ledger.format == 1:
            raise PbemError("This match is in format 1, which records no time.", "Just tell your opponent.")
        proposal = Proposal(ledger.sequence, ledger.head, change, keeper=keeper, until=until, comment=comment)
        if change == "take-back":
            back_to = back_to or _last_turn_with_orders(match)
            end, sealed = before_orders(match, back_to)
            proposal = replace(proposal, back_to=back_to, end=end, sealed=sealed)
        elif change in ("position", "module"):
            proposal = replace(proposal, end=corrected(match, state))
        elif change == "rules":
            proposal = replace(proposal, revision=rules_system(match.rules.pack.system).revision)
        elif change == "links":
            proposal = replace(proposal, dice=commit(match.home.secret, ledger.draws))
        elif change == "void":
            proposal = _voiding(match, proposal)
        try:
            check_proposal(base_ledger(match, proposal), match.seat, proposal)
            if proposal.revision:
                corrections(match, proposal.revision)
        except Foul as foul:
            raise PbemError(foul.message, Action.STATUS("See where the match stands.")) from foul
        if not _send_note(match, proposal):
            raise PbemError(
                "You have made that very proposal before.",
                Action.RESEND("Send it again.")
                + Action.COMMENT("If it was declined, ask anew in other words."),
                reason="proposed-before",
            )
        return proposal


def agree(match: Match, comment: str = "", receipts: Sequence[bytes] = (), proposal_id: str = "") -> Proposal:
    """Consent to the opponent's proposal. `receipts` are the keeper's for any requests that it voids."""
    with match.changing():
        offered = named_offer(match, proposal_id)
        proposal = _proposal(offered)
        _check_may_agree(match, proposal)
        base = base_ledger(match, proposal)
        if amender(base, other(match.seat), proposal) == match.seat:
            sign_amendment(match, offered, comment=comment, receipts=receipts)
        else:
            dice = commit(match.home.secret, base.draws) if proposal.dice else None
            _send_note(
                match, Agreement(proposal.sequence, proposal.head, offered.hash, dice, comment=comment)
            )
        return proposal


def bar_to_agreeing(match: Match, offered: Signed) -> str:
    """Why `agree` would refuse this proposal of the opponent's, if it would."""
    try:
        _check_may_agree(match, _proposal(offered))
    except PbemError as error:
        return error.message
    return ""


def amend_as_agreed(match: Match, agreed: Signed) -> Proposal | None:
    """Sign the amendment that the opponent's agreement allows, if its proposal is open."""
    agreement = agreed.message
    assert isinstance(agreement, Agreement)
    if match.open_ruling or _is_closed_to(match, match.seat):
        return None
    for signed in pending_notes(match).proposed:
        if signed.hash == agreement.proposal and not _may_be_amended(match):
            sign_amendment(match, signed, agreed)
            return _proposal(signed)
    return None


def carry_out_ruling(match: Match) -> bool:
    """Sign the amendment that an open ruling calls for, if that falls to the player. Says whether it did."""
    ruling = match.open_ruling
    if ruling is None or not match.may_sign or match.ledger.next_writer != match.seat:
        return False
    if _may_be_amended(match) or _is_closed_to(match, match.seat):
        return False
    base, filed = match.ledger, (match.signed(entry.hash) for entry in match.journal.shelf("ruling"))
    ruled = next(signed for signed in filed if signed.message == ruling)
    link = link_for(match, base, base.open.number) if base.open else None
    amendment = Amendment(base.sequence + 1, base.head, ruled.data, link=link)
    signed = sign(match, amendment)
    file_amendment(match, signed, match.seat, after_amendment(base, signed, amendment), send=True)
    return True


def sign_amendment(
    match: Match,
    proposed: Signed,
    agreed: Signed | None = None,
    comment: str = "",
    receipts: Sequence[bytes] = (),
) -> None:
    proposal = _proposal(proposed)
    base = base_ledger(match, proposal)
    cancelled = cancelled_draw(base, proposal)
    amendment = Amendment(
        proposal.sequence + 1,
        proposal.head,
        proposed.data,
        agreed.data if agreed else b"",
        dice=commit(match.home.secret, base.draws) if proposal.dice and not agreed else None,
        link=link_for(match, base, cancelled) if cancelled else None,
        receipts=tuple(receipts),
        comment=comment,
    )
    signed = sign(match, amendment)
    assert isinstance(signed.message, Amendment)
    file_amendment(match, signed, match.seat, after_amendment(base, signed, signed.message), send=True)


def file_amendment(match: Match, signed: Signed, seat: Seat, amended: Amended, *, send: bool = False) -> None:
    proposal, held = amended.proposal, match.held
    base, ledger = base_ledger(match, proposal), amended.ledger
    card_events: list[Event] = []
    if touches_cards(base, proposal):
        from pbem.match import cards

        table, card_events = cards.amend(match, base, proposal)
        ledger = cards.keep_table(match, ledger, table)
    for turn in map(Signed, proposal.voided):
        if not match.journal.entry(turn.hash):
            shelve(match, turn, "voided", other(seat))
    voided = [
        entry.hash
        for sequence, hash in voided_places(proposal)
        if (entry := match.journal.entry(hash))
        and (entry.kind, entry.seat, entry.sequence) == ("turn", other(seat), sequence)
    ]
    for hash in voided:
        match.journal.move(hash, "voided")
    if held:
        match.journal.set_fact("held", [hash for hash in held if hash not in voided])
    events = amendment_events(amended, match.rules, undone_dice(match, proposal))
    extend_chain(match, signed, seat, ledger, events + card_events, send=send)
    if voided and match.is_my_move:
        _take_up_again(match, match.signed(voided[0]), is_undisputed=not proposal.voided)


def _take_up_again(match: Match, voided: Signed, *, is_undisputed: bool) -> None:
    """The receipt that a voided turn began with still binds. If it only lacked its dice, so do its orders."""
    turn = voided.message
    assert isinstance(turn, Turn)
    if turn.keeper_answer and match.awaits_keeper:
        with suppress(Foul):  # The keeper then gives it again.
            keep_receipt(match, turn.keeper_answer.receipt)
    if is_undisputed and not match.awaits_keeper:
        draft = Draft(match)
        draft.redo(turn, read_memo(match.home.secret, turn.memo))
        draft.save()


def _last_turn_with_orders(match: Match) -> int:
    for entry in reversed(match.journal.shelf("chain")):
        turn = match.signed(entry.hash).message if entry.seat == match.seat else None
        if isinstance(turn, Turn) and turn.steps:
            return entry.sequence
    raise PbemError("You have sent no orders yet.", Action.UNDO("Take back orders that are not sent."))


def _answered_by_link(match: Match) -> int | None:
    """The opponent's turn that the player's last message answered without accepting it."""
    own = match.journal.last(match.seat)
    turn = match.signed(own.hash).message if own else None
    return turn.sequence - 1 if isinstance(turn, Turn) and turn.link_only else None


def _voiding(match: Match, proposal: Proposal) -> Proposal:
    """The turns from one that was refused, and any that the opponent may know only by its request."""
    objection, lost = pending_notes(match).objection, match.lost_sitting
    turns = [entry.hash for entry in match.journal.shelf("chain", objection.sequence)] if objection else []
    requests = lost.requests if lost else ()
    if match.awaits_keeper and match.ledger.head in match.held:
        turns, requests = turns[:-1], (request_for(match).data,)
    if not (turns or requests):
        raise PbemError(
            "None of your turns has been refused.",
            Action.PROPOSE("To undo a turn, ask your opponent.", "take-back"),
        )
    if requests:
        last = Request.parse(requests[-1])
        proposal = replace(proposal, sequence=last.sequence, head=last.turn)
    return replace(proposal, voided=tuple(map(match.journal.signed, turns)), requests=requests)


def _check_may_propose(match: Match, change: Change) -> None:
    """A refused turn can always be voided: its reader may be unable to answer what was proposed after it."""
    _check_may_amend(match, other(match.seat), change)
    if change != "void":
        _check_may_amend(match, match.seat, change)
    pending = pending_notes(match)
    if pending.awaits_void or (pending.proposed and change != "void"):
        raise PbemError(
            f"You have proposed {describe(_proposal(pending.proposed[0]))}. Only one can be open at a time.",
            f"Wait for {match.header.opponent.name}'s answer, or until play moves on."
            + Action.RESEND("If it may be lost, send it again."),
            reason="open-matter",
        )


def _check_may_agree(match: Match, proposal: Proposal) -> None:
    _check_may_amend(match, match.seat, proposal.change)
    if proposal.revision:
        corrections(match, proposal.revision)
    is_mine_to_sign = amender(base_ledger(match, proposal), other(match.seat), proposal) == match.seat
    if is_mine_to_sign and proposal.change != "void" and _may_be_amended(match):
        raise PbemError(
            "Your own proposal is open, and your opponent may be agreeing to it.",
            "Wait for their answer," + Action.REFUSE("or decline theirs."),
            reason="open-matter",
        )


def _check_may_amend(match: Match, seat: Seat, change: Change) -> None:
    if _is_closed_to(match, seat):
        who = "you have" if seat == match.seat else f"{match.header.opponent.name} has"
        why = "its result is final" if match.last_words.imposed else f"{who} closed it"
        raise PbemError(
            f"The match is over and {why}, so nothing in it can be changed.",
            Action.STATUS("See where it stands."),
            reason="over",
        )
    if change != "void":
        check_no_open_ruling(match)


def _is_closed_to(match: Match, seat: Seat) -> bool:
    """The player's own note binds them in any case. The opponent's counts only if it accepts a result."""
    words = match.last_words
    has_closed = words.has_closed if seat == match.seat else words.has_accepted
    return bool(words.imposed) or has_closed(seat, match.ledger)


def _may_be_amended(match: Match) -> bool:
    """Whether the opponent may sign an amendment at any moment, which the player's own would cross."""
    proposals = map(_proposal, pending_notes(match).proposed)
    return any(amender(base_ledger(match, p), match.seat, p) != match.seat for p in proposals)


def _playing(match: Match) -> Ledger:
    match.check_not_over()
    return match.ledger


def _proposal(signed: Signed) -> Proposal:
    assert isinstance(signed.message, Proposal)
    return signed.message


def _send_note(match: Match, note: Refusal | Resignation | Proposal | Agreement) -> bool:
    """Says whether the note is a new one."""
    signed = sign(match, note)
    earlier = (entry for entry in match.journal.shelf("note", note.sequence) if entry.seat == match.seat)
    if any(replace(match.signed(entry.hash).message, time=0) == note for entry in earlier):
        return False
    shelve(match, signed, "note", match.seat, send=True)
    return True
