"""Setting up: the printed zones, the starting losses, and a set-up to suggest."""

from collections.abc import Iterator, Sequence
from functools import cache

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.regions import Distances, Region
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.hexwar.state import ELIMINATED, POOL, Counter
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed
from pbem.next_steps import Action
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.scenario import Bounds, Losses, SetUpZone
from pbem.rules.karelia44.state import FINNISH, KareliaState

RULE = "set-up"


def waiting_box(side: str) -> str:
    return f"{side}-setup"


def group_box(number: int) -> str:
    return f"group-{number}"


def initial_state(game: KareliaRules, seats: list[str]) -> KareliaState:
    terms = game.terms
    boxes = {id: waiting_box(zone.side) for zone in terms.zones for id in zone.units}
    boxes |= dict.fromkeys(terms.pool, POOL)
    late = terms.unplaced if game.option["group-2"] == "enters" else ()
    for number, group in enumerate(game.campaign.groups, 1):
        boxes |= {id: group_box(number) for id in group.units if number > terms.groups_arrived or id in late}
    return KareliaState(
        seats=seats,
        counters={id: Counter(boxes[id]) for id in game.pack.unit if id in boxes},
        boss_points=terms.boss_points,
        awards=list(terms.boss_awards),
        groups=terms.groups_arrived,
        offensives=terms.offensives,
        held=list(terms.soviet_held),
    )


class SetUp:
    """The set-up zones of one scenario. Each lists its hexes with the best for that unit first."""

    def __init__(self, game: KareliaRules) -> None:
        self.game = game
        self._printed = {id: zone for zone in game.terms.zones for id in zone.units}
        self._zones: dict[str, Zone] = {}
        self._inside = cache(game.map.inside)
        self._depths = cache(lambda line: Distances(game.map.regions, game.map.on_line(line)))
        self._ranked = cache(self._rank)

    def zone(self, id: str) -> Zone | Ban:
        game, printed = self.game, self._printed.get(id)
        if printed is None or game.forces.place(id) == ELIMINATED:
            return Ban(RULE, f"{id} is not among the units to set up", Action.OPTIONS("See those that are."))
        if printed.beside_army:
            return self._plan(id, printed, self._beside(id, printed.beside_army))
        if id not in self._zones:
            self._zones[id] = self._plan(id, printed, -1)
        return self._zones[id]

    def is_escorted(self, id: str) -> bool:
        """Whether a unit's zone depends on where the others are."""
        return bool(self._printed[id].beside_army)

    def unfinished(self) -> Ban | None:
        game = self.game
        for losses, steps in owed_losses(game):
            why = f"{losses.name} must still lose {counted(steps, 'step')}"
            return Ban(
                RULE, why, f"`lose` takes one from any of {', '.join(losses.units)}; `auto` takes all."
            )
        for id in self.stranded():
            why = f"{id} is no longer with or next to another unit of {self._printed[id].beside_army} Army"
            return Ban(RULE, why, "Place it again, or let `auto` do so.")
        return None

    def stranded(self) -> list[str]:
        forces = self.game.forces
        return [
            id
            for id in forces.on_map(self.game.phase.side)
            if (army := self._printed[id].beside_army)
            and not self.game.map.is_in(self._beside(id, army), forces.place(id))
        ]

    def generate_orders(self, unplaced: Sequence[str]) -> Iterator[str]:
        """Orders that place all that is left and take the losses owed. Each is obeyed before the next."""
        for hex, units in placing.suggest_steps(self.game, self._unescorted(unplaced)):
            yield f"place {', '.join(units)} at {hex}"
        yield from (f"place {id} at {hex}" for id, hex in self._escorted_places(unplaced))
        yield from (f"lose {id}" for id in self._sturdiest_losers())

    def complete(self, unplaced: Sequence[str]) -> None:
        """The same at one stroke. Format 1 signs this as a bare `auto`, so what it does can never change."""
        game = self.game
        for hex, units in placing.suggest_places(game, self._unescorted(unplaced)).items():
            placing.place(game, units, hex)
        for id, hex in self._escorted_places(unplaced):
            placing.place(game, [id], hex)
        for id in self._sturdiest_losers():
            _lose_step(game, id)

    def _unescorted(self, units: Sequence[str]) -> list[str]:
        return [id for id in units if not self.is_escorted(id)]

    def _escorted_places(self, unplaced: Sequence[str]) -> Iterator[tuple[str, Hex]]:
        for id in [*filter(self.is_escorted, unplaced), *self.stranded()]:
            if free := next(placing.generate_places(self.game, id), None):
                yield id, free

    def _sturdiest_losers(self) -> Iterator[str]:
        for losses, steps in list(owed_losses(self.game)):
            for _ in range(steps):
                yield max(_survivors(self.game, losses), key=self.game.forces.steps)

    def _beside(self, id: str, army: str) -> Region:
        game = self.game
        others = (u for u in game.forces.on_map(game.forces.side(id)) if u != id and game.army(u) == army)
        return game.map.regions.flood(game.map.regions.of(map(game.forces.place, others)), limit=1)

    def _plan(self, id: str, printed: SetUpZone, region: Region) -> Zone:
        regions = self.game.map.regions
        half = self.game.terms.ground.get(printed.side, Bounds())
        region &= self._inside(half) & self._inside(printed)
        words = []
        if printed.centre:
            region &= regions.flood(regions.bit[printed.centre], limit=printed.radius)
            radius = f"within {counted(printed.radius, 'hex', 'hexes')} of" if printed.radius else "in"
            words.append(f"{radius} {printed.centre}")
        if printed.rows:
            region &= self.game.map.block((0, 999), printed.rows)
            words.append(f"in rows {printed.rows[0]} to {printed.rows[1]}")
        if printed.beside_army:
            words.append(f"with or next to another unit of {printed.beside_army} Army")
        if id in printed.in_line:
            region &= self.game.map.on_line(printed.line)
            words.append(f"in a hex of the {printed.line}")
        words.append(_describe(printed) or _describe(half))
        line = printed.on_or_north_of or printed.north_of or half.south_of or half.on_or_north_of or "MLR"
        where = ", ".join([*filter(None, words), "on land in the play area"])
        hexes = self._ranked(region, line, 2 if self.game.is_gun(id) else 0)
        if printed.side == FINNISH and hexes:
            posts = self._posts(hexes, line)
            post = posts[printed.units.index(id) % len(posts)]
            hexes = [post, *(hex for hex in hexes if hex != post)]
        return Zone(hexes, where, RULE)

    def _rank(self, region: Region, line: str, wanted_depth: int) -> list[Hex]:
        """Fighting units spread along the front, from the stars outward, with the guns behind them."""
        ground = self.game.map
        depth, to_star = self._depths(line), ground.distances(ground.line_stars(line))
        return sorted(
            ground.regions.hexes(region),
            key=lambda hex: (abs(depth.get(hex, 0) - wanted_depth), to_star.get(hex, 99)),
        )

    def _posts(self, ranked: Sequence[Hex], line: str) -> list[Hex]:
        """Up to four hexes of the front that do not touch, for the Finns to share out."""
        depth, posts = self._depths(line), [ranked[0]]
        for hex in ranked:
            is_front = len(posts) < 4 and depth.get(hex) == depth.get(ranked[0])
            if is_front and all(self.game.grid.distance(hex, post) > 1 for post in posts):
                posts.append(hex)
        return posts


def _describe(bounds: Bounds) -> str:
    sides = {
        "south of": bounds.south_of,
        "north of": bounds.north_of,
        "on or north of": bounds.on_or_north_of,
    }
    return " and ".join(f"{words} the {line}" for words, line in sides.items() if line)


# Starting losses


def owed_losses(game: KareliaRules) -> Iterator[tuple[Losses, int]]:
    for losses in game.terms.losses:
        if losses.side == game.phase.side:
            left = sum(map(game.forces.steps, _survivors(game, losses)))
            lost = sum(game.pack.unit[id].steps for id in losses.units) - left
            if (owed := min(losses.steps - lost, left)) > 0:
                yield losses, owed


def take_losses(game: KareliaRules, units: Sequence[str]) -> str:
    for id in units:
        owing = [(losses, n) for losses, n in owed_losses(game) if id in _survivors(game, losses)]
        if not owing:
            left = listed(losses.name for losses, _ in owed_losses(game))
            raise Illegal(RULE, f"{id} owes no starting loss", f"Losses are still owed by: {left}.")
        losses, steps = owing[0]
        if sum(other in losses.units for other in units) > steps:
            raise Illegal(RULE, f"{losses.name} owes only {counted(steps, 'step')}", "Name fewer units.")
        if units.count(id) > game.forces.steps(id):
            raise Illegal(
                RULE, f"{id} has only {counted(game.forces.steps(id), 'step')}", "Name another unit."
            )
    for id in units:
        _lose_step(game, id)
    return f"lose {', '.join(units)}"


def generate_losses(game: KareliaRules, unit: str) -> Iterator[Option]:
    for losses, steps in owed_losses(game):
        note = f"{losses.name} owes {counted(steps, 'step')}"
        yield from (for_units("lose", [id], note) for id in _survivors(game, losses) if unit in ("", id))


def _survivors(game: KareliaRules, losses: Losses) -> list[str]:
    return [id for id in losses.units if game.forces.place(id) != ELIMINATED]


def _lose_step(game: KareliaRules, id: str) -> None:
    forces, left = game.forces, game.forces.steps(id) - 1
    if left:
        forces.set_losses(id, forces.counters[id].losses + 1)
    else:
        forces.remove(id)
    text = f"{id} starts with {counted(left, 'step')}." if left else f"{id} is eliminated before the start."
    game.report("place", text, forces.side(id), units=[id])
