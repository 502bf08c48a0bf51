"""What came of orders."""

from collections.abc import Sequence

from msgspec import Struct

from pbem.engine.nodes import Applied, Event
from pbem.errors import PbemError


class Played(Struct, frozen=True):
    """Orders that are saved in the draft."""

    orders: Sequence[str] = ()
    """In full, as they will be signed."""
    events: Sequence[Event] = ()
    headings: Sequence[tuple[int, str]] = ()
    """The lines of a file that were passed over as a title or the name of a phase, by number."""

    @classmethod
    def of(cls, applied: Sequence[Applied]) -> "Played":
        return cls([order.order for order in applied], [event for order in applied for event in order.events])


class PlayedLog(Struct, frozen=True):
    """A log or saved game from one of pbem's own modules, which was read as orders."""

    played: Played
    notes: Sequence[str]
    fault: PbemError | None
    """Why the rest was refused. The orders that were played stay in the draft."""


class PlayedForeignLog(Struct, frozen=True):
    """A log or saved game from a foreign module. It goes with an alias for the password."""

    played: Played
    password_is_a_word: bool
    """The password is also an ordinary word of the game, such as the player's name, and there it stays."""
    kept_notes: bool
    """It held private notes, which stay on this computer."""
