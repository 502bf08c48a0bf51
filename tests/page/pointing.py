"""Finding the clicks that give an order. It asks the board only what the page's own scripts ask."""

import re
from functools import lru_cache
from heapq import nlargest

from pbem.app.board.pointer import Pointer
from pbem.engine.enclosure import Enclosure

_LIKELIEST = 3
_WORDS = re.compile(r"-?[\d.]+,-?[\d.]+|[^\s,;]+")


def can_point(game, secrets, order):
    """Whether some clicks lead to just what the typed order does."""
    twin, other_twin = _twins_of(game)
    pointer, words, saved = Pointer(game, twin, secrets), _WORDS.findall(order), game.save()

    def outcome(order):
        other_twin.restore(saved)
        other_twin.order(order, enclosure := Enclosure(dict(secrets)))
        return other_twin.save(), enclosure.secrets

    wanted, verb = outcome(order), words[0]
    for offers in _generate_offers(game, pointer, words):
        alike = (offer for offer in offers if offer.verb == verb)
        for offer in nlargest(_LIKELIEST, alike, key=lambda it: _likeness(it.order, words)):
            completions = _generate_completions(pointer, offer, order)
            if any(outcome(it.order) == wanted for it in completions):
                return True
    return False


@lru_cache(maxsize=1)
def _twins_of(game):
    return game.copy(), game.copy()


def _likeness(order, words):
    own = set(_WORDS.findall(order))
    return len(own & set(words)), -len(own)


def _generate_offers(game, pointer, words):
    where = {piece.unit: piece.place for piece in game.position().pieces}
    sides, cells = (
        {unit.id: unit.side for unit in game.units()},
        game.pack.map.grid.cells if game.pack.map else (),
    )
    named = [word for word in dict.fromkeys(words) if word in where]
    own = [id for id in named if sides[id] == game.node().side]
    places = [word for word in words if word in cells or "," in word]
    yield pointer.general
    for units in dict.fromkeys(map(tuple, (own, own[:1], own[:-1], ()))):
        if units:
            yield pointer.for_units(units).offers
        aims = [
            (place, [id for id in where if where[id] == place and sides[id] != game.node().side])
            for place in places
        ]
        aims += ((where[id], [id]) for id in named if id not in units)
        for place, others in aims:
            yield pointer.at(units, place, others).offers
            if via := [it for it in places if it != place]:
                yield pointer.along(units, via, place, others).offers


def _generate_completions(pointer, offer, order):
    """The offer, and then with each detail that the order has."""
    yield offer
    chosen = {}
    while offer.has_details:
        found = pointer.with_details([offer], chosen)
        yield from found.offers
        wanted = (
            (detail.name, value)
            for detail in found.details
            for value in _values_in(order, offer, detail)
            if value not in chosen.get(detail.name, ())
        )
        if not (more := next(wanted, None)):
            return
        chosen.setdefault(more[0], []).append(more[1])


def _values_in(order, offer, detail):
    keyword = detail.template.removesuffix("{}")
    if keyword.strip(", "):
        after = _WORDS.findall(order.partition(keyword)[2])
    else:
        after = [word for word in _WORDS.findall(order) if word not in _WORDS.findall(offer.order)]
    words = after if detail.separator or not keyword.strip() else after[:1]
    return [word for word in words if word in detail.values or detail.kind in ("place", "facing")]
