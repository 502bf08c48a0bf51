"""How the built-in player values ground: the stars to go for, and where each unit should stand."""

from collections.abc import Callable, Mapping, Sequence

from pbem.engine.grid import Hex
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import FINNISH, SOVIET

Worth = Callable[[Hex], int]

FAR = 99
STARS_AT_A_TIME = 4
"""How many of the nearest objectives an HQ tries to have in range."""


def objectives(game: KareliaRules) -> list[Hex]:
    """The stars that the Soviets still need to enter or, for a Boss Point or the game, to stand on."""
    stars = game.ground.stars
    wanted = [h for h in stars if h not in game.state.held or (_is_post(game, h) and not game.forces.at(h))]
    return wanted or list(stars)


def _is_post(game: KareliaRules, hex: Hex) -> bool:
    is_rewarded = game.ground.line.get(hex, "") in game.state.awards
    return hex in game.ground.stars and (is_rewarded or game.terms.victory_stars > 0)


class Front:
    """What each hex is worth to a unit of the phasing side, in the present position."""

    def __init__(self, game: KareliaRules) -> None:
        self.game = game
        self.side = game.phase.side
        self.enemy = game.ground.distances(game.forces.stacks(game.enemy(self.side)))
        stars = objectives(game)
        if self.side == FINNISH:
            nearest = min((self.enemy.get(hex, FAR) for hex in stars), default=FAR)
            stars = [hex for hex in stars if self.enemy.get(hex, FAR) <= nearest + 12]
        self.goal = game.ground.distances(stars)

    def worth(self, id: str) -> Worth | None:
        """None for a unit that should stay where it is."""
        game = self.game
        if game.is_hq(id):
            return self._for_hq(id)
        if game.is_gun(id):
            return lambda hex: -self.goal.get(hex, FAR) - 6 * max(0, 3 - self.enemy.get(hex, FAR))
        if self.is_garrison(id):
            return None
        return self._for_soviet if self.side == SOVIET else lambda hex: self._for_finn(id, hex)

    def is_garrison(self, id: str) -> bool:
        """Whether a unit is the one to keep a hex that matters."""
        game, here = self.game, self.game.forces.place(id)
        weakest = min(_fighters(game, here), key=lambda unit: game.forces.factors(unit).attack, default=None)
        keeper = weakest if self.side == SOVIET else next(iter(_fighters(game, here)), None)
        if id != keeper or len(game.forces.at(here)) > STACKING_LIMIT:
            return False
        if self.side == SOVIET:
            return _is_post(game, here)
        return (here in game.ground.line and self.enemy.get(here, FAR) <= 2) or not self.goal.get(here, FAR)

    def _for_soviet(self, hex: Hex) -> int:
        distance = self.goal.get(hex, FAR)
        return -3 * distance + 2 * (self.enemy.get(hex) == 1) if distance else FAR

    def _for_finn(self, id: str, hex: Hex) -> int:
        is_in_line, is_exposed = hex in self.game.ground.line, self.enemy.get(hex) == 1
        others = len(_fighters(self.game, hex)) - (hex == self.game.forces.place(id))
        return -2 * self.goal.get(hex, FAR) + (5 if is_in_line else -4 * is_exposed) - 2 * (others > 1)

    def _for_hq(self, hq: str) -> Worth:
        """Forward, out of harm's way, and in range of as much of its army as can be."""
        game = self.game
        army = [game.forces.place(id) for id in game.forces.on_map(SOVIET) if game.hq_of(id) == hq]
        ranks = [hex for hex in army if self.enemy.get(hex, FAR) <= 6 or hex in game.ground.stars]
        limit = game.forces.factors(hq).bracketed - 2
        to_go = self._by_road(self._station(hq, limit - 2))

        def worth(hex: Hex) -> int:
            beyond = sum(game.grid.distance(hex, place) > limit for place in ranks)
            return -4 * to_go.get(hex, FAR) - beyond - 10 * max(0, 3 - self.enemy.get(hex, FAR))

        return worth

    def _station(self, hq: str, reach: int) -> Hex:
        """The road hex that an HQ makes for: not far to go, and within reach of the next objectives."""
        here, distance = self.game.forces.place(hq), self.game.grid.distance
        stars = sorted(objectives(self.game), key=lambda star: distance(here, star))[:STARS_AT_A_TIME]
        roads = self._by_road(here)
        return min(
            roads, key=lambda hex: roads[hex] + 4 * sum(max(0, distance(hex, star) - reach) for star in stars)
        )

    def _by_road(self, start: Hex) -> Mapping[Hex, int]:
        ground = self.game.ground
        return self.game.board.spread(
            [start], lambda a, b: ground.is_along_road(a, b) and ground.is_in(ground.area, b)
        )


def _fighters(game: KareliaRules, hex: Hex) -> Sequence[str]:
    return [id for id in game.forces.at(hex) if game.forces.factors(id).attack]
