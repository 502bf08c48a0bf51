"""Supply lines and isolation (rules 12 and 25F)."""

from collections.abc import Iterable, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.factors import listed
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.supply import blocked_hexes
from pbem.engine.nodes import Roll
from pbem.rules.leningrad41.errata import ISOLATED_BY_ZOC
from pbem.rules.leningrad41.ground import Ground
from pbem.rules.leningrad41.railways import is_track
from pbem.rules.leningrad41.state import AXIS, SOVIET, UNSUPPLIED


class Lines:
    """What one side can trace in the present position."""

    def __init__(self, game: Ground, side: str) -> None:
        self._game, self._side, self._regions = game, side, game.theatre.regions
        self._unsecured = [hex for hex, claimant in game.state.claims.items() if claimant != side]
        passable = [hex for hex in self._unsecured if hex not in game.enemy_zoc(side)]
        self._blocked = blocked_hexes(game, side).difference(passable)
        self._open = game.theatre.land_region & ~self._regions.of(self._blocked)
        self._sources = [hex for hex in game.named.supply[side] if self._is_held(hex)]

    def overland(self, starts: Iterable[Hex], limit: int | None = None) -> Region:
        return self._regions.flood(self._regions.of(starts), self._open, limit, self._game.theatre.walls)

    def joins(self, a: Hex, b: Hex, limit: int | None = None) -> bool:
        return bool(self.overland([a], limit) & self._regions.bit[b])

    def is_isolated(self, hex: Hex) -> bool:
        """No overland line of any length reaches a supply source."""
        game, bit = self._game, self._regions.bit[hex]
        reached = self.overland(self._sources)
        if game.corrects(ISOLATED_BY_ZOC) and not game.is_enemy_held(hex, self._side):
            # The line is traced from the hex and never enters it, so a ZOC there is no bar.
            reached = self._regions.flood(reached, reached | bit, 1, game.theatre.walls)
        return not reached & bit

    def supplied(self) -> Region:
        """By rail from a source, then by road, then for the Soviets by sea, and at last overland."""
        game, side = self._game, self._side
        theatre, figures = game.theatre, game.figures
        heads = theatre.follow(
            self._sources, lambda a, b: self._carries(b) and is_track(game, side, a, b), len(theatre.links)
        )
        road = figures.axis_road if side == AXIS else figures.soviet_road
        heads = theatre.follow(heads, lambda a, b: self._carries(b), road)
        if side == SOVIET and any(port in heads for port in theatre.ports):
            heads += filter(self._is_held, theatre.ports)
        return self.overland(heads, figures.overland)

    def _is_held(self, hex: Hex) -> bool:
        return hex not in self._blocked and (self._game.owner(hex) == self._side or hex in self._unsecured)

    def _carries(self, hex: Hex) -> bool:
        is_unruly = self._side == AXIS and hex == self._game.named.pskov and not self._game.is_garrisoned()
        return self._is_held(hex) and not is_unruly


def secure_drops(game: Ground) -> None:
    """As a player turn begins, hexes taken by air drop may come to block supply."""
    claims, enemy = game.state.claims, game.enemy(game.side)
    supplied = Lines(game, enemy).supplied() if claims else 0
    bit = game.theatre.regions.bit
    game.state.claims = {
        hex: side for hex, side in claims.items() if side == enemy and not supplied & bit[hex]
    }


def mark_supply(game: Ground) -> None:
    """Give the phasing side's units their supply status for the turn."""
    forces, supplied = game.forces, Lines(game, game.side).supplied()
    changed: dict[int, list[str]] = {}
    for id in forces.on_map(game.side):
        before = game.turns_unsupplied(id)
        is_supplied = supplied & game.theatre.regions.bit[forces.place(id)]
        turns = 0 if is_supplied else min(before + 1, len(UNSUPPLIED))
        if turns != before:
            changed.setdefault(turns, []).append(id)
            for count, mark in enumerate(UNSUPPLIED, 1):
                forces.mark(id, mark, count == turns)
    for turns, units in sorted(changed.items()):
        status = (
            f"Out of supply for a {('first', 'second', 'third')[turns - 1]} turn"
            if turns
            else "Back in supply"
        )
        game.report("supply", f"{status}: {listed(units)}.", game.side, units=units)


def starving(game: Ground) -> list[str]:
    """The phasing side's units that must roll to survive. Stores in a great city or a fortress save them."""
    forces = game.forces
    units = [id for id in forces.on_map(game.side) if game.turns_unsupplied(id) == len(UNSUPPLIED)]
    units = [id for id in units if not game.theatre.is_a(forces.place(id), "major-city", "fortress")]
    if not units:
        return []
    lines = Lines(game, game.side)
    return [id for id in units if lines.is_isolated(forces.place(id))]


def starving_rolls(game: Ground) -> list[Roll]:
    return [Roll(f"Isolation of {id}", side=game.side, key=("isolation", id)) for id in starving(game)]


def starve(game: Ground, dice: Sequence[tuple[int, ...]]) -> None:
    for id, roll in zip(starving(game), dice, strict=True):
        is_lost = game.charts.outcome("Isolation", roll[0]) == "eliminated"
        text = f"{id} is isolated and rolls {roll[0]}: it {'gives up' if is_lost else 'holds out'}."
        game.report("supply", text, game.side, units=[id], dice=roll)
        if is_lost:
            game.eliminate(id)
