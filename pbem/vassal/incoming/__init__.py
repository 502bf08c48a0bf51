"""A player's log or saved game as orders. Nothing else is taken from it, so its password goes nowhere."""

from pbem.vassal.incoming.ordering import Draft, Reading
from pbem.vassal.incoming.reader import play_file

__all__ = ["Draft", "Reading", "play_file"]
