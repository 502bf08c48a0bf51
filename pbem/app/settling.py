"""Changing a match by agreement, disputing a turn, resigning, and making a copy the live one."""

import time
from dataclasses import dataclass
from pathlib import Path

from pbem.app.comments import checked_comment
from pbem.errors import PbemError, TryAgain
from pbem.files import decode_text, read_file
from pbem.match import confirming, notes, proposals
from pbem.match.durations import read_end
from pbem.match.match import Match
from pbem.match.pending import id_of, named_offer, pending_notes
from pbem.next_steps import Action
from pbem.protocol.messages import Change, Proposal
from pbem.protocol.signed import LARGEST_MESSAGE
from pbem.rules import is_on_foreign_module

__all__ = ["Change", "Proposed", "agree", "confirm", "preview", "propose", "refuse", "resign"]

_LONGEST_REASON = 1000


@dataclass(frozen=True)
class Proposed:
    change: Change
    summary: str
    """Words to follow "propose" or "agree": `to end the game as a draw`."""
    details: list[str]
    """What it would change."""


def propose(
    match: Match,
    change: Change,
    comment: str = "",
    *,
    back_to: int = 0,
    position: Path | None = None,
    keeper: str = "",
    module: Path | None = None,
    until: str = "",
) -> Proposed:
    """`back_to` is the first turn of a take-back, and `position` an edited copy of the state.

    `keeper` is the address of one to appoint. A change of keeper without it drops the present one.
    `module` is the other version of a foreign module. `until` is a pause's length or its last day.
    """
    end = read_end(until, int(time.time())) if change == "pause" else 0
    named = None
    if keeper:
        from pbem.app.keeper_line import find_keeper

        named = find_keeper(match.home.folder, keeper)
    if change == "void" and match.awaits_keeper:
        _try_for_dice(match)
    state = decode_text(read_file(position, LARGEST_MESSAGE)) if position else ""
    with match.changing():
        if module:
            from pbem.app.module_versions import state_on

            state = state_on(match, module)
        proposal = notes.propose(
            match, change, checked_comment(comment), back_to=back_to, state=state, keeper=named, until=end
        )
        return Proposed(change, proposals.describe(proposal), proposals.examine(match, proposal))


def preview(match: Match, change: Change, *, back_to: int = 0, position: Path | None = None) -> Proposed:
    """What proposing a take-back, a position or newer rules would say and do. Nothing is kept."""
    with match.changing(keep=False):
        return propose(match, change, back_to=back_to, position=position)


def agree(match: Match, comment: str = "", module: Path | None = None, *, proposal_id: str = "") -> Proposed:
    """Agree to the proposal that was shown with this id. It needs none if no other can have been meant.

    To go on with another version of a foreign module, give the player's own copy of it.
    """
    signed = named_offer(match, proposal_id)
    proposal, receipts = signed.message, []
    assert isinstance(proposal, Proposal)
    details = proposals.examine(match, proposal)
    if proposal.end and is_on_foreign_module(match.rules.pack):
        from pbem.app.module_versions import check_proposed_module

        check_proposed_module(match, proposal.end.state, module)
    if match.appointments:
        from pbem.app.keeper_checks import check_before_agreeing

        receipts = check_before_agreeing(match, proposal)
    notes.agree(match, checked_comment(comment), receipts, id_of(signed.hash))
    return Proposed(proposal.change, proposals.describe(proposal), details)


def confirm(match: Match, *, force: bool = False) -> None:
    """Make a copied or rebuilt match the live one. Its keeper is asked for any unsent sitting."""
    confirming.confirm(match, force=force)
    if match.keeper and not force:
        from pbem.app.keeper_checks import check_keepers

        check_keepers(match, wait=True)
    confirming.catch_up(match)


def resign(match: Match, comment: str = "") -> None:
    notes.resign(match, checked_comment(comment))


def refuse(match: Match, reason: str = "", *, proposal_id: str = "") -> str:
    """Decline a proposal, or else all that are open; with none, dispute the last turn. Says which it was."""
    reason = checked_comment(reason[:_LONGEST_REASON]) or "No reason was given."
    return notes.refuse(match, reason, proposal_id)


def _try_for_dice(match: Match) -> None:
    """A roll is cancelled only if the keeper still gives no answer."""
    from pbem.app.rolling import get_dice

    if pending_notes(match).awaits_void:
        return
    try:
        get_dice(match, now=True)
    except TryAgain:
        return
    if not pending_notes(match).objection:
        raise PbemError(
            "The keeper has now given the dice, so there is nothing to cancel.",
            Action.LOG("See them,") + "and go on.",
            reason="dice-came",
        )
