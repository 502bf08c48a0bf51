"""`pbem cards`. The work is imported as a command runs, so that `pbem --help` loads no cryptography."""

from pbem.cli.cards import dealing, decks, looking, moves
from pbem.cli.cards.group import cards_command

__all__ = ["cards_command", "dealing", "decks", "looking", "moves"]
