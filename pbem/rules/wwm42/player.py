"""The built-in player. Each side mans its line; Axis armour drives on the cities of the south."""

from fractions import Fraction
from functools import cached_property

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.player import reinforcement, yet_to_move
from pbem.engine.hexwar.regions import Distances, Region
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.odds import Odds
from pbem.engine.orders import Ban
from pbem.rules.wwm42 import air, construction, operations, partisans, rail, replacements
from pbem.rules.wwm42.kinds import ARTILLERY, BOMBERS, FIGHTER, FORT, GROUND, LEADER, MOTOR, WINGS
from pbem.rules.wwm42.phases import WarPhases
from pbem.rules.wwm42.sequence import ADMINISTRATIVE, COMBAT, MOVEMENT, REINFORCEMENT
from pbem.rules.wwm42.state import AXIS, OUT_OF_SUPPLY, SOVIET

GROUND_GAINED = Fraction(1, 2)
"""What a retreat is worth in steps. Each victory point in the hex adds one."""
BY_TRAIN = 6
"""A unit that is farther than this from where it is wanted goes by rail."""
CITY_WATCH = 4
"""A city is garrisoned while the enemy is this near."""
SUPPORT = 4
"""How far armour goes ahead of its infantry."""
FLANK = 3
"""How near to armour an enemy is a threat, and a gap a danger."""
FAR = 99


def suggest(game: WarPhases) -> str:
    if choice := game.pending_choice():
        return choice.options[0].order
    if game.phase.setup:
        return "auto" if game.unfinished() else "end set-up"
    return _CHOOSERS[game.phase.id](Front(game)) or f"end {game.phase.id}"


class Front:
    """The phasing side's view of the present position."""

    def __init__(self, game: WarPhases) -> None:
        self.game, self.forces, self.side = game, game.forces, game.phase.side
        self.regions = game.map.regions

    @cached_property
    def foes(self) -> Region:
        return self.regions.of(self.forces.stacks(self.game.enemy(self.side)))

    @cached_property
    def enemy(self) -> Distances:
        return Distances(self.regions, self.foes, self.game.map.play_area)

    @cached_property
    def supplied(self) -> Region:
        return self.game.supplied(self.side)

    @cached_property
    def gaps(self) -> Region:
        """The empty hexes that it holds beside the enemy, and its empty cities near him."""
        game, regions = self.game, self.regions
        exposed = regions.of(game.any_enemy_zoc(self.side))
        cities = regions.flood(self.foes, game.map.play_area, CITY_WATCH) & regions.of(game.board.stars)
        empty = game.ground(self.side) & ~regions.of(self.forces.stacks(self.side))
        return (exposed | cities) & empty & regions.flood(self.supplied, limit=1)

    @cached_property
    def prizes(self) -> Region:
        """The cities that it has lost, and for the Axis those of the south, where the ground suits armour."""
        game = self.game

        def is_prize(hex: Hex) -> bool:
            return game.map.held[hex] == self.side or (
                self.side == AXIS and game.map.row(hex) >= game.map.row("Orel")
            )

        return self.regions.of(filter(is_prize, game.held_by(game.enemy(self.side), game.board.stars)))

    @cached_property
    def sieges(self) -> Region:
        """The cities that Axis infantry helps to take: those that are cut off."""
        return self.prizes & ~self.game.supplied(SOVIET) if self.side == AXIS else 0

    @cached_property
    def way_forward(self) -> Distances:
        return Distances(self.regions, self.prizes or self.foes, self.game.map.play_area)

    @cached_property
    def way_back(self) -> Distances:
        return Distances(self.regions, self.supplied, self.game.map.play_area)

    @cached_property
    def way_to_the_line(self) -> Distances:
        """To the gaps and the sieges, over its own ground. Axis infantry first covers the armour's flanks."""
        strikers = self.regions.of(
            map(self.forces.place, filter(self._is_striker, self.forces.on_map(self.side)))
        )
        flanks = self.gaps & self.regions.flood(strikers, limit=FLANK)
        wanted = (flanks or self.gaps or self.foes) | self.sieges
        return Distances(self.regions, wanted, self.game.ground(self.side) | wanted)

    @cached_property
    def within_supply(self) -> Region:
        return self.regions.flood(self.supplied, limit=2)

    @cached_property
    def within_support(self) -> Region:
        """Where armour may end: near its infantry, or well clear of the enemy."""
        flood, forces = self.regions.flood, self.forces
        foot = self.regions.of(
            forces.place(id) for id in forces.on_map(self.side) if not self._is_striker(id)
        )
        return self.within_supply & (flood(foot, limit=SUPPORT) | ~flood(self.foes, limit=FLANK))

    def reinforce(self) -> str | None:
        game, forces = self.game, self.forces
        reduced = (id for id in forces.in_play(self.side, *GROUND, *WINGS) if forces.counters[id].losses)
        for id in sorted(reduced, key=lambda id: forces.kind[id] not in MOTOR):
            if not replacements.replacing_ban(game, id):
                return f"replace {id}"
        return reinforcement(game, replacements.waiting(game), lambda hex: -self.enemy.get(hex, FAR))

    def administer(self) -> str | None:
        game = self.game
        for id, hex in (partisans.suggest_hexes(game) if self.side == SOVIET else {}).items():
            return f"place {id} at {hex}"
        line = sorted(
            self.forces.stacks(self.side),
            key=lambda h: self.enemy.get(h, FAR) - 3 * game.board.stars.get(h, 0),
        )
        return next((f"build fort at {hex}" for hex in construction.generate_sites(game, FORT, line)), None)

    def manoeuvre(self) -> str | None:
        game, forces = self.game, self.forces
        for id in operations.due(game):
            return f"{'cancel' if operations.launching_ban(game, id) else 'launch'} {id}"
        units = forces.in_play(self.side, *GROUND, LEADER)
        units.sort(key=lambda id: (forces.kind[id] == LEADER, forces.kind[id] not in MOTOR))
        orders = (self._march(id) for id in yet_to_move(game, units) if not game.move_ban(id))
        flights = map(self._rebase, forces.in_play(self.side, FIGHTER, *BOMBERS))
        return next(filter(None, orders), None) or next(filter(None, flights), None)

    def attack(self) -> str | None:
        """The next attack that pays. Those on the way to its prizes have first call on units and wings."""
        game, combat = self.game, self.game.combat
        targets = sorted(game.forces.stacks(game.enemy(self.side)), key=self._urgency)
        weighed = max((rank for rank, hex in enumerate(targets, 1) if hex in game.state.fought), default=0)
        for hex in targets[weighed:]:
            attack = combat.consider(self.side, hex, combat.party(self.side, hex))
            if isinstance(attack, Ban):
                continue
            lineup, odds = attack
            for id in self._air_support(odds):
                combat.join(lineup, id, in_support=True)
            if self._gain(combat.work_out_odds(lineup)) >= GROUND_GAINED:
                return aimed_at("attack", hex, lineup.named).order
        return None

    def _urgency(self, hex: Hex) -> tuple[int, int]:
        defenders = self.forces.enemies_at(hex, self.side)
        return self.way_forward.get(hex, FAR), sum(self.forces.factors(id).defence for id in defenders)

    def _gain(self, odds: Odds) -> Fraction:
        """What an attack is worth on average, in steps, if its bombers get through."""
        combat, ground = self.game.combat, GROUND_GAINED + self.game.board.stars.get(odds.target, 0)
        gain = Fraction(0)
        for outcome in combat.outcomes(combat.table.columns.index(odds.column), odds.modifier):
            attacker, defender, *_ = combat.read_result(outcome.result)
            gain += outcome.chance * (defender.losses + ground * defender.retreat - attacker.losses)
        return gain

    def _air_support(self, odds: Odds) -> list[str]:
        """Two bombers and an escort, for an attack that they could make or better."""
        game = self.game
        if not 1 <= game.combat.table.ratio(odds.column) <= 3:
            return []
        bombers = air.able(game, self.side, odds.target, *BOMBERS)[:2]
        return bombers and bombers + air.able(game, self.side, odds.target, FIGHTER)[:1]

    def _march(self, id: str) -> str | None:
        game, forces, start = self.game, self.forces, self.forces.place(id)
        if forces.kind[id] == LEADER:
            return self._walk(id, self._spearhead(), self.within_supply)
        is_cut_off = forces.has(id, OUT_OF_SUPPLY)
        if is_cut_off and not game.map.is_city(start) and start not in game.situation.pocket:
            return self._walk(id, self.way_back, self.within_supply)
        if self._is_posted(id):
            return None
        if self._is_striker(id):
            goal, bounds = self.way_forward, self.within_support
        else:
            goal, bounds = self.way_to_the_line, self.within_supply
        if (distance := goal.get(start, FAR)) > BY_TRAIN:
            station = next(rail.generate_journeys(game, [id], lambda hex: goal.get(hex, FAR)), [start])[-1]
            if goal.get(station, FAR) < distance - 3:
                return f"rail {id} to {station}"
        return self._walk(id, goal, bounds) if distance < FAR else None

    def _is_striker(self, id: str) -> bool:
        return self.side == AXIS and self.forces.kind[id] in MOTOR

    def _is_posted(self, id: str) -> bool:
        """The weakest unit stays in each hex of the line and each city near it, and so does artillery."""
        forces, hex = self.forces, self.forces.place(id)
        is_city = self.game.map.is_city(hex)
        if self.enemy.get(hex, FAR) > (CITY_WATCH if is_city else 1):
            return False
        stack = forces.only(forces.at(hex), *GROUND)
        sentry = min(stack, key=lambda unit: (forces.kind[unit] in MOTOR, forces.factors(unit).attack))
        return forces.kind[id] == ARTILLERY or (id == sentry and (is_city or not self._is_striker(id)))

    def _walk(self, id: str, goal: Distances, bounds: Region) -> str | None:
        """Go as near to the goal as can be, and end within the bounds."""
        game, start = self.game, self.forces.place(id)

        def remoteness(hex: Hex) -> int:
            return goal.get(hex, FAR) + (0 if game.map.is_in(bounds, hex) else FAR)

        found, staying = reach(game.grid, start, game.step_cost(id), game.allowance(id)), remoteness(start)
        for hex in sorted((hex for hex in found.cost if remoteness(hex) < staying), key=remoteness):
            if not game.stop_ban([id], path := found.path(hex)):
                return Move([id], path, found.cost[hex]).order
        return None

    def _spearhead(self) -> Distances:
        """How far each hex is from the strongest stack near the enemy."""
        stacks = self.forces.stacks(self.side)

        def punch(hex: Hex) -> int:
            return (
                sum(self.forces.factors(id).attack for id in stacks[hex]) if self.enemy.get(hex) == 1 else 0
            )

        return Distances(self.regions, self.regions.of(sorted(stacks, key=punch)[-2:]))

    def _rebase(self, id: str) -> str | None:
        """Bring forward a wing that the front has left out of range."""
        here = self.enemy.get(self.forces.place(id), FAR)
        if here <= self.forces.factors(id).move:
            return None
        base = min(
            air.generate_bases(self.game, [id]), key=lambda hex: self.enemy.get(hex, FAR), default=None
        )
        return f"move {id} to {base}" if base and self.enemy.get(base, FAR) < here else None


_CHOOSERS = {
    REINFORCEMENT: Front.reinforce,
    ADMINISTRATIVE: Front.administer,
    MOVEMENT: Front.manoeuvre,
    COMBAT: Front.attack,
}
