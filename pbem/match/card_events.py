"""The public facts about cards, as sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pbem.engine.game import Game
from pbem.engine.nodes import Event
from pbem.match.quoting import quoted
from pbem.protocol.messages import CardFact, Turn, other

KIND = "cards"

_MOST_TITLES = 30
_SENTENCES = {
    "declare": "{side} declares {deck}: {cards}, {ownership}.",
    "add": "{side} adds {cards} to {deck}: {titles}.",
    "reshuffle": "{side} has {deck} reshuffled{with_discards}.",
    "shuffle": "{side} shuffles {shuffled}, with proof.",
    "shares": "{side} unlocks {cards} of {deck}, with proof.",
    "turn-up": "Turned up in {pile} of {deck}: {titles}.",
    "allow": "{side} lets up to {cards} of {deck} be dealt to {opponent} unattended.",
    "ask-draw": "{side} is to draw {cards} from {deck}.",
    "ask-look": "{side} is to look at the top {cards} of {deck}.",
    "ask-flip": "{side} is to turn up {cards} from {deck}.",
    "ask-take-random": "{side} is to take {cards} of {deck} at random from {opponents} hand.",
    "ask-discard-random": "{side} is to discard {cards} of {deck} at random.",
    "draw": "{side} draws {cards} from {deck}.",
    "look": "{side} looks at the top {cards} of {deck}.",
    "flip": "{side} moves {cards} from the top of {deck} to its discards.",
    "take-random": "{side} takes {cards} of {deck} from {opponents} hand, picked by dice.",
    "discard-random": "{side} discards {cards} of {deck}, picked by dice.",
    "play": "{side} plays {named}{source}.",
    "lay": "{side} lays {named} on the table.",
    "discard": "{side} discards {named}{source}.",
    "remove": "{side} removes {named} from the game{taken_from}.",
    "show": "{side} shows {named}{source}.",
    "give": "{side} gives {named} to {opponent}.",
    "take": "{side} takes {named}{source}.",
    "return": "{side} returns {named} to the deck{taken_from}.",
    "decline": "{side} declines to unlock {cards} of {deck}, now back {back}.",
    "decline-knowing": (
        "{side} could already see {count} of them. If the demand was legal, dispute this turn: "
        "a void brings the demand back, for the same cards."
    ),
    "decline-waiting": "{side} declines what was still to be dealt or picked of {deck}: {cards}.",
    "stands": (
        "Cards of {deck} were dealt from its shuffle in turn {count} and may have been seen, "
        "so that shuffle stands, with every act with that deck before it."
    ),
    "stays": "{cards} of {deck} in {pile} may have been seen, so that deal stands.",
    "undone": "Any other act with {deck} is undone.",
    "unpicked": (
        "This cancels dice that were to pick cards of {deck}. "
        "Whoever could see the dice may know those cards, and other dice will pick others."
    ),
    "seen": "Both players have seen {named}.",
}


def card_events(game: Game[Any], facts: Iterable[CardFact]) -> tuple[Event, ...]:
    sides = game.state.seats
    names = [game.pack.side_name(side) for side in sides]
    return tuple(Event(KIND, _sentence(fact, names), sides[fact.seat]) for fact in facts)


def undoing_events(names: Sequence[str], facts: Iterable[CardFact]) -> list[Event]:
    """What a void or a take-back does to the cards, which is neither player's doing."""
    return [Event(KIND, _sentence(fact, names)) for fact in facts]


def declines_in(turn: Turn) -> tuple[CardFact, ...]:
    batches = filter(None, (turn.cards, *(step.cards for step in turn.steps)))
    return tuple(fact for batch in batches for fact in batch.facts if fact.kind.startswith("decline"))


def decline_findings(sequence: int, name: str, declines: Sequence[CardFact]) -> Iterator[str]:
    """For an audit. No rule judges a decline, and it is how a player would dodge a card."""
    for deck in dict.fromkeys(fact.deck for fact in declines):
        seen = sum(fact.count for fact in declines if (fact.kind, fact.deck) == ("decline-knowing", deck))
        knowing = f", and could already see {seen} of them" if seen else ""
        yield f"In turn {sequence}, {name} DECLINED a demand for cards of {quoted(deck)}{knowing}."


def pile_name(pile: str, names: Sequence[str]) -> str:
    return {
        "stock": "the top cards",
        "discards": "the discards",
        "removed": "the removed cards",
        **{f"hand{seat}": f"{_whose(name)} hand" for seat, name in enumerate(names)},
        **{f"table{seat}": f"{_whose(name)} table" for seat, name in enumerate(names)},
    }.get(pile, "")


def several_cards(number: int) -> str:
    return f"{number} card{'' if number == 1 else 's'}"


def _sentence(fact: CardFact, names: Sequence[str]) -> str:
    pile = pile_name(fact.pile, names)
    is_own_hand = fact.pile == f"hand{fact.seat}"
    owner = {"hand0": names[0], "hand1": names[1]}.get(fact.pile)
    return _SENTENCES.get(fact.kind, "").format(
        side=names[fact.seat],
        opponent=names[other(fact.seat)],
        opponents=_whose(names[other(fact.seat)]),
        deck=fact.deck,
        count=fact.count,
        cards=several_cards(fact.count),
        titles=_quoted(fact.titles),
        named=_named(fact),
        pile=pile,
        back="on top of the deck" if fact.pile == "stock" else f"in {pile}",
        source="" if is_own_hand else f" from {pile}",
        taken_from="" if is_own_hand else f", out of {pile}",
        ownership=f"{_whose(owner)} own deck" if owner else "shared",
        shuffled=f"their hand of {fact.deck}" if is_own_hand else fact.deck,
        with_discards=f" with {several_cards(fact.count)} from its discards" if fact.count else "",
    )


def _whose(side: str) -> str:
    return f"{side}'" if side.endswith("s") else f"{side}'s"


def _named(fact: CardFact) -> str:
    hidden = fact.count - len(fact.titles)
    parts = [_quoted(fact.titles)] if fact.titles else []
    if hidden:
        parts.append(f"{several_cards(hidden)} face down")
    return f"{' and '.join(parts)} ({fact.deck})"


def _quoted(titles: Sequence[str]) -> str:
    more = f" and {len(titles) - _MOST_TITLES} more" if len(titles) > _MOST_TITLES else ""
    return ", ".join(f'"{title}"' for title in titles[:_MOST_TITLES]) + more
