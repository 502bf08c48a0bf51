"""Partisans (33.67)."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import POOL
from pbem.engine.orders import Ban
from pbem.rules.wwm42.kinds import PARTISAN
from pbem.rules.wwm42.map import ANNEXED, SOVIET_UNION
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import AXIS, SOVIET

RULE = "33.67"
BOMBING = 2
"""The factors of interdiction that one partisan unit is worth."""


def bands(game: WarRules) -> tuple[str, ...]:
    return game.forces.of_kind(SOVIET, PARTISAN)


def positions(game: WarRules) -> dict[str, Hex]:
    return {id: game.forces.place(id) for id in game.forces.in_play(SOVIET, PARTISAN)}


def partisan_hexes(game: WarRules) -> list[Hex]:
    return list(positions(game).values())


def hex_ban(game: WarRules, id: str, hex: Hex, where: Mapping[str, Hex]) -> Ban | None:
    """Why a partisan unit may not be placed in a hex, if the others stood as `where` says."""
    if game.holder(hex) != AXIS or game.map.country.get(hex) not in SOVIET_UNION:
        return Ban(RULE, "partisans go in hexes of the Soviet Union that the Axis holds")
    if game.forces.friends_at(hex, AXIS) or hex in game.any_enemy_zoc(SOVIET):
        return Ban(RULE, "partisans may not be with an Axis unit or in its zone of control")
    others = {other: place for other, place in where.items() if other != id}
    if near := next((other for other, place in others.items() if game.grid.distance(hex, place) <= 1), None):
        return Ban(RULE, f"partisans may not be next to each other, and {near} is in {others[near]}")
    is_north = game.map.row(hex) <= game.map.row("Gomel")
    half = "from Gomel's row northward" if is_north else "south of Gomel's row"
    fellows = [
        place for place in others.values() if (game.map.row(place) <= game.map.row("Gomel")) == is_north
    ]
    if 2 * len(fellows) >= len(bands(game)):
        return Ban(RULE, f"half of the partisans are already {half}")
    if game.map.country[hex] == ANNEXED and any(game.map.country[place] == ANNEXED for place in fellows):
        return Ban(RULE, f"only one partisan unit {half} may be west of the Soviet border of 1939")
    return None


def placing_ban(game: WarRules, units: Sequence[str], hex: Hex) -> Ban | None:
    if len(units) > 1:
        return Ban(RULE, "a partisan unit is placed alone", "Give an order for each unit.")
    return hex_ban(game, units[0], hex, positions(game))


def generate_hexes(game: WarRules, id: str, where: Mapping[str, Hex]) -> Iterator[Hex]:
    """Where a partisan unit may go: railways first, and the nearest to Moscow first of all."""
    moscow = game.map.hex("Moscow")
    for region in (game.map.rails, ~game.map.rails):
        hexes = sorted(
            game.map.regions.hexes(game.ground(AXIS) & region), key=lambda h: game.grid.distance(h, moscow)
        )
        yield from (hex for hex in hexes if not hex_ban(game, id, hex, where))


def suggest_hexes(game: WarRules) -> dict[str, Hex]:
    """A hex for each partisan unit that waits to be placed and has one."""
    where, found = positions(game), {}
    for id in game.forces.only(game.forces.at(POOL), PARTISAN):
        if hex := next(generate_hexes(game, id, where), None):
            where[id] = found[id] = hex
    return found


def lift_exposed(game: WarRules) -> None:
    """Take up the partisans that may not stay where they are."""
    for id, hex in positions(game).items():
        if ban := hex_ban(game, id, hex, {}):
            game.forces.put(id, POOL)
            game.report("partisans", f"{id} must leave {hex}: {ban.why}.", SOVIET, units=[id], path=[hex])
