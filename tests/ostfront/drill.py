"""A bare table to try one rule at a time on, with the real units and charts and with dice that are given."""

from collections import defaultdict
from contextlib import contextmanager, nullcontext
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance, Over
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Shape
from pbem.engine.packs import load_pack
from pbem.engine.tabletop.notation import format_point, parse_path, parse_point
from pbem.rules.ostfront.aiming import FireMode, aim
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.list_lines import read_line
from pbem.rules.ostfront.preparation import Muster
from pbem.rules.ostfront.state import TABLE

PACK = load_pack("ostfront")
PARKED = "muster soviet"
"""A stage that waits for a player, and so marks the end of what is being tried."""

RELEASE = Edition(1, True)

RIFLES, HEER = "regular rifle-squad", "regular heer-squad"


def box(kind, corner, opposite, name=""):
    (west, north), (east, south) = parse_point(corner), parse_point(opposite)
    return Shape(kind, ((west, north), (east, north), (east, south), (west, south)), name)


def line(kind, ends):
    return Shape(kind, tuple(parse_path(ends)), closed=False)


class Table:
    """A game, with both players' secrets and all that has been reported."""

    def __init__(self, scenario, pack=PACK, edition=None, **options):
        self.game = Ostfront(pack, str(scenario), options, edition)
        self.game.start()
        self.enclosures, self.log = defaultdict(Enclosure), ""

    def __getitem__(self, id):
        return self.game.skirmish.troop[id]

    @property
    def state(self):
        return self.game.state

    def place_of(self, id):
        return format_point(self[id].at)

    def order(self, text):
        applied = self.game.order(text, self.enclosures[self.game.node().side])
        self._note(applied.events)
        return applied.order

    def accepts(self, order):
        """Try an order on a copy, and return it as it would be signed."""
        with self._ready_for(order):
            enclosure = Enclosure(dict(self.enclosures[self.game.node().side].secrets))
            return self.game.copy().order(order, enclosure).order

    def refuses(self, rule, order, words="", *, unless):
        """`unless` is the twin that is accepted: another order here, or another table for the same order."""
        if isinstance(unless, str):
            self.accepts(unless)
        else:
            unless.accepts(order)
        with self._ready_for(order):
            secrets = self.enclosures[self.game.node().side].secrets
            before = self.game.save(), self.game.position(), dict(secrets)
            with pytest.raises(BadOrder) as caught:
                self.order(order)
            assert (self.game.save(), self.game.position(), secrets) == before
        error = caught.value
        assert error.rule == rule, error.message
        assert words in f"{error.message} {error.hint}"
        return error

    def do(self, *orders):
        for order in orders:
            self.order(order)
        return self

    def _ready_for(self, order):
        return nullcontext()

    def roll(self, *faces):
        """Go on to the next decision of a person. The dice must be just those that are asked for."""
        faces = list(faces)
        while not isinstance(node := self.game.node(), Over):
            if isinstance(node, Chance):
                assert sum(roll.dice for roll in node.rolls) <= len(faces), (node, self.log)
                self._note(self.game.roll([tuple(faces.pop(0) for _ in range(r.dice)) for r in node.rolls]))
            elif order := self.game.automatic(self.enclosures[node.side]):
                self.order(order)
            else:
                break
        assert not faces, self.log
        return self

    def stage(self, *stages):
        self.state.agenda = [*stages, PARKED]
        self.game.restore(msgspec.json.encode(self.state))
        return self

    def play_until(self, wanted=lambda game: False, seed=1):
        """Let the built-in player go on."""
        luck = Random(seed)
        while not (isinstance(node := self.game.node(), Over) or wanted(self.game)):
            if isinstance(node, Chance):
                self._note(
                    self.game.roll(
                        [tuple(luck.randint(1, r.faces) for _ in range(r.dice)) for r in node.rolls]
                    )
                )
            else:
                self.order(self.game.suggest(self.enclosures[node.side]))
        return self

    def _note(self, events):
        self.log += "".join(f"{event.text}\n" for event in events)


def asked(words, side=None):
    def is_asked(game):
        node = game.node()
        return words in getattr(node, "prompt", "") and side in (None, node.side)

    return is_asked


def deploying(scenario, side, **options):
    return Table(scenario, **options).play_until(asked("Deploy", side))


class Drill(Table):
    """Turn 1 of a scenario, by default on an empty table of 72 by 48 inches. Nobody goes Down unasked."""

    def __init__(self, *shapes, scenario=10, bare=True, year=1945, **options):
        chosen = PACK.scenario(str(scenario))
        table = replace(chosen.tabletop, base="open", shapes=shapes) if bare else chosen.tabletop
        chosen = replace(chosen, tabletop=table, data=chosen.data | {"year": year})
        super().__init__(scenario, replace(PACK, scenarios=(chosen,)), **options)
        self.state.turn = 1
        self.state.standing = {side: {"down": "never"} for side in ("soviet", "axis")}

    def add(self, side, text, at, **changes):
        (troop,), faults = read_line(self.game.charts, side, text)
        assert not faults
        troop.where, troop.at = (TABLE, parse_point(at)) if "," in at else (at, (0, 0))
        troop.facing = 270 if side == "soviet" else 90
        for name, value in changes.items():
            setattr(troop, name, value)
        self.game.skirmish.enlist(troop)
        return self

    def soviet(self, text=RIFLES, at="40,24", **changes):
        return self.add("soviet", text, at, **changes)

    def axis(self, text=HEER, at="27,24", **changes):
        return self.add("axis", text, at, **changes)

    def standing(self, side, **policies):
        self.state.standing[side] |= policies
        return self

    def give(self, order, *faces):
        """Hand the unit's side a die, give the order, and roll."""
        self._draw_for(order).order(order)
        return self.roll(*faces)

    @contextmanager
    def _ready_for(self, order):
        """Unless some decision is under way, the unit's side has a die for as long as the order is tried."""
        is_parked = isinstance(self.game.waiting, Muster)
        if is_parked:
            self._draw_for(order)
        yield
        if is_parked:
            self.stage()

    def on_turn(self, turn):
        self.state.turn = turn
        return self

    def again(self):
        for troop in self.state.troops:
            troop.order = ""
        return self

    def needs(self, firer="S1", target="A1", **mode):
        return aim(self.stage().game.skirmish, self[firer], self[target], FireMode(**mode))[0].needs

    def _draw_for(self, order):
        return self.stage(f"order {self[order.split()[1]].side}")
