"""Seeded random play, with the checks that every rules system must pass."""

import random

from pbem.engine.bidding import with_bids
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS
from pbem.engine.nodes import Chance, Over
from pbem.engine.orders import BadOrder
from pbem.rules import rules_system

LONGEST_GAME = 200_000


class OpponentsView(Enclosure):
    """A player's enclosure as the other player has it: nothing can be peeked at."""

    def peek(self, item):
        return None


class RandomPlay:
    """One game, and the opponent's copy of it, which gets only the signed orders and the dice."""

    def __init__(self, pack, scenario, seed, edition=None):
        self.random = random.Random(f"{pack.id} {scenario} {seed}")
        system = rules_system(pack.system)
        choices = [c for c in system.choices if not edition or c.since <= edition.revision]
        options = {choice.name: self.random.choice(choice.values) for choice in choices} if seed else {}
        seats = BIDDERS if system.bid_terms and seed % 2 else None
        system = with_bids(system) if seats else system
        self.game, self.copy = (system(pack, scenario, options, edition) for _ in range(2))
        assert self.game.start(seats) == self.copy.start(seats)
        self.enclosures = (Enclosure(), Enclosure())
        self.beats = 0
        # Pure chance never finds the enemy, so each game has its own share of the built-in player's orders.
        self.sense = self.random.choice((0.0, 0.5, 0.9))

    def play(self, beats=LONGEST_GAME):
        """Play to the end or for so many beats, and say whether the game is over."""
        while not isinstance(node := self.game.node(), Over):
            if self.beats == beats:
                return False
            self.beats += 1
            if isinstance(node, Chance):
                self.roll(node)
            else:
                self.decide(node)
            assert self.game.save() == self.copy.save()
            if self.random.random() < 0.1:
                self.check_position()
        assert node.winner in (None, *self.game.state.seats)
        assert node.reason
        self.check_position()
        return True

    def roll(self, node):
        assert node.rolls
        assert all(roll.label and roll.key and roll.dice >= 1 and roll.faces >= 1 for roll in node.rolls)
        dice = [tuple(self.random.randint(1, roll.faces) for _ in range(roll.dice)) for roll in node.rolls]
        assert self.game.roll(dice) == self.copy.roll(dice)

    def decide(self, node):
        enclosure = self.enclosures[self.game.state.seats.index(node.side)]
        order = self.game.automatic(enclosure) or self.choose(enclosure)
        applied = self.try_mangled(order, enclosure) if self.random.random() < 0.1 else None
        applied = applied or self.game.order(order, enclosure)
        assert self.copy.order(applied.order, OpponentsView(enclosure.secrets)) == applied

    def choose(self, enclosure):
        if self.random.random() < self.sense:
            return self.game.suggest(enclosure)
        options = self.game.options()
        assert options, self.game.node()
        return self.random.choice(options).order

    def try_mangled(self, order, enclosure):
        """Give an order with a word changed. If it is refused, nothing may have changed."""
        words, pieces = order.split(), self.game.position().pieces
        piece = self.random.choice(pieces) if pieces else None
        strays = ["", "0", "-1", "99999", "²", ",", "with", *((piece.unit, piece.place) * 4 if piece else ())]
        words[self.random.randrange(len(words))] = self.random.choice(strays)
        if self.random.random() < 0.2:
            words[0] = self.random.choice(self.game.all_verbs()).name
        before = self.game.save(), dict(enclosure.secrets)
        try:
            return self.game.order(" ".join(words), enclosure)
        except BadOrder:
            assert (self.game.save(), enclosure.secrets) == before, words
            return None

    def check_position(self):
        """The copy forgets all but the saved state, so whatever a game keeps outside it would show."""
        self.copy.restore(self.game.save())
        position = self.game.position()
        assert (position, self.game.node()) == (self.copy.position(), self.copy.node())
        assert self.game.breaches() == []
        units = [piece.unit for piece in position.pieces]
        assert len(units) == len(set(units))
        assert set(units) <= {unit.id for unit in self.game.units()}
        if board := self.game.pack.map:
            assert all(
                p.place in board.grid.cells or p.place in self.game.pack.boxes for p in position.pieces
            )
