"""Cards in words and in JSON."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import msgspec

from pbem.app import card_table
from pbem.app.card_table import DeckView, Hand, HeldCard, PileView
from pbem.app.homes import Match
from pbem.app.played import Played
from pbem.cli.event_text import events_json, say_events
from pbem.cli.match_text import conclude
from pbem.cli.output import count, say


def conclude_act(match: Match, *played: Played, with_hand: bool = False) -> None:
    events = [event for each in played for event in each.events]
    say_events(events)
    report: dict[str, Any] = {"events": events_json(events)}
    if with_hand:
        hand = card_table.hand_of(match)
        report |= hand_json(hand)
        if hand.hand or hand.top:
            say_hand(hand)
    conclude(match, report)


def hand_json(hand: Hand) -> dict[str, Any]:
    return {
        name: [{"deck": card.deck, "card": card.card} for card in cards]
        for name, cards in msgspec.structs.asdict(hand).items()
    }


def say_hand(hand: Hand) -> None:
    if not hand.hand:
        say("You hold no card that you can see.")
    _say_cards("Your hand of", hand.hand)
    _say_cards("Face down on your table, of", hand.face_down)
    _say_cards("From the top down, you have seen in", hand.top)


def say_deck(deck: DeckView, opponent: str, *, with_cards: bool) -> None:
    owner = {"me": "your own", "opponent": f"{opponent}'s own", None: "shared"}[deck.owner]
    say(f"{deck.name}: {count(len(deck.cards), 'card')}, {owner}")
    _say_pile("To draw", deck.stock, always=True)
    _say_pile("Your hand", deck.hands["me"], always=deck.owner != "opponent")
    _say_pile(f"{opponent}'s hand", deck.hands["opponent"], always=deck.owner != "me")
    _say_pile("Your table", deck.tables["me"])
    _say_pile(f"{opponent}'s table", deck.tables["opponent"])
    _say_pile("Discards", deck.discards, always=True)
    _say_pile("Removed", deck.removed)
    if deck.allowances["me"]:
        say(f"  Unattended, you will deal {opponent} up to {count(deck.allowances['me'], 'card')}.")
    if deck.allowances["opponent"]:
        say(f"  Unattended, {opponent} will deal you up to {count(deck.allowances['opponent'], 'card')}.")
    if with_cards:
        say("  All its cards:")
        for title in deck.cards:
            say(f"    {title}")


def _say_pile(name: str, pile: PileView, *, always: bool = False) -> None:
    if pile.size or always:
        hidden = pile.size - len(pile.known)
        say(f"  {name}: {pile.size}" + (f", of which {hidden} hidden" if hidden and pile.known else ""))
    for title in pile.known:
        say(f"    {title}")


def _say_cards(heading: str, cards: Sequence[HeldCard]) -> None:
    for deck, group in groupby(cards, lambda card: card.deck):
        say(f"{heading} {deck}:")
        for card in group:
            say(f"  {card.card}")
