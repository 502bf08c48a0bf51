"""A player's log or saved game as orders and table talk. Nothing else is taken, so no password is."""

from pbem.vassal.incoming.ordering import Draft, Reading
from pbem.vassal.incoming.reader import play_file

__all__ = ["Draft", "Reading", "play_file"]
