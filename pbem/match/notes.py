"""Refusing, resigning, and changing a match by agreement."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match import live
from pbem.match.filing import extend_chain, link_for, shelve, sign
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.match.referee import Referee, asked_by, changes, own_faults, run_draw, standing_of
from pbem.next_steps import Action
from pbem.protocol.amendments import (
    Amended,
    after_amendment,
    amender,
    base_of,
    cancelled_draw,
    check_proposal,
)
from pbem.protocol.chain import faces
from pbem.protocol.dice import commit
from pbem.protocol.faults import Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    Agreement,
    Amendment,
    Change,
    Proposal,
    Refusal,
    Resignation,
    Sealed,
    Seat,
    Standing,
    Turn,
    other,
)
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge, rules_system


def resign(match: Match, comment: str = "") -> None:
    with match.changing():
        ledger = _playing(match)
        _send_note(match, Resignation(ledger.sequence, ledger.head, comment=comment))


def refuse(match: Match, reason: str) -> str:
    """Decline the opponent's proposal or, with none, dispute their last turn. Says which it was."""
    with match.changing():
        if offered := pending_notes(match).offered:
            _send_note(match, Refusal(_proposal(offered).sequence, offered.hash, reason))
            return "proposal"
        _playing(match)
        unjudged = match.journal.shelf("refused", match.ledger.sequence + 1)
        turns = [entry for entry in (*match.unanswered(), *unjudged) if entry.kind == "turn"]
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
    match: Match, change: Change, comment: str = "", *, back_to: int = 0, state: str = ""
) -> Proposal:
    """Ask for an amendment. `back_to` is a take-back's turn, and `state` a corrected position."""
    with match.changing():
        ledger = _playing(match) if change in ("draw", "links") else match.ledger
        proposal = Proposal(ledger.sequence, ledger.head, change, comment=comment)
        if change == "take-back":
            back_to = back_to or _last_turn_with_orders(match)
            end, sealed = before_orders(match, back_to)
            proposal = replace(proposal, back_to=back_to, end=end, sealed=sealed)
        elif change == "position":
            proposal = replace(proposal, end=_corrected(match, state))
        elif change == "rules":
            proposal = replace(proposal, revision=rules_system(match.referee.pack.system).revision)
        elif change == "links":
            proposal = replace(proposal, dice=commit(match.home.secret, ledger.draws))
        elif change == "void":
            proposal = replace(proposal, voided=_turns_to_void(match))
        try:
            check_proposal(base_ledger(match, proposal), match.seat, proposal)
            if proposal.revision:
                _corrections(match, proposal.revision)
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


def agree(match: Match, comment: str = "") -> Proposal:
    """Consent to the opponent's proposal."""
    with match.changing():
        offered = pending_notes(match).offered
        if offered is None:
            raise PbemError(
                "No proposal is waiting; one lapses when play moves on.",
                Action.ACCEPT("If you mean an invitation, take it."),
            )
        proposal = _proposal(offered)
        if proposal.revision:
            _corrections(match, proposal.revision)
        base = base_ledger(match, proposal)
        if amender(base, other(match.seat), proposal) == match.seat:
            if proposal.change != "void" and _may_be_amended(match):
                raise PbemError(
                    "Your own proposal is open, and your opponent may be agreeing to it.",
                    "Wait for their answer," + Action.REFUSE("or decline theirs."),
                    reason="open-matter",
                )
            sign_amendment(match, offered, comment=comment)
        else:
            dice = commit(match.home.secret, base.draws) if proposal.dice else None
            _send_note(
                match, Agreement(proposal.sequence, proposal.head, offered.hash, dice, comment=comment)
            )
        return proposal


def confirm(match: Match, *, force: bool = False) -> None:
    """Make a copied or rebuilt match the live one. `force` first drops the opponent's early files."""
    with match.changing():
        for entry in match.journal.shelf("early") if force else ():
            if entry.seat != match.seat:
                match.journal.drop_unsettled(entry.hash)
        if early := match.journal.shelf("early"):
            raise PbemError(
                f"Turn {match.ledger.sequence + 1} is missing, though {early[0].sequence} is here.",
                "Find it in your sent or received mail,"
                + Action.RECEIVE("and first take it in.")
                + Action.FORCE_CONFIRM("If you are sure that you never signed it, go on regardless."),
                reason="not-caught-up",
            )
        own = match.journal.last(match.seat)
        for entry in match.journal.shelf("refused", own.sequence + 1 if own else 0):
            if entry.seat == match.seat and entry.kind in ("turn", "amendment"):
                raise PbemError(
                    f"You have signed a turn {entry.sequence} that does not follow what this copy holds.",
                    f"Move {match.folder} elsewhere,"
                    + Action.RECEIVE("then take in all its mail at one time."),
                    reason="not-caught-up",
                )
        live.claim(match.journal)
        for entry in match.journal.shelf("note"):
            if entry.seat != match.seat and entry.kind == "agreement":
                with suppress(Foul):
                    amend_as_agreed(match, match.signed(entry.hash))


def amend_as_agreed(match: Match, agreed: Signed) -> Proposal | None:
    """Sign the amendment that the opponent's agreement allows, if its proposal is open."""
    agreement = agreed.message
    assert isinstance(agreement, Agreement)
    for signed in pending_notes(match).proposed:
        if signed.hash == agreement.proposal and not _may_be_amended(match):
            sign_amendment(match, signed, agreed)
            return _proposal(signed)
    return None


def sign_amendment(match: Match, proposed: Signed, agreed: Signed | None = None, comment: str = "") -> None:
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
        comment=comment,
    )
    signed = sign(match, amendment)
    file_amendment(match, signed, match.seat, after_amendment(base, signed, amendment), send=True)


def file_amendment(match: Match, signed: Signed, seat: Seat, amended: Amended, *, send: bool = False) -> None:
    for turn in map(Signed, amended.proposal.voided):
        if match.journal.entry(turn.hash):
            match.journal.move(turn.hash, "voided")
        else:
            shelve(match, turn, "voided", other(seat))
    events = amendment_events(amended, match.referee)
    extend_chain(match, signed, seat, amended.ledger, events, send=send)


def amendment_events(amended: Amended, referee: Referee) -> list[Event]:
    labels = referee.labels(amended.asked_at, amended.ledger.revision) if amended.asked_at else {}
    events = [Event("amendment", f"Both players agreed {describe(amended.proposal)}.")]
    for roll in amended.cancelled:
        label = labels.get(roll.label, roll.label)
        events.append(Event("cancelled", f"{label} would have been {faces(roll.shown)}.", dice=roll.shown))
    return events


def describe(proposal: Proposal) -> str:
    first, last = base_of(proposal) + 1, proposal.sequence
    return {
        "take-back": f"to take back all orders from turn {proposal.back_to} on",
        "position": "to correct the position",
        "rules": f"to go on under revision {proposal.revision} of the rules",
        "draw": "to end the game as a draw",
        "links": "to commit to more dice",
        "void": f"to void turn {last}" if first == last else f"to void turns {first} to {last}",
    }[proposal.change]


def examine(match: Match, proposal: Proposal) -> list[str]:
    """Check that a proposed position is what it claims to be, and say what it would change."""
    ledger, seen = match.ledger, []
    if ledger.open and cancelled_draw(ledger, proposal) == ledger.open.number:
        who = "you" if ledger.open.opener != match.seat else match.header.opponent.name
        seen.append(f"It cancels the dice that were last asked for, which {who} can already see.")
    if proposal.revision:
        try:
            return _corrections(match, proposal.revision)
        except CannotJudge:
            return ["This pbem does not have that revision. Upgrade it before you agree, or decline."]
    if proposal.end is None:
        return seen
    if proposal.change == "take-back":
        if (proposal.end, proposal.sealed) != before_orders(match, proposal.back_to):
            raise Foul("false-position", f"The take-back is not to the position of turn {proposal.back_to}.")
    elif proposal.end != _corrected(match, proposal.end.state):
        raise Foul("false-position", "The proposed position does not give the move or result that it claims.")
    now = match.referee.game_at(ledger.standing, ledger.revision).position()
    game = match.referee.game_at(proposal.end, ledger.revision)
    with own_faults("the position"):
        found = changes(now, game.position()) + [f"Not reachable by legal play: {b}" for b in game.breaches()]
    if proposal.change == "position":
        found += _hidden_changes(ledger.standing.state, proposal.end.state)
    return found + seen


def base_ledger(match: Match, proposal: Proposal) -> Ledger:
    return match.ledger_before(max(base_of(proposal), 0) + 1)


def before_orders(match: Match, sequence: int) -> tuple[Standing, Sealed]:
    """The position after a turn's opening dice and before its orders: that roll is not taken back."""
    entry = match.journal.last(before=sequence + 1)
    if entry is None or (entry.sequence, entry.kind) != (sequence, "turn"):
        raise PbemError(f"There is no turn {sequence} to take back.", Action.LOG("See the turns' numbers."))
    ledger, turn = match.ledger_before(sequence), match.signed(entry.hash).message
    assert isinstance(turn, Turn)
    game = match.referee.game_at(ledger.standing, match.ledger.revision)
    if turn.answer:
        list(run_draw(game, ledger, turn.answer.link))
    return standing_of(game, entry.seat), ledger.sealed


def _corrections(match: Match, revision: int) -> list[str]:
    """What moving to a revision changes. It is refused at a point that the new rules read otherwise."""
    ledger = match.ledger
    old, new = (match.referee.game_at(ledger.standing, number) for number in (ledger.revision, revision))
    with own_faults("the position"):
        if (standing_of(old, 0), asked_by(old)) != (standing_of(new, 0), asked_by(new)):
            raise Foul(
                "unagreed", f"Revision {revision} cannot take over at this point. Play on, then ask again."
            )
    errata = [erratum for erratum in new.errata if new.corrects(erratum) and not old.corrects(erratum)]
    changed = [f"{erratum.rule}: {erratum.summary}" for erratum in errata]
    changed.append("The match keeps the map, units and charts that it began with.")
    if match.draft and match.draft.given:
        changed.append("Your unsent orders would have to be given again.")
    return changed


def _hidden_changes(old: str, new: str) -> list[str]:
    """Name every part of the state that differs, since not all of it shows on the map."""
    import json

    before, after = json.loads(old), json.loads(new)
    parts = [name for name in before | after if before.get(name) != after.get(name)]
    return [f"Parts of the state that change: {', '.join(parts) or 'none'}"]


def _corrected(match: Match, state: str) -> Standing:
    ledger = match.ledger
    game = match.referee.new_game(ledger.revision)
    try:
        with own_faults("the position"):
            game.restore(state.encode())
            game.position()
            return standing_of(game, match.ledger.standing.holder or 0)
    except PbemError as error:
        raise PbemError(
            f"That is not a position of this game. {error.__cause__ or error.message}",
            Action.SHOW_STATE("Print the present state,") + "and edit that.",
            reason="false-position",
        ) from error


def _last_turn_with_orders(match: Match) -> int:
    for entry in reversed(match.journal.shelf("chain")):
        turn = match.signed(entry.hash).message if entry.seat == match.seat else None
        if isinstance(turn, Turn) and turn.steps:
            return entry.sequence
    raise PbemError("You have sent no orders yet.", Action.UNDO("Take back orders that are not sent."))


def _turns_to_void(match: Match) -> tuple[bytes, ...]:
    objection = pending_notes(match).objection
    if objection is None:
        raise PbemError(
            "None of your turns has been refused.",
            Action.PROPOSE("To undo a turn, ask your opponent.", "take-back"),
        )
    return tuple(
        match.journal.signed(entry.hash) for entry in match.journal.shelf("chain", objection.sequence)
    )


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
