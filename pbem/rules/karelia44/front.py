"""How the built-in player values ground: the stars to go for, and where each unit should stand."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import mul

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Distances
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import FINNISH, SOVIET

Worth = Callable[[Hex], int]

FAR = 99
PULL_OF_STARS = (10, 4, 2, 2)
"""How much each of an army's next stars weighs with its HQ, the nearest first."""
DEFENCE_TO_A_HEX = 4


def objectives(game: KareliaRules) -> list[Hex]:
    """The stars that no Soviet unit stands on."""
    stars = game.map.stars
    return [hex for hex in stars if not game.forces.friends_at(hex, SOVIET)] or list(stars)


class Front:
    """What each hex is worth to a unit of the phasing side, in the present position."""

    def __init__(self, game: KareliaRules) -> None:
        self.game = game
        self.side = game.phase.side
        self.enemy = game.map.distances(game.forces.stacks(game.enemy(self.side)))
        stars = objectives(game)
        if self.side == FINNISH:
            nearest = min((self.enemy.get(hex, FAR) for hex in stars), default=FAR)
            stars = [hex for hex in stars if self.enemy.get(hex, FAR) <= nearest + 12]
        self.stars = stars
        self.goal = game.map.distances(stars)

    def worth(self, id: str) -> Worth | None:
        """None for a unit that should stay where it is."""
        game = self.game
        if game.is_hq(id):
            return self._for_hq(id)
        if game.is_gun(id):
            return lambda hex: -self.goal.get(hex, FAR) - 6 * max(0, 3 - self.enemy.get(hex, FAR))
        if self.is_garrison(id):
            return None
        return self._for_soviet(id) if self.side == SOVIET else lambda hex: self._for_finn(id, hex)

    def is_garrison(self, id: str) -> bool:
        """Whether a unit is the one to keep a hex that matters."""
        game, here = self.game, self.game.forces.place(id)
        fighters = _fighters(game, here)
        if id not in fighters or len(game.forces.at(here)) > STACKING_LIMIT:
            return False
        if self.side == SOVIET:
            weakest = min(fighters, key=lambda unit: game.strength(unit, "attack"))
            return id == weakest and here in game.map.stars
        is_at_front = here in game.map.line and self.enemy.get(here, FAR) <= 2
        return id == fighters[0] and (is_at_front or here in self.stars)

    def _for_soviet(self, id: str) -> Worth:
        """Toward the star that is least trouble to take, among those with room for another attacker."""
        game, here = self.game, self.game.forces.place(id)
        stars = self._stars_for(game.hq_of(id) or id)
        ways = {star: way for star in stars if here in (way := self._approaches(id, star))}
        star = min(ways, key=lambda star: ways[star][here] + self._resistance(star), default=None)
        to_go = ways[star] if star else game.map.distances(stars)
        return lambda hex: 2 * (self.enemy.get(hex) == 1) - 3 * to_go.get(hex, FAR)

    def _stars_for(self, leader: str) -> list[Hex]:
        """The next stars for an HQ, or for a unit without one: those to which no other HQ is nearer."""
        forces, distance = self.game.forces, self.game.grid.distance
        here, hqs = forces.place(leader), filter(forces.is_on_map, self.game.headquarters.values())
        posts = [here, *map(forces.place, hqs)]
        own = [star for star in self.stars if min(posts, key=partial(distance, star)) == here]
        return sorted(own or self.stars, key=partial(distance, here))[: len(PULL_OF_STARS)]

    def _approaches(self, id: str, star: Hex) -> Distances:
        """How far it is, round Finns and ghosts, to an empty star or to room beside one that is defended."""
        game = self.game
        hexes = game.map.open_neighbours(star, False) if game.forces.at(star) else [star]
        roomy = (hex for hex in hexes if not game.stacking_ban(game.joined([id], hex), hex))
        closed = game.occupied(FINNISH) | game.map.regions.of(game.ghosts())
        return Distances(game.map.regions, game.map.regions.of(roomy), game.map.play_area & ~closed)

    def _resistance(self, star: Hex) -> int:
        """What a star's defenders are worth going round, in hexes."""
        game, line = self.game, self.game.map.line.get(star)
        defence = sum(game.forces.factors(id).defence for id in game.forces.at(star))
        return defence * (1 - game.map.effects[line].shift if line else 1) // DEFENCE_TO_A_HEX

    def _for_finn(self, id: str, hex: Hex) -> int:
        is_in_line, is_exposed = hex in self.game.map.line, self.enemy.get(hex) == 1
        others = len(_fighters(self.game, hex)) - (hex == self.game.forces.place(id))
        if hex in self.stars:
            return 3 + 2 * self.game.map.stars[hex] - 2 * others
        return -2 * self.goal.get(hex, FAR) + (5 if is_in_line else -4 * is_exposed) - 2 * (others > 1)

    def _for_hq(self, hq: str) -> Worth:
        """Forward, out of harm's way, and in range of as much of its army as can be."""
        game = self.game
        army = [game.forces.place(id) for id in game.forces.on_map(SOVIET) if game.hq_of(id) == hq]
        ranks = [hex for hex in army if self.enemy.get(hex, FAR) <= 6 or hex in game.map.stars]
        limit = game.forces.factors(hq).bracketed - 2
        to_go = self._by_road(self._station(hq, limit - 2))

        def worth(hex: Hex) -> int:
            beyond = sum(game.grid.distance(hex, place) > limit for place in ranks)
            return -4 * to_go.get(hex, FAR) - beyond - 10 * max(0, 3 - self.enemy.get(hex, FAR))

        return worth

    def _station(self, hq: str, reach: int) -> Hex:
        """The road hex that an HQ makes for: not far to go, and within reach of its army's next stars."""
        here, distance = self.game.forces.place(hq), self.game.grid.distance
        stars, roads = self._stars_for(hq), self._by_road(here)

        def cost(hex: Hex) -> int:
            shortfalls = (max(0, distance(hex, star) - reach) for star in stars)
            return roads[hex] + sum(map(mul, PULL_OF_STARS, shortfalls))

        return min(roads, key=cost)

    def _by_road(self, start: Hex) -> Mapping[Hex, int]:
        """How far each hex is by roads that keep clear of the Finns."""

        def is_open(hex: Hex, onward: Hex) -> bool:
            return self.game.map.is_along_road(hex, onward) and self.enemy.get(onward, 0) > 1

        return self.game.board.spread([start], is_open)


def _fighters(game: KareliaRules, hex: Hex) -> Sequence[str]:
    return [id for id in game.forces.at(hex) if game.forces.factors(id).attack]
