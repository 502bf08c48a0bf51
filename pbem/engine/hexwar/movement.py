"""Finding and checking moves."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import MP, StepCost, cost_as_given, path_cost, reach, show_mp, slowest
from pbem.engine.hexwar.rules import HexRules
from pbem.engine.hexwar.spelling import along
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.next_steps import Action

LONGEST_PATH = 200


class Move(Struct, frozen=True):
    units: Sequence[str]
    path: Sequence[Hex]
    """Every hex, beginning with the one that the units are in."""
    cost: int

    @property
    def option(self) -> Option:
        return self.by("move")

    @property
    def order(self) -> str:
        return self.option.order

    @property
    def goes_anywhere(self) -> bool:
        """An overrun may be made from where the units stand."""
        return len(self.path) > 1

    def by(self, verb: str) -> Option:
        """As an order of another verb, such as `rail`."""
        return along(verb, self.units, self.path, show_mp(self.cost), self.cost / MP)


def plan_move(
    game: HexRules[Any], units: Sequence[str], waypoints: Sequence[Hex], extra: int = 0, *, stays: bool = True
) -> Move:
    """The legal move through these hexes, or `Illegal`. `extra` is paid at the end, as for an overrun.

    Between adjacent waypoints it steps straight, so a whole path is checked as given and needs no search.
    Unless it `stays`, as one that leaves the map does not, the stack needs no room in the last hex.
    """
    start = starting_hex(game, units)
    path, step_costs = [start, *waypoints], [game.step_cost(id) for id in units]
    costs = [cost for own in step_costs if (cost := cost_as_given(game.grid, own, path)) is not None]
    if len(costs) < len(units) or len(path) > LONGEST_PATH:
        path = _find_path(game, units, slowest(step_costs), path)
        costs = [path_cost(own, path) for own in step_costs]
    if len(path) == 1 and not extra:
        raise Illegal(game.cite("movement"), f"{listed(units)} would not leave {start}", "Name another hex.")
    for id, own, cost in zip(units, step_costs, costs, strict=True):
        is_minimum_move = game.minimum_move and len(path) == 2 and not extra
        if cost + extra > game.allowance(id) and not is_minimum_move:
            raise _too_far(game, id, own, path, extra)
    if stays and (ban := game.stop_ban(units, path)):
        raise ban.error(f"{listed(units)} cannot stop in {path[-1]}")
    return Move(units, path, max(costs) + extra)


def starting_hex(game: HexRules[Any], units: Sequence[str]) -> Hex:
    """Where a stack is, if it may move."""
    for id in units:
        if ban := game.move_ban(id):
            raise ban.error(f"{id} in {game.forces.place(id)} cannot move")
    hexes = game.forces.by_place(units)
    if len(hexes) > 1:
        raise Illegal(
            game.cite("movement"),
            f"units that move together must start together, and these are in {listed(hexes)}",
            "Give an order for each hex.",
        )
    return next(iter(hexes))


def generate_moves(game: HexRules[Any], units: Sequence[str]) -> Iterator[Move]:
    """A legal move to each hex that a stack can reach, cheapest first."""
    if any(game.move_ban(id) for id in units):
        return
    start = game.forces.place(units[0])
    step_cost = stack_cost(game, units)
    allowance = min(game.allowance(id) for id in units)
    found = reach(game.grid, start, step_cost, allowance)
    own_costs = [game.step_cost(id) for id in units] if len(units) > 1 else []
    for hex, cost in found.cost.items():
        if hex != start and not game.stop_ban(units, path := found.path(hex)):
            yield Move(units, path, max((path_cost(own, path) for own in own_costs), default=cost))
    for hex in game.grid.neighbours(start):
        if hex in found.cost or isinstance(step := step_cost(start, hex), Ban):
            continue
        if (step <= allowance or game.minimum_move) and not game.stop_ban(units, [start, hex]):
            yield Move(units, [start, hex], step)


def sample_move(game: HexRules[Any], id: str, facing: int) -> Move | None:
    """One legal move, if there is any: a single step where that will do, trying directions from `facing`."""
    if game.move_ban(id):
        return None
    start, step_cost = game.forces.place(id), game.step_cost(id)
    around = game.grid.neighbours(start)
    for hex in (*around[facing % 6 :], *around[: facing % 6]):
        if isinstance(cost := step_cost(start, hex), Ban):
            continue
        if (game.minimum_move or cost <= game.allowance(id)) and not game.stop_ban([id], [start, hex]):
            return Move([id], [start, hex], cost)
    return next(generate_moves(game, [id]), None)


def immobile_ban(game: HexRules[Any], units: Sequence[str]) -> Ban:
    """Why a stack for which `generate_moves` finds nothing cannot move."""
    if ban := next(filter(None, map(game.move_ban, units)), None):
        return ban
    start, step_cost = game.forces.place(units[0]), stack_cost(game, units)
    steps = ((hex, step_cost(start, hex)) for hex in game.grid.neighbours(start))
    bans = [cost if isinstance(cost, Ban) else game.stop_ban(units, [start, hex]) for hex, cost in steps]
    if all(bans) and (ban := bans[0]):
        return Ban(ban.rule, f"no hex next to it is open; at one, {ban.why}")
    return Ban(game.cite("movement"), "it has too few movement points to reach a hex where it may stop")


def stack_cost(game: HexRules[Any], units: Sequence[str]) -> StepCost:
    """A stack's path is found at the pace of whoever is slowest in each hex."""
    return slowest([game.step_cost(id) for id in units])


def _find_path(
    game: HexRules[Any], units: Sequence[str], step_cost: StepCost, stops: Sequence[Hex]
) -> list[Hex]:
    path = [stops[0]]
    for start, end in pairwise(stops):
        path += _leg(game, units, step_cost, start, end)
        if len(path) > LONGEST_PATH:
            fix = Action.OPTIONS("See its moves.", units[0])
            raise Illegal(game.cite("movement"), f"that move is more than {LONGEST_PATH} hexes long", fix)
    return path


def _leg(game: HexRules[Any], units: Sequence[str], step_cost: StepCost, start: Hex, end: Hex) -> list[Hex]:
    """The hexes entered on the way from one waypoint to the next."""
    if end == start:
        return []
    direct = step_cost(start, end) if end in game.grid.neighbours(start) else None
    if isinstance(direct, int):
        return [end]
    limit = max(game.allowance(id) for id in units) if direct else None
    found = reach(game.grid, start, step_cost, limit, goal=end)
    if end in found.cost:
        return found.path(end)[1:]
    if not direct:
        _check_within_range(game, units, step_cost, start, end)
    nearest = min(found.cost, key=lambda hex: game.grid.distance(hex, end))
    onward = min(game.grid.neighbours(nearest), key=lambda hex: game.grid.distance(hex, end))
    ban = direct or step_cost(nearest, onward)
    if not isinstance(ban, Ban):
        ban = Ban(game.cite("movement"), "no path leads there")
    blocked = "" if direct or onward == end else f", as the way is barred at {onward}"
    raise ban.error(f"{listed(units)} cannot go from {start} to {end}{blocked}")


def _check_within_range(
    game: HexRules[Any], units: Sequence[str], step_cost: StepCost, start: Hex, end: Hex
) -> None:
    """What bars the way is beside the point, if the stack could not get there were that clear ground."""

    def unbarred(a: Hex, b: Hex) -> int:
        cost = step_cost(a, b)
        return MP if isinstance(cost, Ban) else cost

    slowest_unit = min(units, key=game.allowance)
    allowance = game.allowance(slowest_unit)
    if end not in reach(game.grid, start, unbarred, allowance, goal=end).cost:
        raise Illegal(
            game.cite("movement"),
            f"{end} is too far: it is {game.grid.distance(start, end)} hexes from {start}, "
            f"and {slowest_unit} has {show_mp(allowance)}",
            Action.OPTIONS("See its moves.", slowest_unit),
        )


def _too_far(game: HexRules[Any], id: str, step_cost: StepCost, path: Sequence[Hex], extra: int) -> Illegal:
    allowance = game.allowance(id)
    cost = path_cost(step_cost, path) + extra
    within = [hex for n, hex in enumerate(path, 1) if path_cost(step_cost, path[:n]) + extra <= allowance]
    fix = f"On that path it gets as far as {within[-1]}." if len(within) > 1 else ""
    return Illegal(
        game.cite("movement"),
        f"that is too far: {id} has {show_mp(allowance)}, and {' '.join(path)} costs {show_mp(cost)}"
        + (f" with the {show_mp(extra)} due at its end" if extra else ""),
        fix + Action.OPTIONS("See its moves.", id),
    )
