"""A pile of cards, which VASSAL lays out in any game that does not say that it has been."""

from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree

from exporters.vassal.commands import Spot
from exporters.vassal.module_maps import Point, element
from exporters.vassal.pieces import Trait, add_piece, basic_name, gpid

PILES_ARE_LAID = "SETUP_STACK\t"
"""The command by which a saved game says so."""

_RESHUFFLE = "Shuffle back into the deck"


@dataclass(frozen=True, slots=True)
class Pile:
    """A deck, face down and shuffled at each draw; or, if it has a `deck` to go back to, discards."""

    name: str
    spot: Spot
    size: Point
    cards: Sequence[Sequence[Trait]] = ()
    deck: str = ""

    def define(self, map: etree._Element) -> None:
        hidden = "Never" if self.deck else "Always"
        place = {"x": self.spot.x, "y": self.spot.y, "width": self.size[0], "height": self.size[1]}
        ways = {"faceDown": hidden, "shuffle": hidden, "allowMultiple": True, "allowSelect": True}
        back = {"reshufflable": True, "reshuffleCommand": _RESHUFFLE, "reshuffleTarget": self.deck}
        look = {"name": self.name, "draw": True, "color": "0,0,0"}
        pile = element(map, "module.map.DrawPile", **look, **place, **ways, **(back if self.deck else {}))
        for card in self.cards:
            slot = element(pile, "widget.CardSlot", entryName=basic_name(card), gpid=gpid(card))
            slot.text = str(add_piece("null", card))
