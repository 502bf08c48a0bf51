"""The built-in player's moves: first the attacks worth closing in for, and then the ground worth holding."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import MP, Reach, reach
from pbem.rules.hex import artillery, movement, victory
from pbem.rules.hex.aims import Aims
from pbem.rules.hex.design.switches import Artillery, Combat, Exit, Movement, Zones
from pbem.rules.hex.odds import Reckoning, adjacent_strength
from pbem.rules.hex.phases import DataPhases

_MOST_IN_A_PLAN = 6
_FAR = 99


class _Plan(NamedTuple):
    gain: float
    posts: dict[str, Hex]


class Marshal:
    """Works out one order of a movement phase."""

    def __init__(self, game: DataPhases) -> None:
        self.game, self.forces, self.side = game, game.forces, game.phase.side
        self.aims = Aims(game, self.side)
        self.enemies = game.forces.stacks(game.enemy(self.side))
        units = (id for id in game.forces.on_map(self.side) if not game.move_ban(id))
        self.free = sorted(units, key=lambda id: -game.strength(id))
        self.to_enemy = game.map.measure_from(game.occupied(game.enemy(self.side)))
        self.is_ahead = victory.verdict(game).winner == self.side
        self.is_bound = game.get(Combat.compulsory, self.side)
        self._ground, self._reach = cache(self._worth_of_ground), cache(self._find_reach)
        self.guns = set(filter(game.is_gun, self.free))
        held, prizes = game.held(self.side), self.aims.prizes
        self.wanted = {hex for hex in prizes if not game.map.is_in(held, hex)}
        self.at_risk = {hex for hex in prizes if hex not in self.wanted and self.to_enemy.get(hex, _FAR) <= 5}
        goals = (
            self.at_risk if self.is_ahead and self.at_risk else self.wanted or self.at_risk or self.enemies
        )
        self.to_goal = game.map.measure_from(game.map.regions.of(goals))

    def order(self) -> str | None:
        return next(self._generate_orders(), None)

    def _generate_orders(self) -> Iterator[str]:
        game = self.game
        for id in filter(self._is_leaving, self.free.copy()):
            self.free.remove(id)
            yield from (movement.exit_option(move).order for move in movement.generate_exits(game, [id]))
            way = game.map.measure_from(game.get(Exit.hexes, id).find(game, self.side))
            hexes = (hex for hex in self._reach(id).cost if self._fits(id, hex) and self._is_clear(id, hex))
            yield from self._move(id, min(hexes, key=lambda hex: way.get(hex, _FAR), default=""))
        while self._will_fight() and (
            plan := max(self._generate_plans(), key=lambda it: it.gain, default=None)
        ):
            for id, hex in plan.posts.items():
                self.free.remove(id)
                yield from self._move(id, hex)
        for id in self.free:
            here = self.forces.place(id)
            worth = {hex: self._worth(id, hex) for hex in self._reach(id).cost}
            better = sorted((hex for hex in worth if worth[hex] > worth[here]), key=lambda hex: -worth[hex])
            yield from self._move(id, next((hex for hex in better if self._fits(id, hex)), here))

    def _move(self, id: str, hex: Hex) -> Iterator[str]:
        found = self._reach(id)
        if hex and hex != self.forces.place(id) and not self.game.stop_ban([id], found.path(hex)):
            yield Move([id], found.path(hex), found.cost[hex]).order

    def _find_reach(self, id: str) -> Reach:
        """Kept for the phase, unless friends can change it."""
        game, start = self.game, self.forces.place(id)
        places = (game.get(switch, id) for switch in (Movement.closed, Movement.unjoined))
        is_fickle = game.get(Movement.blockers, self.side).ids or any(it.finder for it in places)
        is_fickle = is_fickle or "movement" in game.get(Zones.friends_cancel, self.side)
        changes = (
            game.forces.changes[game.enemy(self.side)],
            game.forces.changes[self.side] if is_fickle else 0,
        )
        counter = self.forces.counters[id]
        question = id, start, counter.losses, counter.marks, changes
        if question not in game.reaches:
            game.reaches[question] = reach(game.grid, start, game.step_cost(id), game.allowance(id))
        found: Reach = game.reaches[question]
        return found

    def _fits(self, id: str, hex: Hex) -> bool:
        return not self.forces.enemies_at(hex, self.side) and self.game.has_room([id], hex)

    def _is_clear(self, id: str, hex: Hex) -> bool:
        return hex not in self.game.enemy_zoc(self.side)

    def _is_leaving(self, id: str) -> bool:
        """It stays to fight for as long as it can still get away in time."""
        game = self.game
        exits = game.get(Exit.hexes, id).find(game, self.side)
        if not exits or not self.aims.wants_out(id):
            return False
        hexes = game.map.measure_from(exits).get(self.forces.place(id), _FAR) + 1
        turns = game.design.turns - game.state.turn + 1
        return turns - 2 <= hexes * MP / game.allowance(id) <= turns

    # Attacks

    def _will_fight(self) -> bool:
        later = self.game.steps[self.game.state.phase :]
        return any(
            it.kind == "combat" and it.side == self.side and it.when.holds(self.game, self.side)
            for it in later
        )

    def _generate_plans(self) -> Iterator[_Plan]:
        """Against each enemy hex, the units that are worth adding to those already there."""
        least = self.aims.unit * (0.2 if self.is_ahead else 0.03)
        for hex, defenders in self.enemies.items():
            near = (
                id
                for place in self.game.grid.neighbours(hex)
                for id in self.forces.friends_at(place, self.side)
            )
            fixed = [
                id for id in near if id not in self.free and self._can_strike(id, self.forces.place(id), hex)
            ]
            lineup, toll, best = Lineup(self.side, hex, fixed, defenders), 0.0, None
            before = self._gain(lineup) if fixed else 0.0
            before = before if self.is_bound else max(0.0, before)
            for id, post in self._generate_posts(lineup):
                (lineup.attackers if post in self.game.grid.neighbours(hex) else lineup.support).append(id)
                lineup.posts[id] = post
                toll += least / 2 + self._toll(id, post, hex)
                gain = self._gain(lineup) - before - toll
                if gain > (best.gain if best else least):
                    best = _Plan(gain, dict(lineup.posts))
            if best:
                yield best

    def _gain(self, lineup: Lineup) -> float:
        odds = Reckoning(self.game, lineup).read().odds
        return -self.aims.unit if odds.ban else self.aims.gain(lineup, odds)

    def _can_strike(self, id: str, post: Hex, hex: Hex) -> bool:
        game = self.game
        is_able = (
            game.is_combat_unit(id) and adjacent_strength(game, id) and game.is_among(Combat.attackers, id)
        )
        return bool(is_able) and not game.combat.crossing_ban(id, post, hex)

    def _generate_posts(self, lineup: Lineup) -> Iterator[tuple[str, Hex]]:
        """The strongest units first and the guns last, each in the best hex that is left."""
        game, hex = self.game, lineup.hex
        for id in sorted(self.free, key=self.guns.__contains__):
            if len(lineup.posts) == _MOST_IN_A_PLAN or (
                id in self.guns and game.get(Artillery.own_table, self.side)
            ):
                return
            found = self._reach(id).cost
            if id in self.guns:
                ring = game.grid.within(hex, min(artillery.range_of(game, id).stop - 1, 4))
                near = (it for it in ring if it in found and self.to_enemy.get(it, _FAR) > 1)
                posts = [it for it in near if not artillery.aim_ban(game, id, hex, it)]
            else:
                posts = [
                    it for it in game.grid.neighbours(hex) if it in found and self._can_strike(id, it, hex)
                ]
            taken = [it for it in posts if not self._fits_with(id, it, lineup.posts)]
            if posts := [it for it in posts if it not in taken]:
                yield id, min(posts, key=lambda it: self._toll(id, it, hex) - self._spread(it, lineup))

    def _fits_with(self, id: str, hex: Hex, posts: dict[str, Hex]) -> bool:
        party = [id, *(other for other, post in posts.items() if post == hex)]
        return not self.forces.enemies_at(hex, self.side) and self.game.has_room(party, hex)

    def _spread(self, post: Hex, lineup: Lineup) -> float:
        """Attackers on opposite sides leave no way out."""
        others = (lineup.posts.get(id) or self.forces.place(id) for id in lineup.attackers)
        return 0.05 * self.aims.unit * max((self.game.grid.distance(post, it) for it in others), default=0)

    def _toll(self, id: str, post: Hex, target: Hex) -> float:
        """What it costs to go there: a prize left open, a river crossed, and other enemies alongside."""
        game, here = self.game, self.forces.place(id)
        others = [
            it for hex in game.grid.neighbours(post) if hex != target for it in self.enemies.get(hex, ())
        ]
        toll = sum(map(game.strength, others)) * (0.3 if self.is_bound else 0.04)
        toll += 0.02 * self.aims.unit * len(game.board.hexside(post, target))
        if post != here and here in self.at_risk and len(self.forces.at(here)) == 1:
            toll += self.aims.prizes[here]
        return toll - (self.aims.prizes[post] if post in self.wanted else 0)

    # Ground

    def _worth(self, id: str, hex: Hex) -> float:
        game, distance = self.game, self.to_enemy.get(hex, _FAR)
        is_shy = id in self.guns or not game.is_combat_unit(id)
        worth = self._ground(hex)
        if hex in self.wanted or (
            hex in self.at_risk and self.forces.friends_at(hex, self.side) in ([], [id])
        ):
            worth += 3 + 3 * self.aims.prizes[hex] / self.aims.unit
        if distance == 1:
            worth -= 9 if self.is_bound or is_shy else 1.5
        return worth - (2 if distance == 2 and not game.is_combat_unit(id) else 0)

    def _worth_of_ground(self, hex: Hex) -> float:
        chart, worth = self.game.map.chart, -float(self.to_goal.get(hex, _FAR))
        if self.to_enemy.get(hex, _FAR) > 4 or not chart.fighters:
            return worth
        effects = (chart.effects.get((kind, chart.fighters[-1].heading)) for kind in self.game.map.kinds(hex))
        is_cover = any(it and (it.times > 1 or it.shift < 0 or it.die or it.line) for it in effects)
        return worth + (1.2 if is_cover and self.is_ahead else 0.6 if is_cover else 0)
