"""What a hex game tells a front end agrees with what its orders then do."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from pbem.engine.enclosure import Enclosure
from pbem.engine.hexwar.game import HexGame
from pbem.engine.hexwar.paths import MP, show_mp
from pbem.engine.nodes import Chance, Decision
from pbem.engine.packs import bundled_packs, load_pack
from pbem.rules import rules_system
from tests.games.random_play import RandomPlay
from tests.needs import slow_on_demand

PACKS = {id: load_pack(id) for id in bundled_packs()}
HEX_GAMES = [id for id, pack in PACKS.items() if issubclass(rules_system(pack.system), HexGame)]
BEATS = 500
LOOKS_A_PHASE = 2
MOST_RESULTS_LOOKED_AT = 12


class QuestionedPlay(RandomPlay):
    """Mostly the built-in player's game, in which every decision is asked and the answers are tried out."""

    def __init__(self, pack):
        super().__init__(pack, pack.scenarios[0].id, 0)
        for game in self.game, self.copy:
            game.option["standing"] = "off"
        self.sense = 0.95
        self.trial = self.game.copy()
        self.checked = Counter()
        self.looks = Counter()

    def decide(self, node):
        game, pending = self.game, self.game.pending_choice()
        moment = pending.kind if pending else (game.state.turn, game.state.phase)
        self.looks[moment] += 1
        if self.looks[moment] <= (MOST_RESULTS_LOOKED_AT if pending else LOOKS_A_PHASE):
            before = game.save()
            self.enclosure = self.enclosures[game.state.seats.index(node.side)]
            self.look_around(node.side, pending)
            assert game.save() == before
        super().decide(node)

    def look_around(self, side, pending):
        game = self.game
        pieces = game.position().pieces
        stacks = [stack for stack in game.forces.stacks(side).values() if len(stack) > 1]
        busy = list(dict.fromkeys(option.units for option in game.options() if option.units))
        parties = [[piece.unit] for piece in self.some(pieces, 6)] + self.some(stacks, 1) + self.some(busy, 3)
        for units in parties:
            self.check_units(units, side)
        if pending:
            self.check_pending(pending, side)
        elif "place" in game.phase.verbs:
            self.check_zones()

    def some(self, items, count):
        return self.random.sample(items, min(count, len(items)))

    def check_units(self, units, side):
        answer = self.game.unit_options(units)
        if not answer.options:
            assert answer.ban.rule and answer.ban.why
            if self.game.pack.unit[units[0]].side == side and len(units) == 1:
                assert not any(option.units == tuple(units) for option in self.game.options())
            self.checked["reason"] += 1
            return
        assert answer.ban is None
        assert all(set(units) <= set(option.units) for option in answer.options)
        by_verb = {option.verb: option for option in self.some(answer.options, len(answer.options))}
        for option in by_verb.values():
            self.check_option(option)

    def check_option(self, option):
        events = self.tried(option.order)
        if option.verb in ("move", "retreat", "advance") and option.cost is not None:
            moved = next(event for event in events if event.kind == option.verb)
            assert (moved.units, moved.path) == (option.units, option.path)
            if option.verb == "move":
                assert f"({show_mp(round(option.cost * MP))})" in moved.text
            self.checked[option.verb] += 1
        elif option.verb == "place":
            assert any(event.path == option.path for event in events)
            self.checked["place"] += 1
        elif option.verb in ("attack", "barrage"):
            self.check_odds(option)

    def tried(self, order):
        self.trial.restore(self.game.save())
        return self.trial.order(order, Enclosure(dict(self.enclosure.secrets))).events

    def check_pending(self, pending, side):
        assert pending.side == side
        assert list(pending.options) == self.game.options()
        assert pending.count > 0 and pending.units
        for option in self.some(pending.options, 3):
            assert set(option.units) <= set(pending.units)
            self.check_option(option)
        self.checked["pending"] += 1

    def check_zones(self):
        zones = [area for area in self.game.areas() if area.kind in ("set-up", "entry")]
        for option in self.game.options():
            if option.verb == "place":
                assert any(option.units[0] in zone.units and option.place in zone.hexes for zone in zones)
                self.checked["zone"] += 1

    def check_odds(self, option):
        """Let the defender do nothing, and throw the dice in every way that they can fall."""
        odds = self.game.work_out_odds(option.order)
        assert odds.target == option.target
        assert sum(outcome.chance for outcome in odds.outcomes) == 1
        node = self.pass_until_dice()
        if not isinstance(node, Chance) or odds.stages:
            return
        before, found, roll = self.trial.save(), Counter(), node.rolls[0]
        for faces in product(range(1, roll.faces + 1), repeat=roll.dice):
            self.trial.restore(before)
            events = self.trial.roll([faces] * len(node.rolls))
            fought = [event for event in events if event.result and event.path == (odds.target,)]
            if not fought:
                return  # Other dice come first, and may change the odds.
            found[fought[-1].column, fought[-1].result] += Fraction(1, roll.faces**roll.dice)
        assert found == {(odds.column, outcome.result): outcome.chance for outcome in odds.outcomes}
        self.checked["odds"] += 1

    def pass_until_dice(self):
        trial = self.trial
        while isinstance(node := trial.node(), Decision) and trial.state.attacks:
            trial.order(trial.automatic(self.enclosure) or trial.options()[-1].order, self.enclosure)
        return node if trial.state.attacks else None


@cache
def played(game):
    play = QuestionedPlay(PACKS[game])
    play.play(BEATS)
    return play


@pytest.mark.parametrize("game", slow_on_demand(HEX_GAMES, "leningrad41", "wwm42"))
def test_what_is_offered_is_what_happens(game):
    checked = played(game).checked
    assert set(checked) >= {"reason", "move", "place", "zone", "odds", "pending", "retreat"}


@pytest.mark.parametrize("game", HEX_GAMES)
def test_the_areas_are_those_that_the_rules_use(game):
    game = played(game).game
    areas = {(area.kind, area.side): set(area.hexes) for area in game.areas()}
    for side in game.state.seats:
        stacks = set(game.forces.stacks(side))
        assert stacks & areas["play", ""]
        if game.supply_sources(side):
            assert stacks & areas["supply", side]
            assert not areas["supply", side] & set(game.forces.stacks(game.enemy(side)))
        assert areas["control", side] == {
            h for id in game.forces.on_map(side) for h in game.controlled_by(id)
        }


@pytest.mark.parametrize("game", HEX_GAMES)
def test_a_hex_shows_its_terrain_routes_and_hexsides_with_their_effects(game):
    game = played(game).game
    board = game.board
    for hex in (board.map.routes[0].hexes[1], board.map.hexsides[0].hexes[0]):
        features = game.features(hex)
        around = game.grid.neighbours(hex)

        def toward(kind):
            return {(it.id, near) for it in features if it.kind == kind for near in it.toward}  # noqa: B023

        assert tuple(it.id for it in features if it.kind == "terrain") == board.terrain(hex)
        assert toward("route") == {(k, near) for near in around for k in board.routes_between(hex, near)}
        assert toward("hexside") == {(k, near) for near in around for k in board.hexside(hex, near)}
        assert all(it.effect for it in features if it.kind == "terrain")
