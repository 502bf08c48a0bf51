"""One player's side of the table: reading their cards, and making the acts that need their secret."""

from collections.abc import Sequence
from secrets import SystemRandom

from pbem.protocol.cards import acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.group import times
from pbem.protocol.cards.masks import give_shares, rekey
from pbem.protocol.cards.shuffle import shuffle
from pbem.protocol.cards.table import HANDS, Deck, Face, Pile, Slot, Table
from pbem.protocol.messages import Cards, Seat, other


def read_card(table: Table, seat: Seat, secret: int, deck: Deck, slot: Slot) -> Face | None:
    """The card, if the player has the right to see it and holds all that it takes."""
    card = deck.card(slot)
    if not card.is_readable_by(seat) or (slot.pile == "stock" and not deck.is_looked_at(seat, slot.place)):
        return None
    if card.mask:
        return deck.faces[table.face_at(deck, card.mask.without(times(secret, card.mask.handle)).body)]
    assert card.face is not None
    return deck.faces[card.face]


class CardPlayer:
    """Writes one batch of acts. Every share that it gives is for a card that lies on the table."""

    def __init__(self, dealing: Dealing, secret: int) -> None:
        self.dealing = dealing
        self.acts: list[acts.Act] = []
        self._secret = secret

    @property
    def table(self) -> Table:
        return self.dealing.table

    def read(self, deck: Deck, slot: Slot) -> Face | None:
        return read_card(self.table, self.dealing.seat, self._secret, deck, slot)

    def act(self, act: acts.Act) -> None:
        self.dealing.apply(act)
        self.acts.append(act)

    def move(
        self, deck: Deck, verb: acts.Verb, pile: Pile, places: Sequence[int], *, face_down: bool = False
    ) -> None:
        slots = [Slot(pile, place) for place in places]
        if pile == HANDS[self.dealing.seat] and (face_down or self._place_would_tell(deck, verb)):
            slots = self._mix_hand(deck, slots)
        masks = [] if face_down else deck.masks(slots)
        shares, proof = give_shares(self.dealing.author, self._secret, masks) if masks else (b"", b"")
        places = tuple(slot.place for slot in slots)
        self.act(acts.Move(deck.name, verb, pile, places, face_down, shares, proof))

    def finish(self) -> Cards | None:
        """Give every shuffle and share that the player owes. None if there is then nothing to sign."""
        seat, author = self.dealing.seat, self.dealing.author
        for deck in self.table.decks.values():
            if deck.owes_shuffle(seat):
                self._shuffle_stock(deck)
            if slots := deck.shares_owed(seat):
                self.act(acts.Shares(deck.name, *give_shares(author, self._secret, deck.masks(slots))))
        facts = tuple(self.dealing.facts)
        return Cards(acts.write_acts(self.acts), facts) if self.acts or facts else None

    def _shuffle_stock(self, deck: Deck) -> None:
        seat, author = self.dealing.seat, self.dealing.author
        if slots := deck.stock_under(other(seat)):
            self.act(acts.Relock(deck.name, *give_shares(author, self._secret, deck.masks(slots))))
        if slots := deck.stock_under(seat):
            joint = self.table.key_of(deck.holders)
            self.act(acts.Rekey(deck.name, *rekey(author, self._secret, joint, deck.masks(slots))))
        self._shuffle(deck, "stock", deck.holders)

    def _place_would_tell(self, deck: Deck, verb: acts.Verb) -> bool:
        """When the card was drawn. A hand with a known card is let be, since a shuffle would hide that."""
        seat = self.dealing.seat
        return verb != "show" and seat in deck.unmixed and all(card.mask for card in deck.piles[HANDS[seat]])

    def _mix_hand(self, deck: Deck, chosen: list[Slot]) -> list[Slot]:
        """Shuffle the hand, so that nobody can tell which cards leave it. Gives their new slots."""
        seat = self.dealing.seat
        slots = deck.shuffled_slots(seat, HANDS[seat])
        if len(slots) < 2:
            return chosen
        wanted = [self.read(deck, slot) for slot in chosen]
        self._shuffle(deck, HANDS[seat], (seat,))
        found = []
        # Always to take the first of like cards would tell the opponent which places hold none.
        for slot in SystemRandom().sample(slots, len(slots)):
            if (face := self.read(deck, slot)) in wanted:
                wanted.remove(face)
                found.append(slot)
        return found

    def _shuffle(self, deck: Deck, pile: Pile, holders: tuple[Seat, ...]) -> None:
        key = self.table.key_of(holders)
        masks = self.table.masked(deck, deck.shuffled_slots(self.dealing.seat, pile), key)
        self.act(acts.Shuffle(deck.name, pile, *shuffle(self.dealing.author, key, masks)))
