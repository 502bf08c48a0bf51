"""The set-up that `auto` gives: a legal one, which a player may then adjust."""

from collections.abc import Iterable, Sequence

from pbem.engine.grid import Hex
from pbem.rules.wwm42 import caucasus, deployment
from pbem.rules.wwm42.allies import open_to
from pbem.rules.wwm42.deployment import AXIS_FRONT, AXIS_REST, SOVIET_FRONT, sector_of
from pbem.rules.wwm42.kinds import AIRFIELD, FORT, GROUND, LEADER, MOTOR, MOUNTAIN, PARTISAN, WINGS, WORKS
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import SOVIET


def suggest_layout(game: WarRules) -> dict[str, Hex]:
    """The hex of every counter of the side once this step is complete. Changes nothing.

    What the player has placed stays, unless it leaves its sector no legal set-up: that sector begins afresh.
    """
    where = deployment.positions(game)
    layout = _Layout(game, where).complete()
    spoilt = [sector for sector, _ in deployment.generate_faults(game, layout)]
    if not spoilt:
        return layout
    kept = {
        id: hex
        for id, hex in where.items()
        if id not in game.state.moved or sector_of(game, id) not in spoilt
    }
    # A wing of another sector may have been based on an airfield that has just been taken up.
    fields = {kept[id] for id in game.forces.only(kept, AIRFIELD)}
    for id in game.forces.only(kept, *WINGS):
        if kept[id] not in fields and not game.map.is_city(kept[id]):
            del kept[id]
    return _Layout(game, kept).complete()


class _Layout:
    def __init__(self, game: WarRules, where: deployment.Where) -> None:
        self.game, self.forces, self.step = game, game.forces, game.state.phase
        self.where = dict(where)
        self.stacks: dict[Hex, list[str]] = {}
        for id, hex in where.items():
            self.stacks.setdefault(hex, []).append(id)
        units = (id for id in deployment.due(game) if self.forces.kind[id] != PARTISAN)
        self.units = sorted(
            units, key=lambda id: (self.forces.kind[id] in MOTOR, self.forces.factors(id).attack)
        )
        """Those on foot first, and of them the weakest, so that the best are left free to attack."""

    def complete(self) -> dict[str, Hex]:
        if self.step == SOVIET_FRONT:
            self._guard_the_rear()
        if self.step < AXIS_REST:
            self._man_the_front()
        if self.step == AXIS_REST:
            self._form_panzer_groups()
        for kinds in (WORKS, WINGS, *(() if self.step == AXIS_FRONT else (GROUND, (LEADER,)))):
            for id in self._waiting(*kinds):
                self._spread(id, kinds)
        return self.where

    def _waiting(self, *kinds: str, sector: str = "") -> list[str]:
        units = (id for id in self.forces.only(self.units, *kinds) if id not in self.where)
        return [id for id in units if sector in ("", sector_of(self.game, id))]

    def _zone(self, id: str) -> list[Hex]:
        return open_to(self.game, id, deployment.zone(self.game, id, self.where).hexes)

    def _put(self, units: Iterable[str], hexes: Sequence[Hex]) -> bool:
        """Place the first of these units that can go in any of the hexes, in the first that will take it."""
        for id in units:
            zone = set(self._zone(id))
            for hex in hexes:
                stack = [*self.stacks.get(hex, ()), id]
                if hex in zone and not (
                    self.game.stacking_ban(stack, hex) or deployment.crowding_ban(self.game, stack, hex)
                ):
                    self.stacks.setdefault(hex, []).append(id)
                    self.where[id] = hex
                    return True
        return False

    def _guard_the_rear(self) -> None:
        game = self.game
        for frontier, zone in game.map.frontiers.items():
            posts = sorted(
                zone, key=lambda hex: (not game.map.is_city(hex), not game.board.routes_in(hex), hex)
            )
            for _ in range(caucasus.shortfall(game, frontier, self.where)[1]):
                self._put(self._waiting(MOUNTAIN, sector="CAU"), posts)
            for _ in range(caucasus.shortfall(game, frontier, self.where)[0]):
                self._put(self._waiting(*GROUND, sector="CAU"), posts)
        for _ in range(deployment.moscow_forts_lacking(game, self.where)):
            self._put(self._waiting(FORT, sector="CEN"), deployment.near(game, "Moscow", 2))

    def _man_the_front(self) -> None:
        game, relaxed = self.game, self.game.situation.relaxed
        for name, sector in deployment.sectors(game).items():
            while gaps := deployment.gaps(game, sector, self.where):
                # Where a zone of control will do, the next hex along covers this one and the one beyond.
                onward = [hex for hex in gaps if hex in relaxed and hex in game.map.overland(gaps[0])]
                hexes = [*onward, gaps[0]] if gaps[0] in relaxed else gaps[:1]
                if not self._put(self._waiting(*GROUND, sector=name), hexes):
                    break

    def _form_panzer_groups(self) -> None:
        for post, id in deployment.posted(self.game, self.where):
            if id and id not in self.where:
                depth = self.game.map.depths[self.game.phase.side, post.sector]
                self._put(
                    [id], sorted(deployment.near(self.game, post.city, 2), key=lambda h: depth.get(h, 9))
                )

    def _spread(self, id: str, kinds: Sequence[str]) -> None:
        """Put a counter at the depth that suits it, where there are fewest of its like."""
        game, side, kind = self.game, self.game.phase.side, self.forces.kind[id]
        depths = game.map.depths.get((side, sector_of(game, id)), {})
        best = 2 if kind in (AIRFIELD, *WINGS) else int(side == SOVIET and kind in (*MOTOR, "cavalry"))

        def rank(entry: tuple[int, Hex]) -> tuple[int, int]:
            order, hex = entry
            stack = self.stacks.get(hex, ())
            if kind == LEADER:
                strength = sum(self.forces.factors(unit).attack for unit in self.forces.only(stack, *GROUND))
                return len(self.forces.only(stack, LEADER)), -strength
            crowd = len(self.forces.only(stack, *kinds))
            # Steps of 0.618 scatter any number of counters evenly along a line.
            return 3 * abs(depths.get(hex, best) - best) + crowd, order * 618 % 1000

        self._put([id], [hex for _, hex in sorted(enumerate(self._zone(id)), key=rank)])
