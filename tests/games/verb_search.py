"""Seeded play in search of a moment at which each verb is accepted from each side.

A game says how to search it in `tests/GAME/verbs.py`: `TRIALS`, which are played in order until nothing is
missing, and `LACKS`, which gives for each side the verbs that it does not have, each with the reason.
It may add `is_fluke(game, order)`, for orders that are legal only in a corner of the rules and prove nothing.
"""

import random
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from pbem.engine.bidding import with_bids
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.pending import ANSWERS
from pbem.engine.nodes import Chance, Over
from pbem.engine.orders import BadOrder
from pbem.rules import rules_system


def nothing(game):
    return ()


class Trial(NamedTuple):
    """One seeded game, from the scenario's own start. The built-in player gives most of the orders."""

    scenario: str
    seed: int = 0
    options: dict | None = None
    """Besides `standing=off`, which has every decision asked."""
    bids: bool = False
    beats: int = 2000
    """The most orders and throws of the dice."""
    whim: float = 0.0
    """The share of orders that are picked at random from those listed."""
    steer: Callable = nothing
    """Orders for the game as it stands. The first that is accepted replaces the built-in player's."""
    probe: Callable = nothing
    """Orders that the game does not list, to be tried on a copy."""


def verbs_due(game, side):
    """All of the edition's verbs, less those that a hex game's phases give to the other side alone."""
    verbs = {verb.name for verb in game.all_verbs() if verb.since <= game.edition.revision}
    if not isinstance(game, HexGame):
        return verbs
    own = {verb for phase in game.phases if phase.side == side for verb in phase.verbs}
    answers = {verb for verbs in ANSWERS.values() for verb in verbs}
    return verbs - ({verb for phase in game.phases for verb in phase.verbs} - own - answers)


class VerbSearch:
    def __init__(self, pack, edition=None):
        self.pack, self.edition = pack, edition
        plan = import_module(f"tests.{pack.system}.verbs")
        self.trials, self.lacks = plan.TRIALS, plan.LACKS
        self.is_fluke = getattr(plan, "is_fluke", lambda game, order: False)
        self.due = {side.id: set() for side in pack.sides}
        self.accepted = {side.id: set() for side in pack.sides}
        self.examples = {}
        """By verb, a game, a position of it, its player's secrets there, and an order that it accepts."""

    def missing(self):
        """By side, the verbs that it should have and that have never been accepted."""
        return {side: sorted(verbs) for side in self.due if (verbs := self._wanted(side))}

    def run(self, trials=()):
        trials = trials or self.trials
        games = [self._start(trial) for trial in trials]
        for side, due in self.due.items():
            due.update(*(verbs_due(game, side) for game in games))
        for game, trial in zip(games, trials, strict=True):
            self._play(game, trial)
        return self

    def _start(self, trial):
        options = {"standing": "off", **(trial.options or {})}
        system = rules_system(self.pack.system)
        game = (with_bids(system) if trial.bids else system)(self.pack, trial.scenario, options, self.edition)
        game.start(BIDDERS if trial.bids else None)
        return game

    def _play(self, game, trial):
        chance = random.Random(f"{self.pack.id} {trial.scenario} {trial.seed}")
        enclosures, last = (Enclosure(), Enclosure()), None
        for _ in range(trial.beats):
            node = game.node()
            if isinstance(node, Over) or not self.missing():
                return
            if isinstance(node, Chance):
                game.roll([tuple(chance.randint(1, r.faces) for _ in range(r.dice)) for r in node.rolls])
                continue
            enclosure = enclosures[game.state.seats.index(node.side)]
            if node != last:  # Listing orders is slow, so it is done only as the question changes.
                self._look_around(game, node.side, enclosure, trial)
            last = node
            order = game.automatic(enclosure) or _choose(game, enclosure, trial, chance)
            is_fluke = self.is_fluke(game, order)
            if not is_fluke:
                self._note(game, enclosure, order)
            game.order(order, enclosure)

    def _look_around(self, game, side, enclosure, trial):
        wanted = set().union(*map(self._wanted, self._sides(side)))
        if not wanted:
            return
        standing = [f"standing {policy.name} {policy.values[0]}" for policy in game.standing_orders]
        for order in (*standing, *trial.probe(game), *(option.order for option in game.options())):
            verb = order.split()[0]
            if verb in wanted and _is_accepted(game, order, enclosure) and not self.is_fluke(game, order):
                wanted.remove(verb)
                self._note(game, enclosure, order)

    def _note(self, game, enclosure, order):
        verb = order.split()[0]
        if verb not in self.examples:
            self.examples[verb] = game, game.save(), dict(enclosure.secrets), order
        for each in self._sides(game.node().side):
            self.accepted[each].add(verb)

    def _sides(self, side):
        """A bidder may yet play either side."""
        return list(self.due) if side in BIDDERS else [side]

    def _wanted(self, side):
        return self.due[side] - self.accepted[side] - set(self.lacks.get(side, ()))


def _choose(game, enclosure, trial, chance):
    for order in trial.steer(game):
        if _is_accepted(game, order, enclosure):
            return order
    return chance.choice(game.options()).order if chance.random() < trial.whim else game.suggest(enclosure)


def _is_accepted(game, order, enclosure):
    try:
        game.copy().order(order, Enclosure(dict(enclosure.secrets)))
    except BadOrder:
        return False
    return True
