"""Two players at a card table, with no match around it. Each batch is checked in full, as a reader would."""

import os

from pbem.protocol.cards import acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.group import BASE, random_scalar, times
from pbem.protocol.cards.player import CardPlayer, read_card
from pbem.protocol.cards.requests import set_rolling
from pbem.protocol.cards.table import Face, Table
from pbem.protocol.dice import Cup

TITLES = ("Ace", "Two", "Three", "Four", "Five", "Six")


class Pair:
    def __init__(self, owner=None, titles=TITLES, hand=0):
        self.secrets = (random_scalar(), random_scalar())
        keys = tuple(times(secret, BASE) for secret in self.secrets)
        self.table = Table(os.urandom(32), (b"0" * 32, b"1" * 32), keys)
        self.act(0, acts.Declare("D", tuple(map(Face, titles)), owner))
        for seat in self.deck.holders if hand else ():
            self.act(0, acts.Ask("D", "draw", seat, hand))
        self.settle()

    @property
    def deck(self):
        return self.table.decks["D"]

    def player(self, seat):
        return CardPlayer(Dealing(self.table, seat, is_trusted=True), self.secrets[seat])

    def check(self, seat, batch):
        dealing = Dealing(self.table, seat)
        for act in batch:
            dealing.apply(act)
        self.table = dealing.table
        return dealing.facts

    def finish(self, player):
        cards = player.finish()
        return self.check(player.dealing.seat, acts.read_acts(cards.acts) if cards else [])

    def act(self, seat, act):
        player = self.player(seat)
        player.act(act)
        return self.finish(player)

    def move(self, seat, verb, pile, *places, face_down=False):
        player = self.player(seat)
        player.move(player.table.decks["D"], verb, pile, places, face_down=face_down)
        return self.finish(player)

    def reply(self, seat):
        return self.finish(self.player(seat))

    def roll(self):
        set_rolling(self.deck, is_rolling=True)
        dealing = Dealing(self.table, 0)
        dealing.pick(Cup(self.table.match, 1, (os.urandom(32), os.urandom(32))))
        self.table = dealing.table

    def settle(self):
        while self.table.waits_for_dice or self.table.waits_for(0) or self.table.waits_for(1):
            self.roll()
            self.reply(1)
            self.reply(0)

    def sees(self, seat, pile):
        """The titles that the player's pbem shows them, with None for each other card."""
        slots = self.deck.slots(pile)
        faces = (read_card(self.table, seat, self.secrets[seat], self.deck, slot) for slot in slots)
        return [face and face.title for face in faces]

    def opens(self, seats, pile):
        """The titles that these players' secrets give, whatever software holds them."""
        points = {self.table.point(self.deck, index): face for index, face in enumerate(self.deck.faces)}
        titles = []
        for card in self.deck.piles[pile]:
            if card.mask is None:
                titles.append(self.deck.faces[card.face].title)
                continue
            secret = sum(self.secrets[seat] for seat in seats if seat in card.locks or len(seats) == 1)
            face = points.get(card.mask.without(times(secret, card.mask.handle)).body)
            titles.append(face and face.title)
        return titles
