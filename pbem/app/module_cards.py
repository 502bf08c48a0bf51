"""The decks and the cards' faces in a match's module: the player's own copy, or the one that pbem draws."""

from contextlib import suppress

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.decks import read_decks, read_picture
from pbem.app.module_copies import copy_for
from pbem.app.pack_cards import draw_card
from pbem.match.match import Match
from pbem.rules import is_on_foreign_module


def module_decks(match: Match) -> dict[str, int]:
    """How many cards each has."""
    if not is_on_foreign_module(match.rules.pack):
        return {name: len(cards) for name, cards in match.rules.pack.decks.items()}
    with suppress(VassalError):
        return {name: len(cards) for name, cards in read_decks(copy_for(match)).items()}
    return {}


def card_picture(match: Match, picture: str) -> bytes | None:
    if not is_on_foreign_module(match.rules.pack):
        return draw_card(match, picture)
    with suppress(VassalError):
        return read_picture(copy_for(match), picture)
    return None
