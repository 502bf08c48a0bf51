"""The Soviet garrisons on the Turkish and Iranian frontiers (33.52)."""

from collections.abc import Mapping, Sequence

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban
from pbem.rules.wwm42.kinds import MOUNTAIN
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import SOVIET

RULE = "33.52"
RELEASE_RANGE = 5

NEEDS = {"turkey": (3, 2), "iran": (1, 0)}
"""The corps that each frontier needs, and how many of them must be mountain corps."""


def garrison(game: WarRules, frontier: str, where: Mapping[str, Hex]) -> list[str]:
    """The corps on a frontier, if units stood as `where` says."""
    zone = game.map.frontiers[frontier]
    return [id for id, hex in where.items() if hex in zone and game.forces.is_corps(id)]


def shortfall(game: WarRules, frontier: str, where: Mapping[str, Hex]) -> tuple[int, int]:
    """How many corps, and how many mountain corps, a frontier lacks."""
    corps, mountain = NEEDS[frontier]
    present = garrison(game, frontier, where)
    return max(0, corps - len(present)), max(0, mountain - len(game.forces.only(present, MOUNTAIN)))


def pending(frontier: str) -> Ban:
    corps, mountain = NEEDS[frontier]
    kind = f", {mountain} of them mountain corps," if mountain else ""
    return Ban(RULE, f"{corps} corps{kind} must be within 3 hexes of {frontier.capitalize()}")


def is_released(game: WarRules, frontier: str) -> bool:
    return game.stored_name("frontier", frontier) in game.state.released


def straying_ban(game: WarRules, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    """Why these units may not follow a path from their hex, even one that brings them back to a frontier."""
    if path[0] not in game.map.caucasus:
        return None
    return next(filter(None, (leaving_ban(game, units, hex) for hex in path[1:])), None)


def leaving_ban(game: WarRules, units: Sequence[str], end: Hex) -> Ban | None:
    """Why these units, which are in one hex, may not go to another."""
    start = game.forces.place(units[0])
    if game.forces.side(units[0]) != SOVIET:
        return None
    for frontier, zone in game.map.frontiers.items():
        if start in zone and end not in zone and not is_released(game, frontier):
            now = _positions(game)
            if shortfall(game, frontier, now | dict.fromkeys(units, end)) != shortfall(game, frontier, now):
                return pending(frontier)._replace(fix="Bring another corps there first.")
    return None


def release(game: WarRules, hexes: Sequence[Hex]) -> None:
    """Axis ground units have entered these hexes: free each garrison that they came near."""
    if game.map.caucasus.isdisjoint(hexes):
        return
    where = _positions(game)
    for frontier in (name for name in NEEDS if not is_released(game, name)):
        posts = [where[id] for id in garrison(game, frontier, where)]
        if any(game.grid.distance(hex, post) <= RELEASE_RANGE for hex in hexes for post in posts):
            game.state.released.append(game.stored_name("frontier", frontier))
            game.report(
                "release", f"The Soviet corps that watch {frontier.capitalize()} are released.", SOVIET
            )


def _positions(game: WarRules) -> dict[str, Hex]:
    return {id: game.forces.place(id) for id in game.forces.on_map(SOVIET)}
