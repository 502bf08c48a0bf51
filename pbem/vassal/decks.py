"""A pack's cards in VASSAL: a table with each deck and its discards."""

from collections import Counter
from collections.abc import Callable, Iterator

from exporters.art.records import CARD
from exporters.vassal import traits
from exporters.vassal.commands import Spot
from exporters.vassal.module_maps import Board, MapWindow
from exporters.vassal.pieces import Trait
from exporters.vassal.piles import Pile
from exporters.vassal.text import plain
from exporters.vassal.traits import Action
from pbem.engine.pack import Card, Pack
from pbem.vassal.names import card_back_picture, card_picture
from pbem.vassal.places import CARD_TABLE

_TURN_OVER = Action("Turn over", traits.ctrl("F"))
_DISCARD = Action("Discard", traits.ctrl("D"))
_SLOT = (CARD[0] + 24, CARD[1] + 24)
_COLUMNS = 10


def card_table(pack: Pack) -> MapWindow:
    """A row for each deck, and two more for hands."""
    size = _COLUMNS * _SLOT[0], (len(pack.decks) + 2) * _SLOT[1]
    return MapWindow(CARD_TABLE, [Board("Table", size)])


def card_slots(pack: Pack) -> list[str]:
    """A name for each card of each deck, and for each one's sample in the palette."""
    return [_slot(card, copy) for card in pack.cards for copy in range(card.count + 1)]


def generate_piles(pack: Pack, gpid: Callable[[str], int]) -> Iterator[Pile]:
    for row, (deck, cards) in enumerate(pack.decks.items()):
        draw, discards = (
            Spot(CARD_TABLE, column * _SLOT[0] + _SLOT[0] // 2, row * _SLOT[1] + _SLOT[1] // 2)
            for column in (0, 1)
        )
        copies: Counter[Card] = Counter()
        pieces = []
        for card in cards:
            copies[card] += 1
            pieces.append(card_traits(card, gpid, copies[card]))
        yield Pile(plain(deck), draw, CARD, pieces)
        yield Pile(_discards(deck), discards, CARD, deck=plain(deck))


def card_traits(card: Card, gpid: Callable[[str], int], copy: int = 0) -> list[Trait]:
    """Copy 0 is the palette's. It is deleted when discarded, so that it never joins the deck."""
    return [
        traits.return_to_deck(_DISCARD, _discards(card.deck)) if copy else traits.delete(_DISCARD),
        traits.mask(_TURN_OVER, card_back_picture(card.deck), plain(f"A card of {card.deck}")),
        traits.basic_piece(plain(card.title), card_picture(card), gpid(_slot(card, copy))),
    ]


def _slot(card: Card, copy: int) -> str:
    return f"card {copy} {card.deck}\n{card.title}"


def _discards(deck: str) -> str:
    return plain(f"{deck}: discards")
