"""A unit's legal orders in battle, as data."""

from collections.abc import Iterator

from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Path, Point, ahead, distance, length
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.regions import Corners, find_ways, lattice
from pbem.rules.ostfront.aiming import site
from pbem.rules.ostfront.arrivals import entrance
from pbem.rules.ostfront.assault import charge_path
from pbem.rules.ostfront.commands import ANY, MOVES, Command
from pbem.rules.ostfront.legality import check_move, is_allowed, route_of, why_idle
from pbem.rules.ostfront.movement import approach, rate
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, OUTFLANKING, TABLE, WAITING, Troop

_PLAIN = ("down", "ambush", "rally", "clear", "dig", "arrive", "exit", "dismount")


def option_of(skirmish: Skirmish, command: Command) -> Option:
    """A legal command, with its path and that path's length in inches."""
    path, target = _path_of(skirmish, command), "" if command.target == ANY else command.target
    places, cost = tuple(map(format_point, path)), length(path) / INCH if path else None
    return Option(str(command), units=(command.troop.id,), path=places, cost=cost, target=target)


def _path_of(skirmish: Skirmish, command: Command) -> Path:
    troop = command.troop
    if command.verb == "assault":
        return charge_path(skirmish, troop, skirmish.troop[command.target], command.corners, command.stop)
    if command.verb == "board":
        return approach(troop, skirmish.troop[command.target], command.corners)
    is_moving = command.verb in MOVES and (command.corners or command.verb == "exit")
    return route_of(skirmish, command)[1] if is_moving else []


def generate_every_command(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """Each plain order and target, and a move to each point of the lattice that is in reach."""
    wanted = [Command(verb, troop) for verb in _PLAIN]
    if troop.where == TABLE:
        wanted += _generate_aimed(skirmish, troop)
        behind = (
            ahead(troop.at, troop.facing + 180, far) for far in range(INCH, _reach(skirmish, troop) + 1, INCH)
        )
        wanted += (Command("reverse", troop, (point,)) for point in behind if troop.is_vehicle)
    yield from (command for command in wanted if is_allowed(skirmish, command))
    if troop.where != OUTFLANKING and not why_idle(skirmish, troop):
        yield from generate_moves(skirmish, troop)


def _generate_aimed(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    foes = skirmish.foes(troop)
    names = [piece.name for piece in skirmish.table.terrain] + [
        field.id for field in skirmish.state.minefields
    ]
    sites = [found for name in names if name and (found := site(skirmish, name, troop.side))]
    yield from (Command("fire", troop, target=target.id) for target in (*foes, *sites))
    yield from (Command("assault", troop, target=foe.id) for foe in foes)
    yield from (Command("board", troop, target=v.id) for v in skirmish.on_table(troop.side) if v.is_vehicle)
    for foe in foes:
        target = foe.id if "calls-aircraft" in troop.flags else format_point(foe.at)
        yield Command("call", troop, target=target)


def generate_moves(skirmish: Skirmish, troop: Troop) -> Iterator[Command]:
    """Every Advance, and then every Run, to a point of the lattice."""
    for pace in ("advance", "run"):
        yield from (Command(pace, troop, corners) for corners in _find_ways(skirmish, troop, pace))


def _find_ways(skirmish: Skirmish, troop: Troop, pace: str) -> list[Corners]:
    def is_legal(corners: Corners) -> bool:
        try:
            check_move(skirmish, Command(pace, troop, corners))
        except Illegal:
            return False
        return True

    points, reach = lattice(skirmish.table), _reach(skirmish, troop, pace)
    if troop.where in WAITING:
        return [
            (point,)
            for point in points
            if _is_near_a_way_on(skirmish, troop, point, reach) and is_legal((point,))
        ]
    return list(find_ways(skirmish.bearer(troop).at, points, reach, is_legal).values())


def _reach(skirmish: Skirmish, troop: Troop, pace: str = "advance") -> int:
    """The furthest that it might go."""
    reach = rate(skirmish, troop, pace)
    if troop.where == ABOARD:
        return reach + troop.radius + skirmish.bearer(troop).radius
    may_use_road = troop.is_vehicle and (troop.where != TABLE or skirmish.going(troop.at) == "road")
    return 2 * reach if may_use_road else reach


def _is_near_a_way_on(skirmish: Skirmish, troop: Troop, point: Point, reach: int) -> bool:
    try:
        return distance(entrance(skirmish, troop, point)[0], point) <= reach
    except Illegal:
        return False
