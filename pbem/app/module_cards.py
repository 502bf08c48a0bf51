"""The decks and the cards' faces in the player's copy of a match's module."""

from contextlib import suppress

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.decks import read_decks, read_picture
from pbem.app.module_copies import copy_for
from pbem.match.match import Match


def module_decks(match: Match) -> dict[str, int]:
    """How many cards each has."""
    with suppress(VassalError):
        return {name: len(cards) for name, cards in read_decks(copy_for(match)).items()}
    return {}


def card_picture(match: Match, picture: str) -> bytes | None:
    with suppress(VassalError):
        return read_picture(copy_for(match), picture)
    return None
