"""The decks and the cards' faces of a pack that has them."""

from pbem.app.own_module import picture_folders_of
from pbem.engine.pack import Pack
from pbem.match.match import Match
from pbem.protocol.cards.table import Face
from pbem.vassal.names import card_picture

_ZOOM = 1.5


def pack_decks(pack: Pack) -> dict[str, list[Face]]:
    return {
        deck: [Face(card.title, card_picture(card)) for card in cards] for deck, cards in pack.decks.items()
    }


def draw_card(match: Match, picture: str) -> bytes | None:
    from exporters.art.images import png
    from pbem.vassal.artwork import Artwork

    pack = match.rules.pack
    card = next((card for card in pack.cards if card_picture(card) == picture), None)
    return png(Artwork(pack, picture_folders_of(match)).card_image(card, _ZOOM)) if card else None
