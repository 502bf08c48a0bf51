"""Cards that no player may choose: they come off a shuffled stock, or dice pick them."""

from collections import Counter

from msgspec.structs import replace

from pbem.protocol.cards.acts import Ask
from pbem.protocol.cards.table import BOTH, PILES, Card, Deck, Demand, Request, Slot, cards_left, illegal
from pbem.protocol.dice import Cup
from pbem.protocol.messages import CardFact, Seat, other


def ask(deck: Deck, author: Seat, act: Ask) -> CardFact:
    """Queue a request. Only a draw can be asked for on the other player's behalf."""
    request = Request(act.want, act.seat, act.count)
    if act.seat != author and act.want != "draw":
        raise illegal("A player can be dealt cards, and asks for anything else themselves.")
    if request.source == "stock" and deck.owner not in (None, act.seat):
        raise illegal(f"{deck.name} is the other player's own deck.")
    spoken_for = sum(
        earlier.count
        for earlier in deck.requests
        if earlier.source == request.source and earlier.want != "look"
    )
    left = len(deck.piles[request.source]) - spoken_for
    if act.count > left:
        where = deck.name if request.source == "stock" else f"That hand of {deck.name}"
        raise illegal(f"{where} has {left} left, and this needs {act.count}.", "too-few-cards")
    deck.requests += (request,)
    return CardFact(f"ask-{act.want}", act.seat, deck.name, act.count)


def serve(deck: Deck, cup: Cup | None) -> list[tuple[Request, list[Card]]]:
    """Meet requests in the order of asking, up to the first that has to wait."""
    served = []
    while deck.requests and not deck.unshuffled_by:
        request = deck.requests[0]
        places = _places(deck, request, cup if request.is_rolling else None)
        if places is None:
            break
        deck.requests = deck.requests[1:]
        served.append((request, _deliver(deck, request, places)))
    return served


def set_rolling(deck: Deck, *, is_rolling: bool) -> None:
    """Note whether a draw has just been asked for. It picks only from piles that were fixed before it."""
    is_rolling = is_rolling and not deck.unshuffled_by
    deck.requests = tuple(replace(request, is_rolling=is_rolling) for request in deck.requests)


def _places(deck: Deck, request: Request, cup: Cup | None) -> list[int] | None:
    """Where in their pile the cards are, or None if that takes dice and there are none."""
    size = len(deck.piles[request.source])
    fixed = 0 if request.source != "stock" else size if deck.owner is None else deck.pinned
    is_ordered = request.want in ("look", "flip")  # Otherwise a whole pile leaves dice nothing to decide.
    if request.count <= fixed or (request.count == size and not is_ordered):
        return list(range(request.count))
    if cup is None:
        return None
    unpicked = list(range(fixed, size))
    picked = [unpicked.pop(cup.roll(1, len(unpicked))[0] - 1) for _ in range(request.count - fixed)]
    return [*range(fixed), *picked]


def _deliver(deck: Deck, request: Request, places: list[int]) -> list[Card]:
    pile = deck.piles[request.source]
    readers = (request.seat,) if request.want in ("draw", "look") else BOTH
    cards = [
        pile[place].with_readers((*pile[place].readers, *readers), request.source, len(pile) - before)
        for before, place in enumerate(places)
    ]
    rest = cards_left(pile, places)
    if request.source == "stock" and deck.owner is not None:
        is_look = request.want == "look"
        deck.pinned = max(deck.pinned, request.count) if is_look else max(deck.pinned - request.count, 0)
    if request.want == "look":
        deck.piles["stock"] = cards + rest
    else:
        deck.piles[request.source] = rest
        deck.put(request.target, cards)
    return cards


def decline(deck: Deck, seat: Seat) -> list[CardFact]:
    """Drop the waiting requests, and send back each card of which the seat owes a share."""
    slots = deck.shares_owed(seat)
    if not (slots or deck.requests):
        raise illegal(f"Nothing is asked of {deck.name}, so there is nothing to decline.")
    demands = {slot: demand for slot in slots if (demand := deck.card(slot).demand_on(seat))}
    counts = Counter(demand.pile for demand in demands.values())
    facts = [CardFact("decline", seat, deck.name, counts[pile], pile) for pile in PILES if counts[pile]]
    if known := sum(deck.card(slot).is_readable_by(seat) for slot in slots):
        facts.append(CardFact("decline-knowing", seat, deck.name, known))
    if deck.requests:
        facts.append(CardFact("decline-waiting", seat, deck.name, sum(each.count for each in deck.requests)))
    deck.requests = ()
    _send_back(deck, seat, demands)
    return facts


def _send_back(deck: Deck, seat: Seat, demands: dict[Slot, Demand]) -> None:
    """Cards of a stock go back on top in their order, so to ask again is to get the same ones."""
    for slot in demands:
        card = deck.card(slot)
        deck.piles[slot.pile][slot.place] = card.with_readers(set(card.readers) - {other(seat)}, slot.pile)
    moved = [slot for slot, demand in demands.items() if demand.pile != slot.pile]
    moved.sort(key=lambda slot: demands[slot].height, reverse=True)
    returning = {pile: [deck.card(slot) for slot in moved if demands[slot].pile == pile] for pile in PILES}
    for pile, cards in returning.items():
        deck.piles[pile] = cards_left(deck.piles[pile], (slot.place for slot in moved if slot.pile == pile))
        if pile == "stock":
            deck.piles[pile][:0] = cards
        elif cards:
            deck.put(pile, cards)
    if deck.owner is not None and not deck.unshuffled_by:
        deck.pinned += len(returning["stock"])
