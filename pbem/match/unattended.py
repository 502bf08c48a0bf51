"""What may be signed with no person present."""

from pbem.match.closing import close_if_due
from pbem.match.draft import Draft, sign_turn
from pbem.match.match import Match
from pbem.match.pending import is_closing_due, pending_notes
from pbem.rules import UNCHECKED


def answer_unattended(match: Match) -> bool:
    """Sign the turn if it needs no person, and say whether it did."""
    with match.changing():
        if not match.is_my_move or match.awaits_keeper:
            return False
        link_only = _may_answer_with_link(match)
        if not (link_only or needs_no_person(match)):
            return False
        sign_turn(match, link_only=link_only)
        return True


def close_unattended(match: Match) -> bool:
    """Sign the closing note if it accepts nothing unchecked, and say whether it did."""
    if not is_closing_due(match):
        return False
    with match.changing():
        last, ending = match.journal.last(), match.ending
        is_agreed = bool(ending and ending.is_final) or bool(last and last.kind == "amendment")
        if not match.is_live or match.dropped_roll or (_has_declared_steps(match) and not is_agreed):
            return False
        return close_if_due(match)


def needs_no_person(match: Match) -> bool:
    """Whether the turn is finished without an order of the player's, and accepts nothing unchecked."""
    if _obstacle(match) or _has_declared_steps(match):
        return False
    return Draft(match).is_finished


def why_unanswered(match: Match) -> str:
    """Why dice that the opponent waits for have not gone back. Empty if there are none."""
    if not (match.is_my_move and match.ledger.open):
        return ""
    if obstacle := _obstacle(match):
        return obstacle
    if _has_declared_steps(match):
        return "in this match an answer would accept moves that nothing has checked"
    return "the dice leave a decision to you"


def _may_answer_with_link(match: Match) -> bool:
    ledger = match.ledger
    return bool(ledger.open) and ledger.format > 1 and _is_unchecked(match) and not _obstacle(match)


def _obstacle(match: Match) -> str:
    if not match.is_live:
        return "this copy of the match is not confirmed as the live one"
    if pending_notes(match).any:
        return "a proposal or a refusal is open"
    if match.dropped_roll:
        return "your opponent has dropped a roll"
    if match.lost_sitting or match.must_check_keeper:
        return "another copy of the match may have signed turns that were never sent"
    draft = match.draft
    if draft and draft.given:
        return "you have begun to give orders"
    if match.ledger.cards:
        from pbem.match.card_draft import is_within_allowance

        turn = Draft(match)
        if not is_within_allowance(match, turn.dice, turn.replies):
            return "the answer would unlock cards, and you have not allowed that unattended"
    return ""


def _has_declared_steps(match: Match) -> bool:
    return any(event.declared for entry in match.unanswered() for event in match.events(entry))


def _is_unchecked(match: Match) -> bool:
    return match.rules.pack.system in ("", UNCHECKED)
