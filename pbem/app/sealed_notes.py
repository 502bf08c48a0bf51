"""The notes that are sealed and not yet revealed, where the rules are not checked."""

from dataclasses import dataclass

from pbem.match.match import Match
from pbem.match.own_seals import own_secrets
from pbem.rules.unchecked.game import Unchecked, note_item


@dataclass(frozen=True)
class SealedNote:
    name: str
    text: str | None
    """None for the opponent's."""


def sealed_notes(match: Match) -> list[SealedNote]:
    game = match.game()
    if not isinstance(game, Unchecked):
        return []
    own_side, texts = match.scene.seats[match.seat], own_secrets(match)
    return [
        SealedNote(name, texts[note_item(number)] if side == own_side else None)
        for side, notes in game.state.sealed.items()
        for name, number in notes.items()
    ]
