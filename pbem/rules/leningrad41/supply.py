"""Supply lines and isolation (rules 12 and 25F)."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.supply import Leg, trace
from pbem.engine.nodes import Roll
from pbem.engine.wording import listed
from pbem.rules.leningrad41.errata import ISOLATED_BY_ZOC
from pbem.rules.leningrad41.railways import is_track
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AXIS, SOVIET, UNSUPPLIED


class Lines:
    """What one side can trace in the present position."""

    def __init__(self, game: LeningradRules, side: str) -> None:
        self._game, self._side, self._regions = game, side, game.map.regions
        regions = self._regions
        unsecured = regions.of(hex for hex, claimant in game.state.claims.items() if claimant != side)
        self._clear = game.traceable(side) | unsecured & ~regions.of(game.enemy_zoc(side))
        owned = game.map.first_owned[side] ^ regions.of(game.state.owners)
        self._held = self._clear & (owned | unsecured)
        self._sources = self._held & regions.of(game.supply_sources(side))

    def overland(self, starts: Region, limit: int | None = None) -> Region:
        return trace(
            self._regions, starts, self._clear & self._game.map.play_area, [Leg(self._game.map.walls, limit)]
        )

    def joins(self, a: Hex, b: Hex, limit: int | None = None) -> bool:
        return bool(self.overland(self._regions.bit[a], limit) & self._regions.bit[b])

    def is_isolated(self, hex: Hex) -> bool:
        """No overland line of any length reaches a supply source."""
        game, bit = self._game, self._regions.bit[hex]
        reached = self.overland(self._sources)
        if game.corrects(ISOLATED_BY_ZOC) and not game.is_enemy_held(hex, self._side):
            # The line is traced from the hex and never enters it, so a ZOC there is no bar.
            reached = self._regions.flood(reached, reached | bit, 1, game.map.walls)
        return not reached & bit

    def supplied(self) -> Region:
        """By rail from a source, then by road, then for the Soviets by sea, and at last overland."""
        game, side, regions = self._game, self._side, self._regions
        kinds, figures, ports = game.map.route_kinds, game.figures, regions.of(game.map.ports)
        is_unruly = side == AXIS and not game.is_garrisoned()
        carrying = ~regions.bit[game.named.pskov] if is_unruly else -1
        track = regions.walls_except(link for link in game.board.links(*kinds) if is_track(game, side, *link))
        by_road = figures.axis_road if side == AXIS else figures.soviet_road
        legs = Leg(track, through=carrying), Leg(game.board.along(*kinds), by_road, carrying)
        heads = trace(regions, self._sources, self._held, legs)
        if side == SOVIET and heads & ports:
            heads |= ports & self._held
        return self.overland(heads, figures.overland)


def secure_drops(game: LeningradRules) -> None:
    """As a player turn begins, hexes taken by air drop may come to block supply."""
    claims, enemy = game.state.claims, game.enemy(game.side)
    supplied = Lines(game, enemy).supplied() if claims else 0
    bit = game.map.regions.bit
    game.state.claims = {
        hex: side for hex, side in claims.items() if side == enemy and not supplied & bit[hex]
    }


def mark_supply(game: LeningradRules) -> None:
    """Give the phasing side's units their supply status for the turn."""
    forces, supplied = game.forces, Lines(game, game.side).supplied()
    changed: dict[int, list[str]] = {}
    for id in forces.on_map(game.side):
        before = game.turns_unsupplied(id)
        is_supplied = supplied & game.map.regions.bit[forces.place(id)]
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


def starving(game: LeningradRules) -> list[str]:
    """The phasing side's units that must roll to survive. Stores in a great city or a fortress save them."""
    forces = game.forces
    units = [id for id in forces.on_map(game.side) if game.turns_unsupplied(id) == len(UNSUPPLIED)]
    units = [id for id in units if not game.map.is_a(forces.place(id), "major-city", "fortress")]
    if not units:
        return []
    lines = Lines(game, game.side)
    return [id for id in units if lines.is_isolated(forces.place(id))]


def starving_rolls(game: LeningradRules) -> list[Roll]:
    return [Roll(f"Isolation of {id}", side=game.side, key=("isolation", id)) for id in starving(game)]


def starve(game: LeningradRules, dice: Sequence[tuple[int, ...]]) -> None:
    for id, roll in zip(starving(game), dice, strict=True):
        is_lost = game.charts.rolls.under("Isolation", roll[0]) == "eliminated"
        text = f"{id} is isolated and rolls {roll[0]}: it {'gives up' if is_lost else 'holds out'}."
        game.report("supply", text, game.side, units=[id], dice=roll)
        if is_lost:
            game.eliminate(id)
