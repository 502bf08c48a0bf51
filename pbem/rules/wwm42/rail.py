"""Rail movement (S5) and its capacity (33.61)."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import starting_hex
from pbem.engine.hexwar.paths import StepCost, reach
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed, show_number
from pbem.rules.wwm42 import movement
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import CORPS, GROUND
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import AXIS, OUT_OF_SUPPLY, SOVIET

RULE = "S5"
LONGEST_JOURNEY = 40
MAIN, FINNISH, RUSSIAN = "main", "finnish", "soviet"
NETWORK_NAMES = {MAIN: "Axis main front", FINNISH: "Axis Finnish front", RUSSIAN: "Soviet"}


def capacities(game: WarRules) -> dict[str, int]:
    """The corps that each network carries in a turn."""
    limits = game.situation.rail_capacity
    lost = len(game.held_by(AXIS, game.map.hexes(game.situation.replacement_cities)))
    return {MAIN: limits.axis, FINNISH: limits.finnish, RUSSIAN: max(0, limits.soviet - lost)}


def capacity_left(game: WarRules, network: str) -> Fraction:
    divisions = game.state.railed.get(game.stored_name("network", network), 0)
    return capacities(game)[network] - Fraction(divisions, CORPS)


def move_by_rail(game: WarRules, units: Sequence[str], waypoints: Sequence[Hex]) -> str:
    path = [starting_hex(game, units)]
    if ban := _boarding_ban(game, units):
        raise ban.error(f"{listed(units)} cannot go by rail")
    track = _track(game, units)
    for waypoint in waypoints:
        path += _leg(game, track, path[-1], waypoint)
        if len(path) > LONGEST_JOURNEY + 1:
            raise Illegal(RULE, f"a train goes at most {LONGEST_JOURNEY} hexes in a turn", "Stop sooner.")
    if path[-1] == path[0]:
        raise Illegal(RULE, f"{listed(units)} would not leave {path[0]}", "Name another hex.")
    if ban := game.stop_ban(units, path):
        raise ban.error(f"{listed(units)} cannot stop in {path[-1]}")
    network = game.stored_name("network", _network(game, units[0]))
    game.state.railed[network] = game.state.railed.get(network, 0) + game.forces.divisions(units)
    game.state.moved += units
    game.relocate("move", units, path, " by rail")
    return f"rail {', '.join(units)} to {' '.join(path[1:])}"


def generate_journeys(
    game: WarRules, units: Sequence[str], rank: Callable[[Hex], int] | None = None
) -> Iterator[list[Hex]]:
    """The way to each hex that a stack can reach by rail, the nearest or the lowest in rank first."""
    if any(map(game.move_ban, units)) or _boarding_ban(game, units):
        return
    start = game.forces.place(units[0])
    found = reach(game.grid, start, _track(game, units), LONGEST_JOURNEY)
    for hex in sorted(found.cost, key=rank) if rank else found.cost:
        if hex != start and not game.stop_ban(units, path := found.path(hex)):
            yield path


def _network(game: WarRules, id: str) -> str:
    """An Axis train that starts north of Leningrad's row belongs to the Finnish front."""
    if game.forces.side(id) == SOVIET:
        return RUSSIAN
    return FINNISH if game.map.row(game.forces.place(id)) < game.map.row("Leningrad") else MAIN


def _boarding_ban(game: WarRules, units: Sequence[str]) -> Ban | None:
    forces, hex = game.forces, game.forces.place(units[0])
    if any(forces.kind[id] not in GROUND for id in units):
        return Ban(RULE, "only ground units go by rail")
    if "rail" not in game.board.routes_in(hex):
        return Ban(RULE, f"there is no railway in {hex}")
    if any(forces.has(id, OUT_OF_SUPPLY) for id in units):
        return Ban(RULE, "no train reaches a unit that is out of supply")
    if ban := _line_ban(game, forces.side(units[0]), hex, movement.delays(game, forces.side(units[0]))):
        return ban
    network = _network(game, units[0])
    if Fraction(forces.divisions(units), CORPS) > (left := capacity_left(game, network)):
        name, total = NETWORK_NAMES[network], capacities(game)[network]
        return Ban(
            "33.61",
            f"the {name} railways carry {total} corps a turn, with room left for {show_number(left)}",
        )
    return None


def _line_ban(game: WarRules, side: str, hex: Hex, delays: dict[Hex, int]) -> Ban | None:
    if game.holder(hex) != side:
        return Ban(RULE, f"the enemy holds {hex}")
    if hex in game.enemy_zoc(side):
        return Ban(RULE, f"{hex} is in an enemy zone of control")
    return Ban("S9", f"the line is interdicted in {hex}") if hex in delays else None


def _track(game: WarRules, units: Sequence[str]) -> StepCost:
    side = game.forces.side(units[0])
    delays, no_line = movement.delays(game, side), Ban(RULE, "no railway joins them")

    def cost(start: Hex, end: Hex) -> int | Ban:
        if "rail" not in game.board.routes_between(start, end):
            return no_line
        areas = (area_ban(game, id, end) for id in units)
        return _line_ban(game, side, end, delays) or next(filter(None, areas), None) or 1

    return cost


def _leg(game: WarRules, track: StepCost, start: Hex, end: Hex) -> list[Hex]:
    direct = track(start, end) if end in game.grid.neighbours(start) else None
    if direct == 1:
        return [end]
    found = reach(game.grid, start, track, None, goal=end)
    if end in found.cost:
        return found.path(end)[1:]
    # Name what bars the line that would be taken if nothing did.
    line = reach(
        game.grid, start, lambda a, b: 1 if game.board.routes_between(a, b) else Ban(RULE, ""), None, end
    )
    path = line.path(end) if end in line.cost else [start, end]
    bans = (ban for a, b in pairwise(path) if isinstance(ban := track(a, b), Ban))
    raise next(bans).error(f"no train can run from {start} to {end}")
