"""What a void or a take-back does to the cards: all is undone, except that no seen card is dealt anew."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pbem.protocol.cards.table import PILES, Deck, Sighting, Slot, Table
from pbem.protocol.messages import CardFact


class Moment(NamedTuple):
    """The table after a turn's replies, its declines or one of its steps, or after an amendment."""

    sequence: int
    table: Table
    facts: tuple[CardFact, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    has_dice: bool = False


def undo(now: Table, moments: Sequence[Moment], *, is_void: bool) -> tuple[Table, list[CardFact]]:
    """The table as near to the first of the moments as it can go, and what is to be said of that.

    The reader may never have been shown a voided turn, so a void tells each of its acts that stands.
    """
    table, facts = now.copy(), []
    for name, deck in now.decks.items():
        kept, sightings = _furthest_back(name, moments)
        standing, undone = moments[: kept + 1], moments[kept + 1 :]
        if old := moments[kept].table.decks.get(name):
            table.decks[name] = _with_sightings(old, sightings)
        else:
            del table.decks[name]
            for allowances in table.allowances:
                allowances.pop(name, None)
        if kept:
            facts.append(CardFact("stands", 0, name, moments[kept].sequence))
        if is_void:
            facts += _facts_about(name, standing)
        counts = Counter({sighting.mask: sighting.pile for sighting in sightings}.values())
        facts += (CardFact("stays", 0, name, counts[pile], pile) for pile in PILES if counts[pile])
        if _facts_about(name, undone):
            facts.append(CardFact("undone", 0, name))
        if any(request.is_rolling for request in deck.requests) or _dice_picked_from_a_hand(name, undone):
            facts.append(CardFact("unpicked", 0, name))
    return table, facts + [seen for moment in moments[1:] for seen in map(_seen, moment.facts) if seen]


def _furthest_back(name: str, moments: Sequence[Moment]) -> tuple[int, list[Sighting]]:
    """The index of the moment to which a deck goes back, and its sightings since.

    It stops at a shuffle from which a card has been seen, since that card has no place in the deck before.
    """
    sightings: list[Sighting] = []
    for index in range(len(moments) - 1, 0, -1):
        since = [sighting for sighting in moments[index].sightings if sighting.deck == name] + sightings
        if since and not _holds_all(moments[index - 1].table.decks.get(name), since):
            return index, sightings
        sightings = since
    return 0, sightings


def _holds_all(deck: Deck | None, sightings: list[Sighting]) -> bool:
    if deck is None:
        return False
    piles = [pile for pile in PILES if pile != "stock" or not deck.unshuffled_by]
    return {sighting.mask for sighting in sightings} <= set(deck.masks(list(deck.slots(*piles))))


def _with_sightings(old: Deck, sightings: list[Sighting]) -> Deck:
    deck = old.copy()
    for sighting in sightings:
        deck.requests = ()
        if slot := next((slot for slot in deck.slots(*PILES) if deck.card(slot).mask == sighting.mask), None):
            _deal_again(deck, slot, sighting)
    return deck


def _deal_again(deck: Deck, slot: Slot, sighting: Sighting) -> None:
    is_in_own_stock = slot.pile == "stock" and deck.owner is not None
    is_pinned = is_in_own_stock and slot.place < deck.pinned
    if slot.pile == sighting.pile and (is_pinned or not is_in_own_stock):
        deck.piles[slot.pile][slot.place] = sighting.card
        return
    del deck.piles[slot.pile][slot.place]
    if is_pinned:
        deck.pinned -= 1
    if sighting.pile != "stock":
        deck.put(sighting.pile, [sighting.card])
        return
    deck.piles["stock"].insert(deck.pinned, sighting.card)
    if deck.owner is not None and not deck.unshuffled_by:
        deck.pinned += 1


def _facts_about(deck: str, moments: Sequence[Moment]) -> list[CardFact]:
    return [fact for moment in moments for fact in moment.facts if fact.deck == deck]


def _dice_picked_from_a_hand(deck: str, moments: Sequence[Moment]) -> bool:
    facts = _facts_about(deck, [moment for moment in moments if moment.has_dice])
    return any(fact.kind in ("take-random", "discard-random") for fact in facts)


def _seen(fact: CardFact) -> CardFact | None:
    is_shown = fact.titles and fact.kind != "add"
    return CardFact("seen", fact.seat, fact.deck, len(fact.titles), titles=fact.titles) if is_shown else None
