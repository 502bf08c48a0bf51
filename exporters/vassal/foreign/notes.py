"""VASSAL's private and delayed notes, which it hides on the screen and writes in clear."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from exporters.vassal.saves import SavedGame
from exporters.vassal.sequence import split


def is_private_note(command: str) -> bool:
    """A player's private notes, or a delayed note that is not yet revealed."""
    if command.startswith("SNOTE\t"):
        return split(command, "\t")[3:4] == ["true"]
    return command.startswith("PNOTE\t")


def take_private_notes(game: SavedGame, public: Collection[str] = ()) -> tuple[SavedGame, list[str]]:
    """The game without them, and those in force at its end. Any in `public` stay where they are."""
    kept = game.rewritten(lambda c: "" if is_private_note(c) and c not in public else c)
    latest = {_title(c): c for c in game.commands() if c.startswith(("PNOTE\t", "SNOTE\t"))}
    return kept, [note for note in latest.values() if is_private_note(note) and note not in public]


def with_private_notes(game: SavedGame, notes: Sequence[str]) -> SavedGame:
    """Put a player's own back, unless the file has them as revealed."""
    revealed = {_title(c) for c in game.commands() if c.startswith("SNOTE\t") and not is_private_note(c)}
    return replace(game, position=(*game.position, *(note for note in notes if _title(note) not in revealed)))


def _title(note: str) -> tuple[str, ...]:
    """A private note goes by its owner, and a delayed one by its name."""
    return tuple(split(note, "\t")[:2])
