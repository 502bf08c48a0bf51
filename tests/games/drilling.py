"""What the hex games' tests share, to try one rule at a time."""

import pytest

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Decision
from pbem.engine.orders import BadOrder


class Drilling:
    """Goes before a game's class. Either side can then be given orders, and all that it reports is kept."""

    log = ""
    enclosure = None
    """Set it to keep secrets from one order to the next."""

    def report(self, kind, text, *rest, **details):
        self.log += f"{text}\n"
        super().report(kind, text, *rest, **details)

    def do(self, *orders):
        """Give orders, and return the last as it was signed."""
        signed = ""
        for order in orders:
            signed = self.order(order, self.enclosure or Enclosure()).order
        return signed

    def dice(self, *totals):
        """Give each roll, of one die or two, its total."""
        node = self.node()
        assert isinstance(node, Chance), node
        rolls = zip(node.rolls, totals, strict=True)
        self.roll([(n,) if roll.dice == 1 else (n // 2, n - n // 2) for roll, n in rolls])

    def accepts(self, order):
        """Try an order on a copy, and return it as it would be signed."""
        enclosure = Enclosure(dict(self.enclosure.secrets)) if self.enclosure else Enclosure()
        return self.copy().order(order, enclosure).order

    def refuses(self, rule, order, words="", *, unless):
        """`unless` is the twin that is accepted: another order here, or another drill for the same order."""
        if isinstance(unless, str):
            self.accepts(unless)
        else:
            unless.accepts(order)
        before = self.save(), dict(self.enclosure.secrets) if self.enclosure else {}
        with pytest.raises(BadOrder) as refusal:
            self.do(order)
        error = refusal.value
        assert error.rule == rule, error.message
        assert words in f"{error.message} {error.hint}"
        assert (self.save(), self.enclosure.secrets if self.enclosure else {}) == before

    def at(self, id):
        return self.forces.place(id)

    def marked(self, mark):
        return {id for id in self.forces.counters if self.forces.has(id, mark)}

    def odds_of(self, attack):
        """The strengths, column and modifiers of an attack."""
        return self.odds(attack)[0].partition(": ")[2]

    @property
    def asked(self):
        """The labels of the dice that the game waits for."""
        node = self.node()
        return [roll.label for roll in node.rolls] if isinstance(node, Chance) else []

    @property
    def deciding(self):
        node = self.node()
        return node.side if isinstance(node, Decision) else ""
