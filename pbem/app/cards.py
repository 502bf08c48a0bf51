"""Doing things with cards. Each act is one order of the draft, with the shuffles and shares it needs."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from pbem.app.card_table import Who, find_deck
from pbem.app.played import Played
from pbem.app.playing import play_order
from pbem.errors import PbemError, WrongUsage
from pbem.match.card_draft import declined_decks, player_at, present_table, rewrite_replies
from pbem.match.card_events import pile_name
from pbem.match.cards import check_has_keys
from pbem.match.draft import check_my_move, drafting
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.cards import acts
from pbem.protocol.cards.acts import Verb
from pbem.protocol.cards.history import check_size
from pbem.protocol.cards.player import CardPlayer
from pbem.protocol.cards.table import HANDS, MOST_CARDS, TABLES, Deck, Face, Pile, Slot, Want, is_plain_name
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Seat, other

__all__ = [
    "Place",
    "Verb",
    "Want",
    "add",
    "allow",
    "ask",
    "collect",
    "deal",
    "declare",
    "decline",
    "move",
    "reshuffle",
    "reveal",
    "show_hand",
]

Place = Literal["hand", "table", "discards", "removed", "top", "opponent"]
"""A pile, as the player thinks of it: `top` is what they have looked at, and `opponent` the other hand."""


def declare(match: Match, name: str, faces: Sequence[Face], owner: Who | None = None) -> Played:
    name = " ".join(name.split())
    if not 0 < len(name) <= acts.LONGEST_NAME or not is_plain_name(name):
        raise WrongUsage(f"A deck's name is 1 to {acts.LONGEST_NAME} plain characters.", "Choose another.")
    seat = None if owner is None else match.seat if owner == "me" else other(match.seat)
    return _act(match, "deck", lambda player: player.act(acts.Declare(name, tuple(faces), seat)))


def add(match: Match, deck: str, faces: Sequence[Face], *, with_discards: bool = False) -> Played:
    def act(player: CardPlayer) -> None:
        name = find_deck(player.table, deck).name
        player.act(acts.Add(name, tuple(faces)))
        if with_discards:
            player.act(acts.Reshuffle(name, with_discards=True))

    return _act(match, "add", act)


def reshuffle(match: Match, deck: str, *, with_discards: bool = True) -> Played:
    def act(player: CardPlayer) -> None:
        player.act(acts.Reshuffle(find_deck(player.table, deck).name, with_discards))

    return _act(match, "reshuffle", act)


def allow(match: Match, deck: str, count: int) -> Played:
    """Let unattended answers deal the opponent that many cards from now on."""

    def act(player: CardPlayer) -> None:
        player.act(acts.Allow(find_deck(player.table, deck).name, other(match.seat), count))

    _check_count(count, least=0)
    return _act(match, "allow", act)


def deal(match: Match, deck: str, count: int, to: Who | None = None) -> Played:
    """That many to each player who draws from the deck, or only `to` one."""

    def act(player: CardPlayer) -> None:
        found = find_deck(player.table, deck)
        seats = found.holders if to is None else [match.seat if to == "me" else other(match.seat)]
        for seat in seats:
            player.act(acts.Ask(found.name, "draw", seat, count))

    _check_count(count)
    return _act(match, "deal", act)


def ask(match: Match, want: Want, deck: str, count: int) -> Played:
    """Cards that the player does not choose: from the top of a deck, or at random from a hand."""

    def act(player: CardPlayer) -> None:
        player.act(acts.Ask(find_deck(player.table, deck).name, want, match.seat, count))

    _check_count(count)
    return _act(match, want, act)


def move(
    match: Match,
    verb: Verb,
    title: str,
    *,
    deck: str | None = None,
    place: Place | None = None,
    face_down: bool = False,
) -> Played:
    """Move a card by its title, or by a part of its title that no other has."""

    def act(player: CardPlayer) -> None:
        found, slot = _find_card(match, player, _piles(match.seat, verb, place), deck, title)
        player.move(found, verb, slot.pile, [slot.place], face_down=face_down)

    return _act(match, verb, act)


def reveal(match: Match, title: str = "", *, deck: str | None = None, keep: bool = False) -> Played:
    """Turn up a card that was laid face down, which needs no title if it is the only one, and play it."""

    def act(player: CardPlayer) -> None:
        found, slot = _find_card(match, player, [TABLES[match.seat]], deck, title, hidden_only=not title)
        player.move(found, "show" if keep else "play", slot.pile, [slot.place])

    return _act(match, "reveal", act)


def show_hand(match: Match, deck: str | None = None) -> Played:
    def act(player: CardPlayer) -> None:
        hand = HANDS[match.seat]
        for each in _decks(player, deck):
            if places := [slot.place for slot in each.shuffled_slots(match.seat, hand)]:
                player.move(each, "show", hand, places)
        if not player.acts:
            raise PbemError(
                "You hold no card to show.", Action.SEE_CARDS("See the table."), reason="not-held"
            )

    return _act(match, "show", act)


def decline(match: Match, deck: str, *, undo: bool = False) -> Played:
    """Give none of the deck's shares that the player's next file would, and drop its waiting requests.

    It is no order, since a player must be able to decline in a turn that only answers.
    """
    check_has_keys(match)
    with drafting(match) as draft, _refusing_fouls():
        name = find_deck(draft.card_table(), deck).name
        if undo and name not in declined_decks(draft.replies):
            raise PbemError(f"Your next file declines nothing of {name}.", _SEE_TABLE, reason="illegal-card")
        if any(step.cards for step in draft.steps):
            raise PbemError(
                "Your draft has acts with cards, and this must come before them.",
                Action.UNDO("Take them back first."),
                reason="illegal-card",
            )
        earlier = list(draft.events)
        draft.change_replies(rewrite_replies(match, draft.dice, draft.replies, name, declines=not undo))
        return Played((), [event for event in draft.events if event not in earlier])


def collect(match: Match, *, wait: bool, queue: bool = False) -> Played:
    """Get what the cards wait for. A keeper's dice come at once, unless they are to `queue` for more.

    Anything else comes with the opponent's reply, and `wait` keeps the move for that.
    """
    check_has_keys(match)
    check_my_move(match)
    table = present_table(match)
    if match.keeper and table.waits_for_dice and not queue:
        from pbem.app.rolling import get_dice

        is_asked = match.awaits_keeper or (match.draft and match.draft.needs_dice)
        if not is_asked:
            play_order(match, "wait")
        events = get_dice(match).events
        still_waits = wait and match.is_my_move and present_table(match).waits_for(other(match.seat))
        return Played(play_order(match, "wait").orders if still_waits else (), events)
    if wait and (table.waits_for_dice or table.waits_for(other(match.seat))):
        return play_order(match, "wait")
    return Played()


def _act(match: Match, word: str, act: Callable[[CardPlayer], None]) -> Played:
    check_has_keys(match)
    with drafting(match) as draft:
        draft.check_not_finished()
        player = player_at(match, draft.card_table())
        with _refusing_fouls():
            act(player)
            cards = player.finish()
            check_size([draft.replies, *(step.cards for step in draft.steps if step.cards), cards])
        return Played.of([draft.order(f"cards {word}", cards=cards)])


@contextmanager
def _refusing_fouls() -> Iterator[None]:
    try:
        yield
    except Foul as foul:
        raise PbemError(foul.message, _ADVICE.get(foul.reason, _SEE_TABLE), reason=foul.reason) from None


_SEE_TABLE = Action.SEE_CARDS("See the table, and what it waits for.")
_ADVICE = {
    "too-few-cards": "Ask for fewer," + Action.RESHUFFLE("or first shuffle the discards back in."),
    "too-large": Action.SEND_NOW("Send the turn as it is."),
}


def _check_count(count: int, least: int = 1) -> None:
    if not least <= count <= MOST_CARDS:
        raise WrongUsage(f"{count} is no number of cards.", f"Give one from {least} to {MOST_CARDS}.")


def _decks(player: CardPlayer, name: str | None) -> list[Deck]:
    return list(player.table.decks.values()) if name is None else [find_deck(player.table, name)]


def _piles(seat: Seat, verb: Verb, place: Place | None) -> Sequence[Pile]:
    sources = acts.route(verb, seat).sources
    piles: dict[Place, Pile] = {
        "hand": HANDS[seat],
        "table": TABLES[seat],
        "discards": "discards",
        "removed": "removed",
        "top": "stock",
        "opponent": HANDS[other(seat)],
    }
    if place and piles[place] not in sources:
        choices = ", ".join(name for name, pile in piles.items() if pile in sources)
        raise WrongUsage(f"You cannot {verb} a card from there.", f"Choose one of: {choices}.")
    return [piles[place]] if place else sources


def _find_card(
    match: Match,
    player: CardPlayer,
    piles: Sequence[Pile],
    deck: str | None,
    title: str,
    *,
    hidden_only: bool = False,
) -> tuple[Deck, Slot]:
    """A whole title counts before a part of one, and an earlier pile before a later."""
    asked = " ".join(title.split()).casefold()
    readable = [
        (each, slot, face)
        for pile in piles
        for each in _decks(player, deck)
        for slot in each.slots(pile)
        if (face := player.read(each, slot)) and (each.card(slot).mask or not hidden_only)
    ]
    found = [card for card in readable if card[2].title == title]
    found = found or [card for card in readable if card[2].title.casefold() == asked]
    found = found or [
        card for card in readable if asked in card[2].title.casefold() and (asked or hidden_only)
    ]
    if not found:
        names = [match.header.side_names[side] for side in match.scene.seats]
        where = " or ".join(pile_name(pile, names) for pile in piles)
        what = f"card {title[:80]!r}" if title else "face-down card"
        raise PbemError(
            f"You can see no {what} in {where}.", Action.SEE_HAND("See your cards."), reason="not-held"
        )
    first = [(each, slot, face) for each, slot, face in found if slot.pile == found[0][1].pile]
    choices = list(dict.fromkeys(f"{face.title} ({each.name})" for each, _, face in first))
    if len(choices) > 1:
        raise PbemError(
            f"Several cards fit: {'; '.join(choices)}.",
            "Give more of the title," + Action.CHOOSE_DECK("or name its deck."),
            reason="which-card",
        )
    # Of like cards, one that the opponent knows already gives less away. So does a place picked at random.
    known = [(each, slot, face) for each, slot, face in first if not each.card(slot).mask]
    each, slot, _ = secrets.choice(known or first)
    return each, slot
