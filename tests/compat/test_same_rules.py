"""Revision 1 takes and refuses the same orders as the first release, and signs the same for them.

Golden matches hold only legal orders. Were this release to take one that the first refuses, its player
would write a turn that their opponent calls cheating.
"""

import json
import os
import subprocess
import sys
from collections import deque
from hashlib import sha256

import pytest

from pbem.engine.editions import Edition
from pbem.engine.orders import BadOrder
from pbem.engine.packs import load_pack
from pbem.engine.systems import ONE_GAME_SYSTEMS
from tests.compat.release import RELEASE, needs_release
from tests.games.random_play import RandomPlay
from tests.needs import on_demand, slow_on_demand

pytestmark = needs_release

_IN_THE_RELEASE = """
import hashlib, json, sys
from pbem.engine.hand import Hand
from pbem.engine.nodes import Chance
from pbem.engine.orders import BadOrder
from pbem.engine.packs import load_pack
from pbem.rules import rules_system
terms = json.load(sys.stdin)
game = rules_system(terms["game"])(load_pack(terms["game"]), terms["scenario"], terms["options"])
game.start(terms["seats"])
hands = (Hand(), Hand())
for beat in terms["beats"]:
    node, signed = game.node(), None
    if isinstance(node, Chance):
        signed = [roll.label for roll in node.rolls]
        game.roll([tuple(dice) for dice in beat])
    else:
        try:
            signed = game.order(beat, hands[game.state.seats.index(node.side)]).order
        except BadOrder:
            pass
    print(json.dumps([beat, signed, hashlib.sha256(game.save()).hexdigest()]))
"""


class Witnessed(RandomPlay):
    """It also tries orders that were legal a little earlier, as the likeliest to be judged otherwise."""

    def __init__(self, pack, scenario, seed):
        super().__init__(pack, scenario, seed, Edition(1, is_format_1=True))
        self.seats, self.seen, self.earlier = list(self.game.state.seats), [], deque(maxlen=60)

    def roll(self, node):
        dice = [[self.random.randint(1, roll.faces) for _ in range(roll.dice)] for roll in node.rolls]
        labels = [self.game.signed_label(roll) for roll in node.rolls]
        self.game.roll([tuple(faces) for faces in dice])
        self.note(dice, labels)

    def decide(self, node):
        enclosure = self.enclosures[self.game.state.seats.index(node.side)]
        if self.random.random() < 0.2 and (options := self.game.options()):
            self.earlier += (option.order for option in self.random.choices(options, k=3))
        if self.earlier and self.random.random() < 0.3:
            order = self.random.choice(self.earlier)
        else:
            order = self.game.automatic(enclosure) or self.choose(enclosure)
        try:
            self.note(order, self.game.order(order, enclosure).order)
        except BadOrder:
            self.note(order, None)

    def note(self, beat, signed):
        self.seen.append([beat, signed, sha256(self.game.save()).hexdigest()])
        self.copy.restore(self.game.save())


def compare(game, seed, beats):
    pack = load_pack(RELEASE / "pbem" / "assets" / "games" / game)
    scenario = pack.scenarios[seed % len(pack.scenarios)].id
    play = Witnessed(pack, scenario, seed)
    play.sense = 0.8
    play.play(beats)
    options = {c.name: play.game.option[c.name] for c in play.game.choices if c.since == 1}
    terms = {"game": game, "scenario": scenario, "options": options, "seats": play.seats}
    told = subprocess.check_output(
        [sys.executable, "-P", "-c", _IN_THE_RELEASE],
        input=json.dumps(terms | {"beats": [beat for beat, _, _ in play.seen]}).encode(),
        env=os.environ | {"PYTHONPATH": str(RELEASE)},
    )
    for ours, theirs in zip(play.seen, map(json.loads, told.splitlines()), strict=True):
        assert ours == theirs
    assert {signed is None for _, signed, _ in play.seen} == {True, False}


@pytest.mark.parametrize("game", slow_on_demand(ONE_GAME_SYSTEMS, "leningrad41", "wwm42"))
def test_an_opening(game):
    compare(game, 1, 700)


@on_demand
@pytest.mark.parametrize("game", ONE_GAME_SYSTEMS)
@pytest.mark.parametrize("seed", range(12))
def test_whole_games(game, seed):
    compare(game, seed, 6000)
