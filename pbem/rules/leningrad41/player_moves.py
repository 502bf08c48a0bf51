"""How the built-in player moves. It offers orders, the best first, and takes the first that is legal."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import StepCost, reach
from pbem.engine.hexwar.player import yet_to_move
from pbem.engine.hexwar.regions import Distances, Region
from pbem.rules.leningrad41 import airbases, movement, railways
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AUG_I, AXIS, SOVIET, SURPRISE
from pbem.rules.leningrad41.supply import Lines

Worth = Callable[[Hex], int]

FAR = 99
WING = 7


def prizes(game: LeningradRules) -> list[Hex]:
    """The hexes that score, and Pskov, which is the way to them."""
    named = game.named
    return [*named.leningrad, named.tallinn, named.pskov, *game.map.reference_cities]


def generate_orders(game: LeningradRules) -> Iterator[str]:
    front, forces = Front(game), game.forces
    units = [id for id in forces.on_map(game.side) if forces.factors(id).attack]
    units.sort(key=lambda id: (not game.is_a(id, "motorized"), not game.is_division(id)))
    for id in yet_to_move(game, units):
        if not game.move_ban(id):
            yield from _overruns(game, id)
            yield from front.moves(id, front.worth(id))
    if game.phase.id == "movement":
        yield from _railroading(game, front)
        yield from _transfers(game, front)
        yield from _evacuation(game)


class Front:
    """What each hex is worth to a unit of the phasing side, in the present position."""

    def __init__(self, game: LeningradRules) -> None:
        self.game = game
        self.enemies = game.forces.stacks(game.enemy(game.side))
        self.enemy = self._distances(list(self.enemies))

    def worth(self, id: str) -> Worth | None:
        """None for a unit that should stay where it is."""
        game = self.game
        if game.side == SOVIET:
            return self._for_defender(id)
        if game.is_a(id, "security"):
            pskov = game.map.distances([game.named.pskov])
            return lambda hex: (
                -pskov.get(hex, FAR) - FAR * (self.enemy.get(hex) == 1 and bool(pskov.get(hex)))
            )
        return partial(self._for_attacker, id, self._goal(id))

    def moves(self, id: str, worth: Worth | None) -> Iterator[str]:
        """Marching, and far from the enemy the quicker ways too."""
        if worth is None:
            return
        game, start = self.game, self.game.forces.place(id)
        manners: dict[str, StepCost] = {"move": game.marching(id)}
        if game.phase.id == "movement" and game.state.turn != SURPRISE and self.enemy.get(start, FAR) > 3:
            manners |= {"admin": movement.administratively(game, id)} if id not in game.state.no_admin else {}
            has_room = id in game.state.railed or 2 * railways.capacity_left(game) >= game.size([id])
            manners |= {"rail": railways.by_rail(game, id)} if has_room else {}
        found = {verb: reach(game.grid, start, cost, game.allowance(id)) for verb, cost in manners.items()}
        ranked = [(worth(hex), verb, hex) for verb in found for hex in found[verb].cost]
        staying = worth(start)
        for _, verb, hex in sorted((it for it in ranked if it[0] > staying), key=lambda it: -it[0]):
            yield f"{verb} {id} to {' '.join(found[verb].path(hex)[1:])}"

    def _distances(self, hexes: list[Hex]) -> Distances:
        return Distances(self.game.map.regions, self.game.map.regions.of(hexes), self.game.map.play_area)

    @cached_property
    def _supplied(self) -> Region:
        return Lines(self.game, self.game.side).supplied()

    @cached_property
    def _untaken(self) -> list[Hex]:
        return [hex for hex in prizes(self.game) if self.game.owner(hex) == SOVIET]

    @cached_property
    def _spearhead(self) -> Distances:
        return self._distances([hex for hex in self._untaken if hex != self.game.named.tallinn])

    @cached_property
    def _main_body(self) -> Distances:
        """The infantry also clears the railway."""
        game = self.game
        line = [hex for hex in game.map.main_line if game.owner(hex) == SOVIET][:1]
        return self._distances([*self._untaken, *line])

    def _goal(self, id: str) -> Distances:
        """The motorized units make for Leningrad, and the first few infantry divisions for Tallinn."""
        game, tallinn = self.game, self.game.named.tallinn
        if game.is_a(id, "motorized"):
            return self._spearhead
        is_on_wing = id in [it for it in game.forces.on_map(AXIS) if game.is_division(it)][:WING]
        return game.map.distances([tallinn]) if is_on_wing and tallinn in self._untaken else self._main_body

    def _for_attacker(self, id: str, goal: Mapping[Hex, int], hex: Hex) -> int:
        """Forward and in supply, and next to an enemy who is in the way, unless a river is between."""
        game, distance = self.game, goal.get(hex, FAR)
        near = [it for it in game.grid.neighbours(hex) if it in self.enemies]
        can_strike = any(goal.get(it, FAR) < distance and not game.map.obstacles(hex, it) for it in near)
        is_alone = not game.is_division(id) and not any(map(game.is_division, game.forces.at(hex)))
        is_unfed = game.turns_unsupplied(id) > 0 and not self._supplied & game.map.regions.bit[hex]
        worth = -2 * distance if distance else 6
        if is_alone:
            worth -= 9 if near else 3
        elif can_strike and game.phase.id == "movement":
            worth += 3
        return worth - 12 if is_unfed else worth

    @cached_property
    def _posts(self) -> Distances:
        """The prizes that are nearest to the enemy, and not yet held in strength."""
        game = self.game
        held = [hex for hex in prizes(game) if game.owner(hex) == SOVIET and len(game.forces.at(hex)) < 3]
        return self._distances(sorted(held, key=lambda hex: self.enemy.get(hex, FAR))[:6])

    def _for_defender(self, id: str) -> Worth | None:
        game, here = self.game, self.game.forces.place(id)
        stack = sorted(game.forces.at(here), key=lambda it: -game.forces.factors(it).defence)
        is_fortress = here in (*game.named.leningrad, game.named.kronshtadt, game.named.tallinn)
        is_near = self.enemy.get(here, FAR) <= 8
        is_post = is_fortress or here in prizes(game) or game.map.is_a(here, "major-city")
        if is_post and id in stack[: 3 * (1 + is_fortress) if is_near else int(is_fortress)]:
            return None

        def worth(hex: Hex) -> int:
            cover = -min(it.die for it in game.map.effects(hex))
            return -2 * self._posts.get(hex, FAR) + cover - 3 * (self.enemy.get(hex) == 1 and not cover)

        return worth


def _overruns(game: LeningradRules, id: str) -> Iterator[str]:
    here = game.forces.place(id)
    stack = [it for it in game.forces.at(here) if game.forces.factors(it).attack and not game.move_ban(it)]
    for hex in game.grid.neighbours(here):
        if game.is_enemy_held(hex, game.side):
            yield f"overrun {hex} with {id}"
            yield f"overrun {hex} with {', '.join(stack)}"


def _railroading(game: LeningradRules, front: Front) -> Iterator[str]:
    """The railroad engineers go in turn to the end of the standard gauge, and push it on."""
    line = game.map.main_line
    unfit = (hex for hex in line if hex in game.state.broken or not railways.has_gauge(game, AXIS, hex))
    site = next(unfit, line[-1])
    crews = [id for id in game.forces.on_map(game.side) if game.is_a(id, "railroad") and game.allowance(id)]
    goal = game.map.distances([site])
    for id in sorted(crews, key=lambda it: goal.get(game.forces.place(it), FAR)):
        if game.forces.place(id) == site:
            yield from (f"{verb} {id}" for verb in ("repair", "regauge"))
            continue
        ways = front.moves(id, lambda hex: -goal.get(hex, FAR) - FAR * (front.enemy.get(hex, FAR) <= 1))
        if goal.get(game.forces.place(id), FAR) > 2 and site != line[0]:
            yield f"rail {id} to {line[line.index(site) - 1]}"
        yield from (order for order in ways if not order.startswith("admin"))


def _transfers(game: LeningradRules, front: Front) -> Iterator[str]:
    """Air units keep to bases with room, a few hexes behind the front."""
    posts = game.map.distances(game.named.leningrad)

    def worth(hex: Hex) -> int:
        gap = front.enemy.get(hex, FAR)
        return -abs(gap - (3 if game.side == AXIS else 8)) - posts.get(hex, FAR) // 2

    bases = [
        hex for hex in airbases.bases(game, game.side) if len(game.air.at(hex)) < airbases.capacity(game, hex)
    ]
    bases.sort(key=lambda hex: -worth(hex))
    for id in game.air.on_map(game.side):
        if id not in game.state.moved and not game.is_a(id, "pvo"):
            least = worth(game.air.place(id)) + 1
            yield from (f"move {id} to {hex}" for hex in bases[:4] if worth(hex) > least)


def _evacuation(game: LeningradRules) -> Iterator[str]:
    ships = game.fleet.friends_at(game.named.tallinn, game.side)
    if ships and game.state.turn == AUG_I:
        yield from (f"sail {', '.join(ships)} to {hex}" for hex in game.named.leningrad)
