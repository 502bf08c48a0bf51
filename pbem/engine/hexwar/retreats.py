"""Retreats after combat."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.rules import HexRules
from pbem.engine.hexwar.spelling import along
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed


class Retreat(NamedTuple):
    units: Sequence[str]
    path: Sequence[Hex]
    """Begins where the units are, and has no more if they hold."""
    steps: int
    """What it costs them."""

    @property
    def holds(self) -> bool:
        return len(self.path) == 1

    @property
    def option(self) -> Option:
        note = f"costs {counted(self.steps, 'step')}" if self.steps else ""
        if self.holds:
            return Option("hold", note, units=tuple(self.units), path=tuple(self.path), cost=self.steps)
        return along("retreat", self.units, self.path, note, self.steps)


def legal_retreats(game: HexRules[Any], pending: PendingResult, units: Sequence[str]) -> list[Retreat]:
    """Every retreat that is open to a stack, the best first.

    One that ends farther from home is legal only if it saves steps or stacking over all that do not.
    """
    retreats = list(_generate(game, pending, Retreat(units, [game.forces.place(units[0])], 0)))
    home = game.homeward(pending.side)

    def ground_lost(retreat: Retreat) -> int:
        return home.get(retreat.path[-1], 0) - home.get(retreat.path[0], 0)

    def harm(retreat: Retreat) -> tuple[int, bool]:
        end = retreat.path[-1]
        return retreat.steps, not retreat.holds and bool(game.stacking_ban(game.joined(units, end), end))

    least = min((harm(r) for r in retreats if ground_lost(r) <= 0), default=None)
    legal = [r for r in retreats if least is None or ground_lost(r) <= 0 or harm(r) < least]
    return sorted(legal, key=lambda r: (harm(r), len(r.path), ground_lost(r)))


def plan_retreat(
    game: HexRules[Any], pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]
) -> Retreat:
    """The cheapest legal retreat through these hexes, or `Illegal`. With none, the units hold."""
    start = game.forces.place(units[0])
    waypoints = [hex for hex in waypoints if hex != start]
    end = waypoints[-1] if waypoints else start
    legal = legal_retreats(game, pending, units)
    for retreat in legal:
        if retreat.path[-1] == end and all(hex in retreat.path for hex in waypoints):
            return retreat
    attempt = f"{listed(units)} cannot " + (
        f"retreat from {start} to {end}" if waypoints else f"stay in {start}"
    )
    ban = _fault(game, pending, units, [start, *waypoints])
    raise Illegal(ban.rule, f"{attempt}: {ban.why}", f"One that is legal: {legal[0].option.order}")


def _generate(game: HexRules[Any], pending: PendingResult, so_far: Retreat) -> Iterator[Retreat]:
    units, path, steps = so_far
    short = max(0, pending.count - pending.optional - len(path) + 1)
    if game.steps_for_hexes:
        yield Retreat(units, path, steps + short)
    elif not short and (len(path) == 1 or not game.stacking_ban(game.joined(units, path[-1]), path[-1])):
        yield so_far
    if len(path) > pending.count:
        return
    for hex in game.grid.neighbours(path[-1]):
        if game.grid.distance(path[0], hex) == len(path):
            cost = game.retreat_cost(units, path[-1], hex)
            if not isinstance(cost, Ban):
                yield from _generate(game, pending, Retreat(units, [*path, hex], steps + cost))


def _fault(game: HexRules[Any], pending: PendingResult, units: Sequence[str], path: Sequence[Hex]) -> Ban:
    rule = game.cite("retreat")
    distance = game.grid.distance(path[0], path[-1])
    if distance > pending.count or (distance < pending.count - pending.optional and not game.steps_for_hexes):
        return Ban(rule, f"the retreat is {counted(pending.count, 'hex', 'hexes')}")
    for a, b in pairwise(path):
        if game.grid.distance(path[0], b) <= game.grid.distance(path[0], a):
            return Ban(rule, f"each hex must be farther from {path[0]} than the last")
        if b in game.grid.neighbours(a) and isinstance(cost := game.retreat_cost(units, a, b), Ban):
            return cost
    home = game.homeward(pending.side)
    if home.get(path[-1], 0) > home.get(path[0], 0):
        return Ban(rule, "that leads away from supply, and a way toward it is no worse")
    return game.stacking_ban(game.joined(units, path[-1]), path[-1]) or Ban(rule, "no open path leads there")
