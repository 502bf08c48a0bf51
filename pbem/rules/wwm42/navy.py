"""Ships (S11), and the limits on them in the Baltic (33.63)."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move, plan_move, starting_hex
from pbem.engine.hexwar.paths import MP, StepCost, reach
from pbem.engine.hexwar.state import POOL
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import CORPS, GROUND, SHIPS
from pbem.rules.wwm42.map import BALTIC
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import SOVIET

RULE = "S11"
BALTIC_RULE = "33.63"
FLEET_RANGE = 3
DANGER_RANGE = 8

_AGROUND = Ban(RULE, "a ship keeps to the sea and to its side's ports")
_TETHERED = Ban(BALTIC_RULE, f"the Baltic Fleet stays within {FLEET_RANGE} hexes of a Soviet port")


def home_sea(game: WarRules, id: str) -> str:
    situation = game.situation
    homes = [port for port, units in situation.garrisons.items() if id in units]
    homes += [repair.port for repair in situation.repairs if repair.unit == id]
    return game.map.ports.get(game.map.hex(homes[0]), "") if homes else ""


def ports(game: WarRules, side: str, sea: str) -> list[Hex]:
    return game.held_by(side, (hex for hex, its_sea in game.map.ports.items() if its_sea == sea))


def step_cost(game: WarRules, id: str) -> StepCost:
    side = game.forces.side(id)
    harbours = ports(game, side, home_sea(game, id))
    is_tethered = side == SOVIET and home_sea(game, id) == BALTIC

    def cost(start: Hex, end: Hex) -> int | Ban:
        if not game.map.is_water(end) and end not in harbours:
            return _AGROUND
        is_channel = game.map.approaches.get(start) == end or game.map.approaches.get(end) == start
        if not (game.map.is_water(start) or game.map.is_water(end) or is_channel):
            return _AGROUND
        for port in (start, end):
            if (way := game.map.approaches.get(port)) and game.forces.enemies_at(way, side):
                return Ban(RULE, f"enemy troops in {way} close {game.board.name(port)} to ships")
        if is_tethered and all(game.grid.distance(end, port) > FLEET_RANGE for port in harbours):
            return _TETHERED
        return MP

    return cost


def anchoring_ban(game: WarRules, units: Sequence[str], hex: Hex) -> Ban | None:
    if game.forces.friends_at(hex, game.enemy(game.forces.side(units[0]))):
        return Ban(RULE, "an enemy ship is there")
    return next(filter(None, (area_ban(game, id, hex) for id in units)), None)


def carriers(game: WarRules, units: Sequence[str]) -> list[str]:
    """The ships beside these units that have yet to move and can lift them all."""
    forces = game.forces
    ships = forces.only(forces.friends_at(forces.place(units[0]), forces.side(units[0])), *SHIPS)
    load = forces.divisions(units)
    return [id for id in ships if not game.move_ban(id) and forces.factors(id).defence * CORPS >= load]


def carrier(game: WarRules, units: Sequence[str], wanted: Sequence[str] = ()) -> str:
    port = starting_hex(game, units)
    if len(game.forces.only(units, *GROUND)) < len(units):
        raise Illegal(RULE, "only ground units are carried by sea", "Name the ship after `by`.")
    able = [id for id in carriers(game, units) if not wanted or [id] == wanted]
    if not able:
        ship = f"{listed(wanted)} is not a ship" if wanted else "there is no ship"
        fix = "A ship's second factor is the corps that it can carry."
        raise Illegal(RULE, f"{ship} in {port} that has yet to move and can lift {listed(units)}", fix)
    return able[0]


def transport(game: WarRules, units: Sequence[str], course: Sequence[Hex], wanted: Sequence[str]) -> str:
    """Carry ground units from one friendly port, through these hexes, to another."""
    ship, port = carrier(game, units, wanted), course[-1]
    if ban := _landing_ban(game, units, port):
        raise ban.error(f"{listed(units)} cannot be shipped to {port}")
    voyage = plan_move(game, [ship], course)
    sail(game, voyage, units)
    game.entered(units, [port])
    signed_course = port if game.edition.is_format_1 else " ".join(voyage.path[1:])
    return f"ship {', '.join(units)} to {signed_course} by {ship}"


def generate_ports(game: WarRules, id: str) -> Iterator[Hex]:
    """The ports that a unit can be shipped to."""
    start = game.forces.place(id)
    if start not in game.map.ports or game.forces.kind[id] not in GROUND or game.move_ban(id):
        return
    for ship in carriers(game, [id])[:1]:
        for hex in reach(game.grid, start, step_cost(game, ship), game.allowance(ship)).cost:
            if hex != start and not _landing_ban(game, [id], hex) and not anchoring_ban(game, [ship], hex):
                yield hex


def sail(game: WarRules, voyage: Move, cargo: Sequence[str]) -> None:
    """Move a ship and what it carries. A German one that passes near a Soviet Baltic port must roll."""
    (ship,), path = voyage.units, voyage.path
    units, side = [*cargo, ship], game.forces.side(ship)
    for id in units:
        game.forces.put(id, path[-1])
    game.state.moved += units
    text = f"{ship} carries {listed(cargo)} from {game.board.name(path[0])} to {game.board.name(path[-1])}."
    game.report("move", text, side, units=units, path=path)
    if game.forces.nation(ship) == "german" and home_sea(game, ship) == BALTIC:
        dangers = ports(game, SOVIET, BALTIC)
        if any(game.grid.distance(hex, port) <= DANGER_RANGE for hex in path for port in dangers):
            game.state.at_risk.append(ship)


def danger_rolls(game: WarRules) -> list[Roll]:
    return [
        Roll(f"{id} sailed near a Soviet port: damaged on a 6", side=SOVIET, key=("voyage", id))
        for id in game.state.at_risk
    ]


def resolve_dangers(game: WarRules, dice: Sequence[Dice]) -> None:
    for id, roll in zip(game.state.at_risk, dice, strict=True):
        fate = "is damaged" if roll == (6,) else "is unharmed"
        text = f"{id} sailed within {DANGER_RANGE} hexes of a Soviet port, and on a roll of {roll[0]} {fate}."
        game.report("naval", text, SOVIET, units=[id], dice=roll)
        if roll == (6,):
            game.lose_step(id)
    game.state.at_risk = []


def finish_repairs(game: WarRules) -> None:
    """Bring on the ships whose repair ends with this Soviet turn (33.52)."""
    for repair in game.situation.repairs:
        if repair.turn == game.turn_name():
            id, port = repair.unit, game.map.hex(repair.port)
            is_safe = game.holder(port) == game.forces.side(id)
            game.forces.put(id, port if is_safe else POOL)
            where = f"is placed in {game.board.name(port)}" if is_safe else "waits for a port"
            game.report("place", f"{id} is repaired, and {where}.", SOVIET, units=[id], path=[port])


def _landing_ban(game: WarRules, units: Sequence[str], port: Hex) -> Ban | None:
    if port not in game.map.ports or game.holder(port) != game.forces.side(units[0]):
        return Ban(
            RULE, "that is not a port of their side", "A landing elsewhere needs `plan`, a turn ahead."
        )
    areas = (area_ban(game, id, port) for id in units)
    return next(filter(None, areas), None) or game.stop_ban(units, [game.forces.place(units[0]), port])
