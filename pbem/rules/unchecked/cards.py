"""All that the rules know of cards: an act keeps its place among the orders, and may need an exchange."""

import re

from pbem.engine.enclosure import Enclosure
from pbem.engine.orders import Illegal
from pbem.next_steps import Action

CARDS = "cards"


def cards_order(verb: str, rest: str, enclosure: Enclosure) -> str:
    if not (verb == CARDS and enclosure.has_cards and re.fullmatch(r"[a-z-]{1,20}", rest)):
        raise Illegal("", "cards are not played by a typed order", Action.USE_CARDS("Play them."))
    return f"{CARDS} {rest}"


def needs_exchange(verb: str, rest: str, enclosure: Enclosure) -> bool:
    """Whether an order that ends the turn must open a draw for the cards, even with no roll in it."""
    if verb == "wait":
        return rest == CARDS or (not rest and bool(enclosure.cards_await))
    return verb == "end" and (
        rest == CARDS or (rest.casefold() in ("", "turn") and enclosure.cards_await == "dice")
    )
