"""A pack's sheet of cards."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pbem.engine.orders import fold
from pbem.engine.pack import Card
from pbem.engine.packs.colours import read_colour
from pbem.engine.packs.faults import BadValue, Faults, Flaw, quote
from pbem.engine.packs.mangled import whole_number
from pbem.engine.packs.sheets import Table

_COLUMNS: dict[str, tuple[str, ...]] = {
    "title": ("name", "card", "card name"),
    "deck": (),
    "value": ("ops", "points", "cost"),
    "text": ("effect", "event", "description"),
    "colour": ("color",),
    "icon": (),
    "image": ("picture",),
    "count": ("quantity", "qty", "copies"),
}
# A match can hold every deck that keeps within these.
_LARGEST_DECK, _MOST_CARDS, _MOST_DECKS = 500, 2000, 40
_LONGEST_NAME = 60


def is_cards(table: Table) -> bool:
    return table.name.lower() == "cards" and "title" in table.header(_COLUMNS)[1]


def read_cards(tables: Sequence[Table], faults: Faults) -> tuple[Card, ...]:
    cards: list[Card] = []
    decks: dict[str, str] = {}
    for table in tables:
        for row in table.rows(_COLUMNS, faults, needs=("title",)):
            for column in (column for column in row.cells if column not in _COLUMNS):
                faults.leave_out(row.origin._replace(line=0), f"the column {quote(column)}")
            with faults.at(row.origin):
                deck = _tidy(row.cells.get("deck", "Cards"))
                cards.append(_card(decks.setdefault(fold(deck), deck), row.cells))
                faults.origins["cards", len(cards) - 1] = row.origin
    return tuple(cards)


def card_flaws(cards: Sequence[Card]) -> Iterator[Flaw]:
    sizes: Counter[str] = Counter()
    seen = set()
    for index, card in enumerate(cards):
        part = ("cards", index)
        sizes[card.deck] += card.count
        if not all(
            0 < len(name) <= _LONGEST_NAME and name == _tidy(name) for name in (card.title, card.deck)
        ):
            yield Flaw(part, f"a title or a deck's name is 1 to {_LONGEST_NAME} characters", "Shorten it.")
        elif (card.deck, fold(card.title)) in seen:
            fix = "Give each its own title, or keep one and give it a count."
            yield Flaw(part, f"two cards of the deck are called {quote(card.title)}", fix)
        elif card.count < 1 or sizes[card.deck] > _LARGEST_DECK:
            yield Flaw(part, f"a deck has 1 to {_LARGEST_DECK} cards", "Make several decks of them.")
            return
        seen.add((card.deck, fold(card.title)))
    if len(sizes) > _MOST_DECKS or sizes.total() > _MOST_CARDS:
        yield Flaw(("cards",), f"there are over {_MOST_DECKS} decks or {_MOST_CARDS:,} cards", "Use fewer.")


def _card(deck: str, cells: dict[str, str]) -> Card:
    if "title" not in cells:
        raise BadValue("the card has no title", "Give it one, or delete the line.")
    return Card(
        deck,
        _tidy(cells["title"]),
        cells.get("value", ""),
        cells.get("text", ""),
        read_colour(cells["colour"]) if "colour" in cells else "",
        cells.get("icon", "").replace("\\", "/"),
        cells.get("image", "").replace("\\", "/"),
        whole_number(cells.get("count", "1"), "count", 1, _LARGEST_DECK),
    )


def _tidy(name: str) -> str:
    return " ".join(name.split())
