"""The values that the player has sealed and not yet opened."""

from collections.abc import Sequence
from functools import cached_property

from pbem.errors import PbemError
from pbem.match.match import Match
from pbem.match.stored import SavedDraft
from pbem.next_steps import Action
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Opening, Step
from pbem.protocol.sealed import read_memo


class OwnSeals:
    """What the player has sealed and not yet opened. Signed turns hold it in their memos."""

    def __init__(self, match: Match, ledger: Ledger, draft: SavedDraft | None) -> None:
        self.drafted = dict(draft.secrets) if draft else {}
        """What the draft seals, by commitment."""
        self._match = match
        self._signed = ledger.sealed[match.seat]

    def after(self, steps: Sequence[Step]) -> dict[str, Opening]:
        """By item, once these steps of the draft are taken."""
        commitments = dict(self._signed)
        for step in steps if commitments or self.drafted else ():
            for item in step.opens:
                del commitments[item]
            commitments |= step.seals
        return {item: self._opening(seal.hex()) for item, seal in commitments.items()}

    @cached_property
    def _memos(self) -> dict[str, Opening]:
        match = self._match
        memos = (read_memo(match.home.secret, memo) for memo in match.journal.memos(match.seat))
        return {seal: opening for memo in memos for seal, opening in memo.items()}

    def _opening(self, seal: str) -> Opening:
        opening = self.drafted.get(seal) or self._memos.get(seal)
        if opening is None:
            raise PbemError(
                "One of your sealed values is missing.", Action.RECEIVE("Take in your sent mail.")
            )
        return opening


def own_secrets(match: Match) -> dict[str, str]:
    """The player's sealed values, by item."""
    if not match.is_accepted:
        return {}
    draft = match.draft
    sealed = OwnSeals(match, match.ledger, draft).after(draft.steps if draft else ())
    return {item: opening.value for item, opening in sealed.items()}
